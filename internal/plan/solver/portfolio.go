package solver

import (
	"errors"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/search/astar"
	"github.com/latch/latch/internal/plan/search/corridor"
	"github.com/latch/latch/internal/plan/search/plain"
	"github.com/latch/latch/internal/plan/search/region"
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
}

// A Turn says when a search is asked.
type Turn int8

// The turns.
const (
	Racing     Turn = iota
	Alone           // before the race, to its end
	LastResort      // only if no search that races supports the query
)

// Default is the portfolio of [New].
var Default = Portfolio{
	{Name: "plain", Turn: Alone, New: func(t *task.Task) search.Search { return plain.Brief(t) }},
	{Name: "corridor", Turn: Alone, New: func(t *task.Task) search.Search { return corridor.New(t) }},
	{Name: "region", New: func(t *task.Task) search.Search { return region.New(t, region.DefaultLimits) }},
	{Name: "astar", Delay: astarDelay, New: func(t *task.Task) search.Search { return astar.New(t, astar.DefaultLimits) }},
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

// An entrant is a strategy's search for one task.
type entrant struct {
	Strategy
	search.Search
}

// entrants returns the searches that take a turn on a query.
func (x *Solver) entrants(q search.Query, turn Turn) (all []entrant) {
	if x.searches == nil {
		for _, strategy := range x.portfolio {
			x.searches = append(x.searches, entrant{strategy, strategy.New(x.root())})
		}
	}
	for _, e := range x.searches {
		if e.Turn == turn && e.Supports(q) {
			all = append(all, e)
		}
	}
	if len(all) == 0 && turn == Racing {
		return x.entrants(q, LastResort)
	}
	return all
}

// A contender is one part of a race. It reports whether it has settled the question.
type contender = func(*budget.Budget) bool

// consult gives each search its turn on a query until one settles it, and reports whether one did.
// Run puts the query to one search. Others join the race.
func (x *Solver) consult(b *budget.Budget, q search.Query, run func(*budget.Budget, entrant) bool, others ...contender) bool {
	for _, e := range x.entrants(q, Alone) {
		if run(b.Part(), e) {
			return true
		}
	}
	var race []contender
	for i, e := range x.entrants(q, Racing) {
		race = append(race, func(b *budget.Budget) bool {
			return (i == 0 || e.Delay == nil || b.Wait(e.Delay(x.root(), q.Question))) && run(b, e)
		})
	}
	return b.Race(append(race, others...)...)
}

// graver returns the failure that tells a user more: running out of time or memory comes before a search's giving up.
func graver(first, second error) error {
	if first == nil || second != nil && errors.Is(first, budget.ErrEffort) && (first == budget.ErrEffort || !errors.Is(second, budget.ErrEffort)) {
		return second
	}
	return first
}
