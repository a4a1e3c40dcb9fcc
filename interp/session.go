package interp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// A Session is one scenario being played. It can stop after any step, inside
// loops and macros too. It is for one goroutine at a time.
type Session struct {
	run              *Run
	scenario         *scenario
	tally            tally
	frames           []frame
	rounds           []int // what is left of each repeat that is under way
	failures         grammar.Errors
	failed           int
	refused, granted bool // whether any of its own commands was
	err              error
	beats            int         // played so far
	pauses           func() bool // if set, is asked between two beats whether to stop there

	work engine.Step // reused by every command and condition
	step Step
}

type frame struct {
	routine *routine
	pc      int
	paused  *pause // of the command at pc, or nil
	typed   bool   // it was typed at a prompt, when this many repeats were under way:
	rounds  int
}

// A Step is a game command that was tried, or an expectation that was checked.
type Step struct {
	File string
	Line int
	// Text is the command in its first form, or the expect statement. For a part
	// of a long command, Text and Command are those that would do just as much.
	Text string
	// Command is nil for an expectation.
	Command engine.Command
	Beats   Beats
	Reason  engine.Reason // why the command was refused, or ""
	Message string        // what was missing, with [engine.Words]
	Changes []engine.Change
	Events  []string
	// Remarks says that the events add to what the changes tell, and do not stand in for them.
	Remarks bool
	// Failure is set if the step fails the scenario.
	Failure *grammar.Error
}

// maxFailures bounds the failures that a session keeps, as a loop can make millions.
const maxFailures = 1000

func (s *Session) wire() {
	s.work = engine.Step{Detail: s.run.options.Detail, Exact: s.run.options.Exact, Pause: s.betweenBeats}
	s.work.Spend = func(n int) error { return s.run.spend(s.work.Context, n) }
}

func (s *Session) clone() *Session {
	c := &Session{
		run: s.run, scenario: s.scenario, tally: s.tally.clone(),
		frames: slices.Clone(s.frames), rounds: slices.Clone(s.rounds),
		failures: slices.Clip(s.failures), failed: s.failed, beats: s.beats, refused: s.refused, granted: s.granted,
	}
	c.wire()
	return c
}

// Next plays up to the next step and returns it, or nil at the scenario's end.
// The step is valid until the next call. An error is a [*RunError], and final.
func (s *Session) Next(ctx context.Context) (*Step, error) {
	s.work.Context = ctx
	for s.err == nil {
		f := s.fetch()
		if f == nil {
			break
		}
		if step, err := s.perform(f); step != nil {
			return step, nil
		} else if err != nil {
			s.err = err
		}
	}
	return nil, s.err
}

// fetch moves on to the next statement and returns its frame, or nil at the scenario's end.
func (s *Session) fetch() *frame {
	for len(s.frames) > 0 {
		switch f := &s.frames[len(s.frames)-1]; {
		case f.pc == len(f.routine.code):
			s.leave()
		case f.next().op.kind == opJump:
			f.pc = int(f.next().op.jump)
		default:
			return f
		}
	}
	return nil
}

func (f *frame) next() instr { return f.routine.at(f.pc) }

// perform carries out the statement that was fetched, and returns the step if it made one.
func (s *Session) perform(f *frame) (*Step, error) {
	in := f.next()
	stepped, err := s.execute(f, in)
	switch {
	case err != nil:
		return nil, &RunError{s.errorAt(f.routine, in, err.Error()), err}
	case stepped:
		return &s.step, nil
	}
	return nil, nil
}

// SetDetail changes how much the steps from now on record.
func (s *Session) SetDetail(detail engine.Detail) { s.work.Detail = detail }

// Finish plays the rest of the scenario, and records no detail on the way.
func (s *Session) Finish(ctx context.Context) error {
	s.work.Detail = engine.Reasons
	unwatched := s.pauses == nil && !s.run.options.Strict && s.run.program.r.log.Fog == nil
	for {
		if step, err := s.Next(ctx); step == nil {
			return err
		}
		if unwatched {
			s.hurry()
		}
	}
}

