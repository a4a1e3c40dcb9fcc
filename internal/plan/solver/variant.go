package solver

import (
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
)

// Variant returns a solver for a level that is like what is left of a state's, but for an edit. See [puzzle.Variant].
func (x *Solver) Variant(b *budget.Budget, s *adventure.State, edit func(*adventure.Design)) *Solver {
	b.Spend(100 * (len(s.Level().Rules) + len(s.Level().Rooms)))
	return x.portfolio.New(puzzle.Variant(s, edit))
}

// WinsIf reports whether an edit to the level would let a state be won.
func (x *Solver) WinsIf(b *budget.Budget, s *adventure.State, edit func(*adventure.Design)) (bool, error) {
	return x.Variant(b, s, edit).Winnable(b)
}

// Reaches finds commands that make a target hold in a game that is not lost, while no condition to be avoided does.
func (x *Solver) Reaches(b *budget.Budget, s *adventure.State, target adventure.Cond, avoid ...adventure.Cond) (Result, error) {
	t := x.From(s).Task()
	return x.WhatIf(t.Ending(t.FormulaOf(target), t.Lose).Avoiding(t.FormulaOf(adventure.Cond{Args: avoid}))).Any(b)
}
