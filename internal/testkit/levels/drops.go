package levels

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// HasCause reports whether a player who drops things only with cause would give a command. It follows the manual, on the
// level as its author wrote it, and shares nothing with the solver: a drop has cause if some item that can be carried would
// not fit the bag, if a condition wants that item lying in the room or out of the bag, or if an "every drop" is about it.
func HasCause(s *adventure.State, cmd *adventure.Command) bool {
	l := s.Level()
	if cmd.Verb != adventure.Drop {
		return true
	}
	for item := range adventure.Item(len(l.Items)) {
		if l.Weight(item) <= s.Capacity() && s.Load()+l.Weight(item) > s.Capacity() {
			return true
		}
	}
	if slices.ContainsFunc(l.AfterGo, func(r *adventure.Rule) bool { return r.On.Event == adventure.OnDrop && r.On.Follows(cmd, false) }) {
		return true
	}
	checks := []adventure.Check{{Cond: l.Goal}, {Cond: l.Lose.Negated()}}
	for _, item := range l.Items {
		checks = slices.Concat(checks, item.Take, item.Drop, item.Give)
	}
	for _, c := range l.Containers {
		checks = slices.Concat(checks, c.If, []adventure.Check{{Cond: c.Presence()}})
	}
	checks = append(checks, l.Design.Switch...)
	held := []adventure.Room{adventure.Inventory}
	for who := range adventure.Character(len(l.Characters)) {
		held = append(held, l.Bag(who))
	}
	for _, r := range slices.Concat(l.Rules, l.AfterGo) {
		if r.From == adventure.NoRoom || r.From == s.At() {
			checks = append(checks, r.If...)
			continue
		}
		// A door elsewhere cares only for what lies in the rooms that it names.
		for _, check := range r.If {
			if helps(check.Cond, true, cmd.Items[0], nil, s.At()) {
				return true
			}
		}
	}
	return slices.ContainsFunc(checks, func(check adventure.Check) bool {
		return helps(check.Cond, true, cmd.Items[0], held, s.At(), adventure.Here)
	})
}

// helps reports whether dropping an item can help a condition to come out as wanted, by a test of one of some bags or rooms.
func helps(c adventure.Cond, wanted bool, item adventure.Item, bags []adventure.Room, rooms ...adventure.Room) bool {
	if _, isConstant := constantValue(c); isConstant {
		return false
	}
	switch c.Op {
	case adventure.Weighs:
		return !wanted && bags != nil
	case adventure.Leads:
		return bags != nil && (wanted && c.Other == item || !wanted && c.Item == item)
	case adventure.Has, adventure.Holds:
		isOfItem := c.Op == adventure.Holds || c.Item == item
		return isOfItem && (wanted && slices.Contains(rooms, c.Place) || !wanted && slices.Contains(bags, c.Place))
	}
	return slices.ContainsFunc(c.Args, func(arg adventure.Cond) bool {
		return helps(arg, wanted != (c.Op == adventure.Not), item, bags, rooms...)
	})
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
	case adventure.At, adventure.IsSet, adventure.Won, adventure.Plays, adventure.IsIn, adventure.Leads:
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
