package solver

import (
	"errors"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// mostCapacitiesTried bounds the search for a bag that wins, where a larger one may be worse and the load has no bound.
const mostCapacitiesTried = 64

// LeastCapacity returns the least capacity with which a win is left, if any will do.
func (x *Solver) LeastCapacity(b *budget.Budget) (least int, ok bool, err error) {
	t := x.Task()
	least, most := t.Load(t.Start), t.Capacity
	for _, role := range t.Cast {
		least = max(least, t.Value(t.Start, task.Var{Kind: task.Weight, Place: role.Bag}))
	}
	if x.isWon() {
		return least, true, nil
	}
	roomy := x
	if t.SmallestBag() != t.Capacity { // the question is what one capacity would do for all
		return x.WhatIf(t.WithCapacity(most)).LeastCapacity(b)
	} else if most != task.Unlimited {
		roomy = x.WhatIf(t.WithCapacity(task.Unlimited))
	}
	winnable, err := x.Winnable(b)
	if err == nil && !winnable {
		// An unlimited bag may have no end of states, which a search that lists them would never get through.
		if !relax.New(roomy.task).Reach(relax.Assumptions{}).Meets(t.Goal) {
			return 0, false, nil
		}
		most = task.Unlimited
		winnable, err = roomy.Winnable(b)
	}
	switch {
	case err != nil || x.isLost():
		return 0, false, err
	case props.SpaceDecides(t) && winnable:
		return x.firstCapacity(b, least, most)
	case props.SpaceDecides(t):
		return roomy.anyCapacity(b, least)
	case !winnable:
		return 0, false, nil
	}
	q := search.Query{Question: search.LeastLoad, From: t.Start}
	for _, e := range roomy.entrants(q, Racing) {
		if result, err := e.Run(b, q); !errors.Is(err, budget.ErrEffort) {
			return result.Bound, err == nil, err
		}
	}
	return x.halveCapacity(b, least, most)
}

func (x *Solver) winsWith(b *budget.Budget, capacity int) (bool, error) {
	if !b.Spend(50 * len(x.task.Operators)) {
		return false, b.Err()
	}
	return x.WhatIf(x.task.WithCapacity(capacity)).Winnable(b)
}

// anyCapacity is for a level that cannot be won with its unlimited bag, though it may be with a smaller one.
func (x *Solver) anyCapacity(b *budget.Budget, least int) (int, bool, error) {
	if most := props.SupplyOf(x.task).Most; most != task.Unlimited {
		return x.firstCapacity(b, least, most)
	}
	most := least + mostCapacitiesTried
	if least, ok, err := x.firstCapacity(b, least, most); ok || err != nil {
		return least, ok, err
	}
	// Any larger bag is as good as an unlimited one, if none can be filled further.
	canHoldMore, _, err := x.Can(b, task.Weighs(most+1))
	if canHoldMore {
		err = budget.GaveUp("there is no bound on the capacities to try")
	}
	return 0, false, err
}

// firstCapacity tries each capacity in a range.
func (x *Solver) firstCapacity(b *budget.Budget, least, most int) (int, bool, error) {
	for ; least <= most; least++ {
		if wins, err := x.winsWith(b, least); wins || err != nil {
			return least, wins, err
		}
	}
	return 0, false, nil
}

// halveCapacity finds the least capacity that wins, where the most does and a larger bag is never worse.
// Small bags are the quickest to refute, so it goes up in steps that grow, and then halves the last.
func (x *Solver) halveCapacity(b *budget.Budget, least, most int) (int, bool, error) {
	for tried := 0; least < most; tried++ {
		middle := min(least+tried*tried/16, (least+most)/2)
		switch wins, err := x.winsWith(b, middle); {
		case err != nil:
			return least, false, err
		case wins:
			most = middle
		default:
			least = middle + 1
		}
	}
	return most, true, nil
}
