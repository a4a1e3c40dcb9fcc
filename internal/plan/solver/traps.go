package solver

import (
	"cmp"
	"errors"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/puzzle"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/search/region"
	"github.com/latch/latch/internal/plan/task"
)

// A Trap is a way to get stuck: a win is left before its last command, and none after it.
type Trap struct {
	Commands []*adventure.Command
	// Room is where the last command is given.
	Room adventure.Room
	// Shortest says that no fewer commands lead to the same fatal command in that room.
	Shortest bool
}

// Last returns the fatal command.
func (t Trap) Last() *adventure.Command { return t.Commands[len(t.Commands)-1] }

// A Hunt says which traps are wanted.
type Hunt struct {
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
func (x *Solver) Traps(b *budget.Budget, hunt Hunt) (Safety, error) {
	win, err := x.Any(b, x.start)
	if !win.Winnable || x.start.Won() {
		return Safety{Winnable: win.Winnable, Complete: err == nil}, err
	}
	t := &trapper{Solver: x, Hunt: hunt, Safety: Safety{Winnable: true}, index: map[fatality]int{}}
	if hunt.NoDrops {
		t.thrifty = new(puzzle.DropAsksOf(x.start.Level()))
	}
	t.budget = b.Part()
	t.budget.Race(t.byRegions, t.bySweep)
	slices.SortStableFunc(t.Safety.Traps, func(a, b Trap) int { return cmp.Compare(len(a.Commands), len(b.Commands)) })
	if len(t.Safety.Traps) > hunt.Most {
		t.Safety.Traps, t.Complete = t.Safety.Traps[:hunt.Most], false
	}
	if t.fault != nil || t.Complete || len(t.Safety.Traps) > 0 {
		return t.Safety, t.fault
	}
	return t.Safety, cmp.Or(t.failure, budget.ErrEffort)
}

// A fatality is a command in a room.
type fatality struct {
	verb    adventure.Verb
	command string
	room    adventure.Room
	rule    *adventure.Rule // stands for the room, in a hunt by rule
}

// A trapper races the hunt over regions, which finds traps at any depth and
// proves safety, with the sweep, which finds all traps in order of length until it drowns.
type trapper struct {
	*Solver
	Hunt
	Safety
	thrifty          *puzzle.DropAsks
	index            map[fatality]int // in Traps
	shortest         int              // how many of them are
	budget, sweeping *budget.Budget
	second           *region.Solver
	// failure is why a search gave up, and fault an error of Latch's own.
	failure, fault error
}

func (t *trapper) add(commands []*adventure.Command, isShortest bool) {
	before, done := Play(t.start, commands[:len(commands)-1])
	end, last := Play(before, commands[len(commands)-1:])
	if done+last < len(commands) || end.Won() {
		t.fault = errors.New("the solver found a trap that does not replay; this is a fault in Latch")
		return
	}
	if len(t.Safety.Traps) == 0 {
		t.budget.Hurry(0.75) // the verdict is in, and some time is kept for showing it
	}
	trap := Trap{commands, before.At(), isShortest}
	key := fatality{verb: trap.Last().Verb, command: trap.Last().String(), room: trap.Room}
	if rule := before.RuleFor(trap.Last()); t.ByRule && rule != nil && rule.From == adventure.NoRoom {
		key.room, key.rule = adventure.NoRoom, rule
	}
	i, known := t.index[key]
	if known && t.Safety.Traps[i].Shortest {
		return
	}
	if isShortest {
		t.shortest++
	}
	switch {
	case !known:
		t.index[key], t.Safety.Traps = len(t.Safety.Traps), append(t.Safety.Traps, trap)
	case isShortest || len(commands) < len(t.Safety.Traps[i].Commands):
		t.Safety.Traps[i] = trap
	}
}

// Once a trap has been found, these bound the work of looking for more over regions, and for
// shorter ones by a sweep that is not thorough. A thorough one goes on past longSweep only while there is hope.
const (
	huntEffort = 700 * budget.Millisecond
	briefSweep = 30 * budget.Millisecond
	longSweep  = 500 * budget.Millisecond
)

func (t *trapper) byRegions(b *budget.Budget) bool {
	defer func() {
		if t.sweeping != nil && !t.Thorough && len(t.Safety.Traps) > 0 {
			t.sweeping.Limit(briefSweep)
		}
	}()
	if t.Only == Exact {
		return false
	}
	regions, err := t.region(b)
	if err != nil {
		t.failure = cmp.Or(t.failure, err)
		return false
	}
	hunt := b.Part()
	quarry := region.Quarry{Thrifty: t.thrifty, Found: func(commands []*adventure.Command) bool {
		if len(t.Safety.Traps) == 0 {
			hunt.Limit(huntEffort)
		}
		t.addStuck(b, commands)
		// A few more than are wanted are found, so as to show the shorter ones.
		return t.fault == nil && (len(t.Safety.Traps) < t.Most || t.Thorough && len(t.Safety.Traps)-t.Most < 5)
	}}
	if t.probe(hunt, regions, quarry) {
		isSafe, err := regions.Hunt(hunt, quarry)
		t.failure = cmp.Or(t.failure, err)
		t.Complete = t.Complete || isSafe
	}
	return t.Complete || t.fault != nil
}

// probe looks at the scenarios and the win, and one step off them. It reports whether to look further.
func (t *trapper) probe(b *budget.Budget, regions *region.Solver, quarry region.Quarry) bool {
	for _, sc := range t.scenarios {
		goOn, detours := regions.Probe(b, sc.commands, quarry)
		if t.Detours += detours; !goOn {
			return false
		}
	}
	return true
}

// addStuck adds the trap among commands that end with no win left.
func (t *trapper) addStuck(b *budget.Budget, commands []*adventure.Command) {
	if end, _ := Play(t.start, commands); end.Won() {
		return // they win on the way, which the search over regions does not always see
	}
	if fatal, err := t.bisect(b.Within(4*huntEffort), t.start, commands); err == nil {
		t.add(commands[:fatal], false)
	}
}

func (t *trapper) bySweep(b *budget.Budget) bool {
	if t.Only == Regions || t.Only == Both && !b.Wait(2*budget.Millisecond+2000*len(t.start.Level().Rules)) {
		return false
	}
	t.sweeping = b
	if !t.Thorough && len(t.Safety.Traps) > 0 {
		b.Limit(briefSweep)
	}
	sweep := &search.TrapOptions{}
	if t.NoDrops {
		sweep.Drops = props.DropsOf(task.Compile(t.start))
	}
	sweep.Found = func(trap search.Trap) bool {
		t.add(trap.Commands, true)
		return t.fault == nil && t.shortest < t.Most
	}
	sweep.Covered = func(length int) bool {
		t.Covered = length
		return b.Spent() < longSweep || t.isWithinReach()
	}
	if t.Only == Both {
		sweep.Judge = t.judge
	}
	result, err := runExact(b, t.start, search.Query{Question: search.Traps, TrapOptions: sweep})
	isComplete := result.IsComplete
	t.Complete, t.failure = t.Complete || isComplete, cmp.Or(t.failure, err)
	return isComplete || t.shortest == t.Most || t.fault != nil
}

// judge asks the search over regions about a position of the sweep.
func (t *trapper) judge(b *budget.Budget, s *task.State) search.Verdict {
	regions, err := t.judges(b)
	if err != nil {
		return search.Unknown
	}
	switch verdict, _ := regions.Decide(b, position{s}); verdict {
	case region.Winnable:
		return search.Solvable
	case region.Unknown:
		return search.Unknown
	}
	return search.Unsolvable
}

// judges returns a solver for the sweep alone, since the hunt's may be in the middle of a question.
func (t *trapper) judges(b *budget.Budget) (*region.Solver, error) {
	if t.second == nil {
		regions, err := t.region(b)
		if err != nil {
			return nil, err
		}
		t.second = regions.Limited(puzzle.PositionOf(t.start), nil)
	}
	return t.second, nil
}

// isWithinReach reports whether the sweep may yet get as far as the next of the traps in hand. Its states
// multiply with each command, so a trap that is twice as long as those that it has covered is out of reach.
func (t *trapper) isWithinReach() bool {
	nearest := 0
	for _, trap := range t.Safety.Traps {
		if !trap.Shortest && (nearest == 0 || len(trap.Commands) < nearest) {
			nearest = len(trap.Commands)
		}
	}
	return nearest <= 2*t.Covered
}
