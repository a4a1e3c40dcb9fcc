package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
)

// The hunt for traps is also the proof that there are none. Most of what a
// player does is harmless: it can be undone, or only helps. The hunt follows
// just the other moves, and keeps for each way of making them one worst case: a
// state that is no better than any real one that it stands for. If each worst
// case can be won, the level is safe. If one cannot, the hunt plays the moves
// that led to it as lazily as it can. Either the player is really stuck then,
// or the worst case was too grim, and the hunt starts again with a sharper lens.

// A Quarry says what a hunt is for.
type Quarry struct {
	// Thrifty, if set, has the player drop things only where it says, or when the bag is full.
	Thrifty *puzzle.DropAsks
	// Found gets commands that have been proved to leave no win, and reports whether to look for more.
	Found func([]*adventure.Command) bool
}

// A hunter makes one round of the hunt, through one lens.
type hunter struct {
	*lens
	Quarry
	solver    *Solver
	budget    *budget.Budget
	grower    *grower
	landmarks *landmarks
	harms     []harm // by op

	// upper is all that a player may have come to from the case in hand by harmless moves.
	upper    *reach
	isFrozen bool // the reach must leave the exact things as they are

	cases    map[string]*worstCase // by key, both before and after they are normalised
	open     []*worstCase          // to be expanded
	unproved []*worstCase
	pursued  map[pursuit]bool

	// mayNeverEnd says that things can be made without end, and that a win which this round plays past may be all that stops that.
	mayNeverEnd bool
	// isUnbounded says that this round counts such things exactly, so that there may be no last case.
	isUnbounded bool

	isOver   bool // no more traps are wanted
	isCaught bool // a real one has been found
	// isUnsure says that a worst case has not been won. sharper has what to look at more closely.
	isUnsure bool
	sharper  focus
}

// A worstCase stands for the real states that can get to one at least as good as its own, by harmless moves.
type worstCase struct {
	*state
	region *region
	extras extras
	parent *worstCase
	by     use
	isOpen bool
	isLost bool
}

// Hunt looks for traps from the solver's start, which must be winnable, and reports whether it has proved that there
// are none. Without an error and without a trap, false means that this search cannot tell.
func (x *Solver) Hunt(b *budget.Budget, q Quarry) (isSafe bool, err error) {
	if x.undoesAll(b) {
		return true, nil
	}
	m := x.forQuarry(x.model, q)
	f := m.newFocus()
	for {
		h := x.huntThrough(b, m, f, q)
		if err := h.budget.Err(); err != nil || h.isCaught || !h.isUnsure {
			return err == nil && !h.isCaught, err
		}
		switch {
		case h.sharper.heedsGoal && !f.heedsGoal || f.isTotal && !f.heedsGoal:
			part := b.Part()
			m = compile(part, m.level, x.supply, true)
			part.Release()
			if m == nil {
				return false, part.Err()
			}
			m, f.heedsGoal = x.forQuarry(m, q), true
		case f.isTotal:
			return false, nil
		default:
			f.isTotal = f.flags.covers(h.sharper.flags) && f.items.covers(h.sharper.items)
			f.flags.addAll(h.sharper.flags)
			f.items.addAll(h.sharper.items)
		}
	}
}

// forQuarry returns a model without the drops that a thrifty player never makes.
func (x *Solver) forQuarry(m *model, q Quarry) *model {
	if q.Thrifty == nil || q.Thrifty.IsFull(x.supply.Most) {
		return m
	}
	mayBeMade := func(o *op) bool { return o.role != dropping || q.Thrifty.Anywhere(o.item) }
	m = m.derive(mayBeMade)
	m.fatal = slices.DeleteFunc(slices.Clone(m.fatal), func(o *op) bool { return !mayBeMade(o) })
	return m
}

