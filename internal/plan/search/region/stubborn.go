package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// Ops that compete for something, such as the doors that take one kind of key,
// form a group. Ops of different groups can never get in each other's way, so
// a search can often finish with one group before it turns to the next, and
// then its states add up where they would have multiplied. Each group is a stubborn set (Valmari, 1989).
type groups struct {
	// of has each op's group, or noGroup if it competes with a walk or the goal, or can be done without end.
	of      []int32
	members map[int32][]*op
}

const (
	noGroup = -1
	// mostGroups bounds the groups that are tried in one state.
	mostGroups = 8
)

func (v *view) findGroups() *groups {
	g := &groups{of: make([]int32, len(v.ops)), members: map[int32][]*op{}}
	for i := range g.of {
		g.of[i] = int32(i)
	}
	var root func(int32) int32
	root = func(i int32) int32 {
		if g.of[i] != i {
			g.of[i] = root(g.of[i])
		}
		return g.of[i]
	}
	join := func(ops []*op) {
		for _, o := range ops {
			g.of[root(int32(o.id))] = root(int32(ops[0].id))
		}
	}
	for flag, writers := range v.flagWriters {
		isOnce := slices.ContainsFunc(writers, func(o *op) bool { return o.once == task.Flag(flag) })
		if v.isContested(task.Flag(flag)) {
			join(slices.Concat(writers, v.flagReaders[flag]))
		} else if isOnce {
			join(writers)
		}
	}
	sharesBag := v.reads.countsThings()
	for i, writers := range v.itemWriters {
		item := task.Item(i)
		sharesBag = sharesBag || v.tight && v.class[item] == tracked && v.weight[item] > 0
		takers := slices.DeleteFunc(slices.Clone(writers), func(o *op) bool {
			return v.class[item] != tracked && task.CountIn(o.spends, item) == 0
		})
		if v.class[item] == tracked || len(takers) > 0 {
			join(slices.Concat(takers, v.itemReaders[item]))
		}
	}
	for _, o := range v.ops {
		g.members[root(int32(o.id))] = append(g.members[root(int32(o.id))], o)
	}
	for _, o := range v.ops {
		if sharesBag || !v.canBeGrouped(o) {
			delete(g.members, g.of[o.id])
		}
	}
	for i, group := range g.of {
		if g.members[group] == nil {
			g.of[i] = noGroup
		}
	}
	return g
}

func (v *view) isContested(flag task.Flag) bool {
	return v.isEverMade(flag, false) || v.reads.clear.Has(flag)
}

// canBeGrouped reports whether an op leaves the player in place, and can be done only so often.
func (v *view) canBeGrouped(o *op) bool {
	if o.role == taking {
		return v.class[o.item] == tracked && v.drops[o.item].isEmpty()
	}
	isFinite := func(h task.ItemCount) bool { return v.supply.Ever[h.Item] < task.Unlimited && o.usesUp(h.Item) }
	return o.role == acting && !o.moves() && !o.wins && (o.once != noFlag || slices.ContainsFunc(o.spends, isFinite))
}

// byGroup returns the first few groups among some uses, each with its own uses.
func (v *view) byGroup(uses []use) (found [][]use) {
	if v.groups == nil {
		v.groups = v.findGroups()
	}
	for _, u := range uses {
		group := v.groups.of[u.op.id]
		i := slices.IndexFunc(found, func(own []use) bool { return v.groups.of[own[0].op.id] == group })
		if i >= 0 {
			found[i] = append(found[i], u)
		} else if group != noGroup && len(found) < mostGroups {
			found = append(found, []use{u})
		}
	}
	return found
}

// without makes the exploration leave out a group. The function that it returns, called once the
// reach has spread, reports whether the group's uses were all of it that could have been done.
func (r *exploration) without(own []use) (wasAll func() bool) {
	group, isAll := r.groups.of[own[0].op.id], true
	r.admits = func(o *op) bool {
		if r.groups.of[o.id] != group {
			return true
		}
		isAll = isAll && slices.ContainsFunc(own, func(u use) bool { return u.op == o })
		return false
	}
	return func() bool {
		r.admits = nil
		for _, u := range own {
			if u.op.role == taking {
				// A take is one op wherever its item lies.
				isAll = isAll && !slices.ContainsFunc(r.untaken[u.op.item], func(p task.Stock) bool { return !slices.Contains(own, use{u.op, p.Room}) })
			}
		}
		return isAll
	}
}

// narrow returns the uses of which a win from a node makes one first, if it can tell; else all of them.
func (w *planSearch) narrow(n *node, uses []use) []use {
	if i := slices.IndexFunc(uses, func(u use) bool { return w.isPlainlyGood(n, u) }); i >= 0 {
		return uses[i : i+1]
	}
	for _, own := range w.byGroup(uses) {
		if len(own) == len(uses) {
			break
		}
		wasAll := w.explored.without(own)
		w.explored.from(w.budget, n.State, n.region.rooms)
		// Every win uses the group, and its first such use can be moved to the front.
		if wasAll() && w.explored.win == notYet && !slices.ContainsFunc(own, func(u use) bool { return w.carriesOtherwise(n, u.op) }) {
			return own
		}
	}
	return uses
}

// isPlainlyGood reports whether a use has become helpful since the node's region was grown.
func (w *planSearch) isPlainlyGood(n *node, u use) bool {
	return n.relevant.isWorthDoing(n.State, u.op) && (n.region.pooling || len(w.pool) == 0) &&
		!u.op.when.HasTest((*task.Formula).IsLying)
}

// carriesOtherwise reports whether doing an op now might leave other things to be carried than doing it later would.
func (w *planSearch) carriesOtherwise(n *node, o *op) bool {
	return len(w.pool) > 0 && !n.region.pooling || o.when.HasTest((*task.Formula).IsLying) ||
		slices.ContainsFunc(o.gives, func(h task.ItemCount) bool { return w.class[h.Item] == pooled }) ||
		slices.ContainsFunc(o.spends, func(h task.ItemCount) bool {
			return w.class[h.Item] == pooled && w.explored.have[h.Item] > int(n.Held[h.Item])
		})
}
