package astar

import (
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// Abstraction returns the abstraction's bound, under a limit, for any state that follows from a task's start. It is nil if there is no abstraction.
func Abstraction(b *budget.Budget, t *task.Task, limits Limits) func(s *task.State, limit int) int {
	x := newBestFirst(problem{Task: t, limits: limits, anyStart: true}, false)
	x.budget = b
	o := newAbstraction(x)
	if o == nil {
		return nil
	}
	return func(real *task.State, limit int) int {
		s := x.load(real)
		return int(o.bound(o.abstract(s, x.spots.At(s.placed)), int32(limit)))
	}
}