// hurry plays the plain commands that come next, as [Session.command] would, but makes no [Step] of them.
func (s *Session) hurry() {
	f, w := &s.frames[len(s.frames)-1], &s.work
	if f.paused != nil {
		return
	}
	ops := f.routine.ops
	for _, in := range f.routine.code[f.pc:] {
		op := ops[in.op]
		if op.kind != opCommand {
			return
		}
		w.Reset()
		err := s.run.spend(w.Context, 1)
		if err == nil {
			err = s.tally.Do(op.command, w)
		}
		if err != nil {
			s.err = &RunError{s.errorAt(f.routine, f.next(), err.Error()), err}
			return
		}
		f.pc++
		s.tally.steps, s.tally.reason, s.beats = s.tally.steps+1, w.Reason, s.beats+1
		s.granted, s.refused = s.granted || w.Reason == "", s.refused || w.Reason != ""
	}
}

func (s *Session) leave() {
	s.frames = s.frames[:len(s.frames)-1]
	if len(s.frames) == 0 && s.scenario.followed {
		end := s.tally.clone()
		s.run.ends[s.scenario] = &end
	}
}

// execute carries out one instruction, and reports whether that made a step.
func (s *Session) execute(f *frame, in instr) (stepped bool, err error) {
	if in.op.kind == opRound && s.rounds[len(s.rounds)-1] == 0 {
		s.rounds, f.pc = s.rounds[:len(s.rounds)-1], int(in.op.jump)
		return false, nil
	}
	if f.paused != nil {
		return true, s.command(f, in) // it was paid for when it began
	}
	if err := s.run.spend(s.work.Context, 1); err != nil {
		return false, err
	}
	switch in.op.kind {
	case opCommand:
		return true, s.command(f, in)
	case opPlan:
		return false, s.plan(f, in)
	case opExpect:
		return true, s.expect(f, in)
	case opUnless:
		holds, err := in.op.cond.holds(&s.tally, &s.work)
		if err != nil {
			return false, err
		}
		f.pc++
		if !holds {
			f.pc = int(in.op.jump)
		}
	case opRepeat:
		f.pc++
		s.rounds = append(s.rounds, in.op.count)
	case opRound:
		f.pc++
		s.rounds[len(s.rounds)-1]--
	case opCall:
		f.pc++
		s.frames = append(s.frames, frame{routine: in.op.callee.routine})
	}
	return false, nil
}

// plan works out the commands that a statement stands for, and goes on with them as it would with a macro's.
func (s *Session) plan(f *frame, in instr) error {
	commands, err := in.op.command.(game.Plan).Commands(s.tally.State, &s.work)
	if err != nil {
		return err
	}
	planned := &routine{file: f.routine.file, planned: true}
	for _, cmd := range commands {
		o := &op{kind: opCommand, stmt: in.op.stmt, command: cmd, text: cmd.String()}
		planned.add(o, int(in.line))
	}
	f.pc++
	s.frames = append(s.frames, frame{routine: planned})
	return nil
}

func (s *Session) command(f *frame, in instr) error {
	step, beats, w := &s.step, &s.step.Beats, &s.work
	step.File, step.Line, step.Text, step.Command = f.routine.file.Source.Name, int(in.line), in.op.text, in.op.command
	if f.paused == nil {
		beats.Of, beats.First, beats.noun = step.Text, 1, s.run.beat
	} else {
		step.Command, *beats = f.paused.rest, s.upcoming(f)
	}
	steps, reason, began := s.tally.steps, s.tally.reason, s.beats
	// The command counts from its first beat, as a breakpoint may look at the facts after that.
	if beats.First == 1 {
		s.tally.steps++
	}
	s.tally.reason = ""
	w.Reset()
	if err := s.tally.Do(step.Command, w); err != nil {
		s.tally.steps, s.tally.reason = steps, reason
		return err
	}
	if fog := s.run.program.r.log.Fog; fog != nil {
		fog.Witness(step.Command, s.tally.State, w)
	}
	s.tally.reason, beats.More = w.Reason, w.Rest != nil
	if !beats.More {
		s.beats++
		f.pc++
	}
	beats.Last = beats.First + s.beats - began - 1
	if beats.More || f.paused != nil {
		s.notePart(f, step)
	}
	step.Reason, step.Message, step.Changes, step.Events, step.Failure = w.Reason, w.Message, w.Changes, w.Events, nil
	step.Remarks = s.run.program.r.game.Remarks
	if w.Reason == "" {
		s.granted = true
	} else if s.refused = true; s.run.options.Strict {
		s.fail(f, in, func() string { return fmt.Sprintf("%s was refused (%s), and the run is strict", beats.Of, w.Reason) })
	}
	return nil
}

