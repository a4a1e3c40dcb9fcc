package region

import (
	"cmp"
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A ferry is what the writer needs to carry the pool about a region. It walks
// only along links, with their kits in hand, so that it can never strand anything.
type ferry struct {
	links map[adventure.Room][]link
	// atDisposal is the region's pool.
	atDisposal []heap
	// reserved items have been laid out, and are not to be touched.
	reserved []spot
	// wanted has what each errand in hand is for, the innermost last.
	wanted [][]heap
}

// mostErrands bounds how deep errands may nest: to fetch a key for a door on the way to a key.
const mostErrands = 200

// survey finds the links of the region that the player is in, and reports whether it pools.
func (w *writer) survey(reserved []spot) bool {
	if len(w.pool) == 0 {
		return false
	}
	w.reserved, w.wanted = reserved, nil
	s := w.s.clone()
	for _, p := range reserved {
		s.put(p.room, p.item, -int(p.count))
	}
	var links []link
	w.grower.links = &links
	r := w.grower.grow(w.budget, s, nil)
	w.atDisposal = w.poolOf(s)
	w.links = map[adventure.Room][]link{}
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
func (w *writer) available(room adventure.Room, item adventure.Item) int {
	if take := w.takes[item].in(room); take == nil || !w.meets(w.s, take.when) {
		return 0
	}
	return w.s.count(room, item) - stance{shown: w.reserved}.laidOut(room, item)
}

func (w *writer) atHand(item adventure.Item) int {
	return int(w.s.held[item]) + w.available(w.s.at, item)
}

// deliver lays out one spot.
func (w *writer) deliver(p spot) bool {
	need := int(p.count)
	if !w.bringAll([]heap{{p.item, need}}, p.room) {
		return false
	}
	for w.available(p.room, p.item) < need {
		if !w.do(w.drops[p.item].in(p.room)) {
			return false
		}
	}
	return true
}

// bringAll leaves the player in a room, with some items held or lying there.
func (w *writer) bringAll(needs []heap, room adventure.Room) bool {
	w.wanted = append(w.wanted, needs)
	defer func(depth int) { w.wanted = w.wanted[:depth] }(len(w.wanted) - 1)
	if len(w.wanted) > mostErrands {
		return false
	}
	trips := 2
	for _, h := range needs {
		trips += 3*h.count + 2
	}
	for trip := range trips {
		lacks := func(h heap) bool { return int(w.s.held[h.item])+w.available(room, h.item) < h.count }
		i := slices.IndexFunc(needs, lacks)
		switch {
		case i < 0 && w.s.at == room:
			return true
		case i < 0 || w.isFullOf(needs) && w.s.at != room:
			if !w.travel(nil, func(r adventure.Room) bool { return r == room }) {
				return false
			}
		default:
			// If things have gone missing on the way before, they are put down first.
			if w.s.at == room && (trip > len(needs) || w.isFullOf(needs)) {
				w.putDown(needs)
			}
			if !w.fetch(needs[i].item, room, trip > len(needs)) {
				return false
			}
		}
	}
	return false
}

// isFullOf reports whether the bag holds so much of what is needed that one more errand might not fit.
func (w *writer) isFullOf(needs []heap) bool {
	load := w.trackedLoad(w.s)
	for _, h := range needs {
		load += min(h.count, int(w.s.held[h.item])) * w.weight[h.item]
	}
	return w.tight && load > w.trackedLoad(w.s) && load+2*w.spare > w.capacity
}

func (w *writer) putDown(heaps []heap) {
	for _, h := range heaps {
		for w.do(w.drops[h.item].in(w.s.at)) {
		}
	}
}

// fetch takes one more of an item from the nearest room but home. If it is to go all the way, it brings it there.
func (w *writer) fetch(item adventure.Item, home adventure.Room, allTheWay bool) bool {
	if !w.travel(nil, func(r adventure.Room) bool { return r != home && w.available(r, item) > 0 }) {
		return false
	}
	if w.available(w.s.at, item) == 0 {
		return true // it has been picked up for a kit on the way
	}
	if !w.makeRoom(w.weight[item], nil) || !w.do(w.takes[item].in(w.s.at)) {
		return false
	}
	return !allTheWay || w.travel([]heap{{item, 1}}, func(r adventure.Room) bool { return r == home })
}

// travel goes to the nearest room that matches, with some cargo.
func (w *writer) travel(cargo []heap, matches func(adventure.Room) bool) bool {
	path, ok := w.plot(matches)
	for i, l := range path {
		needs := cargo
		for _, h := range l.kit {
			needs = raise(needs, h.item, h.count)
		}
		w.stockUp(needs, path[i+1:])
		isAtHand := !slices.ContainsFunc(needs, func(h heap) bool { return w.atHand(h.item) < h.count })
		if !isAtHand && !w.bringAll(needs, l.room) || !w.hold(needs) || !w.do(l.op) {
			return false
		}
	}
	return ok
}

// stockUp takes what lies here and is in a kit further on, as long as that pushes out nothing that is wanted.
func (w *writer) stockUp(needs []heap, path []link) {
	for _, l := range path {
		for _, h := range l.kit {
			if more := raise(needs, h.item, h.count); w.atHand(h.item) >= h.count && w.trackedLoad(w.s)+w.weigh(more)+w.spare <= w.capacity {
				needs = more
			}
		}
	}
	w.budget.Spend(len(path))
	w.hold(slices.DeleteFunc(slices.Clone(needs), func(h heap) bool { return w.atHand(h.item) < h.count }))
}

// plot returns links to a room that matches. It uses a link only once the items of its kit have been come across.
func (w *writer) plot(matches func(adventure.Room) bool) (path []link, ok bool) {
	found := slices.Clone(w.s.held)
	arrival := map[adventure.Room]link{w.s.at: {}}
	todo := []adventure.Room{w.s.at}
	var shut []link
	follow := func(links []link) {
		for _, l := range links {
			if _, seen := arrival[l.op.to]; seen {
				continue
			}
			if slices.ContainsFunc(l.kit, func(h heap) bool { return int(found[h.item]) < h.count }) {
				shut = append(shut, l)
			} else {
				arrival[l.op.to], todo = l, append(todo, l.op.to)
			}
		}
	}
	for i := 0; i < len(todo) && w.budget.Spend(20); i++ {
		room := todo[i]
		if matches(room) {
			for ; room != w.s.at; room = arrival[room].room {
				path = append(path, arrival[room])
			}
			slices.Reverse(path)
			return path, true
		}
		for _, p := range w.s.in(room) {
			found[p.item] += int32(w.available(room, p.item))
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

func (w *writer) linksFrom(room adventure.Room) []link {
	links := slices.Clip(w.links[room])
	for _, l := range w.links[nowhere] {
		if l.among.has(room) {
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

// hold takes items that lie here, until the bag has all of some heaps.
func (w *writer) hold(heaps []heap) bool {
	for _, h := range heaps {
		for int(w.s.held[h.item]) < h.count {
			if w.available(w.s.at, h.item) == 0 || !w.makeRoom(w.weight[h.item], heaps) || !w.do(w.takes[h.item].in(w.s.at)) {
				return false
			}
		}
	}
	return true
}

// makeRoom drops the least wanted things until a weight fits, and keeps some heaps.
func (w *writer) makeRoom(weight int, keep []heap) bool {
	for w.loadOf(w.s)+weight > w.capacity {
		if w.dropJunk() {
			continue
		}
		least, leastWish := adventure.Item(-1), 0
		for _, h := range w.poolOf(w.s) {
			wish := w.wishFor(h)
			if h.count > countIn(keep, h.item) && w.weight[h.item] > 0 && (least < 0 || wish < leastWish) {
				least, leastWish = h.item, wish
			}
		}
		if least < 0 || !w.do(w.drops[least].in(w.s.at)) {
			return false
		}
	}
	return true
}

// wishFor rates keeping all of a heap: most if the innermost errand is for it, and next if it is a key.
func (w *writer) wishFor(held heap) int {
	for depth, needs := range slices.Backward(w.wanted) {
		if countIn(needs, held.item) >= held.count {
			return 2 + depth
		}
	}
	return either(w.keys.has(held.item), 1, 0)
}
