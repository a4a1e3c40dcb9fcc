package adventure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

func (view) Inventory(state engine.State) string {
	s := state.(*rules.State)
	l := s.Level()
	text := "You hold " + cmp.Or(prose.And(names(s, rules.Inventory)), "nothing")
	if len(l.Characters) > 0 {
		text = "You are " + l.Characters[s.Playing()].Name + ", and" + strings.TrimPrefix(text, "You")
	}
	if s.Capacity() != rules.Unlimited {
		text += fmt.Sprintf(" (%d of %d)", s.Load(), s.Capacity())
	}
	var counters []string
	for i, item := range l.Items {
		if item.Counter != nil {
			counters = append(counters, item.Name+" "+reading(s, rules.Item(i)))
		}
	}
	if len(counters) > 0 {
		text += ". Counters: " + prose.And(counters)
	}
	return text + ".\n"
}

// reading writes a counter's value: "4", or "4 of 10".
func reading(s *rules.State, counter rules.Item) string {
	text := prose.Number(s.Count(rules.Inventory, counter))
	if other := s.Level().Items[counter].Counter.Cap; other != nil {
		text += " of " + prose.Number(s.Count(rules.Inventory, *other))
	} else if most := s.Level().Items[counter].Counter.Max; most != rules.Unlimited {
		text += " of " + prose.Number(most)
	}
	return text
}

func (v view) Look(state engine.State) string {
	s := state.(*rules.State)
	l := s.Level()
	var text string
	if isNarrated(l) {
		text = surroundings(s) + v.Inventory(s)
	} else {
		here := cmp.Or(prose.And(names(s, rules.Here)), "nothing")
		text = fmt.Sprintf("You are in %s. Here: %s.\n%s%s", l.RoomTitle(s.At()), here, holdersHere(s)+v.Inventory(s), roomsInReach(s))
	}
	if s.Won() || s.Lost() {
		return text + "The level is " + s.Outcome().Name + ".\n"
	}
	return text + "Goal: " + prose.Clip(l.Describe(l.Goal), 200) + "\n"
}

// isNarrated reports whether a level is written as a text adventure: with directions, or with descriptions of rooms.
func isNarrated(l *rules.Level) bool {
	return slices.ContainsFunc(l.Doors, func(d rules.Door) bool { return d.Direction != "" }) ||
		slices.ContainsFunc(l.Rooms, func(r rules.RoomDesign) bool { return r.Description != "" })
}

// Place implements [game.Narrator].
func (view) Place(state engine.State) string {
	s := state.(*rules.State)
	if l := s.Level(); len(l.Characters) > 0 {
		return l.Characters[s.Playing()].Name + " in " + l.Rooms[s.At()].Name
	}
	return s.Level().Rooms[s.At()].Name
}

// Surroundings implements [game.Narrator].
func (view) Surroundings(state engine.State) string {
	s := state.(*rules.State)
	if !isNarrated(s.Level()) {
		return ""
	}
	return surroundings(s)
}

// Directions implements [game.Narrator].
func (view) Directions(state engine.State) (directions []string) {
	s := state.(*rules.State)
	for _, e := range doorsOf(s.Level(), s.At()) {
		if e.direction != "" {
			directions = append(directions, e.direction)
		}
	}
	return directions
}

func surroundings(s *rules.State) string {
	l := s.Level()
	text := "You are in " + l.RoomTitle(s.At()) + ".\n"
	if description := l.Rooms[s.At()].Description; description != "" {
		text += description + "\n"
	}
	if here := names(s, rules.Here); len(here) > 0 {
		text += "You see " + prose.And(here) + ".\n"
	}
	if text += holdersHere(s); len(l.Doors) == 0 {
		return text + roomsInReach(s)
	}
	return text + "Exits: " + cmp.Or(prose.And(exitsInWords(s)), "none") + ".\n"
}

// holdersHere says which containers and other characters are where the player is, and what can be seen of their things.
func holdersHere(s *rules.State) (text string) {
	for place := s.Level().Inside(0); int(place) < s.Level().Places(); place++ {
		if s.IsPresent(place) {
			text += holderInWords(s, place)
		}
	}
	return text
}

func holderInWords(s *rules.State, place rules.Room) string {
	title := s.Level().PlaceName(place)
	if s.Level().ContainerOf(place) != nil && !s.IsOpen(place) {
		return title + " is here, and is locked.\n"
	}
	return title + " is here, and holds " + cmp.Or(prose.And(names(s, place)), "nothing") + ".\n"
}

