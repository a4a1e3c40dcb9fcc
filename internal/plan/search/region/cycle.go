package region

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/task"
)

// A pool can be carried anywhere on a cycle of walks that one kit of items
// opens, if the kit leaves a hand free: go round once for each item. Cycles
// that share a room chain up, since the kits can be swapped there.

// A link is a walk on such a cycle. A player who holds its kit can always come back.
type link struct {
	use
	kit []task.ItemCount
	// among has the rooms that the kit joins. A walk that can start anywhere is a link only from those.
	among bitset.Set[task.Room]
}

// enterCycle looks for a kit that opens a cycle through a walk, and adds all rooms that the kit joins to it.
func (g *grower) enterCycle(first use) bool {
	if g.zone[first.room] == g.zone[first.op.to] {
		return true // the zone's own walks are a cycle that needs no kit
	}
	kits := g.widen(nil, nil, first.op)
	for i := 0; i < len(kits) && i < g.Kits; i++ {
		open, shut := g.walksFrom(first, kits[i])
		joined := g.leadingTo(first.room, open)
		if !joined.Has(first.op.to) || !slices.ContainsFunc(open, func(u use) bool { return u.op.to == first.room }) {
			for _, o := range shut {
				kits = g.widen(kits, kits[i], o)
			}
			continue
		}
		for _, u := range open {
			if !joined.Has(u.op.to) {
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
func (g *grower) widen(kits [][]task.ItemCount, kit []task.ItemCount, walk *op) [][]task.ItemCount {
	for way := range ways(walk.when, g.opensWith(kit), g.opens) {
		wider := kit
		for _, test := range way {
			wider = task.Raise(wider, test.Item, test.N)
		}
		isSame := func(other []task.ItemCount) bool {
			return len(other) == len(wider) && !slices.ContainsFunc(wider, func(h task.ItemCount) bool { return !slices.Contains(other, h) })
		}
		fits := !g.tight || g.trackedLoad(g.s)+g.weigh(wider)+g.spare <= g.Capacity
		if fits && !slices.ContainsFunc(kits, isSame) {
			kits = append(kits, wider)
		}
		if !g.budget.Spend(20) || len(kits) >= g.Kits {
			break
		}
	}
	return kits
}

func (g *grower) opensWith(kit []task.ItemCount) func(*task.Formula) bool {
	return func(test *task.Formula) bool {
		return g.isOpen(test) && (!g.isOfPool(test) || task.CountIn(kit, test.Item) >= test.N)
	}
}

// walksFrom returns the walks that a kit opens from a first one on, and those on the way that only the whole pool would.
func (g *grower) walksFrom(first use, kit []task.ItemCount) (open []use, shut []*op) {
	opens, seen, todo := g.opensWith(kit), g.newRooms(), []task.Room{first.op.to}
	seen.Add(first.op.to)
	follow := func(ops []*op) {
		for _, o := range ops {
			switch {
			case o.role != walking || !g.usable.Has(o.id) || g.isBarred(o.to) || !g.allReturn && !g.returns.Has(o.to):
			case o.when == task.Always || o.when.Holds(opens):
				open = append(open, use{o, o.from})
				if seen.Insert(o.to) {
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
	return open, slices.DeleteFunc(shut, func(o *op) bool { return seen.Has(o.to) })
}

// leadingTo returns the rooms from which some walks lead to one, if any of them leads there.
func (g *grower) leadingTo(end task.Room, walks []use) bitset.Set[task.Room] {
	rooms, isOpen := g.newRooms(), g.newOps()
	for _, u := range walks {
		isOpen.Add(u.op.id)
	}
	rooms.Add(end)
	for todo := []task.Room{end}; len(todo) > 0; todo = todo[1:] {
		for _, o := range g.into[todo[0]] {
			switch {
			case !isOpen.Has(o.id):
			case o.from == nowhere:
				for _, u := range walks {
					rooms.Add(u.op.to) // a walk that starts anywhere starts in each of them
				}
				return rooms
			case rooms.Insert(o.from):
				todo = append(todo, o.from)
			}
		}
	}
	return rooms
}
