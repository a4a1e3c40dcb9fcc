package astar

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/base/intern"
	"github.com/latch/latch/internal/base/pqueue"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// A node is a state that has been reached.
type node struct {
	core, parent     int32
	estimate         int32
	from             task.Room // the room just walked in from, or NoRoom
	g, h             int32     // the cost so far, and an admissible heuristic
	rooms            int       // where its tokens' rooms start
	isDominated, won bool
}

// A peer stands for a node in the list of those with its core, none of which dominates another. Most comparisons need no more than this.
type peer struct {
	digest uint64 // of the tokens' rooms: it has every bit that the digest of a state which it dominates has
	loose  uint32 // a hash of the loose tokens' rooms
	g, id  int32
}

const none = -1

// A bestFirst is A* over a model's states, or weighted A* for any win.
type bestFirst struct {
	generator
	budget      *budget.Budget
	landmarks   *landmarks
	route       *route
	isHard      bool
	abstraction *abstraction // once the search has proved hard, if the level has a use for one
	abstracted  []distance   // by core: what the abstraction has said
	greedy      bool
	// retireBelow holds back an item from being retired until fewer actions than this are left.
	retireBelow []int32

	nodes     []node
	peers     [][]peer // by core
	sets      []uint64 // the rooms of each node's tokens
	estimates []estimate
	open      pqueue.Queue[struct{}] // each key has its node
	parent    int32
	current   state
	own       bitset.Set[task.Room] // the rooms of the tokens of the state last admitted
	bound     int                   // no win is shorter
}

func newBestFirst(p problem, greedy bool) *bestFirst {
	m := newModel(p)
	x := &bestFirst{greedy: greedy, retireBelow: slices.Repeat([]int32{math.MaxInt32}, len(m.items))}
	x.model, x.landmarks = m, newLandmarks(relax(m))
	x.route = newRoute(x.landmarks.relaxation, x.spots.At(x.load(p.Start).placed))
	return x
}

func (x *bestFirst) bytes() int64 {
	return x.cores.Bytes() + x.spots.Bytes() + x.route.bytes() + x.abstraction.bytes() + 32*int64(cap(x.peers)+len(x.nodes)) + 8*int64(cap(x.sets)+cap(x.open)) +
		int64(unsafe.Sizeof(node{}))*int64(cap(x.nodes)) + int64(unsafe.Sizeof(estimate{}))*int64(cap(x.estimates))
}

// run searches from a state that is neither won nor lost, and returns the node that wins, or none.
func (x *bestFirst) run(b *budget.Budget, start *task.State) (int32, error) {
	x.budget, x.abstracted = b, x.abstracted[:0]
	x.cores.Reset()
	x.spots.Reset()
	x.nodes, x.peers, x.sets, x.estimates, x.open = x.nodes[:0], x.peers[:0], x.sets[:0], x.estimates[:0], x.open[:0]
	x.parent, x.visit = none, x.reach
	x.reach(x.load(start), nil)
	for len(x.open) > 0 {
		top, _ := x.open.Pop()
		x.parent = int32(^uint32(top))
		n := x.nodes[x.parent]
		if n.isDominated {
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
			x.isHard, x.abstraction = true, newAbstraction(x)
		}
		x.unpack(&x.current, n.core, x.sets[n.rooms:])
		if !x.postpone(&n) {
			x.expand(&x.current, n.from, x.isLandmark)
		}
	}
	return none, b.Err()
}

// postpone puts the node in hand back in the queue, and reports true, if the abstraction shows that no win through it meets the bound.
func (x *bestFirst) postpone(n *node) bool {
	// Where the abstraction has no win, its bound may rise without end.
	const mostRise = 40
	limit := int32(x.bound) - n.g
	if x.abstraction == nil || limit > n.h+mostRise {
		return false
	}
	known := &x.abstracted[n.core]
	if known.least <= limit && known.most > limit {
		known.most = limit
		if least := x.abstraction.bound(x.abstraction.abstract(&x.current, x.spots.At(x.current.placed)), limit); least > limit {
			known.least, known.most = least, infinity
		}
	}
	if known.least > limit {
		x.enqueue(x.parent)
	}
	return known.least > limit
}

// isLandmark reports whether every win from the node in hand holds an item.
func (x *bestFirst) isLandmark(item task.Item) bool {
	return x.landmarks.needsItem(&x.estimates[x.nodes[x.parent].estimate], item)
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
		if n.g = x.nodes[x.parent].g + int32(mv.cost()); mv.isWalk() {
			n.from = x.current.at
		}
		n.won = x.meets(s, x.Goal)
	}
	own, ok := x.admit(&n, s)
	if ok && !n.won && n.estimate == none {
		var anyRetired bool
		if anyRetired, ok = x.assess(&n, s, mv); ok && anyRetired {
			own, ok = x.admit(&n, s)
		}
	}
	if ok {
		x.insert(n, own)
		x.enqueue(own.id)
	}
}

