package shorten

import (
	"math/rand/v2"
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// A stop is an op to do in a room, after a shortest walk there.
type stop struct {
	op   *op
	room task.Room
	// floats says that any room will do. The room is then the one in which it was last done.
	floats bool
	route  *route // as last played
}

func newStop(o *op, room task.Room) stop {
	return stop{op: o, room: room, floats: room == task.NoRoom, route: stay}
}

// end returns the room in which a stop leaves the player.
func (k *stop) end() task.Room {
	if k.op.moves() {
		return k.op.To
	}
	return k.room
}

// uses reports whether a stop or the walk to it needed an item when it was last played.
func (k *stop) uses(item task.Item) bool {
	return slices.Contains(k.op.reads, item) || slices.Contains(k.route.reads, item)
}

// A plan is a list of stops that wins. The last stop is the goal.
type plan struct {
	stops []stop
	// states and lengths have the state and the number of commands before each stop, and after the last.
	states  []*state
	lengths []int
}

func (p *plan) length() int { return p.lengths[len(p.stops)] }

// A trial is a plan that has been edited, and is being played and mended.
type trial struct {
	router
	random *rand.Rand
	base   plan // what it was edited from
	stops  []stop
	// The first head stops and the last tail stops are as in the base.
	head, tail int
	done       int // how many stops have been played
	// states and lengths are as in a plan, from after the head to done.
	states  []*state
	lengths []int
	rest    []int // for each stop up to the tail, an estimate of the commands from there on

	limit   int    // the greatest length that is of use
	hope    int    // by how much the tail may turn out shorter than it was
	repairs int    // how many more flaws may be mended
	how     manner // of the walks before the tail
	banned  *op    // a repair may not bring it back
	spare   []stop
	stock   []task.Stock // for spots
}

// begin starts a trial that is the same as the base.
func (t *trial) begin() {
	t.stops = append(t.stops[:0], t.base.stops...)
	t.head, t.tail, t.done = len(t.stops), len(t.stops), len(t.stops)
	t.work += 5 + len(t.stops)/8
}

// before returns the state before a stop that has been played, or before the next.
func (t *trial) before(i int) *state {
	if i <= t.head {
		return t.base.states[i]
	}
	return t.states[i]
}

func (t *trial) lengthBefore(i int) int {
	if i <= t.head {
		return t.base.lengths[i]
	}
	return t.lengths[i]
}

// replace puts stops in the place of those from i up to j.
func (t *trial) replace(i, j int, stops ...stop) {
	t.head, t.done, t.tail = min(t.head, i), min(t.done, i), min(t.tail, len(t.stops)-j)
	t.stops = slices.Replace(t.stops, i, j, stops...)
	for len(t.states) <= len(t.stops) {
		t.states, t.lengths = append(t.states, &state{}), append(t.lengths, 0)
	}
}

// move takes out the stop at i, and puts it before the one that was at j.
func (t *trial) move(i, j int) {
	k := t.stops[i]
	t.replace(i, i+1)
	if j > i {
		j--
	}
	t.replace(j, j, k)
}

// inBase returns the index in the base of a stop in the tail.
func (t *trial) inBase(i int) int { return i + len(t.base.stops) - len(t.stops) }

// estimate fills in t.rest, with the walks up to the tail as if every door were open.
func (t *trial) estimate() {
	end := min(len(t.stops), max(t.done, len(t.stops)-t.tail)+1)
	for end < len(t.stops) && t.stops[end-1].floats {
		end++
	}
	t.rest = slices.Grow(t.rest[:0], end+1)[:end+1]
	at := t.before(t.done).At
	for i := t.done; i < end; i++ {
		k := &t.stops[i]
		t.rest[i] = 1
		if k.floats {
			k.room = at
		} else {
			t.rest[i] += t.distance(at, k.room)
		}
		at = k.end()
	}
	t.rest[end] = t.base.length() - t.base.lengths[t.inBase(end)]
	for i := end - 1; i >= t.done; i-- {
		t.rest[i] += t.rest[i+1]
	}
	t.work += 3 + end - t.done
}

// isTooLong reports whether the trial looks set to end above its limit.
func (t *trial) isTooLong() bool {
	if t.done < len(t.rest) {
		return t.lengthBefore(t.done)+t.rest[t.done] > t.limit+t.hope
	}
	return t.length() > t.limit+t.hope
}

// hasRejoined reports whether the rest of the trial must go just as the base did.
func (t *trial) hasRejoined() bool {
	if len(t.stops)-t.done > t.tail {
		return false
	}
	s, old := t.before(t.done), t.base.states[t.inBase(t.done)]
	return s.hash == old.hash && s.At == old.At
}

// play plays and mends the trial, and reports whether it wins within its limit.
func (t *trial) play() bool {
	t.estimate()
	for t.done < len(t.stops) && !t.hasRejoined() {
		if t.isTooLong() {
			return false
		}
		switch t.step() {
		case stepped:
			t.done++
		case mended:
			t.estimate()
		case failed:
			return false
		}
	}
	return t.length() <= t.limit
}

// length returns the length of the trial, if the stops that are left go as they did in the base.
func (t *trial) length() int {
	return t.lengthBefore(t.done) + t.base.length() - t.base.lengths[t.inBase(t.done)]
}

// An outcome is what came of an attempt at the next stop.
type outcome int8

const (
	stepped outcome = iota
	mended          // the stops have been changed, so that play must go on from t.done
	failed
)

// step tries the next stop.
func (t *trial) step() outcome {
	i := t.done
	k, from, s := &t.stops[i], t.before(i), t.states[i+1]
	t.work += 12 + from.Bytes()/128
	if k.floats {
		k.room = from.At
	}
	if k.op.kind == takes && !t.locate(k, from) {
		t.replace(i, i+1)
		return mended
	}
	// With rules that follow each move, the walk can change what the stop needs.
	if len(t.triggers) == 0 && !t.allows(from, k) {
		return t.mendStop(from)
	}
	s.copyFrom(from)
	if result := t.walk(s, k); result != stepped {
		return result
	}
	if len(t.triggers) > 0 && !t.allows(s, k) {
		return t.mendStop(s)
	}
	t.do(s, k.op)
	if !s.holds(t.alive, s.At) {
		return t.mendLoss(s)
	}
	t.lengths[i+1] = t.lengthBefore(i) + len(k.route.edges) + 1
	return stepped
}

func (t *trial) allows(s *state, k *stop) bool {
	return s.holds(k.op.when, k.room) && (k.op.kind != takes || s.load+k.op.Growth <= t.task.Capacity)
}

// spots returns the places where an item lies. The list is good until the next call.
func (t *trial) spots(s *state, item task.Item) []task.Stock {
	t.stock = t.stock[:0]
	for _, p := range s.Lying {
		if p.Item == item {
			t.stock = append(t.stock, p)
		}
	}
	return t.stock
}

// locate sends a take to the nearest place where its item lies, unless it lies in the stop's room.
func (t *trial) locate(k *stop, s *state) (found bool) {
	if s.Count(k.room, k.op.item) > 0 {
		return true
	}
	nearest := far
	for _, p := range t.spots(s, k.op.item) {
		if d := t.distance(s.At, p.Room); d < nearest {
			nearest, k.room = d, p.Room
		}
	}
	return nearest < far
}

// walk takes the player to the next stop's room.
func (t *trial) walk(s *state, k *stop) outcome {
	k.route = t.route(s, s.At, k.room, careful)
	if t.hasTolls && (!k.route.found || t.how == bold && len(t.stops)-t.done >= t.tail) {
		if other := t.route(s, s.At, k.room, bold); other.found && (!k.route.found || len(other.edges) < len(k.route.edges)) {
			return t.payToll(s, other)
		}
	}
	if !k.route.found {
		return t.mendWalk(s)
	}
	if len(t.triggers) == 0 {
		s.At = k.room
		return stepped
	}
	var last stop
	for _, e := range k.route.edges {
		t.work += 4 + 3*len(t.triggers)
		if !s.holds(e.quiet, s.At) {
			return t.addStop(last) // the walk so far has shut this door, so the rest is another walk
		}
		last = newStop(e.op, s.At)
		t.do(s, e.op)
		if !s.holds(t.alive, s.At) {
			return t.mendLoss(s)
		}
	}
	return stepped
}

// payToll makes a stop of the first edge of a route that changes more than the room.
func (t *trial) payToll(s *state, r *route) outcome {
	at := s.At
	for _, e := range r.edges {
		if !s.holds(e.quiet, at) {
			return t.addStop(newStop(e.op, at))
		}
		at = e.To
	}
	return failed
}

// addStop puts a stop on the way to the next.
func (t *trial) addStop(k stop) outcome {
	if t.lengthBefore(t.done) > t.limit {
		return failed
	}
	t.replace(t.done, t.done, k)
	return mended
}

// adopt makes a trial that has been played the base.
func (t *trial) adopt() {
	b, head, done := &t.base, t.head, t.done
	rejoin := t.inBase(done)
	gain := t.lengthBefore(done) - b.lengths[rejoin]
	for i := rejoin + 1; i < len(b.lengths); i++ {
		b.lengths[i] += gain
	}
	// The trial hands over its states, and gets those that they replace to play in.
	played := append(make([]*state, 0, 64), t.states[head+1:done+1]...)
	b.lengths = slices.Replace(b.lengths, head+1, rejoin+1, t.lengths[head+1:done+1]...)
	for i := head + 1; i <= done; i++ {
		if i <= rejoin {
			t.states[i] = b.states[i]
		} else {
			t.states[i] = &state{}
		}
	}
	b.states = slices.Replace(b.states, head+1, rejoin+1, played...)
	copy(t.stops[done:], b.stops[rejoin:]) // an earlier attempt may have changed their walks
	b.stops, t.stops = t.stops, b.stops
	t.work += 10 + len(b.stops)/4
}
