// Package solver proves things about adventure levels: a win, the shortest
// win, that there is none, what every win needs, and how a player can get stuck.
//
// Start with [New]. Two searches lie below this package. Package region
// handles whole games, but knows nothing of lengths; package exact finds
// shortest answers on levels of modest size. Here they take turns, so that
// whichever suits a level answers, and every win and trap that either finds is
// replayed on the ordinary engine. When time or memory runs out the error wraps
// [engine.ErrBudget], and nothing is claimed that has not been proved.
package solver

import (
	"errors"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/search/astar"
	"github.com/latch/latch/internal/plan/search/corridor"
	"github.com/latch/latch/internal/plan/search/region"
	"github.com/latch/latch/internal/plan/task"
)

// A Solver answers questions about one state and all that can follow from it.
// It remembers what it has proved, and is for one goroutine.
type Solver struct {
	start   *adventure.State
	regions *region.Solver // made when it is first needed
	// scenarios are played from the start, and recent has wins from other states.
	scenarios, recent []scenario
	// Only, if set, switches one of the searches off. It is for tests.
	Only Search
}

// A Search is one of the two below this package.
type Search int8

// The searches.
const (
	Both Search = iota
	Regions
	Exact
)

// New returns a solver for a state, which the caller must not change.
func New(start *adventure.State) *Solver {
	return &Solver{start: start}
}

// Start returns the state that the solver is for.
func (x *Solver) Start() *adventure.State { return x.start }

// A Result is what is known about winning from a state.
type Result struct {
	Winnable bool
	// Commands is a win: a shortest one if its length is Bound.
	Commands []*adventure.Command
	// Bound is a length that no win is shorter than.
	Bound int
}

// regionFor returns a search over regions that can answer for a state.
func (x *Solver) regionFor(b *budget.Budget, s *adventure.State) (*region.Solver, error) {
	if !s.SharesStart(x.start) {
		// A scenario with its own opening may have things that the solver's start rules out.
		return region.New(b, s.Clone().(*adventure.State))
	}
	return x.region(b)
}

func (x *Solver) region(b *budget.Budget) (*region.Solver, error) {
	if x.regions != nil {
		return x.regions, nil
	}
	var err error
	x.regions, err = region.New(b, x.start)
	return x.regions, err
}

// settled answers for a state in which the game is over, or a forbidden item is held.
func settled(s *adventure.State, without []adventure.Item) (r Result, ok bool) {
	isForbidden := slices.ContainsFunc(without, func(item adventure.Item) bool { return s.Count(adventure.Inventory, item) > 0 })
	return Result{Winnable: s.Won() && !isForbidden}, isForbidden || s.Won() || s.Lost()
}

// Winnable reports whether a state can be won.
func (x *Solver) Winnable(b *budget.Budget, s *adventure.State) (bool, error) {
	if _, known := x.knownWin(b, s, nil); known {
		return true, nil
	}
	result, err := x.search(b, s, nil, false)
	return result.Winnable, err
}

// Any finds some win that never holds certain items, or proves that there is none.
func (x *Solver) Any(b *budget.Budget, s *adventure.State, without ...adventure.Item) (Result, error) {
	known, isKnown := x.knownWin(b, s, without)
	if !isKnown {
		result, err := x.search(b, s, without, true)
		if len(result.Commands) > 0 && len(without) == 0 {
			x.remember(s, result.Commands)
		}
		return result, err
	}
	return Result{Winnable: true, Commands: known}, nil
}

// search races the searches for any win.
func (x *Solver) search(b *budget.Budget, s *adventure.State, without []adventure.Item, wantsCommands bool) (Result, error) {
	result, ok := settled(s, without)
	if ok {
		return result, nil
	}
	var failure error
	timers := timersOf(s.Level())
	byRegions := func(b *budget.Budget) bool {
		if x.Only == Exact {
			return false
		}
		found, err := x.searchRegions(b, s, without, wantsCommands)
		return keep(&result, &failure, found, err)
	}
	byExact := func(b *budget.Budget) bool {
		if x.Only == Regions || x.Only == Both && !b.Wait(headStart(s.Level(), timers)) {
			return false
		}
		found, err := runExact(b, s, search.Query{Question: search.AnyWin, Without: without})
		return keep(&result, &failure, Result{Winnable: found.Verdict == search.Solvable, Commands: found.Commands}, err)
	}
	byTimers := func(b *budget.Budget) bool {
		if x.Only == Exact || len(timers) == 0 || !b.Wait(budget.Millisecond) {
			return false
		}
		win := x.beatTimers(b, s, timers, without)
		return win != nil && keep(&result, &failure, Result{Winnable: true, Commands: win}, nil)
	}
	byScenarios := func(b *budget.Budget) bool {
		if x.Only != Both || !b.Wait(2*budget.Millisecond) {
			return false
		}
		win := x.rejoin(b, s, without)
		return win != nil && keep(&result, &failure, Result{Winnable: true, Commands: win}, nil)
	}
	if !b.Race(byRegions, byExact, byTimers, byScenarios) {
		return Result{}, failure
	}
	if result.Winnable && wantsCommands {
		return replayed(s, result)
	}
	return result, nil
}

