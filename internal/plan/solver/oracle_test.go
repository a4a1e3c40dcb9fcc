package solver_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
	"github.com/latch/latch/internal/plan/search/region"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

// regressions are the seeds of random levels on which a bound has been too high.
var regressions = []uint64{1191, 2033, 2216, 7954, 9363, 16804}

// A census counts what the levels were like, so that a test cannot pass on levels that ask nothing.
type census struct {
	sync.Mutex
	counts map[string]int
}

func (c *census) add(what string, is bool) {
	c.Lock()
	defer c.Unlock()
	if is {
		c.counts[what]++
	}
}

// checkOpenSweeps lets the exact search run out of budget on one list of traps in 10,000 levels, and so on none in a quick run.
func (c *census) checkOpenSweeps(t *testing.T, levelCount int) {
	t.Helper()
	if open := c.counts["sweep left open"]; open > levelCount/10_000 {
		t.Errorf("the exact search leaves %d lists of traps open in %d levels", open, levelCount)
	}
}

func TestAgreesWithBruteForce(t *testing.T) {
	c := &census{counts: map[string]int{}}
	t.Run("parts", func(t *testing.T) {
		for part := range uint64(4) {
			t.Run("", func(t *testing.T) {
				t.Parallel()
				for n := part; n < levelCount() && !t.Failed(); n += 4 {
					compareLevel(t, levels.Any(testkit.First()+n), testkit.First()+n, c)
				}
			})
		}
	})
	for _, seed := range regressions {
		compareLevel(t, levels.Random(seed), 3*seed, c)
	}
	t.Log(c.counts)
	n, safe, unsafe := int(levelCount()), c.counts["safe"], c.counts["unsafe"]
	if !t.Failed() && n >= 1000 && (c.counts["compared"] < n/2 || safe < n/10 || unsafe < n/10) {
		t.Error("the levels are too much alike")
	}
	if !t.Failed() && n >= 1000 && (c.counts["safe by regions"] < safe*95/100 || c.counts["trap by regions"] < unsafe*95/100) {
		t.Error("the search over regions leaves too many levels open")
	}
	c.checkOpenSweeps(t, n)
}

func TestAgreesWithBruteForceOnCrowdedDoors(t *testing.T) { compareFamily(t, levels.Crowded) }
func TestAgreesWithBruteForceOnPlacedThings(t *testing.T) { compareFamily(t, levels.Placed) }

func compareFamily(t *testing.T, level func(seed uint64) string) {
	t.Parallel()
	c := &census{counts: map[string]int{}}
	n := levelCount() / 4
	for seed := testkit.First(); seed < testkit.First()+n && !t.Failed(); seed++ {
		compareLevel(t, level(seed), seed, c)
	}
	t.Log(c.counts)
	if !t.Failed() && n >= 500 && (c.counts["safe"] < int(n/20) || c.counts["unsafe"] < int(n/20)) {
		t.Error("the levels are too much alike")
	}
	c.checkOpenSweeps(t, int(n))
}

// TestLevelsThatOnceWentWrong tries each from many states, with and without small thresholds.
func TestLevelsThatOnceWentWrong(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.latch")
	c := &census{counts: map[string]int{}}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for seed := range uint64(9) {
			compareLevel(t, string(text), seed, c)
		}
	}
	if len(files) == 0 || c.counts["compared"] != 9*len(files) {
		t.Errorf("of %d levels: %v", len(files), c.counts)
	}
	c.checkOpenSweeps(t, len(files))
}

func compareLevel(t *testing.T, text string, seed uint64, c *census) {
	g := levels.Explore(levels.Start(t, text))
	if g == nil {
		return
	}
	tr := trial{Graph: g, ctx: t.Context(), distance: g.Distances(), random: rand.New(rand.NewPCG(seed, 2)), census: c}
	if seed%2 == 1 {
		tr.cramp = seed
	}
	c.add("compared", true)
	searches := []solver.Search{solver.Regions, solver.Exact}
	if seed%8 == 0 {
		searches = append(searches, solver.Both)
	}
	for _, tr.only = range searches {
		if _, err := region.New(tr.budget(), g.States[0]); tr.only == solver.Regions && errors.Is(err, region.ErrTooManyCases) {
			continue // it does not claim to apply
		}
		if err := errors.Join(tr.wins(), tr.needs(), tr.fatal(), tr.capacity(), tr.can(), tr.traps(false), tr.traps(true)); err != nil {
			t.Errorf("seed %d, search %d: %v\n%s", seed, tr.only, err, text)
			return
		}
	}
}

