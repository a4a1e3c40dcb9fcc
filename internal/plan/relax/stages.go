package relax

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// Never is the stage of what cannot be reached.
const Never = -1

// Stages says in which stage, from 0, each thing first comes within reach. A stage ends when
// nothing more can be done without passing another lock into a new room.
type Stages struct {
	Rooms, Items, Flags []int
	// Entry has the rule by which each room is first entered, or nil.
	Entry []*adventure.Rule
	// Count is the number of stages.
	Count int
	State *adventure.State
}

// StagesFrom works out the stages from a state.
func StagesFrom(s *adventure.State) *Stages {
	l, m := s.Level(), New(s)
	never := func(n int) []int { return slices.Repeat([]int{Never}, n) }
	stages := &Stages{
		Rooms: never(len(l.Rooms)), Items: never(len(l.Items)), Flags: never(l.AllFlags),
		Entry: make([]*adventure.Rule, len(l.Rooms)), State: s,
	}
	for _, fact := range m.Facts {
		if fact.Start > 0 {
			stages.note(fact.Test, nil)
		}
	}
	locks := map[int]bool{}
	for i, step := range m.Steps {
		locks[i] = step.Destination() != adventure.NoRoom && len(step.Tests) > 0
	}
	r, noted := m.Reach(Assumptions{Barred: locks}), 0
	leadsOn := func(step int) bool { return !r.Can(At(m.Steps[step].Destination())) }
	for {
		if back := slices.DeleteFunc(r.barredSteps(), leadsOn); len(back) > 0 {
			r.allow(back...)
			continue
		}
		for _, step := range r.Order[noted:] {
			for _, gain := range m.Steps[step].Gains {
				stages.note(m.Facts[gain.Fact].Test, m.Steps[step].Rule)
			}
		}
		noted = len(r.Order)
		stages.Count++
		onwards := r.barredSteps()
		if len(onwards) == 0 {
			return stages
		}
		r.allow(onwards...)
	}
}

// note puts a fact in the stage that is being worked out, unless it is in an earlier one.
func (s *Stages) note(t Test, by *adventure.Rule) {
	switch {
	case t.Op == adventure.At && s.Rooms[t.Place] == Never:
		s.Rooms[t.Place], s.Entry[t.Place] = s.Count, by
	case t.IsHeld() && s.Items[t.Item] == Never:
		s.Items[t.Item] = s.Count
	case t.Op == adventure.IsSet && !t.Negated && s.Flags[t.Flag] == Never:
		s.Flags[t.Flag] = s.Count
	}
}
