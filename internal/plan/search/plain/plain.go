// Package plain is breadth-first search over a task's own states and operators.
//
// It has no reduction, and so nothing to get wrong, and it knows every feature. It goes first for a small fixed effort,
// so that no cleverer search decides a level that is small enough to list.
package plain

import (
	"math"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// A Search implements [search.Search]. It keeps the states that it has seen from one query to the next.
type Search struct {
	task  *task.Task
	graph *Graph
	// effort returns how much work all queries together may spend on listing states, and left is what remains of that.
	effort func(*task.Task) int
	left   int
}

// New returns a search that goes on for as long as each query's budget allows.
func New(t *task.Task) *Search {
	return &Search{task: t, effort: func(*task.Task) int { return math.MaxInt }}
}

// Brief returns a search that gives up for good once the task has turned out not to be small.
func Brief(t *task.Task) *Search { return &Search{task: t, effort: briefEffort} }

// briefEffort is enough for some ten thousand states if there cannot be many more, and else is too little to notice.
func briefEffort(t *task.Task) int {
	const manyOperators, manyStates = 500, 1 << 19
	if len(t.Operators) > manyOperators {
		return 0
	}
	states := float64(t.Rooms) * math.Exp2(float64(t.Flags-1)) * math.Pow(float64(t.Rooms), float64(max(0, len(t.Cast)-1)))
	for i, ever := range props.SupplyOf(t).Ever {
		switch {
		case t.Items[i].IsCounter:
			states *= float64(min(ever, t.Items[i].Max) + 1)
		case t.Drops[i].Guard == task.Never:
			states *= math.Pow(3, float64(ever))
		default:
			states *= math.Pow(float64(t.Places()+2), float64(ever))
		}
	}
	if states > manyStates {
		return budget.Millisecond / 5
	}
	return 30 * budget.Millisecond
}

// Supports implements [search.Search].
func (x *Search) Supports(q search.Query) bool { return q.Question != search.LeastLoad && x.left >= 0 }

// Run implements [search.Search].
func (x *Search) Run(outer *budget.Budget, q search.Query) (result search.Result, err error) {
	if x.graph == nil {
		x.graph, x.left = newGraph(x.task), x.effort(x.task)
	}
	b := outer.Within(x.left)
	defer b.Release()
	from := x.graph.number(b, q.From)
	if q.Question == search.Traps && q.OnlyShortest && q.Judge != nil {
		result.IsComplete = x.judgedTraps(b, from, q.TrapOptions)
	} else if q.Question == search.Traps {
		result.IsComplete = x.traps(b, from, q.TrapOptions)
	} else {
		result = x.shortest(b, from, q.Without)
	}
	if x.left -= b.Spent(); b.Err() != nil {
		x.graph, x.effort = nil, func(*task.Task) int { return x.left }
	}
	return result, b.Err()
}

func (x *Search) shortest(b *budget.Budget, from int32, without []task.Item) search.Result {
	g, tree := x.graph, NewTree(from)
	for i := 0; i < len(tree.Order); i++ {
		at := tree.Order[i]
		if !g.expand(b, at) {
			return search.Result{Bound: len(tree.Path(at)) + 1}
		}
		for _, e := range g.Edges[at] {
			if !g.States[e.To].HoldsAny(without) && tree.Add(at, e) && x.task.IsWon(g.States[e.To]) {
				win := tree.Path(e.To)
				return search.Result{Verdict: search.Solvable, Commands: win, Bound: len(win)}
			}
		}
	}
	return search.Result{Verdict: search.Unsolvable}
}

// traps reports whether it has handed in every trap.
func (x *Search) traps(b *budget.Budget, from int32, options *search.TrapOptions) bool {
	g, all := x.graph, NewTree(from)
	for i := 0; i < len(all.Order); i++ {
		if !g.expand(b, all.Order[i]) {
			return false
		}
		for _, e := range g.Edges[all.Order[i]] {
			all.Add(all.Order[i], e)
		}
	}
	isWinnable := g.LeadingTo(x.task.IsWon)
	return x.sweep(b, from, options, func(i int32) search.Verdict {
		if isWinnable[i] {
			return search.Solvable
		}
		return search.Unsolvable
	})
}
