package solver

import (
	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// Fatal returns the number, from 1, of the first command after which no win is
// left: 0 if there was none to begin with, and -1 if one is left at the end.
// Refused commands count, and change nothing.
func (x *Solver) Fatal(b *budget.Budget, start *adventure.State, commands []*adventure.Command) (int, error) {
	end, err := after(b, start, commands)
	if err != nil {
		return 0, err
	}
	if winnable, err := x.Winnable(b, end); winnable || err != nil {
		return -1, err
	}
	if winnable, err := x.Winnable(b, start); !winnable {
		return 0, err
	}
	return x.bisect(b, start, commands)
}

// bisect is [Solver.Fatal] for commands that are known to lead from a winnable state to one that is not.
// A win that is gone stays gone, so the place can be found by halving. The last command is tried first.
func (x *Solver) bisect(b *budget.Budget, start *adventure.State, commands []*adventure.Command) (int, error) {
	good, bad := 0, len(commands)
	for middle := bad - 1; bad-good > 1; middle = (good + bad) / 2 {
		s, err := after(b, start, commands[good:middle])
		if err != nil {
			return 0, err
		}
		switch winnable, err := x.Winnable(b, s); {
		case err != nil:
			return 0, err
		case winnable:
			start, good = s, middle
		default:
			bad = middle
		}
	}
	return bad, nil
}

func after(b *budget.Budget, start *adventure.State, commands []*adventure.Command) (*adventure.State, error) {
	s := start.Clone().(*adventure.State)
	for _, cmd := range commands {
		if err := s.Do(cmd, &engine.Step{}); err != nil {
			return nil, err
		} else if !b.Spend(8) {
			return nil, b.Err()
		}
	}
	return s, nil
}
