package shorten

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// A stop that cannot be done is a flaw in a trial. It is mended by changing
// the stops round it in one of the ways that could help, chosen partly at random.

const (
	impossible = 1 << 12 // as a cost
	horizon    = 120     // how many stops away a repair or an edit may reach
)

// chance reports true one time in n.
func (t *trial) chance(n int) bool { return t.random.IntN(n) == 0 }

// mendStop mends the next stop, which a state does not allow.
func (t *trial) mendStop(s *state) outcome {
	k := t.stops[t.done]
	if s.holds(k.op.when, k.room) {
		return t.spend(t.makeRoom)
	}
	// A drop that was only to make room has done so already.
	if k.op.kind == drops && k.floats && s.Held[k.op.item] == 0 {
		t.replace(t.done, t.done+1)
		return mended
	}
	return t.spend(func() bool { return t.givesUp() || t.mend(s, k.op.when, k.room) })
}

// spend makes a repair, if the trial has one left.
func (t *trial) spend(repair func() bool) outcome {
	t.repairs--
	if t.repairs < 0 || !repair() {
		return failed
	}
	return mended
}

// givesUp now and then removes the next stop, and reports whether it did. If the stop was needed, that will show as another flaw.
func (t *trial) givesUp() bool {
	o, odds := t.stops[t.done].op, 6
	if t.banned != nil || o.kind == drops {
		odds = 2
	}
	if o.kind == ends || !t.chance(odds) {
		return false
	}
	t.replace(t.done, t.done+1)
	return true
}

// mendWalk mends the next stop, to whose room there is no walk.
func (t *trial) mendWalk(s *state) outcome {
	return t.spend(func() bool { return t.givesUp() || t.openDoor(s, t.stops[t.done].room, 4+t.random.IntN(24)) })
}

// mendLoss mends the next stop, at which or on the way to which the level is lost.
func (t *trial) mendLoss(s *state) outcome {
	return t.spend(func() bool { return t.mend(s, t.alive, s.At) })
}

// openDoor sets about opening a door on the way to a room. The way is chosen as if each thing that it lacks took so many commands.
func (t *trial) openDoor(s *state, to task.Room, price int) bool {
	door, ok := t.firstShut(s, to, func(door shutDoor) int {
		t.work += 6
		return min(impossible, price*t.lack(s, door.open, door.from))
	})
	return ok && t.achieve(t.pick(s, door.open, door.from), door.from)
}

// mend sets about making a formula hold in a room, by the time of the next stop.
func (t *trial) mend(s *state, f *task.Formula, room task.Room) bool {
	return t.lack(s, f, room) < impossible && t.achieve(t.pick(s, f, room), room)
}

// lack returns about how many tests must change for a formula to hold, or at least [impossible].
func (t *trial) lack(s *state, f *task.Formula, room task.Room) int {
	if f.Kind != task.Quorum {
		switch {
		case s.holds(f, room):
			return 0
		case f.Kind == task.At || f.Kind == task.IsSet && !t.canAchieve(f):
			return impossible
		}
		return 1
	}
	sum, least, met := 0, impossible, 0
	for _, arg := range f.Args {
		own := t.lack(s, arg, room)
		sum += own
		if own == 0 {
			met++
		} else {
			least = min(least, own)
		}
	}
	switch {
	case met >= f.N:
		return 0
	case f.N == len(f.Args):
		return min(sum, impossible)
	}
	return min((f.N-met)*least, impossible)
}

func (t *trial) canAchieve(test *task.Formula) bool {
	if a := t.atoms[test.Flag]; isTotal(a) {
		return test.Negated && a.Place == task.Inventory
	}
	ops := t.achievers[test.Flag][index(!test.Negated)]
	return len(ops) > 1 || len(ops) == 1 && ops[0] != t.banned
}

// pick returns a test that keeps a formula from holding, from one of its cheaper alternatives.
func (t *trial) pick(s *state, f *task.Formula, room task.Room) *task.Formula {
	for len(f.Args) > 0 {
		best, least := f.Args[0], 4*impossible
		for _, arg := range f.Args {
			if lack := t.lack(s, arg, room); lack > 0 {
				if cost := 2*lack + t.random.IntN(4); cost < least {
					best, least = arg, cost
				}
			}
		}
		t.work += 2 * len(f.Args)
		f = best
	}
	return f
}

