// Package props finds the properties of a task that need no search: how many of each item there can be, the count
// past which more makes no difference, and where a player has cause to drop a thing.
package props

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// A Supply bounds what can come of a task's start. A bound that is not found is [task.Unlimited].
type Supply struct {
	// Ever has, for each item, how many there are and can yet be made, all told.
	// One that an operator spends and puts somewhere has only moved.
	Ever []int
	// Now is the weight of all the items that there are, and Most what it can be at one time.
	Now, Most int

	items   []task.ItemType
	makers  [][]*task.Operator // by item
	cleared []bool             // by flag: some operator can clear it
	seen    []bool             // by item
}

// SupplyOf works out the bounds.
func SupplyOf(t *task.Task) *Supply {
	items := len(t.Items)
	p := &Supply{items: t.Items, Ever: make([]int, items), makers: make([][]*task.Operator, items), cleared: make([]bool, t.Flags), seen: make([]bool, items)}
	for item, n := range t.Start.Held {
		p.Ever[item] = int(n)
	}
	for _, stock := range t.Start.Lying {
		p.Ever[stock.Item] += int(stock.Count)
	}
	for item, n := range p.Ever {
		p.Now += n * t.Items[item].Weight
	}
	for o := range t.All() {
		for _, flag := range slices.Concat(o.Clears, o.Toggles) {
			p.cleared[flag] = true
		}
		for _, e := range o.Effects {
			if e.Op == task.Add && e.N > 0 && Made(o, e.Item) > 0 && !slices.Contains(p.makers[e.Item][max(0, len(p.makers[e.Item])-1):], o) {
				p.makers[e.Item] = append(p.makers[e.Item], o)
			}
		}
	}
	for item := range task.Item(items) {
		p.ever(item)
	}
	p.Most = p.Now
	for o := range t.All() {
		growth := 0
		for _, e := range o.Effects {
			if e.Op == task.Add {
				growth += e.N * t.Items[e.Item].Weight
			}
		}
		if growth > 0 {
			p.Most = min(task.Unlimited, p.Most+min(growth, task.Unlimited)*p.Times(o))
		}
	}
	return p
}

// Made returns how many more of an item there can be after an operator than before, in all places together.
func Made(o *task.Operator, item task.Item) (n int) {
	for _, e := range o.Effects {
		if e.Op == task.Add && e.Item == item {
			n += e.N
		}
	}
	return n
}

// Highest bounds the count of an item at one time: by what there ever is, by its max, and by that of its cap.
func (p *Supply) Highest(item task.Item) int {
	most := min(p.Ever[item], p.items[item].Max)
	if other := p.items[item].Cap; other != nil {
		return min(most, p.Highest(*other))
	}
	return most
}

// Makers returns the operators and triggers that leave more of an item than there was.
func (p *Supply) Makers(item task.Item) []*task.Operator { return p.makers[item] }

// IsCleared reports whether some operator can clear a flag.
func (p *Supply) IsCleared(flag task.Flag) bool { return p.cleared[flag] }

func (p *Supply) ever(item task.Item) int {
	if !p.seen[item] {
		n := p.Ever[item]
		p.seen[item], p.Ever[item] = true, task.Unlimited // for a cycle that leads back here
		for _, o := range p.makers[item] {
			n = min(task.Unlimited, n+p.Times(o)*Made(o, item))
		}
		p.Ever[item] = n
	}
	return p.Ever[item]
}

// Times bounds how often an operator can be used.
func (p *Supply) Times(o *task.Operator) int {
	times := task.Unlimited
	if p.IsOnce(o) {
		times = 1
	}
	for _, spent := range o.Spends {
		if net := Made(o, spent.Item); net < 0 && !o.Drains && p.ever(spent.Item) < task.Unlimited {
			times = min(times, p.ever(spent.Item)/-net)
		}
	}
	return times
}

// IsOnce reports whether an operator asks for a flag to be clear that it sets for good.
func (p *Supply) IsOnce(o *task.Operator) bool { return len(o.Sets) > 0 && p.bars(o, o.Guard) }

func (p *Supply) bars(o *task.Operator, f *task.Formula) bool {
	if f.Kind == task.IsSet {
		return f.Negated && slices.Contains(o.Sets, f.Flag) && !p.cleared[f.Flag]
	}
	return f.IsConjunction() && slices.ContainsFunc(f.Args, func(arg *task.Formula) bool { return p.bars(o, arg) })
}
