package interp

import (
	"cmp"
	"context"
	"math"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
)

// A Debugger plays one scenario under a person's control. It stops anywhere,
// takes statements as they are typed, and goes back and forth exactly. No error
// leaves it unfit for use. It is for one goroutine at a time.
type Debugger struct {
	program   *Program
	scenario  string
	maxSteps  int
	*timeline       // nil while the level cannot be played,
	unfit     error // for this reason
	start     int   // the beats of the scenarios that this one goes on from
	halted    int   // the tick at which a line last stopped play, or -1
}

// An Observer follows a [Debugger]'s play, and may stop it. It may be nil, and
// so may its functions. They may change Detail, and ask the debugger for facts.
type Observer struct {
	Detail engine.Detail
	// Line is asked before each line of the script itself whether to stop there.
	Line func(line int) bool
	// Step is told of each step, and says whether to stop after it.
	Step func(*Step) bool
	// Beat is asked between the beats of a long command whether to stop there.
	Beat func() bool
}

// orNone returns the observer, or for nil one that does nothing.
func (o *Observer) orNone() *Observer { return cmp.Or(o, &Observer{}) }

// stopsWithin reports whether play is to stop between two beats of a command.
func (o *Observer) stopsWithin(ctx context.Context) bool {
	return ctx.Err() != nil || o.Beat != nil && o.Beat()
}

// Debug opens a debugger on the scenario with this name, or with "" the first.
// Each call that plays has a budget of maxSteps, or with 0 the default.
// The level need not be whole yet.
func (p *Program) Debug(ctx context.Context, scenario string, maxSteps int) (*Debugger, error) {
	d, err := p.debugger(ctx, scenario, maxSteps)
	if err != nil || d.unfit != nil {
		return d, err
	}
	// The scenarios that it goes on from lie above it in the session, and are history.
	err = d.play(ctx, &Observer{}, math.MaxInt, func() bool { return len(d.now.frames) > 1 && d.now.frames[0].pc == 0 })
	d.start = d.now.beats
	return d, err
}

func (p *Program) debugger(ctx context.Context, scenario string, maxSteps int) (*Debugger, error) {
	s, err := p.scenario(scenario)
	if err != nil {
		return nil, err
	}
	d := &Debugger{program: p, scenario: s.name, maxSteps: cmp.Or(maxSteps, DefaultMaxSteps), halted: -1}
	state, err := p.start(ctx, s.first().opening)
	if err != nil && len(p.Lacks()) > 0 && len(p.r.log.Errors) == 0 {
		d.unfit = err
		return d, nil
	} else if err != nil {
		return nil, err
	}
	session := &Session{run: p.Run(Options{MaxSteps: maxSteps}), scenario: s, tally: tally{State: state}}
	for ; s != nil; s = s.after {
		session.frames = append(session.frames, frame{routine: s.code})
	}
	session.wire()
	d.timeline = newTimeline(session)
	return d, nil
}

// Program returns the script, with the declarations that have been typed.
func (d *Debugger) Program() *Program { return d.program }

// Scenario returns the name of the scenario.
func (d *Debugger) Scenario() string { return d.scenario }

// Session returns the present moment, to be read but not played. It is valid
// until the debugger moves. The error says what the level lacks.
func (d *Debugger) Session() (*Session, error) {
	if d.unfit != nil {
		return nil, d.unfit
	}
	return d.now.Session, nil
}

// Steps returns how many game commands have been tried.
func (d *Debugger) Steps() int {
	if d.unfit != nil {
		return 0
	}
	return d.now.Steps()
}

// Position returns the statement that comes next, if one does.
func (d *Debugger) Position() (grammar.Span, bool) {
	if d.unfit != nil || d.now.fetch() == nil {
		return grammar.Span{}, false
	}
	f := d.now.fetch()
	return f.routine.span(f.next()), true
}

// Upcoming names the command that comes next, where the statement at
// [Debugger.Position] does not tell it: the next beat of a long command that is
// under way, or the game's default command, which is not written in the script.
func (d *Debugger) Upcoming() (title string, written bool) {
	if _, more := d.Position(); !more {
		return "", false
	}
	f := d.now.fetch()
	if f.paused == nil && !f.routine.implicit {
		return "", true
	}
	return d.now.upcoming(f).String(), !f.routine.implicit
}

// Line returns the first line of the script, from this one on, that has a statement to play.
func (d *Debugger) Line(from int) (int, bool) {
	u := d.program.r.root
	for _, stmt := range u.Block {
		switch u.Node(stmt).(type) {
		case *grammar.Commands, *grammar.Scenario, *grammar.Else:
		default:
			if stmt.Line() >= from && u.roles[stmt.ID()] != isLevel {
				return stmt.Line(), true
			}
		}
	}
	return 0, false
}

// Amendments returns how many typed texts have changed the script.
func (d *Debugger) Amendments() int { return len(d.program.r.amendments) }

