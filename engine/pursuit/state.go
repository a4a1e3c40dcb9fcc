package pursuit

import (
	"slices"

	"github.com/latch/latch/engine"
)

// A State is a chase at one moment, between two turns. It implements [engine.State].
type State struct {
	scene
	robots  []robot
	round   int
	due     Who
	mayStop bool // the book tests for a stop at this point, as the standard one does at all
}

// Level returns the level that is being played.
func (s *State) Level() *Level { return s.level }

// Round returns how many rounds are complete, which is the number of the present one.
func (s *State) Round() int { return s.round }

// Due returns whose turn it is.
func (s *State) Due() Who { return s.due }

// Movers returns how many movers take turns. They are those from 0 up to it.
func (s *State) Movers() int { return min(s.level.Movers, int(FirstRobot)+len(s.robots)) }

// Robots returns how many robots there are.
func (s *State) Robots() int { return len(s.robots) }

// Robot returns a robot that has been born.
func (s *State) Robot(who Who) Robot { return s.robots[who-FirstRobot].Robot }

// Has reports whether a mover is in the maze: a character, or a robot that has been born.
func (s *State) Has(who Who) bool { return Criminal <= who && int(who-FirstRobot) < len(s.robots) }

// At returns the cell of a mover that the state has.
func (s *State) At(who Who) Cell { return s.mover(who).cell() }

// Next returns where a mover would go if its turn were now, or false if it would stay.
func (s *State) Next(who Who) (Cell, bool) {
	if !s.Has(who) {
		return Cell{}, false
	}
	return s.destination(who, s.mover(who))
}

func (s *scene) destination(who Who, m mover) (Cell, bool) {
	if to, ok := m.next(s); ok && int(who) < s.level.Movers {
		return to, true
	}
	return Cell{}, false
}

// HP returns a detective's hit points.
func (s *State) HP(who Who) int { return s.detective(who).hp }

// EXP returns a detective's experience.
func (s *State) EXP(who Who) int { return s.detective(who).exp }

// Bag returns the names of a detective's items, front first.
func (s *State) Bag(who Who) []string { return s.detective(who).bag.names() }

// Heading returns the way that a detective will try on his next turn, if he will try any.
func (s *State) Heading(who Who) (Direction, bool) { return s.detective(who).heading() }

func (s *scene) detective(who Who) *detective {
	return [...]*detective{&s.sherlock, &s.watson}[who-Sherlock]
}

func (s *State) mover(who Who) mover {
	switch who {
	case Criminal:
		return &s.criminal
	case Sherlock, Watson:
		return s.detective(who)
	}
	return &s.robots[who-FirstRobot]
}

// Catcher returns the detective who is on the criminal's cell: Sherlock, if both are.
func (s *State) Catcher() (who Who, caught bool) {
	switch at := s.criminal.at; {
	case at == s.sherlock.at && s.sherlock.own.Catches:
		return Sherlock, true
	case at == s.watson.at && s.watson.own.Catches:
		return Watson, true
	}
	return 0, false
}

// Stopped reports whether a catch or the [StopRule] has cut the chase short.
func (s *State) Stopped() bool {
	_, caught := s.Catcher()
	givesUp := s.book.GivesUp && s.level.Stop.holds(s.sherlock.hp, s.watson.hp) || s.book.StopsWithoutEXP && min(s.sherlock.exp, s.watson.exp) == 0
	return s.mayStop && (caught || givesUp)
}

// Over reports whether the chase has stopped, or has run all its rounds.
func (s *State) Over() bool { return s.round == s.level.Rounds || s.Stopped() }

// Escaped reports whether the chase is over with no catch.
func (s *State) Escaped() bool {
	_, caught := s.Catcher()
	return !caught && s.Over()
}

// Outcome implements [engine.State]: caught, which is the success, escaped or unfinished.
func (s *State) Outcome() engine.Outcome {
	switch {
	case s.Escaped():
		return engine.Outcome{Name: "escaped"}
	case s.Over():
		return engine.Outcome{Name: "caught", Success: true}
	}
	return engine.Outcome{Name: "unfinished"}
}

// Clone implements [engine.State].
func (s *State) Clone() engine.State {
	c := *s
	c.robots = slices.Clone(s.robots)
	return &c
}
