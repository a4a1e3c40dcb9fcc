package ink

import "math"

// This file has the arithmetic of inexact values. Each function either gives a result that is right for every
// value that its operands stand for, or abandons the turn and asks the search to keep more. See [Space].

// A slot is a variable or a counter: first the globals, then the names of temporaries, and then the counters.
type slot = int32

func (st *Story) tempSlot(name int32) slot       { return int32(len(st.globals)) + name }
func (st *Story) counterSlot(counter int32) slot { return st.tempSlot(int32(len(st.names))) + counter }
func (st *Story) slots() int                     { return int(st.counterSlot(int32(st.counters))) }

// A counter that is not negative may have one of these bits above its count.
const (
	mostCount    = 1<<29 - 1
	countAtLeast = 1 << 29
	countUnknown = 1 << 30
)

// uncapped is the cap of a slot whose value is kept whole.
const uncapped = math.MaxInt32

func (v Value) isInexact() bool { return v.kind >= kindAtLeast }

func (s *State) counter(i int32) Value {
	n, of := s.counters[i], s.story.counterSlot(i)
	switch {
	case n <= mostCount:
		return Int(int(n))
	case n&countUnknown != 0:
		return Value{kind: kindUnknown, of: of}
	}
	return Value{kind: kindAtLeast, of: of, period: s.space.periods[of], n: float64(n & mostCount)}
}

// missing stands for a temporary that a frame does not have: unknown if a key may have left it out, and else void.
func (s *State) missing(name, frame int32) Value {
	if of := s.story.tempSlot(name); s.frames[frame].isPartial && !s.space.isKept[of] {
		return Value{kind: kindUnknown, of: of}
	}
	return Value{}
}

// doubt abandons the turn, and returns the precision of the next search, for the caller to raise.
func (s *State) doubt() *precision {
	s.status, s.space.isStale = abandoned, true
	return &s.space.next
}

// exact returns a value that is needed whole.
func (s *State) exact(v Value) Value {
	if v.isInexact() && s.status == running {
		s.needWhole(v)
	}
	return v
}

func (s *State) needWhole(v Value) {
	if next := s.doubt(); v.kind == kindUnknown && !s.space.isKept[v.of] {
		next.isKept[v.of] = true
	} else {
		next.floors[v.of] = uncapped
	}
}

// needAbove asks for the slot of a lower bound to be counted past a number. A slot that is asked about often is kept whole.
func (s *State) needAbove(v Value, n float64) {
	const highest = 1000
	floor := max(n+1, v.n+1, 2*float64(s.space.floors[v.of])+1)
	if next := s.doubt(); floor < highest {
		next.floors[v.of] = max(next.floors[v.of], int32(floor))
	} else {
		next.floors[v.of] = uncapped
	}
}

// inexact applies an operator to two values, of which one at least is inexact.
func (s *State) inexact(op op, a, b Value) Value {
	isWhole := func(v Value) bool { return v.kind == kindBool || v.kind == kindInt || v.kind == kindAtLeast }
	if !a.isInexact() && isWhole(a) && b.kind == kindAtLeast {
		if mirrored := mirror(op); mirrored != opNop {
			op, a, b = mirrored, b, a
		}
	}
	switch {
	case s.status != running:
	case a.kind == kindUnknown:
		s.needWhole(a)
	case b.kind == kindUnknown:
		s.needWhole(b)
	case op == opAnd || op == opOr:
		if !isWhole(a) && a.kind != kindList || !isWhole(b) && b.kind != kindList {
			s.exact(a)
			s.exact(b)
			break
		}
		return s.arithmetic(op, Bool(s.isTrue(a)), Bool(s.isTrue(b)))
	case a.kind != kindAtLeast:
		s.needWhole(b)
	case op == opAdd && b.kind == kindAtLeast:
		return Value{kind: kindAtLeast, of: a.of, period: 1, n: a.n + b.n}
	case !isWhole(b) || b.isInexact() || math.Abs(a.n)+math.Abs(b.n) > mostCount:
		s.needWhole(a)
	default:
		return s.bounded(op, a, b.n)
	}
	return Value{}
}

// mirror returns the operator that gives the same with its operands swapped, or opNop.
func mirror(op op) op {
	switch op {
	case opAdd, opMin, opEqual, opUnequal:
		return op
	case opLess:
		return opMore
	case opMore:
		return opLess
	case opAtMost:
		return opAtLeast
	case opAtLeast:
		return opAtMost
	}
	return opNop
}

// bounded applies an operator to a lower bound and a whole number.
func (s *State) bounded(op op, v Value, n float64) Value {
	switch {
	case op == opAdd:
		v.n += n
		return v
	case op == opSubtract:
		v.n -= n
		return v
	case op == opModulo && 0 < n && n <= longestPeriod:
		if v.n < 0 {
			s.needAbove(v, 0)
		} else if period := lcm(s.space.periods[v.of], n); v.period%uint16(n) == 0 {
			return numberValue(math.Mod(v.n, n))
		} else if period == s.space.periods[v.of] {
			s.needWhole(v)
		} else {
			s.doubt().periods[v.of] = period
		}
	case op != opMin && op < opEqual:
		s.needWhole(v)
	case v.n > n, v.n == n && (op == opMin || op == opLess || op == opAtLeast):
		return s.arithmetic(op, Int(int(v.n)), Int(int(n)))
	default:
		s.needAbove(v, n)
	}
	return Value{}
}

const longestPeriod = 1000

// lcm returns the least multiple of a period that a number divides, or the period if that would be too long.
func lcm(period uint16, n float64) uint16 {
	for multiple := period; multiple <= longestPeriod; multiple += period {
		if multiple%uint16(n) == 0 {
			return multiple
		}
	}
	return period
}

// leaveOut is for text that the search has not worked out. That is harmless, unless it goes into a string or words count.
func (s *State) leaveOut(v Value) {
	if s.space.isWordy {
		s.exact(v)
	} else if len(s.strings) > 0 {
		s.blur = v
	}
}
