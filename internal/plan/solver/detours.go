package solver

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// hunt looks for traps in a level that the specialised searches decline, in case it is too large to be worked out in full.
// It tries each step off a known win, and reports whether it has found as many traps as are wanted.
func (c *trapList) hunt(b *budget.Budget) bool {
	t, isFound := c.task, map[fatality]bool{}
	for _, win := range c.plays {
		if !c.winsWithout(win, nil) {
			continue
		}
		s := t.Start.Clone()
		for i := 0; i < len(win) && !t.IsOver(s) && b.Spend(len(t.Operators)); i++ {
			next := t.OperatorFor(s, win[i])
			for o := range t.Applicable(s) {
				key := fatality{verb: o.Command.Verb, command: o.Command.String(), room: s.At}
				if o == next || isFound[key] || !c.drops.Permits(s, o) || !c.isPlainlyFatal(b, s, o) {
					continue
				}
				isFound[key] = true
				c.add(b, search.Trap{Commands: slices.Concat(win[:i], []*adventure.Command{o.Command}), EndsFatally: true})
				if len(c.Safety.Traps) >= c.Most {
					return !c.Thorough
				}
			}
			if !c.drops.Permits(s, next) {
				break
			}
			t.Apply(s, next)
		}
	}
	c.windDown(briefSweep)
	return false
}

// isPlainlyFatal reports whether an operator leads to an unfair loss, or to a state from which even the relaxation has no win.
func (c *trapList) isPlainlyFatal(b *budget.Budget, before *task.State, o *task.Operator) bool {
	t, after := c.task, before.Clone()
	if t.Apply(after, o); t.IsOver(after) {
		return t.IsLost(after) && !t.IsFairlyLost(after)
	}
	var back task.State
	for undo := range t.Applicable(after) {
		back.CopyFrom(after)
		if t.Apply(&back, undo); !b.Spend(100) || back.Equal(before) {
			return false
		}
	}
	c.Detours++
	m := relax.New(t.From(after))
	return b.Spend(11*m.Work()) && !m.Reach(relax.Assumptions{}).Meets(t.Goal)
}
