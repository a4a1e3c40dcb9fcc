package missable

import (
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
)

// Methods has the whole search, and by their names the methods that small levels would never get to.
var Methods = map[string]func(*budget.Budget, *solver.Solver) (Result, error){
	"all":      Find,
	"diagrams": alone((*search).byDiagrams),
	"hunt":     alone((*search).byHunting),
}

func alone(method func(*search, int)) func(*budget.Budget, *solver.Solver) (Result, error) {
	return func(b *budget.Budget, x *solver.Solver) (Result, error) {
		return find(b, x, []turn{{method, 60 * budget.Millisecond}, {method, 600 * budget.Millisecond}})
	}
}
