// Package puzzle reads what can be read from an adventure's rules without a
// search: how many of each item there can be, and the like.
package puzzle

import (
	"iter"
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// Endless is the supply of an item for which no bound is found.
const Endless = adventure.Unlimited

// A Supply bounds what can come of a state.
type Supply struct {
	// Ever has, for each item, how many there are and can yet be made, all told.
	// One that a rule spends and puts somewhere has only moved.
	Ever []int
	// Now is the weight of all the items that there are, and Most what it can be at one time.
	Now, Most int

	level   *adventure.Level
	cleared []bool
	seen    []bool
}

// SupplyOf works out the bounds.
func SupplyOf(s *adventure.State) *Supply {
	l := s.Level()
	p := &Supply{Ever: make([]int, len(l.Items)), level: l, cleared: make([]bool, l.AllFlags), seen: make([]bool, len(l.Items))}
	for _, stock := range PositionOf(s).Stock() {
		p.Ever[stock.Item] += stock.Count
		p.Now += stock.Count * l.Weight(stock.Item)
	}
	rules := AllRules(l)
	for _, r := range rules {
		for _, flag := range slices.Concat(r.Clears, r.Toggles) {
			p.cleared[flag] = true
		}
	}
	for item := range adventure.Item(len(l.Items)) {
		p.ever(item)
	}
	p.Most = p.Now
	for _, r := range rules {
		growth := Growth(l, r)
		for _, put := range r.Puts {
			growth += l.Weight(put.Item)
		}
		if growth > 0 {
			p.Most = min(Endless, p.Most+min(growth, Endless)*p.times(r))
		}
	}
	return p
}

// made returns how many more of an item there are after a rule than before, in all places together.
func made(r *adventure.Rule, item adventure.Item) int {
	n := Net(r, item)
	for _, put := range r.Puts {
		if put.Item == item {
			n++
		}
	}
	return n
}

// Places yields the inventory, then each room.
func Places(l *adventure.Level) iter.Seq[adventure.Room] {
	return func(yield func(adventure.Room) bool) {
		for place := adventure.Inventory; int(place) < len(l.Rooms); place++ {
			if place != adventure.NoRoom && !yield(place) {
				return
			}
		}
	}
}

func (p *Supply) ever(item adventure.Item) int {
	if !p.seen[item] {
		n := p.Ever[item]
		p.seen[item], p.Ever[item] = true, Endless // for a cycle that leads back here
		for _, r := range p.level.Makers(item) {
			n = min(Endless, n+p.times(r)*made(r, item))
		}
		p.Ever[item] = n
	}
	return p.Ever[item]
}

// times bounds how often a rule can be used.
func (p *Supply) times(r *adventure.Rule) int {
	times := Endless
	if slices.ContainsFunc(r.If, func(check adventure.Check) bool { return p.bars(r, check.Cond) }) {
		times = 1
	}
	for _, item := range slices.Compact(slices.Sorted(slices.Values(r.Spends))) {
		if net := made(r, item); net < 0 && p.ever(item) < Endless {
			times = min(times, p.ever(item)/-net)
		}
	}
	return times
}

// bars reports whether a condition asks for a flag to be clear that the rule sets for good.
func (p *Supply) bars(r *adventure.Rule, c adventure.Cond) bool {
	if c.Op == adventure.Not && c.Args[0].Op == adventure.IsSet {
		return slices.Contains(r.Sets, c.Args[0].Flag) && !p.cleared[c.Args[0].Flag]
	}
	return c.Op == adventure.All && slices.ContainsFunc(c.Args, func(arg adventure.Cond) bool { return p.bars(r, arg) })
}

// Exists reports whether an item is anywhere in a state, or any rule makes it.
func Exists(s *adventure.State) []bool {
	l := s.Level()
	exists := make([]bool, len(l.Items))
	for _, stock := range PositionOf(s).Stock() {
		exists[stock.Item] = true
	}
	for item := range exists {
		exists[item] = exists[item] || len(l.Makers(adventure.Item(item))) > 0
	}
	return exists
}