// runExact puts a query about a state to the search for classic levels, or else to A*.
func runExact(b *budget.Budget, s *adventure.State, q search.Query) (search.Result, error) {
	t, l := task.Compile(s), astar.DefaultLimits
	q.From = t.Start
	if classic := corridor.New(t); classic.Supports(q) {
		return classic.Run(b, q)
	}
	for _, size := range []*int{&l.Rooms, &l.Landmarks, &l.Copies, &l.AbstractFrom, &l.RouteStates} {
		*size = b.Threshold(*size)
	}
	return astar.New(t, l).Run(b, q)
}

// A position is a task's state as the search over regions takes it.
type position struct{ state *task.State }

func (p position) At() adventure.Room             { return p.state.At }
func (p position) IsSet(flag adventure.Flag) bool { return p.state.Flags.Has(flag) }

func (p position) Stock() (stock []puzzle.Stock) {
	for item, n := range p.state.Held {
		if n > 0 {
			stock = append(stock, puzzle.Stock{Place: adventure.Inventory, Item: adventure.Item(item), Count: int(n)})
		}
	}
	for _, s := range p.state.Lying {
		stock = append(stock, puzzle.Stock{Place: s.Room, Item: s.Item, Count: int(s.Count)})
	}
	return stock
}

// headStart returns the work that the other searches do before the exact one joins a race.
// The larger a level, the less likely that one is to win, and with a timer even more so.
func headStart(l *adventure.Level, timers []adventure.Item) int {
	work := 2*budget.Millisecond + 5000*len(l.Rules)
	if len(timers) > 0 {
		work += 10 * budget.Millisecond * len(l.Rooms)
	}
	return work
}

// keep notes how one search of a race has ended, and reports whether with an answer.
func keep(result *Result, failure *error, found Result, err error) bool {
	if err == nil {
		*result = found
	} else if *failure == nil || errors.Is(*failure, region.ErrUnwritten) || errors.Is(*failure, region.ErrTooManyCases) {
		*failure = err
	}
	return err == nil
}

func (x *Solver) searchRegions(b *budget.Budget, s *adventure.State, without []adventure.Item, wantsCommands bool) (Result, error) {
	regions, err := x.regionFor(b, s)
	if err != nil {
		return Result{}, err
	}
	if len(without) > 0 {
		limit := slices.Repeat([]int{puzzle.Endless}, len(s.Level().Items))
		for _, item := range without {
			limit[item] = 0
		}
		regions = regions.Limited(puzzle.PositionOf(s), limit)
	}
	if !wantsCommands {
		verdict, err := regions.Decide(b, puzzle.PositionOf(s))
		return Result{Winnable: verdict == region.Winnable}, err
	}
	verdict, commands, err := regions.Win(b, puzzle.PositionOf(s))
	return Result{Winnable: verdict == region.Winnable, Commands: commands}, err
}

// Good is like [Solver.Any], but finds a shortest win if that takes no more than some effort.
func (x *Solver) Good(b *budget.Budget, s *adventure.State, effort int, without ...adventure.Item) (Result, error) {
	some, err := x.Any(b, s, without...)
	if !some.Winnable {
		return some, err
	}
	if best, _ := x.Shortest(b.Within(effort), s, without...); best.Winnable && len(best.Commands) <= len(some.Commands) {
		return best, nil
	}
	return some, nil
}

// Play returns the state that commands lead to, and how many of them were carried out
// before the game ended or one was refused.
func Play(start *adventure.State, commands []*adventure.Command) (s *adventure.State, done int) {
	s = start.Clone().(*adventure.State)
	for ; done < len(commands) && !s.Won() && !s.Lost(); done++ {
		var step engine.Step
		if err := s.Do(commands[done], &step); err != nil || step.Reason != "" {
			break
		}
	}
	return s, done
}

// replayed plays a win on the ordinary engine, and returns it up to the command that wins.
func replayed(start *adventure.State, r Result) (Result, error) {
	end, done := Play(start, r.Commands)
	if !end.Won() {
		return Result{}, errors.New("the solver found a win that does not replay; this is a fault in Latch")
	}
	r.Commands = r.Commands[:done]
	return r, nil
}
