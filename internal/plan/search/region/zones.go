package region

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/base/graph"
	"github.com/latch/latch/internal/plan/task"
)

// isOpenWalk reports whether an op is a walk that nothing can ever stop, and that does not end the game.
func (m *model) isOpenWalk(o *op) bool {
	return o.role == walking && o.when == task.Always && !o.wins && m.deadly[o.to].Equal(m.lose)
}

// components returns for each room the first of its strongly connected component under some ops.
// One more node, the last, stands between each room and the ops that start anywhere.
func (m *model) components(picks func(*op) bool) []task.Room {
	hub := m.Rooms
	g := graph.New(hub + 1)
	for room := range hub {
		g.Link(room, hub)
	}
	for _, o := range m.ops {
		if picks(o) {
			g.Link(either(o.from == nowhere, hub, int(o.from)), int(o.to))
		}
	}
	firsts := make([]task.Room, hub)
	for room, first := range g.Components()[:hub] {
		firsts[room] = task.Room(first)
	}
	return firsts
}

// A downstream lists the rooms that can be reached from a room if every door is open, and what is read in them.
type downstream struct {
	rooms bitset.Set[task.Room]
	flags bitset.Set[task.Flag]
	items bitset.Set[task.Item]
}

func (m *model) downstreamOf(room task.Room) *downstream {
	if a := m.downstreams[m.district[room]]; a != nil {
		return a
	}
	a := &downstream{m.newRooms(), m.newFlags(), m.newItems()}
	m.downstreams[m.district[room]] = a
	todo := []task.Room{room}
	a.rooms.Add(room)
	follow := func(ops []*op) {
		for _, o := range ops {
			if o.to != nowhere && a.rooms.Insert(o.to) {
				todo = append(todo, o.to)
			}
		}
	}
	follow(m.anywhere)
	for i := 0; i < len(todo); i++ {
		follow(m.rules[todo[i]])
	}
	for _, o := range slices.Concat(m.ops, m.fatal) {
		if o.from == nowhere || a.rooms.Has(o.from) {
			a.read(o)
		}
	}
	for _, o := range m.fatal {
		if o.isCarrying() && (o.from == nowhere || a.rooms.Has(o.from)) {
			a.items.Add(o.item)
		}
	}
	return a
}

func (a *downstream) read(o *op) {
	if o.once != noFlag {
		a.flags.Add(o.once)
	}
	for test := range o.when.Tests() {
		if test.Kind == task.IsSet {
			a.flags.Add(test.Flag)
		} else if test.Kind == task.Count {
			a.items.Add(test.Item)
		}
	}
}
