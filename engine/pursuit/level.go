// Package pursuit is the game in which Sherlock and Watson chase a criminal
// through a maze, while the robots that he leaves behind fight them.
//
// Fill in a [Level] and call [Level.Start]. The [State] then takes the commands
// [Turn], [Round], [Play] and [Steer]. Nothing is left to chance.
//
// To read the rules, start with a turn in play.go; mover.go has the moves, and
// meeting.go the fights; internal/base/rulebook has their numbers.
// They are those of the 2024 programming assignment
// "A Study in Pink", part 2, at Ho Chi Minh City University of Technology.
package pursuit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/internal/base/rulebook"
)

// The limits on a level.
const (
	MaxSide   = 1_000_000 // rows, or columns
	MaxMovers = 10_000
	MaxHP     = 500
	MaxEXP    = 900
)

// A Level is how a chase begins. It must not be changed once it has been started.
type Level struct {
	Maze             Maze
	Criminal         Cell
	Sherlock, Watson Detective
	Robots           []Robot // those that are there from the start
	// Movers is the most movers at once, characters included. With fewer than
	// three, the characters who do not fit never move.
	Movers int
	Rounds int
	Stop   StopRule
}

// A Detective is how Sherlock or Watson begins.
type Detective struct {
	At      Cell
	Rule    string // letters of [Directions], taken one a turn, round and round
	HP, EXP int    // clamped to [MaxHP] and [MaxEXP]
	Bag     []Item // front first
}

// A Robot is one of the criminal's robots, and the cell that it is on.
type Robot struct {
	Kind RobotKind
	At   Cell
}

// A RobotKind says how a robot moves and fights.
type RobotKind int8

// The kinds of robot.
const (
	RobotC  RobotKind = iota // follows the criminal
	RobotS                   // hunts Sherlock
	RobotW                   // hunts Watson
	RobotSW                  // hunts both, two cells at a jump
)

// String returns "C", "S", "W" or "SW".
func (k RobotKind) String() string { return [...]string{"C", "S", "W", "SW"}[k] }

// A StopRule says at what HP the detectives give up. The assignment's revisions differ on it.
type StopRule int8

// The stop rules.
const (
	BothZero   StopRule = iota // both have HP 0
	EitherZero                 // one has HP 0
	EitherOne                  // one has exactly HP 1
)

// StopRules returns the rules' names, in the order of their values.
func StopRules() []string { return []string{"both-zero", "either-zero", "either-one"} }

// String returns the rule's name.
func (r StopRule) String() string { return StopRules()[r] }

func (r StopRule) holds(sherlockHP, watsonHP int) bool {
	switch r {
	case EitherZero:
		return sherlockHP == 0 || watsonHP == 0
	case EitherOne:
		return sherlockHP == 1 || watsonHP == 1
	}
	return sherlockHP == 0 && watsonHP == 0
}

// Start returns the state before the first turn, or says what is wrong with the level.
func (l *Level) Start() (*State, error) {
	if err := l.validate(); err != nil {
		return nil, fmt.Errorf("pursuit: %w", err)
	}
	return l.start(standard), nil
}

func (l *Level) start(book *rulebook.Book) *State {
	s := &State{mayStop: book.StopsAtStart, scene: scene{
		level:    l,
		book:     book,
		criminal: criminal{at: l.Criminal},
		sherlock: newDetective(Sherlock, l.Sherlock, book, &book.Sherlock),
		watson:   newDetective(Watson, l.Watson, book, &book.Watson),
	}}
	for _, r := range l.Robots {
		s.robots = append(s.robots, newRobot(r, book))
	}
	if l.Movers == 0 && !s.Stopped() {
		s.round = l.Rounds // rounds with no turns in them
	}
	return s
}

func (l *Level) validate() error {
	switch m := &l.Maze; {
	case min(m.Rows, m.Columns) < 1 || max(m.Rows, m.Columns) > MaxSide:
		return fmt.Errorf("the maze's sides must be from 1 to %d", MaxSide)
	case l.Movers < 0 || l.Movers > MaxMovers:
		return fmt.Errorf("the number of movers must be from 0 to %d", MaxMovers)
	case len(l.Robots) > max(0, l.Movers-int(FirstRobot)):
		return errors.New("the robots do not fit among the movers")
	case l.Rounds < 0:
		return errors.New("the number of rounds is negative")
	case l.Stop < BothZero || l.Stop > EitherOne:
		return errors.New("the stop rule is unknown")
	case !m.Contains(l.Criminal):
		return errors.New("the criminal starts outside the maze")
	}
	for i, r := range l.Robots {
		if !l.Maze.Contains(r.At) || r.Kind < RobotC || r.Kind > RobotSW {
			return fmt.Errorf("%s starts outside the maze, or is of no known kind", FirstRobot+Who(i))
		}
	}
	return errors.Join(l.Sherlock.validate(Sherlock, &l.Maze), l.Watson.validate(Watson, &l.Maze))
}

func (d *Detective) validate(who Who, maze *Maze) error {
	switch {
	case !maze.Contains(d.At):
		return fmt.Errorf("%s starts outside the maze", who)
	case strings.Trim(d.Rule, Directions) != "":
		return fmt.Errorf("%s's rule has a letter that is not one of %s", who, Directions)
	case len(d.Bag) > BagSize(who):
		return fmt.Errorf("%s's bag holds only %d items", who, BagSize(who))
	case slices.ContainsFunc(d.Bag, func(item Item) bool { return item < MagicBook || item > PassingCard }):
		return fmt.Errorf("%s's bag has an unknown item", who)
	}
	return nil
}
