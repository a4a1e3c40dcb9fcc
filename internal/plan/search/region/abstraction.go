package region

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// An abstraction says which flags and items the search for traps follows exactly. The
// others are loose: they can only help, so the trap search takes the player to have as
// few of them as can be when it asks for a win, and as many when it looks for a wrong turn.
type abstraction struct {
	*view
	// relevant has as helpful just the ops that write only loose things.
	relevant *relevance
	// helps has the ops that can only help in any state, whatever they write.
	helps      bitset.Set[opID]
	exactFlags bitset.Set[task.Flag]
	// lasting has the loose items that never leave the bag. The other loose ones can be left behind or spent.
	lasting bitset.Set[task.Item]
	// footing is what the ways about a region, and the helpful ops, rely on.
	footing *polarity
}

// A refinement is what an abstraction must follow exactly, because treating it as loose has shown a trap that is none.
type refinement struct {
	flags bitset.Set[task.Flag]
	items bitset.Set[task.Item]
	// heedsGoal has the player stop at any win. Otherwise only at those that one op is sure to bring.
	heedsGoal bool
	// isTotal asks for everything, even what nothing reads.
	isTotal bool
}

func (m *model) newRefinement() refinement {
	return refinement{flags: m.newFlags(), items: m.newItems()}
}

func newAbstraction(b *budget.Budget, x *session, m *model, f refinement) *abstraction {
	l := &abstraction{exactFlags: slices.Clone(f.flags), lasting: m.newItems()}
	tracks := slices.Clone(f.items)
	options := viewOptions{
		bars:      func(o *op) bool { return o.wins },
		tracksAll: f.isTotal || m.polarityOf(m.fatal).countsThings(),
		track: func(v *view, item task.Item) bool {
			isRisky := !v.drops[item].isEmpty() && (!v.retakeable.Has(item) || v.perils.reads(item))
			return tracks.Has(item) || isRisky || v.reads.emptier || v.reads.unheld.Has(item)
		},
	}
	for settled := false; !settled; {
		// What is helpful is judged with the ops that win, which the trap search itself never makes.
		judging := options
		judging.bars = nil
		r := newExploration(newView(m, x.start, x.supply, judging))
		r.from(b, x.start, []task.Room{x.start.At})
		l.view, l.relevant = r.view, r.analyse(anyPlayAndOp)
		if l.helps == nil {
			l.helps = slices.Clone(l.relevant.helpful)
			for id := range l.relevant.dear.All() {
				l.helps.Remove(id)
			}
		}
		settled = !l.widen(tracks, f.isTotal) || b.Err() != nil
	}
	l.view = newView(m, x.start, x.supply, options)
	for item := range task.Item(len(l.class)) {
		if l.class[item] != tracked && m.staysHeld(item) {
			l.lasting.Add(item)
		}
	}
	l.footing = m.polarityOf(slices.DeleteFunc(slices.Clone(m.ops), func(o *op) bool { return !l.isFooting(o) }))
	return l
}

// widen makes exact all that is written by an op that is not helpful, and takes the ops
// that write exact things off the helpful ones. It reports whether more items must be tracked.
func (l *abstraction) widen(tracks bitset.Set[task.Item], isTotal bool) (grew bool) {
	contested := l.newItems()
	trackIfLasting := func(item task.Item) {
		if l.class[item] != tracked && l.staysHeld(item) && tracks.Insert(item) {
			grew = true
		}
	}
	for changed := true; changed; {
		changed = false
		for _, o := range l.ops {
			if o.role != acting || !l.relevant.live.Has(o.id) || o.wins {
				continue
			}
			if l.relevant.helpful.Has(o.id) && !isTotal && l.writesLoosely(o, contested) {
				continue
			}
			l.relevant.helpful.Remove(o.id)
			for _, flag := range slices.Concat(o.sets, o.clears) {
				changed = l.exactFlags.Insert(flag) || changed
			}
			for _, h := range o.spends {
				changed = contested.Insert(h.Item) || changed
			}
			for _, h := range o.gives {
				trackIfLasting(h.Item)
			}
			for _, p := range o.puts {
				trackIfLasting(p.Item)
			}
		}
	}
	return grew
}

// writesLoosely reports whether a helpful op can be taken as not done, in the abstract state, whether or not it has been.
func (l *abstraction) writesLoosely(o *op, contested bitset.Set[task.Item]) bool {
	canBeLost := func(h task.ItemCount) bool { return !l.staysHeld(h.Item) && l.reads.reads(h.Item) }
	return len(o.clears)+len(o.puts) == 0 && !l.relevant.dear.Has(o.id) &&
		!slices.ContainsFunc(o.sets, l.exactFlags.Has) &&
		!slices.ContainsFunc(o.spends, func(h task.ItemCount) bool { return contested.Has(h.Item) }) &&
		(o.once == noFlag || !slices.ContainsFunc(o.gives, canBeLost))
}

// isHarmlessAct reports whether an op that is not a walk can be left out of the trap search.
func (l *abstraction) isHarmlessAct(o *op) bool {
	if o.isCarrying() {
		return l.class[o.item] != tracked
	}
	return o.role == acting && l.relevant.helpful.Has(o.id)
}

func (l *abstraction) isFooting(o *op) bool {
	if o.role == walking {
		return o.from == nowhere || l.district[o.to] == l.district[o.from]
	}
	return l.isHarmlessAct(o)
}

func (l *abstraction) isExact(test *task.Formula) bool {
	switch test.Kind {
	case task.IsSet:
		return l.exactFlags.Has(test.Flag)
	case task.Count:
		return l.class[test.Item] == tracked
	}
	return true
}

// unsettles reports whether an op may keep the player from getting back to what was at hand before it.
func (l *abstraction) unsettles(o *op) bool {
	isBurden := func(item task.Item) bool { return l.class[item] == tracked && l.weight[item] > 0 }
	burdens := o.role == taking && isBurden(o.item) || slices.ContainsFunc(o.gives, func(h task.ItemCount) bool { return isBurden(h.Item) })
	return o.moves() || l.footing.loseBy(o) || l.tight && len(l.pool) > 0 && burdens
}

func (l *abstraction) tracksWithoutEnd() bool {
	for item, class := range l.class {
		isBounded := l.ceiling[item] < task.Unlimited || l.weight[item] > 0 && l.supply.Most < task.Unlimited
		if class == tracked && l.supply.Ever[item] == task.Unlimited && !isBounded {
			return true
		}
	}
	return false
}
