package symbolic

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/mdd"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

const known = task.Doors | task.Flags | task.Toggles | task.Counters | task.Drains | task.Weights | task.Puts |
	task.Guards | task.Triggers | task.Losing | task.RoomTests | task.Totals | task.Removals | task.Moves | task.Followers |
	task.Comparisons | task.Caps | task.Holders | task.Characters | task.FairDeaths

// A Search implements [search.Preparer].
type Search struct {
	task *task.Task
	// space is nil until the search is prepared. keepsAll says that it leaves out no item.
	space    *space
	keepsAll bool
}

// New returns the search of a task.
func New(t *task.Task) *Search { return &Search{task: t} }

// Supports implements [search.Search].
func (x *Search) Supports(q search.Query) bool {
	switch q.Question {
	case search.Winnable, search.AnyWin:
		return x.task.Features.Within(known)
	case search.Traps:
		return x.task.Features.Within(known) && !q.OnlyShortest
	}
	return false
}

// needsAll reports whether a query turns on items that no condition reads.
func (x *Search) needsAll(q search.Query) bool {
	isGiven := func(o *task.Operator) bool { // after a switch the player holds all that is in another bag
		return o.IsSwitch() || slices.ContainsFunc(q.Without, func(item task.Item) bool { return o.Net(task.Inventory, item) > 0 })
	}
	isLeftOut := func(item task.Item) bool { return x.space == nil || !x.space.items.Has(item) }
	return q.Question == search.Traps && q.Drops != nil && x.task.SmallestBag() != task.Unlimited ||
		slices.ContainsFunc(q.Without, isLeftOut) && slices.ContainsFunc(slices.Concat(x.task.Rules, x.task.Triggers), isGiven)
}

// IsReady implements [search.Preparer].
func (x *Search) IsReady(q search.Query) bool {
	return x.space != nil && (x.keepsAll || !x.needsAll(q))
}

// Prepare implements [search.Preparer].
func (x *Search) Prepare(b *budget.Budget, q search.Query) error {
	detail := Detail{Items: x.needsAll(q)}
	space, err := Explore(b, x.task, detail)
	if err == nil {
		x.space, x.keepsAll = space.s, detail.Items
	}
	return err
}

// Detail asks for more to be told apart than the task's own conditions need.
type Detail struct {
	// Items keeps those that nothing reads.
	Items bool
	// Rooms has formulas, and each room that one of them names is a zone of its own.
	Rooms []*task.Formula
	// scale, if set, is that at which open counts begin.
	scale int
}

// Explore works out the states of a task. The layouts race, and the likeliest has most of the turns.
func Explore(b *budget.Budget, t *task.Task, detail Detail) (found *Space, failure error) {
	if !t.Features.Within(known) {
		return nil, budget.ErrEffort
	}
	reduced := quotientOf(b, t, detail)
	var race []func(*budget.Budget) bool
	for i, l := range reduced.layouts() {
		race = append(race, func(own *budget.Budget) bool {
			if i > 0 && !own.Lag(runnerUpDelay, runnerUpShare) {
				return false
			}
			s, err := explore(own, reduced, l, max(1, detail.scale))
			if err == nil {
				s.Use(b)
				found = &Space{s, b}
			}
			failure = budget.Graver(failure, err)
			return err == nil
		})
	}
	if b.Err() == nil && b.Race(race...) {
		return found, nil
	}
	return nil, budget.Graver(failure, b.Err())
}

// A layout that is not the likeliest waits for so much work, and then has one turn in so many.
const runnerUpDelay, runnerUpShare = 200 * budget.Millisecond, 6

// Run implements [search.Search].
func (x *Search) Run(b *budget.Budget, q search.Query) (search.Result, error) {
	if !x.IsReady(q) {
		if err := x.Prepare(b, q); err != nil {
			return search.Result{}, err
		}
	}
	result, err := x.answer(b, q)
	// Open counts that are fine enough for the fate of each state may yet leave in doubt whether one is reached.
	for (err == errUnwritten || err == errInDoubt) && x.space.isInexact && x.space.scale < mostScale/8 {
		finer, failure := Explore(b, x.task, Detail{Items: x.keepsAll, scale: 2 * x.space.scale})
		if failure != nil {
			break
		}
		x.space = finer.s
		result, err = x.answer(b, q)
	}
	return result, err
}

func (x *Search) answer(outer *budget.Budget, q search.Query) (result search.Result, err error) {
	s, b := x.space, outer.Part()
	defer b.Release()
	defer s.Use(s.Use(b)) // a query may be put from within another's callback
	if q.Question == search.Traps {
		result, err = s.traps(b, q.From, q.TrapOptions)
	} else {
		result, err = s.win(b, q)
	}
	if s.Err() != nil {
		return search.Result{}, s.Err()
	}
	return result, err
}

func (s *space) win(b *budget.Budget, q search.Query) (search.Result, error) {
	from := s.valuesOf(q.From)
	switch {
	case !s.Contains(s.live, from):
		return search.Result{}, errUnreached
	case !s.Contains(s.winnable, from):
		return search.Result{Verdict: search.Unsolvable}, nil
	case len(q.Without) == 0 && q.Question == search.Winnable:
		return search.Result{Verdict: search.Solvable}, nil
	}
	var lacks []mdd.Relation
	for _, item := range q.Without {
		lacks = append(lacks, s.guard(task.Holding(item, 1).Not()))
	}
	within, won := s.filter(s.winnable, s.Then(lacks...)), s.filter(s.won, s.Then(lacks...))
	reached := s.reachedFrom(from, within, s.moves, must)
	ends := s.Step(reached, won, s.forward(must))
	if ends == mdd.Empty {
		if s.isInexact && s.Step(s.reachedFrom(from, within, s.moves, may), won, s.forward(may)) != mdd.Empty {
			return search.Result{}, errInDoubt
		}
		return search.Result{Verdict: search.Unsolvable}, nil
	}
	w := newWitnesses(s, b, q.From, reached, s.moves)
	end, _ := s.Cheapest(ends, w.distance)
	r := w.replayTo(end)
	isWin := r != nil && s.IsWon(r.State)
	// A player who has more than is counted can still win, but may then hold what is forbidden.
	if s.isInexact && len(q.Without) > 0 && (!isWin || s.holdsOnTheWay(q.From, r.commands, q.Without)) {
		return search.Result{}, errInDoubt
	} else if !isWin {
		return search.Result{Verdict: search.Solvable}, errUnwritten
	}
	return search.Result{Verdict: search.Solvable, Commands: r.commands}, nil
}

// holdsOnTheWay reports whether one of some items is held after one of some commands.
func (s *space) holdsOnTheWay(from *task.State, commands []*adventure.Command, items []task.Item) bool {
	for _, state := range s.Trace(from, commands) {
		if state.HoldsAny(items) {
			return true
		}
	}
	return false
}

var (
	errInDoubt   = budget.GaveUp("the answer turns on a count that is too large to search")
	errUnreached = budget.GaveUp("the state does not follow from the start")
	errUnwritten = budget.GaveUp("the search found a way, but not the commands for it")
)

// reachedFrom returns what some moves reach from a state within a set of winnable ones.
func (s *space) reachedFrom(from []int32, within mdd.Set, moves []move, how reading) mdd.Set {
	isAll := within == s.winnable && len(moves) > 0 && &moves[0] == &s.moves[0] && (how == may || !s.isInexact)
	if isAll && slices.Equal(from, s.valuesOf(s.Start)) {
		return within // whatever leads to a winnable state is winnable itself
	}
	return s.Closure(s.Singleton(from), within, forward(moves, how))
}
