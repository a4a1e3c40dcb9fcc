package plain

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// A Graph has states of a task, each under its number, and the transitions from those that have been expanded.
type Graph struct {
	States []*task.State
	// Edges is by state. There are none from a state in which play has ended.
	Edges [][]Edge

	task       *task.Task
	numbers    map[string]int32
	isExpanded []bool
	scratch    task.State
	key        []byte
}

// An Edge is an operator, and the state that it leads to.
type Edge struct {
	*task.Operator
	To int32
}

func newGraph(t *task.Task) *Graph { return &Graph{task: t, numbers: map[string]int32{}} }

// Explore lists every state that can be reached from a task's start, which is the first. It returns nil if the budget ends first.
func Explore(b *budget.Budget, t *task.Task) *Graph {
	g := newGraph(t)
	g.number(b, t.Start)
	for i := int32(0); int(i) < len(g.States); i++ {
		if !g.expand(b, i) {
			return nil
		}
	}
	return g
}

// number returns a state's number, and keeps a copy of the state if it is new.
func (g *Graph) number(b *budget.Budget, s *task.State) int32 {
	g.key = s.AppendKey(g.key[:0])
	b.Spend(20 + len(g.key))
	i, isKnown := g.numbers[string(g.key)]
	if !isKnown {
		i = int32(len(g.States))
		g.numbers[string(g.key)] = i
		g.States, g.Edges, g.isExpanded = append(g.States, s.Clone()), append(g.Edges, nil), append(g.isExpanded, false)
		b.Spend(40 + len(g.key))
		b.Keep(s.Bytes() + len(g.key) + 200)
		b.CountState()
	}
	return i
}

// expand finds a state's edges if they are not known, and reports whether the search may go on.
func (g *Graph) expand(b *budget.Budget, i int32) bool {
	if s := g.States[i]; !g.isExpanded[i] && b.Spend(20+len(g.task.Rules)/g.task.Rooms) && !g.task.IsOver(s) {
		for o := range g.task.Applicable(s) {
			g.scratch.CopyFrom(s)
			g.task.Apply(&g.scratch, o)
			to := g.number(b, &g.scratch)
			g.Edges[i] = append(g.Edges[i], Edge{o, to})
		}
		g.isExpanded[i] = true
	}
	return b.Err() == nil
}

// LeadingTo says of each state whether one that matches can be reached from it.
func (g *Graph) LeadingTo(matches func(*task.State) bool) []bool {
	into, leads := make([][]int32, len(g.States)), make([]bool, len(g.States))
	var todo []int32
	for i, s := range g.States {
		for _, e := range g.Edges[i] {
			into[e.To] = append(into[e.To], int32(i))
		}
		if matches(s) {
			todo = append(todo, int32(i))
		}
	}
	for ; len(todo) > 0; todo = todo[1:] {
		if i := todo[0]; !leads[i] {
			leads[i], todo = true, append(todo, into[i]...)
		}
	}
	return leads
}

// A Tree is a breadth-first search tree within a graph.
type Tree struct {
	// Order has its states, the root first, and none before one that is nearer to the root. It grows with [Tree.Add].
	Order []int32
	back  map[int32]Edge // to each state's parent
}

// NewTree returns a tree of one state.
func NewTree(root int32) *Tree { return &Tree{Order: []int32{root}, back: map[int32]Edge{root: {}}} }

// Add adds the end of an edge from one of the tree's states, and reports whether it is new.
func (t *Tree) Add(from int32, e Edge) bool {
	if _, isKnown := t.back[e.To]; isKnown {
		return false
	}
	t.back[e.To], t.Order = Edge{e.Operator, from}, append(t.Order, e.To)
	return true
}

// Path returns the commands from the root to one of the tree's states.
func (t *Tree) Path(to int32) (commands []*adventure.Command) {
	for ; to != t.Order[0]; to = t.back[to].To {
		commands = append(commands, t.back[to].Command)
	}
	slices.Reverse(commands)
	return commands
}
