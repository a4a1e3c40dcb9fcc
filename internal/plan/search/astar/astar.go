// Package astar answers the questions about an adventure level that need a
// shortest length: the shortest win, and the shortest traps.
//
// Start with [Shortest]. The search is A*. What makes these levels large is
// where things are dropped, so it does not choose: an item stays in the bag until
// its place is needed, and is then taken to lie in any room that the player has
// been in since it was last used. docs/shortest.md says why that, and each bound
// and pruning rule, is sound. Classic levels are handed to package corridor.
package astar

import (
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search/corridor"
)

// A Result is what a search has found.
type Result struct {
	Found    bool
	Commands []*adventure.Command
	// Bound is a length that no win is shorter than.
	Bound int
}

// Shortest finds a shortest win that never holds some items, or proves that there
// is none. The state must be neither won nor lost, and must not hold those items.
func Shortest(b *budget.Budget, start *adventure.State, without []adventure.Item) (Result, error) {
	if level, ok := corridor.Compile(start, without); ok {
		commands, bound, err := level.Shortest(b)
		return Result{commands != nil, commands, bound}, err
	}
	return solve(b, question{start: start, without: without}, false)
}

// Any is like [Shortest], but takes the same states in a greedier order, for a win of any length.
func Any(b *budget.Budget, start *adventure.State, without []adventure.Item) (Result, error) {
	return solve(b, question{start: start, without: without}, true)
}

func solve(outer *budget.Budget, q question, greedy bool) (Result, error) {
	b := outer.Part()
	defer b.Release()
	if err := b.Err(); err != nil {
		return Result{}, err
	}
	q.thresholds = thresholdsOf(b)
	x := newSearch(q, greedy)
	commands, found, err := x.win(b, snapshotOf(q.start))
	return Result{found, commands, x.bound}, err
}

// win searches until the path that it finds is a real one.
func (x *search) win(b *budget.Budget, start snapshot) (commands []*adventure.Command, found bool, err error) {
	for !found {
		goal, err := x.run(b, start)
		if goal == none {
			return nil, false, err
		}
		commands, found = x.realise(start, goal)
	}
	return commands, true, nil
}
