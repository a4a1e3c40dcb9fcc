package region

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/task"
)

// A polarity says which changes to a state can help some conditions to hold.
type polarity struct {
	set, clear     bitset.Set[task.Flag]
	held, unheld   bitset.Set[task.Item]
	lying, unlying bitset.Set[task.Item]
	// fuller and emptier are about the bag, whatever is in it. crowded is about how much lies in a room.
	fuller, emptier, crowded bool
}

func (m *model) newPolarity() *polarity {
	return &polarity{
		set: m.newFlags(), clear: m.newFlags(),
		held: m.newItems(), unheld: m.newItems(), lying: m.newItems(), unlying: m.newItems(),
	}
}

func (m *model) polarityOf(ops []*op) *polarity {
	in := m.newPolarity()
	for _, o := range ops {
		for test := range o.when.Tests() {
			in.add(test)
		}
	}
	return in
}

// findPerils returns what makes a command lose the level. For a take or a drop, that includes having its item at hand.
func (m *model) findPerils() *polarity {
	perils := m.polarityOf(m.fatal)
	for _, o := range m.fatal {
		if o.isCarrying() {
			either(o.role == taking, perils.lying, perils.held).Add(o.item)
		}
	}
	return perils
}

// add notes a test, and reports whether that is news.
func (in *polarity) add(test *task.Formula) bool {
	raise := func(b *bool) bool {
		was := *b
		*b = true
		return !was
	}
	switch {
	case test.Kind == task.IsSet:
		return either(test.Negated, in.clear, in.set).Insert(test.Flag)
	case test.IsHeld():
		return either(test.Negated, in.unheld, in.held).Insert(test.Item)
	case test.IsLying():
		return either(test.Negated, in.unlying, in.lying).Insert(test.Item)
	case test.Kind == task.Size && test.Place != task.Inventory:
		return raise(&in.crowded)
	}
	return raise(either(test.Negated, &in.emptier, &in.fuller))
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// countsThings reports whether a condition asks how much there is in a place, whatever it is.
func (in *polarity) countsThings() bool { return in.fuller || in.emptier || in.crowded }

func (in *polarity) reads(item task.Item) bool {
	return in.held.Has(item) || in.unheld.Has(item) || in.isPlaced(item)
}

// isPlaced reports whether it matters in which room an item lies.
func (in *polarity) isPlaced(item task.Item) bool {
	return in.lying.Has(item) || in.unlying.Has(item) || in.crowded
}

// gainFrom reports whether an op can help.
func (in *polarity) gainFrom(o *op) bool { return in.touchedBy(o, true) }

// loseBy reports whether an op can do harm.
func (in *polarity) loseBy(o *op) bool { return in.touchedBy(o, false) }

func (in *polarity) touchedBy(o *op, helps bool) bool {
	more, less := either(helps, in.held, in.unheld), either(helps, in.unheld, in.held)
	switch {
	case in.countsThings() && (len(o.spends)+len(o.gives)+len(o.puts) > 0 || o.isCarrying()):
		return true
	case o.role == taking:
		return more.Has(o.item) || either(helps, in.unlying, in.lying).Has(o.item)
	case o.role == dropping:
		return less.Has(o.item) || either(helps, in.lying, in.unlying).Has(o.item)
	case o.putsAny(either(helps, in.lying, in.unlying).Has), helps && o.putsAny(in.held.Has):
		return true
	}
	return slices.ContainsFunc(o.sets, either(helps, in.set, in.clear).Has) ||
		slices.ContainsFunc(o.clears, either(helps, in.clear, in.set).Has) ||
		slices.ContainsFunc(o.gives, func(h task.ItemCount) bool { return more.Has(h.Item) }) ||
		slices.ContainsFunc(o.spends, func(h task.ItemCount) bool { return less.Has(h.Item) })
}
