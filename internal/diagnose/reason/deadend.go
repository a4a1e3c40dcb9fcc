package reason

import (
	"maps"
	"slices"

	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/task"
)

// beforeDeadEnds traces the goal to the dead ends that it lies beyond. See [relax.Model.DeadEnds].
func (q *inquiry) beforeDeadEnds(reach *relax.Reach) *Reason {
	t := q.newTracer(reach, q.Task.Goal, Scope{Avoiding: q.stepsAt(slices.Sorted(maps.Keys(reach.Barred))...)})
	t.before = reach
	return t.theGoal()
}

// deadEnd says why no win is left after a step.
func (t *tracer) deadEnd(step int) *Reason {
	after, isLost := t.before.After(step)
	scope, title := Scope{Avoiding: t.scope.Avoiding, After: &t.Steps[step]}, t.stepTitle(step)
	r := &Reason{Span: t.sources.Span(t.Steps[step].Origin), Claims: []Claim{{Kind: Never, Cond: t.Task.Goal, Scope: scope}}}
	from := t.Origin(step)
	switch {
	case isLost:
		r.Text, r.Claims = title+" loses the level", []Claim{{Kind: Loses, Scope: scope}}
		lose := Reason{Text: t.quote(t.Task.Lose) + " holds then", Span: t.span(task.Lose, 0), Claims: r.Claims}
		r.Because = []*Reason{&lose}
	case from != task.NoRoom && !after.Enters(from):
		r.Text = title + " is a one-way trip"
		r.Claims = append(r.Claims, Claim{Kind: Never, Cond: task.IsAt(from), Scope: scope})
		r.Because = []*Reason{t.waysBack(after, step, scope)}
	default:
		r.Text = title + " puts the goal out of reach"
		then := t.newTracer(after, t.Task.Goal, scope)
		then.from = t.Position(step)
		r.Because = []*Reason{then.theGoal()}
		r.Because[0].Text = "after it, " + r.Because[0].Text
	}
	r.weight = deadEnd
	return asCause(r)
}

// waysBack says what the ways back from a trip need, and why that cannot be had on either side.
func (t *tracer) waysBack(after *relax.Reach, trip int, scope Scope) *Reason {
	back := task.IsAt(t.Origin(trip))
	then := t.newTracer(after, back, scope)
	then.from, then.beforeTrip = t.Position(trip), t
	frontier, _ := then.reach.Frontier(back.Place)
	if len(frontier) == 0 {
		return &Reason{Text: "no way leads back, or on to the goal", Claims: []Claim{then.never(back)}}
	}
	frontier = then.withoutTwins(frontier)
	for _, step := range frontier {
		then.steps[step] = underWay
	}
	claim, span := Claim{Steps: t.stepsAt(frontier...)}, then.stepSpan(frontier[0])
	if len(then.alike(frontier)) == 1 {
		subject := "the way back by " + t.stepTitles(frontier)
		return then.needs(subject+" needs", subject+" is never allowed", span, claim, t.Steps[frontier[0]].Need)
	}
	var ways []*task.Formula
	for _, step := range frontier {
		ways = append(ways, t.Steps[step].Need)
	}
	lacks := then.lacks(task.Or(ways...))
	claims := needsOneOf(claim, lacks)
	text := "each way back needs " + t.phrases(lacks) + ", which cannot be had then"
	return &Reason{Text: text, Span: span, Claims: append(claims, then.never(claims[0].Cond))}
}

// liesBehind reports, on the far side of a trip, whether a leaf could only be got by going back.
func (t *tracer) liesBehind(leaf *task.Formula) bool {
	isBehind := func(step int) bool {
		room := t.Origin(step)
		if room == task.NoRoom || t.reach.Enters(room) {
			return false
		}
		frontier, _ := t.reach.Frontier(room)
		return slices.ContainsFunc(frontier, func(door int) bool { return t.steps[door] == underWay })
	}
	sources := t.untaken(t.Fact(leaf.Test))
	return len(sources) > 0 && !t.beforeTrip.before.Meets(leaf) && !slices.ContainsFunc(sources, func(step int) bool { return !isBehind(step) })
}

// notBrought says that a leaf cannot be had before a trip, and why, if that is soon told.
func (t *tracer) notBrought(leaf *task.Formula) []*Reason {
	const mostClauses = 5
	r := &Reason{Text: t.phrase(leaf) + " cannot be had before the trip", Claims: []Claim{t.never(leaf)}}
	if t.isAside {
		return []*Reason{r}
	}
	aside := *t
	aside.trail = &trail{facts: maps.Clone(t.facts), steps: maps.Clone(t.steps)}
	aside.reach, aside.isAside = t.before.Blame(t.budget, leaf), true
	r.Because = aside.fact(leaf)
	if len(slices.Collect(r.All())) > mostClauses {
		r.Because = nil
	}
	return []*Reason{r}
}
