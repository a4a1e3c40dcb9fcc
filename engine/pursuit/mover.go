package pursuit

import (
	"slices"
	"strconv"

	"github.com/latch/latch/internal/base/rulebook"
)

// Who is a mover's place in the order of turns.
type Who int

// The characters, and the first of the robots, which follow in order of birth.
const (
	Criminal Who = iota
	Sherlock
	Watson
	FirstRobot
)

// String returns the mover's name in facts: "criminal", "sherlock", "watson", "robot1" and so on.
func (w Who) String() string {
	if Criminal <= w && w < FirstRobot {
		return [...]string{"criminal", "sherlock", "watson"}[w]
	}
	return "robot" + strconv.Itoa(int(w-FirstRobot)+1)
}

// Title returns the mover's name in a sentence: "the criminal", "Sherlock", "Watson", "robot1".
func (w Who) Title() string {
	if Criminal <= w && w < FirstRobot {
		return [...]string{"the criminal", "Sherlock", "Watson"}[w]
	}
	return w.String()
}

// IsDetective reports whether the mover is Sherlock or Watson.
func (w Who) IsDetective() bool { return w == Sherlock || w == Watson }

// A scene is all that a mover needs in order to choose its move. No mover's choice
// depends on a robot, so a scene is small, and an assignment copies it.
type scene struct {
	level            *Level
	criminal         criminal
	sherlock, watson detective
	book             *rulebook.Book
}

// distanceToDetectives returns the sum of a cell's distances to the detectives.
func (s *scene) distanceToDetectives(c Cell) int {
	return c.Distance(s.sherlock.at) + c.Distance(s.watson.at)
}

// A mover is anyone who takes turns.
type mover interface {
	cell() Cell
	// next returns where it would go now, or false if it would stay.
	next(*scene) (Cell, bool)
	// move goes there, and spends whatever a turn spends.
	move(*scene)
}

type criminal struct {
	at, last Cell // last is the cell that he last left, once he has moved
	moves    int
}

func (c *criminal) cell() Cell { return c.at }

func (c *criminal) next(s *scene) (Cell, bool) {
	return s.level.Maze.best(c.at, s.book.Escapes, s.book.CriminalPassesFakeWalls, func(to Cell) int {
		if !s.book.FleesBoth {
			return -min(to.Distance(s.sherlock.at), to.Distance(s.watson.at))
		}
		return -s.distanceToDetectives(to)
	})
}

func (c *criminal) move(s *scene) {
	if to, ok := c.next(s); ok {
		c.at, c.last = to, c.at
		c.moves++
	} else if s.book.CountsStays {
		c.last = c.at
		c.moves++
	}
}

type detective struct {
	who Who
	at  Cell
	stats
	bag     bag
	rule    string
	letter  int       // the index in the rule of the next one
	steered Direction // what replaces that letter, or 0

	book *rulebook.Book
	own  *rulebook.Detective // his part of it
}

// stats are a detective's HP and EXP.
type stats struct{ hp, exp int }

func clamp(value, most int) int { return min(max(value, 0), most) }

// scaled returns so many percent of his HP and of his EXP.
func (d *detective) scaled(hp, exp int) stats {
	scale := func(value, percent, most int) int {
		if value = (value*percent + d.book.Rounding) / 100; percent != 100 && d.book.ClampsLater {
			return clamp(value, most)
		}
		return value
	}
	return stats{scale(d.hp, hp, MaxHP), scale(d.exp, exp, MaxEXP)}
}

func (d *detective) exhausted() bool {
	return d.hp == 0 && d.own.NeedsHP || d.exp == 0 && d.own.NeedsEXP
}

func newDetective(who Who, start Detective, book *rulebook.Book, own *rulebook.Detective) detective {
	d := detective{who: who, at: start.At, stats: stats{start.HP, start.EXP}, rule: start.Rule, book: book, own: own}
	if book.ClampsFirstHP {
		d.hp = clamp(d.hp, MaxHP)
	}
	if book.ClampsFirstEXP {
		d.exp = clamp(d.exp, MaxEXP)
	}
	d.bag = bag{size: own.BagSize, book: book}
	for _, item := range slices.Backward(start.Bag) {
		d.bag.add(prize{item: item})
	}
	return d
}

func (d *detective) cell() Cell { return d.at }

// heading returns the way that he will try on his next turn, if any.
func (d *detective) heading() (Direction, bool) {
	switch {
	case d.exhausted():
		return 0, false
	case d.steered != 0:
		return d.steered, true
	case d.letter < len(d.rule):
		return Direction(d.rule[d.letter]), true
	}
	return 0, false
}

func (d *detective) next(s *scene) (Cell, bool) {
	way, ok := d.heading()
	if !ok {
		return Cell{}, false
	}
	to := d.at.plus(way.offset())
	tile := s.level.Maze.At(to)
	return to, tile == Path || tile == FakeWall && d.passes(to)
}

// passes reports whether he can enter a fake wall.
func (d *detective) passes(wall Cell) bool {
	strength := d.exp
	if d.book.FakeWallByHP {
		strength = d.hp
	}
	if d.book.FakeWallTransposed {
		wall = Cell{wall.Column, wall.Row}
	}
	return strength > Threshold(wall)+d.own.FakeWallMargin
}

func (d *detective) move(s *scene) {
	to, goes := d.next(s)
	if goes {
		d.at = to
	}
	if !d.exhausted() && (goes || d.book.SpendsBlockedLetter) {
		d.letter++
	}
	if d.letter >= len(d.rule) && d.book.RepeatsRule {
		d.letter = 0
	}
	d.steered = 0
}

type robot struct {
	Robot
	prize prize
}

func newRobot(r Robot, book *rulebook.Book) robot { return robot{r, prizeAt(r.At, book)} }

func (r *robot) cell() Cell { return r.At }

func (r *robot) next(s *scene) (Cell, bool) {
	maze, book := &s.level.Maze, s.book
	switch r.Kind {
	case RobotS:
		return maze.best(r.At, book.Approaches, book.RobotsPassFakeWalls, s.sherlock.at.Distance)
	case RobotW:
		return maze.best(r.At, book.Approaches, book.RobotsPassFakeWalls, s.watson.at.Distance)
	case RobotSW:
		return maze.best(r.At, book.Jumps, book.RobotsPassFakeWalls, s.distanceToDetectives)
	}
	// The criminal may have started on a wall.
	return s.criminal.last, book.Trails && s.criminal.moves > 0 && maze.At(s.criminal.last) != Wall
}

func (r *robot) move(s *scene) {
	if to, ok := r.next(s); ok {
		r.At = to
	}
}
