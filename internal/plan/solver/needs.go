package solver

import (
	"slices"

	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// Needs says what the wins from a state hold.
type Needs struct {
	Winnable bool
	// Items has those that every win holds at some time, sorted by name.
	Items []task.Item
	// Held says of each item whether some win that was found holds it.
	Held []bool
}

// Needs tries to win without each item that one win holds, except those that the caller has proved to be needed.
func (x *Solver) Needs(b *budget.Budget, proved ...task.Item) (Needs, error) {
	first, err := x.Any(b)
	if !first.Winnable {
		return Needs{}, err
	}
	// Each further win that is found rules out more.
	suspects := heldDuring(x.task, first.Commands)
	needs := Needs{Winnable: true, Items: slices.Clone(proved), Held: slices.Clone(suspects)}
	for _, item := range proved {
		suspects[item] = false
	}
	for item := range task.Item(len(suspects)) {
		if !suspects[item] {
			continue
		}
		other, err := x.Any(b, item)
		if err != nil {
			return Needs{Winnable: true}, err
		}
		if !other.Winnable {
			needs.Items = append(needs.Items, item)
			continue
		}
		for i, held := range heldDuring(x.task, other.Commands) {
			suspects[i], needs.Held[i] = suspects[i] && held, needs.Held[i] || held
		}
	}
	items := x.task.Level.Items
	slices.SortFunc(needs.Items, func(a, b task.Item) int { return name.Compare(items[a].Name, items[b].Name) })
	return needs, nil
}
