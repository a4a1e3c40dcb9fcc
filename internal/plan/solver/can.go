package solver

import (
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// Can reports whether some commands make a formula hold, before a win or after it, even as they lose the level.
// If so, it also says of each item whether it is held on the way there.
func (x *Solver) Can(b *budget.Budget, target *task.Formula) (can bool, held []bool, err error) {
	t := x.Task()
	if holds := t.Holds(t.Start, target); holds || x.isLost() {
		return holds, heldDuring(t, nil), nil
	}
	ask := func(t *task.Task) (bool, []bool, error) {
		result, err := x.WhatIf(t).Any(b)
		return result.Winnable, heldDuring(t, result.Commands), err
	}
	// The win changes nothing, unless a condition reads it or there is a way to lose that it ends.
	if !x.isWon() && !t.WinMatters() && !t.ReadsWon(target) {
		can, held, err = ask(t.Ending(target, task.And(t.Lose, target.Not())))
		if can || err != nil || t.Lose == task.Never {
			return can, held, err
		}
	}
	return ask(t.PlayOn(target))
}
