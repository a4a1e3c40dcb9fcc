package outcome

import (
	"context"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/interp"
)

// An Outcome is what happened in a script's scenarios.
type Outcome struct {
	Game      string
	Scenarios []*Scenario

	named map[string]*Scenario // by the key of the name
}

// Add appends a scenario.
func (o *Outcome) Add(s *Scenario) {
	if o.named == nil {
		o.named = map[string]*Scenario{}
	}
	o.Scenarios, o.named[name.Key(s.Name)] = append(o.Scenarios, s), s
}

// A Scenario is one run. Long runs repeat themselves, so each distinct act is kept once.
type Scenario struct {
	Name, Outcome string
	Passed        bool
	Unknown       bool // it was played, and has neither passed nor failed
	Steps         []Step
	Acts          []Act
	Files         []string
	// Start and Facts are the facts at its start and at its end. A saved run may lack the first.
	Start, Facts []engine.Fact
	// Beats, if set, goes through the run a beat at a time. A saved run may lack that too.
	Beats Trail
	// Long says that one of its commands is known to have had several beats.
	Long bool
	// Saved says that it was read, not played, and so may lack facts that a later release has added.
	Saved bool

	acts map[string]int32
}

// A Step is an index into its scenario's Acts, and where the command stood.
type Step struct{ Act, File, Line int32 }

// An Act is a command and what came of it.
type Act struct {
	Command string
	Reason  engine.Reason
	Changes []engine.Change
	Message string // what was missing, for the early steps of a played run
}

// add appends a step. The key identifies its act, and the function is called only if that act is new.
func (s *Scenario) add(file string, line int, key []byte, act func() Act) {
	id, known := s.acts[string(key)]
	if !known {
		id = int32(len(s.Acts))
		s.Acts, s.acts[string(key)] = append(s.Acts, act()), id
	}
	f := slices.Index(s.Files, file)
	if f < 0 {
		f, s.Files = len(s.Files), append(s.Files, file)
	}
	s.Steps = append(s.Steps, Step{id, int32(f), int32(line)})
}

// Record plays a session to its end.
func Record(ctx context.Context, session *interp.Session) (*Scenario, error) {
	const worded = 10_000 // steps whose refusals are put into words, which is slow
	s := &Scenario{Name: session.Scenario(), Start: session.Facts(), acts: map[string]int32{}}
	session.SetDetail(engine.Words)
	var key []byte
	for {
		step, err := session.Next(ctx)
		if step == nil {
			s.Outcome, s.Passed, s.Facts = session.State().Outcome().Name, session.Passed(), session.Facts()
			s.Unknown = session.Verdict() == interp.Unknown
			return s, err
		}
		if step.Command == nil {
			continue
		}
		s.Long = s.Long || step.Beats.Last > 1
		key = appendKey(key[:0], step)
		s.add(step.File, step.Line, key, func() Act {
			return Act{step.Text, step.Reason, slices.Clone(step.Changes), step.Message}
		})
		if len(s.Steps) == worded {
			session.SetDetail(engine.Changes)
		}
	}
}

// appendKey appends a key that is equal for equal steps only. Control characters separate its parts, as no name has any.
func appendKey(key []byte, step *interp.Step) []byte {
	key = append(append(append(append(key, step.Text...), 0), step.Reason...), step.Message...)
	for i := range step.Changes {
		c := &step.Changes[i]
		key = append(append(append(key, 1), c.Fact...), 2)
		for _, item := range c.Added {
			key = append(append(key, item...), 3)
		}
		for _, item := range c.Removed {
			key = append(append(key, item...), 4)
		}
		if !c.IsList() {
			key = AppendValue(key, c.Value)
		}
	}
	return key
}

// Play records scenarios of a program, with their beats if its game has any.
func Play(ctx context.Context, program *interp.Program, scenarios []string, options interp.Options) (*Outcome, error) {
	o, run := &Outcome{Game: program.Game()}, program.Run(options)
	replays := NewReplays(program)
	for _, title := range scenarios {
		session, err := run.Start(ctx, title)
		if err != nil {
			return nil, err
		}
		s, err := Record(ctx, session)
		if err != nil {
			return nil, err
		}
		s.Beats = replays.Trail(title)
		o.Add(s)
	}
	return o, nil
}

// Find returns the scenario with a name, in any spelling, or nil.
func (o *Outcome) Find(title string) *Scenario { return o.named[name.Key(title)] }
