// Package greedy finds wins of games that are too large to search in full. It proves nothing.
//
// A relaxed plan for a whole game is a poor guide, as it knows nothing of a full bag or of a thing that is in the way.
// One for the next step of the story is a good one. So the search serializes the goal (Lipovetzky and Geffner, ECAI 2012):
// it achieves one subgoal after another, each by a short best-first search. A subgoal is a flag that nothing clears, or a part
// of the goal. When none is in reach, it goes back a random way and tries again with more patience, since a search that
// has made a bad choice early is better begun anew (Gomes, Selman and Kautz, AAAI 1998). The seed is fixed.
package greedy

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/pqueue"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/shorten"
	"github.com/latch/latch/internal/plan/task"
)

const known = task.Doors | task.Flags | task.Toggles | task.Counters | task.Drains | task.Weights | task.Puts |
	task.Guards | task.Triggers | task.Losing | task.RoomTests | task.Totals | task.Removals | task.Moves | task.Followers |
	task.Comparisons | task.Caps | task.Holders | task.Characters | task.FairDeaths

const (
	// patience is how many states a best-first search at first looks at without coming nearer.
	patience = 800
	// trimming is the work that goes into shortening a win, for each of its commands.
	trimming = budget.Millisecond / 10
)

// A Search is a [search.Search]. It keeps what it has worked out about the task, and no states.
type Search struct {
	task     *task.Task
	graph    *graph
	drops    *props.Drops
	subgoals []id
}

// New returns the search for a task.
func New(t *task.Task) *Search { return &Search{task: t} }

// Supports implements [search.Search].
func (x *Search) Supports(q search.Query) bool {
	return (q.Question == search.Winnable || q.Question == search.AnyWin) && x.task.Features.Within(known)
}

// Run implements [search.Search]. Its verdict is never Unsolvable.
func (x *Search) Run(outer *budget.Budget, q search.Query) (search.Result, error) {
	b := outer.Part()
	defer b.Release()
	if x.graph == nil {
		x.prepare()
		b.Spend(50 * len(x.graph.vertices))
	}
	t := x.task.From(q.From)
	for _, item := range q.Without {
		t = t.Avoiding(task.Holding(item, 1))
	}
	r := &run{heuristic: newHeuristic(x.graph, q.Without), task: t, drops: x.drops, subgoals: x.subgoals, budget: b,
		random: rand.New(rand.NewPCG(1, 1)), patience: patience}
	end := r.win()
	if end == nil {
		return search.Result{}, cmp.Or(b.Err(), budget.ErrEffort)
	}
	win := end.commands()
	if q.Question == search.AnyWin {
		win = trim(b, t, win)
	}
	return search.Result{Verdict: search.Solvable, Commands: win}, nil
}

// prepare builds the graph, and finds the subgoals. A flag of the author's that conditions only want clear is none.
func (x *Search) prepare() {
	t := x.task
	supply := props.SupplyOf(t)
	var lasting []*task.Formula
	isWanted := make([]bool, t.Flags)
	for test := range t.Tests() {
		if test.Kind == task.IsSet && !test.Negated {
			isWanted[test.Flag] = true
		}
	}
	for flag := range task.Flag(t.Flags) {
		if !supply.IsCleared(flag) && (isWanted[flag] || t.IsHidden(flag)) {
			lasting = append(lasting, task.FlagIs(flag, true))
		}
	}
	for test := range t.Goal.Tests() {
		if test.IsLying() && test.Place != task.Here {
			lasting = append(lasting, test)
		}
	}
	x.graph, x.drops = newGraph(t, lasting), props.DropsOf(t)
	x.subgoals = x.graph.each(lasting)
}

// trim takes the detours out of a win, as far as a little work can.
func trim(b *budget.Budget, t *task.Task, win []*adventure.Command) []*adventure.Command {
	if !shorten.Supports(t) {
		return win
	}
	shortener := shorten.New(t, win, b.MaxMemory/8)
	for goesOn := true; goesOn && shortener.Work() < trimming*len(win); {
		before := shortener.Work()
		goesOn = shortener.Run(budget.Millisecond) && b.Spend(shortener.Work()-before)
	}
	return shortener.Win()
}

// A run is the search for one query.
type run struct {
	*heuristic
	task     *task.Task // which starts in the query's state, and is lost with a forbidden item
	drops    *props.Drops
	subgoals []id
	budget   *budget.Budget
	random   *rand.Rand
	patience int // which grows

	scratch task.State
	key     []byte
}

// spend puts the work so far to the budget, and reports whether the search may go on.
func (r *run) spend() bool {
	work := r.work
	r.work = 0
	return r.budget.Spend(work)
}

// win returns a node that is won, or nil.
func (r *run) win() *node {
	stages := []*node{{state: r.task.Start}}
	for r.spend() {
		next := r.advance(stages[len(stages)-1])
		if next == nil {
			stages, r.patience = stages[:1+r.random.IntN(max(1, len(stages)-1))], r.patience+r.patience/8
			if len(stages) > 1 {
				continue
			}
			// It may be that each subgoal spoils the win, or that there is none.
			if win, isExhausted := r.achieve(stages[0], r.goal); win != nil || isExhausted {
				return win
			}
		} else if stages = append(stages, next); r.task.IsWon(next.state) {
			return next
		}
	}
	return nil
}

// advance returns a node that has one more subgoal and keeps the others, or that is won, or else nil. It tries the nearest
// subgoals of the relaxed plan, and then the nearest others, since the relaxation may not see what they are needed for.
func (r *run) advance(from *node) *node {
	if !r.explore(from.state) {
		return nil
	}
	const tries = 2
	var kept []id
	var planned, others pqueue.Queue[id]
	plan := r.extract(r.goal)
	for _, v := range r.subgoals {
		cost := uint64(r.labels[v].cost) * (100 + r.random.Uint64N(100))
		switch {
		case !r.isReached(v):
		case cost == 0:
			kept = append(kept, v)
		case slices.ContainsFunc(r.vertices[v].args, plan.vertices.Has):
			planned.Push(cost, v)
		default:
			others.Push(cost, v)
		}
	}
	planned.Push(math.MaxUint64, r.goal)
	for _, candidates := range []pqueue.Queue[id]{planned, others} {
		for range min(tries, len(candidates)) {
			_, v := candidates.Pop()
			targets := []id{v}
			if v != r.goal {
				targets = append(targets, kept...)
			}
			if next, _ := r.achieve(from, targets...); next != nil {
				return next
			}
		}
	}
	return nil
}
