// Package repair mends an adventure level that cannot be won, or in which a player can get stuck.
//
// Start with [Find]. To forbid every fatal step leaves a winnable level safe, and takes away no win, so the work is to
// keep a repair short and natural. The solver lists the traps, each is closed by one edit, and that goes on until none
// is left. The edits are then written as text, which is loaded again and proved.
//
// The files, in the order in which to read them:
//
//	edit, rules            the kinds of edit, what each does to a level, and which of them the designer allows
//	draft                  a level with some edits, and what is known of it
//	search                 closing one trap after another
//	conditions             the condition that forbids a fatal step
//	propose                the other edits that could close a trap, or give a level a win
//	measure                what a repair does to the puzzle, by which repairs are ranked
//	text, statement, loop  edits as changes to a script that keep its comments and layout
package repair

import (
	"cmp"
	"slices"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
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
	// Opening, if set, is a scenario's first state, and Played has its commands. The level is mended from where they end.
	Opening *adventure.State
	Played  []*adventure.Command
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

// A Repair is a set of edits that is proved to leave a level winnable, and to close some or all of its traps.
type Repair struct {
	Edits []Edit
	// Fix has the same as changes to the text, with a title that says what they do.
	game.Fix
	Impact
	Failing []string // see [Reloaded]
	// Remaining has the fatal commands that were to be closed, and are not. There may be more unless IsListed.
	Remaining []Fatality
	IsListed  bool
	// closed counts the level's own traps that are not among them.
	closed int
}

// IsWhole reports whether the repair is proved to close all that it was to.
func (r Repair) IsWhole() bool { return r.IsListed && len(r.Remaining) == 0 }

// A Fatality is a fatal command and its room, in words that are the same in every version of a level.
type Fatality struct{ Command, Room string }

// FatalityOf returns that of a trap of a level.
func FatalityOf(l *adventure.Level, trap solver.Trap) Fatality {
	return Fatality{source.Spell(l, trap.Last())[0], l.RoomTitle(trap.Room)}
}

// A Result is what is wrong with a level, and how to mend it.
type Result struct {
	// Safety is that of the level as it is. Its traps are those that were to be closed.
	Safety solver.Safety
	// Repairs is ranked: the first changes the puzzle least. If it is not whole, it is the only one.
	Repairs []Repair
}

// Options say what to mend, by what means, and how hard to look.
type Options struct {
	// Most is how many repairs are wanted.
	Most int
	// Spares, if set, picks the traps that may stay.
	Spares func(Fatality) bool
	Rules
	// Polish is the work that is spent on looking for smaller and gentler repairs once there is one.
	Polish int
	// Patience bounds the work of one proof.
	Patience int
}

// Find looks for repairs of the level that a solver starts in. There is an error only if the rules name what the level
// does not have, or if no repair was found and the budget ran out or some edits made the level too hard to decide.
func Find(b *budget.Budget, x *solver.Solver, script Script, options Options) (Result, error) {
	s := &search{Options: options, script: script, budget: b, level: x.Start().Level(), offered: map[string]bool{}}
	var err error
	if s.kept, err = options.resolve(x.Task()); err != nil {
		return Result{}, err
	}
	if err := s.begin(x); err != nil || s.root.Safety.Safe() {
		return Result{Safety: s.root.Safety}, err
	}
	b = b.Share(0.9) // some time is kept for showing what has been found
	s.budget = b
	s.run()
	switch {
	case len(s.repairs) > 0:
		return Result{s.root.Safety, best(s.repairs, options.Most)}, nil
	case b.Err() == nil && s.failure != nil:
		return Result{Safety: s.root.Safety}, s.failure
	}
	return Result{Safety: s.root.Safety}, b.Err()
}

// best ranks repairs, and leaves out each that is only a variation on a better one.
func best(repairs []Repair, most int) (chosen []Repair) {
	if !slices.ContainsFunc(repairs, Repair.IsWhole) {
		return []Repair{slices.MinFunc(repairs, func(a, b Repair) int {
			return cmp.Or(cmp.Compare(b.closed, a.closed), cmp.Compare(len(a.Remaining), len(b.Remaining)), cmp.Compare(a.upheaval(), b.upheaval()))
		})}
	}
	slices.SortStableFunc(repairs, func(a, b Repair) int {
		return cmp.Or(
			cmp.Compare(a.upheaval(), b.upheaval()),
			cmp.Compare(a.change(), b.change()),
			cmp.Compare(totalCost(a.Edits), totalCost(b.Edits)),
		)
	})
	for _, r := range repairs {
		isVariation := slices.ContainsFunc(chosen, func(other Repair) bool { return haveSameTargets(r.Edits, other.Edits) })
		if r.IsWhole() && !isVariation && len(chosen) < most {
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

// title makes one sentence of what edits do. Of many, it names the first few.
func title(l *adventure.Level, edits []Edit) string {
	const mostNamed = 4
	var parts []string
	for _, e := range edits {
		parts = append(parts, e.Describe(l))
	}
	if rest := len(parts) - (mostNamed - 1); rest > 1 {
		parts = append(parts[:mostNamed-1], "and make "+prose.Count(rest, "more edit"))
	}
	text := strings.Join(parts, "; ")
	return strings.ToUpper(text[:1]) + text[1:]
}
