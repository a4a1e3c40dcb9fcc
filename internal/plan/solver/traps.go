package solver

import (
	"cmp"
	"errors"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// A Trap is a way to get stuck: a win is left before its last command, and none after it.
type Trap struct {
	Commands []*adventure.Command
	// Room is where the last command is given.
	Room task.Room
	// Shortest says that no fewer commands lead to the same fatal command in that room.
	Shortest bool
}

// Last returns the fatal command.
func (t Trap) Last() *adventure.Command { return t.Commands[len(t.Commands)-1] }

// TrapOptions says which traps are wanted.
type TrapOptions struct {
	// Most is how many, each with another fatal command or room.
	Most int
	// ByRule counts traps as one if the same rule carries out their fatal command, in whatever room.
	ByRule bool
	// NoDrops is for a player who drops things only when the bag is full or a condition asks for it.
	NoDrops bool
	// Thorough spends most of the budget, if need be, on finding the shortest traps once some have been found.
	Thorough bool
}

// Safety is what is known about getting stuck.
type Safety struct {
	Winnable bool
	// Traps are sorted by length.
	Traps []Trap
	// Complete says that there are no other traps. With none, the level is safe.
	Complete bool
	// Covered is a length up to which every trap has been found.
	Covered int
	// Detours counts the single steps off a winning path that have been tried.
	Detours int
}

// Safe reports whether the level is proved to have a win and no trap.
func (s Safety) Safe() bool { return s.Winnable && s.Complete && len(s.Traps) == 0 }

// Traps looks for traps from the solver's start. There is an error only if it has neither found one, nor proved that there is none.
func (x *Solver) Traps(b *budget.Budget, options TrapOptions) (Safety, error) {
	win, err := x.Any(b)
	if !win.Winnable || x.isWon() {
		return Safety{Winnable: win.Winnable, Complete: err == nil}, err
	}
	if err := x.overflow(nearLimit); err != nil {
		return Safety{Winnable: true}, err
	}
	c := &trapList{Solver: x, TrapOptions: options, Safety: Safety{Winnable: true}, index: map[fatality]int{}, budget: b.Part()}
	if options.NoDrops {
		c.drops = props.DropsOf(x.task)
	}
	c.plays = [][]*adventure.Command{win.Commands}
	if x.task.Start.Equal(x.root().Start) {
		c.plays = nil
		for _, p := range x.plays {
			c.plays = append(c.plays, p.commands)
		}
	}
	x.consult(c.budget, search.Query{Question: search.Traps, From: x.task.Start}, c.run)
	slices.SortStableFunc(c.Safety.Traps, func(a, b Trap) int { return cmp.Compare(len(a.Commands), len(b.Commands)) })
	if len(c.Safety.Traps) > options.Most {
		c.Safety.Traps, c.Complete = c.Safety.Traps[:options.Most], false
	}
	if c.fault != nil || c.Complete || len(c.Safety.Traps) > 0 {
		return c.Safety, c.fault
	}
	return c.Safety, graver(c.failure, budget.ErrEffort)
}

// A fatality is a command in a room.
type fatality struct {
	verb     adventure.Verb
	command  string
	room     task.Room
	operator *task.Operator // stands for the room, in a list by rule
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
	running  []*budget.Budget
	isBrief  bool // one search has ended with traps, and that is good enough
	// failure is why a search gave up, and fault an error of Latch's own.
	failure, fault error
}

// Once a trap has been found, these bound the work of looking for more at any depth, and for
// shorter ones by a sweep that is not thorough. A thorough one goes on past longSweep only while there is hope.
const (
	huntEffort = 700 * budget.Millisecond
	briefSweep = 30 * budget.Millisecond
	longSweep  = 500 * budget.Millisecond
)

// run has one search look for traps, and reports whether that has settled the list.
func (c *trapList) run(outer *budget.Budget, e entrant) bool {
	b := outer.Part()
	defer b.Release()
	if c.running = append(c.running, b); c.isBrief {
		b.Limit(briefSweep)
	}
	options := &search.TrapOptions{Drops: c.drops, Plays: c.plays, Judge: c.judgeBeside(e)}
	options.Found = func(trap search.Trap) bool {
		c.add(outer, trap)
		if trap.IsShortest {
			return c.fault == nil && c.shortest < c.Most
		}
		b.Limit(huntEffort)
		// A few more than are wanted are found, so as to show the shorter ones.
		return c.fault == nil && (len(c.Safety.Traps) < c.Most || c.Thorough && len(c.Safety.Traps)-c.Most < 5)
	}
	options.Covered = func(length int) bool {
		c.Covered = max(c.Covered, length)
		return b.Spent() < longSweep || c.isWithinReach()
	}
	result, err := e.Run(b, search.Query{Question: search.Traps, From: c.task.Start, TrapOptions: options})
	c.Complete, c.Detours, c.failure = c.Complete || result.IsComplete, c.Detours+result.Detours, graver(c.failure, err)
	c.isBrief = !c.Thorough && len(c.Safety.Traps) > 0
	for i := 0; i < len(c.running) && c.isBrief; i++ {
		c.running[i].Limit(briefSweep)
	}
	return c.Complete || c.shortest == c.Most || c.fault != nil
}

// judgeBeside returns a judge of states for one search, which asks the first of the others.
func (c *trapList) judgeBeside(e entrant) func(*budget.Budget, *task.State) search.Verdict {
	for _, other := range c.entrants(search.Query{Question: search.Winnable, From: c.task.Start}, Racing) {
		if other.Name != e.Name {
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
		c.fault = cmp.Or(c.overflow(farLimit), errors.New("the solver found a trap that does not replay; this is a fault in Latch"))
		return
	}
	if len(c.Safety.Traps) == 0 {
		c.budget.Hurry(0.75) // the verdict is in, and some time is kept for showing it
	}
	trap := Trap{commands, before.At, found.IsShortest}
	key := fatality{verb: trap.Last().Verb, command: trap.Last().String(), room: trap.Room}
	if o := c.task.OperatorFor(before, trap.Last()); c.ByRule && !o.IsCarrying() && o.From == task.NoRoom {
		key.room, key.operator = task.NoRoom, o
	}
	i, known := c.index[key]
	if known && c.Safety.Traps[i].Shortest {
		return
	}
	if trap.Shortest {
		c.shortest++
	}
	switch {
	case !known:
		c.index[key], c.Safety.Traps = len(c.Safety.Traps), append(c.Safety.Traps, trap)
	case trap.Shortest || len(commands) < len(c.Safety.Traps[i].Commands):
		c.Safety.Traps[i] = trap
	}
}

// isWithinReach reports whether the sweep may yet get as far as the next of the traps in hand. Its states
// multiply with each command, so a trap that is twice as long as those that it has covered is out of reach.
func (c *trapList) isWithinReach() bool {
	nearest := 0
	for _, trap := range c.Safety.Traps {
		if !trap.Shortest && (nearest == 0 || len(trap.Commands) < nearest) {
			nearest = len(trap.Commands)
		}
	}
	return nearest <= 2*c.Covered
}
