package astar

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// An estimate is an admissible heuristic for a state, in additive parts: no command counts in two of them.
type estimate struct {
	needed  labels // the landmarks: facts that every win makes true, or uses
	actions int32  // takes, combines, actions, and drops that a condition asks for
	drops   int32  // drops that make room
	relaxed int32  // its relaxed state, for the route heuristic

	// At some time in every win, the bag would hold peak more things than those that nothing spends
	// and that it has now, if nothing were dropped.
	peak int32
}

// landmarks is the landmark heuristic. Each fact carries the set of those that come before it on every way to make it true:
// a union over what one operator needs, and an intersection over the operators. That is iterated until nothing shrinks
// (Zhu and Givan, 2003; Keyder, Richter and Helmert, 2010). Costs are partitioned uniformly (Karpas and Domshlak, 2009).
type landmarks struct {
	*relaxation
	before  []labels
	reached []bool
	queued  []bool
	todo    []fact
	demand  []int
	work    int // of the last estimate

	retirable []task.Item // those that can be retired
	wanted    []task.Item // those that matter
	others    []fact      // the facts that cost something, items and rooms aside
	spenders  []spender
	kept      labels // holding what leaves the bag only by a drop that is not in actions
}

type spender struct {
	*rule
	used fact
	load int // what it spends, which is in the bag until it is used, less what it gives, which is not
}

func newLandmarks(x *relaxation) *landmarks {
	n := len(x.label)
	e := &landmarks{relaxation: x, before: make([]labels, n), reached: make([]bool, n), queued: make([]bool, n), demand: make([]int, len(x.items))}
	for i, it := range x.items {
		item := task.Item(i)
		if it.relevant {
			e.wanted = append(e.wanted, item)
		}
		if it.retiredBit > 0 {
			e.retirable = append(e.retirable, item)
		}
		if e.isKept(item) {
			e.kept.add(&x.label[x.has(item)])
		}
	}
	for f := x.is(0, false); int(f) < n; f++ {
		if x.share[f] > 0 && x.label[f] != (labels{}) {
			e.others = append(e.others, f)
		}
	}
	for _, r := range slices.Concat(x.rules, x.triggers) {
		if used, ok := x.used[r]; ok {
			s := spender{rule: r, used: used}
			for _, c := range r.spends {
				s.load += c.Count * x.items[c.Item].weight
			}
			for _, c := range r.gives {
				if e.isKept(c.Item) {
					s.load--
				}
			}
			e.spenders = append(e.spenders, s)
		}
	}
	return e
}

func (e *landmarks) isKept(item task.Item) bool {
	it := &e.items[item]
	return !it.spent && it.sought == nil && it.weight > 0
}

func (e *landmarks) reach(f fact, before *labels) {
	old := &e.before[f]
	if !e.reached[f] {
		e.reached[f], *old = true, *before
	} else if !before.covers(old) {
		old[0], old[1], old[2], old[3] = old[0]&before[0], old[1]&before[1], old[2]&before[2], old[3]&before[3]
	} else {
		return
	}
	if !e.queued[f] {
		e.queued[f], e.todo = true, append(e.todo, f)
	}
}

func (e *landmarks) fire(o *relaxedOp) {
	e.work += 2
	before := o.label
	for _, f := range o.facts {
		if !e.reached[f] {
			return
		}
		before.add(&e.before[f])
	}
	for _, f := range o.adds {
		e.reach(f, &before)
	}
}

// propagate works out the landmarks of each fact that can be reached from a state.
func (e *landmarks) propagate(s *state, spots []uint64) {
	clear(e.reached)
	e.todo, e.work = e.todo[:0], len(e.flags)+len(e.spenders)+len(e.wanted)*(2+s.held/8)
	e.reach(e.in(s.at), &labels{})
	e.trueIn(s, spots, func(f fact) { e.reach(f, &e.label[f]) })
	for _, item := range e.retirable {
		if e.isRetired(s, item) {
			e.reach(e.has(item), &labels{})
		}
	}
	for _, i := range e.always {
		e.fire(&e.ops[i])
	}
	for i := 0; i < len(e.todo); i++ {
		f := e.todo[i]
		e.queued[f], e.work = false, e.work+3
		for _, reader := range e.readers[f] {
			e.fire(&e.ops[reader])
		}
		if int(f) >= len(e.rooms) {
			continue
		}
		for _, there := range lying(spots, task.Room(f)) {
			_, item := unspot(there)
			e.reach(e.beside(item), &e.before[f])
		}
		for _, t := range s.loose() {
			if t.rooms&e.rooms[f].bit != 0 {
				e.reach(e.beside(t.item), &e.before[f])
			}
		}
	}
}

// estimate reports false if no win is left.
func (e *landmarks) estimate(s *state, spots []uint64) (est estimate, ok bool) {
	if e.propagate(s, spots); !e.reached[e.won] {
		return est, false
	}
	est.needed = e.before[e.won]
	var now labels
	e.trueIn(s, spots, func(f fact) { now.add(&e.label[f]) })
	shares := e.gains(s, &est)
	for _, f := range e.others {
		if est.needed.meets(&e.label[f]) && !now.meets(&e.label[f]) {
			shares += e.share[f]
		}
	}
	est.actions = int32((shares + whole - 1) / whole)
	if e.canFill && !e.weighted {
		e.findPeak(&est, &now)
		est.drops = max(0, int32(e.unspent(s)-e.Capacity)+est.peak)
	}
	return est, true
}

// needsItem reports whether holding an item is a landmark.
func (e *landmarks) needsItem(est *estimate, item task.Item) bool {
	return est.needed.meets(&e.label[e.has(item)])
}

// gains returns the cost of coming by the items that are needed.
func (e *landmarks) gains(s *state, est *estimate) (shares int) {
	for _, item := range e.wanted {
		e.demand[item] = 0
	}
	for _, sp := range e.spenders {
		if est.needed.meets(&e.label[sp.used]) {
			for _, c := range sp.spends {
				e.demand[c.Item] += c.Count
			}
		}
	}
	for _, item := range e.wanted {
		if e.needsItem(est, item) && !e.isRetired(s, item) {
			shares += max(0, max(1, e.demand[item])-e.count(s, item)) * e.share[e.has(item)]
		}
	}
	return shares
}

// unspent returns how many things in the bag will leave it only by a drop.
func (e *landmarks) unspent(s *state) int {
	unspent := s.junk
	for _, t := range s.bag() {
		if e.isKept(t.item) {
			unspent++
		}
	}
	return unspent
}

// findPeak finds when the bag is fullest: at the win, or when a needed rule is
// used. The items that nothing spends, and that have come before, must fit then.
func (e *landmarks) findPeak(est *estimate, now *labels) {
	coming := labels{0, e.kept[1] &^ now[1], e.kept[2] &^ now[2], e.kept[3] &^ now[3]}
	est.peak = int32(est.needed.count(&coming))
	for _, sp := range e.spenders {
		if est.needed.meets(&e.label[sp.used]) {
			est.peak = max(est.peak, int32(e.before[sp.used].count(&coming)+sp.load))
		}
	}
}
