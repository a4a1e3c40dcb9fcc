package astar

import (
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// ShortestByOutline is like [Shortest], but asks the outline about every state.
func ShortestByOutline(b *budget.Budget, start *adventure.State, mostCopies int) (r Result, err error) {
	q := question{start: start, thresholds: thresholdsOf(b)}
	q.outlineAfter, q.mostCopies = 0, mostCopies
	x := newSearch(q, false)
	r.Commands, r.Found, err = x.win(b, snapshotOf(start))
	r.Bound = x.bound
	return r, err
}

// ShortestWithoutOutline is like [Shortest], but never makes one.
func ShortestWithoutOutline(b *budget.Budget, start *adventure.State) (r Result, err error) {
	x := newSearch(question{start: start, thresholds: thresholdsOf(b)}, false)
	x.isHard = true
	r.Commands, r.Found, err = x.win(b, snapshotOf(start))
	return r, err
}

// OutlineFrom returns the outline's bound, under a limit, for any state that start leads to. It returns nil if there is no outline.
func OutlineFrom(b *budget.Budget, start *adventure.State, mostCopies int) func(s *adventure.State, limit int) int {
	q := question{start: start, roaming: true, thresholds: thresholdsOf(b)}
	q.mostCopies = mostCopies
	x := newSearch(q, false)
	x.budget = b
	o := newOutline(x)
	if o == nil {
		return nil
	}
	return func(real *adventure.State, limit int) int {
		s := x.load(snapshotOf(real))
		return int(o.bound(o.poseOf(s, x.spots.at(s.placed)), int32(limit)))
	}
}
