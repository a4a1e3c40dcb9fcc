package region

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// A view says how a search treats each item. It holds for its start and all that can follow from it.
type view struct {
	*model
	start  *task.State
	supply *props.Supply
	// limit has, for each item, how many the player may come to hold. It is nil if there is no such rule.
	limit []int
	// usable has the ops that the search may use.
	usable bitset.Set[opID]
	// reads is what the ops ask for, and perils what makes a command lose the level.
	reads, perils *polarity

	class []class
	pool  []task.Item // the items whose class is pooled
	// portable items can be dropped and taken again at will, in any room but an awkward one.
	portable bitset.Set[task.Item]
	// retakeable items, once they have been held, can be taken wherever they lie.
	retakeable bitset.Set[task.Item]
	// forgettable items make no difference, held or lying, once nothing ahead reads them.
	forgettable bitset.Set[task.Item]
	// keys are the items that a walk may ask to be held.
	keys bitset.Set[task.Item]
	// awkward rooms are those in which what the player holds can lose the level.
	awkward bitset.Set[task.Room]
	// tight says that the bag may be too small for all that matters.
	tight bool
	// spare is the room in the bag that it takes to carry any one pooled item.
	spare int

	refunds map[*op]task.Room
	groups  *groups
}

type class int8

const (
	// kept: holding it never does harm, so it is taken at once and never dropped.
	kept class = iota
	// pooled: it is portable, so it is at hand anywhere in the region.
	pooled
	// tracked: each take and each drop is a move of the search.
	tracked
)

// viewOptions say what is special about a view.
type viewOptions struct {
	limit []int
	// track, if set, picks items to track that would otherwise be kept or pooled.
	track func(v *view, item task.Item) bool
	// bars, if set, picks ops that the search may not use.
	bars func(*op) bool
	// tracksAll has every item tracked and never forgotten, even if nothing reads it.
	tracksAll bool
}

func newView(m *model, start *task.State, supply *props.Supply, options viewOptions) *view {
	v := &view{
		model: m, start: start, supply: supply, limit: options.limit, usable: m.newOps(),
		reads: m.polarityOf(m.ops), perils: m.findPerils(),
		class: make([]class, len(m.weight)), portable: m.newItems(), retakeable: m.newItems(), forgettable: m.newItems(),
		keys: m.newItems(), awkward: m.newRooms(), refunds: map[*op]task.Room{},
	}
	for _, o := range m.ops {
		if m.fits(o) && !v.isForbidden(o) && (options.bars == nil || !options.bars(o)) {
			v.usable.Add(o.id)
		}
		for test := range o.when.Tests() {
			if o.role == walking && test.IsHeld() && !test.Negated {
				v.keys.Add(test.Item)
			}
		}
	}
	for room, lose := range m.deadly {
		if lose.HasTest(func(test *task.Formula) bool { return test.Kind != task.IsSet }) && !lose.Equal(m.lose) {
			v.awkward.Add(task.Room(room))
		}
	}
	v.findPortables()
	for item := range task.Item(len(v.class)) {
		v.class[item] = v.classOf(item)
		if options.tracksAll || options.track != nil && options.track(v, item) {
			v.class[item] = tracked
		}
		if v.class[item] == pooled {
			v.pool, v.spare = append(v.pool, item), max(v.spare, m.weight[item])
		}
		isBurden := v.reads.emptier || v.tight && m.weight[item] > 0
		if !v.reads.fuller && !v.reads.crowded && !options.tracksAll && (v.portable.Has(item) || !isBurden) {
			v.forgettable.Add(item)
		}
	}
	return v
}

func (v *view) isForbidden(o *op) bool {
	if v.limit == nil {
		return false
	}
	return o.role == taking && v.limit[o.item] == 0 || slices.ContainsFunc(o.gives, func(h task.ItemCount) bool { return v.limit[h.Item] == 0 })
}

