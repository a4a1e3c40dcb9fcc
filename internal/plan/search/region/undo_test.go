package region_test

import (
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search/region"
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
		b := budget.New(t.Context(), budget.Limits{})
		x, err := region.New(b, g.States[0])
		if err != nil {
			t.Fatal(err)
		}
		traps, isProved := g.Traps(anyCommand), region.UndoesAll(x, b)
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
