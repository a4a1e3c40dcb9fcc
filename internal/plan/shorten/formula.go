package shorten

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// An atom is a test that a state keeps as one bit: that a flag is set, or that a place has at least n of something.
type atom struct {
	flag  adventure.Flag // if place is NoRoom
	place adventure.Room
	item  adventure.Item // or allItems, or allWeight
	n     int
}

// What an atom can count, beside one kind of item.
const (
	allItems  adventure.Item = -1
	allWeight adventure.Item = -2
)

// A literal is an atom's number, with the value that it should have.
type literal struct {
	atom int32
	want bool
}

type formulaKind int8

const (
	isAtom     formulaKind = iota
	isAtLeast              // need of args hold
	isAt                   // the player is in room
	isLyingNow             // the player's room, or else room, has need of item
)

// A formula is a condition with its negations pushed down to the tests.
type formula struct {
	kind formulaKind
	literal
	need int
	room adventure.Room
	item adventure.Item
	args []*formula
}

func constant(value bool) *formula {
	if value {
		return &formula{kind: isAtLeast}
	}
	return &formula{kind: isAtLeast, need: 1}
}

func (f *formula) isAlways() bool { return f.kind == isAtLeast && f.need <= 0 }
func (f *formula) isNever() bool  { return f.kind == isAtLeast && f.need > len(f.args) }

// atLeast returns the formula that so many of some others hold, without those that are constant.
func atLeast(need int, args []*formula) *formula {
	var open []*formula
	for _, arg := range args {
		if arg.isAlways() {
			need--
		} else if !arg.isNever() {
			open = append(open, arg)
		}
	}
	switch {
	case need <= 0 || need > len(open):
		return constant(need <= 0)
	case len(open) == 1:
		return open[0]
	}
	return &formula{kind: isAtLeast, need: need, args: open}
}

func allOf(args ...*formula) *formula { return atLeast(len(args), args) }

// compile returns the formula for a condition's having a value, in a room or with NoRoom in any.
func (m *model) compile(c adventure.Cond, want bool, room adventure.Room) *formula {
	switch c.Op {
	case adventure.Not:
		return m.compile(c.Args[0], !want, room)
	case adventure.Any:
		return m.compileCount(1, c.Args, want, room)
	case adventure.All:
		return m.compileCount(len(c.Args), c.Args, want, room)
	case adventure.AtLeast:
		return m.compileCount(c.N, c.Args, want, room)
	case adventure.At:
		if room != adventure.NoRoom {
			return constant((room == c.Place) == want)
		}
		return &formula{kind: isAt, room: c.Place, literal: literal{want: want}}
	case adventure.IsSet:
		return m.test(atom{place: adventure.NoRoom, flag: c.Flag}, want)
	case adventure.Won:
		return constant(!want)
	case adventure.Weighs:
		c.Place, c.Item = adventure.Inventory, allWeight
	case adventure.Holds:
		c.Item = allItems
	}
	if c.Place == adventure.Here {
		m.watch(c.Item)
		return &formula{kind: isLyingNow, room: room, item: c.Item, need: c.N, literal: literal{want: want}}
	}
	return m.test(atom{place: c.Place, item: c.Item, n: c.N}, want)
}

func (m *model) compileCount(need int, conds []adventure.Cond, want bool, room adventure.Room) *formula {
	args := make([]*formula, len(conds))
	for i, c := range conds {
		args[i] = m.compile(c, want, room)
	}
	if !want {
		need = len(args) - need + 1
	}
	return atLeast(need, args)
}

// test returns the formula for an atom's having a value.
func (m *model) test(a atom, want bool) *formula {
	id, known := m.atomIDs[a]
	if !known {
		id = int32(len(m.atoms))
		m.atomIDs[a], m.atoms = id, append(m.atoms, a)
	}
	return &formula{kind: isAtom, literal: literal{id, want}}
}

// rooms returns the rooms outside which a formula cannot hold, or nil if it does not name any.
func (f *formula) rooms() (rooms []adventure.Room) {
	if f.kind == isAt && f.want {
		return []adventure.Room{f.room}
	}
	unbound := 0
	for _, arg := range f.args {
		own := arg.rooms()
		if own == nil {
			unbound++
		}
		rooms = append(rooms, own...)
	}
	if unbound >= f.need {
		return nil
	}
	slices.Sort(rooms)
	return slices.Compact(rooms)
}

// readsRoom reports whether a formula depends on where the player is.
func (f *formula) readsRoom() bool {
	return f.kind == isAt || f.kind == isLyingNow || slices.ContainsFunc(f.args, (*formula).readsRoom)
}

// holds reports whether a formula would hold if the player were in a room.
func (s *state) holds(f *formula, room adventure.Room) bool {
	switch f.kind {
	case isAtom:
		return s.bits.has(f.atom) == f.want
	case isAt:
		return (room == f.room) == f.want
	case isLyingNow:
		if f.room != adventure.NoRoom {
			room = f.room
		}
		return (s.lyingIn(room, f.item) >= f.need) == f.want
	}
	need, spare := f.need, len(f.args)-f.need
	for i := 0; need > 0 && spare >= 0; i++ {
		if s.holds(f.args[i], room) {
			need--
		} else {
			spare--
		}
	}
	return need <= 0
}

// witness calls yield with enough of a formula's tests to decide that it has the value that it has.
func (s *state) witness(f *formula, room adventure.Room, value bool, yield func(test *formula)) {
	if f.kind != isAtLeast {
		yield(f)
		return
	}
	need := f.need
	if !value {
		need = len(f.args) - f.need + 1
	}
	for i := 0; need > 0 && i < len(f.args); i++ {
		if need == len(f.args)-i || s.holds(f.args[i], room) == value {
			s.witness(f.args[i], room, value, yield)
			need--
		}
	}
}

// A bitset is a set of atoms.
type bitset []uint64

func (b bitset) has(atom int32) bool { return b[atom>>6]>>(atom&63)&1 != 0 }

func (b bitset) set(atom int32, to bool) {
	if b.has(atom) != to {
		b[atom>>6] ^= 1 << (atom & 63)
	}
}
