package relax_test

import (
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/puzzle"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/testkit/levels"
)

func TestCensusFollowsAnItemThroughItsForms(t *testing.T) {
	const lend = "action lend spends egg sets lent\n"
	for rules, want := range map[string]int{
		lend + "action recover if lent gives egg clears lent":                       1,
		lend + "action recover if lent gives egg egg clears lent":                   relax.Endless,
		lend + "action recover if lent gives egg":                                   relax.Endless,
		lend + "action recover if lent or at a gives egg clears lent":               relax.Endless,
		lend + "action recover if lent gives egg clears lent\naction lie sets lent": relax.Endless,
		"recipe egg -> hen; recipe hen -> egg":                                      1,
		"action lay if not laid gives egg sets laid":                                2,
	} {
		if got := relax.NewCensus(levels.Start(t, "room a: egg\ngoal false\n"+rules)).Most(0); got != want {
			t.Errorf("at most %d eggs, want %d, with\n%s", got, want, rules)
		}
	}
}

func TestCensusHoldsByBruteForce(t *testing.T) {
	for seed := range uint64(300) {
		text := levels.Any(seed)
		start := levels.Start(t, text)
		graph := levels.ExploreUpTo(start, 200)
		if graph == nil {
			continue
		}
		seen := make([]int, len(start.Level().Items))
		for _, s := range graph.States {
			counts := make([]int, len(seen))
			for _, stock := range puzzle.PositionOf(s).Stock() {
				counts[stock.Item] += stock.Count
				seen[stock.Item] = max(seen[stock.Item], counts[stock.Item])
			}
		}
		census := relax.NewCensus(start)
		for item, n := range seen {
			if most := census.Most(adventure.Item(item)); most < n {
				t.Errorf("seed %d: there can be %d %s, not just %d, in\n%s", seed, n, start.Level().Items[item].Name, most, text)
			}
		}
	}
}
