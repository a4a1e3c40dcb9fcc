package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// A counterexample is a move from one case to a lost one.
type counterexample struct {
	from *abstractState
	by   use
	lost *abstractState
}

// checkCounterexample plays the moves that lead to a lost case, or with no case to a command that loses the
// level. It reports a trap if the player is then really stuck, and else notes what misled the trap search.
func (h *trapSearch) checkCounterexample(from *abstractState, last use, lost *abstractState) {
	if from == nil { // the start, which is known to be winnable
		h.isUnsure = true
		return
	}
	p := counterexample{from, last, lost}
	if h.checked[p] {
		return
	}
	h.checked[p] = true
	path := []use{last}
	for c := from; c.parent != nil; c = c.parent {
		path = append(path, c.by)
	}
	slices.Reverse(path)
	h.isUnsure = true
	legs, missed := h.concretise(path)
	if legs == nil {
		h.refineByMiss(missed, from)
		return
	}
	if lost != nil && !h.isStuck(legs) {
		legs = h.shed(legs)
		if !h.isStuck(legs) {
			h.refineByLuck(h.endOf(legs), lost)
			return
		}
	}
	h.isCaught = true
	h.isOver = !h.Found(search.Trap{Commands: commandsOf(opsOf(legs))})
}

// concretise returns legs that make some uses in order, and do little else. If it cannot, it returns the use at which it failed.
func (h *trapSearch) concretise(path []use) (legs []leg, missed use) {
	var steps []step
	g, s := newGrower(h.view), h.start.Clone()
	for _, u := range path {
		g.steps = &steps
		r := g.grow(h.budget, s, h.relevant)
		g.steps = nil
		st, ok := h.stepFor(g, s, r, u)
		if !ok {
			return nil, u
		}
		steps, s = append(steps, st), h.after(s, r, st)
	}
	played, ok := h.write(h.budget, h.start, steps)
	if !ok {
		return nil, path[len(path)-1]
	}
	if back := path[len(path)-1].op.back; back != nil {
		played = played[:len(played)-1]
	}
	isOnPath := func(o *op) bool { return slices.ContainsFunc(path, func(u use) bool { return u.op == o }) }
	t := h.trapTrimmer(h.budget, h.TrapOptions, legsOf(played, isOnPath))
	t.trim()
	if !t.play(h.start, t.legs) {
		// The legs win on the way, and no one of them is to blame. The fewest that get there may not win.
		heedless := *t
		heedless.router = newRouter(h.view)
		heedless.trim()
		t.legs = heedless.legs
	}
	if !t.play(h.start, t.legs) {
		h.refined.heedsGoal = true
		return nil, path[len(path)-1]
	}
	return t.legs, use{}
}

// stepFor returns a use as a step in a real state, with as much carried along as can be.
func (h *trapSearch) stepFor(g *grower, s *task.State, r *region, u use) (step, bool) {
	if u.room != nowhere && !r.inside.Has(u.room) || u.op.role == taking && s.Count(u.room, u.op.item) == 0 ||
		u.op.role == dropping && s.Held[u.op.item] == 0 {
		return step{}, false
	}
	for st := range h.placements(s, r, u.op) {
		if !g.canLayOut(h.budget, s, st, u.room) {
			continue
		}
		for _, some := range h.poolOf(s) {
			more := itemPlacement{task.Raise(st.bag, some.Item, some.Count-st.laidOut(nowhere, some.Item)), st.shown}
			if r.pooling && u.op.moves() && h.downstreamOf(u.op.to).items.Has(some.Item) && h.suits(s, u.op, more) {
				st = more
			}
		}
		u.room = either(u.room == nowhere, lastRoom(st, s.At), u.room)
		return step{use: u, itemPlacement: st, parts: r.pooling && h.unsettles(u.op)}, true
	}
	return step{}, false
}

// trapEffort bounds the work of shortening one trap, and of proving that it leaves no win.
const trapEffort = 100 * budget.Millisecond

// trapTrimmer returns a trimmer that keeps to what the player may do, and never wins on the way.
func (v *view) trapTrimmer(b *budget.Budget, q *search.TrapOptions, legs []leg) *trimmer {
	t := &trimmer{router: newRouter(v), budget: b, start: v.start, isLazy: true, legs: legs, scratch: v.start.Clone()}
	t.avoids = func(s *task.State, room task.Room) bool {
		return v.Holds(s, v.goals[room]) && !v.Holds(s, v.deadly[room])
	}
	t.mayDrop = func(s *task.State, item task.Item) bool { return v.wouldDrop(s, item, q) }
	return t
}

