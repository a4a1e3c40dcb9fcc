package condition

import (
	"cmp"
	"slices"

	"github.com/latch/latch/internal/plan/search/symbolic"
	"github.com/latch/latch/internal/plan/task"
)

// mostRooms is how many rooms that are not told apart may be listed as one word.
const mostRooms = 4

// Words returns what a condition on a space may be made of: the level's defined names, its tests, and the opposite of each.
// The most natural come first. None reads a flag that a script cannot.
func Words(t *task.Task, space *symbolic.Space) (words []*task.Formula) {
	isHidden := func(test *task.Formula) bool {
		return test.Kind == task.IsSet && t.IsHidden(test.Flag) && !t.IsRole(test.Flag)
	}
	for _, f := range slices.Concat(Definitions(t), space.Tests(), t.Possessions()) {
		if f != task.Always && !f.HasTest(isHidden) && (f.IsNamed() && space.Knows(f) || !f.IsNamed() && len(f.Args) <= mostRooms) {
			words = append(words, f, f.Not())
		}
	}
	slices.SortStableFunc(words, func(a, b *task.Formula) int { return cmp.Compare(Cost(a), Cost(b)) })
	return words
}

// Unit is the [Cost] of a defined name, which is the cheapest word. No word of one test costs twice as much.
const Unit = 10

// Cost says how long a condition is, and how unlike what a designer would write.
func Cost(f *task.Formula) (cost int) {
	switch {
	case f.Name() != "":
		return Unit
	case f.IsNamed() && f.Not().Name() == "": // it is about a character, or compares counts
		return Unit + 9
	case f.IsNamed():
		return Unit + 3
	case f.Kind == task.Quorum:
		for _, arg := range f.Args {
			cost += Cost(arg)
		}
		return cost
	case f.IsHeld():
		cost = Unit + 1
	case f.Kind == task.IsSet:
		cost = Unit + 2
	default:
		cost = Unit + 6
	}
	if f.Negated {
		cost += 3
	}
	return cost
}

// Definitions returns each defined condition that a task uses.
func Definitions(t *task.Task) (named []*task.Formula) {
	seen := map[string]bool{}
	var visit func(f *task.Formula)
	visit = func(f *task.Formula) {
		if f.IsNamed() && f.Name() == "" {
			f = f.Not()
		}
		if f.IsNamed() && seen[f.Name()] {
			return
		} else if f.IsNamed() {
			seen[f.Name()], named = true, append(named, f)
		}
		for _, arg := range f.Args {
			visit(arg)
		}
	}
	visit(t.Goal)
	visit(t.Lose)
	for o := range t.All() {
		visit(o.Guard)
	}
	return named
}
