package reason

import (
	"fmt"
	"slices"

	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/task"
)

// hopeless says why a leaf is out of reach, when no step that is left could bring it about.
func (t *tracer) hopeless(leaf *task.Formula) *Reason {
	r := &Reason{Text: "nothing can get " + t.phrase(leaf), Claims: []Claim{never(leaf)}}
	switch {
	case relax.Counts(leaf.Test):
		t.sayShortOf(r, leaf)
	case t.Task.ReadsWon(leaf):
		r.Text = "won holds only after the win"
	case leaf.Kind == task.IsSet:
		t.sayStuckFlag(r, leaf)
	}
	return r
}

func (t *tracer) sayShortOf(r *Reason, leaf *task.Formula) {
	fact := t.Facts[t.Fact(leaf.Test)]
	item, have := t.level.Items[fact.Item], min(t.reach.Have[t.Fact(leaf.Test)], fact.Most)
	r.Claims = []Claim{never(task.Holding(fact.Item, have+1))}
	r.Span = t.span(task.Counter, int(fact.Item))
	switch {
	case relax.Amount(leaf) > fact.Most:
		r.Text = fmt.Sprintf("%s never goes above %d", item.Name, fact.Most)
	case have == 0 && t.Task.Items[fact.Item].IsCounter:
		r.Text = fmt.Sprintf("%s runs short: %s needed, and none can be had", item.Name, areOrIs(relax.Amount(leaf)))
	case have > 0:
		r.Text = fmt.Sprintf("%s runs short: %s needed, and at most %d can be had", item.Name, areOrIs(relax.Amount(leaf)), have)
	case t.isStowed(fact.Item):
		r.Text = item.Name + " has been put away"
	case t.isUsedUp(leaf):
		r.Text = item.Name + " has been used up"
	default:
		r.Text = "there is no " + item.Name + " anywhere"
	}
}

// areOrIs writes "1 is" or "2 are".
func areOrIs(n int) string {
	if n == 1 {
		return "1 is"
	}
	return prose.Number(n) + " are"
}

// sayStuckFlag names the rules that can have turned a flag the wrong way, given that none turns it back.
func (t *tracer) sayStuckFlag(r *Reason, test *task.Formula) {
	title := t.flagName(test.Flag)
	state, done, undo := "clear", "cleared", "sets"
	if test.Negated {
		state, done, undo = "set", "set", "clears"
	}
	r.Text = fmt.Sprintf("%s is %s, and nothing %s it", title, state, undo)
	if t.opening.Flags.Has(test.Flag) == test.Negated {
		return // it has been so from the start
	}
	var culprits []int
	for i, step := range t.Steps {
		if slices.ContainsFunc(step.Effects, func(e task.Effect) bool { return e.Var == test.Var }) {
			culprits = append(culprits, i)
		}
	}
	if len(culprits) > 0 {
		r.Text = fmt.Sprintf("%s is %s by %s, and nothing %s it", title, done, prose.Or(t.titlesOf(culprits)), undo)
		r.Span = t.sources.Span(t.Steps[culprits[0]].Origin)
		r.Claims = append(r.Claims, Claim{Kind: OnlyBy, Cond: test.Not(), Steps: t.stepsAt(culprits...)})
	}
}
