package relax

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// Destination returns the room that a step leads to, or NoRoom.
func (s *Step) Destination() adventure.Room {
	if s.Kind != ByRule {
		return adventure.NoRoom
	}
	return s.Rule.Goes
}

// DeadEnds looks for a set of steps that no win can do without, yet none of which can be the first of them that a win takes:
// after it the goal is out of reach, even with all that can be had without any of them. That proves that there is no win.
//
// It returns the reach in which just those steps are barred, or nil if there is no such set or the budget runs out.
//
// It begins by barring every step that undoes something, and lifts the bar from each that turns out to leave the goal within reach.
func (m *Model) DeadEnds(b *budget.Budget) *Reach {
	risky := map[int]bool{}
	for i, step := range m.Steps {
		canLose := m.canLose() && (step.Kind == ByRule || step.Kind == Take)
		if step.Destination() != adventure.NoRoom || len(m.undoes(i)) > 0 || canLose {
			risky[i] = true
		}
	}
	r, goal := m.Reach(Assumptions{Barred: risky}), m.Need(m.level.Goal)
	for !r.Meets(&goal) {
		if easy := slices.DeleteFunc(r.barredSteps(), r.mayHarm); len(easy) > 0 {
			r.allow(easy...)
			continue
		}
		done := len(r.Order)
		for _, step := range r.barredSteps() {
			if !b.Spend(2 * m.Work()) {
				return nil
			}
			if after, isLost := r.After(step); !isLost && after.Meets(&goal) {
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

func (m *Model) canLose() bool { return m.level.Lose.Op != adventure.Any || len(m.level.Lose.Args) > 0 }

// mayHarm reports whether a step is worth testing. A plain move is not, if it leads nowhere new or the way back is open.
func (r *Reach) mayHarm(step int) bool {
	from, to := r.Steps[step].Room, r.Steps[step].Destination()
	if to == adventure.NoRoom || len(r.undoes(step)) > 0 || r.canLose() {
		return true
	}
	leadsBack := func(back int) bool {
		s := &r.Steps[back]
		return s.Room == to && !slices.ContainsFunc(s.Need.Parts[1:], func(n Need) bool { return !r.Meets(&n) })
	}
	return !r.Can(At(to)) && from != adventure.NoRoom && !slices.ContainsFunc(r.Facts[r.Fact(At(from))].Sources, leadsBack)
}

// undoes returns the amounts that a step surely takes away from facts, other than where the player is.
func (m *Model) undoes(step int) (losses []Gain) {
	lose := func(t Test, amount int) {
		if fact, ok := m.index[t]; ok {
			losses = append(losses, Gain{fact, amount})
		}
	}
	s := &m.Steps[step]
	if s.Kind == Take {
		lose(Held(s.Item, 1).Not(), 1)
	}
	if s.Kind != ByRule {
		return losses
	}
	for _, flag := range s.Rule.Sets {
		if !slices.Contains(s.Rule.Clears, flag) {
			lose(IsSet(flag).Not(), 1)
		}
	}
	for _, flag := range s.Rule.Clears {
		lose(IsSet(flag), 1)
	}
	for _, item := range distinct(slices.Concat(s.Rule.Spends, s.Rule.Gives)) {
		if net := Net(s.Rule, item); net < 0 {
			lose(Held(item, 1), -net)
		} else if m.level.Items[item].Counter == nil {
			lose(Held(item, 1).Not(), 1)
		}
	}
	return losses
}

// undoneBefore returns the facts that are lost for good on any way to a step, by the steps that it cannot do without.
func (m *Model) undoneBefore(step int, seen map[int]bool) (losses []Gain) {
	for leaf := range m.Steps[step].Need.Essentials() {
		fact := &m.Facts[leaf.Fact]
		if fact.Start > 0 || fact.Op == adventure.At || len(fact.Sources) != 1 || seen[fact.Sources[0]] {
			continue
		}
		seen[fact.Sources[0]] = true
		for _, loss := range m.undoes(fact.Sources[0]) {
			if lost := &m.Facts[loss.Fact]; lost.Op == adventure.IsSet && len(lost.Sources) == 0 {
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
	if at != adventure.NoRoom {
		clear(now.Have[:len(r.level.Rooms)]) // the first facts are those of the rooms
		now.Have[at] = 1
	}
	for _, loss := range r.undoneBefore(step, map[int]bool{}) {
		now.Have[loss.Fact] = 0
	}
	for _, loss := range r.undoes(step) {
		if now.Have[loss.Fact] < Endless {
			now.Have[loss.Fact] = max(0, now.Have[loss.Fact]-loss.Amount)
		}
	}
	for _, gain := range s.Gains {
		now.gain(gain)
	}
	counted := slices.Clone(r.Done)
	counted[step] = true
	after = r.reachFrom(now.Have, counted, Assumptions{})
	if len(r.level.AfterGo) > 0 {
		now = after // more may happen before the level is judged
	}
	return after, !now.Meets(new(r.need(&r.level.Lose, false, at)))
}

// Position returns the room where the player is after a step, or NoRoom if that is not known.
func (m *Model) Position(step int) adventure.Room {
	if to := m.Steps[step].Destination(); to != adventure.NoRoom {
		return to
	}
	return m.Origin(step)
}
