// Package reason says why an adventure can no longer be won, as a tree of claims that can each be checked.
//
// Start with [Find], and show what it returns with [Reason.Lines]. It tries these arguments in turn:
//
//	trace    the goal is out of reach, even if nothing were ever used up or undone
//	count    more of an item must be used up than there is
//	deadend  the goal lies beyond a step from which it is out of reach, such as a one-way trip
//	ease     one change to the level, such as a larger bag, would let it be won
//
// The first three need no search, and are built on package relax. The last asks the solver.
package reason

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// A Reason is a clause, and the reasons that it leads to. The root of a tree names the cause;
// below it the reasons lead from the goal down to that cause.
type Reason struct {
	Text string
	// Span is the statement that the clause is about. It has no source if there is none.
	Span grammar.Span
	// Claims has what the text says, in a form that can be checked. The first is the main one.
	Claims  []Claim
	Because []*Reason

	// cause, if set, is what the root says for this reason.
	cause  string
	weight weight
	// circleOf is set if the cause is that the fact of this leaf is needed to get itself.
	circleOf *task.Formula
}

// A weight says how much a cause tells an author. A dead end, which a player has brought about, tells the most.
type weight int8

const (
	deadEnd weight = iota - 1
	plain
	circular // says nothing new beside a dead end
)

// A Kind is a kind of claim. Its value is its name in JSON.
type Kind string

// The kinds, each with the fields of a [Claim] that it reads.
const (
	Unwinnable Kind = "unwinnable" // no win is left
	Now        Kind = "now"        // Cond holds in the state
	Never      Kind = "never"      // Cond never holds within the Scope
	Needs      Kind = "needs"      // Cond holds whenever one of Steps is taken, or with no steps whenever Subject holds
	OnlyBy     Kind = "only-by"    // nothing but Steps can make Cond hold
	Supply     Kind = "supply"     // what is held of Item and what has been used up never come to more than N
	Uses       Kind = "uses"       // however many of Item there were, a win would take one of Steps, which each use up N or more
	Loses      Kind = "loses"      // the step that the Scope comes after loses the level
	WinsIf     Kind = "wins-if"    // with the Change, a win would be left
)

// A Claim is a statement about a state and what can follow from it.
type Claim struct {
	Kind          Kind
	Subject, Cond *task.Formula
	Steps         []*relax.Step
	Item          task.Item
	N             int
	Change        *task.Task // the task with the change
	Scope
}

// A Scope limits a claim to some of what can follow. The zero Scope is no limit.
type Scope struct {
	// Avoiding has steps that are not taken.
	Avoiding []*relax.Step
	// After, if set, is the first of them that is taken after all. The claim is then about all that can follow it.
	After *relax.Step
}

// An inquiry is the search for one state's reason.
type inquiry struct {
	*relax.Model
	budget  *budget.Budget
	solver  *solver.Solver
	level   *adventure.Level
	sources *source.Map
	opening *task.State // in which the level starts
}

// Effort bounds the search for one reason.
const Effort = 1500 * budget.Millisecond

// Find says why a solver's start, which has been proved unwinnable, is so. The map may be nil.
// Out of budget the reason is longer or says less, but it is still true.
func Find(b *budget.Budget, x *solver.Solver, sources *source.Map) *Reason {
	b, l := b.Within(Effort), x.Task().Level
	q := &inquiry{Model: relax.New(x.Task()), budget: b, solver: x, level: l, sources: sources, opening: task.StateOf(l.Start())}
	if x.Start().Lost() {
		return q.lost()
	}
	reach := q.Reach(relax.Assumptions{})
	if !reach.Meets(q.Task.Goal) {
		return summary(q.newTracer(reach, q.Task.Goal, Scope{}).theGoal())
	}
	if r := q.shortage(reach); r != nil {
		return r
	}
	if reach := q.DeadEnds(b.Share(0.5)); reach != nil {
		return summary(q.beforeDeadEnds(reach))
	}
	return q.byEasing()
}

func (q *inquiry) lost() *Reason {
	lose := task.Check{Formula: q.Task.Lose}
	if i := slices.IndexFunc(q.Task.Losses, func(c task.Check) bool { return q.Task.Holds(q.Task.Start, c.Formula) }); i >= 0 {
		lose = q.Task.Losses[i]
	}
	text := "the level is lost, since " + q.quote(lose.Formula) + " holds"
	return &Reason{Text: text, Span: q.sources.Span(lose.Origin), Claims: []Claim{{Kind: Now, Cond: lose.Formula}}}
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
	if slices.ContainsFunc(reasons, func(r *Reason) bool { return r.weight == deadEnd }) {
		reasons = slices.DeleteFunc(reasons, func(r *Reason) bool { return r.weight == circular })
		slices.SortStableFunc(reasons, func(a, b *Reason) int { return cmp.Compare(a.weight, b.weight) })
	}
	var causes []string
	for i, r := range reasons {
		isSameCircle := func(o *Reason) bool {
			return o.circleOf != nil && r.circleOf != nil && isSameFact(o.circleOf, r.circleOf)
		}
		if !slices.Contains(causes, r.cause) && !slices.ContainsFunc(reasons[:i], isSameCircle) {
			causes = append(causes, r.cause)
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
	if r.cause != "" {
		return []*Reason{r}
	}
	for _, child := range r.Because {
		causes = append(causes, causesIn(child)...)
	}
	return causes
}

// asCause marks a reason as one that the root repeats.
func asCause(r *Reason) *Reason {
	r.cause = r.Text
	return r
}
