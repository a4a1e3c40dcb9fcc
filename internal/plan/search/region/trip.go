package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// Many one-way doors lead to the very thing that opens the way back. A trip
// through one, that only gains and then comes home, is as helpful as an op that
// only gains. The grower tries short trips itself, which spares the search a node for each.

// A trip may make so many stops, and look through so many rooms for each.
const mostStops, mostRoomsOfTrip = 6, 150

// makeTrip makes the trips that it can find through the walks out of the region, and reports whether there were any.
func (g *grower) makeTrip() (gained bool) {
	if g.relevant == nil || len(g.pool) > 0 {
		return false
	}
	for _, u := range g.frontier {
		if !g.region.inside.Has(u.op.to) && g.canWalk(u.op) && g.tryTrip(u.op.to) {
			return true
		}
	}
	return false
}

// tryTrip goes from a room to the nearest gain, again and again, until there is a way home. If there never is, it undoes all.
func (g *grower) tryTrip(at task.Room) bool {
	var before *task.State
	logged := 0
	for range mostStops + 1 {
		stop, isHome := g.nextStop(at)
		if isHome && before != nil {
			return true
		} else if isHome || stop.op == nil {
			break
		}
		if before == nil {
			before = g.s.Clone()
			if g.steps != nil {
				logged = len(*g.steps)
			}
		}
		g.perform(stop)
		at = stop.room
	}
	if before != nil {
		g.s.CopyFrom(before)
		if g.steps != nil {
			*g.steps = (*g.steps)[:logged]
		}
	}
	return false
}

// nextStop reports whether there is a way home from a room, and else returns the nearest thing to gain.
func (g *grower) nextStop(start task.Room) (stop use, isHome bool) {
	seen, todo := g.newRooms(), []task.Room{start}
	seen.Add(start)
	for i := 0; i < len(todo) && i < mostRoomsOfTrip && g.budget.Spend(8); i++ {
		room := todo[i]
		if g.returns.Has(room) {
			return use{}, true
		}
		if stop.op == nil {
			stop = g.gainIn(room)
		}
		for _, o := range g.rules[room] {
			if o.role == walking && g.usable.Has(o.id) && !seen.Has(o.to) && g.canWalk(o) {
				seen.Add(o.to)
				todo = append(todo, o.to)
			}
		}
	}
	return stop, false
}

// gainIn returns a helpful use that can be made in a room, if there is one.
func (g *grower) gainIn(room task.Room) use {
	canDo := func(o *op) bool { return g.usable.Has(o.id) && g.isDoable(g.s, g.region, use{o, room}) }
	for _, p := range g.s.In(room) {
		take := g.takes[p.Item].in(room)
		if take != nil && g.class[p.Item] == kept && g.reads.reads(p.Item) && g.hasRoomFor(g.s, p.Item) && canDo(take) {
			return use{take, room}
		}
	}
	if i := slices.IndexFunc(g.rules[room], func(o *op) bool { return g.relevant.isWorthDoing(g.s, o) && canDo(o) }); i >= 0 {
		return use{g.rules[room][i], room}
	}
	return use{}
}
