package solver

import (
	"cmp"
	"slices"
	"sync"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// The searches do not know that a run stops at [adventure.MaxNumber]. If a number may pass that
// within nearLimit commands they are not asked, and if within farLimit, each win is replayed.
const nearLimit, farLimit = 100, 1_000_000

// Nor do they know of [adventure.MaxItems]. Each win is replayed if that may be passed within pileLimit commands.
const pileLimit = 100_000

// mayStop returns an error if one of the engine's limits may cut a long play short.
func (x *Solver) mayStop() error { return cmp.Or(x.overflow(farLimit), x.pileUp()) }

// pileUp returns an error if there may be more than [adventure.MaxItems] within pileLimit commands.
func (x *Solver) pileUp() error {
	t := x.Task()
	made := func(o *task.Operator) (n int) {
		for _, e := range o.Effects {
			if e.Op == task.Add && !t.Items[e.Item].IsCounter {
				n += e.N
			}
		}
		return max(0, n)
	}
	gain, now, ever := 0, 0, 0
	for _, o := range t.Rules {
		gain = max(gain, made(o))
	}
	for _, o := range t.Triggers {
		gain += made(o)
	}
	for item, n := range t.Start.Held {
		if !t.Items[item].IsCounter {
			now += int(n)
		}
	}
	for _, stock := range t.Start.Lying {
		now += int(stock.Count)
	}
	if now+pileLimit*gain <= adventure.MaxItems {
		return nil
	}
	for item, n := range props.SupplyOf(t).Ever {
		if !t.Items[item].IsCounter {
			ever += n
		}
	}
	if ever <= adventure.MaxItems {
		return nil
	}
	return engine.OverBudget("the level may outgrow the limit of " + prose.Number(adventure.MaxItems) + " items, which stops a run")
}

// overflow returns an error if a counter, or the weight that is carried, may pass [adventure.MaxNumber] within so many commands.
func (x *Solver) overflow(commands int) error {
	t := x.Task()
	isOpenEnded := func(it task.ItemType) bool { return it.IsCounter && it.Max == task.Unlimited }
	isHeavy := func(it task.ItemType) bool { return it.Weight > 1 && t.Capacity == task.Unlimited }
	if !slices.ContainsFunc(t.Items, isOpenEnded) && !slices.ContainsFunc(t.Items, isHeavy) {
		return nil
	}
	// No command adds more than all the operators together.
	gains, growth, load := make([]int, len(t.Items)), 0, 0
	for o := range t.All() {
		growth += max(0, o.Growth)
		for _, gift := range o.Gives {
			gains[gift.Item] += gift.Count
		}
	}
	supply := sync.OnceValue(func() *props.Supply { return props.SupplyOf(t) })
	mayPass := func(now, gain int) bool { return now+commands*min(gain, task.Unlimited) > adventure.MaxNumber }
	fail := func(what string) error {
		return engine.OverBudget(what + " may pass the limit of " + prose.Number(adventure.MaxNumber) + ", which stops a run")
	}
	for item, it := range t.Items {
		held := int(t.Start.Held[item])
		load += held * it.Weight
		if isOpenEnded(it) && mayPass(held, gains[item]) && supply().Ever[item] > adventure.MaxNumber {
			return fail("the counter " + t.Level.Items[item].Name)
		}
	}
	if t.Capacity == task.Unlimited && mayPass(load, growth) && supply().Most > adventure.MaxNumber {
		return fail("the weight that the player is carrying")
	}
	return nil
}
