package solver_test

import (
	"fmt"
	"math"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/testkit/levels"
)

// cutTraps asks one solver for traps again and again, with and without drops, on budgets that end anywhere.
// No answer may claim too much, and none may spoil a later one.
func (tr trial) cutTraps() error {
	x := tr.solver(0)
	for effort := 100; effort < 1e7; effort *= 3 + tr.random.IntN(6) {
		options, want := solver.TrapOptions{Most: []int{1, 2, math.MaxInt}[tr.random.IntN(3)], NoDrops: tr.random.IntN(2) == 0}, tr.allTraps
		if options.NoDrops {
			want = tr.causedTraps
		}
		b := tr.budget()
		end := x.PrepareForTraps(b, options)
		x.Space(b.Within(tr.random.IntN(effort))) // whether or not that is enough
		found, err := x.Traps(b.Within(effort), options)
		end()
		for _, trap := range found.Traps {
			allows := func(s *adventure.State, cmd *adventure.Command) bool {
				return !options.NoDrops || levels.HasCause(s, cmd)
			}
			if err := tr.checkTrap(trap, allows); err != nil {
				return fmt.Errorf("with %+v and an effort of %d, %v %w", options, effort, trap.Commands, err)
			} else if trap.Shortest && len(trap.Commands) != want[levels.TrapKey(trap.Last(), trap.Room)] {
				return fmt.Errorf("with %+v and an effort of %d, %v is not shortest", options, effort, trap.Commands)
			}
		}
		if found.Complete && (len(found.Traps) != len(want) || found.Winnable != (tr.distance[0] >= 0)) {
			return fmt.Errorf("with %+v and an effort of %d the traps are %v, but got %+v, %v", options, effort, want, found, err)
		}
	}
	return nil
}
