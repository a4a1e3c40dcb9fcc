package analysis

import (
	"context"
	"time"

	"github.com/latch/latch/internal/plan/budget"
)

// OutOfTime is the error of a question that has used up its time.
func OutOfTime(timeout time.Duration) error { return budget.OutOfTime(timeout) }

// WithTimeout is like [context.WithTimeout], but the context also ends under WebAssembly. No timer fires there
// while Go code is busy, so this context reads the clock whenever it is asked for its error.
// Its cause wraps engine.ErrBudget.
func WithTimeout(parent context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	cause := budget.OutOfTime(timeout)
	inner, cancel := context.WithCancelCause(parent)
	timed, stop := context.WithTimeoutCause(inner, timeout, cause)
	ctx := &polledContext{Context: timed, parent: parent, end: time.Now().Add(timeout), expire: func() { cancel(cause) }}
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

type polledContext struct {
	context.Context
	parent context.Context
	end    time.Time
	expire func()
}

func (c *polledContext) Err() error {
	// The parent may read the clock too. If it ends, it ends this context with its own cause.
	if c.parent.Err() == nil && time.Now().After(c.end) {
		c.expire()
	}
	return c.Context.Err()
}
