package interp

import (
	"cmp"
	"context"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
)

// An Amendment is what came of changing a debugger's script under its history.
type Amendment struct {
	// Step is the number of the first game command that now goes differently, or 0.
	Step int
	// Was and Is are that step before and after, or of a long command the first
	// beat that differs. Is is nil if it no longer happens.
	Was, Is *Step
	// Displaced is any declaration that is gone although what was typed replaces
	// only a part of it, as a one-way door does of one that led both ways.
	Displaced string
}

// Reload replaces the script and keeps the place: as many of its commands are
// played as before, with the typed statements between them.
func (d *Debugger) Reload(ctx context.Context, src *grammar.Source) (Amendment, error) {
	next, amendment, err := d.reloaded(ctx, src, d.program.r.typedSources(), false)
	if err == nil {
		*d = *next
	}
	return amendment, err
}

func (r *resolver) typedSources() (sources []*grammar.Source) {
	for _, u := range r.amendments {
		sources = append(sources, u.Source)
	}
	return sources
}

// reloaded loads a script, and plays it as far as the history goes.
// A typed statement that no longer makes sense is an error if strict, and else is passed over.
func (d *Debugger) reloaded(ctx context.Context, src *grammar.Source, typed []*grammar.Source, strict bool) (*Debugger, Amendment, error) {
	program, err := load(src, typed, d.program.r.config)
	if err != nil {
		return nil, Amendment{}, err
	}
	next, err := program.debugger(ctx, d.scenario, d.maxSteps)
	if err != nil || d.Steps() == 0 {
		return next, Amendment{}, err
	}
	if err := next.retrace(ctx, d, strict); err != nil {
		return nil, Amendment{}, err
	}
	amendment, err := firstDifference(ctx, d.timeline, next.timeline)
	return next, amendment, err
}

// retrace plays a command for each in an older debugger's history, with what was typed between them.
func (d *Debugger) retrace(ctx context.Context, old *Debugger, strict bool) error {
	if d.unfit != nil {
		return d.unfit
	}
	applied := 0
	d.now.run.left, d.now.work.Context = old.now.spent+d.maxSteps, ctx
	return old.history(0, engine.Reasons, func(then *moment, was *Step) error {
		for _, e := range old.events[applied:then.events] {
			var typed *routine
			var err error
			if e.typed != nil {
				typed, _, err = d.program.r.compileTyped(e.typed.file.Source)
			}
			if err != nil && strict {
				return err
			}
			d.begin(typed)
		}
		applied = then.events
		err := d.follow(slices.ContainsFunc(then.frames, func(f frame) bool { return f.typed }), was.Beats)
		if then.beats <= old.start {
			d.start = d.now.beats
		}
		return cmp.Or(err, context.Cause(ctx))
	})
}

// follow plays one game command, from a typed statement or from the script, if
// that has one left. If the command that it stands for paused, so does it, after as many beats.
func (t *timeline) follow(typed bool, was Beats) error {
	m := &t.now
	if !typed && m.typing() >= 0 {
		t.begin(nil)
	}
	m.pauses = nil
	if was.More {
		m.pauses = m.until(m.beats + was.count())
	}
	for f := m.fetch(); f != nil && typed == (m.typing() >= 0); f = m.fetch() {
		if f.next().op.kind == opExpect {
			m.skip(f)
			continue
		}
		step, err := m.advance(f)
		if err != nil {
			return err
		}
		if step != nil {
			t.last = m.beats
			t.keep()
			break
		}
	}
	return nil
}

// firstDifference replays two timelines side by side, and returns the first beat of the old one that goes differently.
func firstDifference(ctx context.Context, old, now *timeline) (Amendment, error) {
	a, b := old.copies[0].clone(), now.copies[0].clone()
	for a.beats < old.now.beats {
		was, errOld := old.nextBeat(&a, engine.Changes)
		is, errNow := now.nextBeat(&b, engine.Changes)
		if err := cmp.Or(errOld, errNow, context.Cause(ctx)); err != nil {
			return Amendment{}, err
		}
		if is == nil || !sameBeat(was, is) {
			was, errOld = old.inWords(a.beats)
			is, errNow = now.inWords(a.beats)
			return Amendment{Step: a.Steps(), Was: was, Is: is}, cmp.Or(errOld, errNow)
		}
	}
	return Amendment{}, nil
}

// nextBeat replays one beat from a moment, with exact changes. At the present it returns nil.
func (t *timeline) nextBeat(m *moment, detail engine.Detail) (*Step, error) {
	if m.beats == t.now.beats {
		return nil, nil
	}
	m.work.Exact = true
	return m.replay(t.events, detail, m.until(m.beats+1))
}

// inWords returns the beat with a number, counted from 1, or nil if it has not been played.
func (t *timeline) inWords(beat int) (*Step, error) {
	before := min(beat-1, t.now.beats)
	m := t.copies[t.copiesUpTo(before)-1].clone()
	for m.beats < before {
		if _, err := m.replay(t.events, engine.Reasons, m.until(before)); err != nil {
			return nil, err
		}
	}
	return t.nextBeat(&m, engine.Words)
}

func sameBeat(a, b *Step) bool {
	return a.Beats == b.Beats && a.Reason == b.Reason && slices.EqualFunc(a.Changes, b.Changes, engine.Change.Equal)
}
