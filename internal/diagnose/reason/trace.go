package reason

import (
	"fmt"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/task"
)

// A tracer follows a need that is out of reach back to its causes. It goes from a need to the
// facts that it lacks, from each fact to every step that could bring it about, and from each step to its need.
type tracer struct {
	*inquiry
	reach *relax.Reach // with all granted that is not to blame
	// What has been traced so far, so that nothing is said twice and a circle is noticed.
	facts map[relax.Gain]visit // by the amount that is needed of each
	steps map[int]visit
	// wanted has the facts that are being traced, other than rooms, the innermost last.
	wanted []*task.Formula
}

type visit int8

const (
	unvisited visit = iota
	underWay
	finished
)

// mostFacts bounds the size of a tree.
const mostFacts = 500

func (q *inquiry) newTracer(need *task.Formula) *tracer {
	return &tracer{inquiry: q, reach: q.reach.Blame(q.budget, need), facts: map[relax.Gain]visit{}, steps: map[int]visit{}}
}

func never(c *task.Formula) Claim { return Claim{Kind: Never, Cond: c} }

func (q *inquiry) span(kind task.Statement, index int) grammar.Span {
	return q.sources.Span(task.Origin{Kind: kind, Index: index})
}

// needs says what a need lacks, and goes on to why. The claim says whose need it is.
func (t *tracer) needs(opening, ifImpossible string, span grammar.Span, claim Claim, need *task.Formula) *Reason {
	lacks := t.lacks(need)
	r := &Reason{Text: opening + " " + t.phrases(lacks), Span: span, Claims: needsOneOf(claim, lacks)}
	if len(lacks) == 0 {
		r.Text = ifImpossible
		return asCause(r)
	}
	r.Because = t.whyLacking(lacks)
	return r
}

func needsOneOf(claim Claim, lacks []*task.Formula) []Claim {
	claim.Kind, claim.Cond = Needs, task.Or(lacks...)
	return []Claim{claim}
}

// lacks returns alternatives that are all out of reach, and one of which a need cannot do without.
// Each is a single fact, a defined condition or an "N of".
func (t *tracer) lacks(need *task.Formula) []*task.Formula {
	if need.N == 1 && len(need.Args) == 2 && (need.Args[1].Kind == task.Waits || t.Task.IsBag(need.Args[1].Place)) {
		return need.Args[1:] // it is about a character, and the relaxation does not ask who is played
	}
	if isTest(need) || need.IsNamed() || 1 < need.N && need.N < len(need.Args) {
		return []*task.Formula{need}
	}
	return t.lacksOfParts(need)
}

func (t *tracer) lacksOfParts(need *task.Formula) (lacks []*task.Formula) {
	seen := map[string]bool{}
	for _, part := range t.reach.Failing(need) {
		for _, lack := range t.lacks(part) {
			if text := t.Task.Describe(lack); !seen[text] {
				seen[text], lacks = true, append(lacks, lack)
			}
		}
	}
	return lacks
}

func (t *tracer) whyLacking(lacks []*task.Formula) (reasons []*Reason) {
	for _, lack := range lacks {
		switch {
		case isTest(lack):
			reasons = append(reasons, t.fact(lack)...)
		case lack.IsNamed():
			title := t.phrase(lack)
			reasons = append(reasons, t.needs(title+" needs", title+" can never hold", grammar.Span{}, Claim{Subject: lack}, lack.Unworded()))
		default:
			reasons = append(reasons, t.whyLacking(t.lacksOfParts(lack))...)
		}
	}
	return reasons
}

// fact says why a leaf is out of reach. It returns nothing if that has been said.
func (t *tracer) fact(leaf *task.Formula) []*Reason {
	if leaf.Kind == task.At || leaf.Kind == task.Waits {
		return []*Reason{t.room(leaf.Place)}
	}
	key := relax.Gain{Fact: t.Fact(leaf.Test), Amount: relax.Amount(leaf)}
	switch {
	case t.facts[key] == underWay:
		return []*Reason{t.circleOfFacts(leaf)}
	case t.facts[key] == finished:
		return nil
	case len(t.facts) >= mostFacts:
		return []*Reason{{Text: "there is no way to get " + t.phrase(leaf), Claims: []Claim{never(leaf)}}}
	}
	t.facts[key], t.wanted = underWay, append(t.wanted, leaf)
	defer func() { t.facts[key], t.wanted = finished, t.wanted[:len(t.wanted)-1] }()
	r := t.sourcesOf(leaf)
	if r.summary == "" && t.isUsedUp(leaf) {
		r = &Reason{Text: t.level.Items[leaf.Item].Name + " has been used up", Claims: []Claim{never(task.Holding(leaf.Item, 1))}, Because: []*Reason{r}}
		asCause(r)
	}
	return []*Reason{r}
}

// circleOfFacts says that the search for a leaf has led back to it.
func (t *tracer) circleOfFacts(leaf *task.Formula) *Reason {
	r := &Reason{Text: fmt.Sprintf("so this way to get %s depends on %[1]s itself", t.phrase(leaf)), Claims: []Claim{never(leaf)}}
	r.summary, r.circleOf = fmt.Sprintf("getting %s depends on %[1]s itself", t.phrase(leaf)), leaf
	return r
}

