package analysis

import (
	"context"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
)

// An Outlook says whether a win is left.
type Outlook string

// The outlooks. All but Unknown are proved.
const (
	Unknown    Outlook = "unknown"
	Won        Outlook = "won"
	Winnable   Outlook = "winnable"
	Unwinnable Outlook = "unwinnable"
)

// A Verdict is what is known about winning from a state.
type Verdict struct {
	Outlook Outlook
	// Win is a way to win, if the outlook is Winnable.
	Win []engine.Command
	// Bound is a length that no win is shorter than.
	Bound int
	// Err says why the solver stopped early. The outlook is then Unknown, or the win may not be a shortest one.
	Err error
}

// IsShortest reports whether the verdict has a win, and it is proved that none is shorter.
func (v Verdict) IsShortest() bool { return v.Outlook == Winnable && len(v.Win) <= v.Bound }

func verdictOf(s *adventure.State, result solver.Result, err error) Verdict {
	return Verdict{Outlook: outlookOf(s, result.Winnable, err), Win: anyGame(result.Commands), Bound: result.Bound, Err: err}
}

func outlookOf(s *adventure.State, isWinnable bool, err error) Outlook {
	switch {
	case s.Won():
		return Won
	case isWinnable:
		return Winnable
	case err != nil:
		return Unknown
	}
	return Unwinnable
}

// Verdict finds out as quickly as it can whether a win is left. Its win may be far longer than need be.
func (a *Advisor) Verdict(ctx context.Context, state engine.State) Verdict {
	s, asker := state.(*adventure.State), a.Asker(ctx)
	result, err := asker.Solver.From(s).Any(asker.Budget)
	return verdictOf(s, result, err)
}

// Solve looks for a shortest win until the budget is spent.
func (a *Advisor) Solve(ctx context.Context, state engine.State) Verdict {
	s, asker := state.(*adventure.State), a.Asker(ctx)
	result, err := asker.Solver.From(s).Shortest(asker.Budget)
	return verdictOf(s, result, err)
}

// hintEffort is how long a hint looks for a shortest win, once it has some win.
const hintEffort = 700 * budget.Millisecond

// Hint looks for a shortest win only briefly. A player who follows one hint after another
// gets nearer to a win with each, since the earlier win is kept unless the new one is shorter.
func (a *Advisor) Hint(ctx context.Context, state engine.State) Verdict {
	s, asker := state.(*adventure.State), a.Asker(ctx)
	result, err := asker.Solver.From(s).Good(asker.Budget, hintEffort)
	if rest := restOfWin(s, a.hinted); rest != nil && (!result.Winnable || len(rest) <= len(result.Commands)) {
		result.Winnable, result.Commands = true, rest
	}
	if result.Winnable {
		a.hinted = result.Commands
	}
	return verdictOf(s, result, err)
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
