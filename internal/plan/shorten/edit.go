package shorten

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// An edit changes a trial at random, and reports whether it found a change to make.
type edit struct {
	weight int // how often it is chosen
	apply  func(*trial) bool
}

var edits = []edit{
	{30, (*trial).exchange},
	{15, (*trial).shift},
	{6, (*trial).reverse},
	{12, (*trial).remove},
	{5, (*trial).ruin},
	{4, (*trial).replan},
	{5, (*trial).substitute},
	{5, (*trial).relocate},
	{4, (*trial).shortcut},
	{2, (*trial).add},
}

// laterGain is how many commands an edit may hope to save beyond the tasks that it changes, if it adds or removes a step.
const laterGain = 10

// edit begins a trial with one edit, and reports whether it found one to make.
func (t *trial) edit() bool {
	t.begin()
	t.hope, t.repairs, t.banned, t.how = 2, 1+t.random.IntN(6), nil, manner(t.random.IntN(2))
	total := 0
	for _, e := range edits {
		total += e.weight
	}
	choice := t.random.IntN(total)
	for _, e := range edits {
		if choice < e.weight {
			return len(t.tasks) > 1 && e.apply(t)
		}
		choice -= e.weight
	}
	return false
}

// anyTask returns the index of a task other than the goal.
func (t *trial) anyTask() int { return t.random.IntN(len(t.tasks) - 1) }

// span returns a number of tasks, more often a small one.
func (t *trial) span() int { return 1 + t.random.IntN(2<<t.random.IntN(6)) }

// join returns about how many more steps the walk to the base's task j would take from where task i begins.
func (t *trial) join(i, j int) int {
	k := &t.base.tasks[j]
	return t.distance(t.base.states[i].at, k.room) - len(k.route.edges)
}

// slack returns how much longer than the base the trial may be.
func (t *trial) slack() int { return t.limit - t.base.length() }

// tries is how often an edit draws its places, until they look no worse than is allowed.
const tries = 40

// exchange swaps two stretches of tasks that follow one another.
func (t *trial) exchange() bool {
	for range tries {
		i := t.anyTask()
		j := i + t.span()
		k := j + t.span()
		t.work += 5
		if k >= len(t.tasks) || t.tasks[i].route == stay && t.tasks[j].route == stay && t.tasks[k].route == stay && !t.chance(8) {
			continue
		}
		if t.join(i, j)+t.join(k, i)+t.join(j, k) <= t.slack() {
			t.spare = append(append(t.spare[:0], t.tasks[j:k]...), t.tasks[i:j]...)
			t.replace(i, k, t.spare...)
			return true
		}
	}
	return false
}

// shift moves one task, or all those of one visit to a room, to where the player passes by at another time.
func (t *trial) shift() bool {
	i := t.anyTask()
	j := i + 1
	if t.chance(2) {
		for i > 0 && t.tasks[i].route == stay {
			i--
		}
		for j < len(t.tasks)-1 && t.tasks[j].route == stay {
			j++
		}
	}
	saved := -t.join(i, j) + len(t.tasks[i].route.edges)
	for range tries {
		to := i + t.random.IntN(2*horizon) - horizon
		if t.tasks[i].floats {
			to = i + t.span()*(1-2*t.random.IntN(2))
		}
		if to < 0 || to >= len(t.tasks) || to >= i && to <= j {
			continue
		}
		t.work += 3
		added := t.distance(t.base.states[to].at, t.tasks[i].room) + t.join(j, to)
		if added-saved > t.slack() && !(t.tasks[i].floats && j == i+1) {
			continue
		}
		t.spare = append(t.spare[:0], t.tasks[i:j]...)
		t.replace(i, j)
		if to > i {
			to -= j - i
		}
		t.replace(to, to, t.spare...)
		return true
	}
	return false
}

// reverse makes a stretch of visits in the opposite order, with the tasks of each as they were.
func (t *trial) reverse() bool {
	for range tries {
		i := t.anyTask()
		j := i + 1 + t.span()
		t.work += 4
		if j >= len(t.tasks) || t.tasks[i].route == stay || t.tasks[j].route == stay {
			continue
		}
		ends := t.distance(t.base.states[i].at, t.tasks[j-1].room) + t.distance(t.tasks[i].room, t.tasks[j].room)
		if ends-len(t.tasks[i].route.edges)-len(t.tasks[j].route.edges) > t.slack() {
			continue
		}
		t.spare = t.spare[:0]
		for start, end := j-1, j; start >= i; start-- {
			if t.tasks[start].route != stay {
				t.spare, end = append(t.spare, t.tasks[start:end]...), start
			}
		}
		t.replace(i, j, t.spare...)
		return true
	}
	return false
}

