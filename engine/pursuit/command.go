package pursuit

import (
	"strconv"

	"github.com/latch/latch/engine"
)

// GameOver is the only refusal: the chase has ended.
const GameOver engine.Reason = "game-over"

// The commands. Those that take turns stop early if the chase ends.
type (
	// Turn plays so many turns, each of one mover.
	Turn int

	// Round plays to the end of the present round, so many times.
	Round int

	// Play plays to the end of the chase.
	Play struct{}

	// Steer sends a detective one way on his next turn. The letter of his rule
	// that it replaces is spent.
	Steer struct {
		Who Who
		Way Direction
	}
)

// String returns "turn" or "turn 3".
func (n Turn) String() string { return counted("turn", int(n)) }

// String returns "round" or "round 3".
func (n Round) String() string { return counted("round", int(n)) }

// String returns "play".
func (Play) String() string { return "play" }

// String returns "steer watson L".
func (s Steer) String() string { return "steer " + s.Who.String() + " " + s.Way.String() }

func counted(verb string, n int) string {
	if n == 1 {
		return verb
	}
	return verb + " " + strconv.Itoa(n)
}

// A longCommand is a command that takes turns.
type longCommand interface {
	// within reports whether it goes on after so many turns and ends of rounds.
	within(turns, rounds int) bool
	// rest returns what is then left of it.
	rest(turns, rounds int) engine.Command
}

func (n Turn) within(turns, _ int) bool   { return turns < int(n) }
func (n Round) within(_, rounds int) bool { return rounds < int(n) }
func (Play) within(_, _ int) bool         { return true }

func (n Turn) rest(turns, _ int) engine.Command   { return n - Turn(turns) }
func (n Round) rest(_, rounds int) engine.Command { return n - Round(rounds) }
func (p Play) rest(_, _ int) engine.Command       { return p }