// isUsedUp reports whether a leaf is for an item that the player has had, and of which none is left anywhere.
func (t *tracer) isUsedUp(leaf *task.Formula) bool {
	return relax.Counts(leaf.Test) && !t.reach.Gets(leaf.Item) && t.solver.Start().Whereabouts(leaf.Item) == "has been used up" && !t.isStowed(leaf.Item)
}

// untaken returns the steps that could add to a fact, but cannot be taken.
func (t *tracer) untaken(fact int) []int {
	return slices.DeleteFunc(slices.Clone(t.Facts[fact].Sources), func(step int) bool { return t.reach.Done[step] })
}

// sourcesOf goes through each step that could bring a leaf about.
func (t *tracer) sourcesOf(leaf *task.Formula) *Reason {
	fact := t.Facts[t.Fact(leaf.Test)]
	sources := t.untaken(t.Fact(leaf.Test))
	if len(sources) == 0 || relax.Amount(leaf) > fact.Most {
		return asCause(t.hopeless(leaf))
	}
	head := &Reason{Claims: []Claim{{Kind: OnlyBy, Cond: leaf, Steps: t.stepsAt(fact.Sources...)}, never(leaf)}}
	sources = t.withoutTwins(sources)
	for _, step := range sources {
		head.Because = append(head.Because, t.source(step, leaf))
	}
	switch have := t.reach.Have[t.Fact(leaf.Test)]; {
	case have > 0:
		head.Text = fmt.Sprintf("at most %d %s can be had", have, t.level.Items[fact.Item].Name)
		head.Claims = []Claim{never(task.Holding(fact.Item, have+1))}
	case len(sources) == 1:
		head.Because[0].Claims = append(head.Because[0].Claims, head.Claims...)
		return head.Because[0]
	default:
		head.Text = fmt.Sprintf("there are %d ways to get %s", len(sources), t.phrase(leaf))
	}
	return head
}

// source says why one step cannot bring a leaf about.
func (t *tracer) source(i int, leaf *task.Formula) *Reason {
	step := &t.Steps[i]
	liesThere := step.Command.Verb == adventure.Take && t.Task.Start.Count(step.Room, step.Item()) > 0
	if !liesThere || t.reach.Enters(step.Room) {
		return t.step([]int{i}, t.stepTitle(i)+t.effectOn(step, leaf))
	}
	what := t.level.Items[step.Item()].Name
	if t.reach.Have[t.Fact(leaf.Test)] > 0 {
		what = "more " + what
	}
	r := &Reason{
		Text:    what + " lies in " + t.level.RoomTitle(step.Room),
		Span:    t.sources.Span(source.PlacementOf(step.Item(), step.Room)),
		Claims:  []Claim{{Kind: Now, Cond: task.Has(step.Room, step.Item(), 1)}},
		Because: []*Reason{t.room(step.Room)},
	}
	if t.reach.Have[t.Fact(leaf.Test)] > 0 || t.opening.Count(step.Room, step.Item()) > 0 {
		return r
	}
	// The player has locked the item in, which matters more than any circle that the level had from the start.
	for _, cause := range causesIn(r) {
		if cause.circleOf != nil && isSameFact(cause.circleOf, leaf) {
			cause.summary = fmt.Sprintf("%s has been left in %s, and the way there needs it", what, t.level.RoomTitle(step.Room))
			cause.isOwnDoing = true
		}
	}
	return r
}

// step says why some steps, which all lack the same, cannot be taken.
func (t *tracer) step(steps []int, subject string) *Reason {
	for _, step := range steps {
		t.steps[step] = underWay
		defer func() { t.steps[step] = finished }()
	}
	first, claim := steps[0], Claim{Steps: t.stepsAt(steps...)}
	need := t.Steps[first].Need
	if lacks := t.lacks(need); len(steps) == 1 && len(lacks) == 1 && t.isOwnDoing(first, lacks[0]) {
		claims := append(needsOneOf(claim, lacks), never(lacks[0]))
		return asCause(&Reason{Text: subject + " can be done only once, and has been", Span: t.stepSpan(first), Claims: claims})
	}
	return t.needs(subject+" needs", subject+" is never allowed", t.stepSpan(first), claim, need)
}

// isOwnDoing reports whether a step lacks a clear flag that it alone sets, and that nothing clears.
func (q *inquiry) isOwnDoing(step int, lack *task.Formula) bool {
	if !isTest(lack) || lack.Kind != task.IsSet || !lack.Negated || q.opening.Flags.Has(lack.Flag) {
		return false
	}
	return len(q.Facts[q.Fact(lack.Test)].Sources) == 0 && slices.Equal(q.Facts[q.Fact(lack.Not().Test)].Sources, []int{step})
}

// withoutTwins leaves out one of the two steps of each toll door: the one that pays if the toll can be paid, and else the other.
func (t *tracer) withoutTwins(steps []int) []int {
	return slices.DeleteFunc(slices.Clone(steps), func(i int) bool {
		step := &t.Steps[i]
		if step.Origin.Kind != task.Door {
			return false
		}
		if paid := slices.IndexFunc(step.Sets, t.Task.IsHidden); paid >= 0 {
			return t.reach.Meets(task.FlagIs(step.Sets[paid], true))
		}
		return slices.ContainsFunc(step.Checks, func(c task.Check) bool { return c.Origin == task.Origin{} && !t.reach.Meets(c.Formula) })
	})
}