// achieve changes the stops so that a test may hold by the time of the next one, in a room.
func (t *trial) achieve(test *task.Formula, room task.Room) bool {
	if test.IsLying() {
		o := t.drops[test.Item]
		if test.Negated {
			o = t.takes[test.Item]
		}
		t.replace(t.done, t.done, newStop(o, room))
		return true
	}
	if test.Kind != task.IsSet {
		return false
	}
	a := t.atoms[test.Flag]
	if isTotal(a) {
		return t.canAchieve(test) && t.makeRoom()
	}
	ops, first := t.achievers[test.Flag][index(!test.Negated)], t.sinceTrue(test)
	if first > 0 && t.before(first-1).Flags.Has(test.Flag) != test.Negated && t.chance(3) {
		return t.undo(first - 1)
	}
	if a.IsHeld() && test.Negated {
		first = max(first, t.sinceUsed(a.Item))
	}
	later := t.findLater(ops, a)
	switch {
	case later < 0 || t.chance(8):
		return t.insertBest(ops, a, first, room)
	case t.chance(2) && t.stops[t.done].op.kind != ends:
		t.move(t.done, t.cheapestLater(t.stops[t.done], later+1))
		return true
	}
	k := t.stops[later]
	at, cost := t.cheapest(k, first)
	t.move(later, at)
	return cost < impossible
}

// undo removes a stop that has made a test false, or puts it off until after the next.
func (t *trial) undo(i int) bool {
	if t.chance(2) || t.done == len(t.stops)-1 {
		t.replace(i, i+1)
	} else {
		t.move(i, t.cheapestLater(t.stops[i], t.done+1))
	}
	return true
}

// sinceTrue returns the first stop before which the test of a flag was false, and has been since.
func (t *trial) sinceTrue(test *task.Formula) int {
	i := t.done
	for i > max(0, t.done-horizon) && t.before(i-1).Flags.Has(test.Flag) == test.Negated {
		i--
	}
	t.work += (t.done - i) / 2
	return i
}

// sinceUsed returns the first stop before which an item could have been dropped.
func (t *trial) sinceUsed(item task.Item) int {
	i := t.done
	for i > max(0, t.done-horizon) && t.before(i - 1).Held[item] > 0 && !t.stops[i-1].uses(item) {
		i--
	}
	t.work += t.done - i
	return i
}

// findLater returns the first stop after the next that achieves an atom by one of some ops, or -1.
func (t *trial) findLater(ops []*op, a task.Test) int {
	for i := t.done + 1; i < min(len(t.stops), t.done+horizon); i++ {
		if k := &t.stops[i]; slices.Contains(ops, k.op) && (!a.IsLying() || k.op.kind == usesRule || k.room == a.Place) {
			t.work += (i - t.done) / 2
			return i
		}
	}
	t.work += horizon / 4
	return -1
}

