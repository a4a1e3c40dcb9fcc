package adventure

import (
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/task"
)

// Source returns where each part of the level is declared. It is what [source.Of] calls.
func (b *binding) Source() *source.Map {
	m := &source.Map{Origins: map[task.Origin][]game.Origin{}, Stacks: map[rules.Item]bool{}}
	for i, item := range b.design.Items {
		if item.Counter == nil && b.isCountable(rules.Item(i)) {
			m.Stacks[rules.Item(i)] = true
		}
	}
	add := func(part task.Origin, origins ...game.Origin) {
		for _, origin := range origins {
			if origin.File != nil {
				m.Origins[part] = append(m.Origins[part], origin)
			}
		}
	}
	addEach := func(kind task.Statement, origins []game.Origin) {
		for i, origin := range origins {
			add(task.Origin{Kind: kind, Index: i}, origin)
		}
	}
	o := &b.origins
	addEach(task.Door, o.doors)
	addEach(task.Recipe, o.recipes)
	addEach(task.Action, o.actions)
	addEach(task.EveryGo, o.everyGo)
	addEach(task.Lose, o.loses)
	addEach(task.Container, o.containers)
	add(task.Origin{Kind: task.SwitchGuard}, o.switches...)
	for item, origins := range o.gives {
		add(task.Origin{Kind: task.GiveGuard, Index: int(item)}, origins...)
	}
	for item, origin := range o.counters {
		add(task.Origin{Kind: task.Counter, Index: int(item)}, origin)
	}
	add(task.Origin{Kind: task.Capacity}, o.capacity)
	add(task.Origin{Kind: task.Start}, o.start)
	add(task.Origin{Kind: task.Goal}, o.goal)
	for room, origins := range o.locks {
		add(task.Origin{Kind: task.Lock, Index: int(room)}, origins...)
	}
	for item, origins := range o.takes {
		add(task.Origin{Kind: task.TakeGuard, Index: int(item)}, origins...)
	}
	for item, origins := range o.drops {
		add(task.Origin{Kind: task.DropGuard, Index: int(item)}, origins...)
	}
	for item, placements := range o.placements {
		for _, p := range placements {
			add(source.PlacementOf(item, p.place), p.Origin)
		}
	}
	return m
}
