package astar

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// sweep goes through the winnable states breadth first, with every drop as the task has it,
// and so finds a shortest trap for each fatal command and room, shortest first.
func sweep(b *budget.Budget, p problem, options *search.TrapOptions) (search.Result, error) {
	h := &trapSearch{options: options, budget: b, found: map[commandAt]bool{}, whole: p}
	p.exact, p.filling = true, options.Drops != nil && props.SupplyOf(p.Task).Most >= options.Drops.Full()
	h.model, h.visit, h.causes = newModel(p), h.reach, options.Drops
	h.pack(h.load(p.Start))
	h.visits = []visit{{parent: none}}
	for depth, layerEnd := 0, 1; int(h.from) < len(h.visits) && !h.isOver && b.Err() == nil; h.from++ {
		if int(h.from) == layerEnd {
			depth, layerEnd = depth+1, len(h.visits)
		}
		if v := h.visits[h.from]; v.isDeadEnd || v.won {
			continue
		}
		if options.Covered != nil && !options.Covered(depth) {
			return search.Result{}, nil
		}
		h.unpack(&h.before, h.from, nil)
		h.real = nil
		h.expand(&h.before, task.NoRoom, nil)
		b.CountState()
		b.Hold(h.cores.Bytes() + h.spots.Bytes() + int64(unsafe.Sizeof(visit{}))*int64(cap(h.visits)))
	}
	return search.Result{IsComplete: !h.isOver && b.Err() == nil}, b.Err()
}

// A commandAt is a command in a room.
type commandAt struct {
	room    task.Room
	command *adventure.Command
}

// A trapSearch asks whether a state is a dead end only after a move that it cannot undo.
type trapSearch struct {
	generator
	options *search.TrapOptions
	budget  *budget.Budget
	whole   problem
	oracle  *bestFirst // made when the judge first does not know

	visits []visit // by core
	from   int32
	before state
	real   *task.State // the same as the task has it, once it is asked for
	found  map[commandAt]bool
	isOver bool
}

type visit struct {
	by             *task.Operator
	parent         int32
	isDeadEnd, won bool
}

func (h *trapSearch) reach(s *state, mv *move) {
	if h.isOver || !h.budget.Spend(30) {
		return
	}
	core, isNew := h.pack(s)
	if isNew {
		v := visit{parent: h.from, by: mv.Operator, isDeadEnd: h.meets(s, h.Lose)}
		v.won = !v.isDeadEnd && h.meets(s, h.Goal)
		if !v.isDeadEnd && !v.won && !h.canUndo(s, mv) {
			v.isDeadEnd = h.judge(h.after(mv.Operator)) == search.Unsolvable
		}
		h.visits = append(h.visits, v)
	}
	if by := (commandAt{h.before.at, mv.Command}); h.visits[core].isDeadEnd && !h.found[by] {
		h.found[by] = true
		h.isOver = !h.options.Found(search.Trap{Commands: append(h.path(), mv.Command), EndsFatally: true, IsShortest: true})
	}
}

// path returns the commands that lead to the state in hand.
func (h *trapSearch) path() (commands []*adventure.Command) {
	for v := h.visits[h.from]; v.parent != none; v = h.visits[v.parent] {
		commands = append(commands, v.by.Command)
	}
	slices.Reverse(commands)
	return commands
}

// after returns the task's state after an operator, with all that the model leaves out.
func (h *trapSearch) after(o *task.Operator) *task.State {
	if h.real == nil {
		h.real, _ = h.Play(h.Start, h.path())
	}
	s := h.real.Clone()
	h.Apply(s, o)
	return s
}

// judge says whether a state can be won, or else ends the budget. If the caller's judge is slow, it takes turns with the oracle.
func (h *trapSearch) judge(s *task.State) (verdict search.Verdict) {
	byJudge := func(b *budget.Budget) bool {
		if h.options.Judge != nil && verdict == search.Unknown {
			found := h.options.Judge(b, s)
			verdict = cmp.Or(verdict, found) // the oracle may have answered meanwhile
		}
		return verdict != search.Unknown
	}
	first := h.budget.Within(budget.Millisecond + 10_000*len(h.Rules))
	byJudge(first)
	if first.Release(); verdict != search.Unknown {
		return verdict
	}
	if h.oracle == nil {
		h.whole.anyStart = true
		h.oracle = newBestFirst(h.whole, true)
	}
	var failure error
	byOracle := func(b *budget.Budget) bool {
		result, err := h.oracle.solve(b, s)
		verdict, failure = cmp.Or(verdict, result.Verdict), err
		return err == nil
	}
	if !h.budget.Race(byOracle, byJudge) {
		h.budget.Fail(failure)
	}
	return verdict
}

// canUndo reports whether one command leads back from a move.
func (h *trapSearch) canUndo(s *state, mv *move) bool {
	switch {
	case mv.Command.Verb == adventure.Take:
		return h.meets(s, h.items[mv.Item()].drop.pre)
	case mv.Command.Verb == adventure.Drop:
		return h.meets(s, h.items[mv.Item()].take.pre)
	case !mv.isWalk() || slices.ContainsFunc(h.triggers, func(r *rule) bool { return h.fires(&h.before, r) }):
		return false
	}
	return slices.ContainsFunc(h.rooms[s.at].ways, func(w *rule) bool { return w.To == h.before.at && w.IsWalk() && h.meets(s, w.pre) })
}
