package reason

import (
	"cmp"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/task"
)

// things returns each test of an item or a flag that some statement makes. Holding an item comes first.
func (q *inquiry) things() (tests []*task.Formula) {
	seen := map[task.Test]bool{}
	isPrice := map[*task.Formula]bool{} // of a transfer, which no statement asks for
	for _, o := range q.Task.Rules {
		isPrice[o.Price] = o.IsTransfer()
	}
	for test := range q.Task.Tests() {
		isOfCast := q.Task.IsBag(test.Place) || test.Kind == task.Waits || test.Kind == task.IsSet && q.Task.IsRole(test.Flag)
		if !seen[test.Test] && !isPrice[test] && !isOfCast && test.Kind != task.At && test.Place != task.Here && q.Fact(test.Test) != relax.NoFact {
			seen[test.Test], tests = true, append(tests, test.Test.Formula())
		}
	}
	slices.SortStableFunc(tests, func(a, b *task.Formula) int { return cmp.Compare(q.Fact(a.Test), q.Fact(b.Test)) })
	return tests
}

func (q *inquiry) isHidden(test *task.Formula) bool {
	return test.Kind == task.IsSet && q.Task.IsHidden(test.Flag)
}

// granting returns what is within reach if some tests are taken to hold.
func (q *inquiry) granting(tests ...*task.Formula) *relax.Reach {
	granted := map[int]bool{}
	for _, test := range tests {
		granted[q.Fact(test.Test)] = true
	}
	return q.Reach(relax.Assumptions{Granted: granted})
}

// give makes a test hold in a state. An item is fetched from where it is, if it is anywhere, and lies here if it does not fit.
func (q *inquiry) give(s *task.State, test *task.Formula) {
	if test.Kind == task.IsSet {
		s.Flags.Put(test.Flag, !test.Negated)
		return
	}
	item, place, n := test.Item, test.Place, test.N-s.Count(test.Place, test.Item)
	if test.Negated {
		if s.Put(place, item, n-1); q.winnable != nil && q.winnable.Count(s.At, item) > s.Count(s.At, item) {
			s.Put(s.At, item, 1-n) // it goes back where it was taken from
		}
		return
	}
	if test.IsHeld() && q.Task.Capacity != task.Unlimited && q.Task.Load(s)+n*q.Task.Items[item].Weight > q.Task.Capacity {
		place = s.At
	}
	left := n
	if q.winnable != nil {
		left -= max(0, q.winnable.Total(item)-s.Total(item)) // what the step has used up is made anew
	}
	isFetched := func(from task.Stock) bool { return s.Total(item) == 1 || from.Room >= 0 && !q.reach.Enters(from.Room) }
	for _, from := range append(slices.Clone(s.Lying), task.Stock{Room: task.Inventory, Item: item, Count: s.Held[item]}) {
		if moved := min(left, int(from.Count)); moved > 0 && from.Item == item && from.Room != test.Place && isFetched(from) {
			s.Put(from.Room, item, -moved)
			left -= moved
		}
	}
	s.Put(place, item, n)
}

// given returns the claim that a win is left once a test has been made to hold, and whether the test can hold.
func (q *inquiry) given(test *task.Formula) (Claim, bool) {
	s := q.Task.Start.Clone()
	q.give(s, test)
	return Claim{Kind: WinsIf, Change: q.Task.From(s)}, !relax.Counts(test.Test) || test.N <= q.Task.Items[test.Item].Max
}

// isKnownToHelp tells without a search whether a gift is what is lacking. The diagrams have the state that it makes, if that can be
// reached. Or else the goal may be out of reach just for want of it, though then it need not bring a win back by itself.
func (q *inquiry) isKnownToHelp(test *task.Formula) (Claim, bool) {
	claim, ok := q.given(test)
	if s := claim.Change.Start; ok && (s.Equal(q.winnable) || q.space != nil && q.space.IsWinnable(s)) {
		return claim, true
	}
	return never(test), !q.reach.Meets(q.Task.Goal) && !q.reach.Meets(test) && q.granting(test).Meets(q.Task.Goal)
}

func (q *inquiry) isFoundToWin(test *task.Formula) (Claim, bool) {
	claim, ok := q.given(test)
	return claim, ok && q.granting(test).Meets(q.Task.Goal) && q.wins(claim.Change)
}

// searchEffort bounds the search for a win after one change.
const searchEffort = 100 * budget.Millisecond

// wins looks briefly for a win of a changed task, and keeps it.
func (q *inquiry) wins(t *task.Task) bool {
	if !q.budget.Spend(5 * q.Work()) {
		return false
	}
	part := q.budget.Within(searchEffort)
	defer part.Release()
	result, _ := q.solver.WhatIf(t).Any(part) // unknown counts as no
	if result.Winnable {
		q.win = operatorsOf(t, result.Commands)
	}
	return result.Winnable
}

