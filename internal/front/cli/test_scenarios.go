package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/report/diff"
	"github.com/latch/latch/internal/report/junit"
	"github.com/latch/latch/internal/report/outcome"
	"github.com/latch/latch/internal/report/render"
	"github.com/latch/latch/interp"
)

// scenariosOf returns the scenarios to test. A script that has none is skipped, unless it has a saved
// outcome. Then either its scenarios were deleted, which must fail, or it plays its game's default command.
func (t *tester) scenariosOf(path string, program *interp.Program) []string {
	if names := program.Scenarios(); len(names) > 0 || !t.hasSaved(path) {
		return names
	}
	return []string{"main"}
}

// hasSaved reports whether a script has a saved outcome.
func (t *tester) hasSaved(script string) bool {
	if !t.update {
		t.opened.Add(savedPath(script))
	}
	return exists(savedPath(script))
}

// testScenarios plays some of a script's scenarios, and compares each with its saved outcome if there is one.
func (t *tester) testScenarios(ctx context.Context, path string, program *interp.Program, names []string) (cases []junit.Case, err error) {
	saved, err := t.savedOutcome(ctx, path, program)
	if err != nil {
		return nil, err
	}
	options := interp.Options{MaxSteps: t.maxSteps, Strict: t.strict}
	trial := trial{
		run: program.Run(options), replays: outcome.NewReplays(program), saved: saved,
		compare: diff.Options{Game: game.Of(program), AnyVerdict: t.strict},
		judged:  len(program.Scenarios()) > 0,
	}
	for _, title := range names {
		result, err := trial.scenario(ctx, title)
		if errors.Is(err, engine.ErrBudget) && ctx.Err() == nil {
			var detail strings.Builder
			render.Style{}.Error(&detail, err)
			result = junit.Case{Name: title, Status: junit.Unknown, Detail: detail.String()}
			trial.run = program.Run(options) // the other scenarios get a new budget
		} else if err != nil {
			return cases, err
		}
		cases = append(cases, result)
	}
	if saved != nil && t.match == "" {
		cases = append(cases, lostScenarios(saved, names)...)
	}
	return cases, nil
}

// lostScenarios fails each saved scenario that is not among a script's.
func lostScenarios(saved *outcome.Outcome, names []string) (cases []junit.Case) {
	kept := map[*outcome.Scenario]bool{}
	for _, title := range names {
		kept[saved.Find(title)] = true
	}
	for _, s := range saved.Scenarios {
		if !kept[s] {
			cases = append(cases, verdict(s.Name, "the saved outcome has this scenario, but the script does not; --update drops it\n"))
		}
	}
	return cases
}

// savedOutcome returns what is saved beside a script, or nil. With --update it saves that instead.
func (t *tester) savedOutcome(ctx context.Context, path string, program *interp.Program) (*outcome.Outcome, error) {
	file := savedPath(path)
	switch {
	case t.update && path == "-":
		return nil, errors.New("--update has no place to save the outcome of standard input")
	case t.update:
		if err := t.checkReport(report{"--update", file, savedOutcome}, t.opened); err != nil {
			return nil, err
		}
		return nil, safefile.Write(ctx, file, func(w io.Writer) error {
			return outcome.Save(ctx, w, program, chosen(program, ""), interp.Options{MaxSteps: t.maxSteps}, safefile.Dir(path))
		})
	case !t.hasSaved(path):
		return nil, nil
	}
	return readSaved(file)
}

// A trial tests the scenarios of one script.
type trial struct {
	run     *interp.Run
	replays outcome.Replays
	saved   *outcome.Outcome // or nil
	compare diff.Options
	judged  bool // the scenarios are the script's own, and so must pass
}

func (t *trial) scenario(ctx context.Context, title string) (junit.Case, error) {
	session, err := t.run.Start(ctx, title)
	if err != nil {
		return junit.Case{}, err
	}
	var pair *diff.Pair
	if t.saved == nil {
		err = session.Finish(ctx)
	} else {
		pair, err = t.compareSaved(ctx, session)
	}
	if err != nil {
		return junit.Case{}, err
	}
	var detail strings.Builder
	if t.judged {
		detail.WriteString(failure(session))
	}
	if pair != nil && !pair.Same() {
		detail.WriteString("the saved outcome (A) and this run (B) differ; --update accepts the run\n")
		pair.Write(&detail, render.Style{})
	}
	result := verdict(title, detail.String())
	if result.Status == junit.Passed && session.Verdict() == interp.Unknown {
		result.Status, result.Detail = junit.Unknown, "it ended "+session.State().Outcome().Name+", which is neither a success nor a failure\n"
	}
	if pair != nil && result.Status == junit.Passed {
		result.Detail = diff.Caveat(pair)
	}
	if result.Status == junit.Passed && session.PassedIdly() {
		result.Detail += "every command was refused, so nothing was played; latch run says why\n"
	}
	return result, nil
}

// compareSaved plays a session, and compares it with the saved one.
func (t *trial) compareSaved(ctx context.Context, session *interp.Session) (*diff.Pair, error) {
	now, err := outcome.Record(ctx, session)
	if err != nil {
		return nil, err
	}
	now.Beats = t.replays.Trail(now.Name)
	return diff.Scenarios(ctx, t.saved.Find(now.Name), now, t.compare)
}

// failure says why a finished session did not pass, or is empty.
func failure(session *interp.Session) string {
	var detail strings.Builder
	if failures := session.Failures(); len(failures) > 0 {
		render.Style{}.Error(&detail, failures)
	} else if session.Verdict() == interp.Failed {
		ending, steps := session.State().Outcome().Name, prose.Count(session.Steps(), "step")
		fmt.Fprintf(&detail, "it ended %s after %s, which is not a success\n", ending, steps)
	}
	return detail.String()
}

func verdict(title, failure string) junit.Case {
	if failure == "" {
		return junit.Case{Name: title}
	}
	return junit.Case{Name: title, Status: junit.Failed, Detail: failure}
}
