package adventure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// explain words a refusal: what was missing, and where that is.
func (s *State) explain(cmd *Command, why refusal) string {
	l := s.level
	if why.check != nil && why.check.Else != "" {
		return why.check.Else
	}
	switch why.reason {
	case GameOver:
		return "the level is lost"
	case NotHere:
		return fmt.Sprintf("%s is not in %s: it %s", l.itemNames[cmd.Items[0]], l.RoomTitle(s.at), s.Whereabouts(cmd.Items[0]))
	case NotHeld:
		return "this needs " + s.wanted(why.lack.item, int(why.lack.count), "")
	case Full:
		if why.rule != nil {
			return fmt.Sprintf("%s would not fit: the capacity is %d", prose.And(why.rule.added), l.Capacity)
		}
		if l.Capacity == 0 {
			return "the capacity is 0, so nothing can be carried"
		}
		return fmt.Sprintf("the inventory is full: it holds %s, and the capacity is %d", prose.And(s.List(Inventory).List()), l.Capacity)
	case NoRecipe:
		return "no recipe takes " + l.Sum(cmd.Items)
	case NoDoor:
		return s.noDoor(cmd.Room)
	case Locked:
		if why.check == nil {
			return fmt.Sprintf("the door to %s costs %s", l.RoomTitle(cmd.Room), s.wanted(why.lack.item, int(why.lack.count), ""))
		}
		return l.RoomTitle(cmd.Room) + " needs " + s.missing(why.check.Cond, true, "key ")
	}
	if why.check == nil {
		return "the level has no such action"
	}
	if why.check.Cond.Op == Any && len(why.check.Cond.Args) == 0 {
		return "the level never allows this"
	}
	return "this needs " + s.missing(why.check.Cond, true, "")
}

func (s *State) noDoor(to Room) string {
	l := s.level
	var exits []string
	for _, rule := range l.exits[s.at] {
		exits = append(exits, l.Rooms[rule.Goes].Name)
	}
	text := fmt.Sprintf("no door leads from %s to %s", l.RoomTitle(s.at), l.RoomTitle(to))
	if to == s.at {
		text = "you are in " + l.RoomTitle(to) + " already"
	}
	if len(exits) == 0 {
		return text + "; there is no way out"
	}
	return text + "; its doors lead to " + prose.And(slices.Compact(exits))
}

// RoomTitle names a room in a sentence: "room 3", or "cellar".
func (l *Level) RoomTitle(room Room) string {
	switch {
	case room == Inventory:
		return "the inventory"
	case room == Here:
		return "this room"
	case name.IsDigits(l.Rooms[room].Name):
		return l.roomFacts[room]
	}
	return l.Rooms[room].Name
}

// Whereabouts finishes a sentence about an item: "lies in room 5".
func (s *State) Whereabouts(item Item) string {
	l := s.level
	if s.Count(Here, item) > 0 {
		return "lies here"
	}
	for r := range s.rooms {
		if s.rooms[r].size > 0 && s.rooms[r].count(item) > 0 {
			return "lies in " + l.RoomTitle(Room(r))
		}
	}
	_, wasHeld := s.bag.find(item)
	switch makers := l.makers[item]; {
	case s.bag.count(item) > 0:
		return "is in the inventory"
	case wasHeld:
		return "has been used up"
	case len(makers) == 0:
		return "is nowhere in this level"
	case makers[0].Command.Verb == Combine:
		return "is made from " + l.Sum(makers[0].Spends)
	default:
		return "comes from " + makers[0].Command.text
	}
}

// wanted names an item that is lacking, and says where it is.
func (s *State) wanted(item Item, n int, title string) string {
	text := s.level.itemNames[item]
	if n > 1 {
		return fmt.Sprintf("%d of %s (you hold %d)", n, text, s.bag.count(item))
	}
	if len(text) == 1 {
		text = title + text
	}
	return text + ", which " + s.Whereabouts(item)
}

// missing says what it would take for a condition to come out as want.
// An item named by one letter gets the title before its name.
func (s *State) missing(c Cond, want bool, title string) string {
	l := s.level
	pick := func(yes, no string) string {
		if want {
			return yes
		}
		return no
	}
	switch c.Op {
	case Not:
		return s.missing(c.Args[0], !want, title)
	case Any, All:
		var parts []string
		for _, arg := range c.Args {
			if s.Meets(&arg) != want && len(parts) < 8 {
				parts = append(parts, s.missing(arg, want, title))
			}
		}
		if len(parts) == 0 {
			return "what can never be"
		}
		if (c.Op == All) == want {
			return strings.Join(parts, ", and ")
		}
		return strings.Join(parts, ", or ")
	case At:
		return pick("you to be in ", "you to be out of ") + l.RoomTitle(c.Place)
	case Has:
		what := l.itemNames[c.Item]
		switch {
		case c.Place == Inventory && want:
			return s.wanted(c.Item, c.N, title)
		case c.N > 1:
			return fmt.Sprintf("%s %d of %s in %s", pick("at least", "fewer than"), c.N, what, l.RoomTitle(c.Place))
		case c.Place == Inventory:
			return "you to be without " + what
		}
		return what + pick(" to lie in ", " to be gone from ") + l.RoomTitle(c.Place)
	case Holds:
		if !want && c.N == 1 {
			return l.RoomTitle(c.Place) + " to be empty"
		}
		return fmt.Sprintf("%s %s in %s", pick("at least", "fewer than"), prose.Count(c.N, "item"), l.RoomTitle(c.Place))
	case IsSet:
		return l.Flags[c.Flag] + pick(" to be set", " to be clear")
	}
	return pick("the level to be won", "the level not to be won yet")
}

// Describe writes a condition as a script would.
func (l *Level) Describe(c Cond) string {
	place := func() string {
		switch c.Place {
		case Inventory:
			return "inventory"
		case Here:
			return "here"
		}
		return "room " + name.Quote(l.Rooms[c.Place].Name)
	}
	operand := func(arg Cond) string {
		if arg.Op < c.Op && len(arg.Args) > 1 {
			return "(" + l.Describe(arg) + ")"
		}
		return l.Describe(arg)
	}
	switch c.Op {
	case Any, All:
		parts := make([]string, len(c.Args))
		for i, arg := range c.Args {
			parts[i] = operand(arg)
		}
		if len(parts) == 0 {
			return fmt.Sprint(c.Op == All)
		}
		return strings.Join(parts, [...]string{Any: " or ", All: " and "}[c.Op])
	case Not:
		return "not " + operand(c.Args[0])
	case At:
		return "at " + name.Quote(l.Rooms[c.Place].Name)
	case Has:
		item := name.Quote(l.itemNames[c.Item])
		if c.Place == Inventory && c.N > 1 {
			return fmt.Sprintf("count %s >= %d", item, c.N)
		}
		return strings.TrimPrefix(place()+" has ", "inventory ") + strings.Join(slices.Repeat([]string{item}, c.N), ", ")
	case Holds:
		return fmt.Sprintf("%s holds %d or more", place(), c.N)
	case IsSet:
		if int(c.Flag) >= len(l.Flags) {
			return "paid"
		}
		return name.Quote(l.Flags[c.Flag])
	}
	return "won"
}
