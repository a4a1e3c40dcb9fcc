package astar

import (
	"slices"
	"unsafe"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
)

// A Sweep goes through a level's winnable states breadth first, just as the engine has them,
// and so finds a shortest trap for each fatal command and room, shortest first.
type Sweep struct {
	// Thrifty, if set, has the player drop things only where it says, or when the bag is full.
	Thrifty *puzzle.DropAsks
	// Judge, if set, says whether a position is winnable, or gives up. If it is slow, it takes turns with a search of the sweep's own.
	Judge func(*budget.Budget, puzzle.Position) (winnable, known bool)
	// Found gets each trap, and reports whether to look for more.
	Found func(commands []*adventure.Command) bool
	// Covered is told again and again up to what length every trap has been found. It reports whether to go on.
	Covered func(length int) bool
}

// Run sweeps from a state that is winnable and not won, and reports whether it has found every trap.
func (sw Sweep) Run(outer *budget.Budget, start *adventure.State) (isComplete bool, err error) {
	h := &sweeper{Sweep: sw, budget: outer.Part(), found: map[suspect]bool{}}
	defer h.budget.Release()
	if err := h.budget.Err(); err != nil {
		return false, err
	}
	filling := sw.Thrifty != nil && sw.Thrifty.IsFull(puzzle.SupplyOf(start).Most)
	h.model = newModel(question{start: start, exact: true, filling: filling, thresholds: thresholdsOf(outer)})
	if sw.Thrifty != nil {
		h.mayDrop = func(s *state, item adventure.Item) bool {
			return sw.Thrifty.IsFull(h.weigh(s)) || sw.Thrifty.In(item, s.at)
		}
	}
	h.sweep()
	return !h.isOver && h.err == nil, h.err
}

// A suspect is a command in a room.
type suspect struct {
	room    adventure.Room
	command *adventure.Command // or nil for a take or a drop
	verb    adventure.Verb
	item    adventure.Item
}

// A sweeper asks about a state only after a move that might do harm.
type sweeper struct {
	Sweep
	mover
	budget *budget.Budget
	oracle *search // made when the judge first does not know

	visits []visit // by core
	from   int32
	before state
	found  map[suspect]bool
	isOver bool
	err    error
}

type visit struct {
	parent int32
	stuck  bool
	won    bool
	by     suspect
}

func (h *sweeper) sweep() {
	h.pack(h.load(snapshotOf(h.start)))
	h.visits, h.visit = []visit{{parent: none}}, h.reach
	depth, layerEnd := 0, 1
	for ; int(h.from) < len(h.visits) && !h.isOver && h.err == nil; h.from++ {
		if int(h.from) == layerEnd {
			depth, layerEnd = depth+1, len(h.visits)
		}
		if v := h.visits[h.from]; v.stuck || v.won {
			continue
		}
		if !h.Covered(depth) {
			h.isOver = true
			return
		}
		h.unpack(&h.before, h.from, nil)
		h.expand(&h.before, adventure.NoRoom, nil)
		h.budget.CountState()
		h.budget.Hold(h.cores.bytes() + h.spots.bytes() + int64(unsafe.Sizeof(visit{}))*int64(cap(h.visits)))
		if h.err == nil {
			h.err = h.budget.Err()
		}
	}
}

func (h *sweeper) reach(s *state, mv *move) {
	if h.err != nil || h.isOver || !h.budget.Spend(30) {
		return
	}
	by := suspect{room: h.before.at, verb: mv.verb, item: mv.item}
	if mv.rule != nil {
		by.command = mv.rule.Command
	}
	core, isNew := h.pack(s)
	if isNew {
		v := visit{parent: h.from, by: by, stuck: h.meets(s, &h.level.Lose)}
		v.won = !v.stuck && h.meets(s, &h.goal)
		if !v.stuck && !v.won && !h.canUndo(s, mv) {
			v.stuck = h.isStuck(s)
		}
		h.visits = append(h.visits, v)
	}
	if h.visits[core].stuck && !h.found[by] && h.err == nil {
		h.found[by] = true
		h.isOver = !h.Found(h.pathTo(by))
	}
}

func (h *sweeper) isStuck(s *state) bool {
	snap := snapshot{at: s.at, spots: h.spots.at(s.placed), isSet: func(flag adventure.Flag) bool { return s.bit(int(flag)) }}
	for _, t := range s.bag() {
		snap.bag = append(snap.bag, heap{t.item, 1})
	}
	for _, counter := range h.counters {
		snap.bag = append(snap.bag, heap{counter, h.count(s, counter)})
	}
	winnable, known := false, false
	byJudge := func(b *budget.Budget) bool {
		if verdict, ok := h.Judge(b, snap); ok {
			winnable, known = verdict, true
		}
		return known
	}
	if h.Judge != nil && byJudge(h.budget.Within(budget.Millisecond+10_000*len(h.level.Rules))) {
		return !winnable
	}
	if h.oracle == nil {
		h.oracle = newSearch(question{start: h.start, roaming: true, thresholds: h.thresholds}, true)
	}
	var failure error
	searches := []func(*budget.Budget) bool{func(b *budget.Budget) bool {
		_, found, err := h.oracle.win(b, snap)
		failure = err
		if err == nil {
			winnable, known = found, true
		}
		return known
	}}
	if h.Judge != nil {
		searches = append(searches, byJudge)
	}
	if !h.budget.Race(searches...) {
		h.err = failure
	}
	return !winnable
}

// canUndo reports whether one command leads back from a move.
func (h *sweeper) canUndo(s *state, mv *move) bool {
	switch {
	case mv.verb == adventure.Take:
		return h.passes(s, h.level.Items[mv.item].Drop)
	case mv.verb == adventure.Drop:
		return h.passes(s, h.level.Items[mv.item].Take)
	case !mv.isWalk() || slices.ContainsFunc(h.triggers, func(r *rule) bool { return h.fires(&h.before, r) }):
		return false
	}
	return slices.ContainsFunc(h.rooms[s.at].ways, func(w way) bool {
		if w.to != h.before.at {
			return false
		}
		back := h.choose(s, w.command)
		return back != nil && back.bare
	})
}

// pathTo returns the commands that lead to the state in hand, and then one more.
func (h *sweeper) pathTo(last suspect) []*adventure.Command {
	commands := []*adventure.Command{h.commandOf(last)}
	for v := h.visits[h.from]; v.parent != none; v = h.visits[v.parent] {
		commands = append(commands, h.commandOf(v.by))
	}
	slices.Reverse(commands)
	return commands
}

func (h *sweeper) commandOf(s suspect) *adventure.Command {
	switch s.verb {
	case adventure.Take:
		return h.level.Take(s.item)
	case adventure.Drop:
		return h.level.Drop(s.item)
	}
	return s.command
}

// At implements [puzzle.Position].
func (s snapshot) At() adventure.Room { return s.at }

// IsSet implements [puzzle.Position].
func (s snapshot) IsSet(flag adventure.Flag) bool { return s.isSet(flag) }

// Stock implements [puzzle.Position].
func (s snapshot) Stock() (stock []puzzle.Stock) {
	for _, h := range s.bag {
		stock = append(stock, puzzle.Stock{Place: adventure.Inventory, Item: h.item, Count: h.count})
	}
	for _, there := range s.spots {
		room, item := unspot(there)
		stock = append(stock, puzzle.Stock{Place: room, Item: item, Count: 1})
	}
	return stock
}
