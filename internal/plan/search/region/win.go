package region

import (
	"math/bits"
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// A planSearch searches one view for wins. It remembers what it has proved from one search to the next.
//
// It is greedy best-first search with deferred evaluation: it queues successors, each an op to try in a
// normalised state, and works out where one leads only when its turn comes.
type planSearch struct {
	*view
	grower   *grower
	explored *exploration
	plan     *relaxedPlan
	// first is the relevance of the view's start, which holds for every state.
	first *relevance
	known map[string]search.Verdict

	budget *budget.Budget
	seen   map[string]*node
	// duplicates has the steps that have led to a node that was seen before.
	duplicates []duplicate
	// setbacks counts, for each op, the successors that have led no nearer to a win.
	setbacks []int
	queues   [2]queue // all successors, and those that the relaxed plan suggests
	// isExhaustive says that no move has been left out that a win might need.
	isExhaustive bool
}

// A node is a normalised state that the search has reached.
type node struct {
	*task.State
	region   *region
	relevant *relevance
	parent   *node
	by       step
	// distance is the length of its relaxed plan.
	distance int
	// number counts the nodes in order. If dominatedBy is not 0, it is that of a later node, reached from this one, that is as good.
	number, dominatedBy int
}

// A successor is an op to try in a node. Without a placement, it is the first try, which makes the obvious choices.
type successor struct {
	node *node
	use
	// others are the same op in other rooms, which are tried if it turns out to matter where it is done.
	others    []use
	placement *itemPlacement
	rank      int
	isDone    bool
}

func newPlanSearch(b *budget.Budget, v *view) *planSearch {
	w := &planSearch{view: v, grower: newGrower(v), explored: newExploration(v), known: map[string]search.Verdict{}}
	w.plan = newRelaxedPlan(w.explored)
	w.explored.from(b, v.start, []task.Room{v.start.At})
	w.first = w.explored.analyse(anyPlay)
	return w
}

// isHopeless reports whether a state's exploration has no win.
func (w *planSearch) isHopeless(b *budget.Budget, s *task.State) bool {
	w.explored.from(b, s, []task.Room{s.At})
	return w.explored.win == notYet
}

// search looks for a win. If the steps are not wanted, it stops at any state that is known to be winnable.
func (w *planSearch) search(b *budget.Budget, start *task.State, wantsSteps bool) (search.Verdict, []step) {
	w.budget, w.setbacks = b, make([]int, len(w.ops))
	w.seen, w.queues, w.isExhaustive = map[string]*node{}, [2]queue{}, true
	defer func() { w.seen, w.duplicates, w.queues = nil, nil, [2]queue{} }()

	n := &node{State: start.Clone()}
	n.region = w.grower.normalise(w.budget, n.State, w.first)
	for turn := 0; n != nil && w.budget.Err() == nil; n = w.next(turn) {
		key := n.region.keyOf(n.State)
		if w.known[key] == search.Unsolvable {
			continue
		} else if same := w.seen[key]; same != nil && !same.isPruned() {
			w.duplicates = append(w.duplicates, duplicate{n.parent, n.by, same})
			continue
		}
		turn++
		w.seen[key], n.number = n, turn
		w.markDominated(n)
		w.budget.Keep(2*len(key) + n.Bytes() + 8*len(n.region.inside) + 4*len(n.region.rooms) + 300)
		w.budget.CountState()
		if w.known[key] == search.Solvable && !wantsSteps {
			w.remember(n)
			return search.Solvable, nil
		}
		if last, isWon := w.expand(n); isWon && w.budget.Err() == nil {
			w.remember(n)
			if !wantsSteps {
				return search.Solvable, nil
			}
			return search.Solvable, append(w.retrace(start, n), last)
		}
	}
	if w.budget.Err() != nil || !w.isExhaustive {
		return search.Unknown, nil
	}
	w.trimMemory()
	for key := range w.seen {
		w.known[key] = search.Unsolvable
	}
	return search.Unsolvable, nil
}

func (w *planSearch) remember(won *node) {
	w.trimMemory()
	for n := won; n != nil; n = n.parent {
		w.known[n.region.keyOf(n.State)] = search.Solvable
	}
}

// trimMemory forgets all verdicts once they take some megabytes, which no budget counts.
func (w *planSearch) trimMemory() {
	if len(w.known)*w.start.Bytes() > 32<<20 {
		clear(w.known)
	}
}

// next makes successors until one leads somewhere. The two queues take turns.
func (w *planSearch) next(turn int) *node {
	for w.budget.Spend(10) {
		a := w.queues[turn%2].pop()
		if a == nil {
			a = w.queues[0].pop()
		}
		if a == nil {
			a = w.reopen()
		}
		if a == nil {
			break
		}
		if a.node.isPruned() {
			continue
		}
		if n := w.try(a); n != nil {
			return n
		}
	}
	return nil
}

// expand queues a node's successors, unless it has a win.
func (w *planSearch) expand(n *node) (last step, isWon bool) {
	w.explored.from(w.budget, n.State, n.region.rooms)
	if w.explored.win == notYet {
		w.noteSetback(n)
		return step{}, false
	}
	for _, u := range w.usesIn(n.State, n.region, func(o *op) bool { return o.role == winning }) {
		if st, ok := w.firstPlacement(n, u); ok {
			u.room = either(u.room == nowhere, lastRoom(st, nowhere), u.room)
			return step{use: u, itemPlacement: st}, true
		}
	}
	n.relevant = w.explored.analyse(ownMoves)
	w.budget.Keep(24*len(n.relevant.live) + 8*len(n.relevant.demand))
	w.plan.extract()
	n.distance = w.plan.length
	if n.parent != nil && n.distance >= n.parent.distance {
		w.noteSetback(n)
	}
	uses := w.usesIn(n.State, n.region, func(o *op) bool {
		return n.relevant.live.Has(o.id) && o.role != winning && (o.role != walking || !n.region.inside.Has(o.to))
	})
	uses = slices.DeleteFunc(uses, func(u use) bool { return !w.isDoable(n.State, n.region, u) })
	for _, a := range slices.Backward(w.successors(n, w.narrow(n, uses))) {
		w.push(a, w.isSuggested(a.use))
	}
	return step{}, false
}

func (w *planSearch) noteSetback(n *node) {
	if n.parent != nil {
		w.setbacks[n.by.op.id]++
	}
}

// successors makes one successor of all the uses of each family.
func (w *planSearch) successors(n *node, uses []use) (all []*successor) {
	byFamily := map[int]*successor{}
	for _, u := range uses {
		a := byFamily[u.op.family]
		if a == nil || u.op.family == noFamily {
			a = &successor{node: n, use: u}
			all, byFamily[u.op.family] = append(all, a), a
		} else if w.isSuggested(u) {
			a.use, a.others = u, append(a.others, a.use)
		} else {
			a.others = append(a.others, u)
		}
		a.rank = n.distance + w.penalty(a.use) + bits.Len(uint(w.setbacks[a.op.id]))
	}
	return all
}

func (w *planSearch) isSuggested(u use) bool {
	if u.op.role == dropping {
		return slices.Contains(w.plan.drops, task.Stock{Room: u.room, Item: u.op.item, Count: 1})
	}
	return w.plan.ops.Has(u.op.id)
}

// penalty holds back the drops that nothing asks for, of which there is one for each room.
func (w *planSearch) penalty(u use) int {
	switch {
	case w.isSuggested(u):
		return 0
	case u.op.role == dropping:
		return 4
	}
	return 1
}

func (w *planSearch) push(a *successor, isSuggested bool) {
	w.budget.Keep(100)
	w.queues[0].push(a)
	if isSuggested {
		w.queues[1].push(a)
	}
}

// try returns the node that a successor leads to, or nil. If the first try leaves
// part of the region behind, the choices that it made matter, and it queues the others.
func (w *planSearch) try(a *successor) *node {
	from, st := a.node, step{use: a.use}
	if a.placement != nil {
		st.itemPlacement = *a.placement
	} else if first, ok := w.firstPlacement(from, st.use); ok {
		st.itemPlacement = w.fill(from, st.use, first)
	} else {
		w.vary(a)
		return nil
	}
	if st.room == nowhere {
		st.room = lastRoom(st.itemPlacement, from.At)
	}
	n := &node{State: w.after(from.State, from.region, st), parent: from}
	n.region = w.grower.normalise(w.budget, n.State, from.relevant)
	st.parts = !n.region.inside.Covers(from.region.inside) || from.region.pooling && !n.region.pooling
	if st.parts && a.placement == nil {
		w.vary(a)
	}
	n.by = st
	return n
}

// firstPlacement returns a placement for a use that can be taken up.
func (w *planSearch) firstPlacement(n *node, u use) (found itemPlacement, ok bool) {
	isAll := w.eachPlacement(n.State, n.region, u.op, func(st itemPlacement) bool {
		found, ok = st, w.grower.canLayOut(w.budget, n.State, st, u.room)
		w.isExhaustive = w.isExhaustive && ok
		return !ok
	})
	w.isExhaustive = w.isExhaustive && isAll
	return found, ok
}

// lastRoom returns the room where a placement is last laid out, or else another.
func lastRoom(st itemPlacement, other task.Room) task.Room {
	if len(st.shown) == 0 {
		return other
	}
	return st.shown[len(st.shown)-1].Room
}

// retrace returns all steps from the start to a node, the helpful ones too.
func (w *planSearch) retrace(start *task.State, last *node) (steps []step) {
	var path []*node
	for n := last; n.parent != nil; n = n.parent {
		path = append(path, n)
	}
	w.grower.steps = &steps
	defer func() { w.grower.steps = nil }()
	w.grower.grow(w.budget, start.Clone(), w.first)
	for _, n := range slices.Backward(path) {
		steps = append(steps, n.by)
		w.grower.grow(w.budget, w.after(n.parent.State, n.parent.region, n.by), n.parent.relevant)
	}
	return steps
}

// A queue gives the successor of least rank first, and of those the newest.
type queue struct {
	ranks [][]*successor
	least int
}

func (q *queue) push(a *successor) {
	for len(q.ranks) <= a.rank {
		q.ranks = append(q.ranks, nil)
	}
	q.ranks[a.rank], q.least = append(q.ranks[a.rank], a), min(q.least, a.rank)
}

// pop returns nil if no successor is left to make.
func (q *queue) pop() *successor {
	for q.least < len(q.ranks) {
		stack := q.ranks[q.least]
		if len(stack) == 0 {
			q.least++
			continue
		}
		a := stack[len(stack)-1]
		q.ranks[q.least] = stack[:len(stack)-1]
		if !a.isDone {
			a.isDone = true
			return a
		}
	}
	return nil
}
