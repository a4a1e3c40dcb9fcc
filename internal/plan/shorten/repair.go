package shorten

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A task that cannot be done is a flaw in a trial. It is mended by changing
// the tasks round it in one of the ways that could help, chosen partly at random.

const (
	impossible = 1 << 12 // as a cost
	horizon    = 120     // how many tasks away a repair or an edit may reach
)

// chance reports true one time in n.
func (t *trial) chance(n int) bool { return t.random.IntN(n) == 0 }

// mendTask mends the next task, which a state does not allow.
func (t *trial) mendTask(s *state) outcome {
	k := t.tasks[t.done]
	if s.holds(k.op.when, k.room) {
		return t.spend(t.makeRoom)
	}
	// A drop that was only to make room has done so already.
	if k.op.kind == drops && k.floats && s.held[k.op.item] == 0 {
		t.replace(t.done, t.done+1)
		return mended
	}
	if k.op.kind != ends && t.chance(t.oddsOfKeeping(k.op)) {
		return t.spend(t.giveUp)
	}
	return t.mend(s, k.op.when, k.room)
}

// oddsOfKeeping returns n if an op that fails is to be given up one time in n.
func (t *trial) oddsOfKeeping(o *op) int {
	if t.banned != nil || o.kind == drops {
		return 2
	}
	return 6
}

// spend makes a repair, if the trial has one left.
func (t *trial) spend(repair func() bool) outcome {
	t.repairs--
	if t.repairs < 0 || !repair() {
		return failed
	}
	return mended
}

// giveUp removes the next task. If it was needed, that will show as another flaw.
func (t *trial) giveUp() bool {
	t.replace(t.done, t.done+1)
	return true
}

// mendWalk mends the next task, to whose room there is no walk.
func (t *trial) mendWalk(s *state) outcome {
	k := t.tasks[t.done]
	return t.spend(func() bool {
		if k.op.kind != ends && t.chance(t.oddsOfKeeping(k.op)) {
			return t.giveUp()
		}
		return t.openDoor(s, k.room, 4+t.random.IntN(24))
	})
}

// openDoor sets about opening a door on the way to a room. The way is chosen as if each thing that it lacks took so many commands.
func (t *trial) openDoor(s *state, to adventure.Room, price int) bool {
	door, ok := t.firstShut(s, to, func(door shutDoor) int {
		t.work += 6
		return min(impossible, price*t.lack(s, door.open, door.from))
	})
	return ok && t.achieve(t.pick(s, door.open, door.from), door.from)
}

// mend sets about making a formula hold in a room, by the time of the next task.
func (t *trial) mend(s *state, f *formula, room adventure.Room) outcome {
	return t.spend(func() bool { return t.lack(s, f, room) < impossible && t.achieve(t.pick(s, f, room), room) })
}

// lack returns about how many tests must change for a formula to hold, or at least [impossible].
func (t *trial) lack(s *state, f *formula, room adventure.Room) int {
	if f.kind != isAtLeast {
		switch {
		case s.holds(f, room):
			return 0
		case f.kind == isAt || f.kind == isAtom && !t.canAchieve(f.literal):
			return impossible
		}
		return 1
	}
	sum, least, met := 0, impossible, 0
	for _, arg := range f.args {
		own := t.lack(s, arg, room)
		sum += own
		if own == 0 {
			met++
		} else {
			least = min(least, own)
		}
	}
	switch {
	case met >= f.need:
		return 0
	case f.need == len(f.args):
		return min(sum, impossible)
	}
	return min((f.need-met)*least, impossible)
}

func (t *trial) canAchieve(l literal) bool {
	if a := &t.atoms[l.atom]; a.item < 0 {
		return !l.want && a.place == adventure.Inventory
	}
	ops := t.achievers[l.atom][index(l.want)]
	return len(ops) > 1 || len(ops) == 1 && ops[0] != t.banned
}

// pick returns a test that keeps a formula from holding, from one of its cheaper alternatives.
func (t *trial) pick(s *state, f *formula, room adventure.Room) *formula {
	for f.kind == isAtLeast && len(f.args) > 0 {
		best, least := f.args[0], 4*impossible
		for _, arg := range f.args {
			if lack := t.lack(s, arg, room); lack > 0 {
				if cost := 2*lack + t.random.IntN(4); cost < least {
					best, least = arg, cost
				}
			}
		}
		t.work += 2 * len(f.args)
		f = best
	}
	return f
}

