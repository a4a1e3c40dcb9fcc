package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A trip through a one-way door may bring the player back with more than before.
// The search then need never look again at the choices that it had before the
// trip: whatever could be won from there can be won from here.

// outdo marks the earliest node on the way to a new one that the new one is as good as.
func (w *winner) outdo(n *node) {
	var earliest *node
	for old := n.parent; old != nil && w.budget.Spend(2); old = old.parent {
		if n.region.inside.has(old.at) && w.isAsGood(n, old) && !old.isObsolete() {
			earliest = old
		}
	}
	if earliest != nil {
		earliest.outdoneBy = n.number
	}
}

// isObsolete reports whether a node was reached from one that has been outdone since.
func (n *node) isObsolete() bool {
	for old := n; old != nil; old = old.parent {
		if old.outdoneBy > n.number {
			return true
		}
	}
	return false
}

// isAsGood reports whether a node, which follows from an old one and whose region has that one's room, has more and is no worse off.
func (w *winner) isAsGood(n, old *node) bool {
	w.budget.Spend(10 + len(n.held) + len(n.lying) + w.level.AllFlags/2)
	if n.region.pooling != old.region.pooling || !n.region.inside.covers(old.region.inside) || !n.flags.covers(old.flags) {
		return false
	}
	for flag := range adventure.Flag(w.level.AllFlags) {
		if n.flags.has(flag) && !old.flags.has(flag) && (old.outlook.wants.clear.has(flag) || w.barsAGain(flag)) {
			return false
		}
	}
	// Each kept item that no longer lies where it did must be in the bag, beside those that were.
	due := slices.Clone(old.held)
	for _, p := range old.lying {
		gone := p.count - int32(n.count(p.room, p.item))
		if p.room == owed && gone < 0 || gone != 0 && w.class[p.item] != kept {
			return false
		} else if p.room != owed {
			due[p.item] += max(0, gone)
		}
	}
	for item, class := range w.class {
		if n.held[item] < due[item] || class != kept && n.held[item] != due[item] {
			return false
		}
	}
	return n.state.key() != old.state.key() && !slices.ContainsFunc(n.lying, func(p spot) bool { return old.count(p.room, p.item) == 0 })
}

// barsAGain reports whether a flag bars an op that can be done once, and that does more than set it.
func (v *view) barsAGain(flag adventure.Flag) bool {
	isTracked := func(h heap) bool { return v.class[h.item] != kept }
	return slices.ContainsFunc(v.flagWriters[flag], func(o *op) bool {
		doesMore := o.moves() || len(o.sets) > 1 || len(o.clears)+len(o.gives)+len(o.puts) > 0
		return o.once == flag && (doesMore || slices.ContainsFunc(o.spends, isTracked))
	})
}
