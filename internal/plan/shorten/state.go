package shorten

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A state is one of the engine's, in a form that is quick to copy and to test.
type state struct {
	at         adventure.Room
	load, size int     // of the bag
	bits       bitset  // the atoms that hold
	held       []int32 // by item, counters too
	lying      []spot  // sorted by item, then room
	// hash stands for all but the room, and watched for where the model's watched items lie.
	hash, watched uint64
}

// A spot is some of one item in a room.
type spot struct {
	item  adventure.Item
	room  adventure.Room
	count int32
}

func (m *model) stateOf(from *adventure.State) *state {
	s := &state{at: from.At(), bits: make(bitset, len(m.atoms)/64+1), held: make([]int32, len(m.level.Items))}
	for id, a := range m.atoms {
		s.bits.set(int32(id), a.place != adventure.NoRoom && a.n <= 0)
	}
	for flag := range adventure.Flag(m.level.AllFlags) {
		m.setFlag(s, flag, from.IsSet(flag))
	}
	for item := range adventure.Item(len(s.held)) {
		m.gain(s, item, from.Count(adventure.Inventory, item))
	}
	for room := range adventure.Room(len(m.level.Rooms)) {
		for item, n := range from.Items(room) {
			m.lay(s, room, item, n)
		}
	}
	return s
}

func (s *state) copyFrom(from *state) {
	s.at, s.load, s.size, s.hash, s.watched = from.at, from.load, from.size, from.hash, from.watched
	s.bits = append(s.bits[:0], from.bits...)
	s.held = append(s.held[:0], from.held...)
	s.lying = append(s.lying[:0], from.lying...)
}

func (s *state) bytes() int { return 120 + 8*len(s.bits) + 4*len(s.held) + 12*len(s.lying) }

// scramble gives each thing that a state can count its own share of the hash.
func scramble(place adventure.Room, id int32) uint64 {
	x := (uint64(uint32(place))<<32 | uint64(uint32(id)) + 1) * 0x9E3779B97F4A7C15
	x = (x ^ x>>32) * 0xD6E8FEB86659FD93
	return x ^ x>>32
}

// find returns where a spot is in the list, or would be.
func (s *state) find(item adventure.Item, room adventure.Room) (i int, found bool) {
	for end := len(s.lying); i < end; {
		mid := (i + end) / 2
		if p := &s.lying[mid]; p.item < item || p.item == item && p.room < room {
			i = mid + 1
		} else {
			end = mid
		}
	}
	return i, i < len(s.lying) && s.lying[i].item == item && s.lying[i].room == room
}

// spots returns the places where an item lies.
func (s *state) spots(item adventure.Item) []spot {
	first, _ := s.find(item, 0)
	end := first
	for end < len(s.lying) && s.lying[end].item == item {
		end++
	}
	return s.lying[first:end]
}

// lyingIn returns how many of an item, or of allItems, lie in a room.
func (s *state) lyingIn(room adventure.Room, item adventure.Item) (n int) {
	if item == allItems {
		for _, p := range s.lying {
			if p.room == room {
				n += int(p.count)
			}
		}
	} else if i, found := s.find(item, room); found {
		n = int(s.lying[i].count)
	}
	return n
}

func (m *model) setFlag(s *state, flag adventure.Flag, to bool) {
	id := m.flagAtoms[flag]
	if id == unread || s.bits.has(id) == to {
		return
	}
	s.bits.set(id, to)
	s.hash += uint64(2*index(to)-1) * scramble(adventure.NoRoom, id)
}

// gain adds to the bag or to a counter, or with a negative number takes from it.
func (m *model) gain(s *state, item adventure.Item, n int) {
	if counter := m.level.Items[item].Counter; counter != nil {
		n = max(-int(s.held[item]), min(n, counter.Max-int(s.held[item])))
	} else {
		s.load += n * m.level.Weight(item)
		s.size += n
		for _, id := range m.bagAtoms {
			a := &m.atoms[id]
			s.bits.set(id, a.item == allWeight && s.load >= a.n || a.item == allItems && s.size >= a.n)
		}
	}
	s.held[item] += int32(n)
	s.hash += uint64(n) * scramble(adventure.Inventory, int32(item))
	for _, id := range m.heldAtoms[item] {
		s.bits.set(id, int(s.held[item]) >= m.atoms[id].n)
	}
}

// lay adds items to a room, or with a negative number takes them from it.
func (m *model) lay(s *state, room adventure.Room, item adventure.Item, n int) {
	i, found := s.find(item, room)
	if !found {
		s.lying = slices.Insert(s.lying, i, spot{item: item, room: room})
	}
	s.lying[i].count += int32(n)
	count := int(s.lying[i].count)
	if count == 0 {
		s.lying = slices.Delete(s.lying, i, i+1)
	}
	share := uint64(n) * scramble(room, int32(item))
	s.hash += share
	if m.watched[item] {
		s.watched += share
	}
	for _, id := range m.lyingAtoms[item] {
		if a := &m.atoms[id]; a.place == room {
			s.bits.set(id, count >= a.n)
		}
	}
	for _, id := range m.roomAtoms {
		if a := &m.atoms[id]; a.place == room {
			s.bits.set(id, s.lyingIn(room, allItems) >= a.n)
		}
	}
}

// do carries out an op that is allowed.
func (m *model) do(s *state, o *op) {
	switch o.kind {
	case takes:
		m.lay(s, s.at, o.item, -1)
		m.gain(s, o.item, 1)
	case drops:
		m.gain(s, o.item, -1)
		m.lay(s, s.at, o.item, 1)
	case usesRule:
		m.apply(s, o)
		if o.moves() {
			m.arrive(s, o.rule.Goes)
		}
	}
}

// arrive puts the player in a room, and applies the rules that follow every move.
func (m *model) arrive(s *state, room adventure.Room) {
	s.at = room
	for _, o := range m.afterGo {
		if s.holds(o.when, room) {
			m.apply(s, o)
		}
	}
}

func (m *model) apply(s *state, o *op) {
	for _, h := range o.gains {
		m.gain(s, h.item, h.count)
	}
	for _, put := range o.rule.Puts {
		m.lay(s, put.Room, put.Item, 1)
	}
	for _, flag := range o.rule.Toggles {
		if id := m.flagAtoms[flag]; id != unread {
			m.setFlag(s, flag, !s.bits.has(id))
		}
	}
	for _, flag := range o.rule.Sets {
		m.setFlag(s, flag, true)
	}
	for _, flag := range o.rule.Clears {
		m.setFlag(s, flag, false)
	}
}
