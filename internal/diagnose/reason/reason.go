// Package reason says why an adventure can no longer be won, as a tree of claims that can each be checked.
//
// Start with [NewFinder], and show what it finds with [Reason.Lines]. The files, by their arguments:
//
//	step     a fatal step was taken without something, or has undone something
//	gift     what one thing brings a win back, and which statement wants it
//	trace    something is out of reach, even if nothing were ever used up or undone
//	count    more of an item must be used up than there is
//	change   one limit of the level, such as the bag, is in the way
//
// Trace and count need no search, and are built on package relax. The others ask the diagrams, or else the solver.
package reason

import (
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/search/symbolic"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// A Reason is a clause, and the reasons that it leads to. The root of a tree names the cause;
// below it the reasons lead from the goal down to that cause.
type Reason struct {
	Text string
	// Cause is set on the root of a fatal step's reason. It is the same for all steps that are the same mistake.
	Cause string
	// IsGeneral says that the text does not depend on the room in which that step is taken.
	IsGeneral bool
	// Span is the statement that the clause is about. It has no source if there is none.
	Span grammar.Span
	// Claims has what the text says, in a form that can be checked. The first is the main one.
	Claims  []Claim
	Because []*Reason

	// summary, if set, is what the root says for this reason. isOwnDoing says that the player has brought it about.
	summary    string
	isOwnDoing bool
	// circleOf is set if the cause is that the fact of this leaf is needed to get itself.
	circleOf *task.Formula
}

// A Kind is a kind of claim. Its value is its name in JSON.
type Kind string

// The kinds, each with the fields of a [Claim] that it reads.
const (
	Unwinnable  Kind = "unwinnable"   // no win is left
	Now         Kind = "now"          // Cond holds in the state
	Never       Kind = "never"        // Cond never holds again
	Needs       Kind = "needs"        // Cond holds whenever one of Steps is taken, or with no steps whenever Subject holds
	OnlyBy      Kind = "only-by"      // nothing but Steps can make Cond hold
	Supply      Kind = "supply"       // what is held of Item and what has been used up never come to more than N
	Uses        Kind = "uses"         // however many of Item there were, a win would take one of Steps, which each use up N or more
	FatalUnless Kind = "fatal-unless" // no win is left after Fatal in Room, unless Cond held before it
	WinsIf      Kind = "wins-if"      // with the Change, a win would be left
)

// A Claim is a statement about a state and what can follow from it.
type Claim struct {
	Kind          Kind
	Subject, Cond *task.Formula
	Steps         []*relax.Step
	Item          task.Item
	N             int
	Change        *task.Task // the task with the change
	Fatal         *task.Operator
	Room          task.Room
}

// A Finder finds the reasons for states that follow from one solver's start.
type Finder struct {
	solver     *solver.Solver
	sources    *source.Map
	isTooLarge bool             // for the diagrams
	win        []*task.Operator // from the start: nil until it has been looked for, and empty if in vain
}

// NewFinder returns a finder. The map may be nil.
func NewFinder(x *solver.Solver, sources *source.Map) *Finder {
	return &Finder{solver: x, sources: sources}
}

// Effort bounds the search for one reason.
const Effort = 1500 * budget.Millisecond

// Space returns the diagrams, or nil if they take more than some effort, which it spends only once.
func (f *Finder) Space(b *budget.Budget, effort int) *symbolic.Space {
	if f.isTooLarge || f.solver.IsLarge() {
		effort = 1 // another question may have brought them since
	}
	_, err := f.solver.Space(b.Within(effort))
	if f.isTooLarge = err != nil; f.isTooLarge {
		return nil
	}
	space, _ := f.solver.Space(b.Within(Effort)) // they are ready now
	return space
}

// An inquiry is the search for one state's reason.
type inquiry struct {
	*relax.Model
	reach   *relax.Reach
	budget  *budget.Budget
	solver  *solver.Solver
	level   *adventure.Level
	sources *source.Map
	opening *task.State // in which the level starts
	// After a fatal step, winnable is the state before it, and space has the diagrams if there are any.
	winnable *task.State
	space    *symbolic.Space
	win      []*task.Operator // the latest that has been found, from whatever state
}

func (f *Finder) inquire(b *budget.Budget, stuck *adventure.State) *inquiry {
	x, l := f.solver.From(stuck), stuck.Level()
	m := relax.New(x.Task())
	return &inquiry{
		Model: m, reach: m.Reach(relax.Assumptions{}), budget: b.Within(Effort), solver: x,
		level: l, sources: f.sources, opening: task.StateOf(l.Start()),
	}
}

// Find says why a solver's start, which has been proved unwinnable, is so. The map may be nil.
// Out of budget the reason is longer or says less, but it is still true.
func Find(b *budget.Budget, x *solver.Solver, sources *source.Map) *Reason {
	q := NewFinder(x, sources).inquire(b, x.Start())
	return firstOf(q.lost, q.byRelaxation, q.byChange, q.byLack, q.unexplained)
}

// firstOf returns the reason of the first argument that has one.
func firstOf(arguments ...func() *Reason) (r *Reason) {
	for i := 0; r == nil; i++ {
		r = arguments[i]()
	}
	return r
}

func (q *inquiry) lost() *Reason {
	if !q.solver.Start().Lost() {
		return nil
	}
	lose := q.lossIn(q.Task.Start)
	text := "the level is lost, since " + q.quote(lose.Formula) + " holds"
	return &Reason{Text: text, Span: q.sources.Span(lose.Origin), Claims: []Claim{{Kind: Now, Cond: lose.Formula}}}
}

// lossIn returns the first lose statement that holds in a state.
func (q *inquiry) lossIn(s *task.State) task.Check {
	if i := slices.IndexFunc(q.Task.Losses, func(c task.Check) bool { return q.Task.Holds(s, c.Formula) }); i >= 0 {
		return q.Task.Losses[i]
	}
	return task.Check{Formula: q.Task.Lose, Origin: task.Origin{Kind: task.Lose}}
}

func (q *inquiry) byRelaxation() *Reason {
	if q.reach.Meets(q.Task.Goal) {
		return q.shortage()
	}
	goal := q.Task.Goal
	return summary(q.newTracer(goal).needs("the goal needs", "the goal can never hold", q.span(task.Goal, 0), Claim{Subject: goal}, goal))
}

func (q *inquiry) unexplained() *Reason {
	return &Reason{Text: "no order of commands reaches the goal", Span: q.span(task.Goal, 0), Claims: []Claim{{Kind: Unwinnable}}}
}

// quote writes a condition as a script would, and marks it off from the sentence around it.
func (q *inquiry) quote(f *task.Formula) string {
	return "`" + prose.Clip(q.Task.Describe(f), 100) + "`"
}

func (q *inquiry) stepsAt(indexes ...int) (steps []*relax.Step) {
	for _, i := range indexes {
		steps = append(steps, &q.Steps[i])
	}
	return steps
}

// summary returns the root for a tree that leads from the goal to its causes.
func summary(tree *Reason) *Reason {
	const mostCauses = 2
	root := &Reason{Text: tree.Text, Span: tree.Span, Claims: []Claim{{Kind: Unwinnable}}, Because: []*Reason{tree}}
	reasons := causesIn(tree)
	if slices.ContainsFunc(reasons, func(r *Reason) bool { return r.isOwnDoing }) {
		reasons = slices.DeleteFunc(reasons, func(r *Reason) bool { return !r.isOwnDoing })
	}
	var causes []string
	for i, r := range reasons {
		isSameCircle := func(o *Reason) bool {
			return o.circleOf != nil && r.circleOf != nil && isSameFact(o.circleOf, r.circleOf)
		}
		if !slices.Contains(causes, r.summary) && !slices.ContainsFunc(reasons[:i], isSameCircle) {
			causes = append(causes, r.summary)
		}
	}
	if len(causes) > 0 {
		root.Text, root.Span = strings.Join(causes[:min(len(causes), mostCauses)], "; also, "), reasons[0].Span
	}
	if more := len(causes) - mostCauses; more > 0 {
		root.Text += fmt.Sprintf(" (and %s)", prose.Count(more, "more cause"))
	}
	return root
}

// isTest reports whether a formula is a single test, and not a defined name for one.
func isTest(f *task.Formula) bool { return f.Kind != task.Quorum && !f.IsNamed() }

// isSameFact reports whether two tests differ at most in how many of an item they want held.
func isSameFact(a, b *task.Formula) bool {
	return a.Test == b.Test || relax.Counts(a.Test) && relax.Counts(b.Test) && a.Var == b.Var
}

// causesIn returns the outermost causes in a tree.
func causesIn(r *Reason) (causes []*Reason) {
	if r.summary != "" {
		return []*Reason{r}
	}
	for _, child := range r.Because {
		causes = append(causes, causesIn(child)...)
	}
	return causes
}

// asCause marks a reason as one that the root repeats.
func asCause(r *Reason) *Reason {
	r.summary = r.Text
	return r
}
