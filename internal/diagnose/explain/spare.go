package explain

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// Sparing is for a player who must do without some items, and cannot help starting with some of them. It returns a solver
// whose wins are real ones that make no use of those, and the other items, which are then never to be held.
func Sparing(x *solver.Solver, items []task.Item) (sparing *solver.Solver, others []task.Item) {
	t := x.Task()
	uses := func(test *task.Formula) bool {
		return test.Kind == task.Count && !test.Negated && t.Start.Held[test.Item] > 0 && slices.Contains(items, test.Item)
	}
	if slices.ContainsFunc(t.Triggers, func(o *task.Operator) bool { return o.Own().HasTest(uses) }) {
		return x, items // a trigger uses it, whatever the player does
	}
	others = slices.DeleteFunc(slices.Clone(items), func(item task.Item) bool { return t.Start.Held[item] > 0 })
	if !slices.ContainsFunc(slices.Collect(t.Tests()), uses) {
		return x, others
	}
	blind := func(f *task.Formula) *task.Formula {
		return f.Rewrite(func(test *task.Formula) *task.Formula { return task.And(test, task.Const(!uses(test))) })
	}
	return x.WhatIf(t.Transform(func(spared *task.Task) {
		for i, o := range t.Operators {
			if o.Command.Verb != adventure.Drop { // a later rule of its command must not apply in its place
				spared.Operators[i].Require(task.And(blind(o.Own()), o.First(task.NoRoom)))
			}
		}
		spared.Goal = blind(t.Goal)
		spared.Lose = task.Or(blind(t.Lose.Not()).Not(), task.And(t.Goal, spared.Goal.Not()))
	})), others
}
