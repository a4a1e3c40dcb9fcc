package reason

import (
	"fmt"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/relax"
)

// hopeless says why a leaf is out of reach, when no step that is left could bring it about.
func (t *tracer) hopeless(leaf *relax.Need) *Reason {
	test := t.Test(leaf)
	r := &Reason{Text: "nothing can get " + t.phrase(leaf), Claims: []Claim{t.never(leaf.Cond())}}
	switch {
	case test.IsHeld():
		t.sayShortOf(r, leaf)
	case test.Op == adventure.IsSet:
		t.sayStuckFlag(r, test)
	}
	return r
}

func (t *tracer) sayShortOf(r *Reason, leaf *relax.Need) {
	fact := t.Facts[leaf.Fact]
	item, have := t.level.Items[fact.Item], min(t.reach.Have[leaf.Fact], fact.Most)
	r.Claims = []Claim{t.never(relax.Held(fact.Item, have+1).Cond())}
	r.Span = t.span(source.Counter, int(fact.Item))
	switch after := t.scope.After; {
	case leaf.Amount > fact.Most:
		r.Text = fmt.Sprintf("%s never goes above %d", item.Name, fact.Most)
	case have > 0 || item.Counter != nil:
		r.Text = fmt.Sprintf("%s runs short: %s needed, and at most %d can be had", item.Name, areOrIs(leaf.Amount), have)
	case after != nil && after.Rule != nil && relax.Net(after.Rule, fact.Item) < 0:
		r.Text = "no " + item.Name + " is left then"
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
func (t *tracer) sayStuckFlag(r *Reason, test relax.Test) {
	title := t.level.Describe(relax.IsSet(test.Flag).Cond())
	state, done, undo := "clear", "cleared", "sets"
	if test.Negated {
		state, done, undo = "set", "set", "clears"
	}
	if t.scope.After != nil {
		r.Text = fmt.Sprintf("%s is %s then, and nothing %s it", title, state, undo)
		return
	}
	r.Text = fmt.Sprintf("%s is %s, and nothing %s it", title, state, undo)
	if slices.Contains(t.level.Set, test.Flag) == test.Negated {
		return // it has been so from the start
	}
	var culprits []int
	for i, step := range t.Steps {
		if step.Rule != nil && slices.Contains(slices.Concat(step.Rule.Sets, step.Rule.Clears), test.Flag) {
			culprits = append(culprits, i)
		}
	}
	if len(culprits) > 0 {
		r.Text = fmt.Sprintf("%s is %s by %s, and nothing %s it", title, done, prose.Or(t.titlesOf(culprits)), undo)
		r.Span = t.sources.Span(t.parts[t.Steps[culprits[0]].Rule])
		r.Claims = append(r.Claims, Claim{Kind: OnlyBy, Cond: test.Not().Cond(), Steps: t.stepsAt(culprits...)})
	}
}
