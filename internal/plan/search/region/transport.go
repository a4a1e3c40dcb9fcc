package region

import (
	"cmp"
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// A transport is what the writer needs to carry the pool about a region. It walks
// only along links, with their kits in hand, so that it can never strand anything.
type transport struct {
	links map[task.Room][]link
	// atDisposal is the region's pool.
	atDisposal []task.ItemCount
	// reserved items have been laid out, and are not to be touched.
	reserved []task.Stock
	// wanted has what each errand in hand is for, the innermost last.
	wanted [][]task.ItemCount
}

// mostErrands bounds how deep errands may nest: to fetch a key for a door on the way to a key.
const mostErrands = 200

// survey finds the links of the region that the player is in, and reports whether it pools.
func (w *writer) survey(reserved []task.Stock) bool {
	if len(w.pool) == 0 {
		return false
	}
	w.reserved, w.wanted = reserved, nil
	s := w.s.Clone()
	for _, p := range reserved {
		s.Put(p.Room, p.Item, -int(p.Count))
	}
	var links []link
	w.grower.links = &links
	r := w.grower.grow(w.budget, s, nil)
	w.atDisposal = w.poolOf(s)
	w.links = map[task.Room][]link{}
	for _, room := range r.rooms {
		for _, o := range w.rules[room] {
			if w.isOpenWalk(o) && w.zone[o.to] == w.zone[room] {
				w.links[room] = append(w.links[room], link{use: use{o, room}})
			}
		}
	}
	// Of the links for one walk, that with the lightest kit is tried first.
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(w.weigh(a.kit), w.weigh(b.kit)) })
	for _, l := range links {
		w.links[l.room] = append(w.links[l.room], l)
	}
	w.budget.Spend(40 * len(r.rooms))
	return r.pooling
}

// available counts the items in a room that may be taken.
func (w *writer) available(room task.Room, item task.Item) int {
	if take := w.takes[item].in(room); take == nil || !w.Holds(w.s, take.when) {
		return 0
	}
	return w.s.Count(room, item) - itemPlacement{shown: w.reserved}.laidOut(room, item)
}

func (w *writer) atHand(item task.Item) int {
	return int(w.s.Held[item]) + w.available(w.s.At, item)
}

// deliver lays out one stock.
func (w *writer) deliver(p task.Stock) bool {
	need := int(p.Count)
	if !w.bringAll([]task.ItemCount{{Item: p.Item, Count: need}}, p.Room) {
		return false
	}
	for w.available(p.Room, p.Item) < need {
		if !w.do(w.drops[p.Item].in(p.Room)) {
			return false
		}
	}
	return true
}

// bringAll leaves the player in a room, with some items held or lying there.
func (w *writer) bringAll(needs []task.ItemCount, room task.Room) bool {
	w.wanted = append(w.wanted, needs)
	defer func(depth int) { w.wanted = w.wanted[:depth] }(len(w.wanted) - 1)
	if len(w.wanted) > mostErrands {
		return false
	}
	trips := 2
	for _, h := range needs {
		trips += 3*h.Count + 2
	}
	for trip := range trips {
		lacks := func(h task.ItemCount) bool { return int(w.s.Held[h.Item])+w.available(room, h.Item) < h.Count }
		i := slices.IndexFunc(needs, lacks)
		switch {
		case i < 0 && w.s.At == room:
			return true
		case i < 0 || w.isFullOf(needs) && w.s.At != room:
			if !w.travel(nil, func(r task.Room) bool { return r == room }) {
				return false
			}
		default:
			// If things have gone missing on the way before, they are put down first.
			if w.s.At == room && (trip > len(needs) || w.isFullOf(needs)) {
				w.putDown(needs)
			}
			if !w.fetch(needs[i].Item, room, trip > len(needs)) {
				return false
			}
		}
	}
	return false
}

// isFullOf reports whether the bag holds so much of what is needed that one more errand might not fit.
func (w *writer) isFullOf(needs []task.ItemCount) bool {
	load := w.trackedLoad(w.s)
	for _, h := range needs {
		load += min(h.Count, int(w.s.Held[h.Item])) * w.weight[h.Item]
	}
	return w.tight && load > w.trackedLoad(w.s) && load+2*w.spare > w.Capacity
}

func (w *writer) putDown(items []task.ItemCount) {
	for _, h := range items {
		for w.do(w.drops[h.Item].in(w.s.At)) {
		}
	}
}

// fetch takes one more of an item from the nearest room but home. If it is to go all the way, it brings it there.
func (w *writer) fetch(item task.Item, home task.Room, allTheWay bool) bool {
	if !w.travel(nil, func(r task.Room) bool { return r != home && w.available(r, item) > 0 }) {
		return false
	}
	if w.available(w.s.At, item) == 0 {
		return true // it has been picked up for a kit on the way
	}
	if !w.makeRoom(w.weight[item], nil) || !w.do(w.takes[item].in(w.s.At)) {
		return false
	}
	return !allTheWay || w.travel([]task.ItemCount{{Item: item, Count: 1}}, func(r task.Room) bool { return r == home })
}

