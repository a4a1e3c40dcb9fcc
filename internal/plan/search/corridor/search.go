package corridor

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/intern"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
)

// A node is a state that has been reached.
type node struct {
	state
	move        move
	parent      int32
	cost        int16
	isDominated bool
}

// A peer stands for a node in the list of those with its core. Most comparisons need no more than this.
type peer struct {
	digest uint64 // of the moved items' rooms: it has every bit that the digest of a state which it covers has
	cost   int32
	id     int32
}

const pageSize = 512

// A delayed move is one that is not made until the search has risen to it.
type delayed struct {
	parent int32
	move   move
}

type layered struct {
	*model
	budget      *budget.Budget
	pages       []*[pageSize]node
	nodes       int32
	cores       intern.Map[core, []peer]
	abstraction abstraction

	layer   int         // no win is shorter
	ready   []int32     // the nodes through which a win may be that short
	later   [][]delayed // by the layer
	delayed int         // how many moves those are
	work    int         // that has not been counted against the budget
}

// solve runs A*, one layer of equal f after another.
func (l *model) solve(b *budget.Budget, usesAbstraction bool) (search.Result, error) {
	defer b.Release()
	x := &layered{model: l, budget: b}
	x.abstraction = abstraction{layered: x, isUsed: usesAbstraction}
	start := node{state: l.start, parent: -1}
	start.hold(start.held)
	l.trim(&start.state)
	x.add(&start)
	for {
		b.Report(x.layer, 0)
		if goal := x.exhaustLayer(); goal != nil {
			return search.Result{Verdict: search.Solvable, Commands: x.commands(goal), Bound: x.layer}, nil
		}
		if b.Err() != nil {
			return search.Result{Bound: x.layer}, b.Err()
		}
		if x.delayed == 0 {
			return search.Result{Verdict: search.Unsolvable}, nil
		}
		x.nextLayer()
	}
}

// exhaustLayer expands the nodes that are ready, the newest first, until one wins.
func (x *layered) exhaustLayer() (goal *node) {
	var moves []move
	for len(x.ready) > 0 && x.spend() {
		last := len(x.ready) - 1
		id, n := x.ready[last], x.node(x.ready[last])
		x.ready = x.ready[:last]
		if n.isDominated {
			continue
		}
		if x.isWon(&n.state) {
			return n
		}
		x.budget.CountState()
		moves = x.moves(moves[:0], &n.state)
		for _, mv := range moves {
			x.try(id, mv)
		}
	}
	return nil
}

// nextLayer makes the moves that have waited for the next layer.
func (x *layered) nextLayer() {
	x.layer++
	due := x.later[x.layer]
	x.later[x.layer], x.delayed = nil, x.delayed-len(due)
	for i := 0; i < len(due) && x.spend(); i++ {
		if !x.node(due[i].parent).isDominated {
			x.try(due[i].parent, due[i].move)
		}
	}
}

// spend counts the work so far against the budget, and reports whether the search may go on.
func (x *layered) spend() bool {
	const batch = 100
	if x.work < batch {
		return x.budget.Err() == nil
	}
	bytes := int64(x.nodes)*int64(unsafe.Sizeof(node{})+unsafe.Sizeof(peer{})) + int64(x.delayed)*int64(unsafe.Sizeof(delayed{}))
	x.budget.Hold(bytes + x.cores.Bytes() + x.abstraction.known.Bytes())
	work := x.work
	x.work = 0
	return x.budget.Spend(work)
}

func (x *layered) node(id int32) *node { return &x.pages[uint32(id)/pageSize][uint32(id)%pageSize] }

// try makes a move from a node, or delays it. It does nothing if the move loses, or leads to a state that another node dominates.
func (x *layered) try(parent int32, mv move) {
	from := x.node(parent)
	n := node{state: from.state, move: mv, parent: parent, cost: from.cost + int16(mv.cost())}
	x.apply(&n.state, mv)
	if adventure.Verb(mv.verb) != adventure.Take {
		x.trim(&n.state)
	}
	x.work += 20
	limit := x.layer - int(n.cost)
	switch left := x.abstraction.bound(&n.state, limit); {
	case left >= infinity:
	case left > limit:
		layer := int(n.cost) + left
		for len(x.later) <= layer {
			x.later = append(x.later, nil)
		}
		x.later[layer], x.delayed = append(x.later[layer], delayed{parent, mv}), x.delayed+1
	default:
		x.add(&n)
	}
}

// add makes a node ready, unless another dominates it.
func (x *layered) add(n *node) {
	key := x.coreOf(&n.state)
	own, peers := peer{cost: int32(n.cost), id: x.nodes}, x.cores.At(key)
	for _, room := range x.rooms {
		own.digest |= bits.RotateLeft64(uint64(n.lies[room]&key.moved), 19*room)
	}
	if x.isDominated(&n.state, *peers, own) {
		return
	}
	*peers = x.join(&n.state, *peers, own)
	if x.nodes%pageSize == 0 {
		x.pages = append(x.pages, new([pageSize]node))
	}
	*x.node(x.nodes), x.ready = *n, append(x.ready, x.nodes)
	x.nodes++
}

// isDominated reports whether one of a state's peers is no further from the start, and has at least the same rooms for each item.
func (x *layered) isDominated(s *state, peers []peer, own peer) bool {
	x.work += 10 + len(peers)/8
	for _, other := range peers {
		if own.digest&^other.digest == 0 && other.cost <= own.cost && x.node(other.id).covers(s) {
			return true
		}
	}
	return false
}

// join adds a state to its peers, in place of those that it dominates.
func (x *layered) join(s *state, peers []peer, own peer) []peer {
	x.work += 20 + len(peers)/8
	kept := peers[:0]
	for _, other := range peers {
		if other.digest&^own.digest == 0 && own.cost <= other.cost && s.covers(&x.node(other.id).state) {
			x.node(other.id).isDominated = true
		} else {
			kept = append(kept, other)
		}
	}
	return append(kept, own)
}

// commands writes out the path to a node. An item is dropped in the room where
// it is next taken, at the last time that the player was there.
func (x *layered) commands(goal *node) (commands []*adventure.Command) {
	var takenIn [mostItems]*node // for each item, where it is next taken
	var waiting itemSet          // those whose drop is further back
	for n := goal; n.parent >= 0; n = x.node(n.parent) {
		switch subject := n.move.subject; adventure.Verb(n.move.verb) {
		case adventure.Go:
			commands = append(commands, x.goes[subject])
		case adventure.Take:
			commands, takenIn[subject] = append(commands, x.task.Takes[subject].Command), n
		default:
			commands = append(commands, x.recipes[subject].command)
		}
		waiting |= n.move.evicted
		for item := range waiting.each() {
			if next := takenIn[item.item()]; next == nil || next.at == x.node(n.parent).at {
				commands, waiting = append(commands, x.task.Drops[item.item()].Command), waiting&^item
			}
		}
	}
	slices.Reverse(commands)
	return commands
}
