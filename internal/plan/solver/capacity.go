package solver

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
)

// Variant returns a solver for a level that is like what is left of a state's, but for an edit. See [puzzle.Variant].
func (x *Solver) Variant(b *budget.Budget, s *adventure.State, edit func(*adventure.Design)) *Solver {
	b.Spend(100 * (len(s.Level().Rules) + len(s.Level().Rooms)))
	other := New(puzzle.Variant(s, edit))
	other.Only = x.Only
	return other
}

// WinsIf reports whether an edit to the level would let a state be won.
func (x *Solver) WinsIf(b *budget.Budget, s *adventure.State, edit func(*adventure.Design)) (bool, error) {
	other := x.Variant(b, s, edit)
	if err := b.Err(); err != nil {
		return false, err
	}
	return other.Winnable(b, other.start)
}

// LeastCapacity returns the least capacity with which a state can be won, if any will do.
func (x *Solver) LeastCapacity(b *budget.Budget, s *adventure.State) (least int, ok bool, err error) {
	least = s.Load()
	if s.Won() {
		return least, true, nil
	}
	roomy := x.Variant(b, s, withCapacity(adventure.Unlimited))
	most := s.Level().Capacity
	winnable, err := x.Winnable(b, s)
	if err == nil && !winnable {
		most = adventure.Unlimited
		winnable, err = roomy.Winnable(b, roomy.start)
	}
	if err != nil || s.Lost() {
		return 0, false, err
	}
	if isRoomierWorse(s.Level()) {
		if !winnable {
			most = min(puzzle.SupplyOf(s).Most, least+mostCapacitiesTried)
		}
		return x.firstCapacity(b, s, least, most)
	}
	if !winnable {
		return 0, false, nil
	}
	if regions, err := roomy.region(b); err == nil && x.Only != Exact && regions.OnlyCollects() {
		least, err = regions.LeastBag(b)
		return least, err == nil, err
	}
	return x.halveCapacity(b, s, least, most)
}

const mostCapacitiesTried = 64

func withCapacity(capacity int) func(*adventure.Design) {
	return func(d *adventure.Design) { d.Capacity = capacity }
}

// firstCapacity tries each capacity in a range.
func (x *Solver) firstCapacity(b *budget.Budget, s *adventure.State, least, most int) (int, bool, error) {
	for ; least <= most; least++ {
		if wins, err := x.WinsIf(b, s, withCapacity(least)); wins || err != nil {
			return least, wins, err
		}
	}
	return 0, false, nil
}

// halveCapacity finds the least capacity that wins, where the most does and a larger bag is never worse.
// Small bags are the quickest to refute, so it goes up in steps that grow, and then halves the last.
func (x *Solver) halveCapacity(b *budget.Budget, s *adventure.State, least, most int) (int, bool, error) {
	for tried := 0; least < most; tried++ {
		middle := min(least+tried*tried/16, (least+most)/2)
		switch wins, err := x.WinsIf(b, s, withCapacity(middle)); {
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

// isRoomierWorse reports whether a larger bag can do harm. It can if a gift that does not fit is left out:
// that of an action with another of its name after it, or that of a rule that follows every go.
func isRoomierWorse(l *adventure.Level) bool {
	grows := map[*adventure.Command]bool{}
	for _, r := range l.Rules {
		if grows[r.Command] {
			return true
		}
		grows[r.Command] = r.Command.Verb == adventure.Act && puzzle.Growth(l, r) > 0
	}
	return slices.ContainsFunc(l.AfterGo, func(r *adventure.Rule) bool { return puzzle.Growth(l, r) > 0 })
}
