package analysis

import (
	"context"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// A Verdict is the answer to a question about a state, in a word. All but Unknown are proved.
type Verdict string

// The verdicts. The last three are of a state that is winnable.
const (
	Unknown    Verdict = "unknown"
	Unwinnable Verdict = "unwinnable"
	Winnable   Verdict = "winnable"
	Won        Verdict = "won"
	Safe       Verdict = "safe"     // from what was asked about: traps, or missing a thing
	HasTraps   Verdict = "traps"    // a player can get stuck
	Missable   Verdict = "missable" // a player can lose a thing for good
)

// VerdictOf returns Winnable, Unwinnable or Unknown, for what a question has found and its error.
func VerdictOf(isWinnable bool, err error) Verdict {
	switch {
	case isWinnable:
		return Winnable
	case err != nil:
		return Unknown
	}
	return Unwinnable
}

// In returns Won for a state that is, and else the verdict itself.
func (v Verdict) In(state engine.State) Verdict {
	if state.Outcome().Success {
		return Won
	}
	return v
}

// safetyVerdict is for a search for some fault, which has found one, proved that there is none, or ended with an error.
func safetyVerdict(isWinnable bool, found int, fault Verdict, err error) Verdict {
	switch {
	case found > 0:
		return fault
	case isWinnable && err == nil:
		return Safe
	}
	return VerdictOf(false, err)
}

// SolveOptions says which win is wanted. The zero SolveOptions ask for a shortest one.
type SolveOptions struct {
	// Any asks for whatever win is found first, which may be far longer than need be.
	Any bool
	// The win may hold none of the items, or use one that is held already, and do none of the actions.
	WithoutItems   []adventure.Item
	WithoutActions []*adventure.Command
}

// Solve looks for a win. With an error, the result has the best win and the best bound that were found.
func (a *Advisor) Solve(ctx context.Context, state engine.State, options SolveOptions) (Result, error) {
	b, x := a.ask(ctx, state)
	if len(options.WithoutActions) > 0 {
		x = x.Barring(func(o *task.Operator) bool { return slices.Contains(options.WithoutActions, o.Command) })
	}
	x, without := explain.Sparing(x, options.WithoutItems)
	if options.Any {
		return x.Any(b, without...)
	}
	return x.Shortest(b, without...)
}

// Verdict finds out whether a state is won, or a win is left. The error says why that is unknown.
func (a *Advisor) Verdict(ctx context.Context, state engine.State) (Verdict, error) {
	result, err := a.Solve(ctx, state, SolveOptions{Any: true})
	return VerdictOf(result.Winnable, err).In(state), err
}

// hintEffort is how long a hint looks for a shortest win, once it has some win.
const hintEffort = 700 * budget.Millisecond

// Hint looks for a shortest win only briefly. A player who follows one hint after another
// gets nearer to a win with each, since the earlier win is kept unless the new one is shorter.
func (a *Advisor) Hint(ctx context.Context, state engine.State) (Result, error) {
	b, x := a.ask(ctx, state)
	result, err := x.Good(b, hintEffort)
	if rest := restOfWin(x.Start(), a.hinted); rest != nil && (!result.Winnable || len(rest) <= len(result.Commands)) {
		result.Winnable, result.Commands = true, rest
	}
	if result.Winnable {
		a.hinted = result.Commands
	}
	return result, err
}

// restOfWin returns the shortest tail of a win that also wins from another state, or nil.
func restOfWin(s *adventure.State, win []*adventure.Command) []*adventure.Command {
	for i := len(win) - 1; i >= 0; i-- {
		if !s.Accepts(win[i]) {
			continue
		}
		if end, done := solver.Play(s, win[i:]); end.Won() && done > 0 {
			return win[i : i+done]
		}
	}
	return nil
}
