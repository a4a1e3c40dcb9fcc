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
	load      int // the weight of the bag
	counters  pile
	rooms     []pile // by place; that of the character who is played is empty
	playing   Character
	waiting   []Room // by character: where each is who is not played
	flags     []bool
	won, lost bool
	items     int // in all places together
	// opening tells apart the plays that began with StartFrom. It is nil in those that began with Start.
	opening *Room
	// isFoggy is set on the copy by which a [Sight] words a refusal.
	isFoggy bool
}

// Start returns the state in which the level begins.
func (l *Level) Start() *State {
	s := l.StartFrom(l.StartOf(0), nil, nil)
	s.opening = nil
	return s
}

// StartOf returns the room in which a character starts. In a level that has none, that is the player.
func (d *Design) StartOf(who Character) Room {
	if len(d.Characters) > 0 && d.Characters[who].Start != NoRoom {
		return d.Characters[who].Start
	}
	return d.Start
}

// StartFrom is like [Level.Start], but for another room, with more items held and more flags set.
// Each of those items moves from the first place where one is; if there is none, it is new.
// The caller must check that they fit.
func (l *Level) StartFrom(room Room, with []Item, sets []Flag) *State {
	s := referee{State: &State{level: l, at: room, rooms: make([]pile, l.Places()), flags: make([]bool, l.AllFlags)}}
	for r, room := range l.Rooms {
		for _, item := range slices.Sorted(slices.Values(room.Items)) {
			s.rooms[r].add(item, 1)
		}
		s.items += len(room.Items)
	}
	for i, c := range l.Containers {
		for _, item := range c.Items {
			s.shift(l.Inside(i), item, 1)
		}
	}
	for who, c := range l.Characters {
		s.waiting, s.flags[l.PlayingFlag(0)] = append(s.waiting, l.StartOf(Character(who))), true
		for _, item := range c.Items {
			s.shift(l.Bag(Character(who)), item, 1)
		}
	}
	for _, item := range l.counters {
		s.gain(item, l.Items[item].Counter.Start)
	}
	for _, item := range slices.Sorted(slices.Values(slices.Concat(l.Holding, with))) {
		s.gain(item, 1)
	}
	s.remove(with)
	s.cut()
	for _, flag := range slices.Concat(l.Set, sets) {
		s.flags[flag] = true
	}
	s.judge(&engine.Step{})
	s.opening = &room
	return s.State
}

// SharesStart reports whether two states of a level were both played from its start, or from one result of [Level.StartFrom].
func (s *State) SharesStart(other *State) bool { return s.opening == other.opening }

// remove takes items out of the rooms, as far as they lie in any.
func (s *State) remove(items []Item) {
	var wanted pile
	for _, item := range items {
		wanted.add(item, 1)
	}
	for _, h := range wanted.heaps {
		for r := 0; r < len(s.rooms) && h.count > 0; r++ {
			if n := min(h.count, int32(s.rooms[r].count(h.item))); n > 0 {
				s.rooms[r].add(h.item, -n)
				s.items, h.count = s.items-int(n), h.count-n
			}
		}
	}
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
	case s.level.Bag(s.playing):
		return &s.bag
	}
	return &s.rooms[place]
}

// Count returns how many of an item are in a room, a holder, the [Inventory] or [Here].
// For a counter and the inventory, it returns the counter's value.
func (s *State) Count(place Room, item Item) int {
	if place == Inventory && s.level.isCounter(item) {
		return s.counters.count(item)
	}
	return s.place(place).count(item)
}

// Load returns the weight of what is held.
func (s *State) Load() int { return s.load }

// Items yields each item in a place with its count, sorted by name. Counters are in no place.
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
	for r, fact := range l.roomFacts[:len(l.Rooms)] {
		add(fact, s.List(Room(r)))
	}
	add("won", engine.Bool(s.won))
	add("lost", engine.Bool(s.lost))
	for f, flag := range l.Flags {
		add(flag, engine.Bool(s.flags[f]))
	}
	for _, item := range l.counters {
		add(l.counterFact(item), engine.Number(s.counters.count(item)))
	}
	return append(facts, s.holderFacts()...)
}

func (l *Level) counterFact(item Item) string { return "count " + l.itemNames[item] }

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
	c.counters.heaps = slices.Clone(s.counters.heaps)
	c.flags, c.waiting = slices.Clone(s.flags), slices.Clone(s.waiting)
	c.rooms = slices.Clone(s.rooms)
	for r := range c.rooms {
		c.rooms[r].heaps = slices.Clone(c.rooms[r].heaps)
	}
	return &c
}
