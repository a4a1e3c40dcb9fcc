package relax

import (
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// DeadEnds looks for a set of steps that no win can do without, yet none of which can be the first of them that a win takes:
// after it the goal is out of reach, even with all that can be had without any of them. That proves that there is no win.
//
// It returns the reach in which just those steps are barred, or nil if there is no such set or the budget runs out.
//
// It begins by barring every step that undoes something, and lifts the bar from each that turns out to leave the goal within reach.
func (m *Model) DeadEnds(b *budget.Budget) *Reach {
	risky := map[int]bool{}
	for i, step := range m.Steps {
		canLose := m.Task.Lose != task.Never && (step.IsRule() || step.IsTake())
		if step.To != task.NoRoom || len(m.undoes(i)) > 0 || canLose {
			risky[i] = true
		}
	}
	r, goal := m.Reach(Assumptions{Barred: risky}), m.Task.Goal
	for !r.Meets(goal) {
		if easy := slices.DeleteFunc(r.barredSteps(), r.mayHarm); len(easy) > 0 {
			r.allow(easy...)
			continue
		}
		done := len(r.Order)
		for _, step := range r.barredSteps() {
			if !b.Spend(2 * m.Work()) {
				return nil
			}
			if after, isLost := r.After(step); !isLost && after.Meets(goal) {
				r.allow(step)
			}
		}
		if len(r.Order) == done {
			deadEnds := map[int]bool{}
			for _, step := range r.barredSteps() {
				deadEnds[step] = true
			}
			return m.Reach(Assumptions{Barred: deadEnds})
		}
	}
	return nil
}

// mayHarm reports whether a step is worth testing. A plain move is not, if it leads nowhere new or the way back is open.
func (r *Reach) mayHarm(step int) bool {
	from, to := r.Steps[step].Room, r.Steps[step].To
	if to == task.NoRoom || len(r.undoes(step)) > 0 || r.Task.Lose != task.Never {
		return true
	}
	leadsBack := func(back int) bool {
		s := &r.Steps[back]
		return s.Room == to && r.Meets(s.Guard) && r.Meets(s.Price)
	}
	return !r.Enters(to) && from != task.NoRoom && !slices.ContainsFunc(r.Facts[from].Sources, leadsBack)
}

// undoes returns the amounts that a step surely takes away from facts, other than where the player is.
func (m *Model) undoes(step int) (losses []Gain) {
	s := &m.Steps[step]
	if !s.IsRule() && !s.IsTake() {
		return nil
	}
	for _, e := range s.Effects {
		isHeld := e.Op == task.Add && e.Place == task.Inventory
		switch {
		case isHeld && e.N < 0:
			losses = append(losses, Gain{m.Held(e.Item), -e.N})
		case isHeld && !m.Task.Items[e.Item].IsCounter, e.Op == task.Assign && e.Kind == task.IsSet:
			if opposite := m.Fact(task.Test{Var: e.Var, N: 1, Negated: e.N > 0}); opposite != NoFact {
				losses = append(losses, Gain{opposite, 1})
			}
		}
	}
	return losses
}

// undoneBefore returns the facts that are lost for good on any way to a step, by the steps that it cannot do without.
func (m *Model) undoneBefore(step int, seen map[int]bool) (losses []Gain) {
	for _, i := range m.Essentials(m.Steps[step].Need) {
		fact := &m.Facts[i]
		if fact.Start > 0 || fact.Kind == task.At || len(fact.Sources) != 1 || seen[fact.Sources[0]] {
			continue
		}
		seen[fact.Sources[0]] = true
		for _, loss := range m.undoes(fact.Sources[0]) {
			if lost := &m.Facts[loss.Fact]; lost.Kind == task.IsSet && len(lost.Sources) == 0 {
				losses = append(losses, loss)
			}
		}
		losses = append(losses, m.undoneBefore(fact.Sources[0], seen)...)
	}
	return losses
}

// After returns what is within reach after a barred step, for a player who has all of this reach just before it.
// It also reports whether the step is sure to lose the level.
func (r *Reach) After(step int) (after *Reach, isLost bool) {
	s := &r.Steps[step]
	now := &Reach{Model: r.Model, Have: slices.Clone(r.Have)}
	at := r.Position(step)
	if at != task.NoRoom {
		clear(now.Have[:r.Task.Rooms]) // the first facts are those of the rooms
		now.Have[at] = 1
	}
	for _, loss := range r.undoneBefore(step, map[int]bool{}) {
		now.Have[loss.Fact] = 0
	}
	for _, loss := range r.undoes(step) {
		if now.Have[loss.Fact] < task.Unlimited {
			now.Have[loss.Fact] = max(0, now.Have[loss.Fact]-loss.Amount)
		}
	}
	for _, gain := range s.Gains {
		now.gain(gain)
	}
	counted := slices.Clone(r.Done)
	counted[step] = true
	after = r.reachFrom(now.Have, counted, Assumptions{})
	if len(r.Task.Triggers) > 0 {
		now = after // more may happen before the level is judged
	}
	survives := func(test *task.Formula) bool {
		if test.Kind == task.At && at != task.NoRoom {
			return test.Place == at != test.Negated
		}
		return now.passes(test)
	}
	return after, !r.Task.Lose.Not().Holds(survives)
}

// Position returns the room where the player is after a step, or NoRoom if that is not known.
func (m *Model) Position(step int) task.Room {
	if to := m.Steps[step].To; to != task.NoRoom {
		return to
	}
	return m.Origin(step)
}
