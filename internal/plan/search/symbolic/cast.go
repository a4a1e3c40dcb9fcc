package symbolic

import (
	"cmp"
	"slices"

	"github.com/latch/latch/internal/plan/mdd"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// In the diagrams a character's things stay in the place of their bag even while they are played, and the inventory stands for the bag
// of whoever that is. So a switch changes only a few variables at one end of the order, which is what saturation needs.
//
// Where a character waits is kept only as far as the zone, unless a condition names the room, or another character can come there.

// findStations fills in the quotient's stations.
func (q *quotient) findStations() {
	q.ranges = props.Ranges(q.Task)
	isNamed := map[task.Var]bool{}
	for test := range q.Tests() {
		if test.Kind == task.Waits {
			isNamed[test.Var] = true
		}
	}
	for who := range task.Character(len(q.Cast)) {
		values, byZone := make([]int, q.Rooms), map[int]int{}
		for room := range task.Room(q.Rooms) {
			isExact := isNamed[task.WaitsIn(who, room).Var]
			for other := range q.Cast {
				isExact = isExact || task.Character(other) != who && q.ranges[other][room]
			}
			zone := q.zoneOf[room]
			if values[room] = int(room) + 1; !isExact && q.ranges[who][room] {
				byZone[zone] = cmp.Or(byZone[zone], values[room])
				values[room] = byZone[zone]
			}
		}
		q.stations = append(q.stations, values)
	}
}

// set returns the relation that gives a variable a value, whatever it had.
func (m *model) set(v *variable, value int) mdd.Relation {
	return m.Map(v.level, func(_ int, yield func(int)) { yield(value) })
}

// byBag returns the union of a relation's cases, one for each place that the inventory can stand for.
func (m *model) byBag(in func(place task.Room) mdd.Relation) mdd.Relation {
	if len(m.Cast) == 0 {
		return in(task.Inventory)
	}
	var cases []mdd.Relation
	for _, role := range m.Cast {
		cases = append(cases, m.Then(m.guard(task.FlagIs(role.Playing, true)), in(role.Bag)))
	}
	return m.Or(cases...)
}

// ofPlace returns a guard on what is in a place of the task, in which the bag of the one who is played is empty.
func (m *model) ofPlace(place task.Room, in func(place task.Room) mdd.Relation) mdd.Relation {
	if place == task.Inventory {
		return m.byBag(in)
	} else if m.IsBag(place) {
		return m.Then(m.guard(task.FlagIs(m.Cast[place-m.Cast[0].Bag].Playing, false)), in(place))
	}
	return in(place)
}

// switchTo returns the relation that leaves one character waiting in a room, and takes up the zone of another.
func (m *model) switchTo(from, to task.Character, room task.Room) mdd.Relation {
	r, isKnown := m.switches[to]
	if !isKnown {
		var arrivals []mdd.Relation
		for there, value := range m.stations[to] {
			if m.ranges[to][there] {
				arrivals = append(arrivals, m.Then(m.Move(m.waitVars[to].level, value, 0), m.set(m.zone, m.zoneOf[there])))
			}
		}
		if r = m.Or(arrivals...); m.Err() == nil {
			m.switches[to] = r
		}
	}
	return m.Then(m.Move(m.waitVars[from].level, 0, m.stations[from][room]), r)
}

// hops estimates, for each spot of an item of which there is one, how many commands it takes to bring it there from another.
// It may have to go from hand to hand, or through a container. To be nowhere is the furthest of all.
func (q *quotient) hops(item task.Item, from spot) map[spot]int {
	next := map[spot][]spot{}
	for who, role := range q.Cast {
		link := func(s spot) {
			next[s], next[spot(role.Bag)] = append(next[s], spot(role.Bag)), append(next[spot(role.Bag)], s)
		}
		isInRange := func(room task.Room) bool { return q.ranges[who][room] }
		for room, s := range q.spots[item][:q.Rooms] {
			for other := 0; other < who && isInRange(task.Room(room)); other++ {
				if q.ranges[other][room] {
					link(spot(q.Cast[other].Bag))
				}
			}
			if s != nowhere && isInRange(task.Room(room)) {
				link(s)
			}
		}
		for _, o := range q.Rules {
			switch {
			case o.Net(task.Inventory, item) <= 0 || o.Rooms != nil && !slices.ContainsFunc(o.Rooms, isInRange):
			case o.IsTransfer():
				link(spot(o.Command.Room))
			default:
				next[nowhere] = append(next[nowhere], spot(role.Bag))
			}
		}
	}
	hops, furthest := map[spot]int{from: 0}, 0
	for todo := []spot{from}; len(todo) > 0; todo = todo[1:] {
		for _, s := range next[todo[0]] {
			if _, isKnown := hops[s]; !isKnown {
				furthest = hops[todo[0]] + 1
				hops[s], todo = furthest, append(todo, s)
			}
		}
	}
	for _, s := range append(slices.Clone(q.spots[item]), nowhere) {
		if _, isKnown := hops[s]; !isKnown {
			hops[s] = furthest + 1
		}
	}
	return hops
}

// exists returns the guard that there is one of an item, wherever that may be.
func (m *model) exists(item task.Item) mdd.Relation {
	var cases []mdd.Relation
	for _, v := range m.itemVars[item] {
		cases = append(cases, m.Guard(v.level, func(value int) bool { return value > 0 }))
	}
	return m.Or(cases...)
}

// relocate returns the relation that moves an item to a spot, if it is anywhere.
func (m *model) relocate(item task.Item, to spot, how reading) mdd.Relation {
	return m.Or(m.Then(m.exists(item), m.remove(item), m.add(item, to, 1, how)), m.Not(m.exists(item)))
}

// byCount returns the union of a relation's cases, one for each count of an item that can be held. That count is exact.
func (m *model) byCount(item task.Item, with func(n int) mdd.Relation) mdd.Relation {
	in := func(place task.Room) mdd.Relation {
		v := m.variableFor(item, m.spotOf(item, place))
		cases := make([]mdd.Relation, v.size)
		for value := range cases {
			cases[value] = m.Then(m.Move(v.level, value, value), with(v.countOf(value, m.spotOf(item, place))))
		}
		return m.Or(cases...)
	}
	if m.Items[item].IsCounter {
		return in(task.Inventory)
	}
	return m.byBag(in)
}

// cut returns the relation that brings a counter down to its cap.
func (m *model) cut(counter task.Item) mdd.Relation {
	return m.byCount(*m.Items[counter].Cap, func(n int) mdd.Relation {
		return m.Map(m.variableFor(counter, bag).level, func(value int, yield func(int)) { yield(min(value, n)) })
	})
}
