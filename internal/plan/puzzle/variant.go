package puzzle

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
)

// Variant returns the start of a level that is like what is left of a state's, but for an edit.
// The edit may change the design's lists in place, but not the lists within those.
func Variant(s *adventure.State, edit func(*adventure.Design)) *adventure.State {
	l := s.Level()
	d := l.Design
	list := func(place adventure.Room) (items []adventure.Item) {
		for item, n := range s.Items(place) {
			items = append(items, slices.Repeat([]adventure.Item{item}, n)...)
		}
		return items
	}
	d.Rooms, d.Items, d.Doors = slices.Clone(d.Rooms), slices.Clone(d.Items), slices.Clone(d.Doors)
	d.Recipes, d.Actions, d.EveryGo = slices.Clone(d.Recipes), slices.Clone(d.Actions), slices.Clone(d.EveryGo)
	d.Start, d.Holding, d.Set = s.At(), list(adventure.Inventory), nil
	for r := range d.Rooms {
		d.Rooms[r].Items = list(adventure.Room(r))
	}
	for flag := range adventure.Flag(len(d.Flags)) {
		if s.IsSet(flag) {
			d.Set = append(d.Set, flag)
		}
	}
	for counter := range Counters(l) {
		d.Items[counter].Counter = &adventure.Counter{Start: s.Count(adventure.Inventory, counter), Max: l.Items[counter].Counter.Max}
	}
	writeHiddenFlags(&d, s)
	edit(&d)
	return adventure.NewLevel(d).Start()
}

// writeHiddenFlags takes the tolls that are paid out of a design, and bars the actions that have been done their one time.
func writeHiddenFlags(d *adventure.Design, s *adventure.State) {
	next := adventure.Flag(len(d.Flags))
	isNextSet := func() bool {
		next++
		return s.IsSet(next - 1)
	}
	for i := range d.Doors {
		if len(d.Doors[i].Toll) > 0 && isNextSet() {
			d.Doors[i].Toll = nil
		}
	}
	for i := range d.Actions {
		if d.Actions[i].Once && isNextSet() {
			d.Actions[i].If = []adventure.Check{{}}
		}
	}
}

// CommandIn returns a level's own form of a command that was made for one of its variants, or for the level that it is a variant of.
func CommandIn(l *adventure.Level, cmd *adventure.Command) *adventure.Command {
	switch {
	case cmd.Verb == adventure.Take || cmd.Verb == adventure.Drop || cmd.Direction != "":
		return cmd // it names no rules
	case cmd.Verb == adventure.Go:
		return l.Go(cmd.Room)
	case cmd.Verb == adventure.Combine:
		return l.Combine(cmd.Items...)
	}
	for _, action := range l.Actions {
		if name.Phrase(action.Name) == cmd.String() {
			return l.Act(action.Name)
		}
	}
	return l.Act(cmd.String())
}
