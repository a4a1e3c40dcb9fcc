package solver_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/testkit/levels"
)

// A trial compares one contestant with the truth about one level.
type trial struct {
	*levels.Graph
	distance              []int
	allTraps, causedTraps map[string]int

	contestant
	ctx    context.Context
	random *rand.Rand
	census census
}

func (tr trial) budget() *budget.Budget {
	return budget.New(tr.ctx, budget.Limits{Timeout: time.Hour}).Within(500 * budget.Millisecond)
}

func (tr trial) solver(from int) *solver.Solver { return tr.portfolio.New(tr.States[from]) }

// isOpen counts a question, and reports whether it has been left open. The census limits how many may be.
func (tr trial) isOpen(err error) bool {
	isOpen := errors.Is(err, engine.ErrBudget)
	tr.census.add(tr.name+": asked", true)
	tr.census.add(tr.name+": open", isOpen)
	return isOpen
}

func (tr trial) wins() error {
	picks := []int{0, tr.random.IntN(len(tr.States)), tr.random.IntN(len(tr.States)), slices.Index(tr.distance, slices.Max(tr.distance))}
	shared := tr.solver(0)
	for _, i := range picks {
		s, want := tr.States[i], tr.distance[i]
		find := tr.solver(i).Shortest
		if !tr.isOptimal {
			find = tr.solver(i).Any
		}
		got, err := find(tr.budget())
		isRightLength := len(got.Commands) == want || !tr.isOptimal
		if err != nil || got.Winnable != (want >= 0) || got.Winnable && !(isRightLength && levels.After(s, got.Commands...).Won()) {
			return fmt.Errorf("from %v the shortest is %d, but got %+v, %v", s.Facts(), want, got, err)
		}
		if winnable, err := shared.From(s).Winnable(tr.budget()); err != nil || winnable != (want >= 0) {
			return fmt.Errorf("from %v the shortest is %d, but winnable is %t, %v", s.Facts(), want, winnable, err)
		}
	}
	return nil
}

func (tr trial) needs() error {
	start := tr.States[0]
	got, err := tr.solver(0).Needs(tr.budget())
	for item := range adventure.Item(len(start.Level().Items)) {
		want := tr.distance[0] >= 0 && start.Level().Items[item].Counter == nil && tr.DistancesWithout(item)[0] < 0
		if err != nil || got.Winnable != (tr.distance[0] >= 0) || slices.Contains(got.Items, item) != want {
			return fmt.Errorf("needing %s is %t, but got %+v, %v", start.Level().Items[item].Name, want, got, err)
		}
	}
	return nil
}

// walk plays at random, and returns the commands and the number of the fatal one.
func (tr trial) walk() (commands []*adventure.Command, fatal int) {
	fatal = -1
	for at := 0; ; {
		if tr.distance[at] < 0 && fatal < 0 {
			fatal = len(commands)
		}
		if len(tr.Edges[at]) == 0 || len(commands) == 20 {
			return commands, fatal
		}
		e := tr.Edges[at][tr.random.IntN(len(tr.Edges[at]))]
		commands, at = append(commands, e.Command), e.To
	}
}

func (tr trial) fatal() error {
	walk, want := tr.walk()
	if got, err := tr.solver(0).Fatal(tr.budget(), walk); err != nil || got != want {
		return fmt.Errorf("of %v step %d is fatal, but got %d, %v", walk, want, got, err)
	}
	return nil
}

