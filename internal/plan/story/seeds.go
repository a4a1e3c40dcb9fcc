package story

import (
	"slices"

	"github.com/latch/latch/engine/ink"
	"github.com/latch/latch/internal/plan/budget"
)

var errReseeded = budget.GaveUp("the way out of a loop takes luck, and SEED_RANDOM may repeat the same rolls for ever")

// ErrInconsistent is the error for a stop to which only inconsistent ways are known. There may be others.
var ErrInconsistent = budget.GaveUp("a way was found, but it needs different rolls after the same SEED_RANDOM, which no player gets")

// consistent returns a way with the same choices to the same stop, whose rolls are the same wherever the same seed is set again.
// The search does not see to that, so every way passes here before it is given out. It returns nil if it finds none.
// The stop of a [Stall] is the zero one.
func (x *Search) consistent(b *budget.Budget, way Way, stop Stop) Way {
	if !x.start.Story().SetsSeed() {
		return way
	}
	for rolls := range x.space.Consistent(way.split()) {
		other := way.with(rolls)
		if stop.Kind == Open {
			other.clip()
		}
		if slices.EqualFunc(way, other, func(a, b Move) bool { return slices.Equal(a.Rolls, b.Rolls) }) || x.leadsTo(b, other, stop) {
			return other
		}
	}
	return nil
}

// Confirm returns what consistent plays are known to meet of a survey's coverage, which has what any rolls lead to.
func (x *Search) Confirm(b *budget.Budget, c *ink.Coverage) *ink.Coverage {
	if !x.start.Story().SetsSeed() {
		return c
	}
	plays := New(x.start, Ended())
	plays.sample(b.Within(sampling), func() bool { return plays.games%64 == 0 && plays.Coverage().Equal(c) })
	return plays.Coverage()
}

func (x *Search) leadsTo(b *budget.Budget, way Way, stop Stop) bool {
	commands := way.Commands(x.start)
	states := Play(x.start, commands)
	end := states[len(states)-1]
	// The goal must not hold sooner. A state before a roll is either played again, or the same as the next.
	for i, cmd := range commands[:min(len(states), len(commands))] {
		if _, isChoice := cmd.(ink.Choose); isChoice && x.goal.Holds(states[i]) {
			return false
		}
	}
	if isStalled := len(states) <= len(commands); isStalled || stop.Kind != Loop {
		return isStalled == (stop.Kind == Open) && (isStalled || stopOf(end, x.goal.Holds(end)) == stop)
	}
	rest := New(end, x.goal)
	return end.Place() == stop.Place && rest.grow(b.Within(shortening), func() bool { return len(rest.stops) > 0 }) == nil && len(rest.stops) == 0
}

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
