package region

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/puzzle"
)

// A state is a moment of play before the win. Once its region has been grown,
// held has the whole pool, which may be more than the bag holds.
type state struct {
	at    adventure.Room
	flags bitset[adventure.Flag]
	held  []int32 // by item
	lying []spot  // by room, then item
}

// A spot is a number of one item in one room.
type spot struct {
	room  adventure.Room
	item  adventure.Item
	count int32
}

// owed is a room that does not exist. An item that lies there is held on credit:
// it is known to have been found, but not where, so the next one gained adds nothing.
const owed adventure.Room = -9

func compareSpots(a, b spot) int {
	return cmp.Or(cmp.Compare(a.room, b.room), cmp.Compare(a.item, b.item))
}

func (m *model) load(p puzzle.Position) *state {
	s := &state{at: p.At(), flags: m.newFlags(), held: make([]int32, len(m.level.Items))}
	for flag := range adventure.Flag(m.level.AllFlags) {
		if p.IsSet(flag) {
			s.flags.add(flag)
		}
	}
	for _, stock := range p.Stock() {
		if stock.Place == adventure.Inventory {
			s.held[stock.Item] += int32(stock.Count)
		} else {
			s.put(stock.Place, stock.Item, stock.Count)
		}
	}
	return s
}

func (s *state) clone() *state {
	return &state{s.at, slices.Clone(s.flags), slices.Clone(s.held), slices.Clone(s.lying)}
}

// copyFrom makes the state the same as another, in the memory that it has.
func (s *state) copyFrom(other *state) {
	s.at, s.flags = other.at, append(s.flags[:0], other.flags...)
	s.held, s.lying = append(s.held[:0], other.held...), append(s.lying[:0], other.lying...)
}

func (s *state) bytes() int { return 100 + 8*len(s.flags) + 4*len(s.held) + 12*cap(s.lying) }

// key returns a text that is the same just for equal states.
func (s *state) key() string {
	key := binary.AppendUvarint(make([]byte, 0, 16+8*len(s.flags)+len(s.held)+4*len(s.lying)), uint64(s.at))
	for _, word := range s.flags {
		key = binary.AppendUvarint(key, word)
	}
	for _, n := range s.held {
		key = binary.AppendUvarint(key, uint64(n))
	}
	for _, p := range s.lying {
		key = binary.AppendVarint(key, int64(p.room))
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(p.item)), uint64(p.count))
	}
	return string(key)
}

// in returns the spots of one room. The list is good until the state changes.
func (s *state) in(room adventure.Room) []spot {
	from, high := 0, len(s.lying)
	for from < high {
		if middle := (from + high) / 2; s.lying[middle].room < room {
			from = middle + 1
		} else {
			high = middle
		}
	}
	to := from
	for to < len(s.lying) && s.lying[to].room == room {
		to++
	}
	return s.lying[from:to]
}

func (s *state) count(place adventure.Room, item adventure.Item) int {
	if place == adventure.Inventory {
		return int(s.held[item])
	}
	for _, p := range s.in(place) {
		if p.item == item {
			return int(p.count)
		}
	}
	return 0
}

// total counts an item in all places.
func (s *state) total(item adventure.Item) int {
	n := int(s.held[item])
	for _, p := range s.lying {
		if p.item == item && p.room != owed {
			n += int(p.count)
		}
	}
	return n
}

// put adds n of an item to a room, or takes them away if n is negative.
func (s *state) put(room adventure.Room, item adventure.Item, n int) {
	s.lying = addSpot(s.lying, spot{room, item, int32(n)})
}

// addSpot adds to a sorted list of spots, in place.
func addSpot(spots []spot, p spot) []spot {
	i, found := slices.BinarySearchFunc(spots, p, compareSpots)
	switch {
	case p.count == 0:
	case !found:
		return slices.Insert(spots, i, p)
	case spots[i].count+p.count == 0:
		return slices.Delete(spots, i, i+1)
	default:
		spots[i].count += p.count
	}
	return spots
}

func (s *state) gain(item adventure.Item, n int) {
	debt := min(n, s.count(owed, item))
	s.put(owed, item, -debt)
	s.held[item] += int32(n - debt)
}

func (s *state) take(room adventure.Room, item adventure.Item, n int) {
	s.put(room, item, -n)
	s.gain(item, n)
}

func (s *state) drop(room adventure.Room, item adventure.Item, n int) {
	s.put(room, item, n)
	s.held[item] -= int32(n)
}

func (m *model) loadOf(s *state) (load int) {
	for item, n := range s.held {
		load += int(n) * m.weight[item]
	}
	return load
}

// passes reports whether a test comes out as wanted in a state.
func (m *model) passes(s *state, test *formula) bool {
	n := 0
	switch {
	case test.kind == isSet:
		return s.flags.has(test.flag) != test.negated
	case test.kind == has:
		n = s.count(test.place, test.item)
	case test.kind == weighs:
		n = m.loadOf(s)
	case test.place == adventure.Inventory:
		for item, held := range s.held {
			if !m.isCounter(adventure.Item(item)) {
				n += int(held)
			}
		}
	default:
		for _, p := range s.in(test.place) {
			n += int(p.count)
		}
	}
	return n >= test.n != test.negated
}

func (m *model) meets(s *state, f *formula) bool {
	return f == always || f.holds(func(test *formula) bool { return m.passes(s, test) })
}

func (s *state) hasDone(o *op) bool { return o.once != noFlag && s.flags.has(o.once) }

// allows reports whether the engine would carry out an op in the room where the player is.
func (m *model) allows(s *state, o *op) bool {
	switch {
	case o.from != nowhere && o.from != s.at || s.hasDone(o):
		return false
	case o.role == taking && s.count(s.at, o.item) == 0, o.role == dropping && s.held[o.item] == 0:
		return false
	case o.growth > 0 && m.capacity != adventure.Unlimited && m.loadOf(s)+o.growth > m.capacity:
		return false
	}
	return m.meets(s, o.when)
}

// change does all of an op in a room but move the player.
func (s *state) change(o *op, room adventure.Room) {
	switch o.role {
	case taking:
		s.take(room, o.item, 1)
	case dropping:
		s.drop(room, o.item, 1)
	}
	for _, h := range o.spends {
		s.held[h.item] -= int32(h.count)
	}
	for _, h := range o.gives {
		s.gain(h.item, h.count)
	}
	for _, limit := range o.caps {
		s.held[limit.item] = min(s.held[limit.item], int32(limit.count))
	}
	for _, p := range o.puts {
		s.lying = addSpot(s.lying, p)
	}
	for _, flag := range o.sets {
		s.flags.add(flag)
	}
	for _, flag := range o.clears {
		s.flags.remove(flag)
	}
}

// do carries out an op as the engine would.
func (s *state) do(o *op) {
	s.change(o, s.at)
	if o.to != nowhere {
		s.at = o.to
	}
}
