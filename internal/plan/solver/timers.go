package solver

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/shorten"
	"github.com/latch/latch/internal/plan/task"
)

// Under a timer no walk can be undone, so the search over regions has nothing to
// merge. On a large map it is better to win the level with its timers stopped,
// and then to shorten that win until it fits. This proves nothing if it fails.

// manyDoors is how many ways through doors must cost the same thing for it to count as a timer, as fuel does.
const manyDoors = 8

// isFare reports whether what an operator spends is due at every move, and not once.
func isFare(t *task.Task, o *task.Operator) bool {
	return o.Origin.Kind == task.EveryGo || o.Origin.Kind == task.Door && !slices.ContainsFunc(o.Sets, t.IsHidden)
}

// timersOf returns the items that moving about runs down, and the counters that it runs up.
func timersOf(t *task.Task) (timers []task.Item) {
	doors := make([]int, len(t.Items))
	for o := range t.All() {
		for _, spent := range o.Spends {
			if isFare(t, o) {
				if doors[spent.Item]++; o.Origin.Kind == task.EveryGo || doors[spent.Item] == manyDoors {
					timers = append(timers, spent.Item)
				}
			}
		}
	}
	for _, o := range t.Triggers {
		for _, given := range o.Gives {
			if t.Items[given.Item].IsCounter && !props.MoreIsBetter(t, given.Item, true) {
				timers = append(timers, given.Item)
			}
		}
	}
	return timers
}

// untimed returns the task in which moving about leaves some items as they are.
func untimed(t *task.Task, timers []task.Item) *task.Task {
	isTimer := func(v task.Var) bool {
		return v.Kind == task.Count && v.Place == task.Inventory && slices.Contains(timers, v.Item)
	}
	return t.Transform(func(t *task.Task) {
		for o := range t.All() {
			if isFare(t, o) {
				o.Effects = slices.DeleteFunc(slices.Clone(o.Effects), func(e task.Effect) bool { return isTimer(e.Var) })
				o.Price = task.And(slices.DeleteFunc(slices.Clone(o.Price.Conjuncts()), func(f *task.Formula) bool { return isTimer(f.Var) })...)
			}
		}
	})
}

// beatTimers looks for a win that is quick enough for a level's timers. It returns nil if it finds none.
func (x *Solver) beatTimers(b *budget.Budget, without []task.Item) []*adventure.Command {
	timers := timersOf(x.task)
	if len(timers) == 0 || !shorten.Supports(x.task) {
		return nil
	}
	t := untimed(x.task, timers)
	slow, _ := x.WhatIf(t).Any(b, without...)
	if !slow.Winnable {
		return nil
	}
	shortener := shorten.New(forbidding(t, without), slow.Commands, b.MaxMemory/8)
	for tried, goesOn := -1, true; ; {
		if win := shortener.Win(); len(win) != tried {
			if tried = len(win); x.winsWithout(win, without) {
				return win
			}
		}
		if !goesOn {
			return nil
		}
		before := shortener.Work()
		goesOn = shortener.Run(20*budget.Millisecond) && b.Spend(shortener.Work()-before)
	}
}

// forbidding returns the task that is lost once one of some items is held.
func forbidding(t *task.Task, items []task.Item) *task.Task {
	for _, item := range items {
		t = t.Avoiding(task.Holding(item, 1))
	}
	return t
}
