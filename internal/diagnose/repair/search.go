package repair

import (
	"cmp"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// The search has two parts. A dive takes the first edit that closes each trap in turn, which soon gives
// some repair even where it takes dozens of edits. Then sweeps go through sets of one edit, of two, and so on,
// keeping only the most promising few at each size, and more of them each time round. A sweep that never
// has to leave a set out is a breadth-first search, so what it finds is smallest.
//
// Proving a level safe is slow, but replaying a trap is quick. So every trap that turns up is kept, and the
// solver is asked about a set of edits only once all of those are closed. How many are open is also what ranks the sets.
type search struct {
	Options
	budget *budget.Budget
	solver *solver.Solver // of the level as it is
	level  *adventure.Level
	script Script

	conds  map[string]*condition  // by their text, so that equal edits compare equal
	named  []*task.Formula        // the level's defined conditions
	traps  [][]*adventure.Command // found in any draft
	drafts map[string]*draft      // by the key of their edits
	before *baseline              // made when it is first needed

	repairs []Repair
	// effort bounds each question about a draft, and hasGivenUp says that it was too little for one.
	effort     int
	hasGivenUp bool
}

// A draft is a set of edits, and what is known about the level with them.
type draft struct {
	edits []Edit
	// win is nil if the level cannot be won. Then distance counts the facts that are out of reach even in
	// the relaxed game, or is 0 if the goal is not, and idle counts the edits that have not lessened it.
	win            []*adventure.Command
	distance, idle int
	// open has the known traps that are still traps, among the first so many that have been replayed.
	open     []int
	replayed int

	isRejected, isSafe, isOffered, isRepair bool
	children                                []*draft // nil until it is expanded
}

// The limits of the search.
const (
	leastEffort    = 60 * budget.Millisecond
	mostEdits      = 400
	mostIdle       = 2 // edits in a row that leave a level unwinnable, and bring nothing within reach
	widestSweep    = 256
	mostRepairs    = 12 // that are proved and measured at one size
	mostVariations = 3  // of those, with the same targets
)

func newSearch(b *budget.Budget, x *solver.Solver, script Script, options Options) *search {
	s := &search{
		Options: options, budget: b, solver: x, level: x.Start().Level(), script: script,
		conds: map[string]*condition{},
	}
	s.named = definitions(x.Task())
	return s
}

func (s *search) run(safety solver.Safety) {
	s.drafts, s.hasGivenUp = map[string]*draft{}, false
	root := &draft{}
	if safety.Winnable {
		win, _ := s.solver.Any(s.budget) // it is known by now
		root.win, root.open, root.replayed = win.Commands, []int{0}, 1
		if len(s.traps) == 0 {
			s.traps = append(s.traps, safety.Traps[0].Commands)
		}
	} else if s.isBeyondRepair() {
		return
	} else {
		root.distance = s.distance(s.solver.Task())
	}
	s.dive(root)
	began := s.budget.Spent()
	isOver := func() bool {
		return s.budget.Err() != nil || len(s.repairs) > 0 && s.budget.Spent()-began > s.Polish
	}
	for width := 2; width <= widestSweep && !isOver(); width *= 4 {
		if isComplete := s.sweep(root, width, isOver); isComplete {
			return
		}
	}
}

// dive closes one trap after another, each with the first edit that will do.
func (s *search) dive(d *draft) {
	for d != nil && !d.isSafe && len(d.edits) < mostEdits {
		d = s.advance(d)
	}
	if d != nil && d.isSafe {
		s.offer(s.prune(d))
	}
}

// advance returns a draft with one more edit that closes the first open trap, or comes nearest to a win. It returns nil if there is none.
func (s *search) advance(d *draft) (next *draft) {
	for _, e := range s.propose(d) {
		if s.budget.Err() != nil {
			return nil
		}
		child := s.extend(d, e)
		if d.win != nil && slices.Contains(child.open, d.open[0]) {
			continue
		}
		switch s.prove(child, 1); {
		case child.isRejected:
		case child.win != nil:
			return child
		case next == nil || child.compare(next) < 0:
			next = child
		}
	}
	return next
}

// sweep goes through the sizes, for as long as they may give a better repair. It reports whether it has left no draft out.
func (s *search) sweep(root *draft, width int, isOver func() bool) (isComplete bool) {
	isComplete = true
	beam := []*draft{root}
	for size := 1; len(beam) > 0 && size <= s.largestSize(); size++ {
		var next []*draft
		for _, d := range beam {
			next = append(next, s.expand(d, isOver)...)
		}
		next = s.rank(next)
		for _, d := range next {
			if !isOver() && s.isWanted(d) {
				if s.prove(d, 4); d.isSafe {
					s.offer(s.prune(d))
				}
			}
		}
		if isOver() {
			return false
		} else if size >= s.largestSize() {
			break
		}
		beam = slices.DeleteFunc(s.rank(next), func(d *draft) bool { return d.isSafe })
		if len(beam) > width {
			beam, isComplete = beam[:width], false
		}
	}
	return isComplete
}

// largestSize returns the most edits that a repair can have, and still rank with the best so far.
func (s *search) largestSize() int {
	size := mostEdits
	for _, r := range s.repairs {
		size = min(size, r.upheaval()/upheavalOfEdit)
	}
	return size
}

// isWanted reports whether it would be worth knowing that a draft is a repair.
func (s *search) isWanted(d *draft) bool {
	peers, variations := 0, 0
	for _, r := range s.repairs {
		if len(r.Edits) == len(d.edits) {
			peers++
		}
		if haveSameTargets(r.Edits, d.edits) {
			variations++
		}
	}
	return peers < mostRepairs && variations < mostVariations
}

// rank sorts drafts, the most promising first, and leaves out repeats and those that are rejected.
func (s *search) rank(drafts []*draft) []*draft {
	seen := map[*draft]bool{}
	drafts = slices.DeleteFunc(drafts, func(d *draft) bool {
		isRepeat := seen[d]
		seen[d] = true
		return isRepeat || d.isRejected
	})
	slices.SortStableFunc(drafts, (*draft).compare)
	return drafts
}

func (d *draft) compare(other *draft) int {
	switch {
	case d.win == nil && other.win != nil:
		return 1
	case d.win != nil && other.win == nil:
		return -1
	}
	return cmp.Or(
		cmp.Compare(d.distance, other.distance),
		cmp.Compare(len(d.open), len(other.open)),
		cmp.Compare(totalCost(d.edits), totalCost(other.edits)),
	)
}

// expand returns the drafts with one more edit.
func (s *search) expand(d *draft, isOver func() bool) []*draft {
	if d.children == nil {
		if s.prove(d, 4); d.isSafe || d.isRejected {
			return nil
		}
		d.children = []*draft{}
		for _, e := range s.propose(d) {
			if isOver() {
				break
			}
			d.children = append(d.children, s.extend(d, e))
		}
	}
	for _, child := range d.children {
		if child.win != nil && !child.isRejected && !child.isSafe && child.replayed < len(s.traps) && !isOver() {
			s.replayTraps(child, s.solverFor(child))
		}
	}
	return d.children
}

// extend returns the draft that has one more edit than another.
func (s *search) extend(parent *draft, e Edit) *draft {
	d, isNew := s.draftOf(with(parent.edits, e), parent.win)
	switch {
	case !isNew || d.win != nil || d.isRejected:
	case parent.win != nil:
		d.isRejected = true
	case d.distance >= parent.distance:
		d.idle = parent.idle + 1
		d.isRejected = d.distance > 0 || d.idle > mostIdle
	}
	return d
}

// draftOf returns the draft for some edits. A new one is tested as far as that is quick. The win is one that may still work.
func (s *search) draftOf(edits []Edit, win []*adventure.Command) (d *draft, isNew bool) {
	key := keyOf(s.level, edits)
	if d := s.drafts[key]; d != nil {
		return d, false
	}
	d = &draft{edits: edits}
	s.drafts[key] = d
	x := s.solverFor(d)
	breaks := func(win []*adventure.Command) bool {
		end, _ := s.replay(x.Start(), win)
		return !end.Won()
	}
	if x == nil || x.Start().Won() || slices.ContainsFunc(s.script.Wins, breaks) {
		d.isRejected = true
		return d, true
	}
	if end, done := s.replay(x.Start(), win); end.Won() {
		d.win = done
	} else if result, err := x.Any(s.budget.Within(s.effort)); s.isDecided(d, err) && result.Winnable {
		d.win = result.Commands
	}
	if d.win != nil {
		s.replayTraps(d, x)
	} else if !d.isRejected {
		d.distance = s.distance(x.Task())
	}
	return d, true
}

// isDecided reports whether a question about a draft was answered. If not, the draft is given up.
func (s *search) isDecided(d *draft, err error) bool {
	if err != nil {
		d.isRejected = true
		s.hasGivenUp = s.hasGivenUp || s.budget.Err() == nil
	}
	return err == nil
}

// size is what the work of making a version of the level grows with.
func (s *search) size() int { return len(s.solver.Task().Rules) + len(s.level.Rooms) }

// solverFor returns nil if the edits make no valid level. Such a draft is rejected as it is made.
func (s *search) solverFor(d *draft) *solver.Solver {
	s.budget.Spend(2000 + 150*s.size())
	level, err := apply(s.level, d.edits)
	if err != nil {
		return nil
	}
	x := solver.New(level.Start())
	if end, done := s.replay(x.Start(), d.win); end.Won() {
		x.Learn(x.Start(), done)
	}
	return x
}

// replayTraps finds out which of the traps that are new to a draft are still traps with its edits.
func (s *search) replayTraps(d *draft, x *solver.Solver) {
	for ; d.replayed < len(s.traps); d.replayed++ {
		trap := s.traps[d.replayed]
		end, done := s.replay(x.Start(), trap)
		if len(done) == 0 || end.Won() || done[len(done)-1].String() != trap[len(trap)-1].String() {
			continue // the way is barred
		}
		if winnable, err := x.From(end).Winnable(s.budget.Within(s.effort)); !s.isDecided(d, err) {
			return
		} else if !winnable {
			d.open = append(d.open, d.replayed)
		}
	}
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

// prove has the solver decide a draft that can be won and has no known trap. It is then safe, rejected, or has up to so many traps.
func (s *search) prove(d *draft, most int) {
	if d.win == nil || d.isSafe || d.isRejected || len(d.open) > 0 {
		return
	}
	x := s.solverFor(d)
	if s.replayTraps(d, x); len(d.open) > 0 || d.isRejected {
		return
	}
	safety, err := x.Traps(s.budget.Within(s.effort), solver.TrapOptions{Most: most})
	d.isSafe = s.isDecided(d, err) && safety.Safe()
	for _, trap := range safety.Traps {
		d.open, s.traps = append(d.open, len(s.traps)), append(s.traps, trap.Commands)
	}
	d.replayed = len(s.traps)
}

// prune leaves out of a safe draft each edit that it can do without.
func (s *search) prune(d *draft) *draft {
	for isShrinking := true; isShrinking; {
		isShrinking = false
		for i := 0; i < len(d.edits) && len(d.edits) > 1; i++ {
			smaller, _ := s.draftOf(slices.Delete(slices.Clone(d.edits), i, i+1), d.win)
			if s.prove(smaller, 1); smaller.isSafe {
				d, isShrinking = smaller, true
				i--
			}
		}
	}
	return d
}

// offer writes a safe draft as text, proves the level that the text gives, and keeps it as a repair if it does no harm.
func (s *search) offer(d *draft) {
	if d.isOffered || s.budget.Err() != nil {
		return
	}
	d.isOffered = true
	if plain := s.prune(s.plainly(d)); plain != d {
		if s.offer(plain); plain.isRepair {
			return
		}
	}
	changes, ok := s.script.changes(s.level, d.edits)
	if !ok {
		return
	}
	s.budget.Spend(3000 * s.size())
	reloaded, ok := s.script.Reload(changes)
	if !ok {
		return
	}
	safety, err := solver.New(reloaded.Start).Traps(s.budget.Within(4*s.effort), solver.TrapOptions{Most: 1})
	if !s.isDecided(d, err) || !safety.Safe() {
		return
	}
	if impact := s.measure(d); !s.handsGoal(d, impact) {
		r := Repair{Edits: d.edits, Impact: impact, Failing: reloaded.Failing}
		r.Title, r.Fix.Edits = title(s.level, d.edits), changes
		s.repairs, d.isRepair = append(s.repairs, r), true
	}
}

// distance counts the facts that are out of reach in the relaxed game, or returns 0 if the goal is not.
func (s *search) distance(t *task.Task) (lacking int) {
	m := relax.New(t)
	s.budget.Spend(11 * m.Work())
	reach := m.Reach(relax.Assumptions{})
	if reach.Meets(t.Goal) {
		return 0
	}
	for _, step := range m.Steps {
		if step.IsRule() && !reach.Meets(step.Need) {
			lacking++
		}
	}
	return lacking + 1
}

// isBeyondRepair reports whether the goal would be out of reach even with every item in hand and every door two-way.
func (s *search) isBeyondRepair() bool {
	var edits []Edit
	m := relax.New(s.solver.Task())
	for _, door := range m.OneWayDoors() {
		if m.WayBack(door) == nil {
			edits = append(edits, Edit{Kind: TwoWay, Part: door.Origin})
		}
	}
	level, err := apply(s.level, edits)
	if err != nil {
		return false
	}
	m = relax.New(task.Compile(level.Start()))
	granted := map[int]bool{}
	for item := range task.Item(len(s.level.Items)) {
		granted[m.Held(item)] = true
	}
	return !m.Reach(relax.Assumptions{Granted: granted}).Meets(m.Task.Goal)
}
