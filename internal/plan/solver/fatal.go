package solver

import (
	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// Fatal returns the number, from 1, of the first command after which no win is
// left: 0 if there was none to begin with, and -1 if one is left at the end.
// Refused commands count, and change nothing.
func (x *Solver) Fatal(b *budget.Budget, commands []*adventure.Command) (int, error) {
	if winnable, err := x.after(b, commands).Winnable(b); winnable || err != nil {
		return -1, err
	}
	if winnable, err := x.Winnable(b); !winnable {
		return 0, err
	}
	return x.bisect(b, commands)
}

// bisect is [Solver.Fatal] for commands that are known to lead from a winnable state to one that is not.
// A win that is gone stays gone, so the place can be found by halving. The last command is tried first.
func (x *Solver) bisect(b *budget.Budget, commands []*adventure.Command) (int, error) {
	good, bad := 0, len(commands)
	for middle := bad - 1; bad-good > 1; middle = (good + bad) / 2 {
		later := x.after(b, commands[good:middle])
		switch winnable, err := later.Winnable(b); {
		case err != nil:
			return 0, err
		case winnable:
			x, good = later, middle
		default:
			bad = middle
		}
	}
	return bad, nil
}

// after returns the solver for the state that commands lead to.
func (x *Solver) after(b *budget.Budget, commands []*adventure.Command) *Solver {
	b.Spend(8 * len(commands))
	if x.start == nil {
		end, _ := x.task.Play(x.task.Start, commands)
		return x.at(end)
	}
	s := x.start.Clone().(*adventure.State)
	for _, cmd := range commands {
		if err := s.Do(cmd, &engine.Step{}); err != nil {
			b.Fail(err)
			break
		}
	}
	return x.From(s)
}
