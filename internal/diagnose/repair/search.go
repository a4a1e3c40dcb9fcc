package repair

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// A search first mends the level by conditions, as far as they are short. Then, for the sake of a choice, it
// begins afresh with each other edit that closes the first trap, and goes on by edits of that kind where it can.
type search struct {
	Options
	script Script
	level  *adventure.Level
	kept   map[task.Origin]bool
	root   *draft
	before *baseline // made when it is first needed

	budget *budget.Budget
	// effort bounds a question about one state, proofEffort one about all, and spaceEffort the making of diagrams.
	effort, proofEffort, spaceEffort int
	hasDiagrams                      bool  // of some draft
	failure                          error // why a question has gone unanswered

	offered map[string]bool // by the key of the edits
	repairs []Repair
	// undecided is the first draft that has been too hard to prove.
	undecided *draft
}

// The limits of the search.
const (
	leastEffort = 60 * budget.Millisecond
	// Diagrams are worth waiting for on a level of up to so many rules and rooms. On larger ones they seldom end.
	smallSize, smallEffort, largeEffort = 400, 6000 * budget.Millisecond, 100 * budget.Millisecond
	mostRounds                          = 60
	mostAttempts                        = 6 // at one fatal command
	mostIdle                            = 2 // edits in a row that leave a level unwinnable, and bring nothing within reach
)

// begin examines the level as it is. What that takes sets the scale for all later questions.
func (s *search) begin(x *solver.Solver) error {
	s.root = &draft{Solver: x}
	began := s.budget.Spent()
	first, err := x.Traps(s.budget, solver.TrapOptions{Most: 1, Hasty: true})
	if s.root.Safety = first; err != nil || first.Safe() {
		return err
	}
	s.proofEffort, s.spaceEffort = math.MaxInt/2, min(s.Patience, largeEffort)
	if s.size() <= smallSize {
		s.spaceEffort = min(s.Patience, smallEffort)
	}
	if first.Winnable {
		err = s.examine(s.root)
	}
	cost := s.budget.Spent() - began
	s.effort, s.proofEffort = leastEffort+cost, leastEffort+3*cost+min(s.Patience, s.Polish)
	if err == nil && s.root.Safety.Winnable && !s.root.Safety.Safe() {
		s.before = s.baselineOf(x)
		s.root.wins = append([][]*adventure.Command{s.before.win.Commands}, s.script.Wins...)
	}
	return cmp.Or(err, s.budget.Err())
}

func (s *search) run() {
	if s.root.wins == nil && s.isBeyondRepair() {
		return
	}
	began := s.budget.Spent()
	if d := s.makeWinnable(s.root); d != nil {
		if s.try(d, ""); !s.hasWhole() && s.hasDiagrams {
			s.try(d, Require)
		}
	}
	s.tryOthers(s.budget.Spent() - began)
	if s.proofEffort += s.Patience; !s.hasWhole() && s.undecided != nil {
		s.try(s.undecided, "")
	}
}

// tryOthers begins afresh with each edit that closes a trap. It does more work while there is no repair, the more that has cost.
func (s *search) tryOthers(cost int) {
	whole, began := s.budget, s.budget.Spent()
	defer func() { s.budget = whole }()
	renew := func() bool {
		left := s.Polish - (whole.Spent() - began)
		if !s.hasWhole() {
			left += 4*s.Polish + 4*s.effort + cost/2
		}
		s.budget = whole.Within(left)
		return left > 0 && whole.Err() == nil && s.canRank(1)
	}
	faults := []*solver.Trap{nil}
	for i := range s.root.Safety.Traps {
		faults = append(faults[:i], &s.root.Safety.Traps[i])
	}
	tried := map[string]bool{}
	for i := 0; i < len(faults) && renew() && (i == 0 || !s.hasWhole() || len(best(s.repairs, 1)[0].Edits) > 1); i++ {
		for d := range s.remedies(s.faultOf(s.root, faults[i]), s.root, kinds...) {
			if key := keyOf(s.level, d.edits); !tried[key] {
				tried[key] = true
				s.try(d, d.edits[0].Kind)
			}
			if !renew() {
				return
			}
		}
	}
}

func (s *search) hasWhole() bool { return slices.ContainsFunc(s.repairs, Repair.IsWhole) }

