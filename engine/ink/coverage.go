package ink

import (
	"cmp"
	"maps"
	"slices"
)

// Coverage is what some plays of a story have met.
type Coverage struct {
	story   *Story
	entered []bool // by container
	offered []bool // by address
	diverts map[Divert]bool
}

// A Divert is a way from one knot to another: a divert, a tunnel or a thread.
type Divert struct{ From, To Place }

func newCoverage(st *Story) *Coverage {
	return &Coverage{st, make([]bool, len(st.containers)), make([]bool, len(st.code)), map[Divert]bool{}}
}

func (s *State) noteOffers(choices []fork) {
	if s.coverage != nil {
		for i := range choices {
			s.coverage.offered[choices[i].address] = true
		}
	}
}

// notePast counts what a state offers, and where it has been, as met.
func (s *State) notePast() {
	s.noteOffers(s.choices[:s.Offered()])
	for id := range s.story.containers {
		if s.Visits(Place(id)) > 0 {
			s.coverage.entered[id] = true
		}
	}
	for address, in := range s.story.code {
		if in.op == opChoice && s.Visits(Place(in.b)) > 0 {
			s.coverage.offered[address] = true
		}
	}
}

// noteDivert is called when play has just jumped.
func (s *State) noteDivert() {
	if s.coverage == nil || s.from == none {
		return
	}
	st := s.story
	from, to := st.containers[s.from].section, st.containers[st.code[s.address].in].section
	if from == to {
		return
	}
	s.coverage.entered[to] = true // a divert through a variable counts no visit
	if d := (Divert{st.Knot(Place(from)), st.Knot(Place(to))}); d.From != d.To && s.top().calls != callsFunction {
		s.coverage.diverts[d] = true
	}
}

// Reaches reports whether a play has been in a place, or in one inside it.
func (c *Coverage) Reaches(p Place) bool {
	return p == 0 || slices.Contains(c.entered[p:c.story.containers[p].last+1], true)
}

// Offers reports whether a choice has been offered, or a fallback taken.
func (c *Coverage) Offers(choice Point) bool { return c.offered[choice] }

// Equal reports whether other plays of the story have been in the same places, and offered the same choices.
func (c *Coverage) Equal(other *Coverage) bool {
	return slices.Equal(c.entered, other.entered) && slices.Equal(c.offered, other.offered)
}

// Diverts returns the ways between knots that have been taken.
func (c *Coverage) Diverts() []Divert {
	return slices.SortedFunc(maps.Keys(c.diverts), func(a, b Divert) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
}

// IsFunction reports whether the story calls a knot as a function.
func (st *Story) IsFunction(knot Place) bool {
	return slices.ContainsFunc(st.code, func(in instr) bool {
		return in.op == opDivert && in.flags&callsFunction != 0 && st.targets[in.a].named == int32(knot) ||
			in.op == opExternal && in.b != none && st.targets[in.b].named == int32(knot)
	})
}
