package repair

import (
	"cmp"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/task"
)

// mostTests is how many conditions are proposed for one fatal command.
const mostTests = 8

// proposeConditions bars the fatal command until it is safe, and the drops that led up to it.
func (f *fault) proposeConditions() {
	if len(f.moves) == 0 {
		return
	}
	fatal := f.moves[len(f.moves)-1]
	part := fatal.Origin
	if part.Kind == task.Door && !f.script.canEdit(Edit{Kind: Require, Part: part}) {
		part = task.Origin{Kind: task.Lock, Index: int(fatal.To)}
	}
	for _, c := range f.testsFor(fatal) {
		f.add(Edit{Kind: Require, Part: part, Cond: f.intern(c)})
	}
	never := f.intern(task.Never)
	f.add(Edit{Kind: Require, Part: part, Cond: never})
	for _, m := range f.moves {
		if m.Command.Verb == adventure.Drop {
			f.add(Edit{Kind: Require, Part: m.Origin, Cond: never})
			f.add(Edit{Kind: Require, Part: task.Origin{Kind: task.DropGuard, Index: everyItem}, Cond: never})
		}
	}
}

// A test is a condition that fails just before the fatal command, and so could bar it.
type test struct {
	cond *task.Formula
	// isLacking says that the player is stuck for want of it, and isLost that it is out of their reach.
	isLacking, isLost bool
	// isAwaited says that a player who still wins has it whenever they give the fatal command.
	isAwaited bool
	// comes counts that player's commands until it first holds.
	comes int
}

// rank is lower for a test that is more likely to be what the author has forgotten.
func (t *test) rank() (rank int) {
	for _, isGood := range []bool{t.isAwaited, t.isLacking, t.isLost, t.cond.Name() != ""} {
		if rank *= 2; !isGood {
			rank++
		}
	}
	return rank
}

// testsFor returns the conditions that are most likely to make a fatal move wait until it is safe.
func (f *fault) testsFor(fatal *task.Operator) (conds []*task.Formula) {
	tests := f.failingTests()
	win, _ := f.before.Any(f.budget.Within(f.effort)) // without one the order is worse, but no less sound
	s, played := f.before.Task().Start.Clone(), 0
	for o, next := range f.task.Trace(s, win.Commands) {
		f.budget.Spend(2 * len(tests))
		for _, t := range tests {
			holds := f.task.Holds(s, t.cond)
			if holds {
				t.comes = min(t.comes, played)
			}
			t.isAwaited = t.isAwaited && (holds || o.Origin != fatal.Origin)
		}
		s.CopyFrom(next)
		played++
	}
	slices.SortStableFunc(tests, func(a, b *test) int { return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.comes, b.comes)) })
	for _, t := range firstOf(tests, mostTests) {
		conds = append(conds, t.cond)
	}
	// What has come true on the way to the trap may be what makes the command fatal.
	for _, t := range tests {
		if t.cond.Negated && !t.cond.IsNamed() && f.task.Holds(f.task.Start, t.cond) && len(conds) < mostTests+mostTests/2 {
			conds = append(conds, t.cond)
		}
	}
	return conds
}

// failingTests returns the simple tests and the defined conditions that fail before the fatal command.
func (f *fault) failingTests() (tests []*test) {
	before := f.before.Task().Start
	add := func(c *task.Formula) {
		if f.task.Holds(before, c) {
			return
		}
		t := &test{cond: c, isAwaited: true, comes: task.Unlimited}
		for part := range c.Tests() {
			if !part.Negated && (part.IsHeld() || part.Kind == task.IsSet) {
				t.isLost = t.isLost || !f.reach.Meets(part)
				t.isLacking = t.isLacking || f.blamed != nil && !f.blamed.Meets(part)
			}
		}
		tests = append(tests, t)
	}
	for _, c := range f.named {
		add(c)
	}
	for item := range task.Item(len(f.level.Items)) {
		held := before.Count(task.Inventory, item)
		canRepeat := f.script.Map.Stacks[item] || f.task.Items[item].IsCounter
		if held == 0 || canRepeat {
			add(task.Holding(item, held+1))
		}
		if most := f.demand(item); canRepeat && most > held+1 && most <= held+mostTests {
			add(task.Holding(item, most))
		}
		add(task.Holding(item, 1).Not())
	}
	for flag := range task.Flag(len(f.level.Flags)) {
		add(task.FlagIs(flag, true))
		add(task.FlagIs(flag, false))
	}
	return tests
}

// definitions returns each defined condition that a task uses.
func definitions(t *task.Task) (named []*task.Formula) {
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
