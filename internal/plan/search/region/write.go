package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// A writer turns a search's steps into ops that the engine can play one after
// another: it adds the walks, and the takes and drops that carry the pool.
type writer struct {
	*view
	budget *budget.Budget
	grower *grower
	router *router
	doors  *polarity   // what the walks ask for
	s      *task.State // just as the engine has it
	played []use
	transport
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
func (v *view) write(b *budget.Budget, start *task.State, steps []step) ([]use, bool) {
	w := &writer{view: v, budget: b, grower: newGrower(v), router: newRouter(v)}
	w.doors = v.polarityOf(slices.Concat(v.into...))
	cares := make([]care, len(steps))
	for b.Err() == nil {
		w.s, w.played = start.Clone(), nil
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
	for o.growth > 0 && w.Load(w.s)+o.growth > w.Capacity && w.dropJunk() {
	}
	if !w.allows(w.s, o) {
		return false
	}
	w.played = append(w.played, use{o, w.s.At})
	o.apply(w.s)
	return true
}

// dropJunk puts down one thing that the search has forgotten, and reports whether there was one.
func (w *writer) dropJunk() bool {
	for i, n := range w.s.Held {
		item := task.Item(i)
		if n > 0 && w.forgettable.Has(item) && !w.isReadDownstream(item) && w.do(w.drops[item].in(w.s.At)) {
			return true
		}
	}
	return false
}

// prepare brings the player to a step's room, in its placement.
func (w *writer) prepare(st step, c care) bool {
	if !w.survey(nil) {
		return st.room == nowhere || w.walkTo(st.room)
	}
	// What opens doors is laid out last, and only once all that is still needed has been brought along.
	isKey := func(p task.Stock) bool { return w.keys.Has(p.Item) }
	for i, p := range st.shown {
		if isKey(p) && !w.bringAll(w.luggage(itemPlacement{st.bag, st.shown[i:]}, c, nowhere), p.Room) {
			return false
		}
		if !w.deliver(p) {
			return false
		}
		w.survey(st.shown[:i+1])
	}
	room, needs := either(st.room == nowhere, w.s.At, st.room), st.bag
	if w.mayStrand(st) {
		needs = w.luggage(itemPlacement{bag: st.bag}, c, room)
	}
	if !w.bringAll(needs, room) || !w.hold(st.bag) {
		return false
	}
	// What else is in the bag may stay there, unless it is in the way, or will be wanted here.
	for _, h := range w.poolOf(w.s) {
		staysBehind := st.parts && (c > shownOnly || w.isLookedFor(h.Item, room))
		for int(w.s.Held[h.Item]) > task.CountIn(st.bag, h.Item) && (staysBehind || !w.allows(w.s, st.op)) {
			if !w.do(w.drops[h.Item].in(room)) {
				return false
			}
		}
	}
	return true
}

// luggage returns all of a placement, and what else of the pool is to be brought to a room.
func (w *writer) luggage(st itemPlacement, c care, room task.Room) []task.ItemCount {
	var needs []task.ItemCount
	for _, h := range w.atDisposal {
		n := task.CountIn(st.bag, h.Item) + st.laidOut(nowhere, h.Item)
		if c == everything && w.reads.reads(h.Item) || c >= keysToo && w.keys.Has(h.Item) || room != nowhere && w.isLookedFor(h.Item, room) {
			n = h.Count
		}
		needs = task.Raise(needs, h.Item, n)
	}
	return needs
}

func (w *writer) isLookedFor(item task.Item, room task.Room) bool {
	return slices.ContainsFunc(w.roomReaders[room], func(o *op) bool {
		return o.when.HasTest(func(test *task.Formula) bool {
			return test.Kind == task.Count && test.Item == item && test.Place == room
		})
	})
}

// walkTo walks with the bag as it is.
func (w *writer) walkTo(room task.Room) bool {
	path, ok := w.router.route(w.budget, w.s, room, nil)
	for _, o := range path {
		ok = ok && w.do(o)
	}
	return ok
}

func (w *writer) isReadDownstream(item task.Item) bool {
	return w.downstreamOf(w.s.At).items.Has(item)
}
