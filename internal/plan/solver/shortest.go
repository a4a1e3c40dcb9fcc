package solver

import (
	"errors"
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/shorten"
	"github.com/latch/latch/internal/plan/task"
)

// Shortest finds a shortest win that never holds certain items, or proves that
// there is none. With an error, the result has the best win and the best bound that were found.
func (x *Solver) Shortest(b *budget.Budget, without ...task.Item) (Result, error) {
	if result, ok := x.settled(without); ok {
		return result, nil
	}
	if err := x.overflow(nearLimit); err != nil {
		return Result{}, err
	}
	q := &squeeze{Solver: x, query: search.Query{Question: search.ShortestWin, From: x.task.Start, Without: without}}
	defer q.stop()
	isSettled := b.Race(q.raiseBound, q.lowerBest)
	if q.proof.Verdict == search.Solvable {
		return x.replayed(q.proof)
	} else if isSettled {
		return Result{}, nil
	}
	best := q.best
	if !best.Winnable {
		best.Commands = x.knownWin(b, without)
	}
	// Once the clock has ended the search, the answer depends on timing anyway.
	if q.isCutShort && !errors.Is(q.failure, budget.ErrEffort) {
		best.Commands = q.shortener.Latest()
	}
	if best.Commands == nil {
		return Result{Bound: q.proof.Bound}, q.failure
	}
	best, err := x.replayed(search.Result{Commands: best.Commands, Bound: q.proof.Bound})
	if err != nil || len(best.Commands) <= best.Bound {
		return best, err
	}
	return best, q.failure
}

// A squeeze closes in on the shortest win from both sides. An optimal search raises
// a bound from below. Beside it some win is found, and shortened on another core.
type squeeze struct {
	*Solver
	query search.Query

	proof     search.Result
	failure   error // why the optimal search has ended without an answer
	proofWork int   // what it had done by then

	best       Result
	shortener  *shorten.Background
	isCutShort bool // the budget ended while the win was being shortened
}

const (
	// Most levels are decided sooner than these, and so pay nothing for the other searches.
	findAfter    = 2 * budget.Millisecond
	shortenAfter = 10 * budget.Millisecond
	// lag is how much work the optimal search does for each unit of the shortener's
	// that it takes account of. It is large enough that it seldom has to wait.
	lag = 4
)

func (q *squeeze) raiseBound(b *budget.Budget) (isSettled bool) {
	var failure error
	for _, e := range slices.Concat(q.entrants(q.query, Alone), q.entrants(q.query, Racing)) {
		result, err := e.Run(b, q.query)
		if err == nil {
			q.proof = result
			return true
		}
		q.proof.Bound, failure = max(q.proof.Bound, result.Bound), budget.Graver(failure, err)
	}
	q.failure, q.proofWork = budget.Graver(failure, budget.ErrEffort), b.Spent()
	return false
}

func (q *squeeze) lowerBest(b *budget.Budget) (isSettled bool) {
	if !b.Wait(findAfter) {
		return false
	}
	var err error
	q.best, err = q.Any(b, q.query.Without...)
	if !q.best.Winnable {
		return err == nil
	}
	b.Report(0, len(q.best.Commands))
	if !shorten.Supports(q.task) || !b.Wait(shortenAfter) {
		return false
	}
	q.shortener = shorten.Start(shorten.New(forbidding(q.task, q.query.Without), q.best.Commands, b.MaxMemory/8))
	for work := 0; ; {
		// An optimal search reads the clock and counts the work for as long as it runs.
		if q.failure == nil && !b.Wait(lag*budget.Millisecond) || q.failure != nil && !b.Spend(budget.Millisecond) {
			q.isCutShort = true
			return false
		}
		work += budget.Millisecond
		find := q.shortener.After(work)
		q.best.Commands = find.Win
		b.Report(0, len(q.shortener.Latest()))
		// If the optimal search has run out of memory, the shortener goes on while that looks likely to pay.
		if q.failure != nil && (work > 2*find.Work+q.proofWork || len(find.Win) <= q.proof.Bound) {
			return false
		}
	}
}
func (q *squeeze) stop() {
	if q.shortener != nil {
		q.shortener.Stop()
	}
}
