package symbolic

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/mdd"
	"github.com/latch/latch/internal/plan/task"
)

// A Space lets a diagnosis ask its own questions of a task's states. It is good until the search is next used.
// Once its budget has ended its answers mean nothing, so check [Space.Err] before trusting one.
type Space struct {
	s      *space
	budget *budget.Budget
}

// States is a set of the states of a [Space]. It does not tell apart the rooms between which the player can walk at will.
type States struct {
	s   *space
	set mdd.Set
}

// Space returns the states of a search that is ready, which then spends from a budget.
func (x *Search) Space(b *budget.Budget) *Space {
	x.space.Use(b)
	return &Space{x.space, b}
}

// Err returns why the budget has ended, or nil.
func (p *Space) Err() error { return p.s.Err() }

// IsExact reports whether the space has no count that stands for "so many or more" and is taken from. If it has, its
// sets may have a state that cannot be reached, and a step may have several outcomes. What is winnable is exact even so.
func (p *Space) IsExact() bool { return !p.s.isInexact }

// Reachable returns the states that can be reached, and in which play goes on.
func (p *Space) Reachable() States { return States{p.s, p.s.live} }

// Winnable returns those of them from which a win is left.
func (p *Space) Winnable() States { return States{p.s, p.s.winnable} }

// Leading returns the reachable states from which some commands, or none, make a formula hold, even as they end play.
func (p *Space) Leading(to *task.Formula) States {
	targets := p.s.filter(p.s.Full(), p.s.where(to))
	return States{p.s, p.s.Union(p.s.Intersection(targets, p.s.live), p.s.leadingTo(targets, may))}
}

// Only returns the set of one state.
func (p *Space) Only(state *task.State) States {
	return States{p.s, p.s.Singleton(p.s.valuesOf(state))}
}

// IsWinnable reports whether a state, which may be made up, is one of [Space.Winnable].
func (p *Space) IsWinnable(state *task.State) bool {
	s, values := p.s, p.s.valuesOf(state)
	for level, v := range s.variables {
		if values[level] < 0 || int(values[level]) >= v.size {
			return false
		}
	}
	for item := range s.items.All() { // the values must stand for just what the state has
		total := 0
		for _, v := range s.itemVars[item] {
			for _, where := range v.spots {
				if where != nowhere {
					total += v.countOf(int(values[v.level]), where)
				}
			}
		}
		if total != state.Total(item) {
			return false
		}
	}
	return s.Contains(s.winnable, values)
}

// Zone returns the rooms that are not told apart from one.
func (p *Space) Zone(room task.Room) []task.Room { return p.s.zones[p.s.zoneOf[room]] }

// Knows reports whether the space keeps all that a formula asks about. It keeps all that the task's own conditions do.
func (p *Space) Knows(f *task.Formula) bool {
	return !f.HasTest(func(test *task.Formula) bool { return !p.s.knows(test.Test) })
}

func (s *space) knows(test task.Test) bool {
	switch test.Kind {
	case task.At:
		return len(s.zones[s.zoneOf[test.Place]]) == 1
	case task.Waits:
		if test.Place == task.Here {
			return false
		}
		stations := s.stations[test.Who] // one that stands for several rooms is named after the first
		return stations[test.Place] == int(test.Place)+1 && !slices.Contains(stations[test.Place+1:], stations[test.Place])
	case task.Lead:
		return s.IsCompared(test.Item) && s.IsCompared(test.Other)
	case task.IsSet:
		return s.flags.Has(test.Flag)
	case task.Count:
		if !s.items.Has(test.Item) || test.Place == task.Here || int(s.spotOf(test.Item, test.Place)) >= s.Places() {
			return false
		}
		v := s.variableFor(test.Item, s.spotOf(test.Item, test.Place))
		return v == nil || v.kind != count || !v.isOpen || test.N <= v.base+(v.size-1)*v.step
	case task.Load:
		return s.load != nil && !slices.ContainsFunc(s.Takes, func(o *task.Operator) bool { return o != nil && !s.items.Has(o.Item()) })
	}
	return false
}

// Outcomes divides the winnable states in which an operator applies in a room, or with NoRoom in any,
// into those in which it keeps a win and those in which it is a trap. The operator is one of the task's own.
func (p *Space) Outcomes(o *task.Operator, room task.Room) (keeps, loses States) {
	s := p.s
	o = s.Operators[slices.Index(s.source.Operators, o)]
	r := mdd.Identity // carrying what is left out changes nothing
	if isKept := !o.IsCarrying() && !o.IsTransfer() || s.items.Has(o.Item()); isKept && room == task.NoRoom {
		r = s.relation(o, may, nil)
	} else if isKept {
		r = s.relationIn(o, room, may)
	}
	alive := s.Union(s.winnable, s.won)
	return States{s, s.Image(alive, s.winnable, s.Inverse(r))}, States{s, s.Image(s.fatal(), s.winnable, s.Inverse(r))}
}

// Where returns those of the states in which a formula holds. The space must know it, but a test of the room may ask for any of a zone.
func (a States) Where(f *task.Formula) States { return States{a.s, a.s.filter(a.set, a.s.where(f))} }

// Or returns the states of either set.
func (a States) Or(b States) States { return States{a.s, a.s.Union(a.set, b.set)} }

// And returns the states of both sets.
func (a States) And(b States) States { return States{a.s, a.s.Intersection(a.set, b.set)} }

// Except returns the states that are not in another set.
func (a States) Except(b States) States { return States{a.s, a.s.Difference(a.set, b.set)} }

// IsEmpty reports whether there are no states.
func (a States) IsEmpty() bool { return a.set == mdd.Empty }

// Count returns how many states there are.
func (a States) Count() float64 {
	n, _ := a.s.Size(a.set)
	return n
}

// Onward returns what can be reached from these states without leaving a set.
func (a States) Onward(within States) States {
	return States{a.s, a.s.Closure(a.set, within.set, a.s.forward(may))}
}

// Way returns commands that lead from the task's start to one of some states, near the start, and reports whether it has found any.
// They stay within a set, all of which must be reachable so.
func (p *Space) Way(to, within States) ([]*adventure.Command, bool) {
	if to.IsEmpty() {
		return nil, false
	}
	w := newWitnesses(p.s, p.budget, p.s.Start, within.set, p.s.moves)
	target, _ := p.s.Cheapest(to.set, w.distance)
	if r := w.replayTo(target); r != nil {
		return r.commands, true
	}
	return nil, false
}