// travel goes to the nearest room that matches, with some cargo.
func (w *writer) travel(cargo []task.ItemCount, matches func(task.Room) bool) bool {
	path, ok := w.plot(matches)
	for i, l := range path {
		needs := cargo
		for _, h := range l.kit {
			needs = task.Raise(needs, h.Item, h.Count)
		}
		w.stockUp(needs, path[i+1:])
		isAtHand := !slices.ContainsFunc(needs, func(h task.ItemCount) bool { return w.atHand(h.Item) < h.Count })
		if !isAtHand && !w.bringAll(needs, l.room) || !w.hold(needs) || !w.do(l.op) {
			return false
		}
	}
	return ok
}

// stockUp takes what lies here and is in a kit further on, as long as that pushes out nothing that is wanted.
func (w *writer) stockUp(needs []task.ItemCount, path []link) {
	for _, l := range path {
		for _, h := range l.kit {
			if more := task.Raise(needs, h.Item, h.Count); w.atHand(h.Item) >= h.Count && w.trackedLoad(w.s)+w.weigh(more)+w.spare <= w.Capacity {
				needs = more
			}
		}
	}
	w.budget.Spend(len(path))
	w.hold(slices.DeleteFunc(slices.Clone(needs), func(h task.ItemCount) bool { return w.atHand(h.Item) < h.Count }))
}

// plot returns links to a room that matches. It uses a link only once the items of its kit have been come across.
func (w *writer) plot(matches func(task.Room) bool) (path []link, ok bool) {
	found := slices.Clone(w.s.Held)
	arrival := map[task.Room]link{w.s.At: {}}
	todo := []task.Room{w.s.At}
	var shut []link
	follow := func(links []link) {
		for _, l := range links {
			if _, seen := arrival[l.op.to]; seen {
				continue
			}
			if slices.ContainsFunc(l.kit, func(h task.ItemCount) bool { return int(found[h.Item]) < h.Count }) {
				shut = append(shut, l)
			} else {
				arrival[l.op.to], todo = l, append(todo, l.op.to)
			}
		}
	}
	for i := 0; i < len(todo) && w.budget.Spend(20); i++ {
		room := todo[i]
		if matches(room) {
			for ; room != w.s.At; room = arrival[room].room {
				path = append(path, arrival[room])
			}
			slices.Reverse(path)
			return path, true
		}
		for _, p := range w.s.In(room) {
			found[p.Item] += int32(w.available(room, p.Item))
		}
		follow(w.linksFrom(room))
		if i == len(todo)-1 {
			again := shut
			shut = nil
			follow(again)
		}
	}
	return nil, false
}

func (w *writer) linksFrom(room task.Room) []link {
	links := slices.Clip(w.links[room])
	for _, l := range w.links[nowhere] {
		if l.among.Has(room) {
			l.room = room
			links = append(links, l)
		}
	}
	for _, o := range w.anywhere {
		if w.isOpenWalk(o) && w.zone[o.to] == w.zone[room] {
			links = append(links, link{use: use{o, room}})
		}
	}
	return links
}

// hold takes items that lie here, until the bag has all of some items.
func (w *writer) hold(items []task.ItemCount) bool {
	for _, h := range items {
		for int(w.s.Held[h.Item]) < h.Count {
			if w.available(w.s.At, h.Item) == 0 || !w.makeRoom(w.weight[h.Item], items) || !w.do(w.takes[h.Item].in(w.s.At)) {
				return false
			}
		}
	}
	return true
}

// makeRoom drops the least wanted things until a weight fits, and keeps some items.
func (w *writer) makeRoom(weight int, keep []task.ItemCount) bool {
	for w.Load(w.s)+weight > w.Capacity {
		if w.dropJunk() {
			continue
		}
		least, leastWish := task.Item(-1), 0
		for _, h := range w.poolOf(w.s) {
			wish := w.wishFor(h)
			if h.Count > task.CountIn(keep, h.Item) && w.weight[h.Item] > 0 && (least < 0 || wish < leastWish) {
				least, leastWish = h.Item, wish
			}
		}
		if least < 0 || !w.do(w.drops[least].in(w.s.At)) {
			return false
		}
	}
	return true
}

// wishFor rates keeping all of an item: most if the innermost errand is for it, and next if it is a key.
func (w *writer) wishFor(held task.ItemCount) int {
	for depth, needs := range slices.Backward(w.wanted) {
		if task.CountIn(needs, held.Item) >= held.Count {
			return 2 + depth
		}
	}
	return either(w.keys.Has(held.Item), 1, 0)
}