func (x *bestFirst) enqueue(id int32) {
	n := &x.nodes[id]
	if x.abstracted[n.core].least >= infinity {
		return
	}
	left := uint64(max(n.h, x.abstracted[n.core].least))
	rank := uint64(n.g) + left
	if x.greedy {
		rank += 4 * left
	}
	// Of equals, the nearest to a win comes first, and then the newest.
	x.open.Push(min(rank, 1<<20-1)<<44|min(left, 1<<12-1)<<32|uint64(^uint32(id)), struct{}{})
}

// assess fills in a node's heuristic. It reports whether items have been retired, and false for a dead end.
func (x *bestFirst) assess(n *node, s *state, mv *move) (anyRetired, ok bool) {
	var est estimate
	if x.route != nil && mv != nil && mv.isWalk() && mv.cost() == 1 {
		// A walk leaves the landmarks as they were, rooms aside, and the route heuristic sees to those.
		n.estimate = x.nodes[x.parent].estimate
		est = x.estimates[n.estimate]
	} else {
		spots := x.spots.At(s.placed)
		est, ok = x.landmarks.estimate(s, spots)
		x.budget.Spend(x.landmarks.work)
		if !ok {
			return false, false
		}
		if x.route != nil {
			anyRetired = x.retireKeys(s, func(item task.Item) bool {
				return est.actions < x.retireBelow[item] && !x.landmarks.needsItem(&est, item)
			})
			est.relaxed = x.route.relaxed(s, spots)
		}
		n.estimate, x.estimates = int32(len(x.estimates)), append(intern.Grow(x.estimates, 1), est)
	}
	walk, ok := x.walkLeft(&est, s.at)
	n.h = est.actions + est.drops + int32(walk)
	return anyRetired, ok
}

// walkLeft returns a bound on the moves from a room to a win, and false if there is none.
func (x *bestFirst) walkLeft(est *estimate, at task.Room) (walk int, ok bool) {
	if x.route == nil {
		return bits.OnesCount64(est.needed[0]), true
	}
	x.route.allowance = x.limits.RouteStates
	walk = x.route.walk(est.relaxed, x.rooms[at].bit)
	x.budget.Spend(x.route.work)
	x.route.work = 0
	return walk, walk < unreachable
}

// admit finds a node's core, and reports whether it may lead to a win and no node dominates it.
func (x *bestFirst) admit(n *node, s *state) (own peer, ok bool) {
	var isNew bool
	if n.core, isNew = x.pack(s); isNew {
		x.peers, x.abstracted = append(intern.Grow(x.peers, 1), nil), append(x.abstracted, distance{0, infinity})
	}
	own, x.own = peer{g: n.g, id: int32(len(x.nodes))}, x.own[:0]
	for i := 0; x.lazy && i < len(s.tokens); i++ {
		x.own = append(x.own, s.tokens[i].rooms)
		if own.digest |= bits.RotateLeft64(x.own[i], i*len(x.numbers)); i >= s.held {
			own.loose = uint32(intern.Mix(uint64(own.loose), x.own[i]))
		}
	}
	for _, other := range x.peers[n.core] {
		if (other.g <= n.g || x.greedy) && own.digest&^other.digest == 0 && x.roomsOf(other).Covers(x.own) {
			return own, false
		}
	}
	// The heuristic does not depend on where held tokens may have been dropped, so a peer may have it already.
	held := min(s.held, len(x.own))
	for i := 0; i < len(x.peers[n.core]) && n.estimate == none; i++ {
		if other := x.peers[n.core][i]; other.loose == own.loose && slices.Equal(x.roomsOf(other)[held:], x.own[held:]) {
			n.estimate, n.h = x.nodes[other.id].estimate, x.nodes[other.id].h
		}
	}
	return own, x.abstracted[n.core].least < infinity
}

// roomsOf returns the rooms of a peer's tokens.
func (x *bestFirst) roomsOf(p peer) bitset.Set[task.Room] {
	return x.sets[x.nodes[p.id].rooms:][:len(x.own)]
}

// insert adds a node that has just been admitted to its peers, in place of those that it dominates.
func (x *bestFirst) insert(n node, own peer) {
	kept := x.peers[n.core][:0]
	for _, other := range x.peers[n.core] {
		if (other.g >= n.g || x.greedy) && other.digest&^own.digest == 0 && x.own.Covers(x.roomsOf(other)) {
			x.nodes[other.id].isDominated = true
		} else {
			kept = append(kept, other)
		}
	}
	n.rooms, x.sets = len(x.sets), append(intern.Grow(x.sets, len(x.own)), x.own...)
	x.nodes, x.peers[n.core] = append(intern.Grow(x.nodes, 1), n), append(kept, own)
}
