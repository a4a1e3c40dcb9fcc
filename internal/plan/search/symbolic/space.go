package symbolic

import (
	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/mdd"
	"github.com/latch/latch/internal/plan/task"
)

// A space is every state of a task that can be reached, and those of them from which a win is left.
type space struct {
	*model
	scale int // of its open counts
	// moves has the operators that change anything that is kept.
	moves []move
	// live has the states that can be reached and in which play goes on, and winnable those of them that can be won.
	// Won has every state that is won, whether or not it can be reached.
	live, winnable, won mdd.Set
}

// fatal returns the states, whether or not they can be reached, that it is a trap to come to.
func (s *space) fatal() mdd.Set {
	dead := s.Difference(s.Full(), s.Union(s.winnable, s.won))
	return s.filter(dead, s.Not(s.where(task.And(s.Fair, s.Lose))))
}

// A move is an operator's transitions, by each reading.
type move struct {
	*task.Operator
	forward, backward [2]mdd.Relation
}

// mostScale bounds the refinement of open counts.
const mostScale = 64

// explore works out a quotient's space. It refines the encoding until that is shown to make no difference to any state's fate.
func explore(b *budget.Budget, q *quotient, l layout, scale int) (*space, error) {
	p := precision{isMany: bitset.New[task.Item](len(q.Items)), scale: scale}
	for p.scale <= mostScale {
		e, err := encode(q, p)
		if err != nil {
			return nil, err
		}
		e.order(b, l)
		s := &space{model: newModel(b, e), scale: p.scale}
		isExact := s.work(&p)
		if err := s.Err(); err != nil {
			return nil, err
		} else if isExact {
			s.Collect(&s.live, &s.winnable, &s.won)
			return s, nil
		}
	}
	return nil, errTooLarge
}

// work finds the sets, and reports whether they are exact. If not, it refines the precision.
func (s *space) work(p *precision) (isExact bool) {
	for _, o := range s.Operators {
		s.addMove(o)
	}
	var single []mdd.Relation
	for _, v := range s.variables {
		if v.kind == whereabouts && v.isOpen {
			single = append(single, s.Guard(v.level, func(value int) bool { return value < v.size-1 }))
		}
	}
	valid := s.filter(s.Full(), s.Then(single...))
	notLost := s.filter(valid, s.Not(s.where(s.Lose)))
	s.won = s.filter(notLost, s.where(s.Goal))
	s.live = s.Closure(s.Singleton(s.valuesOf(s.Start)), s.Difference(notLost, s.won), s.forward(may))
	if len(single) > 0 && s.findCopies(p, s.Step(s.live, s.Difference(s.Full(), valid), s.forward(may))) {
		return false
	}
	s.winnable = s.leadingTo(s.won, may)
	if s.isInexact && s.winnable != s.leadingTo(s.won, must) {
		p.scale *= 2
		return false
	}
	return true
}

func (s *space) addMove(o *task.Operator) {
	if o.Guard == task.Never || (o.IsCarrying() || o.IsTransfer()) && !s.items.Has(o.Item()) || s.Err() != nil {
		return
	}
	m := s.moveOf(o, nil)
	if !s.IsGuard(m.forward[may]) {
		s.moves = append(s.moves, m)
	}
}

func (s *space) moveOf(o *task.Operator, extra func(task.Room) mdd.Relation) move {
	m := move{Operator: o}
	m.forward[may] = s.relation(o, may, extra)
	if m.forward[must] = m.forward[may]; s.isInexact {
		m.forward[must] = s.relation(o, must, extra)
	}
	m.backward = [2]mdd.Relation{s.Inverse(m.forward[may]), s.Inverse(m.forward[must])}
	return m
}

// findCopies notes the items of which some states have a second copy, and reports whether there are any.
func (s *space) findCopies(p *precision, states mdd.Set) bool {
	for _, v := range s.variables {
		if v.kind == whereabouts && v.isOpen && s.filter(states, s.Move(v.level, v.size-1, v.size-1)) != mdd.Empty {
			p.isMany.Add(v.item)
		}
	}
	return states != mdd.Empty
}

// filter returns the states of a set that pass a guard.
func (s *space) filter(states mdd.Set, guard mdd.Relation) mdd.Set {
	return s.Image(states, s.Full(), guard)
}

func (s *space) forward(how reading) []mdd.Relation { return forward(s.moves, how) }

func forward(moves []move, how reading) (relations []mdd.Relation) {
	for _, m := range moves {
		relations = append(relations, m.forward[how])
	}
	return relations
}

func backward(moves []move, how reading) (relations []mdd.Relation) {
	for _, m := range moves {
		relations = append(relations, m.backward[how])
	}
	return relations
}

// leadingTo returns the live states from which one or more commands lead into a set.
func (s *space) leadingTo(targets mdd.Set, how reading) mdd.Set {
	back := backward(s.moves, how)
	return s.Closure(s.Step(targets, s.live, back), s.live, back)
}
