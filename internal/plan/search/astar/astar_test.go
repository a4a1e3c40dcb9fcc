package astar_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search/astar"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

func newBudget(t *testing.T) *budget.Budget {
	return budget.New(t.Context(), budget.Limits{Timeout: time.Hour})
}

// checkOutline compares the search with a known distance, which is -1 if there is no win.
func checkOutline(t *testing.T, text string, s *adventure.State, mostCopies, want int) {
	got, err := astar.ShortestByOutline(newBudget(t), s, mostCopies)
	isRight := want < 0 && !got.Found || len(got.Commands) == want && got.Bound == want && levels.After(s, got.Commands...).Won()
	if err != nil || !isRight {
		t.Fatalf("from %v the shortest is %d, but got %+v, %v\n%s", s.Facts(), want, got, err, text)
	}
}

func TestOutlineAgreesWithBruteForce(t *testing.T) {
	bounds, tight := 0, 0
	for seed := testkit.First(); seed < testkit.First()+levelCount(); seed++ {
		text, random := levels.Any(seed), rand.New(rand.NewPCG(seed, 0))
		if seed%20 == 0 {
			text = levels.Map(seed, 3+random.IntN(3), 1+random.IntN(3))
		}
		start, mostCopies := levels.Start(t, text), 1+random.IntN(4)
		bound := astar.OutlineFrom(newBudget(t), start, mostCopies)
		if bound == nil {
			continue
		}
		g := levels.ExploreUpTo(start, 1000)
		if g == nil {
			continue
		}
		for i, want := range g.Distances() {
			s := g.States[i]
			if s.Won() || s.Lost() {
				continue
			}
			if i == 0 || random.IntN(len(g.States)) < 5 {
				checkOutline(t, text, s, mostCopies, want)
			}
			if want < 0 {
				continue
			}
			if got := bound(s, want); got > want {
				t.Fatalf("from %v the shortest is %d, but the bound is %d\n%s", s.Facts(), want, got, text)
			}
			bounds++
			if bound(s, want-1) == want {
				tight++
			}
		}
	}
	t.Logf("of %d bounds, %d were tight", bounds, tight)
	if bounds < int(levelCount()) || tight < bounds/4 {
		t.Error("that is too few")
	}
}

func TestOutlineChangesNoLengthOnLargerMaps(t *testing.T) {
	for seed := testkit.First(); seed < testkit.First()+levelCount()/10; seed++ {
		text := levels.Map(seed, 10+int(seed%16), 2+int(seed%3))
		plain, err := astar.ShortestWithoutOutline(newBudget(t).Within(20*budget.Millisecond), levels.Start(t, text))
		switch {
		case plain.Found:
			checkOutline(t, text, levels.Start(t, text), 8, len(plain.Commands))
		case err == nil:
			checkOutline(t, text, levels.Start(t, text), 8, -1)
		}
	}
}

func TestWhatIsSpentInTheMoveThatGivesItIsNeverHeld(t *testing.T) {
	const text = `
room hall
room attic
start hall
goal at attic
door hall -> attic gives spark
every go spends spark
`
	start := levels.Start(t, text)
	got, err := astar.Shortest(newBudget(t), start, []adventure.Item{0})
	if err != nil || len(got.Commands) != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func levelCount() uint64 { return uint64(testkit.Size(333, 1000)) }
