package region

import (
	"cmp"
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/task"
)

// A relaxedPlan is a win in an exploration, found by working back from the goal through
// whatever came first. It proves nothing; its length is the FF heuristic, and
// its ops are preferred (Hoffmann and Nebel, JAIR 14, 2001).
type relaxedPlan struct {
	*exploration
	picked []bool // by time
	spent  []int  // by item
	ops    bitset.Set[opID]
	drops  []task.Stock
	// length counts its commands, walks aside.
	length int
}

func newRelaxedPlan(r *exploration) *relaxedPlan {
	return &relaxedPlan{exploration: r, spent: make([]int, len(r.class)), ops: r.newOps()}
}

// extract reads off the win that the exploration has found.
func (k *relaxedPlan) extract() {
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

func (k *relaxedPlan) support(u use) {
	k.ops.Add(u.op.id)
	// What is pooled costs nothing to take, or the search would shy away from leaving a pile.
	if u.op.role != walking && (u.op.role != taking || k.class[u.op.item] != pooled) {
		k.length++
	}
	k.room = u.room
	if u.room != nowhere {
		k.picked[k.enteredAt[u.room]] = true
	}
	if u.op.role == taking && k.s.Count(u.room, u.op.item) == 0 {
		k.picked[k.putAt(u.room, u.op.item)] = true
	}
	k.meet(u.op.when)
	for _, h := range u.op.spends {
		k.spent[h.Item] += h.Count
		if !k.confined.Has(h.Item) {
			k.gather(h.Item, k.spent[h.Item])
		}
	}
}

// meet picks the earliest things that make a formula hold.
func (k *relaxedPlan) meet(f *task.Formula) {
	switch {
	case f.Kind == task.Quorum:
		args := f.Args
		if !f.IsConjunction() {
			args = slices.SortedStableFunc(slices.Values(args), func(a, b *task.Formula) int { return cmp.Compare(k.timeOf(a), k.timeOf(b)) })
		}
		for _, arg := range args[:f.N] {
			k.meet(arg)
		}
	case f.IsHeld() && !f.Negated && k.confined.Has(f.Item) && k.room != nowhere:
		k.picked[k.origin[task.Stock{Room: k.room, Item: f.Item}]] = true
	case k.Passes(k.s, f):
	case f.Kind == task.IsSet:
		k.picked[k.timeOf(f)] = true
	case f.IsLying() && !f.Negated && k.putAt(f.Place, f.Item) == k.timeOf(f):
		k.picked[k.timeOf(f)] = true
	case f.Kind == task.Count && !f.Negated:
		if f.IsLying() && k.confined.Has(f.Item) {
			k.picked[k.origin[task.Stock{Room: f.Place, Item: f.Item}]] = true
		} else {
			k.gather(f.Item, f.N)
		}
		if f.IsLying() && !slices.Contains(k.drops, task.Stock{Room: f.Place, Item: f.Item, Count: 1}) {
			k.picked[k.enteredAt[f.Place]] = true
			k.drops = append(k.drops, task.Stock{Room: f.Place, Item: f.Item, Count: 1})
			k.length++
		}
	}
}

// gather picks the first sources of an item, until there are n.
func (k *relaxedPlan) gather(item task.Item, n int) {
	have := int(k.s.Held[item])
	for _, src := range k.sources[item] {
		if have < n {
			k.picked[src.time], have = true, src.total
		}
	}
}

// timeOf returns when a formula could first hold, or notYet.
func (k *relaxedPlan) timeOf(f *task.Formula) int32 {
	switch {
	case f.Kind == task.Quorum:
		times := make([]int32, 0, 8)
		for _, arg := range f.Args {
			times = append(times, k.timeOf(arg))
		}
		slices.Sort(times)
		return times[f.N-1]
	case !k.isPossible(f):
		return notYet
	case f.IsHeld() && !f.Negated && k.confined.Has(f.Item) && k.room != nowhere:
		return k.origin[task.Stock{Room: k.room, Item: f.Item}]
	case k.Passes(k.s, f):
		return 0
	case f.Kind == task.IsSet:
		return either(f.Negated, k.clearedAt, k.setAt)[f.Flag]
	case f.Kind != task.Count || f.Negated:
		return 0
	case f.IsLying() && !k.canBeLaidOut(f):
		return k.putAt(f.Place, f.Item)
	}
	time, need := int32(0), f.N
	if f.IsLying() {
		time, need = k.enteredAt[f.Place], f.N-k.s.Count(f.Place, f.Item)
	}
	if i := slices.IndexFunc(k.sources[f.Item], func(src source) bool { return src.total >= need }); int(k.s.Held[f.Item]) < need {
		time = max(time, k.sources[f.Item][i].time)
	}
	if f.IsLying() {
		return min(time, k.putAt(f.Place, f.Item))
	}
	return time
}
