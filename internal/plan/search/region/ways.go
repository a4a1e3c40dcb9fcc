package region

import (
	"iter"
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// ways yields the ways to make a formula hold, each as a list of tests that are
// possible but not yet sure. The list is good only until the next one.
func ways(f *task.Formula, sure, possible func(test *task.Formula) bool) iter.Seq[[]*task.Formula] {
	return func(yield func([]*task.Formula) bool) {
		w := wayFinder{sure: sure, possible: possible, yield: yield}
		w.extend([]*task.Formula{f})
	}
}

type wayFinder struct {
	sure, possible func(*task.Formula) bool
	yield          func([]*task.Formula) bool
	chosen         []*task.Formula
}

func (w *wayFinder) isMet(test *task.Formula) bool {
	return w.sure(test) || slices.ContainsFunc(w.chosen, func(c *task.Formula) bool { return c.Implies(test) })
}

// extend yields each way to meet all of todo beside what is chosen, and reports whether to go on.
func (w *wayFinder) extend(todo []*task.Formula) bool {
	defer func(n int) { w.chosen = w.chosen[:n] }(len(w.chosen))
	for ; len(todo) > 0; todo = todo[1:] {
		switch f := todo[0]; {
		case f.Holds(w.isMet):
		case !f.Holds(w.possible):
			return true
		case f.Kind != task.Quorum:
			w.chosen = append(w.chosen, f)
		case f.IsConjunction():
			return w.extend(slices.Concat(f.Args, todo[1:]))
		default:
			return w.choose(f, todo[1:])
		}
	}
	return w.yield(w.chosen)
}

// choose tries each argument of f as the first of those that hold.
func (w *wayFinder) choose(f *task.Formula, rest []*task.Formula) bool {
	var open []*task.Formula
	need := f.N
	for _, arg := range f.Args {
		if arg.Holds(w.isMet) {
			need--
		} else if arg.Holds(w.possible) {
			open = append(open, arg)
		}
	}
	for i, arg := range open[:len(open)-need+1] {
		others := &task.Formula{Test: task.Test{N: need - 1}, Args: open[i+1:]}
		if !w.extend(slices.Concat([]*task.Formula{arg, others}, rest)) {
			return false
		}
	}
	return true
}
