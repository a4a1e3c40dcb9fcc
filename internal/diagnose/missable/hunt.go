package missable

import (
	"slices"
	"sort"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// To miss a thing is to fall into a trap of the level that has that thing for its goal. So if that level is
// safe, or if every win has the thing, it cannot be missed. Otherwise each such trap is a loss if a real
// win is left after it, and so is a win without the thing that passes a point of no return.

// mostTraps is how many ways to lose a thing are tried, for one that leaves a win.
const mostTraps = 12

// byHunting asks the solver about all the undecided things together, and then about each, with some effort for each question.
func (s *search) byHunting(effort int) {
	if len(s.open) == 0 {
		return
	}
	effort += 10_000 * len(s.task.Rules)
	win, _ := s.solver.Any(s.budget) // it is known by now
	s.tryWin(win.Commands, effort)
	if len(s.open) > 1 && s.staysWithinReach(s.open, 4*effort) {
		s.open = nil
	}
	for _, thing := range slices.Clone(s.open) {
		if s.budget.Err() == nil && !s.isOptional[thing] && slices.Contains(s.open, thing) {
			s.winWithout(thing, effort)
		}
	}
	for _, thing := range slices.Clone(s.open) {
		if s.budget.Err() == nil && !s.isHunted[thing] && slices.Contains(s.open, thing) {
			s.hunt(thing, effort)
		}
	}
}

// winWithout looks for a win that never has a thing. With none, the thing cannot be missed.
func (s *search) winWithout(thing Thing, effort int) {
	win, err := s.solver.WhatIf(s.task.Avoiding(thing.test)).Any(s.budget.Within(effort))
	if win.Winnable {
		s.tryWin(win.Commands, effort)
	} else if err == nil {
		s.decide(thing)
	}
}

// tryWin notes what a win does without, and what it has missed for good before its last command.
func (s *search) tryWin(commands []*adventure.Command, effort int) {
	w := s.walk(commands)
	for _, thing := range s.open {
		s.isOptional[thing] = s.isOptional[thing] || !w.has[thing]
	}
	s.tryWalk(w, nil, effort)
}

// staysWithinReach reports whether it is proved that all of some things can still be had, whatever a player does short of winning.
func (s *search) staysWithinReach(things []Thing, effort int) bool {
	safety, _ := s.trapsTowards(s.budget.Within(effort), 1, func(t *task.Task) *task.Formula { // unknown counts as no
		var marks []*task.Formula
		for _, thing := range things {
			marks = append(marks, task.FlagIs(t.NewMarker(thing.test), true))
		}
		return task.And(marks...)
	})
	return safety.Safe()
}

// trapsTowards looks for traps of the level with another goal.
func (s *search) trapsTowards(b *budget.Budget, most int, goal func(*task.Task) *task.Formula) (solver.Safety, error) {
	b.Spend(100 * (len(s.task.Rules) + s.task.Rooms))
	safety, err := s.solver.WhatIf(s.task.Transform(func(t *task.Task) {
		stopShortOfWin(t)
		t.Goal = goal(t)
	})).Traps(b, solver.TrapOptions{Most: most})
	// Rules that ask about the win mean something else with another goal, so then safety proves nothing.
	safety.Complete = safety.Complete && !s.task.WinMatters() && !s.task.ReadsWon(s.task.Lose)
	return safety, err
}

// hunt looks at the traps of the level that has a thing for its goal.
func (s *search) hunt(thing Thing, effort int) {
	b := s.budget.Within(effort)
	safety, err := s.trapsTowards(b, mostTraps, func(*task.Task) *task.Formula { return thing.test })
	s.isHunted[thing] = err == nil && b.Err() == nil
	if safety.Safe() {
		s.decide(thing)
	} else if can, isKnown := s.canBeHad(thing, effort); isKnown && !can {
		s.decide(thing)
	}
	for _, trap := range safety.Traps {
		if slices.Contains(s.open, thing) {
			s.tryWalk(s.walk(trap.Commands), &thing, effort)
		}
	}
}

// stopShortOfWin locks the room that a goal names, for as long as entering it would win. A win is often a point
// of no return, which would look like a trap for all else. This takes only winning moves away, so all states before a win remain.
func stopShortOfWin(t *task.Task) {
	parts := t.Goal.Conjuncts()
	i := slices.IndexFunc(parts, func(f *task.Formula) bool { return f.Kind == task.At && !f.Negated })
	if i < 0 || len(t.Triggers) > 0 {
		return
	}
	rest := task.And(slices.Delete(slices.Clone(parts), i, i+1)...)
	entries := slices.DeleteFunc(slices.Clone(t.Operators), func(o *task.Operator) bool { return o.To != parts[i].Place || o.Command.Verb != adventure.Go })
	dependsOnRoom := rest.HasTest(func(test *task.Formula) bool { return test.Kind != task.IsSet && !test.IsHeld() })
	if dependsOnRoom || rest != task.Always && slices.ContainsFunc(entries, func(o *task.Operator) bool { return !o.IsWalk() }) {
		return // the rest may come out otherwise after the move
	}
	for _, o := range entries {
		o.Require(rest.Not())
	}
}

// A walk is commands from the start that stop short of a win.
type walk struct {
	commands []*adventure.Command
	states   []*task.State  // before each command, and after the last
	has      map[Thing]bool // on the way
}

// walk plays commands for as long as they are accepted and do not end the game.
func (s *search) walk(commands []*adventure.Command) *walk {
	w := &walk{states: []*task.State{s.task.Start}, has: map[Thing]bool{}}
	s.budget.Spend(len(commands) * (100 + s.task.Rooms))
	for o, next := range s.task.Trace(s.task.Start, commands) {
		for _, thing := range s.open {
			if s.task.Passes(next, thing.test) {
				w.has[thing], s.canHave[thing] = true, true
			}
		}
		if !s.task.IsOver(next) {
			w.commands, w.states = append(w.commands, o.Command), append(w.states, next.Clone())
		}
	}
	return w
}

// after returns the solver for the state that commands lead to.
func (s *search) after(commands []*adventure.Command) *solver.Solver {
	end, _ := solver.Play(s.solver.Start(), commands)
	return s.solver.From(end)
}

// tryWalk notes the things that a walk misses. It sees those that are plainly out of reach at its end, and asks the solver about a suspect.
func (s *search) tryWalk(w *walk, suspect *Thing, effort int) {
	reaches := make([]*relax.Reach, len(w.states))
	isPlainlyLost := func(i int, thing Thing) bool {
		if reaches[i] == nil {
			reaches[i] = relax.PlayingOn(s.task.From(w.states[i])).Reach(relax.Assumptions{})
			s.budget.Spend(11 * reaches[i].Work())
		}
		return !reaches[i].Meets(thing.test)
	}
	isProvedLost := func(i int, thing Thing) bool {
		can, _, err := s.after(w.commands[:i]).Can(s.budget.Within(effort), thing.test)
		return !can && err == nil
	}
	isWinnable := map[int]bool{}
	for _, thing := range slices.Clone(s.open) {
		isLost, last := isPlainlyLost, len(w.commands)
		if suspect != nil && thing == *suspect {
			isLost = isProvedLost
		}
		if w.has[thing] || s.budget.Err() != nil || !isLost(last, thing) {
			continue
		}
		n := sort.Search(last, func(i int) bool { return isLost(i, thing) })
		if _, isKnown := isWinnable[n]; !isKnown {
			isWinnable[n], _ = s.after(w.commands[:n]).Winnable(s.budget.Within(effort)) // unknown counts as no
		}
		if !isWinnable[n] {
			continue
		}
		if can, isKnown := s.canBeHad(thing, effort); can {
			s.lose(thing, w.commands[:n])
		} else if isKnown {
			s.decide(thing)
		}
	}
}

// canBeHad finds out whether a thing can be had from the start.
func (s *search) canBeHad(thing Thing, effort int) (can, isKnown bool) {
	if can, isKnown := s.canHave[thing]; isKnown {
		return can, true
	}
	can, _, err := s.solver.Can(s.budget.Within(effort), thing.test)
	if err == nil {
		s.canHave[thing] = can
	}
	return can, err == nil
}