// roomsInReach says where a go would lead now, and where it would be refused.
func roomsInReach(s *rules.State) string {
	l := s.Level()
	if l.NoCorridor {
		return "Only actions lead from room to room.\n"
	}
	var open, shut []string
	for _, room := range exits(l, s.At()) {
		if s.Accepts(l.Go(room)) {
			open = append(open, l.Rooms[room].Name)
		} else {
			shut = append(shut, l.Rooms[room].Name)
		}
	}
	text := "You can go to " + cmp.Or(prose.Or(open), "no other room") + "."
	if len(shut) > 0 {
		text += " Locked: " + prose.And(shut) + "."
	}
	return text + "\n"
}

// An exit is a door as it is seen from one side.
type exit struct {
	direction string // or ""
	to        rules.Room
	costs     []rules.Item
}

// doorsOf returns the doors that lead out of a room.
func doorsOf(l *rules.Level, room rules.Room) (all []exit) {
	for _, door := range l.Doors {
		if door.From == room {
			all = append(all, exit{door.Direction, door.To, door.Each.Spends})
		} else if door.To == room && door.BothWays {
			all = append(all, exit{door.Back, door.From, door.Each.Spends})
		}
	}
	return all
}

// exitsInWords lists the doors of the player's room: "down to cave (locked)".
func exitsInWords(s *rules.State) (list []string) {
	l := s.Level()
	for _, e := range doorsOf(l, s.At()) {
		text, cmd := l.RoomTitle(e.to), l.Go(e.to)
		if e.direction != "" {
			text, cmd = e.direction+" to "+text, l.Head(e.direction)
		}
		switch rule := s.RuleFor(cmd); {
		case rule != nil && len(rule.Spends) > 0:
			text += " (costs " + l.Sum(rule.Spends) + ")"
		case rule == nil && len(e.costs) > 0:
			text += " (locked; costs " + l.Sum(e.costs) + ")"
		case rule == nil:
			text += " (locked)"
		}
		list = append(list, text)
	}
	return list
}

// Examine implements [game.Narrator], for an item that is held or lies here, a counter, a holder, or the player's room.
func (view) Examine(state engine.State, title string) (string, error) {
	s := state.(*rules.State)
	l, key := s.Level(), name.Key(title)
	index := slices.IndexFunc(l.Items, func(item rules.ItemDesign) bool { return name.Key(item.Name) == key })
	room := slices.IndexFunc(l.Rooms, func(room rules.RoomDesign) bool { return name.Key(room.Name) == key })
	var contents string
	isInReach := false // in a container
	for place := l.Inside(0); int(place) < l.Places(); place++ {
		isInReach = isInReach || index >= 0 && l.ContainerOf(place) != nil && s.IsOpen(place) && s.Count(place, rules.Item(index)) > 0
		switch {
		case name.Key(l.PlaceName(place)) != key:
		case s.IsPresent(place):
			contents = holderInWords(s, place)
		case place == l.Bag(s.Playing()):
			contents = view{}.Inventory(s)
		case index < 0:
			contents = l.PlaceName(place) + " is not here.\n"
		}
	}
	switch {
	case index < 0 && contents != "":
		return contents, nil
	case index < 0 && room == int(s.At()):
		return surroundings(s), nil
	case index < 0 && room >= 0:
		return "You are not in " + l.RoomTitle(rules.Room(room)) + ".\n", nil
	case index < 0:
		return "", fmt.Errorf("the level has no item %s%s", name.Quote(title), name.Suggest(title, roomsAndItems(&l.Design)))
	}
	item, design := rules.Item(index), l.Items[index]
	text := cmp.Or(design.Description, "You see nothing special about "+design.Name+".")
	switch {
	case design.Counter != nil:
		text = strings.TrimSpace(design.Description + "\n" + design.Name + " is at " + reading(s, item) + ".")
	case s.Count(rules.Inventory, item)+s.Count(rules.Here, item) == 0 && !isInReach:
		text = "You see no " + design.Name + " here: it " + s.Whereabouts(item) + "."
	case design.Weight != nil:
		text += fmt.Sprintf("\nIt weighs %d.", *design.Weight)
	}
	return text + "\n" + contents, nil
}
