package astar

import (
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/puzzle"
)

// The relaxed level never minds what is held, so it cannot see that gold which
// may not be carried upstairs will never get there. A projection can: it keeps
// only the player's room and the place of one item, and takes any other test to come out as wanted.
type projection struct {
	*model
	item adventure.Item
}

// A glimpse is a state of a projection.
type glimpse struct{ at, item adventure.Room }

const gone = adventure.NoRoom

// isHopeful reports whether a state can be won as far as each item that is not free can tell.
func (st *store) isHopeful(s *state) bool {
	if st.plain || len(st.rooms) > 200 {
		return true
	}
	for i, it := range st.items {
		if it.free || it.supply != 1 || it.made || it.counter || it.spent && len(st.triggers) > 0 {
			continue
		}
		p, start := projection{st.model, adventure.Item(i)}, glimpse{s.at, gone}
		if st.holds(s, heap{p.item, 1}) {
			start.item = adventure.Inventory
		}
		for _, there := range st.spots.at(s.placed) {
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
	seen, todo := map[glimpse]bool{start: true}, []glimpse{start}
	reach := func(from glimpse, checks []adventure.Check, to glimpse) {
		if !seen[to] && all(checks, func(c adventure.Check) bool { return p.may(from, c.Cond, true) }) && p.may(to, p.level.Lose, false) {
			seen[to], todo = true, append(todo, to)
		}
	}
	use := func(g glimpse, c *command) {
		for _, r := range c.rules {
			to := g
			if r.Goes != adventure.NoRoom {
				to.at = r.Goes
			}
			if countIn(r.spends, p.item) > 0 {
				to.item = gone
			}
			if g.item == adventure.Inventory || countIn(r.needs, p.item) == 0 {
				reach(g, r.If, to)
			}
		}
	}
	for ; len(todo) > 0; todo = todo[1:] {
		g := todo[0]
		if p.may(g, p.goal, true) {
			return true
		}
		if g.item == g.at {
			reach(g, p.level.Items[p.item].Take, glimpse{g.at, adventure.Inventory})
		} else if g.item == adventure.Inventory {
			reach(g, p.level.Items[p.item].Drop, glimpse{g.at, g.at})
		}
		for _, w := range p.rooms[g.at].ways {
			use(g, w.command)
		}
		for _, c := range p.commands {
			use(g, c)
		}
	}
	return false
}

// may reports whether a condition can come out as wanted.
func (p projection) may(g glimpse, c adventure.Cond, wanted bool) bool {
	switch quorum, isJoint := puzzle.Quorum(c, wanted); {
	case c.Op == adventure.Not:
		return p.may(g, c.Args[0], !wanted)
	case isJoint:
		for i := 0; i < len(c.Args) && quorum > 0; i++ {
			if p.may(g, c.Args[i], wanted) {
				quorum--
			}
		}
		return quorum <= 0
	case c.Op == adventure.At:
		return (g.at == c.Place) == wanted
	case c.Op == adventure.Has && c.Item == p.item:
		return (c.N == 1 && (g.item == c.Place || c.Place == adventure.Here && g.item == g.at)) == wanted
	}
	return true
}
