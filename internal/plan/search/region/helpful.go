package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// An op is helpful if any win from before it can still be had after it: a
// player who has done it plays that win, and skips the op when its turn comes.

// judge notes whether a live op is helpful.
func (x *relevanceAnalysis) judge(o *op) {
	if o.moves() || !x.writesWell(o) || slices.ContainsFunc(o.gives, func(h task.ItemCount) bool { return !x.givesWell(o, h) }) {
		return
	}
	if len(o.puts) > 0 && (x.wants.countsThings() || o.putsAny(x.wants.unlying.Has)) {
		return
	}
	isFinite := func(h task.ItemCount) bool { return x.have[h.Item] < task.Unlimited && o.usesUp(h.Item) }
	if len(o.spends)+len(o.puts) > 0 && o.once == noFlag && !slices.ContainsFunc(o.spends, isFinite) {
		return // it may be done without end, alone or as part of a cycle
	}
	isDear := false
	for _, h := range o.spends {
		switch {
		case x.class[h.Item] == tracked:
			return
		case x.user[h.Item] == o.family || x.isRefunded(o):
		case x.demand[h.Item] < task.Unlimited:
			isDear = true
		default:
			return
		}
	}
	x.helpful.Add(o.id)
	if isDear {
		x.dear.Add(o.id)
	}
}

// writesWell reports whether nothing can be the worse for the flags that an op sets and clears.
// If the op cannot be done again, nothing may undo them either, or it would have been better done later.
func (x *relevanceAnalysis) writesWell(o *op) bool {
	isSingleUse := o.once != noFlag || len(o.spends) > 0
	isUndone := func(flag task.Flag, set bool) bool {
		return isSingleUse && slices.ContainsFunc(x.flagWriters[flag], func(other *op) bool {
			return x.live.Has(other.id) && slices.Contains(other.sets, flag) != set
		})
	}
	for _, flag := range o.sets {
		if x.wants.clear.Has(flag) || x.wants.set.Has(flag) && isUndone(flag, true) {
			return false
		}
	}
	for _, flag := range o.clears {
		if x.wants.set.Has(flag) || x.wants.clear.Has(flag) && isUndone(flag, false) {
			return false
		}
	}
	return true
}

// givesWell reports whether getting an item now is as good as getting it wherever a win does.
func (x *relevanceAnalysis) givesWell(o *op, h task.ItemCount) bool {
	isEndless := o.once == noFlag && len(o.spends) == 0
	switch {
	case x.class[h.Item] == tracked || isEndless && x.demand[h.Item] == task.Unlimited:
		return false
	case x.class[h.Item] == kept || !x.wants.reads(h.Item):
		return true
	case o.from != nowhere && x.families[o.family] == 1:
		return true // it can be left in that room until the win comes by
	case x.wants.unheld.Has(h.Item):
		return false
	case !x.tight && !x.wants.emptier:
		return true // it can be carried all the way
	}
	// It can go wherever the win carries one of the things that it is made of.
	return len(o.gives) == 1 && h.Count == 1 && slices.ContainsFunc(o.spends, func(part task.ItemCount) bool {
		return x.class[part.Item] == pooled && x.have[part.Item] == part.Count && x.weight[part.Item] >= x.weight[h.Item]
	})
}

// isRefunded reports whether an op is a toll that is the only way to a room where its price lies.
// To pay it and fetch that costs nothing. The far side of such a toll counts too, as no one gets there without paying.
func (r *exploration) isRefunded(o *op) bool {
	return o.back != nil && slices.ContainsFunc(r.flagWriters[o.once], r.leadsToRefund)
}

func (r *exploration) leadsToRefund(o *op) bool {
	if o.back == nil || len(o.spends) != 1 || len(o.gives) > 0 {
		return false
	}
	room, known := r.refunds[o]
	if !known {
		room = r.findRefund(o)
		r.refunds[o] = room
	}
	return room != nowhere && r.s.Count(room, o.spends[0].Item) >= o.spends[0].Count
}

func (r *exploration) findRefund(toll *op) task.Room {
	price := toll.spends[0]
	i := slices.IndexFunc(r.start.Lying, func(p task.Stock) bool {
		return p.Item == price.Item && int(p.Count) >= price.Count && r.zone[p.Room] == r.zone[toll.to]
	})
	r.budget.Spend(len(r.start.Lying) + len(r.itemReaders[price.Item]))
	if i < 0 || slices.ContainsFunc(r.itemReaders[price.Item], func(o *op) bool { return o.back == nil }) {
		return nowhere
	}
	room := r.start.Lying[i].Room
	if take := r.takes[price.Item].in(room); take == nil || take.when != task.Always || !r.usable.Has(take.id) || r.awkward.Has(room) {
		return nowhere
	}
	seen, todo := r.newRooms(), []task.Room{toll.from, r.start.At}
	follow := func(ops []*op) {
		for _, o := range ops {
			isThisDoor := o.from == toll.from && o.command == toll.command && (o == toll || o.role == walking && needsFlag(o, toll.once))
			if o.to != nowhere && !isThisDoor && seen.Insert(o.to) {
				todo = append(todo, o.to)
			}
		}
	}
	seen.Add(toll.from)
	seen.Add(r.start.At)
	follow(r.anywhere)
	for i := 0; i < len(todo); i++ {
		follow(r.rules[todo[i]])
	}
	r.budget.Spend(3 * len(todo))
	return either(seen.Has(room), nowhere, room)
}

func needsFlag(o *op, flag task.Flag) bool {
	return slices.ContainsFunc(o.when.Conjuncts(), task.FlagIs(flag, true).Equal)
}

// isWorthDoing reports whether an op is helpful now, and would change something that is wanted.
func (o *relevance) isWorthDoing(s *task.State, act *op) bool {
	if !o.helpful.Has(act.id) || act.isDone(s) {
		return false
	}
	if o.dear.Has(act.id) && slices.ContainsFunc(act.spends, func(h task.ItemCount) bool { return int(s.Held[h.Item]) < o.demand[h.Item] }) {
		return false
	}
	return slices.ContainsFunc(act.sets, func(flag task.Flag) bool { return o.wants.set.Has(flag) && !s.Flags.Has(flag) }) ||
		slices.ContainsFunc(act.clears, func(flag task.Flag) bool { return o.wants.clear.Has(flag) && s.Flags.Has(flag) }) ||
		slices.ContainsFunc(act.gives, func(h task.ItemCount) bool { return int(s.Held[h.Item]) < o.demand[h.Item] }) ||
		act.putsAny(o.wants.reads)
}