func (s *Session) expect(f *frame, in instr) error {
	holds, err := in.op.cond.holds(&s.tally, &s.work)
	isDeferred := errors.Is(err, game.ErrDeferred)
	if err != nil && !isDeferred {
		return err
	}
	f.pc++
	s.step = Step{File: f.routine.file.Source.Name, Line: int(in.line), Text: in.op.text}
	if isDeferred {
		s.step.Reason = game.Deferred
	} else if !holds {
		s.fail(f, in, func() string {
			message := "expected " + prose.Clip(in.op.cond.String(), 400)
			if actual := in.op.cond.actual(true, &s.tally, &s.work, nil); len(actual) > 0 {
				message += ", but " + strings.Join(actual, ", and ")
			}
			return message
		})
	}
	return nil
}

// fail records a failure. Past the limit it is only counted, and the step gets the last one kept.
func (s *Session) fail(f *frame, in instr, message func() string) {
	s.failed++
	switch {
	case s.failed <= maxFailures:
		s.failures = append(s.failures, s.errorAt(f.routine, in, message()))
	case s.failed == maxFailures+1:
		message := "failed too; only the first " + prose.Count(maxFailures, "failure") + " are described"
		s.failures = append(s.failures, s.errorAt(f.routine, in, message))
	}
	s.step.Failure = s.failures[len(s.failures)-1]
}

// errorAt places a message at an instruction of the top frame, with the calls that led there.
func (s *Session) errorAt(r *routine, in instr, message string) *grammar.Error {
	err := &grammar.Error{Span: r.span(in), Message: message}
	for i := len(s.frames) - 2; i >= 0; i-- {
		caller := s.frames[i]
		if caller.pc == 0 || s.frames[i+1].typed {
			break // the frame above was not called
		}
		if s.frames[i+1].routine.planned {
			continue // it stands at the same statement
		}
		call := caller.routine.at(caller.pc - 1)
		err.Notes = append(err.Notes, grammar.Note{Span: caller.routine.span(call), Message: "called from here"})
	}
	return err
}

// Scenario returns the name of the scenario.
func (s *Session) Scenario() string { return s.scenario.name }

// State returns the game's state, which the caller must not change.
func (s *Session) State() engine.State { return s.tally.State }

// Facts returns the game's facts, then steps, refused and reason.
func (s *Session) Facts() []engine.Fact { return s.tally.Facts() }

// Steps returns how many game commands have been tried.
func (s *Session) Steps() int { return s.tally.steps }

// Failures returns the failures so far, up to a thousand and one.
func (s *Session) Failures() grammar.Errors { return s.failures }

// Passed reports whether the scenario has ended, with no failure, and either
// in a success or with an expect as its last statement.
func (s *Session) Passed() bool {
	return len(s.frames) == 0 && s.failed == 0 && (s.scenario.verdict || s.tally.Outcome().Success)
}

// PassedIdly reports whether the scenario has passed by an outcome that none of its commands led to, as all were refused.
func (s *Session) PassedIdly() bool {
	return s.refused && !s.granted && s.Passed() && s.tally.Outcome().Success
}

// A Verdict is how a scenario is judged. That of several scenarios is the greatest of theirs.
type Verdict int8

// The verdicts.
const (
	Passed  Verdict = iota
	Unknown         // nothing failed, but the outcome is neither a success nor a failure
	Failed
)

func (v Verdict) String() string { return [...]string{"passed", "unknown", "failed"}[v] }

// Verdict judges a scenario that has ended.
func (s *Session) Verdict() Verdict {
	switch {
	case s.Passed():
		return Passed
	case s.failed == 0 && s.tally.Outcome().Unknown:
		return Unknown
	}
	return Failed
}
