package greedy

import (
	"math"
	"math/bits"
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/base/pqueue"
	"github.com/latch/latch/internal/plan/task"
)

// A heuristic finds relaxed plans (Hoffmann and Nebel, JAIR 14, 2001), from the best supporters of the additive heuristic
// (Keyder and Geffner, ECAI 2008). A number that is far from its test adds the repetitions that it takes to get there
// (Scala, Haslum and Thiébaux, IJCAI 2016).
type heuristic struct {
	*graph
	blank, labels []label
	queue         pqueue.Queue[id]
	state         *task.State
	scratch       task.State
	passing       []id // the tests that pass in it
	clock         int32
	plan          relaxedPlan
	work          int // that has not been put to a budget
}

// A label is what an exploration knows of a vertex.
type label struct {
	lacks     int32 // how many more arguments it waits for
	cost, own int32 // with its arguments', and without
	last      id    // the argument that completed it
	reached   int32 // when, or 0
}

// A relaxedPlan is a plan in the graph. Its stops are its steps other than moves.
type relaxedPlan struct {
	vertices bitset.Set[id]
	given    bitset.Set[id]   // the tests that it relies on, and that pass already
	helpful  []*task.Operator // its operators that wait for no other
	// Each of these counts a drop for each unit of weight that would not fit into the bag.
	length, stops int
	nextStop      int // the cost of the nearest
	growth        int // the weight that it picks up
}

const (
	none    id = -1
	maxCost    = 1<<20 - 1
)

// newHeuristic returns the heuristic for a player who may not hold some items.
func newHeuristic(g *graph, without []task.Item) *heuristic {
	n := len(g.vertices)
	h := &heuristic{graph: g, blank: make([]label, n), labels: make([]label, n), work: n}
	h.plan = relaxedPlan{vertices: bitset.New[id](n), given: bitset.New[id](n)}
	for i, v := range g.vertices {
		h.blank[i] = label{lacks: v.need, last: none}
		if v.operator != nil {
			h.blank[i].cost, h.blank[i].own = 1, 1
		}
	}
	for _, item := range without {
		for g.who = range task.Character(len(g.here)) {
			for _, i := range g.awaiting[change{Var: g.own(task.CountOf(task.Inventory, item))}] {
				h.blank[g.tests[i].id].lacks = math.MaxInt32
			}
		}
	}
	return h
}

// explore labels the graph for a state, and reports whether the goal is reached. If not, the state is taken for a dead end.
func (h *heuristic) explore(s *task.State) bool {
	copy(h.labels, h.blank)
	h.state, h.clock, h.passing = s, 0, append(h.passing[:0], h.always)
	s = h.allWaiting(s)
	for i := range h.tests {
		t := &h.tests[i]
		if len(s.Waiting) > 0 {
			s.At = s.Waiting[t.Who]
		}
		gap := t.N - h.task.Value(s, t.Var)
		if t.Negated {
			gap = 1 - gap
		}
		if l := &h.labels[t.id]; gap <= 0 {
			l.lacks, h.passing = 0, append(h.passing, t.id)
		} else if gap > t.step {
			l.own = int32(min((gap-1)/t.step, maxCost))
			l.cost = l.own
		}
	}
	for _, v := range h.passing {
		h.reach(v)
	}
	for len(h.queue) > 0 {
		h.work += bits.Len(uint(len(h.queue)))
		_, v := h.queue.Pop()
		h.reach(v)
	}
	h.work += 2*len(h.tests) + int(h.clock)
	return h.isReached(h.goal)
}

func (h *heuristic) isReached(v id) bool { return h.labels[v].reached > 0 }

// reach settles a vertex, as in Dijkstra's algorithm.
func (h *heuristic) reach(v id) {
	h.clock++
	h.labels[v].reached = h.clock
	h.tell(v, h.vertices[v].users)
	if room := h.vertices[v].room; room != task.NoRoom {
		for _, stock := range h.state.In(room) {
			h.tell(v, h.here[h.vertices[v].who][stock.Item])
		}
	}
}

func (h *heuristic) tell(v id, users []id) {
	cost := h.labels[v].cost
	h.work += len(users)
	for _, user := range users {
		l := &h.labels[user]
		if l.lacks == 0 {
			continue
		}
		l.lacks, l.cost, l.last = l.lacks-1, min(l.cost+cost, maxCost), v
		if l.lacks == 0 && l.cost == cost {
			h.reach(user)
		} else if l.lacks == 0 {
			h.queue.Push(uint64(l.cost), user)
		}
	}
}

// extract returns a relaxed plan from the explored state to some vertices, or nil. It is good until the next call.
func (h *heuristic) extract(targets ...id) *relaxedPlan {
	p := &h.plan
	*p = relaxedPlan{vertices: p.vertices, given: p.given, helpful: p.helpful[:0], nextStop: maxCost}
	clear(p.vertices)
	clear(p.given)
	for _, v := range targets {
		if !h.isReached(v) {
			return nil
		}
		h.mark(v)
	}
	drops := max(0, h.task.Load(h.state)+p.growth-h.task.Capacity)
	p.length, p.stops = min(p.length+drops, maxCost), min(p.stops+drops, maxCost)
	return p
}

// mark adds a vertex and its best supporters to the plan.
func (h *heuristic) mark(v id) {
	p, l, vertex := &h.plan, &h.labels[v], &h.vertices[v]
	if !p.vertices.Insert(v) {
		return
	} else if l.last == none {
		p.given.Add(v)
		return
	}
	h.work += 3
	p.length += int(l.own)
	o := vertex.operator
	if l.own > 0 && (o == nil || o.To == task.NoRoom) {
		p.stops, p.nextStop = p.stops+int(l.own), min(p.nextStop, int(l.cost))
	}
	if o != nil {
		if p.growth += max(0, o.Growth); l.cost == l.own {
			p.helpful = append(p.helpful, o)
		}
	}
	if vertex.need == 1 {
		h.mark(l.last)
		return
	}
	for _, arg := range vertex.args {
		if h.isReached(arg) && h.labels[arg].reached <= h.labels[l.last].reached {
			h.mark(arg)
		}
	}
}

// usesHeld reports whether the plan relies on an item that is in the bag.
func (h *heuristic) usesHeld(item task.Item) bool {
	isGiven := func(i int) bool { return h.plan.given.Has(h.tests[i].id) }
	return slices.ContainsFunc(h.awaiting[change{Var: h.own(task.CountOf(task.Inventory, item))}], isGiven)
}