// achieve changes the tasks so that a test may hold by the time of the next one, in a room.
func (t *trial) achieve(test *formula, room adventure.Room) bool {
	if test.kind == isLyingNow && test.item >= 0 {
		o := t.takes[test.item]
		if test.want {
			o = t.drops[test.item]
		}
		t.replace(t.done, t.done, newTask(o, max(room, test.room)))
		return true
	}
	if test.kind != isAtom {
		return false
	}
	a := t.atoms[test.atom]
	if a.item < 0 {
		return !test.want && a.place == adventure.Inventory && t.makeRoom()
	}
	ops := t.achievers[test.atom][index(test.want)]
	first := t.sinceTrue(test.literal)
	if first > 0 && t.before(first-1).bits.has(test.atom) == test.want && t.chance(3) {
		return t.undo(first - 1)
	}
	if a.place == adventure.Inventory && !test.want {
		first = max(first, t.sinceUsed(a.item))
	}
	later := t.findLater(ops, a)
	switch {
	case later < 0 || t.chance(8):
		return t.insertBest(ops, a, first, room)
	case t.chance(2) && t.tasks[t.done].op.kind != ends:
		t.move(t.done, t.cheapestLater(t.tasks[t.done], later+1))
		return true
	}
	k := t.tasks[later]
	at, cost := t.cheapest(k, first)
	t.move(later, at)
	return cost < impossible
}

// undo removes a task that has made a test false, or puts it off until after the next.
func (t *trial) undo(i int) bool {
	if t.chance(2) || t.done == len(t.tasks)-1 {
		t.replace(i, i+1)
	} else {
		t.move(i, t.cheapestLater(t.tasks[i], t.done+1))
	}
	return true
}

// sinceTrue returns the first task before which a literal was false, and has been since.
func (t *trial) sinceTrue(l literal) int {
	i := t.done
	for i > max(0, t.done-horizon) && t.before(i-1).bits.has(l.atom) != l.want {
		i--
	}
	t.work += (t.done - i) / 2
	return i
}

// sinceUsed returns the first task before which an item could have been dropped.
func (t *trial) sinceUsed(item adventure.Item) int {
	i := t.done
	for i > max(0, t.done-horizon) && t.before(i - 1).held[item] > 0 && !t.tasks[i-1].uses(item) {
		i--
	}
	t.work += t.done - i
	return i
}

// findLater returns the first task after the next that achieves an atom by one of some ops, or -1.
func (t *trial) findLater(ops []*op, a atom) int {
	for i := t.done + 1; i < min(len(t.tasks), t.done+horizon); i++ {
		if k := &t.tasks[i]; slices.Contains(ops, k.op) && (a.place < 0 || k.op.kind == usesRule || k.room == a.place) {
			t.work += (i - t.done) / 2
			return i
		}
	}
	t.work += horizon / 4
	return -1
}

// insertBest adds a task that achieves an atom by one of some ops, at the place from first on where that costs least.
// The room is where the atom is wanted.
func (t *trial) insertBest(ops []*op, a atom, first int, room adventure.Room) bool {
	var best task
	bestAt, least := 0, impossible
	consider := func(o *op, room adventure.Room) {
		k := newTask(o, room)
		if at, cost := t.cheapest(k, first); cost < least {
			best, bestAt, least = k, at, cost
		}
	}
	const most = 6 // of the ops, and of the rooms for each
	for _, o := range sample(t, ops, most) {
		switch {
		case o == t.banned:
		case o.kind != usesRule && a.place >= 0:
			consider(o, a.place)
		case o.kind == takes:
			for _, p := range sample(t, t.before(t.done).spots(o.item), most) {
				consider(o, p.room)
			}
		case o.kind == drops && t.chance(2):
			consider(o, room)
		case o.rooms == nil:
			consider(o, adventure.NoRoom)
		default:
			for _, room := range sample(t, o.rooms, most) {
				consider(o, room)
			}
		}
	}
	if least < impossible {
		t.replace(bestAt, bestAt, best)
	}
	return least < impossible
}

// sample returns a random stretch of a list, of at most some length.
func sample[T any](t *trial, list []T, most int) []T {
	if len(list) <= most {
		return list
	}
	start := min(max(0, t.random.IntN(len(list)+most)-most), len(list)-most)
	return list[start : start+most]
}

// nextRoom returns the room of the first task from i on that has one, or else NoRoom.
func (t *trial) nextRoom(i int) adventure.Room {
	for ; i < len(t.tasks); i++ {
		if !t.tasks[i].floats {
			return t.tasks[i].room
		}
	}
	return adventure.NoRoom
}

// detour returns the steps that a task would add between two rooms, if every door were open.
func (t *trial) detour(from adventure.Room, k *task, to adventure.Room) int {
	switch {
	case k.floats:
		return 0
	case to == adventure.NoRoom:
		return t.distance(from, k.room)
	}
	return t.distance(from, k.room) + t.distance(k.end(), to) - t.distance(from, to)
}

