package repl

import (
	"context"
	"strings"

	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

type action = func(*repl, context.Context, string) error

// explored makes a word that puts a question to a story's explorer, and for any other game does something else.
func explored(ask func(*repl, context.Context, *analysis.Explorer, string) error, otherwise action) action {
	return func(r *repl, ctx context.Context, rest string) error {
		if !analysis.IsStory(r.Program()) {
			return otherwise(r, ctx, rest)
		}
		explorer, err := analysis.NewExplorer(r.Program(), game.Options{Timeout: r.Config.Timeout, MaxMemory: r.Config.MaxMemory})
		if err != nil {
			return err
		}
		return ask(r, ctx, explorer, rest)
	}
}

func (r *repl) hintStory(ctx context.Context, e *analysis.Explorer, _ string) error {
	win, err := e.Solve(ctx, r.state(), analysis.GoodWin)
	if !r.isWinnable(win.Winnable, err) || len(win.Commands) == 0 {
		return nil
	}
	next := 0
	for next < len(win.Commands)-1 && !strings.HasPrefix(win.Commands[next], "choose") {
		next++
	}
	r.printf("Try: %s (a win is %s away)\n", strings.Join(win.Commands[:next+1], "; "), prose.Count(win.Choices, "choice"))
	if win.Note != "" {
		r.printf("%s\n", win.Note)
	}
	if win.Choices > win.Bound {
		r.printf("A shorter win may exist.\n")
	}
	return nil
}

func (r *repl) solveStory(ctx context.Context, e *analysis.Explorer, _ string) error {
	win, err := e.Solve(ctx, r.state(), analysis.ShortestWin)
	if !r.isWinnable(win.Winnable, err) {
		return nil
	}
	r.printf("A win from here, in %s:\n  %s\n", prose.Count(win.Choices, "choice"), strings.Join(win.Lines(), "\n  "))
	if err != nil {
		r.printf("A shorter win, of at least %d, may exist: %v.\n", win.Bound, err)
	}
	return nil
}

func (r *repl) storyTraps(ctx context.Context, e *analysis.Explorer, rest string) error {
	most, err := number(rest, 5)
	if err != nil {
		return err
	}
	switch found, err := e.Traps(ctx, r.state(), most, rest != ""); {
	case err != nil:
		r.printf("Unknown: %v. %s\n", err, found.Coverage())
	case !r.isWinnable(found.Verdict != analysis.Unwinnable, nil):
	case found.Verdict == analysis.Safe:
		r.printf("It is safe from here: whatever you choose, a win is left.\n")
	default:
		for _, trap := range found.Found {
			r.printf("%s:\n  %s\n", trap.Headline, strings.Join(trap.Commands, "; "))
			if trap.Note != "" {
				r.printf("  # %s\n", trap.Note)
			}
		}
		if !found.Complete {
			r.printf("There may be more.\n")
		}
	}
	return nil
}

func (r *repl) whyStory(ctx context.Context, e *analysis.Explorer, _ string) error {
	win, err := e.Solve(ctx, r.state(), analysis.AnyWin)
	if analysis.VerdictOf(win.Winnable, err) == analysis.Unwinnable {
		return r.printFatalStep(ctx, e)
	} else if r.isWinnable(win.Winnable, err) {
		r.printf("A win is still left; hint gives its next choice.\n")
	}
	return nil
}
