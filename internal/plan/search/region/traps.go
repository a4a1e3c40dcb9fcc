package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// The search for traps is also the proof that there are none. Most of what a
// player does is harmless: it can be undone, or only helps. The trap search follows
// just the other moves, and keeps for each way of making them one abstract state: a
// state that is no better than any real one that it stands for. If each worst
// case can be won, the level is safe. If one cannot, the trap search plays the moves
// that led to it as lazily as it can. Either the player is really stuck then,
// or the abstract state was too grim, and the trap search starts again with a finer abstraction.
// This is counterexample-guided abstraction refinement (Clarke, Grumberg, Jha, Lu and Veith, CAV 2000).

// A trapSearch makes one round of the trap search, through one abstraction.
type trapSearch struct {
	*abstraction
	*search.TrapOptions
	solver    *session
	budget    *budget.Budget
	grower    *grower
	landmarks *landmarks
	harms     []harm // by op

	// upper is all that a player may have come to from the case in hand by harmless moves.
	upper    *exploration
	isFrozen bool // the exploration must leave the exact things as they are

	cases    map[string]*abstractState // by key, both before and after they are normalised
	open     []*abstractState          // to be expanded
	unproved []*abstractState
	checked  map[counterexample]bool

	// mayNeverEnd says that things can be made without end, and that a win which this round plays past may be all that stops that.
	mayNeverEnd bool
	// isUnbounded says that this round counts such things exactly, so that there may be no last case.
	isUnbounded bool

	isOver   bool // no more traps are wanted
	isCaught bool // a real one has been found
	// isUnsure says that an abstract state has not been won. refined has what to look at more closely.
	isUnsure bool
	refined  refinement
}

// An abstractState stands for the real states that can get to one at least as good as its own, by harmless moves.
type abstractState struct {
	*task.State
	region *region
	extras extras
	parent *abstractState
	by     use
	isOpen bool
	isLost bool
}

// traps looks along the plays first, and then everywhere. Its list of traps is complete only if it is empty.
func (x *session) traps(b *budget.Budget, q *search.TrapOptions) (result search.Result, err error) {
	for _, play := range q.Plays {
		goOn, detours := x.probe(b, play, q)
		if result.Detours += detours; !goOn {
			return result, b.Err()
		}
	}
	result.IsComplete, err = x.proveSafe(b, q)
	return result, err
}

// proveSafe refines the abstraction until it has a trap or a proof that there is none.
// Without an error and without a trap, false means that this search cannot tell.
func (x *session) proveSafe(b *budget.Budget, q *search.TrapOptions) (isSafe bool, err error) {
	if x.isReversible(b) {
		return true, nil
	}
	m := x.withDrops(x.model, q)
	f := m.newRefinement()
	for {
		h := x.searchUnder(b, m, f, q)
		if err := h.budget.Err(); err != nil || h.isCaught || !h.isUnsure {
			return err == nil && !h.isCaught, err
		}
		switch {
		case h.refined.heedsGoal && !f.heedsGoal || f.isTotal && !f.heedsGoal:
			part := b.Part()
			m = compile(part, m.Task, m.Limits, x.supply, true)
			part.Release()
			if m == nil {
				return false, part.Err()
			}
			m, f.heedsGoal = x.withDrops(m, q), true
		case f.isTotal:
			return false, nil
		default:
			f.isTotal = f.flags.Covers(h.refined.flags) && f.items.Covers(h.refined.items)
			f.flags.AddAll(h.refined.flags)
			f.items.AddAll(h.refined.items)
		}
	}
}

// withDrops returns a model without the drops that a player who drops only with cause never makes.
// It keeps those that can help all the same, since the win that must be left may use any drop.
func (x *session) withDrops(m *model, q *search.TrapOptions) *model {
	if q.Drops == nil || q.Drops.Full() <= x.supply.Most {
		return m
	}
	mayBeMade := func(o *op) bool { return o.role != dropping || q.Drops.Anywhere(o.item) }
	reads := m.polarityOf(m.ops)
	m = m.derive(func(o *op) bool { return mayBeMade(o) || reads.gainFrom(o) })
	m.fatal = slices.DeleteFunc(slices.Clone(m.fatal), func(o *op) bool { return !mayBeMade(o) })
	return m
}

