package adventure

import (
	"iter"
	"slices"

	"github.com/latch/latch/engine"
)

// A State is a level at one moment. It implements [engine.State].
type State struct {
	level     *Level
	at        Room
	bag       pile
	rooms     []pile
	flags     []bool
	won, lost bool
	items     int // in all places together
}

// Start returns the state in which the level begins.
func (l *Level) Start() *State {
	s := &State{level: l, at: l.Design.Start, rooms: make([]pile, len(l.Rooms)), flags: make([]bool, l.AllFlags)}
	s.fill(&s.bag, l.Holding)
	for r, room := range l.Rooms {
		s.fill(&s.rooms[r], room.Items)
	}
	for _, flag := range l.Set {
		s.flags[flag] = true
	}
	(&referee{State: s}).judge(&engine.Step{})
	return s
}

func (s *State) fill(p *pile, items []Item) {
	for _, item := range slices.Sorted(slices.Values(items)) {
		p.add(item, 1)
	}
	s.items += len(items)
}

// Level returns the level that is being played.
func (s *State) Level() *Level { return s.level }

// At returns the room where the player is.
func (s *State) At() Room { return s.at }

// IsSet reports whether a flag is true.
func (s *State) IsSet(flag Flag) bool { return s.flags[flag] }

// Won reports whether the goal has held.
func (s *State) Won() bool { return s.won }

// Lost reports whether the level is lost.
func (s *State) Lost() bool { return s.lost }

func (s *State) place(place Room) *pile {
	switch place {
	case Inventory:
		return &s.bag
	case Here:
		place = s.at
	}
	return &s.rooms[place]
}

// Count returns how many of an item are in a room, the [Inventory] or [Here].
func (s *State) Count(place Room, item Item) int { return s.place(place).count(item) }

// Items yields each item in a place with its count, sorted by name.
func (s *State) Items(place Room) iter.Seq2[Item, int] {
	return func(yield func(Item, int) bool) {
		for _, h := range s.level.byName(s.place(place).heaps) {
			if !yield(h.item, int(h.count)) {
				return
			}
		}
	}
}

// List returns what is in a place as a fact's value.
func (s *State) List(place Room) engine.Value {
	names := make([]string, 0, s.place(place).size)
	for item, count := range s.Items(place) {
		for range count {
			names = append(names, s.level.itemNames[item])
		}
	}
	return engine.List(names...)
}

// Facts implements [engine.State].
func (s *State) Facts() []engine.Fact {
	l := s.level
	facts := make([]engine.Fact, 0, 4+len(l.Rooms)+len(l.Flags))
	add := func(name string, v engine.Value) { facts = append(facts, engine.Fact{Name: name, Value: v}) }
	add("at", engine.Word(l.Rooms[s.at].Name))
	add("inventory", s.List(Inventory))
	for r, fact := range l.roomFacts {
		add(fact, s.List(Room(r)))
	}
	add("won", engine.Bool(s.won))
	add("lost", engine.Bool(s.lost))
	for f, flag := range l.Flags {
		add(flag, engine.Bool(s.flags[f]))
	}
	return facts
}

// Outcome implements [engine.State]: won, which is the success, lost or unfinished.
func (s *State) Outcome() engine.Outcome {
	switch {
	case s.won:
		return engine.Outcome{Name: "won", Success: true}
	case s.lost:
		return engine.Outcome{Name: "lost"}
	}
	return engine.Outcome{Name: "unfinished"}
}

// Clone implements [engine.State].
func (s *State) Clone() engine.State {
	c := *s
	c.bag.heaps = slices.Clone(s.bag.heaps)
	c.flags = slices.Clone(s.flags)
	c.rooms = slices.Clone(s.rooms)
	for r := range c.rooms {
		c.rooms[r].heaps = slices.Clone(c.rooms[r].heaps)
	}
	return &c
}
