package corridor_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/search/corridor"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

// randomLevel returns a corridor whose keys, tools and goal are drawn from the items of its recipes.
// One that has not been grown is small enough for brute force.
func randomLevel(random *rand.Rand, grown int) string {
	var text strings.Builder
	rooms, lying, made := 2+random.IntN(3)+grown/2, 3+random.IntN(3)+grown, 1+random.IntN(3)+grown
	sometimes := func(n int, format string, among int) {
		if random.IntN(n) == 0 {
			fmt.Fprintf(&text, format, random.IntN(among))
		}
	}
	fmt.Fprintln(&text, "capacity", []int{2, 2, 2, 3, 3, 1, 6}[random.IntN(7)])
	for room := range rooms {
		fmt.Fprintf(&text, "room r%d\n", room)
		sometimes(1+room%2, fmt.Sprintf("lock r%d: has i%%d\n", room), min(1+2*room, lying+made))
		sometimes(8, fmt.Sprintf("lock r%d: has i%%d\n", room), lying+made)
	}
	for item := range lying {
		fmt.Fprintf(&text, "room r%d: i%d\n", random.IntN(min(rooms, 1+item)), item)
	}
	inputs := random.Perm(lying)
	for item := lying; item < lying+made && len(inputs) > 1; item++ {
		fmt.Fprintf(&text, "recipe i%d + i%d -> i%d", inputs[0], inputs[1], item)
		sometimes(5, " if has i%d", item)
		text.WriteString("\n")
		inputs = append(inputs[[]int{2, 2, 2, 1}[random.IntN(4)]:], item)
		random.Shuffle(len(inputs), func(i, j int) { inputs[i], inputs[j] = inputs[j], inputs[i] })
	}
	for item := lying; item < lying+made; item++ {
		if !strings.Contains(text.String(), fmt.Sprint("-> i", item)) {
			fmt.Fprintf(&text, "room r0: i%d\n", item)
		}
	}
	fmt.Fprintf(&text, "start r0\ngoal has i%d", lying+made-1)
	sometimes(2, " and at r%d", rooms)
	sometimes(3, " and has i%d", lying+made)
	return text.String() + "\n"
}

func newBudget(t *testing.T) *budget.Budget {
	return budget.New(t.Context(), budget.Limits{Timeout: time.Hour})
}

func shortestFrom(s *adventure.State, without ...adventure.Item) search.Query {
	return search.Query{Question: search.ShortestWin, From: task.StateOf(s), Without: without}
}

// check compares the search with a known distance, which is -1 if there is no win, and reports whether it took the level.
// With an odd variant it turns to the abstraction at once.
func check(t *testing.T, text string, s *adventure.State, without []adventure.Item, variant uint64, want int) bool {
	x, q := corridor.New(task.Compile(s.Level().Start())), shortestFrom(s, without...)
	if variant%2 == 1 {
		x = x.WithPlainEffort(1)
	}
	if !x.Supports(q) {
		return false
	}
	got, err := x.Run(newBudget(t), q)
	isRight := want < 0 && got.Verdict == search.Unsolvable ||
		got.Verdict == search.Solvable && len(got.Commands) == want && got.Bound == want && levels.After(s, got.Commands...).Won()
	if err != nil || !isRight {
		t.Fatalf("from %v without %v the shortest is %d, but got %+v, %v\n%s", s.Facts(), without, want, got, err, text)
	}
	return true
}

func TestAgreesWithBruteForce(t *testing.T) {
	won, lost := 0, 0
	for seed := testkit.First(); seed < testkit.First()+levelCount(); seed++ {
		random := rand.New(rand.NewPCG(seed, 0))
		text := randomLevel(random, 0)
		g := levels.Explore(levels.Start(t, text))
		if g == nil {
			continue
		}
		distance, without := g.Distances(), []adventure.Item(nil)
		if seed%5 == 0 {
			without = append(without, adventure.Item(random.IntN(3)))
			distance = g.DistancesWithout(without[0])
		}
		for try := range 40 {
			i := min(try, 1) * random.IntN(len(g.States))
			s := g.States[i]
			if s.Won() || len(without) > 0 && s.Count(adventure.Inventory, without[0]) > 0 {
				continue
			}
			switch isTaken := check(t, text, s, without, uint64(try), distance[i]); {
			case isTaken && distance[i] > 0:
				won++
			case isTaken:
				lost++
			}
		}
	}
	t.Logf("%d states were winnable, and %d not", won, lost)
	if min(won, lost) < int(levelCount()) {
		t.Error("that is too few")
	}
}

func TestAgreesWithGeneralSearch(t *testing.T) {
	for seed := testkit.First(); seed < testkit.First()+levelCount(); seed++ {
		text, isClassic := randomLevel(rand.New(rand.NewPCG(seed, 1)), 2+int(seed%3)), seed%4 == 0
		if isClassic {
			text = levels.Classic(seed, 4+int(seed/4%4), 2+int(seed%3))
		}
		// An action keeps a level from this package.
		start := levels.Start(t, text+"action wait\n")
		general, err := solver.New(start).Shortest(newBudget(t))
		if err != nil {
			t.Fatal(err)
		}
		want := -1
		if general.Winnable {
			want = len(general.Commands)
		}
		if !check(t, text, levels.Start(t, text), nil, seed, want) && isClassic {
			t.Errorf("this level was not taken:\n%s", text)
		}
	}
}

func TestBoundHoldsWhenTheBudgetEnds(t *testing.T) {
	start := levels.Start(t, levels.Classic(1, 9, 3))
	const shortest = 36
	for _, effort := range []int{budget.Millisecond / 10, budget.Millisecond, 10 * budget.Millisecond} {
		got, err := corridor.New(task.Compile(start)).Run(newBudget(t).Within(effort), shortestFrom(start))
		if got.Verdict != search.Unknown || got.Bound < 20 || got.Bound > shortest || !errors.Is(err, engine.ErrBudget) {
			t.Errorf("with effort %d: got %+v, %v", effort, got, err)
		}
	}
}

func levelCount() uint64 { return uint64(testkit.Size(133, 400)) }
