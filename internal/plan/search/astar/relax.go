package astar

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// A fact is an atom of the delete relaxation, in which nothing is ever used up or undone and the bag has no limit.
// A relaxed state is a growing set of facts, and every real plan is a relaxed plan.
type fact int32

// Labels is a set of the first few facts: a word for rooms, and three for the others.
type labels [4]uint64

func (a *labels) add(b *labels) {
	a[0], a[1], a[2], a[3] = a[0]|b[0], a[1]|b[1], a[2]|b[2], a[3]|b[3]
}

func (a *labels) covers(b *labels) bool { return b[0]&^a[0]|b[1]&^a[1]|b[2]&^a[2]|b[3]&^a[3] == 0 }

func (a *labels) meets(b *labels) bool { return a[0]&b[0]|a[1]&b[1]|a[2]&b[2]|a[3]&b[3] != 0 }

func (a *labels) count(b *labels) int {
	return bits.OnesCount64(a[1]&b[1]) + bits.OnesCount64(a[2]&b[2]) + bits.OnesCount64(a[3]&b[3])
}

// A relaxedOp is one way to carry out a command in the relaxation.
type relaxedOp struct {
	term
	adds  []fact
	label labels // of adds
	goes  task.Room
	takes task.Item // or -1
	walks bool      // it is a go that gains nothing
	pays  bool      // it uses something up
}

// A term is one way for a condition to hold.
type term struct {
	at    task.Room // or NoRoom
	facts []fact
	holds []task.ItemCount
}

// A relaxation numbers the facts: first being in each room, then holding each
// item and being beside it, then each flag's being set and clear, and then the rest.
type relaxation struct {
	*model
	ops      []relaxedOp
	readers  [][]int32 // for each fact, the operators that need it
	always   []int32   // the operators that need nothing
	label    []labels  // for each fact, its own bit if it has one
	share    []int     // for each fact, the part of one command that making it true is sure to cost, in wholes
	labelled int
	won      fact
	sought   map[uint64]fact // an item's lying in a room, by its spot
	used     map[*rule]fact  // a rule's having been used
	// unpayable says that some toll cannot be paid from one side, or with some keys, since they do not fit the bag together.
	unpayable bool
}

// whole is the share that stands for one command. It divides evenly among up to six facts.
const whole = 60

func (x *relaxation) in(r task.Room) fact        { return fact(r) }
func (x *relaxation) has(item task.Item) fact    { return fact(len(x.rooms) + 2*int(item)) }
func (x *relaxation) beside(item task.Item) fact { return x.has(item) + 1 }

func (x *relaxation) is(flag task.Flag, set bool) fact {
	f := fact(len(x.rooms) + 2*len(x.items) + 2*int(flag))
	if set {
		f++
	}
	return f
}

func (x *relaxation) newFact() fact {
	x.label, x.share = append(x.label, labels{}), append(x.share, whole)
	return fact(len(x.label) - 1)
}

// name gives a fact a label, while there are any left.
func (x *relaxation) name(f fact) {
	if x.label[f] == (labels{}) && int(f) >= len(x.rooms) {
		if x.labelled++; x.labelled <= x.limits.Landmarks {
			x.label[f][1+(x.labelled-1)/64] = 1 << ((x.labelled - 1) % 64)
		}
	}
}

func relax(m *model) *relaxation {
	x := &relaxation{model: m, sought: map[uint64]fact{}, used: map[*rule]fact{}}
	x.won = x.is(task.Flag(len(m.flags)), false)
	x.label, x.share = make([]labels, x.won+1), slices.Repeat([]int{whole}, int(x.won+1))
	for r, room := range m.rooms {
		x.label[r][0] = room.bit
	}
	x.name(x.won)
	x.add(x.terms(m.Goal), relaxedOp{adds: []fact{x.won}, goes: task.NoRoom, takes: -1}, nil, 0)
	for _, r := range slices.Concat(m.rules, m.triggers) {
		x.addRule(r)
	}
	taking := make([][]term, len(m.items))
	for i, it := range m.items {
		if item := task.Item(i); it.relevant && !it.forbidden && !it.counter {
			taking[i] = x.terms(it.take.pre)
			beside := []term{{at: task.NoRoom, facts: []fact{x.beside(item)}}}
			x.add(x.product(taking[i], beside), relaxedOp{adds: []fact{x.has(item)}, goes: task.NoRoom, takes: item}, nil, it.weight)
		}
	}
	for _, there := range slices.Sorted(maps.Keys(x.sought)) {
		room, item := unspot(there)
		x.add([]term{{at: room}}, relaxedOp{adds: []fact{x.sought[there]}, goes: task.NoRoom, takes: -1}, m.items[item].drop.needs, 0)
		if it := &m.items[item]; it.put {
			// To take what has been put somewhere counts as a way to make it.
			beside := []term{{at: room, facts: []fact{x.sought[there]}}}
			x.add(x.product(taking[item], beside), relaxedOp{adds: []fact{x.has(item)}, goes: task.NoRoom, takes: -1}, nil, it.weight)
		}
	}
	x.share[x.won] = 0
	x.index()
	return x
}

func (x *relaxation) index() {
	x.readers = make([][]int32, len(x.label))
	for i := range x.ops {
		o := &x.ops[i]
		for _, f := range o.adds {
			o.label.add(&x.label[f])
		}
		if o.at != task.NoRoom {
			o.facts = append(o.facts, x.in(o.at))
		}
		for _, f := range o.facts {
			x.readers[f] = append(x.readers[f], int32(i))
		}
		if len(o.facts) == 0 {
			x.always = append(x.always, int32(i))
		}
	}
}

