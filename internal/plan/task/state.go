package task

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/latch/latch/internal/base/bitset"
)

// A State gives each variable of a task its value.
type State struct {
	At    Room
	Flags bitset.Set[Flag]
	Held  []int32 // by item, counters too
	Lying []Stock // by place, then item
	// Waiting has each character's room, and NoRoom for the one who is played.
	Waiting []Room
}

// Stock is a number of one item in one room.
type Stock struct {
	Room  Room
	Item  Item
	Count int32
}

// CompareStock orders stock by room, and then by item.
func CompareStock(a, b Stock) int {
	return cmp.Or(cmp.Compare(a.Room, b.Room), cmp.Compare(a.Item, b.Item))
}

// AddStock adds to a sorted list, in place. It leaves no entry with a count of 0.
func AddStock(list []Stock, more Stock) []Stock {
	i, found := slices.BinarySearchFunc(list, more, CompareStock)
	switch {
	case more.Count == 0:
	case !found:
		return slices.Insert(list, i, more)
	case list[i].Count+more.Count == 0:
		return slices.Delete(list, i, i+1)
	default:
		list[i].Count += more.Count
	}
	return list
}

// Clone returns a copy that shares nothing.
func (s *State) Clone() *State {
	return &State{s.At, slices.Clone(s.Flags), slices.Clone(s.Held), slices.Clone(s.Lying), slices.Clone(s.Waiting)}
}

// CopyFrom makes the state the same as another, in the memory that it has.
func (s *State) CopyFrom(other *State) {
	s.At, s.Flags = other.At, append(s.Flags[:0], other.Flags...)
	s.Held, s.Lying = append(s.Held[:0], other.Held...), append(s.Lying[:0], other.Lying...)
	s.Waiting = append(s.Waiting[:0], other.Waiting...)
}

// Equal reports whether two states of one task are the same.
func (s *State) Equal(other *State) bool {
	return s.At == other.At && slices.Equal(s.Flags, other.Flags) && slices.Equal(s.Held, other.Held) && slices.Equal(s.Lying, other.Lying) &&
		slices.Equal(s.Waiting, other.Waiting)
}

// Bytes returns about how much memory the state takes.
func (s *State) Bytes() int { return 124 + 8*len(s.Flags) + 4*len(s.Held) + 12*cap(s.Lying) }

// Key returns a text that is the same just for equal states of one task.
func (s *State) Key() string {
	return string(s.AppendKey(make([]byte, 0, 16+8*len(s.Flags)+len(s.Held)+4*len(s.Lying))))
}

// AppendKey appends the state's [State.Key].
func (s *State) AppendKey(key []byte) []byte {
	key = binary.AppendUvarint(key, uint64(s.At))
	for _, word := range s.Flags {
		key = binary.AppendUvarint(key, word)
	}
	for _, n := range s.Held {
		key = binary.AppendUvarint(key, uint64(n))
	}
	for _, room := range s.Waiting {
		key = binary.AppendVarint(key, int64(room))
	}
	for _, p := range s.Lying {
		key = binary.AppendVarint(key, int64(p.Room))
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(p.Item)), uint64(p.Count))
	}
	return key
}

// In returns what lies in one room. The list is good until the state changes.
func (s *State) In(room Room) []Stock {
	from, high := 0, len(s.Lying)
	for from < high { // written out, as a call through slices.BinarySearchFunc would double its cost
		if middle := (from + high) / 2; s.Lying[middle].Room < room {
			from = middle + 1
		} else {
			high = middle
		}
	}
	to := from
	for to < len(s.Lying) && s.Lying[to].Room == room {
		to++
	}
	return s.Lying[from:to]
}

// Count returns how many of an item are in a room, the Inventory or Here.
func (s *State) Count(place Room, item Item) int {
	if place == Inventory {
		return int(s.Held[item])
	}
	for _, p := range s.In(s.resolve(place)) {
		if p.Item == item {
			return int(p.Count)
		}
	}
	return 0
}

// HoldsAny reports whether the player holds one of some items.
func (s *State) HoldsAny(items []Item) bool {
	return slices.ContainsFunc(items, func(item Item) bool { return s.Held[item] > 0 })
}

// Total counts an item in all places together.
func (s *State) Total(item Item) int {
	n := int(s.Held[item])
	for _, p := range s.Lying {
		if p.Item == item && p.Room >= 0 {
			n += int(p.Count)
		}
	}
	return n
}

// Put adds n of an item to a place, or takes them away if n is negative.
func (s *State) Put(place Room, item Item, n int) {
	if place == Inventory {
		s.Held[item] += int32(n)
		return
	}
	s.Lying = AddStock(s.Lying, Stock{s.resolve(place), item, int32(n)})
}

func (s *State) resolve(place Room) Room {
	if place == Here {
		return s.At
	}
	return place
}
