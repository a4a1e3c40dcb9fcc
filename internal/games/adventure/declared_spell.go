package adventure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
)

// A speller writes the parts of a level's declarations. In canonical form, which nobody
// reads, names are keys and whatever has no order is sorted.
type speller struct {
	level     *rules.Level
	canonical bool
}

// tail returns a text after the words that open it, or "" if there is no text.
func tail(opening, text string) string {
	if text == "" {
		return ""
	}
	return opening + text
}

func sentence(text string) string {
	if text == "" {
		return ""
	}
	return name.String(text)
}

func (s speller) name(text string) string {
	if s.canonical && text != "" {
		return name.String(name.Key(text))
	} else if text != "" {
		return name.Quote(text)
	}
	return ""
}

func (s speller) room(r rules.Room) string { return s.name(s.level.PlaceName(r)) }
func (s speller) item(i rules.Item) string { return s.name(s.level.Items[i].Name) }

func (s speller) list(words []string, separator string) string {
	if s.canonical {
		slices.Sort(words)
	}
	return strings.Join(words, separator)
}

// amounts writes each distinct value once, after how many there are of it.
func amounts[T comparable](values []T, spell func(T) string) (words []string) {
	counts := map[T]int{}
	for _, v := range values {
		counts[v]++
	}
	for _, v := range values {
		if n := counts[v]; n == 1 {
			words = append(words, spell(v))
		} else if n > 1 {
			words, counts[v] = append(words, fmt.Sprint(n, " ", spell(v))), 0
		}
	}
	return words
}

func (s speller) items(items []rules.Item, separator string) string {
	return s.list(amounts(items, s.item), separator)
}

func (s speller) flags(flags []rules.Flag) string {
	var words []string
	for _, flag := range slices.Compact(slices.Sorted(slices.Values(flags))) {
		words = append(words, s.name(s.level.Flags[flag]))
	}
	return s.list(words, ", ")
}

// operands returns the conditions that an Any or an All joins, whatever their brackets.
func operands(op rules.Op, c rules.Cond) (all []rules.Cond) {
	if c.Op != op || c.Name != "" {
		return []rules.Cond{c}
	}
	for _, arg := range c.Args {
		all = append(all, operands(op, arg)...)
	}
	return all
}

func (s speller) cond(c rules.Cond) string {
	if !s.canonical {
		return s.level.Describe(c)
	} else if c.Name != "" {
		return s.name(c.Name)
	}
	var parts []string
	joins := c.Op == rules.Any || c.Op == rules.All
	if joins {
		c.Args = operands(c.Op, c)
	}
	for _, arg := range c.Args {
		parts = append(parts, s.cond(arg))
	}
	slices.Sort(parts)
	if joins {
		if parts = slices.Compact(parts); len(parts) == 1 {
			return parts[0]
		}
	}
	place := fmt.Sprint(c.Place)
	if c.Place >= 0 && (c.Op == rules.At || c.Op == rules.IsIn || c.Op == rules.Has || c.Op == rules.Holds) {
		place = s.room(c.Place)
	}
	if c.Op == rules.Plays || c.Op == rules.IsIn {
		parts = append(parts, s.room(s.level.Bag(c.Who)))
	} else if c.Op == rules.Leads {
		parts = append(parts, s.item(c.Item), s.item(c.Other))
	} else if c.Op == rules.Has {
		parts = append(parts, s.item(c.Item))
	} else if c.Op == rules.IsSet {
		parts = append(parts, s.flags([]rules.Flag{c.Flag}))
	}
	return fmt.Sprint(c.Op, c.N, parts, place)
}

// checks writes checks in order, since the first that fails has its say. Neighbours that say the same are one.
func (s speller) checks(checks []rules.Check) string {
	var parts []string
	var conds []rules.Cond
	for i, check := range checks {
		conds = append(conds, check.Cond)
		if i+1 == len(checks) || checks[i+1].Else != check.Else {
			parts, conds = append(parts, s.cond(joined(rules.All, conds...))+tail(" else ", sentence(check.Else))), nil
		}
	}
	return strings.Join(parts, "; ")
}

