// Package source ties the parts of an adventure level to the statements that declare them,
// so that a reason can point at a line and a repair can change it.
//
// Start with [Of]. A [Part] names a part of a level by itself, with no text at hand; [RuleParts] gives those of the rules.
package source

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

// A Part is one declared thing of a level. The zero Part is none.
type Part struct {
	Kind Kind
	// Index counts within the design's list of doors, recipes and so on, or else is the room or the item that the part is about.
	Index int
	// Place is where a Placement puts its item.
	Place adventure.Room
}

// A Kind is a kind of part.
type Kind int8

// The kinds.
const (
	Door Kind = iota + 1
	Recipe
	Action
	EveryGo
	Lock
	TakeGuard
	DropGuard
	Placement
	Counter
	Capacity
	Start
	Goal
	Lose
)

// PlacementOf returns the part that puts an item in a room, or in the inventory, at the start.
func PlacementOf(item adventure.Item, place adventure.Room) Part {
	return Part{Kind: Placement, Index: int(item), Place: place}
}

// A Map says where each part of a level is declared. A nil Map knows of none.
type Map struct {
	// Origins has the statements of each part. Locks, guards and placements may have several, and a default has none.
	Origins map[Part][]game.Origin
	// Stacks has the items that may be placed more than once.
	Stacks map[adventure.Item]bool
}

// Of returns the map of an adventure program.
func Of(p game.Program) *Map { return game.BindingOf(p).(interface{ Source() *Map }).Source() }

// Span returns where the first statement of a part stands. It has no source if there is none.
func (m *Map) Span(p Part) grammar.Span {
	if m == nil || len(m.Origins[p]) == 0 {
		return grammar.Span{}
	}
	return m.Origins[p][0].Span()
}

// RuleParts returns the part that each of a level's rules comes from, those that follow every move included.
func RuleParts(l *adventure.Level) map[*adventure.Rule]Part {
	var parts []Part // in the order in which the level makes its rules
	for i := 0; i < len(l.Rooms) && l.HasCorridor(); i++ {
		parts = append(parts, Part{Kind: Lock, Index: i})
	}
	for i, door := range l.Doors {
		rules := 1
		if door.BothWays && door.From != door.To {
			rules *= 2
		}
		if len(door.Toll) > 0 {
			rules *= 2
		}
		parts = append(parts, slices.Repeat([]Part{{Kind: Door, Index: i}}, rules)...)
	}
	for i := range l.Recipes {
		parts = append(parts, Part{Kind: Recipe, Index: i})
	}
	for i := range l.Actions {
		parts = append(parts, Part{Kind: Action, Index: i})
	}
	for i := range l.EveryGo {
		parts = append(parts, Part{Kind: EveryGo, Index: i})
	}
	byRule := make(map[*adventure.Rule]Part, len(parts))
	for i, rule := range slices.Concat(l.Rules, l.AfterGo) {
		byRule[rule] = parts[i]
	}
	return byRule
}

// CommandPart returns the part that governs a command in a state: the rule's that carries it out, or for a take or a drop the item's guard.
func CommandPart(s *adventure.State, cmd *adventure.Command, parts map[*adventure.Rule]Part) Part {
	switch cmd.Verb {
	case adventure.Take:
		return Part{Kind: TakeGuard, Index: int(cmd.Items[0])}
	case adventure.Drop:
		return Part{Kind: DropGuard, Index: int(cmd.Items[0])}
	}
	return parts[s.RuleFor(cmd)]
}

// Title names a door, a recipe, an action, a lock or a guard in a sentence, by what the player does with it.
func Title(l *adventure.Level, p Part) string {
	switch p.Kind {
	case Door:
		door := l.Doors[p.Index]
		if door.BothWays {
			return "the door between " + l.RoomTitle(door.From) + " and " + l.RoomTitle(door.To)
		}
		return "the door from " + l.RoomTitle(door.From) + " to " + l.RoomTitle(door.To)
	case Recipe:
		return "`" + l.Combine(l.Recipes[p.Index].Inputs...).String() + "`"
	case Action:
		return "`" + l.Act(l.Actions[p.Index].Name).String() + "`"
	case EveryGo:
		return "`every go`"
	case Lock:
		return "going to " + l.RoomTitle(adventure.Room(p.Index))
	case TakeGuard:
		return "taking " + l.Items[p.Index].Name
	}
	if p.Index < 0 {
		return "dropping anything"
	}
	return "dropping " + l.Items[p.Index].Name
}
