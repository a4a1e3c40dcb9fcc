package puzzle

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// MoreIsBetter reports whether a player with more of a counter can play any win of one who has less, command for command.
func MoreIsBetter(l *adventure.Level, counter adventure.Item) bool {
	hinders := func(check adventure.Check) bool { return wantsLess(check.Cond, counter, true) }
	turnsOnIt := func(r *adventure.Rule) bool {
		return slices.Contains(r.Spends, counter) ||
			slices.ContainsFunc(r.If, func(check adventure.Check) bool { return hinders(check) || wantsLess(check.Cond, counter, false) })
	}
	if wantsLess(l.Goal, counter, true) || wantsLess(l.Lose, counter, false) {
		return false
	}
	for _, item := range l.Items {
		if slices.ContainsFunc(item.Take, hinders) || slices.ContainsFunc(item.Drop, hinders) {
			return false
		}
	}
	// More of the counter must not let a rule come before the one that the poorer player used.
	type rivalry struct {
		command *adventure.Command
		from    adventure.Room
	}
	mayPreempt := map[rivalry]bool{}
	for _, r := range l.Rules {
		rivals := rivalry{r.Command, r.From}
		if mayPreempt[rivals] || slices.ContainsFunc(r.If, hinders) {
			return false
		}
		mayPreempt[rivals] = turnsOnIt(r)
	}
	// Whoever is ahead is still not behind after burning one.
	return !slices.ContainsFunc(l.AfterGo, func(r *adventure.Rule) bool {
		rest := *r
		if len(r.Spends) == 1 && r.Spends[0] == counter {
			rest.Spends = nil
		}
		return HasEffect(&rest) && turnsOnIt(r)
	})
}

// wantsLess reports whether having less of an item can help a condition to come out as wanted.
func wantsLess(c adventure.Cond, item adventure.Item, wanted bool) bool {
	if c.Op == adventure.Has {
		return c.Item == item && !wanted
	}
	return slices.ContainsFunc(c.Args, func(arg adventure.Cond) bool { return wantsLess(arg, item, wanted != (c.Op == adventure.Not)) })
}