// Step plays on for n beats: a short command is one, and a long one, such as a
// chase's "play", has many. With [math.MaxInt] it plays all that is left, in
// whole commands, just as a run does.
func (d *Debugger) Step(ctx context.Context, n int, o *Observer) error {
	if _, more := d.Position(); !more {
		return d.unfit
	}
	typed := d.now.typing() >= 0
	return d.play(ctx, o.orNone(), n, func() bool { return !typed || d.now.typing() >= 0 })
}

// play plays up to n beats, for as long as more says.
func (d *Debugger) play(ctx context.Context, o *Observer, n int, more func() bool) error {
	m := &d.now
	m.run.left, m.work.Context = d.maxSteps, ctx
	d.forget()
	first, stepping := m.tick(), n < math.MaxInt
	m.pauses = func() bool { return stepping || o.stopsWithin(ctx) }
	for f := m.fetch(); f != nil && n > 0 && more(); f = m.fetch() {
		// Play that starts on a line does not stop there, unless the script has yet to begin.
		resumes := m.tick() == first && (first > 0 || stepping || d.halted == first)
		if o.Line != nil && !resumes && d.opensLine(f) && o.Line(int(f.next().line)) {
			d.halted = m.tick()
			break
		}
		m.work.Detail = o.Detail
		step, err := m.advance(f)
		if err != nil {
			err = cmp.Or(d.seek(d.last), err)
			d.forget()
			return err
		}
		if step == nil {
			continue
		}
		if step.Command != nil {
			n, d.last = n-1, m.beats
			d.keep()
		}
		if o.Step != nil && o.Step(step) || step.Beats.More && ctx.Err() != nil {
			break
		}
	}
	return context.Cause(ctx)
}

// opensLine reports whether the next statement is the first on its line of the script itself.
func (d *Debugger) opensLine(f *frame) bool {
	code := f.routine.code
	return f.routine.file == d.program.r.root.File && f.paused == nil && !f.routine.planned &&
		(f.pc == 0 || code[f.pc-1].line != code[f.pc].line || f.routine.at(f.pc-1).op.kind == opJump)
}

// Back takes back up to n beats, and returns how many it did.
func (d *Debugger) Back(n int) (int, error) {
	if d.unfit != nil {
		return 0, d.unfit
	}
	n = min(n, d.now.beats)
	if n <= 0 {
		return 0, nil
	}
	d.halted, d.wasReset = -1, 0
	return n, d.seek(d.now.beats - n)
}

// BackSteps takes back up to n game commands, however long they are, and returns
// how many it did. One that is under way counts.
func (d *Debugger) BackSteps(n int) (int, error) {
	n = min(n, d.Steps())
	if n <= 0 {
		return 0, d.unfit
	}
	beats := 0
	err := d.history(d.Steps()-n, engine.Reasons, func(_ *moment, step *Step) error {
		beats += step.Beats.count()
		return nil
	})
	if err == nil {
		_, err = d.Back(beats)
	}
	return n, err
}

// Reset goes back to the start of the scenario.
func (d *Debugger) Reset() error {
	if d.unfit != nil {
		return d.unfit
	}
	d.halted = -1
	if d.now.beats > d.start {
		d.wasReset = d.now.beats
	}
	return d.seek(min(d.start, d.now.beats))
}

// UndoReset returns to where the debugger was before a [Debugger.Reset], if
// that was its last move, and reports whether it was.
func (d *Debugger) UndoReset() (bool, error) {
	if d.unfit != nil || d.wasReset == 0 {
		return false, d.unfit
	}
	beats := d.wasReset
	d.wasReset = 0
	return true, d.seek(beats)
}

// Redo plays again up to n beats that were taken back, and returns how many it did.
func (d *Debugger) Redo(ctx context.Context, n int, o *Observer) (done int, err error) {
	if d.unfit != nil {
		return 0, d.unfit
	}
	o, d.wasReset = o.orNone(), 0
	began := d.now.beats
	end := began + min(n, d.last-began)
	for stop := false; d.now.beats < end && !stop; done = d.now.beats - began {
		step, err := d.now.replay(d.events, o.Detail, func() bool { return d.now.beats == end || o.stopsWithin(ctx) })
		if err != nil {
			return done, cmp.Or(d.seek(began+done), err)
		}
		d.keep()
		stop = o.Step != nil && o.Step(step) || ctx.Err() != nil
	}
	return done, nil
}

// FirstState returns the state before the first command of the history, or nil if the level cannot be played yet.
func (d *Debugger) FirstState() engine.State {
	if d.unfit != nil {
		return nil
	}
	return d.copies[0].State().Clone()
}

// History calls visit with the number and the step of each of the last n game commands.
func (d *Debugger) History(n int, visit func(number int, step *Step)) error {
	if d.unfit != nil || visit == nil {
		return d.unfit
	}
	return d.history(max(0, d.Steps()-max(0, n)), engine.Words, func(m *moment, step *Step) error {
		visit(m.Steps(), step)
		return nil
	})
}
