package solver

import (
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
)

// An entrant is a strategy's search for one task.
type entrant struct {
	Strategy
	search.Search
	// failure is why a search that prepares has failed to, whatever the time that it is given.
	failure   error
	preparing *preparation
}

// entrants returns the searches that take a turn on a query.
func (x *Solver) entrants(q search.Query, turn Turn) (all []*entrant) {
	if x.searches == nil {
		for _, strategy := range x.portfolio {
			x.searches = append(x.searches, &entrant{Strategy: strategy, Search: strategy.New(x.root())})
		}
	}
	for _, e := range x.searches {
		if e.Turn == turn && e.Supports(q) {
			all = append(all, e)
		}
	}
	if len(all) == 0 && turn == Racing {
		return x.entrants(q, LastResort)
	}
	return all
}

// isReady reports whether the search is one that prepares, and has done so for a query.
func (e *entrant) isReady(q search.Query) bool {
	preparer, prepares := e.Search.(search.Preparer)
	return prepares && preparer.IsReady(q)
}

// A contender is one part of a race. It reports whether it has settled the question.
type contender = func(*budget.Budget) bool

// A consultation is the putting of one query to the portfolio.
type consultation struct {
	*Solver
	query search.Query
	// run puts the query to one search, and reports whether that has settled it.
	run func(*budget.Budget, *entrant) bool
	// guesses join the race. They can find a win or a trap, but prove nothing if they fail.
	guesses []contender
	// claim returns what has been settled if no replay can check it, which is "unwinnable" or "safe", and else "".
	claim func() string
	// patience, if set, bounds the work that a search may spend on preparing once the others have ended.
	patience func() int
	// headStart is further work that the first search does before the others join in.
	headStart int

	racing  int // how many contenders have not ended
	failure error
}

// settle gives each search its turn until one settles the query, and reports whether one did.
func (c *consultation) settle(outer *budget.Budget) bool {
	b := outer.Part()
	for _, e := range c.entrants(c.query, Alone) {
		if c.run(b, e) {
			return true
		}
	}
	for _, e := range c.entrants(c.query, Beside) {
		if c.failure = e.failure; e.isReady(c.query) && c.run(b, e) {
			return true
		} else if !e.isReady(c.query) && e.failure == nil && (e.preparing == nil || !e.preparing.isDone) {
			return c.raceBeside(b, e)
		}
	}
	return b.Race(c.contenders()...)
}

// leadTurns is how many turns in a row a strategy has during its Lead.
const leadTurns = 8

// lastResortShare is the turns of which a last resort has one in a race for traps, which it seldom wins.
const lastResortShare = 16

func (c *consultation) contenders() (race []contender) {
	for i, e := range c.entrants(c.query, Racing) {
		race = append(race, func(b *budget.Budget) bool {
			if i > 0 && e.Delay != nil && !b.Wait(c.headStart+e.Delay(c.root(), c.query.Question)) {
				return false
			} else if e.Turn == LastResort && c.query.Question == search.Traps && !b.Lag(0, lastResortShare) {
				return false
			} else if e.Turn != LastResort && len(c.query.Without) == 0 && c.query.From == c.root().Start {
				b.Lead(e.Lead, leadTurns)
			}
			return c.run(b, e)
		})
	}
	race = append(race, c.guesses...)
	for i, contend := range race {
		race[i] = func(b *budget.Budget) bool {
			defer func() { c.racing-- }()
			return contend(b)
		}
	}
	c.racing = len(race)
	return race
}

// raceBeside runs the race while a search prepares on another core. If that is ready first, it answers.
// If the race ends first with a claim that no replay can check, it gets a bounded share of work to confirm that.
func (c *consultation) raceBeside(b *budget.Budget, e *entrant) bool {
	defer c.prepareFor(b, c.query)()
	p, delay := e.preparing, e.Delay(c.root(), c.query.Question)
	if p.job != nil {
		delay = 0
	}
	pace := 1
	if c.query.Question == search.Traps {
		pace = 2 // a search for traps begins many small searches, and so takes about twice as long over its work
	}
	isWanted := func() bool { return c.racing > 0 || c.patience == nil || p.due < c.patience() }
	prepare := func(own *budget.Budget) bool {
		return own.Wait(c.headStart+delay) && p.keepPace(own, b, pace, isWanted)
	}
	isSettled := b.Race(append(c.contenders(), prepare)...)
	if p.isDone {
		return e.isReady(c.query) && c.run(b, e) || b.Race(c.contenders()...)
	}
	c.failure = p.err
	if claim, share := c.claim(), b.Spent()/confirmationShare; isSettled && claim != "" && p.confirms(b, share, delay) && e.isReady(c.query) {
		isAnswered := c.run(b, e)
		if c.claim() == claim {
			return true
		} else if b.Notice != nil {
			b.Notice("one of the solver's searches took this level for " + claim + ", and an exact one has overruled it; please report this as a fault in Latch")
		}
		return isAnswered
	}
	return isSettled
}

// confirmationShare divides the work that a claim has taken, for that of confirming it.
const confirmationShare = 8
