package explain

import (
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
)

// Uses has the actions that every win does, and the flags that every win sets, in the order of one win.
type Uses struct {
	Actions, Flags []string
	// Undecided names those that were too hard to tell, as "action NAME" or "flag NAME".
	Undecided []string
}

// A use is an action, by the text of its command, or else a flag.
type use struct {
	action string
	flag   adventure.Flag
}

// quickEffort is what each use gets at first, besides what it takes to set the question up.
const quickEffort = 40 * budget.Millisecond

// Uses tries to win without each action and each flag of one win. Most are decided at once. The others
// share work worth a thirtieth of the timeout, so that one hard question does not keep a user waiting.
func (a *Asker) Uses(s *adventure.State) (Uses, error) {
	uses := Uses{Actions: []string{}, Flags: []string{}}
	win, err := a.Solver.From(s).Any(a.Budget)
	if !win.Winnable {
		return uses, err
	}
	all := usesOf(s, win.Commands)
	t := &useTrial{solver: a.Solver, model: relax.New(s), isNeeded: map[use]bool{}}
	patience := int(a.Budget.Timeout.Milliseconds()/30) * budget.Millisecond
	t.decide(a.Budget, all, quickEffort+10*t.model.Work())
	t.decide(a.Budget.Within(patience), all, patience/2)
	for _, u := range all {
		kind, title, list := "action", u.action, &uses.Actions
		if u.action == "" {
			kind, title, list = "flag", s.Level().Flags[u.flag], &uses.Flags
		}
		if isNeeded, isDecided := t.isNeeded[u]; !isDecided {
			uses.Undecided = append(uses.Undecided, kind+" "+title)
		} else if isNeeded {
			*list = append(*list, title)
		}
	}
	return uses, nil
}

// A useTrial finds out which uses the wins from a state need.
type useTrial struct {
	solver   *solver.Solver
	model    *relax.Model // of the state
	isNeeded map[use]bool // has those that are decided
}

// decide spends up to some effort on each use that is still open. A win without one also clears the others that it does without.
func (t *useTrial) decide(b *budget.Budget, uses []use, effort int) {
	s := t.model.State
	goal := t.model.Need(s.Level().Goal)
	for _, u := range uses {
		if _, isDecided := t.isNeeded[u]; isDecided || !b.Spend(t.model.Work()) {
			continue
		}
		if !t.model.Reach(u.barredIn(t.model)).Meets(&goal) {
			t.isNeeded[u] = true
			continue
		}
		without := t.solver.Variant(b, s, func(d *adventure.Design) { u.forbid(s.Level(), d) })
		other, err := without.Any(b.Within(effort))
		if err != nil {
			continue
		}
		t.isNeeded[u] = !other.Winnable
		if other.Winnable {
			used := usesOf(without.Start(), other.Commands)
			for _, spare := range uses {
				if !slices.Contains(used, spare) {
					t.isNeeded[spare] = false
				}
			}
		}
	}
}

// usesOf returns the actions among some commands, and the flags that they set and that were clear at the start.
func usesOf(start *adventure.State, commands []*adventure.Command) (uses []use) {
	seen := map[use]bool{}
	note := func(u use) {
		if !seen[u] {
			seen[u], uses = true, append(uses, u)
		}
	}
	s := start.Clone().(*adventure.State)
	for _, cmd := range commands {
		rule := s.RuleFor(cmd)
		s.Do(cmd, &engine.Step{}) // it has been played before
		if cmd.Verb == adventure.Act {
			note(use{action: cmd.String()})
		}
		for _, r := range append([]*adventure.Rule{rule}, s.Level().AfterGo...) {
			if r == nil {
				continue
			}
			for _, flag := range slices.Concat(r.Sets, r.Toggles) {
				if int(flag) < len(s.Level().Flags) && s.IsSet(flag) && !start.IsSet(flag) {
					note(use{flag: flag})
				}
			}
		}
	}
	return uses
}

func (u use) barredIn(m *relax.Model) relax.Assumptions {
	if u.action == "" {
		// A flag that is set and cleared again within one command is never seen to be set.
		if len(m.State.Level().AfterGo) > 0 {
			return relax.Assumptions{}
		}
		return relax.Assumptions{Withheld: map[int]bool{m.Fact(relax.IsSet(u.flag)): true}}
	}
	barred := map[int]bool{}
	for i, step := range m.Steps {
		if step.Kind == relax.ByRule && step.Rule.Command.Verb == adventure.Act && step.Rule.Command.String() == u.action {
			barred[i] = true
		}
	}
	return relax.Assumptions{Barred: barred}
}

func (u use) forbid(l *adventure.Level, d *adventure.Design) {
	if u.action == "" {
		d.Lose = adventure.Cond{Op: adventure.Any, Args: []adventure.Cond{d.Lose, relax.IsSet(u.flag).Cond()}}
		return
	}
	d.Actions = slices.DeleteFunc(d.Actions, func(a adventure.Action) bool { return l.Act(a.Name).String() == u.action })
}

// isNeededInPlace reports whether a winnable level could not be won if an item were not there, though no win need hold it.
func (a *Asker) isNeededInPlace(m *relax.Model, item adventure.Item) (bool, error) {
	isLookedFor := func(f relax.Fact) bool {
		return f.Op == adventure.Has && f.Item == item && f.Place != adventure.Inventory && !f.Negated
	}
	if !slices.ContainsFunc(m.Facts, isLookedFor) {
		return false, nil
	}
	wins, err := a.Solver.WinsIf(a.Budget, m.State, func(d *adventure.Design) { remove(d, item) })
	return !wins, err
}

// remove takes an item out of every place where a design puts it.
func remove(d *adventure.Design, item adventure.Item) {
	strip := func(items *[]adventure.Item) {
		*items = slices.DeleteFunc(slices.Clone(*items), func(other adventure.Item) bool { return other == item })
	}
	stripEffect := func(e *adventure.Effect) {
		strip(&e.Gives)
		e.Puts = slices.DeleteFunc(slices.Clone(e.Puts), func(put adventure.Put) bool { return put.Item == item })
	}
	strip(&d.Holding)
	for i := range d.Rooms {
		strip(&d.Rooms[i].Items)
	}
	for i := range d.Recipes {
		strip(&d.Recipes[i].Outputs)
	}
	for i := range d.Doors {
		stripEffect(&d.Doors[i].Each)
	}
	for i := range d.Actions {
		stripEffect(&d.Actions[i].Effect)
	}
	d.EveryGo = slices.Clone(d.EveryGo)
	for i, rule := range d.EveryGo {
		// With its gift gone the rule may drain, but it must still be paid for as before.
		price := relax.TestsOf(&adventure.Rule{Effect: rule.Effect, Drains: d.Drains(rule.Effect)})
		d.EveryGo[i].If = append(slices.Clip(rule.If), adventure.Check{Cond: adventure.Cond{Op: adventure.All, Args: price}})
		stripEffect(&d.EveryGo[i].Effect)
	}
}
