package region

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/task"
)

// A relevance says what still matters from a state on. It stays true of all that follows from that state.
type relevance struct {
	// live has the ops that a win may have a use for.
	live bitset.Set[opID]
	// wants has what their conditions may still ask for.
	wants *polarity
	// helpful has the live ops that can only help. For those that are also in
	// dear, that is so only while the player has all that is in demand of what they spend.
	helpful, dear bitset.Set[opID]
	// demand has, for each item, how many all live ops together can have a use for.
	demand []int
}

// A relevanceAnalysis works out a relevance from an exploration, going back from the goal.
type relevanceAnalysis struct {
	*exploration
	*relevance
	order   []*op // the live ones
	user    []int // by item: the one family that reads it, or noUser or manyUsers
	settled func(*task.Formula) bool
	scope   scope
}

const (
	noUser    = -2
	manyUsers = noFamily
)

// A scope says for which states a relevance has to hold.
type scope int8

const (
	// ownMoves: those that the search comes to from the exploration's state. It never drops a kept item.
	ownMoves scope = iota
	// anyPlay: all that a player can come to from there.
	anyPlay
	// anyPlayAndOp: the same, and each op that can be reached counts as live.
	anyPlayAndOp
)

// analyse returns the relevance of an exploration.
func (r *exploration) analyse(scope scope) *relevance {
	everyOp := scope == anyPlayAndOp
	o := &relevance{live: r.newOps(), wants: r.newPolarity(), helpful: r.newOps(), dear: r.newOps(), demand: make([]int, len(r.class))}
	x := &relevanceAnalysis{exploration: r, relevance: o, user: slices.Repeat([]int{noUser}, len(r.class)), scope: scope}
	x.settled = x.isSettled
	for _, u := range r.used {
		if everyOp || u.op.role == winning || u.op.moves() || x.makesRoom(u.op) {
			x.enliven(u.op)
		}
	}
	for item, class := range r.class {
		if class != kept && (everyOp || r.tight) {
			x.enlivenDrops(task.Item(item))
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

// makesRoom reports whether an op rids the bag of something that a drop may not be able to. What it gives instead may be as heavy.
func (x *relevanceAnalysis) makesRoom(o *op) bool {
	return x.tight && slices.ContainsFunc(o.spends, func(h task.ItemCount) bool {
		return x.weight[h.Item] > 0 && (!x.portable.Has(h.Item) || x.reads.unlying.Has(h.Item) || !x.awkward.IsEmpty())
	})
}

// isAvailable reports whether an op may yet be done. An exploration leaves out drops, and the takes that undo them.
func (x *relevanceAnalysis) isAvailable(o *op) bool {
	if o.isCarrying() {
		return x.usable.Has(o.id) && x.have[o.item] > 0 && (o.role == taking || x.class[o.item] != kept)
	}
	return x.isUsed.Has(o.id)
}

func (x *relevanceAnalysis) enliven(o *op) {
	if x.isAvailable(o) && x.live.Insert(o.id) {
		x.order = append(x.order, o)
	}
}

func (x *relevanceAnalysis) enlivenDrops(item task.Item) {
	for _, o := range x.itemWriters[item] {
		if o.role == dropping {
			x.enliven(o)
		}
	}
}

// isSettled reports whether a test comes out as wanted, and nothing that can be reached will change that.
func (x *relevanceAnalysis) isSettled(test *task.Formula) bool {
	switch {
	case test.Kind == task.IsSet:
		return x.s.Flags.Has(test.Flag) != test.Negated && either(test.Negated, x.setAt, x.clearedAt)[test.Flag] == notYet
	case !test.IsHeld():
		return false
	case test.Negated:
		return x.have[test.Item] < test.N
	}
	return int(x.s.Held[test.Item]) >= test.N && !slices.ContainsFunc(x.itemWriters[test.Item], func(o *op) bool {
		if o.role == dropping {
			return x.scope != ownMoves || x.isAvailable(o)
		}
		return task.CountIn(o.spends, test.Item) > 0 && x.isAvailable(o)
	})
}

// read notes the tests of a live op that are still open, and brings to life the ops that can help with them.
func (x *relevanceAnalysis) read(o *op, f *task.Formula) {
	if f == task.Always || f.Holds(x.settled) || !f.Holds(x.possible) {
		return
	}
	for _, arg := range f.Args {
		x.read(o, arg)
	}
	if f.Kind == task.Quorum {
		return
	}
	if f.Kind == task.Count {
		x.user[f.Item] = either(x.user[f.Item] == noUser || x.user[f.Item] == o.family, o.family, manyUsers)
		x.demand[f.Item] = max(x.demand[f.Item], either(f.IsHeld() && !f.Negated, f.N-x.netCost(o, f.Item), task.Unlimited))
	}
	if !x.wants.add(f) {
		return
	}
	writers := x.ops
	if f.Kind == task.IsSet {
		writers = x.flagWriters[f.Flag]
	} else if f.Kind == task.Count {
		writers = x.itemWriters[f.Item]
	}
	for _, writer := range writers {
		// An item must be gained before it can be put anywhere, and may have to be put down and taken again on the way.
		if x.wants.gainFrom(writer) || f.IsLying() && task.CountIn(writer.spends, f.Item) == 0 {
			x.enliven(writer)
		}
	}
}

// netCost returns how many of an item an op leaves the player short of.
func (x *relevanceAnalysis) netCost(o *op, item task.Item) int {
	if cost := task.CountIn(o.spends, item); cost > 0 && !x.isRefunded(o) {
		return cost
	}
	return 0
}

// addUpDemand adds what the live ops spend to the most that one of them must see held.
func (x *relevanceAnalysis) addUpDemand() {
	counted := map[int]bool{}
	for _, o := range x.order {
		if len(o.spends) == 0 || counted[o.family] {
			continue
		}
		counted[o.family] = true
		cost := func(h task.ItemCount) int { return either(o.once == noFlag, task.Unlimited, h.Count) }
		for _, h := range o.spends {
			if !x.isRefunded(o) {
				x.demand[h.Item] = min(task.Unlimited, x.demand[h.Item]+cost(h))
			}
		}
	}
}
