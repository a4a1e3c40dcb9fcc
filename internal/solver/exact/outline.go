package exact

import (
	"math"

	"github.com/latch/latch/engine/adventure"
)

// An outline is the game with the drops' rooms forgotten: a loose item can be
// taken anywhere. It keeps the bag's limit, which the relaxed level loses, and
// has one state for each core, where the search may have hundreds. Its exact
// distances to a win are a bound, which pays for itself on a hard level.
type outline struct {
	mover
	estimator *estimator
	check     func() error
	distance  []int32 // by core
	first     int32   // the first core whose distance is not known yet
	heads     []int32 // from there on, by core
	edges     []outlineEdge
	open      queue
	from      int32
	current   state
	probe     state
	needed    labels
}

// An outlineEdge is a move into a core. Those into one core form a list.
type outlineEdge struct{ from, next, cost int32 }

const hopeless = math.MaxInt32 / 2

func newOutline(m *model, e *estimator) *outline {
	blurred := *m
	blurred.blurred = true
	o := &outline{estimator: e}
	o.model, o.visit = &blurred, o.reach
	return o
}

// bound returns the distance to a win from a state whose spots are these.
// It maps all that the state leads to that is new, and then works back from what is known.
func (o *outline) bound(s *state, spots []uint64) (int32, error) {
	o.probe.set(s)
	o.probe.placed, _ = o.spots.intern(spots)
	first, isNew := o.pack(&o.probe)
	if !isNew {
		return o.distance[first], nil
	}
	o.first, o.edges, o.heads = first, o.edges[:0], append(o.heads[:0], none)
	o.distance = append(o.distance, hopeless)
	for o.from = first; int(o.from) < len(o.distance); o.from++ {
		if err := o.check(); err != nil {
			return 0, err
		}
		o.explore()
	}
	for core := first; int(core) < len(o.distance); core++ {
		if o.distance[core] < hopeless {
			o.open.push(uint64(o.distance[core])<<32 | uint64(core))
		}
	}
	for len(o.open) > 0 {
		top := o.open.pop()
		distance, core := int32(top>>32), int32(top)
		for i := o.heads[core-first]; i != none && distance == o.distance[core]; i = o.edges[i].next {
			if e := o.edges[i]; distance+e.cost < o.distance[e.from] {
				o.distance[e.from] = distance + e.cost
				o.open.push(uint64(distance+e.cost)<<32 | uint64(e.from))
			}
		}
	}
	return o.distance[first], nil
}

func (o *outline) explore() {
	s := &o.current
	o.unpack(s, o.from, nil)
	for i, t := range s.tokens {
		s.tokens[i].rooms = o.here(s, t.item)
	}
	if est, ok := o.estimator.estimate(s, o.spots.at(s.placed)); ok {
		o.needed = est.needed
		o.expand(s, adventure.NoRoom, o.isNeeded)
	}
}

func (o *outline) isNeeded(r *rule, item adventure.Item) bool {
	return o.estimator.isNeeded(&o.needed, r, item)
}

func (o *outline) reach(s *state, mv *move) {
	cost := int32(mv.cost())
	if o.meets(s, &o.level.Lose) {
		return
	} else if o.meets(s, &o.goal) {
		o.distance[o.from] = min(o.distance[o.from], cost)
		return
	}
	core, isNew := o.pack(s)
	if isNew {
		o.distance, o.heads = append(o.distance, hopeless), append(o.heads, none)
	}
	if core < o.first {
		o.distance[o.from] = min(o.distance[o.from], cost+o.distance[core])
		return
	}
	o.edges = append(o.edges, outlineEdge{o.from, o.heads[core-o.first], cost})
	o.heads[core-o.first] = int32(len(o.edges) - 1)
}

func (o *outline) bytes() int64 {
	if o == nil {
		return 0
	}
	return o.cores.bytes() + o.spots.bytes() + 4*int64(cap(o.distance)+cap(o.heads)+3*cap(o.edges))
}
