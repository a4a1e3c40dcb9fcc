package shorten

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// An edit changes a trial at random, and reports whether it found a change to make.
type edit func(*trial) bool

func times(n int, e edit) []edit { return slices.Repeat([]edit{e}, n) }

// lots has each edit as many times as it is likely to be drawn.
var lots = slices.Concat(
	times(30, (*trial).exchange), times(15, (*trial).shift), times(6, (*trial).reverse), // reorder
	times(12, (*trial).remove), times(5, (*trial).ruin), times(4, (*trial).replan), // leave out
	times(5, (*trial).substitute), times(5, (*trial).relocate), // do elsewhere
	times(4, (*trial).shortcut), times(2, (*trial).add), // do more
)

// laterGain is how many commands an edit may hope to save beyond the stops that it changes, if it adds or removes a step.
const laterGain = 10

// edit begins a trial with one edit, and reports whether it found one to make.
func (t *trial) edit() bool {
	t.begin()
	t.hope, t.repairs, t.banned, t.how = 2, 1+t.random.IntN(6), nil, manner(t.random.IntN(2))
	return len(t.stops) > 1 && lots[t.random.IntN(len(lots))](t)
}

// anyStop returns the index of a stop other than the goal.
func (t *trial) anyStop() int { return t.random.IntN(len(t.stops) - 1) }

// span returns a number of stops, more often a small one.
func (t *trial) span() int { return 1 + t.random.IntN(2<<t.random.IntN(6)) }

// join returns about how many more steps the walk to the base's stop j would take from where stop i begins.
func (t *trial) join(i, j int) int {
	k := &t.base.stops[j]
	return t.distance(t.base.states[i].At, k.room) - len(k.route.edges)
}

// slack returns how much longer than the base the trial may be.
func (t *trial) slack() int { return t.limit - t.base.length() }

// tries is how often an edit draws its places, until they look no worse than is allowed.
const tries = 40

// exchange swaps two stretches of stops that follow one another.
func (t *trial) exchange() bool {
	for range tries {
		i := t.anyStop()
		j := i + t.span()
		k := j + t.span()
		t.work += 5
		if k >= len(t.stops) || t.stops[i].route == stay && t.stops[j].route == stay && t.stops[k].route == stay && !t.chance(8) {
			continue
		}
		if t.join(i, j)+t.join(k, i)+t.join(j, k) <= t.slack() {
			t.spare = append(append(t.spare[:0], t.stops[j:k]...), t.stops[i:j]...)
			t.replace(i, k, t.spare...)
			return true
		}
	}
	return false
}

// shift moves one stop, or all those of one visit to a room, to where the player passes by at another time.
func (t *trial) shift() bool {
	i := t.anyStop()
	j := i + 1
	if t.chance(2) {
		for i > 0 && t.stops[i].route == stay {
			i--
		}
		for j < len(t.stops)-1 && t.stops[j].route == stay {
			j++
		}
	}
	saved := -t.join(i, j) + len(t.stops[i].route.edges)
	for range tries {
		to := i + t.random.IntN(2*horizon) - horizon
		if t.stops[i].floats {
			to = i + t.span()*(1-2*t.random.IntN(2))
		}
		if to < 0 || to >= len(t.stops) || to >= i && to <= j {
			continue
		}
		t.work += 3
		added := t.distance(t.base.states[to].At, t.stops[i].room) + t.join(j, to)
		if added-saved > t.slack() && !(t.stops[i].floats && j == i+1) {
			continue
		}
		t.spare = append(t.spare[:0], t.stops[i:j]...)
		t.replace(i, j)
		if to > i {
			to -= j - i
		}
		t.replace(to, to, t.spare...)
		return true
	}
	return false
}

// reverse makes a stretch of visits in the opposite order, with the stops of each as they were.
func (t *trial) reverse() bool {
	for range tries {
		i := t.anyStop()
		j := i + 1 + t.span()
		t.work += 4
		if j >= len(t.stops) || t.stops[i].route == stay || t.stops[j].route == stay {
			continue
		}
		ends := t.distance(t.base.states[i].At, t.stops[j-1].room) + t.distance(t.stops[i].room, t.stops[j].room)
		if ends-len(t.stops[i].route.edges)-len(t.stops[j].route.edges) > t.slack() {
			continue
		}
		t.spare = t.spare[:0]
		for start, end := j-1, j; start >= i; start-- {
			if t.stops[start].route != stay {
				t.spare, end = append(t.spare, t.stops[start:end]...), start
			}
		}
		t.replace(i, j, t.spare...)
		return true
	}
	return false
}

