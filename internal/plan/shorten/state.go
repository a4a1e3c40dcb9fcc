package shorten

import (
	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/task"
)

// A state is one of the task's, with the model's derived flags after its own.
type state struct {
	task.State
	load int
	hash uint64 // a sum of shares (Zobrist hashing) for what has changed since the start, but for the room
}

func (m *model) start() *state {
	s := &state{State: *m.task.Start.Clone(), load: m.task.Load(m.task.Start)}
	s.Flags = bitset.New[task.Flag](len(m.atoms))
	for flag, a := range m.atoms {
		s.Flags.Put(task.Flag(flag), m.task.Value(m.task.Start, a.Var) >= a.N)
	}
	return s
}

func (s *state) copyFrom(from *state) {
	s.CopyFrom(&from.State)
	s.load, s.hash = from.load, from.hash
}

// share returns what one of an item in a place, or with NoRoom a flag, adds to the hash.
func share(place task.Room, id int32) uint64 {
	x := (uint64(uint32(place))<<32 | uint64(uint32(id)) + 1) * 0x9E3779B97F4A7C15
	x = (x ^ x>>32) * 0xD6E8FEB86659FD93
	return x ^ x>>32
}

// holds reports whether a formula of the model would hold if the player were in a room.
func (s *state) holds(f *task.Formula, room task.Room) bool {
	switch f.Kind {
	case task.IsSet:
		return s.Flags.Has(f.Flag) != f.Negated
	case task.Quorum: // written out, as this is the inner loop
		need, spare := f.N, len(f.Args)-f.N
		for i := 0; need > 0 && spare >= 0; i++ {
			if s.holds(f.Args[i], room) {
				need--
			} else {
				spare--
			}
		}
		return need <= 0
	case task.At:
		return room == f.Place != f.Negated
	}
	n := 0
	for _, p := range s.In(room) {
		n += int(p.Count) * index(f.Kind == task.Size || p.Item == f.Item)
	}
	return n >= f.N != f.Negated
}

// witness calls yield with enough of a formula's tests to decide that it has the value that it has.
func (s *state) witness(f *task.Formula, room task.Room, value bool, yield func(test *task.Formula)) {
	if f.Kind != task.Quorum {
		yield(f)
		return
	}
	need := f.N
	if !value {
		need = len(f.Args) - f.N + 1
	}
	for i := 0; need > 0 && i < len(f.Args); i++ {
		if need == len(f.Args)-i || s.holds(f.Args[i], room) == value {
			s.witness(f.Args[i], room, value, yield)
			need--
		}
	}
}

// do carries out an op that applies, and the triggers that follow it.
func (m *model) do(s *state, o *op) {
	m.change(s, o)
	for i := 0; i < len(m.triggers) && o.moves(); i++ {
		if s.holds(m.triggers[i].when, s.At) {
			m.change(s, m.triggers[i])
		}
	}
}

func (m *model) change(s *state, o *op) {
	for i := range o.Effects {
		switch e := &o.Effects[i]; {
		case e.Op == task.Add && e.Place == task.Here:
			m.add(s, s.At, e.Item, e.N)
		case e.Op == task.Add:
			m.add(s, e.Place, e.Item, e.N)
		case e.Kind == task.At:
			s.At = e.Place
		case e.Kind != task.IsSet:
			panic("shorten: an effect of an unknown kind")
		case m.isRead[e.Flag] && (e.Op == task.Toggle || s.Flags.Has(e.Flag) != (e.N > 0)):
			isSet := !s.Flags.Has(e.Flag)
			s.Flags.Put(e.Flag, isSet)
			s.hash += uint64(2*index(isSet)-1) * share(task.NoRoom, int32(e.Flag))
		}
	}
}

// add changes the count of an item in a place, and all that is derived from it.
func (m *model) add(s *state, place task.Room, item task.Item, n int) {
	if place == task.Inventory {
		had, kind := int(s.Held[item]), &m.task.Items[item]
		n = max(-had, min(n, kind.Max-had))
		s.load += n * kind.Weight
	}
	s.Put(place, item, n)
	s.hash += uint64(n) * share(place, int32(item))
	for _, flag := range m.readers[item] {
		switch a := &m.atoms[flag]; {
		case a.Place != place:
		case a.Kind == task.Load:
			s.Flags.Put(flag, s.load >= a.N)
		default:
			s.Flags.Put(flag, m.task.Value(&s.State, a.Var) >= a.N)
		}
	}
}
