package solver

import (
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// Reaches finds commands that make a target hold in a game that is not lost, or proves that there are none.
// Until then, and at that moment, no condition to be avoided may hold. The level's own goal plays no part.
//
// The commands are those of another level, with the same rooms and items: see [puzzle.Variant].
func (x *Solver) Reaches(b *budget.Budget, s *adventure.State, target adventure.Cond, avoid ...adventure.Cond) (Result, error) {
	other := x.Variant(b, s, func(d *adventure.Design) {
		d.Goal = target
		if len(avoid) > 0 {
			d.Lose = anyOf(append([]adventure.Cond{d.Lose}, avoid...)...)
		}
	})
	if err := b.Err(); err != nil {
		return Result{}, err
	}
	return other.Any(b, other.start)
}