// A trial compares one search with the truth about one level.
type trial struct {
	*levels.Graph
	ctx      context.Context
	distance []int
	random   *rand.Rand
	only     solver.Search
	cramp    uint64
	census   *census
}

func (tr trial) budget() *budget.Budget {
	return budget.New(tr.ctx, budget.Limits{Timeout: time.Hour, Cramp: tr.cramp}).Within(500 * budget.Millisecond)
}

func (tr trial) solver(from int) *solver.Solver {
	x := solver.New(tr.States[from])
	x.Only = tr.only
	return x
}

func (tr trial) wins() error {
	picks := []int{0, tr.random.IntN(len(tr.States)), tr.random.IntN(len(tr.States)), slices.Index(tr.distance, slices.Max(tr.distance))}
	shared := tr.solver(0)
	for _, i := range picks {
		s, want := tr.States[i], tr.distance[i]
		find := tr.solver(i).Shortest
		if tr.only == solver.Regions {
			find = tr.solver(i).Any
		}
		got, err := find(tr.budget(), s)
		isRightLength := len(got.Commands) == want || tr.only == solver.Regions
		if err != nil || got.Winnable != (want >= 0) || got.Winnable && !(isRightLength && levels.After(s, got.Commands...).Won()) {
			return fmt.Errorf("from %v the shortest is %d, but got %+v, %v", s.Facts(), want, got, err)
		}
		if winnable, err := shared.Winnable(tr.budget(), s); err != nil || winnable != (want >= 0) {
			return fmt.Errorf("from %v the shortest is %d, but winnable is %t, %v", s.Facts(), want, winnable, err)
		}
	}
	return nil
}

func (tr trial) needs() error {
	start := tr.States[0]
	got, err := tr.solver(0).Needs(tr.budget(), start)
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
	if got, err := tr.solver(0).Fatal(tr.budget(), tr.States[0], walk); err != nil || got != want {
		return fmt.Errorf("of %v step %d is fatal, but got %d, %v", walk, want, got, err)
	}
	return nil
}

func (tr trial) traps(noDrops bool) error {
	start := tr.States[0]
	asks := puzzle.DropAsksOf(start.Level())
	allows := func(s *adventure.State, cmd *adventure.Command) bool {
		isFull := asks.IsFull(s.Load())
		return !noDrops || cmd.Verb != adventure.Drop || isFull || asks.In(cmd.Items[0], s.At())
	}
	want, x := tr.Traps(allows), tr.solver(0)
	if tr.random.IntN(4) == 0 {
		walk, _ := tr.walk()
		x.Learn(start, walk)
	}
	found, err := x.Traps(tr.budget(), solver.Hunt{Most: math.MaxInt, NoDrops: noDrops, Thorough: true})
	got := map[string]int{}
	for _, trap := range found.Traps {
		got[levels.TrapKey(trap.Last(), trap.Room)] = len(trap.Commands)
		if err := tr.checkTrap(trap, allows); err != nil {
			return fmt.Errorf("with no drops %t, %v %w", noDrops, trap.Commands, err)
		}
	}
	isSafe := tr.distance[0] >= 0 && len(want) == 0
	isRight := err == nil && found.Complete && maps.Equal(got, want)
	if tr.only != solver.Regions && errors.Is(err, engine.ErrBudget) && !found.Complete {
		tr.census.add("sweep left open", true)
		isRight = true
	}
	if tr.only == solver.Regions {
		isRight = found.Safe() == isSafe && err == nil || errors.Is(err, engine.ErrBudget) && !found.Complete
		if !noDrops && tr.distance[0] > 0 {
			tr.census.add("safe", isSafe)
			tr.census.add("unsafe", !isSafe)
			tr.census.add("safe by regions", found.Safe())
			tr.census.add("trap by regions", len(got) > 0)
		}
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
	if tr.distance[tr.Index(s)] >= 0 {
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
	got, ok, err := tr.solver(0).LeastCapacity(tr.budget(), start)
	for capacity := start.Load(); capacity < 8; capacity++ {
		g := levels.Explore(puzzle.Variant(start, func(d *adventure.Design) { d.Capacity = capacity }))
		if g == nil {
			break
		}
		wins := g.Distances()[0] >= 0
		if wins != (ok && got == capacity) && !errors.Is(err, engine.ErrBudget) {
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
	if got, _, err := tr.solver(0).Can(tr.budget(), start, target); got != want || err != nil {
		return fmt.Errorf("from %v, can (%s) is %t, but got %t, %v", start.Facts(), l.Describe(target), want, got, err)
	}
	return nil
}

func levelCount() uint64 { return uint64(testkit.Size(833, 2500)) }
