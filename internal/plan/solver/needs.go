package solver

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/plan/budget"
)

// Needs says what the wins from a state hold.
type Needs struct {
	Winnable bool
	// Items has those that every win holds at some time, sorted by name.
	Items []adventure.Item
	// Held says of each item whether some win that was found holds it.
	Held []bool
}

// Needs tries to win without each item that one win holds, except those that the caller has proved to be needed.
func (x *Solver) Needs(b *budget.Budget, s *adventure.State, proved ...adventure.Item) (Needs, error) {
	first, err := x.Any(b, s)
	if !first.Winnable {
		return Needs{}, err
	}
	// Each further win that is found rules out more.
	suspects := heldDuring(s, first.Commands)
	needs := Needs{Winnable: true, Items: slices.Clone(proved), Held: slices.Clone(suspects)}
	for _, item := range proved {
		suspects[item] = false
	}
	for item := range adventure.Item(len(suspects)) {
		if !suspects[item] {
			continue
		}
		other, err := x.Any(b, s, item)
		if err != nil {
			return Needs{Winnable: true}, err
		}
		if !other.Winnable {
			needs.Items = append(needs.Items, item)
			continue
		}
		for i, held := range heldDuring(s, other.Commands) {
			suspects[i], needs.Held[i] = suspects[i] && held, needs.Held[i] || held
		}
	}
	items := s.Level().Items
	slices.SortFunc(needs.Items, func(a, b adventure.Item) int { return name.Compare(items[a].Name, items[b].Name) })
	return needs, nil
}
