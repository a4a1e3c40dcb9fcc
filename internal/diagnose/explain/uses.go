package explain

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// Uses has the actions that every win does, and the flags that every win sets, in the order of one win.
type Uses struct {
	Actions, Flags []string
	// Undecided names those that were too hard to tell, as "action NAME" or "flag NAME".
	Undecided []string
}

// A use is the command of an action, or else a flag.
type use struct {
	action *adventure.Command
	flag   task.Flag
}

// quickEffort is what each use gets at first, besides what it takes to set the question up.
const quickEffort = 40 * budget.Millisecond

// UsesOf tries to win without each action and each flag of one win. Most are decided at once, and the others get more effort
// in each round. With an error, some are undecided.
func UsesOf(b *budget.Budget, x *solver.Solver) (Uses, error) {
	uses := Uses{Actions: []string{}, Flags: []string{}}
	win, err := x.Any(b)
	if !win.Winnable {
		return uses, err
	}
	all := usesIn(x.Task(), win.Commands)
	t := &useTrial{Model: relax.New(x.Task()), solver: x, isNeeded: map[use]bool{}}
	for effort := quickEffort + 10*t.Work(); len(t.isNeeded) < len(all) && b.Err() == nil; effort *= 8 {
		if isHopeful := t.decide(b, all, effort); !isHopeful {
			break
		}
	}
	for _, u := range all {
		kind, title, list := "action", "", &uses.Actions
		if u.action == nil {
			kind, title, list = "flag", t.Task.Level.Flags[u.flag], &uses.Flags
		} else {
			title = u.action.String()
		}
		if isNeeded, isDecided := t.isNeeded[u]; !isDecided {
			uses.Undecided = append(uses.Undecided, kind+" "+title)
		} else if isNeeded {
			*list = append(*list, title)
		}
	}
	if len(uses.Undecided) > 0 {
		return uses, budget.Graver(b.Err(), budget.ErrEffort)
	}
	return uses, nil
}

// A useTrial finds out which uses the wins from a solver's start need.
type useTrial struct {
	*relax.Model
	solver   *solver.Solver
	isNeeded map[use]bool // has those that are decided
}

// decide spends up to some effort on each use that is still open. A win without one also clears the others that it does without.
// It reports whether more effort might decide more.
func (t *useTrial) decide(b *budget.Budget, uses []use, effort int) (isHopeful bool) {
	for _, u := range uses {
		if _, isDecided := t.isNeeded[u]; isDecided || !b.Spend(t.Work()) {
			continue
		}
		if !t.Reach(u.barredIn(t.Model)).Meets(t.Task.Goal) {
			t.isNeeded[u] = true
			continue
		}
		b.Spend(5 * t.Work())
		part := b.Within(effort)
		other, err := t.solver.WhatIf(u.barredFrom(t.Task)).Any(part)
		if err != nil {
			isHopeful = isHopeful || part.Err() != nil
			continue
		}
		t.isNeeded[u] = !other.Winnable
		used := usesIn(t.Task, other.Commands)
		for _, spare := range uses {
			if other.Winnable && !slices.Contains(used, spare) {
				t.isNeeded[spare] = false
			}
		}
	}
	return isHopeful
}

// usesIn returns the actions among some commands, and the flags that they set and that were clear at the start.
func usesIn(t *task.Task, commands []*adventure.Command) (uses []use) {
	seen := map[use]bool{}
	note := func(u use) {
		if !seen[u] {
			seen[u], uses = true, append(uses, u)
		}
	}
	for o, s := range t.Trace(t.Start, commands) {
		if o.Command.Verb == adventure.Act {
			note(use{action: o.Command})
		}
		for _, setter := range append([]*task.Operator{o}, t.Triggers...) {
			for _, e := range setter.Effects {
				if e.Kind == task.IsSet && !t.IsHidden(e.Flag) && s.Flags.Has(e.Flag) && !t.Start.Flags.Has(e.Flag) {
					note(use{flag: e.Flag})
				}
			}
		}
	}
	return uses
}

func (u use) barredIn(m *relax.Model) relax.Assumptions {
	a := relax.Assumptions{Barred: map[int]bool{}}
	for i, step := range m.Steps {
		if step.Command == u.action {
			a.Barred[i] = true
		}
	}
	// A flag that a trigger clears again within one command is never seen to be set.
	if u.action == nil && len(m.Task.Triggers) == 0 {
		a.Withheld = map[int]bool{m.Fact(task.FlagIs(u.flag, true).Test): true}
	}
	return a
}

func (u use) barredFrom(t *task.Task) *task.Task {
	if u.action == nil {
		return t.Avoiding(task.FlagIs(u.flag, true))
	}
	return t.Barring(func(o *task.Operator) bool { return o.Command == u.action })
}
