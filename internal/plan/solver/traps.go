package solver

import (
	"cmp"
	"math"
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
	// NoDrops is for a player who drops things only when the bag is full or a rule asks for it.
	NoDrops bool
	// Thorough spends most of the budget, if need be, on finding that many, and then some seconds on the shortest ways to them.
	Thorough bool
	// Hasty settles for the traps that the first search finds, and spends nothing on shorter ways to them.
	Hasty bool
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
	q, question := x.trapQuery(options), search.AnyWin
	if slices.ContainsFunc(x.entrants(q, Beside), func(e *entrant) bool { return e.isReady(q) }) {
		question = search.Winnable // the diagrams need no win to look along, and may be slow to write one out
	}
	defer x.prepareFor(b, q)()
	win, err := x.findWin(b, question, nil)
	if !win.Winnable || x.isWon() {
		return Safety{Winnable: win.Winnable, Complete: err == nil}, err
	}
	if err := x.overflow(nearLimit); err != nil {
		return Safety{Winnable: true}, err
	}
	c := &trapList{Solver: x, TrapOptions: options, Safety: Safety{Winnable: true}, drops: q.Drops, index: map[fatality]int{}, budget: b.Part(), leeway: math.MaxInt}
	c.plays = [][]*adventure.Command{win.Commands}
	if x.task.Start.Equal(x.root().Start) {
		c.plays = nil
		for _, p := range x.plays {
			c.plays = append(c.plays, p.commands)
		}
	}
	c.consult(false)
	if c.isKnown && !c.Hasty && c.shortest < c.wanted() && c.fault == nil {
		c.consult(true)
	}
	slices.SortStableFunc(c.Safety.Traps, func(a, b Trap) int { return cmp.Compare(len(a.Commands), len(b.Commands)) })
	if len(c.Safety.Traps) > options.Most {
		c.Safety.Traps, c.Complete = c.Safety.Traps[:options.Most], false
	}
	if c.fault != nil || c.Complete || len(c.Safety.Traps) > 0 {
		return c.Safety, c.fault
	}
	return c.Safety, budget.Graver(c.failure, budget.ErrEffort)
}

func (x *Solver) trapQuery(options TrapOptions) search.Query {
	q := search.Query{Question: search.Traps, From: x.Task().Start, TrapOptions: &search.TrapOptions{}}
	if options.NoDrops {
		q.Drops = props.DropsOf(x.Task())
	}
	return q
}
