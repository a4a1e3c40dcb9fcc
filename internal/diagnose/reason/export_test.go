package reason

import "github.com/latch/latch/internal/plan/solver"

// WithoutDiagrams returns a finder that takes the level to be too large for the diagrams. The solver must not have them yet.
func WithoutDiagrams(x *solver.Solver) *Finder {
	return &Finder{solver: x, isTooLarge: true}
}
