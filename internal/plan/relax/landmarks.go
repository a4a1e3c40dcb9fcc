package relax

import (
	"math/big"
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// mostSetBits bounds the memory that [Reach.Landmarks] takes.
const mostSetBits = 1 << 30

// Landmarks returns items that the player holds at some time on every way to the goal.
// It may miss some, and out of budget it returns none. It is much faster than a search without each item in turn.
//
// Each fact gets the set of items that all the steps to it have in common. A set only shrinks
// as further steps are looked at, so the sets are right once a pass changes none.
// This is the label propagation of Zhu and Givan, "Landmark Extraction via Planning Graph Propagation", ICAPS 2003.
func (r *Reach) Landmarks(b *budget.Budget) (items []task.Item) {
	if len(r.Facts)*len(r.Task.Items) > mostSetBits {
		return nil
	}
	sets := make(itemSets, len(r.Facts))
	for fact, amount := range r.beginning {
		if amount > 0 {
			sets[fact] = new(big.Int)
		}
	}
	for changed := true; changed; {
		if !b.Spend(r.Work() * (1 + len(r.Task.Items)/500)) {
			return nil
		}
		changed = false
		for _, step := range r.Order {
			set := sets.of(r.Model, r.Steps[step].Need)
			for _, gain := range r.Steps[step].Gains {
				was := sets[gain.Fact]
				if now := common(was, set); now != nil && (was == nil || now.Cmp(was) != 0) {
					sets[gain.Fact], changed = now, true
				}
			}
		}
	}
	set := sets.of(r.Model, r.Task.Goal)
	for item := range task.Item(len(r.Task.Items)) {
		if set != nil && set.Bit(int(item)) == 1 && !r.isFleeting(item) {
			items = append(items, item)
		}
	}
	return items
}

// isFleeting reports whether rules can read an item that is never seen to be held:
// a counter, or one that can be given and taken away within one move.
func (m *Model) isFleeting(item task.Item) bool {
	lowers := func(e task.Effect) bool {
		return e.Kind == task.Count && e.Item == item && (e.Op != task.Add || e.N < 0)
	}
	takesAway := func(o *task.Operator) bool { return slices.ContainsFunc(o.Effects, lowers) }
	return m.Task.Items[item].IsCounter || slices.ContainsFunc(m.Task.Triggers, takesAway)
}

// itemSets has a set of items for each fact, or nil while no way to the fact is known. A set is never changed.
type itemSets []*big.Int

// of returns the items that meeting a formula takes, or nil if no way to meet it is known.
func (sets itemSets) of(m *Model, f *task.Formula) *big.Int {
	switch fact := m.Fact(f.Test); {
	case fact != NoFact && sets[fact] != nil && Counts(f.Test):
		return new(big.Int).SetBit(sets[fact], int(f.Item), 1)
	case fact != NoFact:
		return sets[fact]
	case f.Kind != task.Quorum || f == task.Always:
		return new(big.Int)
	}
	var shared *big.Int
	all, met := new(big.Int), 0
	for _, arg := range f.Args {
		if set := sets.of(m, arg); set != nil {
			shared, met = common(shared, set), met+1
			all.Or(all, set)
		}
	}
	switch {
	case met < f.N:
		return nil
	case met == f.N:
		return all
	}
	return shared
}

// common returns what two sets share, where nil stands for everything.
func common(a, b *big.Int) *big.Int {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return new(big.Int).And(a, b)
}