func (x *relaxation) addRule(r *rule) {
	if x.isForbidden(r) {
		return
	}
	o := relaxedOp{goes: r.To, takes: -1, walks: x.isToll(r), pays: len(r.spends) > 0}
	gains := 0
	for _, c := range r.gives {
		if x.items[c.Item].relevant {
			o.adds, gains = append(o.adds, x.has(c.Item)), gains+c.Count-1
		}
	}
	for _, put := range r.Puts {
		if x.items[put.Item].relevant {
			o.adds, gains = append(o.adds, x.lies(put.Room, put.Item)), gains+int(put.Count)-1
		}
	}
	for _, flag := range slices.Concat(r.Sets, r.Clears) {
		if x.flags[flag] {
			o.adds = append(o.adds, x.is(flag, !slices.Contains(r.Clears, flag)))
		}
	}
	for _, flag := range r.Toggles {
		if x.flags[flag] {
			o.adds = append(o.adds, x.is(flag, true), x.is(flag, false))
		}
	}
	share := whole / max(1, len(o.adds)+gains)
	if r.To != task.NoRoom || slices.Contains(x.triggers, r) {
		share = 0 // the walk pays for it
	}
	for _, f := range o.adds {
		x.share[f] = min(x.share[f], share)
	}
	if len(r.spends) > 0 {
		x.used[r] = x.newFact()
		o.adds, x.share[x.used[r]] = append(o.adds, x.used[r]), 0
	}
	if r.To != task.NoRoom {
		o.adds = append(o.adds, x.in(r.To))
	}
	x.add(x.product(x.terms(r.Guard), []term{{at: r.From}}), o, r.needs, r.Growth)
}

// lies returns the fact that an item lies in a room.
func (x *relaxation) lies(room task.Room, item task.Item) fact {
	if _, known := x.sought[spot(room, item)]; !known {
		x.sought[spot(room, item)] = x.newFact()
	}
	return x.sought[spot(room, item)]
}

// add adds an operator for each term whose items exist and fit in the bag together.
func (x *relaxation) add(terms []term, o relaxedOp, needs []task.ItemCount, growth int) {
	for _, f := range o.adds {
		x.name(f)
	}
	for _, t := range x.product(terms, []term{{at: task.NoRoom, holds: needs}}) {
		size := max(0, growth)
		for _, c := range t.holds {
			size, t.facts = size+c.Count*x.items[c.Item].weight, append(t.facts, x.has(c.Item))
		}
		if size <= x.Capacity && all(t.holds, func(c task.ItemCount) bool { return c.Count <= x.items[c.Item].supply }) {
			for _, f := range t.facts {
				if o.takes < 0 || f != x.beside(o.takes) {
					x.name(f)
				}
			}
			o.term = t
			x.ops = append(x.ops, o)
		} else if o.walks && o.pays {
			x.unpayable = true
		}
	}
}

// terms returns a formula in disjunctive normal form. What the facts cannot tell, or would make that too long, is taken to hold.
func (x *relaxation) terms(f *task.Formula) []term {
	const most = 16
	t := term{at: task.NoRoom}
	switch {
	case f.IsConjunction():
		terms := []term{t}
		for _, arg := range f.Args {
			if next := x.terms(arg); len(terms)*len(next) <= most {
				terms = x.product(terms, next)
			}
		}
		return terms
	case f.Kind == task.Quorum: // one at the least
		var terms []term
		for _, arg := range f.Args {
			terms = append(terms, x.terms(arg)...)
		}
		if len(terms) <= most {
			return terms
		}
	case f.Kind == task.IsSet:
		t.facts = []fact{x.is(f.Flag, !f.Negated)}
	case f.Negated:
	case f.Kind == task.At:
		t.at = f.Place
	case f.IsHeld():
		t.holds = f.Required()
	case f.IsLying() && f.N > x.items[f.Item].supply:
		return nil
	case f.IsLying() && f.Place != task.Here:
		t.facts = []fact{x.lies(f.Place, f.Item)}
	}
	return []term{t}
}

func (x *relaxation) product(a, b []term) (terms []term) {
	for _, s := range a {
		for _, t := range b {
			if s.at != t.at && s.at != task.NoRoom && t.at != task.NoRoom {
				continue
			}
			both := term{max(s.at, t.at), slices.Concat(s.facts, t.facts), s.holds}
			for _, c := range t.holds {
				both.holds = task.Raise(both.holds, c.Item, c.Count)
			}
			terms = append(terms, both)
		}
	}
	return terms
}

// trueIn calls yield for each fact that holds in a state, being in and beside things aside.
func (x *relaxation) trueIn(s *state, spots []uint64, yield func(fact)) {
	for _, t := range s.bag() {
		yield(x.has(t.item))
	}
	for _, counter := range x.counters {
		if x.count(s, counter) > 0 {
			yield(x.has(counter))
		}
	}
	for flag, read := range x.flags {
		if read {
			yield(x.is(task.Flag(flag), s.bits.Has(task.Flag(flag))))
		}
	}
	if len(x.sought) > 0 {
		for _, there := range spots {
			if f, ok := x.sought[there]; ok {
				yield(f)
			}
		}
	}
}
