package props

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// A Census bounds how many of an item there can be at one time, in all places together.
//
// An item often only changes its form: a torch in a basket is a flag, and a boat that is let down is a heap of plastic.
// So a census looks for a sum of forms that no operator raises. There are never more of one than that sum is at the start.
// In a Petri net such a sum is a sub-invariant of places (Murata, Proceedings of the IEEE 77, 1989).
type Census struct {
	start   *task.State
	raisers map[form][]gains // of the operators that may add to each form
}

// A form is an item, wherever it is, or else a flag that is set or that is clear.
type form struct {
	item            task.Item
	flag            task.Flag
	isFlag, isClear bool
}

// gains has the most that one use of an operator adds to each form. That is negative if it always takes some away.
type gains struct {
	forms []form
	of    map[form]int
	by    *task.Operator
}

// mostSums is how many sums are tried for one item.
const mostSums = 200

// CensusOf returns a census of a task's start and all that can follow from it.
func CensusOf(t *task.Task) *Census {
	c := &Census{start: t.Start, raisers: map[form][]gains{}}
	for o := range t.All() {
		if o.IsCarrying() || o.IsWalk() {
			continue
		}
		g := gainsOf(o)
		for _, f := range g.forms {
			if g.of[f] > 0 {
				c.raisers[f] = append(c.raisers[f], g)
			}
		}
	}
	return c
}

// Most returns the bound for an item, or [task.Unlimited] if none is found.
func (c *Census) Most(item task.Item) int {
	most, tried := c.mostIfReplaced(item), 0
	var grow func(sum []form, total int)
	grow = func(sum []form, total int) {
		tried++
		if total >= most || tried > mostSums {
			return
		}
		raiser, isRaised := c.raiserOf(sum)
		if !isRaised {
			most = total
		}
		// The sum can only be mended by a form that this operator takes away.
		// The last may be counted again, as a pouch that gives three gems is worth three.
		for _, f := range raiser.forms {
			if raiser.of[f] < 0 && (f == sum[len(sum)-1] || !slices.Contains(sum, f)) {
				grow(append(sum, f), total+c.count(f))
			}
		}
	}
	grow([]form{{item: item}}, c.start.Total(item))
	return most
}

// mostIfReplaced returns a bound for an item that is only ever made in the place of all that there were.
func (c *Census) mostIfReplaced(item task.Item) int {
	most := c.start.Total(item)
	for _, g := range c.raisers[form{item: item}] {
		if !slices.Contains(g.by.Removes, item) {
			return task.Unlimited
		}
		most = max(most, Made(g.by, item))
	}
	return most
}

// raiserOf finds an operator that may add to a sum.
func (c *Census) raiserOf(sum []form) (raiser gains, isFound bool) {
	for _, raised := range sum {
		for _, g := range c.raisers[raised] {
			gain := 0
			for _, f := range sum {
				gain += g.of[f]
			}
			if gain > 0 {
				return g, true
			}
		}
	}
	return raiser, false
}

func (c *Census) count(f form) int {
	switch {
	case !f.isFlag:
		return c.start.Total(f.item)
	case c.start.Flags.Has(f.flag) != f.isClear:
		return 1
	}
	return 0
}

func gainsOf(o *task.Operator) gains {
	g := gains{of: map[form]int{}, by: o}
	note := func(f form, gain int) {
		if _, isNoted := g.of[f]; !isNoted {
			g.forms, g.of[f] = append(g.forms, f), gain
		}
	}
	for _, e := range o.Effects {
		switch {
		case e.Place == task.Anywhere: // it surely takes only what it asks to be held
			note(form{item: e.Item}, Made(o, e.Item)-task.CountIn(o.Own().Required(), e.Item))
		case e.Kind == task.Count && (e.N > 0 || !o.Drains):
			note(form{item: e.Item}, Made(o, e.Item))
		case e.Kind == task.IsSet:
			note(form{flag: e.Flag, isFlag: true}, flagGain(o, e, true))
			note(form{flag: e.Flag, isFlag: true, isClear: true}, flagGain(o, e, false))
		}
	}
	return g
}

// flagGain returns the most that an operator's effect on a flag adds to the flag's having a value.
func flagGain(o *task.Operator, e task.Effect, value bool) int {
	most := -1
	for _, before := range []bool{false, true} {
		after := e.Op == task.Toggle && !before || e.Op == task.Assign && e.N > 0
		switch {
		case o.Guard.Given([]*task.Formula{task.FlagIs(e.Flag, before)}) == task.Never:
		case after == before:
			most = max(most, 0)
		case after == value:
			most = 1
		}
	}
	return most
}
