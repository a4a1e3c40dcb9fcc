package region_test

import (
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/search/region"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

func TestALevelWhoseMovesAreUndoneHasNoTrap(t *testing.T) {
	anyCommand := func(*adventure.State, *adventure.Command) bool { return true }
	var safe, proved, unsafe uint64
	for seed := range levelCount() {
		text := levels.Reversible(seed)
		g := levels.Explore(levels.Start(t, text))
		if g == nil || g.Distances()[0] <= 0 {
			continue
		}
		traps, isProved := g.Traps(anyCommand), region.IsReversible(budget.New(t.Context(), budget.Limits{}), task.Compile(g.States[0]))
		switch {
		case len(traps) > 0 && isProved:
			t.Fatalf("seed %d is proved safe, but has the traps %v:\n%s", seed, traps, text)
		case len(traps) > 0:
			unsafe++
		case isProved:
			proved++
			fallthrough
		default:
			safe++
		}
	}
	t.Logf("%d levels have traps; of %d safe ones, %d are proved so", unsafe, safe, proved)
	if proved < safe/6 || min(safe, unsafe) < levelCount()/20 {
		t.Error("the levels ask too little, or the proof is too weak")
	}
}

func levelCount() uint64 { return uint64(testkit.Size(666, 2000)) }

// A budget can end at any point, and the search must then stop cleanly, with an error or with the right answer.
func TestASearchForTrapsMayBeStoppedAtAnyPoint(t *testing.T) {
	compiled := task.Compile(levels.Open(t, "../../../../examples/adventure/beacon.latch"))
	q := search.Query{Question: search.Traps, From: compiled.Start, TrapOptions: &search.TrapOptions{}}
	for work := 1; work < 100*budget.Millisecond; work += 1 + work/4 {
		result, err := region.New(compiled, region.DefaultLimits).Run(budget.New(t.Context(), budget.Limits{}).Within(work), q)
		if result.IsComplete == (err != nil) {
			t.Errorf("with work %d, safe is %t and the error is %v", work, result.IsComplete, err)
		}
	}
}
