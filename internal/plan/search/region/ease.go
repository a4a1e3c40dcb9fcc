package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// ease returns a model that allows all that this one does, and in which an item
// need never be put down: no test minds what is held, a held item counts as
// lying wherever a test looks for it, and neither the bag nor a counter has a limit.
// Only ops whose own items overfill the bag are left out. If it cannot be won, nor can this one.
//
// If it is to be monotone, no test minds a flag's being set either. Then nothing that a player gains does harm.
func (m *model) ease(isMonotone bool) *model {
	roomy, unlimited := *m, *m.Task // a model reads only its own ops, so the task's need not follow
	unlimited.Capacity, roomy.Task, roomy.eased = task.Unlimited, &unlimited, true
	eased := roomy.derive(func(o *op) bool {
		keep := o.role != dropping && m.fits(o)
		o.when = o.when.Rewrite(func(test *task.Formula) *task.Formula { return easeTest(test, isMonotone) })
		o.caps = slices.DeleteFunc(slices.Clone(o.caps), func(limit task.ItemCount) bool { return m.overflows(limit.Item) })
		return keep
	})
	if len(m.Triggers) == 0 {
		return eased
	}
	return eased.derive(func(o *op) bool { return !eased.paysForNothing(o) })
}

func easeTest(test *task.Formula, isMonotone bool) *task.Formula {
	switch {
	case test.Kind == task.IsSet:
		return either(isMonotone && test.Negated, task.Always, test)
	case test.Kind != task.Count || test.Negated:
		return task.Always
	case test.IsLying():
		return task.Or(test, task.Holding(test.Item, 1))
	}
	return test
}

// paysForNothing reports whether a move only spends, where a walk is open as well. With the tests eased, a timer's moves are like that.
func (m *model) paysForNothing(o *op) bool {
	if o.role != acting || o.to == nowhere || len(o.gives)+len(o.puts)+len(o.sets)+len(o.clears) > 0 {
		return false
	}
	return slices.ContainsFunc(m.into[o.to], func(walk *op) bool {
		return walk.from == o.from && walk.when.Given(o.when.Conjuncts()) == task.Always
	})
}
