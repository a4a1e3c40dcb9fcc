package repl

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

// mostRows is how many steps one command shows. The rest are played in silence.
const mostRows = 1000

// A probe is a watch or a conditional breakpoint, with its last value.
type probe struct {
	*interp.Probe
	text string
	last engine.Value
}

// update reads the probe again. If the level has changed so that it cannot be read, it keeps its last value.
func (p *probe) update(ctx context.Context) (was engine.Value, changed bool) {
	now, err := p.Read(ctx)
	if err != nil {
		return p.last, false
	}
	was, p.last = p.last, now
	return was, !was.Equal(now)
}

// A walk is the play that one typed line causes. It prints the steps, and stops at breakpoints.
type walk struct {
	*repl
	interp.Observer
	ctx          context.Context
	rows, hidden int
	hiddenBeats  int      // later beats of long commands that were not shown
	failed       int      // failed expectations that were not shown
	notes        []string // from the watches, to be printed after the current step
	stopped      string   // the message that says why play stopped, or ""
	outcome      engine.Outcome
	place        string // where the player was, in a game that has a narrator
}

func (r *repl) newWalk(ctx context.Context) *walk {
	w := &walk{repl: r, ctx: ctx}
	w.Observer = interp.Observer{Detail: engine.Words, Step: w.onStep, Beat: w.check}
	if len(r.lines) > 0 {
		w.Line = func(line int) bool {
			if slices.Contains(r.lines, line) {
				w.stopped = "Stopped at the breakpoint on line " + strconv.Itoa(line) + "."
			}
			return w.stopped != ""
		}
	}
	w.sync()
	return w
}

// sync reads the probes afresh, as the state may have changed without a step.
func (w *walk) sync() {
	for _, p := range slices.Concat(w.stops, w.watches) {
		p.update(w.ctx)
	}
	session, err := w.Session()
	if err != nil {
		w.place = ""
		return
	}
	w.outcome = session.State().Outcome()
	if narrator, ok := w.game().View.(game.Narrator); ok {
		w.place = narrator.Place(session.State())
	}
}

// narrate describes the place where the player has arrived, unless the walk has ended the game.
func (w *walk) narrate() {
	narrator, ok := w.game().View.(game.Narrator)
	if !ok || w.place == "" {
		return
	}
	if state := w.state(); narrator.Place(state) != w.place && state.Outcome() == w.outcome {
		w.printf("%s", narrator.Surroundings(state))
	}
}

// check reads the probes, and reports whether to stop.
func (w *walk) check() bool {
	for _, p := range w.watches {
		if was, changed := p.update(w.ctx); changed && w.rows+len(w.notes) < mostRows {
			before, after := prose.Clip(was.String(), 200), prose.Clip(p.last.String(), 200)
			w.notes = append(w.notes, fmt.Sprintf("watch %s: %s → %s", p.text, before, after))
		}
	}
	for _, p := range w.stops {
		if _, changed := p.update(w.ctx); changed && p.last.Bool() {
			w.stopped = "Stopped: " + p.text + "."
		}
	}
	return w.stopped != ""
}

func (w *walk) onStep(step *interp.Step) bool {
	if step.Command != nil {
		w.check()
	}
	switch {
	case w.rows < mostRows:
		w.style.Step(w.out, w.Steps(), step)
		if step.Failure != nil {
			w.printf("        %s\n", step.Failure.Message)
		}
		for _, note := range w.notes {
			w.printf("        %s\n", note)
		}
		w.rows += 1 + len(step.Events) + len(w.notes)
	case step.Beats.First == 1:
		w.hidden++
	case step.Command != nil:
		w.hiddenBeats++
	case step.Failure != nil:
		w.failed++
	}
	w.notes = w.notes[:0]
	if w.rows >= mostRows && w.Detail == engine.Words {
		w.Detail = engine.Reasons
		w.out.Flush()
	}
	return w.stopped != ""
}

// finish says how the walk ended, and returns its error unless that is Ctrl-C.
func (w *walk) finish(err error) error {
	if w.hidden > 0 {
		w.printf("      … and %s, of which history shows the last\n", prose.Count(w.hidden, "more step"))
	}
	if w.hiddenBeats > 0 {
		w.printf("      … and %s\n", prose.Count(w.hiddenBeats, "more "+w.game().Beat))
	}
	if w.failed > 0 {
		w.printf("      … among them %s\n", prose.Count(w.failed, "failed expectation"))
	}
	if w.ctx.Err() != nil {
		w.stopped, err = "Interrupted after step "+prose.Number(w.Steps())+".", nil
	}
	if w.stopped != "" {
		w.printf("%s\n", w.stopped)
	}
	if session, unfit := w.Session(); unfit == nil && session.State().Outcome() != w.outcome {
		w.printf("Outcome: %s.\n", session.State().Outcome().Name)
	}
	return err
}

