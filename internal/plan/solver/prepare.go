package solver

import (
	"errors"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// A preparation is a search that is preparing on another core. It is a new one, and takes the *entrant's
// place only if it ends within the work that is due to it, so that nothing depends on how far it happens to have got.
type preparation struct {
	entrant *entrant
	root    *task.Task
	query   search.Query
	budget  *budget.Budget // whose time and memory the job has

	job    *budget.Job
	due    int
	search search.Preparer
	result error // the job's own, until it has ended
	err    error
	isDone bool
}

// PrepareForTraps lets the questions that follow share one working out of the diagrams, until the result is called.
// Otherwise each that runs out of patience with them throws away what has been done.
func (x *Solver) PrepareForTraps(b *budget.Budget, options TrapOptions) (end func()) {
	return x.prepareFor(b, x.trapQuery(options))
}

// prepareFor lets all consultations share one preparation for a query, until the result is called.
func (x *Solver) prepareFor(b *budget.Budget, q search.Query) (end func()) {
	for _, e := range x.entrants(q, Beside) {
		if e.preparing == nil {
			e.preparing = &preparation{entrant: e, root: x.root(), query: q, budget: b}
			return func() {
				e.preparing.stop()
				e.preparing = nil
			}
		}
	}
	return func() {}
}

// start begins the job, unless it has begun.
func (p *preparation) start() {
	if p.job == nil {
		p.search = p.entrant.New(p.root).(search.Preparer)
		p.job = p.budget.Start(func(b *budget.Budget) { p.result = p.search.Prepare(b, p.query) })
	}
}

// await gives the job what is left of a budget.
func (p *preparation) await(b *budget.Budget) error {
	for b.Spend(budget.Millisecond) {
		p.start()
		if p.due += budget.Millisecond; p.job.EndsWithin(p.due) {
			p.accept()
			return p.err
		}
	}
	return b.Err()
}

func (p *preparation) stop() {
	if p.job != nil {
		p.job.Stop()
	}
}

// likelyEffort is the work within which most preparations that ever end do so.
const likelyEffort = 1300 * budget.Millisecond

// keepPace is the preparation's part in a race, and reports whether it has got ready. At first so much work is due to it
// for each unit that the race does, and later so little that the race seldom has to wait.
// When no other search is at work, it has the race's budget to itself.
func (p *preparation) keepPace(own, race *budget.Budget, pace int, isWanted func() bool) bool {
	for isWanted() {
		counted := race.Spent()
		p.start()
		if !own.Wait(budget.Millisecond) || !own.Spend(max(0, budget.Millisecond-(race.Spent()-counted))) {
			p.err = own.Err()
			return false
		}
		if work := race.Spent() - counted; p.due < likelyEffort {
			p.due += pace * work
		} else {
			p.due += work / 2
		}
		if p.job.EndsWithin(p.due) {
			return p.accept()
		}
	}
	return false
}

// confirms reports whether the search gets ready with some more work. It is not worth starting with less than the least that it needs.
func (p *preparation) confirms(b *budget.Budget, work, least int) bool {
	if work >= least && b.Err() == nil {
		p.start()
	}
	return p.job != nil && p.entrant.failure == nil && p.job.EndsWithin(p.due+work) && p.accept()
}

func (p *preparation) accept() bool {
	if p.err = p.result; p.err == nil {
		p.entrant.Search, p.isDone = p.search, true
	} else if errors.Is(p.err, budget.ErrEffort) || errors.Is(p.err, budget.ErrMemory) {
		p.entrant.failure = p.err
	}
	return p.err == nil
}