// try mends a draft as far as it can, by edits of one kind where those will do, and offers what comes of that.
func (s *search) try(d *draft, kind Kind) {
	whole := s.budget
	s.budget = whole.Share(0.75) // some time is kept for proving a part of a repair
	began := whole.Spent()
	if d = s.makeWinnable(d); d != nil {
		d = s.makeSafe(d, kind)
	}
	if d != nil && d.Safety.Safe() {
		d = s.plainly(d)
		s.budget = s.budget.Within(s.Polish/2 + (whole.Spent()-began)/4)
		d = s.prune(d)
	}
	if s.budget = whole; d != nil && len(d.edits) > 0 && (d.Safety.Safe() || !s.hasWhole()) {
		s.offer(d)
	}
}

// makeWinnable adds the edit that brings most within reach, until there is a win. It returns nil if that leads nowhere.
func (s *search) makeWinnable(d *draft) *draft {
	for idle := 0; d != nil && d.wins == nil; {
		var next *draft
		before := s.distance(d)
		least := before + 1
		for child := range s.remedies(s.faultOf(d, nil), d, kinds...) {
			if child.wins != nil {
				return child
			} else if distance := s.distance(child); distance < least {
				next, least = child, distance
			}
		}
		if idle++; least < before {
			idle = 0
		}
		if d = next; idle > mostIdle || idle > 0 && least > 0 {
			return nil
		}
	}
	return d
}

// makeSafe closes a winnable draft's traps, and then those that are left or new, for as long as it can.
// It returns the last draft that it has examined, or nil. It gives up on one that could not rank with the repairs in hand.
func (s *search) makeSafe(d *draft, kind Kind) (last *draft) {
	attempts := map[Fatality]int{}
	for round := 0; d != nil && round < mostRounds && s.canRank(len(d.edits)); round++ {
		if d != s.root && !s.load(d) {
			break
		} else if d != s.root && !s.isDecided(s.examine(d)) {
			s.undecided = cmp.Or(s.undecided, d)
			break
		}
		last, d = d, s.closeTraps(d, kind, attempts)
	}
	return last
}

// canRank reports whether a repair of so many edits might be shown beside those in hand.
func (s *search) canRank(edits int) bool {
	better := slices.DeleteFunc(slices.Clone(s.repairs), func(r Repair) bool { return !r.IsWhole() || r.upheaval() > edits*upheavalOfEdit })
	return len(better) == 0 || len(best(better, s.Most)) < s.Most && edits <= 2*len(better[0].Edits)+2
}

// closeTraps returns a draft with an edit against each trap of another that it has one for, or nil if that is none.
func (s *search) closeTraps(d *draft, kind Kind, attempts map[Fatality]int) *draft {
	if d.Safety.Safe() {
		return nil
	}
	eased, forbidder := d, s.newForbidder(d)
	conditions, isSeen := map[task.Origin]Edit{}, map[task.Origin]bool{}
	for _, trap := range d.Safety.Traps {
		f, key := s.faultOf(d, &trap), FatalityOf(s.level, trap)
		if s.budget.Err() != nil {
			return nil
		} else if attempts[key]++; isSeen[f.fatal().Origin] || attempts[key] > mostAttempts || eased != d && !s.isTrap(eased.Solver, trap) {
			continue
		}
		isSeen[f.fatal().Origin] = true
		ease := func(kinds ...Kind) bool {
			for child := range s.remedies(f, eased, kinds...) {
				eased = child
				return true
			}
			return false
		}
		forbid := func(e Edit, ok bool) bool {
			if e.trap = &trap; ok {
				conditions[e.Part] = e
			}
			return ok
		}
		if kind != "" && kind != Require && ease(kind) {
			continue
		}
		// A way back is better than a door that is shut for good, or than a condition that has not been enough.
		e, isShort := forbidder.short(f)
		isPoor := f.fatal().Origin.Kind == task.Door && (e.shuts() || attempts[key] > 1 && forbidder.space == nil)
		switch {
		case isPoor && ease(TwoWay):
		case forbid(e, isShort):
		case kind != Require && ease(lasting...):
		case forbid(forbidder.long(f)):
		default:
			ease(kinds...)
		}
	}
	if len(conditions) == 0 || eased != d && forbidder.space != nil { // the conditions may be other, now that the level is
		return changed(d, eased)
	}
	edits := eased.edits
	for _, e := range slices.SortedFunc(maps.Values(conditions), byPart) {
		edits = with(edits, e)
	}
	if next := s.newDraft(edits, eased); next != nil && next.wins != nil {
		return next
	}
	return changed(d, eased)
}

