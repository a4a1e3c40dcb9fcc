package region

import (
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// IsReversible tries that proof of safety alone.
func IsReversible(b *budget.Budget, t *task.Task) bool {
	x := New(t, DefaultLimits)
	return x.prepare(b) == nil && (&session{Search: x, start: t.Start}).isReversible(b)
}
