package pddl

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// In a task the inventory is that of whoever is played, and a switch exchanges two bags. That would take conditional effects.
// So here each bag is a place of its own, and each action is written once for each character.

// forEachCharacter calls a function with each character as the one who is played, or once if there are none.
func (x *export) forEachCharacter(write func()) {
	for who := range task.Character(max(1, len(x.Cast))) {
		x.who = who
		x.playable = and(x.isReady(), x.condition(x.Lose.Not()))
		write()
	}
}

// isPlayedBag reports whether a place is the one that stands for the inventory.
func (x *export) isPlayedBag(place task.Room) bool {
	return len(x.Cast) > 0 && place == x.Cast[x.who].Bag
}

// sumsTotals reports whether loads and sizes are worked out from the counts wherever they are asked for, and not kept.
func (x *export) sumsTotals() bool { return x.Features&(task.Holders|task.Moves) != 0 }

// inCounts returns a test in terms of the variables that the export has.
func (x *export) inCounts(test *task.Formula) *task.Formula {
	var units []*task.Formula
	switch role := slices.IndexFunc(x.Cast, func(r task.Role) bool { return r.Playing == test.Flag }); {
	case test.Kind == task.IsSet && role >= 0:
		return task.Const(task.Character(role) == x.who != test.Negated)
	case test.Kind == task.Lead:
		return test.Cases(x.most[test.Item], x.most[test.Other])
	case x.isPlayedBag(test.Place):
		return task.Const(test.Negated)
	case test.Place == task.Anywhere:
		for _, v := range x.countsOf(test.Item) {
			units = append(units, task.Has(v.Place, v.Item, 1))
		}
	case x.sumsTotals() && (test.Kind == task.Load || test.Kind == task.Weight || test.Kind == task.Size):
		units = x.units(test.Test)
	default:
		return test
	}
	if test.Negated {
		return task.AtLeast(test.N, units).Not()
	}
	return task.AtLeast(test.N, units)
}

// units returns a test for each unit of a total, as far as a test of that total needs them.
func (x *export) units(total task.Test) (units []*task.Formula) {
	if total.Kind == task.Load {
		total.Place = task.Inventory
	}
	for item, kind := range x.Items {
		weight := min(kind.Weight, total.N)
		if total.Kind == task.Size && !kind.IsCounter {
			weight = 1
		}
		for n := 0; weight > 0 && n < x.most[item] && n*weight < total.N && x.spend(weight*factBytes); n++ {
			units = append(units, slices.Repeat([]*task.Formula{task.Has(total.Place, task.Item(item), n+1)}, weight)...)
		}
	}
	return units
}

// fork returns a copy of the action, for one of several cases.
func (a *action) fork() *action {
	c := *a
	c.needs, c.effects, c.numbers = slices.Clip(a.needs), slices.Clip(a.effects), slices.Clip(a.numbers)
	return &c
}

// split gives the action those of some effects whose outcome depends on the state, and hands on each case.
func (a *action) split(effects []task.Effect, finish func(*action)) {
	if len(effects) == 0 || !a.spend(0) {
		finish(a)
		return
	}
	e, rest := effects[0], effects[1:]
	switch {
	case e.Op == task.Switch:
		for room := range task.Room(a.Rooms) {
			c, waits := a.fork(), a.predicate(task.WaitsIn(e.Who, room).Var).is(1)
			c.need(waits)
			c.replace(waits, a.predicate(task.WaitsIn(a.who, task.Here).Var).is(1))
			c.replace(atom("at", here), atom("at", a.rooms[room]))
			c.split(rest, finish)
		}
	case e.Op == task.Cut:
		other := a.predicate(task.CountOf(task.Inventory, *a.Items[e.Item].Cap))
		for n := range min(other.most+1, a.most[e.Item]) {
			c := a.fork()
			c.need(other.is(n))
			c.assign(a.predicate(e.Var), n)
			c.split(rest, finish)
		}
	case e.Op == task.Move && e.Place == task.Here && a.room == task.NoRoom:
		for room := range task.Room(a.Rooms) {
			c := a.fork()
			c.room = room
			c.split(effects, finish)
		}
	case e.Op == task.Move:
		a.splitMove(e, rest, finish)
	default:
		a.split(rest, finish)
	}
}

// splitMove has one case for an item that is somewhere and, unless that is always so, one for an item that is not.
func (a *action) splitMove(e task.Effect, rest []task.Effect, finish func(*action)) {
	c := a.fork()
	if exists := task.Has(task.Anywhere, e.Item, 1); a.canBeNowhere(e.Item) {
		c.need(a.condition(exists))
		none := a.fork()
		none.need(a.condition(exists.Not()))
		none.split(rest, finish)
	}
	for _, v := range a.countsOf(e.Item) {
		if p := a.predicate(v); v.Place == e.Place || e.Place == task.Here && v.Place == a.room {
			c.assign(p, min(1, p.most))
		} else {
			c.assign(p, 0)
		}
	}
	c.split(rest, finish)
}

func (x *export) canBeNowhere(item task.Item) bool {
	for o := range x.All() {
		if slices.Contains(o.Removes, item) || task.CountIn(o.Spends, item) > 0 && !o.IsTransfer() {
			return true
		}
	}
	return x.Start.Total(item) == 0
}
