package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
)

// A lens says which flags and items the hunt for traps follows exactly. The
// others are loose: they can only help, so the hunt takes the player to have as
// few of them as can be when it asks for a win, and as many when it looks for a wrong turn.
type lens struct {
	*view
	// outlook has as helpful just the ops that write only loose things.
	outlook *outlook
	// helps has the ops that can only help in any state, whatever they write.
	helps      bitset[opID]
	exactFlags bitset[adventure.Flag]
	// lasting has the loose items that never leave the bag. The other loose ones can be left behind or spent.
	lasting bitset[adventure.Item]
	// footing is what the ways about a region, and the helpful ops, rely on.
	footing *interests
}

// A focus is what a lens must follow exactly, because treating it as loose has shown a trap that is none.
type focus struct {
	flags bitset[adventure.Flag]
	items bitset[adventure.Item]
	// heedsGoal has the player stop at any win. Otherwise only at those that one op is sure to bring.
	heedsGoal bool
	// isTotal asks for everything, even what nothing reads.
	isTotal bool
}

func (m *model) newFocus() focus { return focus{flags: m.newFlags(), items: m.newItems()} }

func newLens(b *budget.Budget, x *Solver, m *model, f focus) *lens {
	l := &lens{exactFlags: slices.Clone(f.flags), lasting: m.newItems()}
	tracks := slices.Clone(f.items)
	options := viewOptions{
		bars:      func(o *op) bool { return o.wins },
		tracksAll: f.isTotal || m.interestsOf(m.fatal).countsThings(),
		track: func(v *view, item adventure.Item) bool {
			isRisky := !v.drops[item].isEmpty() && (!v.retakeable.has(item) || v.perils.reads(item))
			return tracks.has(item) || isRisky || v.reads.emptier || v.reads.unheld.has(item)
		},
	}
	for settled := false; !settled; {
		// What is helpful is judged with the ops that win, which the hunt itself never makes.
		judging := options
		judging.bars = nil
		r := newReach(newView(m, x.start, x.supply, judging))
		r.from(b, x.start, []adventure.Room{x.start.at})
		l.view, l.outlook = r.view, r.survey(anyPlayAndOp)
		if l.helps == nil {
			l.helps = slices.Clone(l.outlook.helpful)
			for id := range l.outlook.dear.all() {
				l.helps.remove(id)
			}
		}
		settled = !l.widen(tracks, f.isTotal) || b.Err() != nil
	}
	l.view = newView(m, x.start, x.supply, options)
	for item := range adventure.Item(len(l.class)) {
		if l.class[item] != tracked && m.staysHeld(item) {
			l.lasting.add(item)
		}
	}
	l.footing = m.interestsOf(slices.DeleteFunc(slices.Clone(m.ops), func(o *op) bool { return !l.isFooting(o) }))
	return l
}

// widen makes exact all that is written by an op that is not helpful, and takes the ops
// that write exact things off the helpful ones. It reports whether more items must be tracked.
func (l *lens) widen(tracks bitset[adventure.Item], isTotal bool) (grew bool) {
	contested := l.newItems()
	trackIfLasting := func(item adventure.Item) {
		if l.class[item] != tracked && l.staysHeld(item) && tracks.insert(item) {
			grew = true
		}
	}
	for changed := true; changed; {
		changed = false
		for _, o := range l.ops {
			if o.role != acting || !l.outlook.live.has(o.id) || o.wins {
				continue
			}
			if l.outlook.helpful.has(o.id) && !isTotal && l.writesLoosely(o, contested) {
				continue
			}
			l.outlook.helpful.remove(o.id)
			for _, flag := range slices.Concat(o.sets, o.clears) {
				changed = l.exactFlags.insert(flag) || changed
			}
			for _, h := range o.spends {
				changed = contested.insert(h.item) || changed
			}
			for _, h := range o.gives {
				trackIfLasting(h.item)
			}
			for _, p := range o.puts {
				trackIfLasting(p.item)
			}
		}
	}
	return grew
}

// writesLoosely reports whether a helpful op can be taken as not done, in the worst case, whether or not it has been.
func (l *lens) writesLoosely(o *op, contested bitset[adventure.Item]) bool {
	canBeLost := func(h heap) bool { return !l.staysHeld(h.item) && l.reads.reads(h.item) }
	return len(o.clears)+len(o.puts) == 0 && !l.outlook.dear.has(o.id) &&
		!slices.ContainsFunc(o.sets, l.exactFlags.has) &&
		!slices.ContainsFunc(o.spends, func(h heap) bool { return contested.has(h.item) }) &&
		(o.once == noFlag || !slices.ContainsFunc(o.gives, canBeLost))
}

// isHarmlessAct reports whether an op that is not a walk can be left out of the hunt.
func (l *lens) isHarmlessAct(o *op) bool {
	if o.role == taking || o.role == dropping {
		return l.class[o.item] != tracked
	}
	return o.role == acting && l.outlook.helpful.has(o.id)
}

func (l *lens) isFooting(o *op) bool {
	if o.role == walking {
		return o.from == nowhere || l.district[o.to] == l.district[o.from]
	}
	return l.isHarmlessAct(o)
}

func (l *lens) isExact(test *formula) bool {
	switch test.kind {
	case isSet:
		return l.exactFlags.has(test.flag)
	case has:
		return l.class[test.item] == tracked
	}
	return true
}

// unsettles reports whether an op may keep the player from getting back to what was at hand before it.
func (l *lens) unsettles(o *op) bool {
	isBurden := func(item adventure.Item) bool { return l.class[item] == tracked && l.weight[item] > 0 }
	burdens := o.role == taking && isBurden(o.item) || slices.ContainsFunc(o.gives, func(h heap) bool { return isBurden(h.item) })
	return o.moves() || l.footing.loseBy(o) || l.tight && len(l.pool) > 0 && burdens
}

func (l *lens) tracksWithoutEnd() bool {
	for item, class := range l.class {
		isBounded := l.ceiling[item] < puzzle.Endless || l.weight[item] > 0 && l.supply.Most < puzzle.Endless
		if class == tracked && l.supply.Ever[item] == puzzle.Endless && !isBounded {
			return true
		}
	}
	return false
}
