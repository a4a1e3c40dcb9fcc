package corridor

import (
	"math"

	"github.com/latch/latch/internal/base/intern"
)

// An abstraction is the task with the drops' rooms forgotten: an item that has been moved can
// be taken anywhere. It keeps the bag's limit, and its goal distances are admissible.
//
// Here it is never worse to take an item again only when it is needed, or to enter
// a room only for what has lain there from the start. With those as parts of the move that they
// serve, every move makes progress. So the distances come from a depth-first search with a memo,
// which goes only as deep as the question needs.
type abstraction struct {
	*layered
	isUsed bool
	known  intern.Map[core, distance]
}

// A distance is what is known of the commands from a core to a win.
type distance struct {
	least   int16 // 0 if nothing is known
	isExact bool
}

const infinity = math.MaxInt16 / 2

// bound returns a number of commands that no win from a state is shorter than, or at least [infinity].
// It takes no trouble to raise its answer once that is above a limit.
func (o *abstraction) bound(s *state, limit int) int {
	n, ok := o.landmarksOf(s)
	if !ok {
		return infinity
	}
	least := o.heuristic(s, &n)
	if least > limit || !o.isUsed {
		return least
	}
	// The abstraction never enters a room that has only moved items, so such visits can be added.
	c := o.coreOf(s)
	n.rooms = 0
	for _, room := range o.rooms {
		if o.unmoved(c, room) != 0 || room == o.goalRoom {
			n.rooms |= 1 << room
		}
	}
	extra := o.visits(s, &n)
	return max(least, extra+o.distance(c, limit-extra))
}

func (o *abstraction) unmoved(c core, room int) itemSet {
	return o.start.lies[room] & c.items &^ c.moved
}

// distance returns the commands from a core to a win, or any lower bound on them that is above a limit.
func (o *abstraction) distance(c core, limit int) int {
	if room := int(c.room) - 1; o.unmoved(c, room) == 0 && room != o.goalRoom {
		c.room = nowhere
	}
	if c.moved.covers(o.goal) && (o.goalRoom == anywhere || o.goalRoom == int(c.room)-1) {
		return (o.goal &^ c.held).size()
	}
	o.work += 8
	known := o.known.At(c)
	if known.least == 0 {
		known.least = int16(o.estimate(c))
	}
	if known.isExact || int(known.least) > limit || !o.spend() {
		return int(known.least)
	}
	ch := choice{abstraction: o, best: infinity, least: int(known.least), limit: limit}
	ch.explore(c)
	least := max(ch.best, ch.least)
	*o.known.At(c) = distance{int16(least), least <= limit}
	return least
}

// nowhere is a core's room when it makes no difference.
const nowhere = mostRooms + 1

// estimate is [model.heuristic] for a core.
func (o *abstraction) estimate(c core) int {
	o.work += 15
	s := state{held: c.held, at: uint8(c.room - 1)}
	for _, room := range o.rooms {
		s.lies[room] = o.unmoved(c, room)
	}
	s.lies[s.at] |= c.moved
	if n, ok := o.landmarksOf(&s); ok {
		return o.heuristic(&s, &n)
	}
	return infinity
}

// A choice is the best of the moves from one core so far.
type choice struct {
	*abstraction
	best  int
	least int // nothing better is possible
	limit int
}

// explore tries each move from a core.
func (ch *choice) explore(c core) {
	for i := range ch.recipes {
		if r := &ch.recipes[i]; ch.eager&r.gives != 0 && c.held.covers(r.needs) {
			ch.try(c.after(r), 1)
			return
		}
	}
	ch.act(c, 0)
	for _, room := range ch.rooms {
		if room == int(c.room)-1 || ch.unmoved(c, room) == 0 && room != ch.goalRoom || !c.moved.covers(ch.keys[room]) {
			continue
		}
		for there, cost := range ch.gather(c, ch.keys[room]) {
			there.room = uint32(room) + 1
			if room == ch.goalRoom && c.moved.covers(ch.goal) {
				ch.try(there, cost+1)
			} else {
				ch.act(there, cost+1)
			}
		}
	}
}

// act tries each combine and each first take of an item, from a core that it has cost something to reach.
func (ch *choice) act(c core, cost int) {
	for i := range ch.recipes {
		if r := &ch.recipes[i]; c.moved.covers(r.needs) {
			for ready, more := range ch.gather(c, r.needs) {
				ch.try(ready.after(r), cost+more+1)
			}
		}
	}
	for item := range ch.unmoved(c, int(c.room)-1).each() {
		for next, more := range ch.gather(c, item) {
			next.moved |= item
			ch.try(next, cost+more)
		}
	}
}

func (ch *choice) try(next core, cost int) {
	if ch.best > ch.least {
		ch.best = min(ch.best, cost+ch.distance(next, min(ch.limit, ch.best-1)-cost))
	}
}

// after returns the core that a recipe leads to.
func (c core) after(r *recipe) core {
	return core{c.held&^r.spends | r.gives, c.items&^r.spends | r.gives, c.moved&^r.spends | r.gives, c.room}
}

// gather yields each way to come to hold some items, with its price in takes and drops.
func (o *abstraction) gather(c core, items itemSet) func(func(core, int) bool) {
	return func(yield func(core, int) bool) {
		all, spare := c.held|items, c.held&^items
		over := all.size() - o.capacity
		price := (items &^ c.held).size() + max(0, over)
		if over <= 0 {
			c.held = all
			yield(c, price)
			return
		}
		for evicted := spare; evicted != 0; evicted = (evicted - 1) & spare {
			c.held = all &^ evicted
			if evicted.size() == over && !yield(c, price) {
				return
			}
		}
	}
}

// findEager returns what the recipes give that need no tool, and spend only items with no other use.
func (l *model) findEager() (eager itemSet) {
	used, usedTwice := l.allKeys, l.allKeys
	for _, r := range l.recipes {
		used, usedTwice = used|r.needs, usedTwice|used&r.needs
	}
	for _, r := range l.recipes {
		if r.needs == r.spends && r.needs&usedTwice == 0 {
			eager |= r.gives
		}
	}
	return eager
}
