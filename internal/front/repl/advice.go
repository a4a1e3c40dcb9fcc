package repl

import (
	"context"
	"errors"
	"fmt"

	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

// advice is an advisor, and the program that it was made for.
type advice struct {
	program *interp.Program
	advisor *analysis.Advisor
}

// advisor returns the advisor for the level as it is now.
func (r *repl) advisor() (*analysis.Advisor, error) {
	if r.advice.program == r.Program() {
		return r.advice.advisor, nil
	}
	advisor, err := analysis.NewAdvisor(r.Program(), game.Options{Timeout: r.Config.Timeout, MaxMemory: r.Config.MaxMemory})
	if analysis.IsStory(r.Program()) {
		return nil, errors.New("that is for adventure levels; a story has hint, solve, traps and why")
	} else if errors.Is(err, analysis.ErrNoSolver) {
		return nil, fmt.Errorf("the %s game has no solver", r.game().Name)
	}
	if err != nil {
		return nil, err
	}
	r.advice = advice{r.Program(), advisor}
	return advisor, nil
}

// advised makes a word of a question to the level's advisor.
func advised(ask func(*repl, context.Context, *analysis.Advisor, string) error) func(*repl, context.Context, string) error {
	return func(r *repl, ctx context.Context, rest string) error {
		advisor, err := r.advisor()
		if err != nil {
			return err
		}
		return ask(r, ctx, advisor, rest)
	}
}

// isWinnable reports whether a win is still to be had, given what a question has found. If not, it says why.
func (r *repl) isWinnable(found bool, err error) bool {
	switch analysis.VerdictOf(found, err).In(r.state()) {
	case analysis.Winnable:
		return true
	case analysis.Won:
		r.printf("The level is won already.\n")
	case analysis.Unwinnable:
		r.printf("The level can no longer be won. Type `why` for the reason.\n")
	default:
		r.printf("Unknown: %v.\n", err)
	}
	return false
}

func (r *repl) hint(ctx context.Context, _ string) error {
	if seats := r.game().Seats; seats != nil {
		r.suggest(seats)
		return nil
	}
	advisor, err := r.advisor()
	if err != nil {
		return err
	}
	result, err := advisor.Hint(ctx, r.state())
	if !r.isWinnable(result.Winnable, err) {
		return nil
	}
	r.printf("Try: %s (a win is %s away)\n", advisor.Spell(result.Commands[0])[0], prose.Count(len(result.Commands), "command"))
	if len(result.Commands) > result.Bound {
		r.printf("A shorter win may exist.\n")
	}
	return nil
}

func (r *repl) solve(ctx context.Context, advisor *analysis.Advisor, _ string) error {
	result, err := advisor.Solve(ctx, r.state(), analysis.SolveOptions{})
	if !r.isWinnable(result.Winnable, err) {
		return nil
	}
	r.printf("A win from here, in %s:\n", prose.Count(len(result.Commands), "command"))
	for _, cmd := range advisor.Spell(result.Commands...) {
		r.printf("  %s\n", cmd)
	}
	if err != nil {
		r.printf("A shorter win, of at least %d, may exist: %v.\n", result.Bound, err)
	}
	return nil
}

func (r *repl) traps(ctx context.Context, advisor *analysis.Advisor, rest string) error {
	most, err := number(rest, 5)
	if err != nil {
		return err
	}
	survey, err := advisor.Causes(ctx, r.state(), analysis.TrapOptions{Most: most})
	safety, l := survey.Safety, advisor.Start().Level()
	switch {
	case err != nil:
		r.printf("Unknown: %v. %s\n", err, analysis.Coverage(safety))
	case !r.isWinnable(safety.Winnable, nil):
	case safety.Safe():
		r.printf("It is safe from here: whatever you do, a win is left.\n")
	default:
		for i, cause := range survey.Causes {
			r.printf("Trap %d: %s.\n  Fatal: %s.\n  %s\n", i+1, cause.Why().Text, cause.Commands(l), source.Line(l, cause.Fatal[0].Commands))
		}
		if survey.HasMore || !safety.Complete {
			r.printf("There may be more.\n")
		}
	}
	return nil
}

func (r *repl) missable(ctx context.Context, advisor *analysis.Advisor, _ string) error {
	result, verdict, err := advisor.Missable(ctx, r.state())
	if !r.isWinnable(result.Winnable, err) {
		return nil
	}
	for _, loss := range result.Losses {
		r.printf("You can miss %s:\n  %s\n", analysis.DescribeThings(loss.Things), source.Line(advisor.Start().Level(), loss.Commands))
	}
	switch {
	case len(result.Unknown) > 0:
		r.printf("Undecided, since %v: %s.\n", err, analysis.DescribeThings(result.Unknown))
	case verdict == analysis.Safe:
		r.printf("Nothing can be missed from here.\n")
	}
	return nil
}

func (r *repl) why(ctx context.Context, advisor *analysis.Advisor, _ string) error {
	switch verdict, err := advisor.Verdict(ctx, r.state()); verdict {
	case analysis.Won:
		r.printf("The level is won.\n")
	case analysis.Winnable:
		r.printf("A win is still left; hint gives its next command.\n")
	case analysis.Unknown:
		r.printf("Unknown: %v.\n", err)
	case analysis.Unwinnable:
		return r.printFatalStep(ctx, advisor)
	}
	return nil
}

// printFatalStep says why no win is left, and names the command that lost the last one, if the solver finds it in time.
func (r *repl) printFatalStep(ctx context.Context, advisor analysis.Diagnoser) error {
	played := &analysis.Walkthrough{Start: r.FirstState()}
	if err := r.History(r.Steps(), func(_ int, step *interp.Step) { played.Add(step) }); err != nil {
		return err
	}
	diagnosis, _ := advisor.Diagnose(ctx, played) // with an error there is no fatal step
	fatal := diagnosis.Fatal
	if fatal == nil {
		r.printf("No win is left: %s\n", advisor.Why(ctx, r.state()))
		return nil
	}
	since := len(played.Moves) - fatal.Number + 1
	r.printf("No win is left: %s\n", fatal.Why)
	r.printf("The last win went with step %s, %s. To undo it: back %d\n", prose.Number(fatal.Number), fatal.Command, since)
	return nil
}

func (r *repl) fix(ctx context.Context, advisor *analysis.Advisor, _ string) error {
	result, err := advisor.Repairs(ctx, analysis.RepairOptions{})
	switch {
	case err != nil:
		r.printf("No repair was found: %v.\n", err)
	case result.Safety.Safe():
		r.printf("The level is winnable and safe, so there is nothing to repair.\n")
	case len(result.Repairs) == 0:
		r.printf("No repair was found. Type `why` or `traps` to see what is wrong.\n")
	case !result.Repairs[0].IsWhole():
		r.printf("Not every trap could be closed.\n%s", analysis.DescribeRepairs(advisor, result.Repairs, nil))
	default:
		r.printf("Each of these is proved to make the level winnable and safe.\n%s", analysis.DescribeRepairs(advisor, result.Repairs, nil))
	}
	return nil
}
