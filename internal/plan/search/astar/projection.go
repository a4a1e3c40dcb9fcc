package astar

import "github.com/latch/latch/internal/plan/task"

// The relaxed level never minds what is held, so it cannot see that gold which
// may not be carried upstairs will never get there. A projection can: it keeps
// only the player's room and the place of one item, and takes any other test to come out as wanted.
type projection struct {
	*model
	item task.Item
}

// A glimpse is a state of a projection.
type glimpse struct{ at, item task.Room }

const gone = task.NoRoom

// isHopeful reports whether a state can be won as far as each item that is not free can tell.
func (st *store) isHopeful(s *state) bool {
	if st.plain || len(st.rooms) > 200 {
		return true
	}
	for i, it := range st.items {
		if it.free || it.supply != 1 || it.made || it.counter || it.spent && len(st.triggers) > 0 {
			continue
		}
		p, start := projection{st.model, task.Item(i)}, glimpse{s.at, gone}
		if st.holds(s, p.item, 1) {
			start.item = task.Inventory
		}
		for _, there := range st.spots.At(s.placed) {
			if room, item := unspot(there); item == p.item {
				start.item = room
			}
		}
		if !p.canWin(start) {
			return false
		}
	}
	return true
}

func (p projection) canWin(start glimpse) bool {
	seen, todo, alive := map[glimpse]bool{start: true}, []glimpse{start}, p.Lose.Not()
	reach := func(from glimpse, pre *task.Formula, to glimpse) {
		if !seen[to] && p.may(from, pre) && p.may(to, alive) {
			seen[to], todo = true, append(todo, to)
		}
	}
	use := func(g glimpse, r *rule) {
		to := g
		if r.To != task.NoRoom {
			to.at = r.To
		}
		if task.CountIn(r.spends, p.item) > 0 {
			to.item = gone
		}
		reach(g, r.pre, to)
	}
	for ; len(todo) > 0; todo = todo[1:] {
		g := todo[0]
		if p.may(g, p.Goal) {
			return true
		}
		if g.item == g.at {
			reach(g, p.items[p.item].take.pre, glimpse{g.at, task.Inventory})
		} else if g.item == task.Inventory {
			reach(g, p.items[p.item].drop.pre, glimpse{g.at, g.at})
		}
		for _, w := range p.rooms[g.at].ways {
			use(g, w.rule)
		}
		for _, c := range p.actions {
			use(g, c)
		}
	}
	return false
}

// may reports whether a formula can hold.
func (p projection) may(g glimpse, f *task.Formula) bool {
	return f.Holds(func(test *task.Formula) bool {
		if test.Kind == task.At {
			return g.at == test.Place != test.Negated
		}
		isThere := test.N == 1 && (g.item == test.Place || test.Place == task.Here && g.item == g.at)
		return test.Kind != task.Count || test.Item != p.item || isThere != test.Negated
	})
}
