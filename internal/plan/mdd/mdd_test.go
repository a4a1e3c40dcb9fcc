package mdd_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/mdd"
	"github.com/latch/latch/internal/testkit"
)

// A rule is a relation, and the same as a function on states, which reports false where it does not apply.
type rule struct {
	relation mdd.Relation
	apply    func(state []int32) bool
}

var sizes = []int{3, 2, 4, 2, 3}

// randomRule reads one or two variables, in one of two ways, and then shifts one or two.
func randomRule(f *mdd.Forest, random *rand.Rand) rule {
	a, b, c, d, least, step := random.IntN(5), random.IntN(5), random.IntN(5), random.IntN(5), random.IntN(3), 1+random.IntN(2)
	isSmall := func(v int) mdd.Relation { return f.Guard(v, func(value int) bool { return value <= least }) }
	shift := func(v int) mdd.Relation {
		return f.Map(v, func(value int, yield func(int)) { yield((value + step) % sizes[v]) })
	}
	return rule{f.Then(f.Or(isSmall(a), f.Not(isSmall(b))), shift(c), shift(d)), func(s []int32) bool {
		applies := int(s[a]) <= least || int(s[b]) > least
		for _, v := range []int{c, d} {
			s[v] = (s[v] + int32(step)) % int32(sizes[v])
		}
		return applies
	}}
}

func TestClosureIsWhatPlainSearchReaches(t *testing.T) {
	for seed := range testkit.Seeds(300, 3000) {
		random, f := rand.New(rand.NewPCG(seed, 1)), mdd.New(budget.New(t.Context(), budget.Limits{}), sizes)
		var rules []rule
		var forward, backward []mdd.Relation
		for i := range 1 + random.IntN(5) {
			rules = append(rules, randomRule(f, random))
			forward, backward = append(forward, rules[i].relation), append(backward, f.Inverse(rules[i].relation))
		}
		most := 4 + random.IntN(6)
		heavy := f.SumAtLeast(most, []int{0, 1, 2, 3, 4}, func(_, value int) int { return value })
		within, start := f.Difference(f.Full(), f.Image(f.Full(), f.Full(), heavy)), make([]int32, len(sizes))
		reached := f.Closure(f.Singleton(start), within, forward)
		f.Collect(&reached)

		states := [][]int32{start}
		for i := 0; i < len(states); i++ {
			for _, r := range rules {
				next := slices.Clone(states[i])
				isNew := r.apply(next) && !slices.ContainsFunc(states, func(s []int32) bool { return slices.Equal(s, next) })
				if isNew && int(next[0]+next[1]+next[2]+next[3]+next[4]) < most {
					states = append(states, next)
				}
			}
		}
		last := states[len(states)-1]
		if n, _ := f.Size(reached); int(n) != len(states) || slices.ContainsFunc(states, func(s []int32) bool { return !f.Contains(reached, s) }) {
			t.Fatalf("seed %d: the closure has %v states, and plain search finds %d", seed, n, len(states))
		} else if !f.Contains(f.Closure(f.Singleton(last), reached, backward), start) {
			t.Fatalf("seed %d: no way leads back from %v", seed, last)
		} else if nearest, cost := f.Cheapest(reached, func(_ int, value int32) int { return int(value) }); cost != 0 || !slices.Equal(nearest, start) {
			t.Fatalf("seed %d: the cheapest state is %v", seed, nearest)
		}
		links := f.Links(f.Singleton(last), reached)
		for _, r := range forward {
			if want := f.Image(f.Singleton(last), reached, r) != mdd.Empty; links.By(r) != want {
				t.Fatalf("seed %d: that a rule leads on from %v is %t", seed, last, want)
			}
		}
	}
}

func TestAStoppedForestCanGoOn(t *testing.T) {
	const levers = 300
	for work := 1; work < 10*budget.Millisecond; work *= 3 {
		b := budget.New(t.Context(), budget.Limits{})
		f := mdd.New(b, slices.Repeat([]int{2}, levers))
		var pulls []mdd.Relation
		for v := 1; v < levers; v++ {
			pulls = append(pulls, f.Then(f.Move(v, 1, 1), f.Move(v-1, 0, 1)))
		}
		start := f.Singleton(append(make([]int32, levers-1), 1))
		f.Use(b.Within(work))
		f.Closure(start, f.Full(), pulls)
		f.Use(b)
		if n, _ := f.Size(f.Closure(start, f.Full(), pulls)); n != levers || f.Err() != nil {
			t.Errorf("after a stop at %d, there are %v states: %v", work, n, f.Err())
		}
	}
}