func (r *repl) step(ctx context.Context, count string) error {
	n, err := number(count, 1)
	if err != nil {
		return err
	}
	return r.newWalk(ctx).playScript(n)
}

func (r *repl) next(ctx context.Context, count string) error {
	n, err := number(count, 1)
	if err != nil {
		return err
	}
	w := r.newWalk(ctx)
	w.Observer.Step = func(step *interp.Step) bool {
		if step.Command != nil {
			n--
		}
		return w.onStep(step) || n == 0
	}
	return w.playScript(math.MaxInt)
}

func (r *repl) resume(ctx context.Context, _ string) error {
	return r.newWalk(ctx).playScript(math.MaxInt)
}

func (w *walk) playScript(beats int) error {
	err := w.finish(w.Debugger.Step(w.ctx, beats, &w.Observer))
	if at, more := w.Position(); !more {
		w.printf("Scenario %s has no more statements.\n", w.Scenario())
	} else if w.stopped != "" {
		w.printf("Next: %s\n", w.upcoming(at))
	}
	return err
}

// upcoming says what is played next, and where that stands.
func (r *repl) upcoming(at grammar.Span) string {
	title, written := r.Upcoming()
	if !written {
		return title
	}
	line, _ := at.Position()
	where := at.Source.Name + ":"
	if at.Source == r.Program().Sources()[0] {
		where = "line "
	}
	text, _, _ := strings.Cut(at.Text(), "\n")
	return fmt.Sprintf("%s%d: %s", where, line, prose.Clip(cmp.Or(title, text), 100))
}

// exec plays typed statements, and takes typed declarations.
func (r *repl) exec(ctx context.Context, text string) error {
	w, steps := r.newWalk(ctx), r.Steps()
	err := r.Exec(ctx, text, &w.Observer, func(a interp.Amendment) {
		r.unsaved = true
		r.printAmendment(a)
		w.sync()
	})
	r.unsaved = r.unsaved || r.Steps() != steps
	if err != nil && w.rows > 0 && r.Steps() == steps {
		defer r.printf("The statement did not finish, so its steps were taken back.\n")
	}
	err = w.finish(err)
	w.narrate()
	return err
}

func (r *repl) printAmendment(a interp.Amendment) {
	if a.Displaced != "" {
		r.printf("It replaces the whole of: %s\n", prose.Clip(a.Displaced, 200))
	}
	if a.Step == 0 {
		return
	}
	if a.Is != nil && slices.Equal(a.Was.Events, a.Is.Events) {
		a.Was.Events, a.Is.Events = nil, nil // the changes tell them apart
	}
	r.printf("Step %s now goes differently. It was:\n", prose.Number(a.Step))
	r.style.Step(r.out, a.Step, a.Was)
	if a.Is == nil {
		r.printf("and it no longer happens.\n")
		return
	}
	r.printf("and is:\n")
	r.style.Step(r.out, a.Step, a.Is)
}

func (r *repl) back(_ context.Context, count string) error {
	n, err := number(count, 1)
	if err != nil {
		return err
	}
	var taken []string
	wasReset, err := r.UndoReset()
	if err != nil {
		return err
	}
	if wasReset {
		taken, n = append(taken, "the reset"), n-1
	}
	steps := r.Steps()
	beats, err := r.Back(n)
	if err == nil && beats > 0 && count == "" {
		var replies int
		replies, err = r.backToPerson()
		beats += replies
	}
	if beats > 0 {
		taken = append(taken, prose.Count(beats, r.beatNoun(beats, steps-r.Steps())))
	}
	r.printTakenBack(taken...)
	return err
}

func (r *repl) prev(_ context.Context, count string) error {
	n, err := number(count, 1)
	if err != nil {
		return err
	}
	n, err = r.BackSteps(n)
	if n == 0 {
		r.printTakenBack()
	} else {
		r.printTakenBack(prose.Count(n, "step"))
	}
	return err
}

func (r *repl) printTakenBack(taken ...string) {
	if len(taken) == 0 {
		r.printf("There is nothing to take back.\n")
	} else {
		r.printf("Took back %s. Now at step %s: %s.\n", prose.And(taken), prose.Number(r.Steps()), r.game().View.Status(r.state()))
	}
}

// beatNoun names what was taken back: whole steps, the game's own kind of beat within one step, or a mix.
func (r *repl) beatNoun(beats, steps int) string {
	switch steps {
	case beats:
		return "step"
	case 0:
		return r.game().Beat
	}
	return "beat"
}

func (r *repl) redo(ctx context.Context, count string) error {
	n, err := number(count, 1)
	if err != nil {
		return err
	}
	w := r.newWalk(ctx)
	redone, err := r.Redo(ctx, n, &w.Observer)
	if redone == 0 {
		r.printf("There is nothing to redo.\n")
	}
	return w.finish(err)
}

func (r *repl) reset(context.Context, string) error {
	if err := r.Reset(); err != nil {
		return err
	}
	r.printf("Back at the start of scenario %s.\n", r.Scenario())
	return nil
}
