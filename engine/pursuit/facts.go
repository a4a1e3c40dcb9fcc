package pursuit

import (
	"maps"
	"slices"

	"github.com/latch/latch/engine"
)

// Facts implements [engine.State].
func (s *State) Facts() []engine.Fact {
	facts := []engine.Fact{{Name: "round", Value: engine.Number(s.round)}}
	eachFact(s.everyone(), func(f fact) {
		facts = append(facts, engine.Fact{Name: f.name(), Value: f.read(moment{State: s}, f.who)})
	})
	return facts
}

// everyone returns the characters and all the robots.
func (s *State) everyone() []Who {
	all := make([]Who, int(FirstRobot)+len(s.robots))
	for i := range all {
		all[i] = Who(i)
	}
	return all
}

// A fact knows how to read its value from any snapshot. Its name is built only when it is needed.
type fact struct {
	keyword string
	who     Who
	read    func(moment, Who) engine.Value
}

// nobody is the subject of a fact about the chase as a whole.
const nobody Who = -1

func (f fact) name() string {
	if f.who == nobody {
		return f.keyword
	}
	return f.keyword + " " + f.who.String()
}

// eachFact visits the facts but round, in order, with the cells of some movers only.
func eachFact(movers []Who, visit func(fact)) {
	each := func(keyword string, read func(moment, Who) engine.Value, subjects ...Who) {
		for _, who := range subjects {
			visit(fact{keyword, who, read})
		}
	}
	each("at", moment.at, movers...)
	each("next", moment.next, movers...)
	each("hp", func(m moment, who Who) engine.Value { return engine.Number(m.HP(who)) }, Sherlock, Watson)
	each("exp", func(m moment, who Who) engine.Value { return engine.Number(m.EXP(who)) }, Sherlock, Watson)
	each("bag", func(m moment, who Who) engine.Value { return engine.List(m.Bag(who)...) }, Sherlock, Watson)
	each("robots", func(m moment, _ Who) engine.Value { return engine.Number(m.Robots()) }, nobody)
	each("caught", func(m moment, _ Who) engine.Value { return engine.Bool(m.Outcome().Success) }, nobody)
	each("escaped", func(m moment, _ Who) engine.Value { return engine.Bool(m.Escaped()) }, nobody)
	each("catcher", moment.catcher, nobody)
}

// A moment is a cheap snapshot of a state, for finding what a command changed. It shares
// the robots with the live state, and copies a robot only when that is about to move.
type moment struct {
	*State
	kept map[Who]*robot
}

func (s *State) now() *moment { return &moment{new(*s), map[Who]*robot{}} }

// keep copies a robot into the snapshot before it takes its turn.
func (m moment) keep(who Who) {
	if who >= FirstRobot && m.Has(who) && m.kept[who] == nil {
		m.kept[who] = new(m.robots[who-FirstRobot])
	}
}

func (m moment) mover(who Who) mover {
	if r := m.kept[who]; r != nil {
		return r
	}
	return m.State.mover(who)
}

func (m moment) at(who Who) engine.Value {
	if !m.Has(who) {
		return engine.Value{}
	}
	return m.mover(who).cell().value()
}

func (m moment) next(who Who) engine.Value {
	if m.Has(who) {
		if to, goes := m.destination(who, m.mover(who)); goes {
			return to.value()
		}
	}
	return engine.Value{}
}

func (m moment) catcher(Who) engine.Value {
	if who, caught := m.Catcher(); caught {
		return engine.Word(who.String())
	}
	return engine.Value{}
}

// report records the changes from the moment to a later state.
//
// A character's move can change where every robot would go next, so then all
// are compared. That happens three times a round however many robots there
// are, so the cost of the average turn stays the same.
func (m moment) report(s *State, step *engine.Step) {
	var movers []Who
	if m.criminal != s.criminal || m.sherlock.at != s.sherlock.at || m.watson.at != s.watson.at {
		movers = s.everyone()
	} else {
		movers = slices.Sorted(maps.Keys(m.kept))
		if m.scene != s.scene { // or else no character would go elsewhere than before
			movers = slices.Insert(movers, 0, Criminal, Sherlock, Watson)
		}
	}
	if step.Exact {
		step.Compare("round", engine.Number(m.round), engine.Number(s.round))
	}
	eachFact(movers, func(f fact) {
		switch before, after := f.read(m, f.who), f.read(moment{State: s}, f.who); {
		case before.Equal(after):
		case step.Exact: // what came and went would not tell the order of a bag
			step.Changes = append(step.Changes, engine.Change{Fact: f.name(), Value: after})
		default:
			step.Compare(f.name(), before, after)
		}
	})
}
