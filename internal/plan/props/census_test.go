package props_test

import (
	"testing"

	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit/levels"
)

func TestCensusFollowsAnItemThroughItsForms(t *testing.T) {
	const lend = "action lend spends egg sets lent\n"
	for rules, want := range map[string]int{
		lend + "action recover if lent gives egg clears lent":                       1,
		lend + "action recover if lent gives egg egg clears lent":                   task.Unlimited,
		lend + "action recover if lent gives egg":                                   task.Unlimited,
		lend + "action recover if lent or at a gives egg clears lent":               task.Unlimited,
		lend + "action recover if lent gives egg clears lent\naction lie sets lent": task.Unlimited,
		"recipe egg -> hen; recipe hen -> egg":                                      1,
		"action lay if not laid gives egg sets laid":                                2,
		"counter grain: 0 max 3; action open once gives 3 grain; action feed spends grain sets fed\n" +
			"action lay if fed gives egg clears fed": 4,
		"action call removes egg gives egg":                       1,
		"action split spends egg removes egg gives egg egg":       2,
		"action call removes egg gives egg\naction lay gives egg": task.Unlimited,
	} {
		if got := props.CensusOf(task.Compile(levels.Start(t, "room a: egg\ngoal false\n"+rules))).Most(0); got != want {
			t.Errorf("at most %d eggs, want %d, with\n%s", got, want, rules)
		}
	}
}

func TestCensusHoldsByBruteForce(t *testing.T) {
	for seed := range uint64(300) {
		text := levels.AnyOrCast(seed)
		start := levels.Start(t, text)
		graph := levels.ExploreUpTo(start, 200)
		if graph == nil {
			continue
		}
		seen := make([]int, len(start.Level().Items))
		for _, s := range graph.States {
			state := task.StateOf(s)
			for item := range seen {
				seen[item] = max(seen[item], state.Total(task.Item(item)))
			}
		}
		census := props.CensusOf(task.Compile(start))
		for item, n := range seen {
			if most := census.Most(task.Item(item)); most < n {
				t.Errorf("seed %d: there can be %d %s, not just %d, in\n%s", seed, n, start.Level().Items[item].Name, most, text)
			}
		}
	}
}
