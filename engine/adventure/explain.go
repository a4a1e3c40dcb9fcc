package adventure

import (
	"cmp"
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
	if (cmd.Verb == Take || cmd.Verb == Drop) && l.isCounter(cmd.Items[0]) && why.reason != GameOver {
		return l.itemNames[cmd.Items[0]] + " is a counter, which cannot be taken or dropped"
	}
	if text := s.explainTransfer(cmd, why); text != "" {
		return text
	}
	switch why.reason {
	case GameOver:
		return "the level is lost"
	case NoWay:
		return fmt.Sprintf("every way from %s to %s is shut, or would use up or change something", l.RoomTitle(s.at), l.RoomTitle(cmd.Room))
	case NotHere:
		return l.itemNames[cmd.Items[0]] + " is not in " + l.RoomTitle(s.at) + s.aside(": it ", cmd.Items[0])
	case NotHeld:
		return "this needs " + s.wanted(why.lack.item, int(why.lack.count), "")
	case Full:
		return s.full(cmd, why.rule)
	case NoRecipe:
		return "no recipe takes " + l.Sum(cmd.Items)
	case NoDoor:
		return s.noDoor(cmd)
	case Locked:
		to := l.RoomTitle(why.rule.Goes)
		if why.check == nil {
			return fmt.Sprintf("the door to %s costs %s", to, s.wanted(why.lack.item, int(why.lack.count), ""))
		}
		return to + " needs " + s.missing(why.check.Cond, true, "key ")
	}
	if why.check == nil {
		return "the level has no such action"
	}
	if why.check.Cond.Op == Any && len(why.check.Cond.Args) == 0 {
		return "the level never allows this"
	}
	if c := why.check.Cond; c.Op == Not && c.Args[0].Op == IsSet && int(c.Args[0].Flag) >= len(l.Flags) {
		return "this has been done, and can be done only once"
	}
	return "this needs " + s.missing(why.check.Cond, true, "")
}

// leftOut says why a rule that follows a command has not happened, although its condition holds.
func (s *State) leftOut(why refusal) string {
	opening := "`" + why.rule.Command.text + "` is left out: "
	if why.full != nil {
		return opening + s.noSpaceIn(*why.full)
	} else if why.reason == Full {
		return opening + s.full(why.rule.Command, why.rule)
	}
	lack := why.lack
	return fmt.Sprintf("%sit spends %s, and you have %d", opening, s.level.amount(int(lack.count), lack.item), s.Count(Inventory, lack.item))
}

func (s *State) noSpaceIn(holder Room) string {
	l := s.level
	return fmt.Sprintf("%s has no space for that: the load is %d, and the capacity is %d", l.PlaceName(holder), s.Weight(holder), l.CapacityOf(holder))
}

// full says what does not fit: what a rule gives, or with no rule what is to be taken.
func (s *State) full(cmd *Command, rule *Rule) string {
	l := s.level
	isWeighed := slices.ContainsFunc(l.Items, func(item ItemDesign) bool { return item.Weight != nil })
	switch {
	case rule != nil && len(rule.Moves) > 0:
		return fmt.Sprintf("this would not fit: you would carry %d, and the capacity is %d", s.load+s.growth(rule), s.Capacity())
	case rule != nil && isWeighed:
		return fmt.Sprintf("%s would not fit: you would carry %d, and the capacity is %d", prose.And(rule.added), s.load+s.growth(rule), s.Capacity())
	case rule != nil:
		return fmt.Sprintf("%s would not fit: the capacity is %d", prose.And(rule.added), s.Capacity())
	case isWeighed:
		item := cmd.Items[0]
		return fmt.Sprintf("%s weighs %d: you carry %d, and the capacity is %d", l.itemNames[item], l.weights[item], s.load, s.Capacity())
	case s.Capacity() == 0:
		return "the capacity is 0, so nothing can be carried"
	}
	return fmt.Sprintf("the inventory is full: it holds %s, and the capacity is %d", prose.And(s.List(Inventory).List()), s.Capacity())
}

// noExit says that the room has no exit in a direction, and which it has.
func (s *State) noExit(direction string) string {
	var directions []string
	for _, door := range s.level.Doors {
		for _, w := range door.ways() {
			if w.from == s.at && w.direction != "" {
				directions = append(directions, w.direction)
			}
		}
	}
	text := fmt.Sprintf("no exit of %s leads %s", s.level.RoomTitle(s.at), direction)
	if len(directions) == 0 {
		return text
	}
	return text + "; its exits are " + prose.And(directions)
}

func (s *State) noDoor(cmd *Command) string {
	if cmd.Direction != "" {
		return s.noExit(cmd.Direction)
	}
	l, to := s.level, cmd.Room
	var exits []string
	for _, rule := range l.exits[s.at] {
		exits = append(exits, l.Rooms[rule.Goes].Name)
	}
	text := fmt.Sprintf("no door leads from %s to %s", l.RoomTitle(s.at), l.RoomTitle(to))
	if to == s.at {
		text = "you are in " + l.RoomTitle(to) + " already"
	}
	if len(l.Doors) == 0 {
		return text + "; in this level only actions lead from room to room"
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
	case l.ContainerOf(room) != nil:
		return l.PlaceName(room)
	case room >= l.Bag(0):
		return l.PlaceName(room) + "'s bag"
	case name.IsDigits(l.Rooms[room].Name):
		return l.roomFacts[room]
	}
	return l.Rooms[room].Name
}

