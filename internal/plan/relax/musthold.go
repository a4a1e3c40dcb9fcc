package relax

import (
	"math/big"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// mostSetBits bounds the memory that [Reach.MustHold] takes.
const mostSetBits = 1 << 30

// MustHold returns items that the player holds at some time on every way to meeting a need.
// It may miss some, and out of budget it returns none. It is much faster than a search without each item in turn.
//
// Each fact gets the set of items that all the steps to it have in common. A set only shrinks
// as further steps are looked at, so the sets are right once a pass changes none.
func (r *Reach) MustHold(b *budget.Budget, n *Need) (items []adventure.Item) {
	if len(r.Facts)*len(r.level.Items) > mostSetBits {
		return nil
	}
	sets := make(itemSets, len(r.Facts))
	for fact, amount := range r.beginning {
		if amount > 0 {
			sets[fact] = new(big.Int)
		}
	}
	for changed := true; changed; {
		if !b.Spend(r.Work() * (1 + len(r.level.Items)/500)) {
			return nil
		}
		changed = false
		for _, step := range r.Order {
			set := sets.of(r.Model, &r.Steps[step].Need)
			for _, gain := range r.Steps[step].Gains {
				was := sets[gain.Fact]
				if now := common(was, set); now != nil && (was == nil || now.Cmp(was) != 0) {
					sets[gain.Fact], changed = now, true
				}
			}
		}
	}
	set := sets.of(r.Model, n)
	for item := range adventure.Item(len(r.level.Items)) {
		if set != nil && set.Bit(int(item)) == 1 && !r.isFleeting(item) {
			items = append(items, item)
		}
	}
	return items
}

// isFleeting reports whether rules can read an item that is never seen to be held:
// a counter, or one that can be given and spent within one move.
func (m *Model) isFleeting(item adventure.Item) bool {
	spends := func(r *adventure.Rule) bool { return slices.Contains(r.Spends, item) }
	return m.level.Items[item].Counter != nil || slices.ContainsFunc(m.level.AfterGo, spends)
}

// itemSets has a set of items for each fact, or nil while no way to the fact is known. A set is never changed.
type itemSets []*big.Int

// of returns the items that meeting a need takes, or nil if no way to meet it is known.
func (sets itemSets) of(m *Model, n *Need) *big.Int {
	if n.IsLeaf() {
		set := sets[n.Fact]
		if fact := &m.Facts[n.Fact]; set != nil && fact.IsHeld() {
			return new(big.Int).SetBit(set, int(fact.Item), 1)
		}
		return set
	}
	if n.Least <= 0 {
		return new(big.Int)
	}
	var shared *big.Int
	all, met := new(big.Int), 0
	for i := range n.Parts {
		if set := sets.of(m, &n.Parts[i]); set != nil {
			shared, met = common(shared, set), met+1
			all.Or(all, set)
		}
	}
	switch {
	case met < n.Least:
		return nil
	case met == n.Least:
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
