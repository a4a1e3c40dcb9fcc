package stonecutter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/latch/latch/engine"
)

// A Wish is the command to run the present program and rewrite it, so many
// times. If one of them is refused, those before it stand.
type Wish int

func (w Wish) String() string {
	if w == 1 {
		return "wish"
	}
	return "wish " + strconv.Itoa(int(w))
}

// Verify is the command to wish until the cycle is proved or broken, or has
// held for so many laps since its start.
type Verify int

// DefaultLaps is how far a script's plain "verify" goes: without limit. If no
// program comes back and none breaks, only the step's budget or context ends it.
const DefaultLaps Verify = math.MaxInt

func (v Verify) String() string {
	if v == DefaultLaps {
		return "verify"
	}
	return "verify " + strconv.Itoa(int(v))
}

// A State is an entry after some wishes. Clones may be used at the same time as each other.
type State struct {
	record  *record
	version *version
	last    *Attempt // the last that was granted
	back    *version // the first that came back
	wishes  int
	refused bool // the last wish was
	enough  bool // it has gone the laps that a Verify asked for
}

// Program returns the present program.
func (s *State) Program() string { return s.version.text }

// Cycle returns the entry's languages, which the caller must not change.
func (s *State) Cycle() []Language { return s.record.entry.Cycle }

// At returns the place in the cycle of the present program's language.
func (s *State) At() int { return s.version.language }

// Wishes returns how many wishes have been granted.
func (s *State) Wishes() int { return s.wishes }

// Laps returns how many times the entry has gone round its cycle.
func (s *State) Laps() int { return s.wishes / len(s.Cycle()) }

// Proved reports whether a program has come back in the same language.
func (s *State) Proved() bool { return s.back != nil }

// Size returns the length of the first program, in characters.
func (s *State) Size() int { return s.record.size }

// endsLap reports whether the last granted wish completed a lap.
func (s *State) endsLap() bool { return s.wishes > 0 && s.wishes%len(s.Cycle()) == 0 }

// isBroken reports whether the last wish was refused, or ended a lap with a program that does not run.
func (s *State) isBroken() bool { return s.refused || s.endsLap() && !s.version.attempt.Load().ran }

// Last returns what came of the last wish, refused or not, or nil before the first.
// If a lap has ended with a program that does not run, it returns what came of that.
func (s *State) Last() *Attempt {
	if s.isBroken() {
		return s.version.attempt.Load()
	}
	return s.last
}

// Clone implements [engine.State].
func (s *State) Clone() engine.State {
	clone := *s
	return &clone
}

// Outcome implements [engine.State].
func (s *State) Outcome() engine.Outcome {
	switch {
	case s.isBroken():
		return engine.Outcome{Name: "broken"}
	case s.Proved():
		return engine.Outcome{Name: "proved", Success: true}
	case s.Laps() > 0:
		return engine.Outcome{Name: "held", Success: s.enough, Unknown: !s.enough}
	}
	return engine.Outcome{Name: "unfinished"}
}

// Facts implements [engine.State].
func (s *State) Facts() []engine.Fact {
	var output engine.Value
	if s.last != nil {
		output = engine.Word(s.last.output)
	}
	return []engine.Fact{
		{Name: "program", Value: engine.Word(s.Program())},
		{Name: "language", Value: engine.Word(s.Cycle()[s.At()].Name)},
		{Name: "output", Value: output},
		{Name: "wishes", Value: engine.Number(s.wishes)},
		{Name: "laps", Value: engine.Number(s.Laps())},
		{Name: "proved", Value: engine.Bool(s.Proved())},
		{Name: "period", Value: engine.Number(len(s.Cycle()))},
		{Name: "size", Value: engine.Number(s.Size())},
	}
}

// Do implements [engine.State].
func (s *State) Do(cmd engine.Command, step *engine.Step) error {
	start := *s
	var more func() bool
	var rest func() engine.Command
	switch cmd := cmd.(type) {
	case Wish:
		left := func() Wish { return cmd - Wish(s.wishes-start.wishes) }
		more, rest = func() bool { return left() > 0 }, func() engine.Command { return left() }
	case Verify:
		more = func() bool { return s.isBroken() || !s.Proved() && s.Laps() < int(cmd) }
		rest = func() engine.Command { return cmd }
	default:
		return fmt.Errorf("%v is no command of the stonecutter game", cmd)
	}
	told := account{step: step, period: len(s.Cycle()), began: s.wishes}
	for more() {
		if s.wishes > start.wishes && step.Paused() {
			step.Done, step.Rest = Wish(s.wishes-start.wishes), rest()
			break
		}
		if err := s.pay(step, cmd == DefaultLaps); err != nil {
			return err
		}
		if err := s.wish(step, &told); err != nil {
			return err
		}
		if s.refused {
			break
		}
	}
	told.finish()
	laps, verifying := cmd.(Verify)
	s.enough = s.enough || verifying && s.Laps() >= int(laps)
	concludes := step.Rest == nil && (verifying || s.isBroken())
	if !s.refused && (concludes || s.Proved() != start.Proved()) {
		step.Tell(s.Verdict)
	}
	if step.Detail >= engine.Changes {
		before := start.Facts()
		for i, fact := range s.Facts() {
			if step.Exact || fact.Name != "wishes" { // which merely ticks
				step.Compare(fact.Name, before[i].Value, fact.Value)
			}
		}
	}
	return nil
}

// pay spends the price of the next wish, which may be one of a command without a limit.
func (s *State) pay(step *engine.Step, unlimited bool) error {
	// A program that is new to this state costs the same whether or not a clone
	// has run it, so that budgets end runs at the same place each time. The
	// price bounds both the number of processes and the text that is kept.
	const perRun, bytesPerStep = 1000, 32
	work := 1
	if !s.Proved() && !s.refused {
		work = perRun + len(s.version.text)/bytesPerStep
	}
	// An entry that grows for ever uses up the whole budget, which should not take a quarter of an hour.
	const cheapWishes, dearer = 100, 10
	if unlimited && s.wishes >= cheapWishes {
		work *= dearer
	}
	err := step.Work(work)
	if unlimited && errors.Is(err, engine.ErrBudget) && s.Outcome().Name == "held" {
		return engine.OverBudget(s.Verdict() + "; the budget is spent: raise --max-steps, or ask for N laps with `verify N`")
	}
	return err
}

// wish makes one wish of a command.
func (s *State) wish(step *engine.Step, told *account) error {
	ctx := cmp.Or(step.Context, context.Background())
	a, err := s.record.attempt(ctx, s.version)
	if err != nil {
		return err
	}
	number, first := s.wishes+1, s.version.born+1
	if s.Proved() && told.count >= told.period && first <= told.began+told.period {
		told.add(func() string { return a.recall(number, first) })
	} else {
		told.add(func() string { return a.tell(number, s.record.entry.Flavour) })
	}
	s.refused = a.Refusal != nil
	if s.refused {
		step.Refuse(a.Refusal.Reason, func() string { return a.Refusal.Message })
		return nil
	}
	// A lap counts only if what it ends with runs in the first language. The next wish pays for that run, and reuses it.
	if number%len(s.Cycle()) == 0 {
		if _, err := s.record.attempt(ctx, a.next); err != nil {
			return err
		}
	}
	s.version, s.last, s.wishes = a.next, a, number
	if s.back == nil && s.version.born < number {
		s.back = s.version
	}
	return nil
}
