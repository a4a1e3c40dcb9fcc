package shorten

import (
	"math/rand/v2"
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A task is an op to do in a room, after a shortest walk there.
type task struct {
	op   *op
	room adventure.Room
	// floats says that any room will do. The room is then the one in which it was last done.
	floats bool
	route  *route // as last played
}

func newTask(o *op, room adventure.Room) task {
	return task{op: o, room: room, floats: room == adventure.NoRoom, route: stay}
}

// end returns the room in which a task leaves the player.
func (k *task) end() adventure.Room {
	if k.op.moves() {
		return k.op.rule.Goes
	}
	return k.room
}

// uses reports whether a task or the walk to it needed an item when it was last played.
func (k *task) uses(item adventure.Item) bool {
	return slices.Contains(k.op.reads, item) || slices.Contains(k.route.reads, item)
}

// A plan is a list of tasks that wins. The last task is the goal.
type plan struct {
	tasks []task
	// states and lengths have the state and the number of commands before each task, and after the last.
	states  []*state
	lengths []int
}

func (p *plan) length() int { return p.lengths[len(p.tasks)] }

// A trial is a plan that has been edited, and is being played and mended.
type trial struct {
	*router
	random *rand.Rand
	base   plan // what it was edited from
	tasks  []task
	// The first head tasks and the last tail tasks are as in the base.
	head, tail int
	done       int // how many tasks have been played
	// states and lengths are as in a plan, from after the head to done.
	states  []*state
	lengths []int
	rest    []int // for each task up to the tail, an estimate of the commands from there on

	limit   int    // the greatest length that is of use
	hope    int    // by how much the tail may turn out shorter than it was
	repairs int    // how many more flaws may be mended
	how     manner // of the walks before the tail
	banned  *op    // a repair may not bring it back
	spare   []task
}

// begin starts a trial that is the same as the base.
func (t *trial) begin() {
	t.tasks = append(t.tasks[:0], t.base.tasks...)
	t.head, t.tail, t.done = len(t.tasks), len(t.tasks), len(t.tasks)
	t.work += 5 + len(t.tasks)/8
}

// before returns the state before a task that has been played, or before the next.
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

// replace puts tasks in the place of those from i up to j.
func (t *trial) replace(i, j int, tasks ...task) {
	t.head, t.done, t.tail = min(t.head, i), min(t.done, i), min(t.tail, len(t.tasks)-j)
	t.tasks = slices.Replace(t.tasks, i, j, tasks...)
}

// move takes out the task at i, and puts it before the one that was at j.
func (t *trial) move(i, j int) {
	k := t.tasks[i]
	t.replace(i, i+1)
	if j > i {
		j--
	}
	t.replace(j, j, k)
}

// inBase returns the index in the base of a task in the tail.
func (t *trial) inBase(i int) int { return i + len(t.base.tasks) - len(t.tasks) }

// estimate fills in t.rest, with the walks up to the tail as if every door were open.
func (t *trial) estimate() {
	end := min(len(t.tasks), max(t.done, len(t.tasks)-t.tail)+1)
	for end < len(t.tasks) && t.tasks[end-1].floats {
		end++
	}
	t.rest = slices.Grow(t.rest[:0], end+1)[:end+1]
	at := t.before(t.done).at
	for i := t.done; i < end; i++ {
		k := &t.tasks[i]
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
	length := t.lengthBefore(t.done)
	if t.done < len(t.rest) {
		return length+t.rest[t.done] > t.limit+t.hope
	}
	return length+t.base.length()-t.base.lengths[t.inBase(t.done)] > t.limit+t.hope
}

// hasRejoined reports whether the rest of the trial must go just as the base did.
func (t *trial) hasRejoined() bool {
	if len(t.tasks)-t.done > t.tail {
		return false
	}
	s, old := t.before(t.done), t.base.states[t.inBase(t.done)]
	return s.hash == old.hash && s.at == old.at
}

// play plays and mends the trial, and reports whether it wins within its limit.
func (t *trial) play() bool {
	t.estimate()
	for t.done < len(t.tasks) && !t.hasRejoined() {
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

// length returns the length of a trial that has been played.
func (t *trial) length() int {
	return t.lengthBefore(t.done) + t.base.length() - t.base.lengths[t.inBase(t.done)]
}

// An outcome is what came of an attempt at the next task.
type outcome int8

const (
	stepped outcome = iota
	mended          // the tasks have been changed, so that play must go on from t.done
	failed
)

// step tries the next task.
func (t *trial) step() outcome {
	i := t.done
	for len(t.states) <= i+1 {
		t.states, t.lengths = append(t.states, &state{}), append(t.lengths, 0)
	}
	k, from, s := &t.tasks[i], t.before(i), t.states[i+1]
	t.work += 12 + from.bytes()/128
	if k.floats {
		k.room = from.at
	}
	if k.op.kind == takes && !t.locate(k, from) {
		t.replace(i, i+1)
		return mended
	}
	// With rules that follow each move, the walk can change what the task needs.
	if len(t.afterGo) == 0 && !t.allows(from, k) {
		return t.mendTask(from)
	}
	s.copyFrom(from)
	if result := t.walk(s, k); result != stepped {
		return result
	}
	if len(t.afterGo) > 0 && !t.allows(s, k) {
		return t.mendTask(s)
	}
	t.do(s, k.op)
	if !s.holds(t.alive, s.at) {
		return t.mend(s, t.alive, s.at)
	}
	t.lengths[i+1] = t.lengthBefore(i) + len(k.route.edges) + 1
	return stepped
}

func (t *trial) allows(s *state, k *task) bool {
	return s.holds(k.op.when, k.room) && (k.op.kind != takes || s.load+t.level.Weight(k.op.item) <= t.level.Capacity)
}

// locate sends a take to the nearest place where its item lies, unless it lies in the task's room.
func (t *trial) locate(k *task, s *state) (found bool) {
	if s.lyingIn(k.room, k.op.item) > 0 {
		return true
	}
	nearest := far
	for _, p := range s.spots(k.op.item) {
		if d := t.distance(s.at, p.room); d < nearest {
			nearest, k.room = d, p.room
		}
	}
	return nearest < far
}

// walk takes the player to the next task's room.
func (t *trial) walk(s *state, k *task) outcome {
	k.route = t.route(s, s.at, k.room, careful)
	if t.hasTolls && (!k.route.found || t.how == bold && len(t.tasks)-t.done >= t.tail) {
		if other := t.route(s, s.at, k.room, bold); other.found && (!k.route.found || len(other.edges) < len(k.route.edges)) {
			return t.payToll(s, other)
		}
	}
	if !k.route.found {
		return t.mendWalk(s)
	}
	if len(t.afterGo) == 0 {
		s.at = k.room
		return stepped
	}
	var last task
	for _, e := range k.route.edges {
		t.work += 4 + 3*len(t.afterGo)
		if !s.holds(e.quiet, s.at) {
			return t.addStop(last) // the walk so far has shut this door, so the rest is another walk
		}
		last = newTask(e.op, s.at)
		t.arrive(s, e.to)
		if !s.holds(t.alive, s.at) {
			return t.mend(s, t.alive, s.at)
		}
	}
	return stepped
}

// payToll makes a task of the first edge of a route that changes more than the room.
func (t *trial) payToll(s *state, r *route) outcome {
	at := s.at
	for _, e := range r.edges {
		if !s.holds(e.quiet, at) {
			return t.addStop(newTask(e.op, at))
		}
		at = e.to
	}
	return failed
}

// addStop puts a task on the way to the next.
func (t *trial) addStop(k task) outcome {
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
	played := make([]*state, 0, 64)
	if done > head {
		played = append(played, t.states[head+1:done+1]...)
		b.lengths = slices.Replace(b.lengths, head+1, rejoin+1, t.lengths[head+1:done+1]...)
	} else {
		b.lengths = slices.Delete(b.lengths, head+1, rejoin+1)
	}
	for i := head + 1; i <= done; i++ {
		if i <= rejoin {
			t.states[i] = b.states[i]
		} else {
			t.states[i] = &state{}
		}
	}
	b.states = slices.Replace(b.states, head+1, rejoin+1, played...)
	copy(t.tasks[done:], b.tasks[rejoin:]) // an earlier attempt may have changed their walks
	b.tasks, t.tasks = t.tasks, b.tasks
	t.work += 10 + len(b.tasks)/4
}
