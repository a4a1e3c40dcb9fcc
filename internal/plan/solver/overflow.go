package solver

import (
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