// findPortables also works out whether the bag is tight. A portable item that
// nothing reads or gives need never be in the bag, so it does not count, unless a condition counts things of any kind.
func (v *view) findPortables() {
	most := 0
	for item := range task.Item(len(v.class)) {
		losesByIt := v.lose.HasTest(func(test *task.Formula) bool {
			return test.Kind != task.IsSet && (test.Kind != task.Count || test.Item == item)
		})
		// A guard that can never fail again has held for any item that has been taken.
		guard := v.commonGuard(v.takes[item], v.Takes[item])
		isFoundOnly := v.start.Held[item] == 0 && !v.isGiven(item)
		if guard != task.Never && !losesByIt && v.isLasting(guard) && (isFoundOnly || v.Holds(v.start, guard)) {
			v.retakeable.Add(item)
			if v.commonGuard(v.drops[item], v.Drops[item]) == task.Always && v.weight[item] <= v.Capacity {
				v.portable.Add(item)
			}
		}
		if v.reads.reads(item) || v.reads.fuller || v.perils.reads(item) || !v.portable.Has(item) || v.isGiven(item) {
			most = min(task.Unlimited, most+v.supply.Ever[item]*v.weight[item])
		}
	}
	v.tight = v.Capacity < min(most, v.supply.Most)
}

// commonGuard returns the condition that an item's ops have in every room that is not awkward, or else never.
// In an awkward room they may differ only by what would lose the level there, and not by the author's guard.
func (v *view) commonGuard(ops perRoom, carry *task.Operator) *task.Formula {
	if ops.everywhere != nil {
		return ops.everywhere.when
	}
	if carry == nil {
		return task.Never
	} else if rooms, isEveryRoom := carry.Guard.NamedRooms(); isEveryRoom || len(rooms) > 0 {
		return task.Never
	}
	var common *task.Formula
	for room := range task.Room(v.Rooms) {
		o := ops.in(room)
		switch {
		case v.awkward.Has(room):
		case o == nil || common != nil && !common.Equal(o.when):
			return task.Never
		default:
			common = o.when
		}
	}
	return either(common == nil, task.Never, common)
}

// isLasting reports whether a formula that has come to hold does so for good.
func (m *model) isLasting(f *task.Formula) bool {
	return !f.HasTest(func(test *task.Formula) bool {
		if test.Kind == task.IsSet {
			return m.isEverMade(test.Flag, test.Negated)
		}
		return !test.IsHeld() || test.Negated || !m.staysHeld(test.Item)
	})
}

// staysHeld reports whether nothing can take an item out of the bag.
func (m *model) staysHeld(item task.Item) bool {
	return m.drops[item].isEmpty() && !m.isSpent(item)
}

func (v *view) classOf(item task.Item) class {
	r := v.reads
	switch {
	case v.eased:
		return kept
	case v.isCounter(item):
		return either(r.unheld.Has(item) || v.overflows(item), tracked, kept)
	case r.fuller || r.crowded || r.unlying.Has(item):
		return tracked
	case !r.emptier && !r.unheld.Has(item) && !r.lying.Has(item) && (!v.tight || v.weight[item] == 0):
		return kept
	case v.portable.Has(item):
		return pooled
	}
	return tracked
}

// trackedLoad returns the load of what is in the bag, the pool aside.
func (v *view) trackedLoad(s *task.State) (load int) {
	for item, n := range s.Held {
		if v.class[item] != pooled {
			load += int(n) * v.weight[item]
		}
	}
	return load
}

// poolOf returns the pooled items that a state holds.
func (v *view) poolOf(s *task.State) (pool []task.ItemCount) {
	for _, item := range v.pool {
		if s.Held[item] > 0 {
			pool = append(pool, task.ItemCount{Item: item, Count: int(s.Held[item])})
		}
	}
	return pool
}

// isPlaced reports whether a win or a loss may turn on the room in which an item lies.
func (v *view) isPlaced(item task.Item) bool {
	return v.reads.isPlaced(item) || v.perils.isPlaced(item)
}

// forget erases what can no longer make a difference, so that states which differ only in their past are one.
func (v *view) forget(s *task.State) {
	later := v.downstreamOf(s.At)
	s.Flags.KeepOnly(later.flags)
	isJunk := func(item task.Item) bool { return v.forgettable.Has(item) && !later.items.Has(item) }
	for item, n := range s.Held {
		if n > 0 && isJunk(task.Item(item)) {
			s.Held[item] = 0
		}
	}
	s.Lying = slices.DeleteFunc(s.Lying, func(p task.Stock) bool {
		return isJunk(p.Item) || p.Room != owed && !later.rooms.Has(p.Room) && !v.isPlaced(p.Item)
	})
}
