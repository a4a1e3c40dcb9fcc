package missable

import (
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
)

// FindWith is like [Find], and with false lists no states.
func FindWith(b *budget.Budget, x *solver.Solver, listsStates bool) (Result, error) {
	return find(b, x, listsStates)
}
