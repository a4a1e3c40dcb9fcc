package repair

import (
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search/symbolic"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// A draft is the level with some edits.
type draft struct {
	edits []Edit
	*solver.Solver
	// wins has plays that no further condition may refuse: a win, and then the script's own. It is nil if there is no win.
	wins [][]*adventure.Command
	// Safety is set by [search.examine]. It has only the traps that are to be closed.
	Safety solver.Safety

	// These are set by [search.load]. The solver is then that of the text, unless that numbers the level's parts otherwise.
	changes []game.Edit
	text    Reloaded
}

// mostTraps is how many are asked for at once.
const mostTraps = 2000

// solverFor returns the solver of the level with some edits, or nil if they make no valid level.
func (s *search) solverFor(edits []Edit) *solver.Solver {
	s.budget.Spend(2000 + 150*s.size())
	level, err := apply(s.level, edits)
	if err != nil {
		return nil
	} else if s.script.Opening == nil {
		return solver.New(level.Start())
	}
	var with []task.Item
	usual, opening := s.level.Start(), task.StateOf(s.script.Opening)
	for item, n := range opening.Held {
		with = append(with, slices.Repeat([]task.Item{task.Item(item)}, max(0, int(n)-usual.Count(task.Inventory, task.Item(item))))...)
	}
	start := level.StartFrom(opening.At, with, slices.Collect(opening.Flags.All()))
	for _, cmd := range s.script.Played {
		start.Do(commandIn(level, cmd), &engine.Step{}) // only a spent budget is an error, and this step has no budget
	}
	return solver.New(start)
}

// size is what the work of making a version of the level grows with.
func (s *search) size() int { return len(s.root.Task().Rules) + len(s.level.Rooms) }

// newDraft returns the draft for some edits, or nil if they do harm or make it too hard to tell whether there is a win.
// Another draft's win is tried first.
func (s *search) newDraft(edits []Edit, like *draft) *draft {
	d := &draft{edits: edits, Solver: s.solverFor(edits)}
	if d.Solver == nil || d.Start().Won() {
		return nil
	}
	for _, win := range s.script.Wins {
		end, done := s.replay(d.Start(), win)
		if d.wins = append(d.wins, done); !end.Won() {
			return nil
		}
	}
	if like.wins != nil {
		if end, done := s.replay(d.Start(), like.wins[0]); end.Won() {
			d.wins = slices.Insert(d.wins, 0, done)
		}
	}
	if d.wins != nil {
		d.Learn(d.Start(), d.wins[0])
	} else if win, err := d.Any(s.budget.Within(s.effort)); !s.isDecided(err) {
		return nil
	} else if win.Winnable {
		d.wins = append(d.wins, win.Commands)
	}
	return d
}

// load writes a draft as text, and loads that. It reports false if that cannot be done, or does harm.
func (s *search) load(d *draft) bool {
	var tried []game.Edit
	for _, mayDelete := range []bool{true, false} { // a scenario may name what is deleted
		changes, ok := s.script.changes(s.level, d.edits, mayDelete)
		if !ok || slices.Equal(changes, tried) || !s.budget.Spend(3000*s.size()) {
			return false
		}
		if d.text, ok = s.script.Reload(changes); ok {
			d.changes = changes
			s.adopt(d)
			return true
		}
		tried = changes
	}
	return false
}

// adopt gives a draft the solver of its text if it can, so that one proof will do for both.
func (s *search) adopt(d *draft) {
	l := d.text.Start.Level()
	isAlike := slices.Equal(l.Flags, s.level.Flags) &&
		slices.EqualFunc(l.Items, s.level.Items, func(a, b adventure.ItemDesign) bool { return a.Name == b.Name }) &&
		slices.EqualFunc(l.Rooms, s.level.Rooms, func(a, b adventure.RoomDesign) bool { return a.Name == b.Name })
	if !isAlike || slices.ContainsFunc(d.edits, s.script.isInLoop) {
		return
	}
	d.Solver = solver.New(d.text.Start)
	for i, win := range d.wins {
		_, d.wins[i] = s.replay(d.Start(), win)
	}
	d.Learn(d.Start(), d.wins[0])
}

// isDecided reports whether a question was answered, and notes why if it was not.
func (s *search) isDecided(err error) bool {
	s.failure = budget.Graver(s.failure, err)
	return err == nil
}

// examine has the solver list a draft's traps.
func (s *search) examine(d *draft) (err error) {
	if s.spaceEffort > 0 {
		s.spaceOf(d) // so that the other searches need not race them
	}
	b := s.budget.Within(s.proofEffort)
	d.Safety, err = d.Traps(b, solver.TrapOptions{Most: mostTraps, Hasty: true})
	if _, unready := d.Space(s.budget.Within(0)); unready == nil { // the solver has needed them
		s.hasDiagrams, s.spaceEffort = true, max(s.spaceEffort, 3*b.Spent())
	}
	if s.Spares != nil {
		d.Safety.Traps = slices.DeleteFunc(d.Safety.Traps, func(trap solver.Trap) bool { return s.Spares(FatalityOf(d.Start().Level(), trap)) })
	}
	if err == nil && !d.Safety.Complete && len(d.Safety.Traps) == 0 {
		err = budget.GaveUp("the level has more traps than can be listed, so none can be proved closed")
	}
	return err
}

// spaceOf returns a draft's states as diagrams, or nil if they take more than their share of work. They are then not tried again.
func (s *search) spaceOf(d *draft) *symbolic.Space {
	began := s.budget.Spent()
	if _, err := d.Space(s.budget.Within(s.spaceEffort)); err != nil {
		if !s.hasDiagrams {
			s.spaceEffort = 0
		}
		return nil
	}
	s.hasDiagrams, s.spaceEffort = true, max(s.spaceEffort, 3*(s.budget.Spent()-began))
	space, _ := d.Space(s.budget) // it is ready by now
	return space
}

// isTrap reports whether another version's trap may still be one for a solver.
func (s *search) isTrap(x *solver.Solver, trap solver.Trap) bool {
	end, done := s.replay(x.Start(), trap.Commands)
	if len(done) == 0 || end.Won() || done[len(done)-1].String() != trap.Last().String() {
		return false // the way is barred
	}
	winnable, err := x.From(end).Winnable(s.budget.Within(s.effort))
	return !s.isDecided(err) || !winnable
}

// replay plays commands of another version of the level for as long as they are accepted, and returns those that were.
// It passes over a take or a drop that is refused, since the item may have been moved.
func (s *search) replay(start *adventure.State, commands []*adventure.Command) (end *adventure.State, done []*adventure.Command) {
	s.budget.Spend(20 * len(commands))
	end = start.Clone().(*adventure.State)
	for _, cmd := range commands {
		if end.Won() {
			break
		}
		if cmd = commandIn(start.Level(), cmd); end.Accepts(cmd) {
			end.Do(cmd, &engine.Step{}) // only a spent budget is an error, and this step has no budget
			done = append(done, cmd)
		} else if cmd.Verb != adventure.Take && cmd.Verb != adventure.Drop {
			break
		}
	}
	return end, done
}
