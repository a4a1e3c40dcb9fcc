package story

import (
	"slices"

	"github.com/latch/latch/engine/ink"
	"github.com/latch/latch/internal/plan/budget"
)

var errReseeded = budget.GaveUp("the way out of a loop takes luck, and SEED_RANDOM may repeat the same rolls for ever")

// checkSeeds is for a complete graph in which some rolls lead from every node to a stop. That makes a story safe only if
// each roll comes in the end, which SEED_RANDOM can prevent. So for as long as that may be met, a player must get on whatever the rolls.
func (x *Search) checkSeeds(b *budget.Budget) error {
	if x.space.Seeds() == 0 {
		return nil
	}
	isDoubtful, spend := make([]bool, len(x.nodes)), spender(b)
	for n := int32(1); int(n) < len(x.nodes) && b.Err() == nil; n++ {
		if before := x.space.Seeds(); x.nodes[n].kind == Open && x.next(n, spend, func(ink.Turn) {}) == nil {
			isDoubtful[n] = x.space.Seeds() > before
		}
	}
	// spread gives a value to each node that passes a test, until no other does.
	spread := func(value bool, passes func(n int32) bool) {
		for hasChanged := true; hasChanged && b.Spend(len(x.nodes)+len(x.edges)); {
			hasChanged = false
			for n := int32(len(x.nodes) - 1); n > 0 && b.Err() == nil; n-- {
				if isDoubtful[n] != value && passes(n) {
					isDoubtful[n], hasChanged = value, true
				}
			}
		}
	}
	spread(true, func(n int32) bool {
		return slices.ContainsFunc(x.edgesOf(n), func(to int32) bool { return isDoubtful[to] })
	})
	spread(false, func(n int32) bool {
		var takesLuck []bool // by choice
		err := x.next(n, spend, func(turn ink.Turn) {
			if turn.Choice > len(takesLuck) {
				takesLuck = append(takesLuck, false)
			}
			if isDoubtful[x.nodeOf(turn.State, n)] {
				takesLuck[turn.Choice-1] = true
			}
		})
		return err == nil && slices.Contains(takesLuck, false)
	})
	if b.Err() == nil && slices.Contains(isDoubtful, true) {
		return errReseeded
	}
	return b.Err()
}
