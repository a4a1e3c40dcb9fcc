package props

import "github.com/latch/latch/internal/plan/task"

// Ceiling returns the value of a counter past which gains make no difference.
// That is its maximum or, if nothing spends it, the most that a condition asks about.
func Ceiling(t *task.Task, counter task.Item) int {
	ceiling, most := 0, t.Items[counter].Max
	for o := range t.All() {
		if task.CountIn(o.Spends, counter) > 0 {
			return most
		}
	}
	for test := range t.Tests() {
		if test.Kind == task.Count && test.Item == counter {
			ceiling = max(ceiling, test.N)
		}
	}
	return min(ceiling, most)
}

// MoreIsBetter reports whether a player with more of a counter can play any win of one who has less, command for command.
// In the terms of planning, a state dominates each that differs from it only by a lower count.
func MoreIsBetter(t *task.Task, counter task.Item) bool {
	reads := func(test *task.Formula) bool { return test.Kind == task.Count && test.Item == counter }
	wantsLess := func(test *task.Formula) bool { return reads(test) && test.Negated }
	if t.Goal.HasTest(wantsLess) || t.Lose.Not().HasTest(wantsLess) {
		return false
	}
	for _, o := range t.Operators {
		if o.Precondition(task.NoRoom).HasTest(wantsLess) {
			return false
		}
	}
	for _, o := range t.Triggers {
		// Whoever is ahead is still not behind after burning one.
		burnsOne := len(o.Effects) == 1 && o.Net(task.Inventory, counter) == -1
		if len(o.Effects) > 0 && !burnsOne && o.Own().HasTest(reads) {
			return false
		}
	}
	return true
}