// insertBest adds a stop that achieves an atom by one of some ops, at the place from first on where that costs least.
// The room is where the atom is wanted.
func (t *trial) insertBest(ops []*op, a task.Test, first int, room task.Room) bool {
	var best stop
	bestAt, least := 0, impossible
	consider := func(o *op, room task.Room) {
		k := newStop(o, room)
		if at, cost := t.cheapest(k, first); cost < least {
			best, bestAt, least = k, at, cost
		}
	}
	const most = 6 // of the ops, and of the rooms for each
	for _, o := range sample(t, ops, most) {
		switch {
		case o == t.banned:
		case o.kind != usesRule && a.IsLying():
			consider(o, a.Place)
		case o.kind == takes:
			for _, p := range sample(t, t.spots(t.before(t.done), o.item), most) {
				consider(o, p.Room)
			}
		case o.kind == drops && t.chance(2):
			consider(o, room)
		case o.Rooms == nil:
			consider(o, task.NoRoom)
		default:
			for _, room := range sample(t, o.Rooms, most) {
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

// nextRoom returns the room of the first stop from i on that has one, or else NoRoom.
func (t *trial) nextRoom(i int) task.Room {
	for ; i < len(t.stops); i++ {
		if !t.stops[i].floats {
			return t.stops[i].room
		}
	}
	return task.NoRoom
}

// detour returns the steps that a stop would add between two rooms, if every door were open.
func (t *trial) detour(from task.Room, k *stop, to task.Room) int {
	switch {
	case k.floats:
		return 0
	case to == task.NoRoom:
		return t.distance(from, k.room)
	}
	return t.distance(from, k.room) + t.distance(k.end(), to) - t.distance(from, to)
}

// cheapest returns the place for a stop, from first up to the next stop, where it adds about the fewest commands.
func (t *trial) cheapest(k stop, first int) (best, least int) {
	const unready = 6 // the price of each thing that is lacking there
	best, least = t.done, impossible
	next, load := t.nextRoom(t.done), 0
	for i := t.done; i >= first; i-- {
		s := t.before(i)
		if !t.stops[i].floats {
			next = t.stops[i].room
		}
		load = max(load, s.load)
		cost := t.random.IntN(3)
		if k.op.kind == takes && load+k.op.Growth > t.task.Capacity {
			cost += 2
		}
		t.work += 3
		if k.floats {
			k.room = s.At
		} else if cost+t.detour(s.At, &k, next) >= least {
			continue
		}
		if k.op.kind == takes && s.Count(k.room, k.op.item) == 0 {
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

// realDetour is like detour, for the place before stop i, but goes there by the doors that are open in a state.
func (t *trial) realDetour(s *state, k *stop, i int, next task.Room) int {
	const shut = 30 // the price of opening a way
	steps := t.detour(s.At, k, next)
	there := t.route(s, s.At, k.room, manner(index(t.hasTolls)))
	if !there.found {
		return steps + shut
	}
	return steps + len(there.edges) - t.distance(s.At, k.room)
}

// cheapestLater is like cheapest for the places from first on, where the states are not known yet.
func (t *trial) cheapestLater(k stop, first int) (best int) {
	first = min(first, len(t.stops)-1)
	best, least := first, impossible
	for i := first; i < min(len(t.stops), first+horizon/3) && !k.floats; i++ {
		if cost := t.detour(t.stops[i-1].end(), &k, t.nextRoom(i)) + (i-first)/6 + t.random.IntN(2); cost < least {
			best, least = i, cost
		}
		t.work += 3
	}
	return best
}

// makeRoom has the player let go of something before the next stop: what it costs least to be without.
func (t *trial) makeRoom() bool {
	s := t.before(t.done)
	best, least := parting{}, impossible
	for i, n := range s.Held {
		item := task.Item(i)
		if n == 0 || t.drops[item].when == task.Never || slices.Contains(t.stops[t.done].op.reads, item) && n == 1 {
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

// A parting is a way to be without an item at the next stop.
type parting struct {
	drop     stop
	at       int // where it goes
	replaces int // a later drop, or -1
	cost     int
}

func (t *trial) partWith(item task.Item) parting {
	first, use := t.sinceUsed(item), t.done+1
	for use < len(t.stops) && !t.stops[use].uses(item) {
		use++
	}
	t.work += use - t.done
	p := parting{drop: newStop(t.drops[item], task.NoRoom), at: t.done, replaces: -1, cost: 1}
	if t.stops[t.done].uses(item) {
		// The walk to the next stop needs it, so it is left there.
		p.drop, first = newStop(t.drops[item], t.stops[t.done].room), t.done
	}
	if use == len(t.stops) {
		return p
	}
	k := t.stops[use]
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
		back := newStop(t.takes[item], t.before(i).At)
		if i == t.done && (!p.drop.floats || t.chance(2)) {
			back.room = t.stops[i].room
		}
		for j := use; j > max(t.done, use-12); j-- {
			if cost := 2 + t.detour(t.stops[j-1].end(), &back, t.stops[j].room); cost < p.cost {
				p.drop.room, p.drop.floats, p.at, p.cost = back.room, back.room == t.before(i).At, i, cost
			}
			t.work += 2
		}
	}
	return p
}
