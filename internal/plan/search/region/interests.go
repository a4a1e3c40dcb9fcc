package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// interests says which changes to a state can help some conditions to hold.
type interests struct {
	set, clear     bitset[adventure.Flag]
	held, unheld   bitset[adventure.Item]
	lying, unlying bitset[adventure.Item]
	// fuller and emptier are about the bag, whatever is in it. crowded is about how much lies in a room.
	fuller, emptier, crowded bool
}

func (m *model) newInterests() *interests {
	return &interests{
		set: m.newFlags(), clear: m.newFlags(),
		held: m.newItems(), unheld: m.newItems(), lying: m.newItems(), unlying: m.newItems(),
	}
}

func (m *model) interestsOf(ops []*op) *interests {
	in := m.newInterests()
	for _, o := range ops {
		for test := range o.when.tests() {
			in.add(test)
		}
	}
	return in
}

// add notes a test, and reports whether that is news.
func (in *interests) add(test *formula) bool {
	raise := func(b *bool) bool {
		was := *b
		*b = true
		return !was
	}
	switch {
	case test.kind == isSet:
		return either(test.negated, in.clear, in.set).insert(test.flag)
	case test.isHeld():
		return either(test.negated, in.unheld, in.held).insert(test.item)
	case test.isLying():
		return either(test.negated, in.unlying, in.lying).insert(test.item)
	case test.kind == crowds && test.place != adventure.Inventory:
		return raise(&in.crowded)
	}
	return raise(either(test.negated, &in.emptier, &in.fuller))
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// countsThings reports whether a condition asks how much there is in a place, whatever it is.
func (in *interests) countsThings() bool { return in.fuller || in.emptier || in.crowded }

func (in *interests) reads(item adventure.Item) bool {
	return in.held.has(item) || in.unheld.has(item) || in.isPlaced(item)
}

// isPlaced reports whether it matters in which room an item lies.
func (in *interests) isPlaced(item adventure.Item) bool {
	return in.lying.has(item) || in.unlying.has(item) || in.crowded
}

// gainFrom reports whether an op can help.
func (in *interests) gainFrom(o *op) bool { return in.touchedBy(o, true) }

// loseBy reports whether an op can do harm.
func (in *interests) loseBy(o *op) bool { return in.touchedBy(o, false) }

func (in *interests) touchedBy(o *op, helps bool) bool {
	more, less := either(helps, in.held, in.unheld), either(helps, in.unheld, in.held)
	switch {
	case in.countsThings() && (len(o.spends)+len(o.gives)+len(o.puts) > 0 || o.role == taking || o.role == dropping):
		return true
	case o.role == taking:
		return more.has(o.item) || either(helps, in.unlying, in.lying).has(o.item)
	case o.role == dropping:
		return less.has(o.item) || either(helps, in.lying, in.unlying).has(o.item)
	case o.putsAny(either(helps, in.lying, in.unlying).has), helps && o.putsAny(in.held.has):
		return true
	}
	return slices.ContainsFunc(o.sets, either(helps, in.set, in.clear).has) ||
		slices.ContainsFunc(o.clears, either(helps, in.clear, in.set).has) ||
		slices.ContainsFunc(o.gives, func(h heap) bool { return more.has(h.item) }) ||
		slices.ContainsFunc(o.spends, func(h heap) bool { return less.has(h.item) })
}
