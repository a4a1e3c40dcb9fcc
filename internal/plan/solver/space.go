package solver

import (
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/search/symbolic"
)

// Space returns every state that follows from the start of the solver that this one comes from by [Solver.From], as decision
// diagrams. They are worked out once, if the budget allows.
func (x *Solver) Space(b *budget.Budget) (*symbolic.Space, error) {
	q := search.Query{Question: search.Winnable, From: x.Task().Start}
	for _, e := range x.entrants(q, Beside) {
		if _, isSymbolic := e.Search.(*symbolic.Search); !isSymbolic {
			continue
		}
		if !e.isReady(q) {
			defer x.prepareFor(b, q)()
			if e.failure != nil {
				return nil, e.failure
			} else if err := e.preparing.await(b); err != nil {
				return nil, err
			}
		}
		return e.Search.(*symbolic.Search).Space(b), nil
	}
	return nil, budget.ErrEffort
}

// IsLarge reports whether the level has so many rules that its diagrams, or a list of all its traps, are seldom to be had in a moment.
// They are then worth working out only for a question that needs them.
func (x *Solver) IsLarge() bool { return len(x.Task().Rules) > 500 }
