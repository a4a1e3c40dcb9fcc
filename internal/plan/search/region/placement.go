package region

import (
	"cmp"
	"iter"
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// An itemPlacement is where the pool is for one op: what is in the bag, and what has been
// laid out in rooms where the op's condition looks for it. The rest lies at the player's feet.
type itemPlacement struct {
	bag   []task.ItemCount
	shown []task.Stock
}

// mostWays bounds the ways to meet one condition that are looked at.
const mostWays = 2000

// placements yields the least placements in which an op can be done. Outside a pooling region there is at most one, the empty one.
func (v *view) placements(s *task.State, r *region, o *op) iter.Seq[itemPlacement] {
	return func(yield func(itemPlacement) bool) { v.eachPlacement(s, r, o, yield) }
}

// eachPlacement is [view.placements], and reports whether it looked at every way.
func (v *view) eachPlacement(s *task.State, r *region, o *op, yield func(itemPlacement) bool) (isAll bool) {
	if o.isDone(s) {
		return true
	}
	if !r.pooling {
		if v.Holds(s, o.when) && (!v.tight || o.growth <= 0 || v.Load(s)+o.growth <= v.Capacity) {
			yield(itemPlacement{})
		}
		return true
	}
	sure := func(test *task.Formula) bool {
		return (!v.isOfPool(test) || test.IsLying()) && v.Passes(s, test)
	}
	possible := func(test *task.Formula) bool {
		switch {
		case !v.isOfPool(test):
			return v.Passes(s, test)
		case test.IsLying():
			return v.Passes(s, test) || r.inside.Has(test.Place) && s.Count(test.Place, test.Item)+int(s.Held[test.Item]) >= test.N
		}
		return test.Negated || v.Passes(s, test)
	}
	tried := 0
	for way := range ways(o.when, sure, possible) {
		tried++
		if tried > mostWays {
			return false
		}
		if st := v.placementFor(s, way); v.suits(s, o, st) && !yield(st) {
			break
		}
	}
	return true
}

func (v *view) placementFor(s *task.State, way []*task.Formula) (st itemPlacement) {
	for _, test := range way {
		switch {
		case test.Negated:
		case test.IsHeld():
			st.bag = task.Raise(st.bag, test.Item, test.N)
		default:
			lack := test.N - s.Count(test.Place, test.Item) - st.laidOut(test.Place, test.Item)
			st.shown = append(st.shown, task.Stock{Room: test.Place, Item: test.Item, Count: int32(lack)})
		}
	}
	v.sortShown(st)
	return st
}

// sortShown puts a placement's stock in the order in which they are laid out: keys last, as the others may lie behind their doors.
func (v *view) sortShown(st itemPlacement) {
	isKey := func(p task.Stock) int { return either(v.keys.Has(p.Item), 1, 0) }
	slices.SortFunc(st.shown, func(a, b task.Stock) int { return cmp.Or(isKey(a)-isKey(b), task.CompareStock(a, b)) })
}

// laidOut counts what a placement puts of an item in a room, or with nowhere in all rooms.
func (st itemPlacement) laidOut(room task.Room, item task.Item) (n int) {
	for _, p := range st.shown {
		if p.Item == item && (room == nowhere || p.Room == room) {
			n += int(p.Count)
		}
	}
	return n
}

// suits reports whether the pool is enough for a placement, and an op can be done in it.
func (v *view) suits(s *task.State, o *op, st itemPlacement) bool {
	load := v.trackedLoad(s) + v.weigh(st.bag)
	if v.tight && load+max(0, o.growth) > v.Capacity {
		return false
	}
	for _, p := range st.shown {
		if task.CountIn(st.bag, p.Item)+st.laidOut(nowhere, p.Item) > int(s.Held[p.Item]) {
			return false
		}
	}
	return o.when.Holds(func(test *task.Formula) bool {
		n := 0
		switch {
		case !v.isOfPool(test):
			return v.Passes(s, test)
		case test.IsHeld():
			n = task.CountIn(st.bag, test.Item)
		case test.IsLying():
			n = s.Count(test.Place, test.Item) + st.laidOut(test.Place, test.Item)
		case test.Kind == task.Load:
			n = load
		default:
			for i, held := range s.Held {
				if item := task.Item(i); !v.isCounter(item) {
					n += either(v.class[item] == pooled, task.CountIn(st.bag, item), int(held))
				}
			}
		}
		return n >= test.N != test.Negated
	})
}

// canLayOut reports whether a placement can be taken up: whether the player, having left
// things in one room after another, can still get to the next and at last to the op's room.
func (g *grower) canLayOut(b *budget.Budget, s *task.State, st itemPlacement, room task.Room) bool {
	if !slices.ContainsFunc(st.shown, func(p task.Stock) bool { return g.keys.Has(p.Item) }) {
		return true
	}
	rest := s.Clone()
	for i, p := range st.shown {
		next := room
		if i+1 < len(st.shown) {
			next = st.shown[i+1].Room
		}
		rest.At = p.Room
		rest.Held[p.Item] -= p.Count
		if next != p.Room && next != nowhere && !g.grow(b, rest, nil).inside.Has(next) {
			return false
		}
	}
	return true
}

// isDoable reports whether there is a placement for a use.
func (v *view) isDoable(s *task.State, r *region, u use) bool {
	found := false
	isAll := v.eachPlacement(s, r, u.op, func(itemPlacement) bool {
		found = true
		return false
	})
	return found || !isAll
}

// after returns the state that a step leads to.
func (v *view) after(s *task.State, r *region, st step) *task.State {
	next := s.Clone()
	if r.pooling {
		for _, p := range st.shown {
			dropIn(next, p.Room, p.Item, int(p.Count))
		}
		for _, h := range v.poolOf(next) {
			dropIn(next, st.room, h.Item, h.Count-task.CountIn(st.bag, h.Item))
		}
	}
	st.op.change(next, st.room)
	next.At = either(st.op.moves(), st.op.to, st.room)
	return next
}
