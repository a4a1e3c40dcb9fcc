package repair

import (
	"cmp"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/relax"
)

// mostTests is how many conditions are proposed for one fatal command.
const mostTests = 8

// trace plays commands that are known to be accepted, and shows each with the state before it.
func (f *fault) trace(start *adventure.State, commands []*adventure.Command, visit func(move, *adventure.State)) {
	s := start.Clone().(*adventure.State)
	for _, cmd := range commands {
		visit(move{cmd, s.At(), s.RuleFor(cmd), source.CommandPart(s, cmd, f.parts)}, s)
		s.Do(cmd, &engine.Step{}) // only a spent budget is an error, and this step has no budget
	}
}

// proposeConditions bars the fatal command until it is safe, and the drops that led up to it.
func (f *fault) proposeConditions() {
	if len(f.moves) == 0 {
		return
	}
	fatal := f.moves[len(f.moves)-1]
	part := fatal.part
	if part.Kind == source.Door && !f.script.canEdit(Edit{Kind: Require, Part: part}) {
		part = source.Part{Kind: source.Lock, Index: int(fatal.rule.Goes)}
	}
	for _, c := range f.testsFor(fatal) {
		f.add(Edit{Kind: Require, Part: part, Cond: f.intern(c)})
	}
	never := f.intern(adventure.Cond{})
	f.add(Edit{Kind: Require, Part: part, Cond: never})
	for _, m := range f.moves {
		if m.command.Verb == adventure.Drop {
			f.add(Edit{Kind: Require, Part: m.part, Cond: never})
			f.add(Edit{Kind: Require, Part: source.Part{Kind: source.DropGuard, Index: everyItem}, Cond: never})
		}
	}
}

func (s *search) intern(c adventure.Cond) *adventure.Cond {
	text := s.level.Describe(c)
	if s.conds[text] == nil {
		s.conds[text] = &c
	}
	return s.conds[text]
}

// A test is a condition that fails just before the fatal command, and so could bar it.
type test struct {
	cond adventure.Cond
	// isLacking says that the player is stuck for want of it, and isLost that it is out of their reach.
	isLacking, isLost bool
	// isAwaited says that a player who still wins has it whenever they give the fatal command.
	isAwaited bool
	// comes counts that player's commands until it first holds.
	comes int
}

// rank is lower for a test that is more likely to be what the author has forgotten.
func (t *test) rank() (rank int) {
	for _, isGood := range []bool{t.isAwaited, t.isLacking, t.isLost, t.cond.Name != ""} {
		if rank *= 2; !isGood {
			rank++
		}
	}
	return rank
}

// testsFor returns the conditions that are most likely to make a fatal move wait until it is safe.
func (f *fault) testsFor(fatal move) (conds []adventure.Cond) {
	tests := f.failingTests()
	win, _ := f.solver.From(f.before).Any(f.budget.Within(f.effort)) // without one the order is worse, but no less sound
	played := 0
	f.trace(f.before, win.Commands, func(m move, s *adventure.State) {
		f.budget.Spend(2 * len(tests))
		for _, t := range tests {
			holds := s.Meets(&t.cond)
			if holds {
				t.comes = min(t.comes, played)
			}
			t.isAwaited = t.isAwaited && (holds || m.part != fatal.part)
		}
		played++
	})
	slices.SortStableFunc(tests, func(a, b *test) int { return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.comes, b.comes)) })
	for _, t := range firstOf(tests, mostTests) {
		conds = append(conds, t.cond)
	}
	// What has come true on the way to the trap may be what makes the command fatal.
	start := f.solver.Start()
	for _, t := range tests {
		if t.cond.Op == adventure.Not && start.Meets(&t.cond) && len(conds) < mostTests+mostTests/2 {
			conds = append(conds, t.cond)
		}
	}
	return conds
}

// failingTests returns the simple tests and the defined conditions that fail before the fatal command.
func (f *fault) failingTests() (tests []*test) {
	add := func(c adventure.Cond) {
		if f.before.Meets(&c) {
			return
		}
		t := &test{cond: c, isAwaited: true, comes: adventure.Unlimited}
		for part, wanted := range c.Tests() {
			if want := relax.TestOf(part, wanted); want.IsHeld() || wanted && want.Op == adventure.IsSet {
				t.isLost = t.isLost || !f.reach.Can(want)
				t.isLacking = t.isLacking || f.blamed != nil && !f.blamed.Can(want)
			}
		}
		tests = append(tests, t)
	}
	for _, c := range f.named {
		add(c)
	}
	for item := range adventure.Item(len(f.level.Items)) {
		held := f.before.Count(adventure.Inventory, item)
		canRepeat := f.script.Map.Stacks[item] || f.level.Items[item].Counter != nil
		if held == 0 || canRepeat {
			add(relax.Held(item, held+1).Cond())
		}
		if most := f.demand(item); canRepeat && most > held+1 && most <= held+mostTests {
			add(relax.Held(item, most).Cond())
		}
		add(relax.Held(item, 1).Not().Cond())
	}
	for flag := range adventure.Flag(len(f.level.Flags)) {
		add(relax.IsSet(flag).Cond())
		add(relax.IsSet(flag).Not().Cond())
	}
	return tests
}

// namedConds returns each defined condition that a level's rules use.
func namedConds(l *adventure.Level) (named []adventure.Cond) {
	seen := map[string]bool{}
	var visit func(c adventure.Cond)
	visit = func(c adventure.Cond) {
		if c.Name != "" {
			if seen[c.Name] {
				return
			}
			seen[c.Name], named = true, append(named, c)
		}
		for _, arg := range c.Args {
			visit(arg)
		}
	}
	visit(l.Goal)
	visit(l.Lose)
	for _, rule := range slices.Concat(l.Rules, l.AfterGo) {
		for _, check := range rule.If {
			visit(check.Cond)
		}
	}
	for _, item := range l.Items {
		for _, check := range slices.Concat(item.Take, item.Drop) {
			visit(check.Cond)
		}
	}
	return named
}