func (tr trial) traps(noDrops bool) error {
	start := tr.States[0]
	want, x := tr.allTraps, tr.solver(0)
	if noDrops {
		want = tr.causedTraps
	}
	allows := func(s *adventure.State, cmd *adventure.Command) bool { return !noDrops || levels.HasCause(s, cmd) }
	if tr.random.IntN(4) == 0 {
		walk, _ := tr.walk()
		x.Learn(start, walk)
	}
	found, err := x.Traps(tr.budget(), solver.TrapOptions{Most: math.MaxInt, NoDrops: noDrops, Thorough: true})
	got := map[string]int{}
	for _, trap := range found.Traps {
		got[levels.TrapKey(trap.Last(), trap.Room)] = len(trap.Commands)
		if err := tr.checkTrap(trap, allows); err != nil {
			return fmt.Errorf("with no drops %t, %v %w", noDrops, trap.Commands, err)
		}
	}
	isSafe := tr.distance[0] >= 0 && len(want) == 0
	isRight := err == nil && found.Complete && maps.EqualFunc(got, want, func(a, b int) bool { return a == b || !tr.isOptimal })
	switch {
	case tr.isOpen(err):
		isRight = !found.Complete
	case !tr.isComplete:
		isRight = err == nil && found.Safe() == isSafe
	}
	if !noDrops && tr.distance[0] > 0 {
		tr.census.add(tr.name+": asked if safe", isSafe)
		tr.census.add(tr.name+": asked for a trap", !isSafe)
		tr.census.add(tr.name+": safe", found.Safe())
		tr.census.add(tr.name+": trap", len(got) > 0)
	}
	if !isRight || found.Winnable != (tr.distance[0] >= 0) {
		return fmt.Errorf("with no drops %t the traps are %v, but got %v, %+v, %v", noDrops, want, got, found, err)
	}
	return nil
}

func (tr trial) checkTrap(trap solver.Trap, allows func(*adventure.State, *adventure.Command) bool) error {
	s := tr.States[0]
	for _, cmd := range trap.Commands {
		if !s.Accepts(cmd) || !allows(s, cmd) || tr.distance[tr.Index(s)] <= 0 {
			return fmt.Errorf("goes wrong at %v", cmd)
		}
		s = levels.After(s, cmd)
	}
	if tr.distance[tr.Index(s)] >= 0 || levels.IsFairlyLost(s) {
		return errors.New("is no trap")
	}
	return nil
}

// capacity checks the least capacity against a search with each one. That is slow, so only some levels get it.
func (tr trial) capacity() error {
	start := tr.States[0]
	if tr.random.IntN(6) > 0 || start.Won() {
		return nil
	}
	got, ok, err := tr.solver(0).LeastCapacity(tr.budget())
	if tr.isOpen(err) {
		return nil
	}
	design := start.Level().Design
	design.Characters, design.Capacity = slices.Clone(design.Characters), start.Load()
	for who := range design.Characters {
		design.Characters[who].Capacity, design.Capacity = nil, max(design.Capacity, start.Weight(design.Bag(adventure.Character(who))))
	}
	for ; design.Capacity < 8; design.Capacity++ {
		level, invalid := adventure.NewLevel(design)
		if invalid != nil {
			return invalid
		}
		capacity, g := design.Capacity, levels.Explore(level.Start())
		if g == nil {
			break
		}
		wins := g.Distances()[0] >= 0
		if wins != (ok && got == capacity) || err != nil {
			return fmt.Errorf("winning with capacity %d is %t, but the least is %d, %t, %v", capacity, wins, got, ok, err)
		} else if wins {
			break
		}
	}
	return nil
}

func (tr trial) can() error {
	start := tr.States[tr.random.IntN(len(tr.States))]
	l := start.Level()
	if tr.random.IntN(4) > 0 || len(l.Items) == 0 {
		return nil
	}
	g := levels.ExploreAll(start)
	if g == nil {
		return nil
	}
	target := adventure.Cond{Op: adventure.All, Args: []adventure.Cond{
		{Op: adventure.Has, Place: adventure.Inventory, Item: adventure.Item(tr.random.IntN(len(l.Items))), N: 1},
		{Op: adventure.At, Place: adventure.Room(tr.random.IntN(len(l.Rooms)))},
		adventure.Cond{Op: adventure.Won}.Negated(),
	}[:1+tr.random.IntN(3)]}
	if tr.random.IntN(4) == 0 {
		target.Args = []adventure.Cond{l.Lose, adventure.Cond{Op: adventure.Won}.Negated()} // the level is lost
	}
	want := slices.ContainsFunc(g.States, func(s *adventure.State) bool { return s.Meets(&target) })
	x := tr.solver(0).From(start)
	if got, _, err := x.Can(tr.budget(), x.Task().FormulaOf(target)); got != want || err != nil {
		return fmt.Errorf("from %v, can (%s) is %t, but got %t, %v", start.Facts(), l.Describe(target), want, got, err)
	}
	return nil
}
