package pursuit

import (
	"context"
	"fmt"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/rulebook"
)

// A chase is a state while it carries out one command.
type chase struct {
	*State
	step       *engine.Step
	before     *moment // when the command began, if changes are wanted
	turns      int     // that the command has taken
	moveEvents []int   // the indices of the events that tell of nothing but a move
	// idle has the pairs whose last meeting changed nothing. Their further meetings
	// that change nothing are not described, but counted in repeats.
	idle    map[[2]Who]bool
	repeats int
}

// Do implements [engine.State]. Each turn spends one unit of work.
func (s *State) Do(cmd engine.Command, step *engine.Step) error {
	if cmd, ok := cmd.(rulebook.Restart); ok {
		s.restart(cmd.Book)
		return nil
	}
	if s.Over() {
		step.Refuse(GameOver, func() string { return "the chase is over: " + s.Ending() })
		return nil
	}
	c := chase{State: s, step: step}
	if step.Detail >= engine.Changes {
		c.before = s.now()
	}
	var err error
	switch cmd := cmd.(type) {
	case longCommand:
		err = c.run(cmd)
	case Steer:
		err = c.steer(cmd)
	default:
		err = fmt.Errorf("pursuit: %v is not one of this game's commands", cmd)
	}
	if c.before != nil {
		c.before.report(s, step)
	}
	return err
}

func (c *chase) steer(cmd Steer) error {
	if !cmd.Who.IsDetective() || strings.IndexByte(Directions, byte(cmd.Way)) < 0 {
		return fmt.Errorf("pursuit: %v needs a detective and a direction", cmd)
	}
	d := c.detective(cmd.Who)
	d.steered = cmd.Way
	c.step.Tell(func() string { return c.describeSteer(d) })
	return nil
}

func (c *chase) run(cmd longCommand) error {
	const checkEvery = 4096 // turns between looks at the context
	for first := c.round; !c.Over() && cmd.within(c.turns, c.round-first); c.turns++ {
		if c.turns > 0 && c.step.Paused() {
			c.step.Done, c.step.Rest = Turn(c.turns), cmd.rest(c.turns, c.round-first)
			break
		}
		if ctx := c.step.Context; c.turns%checkEvery == checkEvery-1 && ctx != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := c.step.Work(1); err != nil {
			return err
		}
		c.turn()
	}
	c.sumUp()
	return nil
}

// turn plays one turn: the move, the meetings, the stop test and a robot's birth.
func (c *chase) turn() {
	who, from := c.due, c.At(c.due)
	if c.before != nil {
		c.before.keep(who)
	}
	c.tellMove(who)
	c.mayStop = who != Criminal || c.book.StopsAfterCriminal
	c.mover(who).move(&c.scene)
	moved := c.At(who) != from
	switch {
	case who == Criminal: // he starts no fights
	case !moved && !c.book.MeetsWithoutMoving:
	case who.IsDetective():
		c.meetOthers(c.detective(who))
	default:
		c.meetDetectives(who)
	}
	stopped := c.Stopped()
	birthDue := who == Criminal && (moved || c.book.CountsStays) && c.criminal.moves%c.book.MovesPerRobot == 0 && c.Movers()+c.book.UnusedPlaces < c.level.Movers
	if birthDue && (!stopped || c.book.BirthAtTheEnd) {
		c.addRobot()
	}
	if stopped {
		return
	}
	c.due++
	if int(c.due) == c.Movers() {
		c.round, c.due = c.round+1, Criminal
	}
}

// addRobot puts a new robot on the cell that the criminal has just left.
func (c *chase) addRobot() {
	r := Robot{RobotSW, c.criminal.last}
	if !c.book.BornBehind {
		r.At = c.criminal.at
	}
	switch toSherlock, toWatson := r.At.Distance(c.sherlock.at), r.At.Distance(c.watson.at); {
	case len(c.robots) == len(c.level.Robots) && c.book.FirstIsC:
		r.Kind = RobotC
	case toSherlock == toWatson && c.book.TieHuntsBoth:
	case toSherlock <= toWatson == c.book.HuntsTheNearer:
		r.Kind = RobotS
	default:
		r.Kind = RobotW
	}
	c.robots = append(c.robots, newRobot(r, c.book))
	c.tell(func() string { return c.describeBirth(Who(c.Movers() - 1)) })
}