// remove leaves out one stop, for good.
func (t *trial) remove() bool {
	i := t.anyStop()
	t.banned = t.stops[i].op
	t.replace(i, i+1)
	if t.chance(4) {
		t.hope, t.repairs = t.hope+laterGain, 3*t.repairs
	}
	return true
}

// ruin leaves out a stretch of stops. Repairs bring back those that are needed, wherever they fit best.
// This is ruin and recreate (Schrimpf and others, Journal of Computational Physics 159, 2000).
func (t *trial) ruin() bool {
	i := t.anyStop()
	j := min(i+1+t.random.IntN(6), len(t.stops)-1)
	t.replace(i, j)
	t.repairs += 2 * (j - i)
	return true
}

// replan leaves out the takes and drops of one item over a stretch of stops, so that repairs plan its way anew.
func (t *trial) replan() bool {
	first := t.anyStop()
	o := t.stops[first].op
	if o.kind == usesRule {
		return false
	}
	for i := min(len(t.stops)-2, first+2*t.span()); i >= first; i-- {
		if other := t.stops[i].op; other.kind != usesRule && other.item == o.item {
			t.replace(i, i+1)
			t.repairs++
		}
	}
	return true
}

// substitute does a stop in another room, if it can be done there.
func (t *trial) substitute() bool {
	for range tries / 4 {
		i := t.random.IntN(len(t.stops))
		k := t.stops[i]
		if room := t.otherRoom(i); room != k.room || k.floats {
			t.replace(i, i+1, newStop(k.op, room))
			return true
		}
	}
	return false
}

// otherRoom returns a room for a stop of the base, or NoRoom for any.
func (t *trial) otherRoom(i int) task.Room {
	k := t.stops[i]
	t.work += 3
	switch {
	case k.op.kind == takes:
		spots := t.spots(t.base.states[i], k.op.item)
		return spots[t.random.IntN(len(spots))].Room
	case k.op.Rooms != nil:
		return k.op.Rooms[t.random.IntN(len(k.op.Rooms))]
	case !k.floats && t.chance(2) || i == len(t.stops)-1:
		return task.NoRoom
	}
	if edges := t.stops[i+t.random.IntN(2)].route.edges; len(edges) > 0 {
		return edges[t.random.IntN(len(edges))].To
	}
	return k.room
}

// relocate takes out a few stops in rooms near one another, and puts each back where it adds least.
func (t *trial) relocate() bool {
	centre := t.anyStop()
	room, radius := t.stops[centre].room, t.random.IntN(4)
	t.spare = t.spare[:0]
	for i := min(len(t.stops)-2, centre+horizon/2); i >= max(0, centre-horizon/2) && len(t.spare) < 8; i-- {
		if k := t.stops[i]; i == centre || !k.floats && t.distance(k.room, room) <= radius && t.chance(2) {
			t.spare = append(t.spare, k)
			t.replace(i, i+1)
		}
	}
	t.work += horizon
	t.repairs += 2 * len(t.spare)
	return true
}

// shortcut opens a door that would make one of the walks shorter.
func (t *trial) shortcut() bool {
	for range tries {
		i := t.random.IntN(len(t.stops))
		t.work += 2
		if excess := -t.join(i, i); excess > 1+t.random.IntN(10) {
			t.replace(i, i+1, t.stops[i])
			t.hope, t.repairs, t.how = excess+laterGain, t.repairs+3, bold
			return t.openDoor(t.before(i), t.stops[i].room, 1+t.random.IntN(excess)) || t.hasTolls
		}
	}
	return false
}

// add does something more on the way, which may open a door or free the bag.
func (t *trial) add() bool {
	i := t.random.IntN(len(t.stops))
	s := t.base.states[i]
	var k stop
	if len(s.Lying) > 0 && t.chance(2) {
		p := s.Lying[t.random.IntN(len(s.Lying))]
		k = newStop(t.takes[p.Item], p.Room)
	} else {
		flag := task.Flag(t.random.IntN(len(t.atoms)))
		ops := t.achievers[flag][index(!s.Flags.Has(flag))]
		if len(ops) == 0 {
			return false
		}
		k = newStop(ops[t.random.IntN(len(ops))], task.NoRoom)
		if k.op.Rooms != nil {
			k = newStop(k.op, k.op.Rooms[t.random.IntN(len(k.op.Rooms))])
		}
	}
	isSame := func(other stop) bool { return other.op == k.op && other.room == k.room }
	if k.op.kind == takes && k.floats || slices.ContainsFunc(t.stops[i:], isSame) {
		return false
	}
	t.replace(i, i+1, t.stops[i])
	at, cost := t.cheapest(k, max(0, i-horizon))
	t.replace(at, at, k)
	t.hope += cost + laterGain
	return cost < impossible
}
