package shorten

import (
	"math"
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/task"
)

// A route is a shortest walk between two rooms, or the finding that there is none.
// It comes with the flags that decided the search: those that open its own doors,
// and those that shut each door which could have made it shorter. It is right
// for every state that agrees on them, so that few walks are searched for twice.
type route struct {
	found bool
	edges []*edge
	reads []task.Item // what must be held on the way

	mask, values bitset.Set[task.Flag]
	// If what lies in the rooms on the way was read too, the state must also have this hash.
	readsRooms bool
	hash       uint64
}

// stay is the route from a room to itself.
var stay = &route{found: true}

func (r *route) suits(s *state) bool {
	for i, mask := range r.mask {
		if s.Flags[i]&mask != r.values[i] {
			return false
		}
	}
	return !r.readsRooms || r.hash == s.hash
}

// A manner says which edges a walk may use.
type manner int8

const (
	careful manner = iota // those that change nothing but the room
	bold                  // all that are open, such as a toll door
)

func (e *edge) gate(how manner) *task.Formula {
	if how == careful {
		return e.quiet
	}
	return e.open
}

// A router finds walks, by A*. Its admissible heuristic is the distance that there would be if every door were open.
type router struct {
	*model
	work               int // done so far, in a budget's units
	cached, mostCached int // bytes
	goals              []*destination
	entries            [][]task.Room // for each room, those with an edge into it
	isWarp             []bool        // an edge leads there from anywhere
	visits             []visit
	search             int32 // counts them, so that visits need no clearing
	buckets            [][]task.Room
	shutDoors          []shutDoor
}

// A destination has what is known about the walks to one room.
type destination struct {
	distance []uint16
	routes   map[origin]*[]*route // the most recently used first
}

type origin int32 // a room and a manner

type visit struct {
	search int32
	cost   int32
	isDone bool
	from   task.Room
	by     *edge
}

type shutDoor struct {
	*edge
	from task.Room
}

const (
	far        = math.MaxUint16 // the distance to a room that no walk leads to
	mostRoutes = 24             // that are kept for two rooms
)

func newRouter(m *model, mostCached int64) router {
	n := m.task.Rooms
	r := router{model: m, goals: make([]*destination, n), entries: make([][]task.Room, n), isWarp: make([]bool, n)}
	r.visits, r.mostCached = make([]visit, n), int(mostCached)
	for from, exits := range m.exits {
		for _, e := range exits {
			r.entries[e.To] = append(r.entries[e.To], task.Room(from))
		}
	}
	for _, e := range m.anywhere {
		r.isWarp[e.To] = true
	}
	return r
}

// distance returns a length that no walk between two rooms is shorter than.
func (r *router) distance(from, to task.Room) int { return int(r.destination(to).distance[from]) }

func (r *router) destination(to task.Room) *destination {
	if d := r.goals[to]; d != nil {
		return d
	}
	return r.measure(to)
}

// measure finds the distances to a room, by a breadth-first search backwards from it.
func (r *router) measure(to task.Room) *destination {
	d := &destination{distance: slices.Repeat([]uint16{far}, len(r.goals)), routes: map[origin]*[]*route{}}
	d.distance[to] = 0
	byWarp := uint16(far)
	for todo := []task.Room{to}; len(todo) > 0; todo = todo[1:] {
		next := min(d.distance[todo[0]]+1, far-1)
		if r.isWarp[todo[0]] {
			byWarp = min(byWarp, next)
		}
		for _, from := range r.entries[todo[0]] {
			if d.distance[from] == far {
				d.distance[from], todo = next, append(todo, from)
			}
		}
	}
	for room := range d.distance {
		d.distance[room] = min(d.distance[room], byWarp)
	}
	r.work += 3 * len(r.goals)
	r.keep(2 * len(r.goals))
	r.goals[to] = d
	return d
}

// keep counts bytes that are about to be cached, and empties the cache if it is full.
func (r *router) keep(bytes int) {
	r.cached += bytes
	if r.cached > r.mostCached {
		clear(r.goals)
		r.cached = bytes
	}
}

// route returns a shortest walk between two rooms, with the doors as they are in a state.
func (r *router) route(s *state, from, to task.Room, how manner) *route {
	if from == to {
		return stay
	}
	d, key := r.destination(to), 2*origin(from)+origin(how)
	known := d.routes[key]
	if known == nil {
		known = new([]*route)
		d.routes[key] = known
	}
	r.work += 4
	for i, found := range *known {
		if found.suits(s) {
			copy((*known)[1:], (*known)[:i])
			(*known)[0] = found
			r.work += i
			return found
		}
	}
	found := r.certify(s, from, to, how)
	if len(*known) == mostRoutes {
		*known = (*known)[:mostRoutes-1]
	} else {
		r.keep(200 + 16*len(s.Flags) + 8*len(found.edges))
	}
	*known = slices.Insert(*known, 0, found)
	return found
}