func (x *Solver) huntThrough(outer *budget.Budget, m *model, f focus, q Quarry) *hunter {
	b := outer.Part()
	defer b.Release()
	h := &hunter{lens: newLens(b, x, m, f), Quarry: q, solver: x, budget: b, cases: map[string]*worstCase{}, pursued: map[pursuit]bool{}}
	if b.Err() != nil {
		return h
	}
	h.grower, h.landmarks, h.harms = newGrower(h.view), findLandmarks(b, h.view), make([]harm, len(m.ops))
	h.sharper = m.newFocus()
	h.mayNeverEnd = !f.heedsGoal && slices.Contains(x.supply.Ever, puzzle.Endless)
	h.isUnbounded = h.tracksWithoutEnd()
	if h.mayNeverEnd && h.isUnbounded {
		h.askToHeedGoal()
		return h
	}
	h.upper = newReach(h.view)
	h.upper.possible = h.mayPass
	h.arrive(nil, use{}, x.start.clone(), h.noExtras())
	h.run()
	return h
}

func (h *hunter) askToHeedGoal() { h.isUnsure, h.sharper.heedsGoal = true, true }

// mostCases is how many cases a round looks at once it is unlikely to prove the level safe.
const mostCases = 3000

// firstTry is the effort that a worst case gets before the others have had their turn.
const firstTry = 40 * budget.Millisecond

func (h *hunter) run() {
	var hard []*worstCase
	for expanded := 1; h.goesOn() && len(h.open)+len(h.unproved) > 0; expanded++ {
		if h.mayNeverEnd && len(h.cases) > mostCases {
			h.askToHeedGoal()
		}
		if h.isUnbounded && len(h.cases) > 10*mostCases {
			h.isUnsure = true
		}
		// A quick test finds most of the cases that are lost, so the search for wins gets fewer turns until the end.
		if len(h.open) > 0 && (expanded%32 != 0 || len(h.unproved) == 0) {
			c := h.open[0]
			h.open, c.isOpen = h.open[1:], false
			h.expand(c)
			continue
		}
		c := h.unproved[len(h.unproved)-1]
		h.unproved = h.unproved[:len(h.unproved)-1]
		if !h.prove(h.budget.Within(firstTry), c) {
			hard = append(hard, c)
		}
	}
	for _, c := range hard {
		if h.goesOn() && !h.isCaught && !h.prove(h.budget, c) {
			h.isUnsure = true
		}
	}
}

// goesOn reports whether this round is still of use. Once it cannot prove the level safe, it looks only so much further.
func (h *hunter) goesOn() bool {
	const mostPursuits = 300
	return h.budget.Err() == nil && !h.isOver && !(h.isUnsure && len(h.cases) > mostCases) && len(h.pursued) < mostPursuits
}

// prove searches for a win from a case, and reports whether it came to a verdict.
func (h *hunter) prove(b *budget.Budget, c *worstCase) bool {
	verdict, _, _ := h.solver.decide(b, h.concrete(c), false)
	if verdict == Unwinnable {
		c.isLost = true
		h.pursue(c.parent, c.by, c)
	}
	return verdict != Unknown
}

// concrete returns a case's state with its pool put down.
func (h *hunter) concrete(c *worstCase) *state {
	s := c.clone()
	for _, heap := range h.poolOf(s) {
		if c.region.pooling {
			s.drop(s.at, heap.item, heap.count)
		}
	}
	return s
}

// arrive adds the case that a move leads to, or widens it.
func (h *hunter) arrive(from *worstCase, by use, s *state, more extras) {
	raw := s.key()
	h.budget.Spend(150 + len(raw))
	c := h.cases[raw]
	if c == nil {
		r := h.grower.normalise(h.budget, s, h.outlook)
		h.clamp(s, more)
		key := "normal " + r.keyOf(s)
		if c = h.cases[key]; c == nil {
			c = &worstCase{state: s, region: r, extras: h.noExtras(), parent: from, by: by, isOpen: true}
			c.isLost = h.solver.pooled(h.budget).isHopeless(h.budget, h.concrete(c))
			h.cases[key], h.open = c, append(h.open, c)
			h.budget.Keep(len(key) + 2*s.bytes() + 8*len(r.inside) + 4*len(r.rooms) + 400)
			h.budget.CountState()
		}
		if !h.isClamped(s) {
			h.cases[raw] = c
			h.budget.Keep(len(raw) + 50)
		}
	}
	if c.isLost {
		h.pursue(from, by, c)
	} else if c.extras.addAll(more) && !c.isOpen {
		c.isOpen, h.open = true, append(h.open, c)
	}
}

