package greedy

import (
	"math"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/base/pqueue"
	"github.com/latch/latch/internal/plan/task"
)

// A node is a state, and the way to it.
type node struct {
	state  *task.State
	parent *node
	by     *task.Operator
	depth  int
}

func (n *node) commands() (commands []*adventure.Command) {
	for ; n.parent != nil; n = n.parent {
		commands = append(commands, n.by.Command)
	}
	slices.Reverse(commands)
	return commands
}

// A successor is a node that has not been made yet.
type successor struct {
	parent *node
	by     *task.Operator
}

// A bestFirst is one greedy best-first search, with deferred evaluation and two open lists that take turns (Richter and
// Helmert, ICAPS 2009). One has all successors, by the length of the relaxed plan. The other has the preferred ones, by its
// stops and then by the way to the next. That makes a walk one step down, even where the player must come back.
//
// In both, novel states come first (Lipovetzky and Geffner, AAAI 2017): those whose relaxed plan relies on something new
// for their partition. So the search does not try each way to leave things lying about.
type bestFirst struct {
	*run
	all, preferred pqueue.Queue[successor]
	turn           int
	closed         map[string]bool
	given          map[partition]bitset.Set[id]
	// penalty is added to the length for a successor that is neither preferred nor a move. No one number suits every subgoal.
	penalty int
}

// A partition has the states that are compared for novelty.
type partition struct {
	room       task.Room
	stops      int
	lacksSpace bool
}

// achieve searches from a node for a win, or for a state that meets some targets and is no plain dead end.
// It returns nil if it comes no nearer for too long, or if it has run out of states, which it then reports.
func (r *run) achieve(from *node, targets ...id) (found *node, isExhausted bool) {
	x := bestFirst{run: r, closed: map[string]bool{from.state.Key(): true}, given: map[partition]bitset.Set[id]{}}
	x.penalty = 2 << r.random.IntN(5)
	length, stops, left := math.MaxInt, math.MaxInt, r.patience
	for n := from; n != nil; n = x.next() {
		if r.task.IsWon(n.state) {
			return n, false
		}
		if r.explore(n.state) && r.extract(targets...) != nil {
			if r.plan.length == 0 && targets[0] != r.goal { // the graph's goal may hold for a character who is not played
				return n, false
			} else if r.plan.length < length || r.plan.stops < stops {
				length, stops, left = min(length, r.plan.length), min(stops, r.plan.stops), r.patience
			}
			x.expand(n)
		}
		r.budget.CountState()
		r.budget.Hold(int64((len(x.closed)+n.depth)*2*n.state.Bytes() + 24*(cap(x.all)+cap(x.preferred)) + len(x.given)*len(r.vertices)/8))
		if left--; !r.spend() || left < 0 {
			return nil, false
		}
	}
	return nil, true
}

// next returns the best node that is new and not lost, or nil.
func (x *bestFirst) next() *node {
	for s := &x.scratch; len(x.all) > 0; {
		open := &x.all
		if x.turn++; x.turn%2 == 1 && len(x.preferred) > 0 {
			open = &x.preferred
		}
		_, next := open.Pop()
		s.CopyFrom(next.parent.state)
		x.task.Apply(s, next.by)
		x.key = s.AppendKey(x.key[:0])
		x.work += 30 + len(x.key) + 5*len(x.task.Triggers)
		if !x.closed[string(x.key)] && !x.task.IsLost(s) {
			x.closed[string(x.key)] = true
			return &node{s.Clone(), next.parent, next.by, next.parent.depth + 1}
		}
	}
	return nil
}

// expand queues the successors of the node that the relaxed plan is for. It drops nothing without cause.
func (x *bestFirst) expand(n *node) {
	s, p := n.state, &x.plan
	lacksSpace := slices.ContainsFunc(p.helpful, func(o *task.Operator) bool { return !x.task.Holds(s, o.Fits) })
	// From its high bits down, a key has novelty, two distances, depth and a random number.
	base := uint64(min(n.depth, 1<<14-1)) << 8
	if !x.isNovel(partition{s.At, p.stops, lacksSpace}) {
		base |= 1 << 63
	}
	for o := range x.task.Applicable(s) {
		x.work += 20
		// A rival that comes first is preferred in an operator's place.
		isPreferred := slices.ContainsFunc(p.helpful, func(other *task.Operator) bool { return other.Command == o.Command })
		if o.Command.Verb == adventure.Drop && !isPreferred {
			if isPreferred = lacksSpace && !x.usesHeld(o.Item()); !isPreferred && !x.drops.Permits(s, o) {
				continue
			}
		}
		key, length := base|x.random.Uint64N(1<<8), p.length
		if isPreferred {
			x.preferred.Push(key|uint64(p.stops)<<42|uint64(p.nextStop)<<22, successor{n, o})
		} else if o.To == task.NoRoom {
			length += x.penalty
		}
		x.all.Push(key|uint64(length)<<42, successor{n, o})
	}
}

func (x *bestFirst) isNovel(part partition) bool {
	given, ok := x.given[part]
	if !ok {
		x.given[part] = slices.Clone(x.plan.given)
		return true
	}
	isNovel := !given.Covers(x.plan.given)
	given.AddAll(x.plan.given)
	return isNovel
}
