package astar

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/latch/latch/internal/base/intern"
	"github.com/latch/latch/internal/base/pqueue"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// A node is a state that has been reached. Nodes with one core form a list, in
// which none is both as near the start as another and as free in its drops.
type node struct {
	core, parent int32
	next         int32 // in its core's list, or none
	estimate     int32
	rooms        int    // where its tokens' rooms start
	digest       uint64 // of those, so that most comparisons need not fetch them
	cost         int32
	from         task.Room // the room just walked in from, or NoRoom
	left         int32     // a bound on the commands to a win
	beaten       bool
	won          bool
}

const none = -1

// A bestFirst is A* over a model's states, or a greedier search for any win.
type bestFirst struct {
	mover
	budget    *budget.Budget
	estimator *estimator
	walker    *walker
	isHard    bool
	outline   *outline   // once the search has proved hard, if the level has a use for one
	floors    []distance // by core: what the outline has said
	greedy    bool
	// patience holds back an item from becoming a ghost until fewer acts than this are left.
	patience []int32

	nodes     []node
	lists     []int32  // by core
	sets      []uint64 // the rooms of each node's tokens
	estimates []estimate
	open      pqueue.Queue[struct{}] // each key has its node
	parent    int32
	current   state
	bound     int // no win is shorter
}

func newBestFirst(p problem, greedy bool) *bestFirst {
	m := newModel(p)
	x := &bestFirst{greedy: greedy, patience: slices.Repeat([]int32{math.MaxInt32}, len(m.items))}
	x.model, x.estimator = m, newEstimator(relax(m))
	x.walker = newWalker(x.estimator.relaxation, x.spots.At(x.load(p.Start).placed))
	return x
}

func (x *bestFirst) bytes() int64 {
	return x.cores.Bytes() + x.spots.Bytes() + x.walker.bytes() + x.outline.bytes() + 8*int64(cap(x.lists)) + 8*int64(cap(x.sets)+cap(x.open)) +
		int64(unsafe.Sizeof(node{}))*int64(cap(x.nodes)) + int64(unsafe.Sizeof(estimate{}))*int64(cap(x.estimates))
}

// run searches from a state that is neither won nor lost, and returns the node that wins, or none.
func (x *bestFirst) run(b *budget.Budget, start *task.State) (int32, error) {
	x.budget, x.floors = b, x.floors[:0]
	x.cores.Reset()
	x.spots.Reset()
	x.nodes, x.lists, x.sets, x.estimates, x.open = x.nodes[:0], x.lists[:0], x.sets[:0], x.estimates[:0], x.open[:0]
	x.parent, x.visit = none, x.reach
	x.reach(x.load(start), nil)
	for len(x.open) > 0 {
		top, _ := x.open.Pop()
		x.parent = int32(^uint32(top))
		n := x.nodes[x.parent]
		if n.beaten {
			continue
		}
		if err := b.Err(); err != nil {
			return none, err // some moves were not made, so the queue proves nothing
		}
		if !x.greedy {
			x.bound = max(x.bound, int(top>>44))
			b.Report(x.bound, 0)
		}
		if n.won {
			return x.parent, nil
		}
		b.CountState()
		if b.Hold(x.bytes()); !b.Spend(60 + 2*len(x.actions)) {
			break
		}
		if len(x.nodes) > x.limits.AbstractFrom && !x.isHard && !x.greedy {
			x.isHard, x.outline = true, newOutline(x)
		}
		x.unpack(&x.current, n.core, x.sets[n.rooms:])
		if !x.postpone(&n) {
			x.expand(&x.current, n.from, x.isNeeded)
		}
	}
	return none, b.Err()
}

// postpone puts the node in hand back in the queue, and reports true, if the outline shows that no win through it meets the bound.
func (x *bestFirst) postpone(n *node) bool {
	// Where the outline has no win, its bound may rise without end.
	const mostRise = 40
	limit := int32(x.bound) - n.cost
	if x.outline == nil || limit > n.left+mostRise {
		return false
	}
	floor := &x.floors[n.core]
	if floor.least <= limit && floor.most > limit {
		floor.most = limit
		if least := x.outline.bound(x.outline.poseOf(&x.current, x.spots.At(x.current.placed)), limit); least > limit {
			floor.least, floor.most = least, hopeless
		}
	}
	if floor.least > limit {
		x.enqueue(x.parent)
	}
	return floor.least > limit
}

func (x *bestFirst) isNeeded(r *rule, item task.Item) bool {
	return x.estimator.isNeeded(&x.estimates[x.nodes[x.parent].estimate].needed, r, item)
}

// reach adds the state that a move from the node in hand leads to, if it may be of use.
func (x *bestFirst) reach(s *state, mv *move) {
	if !x.budget.Spend(25 + x.width(s)) {
		return
	}
	n := node{parent: x.parent, from: task.NoRoom, estimate: none}
	if mv != nil {
		if x.meets(s, x.Lose) {
			return
		}
		if n.cost = x.nodes[x.parent].cost + int32(mv.cost()); mv.isWalk() {
			n.from = x.current.at
		}
		n.won = x.meets(s, x.Goal)
	}
	if !x.admits(&n, s) || x.floors[n.core].least >= hopeless {
		return
	}
	left := int(n.left)
	if !n.won && n.estimate == none {
		var haunted, ok bool
		if left, haunted, ok = x.assess(&n, s, mv); !ok || haunted && !x.admits(&n, s) {
			return
		}
	}
	n.left = int32(left)
	x.link(n, s)
	x.enqueue(int32(len(x.nodes) - 1))
}

