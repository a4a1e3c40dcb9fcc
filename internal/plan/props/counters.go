package props

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/task"
)

// Ceiling returns the value of a counter past which gains make no difference.
// That is its maximum or, if nothing spends it, the most that a condition asks about.
func Ceiling(t *task.Task, counter task.Item) int {
	ceiling, most := 0, t.Items[counter].Max
	if t.IsCompared(counter) {
		return most
	}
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

// MoreIsBetter reports whether a player who holds more of an item, or with false has more of it lying about, can play any
// win of one who has less. In the terms of planning, a state dominates each that differs from it only by a lower count.
func MoreIsBetter(t *task.Task, item task.Item, isHeld bool) bool {
	// No more is claimed where a count is held against another, or things go into holders or are moved, or a drop takes a turn.
	if t.IsCompared(item) || !t.Items[item].IsCounter && t.Features&(task.Holders|task.Moves|task.Followers) != 0 {
		return false
	}
	reads := func(test *task.Formula) bool {
		isOwn := test.Kind == task.Count && test.Item == item || test.Kind == task.Size && !t.Items[item].IsCounter
		return isOwn && isHeld == (test.Place == task.Inventory) || isHeld && test.Kind == task.Load && t.Items[item].Weight > 0
	}
	wantsLess := func(test *task.Formula) bool { return reads(test) && test.Negated }
	if t.Lose.Not().HasTest(wantsLess) {
		return false
	}
	for _, o := range t.Triggers {
		// Whoever is ahead is still not behind after burning one.
		burnsOne := isHeld && len(o.Effects) == 1 && o.Net(task.Inventory, item) == -1
		if len(o.Effects) > 0 && !burnsOne && o.Claim().HasTest(reads) {
			return false
		}
	}
	// What is too much can be put down, if the bag has no limit and it does no harm on the floor.
	if isHeld && !t.Items[item].IsCounter && t.Capacity == task.Unlimited && t.Drops[item].Guard == task.Always && MoreIsBetter(t, item, false) {
		return true
	}
	return !t.Goal.HasTest(wantsLess) &&
		!slices.ContainsFunc(t.Operators, func(o *task.Operator) bool { return o.Precondition(task.NoRoom).HasTest(wantsLess) })
}

// SpaceDecides reports whether a full bag can be of use, because a gift that does not fit is left out:
// that of a trigger, or that of a rule with a rival after it.
func SpaceDecides(t *task.Task) bool {
	if t.Features&task.Moves != 0 && len(t.Cast) > 0 {
		return true
	}
	grows := map[*adventure.Command]bool{}
	for _, o := range t.Rules {
		if grows[o.Command] {
			return true
		}
		// The two rules of a toll door exclude each other, and a recipe that does not fit is still the only one tried.
		grows[o.Command] = o.Command.Verb == adventure.Act && o.Growth > 0
	}
	return slices.ContainsFunc(t.Triggers, func(o *task.Operator) bool { return o.Growth > 0 })
}