// Whereabouts finishes a sentence about an item: "lies in room 5".
func (s *State) Whereabouts(item Item) string {
	l := s.level
	if l.isCounter(item) {
		return fmt.Sprintf("is a counter, and stands at %d", s.counters.count(item))
	}
	if s.Count(Here, item) > 0 {
		return "lies here"
	}
	for r := range s.rooms {
		if s.rooms[r].size > 0 && s.rooms[r].count(item) > 0 {
			if !l.IsRoom(Room(r)) {
				return "is in " + l.RoomTitle(Room(r))
			}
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
	if s.level.isCounter(item) {
		return fmt.Sprintf("%d %s (you have %d)", n, text, s.counters.count(item))
	}
	if n > 1 && s.level.Items[item].Counted {
		return fmt.Sprintf("%d %s (you hold %d)", n, text, s.bag.count(item))
	}
	if n > 1 {
		return fmt.Sprintf("%d of %s (you hold %d)", n, text, s.bag.count(item))
	}
	if len(text) == 1 {
		text = title + text
	}
	return text + s.aside(", which ", item)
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
	if c.Name != "" {
		return fmt.Sprintf("%s%s (%s)", pick("", "not "), c.Name, s.missing(c.Args[0], want, title))
	}
	switch c.Op {
	case Not:
		return s.missing(c.Args[0], !want, title)
	case AtLeast:
		have := 0
		for _, arg := range c.Args {
			if s.Meets(&arg) {
				have++
			}
		}
		return fmt.Sprintf("%s %d of %s (you have %d)", pick("at least", "fewer than"), c.N, prose.And(l.subjects(c.Args)), have)
	case Weighs:
		return fmt.Sprintf("a load of %s %d (you carry %d)", pick("at least", "less than"), c.N, s.load)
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
	case Plays:
		return pick("you to be ", "you not to be ") + l.Characters[c.Who].Name
	case IsIn:
		return l.Characters[c.Who].Name + pick(" to be in ", " to be out of ") + l.RoomTitle(c.Place)
	case Leads:
		lead := c
		if !want {
			c = c.Negated()
		}
		return fmt.Sprintf("%s (they are %d and %d)", l.Describe(c), s.Count(Inventory, lead.Item), s.Count(Inventory, lead.Other))
	case Has:
		what := l.itemNames[c.Item]
		switch {
		case c.Place == Inventory && want:
			return s.wanted(c.Item, c.N, title)
		case l.isCounter(c.Item):
			return fmt.Sprintf("%s to be less than %d (it is %d)", what, c.N, s.counters.count(c.Item))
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

// subjects writes the parts of an AtLeast: an item that is to be held by its name alone.
func (l *Level) subjects(args []Cond) (names []string) {
	for _, arg := range args {
		if isHeld(arg) {
			names = append(names, name.Quote(l.itemNames[arg.Item]))
		} else {
			names = append(names, l.Describe(arg))
		}
	}
	return names
}

func isHeld(c Cond) bool { return c.Op == Has && c.Place == Inventory && c.N == 1 }

// Describe writes a condition as a script would.
func (l *Level) Describe(c Cond) string {
	if c.Name != "" {
		return name.Quote(c.Name)
	}
	place := func() string {
		switch c.Place {
		case Inventory:
			return "inventory"
		case Here:
			return "here"
		}
		if !l.IsRoom(c.Place) {
			return name.Quote(l.PlaceName(c.Place))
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
		if lead := c.Args[0]; lead.Op == Leads {
			return l.Describe(Cond{Op: Leads, Item: lead.Other, Other: lead.Item, N: 1 - lead.N})
		}
		return "not " + operand(c.Args[0])
	case Plays:
		return "playing " + name.Quote(l.Characters[c.Who].Name)
	case IsIn:
		if c.Place == Here {
			return name.Quote(l.Characters[c.Who].Name) + " is here"
		}
		return name.Quote(l.Characters[c.Who].Name) + " at " + name.Quote(l.Rooms[c.Place].Name)
	case Leads:
		sign := map[int]string{0: ">=", 1: ">"}[c.N]
		return fmt.Sprintf("count %s %s count %s", name.Quote(l.itemNames[c.Item]), cmp.Or(sign, fmt.Sprint(">= ", c.N, " +")), name.Quote(l.itemNames[c.Other]))
	case AtLeast:
		text := fmt.Sprintf("%d of %s", c.N, strings.Join(l.subjects(c.Args), ", "))
		if slices.ContainsFunc(c.Args, isHeld) {
			return "has " + text
		}
		return text
	case Weighs:
		return fmt.Sprintf("carrying >= %d", c.N)
	case At:
		return "at " + name.Quote(l.Rooms[c.Place].Name)
	case Has:
		item := name.Quote(l.itemNames[c.Item])
		if c.Place == Inventory && (c.N > 1 || l.isCounter(c.Item)) {
			return fmt.Sprintf("count %s >= %d", item, c.N)
		}
		return strings.TrimPrefix(place()+" has ", "inventory ") + l.list(slices.Repeat([]Item{c.Item}, c.N), ", ")
	case Holds:
		return fmt.Sprintf("%s holds %d or more", place(), c.N)
	case IsSet:
		if int(c.Flag) >= len(l.Flags) {
			return l.hiddenFlag(c.Flag)
		}
		return name.Quote(l.Flags[c.Flag])
	}
	return "won"
}

// hiddenFlag names a flag that the design does not: that of a toll, of an action that can be done once, or of a character.
func (l *Level) hiddenFlag(flag Flag) string {
	if who := Character(flag - l.firstPlaying); who >= 0 && int(who) < len(l.Characters) {
		return l.Describe(Cond{Op: Plays, Who: who})
	}
	isOfAction := func(r *Rule) bool { return r.Command.Verb == Act && slices.Contains(r.Sets, flag) }
	if slices.ContainsFunc(l.Rules, isOfAction) {
		return "done"
	}
	return "paid"
}