func (x *bestFirst) enqueue(id int32) {
	n := &x.nodes[id]
	if x.floors[n.core].least >= hopeless {
		return
	}
	left := uint64(max(n.left, x.floors[n.core].least))
	rank := uint64(n.cost) + left
	if x.greedy {
		rank += 4 * left
	}
	// Of equals, the nearest to a win comes first, and then the newest.
	x.open.Push(min(rank, 1<<20-1)<<44|min(left, 1<<12-1)<<32|uint64(^uint32(id)), struct{}{})
}

// assess returns a bound on the commands that are left, and whether items have become ghosts.
func (x *bestFirst) assess(n *node, s *state, mv *move) (left int, haunted, ok bool) {
	var est estimate
	if x.walker != nil && mv != nil && mv.isWalk() && mv.cost() == 1 {
		// A walk leaves the landmarks as they were, rooms aside, and the walker sees to those.
		n.estimate = x.nodes[x.parent].estimate
		est = x.estimates[n.estimate]
	} else {
		spots := x.spots.At(s.placed)
		est, ok = x.estimator.estimate(s, spots)
		x.budget.Spend(x.estimator.work)
		if !ok {
			return 0, false, false
		}
		if x.walker != nil {
			haunted = x.haunt(s, func(item task.Item) bool {
				return est.acts < x.patience[item] && !est.needed.meets(&x.estimator.label[x.estimator.has(item)])
			})
			est.world = x.walker.world(s, spots)
		}
		n.estimate, x.estimates = int32(len(x.estimates)), append(intern.Grow(x.estimates, 1), est)
	}
	walk, ok := x.walkLeft(&est, s.at)
	return int(est.acts+est.drops) + walk, haunted, ok
}

// walkLeft returns a bound on the moves from a room to a win, and false if there is none.
func (x *bestFirst) walkLeft(est *estimate, at task.Room) (walk int, ok bool) {
	if x.walker == nil {
		return bits.OnesCount64(est.needed[0]), true
	}
	x.walker.fuel = x.limits.RouteStates
	walk = x.walker.walk(est.world, x.rooms[at].bit)
	x.budget.Spend(200 * (x.limits.RouteStates - x.walker.fuel))
	return walk, walk < never
}

// admits finds a node's core, and reports whether no node is as good.
func (x *bestFirst) admits(n *node, s *state) bool {
	var isNew bool
	if n.core, isNew = x.pack(s); isNew {
		x.lists, x.floors = append(x.lists, none), append(x.floors, distance{0, hopeless})
	}
	var loose uint64
	n.digest, loose = x.digest(s)
	for id := x.lists[n.core]; id != none; id = x.nodes[id].next {
		other := &x.nodes[id]
		// The bound does not depend on where held tokens may have been dropped.
		if n.estimate == none && !other.won && (n.digest^other.digest)&loose == 0 && x.isAsLoose(s, other) {
			n.estimate, n.left = other.estimate, other.left
		}
		if (other.cost <= n.cost || x.greedy) && n.digest&^other.digest == 0 && x.isWithin(s, other) {
			return false
		}
	}
	return true
}

// digest lays the tokens' rooms side by side in one word, overlapping if they
// must. It also returns the bits that loose tokens alone have set or left clear.
func (x *bestFirst) digest(s *state) (digest, loose uint64) {
	if !x.lazy {
		return 0, 0
	}
	width, held := len(x.numbers), uint64(0)
	for i, t := range s.tokens {
		if digest |= bits.RotateLeft64(t.rooms, i*width); i < s.held {
			held |= bits.RotateLeft64(1<<width-1, i*width)
		}
	}
	return digest, ^held
}

func (x *bestFirst) isAsLoose(s *state, other *node) bool {
	for i := s.held; i < len(s.tokens); i++ {
		if s.tokens[i].rooms != x.sets[other.rooms+i] {
			return false
		}
	}
	return true
}

func (x *bestFirst) isWithin(s *state, other *node) bool {
	for i := 0; x.lazy && i < len(s.tokens); i++ {
		if s.tokens[i].rooms&^x.sets[other.rooms+i] != 0 {
			return false
		}
	}
	return true
}

// link adds a node to its core's list, in place of those that it is as good as.
func (x *bestFirst) link(n node, s *state) {
	n.rooms, x.sets = len(x.sets), intern.Grow(x.sets, len(s.tokens))
	for i := 0; x.lazy && i < len(s.tokens); i++ {
		x.sets = append(x.sets, s.tokens[i].rooms)
	}
	own := x.sets[n.rooms:]
	for link := &x.lists[n.core]; *link != none; {
		other := &x.nodes[*link]
		other.beaten = (other.cost >= n.cost || x.greedy) && other.digest&^n.digest == 0
		for i := 0; other.beaten && i < len(own); i++ {
			other.beaten = x.sets[other.rooms+i]&^own[i] == 0
		}
		if other.beaten {
			*link = other.next
		} else {
			link = &other.next
		}
	}
	n.next, x.lists[n.core] = x.lists[n.core], int32(len(x.nodes))
	x.nodes = append(intern.Grow(x.nodes, 1), n)
}
