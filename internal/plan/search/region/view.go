package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/puzzle"
)

// A view says how a search treats each item. It holds for its start and all that can follow from it.
type view struct {
	*model
	start  *state
	supply *puzzle.Supply
	// limit has, for each item, how many the player may come to hold. It is nil if there is no such rule.
	limit []int
	// usable has the ops that the search may use.
	usable bitset[opID]
	// reads is what the ops ask for, and perils what makes a command lose the level.
	reads, perils *interests

	class []class
	pool  []adventure.Item // the items whose class is pooled
	// portable items can be dropped and taken again at will, in any room but an awkward one.
	portable bitset[adventure.Item]
	// retakeable items, once they have been held, can be taken wherever they lie.
	retakeable bitset[adventure.Item]
	// forgettable items make no difference, held or lying, once nothing ahead reads them.
	forgettable bitset[adventure.Item]
	// keys are the items that a walk may ask to be held.
	keys bitset[adventure.Item]
	// awkward rooms are those in which what the player holds can lose the level.
	awkward bitset[adventure.Room]
	// tight says that the bag may be too small for all that matters.
	tight bool
	// spare is the room in the bag that it takes to carry any one pooled item.
	spare int

	refunds map[*op]adventure.Room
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
	track func(v *view, item adventure.Item) bool
	// bars, if set, picks ops that the search may not use.
	bars func(*op) bool
	// tracksAll has every item tracked and never forgotten, even if nothing reads it.
	tracksAll bool
}

func newView(m *model, start *state, supply *puzzle.Supply, options viewOptions) *view {
	v := &view{
		model: m, start: start, supply: supply, limit: options.limit, usable: m.newOps(),
		reads: m.interestsOf(m.ops), perils: m.interestsOf(m.fatal),
		class: make([]class, len(m.weight)), portable: m.newItems(), retakeable: m.newItems(), forgettable: m.newItems(),
		keys: m.newItems(), awkward: m.newRooms(), refunds: map[*op]adventure.Room{},
	}
	for _, o := range m.ops {
		if m.fits(o) && !v.isForbidden(o) && (options.bars == nil || !options.bars(o)) {
			v.usable.add(o.id)
		}
		for test := range o.when.tests() {
			if o.role == walking && test.isHeld() && !test.negated {
				v.keys.add(test.item)
			}
		}
	}
	for room, lose := range m.deadly {
		if lose.hasTest(func(test *formula) bool { return test.kind != isSet }) && !lose.equal(m.lose) {
			v.awkward.add(adventure.Room(room))
		}
	}
	v.findPortables()
	for item := range adventure.Item(len(v.class)) {
		v.class[item] = v.classOf(item)
		if options.tracksAll || options.track != nil && options.track(v, item) {
			v.class[item] = tracked
		}
		if v.class[item] == pooled {
			v.pool, v.spare = append(v.pool, item), max(v.spare, m.weight[item])
		}
		isBurden := v.reads.emptier || v.tight && m.weight[item] > 0
		if !v.reads.fuller && !v.reads.crowded && !options.tracksAll && (v.portable.has(item) || !isBurden) {
			v.forgettable.add(item)
		}
	}
	return v
}

func (v *view) isForbidden(o *op) bool {
	if v.limit == nil {
		return false
	}
	return o.role == taking && v.limit[o.item] == 0 || slices.ContainsFunc(o.gives, func(h heap) bool { return v.limit[h.item] == 0 })
}

// findPortables also works out whether the bag is tight. A portable item that
// nothing reads or gives need never be in the bag, so it does not count, unless a condition counts things of any kind.
func (v *view) findPortables() {
	most := 0
	for item := range adventure.Item(len(v.class)) {
		losesByIt := v.lose.hasTest(func(test *formula) bool { return test.kind != isSet && (test.kind != has || test.item == item) })
		// A guard that can never fail again has held for any item that has been taken.
		guard := v.commonGuard(v.takes[item], v.level.Items[item].Take)
		isFoundOnly := v.start.held[item] == 0 && !v.isGiven(item)
		if guard != never && !losesByIt && v.isLasting(guard) && (isFoundOnly || v.meets(v.start, guard)) {
			v.retakeable.add(item)
			if v.commonGuard(v.drops[item], v.level.Items[item].Drop) == always && v.weight[item] <= v.capacity {
				v.portable.add(item)
			}
		}
		if v.reads.reads(item) || v.reads.fuller || v.perils.reads(item) || !v.portable.has(item) || v.isGiven(item) {
			most = min(puzzle.Endless, most+v.supply.Ever[item]*v.weight[item])
		}
	}
	v.tight = v.capacity < min(most, v.supply.Most)
}

// commonGuard returns the condition that an item's ops have in every room that is not awkward, or else never.
// In an awkward room they may differ only by what would lose the level there, and not by the author's guard.
func (v *view) commonGuard(ops perRoom, guard []adventure.Check) *formula {
	if ops.everywhere != nil {
		return ops.everywhere.when
	}
	for test := range allOf(guard).Tests() {
		if test.Op == adventure.At || test.Place == adventure.Here {
			return never
		}
	}
	var common *formula
	for room := range adventure.Room(len(v.level.Rooms)) {
		o := ops.in(room)
		switch {
		case v.awkward.has(room):
		case o == nil || common != nil && !common.equal(o.when):
			return never
		default:
			common = o.when
		}
	}
	return either(common == nil, never, common)
}

// isLasting reports whether a formula that has come to hold does so for good.
func (m *model) isLasting(f *formula) bool {
	return !f.hasTest(func(test *formula) bool {
		if test.kind == isSet {
			return m.isEverMade(test.flag, test.negated)
		}
		return !test.isHeld() || test.negated || !m.staysHeld(test.item)
	})
}

// staysHeld reports whether nothing can take an item out of the bag.
func (m *model) staysHeld(item adventure.Item) bool {
	return m.drops[item].isEmpty() && !m.isSpent(item)
}

func (v *view) classOf(item adventure.Item) class {
	r := v.reads
	switch {
	case v.eased:
		return kept
	case v.isCounter(item):
		return either(r.unheld.has(item) || v.overflows(item), tracked, kept)
	case r.fuller || r.crowded || r.unlying.has(item):
		return tracked
	case !r.emptier && !r.unheld.has(item) && !r.lying.has(item) && (!v.tight || v.weight[item] == 0):
		return kept
	case v.portable.has(item):
		return pooled
	}
	return tracked
}

// trackedLoad returns the load of what is in the bag, the pool aside.
func (v *view) trackedLoad(s *state) (load int) {
	for item, n := range s.held {
		if v.class[item] != pooled {
			load += int(n) * v.weight[item]
		}
	}
	return load
}

// poolOf returns the pooled items that a state holds.
func (v *view) poolOf(s *state) (pool []heap) {
	for _, item := range v.pool {
		if s.held[item] > 0 {
			pool = append(pool, heap{item, int(s.held[item])})
		}
	}
	return pool
}

// forget erases what can no longer make a difference, so that states which differ only in their past are one.
func (v *view) forget(s *state) {
	ahead := v.aheadOf(s.at)
	s.flags.keepOnly(ahead.flags)
	isJunk := func(item adventure.Item) bool { return v.forgettable.has(item) && !ahead.items.has(item) }
	for item, n := range s.held {
		if n > 0 && isJunk(adventure.Item(item)) {
			s.held[item] = 0
		}
	}
	s.lying = slices.DeleteFunc(s.lying, func(p spot) bool {
		return isJunk(p.item) || p.room != owed && !ahead.rooms.has(p.room) && !v.reads.isPlaced(p.item)
	})
}