// effect writes all of an effect but what it spends, which for a door has another keyword.
func (s speller) effect(e rules.Effect) string {
	puts := amounts(e.Puts, func(p rules.Put) string { return s.item(p.Item) + " in " + s.room(p.Room) })
	var moves []string
	for _, m := range e.Moves {
		place := map[rules.Room]string{rules.Here: "here", rules.Inventory: "inventory"}[m.To]
		if m.To >= 0 {
			place = s.room(m.To)
		}
		moves = append(moves, s.item(m.Item)+" to "+place)
	}
	for _, send := range e.Sends {
		moves = append(moves, s.room(s.level.Bag(send.Who))+" to "+s.room(send.To))
	}
	return tail(" gives ", s.items(e.Gives, ", ")) + tail(" sets ", s.flags(e.Sets)) + tail(" clears ", s.flags(e.Clears)) +
		tail(" toggles ", s.flags(e.Toggles)) + tail(" puts ", s.list(puts, " puts ")) + tail(" removes ", s.items(e.Removes, ", ")) +
		tail(" moves ", s.list(moves, " moves ")) + tail(" says ", sentence(e.Says))
}

// character writes a character. Play begins as the first, which is marked, as the order of the others makes no difference.
func (s speller) character(c rules.CharacterDesign, isFirst bool) string {
	text := "character " + s.name(c.Name)
	if c.Start != rules.NoRoom {
		text += " at " + s.room(c.Start)
	}
	if text += tail(" with ", s.items(c.Items, ", ")); c.Capacity != nil {
		text += fmt.Sprint(" capacity ", *c.Capacity)
	}
	if isFirst {
		text += "  # played first"
	}
	return text
}

func (s speller) container(c rules.Container) string {
	text := "container " + s.name(c.Name) + tail(" at ", s.list(amounts(c.Rooms, s.room), ", "))
	if c.Capacity != rules.Unlimited {
		text += fmt.Sprint(" capacity ", c.Capacity)
	}
	return text + tail(" if ", s.checks(c.If)) + tail(": ", s.items(c.Items, ", "))
}

func (s speller) action(a rules.Action) string {
	text := tail(" if ", s.checks(a.If))
	if a.Once {
		text += " once"
	}
	text += tail(" spends ", s.items(a.Spends, ", ")) + s.effect(a.Effect)
	if a.Goes != rules.NoRoom {
		text += " goes " + s.room(a.Goes)
	}
	return text
}

// doors writes the doors between two rooms. In canonical form each leads one way, and the
// order counts only among those that leave the same room, which "go ROOM" tries in turn.
func (s speller) doors(doors []rules.Door) string {
	if s.canonical {
		doors = s.oneWay(doors)
	}
	var lines []string
	for _, d := range doors {
		arrow := " -> "
		if d.BothWays {
			arrow = " <-> "
		}
		lines = append(lines, "door "+s.room(d.From)+arrow+s.room(d.To)+tail(" as ", s.name(d.Direction))+tail(" ", s.name(d.Back))+
			tail(" if ", s.checks(d.If))+tail(" spends ", s.items(d.Toll, ", "))+tail(" costs ", s.items(d.Each.Spends, ", "))+s.effect(d.Each))
	}
	return strings.Join(lines, "; ")
}

// oneWay returns each side of each door. The sides of a toll door stay marked as its own, since one payment opens both.
func (s speller) oneWay(doors []rules.Door) (sides []rules.Door) {
	for _, d := range doors {
		hasBack := d.BothWays && d.From != d.To
		if d.BothWays = hasBack && len(d.Toll) > 0; hasBack {
			back := d
			back.From, back.To, back.Direction, back.Back = d.To, d.From, d.Back, d.Direction
			sides = append(sides, back)
		}
		sides = append(sides, d)
	}
	for i := range sides {
		if !sides[i].BothWays {
			sides[i].Back = ""
		}
	}
	slices.SortStableFunc(sides, func(a, b rules.Door) int { return cmp.Compare(s.room(a.From), s.room(b.From)) })
	return sides
}
