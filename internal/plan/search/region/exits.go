package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// When an op takes the player out of a region, or closes a door in it, the
// search must choose where it is done, and what of the pool comes along.

// fewBags bounds the bags that are tried at an exit where trying all would prove nothing.
const fewBags = 12

// fill adds to a placement as much as fits of what is wanted beyond an op, the nearest need first.
func (w *planSearch) fill(n *node, u use, st itemPlacement) itemPlacement {
	for _, item := range w.wantedBeyond(n, u.op) {
		for ok := true; ok; {
			st, ok = w.withOneMore(n, u.op, st, item)
		}
	}
	return st
}

// withOneMore returns a placement with one more of an item in the bag, if the op can be done so.
func (w *planSearch) withOneMore(n *node, o *op, st itemPlacement, item task.Item) (itemPlacement, bool) {
	count := task.CountIn(st.bag, item) + 1
	more := itemPlacement{task.Raise(st.bag, item, count), st.shown}
	if w.budget.Spend(30) && count <= int(n.Held[item]) && w.suits(n.State, o, more) {
		return more, true
	}
	return st, false
}

// wantedBeyond returns the pooled items that live ops ask for beyond an exit, before the way comes back to the region.
func (w *planSearch) wantedBeyond(n *node, exit *op) (wanted []task.Item) {
	if !exit.moves() || !n.region.pooling {
		return nil
	}
	listed, seen := w.newItems(), w.newRooms()
	list := func(o *op, isHere func(*task.Formula) bool) {
		for test := range o.when.Tests() {
			isWanted := test.Kind == task.Count && !test.Negated && isHere(test) && n.relevant.live.Has(o.id)
			if isWanted && w.class[test.Item] == pooled && n.Held[test.Item] > 0 && listed.Insert(test.Item) {
				wanted = append(wanted, test.Item)
			}
		}
	}
	todo := []task.Room{exit.to}
	seen.Add(exit.to)
	follow := func(ops []*op) {
		for _, o := range ops {
			list(o, (*task.Formula).IsHeld)
			if o.to != nowhere && !n.region.inside.Has(o.to) && seen.Insert(o.to) {
				todo = append(todo, o.to)
			}
		}
	}
	for i := 0; i < len(todo); i++ {
		room := todo[i]
		follow(w.rules[room])
		for _, o := range w.roomReaders[room] {
			list(o, func(test *task.Formula) bool { return test.Place == room })
		}
		for _, p := range n.In(room) {
			if take := w.takes[p.Item].in(room); take != nil {
				list(take, (*task.Formula).IsHeld)
			}
		}
		if i == len(todo)-1 {
			follow(w.anywhere)
		}
	}
	w.budget.Spend(20 * len(todo))
	if !w.downstreamOf(exit.to).rooms.Meets(n.region.inside) {
		// This is the last chance, so whatever else is still read comes too.
		for _, h := range w.poolOf(n.State) {
			if n.relevant.wants.reads(h.Item) && w.downstreamOf(exit.to).items.Has(h.Item) && listed.Insert(h.Item) {
				wanted = append(wanted, h.Item)
			}
		}
	}
	return wanted
}

// vary queues the other ways to make a successor that has parted the player from the region.
func (w *planSearch) vary(a *successor) {
	n := a.node
	pool := either(n.region.pooling, w.poolOf(n.State), nil)
	matters := slices.ContainsFunc(pool, func(h task.ItemCount) bool { return n.relevant.wants.reads(h.Item) })
	most := w.Bags
	if matters && !w.isCleanBreak(n, a.op, pool) {
		w.isExhaustive, most = false, min(most, fewBags)
	}
	uses := append([]use{a.use}, a.others...)
	if !a.op.moves() {
		uses = append(w.inEachZone(a.use, n.region.rooms), a.others...)
	}
	for _, u := range uses {
		push := func(st itemPlacement) { w.push(&successor{node: n, use: u, placement: &st, rank: a.rank + 1}, false) }
		if !matters || !u.op.moves() {
			if st, ok := w.firstPlacement(n, u); ok && (u != a.use || u.room == nowhere && !u.op.moves()) {
				push(st)
			}
			continue
		}
		wanted, bags := w.wantedBeyond(n, u.op), 0
		isAll := w.eachPlacement(n.State, n.region, u.op, func(least itemPlacement) bool {
			for _, st := range w.withDeliveries(n, u, least) {
				w.eachFullBag(n, u.op, st, wanted, 0, func(full itemPlacement) bool {
					push(full)
					bags++
					return bags < most
				})
			}
			return bags < most
		})
		w.isExhaustive = w.isExhaustive && isAll && bags < most
	}
}

// isCleanBreak reports whether all that matters at an exit is what is in the bag: what stays behind is gone for good.
func (w *planSearch) isCleanBreak(n *node, exit *op, pool []task.ItemCount) bool {
	return exit.moves() && !w.downstreamOf(exit.to).rooms.Meets(n.region.inside) && !w.awkward.Has(exit.to) &&
		!slices.ContainsFunc(pool, func(h task.ItemCount) bool { return n.relevant.wants.lying.Has(h.Item) })
}

// withDeliveries returns a placement that can be taken up, and another in which
// items also lie where a later op looks for them, in the rooms that the player is leaving for good.
func (w *planSearch) withDeliveries(n *node, u use, least itemPlacement) (placements []itemPlacement) {
	full := itemPlacement{least.bag, slices.Clone(least.shown)}
	for _, room := range n.region.rooms {
		for _, o := range w.roomReaders[room] {
			for test := range o.when.Tests() {
				if !test.IsLying() || test.Place != room || w.class[test.Item] != pooled || w.downstreamOf(u.op.to).rooms.Has(room) {
					continue
				}
				left := int(n.Held[test.Item]) - task.CountIn(full.bag, test.Item) - full.laidOut(nowhere, test.Item)
				if count := min(left, test.N-full.laidOut(room, test.Item)); count > 0 && n.relevant.live.Has(o.id) {
					full.shown = append(full.shown, task.Stock{Room: room, Item: test.Item, Count: int32(count)})
				}
			}
		}
	}
	w.sortShown(full)
	placements = []itemPlacement{least}
	if len(full.shown) > len(least.shown) {
		placements = append(placements, full)
	}
	return slices.DeleteFunc(placements, func(st itemPlacement) bool { return !w.grower.canLayOut(w.budget, n.State, st, u.room) })
}

// eachFullBag yields each way to add wanted items from an index on, until none fits any more.
func (w *planSearch) eachFullBag(n *node, o *op, st itemPlacement, wanted []task.Item, from int, yield func(itemPlacement) bool) bool {
	isFull := true
	for i, item := range wanted {
		more, ok := w.withOneMore(n, o, st, item)
		if !ok {
			continue
		}
		isFull = false
		if i >= from && !w.eachFullBag(n, o, more, wanted, i, yield) {
			return false
		}
		if i >= from && w.allFit(n, o, st, wanted[from:]) {
			break // every other choice leaves out something that fits
		}
	}
	return w.budget.Err() == nil && (!isFull || yield(st))
}

// allFit reports whether all of some items can be added to a placement at once.
func (w *planSearch) allFit(n *node, o *op, st itemPlacement, items []task.Item) bool {
	for _, item := range items {
		st.bag = task.Raise(st.bag, item, int(n.Held[item])-st.laidOut(nowhere, item))
	}
	return w.suits(n.State, o, st)
}
