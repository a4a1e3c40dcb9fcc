package astar

import (
	"math"
	"math/bits"

	"github.com/latch/latch/internal/base/intern"
)

// An outline is the game with the drops' rooms forgotten: an item that has been
// dropped can be taken again anywhere. It keeps the bag's limit, which the relaxed
// level loses, and has one state where the search may have hundreds. Its distances
// to a win are a bound, which pays for itself on a hard level.
//
// In this game it is never worse to take an item again, or to drop one, only as
// part of the command that needs it. The distances come from a depth-first
// search with a memo, which goes only as deep as a question needs.
type outline struct {
	*scenes
	known intern.Map[pose, distance]
}

// A pose is a state of the outline.
type pose struct {
	scene, junk int32
	bag         slots
}

// Hash implements [intern.Key].
func (p pose) Hash() uint32 {
	return uint32(intern.Mix(intern.Mix(0, uint64(p.bag)), uint64(p.scene)<<16^uint64(p.junk)))
}

// A distance is what is known of the commands from a pose to a win.
type distance struct{ least, most int32 }

const hopeless = math.MaxInt32 / 2

// newOutline returns nil if the level has no use for one.
func newOutline(x *bestFirst) *outline {
	if !x.lazy || x.weighted {
		return nil
	}
	g := newScenes(x)
	if g == nil {
		return nil
	}
	return &outline{scenes: g}
}

// poseOf returns the pose for one of the search's states, which has these spots.
func (o *outline) poseOf(s *state, spots []uint64) pose {
	id, bag := o.of(s, spots)
	return pose{id, int32(s.junk), bag}
}

// bound returns a number of commands that no win from a pose is shorter than.
// It is above a limit if the outline has no win within that, unless the budget has ended.
func (o *outline) bound(p pose, limit int32) int32 {
	least := o.estimate(p)
	if least > limit {
		return least
	}
	key := pose{p.scene + 1, p.junk, p.bag} // which is never zero
	d := *o.known.At(key)
	if d == (distance{}) {
		d = distance{least, hopeless}
	}
	if d.least > limit || d.most <= limit || !o.search.budget.Spend(25) {
		return d.least
	}
	best := o.bestLink(p, limit)
	if best > limit {
		d.least = best
	} else {
		d.most = limit
	}
	*o.known.At(key) = d
	return d.least
}

// estimate adds to a scene's bound the takes of what has been dropped, and the drops that make room.
func (o *outline) estimate(p pose) int32 {
	s := &o.list[p.scene]
	load := int(p.junk+s.peak) + (p.bag & o.sticky).size()
	return s.left + int32((s.needed&^p.bag).size()+max(0, load-o.Capacity))
}

// bestLink returns the least bound over a pose's links, or the first that is within a limit.
func (o *outline) bestLink(p pose, limit int32) int32 {
	links := o.linksFrom(p.scene)
	best := int32(hopeless)
	for i := 0; i < len(links) && best > limit; i++ {
		best = min(best, o.follow(p, &links[i], limit))
	}
	return best
}

// follow is like bestLink, over the ways to make room for one link.
func (o *outline) follow(p pose, l *link, limit int32) int32 {
	all, spare := p.bag|l.needs, p.bag&^l.needs
	growth := l.gives.size() + int(l.junk) - l.spends.size()
	over := max(0, all.size()+int(p.junk)+max(0, growth)-o.Capacity)
	junked := min(over, int(p.junk))
	cost := int32((l.needs &^ p.bag).size() + over)
	switch {
	case over-junked > spare.size():
		return hopeless
	case l.to == none:
		return cost
	}
	next := pose{l.to, p.junk - int32(junked) + int32(l.junk), all&^l.spends | l.gives}
	return cost + 1 + o.evict(next, spare, over-junked, limit-cost-1)
}

// evict is like bestLink, over the ways to drop n of some slots from a pose.
func (o *outline) evict(p pose, spare slots, n int, limit int32) int32 {
	if n == 0 {
		// What has just become a ghost is junk.
		ghosts := p.bag &^ o.list[p.scene].owned
		return o.bound(pose{p.scene, p.junk + int32(ghosts.size()), p.bag &^ ghosts}, limit)
	}
	best := int32(hopeless)
	for spare.size() >= n && best > limit {
		slot := slots(1) << bits.TrailingZeros64(uint64(spare))
		spare &^= slot
		best = min(best, o.evict(pose{p.scene, p.junk, p.bag &^ slot}, spare, n-1, limit))
	}
	return best
}

func (o *outline) bytes() int64 {
	if o == nil {
		return 0
	}
	return o.scenes.bytes() + o.known.Bytes()
}
