package region

import (
	"cmp"
	"iter"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// A stance is where the pool is for one op: what is in the bag, and what has been
// laid out in rooms where the op's condition looks for it. The rest lies at the player's feet.
type stance struct {
	bag   []heap
	shown []spot
}

// mostWays bounds the ways to meet one condition that are looked at.
const mostWays = 2000

// stances yields the least stances in which an op can be done. Outside a pooling region there is at most one, the empty one.
func (v *view) stances(s *state, r *region, o *op) iter.Seq[stance] {
	return func(yield func(stance) bool) { v.eachStance(s, r, o, yield) }
}

// eachStance is [view.stances], and reports whether it looked at every way.
func (v *view) eachStance(s *state, r *region, o *op, yield func(stance) bool) (isAll bool) {
	if s.hasDone(o) {
		return true
	}
	if !r.pooling {
		if v.meets(s, o.when) && (!v.tight || o.growth <= 0 || v.loadOf(s)+o.growth <= v.capacity) {
			yield(stance{})
		}
		return true
	}
	sure := func(test *formula) bool {
		return (!v.isOfPool(test) || test.isLying()) && v.passes(s, test)
	}
	possible := func(test *formula) bool {
		switch {
		case !v.isOfPool(test):
			return v.passes(s, test)
		case test.isLying():
			return v.passes(s, test) || r.inside.has(test.place) && s.count(test.place, test.item)+int(s.held[test.item]) >= test.n
		}
		return test.negated || v.passes(s, test)
	}
	ways := 0
	for way := range o.when.ways(sure, possible) {
		ways++
		if ways > mostWays {
			return false
		}
		if st := v.stanceFor(s, way); v.suits(s, o, st) && !yield(st) {
			break
		}
	}
	return true
}

func (v *view) stanceFor(s *state, way []*formula) (st stance) {
	for _, test := range way {
		switch {
		case test.negated:
		case test.isHeld():
			st.bag = raise(st.bag, test.item, test.n)
		default:
			lack := test.n - s.count(test.place, test.item) - st.laidOut(test.place, test.item)
			st.shown = append(st.shown, spot{test.place, test.item, int32(lack)})
		}
	}
	v.sortShown(st)
	return st
}

// sortShown puts a stance's spots in the order in which they are laid out: keys last, as the others may lie behind their doors.
func (v *view) sortShown(st stance) {
	isKey := func(p spot) int { return either(v.keys.has(p.item), 1, 0) }
	slices.SortFunc(st.shown, func(a, b spot) int { return cmp.Or(isKey(a)-isKey(b), compareSpots(a, b)) })
}

// laidOut counts what a stance puts of an item in a room, or with nowhere in all rooms.
func (st stance) laidOut(room adventure.Room, item adventure.Item) (n int) {
	for _, p := range st.shown {
		if p.item == item && (room == nowhere || p.room == room) {
			n += int(p.count)
		}
	}
	return n
}

// suits reports whether the pool is enough for a stance, and an op can be done in it.
func (v *view) suits(s *state, o *op, st stance) bool {
	load := v.trackedLoad(s) + v.weigh(st.bag)
	if v.tight && load+max(0, o.growth) > v.capacity {
		return false
	}
	for _, p := range st.shown {
		if countIn(st.bag, p.item)+st.laidOut(nowhere, p.item) > int(s.held[p.item]) {
			return false
		}
	}
	return o.when.holds(func(test *formula) bool {
		n := 0
		switch {
		case !v.isOfPool(test):
			return v.passes(s, test)
		case test.isHeld():
			n = countIn(st.bag, test.item)
		case test.isLying():
			n = s.count(test.place, test.item) + st.laidOut(test.place, test.item)
		case test.kind == weighs:
			n = load
		default:
			for i, held := range s.held {
				if item := adventure.Item(i); !v.isCounter(item) {
					n += either(v.class[item] == pooled, countIn(st.bag, item), int(held))
				}
			}
		}
		return n >= test.n != test.negated
	})
}

// canLayOut reports whether a stance can be taken up: whether the player, having left
// things in one room after another, can still get to the next and at last to the op's room.
func (g *grower) canLayOut(b *budget.Budget, s *state, st stance, room adventure.Room) bool {
	if !slices.ContainsFunc(st.shown, func(p spot) bool { return g.keys.has(p.item) }) {
		return true
	}
	rest := s.clone()
	for i, p := range st.shown {
		next := room
		if i+1 < len(st.shown) {
			next = st.shown[i+1].room
		}
		rest.at = p.room
		rest.held[p.item] -= p.count
		if next != p.room && next != nowhere && !g.grow(b, rest, nil).inside.has(next) {
			return false
		}
	}
	return true
}

// isDoable reports whether there is a stance for a use.
func (v *view) isDoable(s *state, r *region, u use) bool {
	found := false
	isAll := v.eachStance(s, r, u.op, func(stance) bool {
		found = true
		return false
	})
	return found || !isAll
}

// after returns the state that a step leads to.
func (v *view) after(s *state, r *region, st step) *state {
	next := s.clone()
	if r.pooling {
		for _, p := range st.shown {
			next.drop(p.room, p.item, int(p.count))
		}
		for _, h := range v.poolOf(next) {
			next.drop(st.room, h.item, h.count-countIn(st.bag, h.item))
		}
	}
	next.change(st.op, st.room)
	next.at = either(st.op.moves(), st.op.to, st.room)
	return next
}
