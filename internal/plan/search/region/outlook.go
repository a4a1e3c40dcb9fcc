package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/puzzle"
)

// An outlook says what still matters from a state on. It stays true of all that follows from that state.
type outlook struct {
	// live has the ops that a win may have a use for.
	live bitset[opID]
	// wants has what their conditions may still ask for.
	wants *interests
	// helpful has the live ops that can only help. For those that are also in
	// dear, that is so only while the player has all that is in demand of what they spend.
	helpful, dear bitset[opID]
	// demand has, for each item, how many all live ops together can have a use for.
	demand []int
}

// A surveyor works out an outlook from a reach, going back from the goal.
type surveyor struct {
	*reach
	*outlook
	order   []*op // the live ones
	user    []int // by item: the one family that reads it, or noUser or manyUsers
	settled func(*formula) bool
	scope   scope
}

const (
	noUser    = -2
	manyUsers = noFamily
)

// A scope says for which states an outlook has to hold.
type scope int8

const (
	// ownMoves: those that the search comes to from the reach's state. It never drops a kept item.
	ownMoves scope = iota
	// anyPlay: all that a player can come to from there.
	anyPlay
	// anyPlayAndOp: the same, and each op that can be reached counts as live.
	anyPlayAndOp
)

// survey returns the outlook of a reach.
func (r *reach) survey(scope scope) *outlook {
	everyOp := scope == anyPlayAndOp
	o := &outlook{live: r.newOps(), wants: r.newInterests(), helpful: r.newOps(), dear: r.newOps(), demand: make([]int, len(r.class))}
	x := &surveyor{reach: r, outlook: o, user: slices.Repeat([]int{noUser}, len(r.class)), scope: scope}
	x.settled = x.isSettled
	for _, u := range r.used {
		if everyOp || u.op.role == winning || u.op.moves() || x.makesRoom(u.op) {
			x.enliven(u.op)
		}
	}
	for item, class := range r.class {
		if class != kept && (everyOp || r.tight) {
			x.enlivenDrops(adventure.Item(item))
		}
	}
	for i := 0; i < len(x.order); i++ {
		x.read(x.order[i], x.order[i].when)
	}
	x.addUpDemand()
	for _, live := range x.order {
		if live.role == acting {
			x.judge(live)
		}
	}
	r.budget.Spend(50 + 3*len(x.order) + len(r.class))
	return o
}

// makesRoom reports whether an op frees a place in the bag that a drop may not be able to.
func (x *surveyor) makesRoom(o *op) bool {
	return x.tight && o.growth < 0 && (!x.awkward.isEmpty() ||
		slices.ContainsFunc(o.spends, func(h heap) bool { return !x.portable.has(h.item) }))
}

// isAvailable reports whether an op may yet be done. A reach leaves out drops, and the takes that undo them.
func (x *surveyor) isAvailable(o *op) bool {
	if o.role == dropping || o.role == taking {
		return x.usable.has(o.id) && x.have[o.item] > 0 && (o.role == taking || x.class[o.item] != kept)
	}
	return x.isUsed.has(o.id)
}

func (x *surveyor) enliven(o *op) {
	if x.isAvailable(o) && x.live.insert(o.id) {
		x.order = append(x.order, o)
	}
}

func (x *surveyor) enlivenDrops(item adventure.Item) {
	for _, o := range x.itemWriters[item] {
		if o.role == dropping {
			x.enliven(o)
		}
	}
}

// isSettled reports whether a test comes out as wanted, and nothing that can be reached will change that.
func (x *surveyor) isSettled(test *formula) bool {
	switch {
	case test.kind == isSet:
		return x.s.flags.has(test.flag) != test.negated && either(test.negated, x.setAt, x.clearedAt)[test.flag] == notYet
	case !test.isHeld():
		return false
	case test.negated:
		return x.have[test.item] < test.n
	}
	return int(x.s.held[test.item]) >= test.n && !slices.ContainsFunc(x.itemWriters[test.item], func(o *op) bool {
		if o.role == dropping {
			return x.scope != ownMoves || x.isAvailable(o)
		}
		return countIn(o.spends, test.item) > 0 && x.isAvailable(o)
	})
}

// read notes the tests of a live op that are still open, and brings to life the ops that can help with them.
func (x *surveyor) read(o *op, f *formula) {
	if f == always || f.holds(x.settled) || !f.holds(x.possible) {
		return
	}
	for _, arg := range f.args {
		x.read(o, arg)
	}
	if f.kind == atLeast {
		return
	}
	if f.kind == has {
		x.user[f.item] = either(x.user[f.item] == noUser || x.user[f.item] == o.family, o.family, manyUsers)
		x.demand[f.item] = max(x.demand[f.item], either(f.isHeld() && !f.negated, f.n-x.netCost(o, f.item), puzzle.Endless))
	}
	if !x.wants.add(f) {
		return
	}
	writers := x.ops
	if f.kind == isSet {
		writers = x.flagWriters[f.flag]
	} else if f.kind == has {
		writers = x.itemWriters[f.item]
	}
	for _, writer := range writers {
		// An item must be gained before it can be put anywhere, and may have to be put down and taken again on the way.
		if x.wants.gainFrom(writer) || f.isLying() && countIn(writer.spends, f.item) == 0 {
			x.enliven(writer)
		}
	}
}

// netCost returns how many of an item an op leaves the player short of.
func (x *surveyor) netCost(o *op, item adventure.Item) int {
	if cost := countIn(o.spends, item); cost > 0 && !x.isRefunded(o) {
		return cost
	}
	return 0
}

// addUpDemand adds what the live ops spend to the most that one of them must see held.
func (x *surveyor) addUpDemand() {
	counted := map[int]bool{}
	for _, o := range x.order {
		if len(o.spends) == 0 || counted[o.family] {
			continue
		}
		counted[o.family] = true
		cost := func(h heap) int { return either(o.once == noFlag, puzzle.Endless, h.count) }
		for _, h := range o.spends {
			if !x.isRefunded(o) {
				x.demand[h.item] = min(puzzle.Endless, x.demand[h.item]+cost(h))
			}
		}
	}
}