// expand follows each move from a case that may do harm.
func (h *hunter) expand(c *worstCase) {
	if c.isLost {
		return
	}
	h.survey(c)
	h.findFatal(c)
	var stays []step
	var others []use
	for _, u := range h.risks(c) {
		if st, ok := h.stay(c, u); ok {
			stays = append(stays, st)
		} else {
			others = append(others, u)
		}
	}
	var leavings []leaving
	for _, u := range others {
		leavings = append(leavings, h.leave(c, u)...)
	}
	if own := h.oneGroup(c, stays, len(others) > 0); own != nil {
		stays, leavings = own, nil
	}
	// A case can be won if one that it really leads to can, as long as that is not a circle.
	if !slices.ContainsFunc(stays, func(st step) bool { return h.canBeGrouped(st.op) }) {
		h.unproved = append(h.unproved, c)
	}
	for _, st := range stays {
		if h.goesOn() {
			h.arrive(c, st.use, h.after(c.state, c.region, st), c.extras.clone())
		}
	}
	for _, l := range leavings {
		if h.goesOn() {
			h.arrive(c, l.use, l.state, l.extras)
		}
	}
}

// oneGroup returns the moves of one group, if no trap is missed by making one of them first.
func (h *hunter) oneGroup(c *worstCase, stays []step, hasOthers bool) []step {
	var uses []use
	for _, st := range stays {
		uses = append(uses, st.use)
	}
	for _, own := range h.byGroup(uses) {
		if (hasOthers || len(own) < len(uses)) && h.commutes(c, own) {
			return slices.DeleteFunc(stays, func(st step) bool { return !slices.Contains(own, st.use) })
		}
	}
	return nil
}

// commutes reports whether, after anything that a player does without a group, each of
// its uses can still be made and no other of it, or else no longer makes a difference.
func (h *hunter) commutes(c *worstCase, own []use) bool {
	if slices.ContainsFunc(own, func(u use) bool { return h.perils.loseBy(u.op) }) {
		return false
	}
	wasAll := h.upper.without(own)
	h.isFrozen = false
	h.upper.from(h.budget, h.utmost(c), c.region.rooms)
	if !wasAll() {
		return false
	}
	for _, u := range h.upper.used {
		isSettled := h.isHarmlessAct(u.op) || u.op.role == winning || !h.unsettles(u.op) ||
			u.op.role == walking && u.op.from != nowhere && h.isHarmless(u.op, nil)
		end := either(u.op.moves(), u.op.to, u.room)
		if !isSettled && (end == nowhere || slices.ContainsFunc(own, func(mine use) bool { return h.aheadOf(end).isTouchedBy(mine.op) })) {
			return false
		}
	}
	// A reach leaves out drops, which may unsettle too.
	for item := range adventure.Item(len(h.class)) {
		if h.class[item] == tracked && h.upper.have[item] > 0 && !h.drops[item].isEmpty() {
			return false
		}
	}
	return true
}

func (a *ahead) isTouchedBy(o *op) bool {
	return slices.ContainsFunc(slices.Concat(o.sets, o.clears), a.flags.has) || o.role == taking && a.items.has(o.item) ||
		o.putsAny(a.items.has) ||
		slices.ContainsFunc(slices.Concat(o.spends, o.gives), func(h heap) bool { return a.items.has(h.item) })
}
