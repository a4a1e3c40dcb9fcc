package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// A trip through a one-way door may bring the player back with more than before.
// The search then need never look again at the choices that it had before the
// trip: whatever could be won from there can be won from here.

// markDominated marks the earliest node on the way to a new one that the new one is as good as.
func (w *planSearch) markDominated(n *node) {
	var earliest *node
	for old := n.parent; old != nil && w.budget.Spend(2); old = old.parent {
		if n.region.inside.Has(old.At) && w.dominates(n, old) && !old.isPruned() {
			earliest = old
		}
	}
	if earliest != nil {
		earliest.dominatedBy = n.number
	}
}

// isPruned reports whether a node was reached from one that has been dominated since.
func (n *node) isPruned() bool {
	for old := n; old != nil; old = old.parent {
		if old.dominatedBy > n.number {
			return true
		}
	}
	return false
}

// A duplicate is a step that was not followed, since it leads to the same state as a node that was in hand.
type duplicate struct {
	from *node
	by   step
	same *node
}

// reopen returns a duplicate to follow after all, because the node that stood for it has been pruned, or nil.
// The win from the node that dominates may lead through that very state.
func (w *planSearch) reopen() *successor {
	for i, d := range slices.Backward(w.duplicates) {
		if w.budget.Spend(2) && d.same.isPruned() && !d.from.isPruned() {
			w.duplicates = slices.Delete(w.duplicates, i, i+1)
			return &successor{node: d.from, use: d.by.use, placement: &d.by.itemPlacement}
		}
	}
	return nil
}

// dominates reports whether a node, which follows from an old one and whose region has that one's room, has more and is no worse off.
func (w *planSearch) dominates(n, old *node) bool {
	w.budget.Spend(10 + len(n.Held) + len(n.Lying) + w.Flags/2)
	if n.region.pooling != old.region.pooling || !n.region.inside.Covers(old.region.inside) || !n.Flags.Covers(old.Flags) {
		return false
	}
	for flag := range task.Flag(w.Flags) {
		if n.Flags.Has(flag) && !old.Flags.Has(flag) && (old.relevant.wants.clear.Has(flag) || w.barsAGain(flag)) {
			return false
		}
	}
	// Each kept item that no longer lies where it did must be in the bag, beside those that were.
	due := slices.Clone(old.Held)
	for _, p := range old.Lying {
		gone := p.Count - int32(n.Count(p.Room, p.Item))
		if p.Room == owed && gone < 0 || gone != 0 && w.class[p.Item] != kept {
			return false
		} else if p.Room != owed {
			due[p.Item] += max(0, gone)
		}
	}
	for item, class := range w.class {
		if n.Held[item] < due[item] || class != kept && n.Held[item] != due[item] {
			return false
		}
	}
	return n.State.Key() != old.State.Key() && !slices.ContainsFunc(n.Lying, func(p task.Stock) bool { return old.Count(p.Room, p.Item) == 0 })
}

// barsAGain reports whether a flag bars an op that can be done once, and that does more than set it.
func (v *view) barsAGain(flag task.Flag) bool {
	isTracked := func(h task.ItemCount) bool { return v.class[h.Item] != kept }
	return slices.ContainsFunc(v.flagWriters[flag], func(o *op) bool {
		doesMore := o.moves() || len(o.sets) > 1 || len(o.clears)+len(o.gives)+len(o.puts) > 0
		return o.once == flag && (doesMore || slices.ContainsFunc(o.spends, isTracked))
	})
}
