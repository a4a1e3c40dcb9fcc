// Package puzzle reads what can be read from an adventure's rules without a
// search: how many of each item there can be, and the stages in which it opens up.
package puzzle

import (
	"iter"
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// Endless is the supply of an item for which no bound is found.
const Endless = adventure.Unlimited

// Net returns how many more of an item a rule leaves than there were.
func Net(r *adventure.Rule, item adventure.Item) (n int) {
	for _, given := range r.Gives {
		if given == item {
			n++
		}
	}
	for _, spent := range r.Spends {
		if spent == item {
			n--
		}
	}
	return n
}

// A Supply bounds what can come of a state.
type Supply struct {
	// Ever has, for each item, how many there are and can yet be made, all told.
	Ever []int
	// Now is how many items there are, and Most how many there can be at one time.
	Now, Most int

	level   *adventure.Level
	cleared []bool
	seen    []bool
}

// SupplyOf works out the bounds.
func SupplyOf(s *adventure.State) *Supply {
	l := s.Level()
	p := &Supply{Ever: make([]int, len(l.Items)), level: l, cleared: make([]bool, l.AllFlags), seen: make([]bool, len(l.Items))}
	for place := range Places(l) {
		for item, n := range s.Items(place) {
			p.Ever[item], p.Now = p.Ever[item]+n, p.Now+n
		}
	}
	for _, r := range l.Rules {
		for _, flag := range r.Clears {
			p.cleared[flag] = true
		}
	}
	for item := range adventure.Item(len(l.Items)) {
		p.ever(item)
	}
	p.Most = p.Now
	for _, r := range l.Rules {
		if growth := len(r.Gives) - len(r.Spends); growth > 0 {
			p.Most = min(Endless, p.Most+growth*p.times(r))
		}
	}
	return p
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
			n = min(Endless, n+p.times(r)*Net(r, item))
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
	for _, item := range r.Spends {
		if net := Net(r, item); net < 0 && p.ever(item) < Endless {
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
