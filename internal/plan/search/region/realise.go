package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// A pursuit is a move from one case to a lost one.
type pursuit struct {
	from *worstCase
	by   use
	lost *worstCase
}

// pursue plays the moves that lead to a lost case, or with no case to a command that loses the
// level. It reports a trap if the player is then really stuck, and else notes what misled the hunt.
func (h *hunter) pursue(from *worstCase, last use, lost *worstCase) {
	if from == nil { // the start, which is known to be winnable
		h.isUnsure = true
		return
	}
	p := pursuit{from, last, lost}
	if h.pursued[p] {
		return
	}
	h.pursued[p] = true
	path := []use{last}
	for c := from; c.parent != nil; c = c.parent {
		path = append(path, c.by)
	}
	slices.Reverse(path)
	h.isUnsure = true
	tasks, missed := h.enact(path)
	if tasks == nil {
		h.blameMiss(missed, from)
		return
	}
	if lost != nil && !h.isStuck(tasks) {
		tasks = h.shed(tasks)
		if !h.isStuck(tasks) {
			h.blameLuck(h.endOf(tasks), lost)
			return
		}
	}
	h.isCaught = true
	h.isOver = !h.Found(commandsOf(opsOf(tasks)))
}

// enact returns tasks that make some uses in order, and do little else. If it cannot, it returns the use at which it failed.
func (h *hunter) enact(path []use) (tasks []task, missed use) {
	var steps []step
	g, s := newGrower(h.view), h.start.clone()
	for _, u := range path {
		g.steps = &steps
		r := g.grow(h.budget, s, h.outlook)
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
	t := h.trapTrimmer(h.budget, h.Quarry, tasksOf(played, isOnPath))
	t.trim()
	if !t.play(h.start, t.tasks) {
		// The tasks win on the way, and no one of them is to blame. The fewest that get there may not win.
		heedless := *t
		heedless.router = newRouter(h.view)
		heedless.trim()
		t.tasks = heedless.tasks
	}
	if !t.play(h.start, t.tasks) {
		h.sharper.heedsGoal = true
		return nil, path[len(path)-1]
	}
	return t.tasks, use{}
}

// stepFor returns a use as a step in a real state, with as much carried along as can be.
func (h *hunter) stepFor(g *grower, s *state, r *region, u use) (step, bool) {
	if u.room != nowhere && !r.inside.has(u.room) || u.op.role == taking && s.count(u.room, u.op.item) == 0 ||
		u.op.role == dropping && s.held[u.op.item] == 0 {
		return step{}, false
	}
	for st := range h.stances(s, r, u.op) {
		if !g.canLayOut(h.budget, s, st, u.room) {
			continue
		}
		for _, heap := range h.poolOf(s) {
			more := stance{raise(st.bag, heap.item, heap.count-st.laidOut(nowhere, heap.item)), st.shown}
			if r.pooling && u.op.moves() && h.aheadOf(u.op.to).items.has(heap.item) && h.suits(s, u.op, more) {
				st = more
			}
		}
		u.room = either(u.room == nowhere, lastRoom(st, s.at), u.room)
		return step{use: u, stance: st, parts: r.pooling && h.unsettles(u.op)}, true
	}
	return step{}, false
}

// trapEffort bounds the work of shortening one trap, and of proving that it leaves no win.
const trapEffort = 100 * budget.Millisecond

// trapTrimmer returns a trimmer that keeps to what the hunted player may do, and never wins on the way.
func (v *view) trapTrimmer(b *budget.Budget, q Quarry, tasks []task) *trimmer {
	t := &trimmer{router: newRouter(v), budget: b, start: v.start, isLazy: true, tasks: tasks, scratch: v.start.clone()}
	t.avoids = func(s *state, room adventure.Room) bool {
		return v.meets(s, v.goals[room]) && !v.meets(s, v.deadly[room])
	}
	t.mayDrop = func(s *state, item adventure.Item) bool { return v.wouldDrop(s, item, q) }
	return t
}

func (h *hunter) endOf(tasks []task) *state {
	s := h.start.clone()
	for _, o := range opsOf(tasks) {
		s.do(o)
	}
	return s
}

func (h *hunter) isStuck(tasks []task) bool { return h.isLost(h.endOf(tasks)) }

func (h *hunter) isLost(s *state) bool {
	if h.solver.pooled(h.budget).isHopeless(h.budget, s) {
		return true
	}
	verdict, _, _ := h.solver.decide(h.budget.Within(trapEffort), s, false)
	return verdict == Unwinnable
}

// shed has the player drop, before each move that unsettles, the loose items that
// the rest can do without. If that leaves no win, it keeps only the drops that it takes.
func (h *hunter) shed(tasks []task) []task {
	t := h.trapTrimmer(h.budget, h.Quarry, tasks)
	var drops []use
	for i := len(tasks) - 1; i >= 0; i-- {
		if !tasks[i].isPinned || !h.unsettles(tasks[i].op) {
			continue
		}
		s := h.endOf(tasks[:i])
		room := either(tasks[i].room == nowhere, s.at, tasks[i].room)
		for item, n := range s.held {
			drop := use{h.drops[item].in(room), room}
			for ; n > 0 && drop.op != nil && h.class[item] != tracked && h.reads.reads(adventure.Item(item)); n-- {
				if more := slices.Insert(slices.Clone(tasks), i, task{use: drop}); t.play(h.start, more) {
					tasks, drops = more, append(drops, drop)
				}
			}
		}
	}
	if len(drops) == 0 || !h.isStuck(tasks) {
		return tasks
	}
	for _, drop := range drops {
		i := slices.IndexFunc(tasks, func(t task) bool { return t.use == drop })
		fewer := slices.Delete(slices.Clone(tasks), i, i+1)
		if t.play(h.start, fewer) && h.isStuck(fewer) {
			tasks = fewer
		}
	}
	return tasks
}

// blameLuck finds the loose things that a real player had and a lost case had not, and without which no win would be left.
func (h *hunter) blameLuck(real *state, lost *worstCase) {
	if !h.sharper.flags.isEmpty() || !h.sharper.items.isEmpty() {
		return // one lesson is enough for a round
	}
	for flag := range adventure.Flag(h.level.AllFlags) {
		if h.exactFlags.has(flag) || !real.flags.has(flag) || lost.flags.has(flag) {
			continue
		}
		real.flags.remove(flag)
		if h.isLost(real) {
			real.flags.add(flag)
			h.sharper.flags.add(flag)
		}
	}
	for item := range adventure.Item(len(h.class)) {
		if h.class[item] == tracked || real.held[item] <= lost.held[item] && real.total(item) <= lost.total(item) {
			continue
		}
		poorer := real.clone()
		poorer.held[item] = min(real.held[item], lost.held[item])
		poorer.lying = slices.DeleteFunc(poorer.lying, func(p spot) bool { return p.item == item })
		for _, p := range lost.lying {
			if p.item == item {
				poorer.put(p.room, item, int(p.count))
			}
		}
		if h.isLost(poorer) {
			h.sharper.items.add(item)
		} else {
			real = poorer
		}
	}
}

// blameMiss picks the loose things that made a use seem possible when it was not.
func (h *hunter) blameMiss(missed use, from *worstCase) {
	if !h.sharper.flags.isEmpty() || !h.sharper.items.isEmpty() {
		return
	}
	for test := range missed.op.when.tests() {
		if test.kind == isSet && !h.isExact(test) {
			h.sharper.flags.add(test.flag)
		} else if test.kind == has && !h.isExact(test) {
			h.sharper.items.add(test.item)
		}
	}
	if !h.sharper.flags.isEmpty() || !h.sharper.items.isEmpty() {
		return
	}
	h.sharper.flags.addAll(from.extras.flags)
	for item, n := range from.extras.counts {
		if n > 0 {
			h.sharper.items.add(adventure.Item(item))
		}
	}
	for i, p := range h.start.lying {
		if from.extras.spots.has(int32(i)) {
			h.sharper.items.add(p.item)
		}
	}
}
