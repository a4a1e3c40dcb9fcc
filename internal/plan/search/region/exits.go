package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// When an op takes the player out of a region, or closes a door in it, the
// search must choose where it is done, and what of the pool comes along.

// mostBags bounds the bags that are tried at one exit, and fewBags those where trying all would prove nothing.
const mostBags, fewBags = 3000, 12

// fill adds to a stance as much as fits of what is wanted beyond an op, the nearest need first.
func (w *winner) fill(n *node, u use, st stance) stance {
	for _, item := range w.wantedBeyond(n, u.op) {
		for ok := true; ok; {
			st, ok = w.withOneMore(n, u.op, st, item)
		}
	}
	return st
}

// withOneMore returns a stance with one more of an item in the bag, if the op can be done so.
func (w *winner) withOneMore(n *node, o *op, st stance, item adventure.Item) (stance, bool) {
	count := countIn(st.bag, item) + 1
	more := stance{raise(st.bag, item, count), st.shown}
	if w.budget.Spend(30) && count <= int(n.held[item]) && w.suits(n.state, o, more) {
		return more, true
	}
	return st, false
}

// wantedBeyond returns the pooled items that live ops ask for beyond an exit, before the way comes back to the region.
func (w *winner) wantedBeyond(n *node, exit *op) (wanted []adventure.Item) {
	if !exit.moves() || !n.region.pooling {
		return nil
	}
	listed, seen := w.newItems(), w.newRooms()
	list := func(o *op, isHere func(*formula) bool) {
		for test := range o.when.tests() {
			isWanted := test.kind == has && !test.negated && isHere(test) && n.outlook.live.has(o.id)
			if isWanted && w.class[test.item] == pooled && n.held[test.item] > 0 && listed.insert(test.item) {
				wanted = append(wanted, test.item)
			}
		}
	}
	todo := []adventure.Room{exit.to}
	seen.add(exit.to)
	follow := func(ops []*op) {
		for _, o := range ops {
			list(o, (*formula).isHeld)
			if o.to != nowhere && !n.region.inside.has(o.to) && seen.insert(o.to) {
				todo = append(todo, o.to)
			}
		}
	}
	for i := 0; i < len(todo); i++ {
		room := todo[i]
		follow(w.rules[room])
		for _, o := range w.roomReaders[room] {
			list(o, func(test *formula) bool { return test.place == room })
		}
		for _, p := range n.in(room) {
			if take := w.takes[p.item].in(room); take != nil {
				list(take, (*formula).isHeld)
			}
		}
		if i == len(todo)-1 {
			follow(w.anywhere)
		}
	}
	w.budget.Spend(20 * len(todo))
	if !w.aheadOf(exit.to).rooms.meets(n.region.inside) {
		// This is the last chance, so whatever else is still read comes too.
		for _, h := range w.poolOf(n.state) {
			if n.outlook.wants.reads(h.item) && w.aheadOf(exit.to).items.has(h.item) && listed.insert(h.item) {
				wanted = append(wanted, h.item)
			}
		}
	}
	return wanted
}

// vary queues the other ways to make an attempt that has parted the player from the region.
func (w *winner) vary(a *attempt) {
	n := a.node
	pool := either(n.region.pooling, w.poolOf(n.state), nil)
	matters := slices.ContainsFunc(pool, func(h heap) bool { return n.outlook.wants.reads(h.item) })
	most := w.budget.Threshold(mostBags)
	if matters && !w.isCleanBreak(n, a.op, pool) {
		w.isExhaustive, most = false, min(most, fewBags)
	}
	uses := append([]use{a.use}, a.others...)
	if !a.op.moves() {
		uses = append(w.inEachZone(a.use, n.region.rooms), a.others...)
	}
	for _, u := range uses {
		push := func(st stance) { w.push(&attempt{node: n, use: u, stance: &st, rank: a.rank + 1}, false) }
		if !matters || !u.op.moves() {
			if st, ok := w.firstStance(n, u); ok && (u != a.use || u.room == nowhere && !u.op.moves()) {
				push(st)
			}
			continue
		}
		wanted, bags := w.wantedBeyond(n, u.op), 0
		isAll := w.eachStance(n.state, n.region, u.op, func(least stance) bool {
			for _, st := range w.withDeliveries(n, u, least) {
				w.eachFullBag(n, u.op, st, wanted, 0, func(full stance) bool {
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
func (w *winner) isCleanBreak(n *node, exit *op, pool []heap) bool {
	return exit.moves() && !w.aheadOf(exit.to).rooms.meets(n.region.inside) && !w.awkward.has(exit.to) &&
		!slices.ContainsFunc(pool, func(h heap) bool { return n.outlook.wants.lying.has(h.item) })
}

// withDeliveries returns a stance that can be taken up, and another in which
// items also lie where a later op looks for them, in the rooms that the player is leaving for good.
func (w *winner) withDeliveries(n *node, u use, least stance) (stances []stance) {
	full := stance{least.bag, slices.Clone(least.shown)}
	for _, room := range n.region.rooms {
		for _, o := range w.roomReaders[room] {
			for test := range o.when.tests() {
				if !test.isLying() || test.place != room || w.class[test.item] != pooled || w.aheadOf(u.op.to).rooms.has(room) {
					continue
				}
				left := int(n.held[test.item]) - countIn(full.bag, test.item) - full.laidOut(nowhere, test.item)
				if count := min(left, test.n-full.laidOut(room, test.item)); count > 0 && n.outlook.live.has(o.id) {
					full.shown = append(full.shown, spot{room, test.item, int32(count)})
				}
			}
		}
	}
	w.sortShown(full)
	stances = []stance{least}
	if len(full.shown) > len(least.shown) {
		stances = append(stances, full)
	}
	return slices.DeleteFunc(stances, func(st stance) bool { return !w.grower.canLayOut(w.budget, n.state, st, u.room) })
}

// eachFullBag yields each way to add wanted items from an index on, until none fits any more.
func (w *winner) eachFullBag(n *node, o *op, st stance, wanted []adventure.Item, from int, yield func(stance) bool) bool {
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

// allFit reports whether all of some items can be added to a stance at once.
func (w *winner) allFit(n *node, o *op, st stance, items []adventure.Item) bool {
	for _, item := range items {
		st.bag = raise(st.bag, item, int(n.held[item])-st.laidOut(nowhere, item))
	}
	return w.suits(n.state, o, st)
}
