package missable

import (
	"slices"
	"sort"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/puzzle"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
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
	effort += 10_000 * len(s.start.Level().Rules)
	win, _ := s.solver.From(s.start).Any(s.budget) // it is known by now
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
	win, err := s.solver.Reaches(s.budget.Within(effort), s.start, s.start.Level().Goal, thing.Cond())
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
	b := s.budget.Within(effort)
	collector := s.solver.Variant(b, s.start, func(d *adventure.Design) {
		stopShortOfWin(d)
		d.Goal, d.Flags = adventure.Cond{Op: adventure.All}, slices.Clone(d.Flags)
		for _, thing := range things {
			flag := adventure.Flag(len(d.Flags))
			title := "\x00" + s.start.Level().Describe(thing.Cond()) // no script has such a name
			tick := adventure.Effect{Sets: []adventure.Flag{flag}, Goes: adventure.NoRoom}
			d.Actions = append(d.Actions, adventure.Action{Name: title, If: []adventure.Check{{Cond: thing.Cond()}}, Effect: tick})
			d.Flags, d.Goal.Args = append(d.Flags, title), append(d.Goal.Args, relax.IsSet(flag).Cond())
		}
	})
	safety, _ := collector.Traps(b, solver.TrapOptions{Most: 1}) // unknown counts as no
	return safety.Safe() && !readsWon(s.start.Level())
}

// hunt looks at the traps of the level that has a thing for its goal.
func (s *search) hunt(thing Thing, effort int) {
	b := s.budget.Within(effort)
	seeker := s.solver.Variant(b, s.start, func(d *adventure.Design) {
		stopShortOfWin(d)
		d.Goal = thing.Cond()
	})
	safety, err := seeker.Traps(b, solver.TrapOptions{Most: mostTraps})
	s.isHunted[thing] = err == nil && b.Err() == nil
	if safety.Safe() && !readsWon(s.start.Level()) {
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
func stopShortOfWin(d *adventure.Design) {
	parts := []adventure.Cond{d.Goal}
	if d.Goal.Op == adventure.All {
		parts = d.Goal.Args
	}
	i := slices.IndexFunc(parts, func(c adventure.Cond) bool { return c.Op == adventure.At })
	if i < 0 || len(d.EveryGo) > 0 {
		return
	}
	room, rest := parts[i].Place, adventure.Cond{Op: adventure.All, Args: slices.Delete(slices.Clone(parts), i, i+1)}
	for test := range rest.Tests() {
		if test.Op != adventure.IsSet && (test.Op != adventure.Has || test.Place != adventure.Inventory) {
			return // it may come out otherwise in the next room
		}
	}
	changesThings := func(door adventure.Door) bool {
		e := door.Each
		isEntry := door.To == room || door.BothWays && door.From == room
		return isEntry && len(door.Toll)+len(e.Spends)+len(e.Gives)+len(e.Sets)+len(e.Clears)+len(e.Toggles) > 0
	}
	if len(rest.Args) == 0 || !slices.ContainsFunc(d.Doors, changesThings) {
		d.Rooms[room].Locks = slices.Concat(d.Rooms[room].Locks, []adventure.Check{{Cond: rest.Negated()}})
	}
}

// A walk is commands from the start that stop short of a win.
type walk struct {
	commands []*adventure.Command
	states   []*adventure.State // before each command, and after the last
	has      map[Thing]bool     // on the way
}

// walk plays commands of any version of the level, for as long as they are accepted and do not end the game.
func (s *search) walk(commands []*adventure.Command) *walk {
	w := &walk{states: []*adventure.State{s.start}, has: map[Thing]bool{}}
	s.budget.Spend(len(commands) * (100 + len(s.start.Level().Rooms)))
	for _, cmd := range commands {
		cmd, now := puzzle.CommandIn(s.start.Level(), cmd), w.states[len(w.commands)]
		if !now.Accepts(cmd) {
			break
		}
		next := after(now, cmd)
		for _, thing := range thingsIn(next) {
			w.has[thing], s.canHave[thing] = true, true
		}
		if next.Won() || next.Lost() {
			break
		}
		w.commands, w.states = append(w.commands, cmd), append(w.states, next)
	}
	return w
}

// tryWalk notes the things that a walk misses. It sees those that are plainly out of reach at its end, and asks the solver about a suspect.
func (s *search) tryWalk(w *walk, suspect *Thing, effort int) {
	reaches := make([]*relax.Reach, len(w.states))
	isPlainlyLost := func(i int, thing Thing) bool {
		if reaches[i] == nil {
			reaches[i] = relax.New(w.states[i]).Reach(relax.Assumptions{})
			s.budget.Spend(11 * reaches[i].Work())
		}
		return !reaches[i].Can(thing.Test)
	}
	isProvedLost := func(i int, thing Thing) bool {
		can, _, err := s.solver.From(w.states[i]).Can(s.budget.Within(effort), s.solver.Task().FormulaOf(thing.Cond()))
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
			isWinnable[n], _ = s.solver.From(w.states[n]).Winnable(s.budget.Within(effort)) // unknown counts as no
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
	can, _, err := s.solver.From(s.start).Can(s.budget.Within(effort), s.solver.Task().FormulaOf(thing.Cond()))
	if err == nil {
		s.canHave[thing] = can
	}
	return can, err == nil
}

// readsWon reports whether a level's rules ask about the win. They would mean something else with another goal.
func readsWon(l *adventure.Level) bool {
	checks := []adventure.Check{{Cond: l.Lose}}
	for _, r := range puzzle.AllRules(l) {
		checks = append(checks, r.If...)
	}
	for _, item := range l.Items {
		checks = append(append(checks, item.Take...), item.Drop...)
	}
	for _, check := range checks {
		for test := range check.Cond.Tests() {
			if test.Op == adventure.Won {
				return true
			}
		}
	}
	return false
}
