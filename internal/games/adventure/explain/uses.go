package explain

import (
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/adventure/relax"
)

// Uses has the actions that every win does, and the flags that every win sets, in the order of one win.
type Uses struct{ Actions, Flags []string }

// A use is an action, by the text of its command, or else a flag.
type use struct {
	action string
	flag   adventure.Flag
}

// Uses tries to win without each action and each flag of one win.
func (a *Asker) Uses(s *adventure.State) (Uses, error) {
	uses := Uses{Actions: []string{}, Flags: []string{}}
	win, err := a.Solver.Any(a.Budget, s)
	if !win.Winnable {
		return uses, err
	}
	m := relax.New(s)
	goal := m.Need(s.Level().Goal)
	for suspects := usesOf(s, win.Commands); len(suspects) > 0; {
		u := suspects[0]
		suspects = suspects[1:]
		if !a.Budget.Spend(m.Work()) {
			return Uses{}, a.Budget.Err()
		}
		if m.Reach(u.barredIn(m)).Meets(&goal) {
			without := a.Solver.Variant(a.Budget, s, func(d *adventure.Design) { u.forbid(s.Level(), d) })
			other, err := without.Any(a.Budget, without.Start())
			if err != nil {
				return Uses{}, err
			}
			if other.Winnable {
				used := usesOf(without.Start(), other.Commands)
				suspects = slices.DeleteFunc(suspects, func(u use) bool { return !slices.Contains(used, u) })
				continue
			}
		}
		if u.action != "" {
			uses.Actions = append(uses.Actions, u.action)
		} else {
			uses.Flags = append(uses.Flags, s.Level().Flags[u.flag])
		}
	}
	return uses, nil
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
	for i := range d.EveryGo {
		stripEffect(&d.EveryGo[i].Effect)
	}
}
