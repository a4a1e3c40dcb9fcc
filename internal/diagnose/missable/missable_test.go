package missable_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/diagnose/missable"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

func TestAgainstBruteForce(t *testing.T) {
	found, unknown := map[string]int{}, map[string]int{}
	for seed := testkit.First(); seed < testkit.First()+levelCount() && !t.Failed(); seed++ {
		text := levels.AnyOrCast(seed)
		start := levels.Start(t, text)
		if levels.ExploreUpTo(start, 200) == nil {
			continue
		}
		g := levels.ExploreAll(start)
		if g == nil {
			continue
		}
		for only, find := range missable.Methods {
			result, err := find(budget.New(t.Context(), budget.Limits{}), solver.New(start))
			if err != nil && (only == "all" || !errors.Is(err, budget.ErrEffort)) {
				t.Fatalf("seed %d: %v", seed, err)
			}
			unknown[only] += len(result.Unknown)
			for _, thing := range thingsOf(start.Level()) {
				isLoss, title := lossesOf(g, thing), start.Level().Describe(thing)
				isIt := func(other missable.Thing) bool { return other.Cond == title }
				i := slices.IndexFunc(result.Losses, func(loss missable.Loss) bool { return slices.ContainsFunc(loss.Things, isIt) })
				switch {
				case i >= 0 && !isLoss[endOf(g, result.Losses[i].Commands, thing)]:
					t.Errorf("seed %d: %v does not miss %s in\n%s", seed, result.Losses[i].Commands, title, text)
				case i >= 0:
					found[only]++
				case slices.Contains(isLoss, true) && !slices.ContainsFunc(result.Unknown, isIt):
					t.Errorf("seed %d: method %s does not see that %s can be missed in\n%s", seed, only, title, text)
				}
			}
		}
	}
	t.Logf("found %v, unknown %v", found, unknown)
	if levelCount() >= 150 && (found["all"] < 5 || 4*min(found["hunt"], found["diagrams"]) < 3*found["all"]) {
		t.Error("too few losses were found")
	}
}

func thingsOf(l *adventure.Level) (things []adventure.Cond) {
	for room := range adventure.Room(len(l.Rooms)) {
		things = append(things, adventure.Cond{Op: adventure.At, Place: room})
	}
	for item := range adventure.Item(len(l.Items)) {
		if l.Items[item].Counter == nil {
			things = append(things, adventure.Cond{Op: adventure.Has, Place: adventure.Inventory, Item: item, N: 1})
		}
	}
	return things
}

// lossesOf says of each state whether a player can come to it with a thing missed.
func lossesOf(g *levels.Graph, thing adventure.Cond) []bool {
	has := func(s *adventure.State) bool { return s.Meets(&thing) }
	toThing, toWin := g.DistancesTo(has, func(int, levels.Edge) bool { return true }), g.Distances()
	isSeen, isLoss := make([]bool, len(g.States)), make([]bool, len(g.States))
	var visit func(i int)
	visit = func(i int) {
		if isSeen[i] || has(g.States[i]) || toWin[i] <= 0 {
			return
		}
		isSeen[i], isLoss[i] = true, toThing[i] < 0 && toThing[0] >= 0
		for _, e := range g.Edges[i] {
			visit(e.To)
		}
	}
	visit(0)
	return isLoss
}

// endOf returns the state that commands lead to, or the start if one is refused or the thing is had on the way.
func endOf(g *levels.Graph, commands []*adventure.Command, thing adventure.Cond) int {
	s := g.States[0]
	for _, cmd := range commands {
		if !s.Accepts(cmd) || s.Meets(&thing) {
			return 0
		}
		s = levels.After(s, cmd)
	}
	return g.Index(s)
}

func levelCount() uint64 { return uint64(testkit.Size(75, 150)) }