// lasting has the kinds of edit that do not tend to move a trap elsewhere.
var lasting = slices.DeleteFunc(slices.Clone(kinds), func(kind Kind) bool { return kind == MoveItem })

// changed returns a later draft, or nil if it is the same as an earlier one.
func changed(earlier, later *draft) *draft {
	if earlier == later {
		return nil
	}
	return later
}

// remedies yields a draft with each further edit, of some kinds, that closes a fault's trap and leaves a win.
// For a level that has no win, it yields those that give it one, and then the others.
func (s *search) remedies(f *fault, d *draft, kinds ...Kind) iter.Seq[*draft] {
	return func(yield func(*draft) bool) {
		var unwinnable []*draft
		for _, e := range f.propose() {
			if s.budget.Err() != nil {
				return
			} else if !slices.Contains(kinds, e.Kind) || slices.ContainsFunc(d.edits, e.clashes) {
				continue
			}
			if e.trap = f.trap; e.N > 1 {
				e.N = f.least(d, e)
			}
			switch child := s.newDraft(with(d.edits, e), d); {
			case child == nil:
			case child.wins == nil && f.trap == nil:
				unwinnable = append(unwinnable, child)
			case child.wins != nil && (f.trap == nil || !s.isTrap(child.Solver, *f.trap)) && !yield(child):
				return
			}
		}
		for _, child := range unwinnable {
			if !yield(child) {
				return
			}
		}
	}
}

// plainly returns a safe draft in which each condition that no player can meet says so, or else the draft itself.
func (s *search) plainly(d *draft) *draft {
	if !s.hasDiagrams {
		return d
	}
	if edits := s.newForbidder(d).plainly(); keyOf(s.level, edits) != keyOf(s.level, d.edits) {
		if plain := s.newDraft(edits, d); s.isSafe(plain) {
			return plain
		}
	}
	return d
}

func (s *search) isSafe(d *draft) bool {
	return d != nil && d.wins != nil && s.load(d) && s.examine(d) == nil && d.Safety.Safe()
}

// prune leaves out of a safe draft each edit that it can do without, as far as the budget goes.
func (s *search) prune(d *draft) *draft {
	for i := 0; i < len(d.edits) && len(d.edits) > 1 && s.budget.Err() == nil; i++ {
		e, smaller := d.edits[i], s.newDraft(slices.Delete(slices.Clone(d.edits), i, i+1), d)
		if smaller != nil && (e.trap == nil || !s.isTrap(smaller.Solver, *e.trap)) && s.isSafe(smaller) {
			d, i = smaller, i-1
		}
	}
	return d
}

// offer keeps a draft that has been examined as a repair, if the level that its text gives is proved better, and it hands over no goal.
func (s *search) offer(d *draft) {
	key := keyOf(s.level, d.edits)
	if s.offered[key] || s.budget.Err() != nil {
		return
	}
	s.offered[key] = true
	proof := d
	if d.Start() != d.text.Start {
		if proof = (&draft{Solver: solver.New(d.text.Start)}); !s.isDecided(s.examine(proof)) {
			return
		}
	}
	r := Repair{Edits: d.edits, Fix: game.Fix{Edits: d.changes}}
	for _, trap := range proof.Safety.Traps {
		r.Remaining = append(r.Remaining, FatalityOf(proof.Start().Level(), trap))
	}
	for _, trap := range s.root.Safety.Traps {
		// A list that is not complete may only have missed it.
		if !slices.Contains(r.Remaining, FatalityOf(s.level, trap)) && (proof.Safety.Complete || !s.isTrap(d.Solver, trap)) {
			r.closed++
		}
	}
	if !proof.Safety.Winnable || s.root.wins != nil && r.closed == 0 {
		return
	}
	r.Title, r.Failing, r.IsListed = title(s.level, d.edits), d.text.Failing, proof.Safety.Complete
	if !r.IsWhole() {
		r.Title += " (traps remain)"
	}
	if r.Impact = s.measure(d); !s.handsGoal(d, r.Impact) {
		s.repairs = append(s.repairs, r)
	}
}

// distance counts the rules that are out of reach in the relaxed game, or returns 0 if the goal is not.
func (s *search) distance(d *draft) (lacking int) {
	m := relax.New(d.Task())
	s.budget.Spend(11 * m.Work())
	reach := m.Reach(relax.Assumptions{})
	if reach.Meets(m.Task.Goal) {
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
	m := relax.New(s.root.Task())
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
