package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/puzzle"
)

// An op is helpful if any win from before it can still be had after it: a
// player who has done it plays that win, and skips the op when its turn comes.

// judge notes whether a live op is helpful.
func (x *surveyor) judge(o *op) {
	if o.moves() || !x.writesWell(o) || slices.ContainsFunc(o.gives, func(h heap) bool { return !x.givesWell(o, h) }) {
		return
	}
	if len(o.puts) > 0 && (x.wants.countsThings() || o.putsAny(x.wants.unlying.has)) {
		return
	}
	isFinite := func(h heap) bool { return x.have[h.item] < puzzle.Endless && o.usesUp(h.item) }
	if len(o.spends)+len(o.puts) > 0 && o.once == noFlag && !slices.ContainsFunc(o.spends, isFinite) {
		return // it may be done without end, alone or as part of a cycle
	}
	isDear := false
	for _, h := range o.spends {
		switch {
		case x.class[h.item] == tracked:
			return
		case x.user[h.item] == o.family || x.isRefunded(o):
		case x.demand[h.item] < puzzle.Endless:
			isDear = true
		default:
			return
		}
	}
	x.helpful.add(o.id)
	if isDear {
		x.dear.add(o.id)
	}
}

// writesWell reports whether nothing can be the worse for the flags that an op sets and clears.
// If the op cannot be done again, nothing may undo them either, or it would have been better done later.
func (x *surveyor) writesWell(o *op) bool {
	isSingleUse := o.once != noFlag || len(o.spends) > 0
	isUndone := func(flag adventure.Flag, set bool) bool {
		return isSingleUse && slices.ContainsFunc(x.flagWriters[flag], func(other *op) bool {
			return x.live.has(other.id) && slices.Contains(other.sets, flag) != set
		})
	}
	for _, flag := range o.sets {
		if x.wants.clear.has(flag) || x.wants.set.has(flag) && isUndone(flag, true) {
			return false
		}
	}
	for _, flag := range o.clears {
		if x.wants.set.has(flag) || x.wants.clear.has(flag) && isUndone(flag, false) {
			return false
		}
	}
	return true
}

// givesWell reports whether getting an item now is as good as getting it wherever a win does.
func (x *surveyor) givesWell(o *op, h heap) bool {
	isEndless := o.once == noFlag && len(o.spends) == 0
	switch {
	case x.class[h.item] == tracked || isEndless && x.demand[h.item] == puzzle.Endless:
		return false
	case x.class[h.item] == kept || !x.wants.reads(h.item):
		return true
	case o.from != nowhere && x.families[o.family] == 1:
		return true // it can be left in that room until the win comes by
	case x.wants.unheld.has(h.item):
		return false
	case !x.tight && !x.wants.emptier:
		return true // it can be carried all the way
	}
	// It can go wherever the win carries one of the things that it is made of.
	return len(o.gives) == 1 && h.count == 1 && slices.ContainsFunc(o.spends, func(part heap) bool {
		return x.class[part.item] == pooled && x.have[part.item] == part.count && x.weight[part.item] >= x.weight[h.item]
	})
}

// isRefunded reports whether an op is a toll that is the only way to a room where its price lies.
// To pay it and fetch that costs nothing. The far side of such a toll counts too, as no one gets there without paying.
func (r *reach) isRefunded(o *op) bool {
	return o.back != nil && slices.ContainsFunc(r.flagWriters[o.once], r.leadsToRefund)
}

func (r *reach) leadsToRefund(o *op) bool {
	if o.back == nil || len(o.spends) != 1 || len(o.gives) > 0 {
		return false
	}
	room, known := r.refunds[o]
	if !known {
		room = r.findRefund(o)
		r.refunds[o] = room
	}
	return room != nowhere && r.s.count(room, o.spends[0].item) >= o.spends[0].count
}

func (r *reach) findRefund(toll *op) adventure.Room {
	price := toll.spends[0]
	i := slices.IndexFunc(r.start.lying, func(p spot) bool {
		return p.item == price.item && int(p.count) >= price.count && r.zone[p.room] == r.zone[toll.to]
	})
	r.budget.Spend(len(r.start.lying) + len(r.itemReaders[price.item]))
	if i < 0 || slices.ContainsFunc(r.itemReaders[price.item], func(o *op) bool { return o.back == nil }) {
		return nowhere
	}
	room := r.start.lying[i].room
	if take := r.takes[price.item].in(room); take == nil || take.when != always || !r.usable.has(take.id) || r.awkward.has(room) {
		return nowhere
	}
	seen, todo := r.newRooms(), []adventure.Room{toll.from, r.start.at}
	follow := func(ops []*op) {
		for _, o := range ops {
			isThisDoor := o.from == toll.from && o.command == toll.command && (o == toll || o.role == walking && needsFlag(o, toll.once))
			if o.to != nowhere && !isThisDoor && seen.insert(o.to) {
				todo = append(todo, o.to)
			}
		}
	}
	seen.add(toll.from)
	seen.add(r.start.at)
	follow(r.anywhere)
	for i := 0; i < len(todo); i++ {
		follow(r.rules[todo[i]])
	}
	r.budget.Spend(3 * len(todo))
	return either(seen.has(room), nowhere, room)
}

func needsFlag(o *op, flag adventure.Flag) bool {
	return slices.ContainsFunc(o.when.conjuncts(), flagIs(flag, true).equal)
}

// isWorthDoing reports whether an op is helpful now, and would change something that is wanted.
func (o *outlook) isWorthDoing(s *state, act *op) bool {
	if !o.helpful.has(act.id) || s.hasDone(act) {
		return false
	}
	if o.dear.has(act.id) && slices.ContainsFunc(act.spends, func(h heap) bool { return int(s.held[h.item]) < o.demand[h.item] }) {
		return false
	}
	return slices.ContainsFunc(act.sets, func(flag adventure.Flag) bool { return o.wants.set.has(flag) && !s.flags.has(flag) }) ||
		slices.ContainsFunc(act.clears, func(flag adventure.Flag) bool { return o.wants.clear.has(flag) && s.flags.has(flag) }) ||
		slices.ContainsFunc(act.gives, func(h heap) bool { return int(s.held[h.item]) < o.demand[h.item] }) ||
		act.putsAny(o.wants.reads)
}
