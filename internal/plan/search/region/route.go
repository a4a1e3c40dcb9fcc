package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// A router finds shortest walks, by breadth-first search.
type router struct {
	*view
	// avoids, if set, picks rooms to keep out of.
	avoids func(*task.State, task.Room) bool

	round   int32
	seen    []int32 // by room: the last round in which it was
	arrival []use   // by room
	todo    []task.Room
}

func newRouter(v *view) *router {
	return &router{view: v, seen: make([]int32, v.Rooms), arrival: make([]use, v.Rooms)}
}

// route appends to path the walks that take the player to a room.
func (r *router) route(b *budget.Budget, s *task.State, to task.Room, path []*op) ([]*op, bool) {
	r.round++
	r.seen[s.At], r.todo = r.round, append(r.todo[:0], s.At)
	passes := func(test *task.Formula) bool { return r.Passes(s, test) }
	follow := func(ops []*op, room task.Room) {
		for _, o := range ops {
			isNew := o.role == walking && r.seen[o.to] != r.round && r.usable.Has(o.id)
			if isNew && (o.when == task.Always || o.when.Holds(passes)) && (r.avoids == nil || !r.avoids(s, o.to)) {
				r.seen[o.to], r.arrival[o.to], r.todo = r.round, use{o, room}, append(r.todo, o.to)
			}
		}
	}
	follow(r.anywhere, s.At)
	for i := 0; i < len(r.todo) && r.seen[to] != r.round; i++ {
		follow(r.rules[r.todo[i]], r.todo[i])
	}
	b.Spend(5 + 3*len(r.todo))
	if r.seen[to] != r.round {
		return path, false
	}
	first := len(path)
	for room := to; room != s.At; room = r.arrival[room].room {
		path = append(path, r.arrival[room].op)
	}
	slices.Reverse(path[first:])
	return path, true
}
