package adventure

import (
	"slices"

	"github.com/latch/latch/engine"
)

// A Move takes an item from wherever it is to a room, [Here], the [Inventory] or a holder. Here is where the rule leaves the player.
// An item that is nowhere stays nowhere, and several of it become one. The rule may do nothing else with the item.
type Move struct {
	Item Item
	To   Room
}

// A Send puts a character in a room, with their bag. It passes no lock, and is no go.
type Send struct {
	Who Character
	To  Room
}

// lastOfEach keeps, of the entries that have one key, only the last.
func lastOfEach[T any, K comparable](list []T, key func(T) K) (kept []T) {
	for i, entry := range list {
		if !slices.ContainsFunc(list[i+1:], func(later T) bool { return key(later) == key(entry) }) {
			kept = append(kept, entry)
		}
	}
	return kept
}

// movedInto returns how much heavier a rule's moves and removals would make a place that is no room.
func (s *State) movedInto(place Room, r *Rule) (growth int) {
	p := s.place(place)
	for _, m := range r.Moves {
		if s.place(m.To) == p && s.exists(m.Item) {
			growth += s.level.weights[m.Item]
		}
		growth -= p.count(m.Item) * s.level.weights[m.Item]
	}
	for _, item := range r.Removes {
		if p != &s.bag { // see [State.growth]
			growth -= p.count(item) * s.level.weights[item]
		}
	}
	return growth
}

// overfilled returns a holder, other than the player, into which a rule would move more than fits, or nil.
func (s *State) overfilled(r *Rule) *Room {
	for _, m := range r.Moves {
		if m.To >= s.level.Inside(0) && s.place(m.To) != &s.bag && !s.hasSpace(m.To, s.movedInto(m.To, r)) {
			return new(m.To)
		}
	}
	return nil
}

// move carries out a rule's sends, and then its moves.
func (s *referee) move(r *Rule) {
	for _, send := range r.Sends {
		if s.waiting[send.Who] = send.To; send.Who == s.playing {
			s.at = send.To
		}
	}
	for _, m := range r.Moves {
		if s.exists(m.Item) {
			s.removeAll(m.Item, &engine.Step{})
			s.shift(m.To, m.Item, 1)
		}
	}
}

// wouldMove reports whether a rule's moves or sends would change anything.
func (s *State) wouldMove(r *Rule) bool {
	return slices.ContainsFunc(r.Sends, func(send Send) bool { return s.RoomOf(send.Who) != send.To }) ||
		slices.ContainsFunc(r.Moves, func(m Move) bool { return s.exists(m.Item) && s.Count(m.To, m.Item) == 0 })
}
