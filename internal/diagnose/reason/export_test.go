package reason

import "github.com/latch/latch/internal/plan/solver"

// WithoutDiagrams returns a finder that takes a level to be too large for the diagrams.
func WithoutDiagrams(x *solver.Solver) *Finder {
	return &Finder{solver: solver.New(x.Start()), isTooLarge: true}
}
