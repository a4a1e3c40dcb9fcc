package reason

import (
	"maps"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/relax"
)

// beforeDeadEnds traces the goal to the dead ends that it lies beyond. See [relax.Model.DeadEnds].
func (q *inquiry) beforeDeadEnds(reach *relax.Reach) *Reason {
	t := q.newTracer(reach, &q.goal, Scope{Avoiding: q.stepsAt(slices.Sorted(maps.Keys(reach.Barred))...)})
	t.before = reach
	return t.theGoal()
}

// deadEnd says why no win is left after a step.
func (t *tracer) deadEnd(step int) *Reason {
	after, isLost := t.before.After(step)
	scope, title := Scope{Avoiding: t.scope.Avoiding, After: &t.Steps[step]}, t.stepTitle(step)
	r := &Reason{Span: t.sources.Span(t.partOf(step)), Claims: []Claim{{Kind: Never, Cond: t.level.Goal, Scope: scope}}}
	from := t.Origin(step)
	switch {
	case isLost:
		r.Text, r.Claims = title+" loses the level", []Claim{{Kind: Loses, Scope: scope}}
		lose := Reason{Text: t.quote(t.level.Lose) + " holds then", Span: t.span(source.Lose, 0), Claims: r.Claims}
		r.Because = []*Reason{&lose}
	case from != adventure.NoRoom && !after.Can(relax.At(from)):
		r.Text = title + " is a one-way trip"
		r.Claims = append(r.Claims, Claim{Kind: Never, Cond: relax.At(from).Cond(), Scope: scope})
		r.Because = []*Reason{t.waysBack(after, step, scope)}
	default:
		r.Text = title + " puts the goal out of reach"
		then := t.newTracer(after, &t.goal, scope)
		then.from = t.Position(step)
		r.Because = []*Reason{then.theGoal()}
		r.Because[0].Text = "after it, " + r.Because[0].Text
	}
	r.weight = deadEnd
	return asCause(r)
}

// waysBack says what the ways back from a trip need, and why that cannot be had on either side.
func (t *tracer) waysBack(after *relax.Reach, trip int, scope Scope) *Reason {
	back := relax.At(t.Origin(trip))
	then := t.newTracer(after, new(t.Need(back.Cond())), scope)
	then.from, then.beforeTrip = t.Position(trip), t
	frontier, _ := then.reach.Frontier(back.Place)
	if len(frontier) == 0 {
		return &Reason{Text: "no way leads back, or on to the goal", Claims: []Claim{then.never(back.Cond())}}
	}
	frontier = then.withoutTwins(frontier)
	for _, step := range frontier {
		then.steps[step] = underWay
	}
	claim, span := Claim{Steps: t.stepsAt(frontier...)}, then.stepSpan(frontier[0])
	if len(then.alike(frontier)) == 1 {
		subject := "the way back by " + t.stepTitles(frontier)
		return then.needs(subject+" needs", subject+" is never allowed", span, claim, &t.Steps[frontier[0]].Need)
	}
	anyWay := relax.Need{Least: 1}
	for _, step := range frontier {
		anyWay.Parts = append(anyWay.Parts, t.Steps[step].Need)
	}
	lacks := then.lacks(&anyWay)
	claims := needsOneOf(claim, lacks)
	text := "each way back needs " + t.phrases(lacks) + ", which cannot be had then"
	return &Reason{Text: text, Span: span, Claims: append(claims, then.never(claims[0].Cond))}
}

// liesBehind reports, on the far side of a trip, whether a leaf could only be got by going back.
func (t *tracer) liesBehind(leaf *relax.Need) bool {
	isBehind := func(step int) bool {
		room := t.Origin(step)
		if room == adventure.NoRoom || t.reach.Can(relax.At(room)) {
			return false
		}
		frontier, _ := t.reach.Frontier(room)
		return slices.ContainsFunc(frontier, func(door int) bool { return t.steps[door] == underWay })
	}
	sources := t.untaken(leaf.Fact)
	return len(sources) > 0 && !t.beforeTrip.before.Meets(leaf) && !slices.ContainsFunc(sources, func(step int) bool { return !isBehind(step) })
}

// notBrought says that a leaf cannot be had before a trip, and why, if that is soon told.
func (t *tracer) notBrought(leaf *relax.Need) []*Reason {
	const mostClauses = 5
	r := &Reason{Text: t.phrase(leaf) + " cannot be had before the trip", Claims: []Claim{t.never(leaf.Cond())}}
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
