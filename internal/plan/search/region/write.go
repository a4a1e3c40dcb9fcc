package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// A writer turns a search's steps into ops that the engine can play one after
// another: it adds the walks, and the takes and drops that carry the pool.
type writer struct {
	*view
	budget *budget.Budget
	grower *grower
	router *router
	doors  *interests // what the walks ask for
	s      *state     // just as the engine has it
	played []use
	ferry
}

// care is how much of the pool the writer brings to the door before it parts from
// a region. The search takes all of it to lie there, but that is seldom needed.
type care int8

const (
	shownOnly care = iota // what a condition looks for in that room
	keysToo
	everything
)

// write returns the steps from a state as a list that can be played, or false.
func (v *view) write(b *budget.Budget, start *state, steps []step) ([]use, bool) {
	w := &writer{view: v, budget: b, grower: newGrower(v), router: newRouter(v)}
	w.doors = v.interestsOf(slices.Concat(v.into...))
	cares := make([]care, len(steps))
	for b.Err() == nil {
		w.s, w.played = start.clone(), nil
		failed := 0
		for failed < len(steps) && w.perform(steps[failed], cares[failed]) {
			failed++
		}
		if failed == len(steps) {
			return w.played, true
		}
		// Take more care at the last parting where that is possible.
		last := failed
		for last >= 0 && (!w.mayStrand(steps[last]) && len(steps[last].shown) == 0 || cares[last] == everything) {
			last--
		}
		if last < 0 || len(v.pool) == 0 {
			break
		}
		cares[last]++
	}
	return nil, false
}

// mayStrand reports whether what is not at hand during a step may be out of reach after it.
func (w *writer) mayStrand(st step) bool { return st.parts || w.doors.loseBy(st.op) }

func (w *writer) perform(st step, c care) bool {
	for w.reads.emptier && w.dropJunk() {
	}
	if !w.prepare(st, c) || !w.do(st.op) {
		return false
	}
	return st.op.back == nil || w.do(st.op.back)
}

func (w *writer) do(o *op) bool {
	if o == nil || !w.budget.Spend(20) {
		return false
	}
	for o.growth > 0 && w.loadOf(w.s)+o.growth > w.capacity && w.dropJunk() {
	}
	if !w.allows(w.s, o) {
		return false
	}
	w.played = append(w.played, use{o, w.s.at})
	w.s.do(o)
	return true
}

// dropJunk puts down one thing that the search has forgotten, and reports whether there was one.
func (w *writer) dropJunk() bool {
	for i, n := range w.s.held {
		item := adventure.Item(i)
		if n > 0 && w.forgettable.has(item) && !w.isAhead(item) && w.do(w.drops[item].in(w.s.at)) {
			return true
		}
	}
	return false
}

// prepare brings the player to a step's room, in its stance.
func (w *writer) prepare(st step, c care) bool {
	if !w.survey(nil) {
		return st.room == nowhere || w.walkTo(st.room)
	}
	// What opens doors is laid out last, and only once all that is still needed has been brought along.
	isKey := func(p spot) bool { return w.keys.has(p.item) }
	for i, p := range st.shown {
		if isKey(p) && !w.bringAll(w.luggage(stance{st.bag, st.shown[i:]}, c, nowhere), p.room) {
			return false
		}
		if !w.deliver(p) {
			return false
		}
		w.survey(st.shown[:i+1])
	}
	room, needs := either(st.room == nowhere, w.s.at, st.room), st.bag
	if w.mayStrand(st) {
		needs = w.luggage(stance{bag: st.bag}, c, room)
	}
	if !w.bringAll(needs, room) || !w.hold(st.bag) {
		return false
	}
	// What else is in the bag may stay there, unless it is in the way, or will be wanted here.
	for _, h := range w.poolOf(w.s) {
		staysBehind := st.parts && (c > shownOnly || w.isLookedFor(h.item, room))
		for int(w.s.held[h.item]) > countIn(st.bag, h.item) && (staysBehind || !w.allows(w.s, st.op)) {
			if !w.do(w.drops[h.item].in(room)) {
				return false
			}
		}
	}
	return true
}

// luggage returns all of a stance, and what else of the pool is to be brought to a room.
func (w *writer) luggage(st stance, c care, room adventure.Room) []heap {
	var needs []heap
	for _, h := range w.atDisposal {
		n := countIn(st.bag, h.item) + st.laidOut(nowhere, h.item)
		if c == everything && w.reads.reads(h.item) || c >= keysToo && w.keys.has(h.item) || room != nowhere && w.isLookedFor(h.item, room) {
			n = h.count
		}
		needs = raise(needs, h.item, n)
	}
	return needs
}

func (w *writer) isLookedFor(item adventure.Item, room adventure.Room) bool {
	return slices.ContainsFunc(w.roomReaders[room], func(o *op) bool {
		return o.when.hasTest(func(test *formula) bool { return test.kind == has && test.item == item && test.place == room })
	})
}

// walkTo walks with the bag as it is.
func (w *writer) walkTo(room adventure.Room) bool {
	path, ok := w.router.route(w.budget, w.s, room, nil)
	for _, o := range path {
		ok = ok && w.do(o)
	}
	return ok
}

func (w *writer) isAhead(item adventure.Item) bool { return w.aheadOf(w.s.at).items.has(item) }