// remove leaves out one task, for good.
func (t *trial) remove() bool {
	i := t.anyTask()
	t.banned = t.tasks[i].op
	t.replace(i, i+1)
	if t.chance(4) {
		t.hope, t.repairs = t.hope+laterGain, 3*t.repairs
	}
	return true
}

// ruin leaves out a stretch of tasks. Repairs bring back those that are needed, wherever they fit best.
func (t *trial) ruin() bool {
	i := t.anyTask()
	j := min(i+1+t.random.IntN(6), len(t.tasks)-1)
	t.replace(i, j)
	t.repairs += 2 * (j - i)
	return true
}

// replan leaves out the takes and drops of one item over a stretch of tasks, so that repairs plan its way anew.
func (t *trial) replan() bool {
	first := t.anyTask()
	o := t.tasks[first].op
	if o.kind == usesRule {
		return false
	}
	for i := min(len(t.tasks)-2, first+2*t.span()); i >= first; i-- {
		if other := t.tasks[i].op; other.kind != usesRule && other.item == o.item {
			t.replace(i, i+1)
			t.repairs++
		}
	}
	return true
}

// substitute does a task in another room, if it can be done there.
func (t *trial) substitute() bool {
	for range tries / 4 {
		i := t.random.IntN(len(t.tasks))
		k := t.tasks[i]
		if room := t.otherRoom(i); room != k.room || k.floats {
			t.replace(i, i+1, newTask(k.op, room))
			return true
		}
	}
	return false
}

// otherRoom returns a room for a task of the base, or NoRoom for any.
func (t *trial) otherRoom(i int) adventure.Room {
	k := t.tasks[i]
	t.work += 3
	switch {
	case k.op.kind == takes:
		spots := t.base.states[i].spots(k.op.item)
		return spots[t.random.IntN(len(spots))].room
	case k.op.rooms != nil:
		return k.op.rooms[t.random.IntN(len(k.op.rooms))]
	case !k.floats && t.chance(2) || i == len(t.tasks)-1:
		return adventure.NoRoom
	}
	if edges := t.tasks[i+t.random.IntN(2)].route.edges; len(edges) > 0 {
		return edges[t.random.IntN(len(edges))].to
	}
	return k.room
}

// relocate takes out a few tasks in rooms near one another, and puts each back where it adds least.
func (t *trial) relocate() bool {
	centre := t.anyTask()
	room, radius := t.tasks[centre].room, t.random.IntN(4)
	t.spare = t.spare[:0]
	for i := min(len(t.tasks)-2, centre+horizon/2); i >= max(0, centre-horizon/2) && len(t.spare) < 8; i-- {
		if k := t.tasks[i]; i == centre || !k.floats && t.distance(k.room, room) <= radius && t.chance(2) {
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
		i := t.random.IntN(len(t.tasks))
		t.work += 2
		if excess := -t.join(i, i); excess > 1+t.random.IntN(10) {
			t.replace(i, i+1, t.tasks[i])
			t.hope, t.repairs, t.how = excess+laterGain, t.repairs+3, bold
			return t.openDoor(t.before(i), t.tasks[i].room, 1+t.random.IntN(excess)) || t.hasTolls
		}
	}
	return false
}

// add does something more on the way, which may open a door or free the bag.
func (t *trial) add() bool {
	i := t.random.IntN(len(t.tasks))
	s := t.base.states[i]
	var k task
	if len(s.lying) > 0 && t.chance(2) {
		p := s.lying[t.random.IntN(len(s.lying))]
		k = newTask(t.takes[p.item], p.room)
	} else if id := t.random.IntN(len(t.atoms) + 1); id < len(t.atoms) {
		ops := t.achievers[id][index(!s.bits.has(int32(id)))]
		if len(ops) == 0 {
			return false
		}
		k = newTask(ops[t.random.IntN(len(ops))], adventure.NoRoom)
		if k.op.rooms != nil {
			k = newTask(k.op, k.op.rooms[t.random.IntN(len(k.op.rooms))])
		}
	}
	isSame := func(other task) bool { return other.op == k.op && other.room == k.room }
	if k.op == nil || k.op.kind == takes && k.floats || slices.ContainsFunc(t.tasks[i:], isSame) {
		return false
	}
	t.replace(i, i+1, t.tasks[i])
	at, cost := t.cheapest(k, max(0, i-horizon))
	t.replace(at, at, k)
	t.hope += cost + laterGain
	return cost < impossible
}
