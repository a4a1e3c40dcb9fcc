package region

import (
	"cmp"
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A sketch is a win in a reach, found by working back from the goal through
// whatever came first. It proves nothing; it only tells the search what to try first.
type sketch struct {
	*reach
	picked []bool // by time
	spent  []int  // by item
	ops    bitset[opID]
	drops  []spot
	// length counts its commands, walks aside.
	length int
}

func newSketch(r *reach) *sketch {
	return &sketch{reach: r, spent: make([]int, len(r.class)), ops: r.newOps()}
}

// draw sketches the win that the reach has found.
func (k *sketch) draw() {
	k.picked = append(k.picked[:0], make([]bool, len(k.used)+1)...)
	k.drops, k.length = k.drops[:0], 0
	clear(k.spent)
	clear(k.ops)
	k.picked[k.win] = true
	// What a use needs came before it, so one pass from the last to the first picks them all.
	for time := k.win; time > 0; time-- {
		if k.picked[time] {
			k.support(k.used[time-1])
		}
	}
	k.room = nowhere
	k.budget.Spend(int(k.win) + 10*k.length)
}

func (k *sketch) support(u use) {
	k.ops.add(u.op.id)
	// What is pooled costs nothing to take, or the search would shy away from leaving a pile.
	if u.op.role != walking && (u.op.role != taking || k.class[u.op.item] != pooled) {
		k.length++
	}
	k.room = u.room
	if u.room != nowhere {
		k.picked[k.enteredAt[u.room]] = true
	}
	if u.op.role == taking && k.s.count(u.room, u.op.item) == 0 {
		k.picked[k.putAt(u.room, u.op.item)] = true
	}
	k.meet(u.op.when)
	for _, h := range u.op.spends {
		k.spent[h.item] += h.count
		if !k.confined.has(h.item) {
			k.gather(h.item, k.spent[h.item])
		}
	}
}

// meet picks the earliest things that make a formula hold.
func (k *sketch) meet(f *formula) {
	switch {
	case f.kind == atLeast:
		args := f.args
		if !f.isConjunction() {
			args = slices.SortedStableFunc(slices.Values(args), func(a, b *formula) int { return cmp.Compare(k.timeOf(a), k.timeOf(b)) })
		}
		for _, arg := range args[:f.n] {
			k.meet(arg)
		}
	case f.isHeld() && !f.negated && k.confined.has(f.item) && k.room != nowhere:
		k.picked[k.origin[spot{room: k.room, item: f.item}]] = true
	case k.passes(k.s, f):
	case f.kind == isSet:
		k.picked[k.timeOf(f)] = true
	case f.isLying() && !f.negated && k.putAt(f.place, f.item) == k.timeOf(f):
		k.picked[k.timeOf(f)] = true
	case f.kind == has && !f.negated:
		if f.isLying() && k.confined.has(f.item) {
			k.picked[k.origin[spot{room: f.place, item: f.item}]] = true
		} else {
			k.gather(f.item, f.n)
		}
		if f.isLying() && !slices.Contains(k.drops, spot{f.place, f.item, 1}) {
			k.picked[k.enteredAt[f.place]] = true
			k.drops = append(k.drops, spot{f.place, f.item, 1})
			k.length++
		}
	}
}

// gather picks the first sources of an item, until there are n.
func (k *sketch) gather(item adventure.Item, n int) {
	have := int(k.s.held[item])
	for _, src := range k.sources[item] {
		if have < n {
			k.picked[src.time], have = true, src.total
		}
	}
}

// timeOf returns when a formula could first hold, or notYet.
func (k *sketch) timeOf(f *formula) int32 {
	switch {
	case f.kind == atLeast:
		times := make([]int32, 0, 8)
		for _, arg := range f.args {
			times = append(times, k.timeOf(arg))
		}
		slices.Sort(times)
		return times[f.n-1]
	case !k.isPossible(f):
		return notYet
	case f.isHeld() && !f.negated && k.confined.has(f.item) && k.room != nowhere:
		return k.origin[spot{room: k.room, item: f.item}]
	case k.passes(k.s, f):
		return 0
	case f.kind == isSet:
		return either(f.negated, k.clearedAt, k.setAt)[f.flag]
	case f.kind != has || f.negated:
		return 0
	case f.isLying() && !k.canBeLaidOut(f):
		return k.putAt(f.place, f.item)
	}
	time, need := int32(0), f.n
	if f.isLying() {
		time, need = k.enteredAt[f.place], f.n-k.s.count(f.place, f.item)
	}
	if i := slices.IndexFunc(k.sources[f.item], func(src source) bool { return src.total >= need }); int(k.s.held[f.item]) < need {
		time = max(time, k.sources[f.item][i].time)
	}
	if f.isLying() {
		return min(time, k.putAt(f.place, f.item))
	}
	return time
}
