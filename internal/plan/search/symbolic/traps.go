package symbolic

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/mdd"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// A fatality is a command that is fatal in a room, and a state there in which it is.
type fatality struct {
	move
	room     task.Room
	before   []int32 // nil if none is sure to be reached
	distance int
}

// traps hands in a trap for each fatal operator and room, the nearest first.
func (s *space) traps(b *budget.Budget, start *task.State, options *search.TrapOptions) (result search.Result, err error) {
	from, moves := s.valuesOf(start), s.movesWith(options.Drops)
	if !s.Contains(s.winnable, from) {
		return result, errUnreached
	}
	w := newWitnesses(s, b, start, s.reachedFrom(from, s.winnable, moves, must), moves)
	w.drops = options.Drops
	all := s.fatalities(w, s.reachedFrom(from, s.winnable, moves, may))
	slices.SortStableFunc(all, func(a, b fatality) int { return a.distance - b.distance })
	for _, f := range all {
		result.Fatalities += oneIf(f.before != nil)
	}
	for i := 0; i < len(all) && s.Err() == nil; i++ {
		if commands := w.trap(all[i]); commands == nil {
			err = errUnwritten
		} else if !options.Found(search.Trap{Commands: commands, EndsFatally: true}) && i < len(all)-1 {
			return result, nil
		}
	}
	result.IsComplete = err == nil
	return result, err
}

// movesWith returns the moves of a player who drops things only with cause.
func (s *space) movesWith(drops *props.Drops) []move {
	if drops == nil {
		return s.moves
	}
	moves := slices.Clone(s.moves)
	for i, m := range moves {
		if m.Command.Verb == adventure.Drop {
			moves[i] = s.moveOf(m.Operator, func(room task.Room) mdd.Relation { return s.hasCause(drops, m.Operator, room) })
		}
	}
	return moves
}

// hasCause returns the guard that a player would use an operator in a room.
func (s *space) hasCause(drops *props.Drops, o *task.Operator, room task.Room) mdd.Relation {
	if drops == nil || o.Command.Verb != adventure.Drop || drops.In(o.Item(), room) {
		return mdd.Identity
	}
	return s.guard(drops.IsFull().Rewrite(func(test *task.Formula) *task.Formula {
		if test.Kind == task.Load && test.N > s.supply.Most {
			return task.Never
		}
		return test
	}))
}

// fatalities returns each of some witnesses' moves that leads from a set of winnable states to a dead end, once for each room.
func (s *space) fatalities(w *witnesses, sources mdd.Set) (all []fatality) {
	// The search is narrowed to the states on either side of the border, which are few.
	dead := s.fatal()
	sources = s.Step(dead, sources, backward(w.moves, may))
	dead = s.Step(sources, dead, forward(w.moves, may))
	links := s.Links(sources, dead)
	sources = s.Intersection(sources, w.reached)
	for _, m := range w.moves {
		if !links.By(m.forward[may]) {
			continue
		}
		known := map[mdd.Relation]fatality{} // the rooms of a zone are often alike
		for _, room := range s.roomsFor(m.Operator) {
			r := s.Then(s.hasCause(w.drops, m.Operator, room), s.relationIn(m.Operator, room, may))
			f, isKnown := known[r]
			if !isKnown && !links.By(r) {
				continue
			} else if !isKnown {
				if before := s.Image(dead, sources, s.Inverse(r)); before != mdd.Empty {
					f.before, f.distance = s.Cheapest(before, w.distance)
				}
				known[r] = f
			}
			all = append(all, fatality{m, room, f.before, f.distance})
		}
	}
	return all
}
