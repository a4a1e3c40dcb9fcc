package region

import (
	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
)

// A Solver answers questions about a state of a level and all that can follow from it.
// It remembers what it has proved. It is for one goroutine, and one question at a time.
type Solver struct {
	model  *model
	start  *state
	supply *puzzle.Supply
	limit  []int
	// Each of these is made when it is first needed.
	pooling, easing, tracking *winner
	easedModel                **model
}

// New prepares a solver. The state must be neither won nor lost.
func New(b *budget.Budget, start *adventure.State) (*Solver, error) {
	supply := puzzle.SupplyOf(start)
	part := b.Part()
	defer part.Release()
	m := compile(part, start.Level(), supply, false)
	if m == nil {
		return nil, part.Err()
	}
	return &Solver{model: m, start: m.load(puzzle.PositionOf(start)), supply: supply, easedModel: new(*model)}, nil
}

// Limited returns another solver, from a position that follows from this one's start, for a player who may come to hold
// only so many of each item. A limit between none and all is for items that cannot be dropped, spent or given.
func (x *Solver) Limited(from puzzle.Position, limit []int) *Solver {
	return &Solver{model: x.model, start: x.model.load(from), supply: x.supply, limit: limit, easedModel: x.easedModel}
}

// pooled returns the search that pools what it can. It finds wins fastest, and often proves that there is none.
func (x *Solver) pooled(b *budget.Budget) *winner {
	if x.pooling == nil {
		x.pooling = newWinner(b, newView(x.model, x.start, x.supply, viewOptions{limit: x.limit}))
	}
	return x.pooling
}

// eased returns the search of the eased level, which can only prove that there is no win.
func (x *Solver) eased(b *budget.Budget) *winner {
	if *x.easedModel == nil {
		*x.easedModel = x.model.ease()
	}
	if x.easing == nil {
		x.easing = newWinner(b, newView(*x.easedModel, x.start, x.supply, viewOptions{limit: x.limit}))
	}
	return x.easing
}

// tracked returns the search that pools nothing. It leaves nothing out, and is slow if there is much to carry.
func (x *Solver) tracked(b *budget.Budget) *winner {
	if x.tracking == nil {
		trackPool := func(v *view, item adventure.Item) bool { return v.class[item] == pooled }
		x.tracking = newWinner(b, newView(x.model, x.start, x.supply, viewOptions{limit: x.limit, track: trackPool}))
	}
	return x.tracking
}

// IsHopeless is a quick test that proves many positions unwinnable.
func (x *Solver) IsHopeless(b *budget.Budget, p puzzle.Position) bool {
	return x.pooled(b).isHopeless(b, x.model.load(p))
}

// Decide says whether a position can be won. The verdict is unknown only with an error.
func (x *Solver) Decide(b *budget.Budget, p puzzle.Position) (Verdict, error) {
	verdict, _, err := x.decide(b, x.model.load(p), false)
	return verdict, err
}

// Win is like [Solver.Decide], and returns the commands of a win too. They may go on after it.
func (x *Solver) Win(b *budget.Budget, p puzzle.Position) (Verdict, []*adventure.Command, error) {
	verdict, ops, err := x.decide(b, x.model.load(p), true)
	return verdict, commandsOf(ops), err
}

func commandsOf(ops []*op) (commands []*adventure.Command) {
	for _, o := range ops {
		if o.command != nil {
			commands = append(commands, o.command)
		}
	}
	return commands
}

// ErrUnwritten stands for a win that the search has found, but that could not be written as commands.
var ErrUnwritten = engine.OverBudget("the search found a way to win, but not the commands for it")

func (x *Solver) decide(b *budget.Budget, s *state, wantsOps bool) (verdict Verdict, ops []*op, err error) {
	// ask runs one search, and reports whether it has settled the question.
	ask := func(b *budget.Budget, w *winner) bool {
		part := b.Part()
		defer part.Release()
		isEased := w.eased
		found, steps := w.search(part, s, wantsOps && !isEased)
		if found == Winnable && wantsOps && !isEased {
			ops, found = w.spell(part, s, steps)
		}
		if found == Unknown || found == Winnable && isEased {
			if part.Err() != nil && err == nil {
				err = part.Err()
			}
			return false
		}
		verdict = found
		return true
	}
	pooling := x.pooled(b)
	quick := b.Within(budget.Millisecond)
	switch isExact := len(pooling.pool) == 0; {
	case ask(quick, pooling):
	case isExact && !pooling.tight:
		err = nil
		ask(b, pooling)
	default:
		err = nil
		b.Race(
			func(b *budget.Budget) bool { return ask(b, x.eased(b)) },
			func(b *budget.Budget) bool { return ask(b, pooling) || !isExact && ask(b, x.tracked(b)) },
		)
	}
	if verdict != Unknown {
		return verdict, ops, nil
	} else if err == nil {
		err = ErrUnwritten
	}
	return Unknown, nil, err
}

// trimEffort bounds the work of shortening a win that has been found.
const trimEffort = 300 * budget.Millisecond

// spell writes the steps of a win as ops.
func (w *winner) spell(b *budget.Budget, start *state, steps []step) ([]*op, Verdict) {
	played, ok := w.write(b, start, steps)
	if !ok {
		return nil, Unknown
	}
	t := &trimmer{router: newRouter(w.view), budget: b.Within(trimEffort), start: start, tasks: tasksOf(played, nil)}
	t.trim()
	return opsOf(t.tasks), Winnable
}
