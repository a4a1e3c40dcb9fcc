package region

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// A landmark numbers a fact that lasts once it holds: a flag that nothing clears, or so many of an item that stays held.
type landmark int32

// landmarks say which landmarks a player is sure to have on getting somewhere. Each
// room, flag and item carries those that come before it on every way to it: a
// union over what one op needs, and an intersection over the ops (Zhu and Givan, ICAPS 2003).
type landmarks struct {
	*view
	facts  []*task.Formula // by mark
	marks  map[landmarkKey]landmark
	rooms  []bitset.Set[landmark] // each is nil for what cannot be reached
	flags  []bitset.Set[landmark]
	items  []bitset.Set[landmark]
	shrunk bool
}

type landmarkKey struct {
	flag task.Flag
	item task.Item
	n    int // 0 for a flag
}

func findLandmarks(b *budget.Budget, v *view) *landmarks {
	l := &landmarks{
		view: v, marks: map[landmarkKey]landmark{},
		rooms: make([]bitset.Set[landmark], v.Rooms), flags: make([]bitset.Set[landmark], v.Flags), items: make([]bitset.Set[landmark], len(v.class)),
	}
	for _, o := range slices.Concat(v.ops, v.fatal) {
		for test := range o.when.Tests() {
			l.number(test)
		}
	}
	l.rooms[v.start.At] = l.none()
	for flag := range task.Flag(len(l.flags)) {
		if v.start.Flags.Has(flag) {
			l.flags[flag] = l.none()
		}
	}
	for item, n := range v.start.Held {
		if n > 0 {
			l.items[item] = l.none()
		}
	}
	// The order in which an exploration comes upon the ops makes a few passes enough.
	r := newExploration(v)
	r.from(b, v.start, []task.Room{v.start.At})
	for l.shrunk = true; l.shrunk && b.Spend(len(r.used)*(20+len(l.facts)/32)); {
		l.shrunk = false
		for _, u := range r.used {
			l.pass(u)
		}
	}
	return l
}

func (l *landmarks) none() bitset.Set[landmark] { return bitset.New[landmark](len(l.facts) + 1) }

func landmarkKeyOf(test *task.Formula) landmarkKey {
	if test.Kind == task.IsSet {
		return landmarkKey{flag: test.Flag}
	}
	return landmarkKey{item: test.Item, n: test.N}
}

func (l *landmarks) number(test *task.Formula) {
	if test.Kind != task.IsSet && !test.IsHeld() {
		return
	}
	fact := task.Test{Var: test.Var, N: test.N}.Formula()
	if _, known := l.marks[landmarkKeyOf(test)]; !known && l.isLasting(fact) {
		l.marks[landmarkKeyOf(test)], l.facts = landmark(len(l.facts)), append(l.facts, fact)
	}
}

func (l *landmarks) pass(u use) {
	before := l.of(u)
	if before == nil {
		return
	}
	for _, flag := range u.op.sets {
		l.note(before, task.FlagIs(flag, true))
	}
	gains := u.op.gives
	if u.op.role == taking {
		gains = []task.ItemCount{{Item: u.op.item, Count: 1}}
	}
	for _, h := range gains {
		l.note(before, task.Holding(h.Item, 1))
	}
	for _, flag := range u.op.sets {
		l.meet(&l.flags[flag], before)
	}
	for _, h := range gains {
		l.meet(&l.items[h.Item], before)
	}
	if u.op.to != nowhere {
		l.meet(&l.rooms[u.op.to], before)
	}
}

func (l *landmarks) note(marks bitset.Set[landmark], test *task.Formula) {
	if m, ok := l.marks[landmarkKeyOf(test)]; ok {
		marks.Add(m)
	}
}

func (l *landmarks) meet(label *bitset.Set[landmark], marks bitset.Set[landmark]) {
	if *label == nil {
		*label, l.shrunk = slices.Clone(marks), true
	} else if !marks.Covers(*label) {
		label.KeepOnly(marks)
		l.shrunk = true
	}
}

// of returns the landmarks of a player who can make a use, or nil if none has been found to.
func (l *landmarks) of(u use) bitset.Set[landmark] {
	marks := l.ofFormula(u.op.when)
	if u.room == nowhere || marks == nil {
		return marks
	} else if l.rooms[u.room] == nil {
		return nil
	}
	marks.AddAll(l.rooms[u.room])
	return marks
}

func (l *landmarks) ofFormula(f *task.Formula) bitset.Set[landmark] {
	if f.Kind != task.Quorum {
		return l.ofTest(f)
	}
	marks, found := l.none(), 0
	for _, arg := range f.Args {
		switch own := l.ofFormula(arg); {
		case own == nil:
			continue
		case f.IsConjunction() || found == 0:
			marks.AddAll(own)
		default:
			marks.KeepOnly(own)
		}
		found++
	}
	return either(found >= f.N, marks, nil)
}

func (l *landmarks) ofTest(test *task.Formula) bitset.Set[landmark] {
	if test.Negated || test.Kind != task.IsSet && !test.IsHeld() {
		return l.none()
	}
	var marks bitset.Set[landmark]
	if test.Kind == task.IsSet {
		marks = slices.Clone(l.flags[test.Flag])
	} else {
		marks = slices.Clone(l.items[test.Item])
	}
	if marks != nil {
		l.note(marks, test)
	}
	return marks
}

// grant makes a state have the landmarks that an abstraction takes as loose. An item is held on credit, as it is not known which was found.
func (l *landmarks) grant(s *task.State, marks bitset.Set[landmark], a *abstraction) {
	for m, fact := range l.facts {
		switch {
		case !marks.Has(landmark(m)) || a.isExact(fact):
		case fact.Kind == task.IsSet:
			s.Flags.Add(fact.Flag)
		case int(s.Held[fact.Item]) < fact.N:
			s.Put(owed, fact.Item, fact.N-int(s.Held[fact.Item]))
			s.Held[fact.Item] = int32(fact.N)
		}
	}
}

// promise reports whether some landmarks make sure that a test passes.
func (l *landmarks) promise(marks bitset.Set[landmark], test *task.Formula) bool {
	if test.Negated || test.Kind != task.IsSet && !test.IsHeld() {
		return false
	}
	m, ok := l.marks[landmarkKeyOf(test)]
	return ok && marks.Has(m)
}
