// Package source ties the parts of an adventure level to the statements that declare them,
// so that a reason can point at a line and a repair can change it.
//
// Start with [Of]. A [task.Origin] names a part of a level by itself, with no text at hand. [Spell] writes commands as a script must.
package source

import (
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/task"
)

// PlacementOf returns the part that puts an item in a room, or in the inventory, at the start.
func PlacementOf(item adventure.Item, place adventure.Room) task.Origin {
	return task.Origin{Kind: task.Placement, Index: int(item), Place: place}
}

// A Map says where each part of a level is declared. A nil Map knows of none.
type Map struct {
	// Origins has the statements of each part. Locks, guards and placements may have several, and a default has none.
	Origins map[task.Origin][]game.Origin
	// Stacks has the items that may be placed more than once.
	Stacks map[adventure.Item]bool
}

// Of returns the map of an adventure program.
func Of(p game.Program) *Map { return game.BindingOf(p).(interface{ Source() *Map }).Source() }

// Span returns where the first statement of a part stands. It has no source if there is none.
func (m *Map) Span(p task.Origin) grammar.Span {
	if m == nil || len(m.Origins[p]) == 0 {
		return grammar.Span{}
	}
	return m.Origins[p][0].Span()
}

// Title names a door, a recipe, an action, a lock or a guard in a sentence, by what the player does with it.
func Title(l *adventure.Level, p task.Origin) string {
	switch p.Kind {
	case task.Door:
		door := l.Doors[p.Index]
		if door.BothWays {
			return "the door between " + l.RoomTitle(door.From) + " and " + l.RoomTitle(door.To)
		}
		return "the door from " + l.RoomTitle(door.From) + " to " + l.RoomTitle(door.To)
	case task.Recipe:
		return "`" + l.Combine(l.Recipes[p.Index].Inputs...).String() + "`"
	case task.Action:
		return "`" + l.Act(l.Actions[p.Index].Name).String() + "`"
	case task.EveryGo:
		return "`" + l.EveryGo[p.Index].On.Event.String() + "`"
	case task.Counter:
		return "the max of " + l.Items[p.Index].Name
	case task.Container:
		return "reaching into " + l.Containers[p.Index].Name
	case task.GiveGuard:
		return "giving " + l.Items[p.Index].Name
	case task.SwitchGuard:
		return "switching"
	case task.Lock:
		return "going to " + l.RoomTitle(adventure.Room(p.Index))
	case task.TakeGuard:
		return "taking " + l.Items[p.Index].Name
	}
	if p.Index < 0 {
		return "dropping anything"
	}
	return "dropping " + l.Items[p.Index].Name
}