func operatorsOf(t *task.Task, commands []*adventure.Command) (operators []*task.Operator) {
	for o := range t.Trace(t.Start, commands) {
		operators = append(operators, o)
	}
	return operators
}

// reads reports whether a formula asks for what a test does, in whatever amount.
func reads(f, test *task.Formula) bool {
	return f.HasTest(func(other *task.Formula) bool { return other.Var == test.Var && other.Negated == test.Negated })
}

// wanter finds the statement that wants what a test asks for, if the player were given that and some more. Its text lacks its object.
// Best is the way back from a fatal step, then one that no win can do without, then one that a known win uses.
func (q *inquiry) wanter(test *task.Formula, given []*task.Formula) *Reason {
	reach := q.granting(given...)
	readers := slices.DeleteFunc(slices.Clone(reach.Order), func(i int) bool {
		return !reads(q.Steps[i].Need, test) || q.Steps[i].IsTransfer() && !reads(q.Steps[i].Guard, test) ||
			q.Steps[i].Command.Verb == adventure.Drop && q.Steps[i].Item() == test.Item && test.IsHeld()
	})
	isUnavoidable := func(i int) bool {
		barred := map[int]bool{}
		for _, other := range readers {
			barred[other] = q.Steps[other].Origin == q.Steps[i].Origin
		}
		return reach.Meets(q.Task.Goal) && !q.Reach(relax.Assumptions{Granted: reach.Granted, Barred: barred}).Meets(q.Task.Goal)
	}
	isUsed := func(i int) bool {
		return slices.ContainsFunc(q.win, func(o *task.Operator) bool { return o.Origin == q.Steps[i].Origin })
	}
	says := func(title string, origin task.Origin, need *task.Formula, claim Claim) *Reason {
		r := &Reason{Text: title + " asks for", Span: q.sources.Span(origin)}
		for essential := range q.Essentials(need) {
			if reads(essential, test) {
				claim.Kind, claim.Cond = Needs, essential
				r.Text, r.Claims = title+" needs", []Claim{claim}
			}
		}
		return r
	}
	lose := slices.IndexFunc(q.Task.Losses, func(c task.Check) bool { return reads(c.Not(), test) })
	i := slices.IndexFunc(readers, q.isShutWayBack)
	if i < 0 {
		i = slices.IndexFunc(readers, isUnavoidable)
	}
	if i < 0 && !reads(q.Task.Goal, test) {
		i = slices.IndexFunc(readers, isUsed)
	}
	switch {
	case i >= 0:
	case reads(q.Task.Goal, test):
		return says("the goal", task.Origin{Kind: task.Goal}, q.Task.Goal, Claim{Subject: q.Task.Goal})
	case lose >= 0:
		return &Reason{Text: "staying alive needs", Span: q.sources.Span(q.Task.Losses[lose].Origin)}
	case len(readers) == 0:
		return &Reason{Text: "a win is left with"}
	}
	reader := readers[max(i, 0)]
	title, origin := q.stepTitle(reader), q.Steps[reader].Origin
	for _, check := range q.Steps[reader].Checks {
		if check.Origin.Kind == task.Lock && reads(check.Formula, test) {
			title, origin = source.Title(q.level, check.Origin), check.Origin
		}
	}
	return says(title, origin, q.Steps[reader].Need, Claim{Steps: q.stepsAt(reader)})
}

// isShutWayBack reports whether a step is a door that would undo the fatal move, but for its condition.
func (q *inquiry) isShutWayBack(step int) bool {
	door, at := &q.Steps[step], q.Task.Start.At
	return q.winnable != nil && q.winnable.At != at && door.From == at && door.To == q.winnable.At && len(door.Spends) == 0 &&
		!q.Task.Holds(q.Task.Start, door.Need)
}

// whyGone says why a test cannot come to hold again, if that is soon told.
func (q *inquiry) whyGone(test *task.Formula) []*Reason {
	const mostClauses = 6
	if q.reach.Meets(test) {
		return nil
	}
	reasons := q.newTracer(test).fact(test)
	if len(slices.Collect(reasons[0].All())) > mostClauses {
		return nil
	}
	return reasons
}

// isStowed reports whether an item that is nowhere has been put away: what took it has set a flag, which lets a rule give it back.
func (q *inquiry) isStowed(item task.Item) bool {
	for _, giver := range q.Facts[q.Held(item)].Sources {
		for test, fact := range q.Essentials(q.Steps[giver].Need) {
			tookIt := func(i int) bool {
				return q.Steps[i].Net(task.Inventory, item) < 0 || slices.Contains(q.Steps[i].Removes, item)
			}
			if test.Kind != task.At && q.Task.Holds(q.Task.Start, test) && slices.ContainsFunc(q.Facts[fact].Sources, tookIt) && !test.Negated {
				return true
			}
		}
	}
	return false
}
