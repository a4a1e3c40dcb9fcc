package astar

import (
	"math"
	"math/bits"

	"github.com/latch/latch/internal/base/intern"
)

// An abstraction is the task with the drops' rooms forgotten: an item that has been dropped can be taken again anywhere.
// It keeps the bag's limit, which the delete relaxation loses, and has one state where the search may have hundreds.
// Its goal distances are an admissible heuristic, which pays for itself on a hard level.
//
// Here it is never worse to take an item again, or to drop one, only as part of the command that needs it. The distances
// are found on demand by a bounded depth-first search with a memo, as in Hierarchical IDA* (Holte et al., 2005).
type abstraction struct {
	*projection
	known intern.Map[abstractState, distance]
}

// An abstractState is a state of the abstraction.
type abstractState struct {
	image, junk int32
	bag         slots
}

// Hash implements [intern.Key].
func (p abstractState) Hash() uint32 {
	return uint32(intern.Mix(intern.Mix(0, uint64(p.bag)), uint64(p.image)<<16^uint64(p.junk)))
}

// A distance is what is known of the commands from an abstract state to a win.
type distance struct{ least, most int32 }

const infinity = math.MaxInt32 / 2

// newAbstraction returns nil if the level has no use for one.
func newAbstraction(x *bestFirst) *abstraction {
	if !x.lazy || x.weighted {
		return nil
	}
	g := newProjection(x)
	if g == nil {
		return nil
	}
	return &abstraction{projection: g}
}

// abstract returns the abstract state for one of the search's states, which has these spots.
func (o *abstraction) abstract(s *state, spots []uint64) abstractState {
	id, bag := o.of(s, spots)
	return abstractState{id, int32(s.junk), bag}
}

// bound returns a number of commands that no win from an abstract state is shorter than.
// It is above a limit if the abstraction has no win within that, unless the budget has ended.
func (o *abstraction) bound(p abstractState, limit int32) int32 {
	least := o.estimate(p)
	if least > limit {
		return least
	}
	key := abstractState{p.image + 1, p.junk, p.bag} // which is never zero
	d := *o.known.At(key)
	if d == (distance{}) {
		d = distance{least, infinity}
	}
	if d.least > limit || d.most <= limit || !o.search.budget.Spend(25) {
		return d.least
	}
	best := o.bestTransition(p, limit)
	if best > limit {
		d.least = best
	} else {
		d.most = limit
	}
	*o.known.At(key) = d
	return d.least
}

// estimate adds to an image's bound the takes of what has been dropped, and the drops that make room.
func (o *abstraction) estimate(p abstractState) int32 {
	s := &o.list[p.image]
	load := int(p.junk+s.peak) + (p.bag & o.kept).size()
	return s.left + int32((s.needed&^p.bag).size()+max(0, load-o.Capacity))
}

// bestTransition returns the least bound over an abstract state's transitions, or the first that is within a limit.
func (o *abstraction) bestTransition(p abstractState, limit int32) int32 {
	transitions := o.transitionsFrom(p.image)
	best := int32(infinity)
	for i := 0; i < len(transitions) && best > limit; i++ {
		best = min(best, o.follow(p, &transitions[i], limit))
	}
	return best
}

// follow is like bestTransition, over the ways to make room for one transition.
func (o *abstraction) follow(p abstractState, l *transition, limit int32) int32 {
	all, spare := p.bag|l.needs, p.bag&^l.needs
	growth := l.gives.size() + int(l.junk) - l.spends.size()
	over := max(0, all.size()+int(p.junk)+max(0, growth)-o.Capacity)
	junked := min(over, int(p.junk))
	cost := int32((l.needs &^ p.bag).size() + over)
	switch {
	case over-junked > spare.size():
		return infinity
	case l.to == none:
		return cost
	}
	next := abstractState{l.to, p.junk - int32(junked) + int32(l.junk), all&^l.spends | l.gives}
	return cost + 1 + o.evict(next, spare, over-junked, limit-cost-1)
}

// evict is like bestTransition, over the ways to drop n of some slots from an abstract state.
func (o *abstraction) evict(p abstractState, spare slots, n int, limit int32) int32 {
	if n == 0 {
		// What has just been retired is junk.
		retired := p.bag &^ o.list[p.image].owned
		return o.bound(abstractState{p.image, p.junk + int32(retired.size()), p.bag &^ retired}, limit)
	}
	best := int32(infinity)
	for spare.size() >= n && best > limit {
		slot := slots(1) << bits.TrailingZeros64(uint64(spare))
		spare &^= slot
		best = min(best, o.evict(abstractState{p.image, p.junk, p.bag &^ slot}, spare, n-1, limit))
	}
	return best
}

func (o *abstraction) bytes() int64 {
	if o == nil {
		return 0
	}
	return o.projection.bytes() + o.known.Bytes()
}
