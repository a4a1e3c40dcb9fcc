package region

import (
	"math/bits"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// A Verdict is what is known about winning from a position.
type Verdict int8

// The verdicts.
const (
	Unknown Verdict = iota
	Winnable
	Unwinnable
)

// A winner searches one view for wins. It remembers what it has proved from one search to the next.
//
// The search is greedy and lazy: it queues attempts, each an op to try in a
// normalised state, and works out where one leads only when its turn comes.
type winner struct {
	*view
	grower *grower
	reach  *reach
	sketch *sketch
	// first is the outlook of the view's start, which holds for every state.
	first *outlook
	known map[string]Verdict

	budget *budget.Budget
	seen   map[string]*node
	// setbacks counts, for each op, the attempts that have led no nearer to a win.
	setbacks []int
	queues   [2]queue // all attempts, and those that the sketch suggests
	// isExhaustive says that no move has been left out that a win might need.
	isExhaustive bool
}

// A node is a normalised state that the search has reached.
type node struct {
	*state
	region  *region
	outlook *outlook
	parent  *node
	by      step
	// distance is the length of its sketch.
	distance int
	// number counts the nodes in order. If outdoneBy is not 0, it is that of a later node, reached from this one, that is as good.
	number, outdoneBy int
}

// An attempt is an op to try in a node. Without a stance, it is the first try, which makes the obvious choices.
type attempt struct {
	node *node
	use
	// others are the same op in other rooms, which are tried if it turns out to matter where it is done.
	others []use
	stance *stance
	rank   int
	isDone bool
}

func newWinner(b *budget.Budget, v *view) *winner {
	w := &winner{view: v, grower: newGrower(v), reach: newReach(v), known: map[string]Verdict{}}
	w.sketch = newSketch(w.reach)
	w.reach.from(b, v.start, []adventure.Room{v.start.at})
	w.first = w.reach.survey(anyPlay)
	return w
}

// isHopeless reports whether a state's reach has no win.
func (w *winner) isHopeless(b *budget.Budget, s *state) bool {
	w.reach.from(b, s, []adventure.Room{s.at})
	return w.reach.win == notYet
}

// search looks for a win. If the steps are not wanted, it stops at any state that is known to be winnable.
func (w *winner) search(b *budget.Budget, start *state, wantsSteps bool) (Verdict, []step) {
	w.budget, w.setbacks = b, make([]int, len(w.ops))
	w.seen, w.queues, w.isExhaustive = map[string]*node{}, [2]queue{}, true
	defer func() { w.seen, w.queues = nil, [2]queue{} }()

	n := &node{state: start.clone()}
	n.region = w.grower.normalise(w.budget, n.state, w.first)
	for turn := 0; n != nil && w.budget.Err() == nil; n = w.next(turn) {
		key := n.region.keyOf(n.state)
		if same := w.seen[key]; same != nil && !same.isObsolete() || w.known[key] == Unwinnable {
			continue
		}
		turn++
		w.seen[key], n.number = n, turn
		w.outdo(n)
		w.budget.Keep(2*len(key) + n.bytes() + 8*len(n.region.inside) + 4*len(n.region.rooms) + 300)
		w.budget.CountState()
		if w.known[key] == Winnable && !wantsSteps {
			w.remember(n)
			return Winnable, nil
		}
		if last, isWon := w.expand(n); isWon && w.budget.Err() == nil {
			w.remember(n)
			if !wantsSteps {
				return Winnable, nil
			}
			return Winnable, append(w.retrace(start, n), last)
		}
	}
	if w.budget.Err() != nil || !w.isExhaustive {
		return Unknown, nil
	}
	w.trimMemory()
	for key := range w.seen {
		w.known[key] = Unwinnable
	}
	return Unwinnable, nil
}

func (w *winner) remember(won *node) {
	w.trimMemory()
	for n := won; n != nil; n = n.parent {
		w.known[n.region.keyOf(n.state)] = Winnable
	}
}

// trimMemory forgets all verdicts once they take some megabytes, which no budget counts.
func (w *winner) trimMemory() {
	if len(w.known)*w.start.bytes() > 32<<20 {
		clear(w.known)
	}
}

// next makes attempts until one leads somewhere. The two queues take turns.
func (w *winner) next(turn int) *node {
	for w.budget.Spend(10) {
		a := w.queues[turn%2].pop()
		if a == nil {
			a = w.queues[0].pop()
		}
		if a == nil {
			break
		}
		if a.node.isObsolete() {
			continue
		}
		if n := w.try(a); n != nil {
			return n
		}
	}
	return nil
}

// expand queues a node's attempts, unless it has a win.
func (w *winner) expand(n *node) (last step, isWon bool) {
	w.reach.from(w.budget, n.state, n.region.rooms)
	if w.reach.win == notYet {
		w.noteSetback(n)
		return step{}, false
	}
	for _, u := range w.usesIn(n.state, n.region, func(o *op) bool { return o.role == winning }) {
		if st, ok := w.firstStance(n, u); ok {
			u.room = either(u.room == nowhere, lastRoom(st, nowhere), u.room)
			return step{use: u, stance: st}, true
		}
	}
	n.outlook = w.reach.survey(ownMoves)
	w.budget.Keep(24*len(n.outlook.live) + 8*len(n.outlook.demand))
	w.sketch.draw()
	n.distance = w.sketch.length
	if n.parent != nil && n.distance >= n.parent.distance {
		w.noteSetback(n)
	}
	uses := w.usesIn(n.state, n.region, func(o *op) bool {
		return n.outlook.live.has(o.id) && o.role != winning && (o.role != walking || !n.region.inside.has(o.to))
	})
	uses = slices.DeleteFunc(uses, func(u use) bool { return !w.isDoable(n.state, n.region, u) })
	for _, a := range slices.Backward(w.attempts(n, w.narrow(n, uses))) {
		w.push(a, w.isSuggested(a.use))
	}
	return step{}, false
}

func (w *winner) noteSetback(n *node) {
	if n.parent != nil {
		w.setbacks[n.by.op.id]++
	}
}

// attempts makes one attempt of all the uses of each family.
func (w *winner) attempts(n *node, uses []use) (all []*attempt) {
	byFamily := map[int]*attempt{}
	for _, u := range uses {
		a := byFamily[u.op.family]
		if a == nil || u.op.family == noFamily {
			a = &attempt{node: n, use: u}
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

func (w *winner) isSuggested(u use) bool {
	if u.op.role == dropping {
		return slices.Contains(w.sketch.drops, spot{u.room, u.op.item, 1})
	}
	return w.sketch.ops.has(u.op.id)
}

// penalty holds back the drops that nothing asks for, of which there is one for each room.
func (w *winner) penalty(u use) int {
	switch {
	case w.isSuggested(u):
		return 0
	case u.op.role == dropping:
		return 4
	}
	return 1
}

func (w *winner) push(a *attempt, isSuggested bool) {
	w.budget.Keep(100)
	w.queues[0].push(a)
	if isSuggested {
		w.queues[1].push(a)
	}
}

// try returns the node that an attempt leads to, or nil. If the first try leaves
// part of the region behind, the choices that it made matter, and it queues the others.
func (w *winner) try(a *attempt) *node {
	from, st := a.node, step{use: a.use}
	if a.stance != nil {
		st.stance = *a.stance
	} else if first, ok := w.firstStance(from, st.use); ok {
		st.stance = w.fill(from, st.use, first)
	} else {
		w.vary(a)
		return nil
	}
	if st.room == nowhere {
		st.room = lastRoom(st.stance, from.at)
	}
	n := &node{state: w.after(from.state, from.region, st), parent: from}
	n.region = w.grower.normalise(w.budget, n.state, from.outlook)
	st.parts = !n.region.inside.covers(from.region.inside) || from.region.pooling && !n.region.pooling
	if st.parts && a.stance == nil {
		w.vary(a)
	}
	n.by = st
	return n
}

// firstStance returns a stance for a use that can be taken up.
func (w *winner) firstStance(n *node, u use) (found stance, ok bool) {
	isAll := w.eachStance(n.state, n.region, u.op, func(st stance) bool {
		found, ok = st, w.grower.canLayOut(w.budget, n.state, st, u.room)
		w.isExhaustive = w.isExhaustive && ok
		return !ok
	})
	w.isExhaustive = w.isExhaustive && isAll
	return found, ok
}

// lastRoom returns the room where a stance is last laid out, or else another.
func lastRoom(st stance, other adventure.Room) adventure.Room {
	if len(st.shown) == 0 {
		return other
	}
	return st.shown[len(st.shown)-1].room
}

// retrace returns all steps from the start to a node, the helpful ones too.
func (w *winner) retrace(start *state, last *node) (steps []step) {
	var path []*node
	for n := last; n.parent != nil; n = n.parent {
		path = append(path, n)
	}
	w.grower.steps = &steps
	defer func() { w.grower.steps = nil }()
	w.grower.grow(w.budget, start.clone(), w.first)
	for _, n := range slices.Backward(path) {
		steps = append(steps, n.by)
		w.grower.grow(w.budget, w.after(n.parent.state, n.parent.region, n.by), n.parent.outlook)
	}
	return steps
}

// A queue gives the attempt of least rank first, and of those the newest.
type queue struct {
	ranks [][]*attempt
	least int
}

func (q *queue) push(a *attempt) {
	for len(q.ranks) <= a.rank {
		q.ranks = append(q.ranks, nil)
	}
	q.ranks[a.rank], q.least = append(q.ranks[a.rank], a), min(q.least, a.rank)
}

// pop returns nil if no attempt is left to make.
func (q *queue) pop() *attempt {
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
