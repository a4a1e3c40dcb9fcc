package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A pool can be carried anywhere on a cycle of walks that one kit of items
// opens, if the kit leaves a hand free: go round once for each item. Cycles
// that share a room chain up, since the kits can be swapped there.

// A link is a walk on such a cycle. A player who holds its kit can always come back.
type link struct {
	use
	kit []heap
	// among has the rooms that the kit joins. A walk that can start anywhere is a link only from those.
	among bitset[adventure.Room]
}

// mostKits bounds the kits that are tried for one walk. A walk for which none is found stays an exit.
const mostKits = 24

// enterCycle looks for a kit that opens a cycle through a walk, and adds all rooms that the kit joins to it.
func (g *grower) enterCycle(first use) bool {
	if g.zone[first.room] == g.zone[first.op.to] {
		return true // the zone's own walks are a cycle that needs no kit
	}
	kits := g.widen(nil, nil, first.op)
	for i := 0; i < len(kits) && i < g.budget.Threshold(mostKits); i++ {
		open, shut := g.walksFrom(first, kits[i])
		joined := g.leadingTo(first.room, open)
		if !joined.has(first.op.to) || !slices.ContainsFunc(open, func(u use) bool { return u.op.to == first.room }) {
			for _, o := range shut {
				kits = g.widen(kits, kits[i], o)
			}
			continue
		}
		for _, u := range open {
			if !joined.has(u.op.to) {
				continue
			}
			g.enter(u.op.to)
			if g.links != nil {
				*g.links = append(*g.links, link{u, kits[i], joined})
			}
		}
		return true
	}
	return false
}

// widen adds to kits each way to make one of them open a walk as well.
func (g *grower) widen(kits [][]heap, kit []heap, walk *op) [][]heap {
	for way := range walk.when.ways(g.opensWith(kit), g.opens) {
		wider := kit
		for _, test := range way {
			wider = raise(wider, test.item, test.n)
		}
		isSame := func(other []heap) bool {
			return len(other) == len(wider) && !slices.ContainsFunc(wider, func(h heap) bool { return !slices.Contains(other, h) })
		}
		fits := !g.tight || g.trackedLoad(g.s)+g.weigh(wider)+g.spare <= g.capacity
		if fits && !slices.ContainsFunc(kits, isSame) {
			kits = append(kits, wider)
		}
		if !g.budget.Spend(20) || len(kits) >= mostKits {
			break
		}
	}
	return kits
}

func (g *grower) opensWith(kit []heap) func(*formula) bool {
	return func(test *formula) bool {
		return g.isOpen(test) && (!g.isOfPool(test) || countIn(kit, test.item) >= test.n)
	}
}

// walksFrom returns the walks that a kit opens from a first one on, and those on the way that only the whole pool would.
func (g *grower) walksFrom(first use, kit []heap) (open []use, shut []*op) {
	opens, seen, todo := g.opensWith(kit), g.newRooms(), []adventure.Room{first.op.to}
	seen.add(first.op.to)
	follow := func(ops []*op) {
		for _, o := range ops {
			switch {
			case o.role != walking || !g.usable.has(o.id) || g.isBarred(o.to) || !g.allReturn && !g.returns.has(o.to):
			case o.when == always || o.when.holds(opens):
				open = append(open, use{o, o.from})
				if seen.insert(o.to) {
					todo = append(todo, o.to)
				}
			case g.canWalk(o):
				shut = append(shut, o)
			}
		}
	}
	open = []use{{first.op, first.op.from}}
	follow(g.anywhere)
	for i := 0; i < len(todo); i++ {
		follow(g.rules[todo[i]])
	}
	g.budget.Spend(20 + 5*len(open))
	return open, slices.DeleteFunc(shut, func(o *op) bool { return seen.has(o.to) })
}

// leadingTo returns the rooms from which some walks lead to one, if any of them leads there.
func (g *grower) leadingTo(end adventure.Room, walks []use) bitset[adventure.Room] {
	rooms, isOpen := g.newRooms(), g.newOps()
	for _, u := range walks {
		isOpen.add(u.op.id)
	}
	rooms.add(end)
	for todo := []adventure.Room{end}; len(todo) > 0; todo = todo[1:] {
		for _, o := range g.into[todo[0]] {
			switch {
			case !isOpen.has(o.id):
			case o.from == nowhere:
				for _, u := range walks {
					rooms.add(u.op.to) // a walk that starts anywhere starts in each of them
				}
				return rooms
			case rooms.insert(o.from):
				todo = append(todo, o.from)
			}
		}
	}
	return rooms
}
