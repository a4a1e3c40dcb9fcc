package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// isOpenWalk reports whether an op is a walk that nothing can ever stop, and that does not end the game.
func (m *model) isOpenWalk(o *op) bool {
	return o.role == walking && o.when == always && !o.wins && m.deadly[o.to].equal(m.lose)
}

// components returns for each room the first of its strongly connected component under some ops.
// One more node, the last, stands between each room and the ops that start anywhere.
func (m *model) components(picks func(*op) bool) []adventure.Room {
	hub := len(m.level.Rooms)
	g := newGraph(hub + 1)
	for room := range hub {
		g.link(room, hub)
	}
	for _, o := range m.ops {
		if picks(o) {
			g.link(either(o.from == nowhere, hub, int(o.from)), int(o.to))
		}
	}
	firsts := make([]adventure.Room, hub)
	for room, first := range g.components()[:hub] {
		firsts[room] = adventure.Room(first)
	}
	return firsts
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
