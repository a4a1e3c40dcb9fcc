package repair

import (
	"slices"

	"github.com/latch/latch/internal/diagnose/condition"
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

// costOfPoint is how much of a condition's cost, past that of one word, makes a point.
const costOfPoint = 6

// upheaval says in one number how much a repair changes the puzzle.
func (r Repair) upheaval() int {
	n := upheavalOfEdit*len(r.Edits) + upheavalOfNeed*(len(r.NowNeeded)+len(r.NoLongerNeeded)) +
		upheavalOfClosing*len(r.Closes) + upheavalOfScenario*len(r.Failing)
	for _, e := range r.Edits {
		cost := 0
		for _, c := range e.Conds {
			cost += condition.Cost(c.Formula)
		}
		n += max(0, cost-condition.Unit) / costOfPoint
	}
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
		s.before = s.baselineOf(s.root.Solver)
	}
	x := d.Solver
	before, after := s.before, s.baselineOf(x)
	if !after.win.Winnable {
		after.win.Commands = d.wins[0]
	}
	impact.Before, impact.After = s.lengthOf(before.win, s.root.Solver, after.win), s.lengthOf(after.win, x, before.win)
	if before.needs.Winnable && after.needs.Winnable {
		impact.NowNeeded = s.onlyIn(after.needs.Items, before.needs.Items)
		impact.NoLongerNeeded = s.onlyIn(before.needs.Items, after.needs.Items)
	}
	for _, e := range d.edits {
		if e.shuts() && !slices.Contains(impact.Closes, source.Title(s.level, e.Part)) {
			impact.Closes = append(impact.Closes, source.Title(s.level, e.Part))
		}
	}
	return impact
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

// handsGoal reports whether a repair lets the player skip the puzzle: if it halves the win, or if
// a level with locks that could not be won can now be won by walking through none of them.
func (s *search) handsGoal(d *draft, impact Impact) bool {
	if impact.Before.Commands > 0 {
		return 2*impact.After.Commands < impact.Before.Commands
	}
	t := s.root.Task()
	return slices.ContainsFunc(t.Rules, isLocked) && !isOpen(t) && isOpen(d.Task())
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
