package adventure

import (
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/games/game"
)

// Source returns where each part of the level is declared. It is what [source.Of] calls.
func (b *binding) Source() *source.Map {
	m := &source.Map{Origins: map[source.Part][]game.Origin{}, Stacks: map[rules.Item]bool{}}
	for i, item := range b.design.Items {
		if item.Counter == nil && b.isCountable(rules.Item(i)) {
			m.Stacks[rules.Item(i)] = true
		}
	}
	add := func(part source.Part, origins ...game.Origin) {
		for _, origin := range origins {
			if origin.File != nil {
				m.Origins[part] = append(m.Origins[part], origin)
			}
		}
	}
	addEach := func(kind source.Kind, origins []game.Origin) {
		for i, origin := range origins {
			add(source.Part{Kind: kind, Index: i}, origin)
		}
	}
	o := &b.origins
	addEach(source.Door, o.doors)
	addEach(source.Recipe, o.recipes)
	addEach(source.Action, o.actions)
	addEach(source.EveryGo, o.everyGo)
	addEach(source.Lose, o.loses)
	for item, origin := range o.counters {
		add(source.Part{Kind: source.Counter, Index: int(item)}, origin)
	}
	add(source.Part{Kind: source.Capacity}, o.capacity)
	add(source.Part{Kind: source.Start}, o.start)
	add(source.Part{Kind: source.Goal}, o.goal)
	for room, origins := range o.locks {
		add(source.Part{Kind: source.Lock, Index: int(room)}, origins...)
	}
	for item, origins := range o.takes {
		add(source.Part{Kind: source.TakeGuard, Index: int(item)}, origins...)
	}
	for item, origins := range o.drops {
		add(source.Part{Kind: source.DropGuard, Index: int(item)}, origins...)
	}
	for item, placements := range o.placements {
		for _, p := range placements {
			add(source.PlacementOf(item, p.place), p.Origin)
		}
	}
	return m
}