// certify searches for a route, and notes what it depends on.
func (r *router) certify(s *state, from, to task.Room, how manner) *route {
	words := make(bitset.Set[task.Flag], 2*len(s.Flags))
	found := &route{mask: words[:len(s.Flags)], values: words[len(s.Flags):], hash: s.hash}
	note := func(test *task.Formula) {
		if test.Kind == task.IsSet {
			found.mask.Add(test.Flag)
			found.values.Put(test.Flag, s.Flags.Has(test.Flag))
		}
		found.readsRooms = found.readsRooms || test.Place == task.Here
	}
	noteHeld := func(test *task.Formula) {
		note(test)
		found.reads = r.addHeld(found.reads, test)
	}
	found.found = r.explore(s, from, to, how, nil)
	length := math.MaxInt
	if found.found {
		length = int(r.visits[to].cost)
		found.edges = make([]*edge, length)
		for i, room := length-1, to; i >= 0; i-- {
			v := &r.visits[room]
			found.edges[i], room = v.by, v.from
			s.witness(v.by.gate(how), room, true, noteHeld)
		}
	}
	for _, door := range r.shutDoors {
		cost, beyond := r.visits[door.from].cost+1, &r.visits[door.To]
		if int(cost)+r.distance(door.To, to) < length && (beyond.search != r.search || cost < beyond.cost) {
			s.witness(door.gate(how), door.from, false, note)
			r.work += 8
		}
	}
	r.work += 60 + 2*len(found.edges)
	return found
}

// explore is the search, and leaves its tree in r.visits. If there is a
// penalty, shut doors may be passed for so many more steps, up to [impossible].
func (r *router) explore(s *state, from, to task.Room, how manner, penalty func(shutDoor) int) bool {
	distance := r.destination(to).distance
	r.search++
	r.shutDoors = r.shutDoors[:0]
	for i := range r.buckets {
		r.buckets[i] = r.buckets[i][:0]
	}
	r.buckets = r.buckets[:0]
	reach := func(room task.Room, v visit) {
		rank := int(v.cost) + int(distance[room]) - int(distance[from])
		if rank >= len(r.buckets) {
			r.buckets = slices.Grow(r.buckets, rank+1-len(r.buckets))[:rank+1]
		}
		r.visits[room], r.buckets[rank] = v, append(r.buckets[rank], room)
	}
	expand := func(room task.Room, edges []edge) {
		r.work += 1 + 2*len(edges)
		for i := range edges {
			e, cost := &edges[i], r.visits[room].cost+1
			old := &r.visits[e.To]
			if distance[e.To] == far || old.search == r.search && old.cost <= cost {
				continue
			}
			if !s.holds(e.gate(how), room) {
				r.shutDoors = append(r.shutDoors, shutDoor{e, room})
				if penalty == nil {
					continue
				}
				extra := penalty(shutDoor{e, room})
				cost += int32(extra)
				if extra >= impossible || old.search == r.search && old.cost <= cost {
					continue
				}
			}
			reach(e.To, visit{search: r.search, cost: cost, from: room, by: e})
		}
	}
	reach(from, visit{search: r.search})
	for rank := 0; rank < len(r.buckets); rank++ {
		for len(r.buckets[rank]) > 0 {
			last := len(r.buckets[rank]) - 1
			room := r.buckets[rank][last]
			r.buckets[rank] = r.buckets[rank][:last]
			if room == to {
				return true
			}
			if !r.visits[room].isDone {
				r.visits[room].isDone = true
				expand(room, r.exits[room])
				expand(room, r.anywhere)
			}
		}
	}
	return false
}

// firstShut returns the first shut door on the way that is cheapest when each has a penalty.
func (r *router) firstShut(s *state, to task.Room, penalty func(shutDoor) int) (first shutDoor, ok bool) {
	if !r.explore(s, s.At, to, bold, penalty) {
		return first, false
	}
	for room := to; room != s.At; room = r.visits[room].from {
		if v := &r.visits[room]; !s.holds(v.by.open, v.from) {
			first, ok = shutDoor{v.by, v.from}, true
		}
	}
	return first, ok
}
