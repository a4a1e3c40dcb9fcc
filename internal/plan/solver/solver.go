// Package solver proves things about adventure levels: a win, the shortest
// win, that there is none, what every win needs, and how a player can get stuck.
//
// Start with [New]. The solver compiles the level to a task, and puts each question to a [Portfolio] of searches.
// Every win and trap that they find is replayed on the ordinary engine. When time or memory runs out the error wraps
// [engine.ErrBudget], and nothing is claimed that has not been proved.
package solver

import (
	"cmp"
	"errors"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// A Solver answers questions about one state. It remembers what it has proved, and is for one goroutine.
type Solver struct {
	start *adventure.State // nil in a solver from [Solver.WhatIf]
	task  *task.Task       // made when it is first needed
	*knowledge
}

// knowledge is what the solvers for one state and for all that follow from it have in common.
type knowledge struct {
	first     *Solver
	portfolio Portfolio
	searches  []*entrant
	// plays are from the first solver's start, and recent has wins from other states.
	plays, recent []play
}

// New returns a solver for a state, which the caller must not change.
func New(start *adventure.State) *Solver { return Default.New(start) }

// New returns a solver that uses these searches.
func (p Portfolio) New(start *adventure.State) *Solver { return p.solver(start, nil) }

func (p Portfolio) solver(start *adventure.State, t *task.Task) *Solver {
	x := &Solver{start: start, task: t}
	x.knowledge = &knowledge{first: x, portfolio: p}
	return x
}

// Start returns the state that the solver is for.
func (x *Solver) Start() *adventure.State { return x.start }

// Task returns the level as a task that starts in the solver's state.
func (x *Solver) Task() *task.Task {
	if x.task == nil {
		x.task = task.Compile(x.start)
	}
	return x.task
}

func (k *knowledge) root() *task.Task { return k.first.Task() }

// From returns a solver for a state that has been played from this one's, or from a scenario's own opening.
func (x *Solver) From(s *adventure.State) *Solver {
	if s == x.start {
		return x
	}
	t := x.root().From(task.StateOf(s))
	if !s.SharesStart(x.start) { // it may have things that this solver's start rules out
		return x.portfolio.solver(s, t)
	}
	return &Solver{s, t, x.knowledge}
}

// at is like [Solver.From], for a state of the task. What it finds is not replayed on the engine.
func (x *Solver) at(s *task.State) *Solver { return &Solver{nil, x.root().From(s), x.knowledge} }

// WhatIf returns a solver for another task, such as a transformation of this one's. The engine cannot play
// that, so its wins and traps are replayed on the task. It has no [Solver.Start], and no [Solver.From].
func (x *Solver) WhatIf(t *task.Task) *Solver { return x.portfolio.solver(nil, t) }

// Barring returns a solver for a player who never uses some commands.
func (x *Solver) Barring(bars func(*task.Operator) bool) *Solver {
	return x.portfolio.solver(x.start, x.Task().Barring(bars))
}

// A Result is what is known about winning from a state.
type Result struct {
	Winnable bool
	// Commands is a win: a shortest one if its length is Bound.
	Commands []*adventure.Command
	// Bound is a length that no win is shorter than.
	Bound int
}

func (x *Solver) isWon() bool {
	if x.start != nil {
		return x.start.Won()
	}
	return x.task.IsWon(x.task.Start)
}

func (x *Solver) isLost() bool { return !x.isWon() && x.Task().IsLost(x.Task().Start) }

// settled answers for a state in which the game is over, or a forbidden item is held.
func (x *Solver) settled(without []task.Item) (r Result, ok bool) {
	isForbidden := x.Task().Start.HoldsAny(without)
	return Result{Winnable: x.isWon() && !isForbidden}, isForbidden || x.isWon() || x.isLost()
}

// Winnable reports whether a win is left.
func (x *Solver) Winnable(b *budget.Budget) (bool, error) {
	result, err := x.findWin(b, search.Winnable, nil)
	return result.Winnable, err
}

// Any finds some win that never holds certain items, or proves that there is none.
func (x *Solver) Any(b *budget.Budget, without ...task.Item) (Result, error) {
	return x.findWin(b, search.AnyWin, without)
}

func (x *Solver) findWin(b *budget.Budget, question search.Question, without []task.Item) (Result, error) {
	if result, ok := x.settled(without); ok {
		return result, nil
	} else if win := x.knownWin(b, without); win != nil {
		return Result{Winnable: true, Commands: win}, nil
	}
	if err := x.overflow(nearLimit); err != nil {
		return Result{}, err
	}
	if x.mayStop() != nil {
		question = search.AnyWin
	}
	var found search.Result
	var failure error
	q := search.Query{Question: question, From: x.task.Start, Without: without}
	run := func(b *budget.Budget, e *entrant) bool {
		result, err := e.Run(b, q)
		if failure = budget.Graver(failure, err); err == nil || result.Verdict != search.Unknown {
			found = result
		}
		return err == nil
	}
	// guess makes a contender of a method that can find a win, but proves nothing if it fails.
	guess := func(delay int, find func(*budget.Budget, []task.Item) []*adventure.Command) contender {
		return func(b *budget.Budget) bool {
			if !b.Wait(delay) {
				return false
			}
			win := find(b, without)
			if win != nil {
				found = search.Result{Verdict: search.Solvable, Commands: win}
			}
			return win != nil
		}
	}
	c := &consultation{Solver: x, query: q, run: run}
	c.guesses = []contender{guess(budget.Millisecond, x.beatTimers), guess(2*budget.Millisecond, x.rejoin)}
	c.claim = func() string { return map[search.Verdict]string{search.Unsolvable: "unwinnable"}[found.Verdict] }
	if !c.settle(b) {
		return Result{}, budget.Graver(budget.Graver(failure, c.failure), budget.ErrEffort)
	}
	if found.Verdict != search.Solvable || question == search.Winnable {
		return Result{Winnable: found.Verdict == search.Solvable}, nil
	}
	result, err := x.replayed(found)
	if err == nil && len(without) == 0 {
		x.remember(result.Commands)
	}
	return result, err
}

// Good is like [Solver.Any], but finds a shortest win if that takes no more than some effort.
func (x *Solver) Good(b *budget.Budget, effort int, without ...task.Item) (Result, error) {
	some, err := x.Any(b, without...)
	if !some.Winnable {
		return some, err
	}
	if best, _ := x.Shortest(b.Within(effort), without...); best.Winnable && len(best.Commands) <= len(some.Commands) {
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

// replay plays commands on the engine if it can, and else on the task.
func (x *Solver) replay(commands []*adventure.Command) (done int, isWon bool) {
	if x.start != nil {
		end, done := Play(x.start, commands)
		return done, end.Won()
	}
	end, done := x.task.Play(x.task.Start, commands)
	return done, x.task.IsWon(end)
}

// replayed returns a search's win up to the command that wins.
func (x *Solver) replayed(found search.Result) (Result, error) {
	done, isWon := x.replay(found.Commands)
	if !isWon {
		return Result{}, cmp.Or(x.mayStop(), errors.New("the solver found a win that does not replay; this is a fault in Latch"))
	}
	return Result{true, found.Commands[:done], found.Bound}, nil
}
