package solver

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// A fatality is a command in a room.
type fatality struct {
	verb    adventure.Verb
	command string
	room    task.Room
}

// A trapList gathers the traps that the searches find. Some find traps at any depth,
// and others find all of them in order of length until they drown.
type trapList struct {
	*Solver
	TrapOptions
	Safety
	drops    *props.Drops
	plays    [][]*adventure.Command
	index    map[fatality]int // in Traps
	shortest int              // how many of them are
	budget   *budget.Budget
	racing   []*budget.Budget
	leeway   int  // the further work that each search of a race may do
	isKnown  bool // every fatal command is, though not all may be listed
	// failure is why a search gave up, and fault an error of Latch's own.
	failure, fault error
}

// Once a trap has been found, these bound the work of a search that is not thorough:
// for more traps at any depth, for all of them, and for shorter ones.
const (
	huntEffort = 700 * budget.Millisecond
	listEffort = 1000 * budget.Millisecond
	briefSweep = 30 * budget.Millisecond
)

// shorteningEffort bounds all work once there are as many traps as are wanted, when it can only find shorter ones.
func shorteningEffort(timeout time.Duration) int {
	return int(max(timeout, time.Minute).Milliseconds()/20) * budget.Millisecond
}

// longestSwept is a length beyond which a sweep has no hope of proving that all of a whole list of traps are shortest.
const longestSwept = 40

// consult asks the portfolio for traps, or for the shortest ways to those that are known.
func (c *trapList) consult(onlyShortest bool) {
	options := search.TrapOptions{Drops: c.drops, Plays: c.plays, OnlyShortest: onlyShortest}
	asking := &consultation{Solver: c.Solver, query: search.Query{Question: search.Traps, From: c.task.Start, TrapOptions: &options}}
	asking.run = func(b *budget.Budget, e *entrant) bool { return c.run(b, e, options) }
	asking.claim = func() string { return map[bool]string{true: "safe"}[c.Safe()] }
	asking.patience = func() int {
		switch found := len(c.Safety.Traps); {
		case found >= c.Most, found > 0 && (c.Hasty || !c.Thorough && c.IsLarge()):
			return 0
		case found > 0 && !c.Thorough:
			return listEffort
		}
		return math.MaxInt
	}
	if c.Hasty {
		asking.headStart = listEffort
	}
	isLastResort := func(e *entrant) bool { return e.Turn == LastResort }
	if !onlyShortest && slices.ContainsFunc(c.entrants(asking.query, Racing), isLastResort) {
		asking.guesses = []contender{c.hunt}
	}
	asking.settle(c.budget)
	c.failure = budget.Graver(c.failure, asking.failure)
}

// wanted returns how many traps will be shown, as far as that is known.
func (c *trapList) wanted() int {
	if c.isKnown {
		return min(c.Most, len(c.Safety.Traps))
	}
	return c.Most
}

// run has one search look for traps, and reports whether that has settled the list.
func (c *trapList) run(outer *budget.Budget, e *entrant, options search.TrapOptions) bool {
	b := outer.Part()
	defer b.Release()
	switch e.Turn {
	case Racing, LastResort:
		c.racing = append(c.racing, outer)
		outer.Limit(c.leeway)
	case Alone:
		b.Limit(c.leeway)
	}
	if options.OnlyShortest && c.Complete && slices.ContainsFunc(c.Safety.Traps, func(t Trap) bool { return len(t.Commands) > longestSwept }) {
		b.Limit(briefSweep / 2)
	}
	options.Judge = c.judgeBeside(e)
	options.Found = func(trap search.Trap) bool {
		if c.add(outer, trap); trap.IsShortest {
			return c.fault == nil && c.shortest < c.wanted()
		} else if !trap.EndsFatally && len(c.Safety.Traps) >= c.Most {
			b.Limit(huntEffort)
		}
		// A few more than are wanted are found, so as to show the shorter ones.
		return c.fault == nil && (len(c.Safety.Traps) < c.Most || (c.Thorough || trap.EndsFatally) && len(c.Safety.Traps)-c.Most < 5)
	}
	options.Covered = func(length int) bool {
		c.Covered = max(c.Covered, length)
		return c.isWithinReach(b.Spent())
	}
	result, err := e.Run(b, search.Query{Question: search.Traps, From: c.task.Start, TrapOptions: &options})
	if c.Complete = c.Complete || result.IsComplete; result.Fatalities > 0 {
		c.Complete, c.isKnown = result.IsComplete, err == nil
	}
	c.Detours, c.failure = c.Detours+result.Detours, budget.Graver(c.failure, err)
	c.windDown(briefSweep)
	return c.Complete && !options.OnlyShortest || c.isKnown && e.Turn == Beside || c.shortest == c.wanted() || c.fault != nil
}

