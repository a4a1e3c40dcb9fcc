package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// A trimmer shortens a list of ops. It sees it as legs with shortest walks
// between them, and leaves out each leg that the rest can do without.
type trimmer struct {
	*router
	budget *budget.Budget
	start  *task.State
	// mayDrop, if set, says whether the player would drop an item.
	mayDrop func(*task.State, task.Item) bool
	// keeps, if set, says whether a shorter list still ends as it should.
	keeps func(*task.State) bool
	// isLazy asks for as few legs as can be, even if the walks grow.
	isLazy bool

	legs    []leg
	scratch *task.State
	rest    []leg
}

// A leg is an op that is not a walk, or else the last op, with the walk that leads to it.
type leg struct {
	use
	walk     []*op
	isPinned bool // it may not be left out
}

// legsOf splits a list of ops into legs. The last is pinned, and so are those that are picked.
func legsOf(played []use, pins func(*op) bool) (legs []leg) {
	var walk []*op
	for i, u := range played {
		isPinned := i == len(played)-1 || pins != nil && pins(u.op)
		if u.op.role == walking && !isPinned {
			walk = append(walk, u.op)
			continue
		}
		if u.op.from == nowhere && u.op.role != taking && u.op.role != dropping && !u.op.when.HasTest((*task.Formula).IsLying) && len(walk) == 0 {
			u.room = nowhere
		}
		legs, walk = append(legs, leg{u, walk, isPinned}), nil
	}
	return legs
}

func opsOf(legs []leg) (ops []*op) {
	for _, t := range legs {
		ops = append(append(ops, t.walk...), t.op)
	}
	return ops
}

func lengthOf(legs []leg) (n int) {
	for _, t := range legs {
		n += len(t.walk) + 1
	}
	return n
}

// trim shortens the legs until it finds nothing more to leave out, or the budget ends.
func (t *trimmer) trim() {
	t.scratch = t.start.Clone()
	t.straighten()
	for t.sweep() {
		t.straighten()
	}
}

// straighten makes each walk a shortest one.
func (t *trimmer) straighten() {
	legs := slices.Clone(t.legs)
	for i := range legs {
		legs[i].walk = nil
	}
	if t.play(t.start, legs) {
		t.legs = legs
	}
}

// sweep tries to leave out each leg, from the last to the first, and reports whether it left out any.
func (t *trimmer) sweep() (trimmed bool) {
	part := t.budget.Part()
	defer part.Release()
	before := []*task.State{t.start}
	for _, l := range t.legs {
		s := before[len(before)-1].Clone()
		s.At = either(l.room == nowhere, s.At, l.room)
		l.op.apply(s)
		before = append(before, s)
		part.Keep(s.Bytes())
		if !part.Spend(s.Bytes() / 50) {
			return false
		}
	}
	for i := len(t.legs) - 1; i >= 0 && t.budget.Err() == nil; i-- {
		if !t.legs[i].isPinned {
			trimmed = t.leaveOut(before[i], i) || trimmed
		}
	}
	return trimmed
}

// mostCasualties bounds the later legs that may go with one that is left out, as its drop does with a take.
const mostCasualties = 6

// leaveOut removes a leg and those that then fail, if the others still work from the state before it.
func (t *trimmer) leaveOut(before *task.State, i int) bool {
	s := t.scratch
	s.CopyFrom(before)
	most, casualties := either(t.isLazy, task.Unlimited, lengthOf(t.legs[i:])), 0
	t.rest = t.rest[:0]
	for _, l := range t.legs[i+1:] {
		if t.perform(s, &l) {
			t.rest, most = append(t.rest, l), most-len(l.walk)-1
		} else if l.isPinned {
			return false
		} else {
			casualties++
		}
		if most < 0 || casualties > mostCasualties || t.budget.Err() != nil {
			return false
		}
	}
	if t.keeps != nil && !t.keeps(s) {
		return false
	}
	t.legs = append(t.legs[:i], t.rest...)
	return true
}

// play reports whether legs can be done from a state, and mends their walks.
func (t *trimmer) play(from *task.State, legs []leg) bool {
	t.scratch.CopyFrom(from)
	for i := range legs {
		if !t.perform(t.scratch, &legs[i]) {
			return false
		}
	}
	return true
}

// perform does a leg, or changes nothing. It mends its walk, and sends a take to wherever its item has been left.
func (t *trimmer) perform(s *task.State, l *leg) bool {
	t.budget.Spend(12 + len(l.walk))
	if l.op.role == taking && s.Count(l.room, l.op.item) == 0 && !t.redirect(s, l) {
		return false
	}
	from := s.At
	s.At = either(l.room == nowhere, from, l.room)
	isAllowed := t.allows(s, l.op) && (l.op.role != dropping || t.mayDrop == nil || t.mayDrop(s, l.op.item))
	s.At = from
	if !isAllowed || !t.walk(s, l) {
		return false
	}
	if t.avoids != nil && t.endsBy(s, l.op) {
		s.At = from
		return false
	}
	l.op.apply(s)
	return true
}

// endsBy reports whether an op would bring about what is to be avoided.
func (t *trimmer) endsBy(s *task.State, o *op) bool {
	after := s.Clone()
	o.apply(after)
	return t.avoids(after, after.At)
}

func (t *trimmer) redirect(s *task.State, l *leg) bool {
	i := slices.IndexFunc(s.Lying, func(p task.Stock) bool { return p.Item == l.op.item })
	if i < 0 || s.Total(l.op.item) > 1 {
		return false
	}
	room := s.Lying[i].Room
	l.use = use{t.takes[l.op.item].in(room), room}
	return l.op != nil
}

// walk takes the player to a leg's room, by its own walk if that still works.
func (t *trimmer) walk(s *task.State, l *leg) bool {
	if l.room == nowhere || l.room == s.At {
		l.walk = nil
		return true
	}
	at := s.At
	for _, o := range l.walk {
		if o.from != at && o.from != nowhere || !t.Holds(s, o.when) || t.avoids != nil && t.avoids(s, o.to) {
			break
		}
		at = o.to
	}
	ok := true
	if at != l.room || l.walk[len(l.walk)-1].to != at {
		l.walk, ok = t.route(t.budget, s, l.room, nil)
	}
	if ok {
		s.At = l.room
	}
	return ok
}
