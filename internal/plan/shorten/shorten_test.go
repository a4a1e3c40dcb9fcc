package shorten_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/shorten"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
	"github.com/latch/latch/interp"
)

const plenty = 1 << 28 // bytes

// ramble returns a win that begins with a random walk among the states that can be won.
func ramble(g *levels.Graph, distance []int, random *rand.Rand) (win []*adventure.Command) {
	for at := 0; distance[at] > 0; {
		edges := slices.DeleteFunc(slices.Clone(g.Edges[at]), func(e levels.Edge) bool {
			return distance[e.To] < 0 || len(win) > 30 && distance[e.To] >= distance[at]
		})
		e := edges[random.IntN(len(edges))]
		win, at = append(win, e.Command), e.To
	}
	return win
}

func TestShortensRamblingWins(t *testing.T) {
	tried, shortest := 0, 0
	for seed := range levelCount() {
		text, random := levels.Any(seed), rand.New(rand.NewPCG(seed, 0))
		g := levels.Explore(levels.Start(t, text))
		if g == nil {
			continue
		}
		start, distance := g.States[0], g.Distances()
		compiled := task.Compile(start)
		var without []adventure.Item
		if items := len(start.Level().Items); seed%4 == 0 && items > 0 {
			without = append(without, adventure.Item(random.IntN(items)))
			compiled, distance = compiled.Avoiding(task.Holding(without[0], 1)), g.DistancesWithout(without[0])
		}
		if distance[0] <= 0 || !shorten.Supports(compiled) {
			continue
		}
		x := shorten.New(compiled, ramble(g, distance, random), plenty)
		for i := 0; i < 20 && (i < 2 || len(x.Win()) > distance[0]); i++ {
			x.Run(budget.Millisecond / 2)
		}
		// The task turns down a wrong win, so a fault in the model shows as a plan that is shorter than the win.
		if planned, ok := x.Planned(); !ok || planned < len(x.Win()) {
			t.Fatalf("seed %d: the plan takes %d, %t, but the win is %v\n%s", seed, planned, ok, x.Win(), text)
		}
		if !levels.After(start, x.Win()...).Won() || len(x.Win()) < distance[0] {
			t.Fatalf("seed %d: %v is no win without %v\n%s", seed, x.Win(), without, text)
		}
		tried++
		if len(x.Win()) == distance[0] {
			shortest++
		}
	}
	t.Logf("%d of %d wins became shortest ones", shortest, tried)
	if tried < int(levelCount())/5 || shortest < tried*95/100 {
		t.Error("that is too few")
	}
}

// firstWin returns the start of a real level, and the solver's first win, for which its scenarios are not used.
func firstWin(t testing.TB, name string) (*adventure.State, []*adventure.Command) {
	program, err := interp.LoadFile(testkit.Shared(t, "real/"+name+".latch"), interp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	state, err := program.State()
	if err != nil {
		t.Fatal(err)
	}
	start := state.(*adventure.State)
	found, err := solver.New(start).Any(budget.New(t.Context(), budget.Limits{}))
	if !found.Winnable {
		t.Fatal("no win was found:", err)
	}
	return start, found.Commands
}

// The lengths to beat are those of a general planner, and of Zork's walkthrough.
func TestBeatsKnownWinsOfRealLevels(t *testing.T) {
	for _, c := range []struct {
		name         string
		most, effort int
	}{
		{"worlds/planets-zebeth-1", 278, 100},
		{"worlds/zero-mission-1", 489, 100},
		{"worlds/prime-hunters-1", 563, 100},
		{"worlds/prime1-1", 1135, 100},
		{"stories/zork1", 282, 2000},
	} {
		start, win := firstWin(t, c.name)
		x := shorten.New(task.Compile(start), win, plenty)
		for len(win) > c.most && x.Work() < c.effort*budget.Millisecond && x.Run(budget.Millisecond) {
			win = x.Win()
		}
		if len(win) > c.most || !levels.After(start, win...).Won() {
			t.Errorf("%s: the win takes %d commands, and should take at most %d", c.name, len(win), c.most)
		}
	}
}

func TestSameWorkGivesSameWin(t *testing.T) {
	start, win := firstWin(t, "made/rooms300-capacity3")
	var texts [2][]string
	for i := range texts {
		g := shorten.Start(shorten.New(task.Compile(start), win, plenty))
		g.After((20 + 20*i) * budget.Millisecond)
		for _, cmd := range g.After(20 * budget.Millisecond).Win {
			texts[i] = append(texts[i], cmd.String())
		}
		g.Stop()
	}
	if len(texts[0]) >= len(win) || !slices.Equal(texts[0], texts[1]) {
		t.Errorf("a win of %d became\n%v\nand then\n%v", len(win), texts[0], texts[1])
	}
}

func TestKeepsWinThatIsTooLargeForItsMemory(t *testing.T) {
	start := levels.Start(t, "room a\nroom b\ndoor a <-> b\ngoal at b and has key\nroom a: key\n")
	l := start.Level()
	win := []*adventure.Command{l.Go(1), l.Go(0), l.Take(0), l.Go(1)}
	if x := shorten.New(task.Compile(start), win, 100); x.Run(budget.Millisecond) || len(x.Win()) != 4 {
		t.Errorf("with no memory the win is %v", x.Win())
	}
}

func levelCount() uint64 { return uint64(testkit.Size(100, 300)) }
