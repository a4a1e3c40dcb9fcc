package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// A mark numbers a fact that lasts once it holds: a flag that nothing clears, or so many of an item that stays held.
type mark int32

// landmarks say which marks a player is sure to have on getting somewhere. Each
// room, flag and item carries those that come before it on every way to it: a
// union over what one op needs, and an intersection over the ops.
type landmarks struct {
	*view
	facts  []*formula // by mark
	marks  map[markKey]mark
	rooms  []bitset[mark] // each is nil for what cannot be reached
	flags  []bitset[mark]
	items  []bitset[mark]
	shrunk bool
}

type markKey struct {
	flag adventure.Flag
	item adventure.Item
	n    int // 0 for a flag
}

func findLandmarks(b *budget.Budget, v *view) *landmarks {
	l := &landmarks{
		view: v, marks: map[markKey]mark{},
		rooms: make([]bitset[mark], len(v.level.Rooms)), flags: make([]bitset[mark], v.level.AllFlags), items: make([]bitset[mark], len(v.class)),
	}
	for _, o := range slices.Concat(v.ops, v.fatal) {
		for test := range o.when.tests() {
			l.number(test)
		}
	}
	l.rooms[v.start.at] = l.none()
	for flag := range adventure.Flag(len(l.flags)) {
		if v.start.flags.has(flag) {
			l.flags[flag] = l.none()
		}
	}
	for item, n := range v.start.held {
		if n > 0 {
			l.items[item] = l.none()
		}
	}
	// The order in which a reach comes upon the ops makes a few passes enough.
	r := newReach(v)
	r.from(b, v.start, []adventure.Room{v.start.at})
	for l.shrunk = true; l.shrunk && b.Spend(len(r.used)*(20+len(l.facts)/32)); {
		l.shrunk = false
		for _, u := range r.used {
			l.pass(u)
		}
	}
	return l
}

func (l *landmarks) none() bitset[mark] { return newBitset[mark](len(l.facts) + 1) }

func markKeyOf(test *formula) markKey {
	if test.kind == isSet {
		return markKey{flag: test.flag}
	}
	return markKey{item: test.item, n: test.n}
}

func (l *landmarks) number(test *formula) {
	if test.kind != isSet && !test.isHeld() {
		return
	}
	fact := *test
	fact.negated = false
	if _, known := l.marks[markKeyOf(test)]; !known && l.isLasting(&fact) {
		l.marks[markKeyOf(test)], l.facts = mark(len(l.facts)), append(l.facts, &fact)
	}
}

func (l *landmarks) pass(u use) {
	before := l.of(u)
	if before == nil {
		return
	}
	for _, flag := range u.op.sets {
		l.note(before, flagIs(flag, true))
	}
	gains := u.op.gives
	if u.op.role == taking {
		gains = []heap{{u.op.item, 1}}
	}
	for _, h := range gains {
		l.note(before, holding(h.item, 1))
	}
	for _, flag := range u.op.sets {
		l.meet(&l.flags[flag], before)
	}
	for _, h := range gains {
		l.meet(&l.items[h.item], before)
	}
	if u.op.to != nowhere {
		l.meet(&l.rooms[u.op.to], before)
	}
}

func (l *landmarks) note(marks bitset[mark], test *formula) {
	if m, ok := l.marks[markKeyOf(test)]; ok {
		marks.add(m)
	}
}

func (l *landmarks) meet(label *bitset[mark], marks bitset[mark]) {
	if *label == nil {
		*label, l.shrunk = slices.Clone(marks), true
	} else if !marks.covers(*label) {
		label.keepOnly(marks)
		l.shrunk = true
	}
}

// of returns the marks of a player who can make a use, or nil if none has been found to.
func (l *landmarks) of(u use) bitset[mark] {
	marks := l.ofFormula(u.op.when)
	if u.room == nowhere || marks == nil {
		return marks
	} else if l.rooms[u.room] == nil {
		return nil
	}
	marks.addAll(l.rooms[u.room])
	return marks
}

func (l *landmarks) ofFormula(f *formula) bitset[mark] {
	if f.kind != atLeast {
		return l.ofTest(f)
	}
	marks, found := l.none(), 0
	for _, arg := range f.args {
		switch own := l.ofFormula(arg); {
		case own == nil:
			continue
		case f.isConjunction() || found == 0:
			marks.addAll(own)
		default:
			marks.keepOnly(own)
		}
		found++
	}
	return either(found >= f.n, marks, nil)
}

func (l *landmarks) ofTest(test *formula) bitset[mark] {
	if test.negated || test.kind != isSet && !test.isHeld() {
		return l.none()
	}
	var marks bitset[mark]
	if test.kind == isSet {
		marks = slices.Clone(l.flags[test.flag])
	} else {
		marks = slices.Clone(l.items[test.item])
	}
	if marks != nil {
		l.note(marks, test)
	}
	return marks
}

// grant makes a state have the marks that a lens takes as loose. An item is held on credit, as it is not known which was found.
func (l *landmarks) grant(s *state, marks bitset[mark], lens *lens) {
	for m, fact := range l.facts {
		switch {
		case !marks.has(mark(m)) || lens.isExact(fact):
		case fact.kind == isSet:
			s.flags.add(fact.flag)
		case int(s.held[fact.item]) < fact.n:
			s.put(owed, fact.item, fact.n-int(s.held[fact.item]))
			s.held[fact.item] = int32(fact.n)
		}
	}
}

// promise reports whether some marks make sure that a test passes.
func (l *landmarks) promise(marks bitset[mark], test *formula) bool {
	if test.negated || test.kind != isSet && !test.isHeld() {
		return false
	}
	m, ok := l.marks[markKeyOf(test)]
	return ok && marks.has(m)
}
