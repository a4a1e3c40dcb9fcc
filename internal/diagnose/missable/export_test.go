package missable

import (
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
)

// FindByHunting is [Find] as it is on a level whose states cannot be listed.
func FindByHunting(b *budget.Budget, x *solver.Solver) (Result, error) { return find(b, x, false) }
