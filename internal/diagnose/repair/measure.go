package repair

import (
	"slices"

	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// An Impact is what a repair does to the puzzle.
type Impact struct {
	Before, After Length
	// NowNeeded and NoLongerNeeded name the items that every win holds on just one side of the repair.
	// They are empty if the level could not be won before, or is too large to tell quickly.
	NowNeeded, NoLongerNeeded []string
	// Closes names the doors, actions and the like that no player can use any more before winning.
	Closes []string
}

// A Length is that of the best win that has been found. It is 0 if there is none.
type Length struct {
	Commands   int
	IsShortest bool
}

// change returns by how many commands the win has grown or shrunk. If there was none, a longer one is the smaller change.
func (i Impact) change() int {
	if i.Before.Commands == 0 {
		return -i.After.Commands
	}
	return max(i.After.Commands-i.Before.Commands, i.Before.Commands-i.After.Commands)
}

// The points that make up [Repair.upheaval].
const (
	upheavalOfEdit     = 3
	upheavalOfNeed     = 3  // an item that becomes needed or needless
	upheavalOfClosing  = 4  // so that two conditions rank before one ban
	upheavalOfScenario = 6  // one that no longer passes: it was the author's own word on the level
	upheavalOfLength   = 40 // a win that is twice as long
)

// upheaval says in one number how much a repair changes the puzzle.
func (r Repair) upheaval() int {
	n := upheavalOfEdit*len(r.Edits) + upheavalOfNeed*(len(r.NowNeeded)+len(r.NoLongerNeeded)) +
		upheavalOfClosing*len(r.Closes) + upheavalOfScenario*len(r.Failing)
	if r.Before.Commands > 0 {
		n += upheavalOfLength * r.change() / r.Before.Commands
	}
	return n
}

// measureEffort bounds the work on each figure of an impact.
const measureEffort = 150 * budget.Millisecond

// A baseline is what has been measured of one version of the level.
type baseline struct {
	win   solver.Result
	needs solver.Needs // Winnable is false if they are unknown
}

func (s *search) baselineOf(x *solver.Solver) *baseline {
	win, _ := x.Good(s.budget.Within(s.effort+measureEffort), measureEffort) // out of budget, there is less to say
	needs, err := x.Needs(s.budget.Within(2 * measureEffort))
	needs.Winnable = needs.Winnable && err == nil
	return &baseline{win, needs}
}

func (s *search) measure(d *draft) (impact Impact) {
	if s.before == nil {
		s.before = s.baselineOf(s.solver)
	}
	x := s.solverFor(d)
	before, after := s.before, s.baselineOf(x)
	if !after.win.Winnable {
		after.win.Commands = d.win
	}
	impact.Before, impact.After = s.lengthOf(before.win, s.solver, after.win), s.lengthOf(after.win, x, before.win)
	if before.needs.Winnable && after.needs.Winnable {
		impact.NowNeeded = s.onlyIn(after.needs.Items, before.needs.Items)
		impact.NoLongerNeeded = s.onlyIn(before.needs.Items, after.needs.Items)
	}
	for _, e := range d.edits {
		if !e.shuts() && (e.Kind != Require || !s.isUnusable(x, e.Part)) {
			continue
		}
		if title := source.Title(s.level, e.Part); !slices.Contains(impact.Closes, title) {
			impact.Closes = append(impact.Closes, title)
		}
	}
	return impact
}

// plainly returns a safe draft in which each condition that no player can meet says so: it is `false`,
// and not some flag that comes too late. It returns the draft itself if there is none, or if that is not safe.
func (s *search) plainly(d *draft) *draft {
	x := s.solverFor(d)
	var edits []Edit
	for _, e := range d.edits {
		if e.Kind == Require && !e.shuts() && s.isUnusable(x, e.Part) {
			e.Cond = s.intern(task.Never)
		}
		if !slices.Contains(edits, e) {
			edits = append(edits, e)
		}
	}
	plain, _ := s.draftOf(edits, d.win)
	if s.prove(plain, 1); !plain.isSafe {
		return d
	}
	return plain
}

// lengthOf returns the length of a level's win, or of another version's if that is shorter and works here too.
// Otherwise the luck of the search would look like a change to the puzzle.
func (s *search) lengthOf(win solver.Result, x *solver.Solver, other solver.Result) Length {
	length := len(win.Commands)
	if end, done := s.replay(x.Start(), other.Commands); end.Won() {
		length = min(length, len(done))
	}
	return Length{Commands: length, IsShortest: length > 0 && length <= win.Bound}
}

func (s *search) onlyIn(these, those []task.Item) (names []string) {
	for _, item := range these {
		if !slices.Contains(those, item) {
			names = append(names, s.level.Items[item].Name)
		}
	}
	return names
}

// isUnusable reports whether it is proved that what a part asks for never holds before the level is won.
func (s *search) isUnusable(x *solver.Solver, part task.Origin) bool {
	t, m := x.Task(), relax.New(x.Task())
	s.budget.Spend(10 * m.Work())
	var uses []*task.Formula
	for _, step := range m.Steps {
		isEntry := part == task.Origin{Kind: task.Lock, Index: int(step.To)}
		if step.IsTake() && step.Origin == part || step.IsRule() && (isEntry || step.Origin == part) {
			uses = append(uses, step.Need)
		}
	}
	if len(uses) == 0 {
		return false
	}
	can, err := x.WhatIf(t.Ending(task.Or(uses...), task.Or(t.Lose, t.Goal))).Winnable(s.budget.Within(measureEffort))
	return err == nil && !can
}

// handsGoal reports whether a repair lets the player skip the puzzle: if it halves the win, or if
// a level with locks that could not be won can now be won by walking through none of them.
func (s *search) handsGoal(d *draft, impact Impact) bool {
	if impact.Before.Commands > 0 {
		return 2*impact.After.Commands < impact.Before.Commands
	}
	t := s.solver.Task()
	return slices.ContainsFunc(t.Rules, isLocked) && !isOpen(t) && isOpen(s.solverFor(d).Task())
}

func isLocked(o *task.Operator) bool { return o.Own() != task.Always }

// isOpen reports whether a level's goal lies behind no lock.
func isOpen(t *task.Task) bool {
	m := relax.New(t)
	barred := map[int]bool{}
	for i, step := range m.Steps {
		barred[i] = step.IsRule() && isLocked(step.Operator)
	}
	return m.Reach(relax.Assumptions{Barred: barred}).Meets(t.Goal)
}
