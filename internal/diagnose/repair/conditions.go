package repair

import (
	"cmp"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/diagnose/condition"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/search/symbolic"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// A forbidder finds the conditions that forbid a draft's fatal steps. Each holds wherever the draft's wins take that step, so they still win.
type forbidder struct {
	*search
	draft *draft
	space *symbolic.Space // or nil
	// words has all that a condition may be made of, and plain those that say what the player has, or has done.
	words, plain []*task.Formula
}

// The lengths of conditions, in words.
const (
	fewWords   = 3 // a condition that is no longer is never made stricter for the sake of being shorter
	shortWords = 8
	longWords  = 24
)

func (s *search) newForbidder(d *draft) *forbidder {
	x := &forbidder{search: s, draft: d}
	if s.spaceEffort > 0 && (len(s.Only) == 0 || slices.Contains(s.Only, Require)) {
		if x.space = s.spaceOf(d); x.space != nil {
			x.words = condition.Words(d.Task(), x.space)
			x.plain = slices.DeleteFunc(slices.Clone(x.words), func(word *task.Formula) bool { return word.IsLying() && !word.IsNamed() })
		}
	}
	return x
}

// short returns the edit that adds a short condition against a fault. With diagrams, that closes every trap of its statement.
func (x *forbidder) short(f *fault) (Edit, bool) {
	return x.require(f, func(ways []*task.Operator) *task.Formula {
		if x.space == nil {
			return x.missing(f, x.uses(ways))
		}
		both := x.shortest(ways)
		if len(ways) != 2 || ways[0].From != ways[1].To || ways[0].To != ways[1].From || both != nil && length(both) <= fewWords {
			return both
		}
		// A door may need a condition for each side.
		there, back := x.shortest(ways[:1]), x.shortest(ways[1:])
		if there == nil || back == nil || both != nil && length(both) <= length(there)+length(back)+2 {
			return both
		}
		return task.And(task.Or(task.IsAt(ways[0].To), there), task.Or(task.IsAt(ways[1].To), back))
	})
}

// shortest returns the condition on which some operators keep a win, or a stricter one if that is much shorter, or nil.
func (x *forbidder) shortest(ways []*task.Operator) *task.Formula {
	keeps, loses := x.outcomes(ways)
	for _, words := range [][]*task.Formula{x.plain, x.words} {
		strict, most := condition.Exclude(x.holdingIn(words, x.uses(ways)), keeps, loses, shortWords), shortWords
		if strict != nil {
			most = max(fewWords, length(strict)+1)
		}
		if found := cmp.Or(condition.Separate(words, keeps, loses, most), strict); found != nil {
			return found
		}
	}
	return nil
}

// long is like short, for when nothing else will do. It keeps only the wins in hand.
func (x *forbidder) long(f *fault) (Edit, bool) {
	return x.require(f, func(ways []*task.Operator) *task.Formula {
		uses := x.uses(ways)
		if len(uses) == 0 || x.space == nil {
			return nil
		}
		_, loses := x.outcomes(ways)
		used := x.space.Only(uses[0])
		for _, state := range uses {
			used = used.Or(x.space.Only(state))
		}
		return condition.Separate(x.words, used, loses, longWords)
	})
}

// require returns the edit that adds a condition to a fault's statement. If that is a door that cannot be edited, the room beyond gets a lock.
func (x *forbidder) require(f *fault, find func([]*task.Operator) *task.Formula) (Edit, bool) {
	e := Edit{Kind: Require, Part: f.fatal().Origin}
	if e.Part.Kind == task.Door && !x.allows(e) {
		e.Part = task.Origin{Kind: task.Lock, Index: int(f.fatal().To)}
	}
	if !x.allows(e) {
		return Edit{}, false
	} else if x.space != nil {
		x.space = x.spaceOf(x.draft) // other questions may have been put to it
	}
	cond := find(x.ways(e.Part))
	if cond == nil || cond == task.Always || x.budget.Err() != nil {
		return Edit{}, false
	}
	for _, part := range conjuncts(cond) {
		e.Conds = append(e.Conds, added{part, f.task.CondOf(part)})
	}
	return e, true
}

func conjuncts(f *task.Formula) []*task.Formula {
	if f.IsNamed() {
		return []*task.Formula{f}
	}
	return f.Conjuncts()
}

// length counts the words of a condition.
func length(f *task.Formula) (words int) {
	if f.IsNamed() || len(f.Args) == 0 {
		return 1
	}
	for _, arg := range f.Args {
		words += length(arg)
	}
	return words
}

// ways returns the operators that a condition on a part is asked of.
func (x *forbidder) ways(part task.Origin) []*task.Operator {
	return slices.DeleteFunc(slices.Clone(x.draft.Task().Operators), func(o *task.Operator) bool {
		return o.Origin != part && (o.Command.Verb != adventure.Go || part != task.Origin{Kind: task.Lock, Index: int(o.To)})
	})
}

// outcomes divides the winnable states in which some operators apply into those in which they keep a win, and those in which one does not.
func (x *forbidder) outcomes(ways []*task.Operator) (keeps, loses symbolic.States) {
	keeps = x.space.Winnable().Except(x.space.Winnable())
	loses = keeps
	for _, o := range ways {
		own, fatal := x.space.Outcomes(o, task.NoRoom)
		keeps, loses = keeps.Or(own), loses.Or(fatal)
	}
	return keeps.Except(loses), loses
}

// plainly returns a draft's edits, with `false` for each condition that no player can meet any more.
func (x *forbidder) plainly() []Edit {
	edits := slices.Clone(x.draft.edits)
	for i := 0; i < len(edits) && x.space != nil; i++ {
		if edits[i].Kind != Require || edits[i].shuts() {
			continue
		}
		if keeps, loses := x.outcomes(x.ways(edits[i].Part)); keeps.Or(loses).IsEmpty() && x.space.Err() == nil {
			edits[i].Conds = []added{{Formula: task.Never}}
		}
	}
	return edits
}

// uses returns the states in which the draft's wins use some operators.
func (x *forbidder) uses(ways []*task.Operator) (states []*task.State) {
	t := x.draft.Task()
	for _, win := range x.draft.wins {
		x.budget.Spend(50 * len(win))
		before := t.Start.Clone()
		for o, after := range t.Trace(t.Start, win) {
			if slices.Contains(ways, o) {
				states = append(states, before.Clone())
			}
			before.CopyFrom(after)
		}
	}
	return states
}

func (x *forbidder) holdingIn(words []*task.Formula, states []*task.State) []*task.Formula {
	return slices.DeleteFunc(slices.Clone(words), func(word *task.Formula) bool {
		return slices.ContainsFunc(states, func(s *task.State) bool { return !x.draft.Task().Holds(s, word) })
	})
}

// mostGifts is how many things are tried on a stuck player by a search.
const mostGifts = 12

// missing stands in for the diagrams. It returns one thing that the player lacks at a fault's fatal step, that
// the wins have at theirs, and that would bring a win back if it were given to the stuck player. It returns nil if it finds none.
func (x *forbidder) missing(f *fault, uses []*task.State) *task.Formula {
	f.relax()
	t := f.task
	var things, blamed []*task.Formula
	for i, fact := range f.reach.Facts {
		thing := fact.Formula()
		if relax.Counts(fact.Test) {
			thing = task.Holding(fact.Item, f.before.Count(task.Inventory, fact.Item)+1)
		} else if fact.Kind != task.IsSet || t.IsHidden(fact.Flag) || t.Holds(f.before, thing) {
			continue
		}
		// To ask for more of what is used up would only put the trap off, as a rule.
		isSpent := func(o *task.Operator) bool { return o.Net(task.Inventory, fact.Item) < 0 }
		if thing.Equal(t.Goal) || thing.N > 1 && slices.ContainsFunc(t.Rules, isSpent) {
			continue
		}
		if things = append(things, thing); f.blamed != nil && !f.blamed.Granted[i] {
			blamed = append(blamed, thing)
		}
	}
	if blamed = x.holdingIn(blamed, uses); len(blamed) > 0 {
		return named(t, blamed[0])
	}
	for _, thing := range x.inOrderOfPlay(f, x.holdingIn(things, uses)) {
		if x.winsWith(f, thing) {
			return named(t, thing)
		}
	}
	return nil
}

// named returns the defined name that asks for just the same as a test, or else the test.
func named(t *task.Task, test *task.Formula) *task.Formula {
	names := append(condition.Definitions(t), test)
	return names[slices.IndexFunc(names, test.Equal)]
}

// inOrderOfPlay returns the first few of some things that a player who avoids a fault comes by on the way to a win.
func (x *forbidder) inOrderOfPlay(f *fault, things []*task.Formula) (ordered []*task.Formula) {
	before, _ := solver.Play(x.draft.Start(), f.trap.Commands[:len(f.moves)-1])
	win, _ := x.draft.From(before).Any(x.budget.Within(x.effort)) // without one there are none
	for _, s := range f.task.Trace(f.before, win.Commands) {
		x.budget.Spend(2 * len(things))
		for _, thing := range things {
			if len(ordered) < mostGifts && f.task.Holds(s, thing) && !slices.Contains(ordered, thing) {
				ordered = append(ordered, thing)
			}
		}
	}
	return ordered
}

// winsWith reports whether a stuck player could win if a test of a flag or of a count were made to hold.
func (x *forbidder) winsWith(f *fault, thing *task.Formula) bool {
	given := f.stuck.Clone()
	if thing.Kind == task.IsSet {
		given.Flags.Put(thing.Flag, !thing.Negated)
	} else if given.Put(task.Inventory, thing.Item, 1); f.task.Load(given) > f.task.Capacity || int(given.Held[thing.Item]) > f.task.Items[thing.Item].Max {
		return false
	}
	x.budget.Spend(150 * x.size())
	winnable, _ := x.draft.WhatIf(f.task.From(given)).Winnable(x.budget.Within(x.effort)) // unknown counts as no
	return winnable
}
