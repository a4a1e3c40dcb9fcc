package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/diagnose/repair"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/interp"
)

// RepairOptions are a designer's wishes for a repair.
type RepairOptions struct {
	// Trap, unless it is 0, is the number of the one cause to close, among those of [Advisor.Causes].
	Trap int
	RepairRules
	// Effort scales the work of the search, and is for tests. The zero value stands for 1.
	Effort float64
}

// Repairs looks for ways to mend a level that is unwinnable or has traps. Each is proved on the text that it gives.
// There is an error only if the options do not fit the level, or the budget ran out before one was found.
func (a *Advisor) Repairs(ctx context.Context, wishes RepairOptions) (repair.Result, error) {
	effort := cmp.Or(wishes.Effort, 1) * budget.Millisecond
	options := repair.Options{Most: 3, Rules: wishes.RepairRules, Polish: int(700 * effort), Patience: int(30_000 * effort)}
	var err error
	if wishes.Trap > 0 {
		if options.Spares, err = a.otherCauses(ctx, wishes.Trap); err != nil {
			return repair.Result{}, err
		}
	}
	b := a.budget(ctx)
	r := &reloader{Advisor: a, ctx: ctx}
	script := repair.Script{Root: a.program.Syntax(), Map: source.Of(a.program), Reload: r.reload}
	run := a.program.Run(interp.Options{})
	for _, title := range a.program.Scenarios() {
		session, err := run.Start(game.Unaided(ctx), title)
		if err != nil {
			return repair.Result{}, err
		}
		w, err := Record(game.Unaided(ctx), session)
		if err != nil {
			return repair.Result{}, err
		}
		if a.scenario != "" && name.Key(title) == name.Key(a.scenario) {
			script.Opening, script.Played = w.Start.(*adventure.State), w.commands()
		}
		if end, done := solver.Play(a.Start(), w.commands()); end.Won() && task.StateOf(w.Start.(*adventure.State)).Equal(a.solver.Task().Start) {
			script.Wins = append(script.Wins, w.commands()[:done])
		}
	}
	return repair.Find(b, a.solver, script, options)
}

// otherCauses returns the test that a fatal command belongs to another cause than the nth. A trap that a repair makes belongs to none.
func (a *Advisor) otherCauses(ctx context.Context, n int) (func(repair.Fatality) bool, error) {
	survey, err := a.Causes(ctx, a.Start(), TrapOptions{Most: n, Thorough: true})
	if err != nil {
		return nil, err
	} else if !survey.Winnable {
		return nil, errors.New("the level is unwinnable, so it has no trap to close")
	} else if n > len(survey.Causes) {
		return nil, fmt.Errorf("there is no trap %d: latch traps shows %s", n, prose.Count(len(survey.Causes), "cause"))
	}
	isSpared := map[repair.Fatality]bool{}
	for _, trap := range survey.Traps {
		isSpared[repair.FatalityOf(a.Start().Level(), trap)] = true
	}
	for _, fatal := range survey.Causes[n-1].Fatal {
		isSpared[repair.FatalityOf(a.Start().Level(), fatal.Trap)] = false
	}
	return func(f repair.Fatality) bool {
		spared, isKnown := isSpared[f]
		return spared || !isKnown && !survey.Complete
	}, nil
}

// A reloader loads a script with changes, and compares what its scenarios do with what they did.
type reloader struct {
	*Advisor
	ctx    context.Context
	before []ending // nil until it is first needed
}

// An ending is how a scenario has ended.
type ending struct {
	won, passed bool
	// failures counts the expectations that have failed, but for those on safety, which a repair is meant to change.
	failures int
}

func (r *reloader) reload(edits []game.Edit) (result repair.Reloaded, ok bool) {
	program, err := Reload(r.program, edits, interp.Config{Timeout: r.options.Timeout, MaxMemory: r.options.MaxMemory})
	if err != nil || len(program.Remarks()) > len(r.program.Remarks()) {
		return result, false
	}
	start, err := r.startOf(r.ctx, program)
	if err != nil {
		return result, false
	}
	if r.before == nil {
		r.before = endings(r.ctx, r.program)
	}
	for i, after := range endings(r.ctx, program) {
		before := r.before[i]
		if before.won && (!after.won || after.failures > before.failures) {
			return result, false
		}
		if before.passed && !after.passed {
			result.Failing = append(result.Failing, program.Scenarios()[i])
		}
	}
	result.Start = start
	return result, r.ctx.Err() == nil
}

// endings plays each scenario. One that stops with an error has neither won nor passed.
func endings(ctx context.Context, program *interp.Program) []ending {
	endings := make([]ending, len(program.Scenarios()))
	run := program.Run(interp.Options{})
	for i, title := range program.Scenarios() {
		session, err := run.Start(ctx, title)
		if err != nil || session.Finish(ctx) != nil {
			continue
		}
		endings[i] = ending{won: session.State().Outcome().Success, passed: session.Passed()}
		for _, failure := range session.Failures() {
			if !strings.HasSuffix(strings.ToLower(failure.Span.Text()), "not safe") {
				endings[i].failures++
			}
		}
	}
	return endings
}

// Reload loads a program again with some edits made. It reads no file: the texts are those that the program was loaded from.
func Reload(program *interp.Program, edits []game.Edit, config interp.Config) (*interp.Program, error) {
	sources := program.Sources()
	for i, src := range sources {
		sources[i] = &grammar.Source{Name: src.Name, Text: game.Apply(src, edits)}
	}
	config.Read = func(path string) (*grammar.Source, error) {
		i := slices.IndexFunc(sources, func(src *grammar.Source) bool {
			return src.Name == path || safefile.Real(src.Name) == safefile.Real(path)
		})
		if i < 0 {
			return nil, errors.Join(fs.ErrNotExist, errors.New(path))
		}
		return sources[i], nil
	}
	return interp.Load(sources[0], config)
}
