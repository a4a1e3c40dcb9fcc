package solver

import (
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/search/astar"
	"github.com/latch/latch/internal/plan/search/corridor"
	"github.com/latch/latch/internal/plan/search/greedy"
	"github.com/latch/latch/internal/plan/search/plain"
	"github.com/latch/latch/internal/plan/search/region"
	"github.com/latch/latch/internal/plan/search/symbolic"
	"github.com/latch/latch/internal/plan/task"
)

// A Portfolio is the searches that a solver puts each query to, in order. Of those that support the query, any that goes
// alone has its turn first. The others then race, by counted work and not by the clock, so that whichever suits the level
// answers, and does so alike on every machine.
type Portfolio []Strategy

// A Strategy is a search, and when it joins in.
type Strategy struct {
	Name string
	New  func(*task.Task) search.Search
	Turn Turn
	// Delay, if set, returns the work that the others in a race do before this one starts.
	Delay func(*task.Task, search.Question) int
	// Lead is the work for which it then has most turns, if the query is about the whole level, as that can nearly always be won.
	Lead int
}

// A Turn says when a search is asked.
type Turn int8

// The turns.
const (
	Racing     Turn = iota
	Alone           // before the race, to its end
	Beside          // a [search.Preparer], which prepares on another core during the race, and from then on goes alone
	LastResort      // only if no search that races supports the query
)

// Default is the portfolio of [New].
var Default = Portfolio{
	{Name: "plain", Turn: Alone, New: func(t *task.Task) search.Search { return plain.Brief(t) }},
	{Name: "corridor", Turn: Alone, New: func(t *task.Task) search.Search { return corridor.New(t) }},
	{Name: "region", New: func(t *task.Task) search.Search { return region.New(t, region.DefaultLimits) }},
	{Name: "astar", Delay: astarDelay, New: func(t *task.Task) search.Search { return astar.New(t, astar.DefaultLimits) }},
	{Name: "greedy", Delay: greedyDelay, Lead: 1000 * budget.Millisecond, New: func(t *task.Task) search.Search { return greedy.New(t) }},
	{Name: "symbolic", Turn: Beside, Delay: symbolicDelay, New: func(t *task.Task) search.Search { return symbolic.New(t) }},
	{Name: "exhaustive", Turn: LastResort, New: func(t *task.Task) search.Search { return plain.New(t) }},
}

// astarDelay grows with the level, since A* is the less likely to win a race the larger that is, and with a timer even more so.
func astarDelay(t *task.Task, question search.Question) int {
	switch {
	case question == search.ShortestWin:
		return 0
	case question == search.Traps:
		return 2*budget.Millisecond + 2000*len(t.Rules)
	case len(timersOf(t)) > 0:
		return 2*budget.Millisecond + 5000*len(t.Rules) + 10*budget.Millisecond*t.Rooms
	}
	return 2*budget.Millisecond + 5000*len(t.Rules)
}

// greedyDelay leaves the searches that can prove things time for nearly all that they decide.
func greedyDelay(t *task.Task, _ search.Question) int {
	return 30*budget.Millisecond + 10_000*len(t.Operators)
}

// symbolicDelay is about what it takes to turn the operators into relations.
func symbolicDelay(t *task.Task, _ search.Question) int {
	return 2*budget.Millisecond + 5000*len(t.Operators)
}
