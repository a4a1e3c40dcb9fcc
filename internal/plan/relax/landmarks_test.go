package relax_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

func landmarks(t *testing.T, start *adventure.State) []adventure.Item {
	return relax.New(task.Compile(start)).Reach(relax.Assumptions{}).Landmarks(budget.New(t.Context(), budget.Limits{}))
}

func TestNoWinDoesWithoutWhatMustBeHeld(t *testing.T) {
	checked := 0
	for seed := range levelCount() {
		text := levels.AnyOrCast(seed)
		start := levels.Start(t, text)
		items := landmarks(t, start)
		if len(items) == 0 {
			continue
		}
		g := levels.ExploreUpTo(start, 1000)
		if g == nil {
			continue
		}
		for _, item := range items {
			checked++
			if g.DistancesWithout(item)[0] >= 0 {
				t.Fatalf("seed %d: there is a win without %s in\n%s", seed, start.Level().Items[item].Name, text)
			}
		}
	}
	if checked < 50 {
		t.Errorf("only %d items were checked", checked)
	}
}

func TestEveryKeyOfAChainMustBeHeld(t *testing.T) {
	const keys = 500
	var text strings.Builder
	for i := range keys {
		fmt.Fprintf(&text, "room r%d: key%[1]d spare%[1]d\ndoor r%[1]d <-> r%d if has key%[1]d\n", i, i+1)
	}
	fmt.Fprintf(&text, "room r%d\ngoal at r%[1]d\n", keys)
	if got := landmarks(t, levels.Start(t, text.String())); len(got) != keys {
		t.Errorf("got %d items, want %d", len(got), keys)
	}
}

func levelCount() uint64 { return uint64(testkit.Size(100, 300)) }
