package interp

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
)

// DefaultMaxSteps is a run's budget unless [Options] gives another.
const DefaultMaxSteps = 10_000_000

// ErrExec is the error for starting a game that runs programs, without [Config.AllowExec].
var ErrExec = errors.New("this script runs other people's programs on this computer; allow that with --allow-exec")

// Options say how a program is played. The zero Options are the fastest.
type Options struct {
	// MaxSteps is the run's budget, which every statement and loop round spends.
	MaxSteps int
	// Strict makes each refused command a failure.
	Strict bool
	// Detail is how much each [Step] records.
	Detail engine.Detail
	// Exact leaves nothing out of a step's changes, not even counters that merely tick.
	Exact bool
}

// A Run plays scenarios of one program on one budget. It remembers how each
// ended, for those that go on from it.
type Run struct {
	program *Program
	options Options
	beat    string // what the game calls one
	left    int
	ends    map[*scenario]*tally
}

// Run returns a new run of the program.
func (p *Program) Run(options Options) *Run {
	options.MaxSteps = cmp.Or(options.MaxSteps, DefaultMaxSteps)
	return &Run{program: p, options: options, beat: p.r.game.Beat, left: options.MaxSteps, ends: map[*scenario]*tally{}}
}

// Start opens a session on one scenario, in a run of its own.
func (p *Program) Start(ctx context.Context, scenario string, options Options) (*Session, error) {
	return p.Run(options).Start(ctx, scenario)
}

// Start opens a session on the scenario with this name, or with "" the first.
// Scenarios that it goes on from are played first, unless this run has played them.
func (r *Run) Start(ctx context.Context, name string) (*Session, error) {
	s, err := r.program.scenario(name)
	if err != nil {
		return nil, err
	}
	var before []*scenario
	for p := s.after; p != nil && r.ends[p] == nil; p = p.after {
		before = append(before, p)
	}
	for _, p := range slices.Backward(before) {
		session, err := r.open(ctx, p)
		if err != nil {
			return nil, err
		}
		if err := session.Finish(ctx); err != nil {
			return nil, err
		}
	}
	return r.open(ctx, s)
}

func (r *Run) open(ctx context.Context, s *scenario) (*Session, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	session := &Session{run: r, scenario: s, frames: []frame{{routine: s.code}}}
	if s.after != nil {
		session.tally = r.ends[s.after].clone()
	} else {
		state, err := r.program.start(ctx, s.opening)
		if err != nil {
			return nil, err
		}
		session.tally.State = state
	}
	session.wire()
	return session, nil
}

// spend takes work from the budget, and now and then looks whether the context has ended.
func (r *Run) spend(ctx context.Context, work int) error {
	const every = 1024
	before := r.left
	r.left -= work
	if r.left < 0 {
		budget := prose.Count(r.options.MaxSteps, "step")
		return engine.OverBudget("the run has spent its budget of " + budget + "; end the loop, or raise --max-steps")
	}
	if before/every != r.left/every {
		return context.Cause(ctx)
	}
	return nil
}

// A RunError is an error that stopped a run, and the statement at which it did.
// If it wraps [engine.ErrBudget], the run's result is unknown.
type RunError struct {
	At  *grammar.Error
	Err error
}

// Error returns "file:line:column: message".
func (e *RunError) Error() string { return e.At.Error() }

// Unwrap returns the cause.
func (e *RunError) Unwrap() error { return e.Err }
