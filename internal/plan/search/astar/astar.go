package astar

import (
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// Limits are the sizes at which the search changes its method. They change its speed, and never its answers.
type Limits struct {
	Rooms        int // how many have a bit in a set of rooms; at most 64
	Landmarks    int // how many facts other than rooms can be landmarks; at most 192
	Copies       int // how many of an item there may be, if it is to take room in the abstraction's bag
	AbstractFrom int // how many nodes the search makes before it builds the abstraction
	RouteStates  int // how many relaxed states the route heuristic may make for one evaluation
}

// DefaultLimits are the limits for all but tests.
var DefaultLimits = Limits{Rooms: 64, Landmarks: 192, Copies: 8, AbstractFrom: 1000, RouteStates: 1 << 14}

const known = task.Doors | task.Flags | task.Toggles | task.Counters | task.Drains | task.Weights | task.Puts |
	task.Guards | task.Triggers | task.Losing | task.RoomTests | task.Totals

// A Search is a [search.Search]. It keeps nothing from one query to the next.
type Search struct {
	task   *task.Task
	limits Limits
}

// New returns the search for a task.
func New(t *task.Task, limits Limits) *Search { return &Search{t, limits} }

// Supports implements [search.Search].
func (s *Search) Supports(q search.Query) bool {
	switch q.Question {
	case search.Winnable, search.AnyWin, search.ShortestWin, search.Traps:
		return q.Features(s.task).Within(known) && (q.Question != search.Traps || len(q.Without) == 0)
	}
	return false
}

// Run implements [search.Search].
func (s *Search) Run(outer *budget.Budget, q search.Query) (search.Result, error) {
	b := outer.Part()
	defer b.Release()
	if err := b.Err(); err != nil {
		return search.Result{}, err
	}
	p := problem{Task: s.task.From(q.From), limits: s.limits, without: q.Without}
	if q.Question == search.Traps {
		return sweep(b, p, q.TrapOptions)
	}
	return newBestFirst(p, q.Question != search.ShortestWin).solve(b, q.From)
}

// solve searches until the path that it finds is a real plan.
func (x *bestFirst) solve(b *budget.Budget, start *task.State) (search.Result, error) {
	for {
		goal, err := x.run(b, start)
		if err != nil {
			return search.Result{Bound: x.bound}, err
		} else if goal == none {
			return search.Result{Verdict: search.Unsolvable}, nil
		} else if commands, isReal := x.realise(start, goal); isReal {
			return search.Result{Verdict: search.Solvable, Commands: commands, Bound: x.bound}, nil
		}
	}
}
