package solver

import (
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/solver/budget"
	"github.com/latch/latch/internal/solver/puzzle"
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
	withCapacity := func(capacity int) func(*adventure.Design) { return func(d *adventure.Design) { d.Capacity = capacity } }
	least = len(s.List(adventure.Inventory).List())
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
	// A larger bag is never worse, unless an action that does not fit gives way to another of its name.
	if !winnable && !hasRivalActions(s.Level()) {
		return 0, false, nil
	} else if !winnable {
		most = min(puzzle.SupplyOf(s).Most, 64)
	} else if regions, err := roomy.region(b); err != nil {
		return 0, false, err
	} else if x.Only != Exact && regions.OnlyCollects() {
		least, err = regions.LeastBag(b)
		return least, err == nil, err
	}
	for ; least <= most; least++ {
		if least == s.Level().Capacity && most == least && winnable {
			return least, true, nil
		}
		if wins, err := x.WinsIf(b, s, withCapacity(least)); wins || err != nil {
			return least, wins, err
		}
	}
	return 0, false, nil
}

func hasRivalActions(l *adventure.Level) bool {
	grows := map[string]bool{}
	for _, action := range l.Actions {
		if grows[action.Name] {
			return true
		}
		grows[action.Name] = len(action.Gives) > len(action.Spends)
	}
	return false
}
