package levels

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// HasCause reports whether a player who drops things only with cause would give a command. It follows the manual, on the
// level as its author wrote it, and shares nothing with the solver: a drop has cause if some item that can be carried would
// not fit the bag, or if a condition wants that item lying in the room or out of the bag.
func HasCause(s *adventure.State, cmd *adventure.Command) bool {
	l := s.Level()
	if cmd.Verb != adventure.Drop {
		return true
	}
	for item := range adventure.Item(len(l.Items)) {
		if l.Weight(item) <= l.Capacity && s.Load()+l.Weight(item) > l.Capacity {
			return true
		}
	}
	checks := []adventure.Check{{Cond: l.Goal}, {Cond: l.Lose.Negated()}}
	for _, item := range l.Items {
		checks = slices.Concat(checks, item.Take, item.Drop)
	}
	for _, r := range slices.Concat(l.Rules, l.AfterGo) {
		if r.From == adventure.NoRoom || r.From == s.At() {
			checks = append(checks, r.If...)
			continue
		}
		// A door elsewhere cares only for what lies in the rooms that it names.
		for _, check := range r.If {
			if helps(check.Cond, true, cmd.Items[0], s.At()) {
				return true
			}
		}
	}
	return slices.ContainsFunc(checks, func(check adventure.Check) bool {
		return helps(check.Cond, true, cmd.Items[0], s.At(), adventure.Here, adventure.Inventory)
	})
}

// helps reports whether dropping an item can help a condition to come out as wanted, by a test of one of some places.
func helps(c adventure.Cond, wanted bool, item adventure.Item, places ...adventure.Room) bool {
	if _, isConstant := constantValue(c); isConstant {
		return false
	}
	switch c.Op {
	case adventure.Weighs:
		return !wanted && slices.Contains(places, adventure.Inventory)
	case adventure.Has, adventure.Holds:
		isOfItem := c.Op == adventure.Holds || c.Item == item
		return isOfItem && slices.Contains(places, c.Place) && wanted != (c.Place == adventure.Inventory)
	}
	return slices.ContainsFunc(c.Args, func(arg adventure.Cond) bool { return helps(arg, wanted != (c.Op == adventure.Not), item, places...) })
}

// constantValue reports whether a condition's constants decide it, and how. Such a one asks for nothing.
func constantValue(c adventure.Cond) (value, isConstant bool) {
	need := c.N
	switch c.Op {
	case adventure.Not:
		value, isConstant = constantValue(c.Args[0])
		return !value, isConstant
	case adventure.Has, adventure.Holds, adventure.Weighs:
		return true, c.N <= 0
	case adventure.At, adventure.IsSet, adventure.Won:
		return false, false
	case adventure.Any:
		need = 1
	case adventure.All:
		need = len(c.Args)
	}
	open := 0
	for _, arg := range c.Args {
		if value, isConstant := constantValue(arg); !isConstant {
			open++
		} else if value {
			need--
		}
	}
	return need <= 0, need <= 0 || need > open
}
