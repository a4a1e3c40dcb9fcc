package relax

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// Never is the stage of what cannot be reached.
const Never = -1

// Stages says in which stage, from 0, each thing first comes within reach. A stage ends when
// nothing more can be done without passing another lock into a new room.
type Stages struct {
	Rooms, Items, Flags []int
	// Entry has the operator by which each room is first entered, or nil.
	Entry []*task.Operator
	// Count is the number of stages.
	Count int
}

// IsLocked reports whether the author has put a condition or a price on an operator.
func IsLocked(o *task.Operator) bool {
	return o.Price != task.Always || slices.ContainsFunc(o.Checks, func(c task.Check) bool { return c.Origin != task.Origin{} })
}

// Stages works out the stages from the model's start.
func (m *Model) Stages() *Stages {
	t, never := m.Task, func(n int) []int { return slices.Repeat([]int{Never}, n) }
	stages := &Stages{Rooms: never(t.Rooms), Items: never(len(t.Items)), Flags: never(t.Flags), Entry: make([]*task.Operator, t.Rooms)}
	for _, fact := range m.Facts {
		if fact.Start > 0 {
			stages.note(fact.Test, nil)
		}
	}
	locks := map[int]bool{}
	for i, step := range m.Steps {
		locks[i] = step.To != task.NoRoom && IsLocked(step.Operator)
	}
	r, noted := m.Reach(Assumptions{Barred: locks}), 0
	leadsOn := func(step int) bool { return !r.Enters(m.Steps[step].To) }
	for {
		if back := slices.DeleteFunc(r.barredSteps(), leadsOn); len(back) > 0 {
			r.allow(back...)
			continue
		}
		for _, step := range r.Order[noted:] {
			for _, gain := range m.Steps[step].Gains {
				stages.note(m.Facts[gain.Fact].Test, m.Steps[step].Operator)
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
func (s *Stages) note(t task.Test, by *task.Operator) {
	switch {
	case t.Kind == task.At && s.Rooms[t.Place] == Never:
		s.Rooms[t.Place], s.Entry[t.Place] = s.Count, by
	case Counts(t) && s.Items[t.Item] == Never:
		s.Items[t.Item] = s.Count
	case t.Kind == task.IsSet && !t.Negated && s.Flags[t.Flag] == Never:
		s.Flags[t.Flag] = s.Count
	}
}
