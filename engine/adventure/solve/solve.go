// Package solve proves things about adventure levels: a win, the shortest win,
// that there is none, what every win needs, and how a player can get stuck.
//
// Start with [Solve]. Every win and trap is replayed on the ordinary engine
// before it is returned. When time or memory runs out the error wraps
// [engine.ErrBudget], and nothing is claimed that has not been proved.
// docs/solver.md says how it searches, and why its answers are sound.
package solve

import (
	"context"
	"time"

	"github.com/latch/latch/engine"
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
	find := solver.New(start).Shortest
	if options.Any {
		find = solver.New(start).Any
	}
	result, err := find(options.budget(ctx), options.Without...)
	return Result(result), err
}

// Needs returns the items that every win from a state holds at some time,
// sorted by name, and whether there is a win at all.
func Needs(ctx context.Context, start *adventure.State, options Options) (needs []adventure.Item, winnable bool, err error) {
	found, err := solver.New(start).Needs(options.budget(ctx))
	return found.Items, found.Winnable, err
}

// Fatal returns the number, from 1, of the first command after which no win is
// left: 0 if there was none to begin with, and -1 if one is left at the end.
func Fatal(ctx context.Context, start *adventure.State, commands []*adventure.Command, options Options) (int, error) {
	return solver.New(start).Fatal(options.budget(ctx), commands)
}

// A Trap is a way to get stuck: a win is left before its last command, and none after it.
type Trap struct {
	Commands []*adventure.Command
	// Room is where the last command is given.
	Room adventure.Room
}

// Traps returns a shortest trap for each fatal command and the room where it is
// given: at most so many, shortest first. If the state is winnable and has no
// trap, that is proved. With an error, the traps are real, but there may be others, and shorter ones.
func Traps(ctx context.Context, start *adventure.State, most int, options Options) (traps []Trap, winnable bool, err error) {
	found, err := solver.New(start).Traps(options.budget(ctx), solver.TrapOptions{Most: most, Thorough: true})
	isSure := found.Complete || len(found.Traps) == most
	for _, trap := range found.Traps {
		traps, isSure = append(traps, Trap{trap.Commands, trap.Room}), isSure && trap.Shortest
	}
	if err == nil && !isSure {
		err = engine.OverBudget("the level is too large to find all its shortest traps")
	}
	return traps, found.Winnable, err
}
