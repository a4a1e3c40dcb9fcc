// Package solve finds a win of an adventure level, or the shortest, or proves that there is none.
//
// Start with [Solve]. Every win is replayed on the ordinary engine
// before it is returned. When time or memory runs out the error wraps
// [engine.ErrBudget], and nothing is claimed that has not been proved.
// docs/solver.md says how it searches, and why its answers are sound.
package solve

import (
	"context"
	"time"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
)

// Options bound one question. The zero Options allow a minute and 2 GiB.
type Options struct {
	Timeout   time.Duration
	MaxMemory int64
	// Any asks [Solve] for some win, which is often much easier to find than a shortest one.
	Any bool
	// Without has items that a win may not hold at any time.
	Without []adventure.Item
	// Progress, if set, is called now and then with the states looked at so far, and the least length that a win can have.
	Progress func(states, bound int)
}

func (o Options) budget(ctx context.Context) *budget.Budget {
	limits := budget.Limits{Timeout: o.Timeout, MaxMemory: o.MaxMemory}
	if o.Progress != nil {
		limits.Progress = func(p budget.Progress) { o.Progress(p.States, p.Bound) }
	}
	return budget.New(ctx, limits)
}

// A Result is what is known about winning from a state.
type Result struct {
	Winnable bool
	// Commands is a win: a shortest one if its length is Bound.
	Commands []*adventure.Command
	// Bound is a length that no win is shorter than.
	Bound int
}

// Solve finds a shortest win from a state, or proves that there is none. With
// an error, the result has the best win and the best bound that were found.
func Solve(ctx context.Context, start *adventure.State, options Options) (Result, error) {
	x := solver.New(start)
	find := x.Shortest
	if options.Any {
		find = x.Any
	}
	result, err := find(options.budget(ctx), options.Without...)
	return Result(result), err
}