// windDown leaves each search of a race only so much more work, if there is a trap and the list need not be thorough.
func (c *trapList) windDown(effort int) {
	if !c.Thorough && len(c.Safety.Traps) > 0 {
		c.leeway = min(c.leeway, effort)
		for _, b := range c.racing {
			b.Limit(effort)
		}
	}
}

// judgeBeside returns a judge of states for one search, which asks the best of the others.
func (c *trapList) judgeBeside(e *entrant) func(*budget.Budget, *task.State) search.Verdict {
	q := search.Query{Question: search.Winnable, From: c.task.Start}
	for _, other := range slices.Concat(c.entrants(q, Beside), c.entrants(q, Racing)) {
		if other != e && (other.Turn != Beside || other.isReady(q)) {
			return func(b *budget.Budget, s *task.State) search.Verdict {
				result, _ := other.Run(b, search.Query{Question: search.Winnable, From: s}) // with an error the verdict is unknown
				return result.Verdict
			}
		}
	}
	return nil
}

func (c *trapList) add(b *budget.Budget, found search.Trap) {
	commands := found.Commands
	done, isWon := c.replay(commands)
	if !found.EndsFatally {
		if isWon {
			return // they win on the way, which a search over abstract states does not always see
		}
		fatal, err := c.bisect(b.Within(4*huntEffort), commands)
		if err != nil {
			return
		}
		commands = commands[:fatal]
	}
	before, played := c.task.Play(c.task.Start, commands[:len(commands)-1])
	if done < len(commands) || played < len(commands)-1 || isWon {
		c.fault = cmp.Or(c.mayStop(), errors.New("the solver found a trap that does not replay; this is a fault in Latch"))
		return
	}
	if len(c.Safety.Traps) == 0 {
		c.budget.Hurry(0.75) // the verdict is in, and some time is kept for showing it
	}
	trap := Trap{commands, before.At, found.IsShortest}
	key := fatality{verb: trap.Last().Verb, command: trap.Last().String(), room: trap.Room}
	i, known := c.index[key]
	if known && c.Safety.Traps[i].Shortest {
		return
	}
	if trap.Shortest {
		c.shortest++
	}
	switch {
	case !known:
		c.Complete = false // whatever a search has claimed
		c.index[key], c.Safety.Traps = len(c.Safety.Traps), append(c.Safety.Traps, trap)
		if c.Thorough {
			b.ReportTraps(len(c.Safety.Traps))
		}
		if c.windDown(huntEffort); len(c.Safety.Traps) == c.Most {
			c.budget.Limit(shorteningEffort(b.Timeout))
		}
	case trap.Shortest || len(commands) < len(c.Safety.Traps[i].Commands):
		c.Safety.Traps[i] = trap
	}
}

// isWithinReach reports whether a search that finds traps in order of length should go on. Its states multiply with
// each command, so a trap that is twice as long as those that it has covered is out of reach. If every trap is
// in hand, all that it can add is a proof that they are shortest, and that is worth going on for only if all are within reach.
func (c *trapList) isWithinReach(spent int) bool {
	const firstEffort, lastEffort = 500 * budget.Millisecond, 100 * budget.Millisecond
	var lengths []int
	for _, trap := range c.Safety.Traps {
		if !trap.Shortest {
			lengths = append(lengths, len(trap.Commands))
		}
	}
	if len(lengths) == 0 {
		return true
	} else if c.Complete && len(c.Safety.Traps) <= c.Most {
		return spent < lastEffort || slices.Max(lengths) <= 2*c.Covered
	}
	return spent < firstEffort || slices.Min(lengths) <= 2*c.Covered
}
