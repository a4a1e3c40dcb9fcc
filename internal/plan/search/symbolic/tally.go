package symbolic

import (
	"github.com/latch/latch/internal/plan/task"
)

// Tests returns every test of one variable that the space tells apart, none negated. That of a zone names each of its rooms.
func (p *Space) Tests() (tests []*task.Formula) {
	s := p.s
	for flag := range s.flags.All() {
		tests = append(tests, task.FlagIs(flag, true))
	}
	for item := range s.items.All() {
		for _, v := range s.itemVars[item] {
			for value := 1; value < v.size && (v.kind == count || value < len(v.spots)); value++ {
				where := v.spots[0]
				if v.kind == whereabouts {
					where = v.spots[value]
				}
				if int(where) < s.Rooms+len(s.Containers) {
					tests = append(tests, task.Has(task.Room(where), item, v.countOf(value, where)))
				}
			}
		}
	}
	for n := 1; s.load != nil && n < s.load.size; n++ {
		if p.Knows(task.Weighs(n)) {
			tests = append(tests, task.Weighs(n))
		}
	}
	for _, rooms := range s.zones {
		var at []*task.Formula
		for _, room := range rooms {
			at = append(at, task.IsAt(room))
		}
		tests = append(tests, task.Or(at...))
	}
	return tests
}

// Tally returns a function that counts the states in which a formula holds. It is much quicker than [States.Where] for many tests.
// A count is rounded if it is large, but is 0 only if there are none.
func (a States) Tally() func(*task.Formula) float64 {
	s, marginals := a.s, a.s.Marginals(a.set)
	sum := func(v *variable, passes func(value int) bool) (n float64) {
		for value, states := range marginals[v.level] {
			if passes(value) {
				n += states
			}
		}
		return n
	}
	return func(f *task.Formula) float64 {
		switch {
		case f.Kind == task.IsSet:
			return sum(s.flagVars[f.Flag], func(value int) bool { return (value == 1) != f.Negated })
		case f.Kind == task.Count && len(s.Cast) > 0 && !s.Items[f.Item].IsCounter && (f.Place == task.Inventory || s.IsBag(f.Place)):
		case f.Kind == task.Count && f.Place != task.Here:
			where := s.spotOf(f.Item, f.Place)
			if v := s.variableFor(f.Item, where); v != nil {
				return sum(v, func(value int) bool { return (v.countOf(value, where) >= f.N) != f.Negated })
			}
		case !f.HasTest(func(test *task.Formula) bool { return test.Kind != task.At }):
			return sum(s.zone, func(zone int) bool {
				for _, room := range s.zones[zone] {
					if f.Holds(func(test *task.Formula) bool { return (test.Place == room) != test.Negated }) {
						return true
					}
				}
				return false
			})
		}
		return a.Where(f).Count()
	}
}