func (x *session) searchUnder(outer *budget.Budget, m *model, f refinement, q *search.TrapOptions) *trapSearch {
	b := outer.Part()
	defer b.Release()
	h := &trapSearch{abstraction: newAbstraction(b, x, m, f), TrapOptions: q, solver: x, budget: b, cases: map[string]*abstractState{}, checked: map[counterexample]bool{}}
	if b.Err() != nil {
		return h
	}
	h.grower, h.landmarks, h.harms = newGrower(h.view), findLandmarks(b, h.view), make([]harm, len(m.ops))
	h.refined = m.newRefinement()
	h.mayNeverEnd = !f.heedsGoal && slices.Contains(x.supply.Ever, task.Unlimited)
	h.isUnbounded = h.tracksWithoutEnd()
	if h.mayNeverEnd && h.isUnbounded {
		h.askToHeedGoal()
		return h
	}
	h.upper = newExploration(h.view)
	h.upper.possible = h.mayPass
	h.arrive(nil, use{}, x.start.Clone(), h.noExtras())
	h.run()
	return h
}

func (h *trapSearch) askToHeedGoal() { h.isUnsure, h.refined.heedsGoal = true, true }

// mostCases is how many cases a round looks at once it is unlikely to prove the level safe.
const mostCases = 3000

// firstTry is the effort that an abstract state gets before the others have had their turn.
const firstTry = 40 * budget.Millisecond

func (h *trapSearch) run() {
	var hard []*abstractState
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
func (h *trapSearch) goesOn() bool {
	const mostCounterexamples = 300
	return h.budget.Err() == nil && !h.isOver && !(h.isUnsure && len(h.cases) > mostCases) && len(h.checked) < mostCounterexamples
}

// prove searches for a win from a case, and reports whether it came to a verdict.
func (h *trapSearch) prove(b *budget.Budget, c *abstractState) bool {
	verdict, _, _ := h.solver.decide(b, h.concrete(c), false)
	if verdict == search.Unsolvable {
		c.isLost = true
		h.checkCounterexample(c.parent, c.by, c)
	}
	return verdict != search.Unknown
}

// concrete returns a case's state with its pool put down.
func (h *trapSearch) concrete(c *abstractState) *task.State {
	s := c.Clone()
	for _, some := range h.poolOf(s) {
		if c.region.pooling {
			dropIn(s, s.At, some.Item, some.Count)
		}
	}
	return s
}

// arrive adds the case that a move leads to, or widens it.
func (h *trapSearch) arrive(from *abstractState, by use, s *task.State, more extras) {
	raw := s.Key()
	h.budget.Spend(150 + len(raw))
	c := h.cases[raw]
	if c == nil {
		r := h.grower.normalise(h.budget, s, h.relevant)
		h.clamp(s, more)
		key := "normal " + r.keyOf(s)
		if c = h.cases[key]; c == nil {
			c = &abstractState{State: s, region: r, extras: h.noExtras(), parent: from, by: by, isOpen: true}
			c.isLost = h.solver.pooled(h.budget).isHopeless(h.budget, h.concrete(c))
			h.cases[key], h.open = c, append(h.open, c)
			h.budget.Keep(len(key) + 2*s.Bytes() + 8*len(r.inside) + 4*len(r.rooms) + 400)
			h.budget.CountState()
		}
		if !h.isClamped(s) {
			h.cases[raw] = c
			h.budget.Keep(len(raw) + 50)
		}
	}
	if c.isLost {
		h.checkCounterexample(from, by, c)
	} else if c.extras.addAll(more) && !c.isOpen {
		c.isOpen, h.open = true, append(h.open, c)
	}
}

// expand follows each move from a case that may do harm.
func (h *trapSearch) expand(c *abstractState) {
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
			h.arrive(c, st.use, h.after(c.State, c.region, st), c.extras.clone())
		}
	}
	for _, l := range leavings {
		if h.goesOn() {
			h.arrive(c, l.use, l.state, l.extras)
		}
	}
}

// oneGroup returns the moves of one group, if no trap is missed by making one of them first.
func (h *trapSearch) oneGroup(c *abstractState, stays []step, hasOthers bool) []step {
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
func (h *trapSearch) commutes(c *abstractState, own []use) bool {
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
		if !isSettled && (end == nowhere || slices.ContainsFunc(own, func(mine use) bool { return h.downstreamOf(end).isTouchedBy(mine.op) })) {
			return false
		}
	}
	// An exploration leaves out drops, which may unsettle too.
	for item := range task.Item(len(h.class)) {
		if h.class[item] == tracked && h.upper.have[item] > 0 && !h.drops[item].isEmpty() {
			return false
		}
	}
	return true
}

func (a *downstream) isTouchedBy(o *op) bool {
	return slices.ContainsFunc(slices.Concat(o.sets, o.clears), a.flags.Has) || o.role == taking && a.items.Has(o.item) ||
		o.putsAny(a.items.Has) ||
		slices.ContainsFunc(slices.Concat(o.spends, o.gives), func(h task.ItemCount) bool { return a.items.Has(h.Item) })
}
