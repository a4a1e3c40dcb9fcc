package corridor

import (
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// known has none of the features.
const known task.Features = 0

// A Search is a [search.Search]. It keeps nothing from one query to the next.
type Search struct {
	task *task.Task
	// plainEffort is the work that is done without the abstraction. Many levels are decided, and most lost ones, before that would pay.
	plainEffort int
}

// New returns the search for a task.
func New(t *task.Task) *Search { return &Search{t, budget.Millisecond / 2} }

// Supports implements [search.Search].
func (s *Search) Supports(q search.Query) bool {
	if q.Question != search.ShortestWin {
		return false
	}
	_, ok := compile(s.task, q)
	return ok
}

// Run implements [search.Search].
func (s *Search) Run(b *budget.Budget, q search.Query) (search.Result, error) {
	l, ok := compile(s.task, q)
	if !ok {
		panic("corridor: a query that it does not support")
	}
	result, err := l.solve(b.Within(s.plainEffort), false)
	if err != nil && b.Err() == nil {
		return l.solve(b.Part(), true)
	}
	return result, err
}
