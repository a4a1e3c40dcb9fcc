package symbolic

import (
	"cmp"
	"math"
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// The size of a diagram depends above all on the order of its variables, and no one order suits every level.

// A layout is an order of the variables. Within each kind, those that a player changes last are on top.
type layout struct {
	// roomOnTop puts the player's zone and the load above all else. That suits a story in which things stay in the bag.
	// Otherwise they are at the bottom, under what doors ask for, so that walking and carrying are worked out first.
	roomOnTop bool
	// byForce refines the order by the FORCE heuristic, which rescues some levels and sinks others.
	byForce bool
}

// layouts returns those that are worth a try, the likeliest first.
func (q *quotient) layouts() []layout {
	canDrop := false
	for item := range q.items.All() {
		canDrop = canDrop || q.Drops[item] != nil && q.Drops[item].Guard != task.Never
	}
	return []layout{{!canDrop, false}, {!canDrop, true}, {canDrop, false}}
}

// ranks returns each variable's place in a layout, from the top down.
func (e *encoding) ranks(l layout) map[*variable]int {
	const (
		others = iota
		doorItems
		doorFlags
		loads
		zones
	)
	ranks := map[*variable]int{e.zone: zones}
	for _, v := range e.loads {
		ranks[v] = loads
	}
	for who, v := range e.waitVars {
		ranks[v], ranks[e.flagVars[e.Cast[who].Playing]] = loads, loads
	}
	if l.roomOnTop {
		for v := range ranks {
			ranks[v] = -ranks[v]
		}
		return ranks
	}
	for _, o := range e.Rules {
		for test := range o.Guard.Tests() {
			for _, v := range e.touched(test.Var, task.NoRoom) {
				if o.To != task.NoRoom && v.kind == whereabouts {
					ranks[v] = doorItems
				} else if o.To != task.NoRoom && v.kind == flag && e.supply.IsCleared(v.flag) && ranks[v] == others {
					ranks[v] = doorFlags
				}
			}
		}
	}
	return ranks
}

// order sorts the variables by a layout.
func (e *encoding) order(b *budget.Budget, l layout) {
	sequence, causes := e.firstChanges(b)
	if l.byForce {
		sequence = e.force(b, sequence, causes)
	}
	slices.Reverse(sequence)
	ranks := e.ranks(l)
	slices.SortStableFunc(sequence, func(a, b *variable) int { return ranks[a] - ranks[b] })
	e.variables = sequence
}

// touched returns the variables for one of the task's, as far as they are known, for a player in a room or with NoRoom in any.
func (e *encoding) touched(v task.Var, room task.Room) []*variable {
	switch {
	case v.Kind == task.IsSet && e.flagVars[v.Flag] != nil:
		return e.flagVars[v.Flag : v.Flag+1]
	case v.Kind != task.Count || !e.items.Has(v.Item):
		return nil
	case v.Place == task.Here:
		v.Place = room
	}
	if v.Place == task.NoRoom || v.Place == task.Anywhere {
		return e.itemVars[v.Item][:1]
	} else if own := e.variableFor(v.Item, e.spotOf(v.Item, v.Place)); own != nil {
		return []*variable{own}
	}
	return nil
}

// force draws together the variables of each net, and those that one operator touches. It returns the order of least span that it comes upon
// (Aloul, Markov and Sakallah, "FORCE: a fast and easy-to-implement variable-ordering heuristic", GLSVLSI 2003).
func (e *encoding) force(b *budget.Budget, sequence []*variable, nets [][]*variable) []*variable {
	for o := range e.All() {
		var net []*variable
		for test := range o.Own().Tests() {
			net = append(net, e.touched(test.Var, o.From)...)
		}
		for _, effect := range o.Effects {
			net = append(net, e.touched(effect.Var, o.From)...)
		}
		if slices.ContainsFunc(net, func(v *variable) bool { return v != net[0] }) {
			nets = append(nets, net)
		}
	}
	const rounds = 50
	best, leastSpan := sequence, math.MaxInt
	for range rounds {
		sequence = slices.Clone(sequence)
		// Each variable is drawn a little to its own place, which keeps one that is in no net where it is.
		pull, weight, span := make([]float64, len(sequence)), make([]float64, len(sequence)), 0
		for i, v := range sequence {
			v.level, pull[i], weight[i] = i, float64(i)/128, 1.0/128
		}
		for _, net := range nets {
			low, high, sum := len(sequence), 0, 0
			for _, v := range net {
				low, high, sum = min(low, v.level), max(high, v.level), sum+v.level
			}
			span += high - low
			for _, v := range net {
				pull[v.level], weight[v.level] = pull[v.level]+float64(sum)/float64(len(net)), weight[v.level]+1
			}
		}
		if span < leastSpan {
			best, leastSpan = slices.Clone(sequence), span
		}
		slices.SortStableFunc(sequence, func(a, b *variable) int {
			return cmp.Compare(pull[a.level]/weight[a.level], pull[b.level]/weight[b.level])
		})
		b.Spend(10 * (len(nets) + len(sequence)))
	}
	return best
}
