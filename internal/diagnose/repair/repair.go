// Package repair mends an adventure level that cannot be won, or in which a player can get stuck.
//
// Start with [Find]. It works from counterexamples. The solver shows a way to get stuck; the edits that
// could close that way are each tried on the level; and what is still wrong with the best of them is
// the next counterexample. A set of edits with none left is written as text, loaded again, and proved.
//
// The files, in the order in which to read them:
//
//	edit      the kinds of edit, and what each does to a level
//	search    which sets of edits are tried, in what order
//	propose   the edits that could close one trap
//	conditions the conditions that such an edit may add
//	measure   what a repair does to the puzzle, by which repairs are ranked
//	text      edits as changes to a script that keep its comments and layout
package repair

import (
	"cmp"
	"slices"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
)

// A Script is the text of a level that is to be repaired.
type Script struct {
	// Root is the file that new statements go into.
	Root *grammar.File
	Map  *source.Map
	// Wins has the commands of the scenarios that win from the level's start. A repair must let each of them win.
	Wins [][]*adventure.Command
	// Reload loads the script with some changes. It reports false if they do it harm: if it then has
	// an error or a new warning, or if a scenario that won and passed no longer does.
	Reload func([]game.Edit) (Reloaded, bool)
}

// Reloaded is a script with changes made.
type Reloaded struct {
	Start *adventure.State
	// Failing names the scenarios that passed and no longer do. None of them won: they show a trap, as a rule.
	Failing []string
}

// A Repair is a set of edits that is proved to leave a level winnable and safe. None of them can be left out.
type Repair struct {
	Edits []Edit
	// Fix has the same as changes to the text, with a title that says what they do.
	game.Fix
	Impact
	Failing []string // see [Reloaded]
}

// A Result is what is wrong with a level, and how to mend it.
type Result struct {
	// Safety is that of the level as it is. It has one trap at most.
	Safety solver.Safety
	// Repairs is ranked: the first changes the puzzle least.
	Repairs []Repair
}

// Options say how hard to look.
type Options struct {
	// Most is how many repairs are wanted.
	Most int
	// Polish is the work that is spent on looking for smaller and gentler repairs once there is one.
	Polish int
	// Patience is the work that is spent in all on a small level. A level that is slow to solve gets more.
	Patience int
}

// Find looks for repairs of the level that a solver starts in. There is an error only if none was found,
// and the budget ran out or some edits made the level too hard to decide.
func Find(b *budget.Budget, x *solver.Solver, script Script, options Options) (Result, error) {
	began := b.Spent()
	safety, err := x.Traps(b, solver.TrapOptions{Most: 1})
	if err != nil || safety.Safe() {
		return Result{Safety: safety}, err
	}
	// An edit may make the level far harder to decide. Such drafts are passed over, unless no other will do.
	cost, timed := b.Spent()-began, b.Share(0.9)
	s := newSearch(timed.Within(options.Patience+500*cost), x, script, options)
	for s.effort = leastEffort + 4*cost; s.budget.Err() == nil; s.effort *= 5 {
		s.run(safety)
		if len(s.repairs) > 0 || !s.hasGivenUp {
			break
		}
	}
	switch {
	case len(s.repairs) > 0:
		return Result{Safety: safety, Repairs: best(s.repairs, options.Most)}, nil
	case timed.Err() == nil && s.hasGivenUp:
		return Result{Safety: safety}, budget.ErrEffort
	}
	return Result{Safety: safety}, timed.Err()
}

// best ranks repairs, and leaves out each that is only a variation on a better one.
func best(repairs []Repair, most int) (chosen []Repair) {
	slices.SortStableFunc(repairs, func(a, b Repair) int {
		return cmp.Or(
			cmp.Compare(a.upheaval(), b.upheaval()),
			cmp.Compare(a.change(), b.change()),
			cmp.Compare(totalCost(a.Edits), totalCost(b.Edits)),
		)
	})
	for _, r := range repairs {
		isVariation := slices.ContainsFunc(chosen, func(other Repair) bool { return haveSameTargets(r.Edits, other.Edits) })
		if !isVariation && len(chosen) < most {
			chosen = append(chosen, r)
		}
	}
	return chosen
}

func haveSameTargets(a, b []Edit) bool {
	for _, e := range a {
		if !slices.ContainsFunc(b, func(other Edit) bool { return other.target() == e.target() }) {
			return false
		}
	}
	return len(a) == len(b)
}

// title makes one sentence of what edits do.
func title(l *adventure.Level, edits []Edit) string {
	parts := make([]string, len(edits))
	for i, e := range edits {
		parts[i] = e.Describe(l)
	}
	text := strings.Join(parts, "; ")
	return strings.ToUpper(text[:1]) + text[1:]
}
