package solver_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/search/astar"
	"github.com/latch/latch/internal/plan/search/greedy"
	"github.com/latch/latch/internal/plan/search/plain"
	"github.com/latch/latch/internal/plan/search/region"
	"github.com/latch/latch/internal/plan/search/symbolic"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

// A contestant is a portfolio that is compared with brute force.
type contestant struct {
	name      string
	portfolio solver.Portfolio
	// isOptimal says that it finds shortest wins and traps, and isComplete that it lists every trap.
	isOptimal, isComplete bool
	// mayGiveUp is how many questions in 10,000 it may leave open.
	mayGiveUp int
}

// takes reports whether one of the contestant's searches claims to answer a question about a task.
func (c contestant) takes(t *task.Task, question search.Question) bool {
	q := search.Query{Question: question, From: t.Start, TrapOptions: &search.TrapOptions{}}
	return slices.ContainsFunc(c.portfolio, func(s solver.Strategy) bool { return s.New(t).Supports(q) })
}

// contestants returns each search alone, and the production mix with and without the plain search, which would decide all
// these levels before the others had a turn. On odd seeds the limits are tiny, so that small levels take the paths of large ones.
func contestants(seed uint64) []contestant {
	random, regionLimits, astarLimits := rand.New(rand.NewPCG(seed, 3)), region.DefaultLimits, astar.DefaultLimits
	if seed%2 == 1 {
		shrink(random, &regionLimits)
		shrink(random, &astarLimits)
	}
	regions := solver.Strategy{Name: "region", New: func(t *task.Task) search.Search { return region.New(t, regionLimits) }}
	optimal := solver.Strategy{Name: "astar", New: func(t *task.Task) search.Search { return astar.New(t, astarLimits) }}
	diagrams := solver.Strategy{Name: "symbolic", New: func(t *task.Task) search.Search { return symbolic.New(t) }}
	guesses := solver.Strategy{Name: "greedy", New: func(t *task.Task) search.Search { return greedy.New(t) }}
	proves := solver.Strategy{Name: "plain", New: func(t *task.Task) search.Search { return plain.New(t) }}
	return []contestant{
		{"production", solver.Default, true, true, 0},
		{"production without plain search", solver.Default[1:], true, true, 1},
		{"regions", solver.Portfolio{regions}, false, false, 1000}, // it cannot prove every crowded level safe
		{"diagrams", solver.Portfolio{diagrams}, false, true, 0},
		{"greedy", solver.Portfolio{guesses, proves}, true, true, 0}, // it has the first turn, and proves nothing
		{"A*", solver.Portfolio{optimal}, true, true, 1},
	}
}

// shrink makes about half of a struct's numbers tiny.
func shrink[T any](random *rand.Rand, limits *T) {
	for _, field := range reflect.ValueOf(limits).Elem().Fields() {
		if random.IntN(2) == 0 {
			field.SetInt(1 + random.Int64N(4))
		}
	}
}

// A census counts what the levels were like and what was left open, so that a test cannot pass by asking or answering nothing.
type census map[string]int

func (c census) add(what string, is bool) {
	if is {
		c[what]++
	}
}

func (c census) check(t *testing.T) {
	t.Helper()
	t.Log(c)
	for _, who := range contestants(0) {
		if open, asked := c[who.name+": open"], c[who.name+": asked"]; asked == 0 && len(who.portfolio) == 1 && who.isComplete || open > asked*who.mayGiveUp/10_000 {
			t.Errorf("%s leaves %d of %d questions open", who.name, open, asked)
		}
	}
}

func compareFamily(t *testing.T, level func(seed uint64) string, few, many int) census {
	t.Parallel()
	c, n := census{}, testkit.Size(few, many)
	for seed := range testkit.Seeds(few, many) {
		if compareLevel(t, level(seed), seed, c); t.Failed() {
			t.FailNow()
		}
	}
	c.check(t)
	if n >= few && (c["compared"] < n/2 || c["safe"] < n/20 || c["unsafe"] < n/20) {
		t.Error("the levels are too much alike")
	}
	return c
}

func TestAgreesWithBruteForce(t *testing.T) {
	c := compareFamily(t, levels.Any, 400, 1000)
	if c["regions: safe"] < c["regions: asked if safe"]*95/100 || c["regions: trap"] < c["regions: asked for a trap"]*95/100 {
		t.Error("the search over regions leaves too many levels open")
	}
}

func TestAgreesWithBruteForceOnCrowdedDoors(t *testing.T) { compareFamily(t, levels.Crowded, 150, 300) }
func TestAgreesWithBruteForceOnPlacedThings(t *testing.T) { compareFamily(t, levels.Placed, 150, 500) }
func TestAgreesWithBruteForceOnPerils(t *testing.T)       { compareFamily(t, levels.Perilous, 150, 500) }
func TestAgreesWithBruteForceOnCasts(t *testing.T)        { compareFamily(t, levels.Cast, 300, 600) }

// TestLevelsThatOnceWentWrong tries each from many states, with and without tiny limits.
func TestLevelsThatOnceWentWrong(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.latch")
	c := census{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for seed := range uint64(9) {
			compareLevel(t, string(text), seed, c)
		}
	}
	if len(files) == 0 || c["compared"] != 9*len(files) {
		t.Errorf("of %d levels: %v", len(files), c)
	}
	for _, seed := range []uint64{1191, 2033, 2216, 7954, 9363, 16804} { // on these a bound has been too high
		compareLevel(t, levels.Random(seed), 3*seed, c)
	}
	for _, seed := range []uint64{1484, 2415} { // no bag wins these, and with an unlimited one they have no end of states
		compareLevel(t, levels.Any(seed), seed, c)
	}
	c.check(t)
}

func compareLevel(t *testing.T, text string, seed uint64, c census) {
	g := levels.Explore(levels.Start(t, text))
	if g == nil {
		return
	}
	tr := trial{Graph: g, ctx: t.Context(), distance: g.Distances(), census: c}
	tr.allTraps = g.Traps(func(*adventure.State, *adventure.Command) bool { return true })
	tr.causedTraps = g.Traps(levels.HasCause)
	c.add("compared", true)
	c.add("safe", tr.distance[0] > 0 && len(tr.allTraps) == 0)
	c.add("unsafe", len(tr.allTraps) > 0)
	compiled := task.Compile(g.States[0])
	for _, tr.contestant = range contestants(seed) {
		if !tr.takes(compiled, search.Winnable) {
			continue // it does not claim to apply
		}
		tr.random = rand.New(rand.NewPCG(seed, 2))
		err := errors.Join(tr.wins(), tr.needs(), tr.fatal(), tr.capacity(), tr.can())
		if compiled.Features&task.FairDeaths == 0 || tr.takes(compiled, search.Traps) { // some find wins, but cannot tell a fair death from a trap
			err = errors.Join(err, tr.traps(false), tr.traps(true))
			if seed%5 == 0 {
				err = errors.Join(err, tr.cutTraps())
			}
		}
		if err != nil {
			t.Errorf("seed %d, %s: %v\n%s", seed, tr.name, err, text)
			return
		}
	}
}
