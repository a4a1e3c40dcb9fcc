package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// isOpenWalk reports whether an op is a walk that nothing can ever stop, and that does not end the game.
func (m *model) isOpenWalk(o *op) bool {
	return o.role == walking && o.when == always && !o.wins && m.deadly[o.to].equal(m.lose)
}

// components returns for each room the first of its strongly connected component under some ops, by Kosaraju's
// method. One more node, the last, stands between each room and the ops that start anywhere.
func (m *model) components(picks func(*op) bool) []adventure.Room {
	hub := len(m.level.Rooms)
	out, in := make([][]int, hub+1), make([][]int, hub+1)
	link := func(from, to int) { out[from], in[to] = append(out[from], to), append(in[to], from) }
	for room := range hub {
		link(room, hub)
	}
	for _, o := range m.ops {
		if picks(o) && o.from == nowhere {
			link(hub, int(o.to))
		} else if picks(o) {
			link(int(o.from), int(o.to))
		}
	}
	seen := make([]bool, hub+1)
	var flood func(edges [][]int, node int, finished []int) []int
	flood = func(edges [][]int, node int, finished []int) []int {
		if seen[node] {
			return finished
		}
		seen[node] = true
		for _, next := range edges[node] {
			finished = flood(edges, next, finished)
		}
		return append(finished, node)
	}
	var order []int
	for node := range seen {
		order = flood(out, node, order)
	}
	clear(seen)
	zone := make([]adventure.Room, hub+1)
	for _, node := range slices.Backward(order) {
		if component := flood(in, node, nil); len(component) > 0 {
			first := adventure.Room(slices.Min(component))
			for _, room := range component {
				zone[room] = first
			}
		}
	}
	return zone[:hub]
}

// An ahead is what lies ahead of a room with every door open: the rooms, and what is read in them.
type ahead struct {
	rooms bitset[adventure.Room]
	flags bitset[adventure.Flag]
	items bitset[adventure.Item]
}

func (m *model) aheadOf(room adventure.Room) *ahead {
	if a := m.aheads[m.district[room]]; a != nil {
		return a
	}
	a := &ahead{m.newRooms(), m.newFlags(), m.newItems()}
	m.aheads[m.district[room]] = a
	todo := []adventure.Room{room}
	a.rooms.add(room)
	follow := func(ops []*op) {
		for _, o := range ops {
			if o.to != nowhere && a.rooms.insert(o.to) {
				todo = append(todo, o.to)
			}
		}
	}
	follow(m.anywhere)
	for i := 0; i < len(todo); i++ {
		follow(m.rules[todo[i]])
	}
	for _, o := range slices.Concat(m.ops, m.fatal) {
		if o.from == nowhere || a.rooms.has(o.from) {
			a.read(o)
		}
	}
	return a
}

func (a *ahead) read(o *op) {
	if o.once != noFlag {
		a.flags.add(o.once)
	}
	for test := range o.when.tests() {
		if test.kind == isSet {
			a.flags.add(test.flag)
		} else if test.kind == has {
			a.items.add(test.item)
		}
	}
}