func (h *trapSearch) endOf(legs []leg) *task.State {
	s := h.start.Clone()
	for _, o := range opsOf(legs) {
		o.apply(s)
	}
	return s
}

func (h *trapSearch) isStuck(legs []leg) bool { return h.isLost(h.endOf(legs)) }

func (h *trapSearch) isLost(s *task.State) bool {
	if h.solver.pooled(h.budget).isHopeless(h.budget, s) {
		return true
	}
	verdict, _, _ := h.solver.decide(h.budget.Within(trapEffort), s, false)
	return verdict == search.Unsolvable
}

// shed has the player drop, before each move that unsettles, the loose items that
// the rest can do without. If that leaves no win, it keeps only the drops that it takes.
func (h *trapSearch) shed(legs []leg) []leg {
	t := h.trapTrimmer(h.budget, h.TrapOptions, legs)
	var drops []use
	for i := len(legs) - 1; i >= 0; i-- {
		if !legs[i].isPinned || !h.unsettles(legs[i].op) {
			continue
		}
		s := h.endOf(legs[:i])
		room := either(legs[i].room == nowhere, s.At, legs[i].room)
		for item, n := range s.Held {
			drop := use{h.drops[item].in(room), room}
			for ; n > 0 && drop.op != nil && h.class[item] != tracked && h.reads.reads(task.Item(item)); n-- {
				if more := slices.Insert(slices.Clone(legs), i, leg{use: drop}); t.play(h.start, more) {
					legs, drops = more, append(drops, drop)
				}
			}
		}
	}
	if len(drops) == 0 || !h.isStuck(legs) {
		return legs
	}
	for _, drop := range drops {
		i := slices.IndexFunc(legs, func(t leg) bool { return t.use == drop })
		fewer := slices.Delete(slices.Clone(legs), i, i+1)
		if t.play(h.start, fewer) && h.isStuck(fewer) {
			legs = fewer
		}
	}
	return legs
}

// refineByLuck finds the loose things that a real player had and a lost case had not, and without which no win would be left.
func (h *trapSearch) refineByLuck(real *task.State, lost *abstractState) {
	if !h.refined.flags.IsEmpty() || !h.refined.items.IsEmpty() {
		return // one lesson is enough for a round
	}
	for flag := range task.Flag(h.Flags) {
		if h.exactFlags.Has(flag) || !real.Flags.Has(flag) || lost.Flags.Has(flag) {
			continue
		}
		real.Flags.Remove(flag)
		if h.isLost(real) {
			real.Flags.Add(flag)
			h.refined.flags.Add(flag)
		}
	}
	for item := range task.Item(len(h.class)) {
		if h.class[item] == tracked || real.Held[item] <= lost.Held[item] && real.Total(item) <= lost.Total(item) {
			continue
		}
		poorer := real.Clone()
		poorer.Held[item] = min(real.Held[item], lost.Held[item])
		poorer.Lying = slices.DeleteFunc(poorer.Lying, func(p task.Stock) bool { return p.Item == item })
		for _, p := range lost.Lying {
			if p.Item == item {
				poorer.Put(p.Room, item, int(p.Count))
			}
		}
		if h.isLost(poorer) {
			h.refined.items.Add(item)
		} else {
			real = poorer
		}
	}
}

// refineByMiss picks the loose things that made a use seem possible when it was not.
func (h *trapSearch) refineByMiss(missed use, from *abstractState) {
	if !h.refined.flags.IsEmpty() || !h.refined.items.IsEmpty() {
		return
	}
	for test := range missed.op.when.Tests() {
		if test.Kind == task.IsSet && !h.isExact(test) {
			h.refined.flags.Add(test.Flag)
		} else if test.Kind == task.Count && !h.isExact(test) {
			h.refined.items.Add(test.Item)
		}
	}
	if !h.refined.flags.IsEmpty() || !h.refined.items.IsEmpty() {
		return
	}
	h.refined.flags.AddAll(from.extras.flags)
	for item, n := range from.extras.counts {
		if n > 0 {
			h.refined.items.Add(task.Item(item))
		}
	}
	for i, p := range h.start.Lying {
		if from.extras.spots.Has(int32(i)) {
			h.refined.items.Add(p.Item)
		}
	}
}
