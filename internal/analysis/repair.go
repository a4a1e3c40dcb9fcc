package analysis

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/diagnose/repair"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/interp"
)

// How hard [Advisor.Repairs] looks.
var (
	// Thoroughly is for a person who has asked for repairs.
	Thoroughly = repair.Options{Most: 3, Polish: 800 * budget.Millisecond, Patience: 3000 * budget.Millisecond}
	// Briefly is for an editor, which looks for them unasked.
	Briefly = repair.Options{Most: 3, Polish: 200 * budget.Millisecond, Patience: 500 * budget.Millisecond}
)

// Repairs looks for ways to mend a level that is unwinnable or has traps. Each is proved on the text that it gives.
// There is an error only if the budget ran out before one was found.
func (a *Advisor) Repairs(ctx context.Context, options repair.Options) (repair.Result, error) {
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
		if end, done := solver.Play(a.Start(), w.commands()); end.Won() && task.StateOf(w.Start.(*adventure.State)).Equal(a.solver.Task().Start) {
			script.Wins = append(script.Wins, w.commands()[:done])
		}
	}
	return repair.Find(b, a.solver, script, options)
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
		r.before = r.endings(r.program)
	}
	for i, after := range r.endings(program) {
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
func (r *reloader) endings(program *interp.Program) []ending {
	endings := make([]ending, len(program.Scenarios()))
	run := program.Run(interp.Options{})
	for i, title := range program.Scenarios() {
		session, err := run.Start(r.ctx, title)
		if err != nil || session.Finish(r.ctx) != nil {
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
