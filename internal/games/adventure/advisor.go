package adventure

import (
	"context"
	"fmt"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/adventure/explain"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/solver"
	"github.com/latch/latch/internal/solver/budget"
)

// advisor is the solver as the REPL, diff and the editor see it.
type advisor struct{}

func newAsker(ctx context.Context, s *rules.State, o game.Options) *explain.Asker {
	return explain.NewAsker(ctx, limitsOf(o), s)
}

func limitsOf(o game.Options) budget.Limits {
	return budget.Limits{Timeout: o.Timeout, MaxMemory: o.MaxMemory}
}

func ownCommands(commands []engine.Command) []*rules.Command {
	own := make([]*rules.Command, len(commands))
	for i, cmd := range commands {
		own[i] = cmd.(*rules.Command)
	}
	return own
}

func (advisor) Solve(ctx context.Context, state engine.State, options game.Options) (commands []engine.Command, remark string) {
	s := state.(*rules.State)
	a := newAsker(ctx, s, options)
	result, err := a.Solver.Shortest(a.Budget, s)
	return advice(s, result, err)
}

// hintEffort is how long a hint looks for a shortest win, once it has some win.
const hintEffort = 700 * budget.Millisecond

func (advisor) Hint(ctx context.Context, state engine.State, earlier []engine.Command, options game.Options) (commands []engine.Command, remark string) {
	s := state.(*rules.State)
	a := newAsker(ctx, s, options)
	// Hints that came from one win after another could lead in a circle.
	win := ownCommands(earlier)
	for i := range win {
		if !s.Accepts(win[i]) {
			continue
		}
		if end, _ := solver.Play(s, win[i:]); end.Won() {
			a.Solver.Learn(s, win[i:])
		}
	}
	result, err := a.Solver.Good(a.Budget, s, hintEffort)
	commands, remark = advice(s, result, err)
	if len(commands) > result.Bound {
		remark = "A shorter win may exist.\n"
	}
	return commands, remark
}

func advice(s *rules.State, result solver.Result, err error) (commands []engine.Command, remark string) {
	for _, cmd := range result.Commands {
		commands = append(commands, cmd)
	}
	switch {
	case s.Won():
		return nil, "The level is won already.\n"
	case err != nil && result.Winnable:
		return commands, fmt.Sprintf("A shorter win, of at least %d, may exist: %v.\n", result.Bound, err)
	case err != nil:
		return nil, fmt.Sprintf("Unknown: %v.\n", err)
	case !result.Winnable:
		return nil, noWinLeft
	}
	return commands, ""
}

const noWinLeft = "The level can no longer be won. Type `why` for the reason.\n"

func (advisor) Traps(ctx context.Context, state engine.State, most int, options game.Options) string {
	s := state.(*rules.State)
	a := newAsker(ctx, s, options)
	safety, err := a.Solver.Traps(a.Budget, solver.Hunt{Most: most})
	switch {
	case s.Won():
		return "The level is won already.\n"
	case err != nil:
		return fmt.Sprintf("Unknown: %v. %s\n", err, explain.Coverage(safety))
	case !safety.Winnable:
		return noWinLeft
	case safety.Safe():
		return "It is safe from here: whatever you do, a win is left.\n"
	}
	var b strings.Builder
	for _, trap := range safety.Traps {
		fmt.Fprintf(&b, "%s:\n  %s\n", explain.Headline(s.Level(), trap), explain.Line(s.Level(), trap.Commands))
	}
	if !safety.Complete {
		b.WriteString("There may be more.\n")
	}
	return b.String()
}

func (advisor) Why(ctx context.Context, state engine.State, options game.Options) (text string, mayWin bool) {
	s := state.(*rules.State)
	a := newAsker(ctx, s, options)
	winnable, err := a.Solver.Winnable(a.Budget, s)
	switch {
	case err != nil:
		return fmt.Sprintf("Unknown: %v.\n", err), true
	case s.Won():
		return "The level is won.\n", true
	case winnable:
		return "A win is still left; hint gives its next command.\n", true
	}
	return "No win is left: " + strings.Join(a.Why(s), "; ") + ".\n", false
}

func (advisor) Compare(ctx context.Context, a, b engine.State, options game.Options) []string {
	return explain.Compare(ctx, a.(*rules.State), b.(*rules.State), limitsOf(options))
}

func (advisor) Fatal(ctx context.Context, start engine.State, commands []engine.Command, options game.Options) (int, error) {
	s := start.(*rules.State)
	a := newAsker(ctx, s, options)
	return a.Solver.Fatal(a.Budget, s, ownCommands(commands))
}
