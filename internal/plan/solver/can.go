package solver

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
)

// Can reports whether some commands make a condition hold, before a win or after it, even as they lose the level.
// If so, it also says of each item whether it is held on the way there.
func (x *Solver) Can(b *budget.Budget, s *adventure.State, target adventure.Cond) (can bool, held []bool, err error) {
	if s.Meets(&target) || s.Lost() {
		return s.Meets(&target), heldDuring(s, nil), nil
	}
	l := s.Level()
	ask := func(edit func(*adventure.Design)) (bool, []bool, error) {
		other := x.Variant(b, s, edit)
		result, err := other.Any(b, other.start)
		return result.Winnable, heldDuring(other.start, result.Commands), err
	}
	// The win changes nothing, unless a condition reads it or there is a way to lose that it ends.
	if !s.Won() && !readsWon(l, target, func(bool) bool { return true }) {
		can, held, err = ask(func(d *adventure.Design) { d.Goal, d.Lose = target, all(d.Lose, target.Negated()) })
		if can || err != nil || l.Lose.Op == adventure.Any && len(l.Lose.Args) == 0 {
			return can, held, err
		}
	}
	return ask(func(d *adventure.Design) {
		playOn(d, s.Won(), target, readsWon(l, target, func(wanted bool) bool { return !wanted }))
	})
}

func all(conds ...adventure.Cond) adventure.Cond {
	return adventure.Cond{Op: adventure.All, Args: conds}
}

func anyOf(conds ...adventure.Cond) adventure.Cond {
	return adventure.Cond{Op: adventure.Any, Args: conds}
}

// readsWon reports whether a level's rules or a target have a test of the win, of a sign that matches.
func readsWon(l *adventure.Level, target adventure.Cond, matches func(wanted bool) bool) bool {
	checks := []adventure.Check{{Cond: target}}
	for _, r := range puzzle.AllRules(l) {
		for _, check := range r.If {
			// For a rule that comes after this one, its failing is a condition.
			checks = append(checks, check)
			if r.Command.Verb != adventure.Go {
				checks = append(checks, adventure.Check{Cond: check.Cond.Negated()})
			}
		}
	}
	for _, item := range l.Items {
		checks = append(append(checks, item.Take...), item.Drop...)
	}
	for _, check := range checks {
		for test, wanted := range check.Cond.Tests() {
			if test.Op == adventure.Won && matches(wanted) {
				return true
			}
		}
	}
	return false
}

// playOn gives a design a target for its goal, and turns the old goal into a flag that an action sets.
// If being won can do harm, nothing else may be done while that action can.
func playOn(d *adventure.Design, isWon bool, target adventure.Cond, isForced bool) {
	flag := adventure.Flag(len(d.Flags))
	won := adventure.Cond{Op: adventure.IsSet, Flag: flag}
	d.Flags = append(slices.Clone(d.Flags), "won")
	if isWon {
		d.Set = append(d.Set, flag)
	}
	goal, lose := replaceWon(d.Goal, won), replaceWon(d.Lose, won)
	reword := func(checks []adventure.Check) (edited []adventure.Check) {
		for _, check := range checks {
			edited = append(edited, adventure.Check{Cond: replaceWon(check.Cond, won)})
		}
		return edited
	}
	recheck := func(checks []adventure.Check) []adventure.Check {
		if isForced {
			return append(reword(checks), adventure.Check{Cond: anyOf(won, goal.Negated())})
		}
		return reword(checks)
	}
	for i, trigger := range d.EveryGo {
		d.EveryGo[i].If = reword(trigger.If)
	}
	for i, room := range d.Rooms {
		d.Rooms[i].Locks = recheck(room.Locks)
	}
	for i, item := range d.Items {
		d.Items[i].Take, d.Items[i].Drop = recheck(item.Take), recheck(item.Drop)
	}
	for i, door := range d.Doors {
		d.Doors[i].If = recheck(door.If)
	}
	for i, recipe := range d.Recipes {
		d.Recipes[i].If = recheck(recipe.If)
	}
	for i, action := range d.Actions {
		d.Actions[i].If = recheck(action.If)
	}
	claim := adventure.Effect{Sets: []adventure.Flag{flag}, Goes: adventure.NoRoom}
	d.Actions = append(d.Actions, adventure.Action{If: []adventure.Check{{Cond: goal}}, Effect: claim})
	d.Goal = replaceWon(target, anyOf(won, all(goal, lose.Negated())))
	d.Lose = all(lose, won.Negated(), d.Goal.Negated())
}

func replaceWon(c, with adventure.Cond) adventure.Cond {
	if c.Op == adventure.Won {
		return with
	}
	c.Args = slices.Clone(c.Args)
	for i, arg := range c.Args {
		c.Args[i] = replaceWon(arg, with)
	}
	return c
}
