package relax

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/puzzle"
)

// A Census bounds how many of an item there can be at one time, in all places together.
//
// An item often only changes its form: a torch in a basket is a flag, and a boat that is let down is a heap of plastic.
// So a census looks for a set of forms whose total no rule raises. There are never more of one than there are now of all.
type Census struct {
	state   *adventure.State
	stock   []int                      // of each item, in the state
	raisers map[form][]*adventure.Rule // the rules that may add to each form
}

// A form is an item, wherever it is, or else a flag that is set or that is clear.
type form struct {
	item            adventure.Item
	flag            adventure.Flag
	isFlag, isClear bool
}

// mostSets is how many sets of forms are tried for one item.
const mostSets = 200

// NewCensus returns a census of a state and all that can follow from it.
func NewCensus(s *adventure.State) *Census {
	c := &Census{state: s, stock: make([]int, len(s.Level().Items)), raisers: map[form][]*adventure.Rule{}}
	for _, stock := range puzzle.PositionOf(s).Stock() {
		c.stock[stock.Item] += stock.Count
	}
	for _, r := range puzzle.AllRules(s.Level()) {
		for _, f := range formsOf(r) {
			if f.gain(r) > 0 {
				c.raisers[f] = append(c.raisers[f], r)
			}
		}
	}
	return c
}

// Most returns the bound for an item, or [Endless] if none is found.
func (c *Census) Most(item adventure.Item) int {
	most, tried := Endless, 0
	var grow func(set []form, total int)
	grow = func(set []form, total int) {
		tried++
		if total >= most || tried > mostSets {
			return
		}
		r := c.raiserOf(set)
		if r == nil {
			most = total
			return
		}
		// The set can only be mended by a form that this rule takes away.
		for _, f := range formsOf(r) {
			if f.gain(r) < 0 && !slices.Contains(set, f) {
				grow(append(set, f), total+c.count(f))
			}
		}
	}
	grow([]form{{item: item}}, c.stock[item])
	return most
}

// raiserOf returns a rule that may add to the total of some forms, or nil.
func (c *Census) raiserOf(set []form) *adventure.Rule {
	for _, raised := range set {
		for _, r := range c.raisers[raised] {
			gain := 0
			for _, f := range set {
				gain += f.gain(r)
			}
			if gain > 0 {
				return r
			}
		}
	}
	return nil
}

func (c *Census) count(f form) int {
	switch {
	case !f.isFlag:
		return c.stock[f.item]
	case c.state.IsSet(f.flag) != f.isClear:
		return 1
	}
	return 0
}

// formsOf returns the forms that a rule touches, each once.
func formsOf(r *adventure.Rule) (forms []form) {
	add := func(f form) {
		if !slices.Contains(forms, f) {
			forms = append(forms, f)
		}
	}
	for _, item := range slices.Concat(r.Spends, r.Gives) {
		add(form{item: item})
	}
	for _, put := range r.Puts {
		add(form{item: put.Item})
	}
	for _, flag := range slices.Concat(r.Sets, r.Clears, r.Toggles) {
		add(form{flag: flag, isFlag: true})
		add(form{flag: flag, isFlag: true, isClear: true})
	}
	return forms
}

// gain returns the most that one use of a rule adds to a form. It is negative if the rule always takes some away.
func (f form) gain(r *adventure.Rule) int {
	if !f.isFlag {
		gain := Net(r, f.item)
		for _, put := range r.Puts {
			if put.Item == f.item {
				gain++
			}
		}
		return gain
	}
	most := -1
	for _, before := range []bool{false, true} {
		if slices.ContainsFunc(r.If, func(check adventure.Check) bool { return insists(check.Cond, f.flag, !before) }) {
			continue
		}
		switch after := flagAfter(r, f.flag, before); {
		case after == before:
			most = max(most, 0)
		case after != f.isClear:
			most = 1
		}
	}
	return most
}

func flagAfter(r *adventure.Rule, flag adventure.Flag, before bool) bool {
	if slices.Contains(r.Clears, flag) {
		return false
	}
	return slices.Contains(r.Sets, flag) || before != slices.Contains(r.Toggles, flag)
}

// insists reports whether a condition plainly asks for a flag to be set, or to be clear.
func insists(c adventure.Cond, flag adventure.Flag, isSet bool) bool {
	switch c.Op {
	case adventure.IsSet:
		return c.Flag == flag && isSet
	case adventure.Not:
		return c.Args[0].Op == adventure.IsSet && c.Args[0].Flag == flag && !isSet
	case adventure.All:
		return slices.ContainsFunc(c.Args, func(arg adventure.Cond) bool { return insists(arg, flag, isSet) })
	}
	return false
}
