package region

import (
	"cmp"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// Limits are the sizes at which the search stops trying every case.
type Limits struct {
	Kits     int // tried for one walk; a walk for which none is found stays an exit
	Bags     int // tried at one exit
	Leavings int // ways to meet one condition that get an abstract state each
}

// DefaultLimits suit whole games.
var DefaultLimits = Limits{Kits: 24, Bags: 3000, Leavings: 64}

const known = task.Doors | task.Flags | task.Toggles | task.Counters | task.Drains | task.Weights | task.Puts |
	task.Guards | task.Triggers | task.Losing | task.RoomTests | task.Totals

// A Search implements [search.Search]. It compiles its task at the first query, and remembers what it has proved.
type Search struct {
	task   *task.Task
	limits Limits

	supply *props.Supply
	model  *model
	eased  map[bool]*model // by whether it is monotone
	// idle has sessions from the task's start. Queries that take turns in a race must each have their own.
	idle []*session
}

// New returns the search of a task.
func New(t *task.Task, limits Limits) *Search {
	return &Search{task: t, limits: limits, eased: map[bool]*model{}}
}

// Supports implements [search.Search].
func (x *Search) Supports(q search.Query) bool {
	return q.Features(x.task).Within(known) && q.Question != search.ShortestWin && (q.Question != search.Traps || !q.OnlyShortest)
}

// Run implements [search.Search].
func (x *Search) Run(b *budget.Budget, q search.Query) (search.Result, error) {
	if err := x.prepare(b); err != nil {
		return search.Result{}, err
	}
	own := &session{Search: x, start: q.From}
	switch {
	case len(q.Without) > 0:
		own.limit = slices.Repeat([]int{task.Unlimited}, len(x.task.Items))
		for _, item := range q.Without {
			own.limit[item] = 0
		}
	case q.Question == search.Winnable || q.Question == search.AnyWin || q.From.Equal(x.task.Start):
		own.start = x.task.Start
		if n := len(x.idle); n > 0 {
			own, x.idle = x.idle[n-1], x.idle[:n-1]
		}
		defer func() { x.idle = append(x.idle, own) }()
	}
	switch q.Question {
	case search.Traps:
		return own.traps(b, q.TrapOptions)
	case search.LeastLoad:
		return own.leastLoad(b)
	}
	verdict, ops, err := own.decide(b, q.From, q.Question == search.AnyWin)
	return search.Result{Verdict: verdict, Commands: commandsOf(ops)}, err
}

func (x *Search) prepare(b *budget.Budget) error {
	if x.model != nil {
		return nil
	}
	t, supply := x.task, props.SupplyOf(x.task)
	if t.Capacity != task.Unlimited && supply.Most <= t.Capacity {
		t = t.WithCapacity(task.Unlimited)
	}
	part := b.Part()
	defer part.Release()
	if m := compile(part, t, x.limits, supply, false); m != nil && x.model == nil {
		x.model, x.supply = m, supply
	}
	return part.Err()
}

// A session answers for one state and all that can follow from it.
type session struct {
	*Search
	start *task.State
	// limit, if set, has how many of each item the player may come to hold.
	// A limit between none and all is for items that cannot be dropped, spent or given.
	limit []int
	// Each of these is made when it is first needed.
	pooling, easing, monotone, tracking *planSearch
}

// pooled returns the search that pools what it can. It finds wins fastest, and often proves that there is none.
func (x *session) pooled(b *budget.Budget) *planSearch {
	if x.pooling == nil {
		x.pooling = newPlanSearch(b, newView(x.model, x.start, x.supply, viewOptions{limit: x.limit}))
	}
	return x.pooling
}

// relaxed returns the search of the eased level, which can only prove that there is no win.
func (x *session) relaxed(b *budget.Budget, isMonotone bool) *planSearch {
	if x.eased[isMonotone] == nil {
		x.eased[isMonotone] = x.model.ease(isMonotone)
	}
	w := either(isMonotone, &x.monotone, &x.easing)
	if *w == nil {
		*w = newPlanSearch(b, newView(x.eased[isMonotone], x.start, x.supply, viewOptions{limit: x.limit}))
	}
	return *w
}

// tracked returns the search that pools nothing. It leaves nothing out, and is slow if there is much to carry.
func (x *session) tracked(b *budget.Budget) *planSearch {
	if x.tracking == nil {
		trackPool := func(v *view, item task.Item) bool { return v.class[item] == pooled }
		x.tracking = newPlanSearch(b, newView(x.model, x.start, x.supply, viewOptions{limit: x.limit, track: trackPool}))
	}
	return x.tracking
}

func commandsOf(ops []*op) (commands []*adventure.Command) {
	for _, o := range ops {
		if o.command != nil {
			commands = append(commands, o.command)
		}
	}
	return commands
}

// errUnwritten stands for a win that the search has found, but that could not be written as commands.
var errUnwritten = budget.GaveUp("the search found a way to win, but not the commands for it")

// monotoneDelay is the work for each op that a search does before the monotone relaxation joins in.
const monotoneDelay = 1500

// decide says whether a state can be won. The verdict is unknown only with an error.
func (x *session) decide(b *budget.Budget, s *task.State, wantsOps bool) (verdict search.Verdict, ops []*op, err error) {
	// ask runs one search, and reports whether it has settled the question.
	ask := func(b *budget.Budget, w *planSearch) bool {
		part := b.Part()
		defer part.Release()
		found, steps := w.search(part, s, wantsOps && !w.eased)
		if found == search.Solvable && wantsOps && !w.eased {
			ops, found = w.spell(part, s, steps)
		}
		if found == search.Unknown || found == search.Solvable && w.eased {
			err = cmp.Or(err, part.Err())
			return false
		}
		verdict = found
		return true
	}
	pooling := x.pooled(b)
	if !ask(b.Within(budget.Millisecond), pooling) {
		isExact := len(pooling.pool) == 0
		err = nil
		b.Race(
			func(b *budget.Budget) bool { return (!isExact || pooling.tight) && ask(b, x.relaxed(b, false)) },
			func(b *budget.Budget) bool { return ask(b, pooling) || !isExact && ask(b, x.tracked(b)) },
			func(b *budget.Budget) bool {
				return !pooling.reads.clear.IsEmpty() && b.Wait(monotoneDelay*len(pooling.ops)) && ask(b, x.relaxed(b, true))
			},
		)
	}
	if verdict == search.Unknown {
		return verdict, nil, cmp.Or(err, errUnwritten)
	}
	return verdict, ops, nil
}

// trimEffort bounds the work of shortening a win that has been found.
const trimEffort = 300 * budget.Millisecond

// spell writes the steps of a win as ops.
func (w *planSearch) spell(b *budget.Budget, start *task.State, steps []step) ([]*op, search.Verdict) {
	played, ok := w.write(b, start, steps)
	if !ok {
		return nil, search.Unknown
	}
	t := &trimmer{router: newRouter(w.view), budget: b.Within(trimEffort), start: start, legs: legsOf(played, nil)}
	t.trim()
	return opsOf(t.legs), search.Solvable
}