// cheapest returns the place for a task, from first up to the next task, where it adds about the fewest commands.
func (t *trial) cheapest(k task, first int) (best, least int) {
	const unready = 6 // the price of each thing that is lacking there
	best, least = t.done, impossible
	next, load := t.nextRoom(t.done), 0
	for i := t.done; i >= first; i-- {
		s := t.before(i)
		if !t.tasks[i].floats {
			next = t.tasks[i].room
		}
		load = max(load, s.load)
		cost := t.random.IntN(3)
		if k.op.kind == takes && load+t.level.Weight(k.op.item) > t.level.Capacity {
			cost += 2
		}
		t.work += 3
		if k.floats {
			k.room = s.at
		} else if cost+t.detour(s.at, &k, next) >= least {
			continue
		}
		if k.op.kind == takes && s.lyingIn(k.room, k.op.item) == 0 {
			continue
		}
		t.work += 4
		cost += unready * t.lack(s, k.op.when, k.room)
		if !k.floats && cost < least {
			cost += t.realDetour(s, &k, i, next)
		}
		if cost < least {
			best, least = i, cost
		}
	}
	return best, least
}

// realDetour is like detour, for the place before task i, but goes there by the doors that are open in a state.
func (t *trial) realDetour(s *state, k *task, i int, next adventure.Room) int {
	const shut = 30 // the price of opening a way
	steps := t.detour(s.at, k, next)
	there := t.route(s, s.at, k.room, manner(index(t.hasTolls)))
	if !there.found {
		return steps + shut
	}
	return steps + len(there.edges) - t.distance(s.at, k.room)
}

// cheapestLater is like cheapest for the places from first on, where the states are not known yet.
func (t *trial) cheapestLater(k task, first int) (best int) {
	first = min(first, len(t.tasks)-1)
	best, least := first, impossible
	for i := first; i < min(len(t.tasks), first+horizon/3) && !k.floats; i++ {
		if cost := t.detour(t.tasks[i-1].end(), &k, t.nextRoom(i)) + (i-first)/6 + t.random.IntN(2); cost < least {
			best, least = i, cost
		}
		t.work += 3
	}
	return best
}

// makeRoom has the player let go of something before the next task: what it costs least to be without.
func (t *trial) makeRoom() bool {
	s := t.before(t.done)
	best, least := parting{}, impossible
	for i, n := range s.held {
		item := adventure.Item(i)
		if n == 0 || t.drops[item].when.isNever() || slices.Contains(t.tasks[t.done].op.reads, item) && n == 1 {
			continue
		}
		p := t.partWith(item)
		if cost := p.cost + t.random.IntN(3); cost < least {
			best, least = p, cost
		}
	}
	if least == impossible {
		return false
	}
	if best.replaces >= 0 {
		t.replace(best.replaces, best.replaces+1)
	}
	t.replace(best.at, best.at, best.drop)
	return true
}

// A parting is a way to be without an item at the next task.
type parting struct {
	drop     task
	at       int // where it goes
	replaces int // a later drop, or -1
	cost     int
}

func (t *trial) partWith(item adventure.Item) parting {
	first, use := t.sinceUsed(item), t.done+1
	for use < len(t.tasks) && !t.tasks[use].uses(item) {
		use++
	}
	t.work += use - t.done
	p := parting{drop: newTask(t.drops[item], adventure.NoRoom), at: t.done, replaces: -1, cost: 1}
	if t.tasks[t.done].uses(item) {
		// The walk to the next task needs it, so it is left there.
		p.drop, first = newTask(t.drops[item], t.tasks[t.done].room), t.done
	}
	if use == len(t.tasks) {
		return p
	}
	k := t.tasks[use]
	if k.op == p.drop.op && !slices.Contains(k.route.reads, item) {
		if k.floats {
			p.replaces, p.cost = use, 0
			return p
		}
		if at, cost := t.cheapest(k, first); cost < 4 && first < t.done {
			return parting{k, at, use, cost - 1}
		}
	}
	// It must be fetched again, so it is best left where the player will pass.
	p.cost = impossible
	for i := t.done; i >= max(first, t.done-8); i-- {
		back := newTask(t.takes[item], t.before(i).at)
		if i == t.done && (!p.drop.floats || t.chance(2)) {
			back.room = t.tasks[i].room
		}
		for j := use; j > max(t.done, use-12); j-- {
			if cost := 2 + t.detour(t.tasks[j-1].end(), &back, t.tasks[j].room); cost < p.cost {
				p.drop.room, p.drop.floats, p.at, p.cost = back.room, back.room == t.before(i).at, i, cost
			}
			t.work += 2
		}
	}
	return p
}
