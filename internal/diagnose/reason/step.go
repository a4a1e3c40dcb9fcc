package reason

import (
	"cmp"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/condition"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/task"
)

// A mistake is the inquiry into the state after a fatal step.
type mistake struct {
	*inquiry
	step   *task.Operator
	before *task.State
	// within is what the player could have had first, without the step and without paying what it costs.
	within *relax.Reach
}

// Step says why a command leaves no win in a state that has one. The reason has a Cause.
func (f *Finder) Step(b *budget.Budget, before *adventure.State, cmd *adventure.Command) *Reason {
	stuck := before.Clone().(*adventure.State)
	stuck.Do(cmd, &engine.Step{}) // only a spent budget is an error, and this step has no budget
	q := f.inquire(b, stuck)
	r := q.lost()
	if r == nil {
		q.winnable, q.win = task.StateOf(before), f.knownWin(b)
		q.space, q.budget = f.Space(b, Effort/4), b.Within(Effort/3)
		m := q.mistakeOf(cmd)
		r = firstOf(m.byCondition, m.byGift, m.byBag, q.byRelaxation, q.byChange, m.unexplained)
	}
	r.Cause = cmp.Or(r.Cause, r.Text)
	return r
}

func (f *Finder) knownWin(b *budget.Budget) []*task.Operator {
	if f.win == nil {
		result, _ := f.solver.Any(b.Within(searchEffort / 5)) // with none, a statement is picked with less to go on
		f.win = append([]*task.Operator{}, operatorsOf(f.solver.Task(), result.Commands)...)
	}
	return f.win
}

func (q *inquiry) mistakeOf(cmd *adventure.Command) *mistake {
	m := &mistake{inquiry: q, step: q.Task.OperatorFor(q.winnable, cmd), before: q.winnable}
	for o := range q.Task.Applicable(m.before) {
		if m.step == nil && o.Command.Verb == cmd.Verb { // a go by its direction is known by what it does
			after := m.before.Clone()
			if q.Task.Apply(after, o); after.Equal(q.Task.Start) {
				m.step = o
			}
		}
	}
	earlier, barred := relax.New(q.Task.From(m.before)), map[int]bool{}
	for i, other := range earlier.Steps {
		isRival := func(paid task.ItemCount) bool {
			return task.CountIn(other.Spends, paid.Item) > 0 && !other.IsTransfer()
		}
		barred[i] = other.Operator == m.step || slices.ContainsFunc(m.step.Spends, isRival)
	}
	m.within = earlier.Reach(relax.Assumptions{Barred: barred})
	return m
}

func (m *mistake) unexplained() *Reason {
	return &Reason{Text: m.doing(nil) + " leaves no win", Span: m.sources.Span(m.step.Origin), Claims: []Claim{{Kind: Unwinnable}}}
}

// wasMissed reports whether a test is one that the step leaves alone, and that the player could have seen to first.
func (m *mistake) wasMissed(test *task.Formula) bool {
	isChanged := m.Task.Value(m.before, test.Var) != m.Task.Value(m.Task.Start, test.Var)
	return !isChanged && !m.isHidden(test) && m.within.Meets(test)
}

// byCondition asks the diagrams what tells the states in which the step keeps a win from those in which it is fatal.
// Many things may go along with the one that matters, so only those count that some statement is still to ask for.
func (m *mistake) byCondition() *Reason {
	const mostWords = 8
	if m.space == nil {
		return nil
	}
	keeps, loses := m.space.Outcomes(m.step, m.before.At)
	if keeps.IsEmpty() {
		return nil
	}
	words := slices.DeleteFunc(m.things(), func(test *task.Formula) bool { return !m.wasMissed(test) || !m.space.Knows(test) })
	onward := m.granting(condition.Invariants(words, keeps)...)
	words = slices.DeleteFunc(words, func(test *task.Formula) bool {
		return !reads(m.Task.Goal, test) && !slices.ContainsFunc(m.Facts[m.Fact(test.Test)].Readers, func(i int) bool {
			return m.Steps[i].IsRule() && !m.Steps[i].IsTransfer() && onward.Done[i] || m.Steps[i].IsTake() && onward.Done[i]
		})
	})
	cond := condition.Separate(words, keeps, loses, mostWords)
	if cond == nil || m.space.Err() != nil || m.Task.Holds(m.before, cond) {
		return nil
	}
	return m.without(cond, Claim{Kind: FatalUnless, Cond: cond, Fatal: m.step, Room: m.before.At})
}

// byGift asks what, given to the stuck player, brings a win back: something that they went without, or that the step has undone.
// What it costs to move is the last to be blamed. The cheap ways to tell come first.
func (m *mistake) byGift() *Reason {
	var spent, missed, undone, doubtful []*task.Formula
	for _, test := range m.things() {
		if test.IsHeld() && !test.Negated { // one more than is left, or as many as there were
			test = task.Holding(test.Item, max(m.Task.Value(m.Task.Start, test.Var)+1, m.Task.Value(m.before, test.Var)))
		}
		isLeft := relax.Counts(test.Test) && m.step.To != task.NoRoom && m.before.Count(m.before.At, test.Item) > 0
		switch {
		case m.Task.Holds(m.Task.Start, test) || slices.ContainsFunc(slices.Concat(spent, missed, undone), test.Equal):
		case m.Task.Holds(m.before, test) && test.Kind == task.Count && (m.step.To == task.NoRoom || m.step.Net(test.Place, test.Item) == 0):
			spent = append(spent, test)
		case m.Task.Holds(m.before, test):
			undone = append(undone, test)
		case m.wasMissed(test) && (isLeft || !m.reach.Meets(test)):
			missed = append(missed, test)
		case m.wasMissed(test) && m.opensWayOn(test):
			doubtful = append(doubtful, test)
		}
	}
	for _, helps := range []func(*task.Formula) (Claim, bool){m.isKnownToHelp, m.isFoundToWin} {
		for _, test := range slices.Concat(spent, missed, undone) {
			if claim, ok := helps(test); ok && slices.Contains(missed, test) {
				return m.withoutAny(test, claim, missed)
			} else if ok {
				return m.undoing(test, claim)
			}
		}
	}
	for _, test := range doubtful {
		if claim, ok := m.isFoundToWin(test); ok {
			return m.without(test, claim)
		}
	}
	for i := len(missed) - 1; i >= 0; i-- { // several may be lacking at once
		if fewer := slices.Delete(slices.Clone(missed), i, i+1); m.granting(fewer...).Meets(m.Task.Goal) {
			missed = fewer
		}
	}
	if len(missed) == 0 || slices.ContainsFunc(missed, m.reach.Meets) || !m.granting(missed...).Meets(m.Task.Goal) {
		return nil
	}
	return m.without(task.And(missed...), never(task.Or(missed...)))
}

// opensWayOn reports whether a door out of the room that the step leads to asks for a test.
// The relaxation may take that to be within reach when it is not.
func (m *mistake) opensWayOn(test *task.Formula) bool {
	return m.step.To != task.NoRoom && slices.ContainsFunc(m.Facts[m.Fact(test.Test)].Readers, func(i int) bool {
		return m.Steps[i].From == m.step.To && m.Steps[i].To != task.NoRoom
	})
}

// withoutAny blames the lack of a thing, and of a few others that are known to do as well. It leaves out those that another leads to.
func (m *mistake) withoutAny(first *task.Formula, claim Claim, others []*task.Formula) *Reason {
	const mostLookedAt, mostNamed = 8, 3
	either, claims := []*task.Formula{first}, map[*task.Formula]Claim{first: claim}
	for _, test := range others[slices.Index(others, first)+1:] {
		if len(either) == mostLookedAt {
			break
		} else if claim, ok := m.isKnownToHelp(test); ok {
			either, claims[test] = append(either, test), claim
		}
	}
	var named []*task.Formula
	var said []Claim
	for _, test := range either {
		leadsToIt := func(other *task.Formula) bool { return m.granting(other).Meets(test) && !m.granting(test).Meets(other) }
		if len(named) < mostNamed && !slices.ContainsFunc(either, leadsToIt) {
			named, said = append(named, test), append(said, claims[test])
		}
	}
	if named == nil {
		return m.without(first, claim)
	}
	return m.without(task.Or(named...), said...)
}

// byBag asks whether a little more space in the bag brings a win back.
func (m *mistake) byBag() *Reason {
	if m.Task.Capacity == task.Unlimited || m.Task.Load(m.before) == 0 || !m.reach.Meets(m.Task.Goal) {
		return nil
	}
	r := m.try(m.withCapacity(m.Task.Capacity + 1))
	if r != nil {
		r.Cause = m.doing(nil) + " with too much in the bag"
		r.Text = r.Cause
	}
	return r
}

// doing names the step, by the room that it leaves if one of some lacking things lies there, or there is no other way out.
func (m *mistake) doing(lacks []*task.Formula) string {
	l, from := m.level, m.before.At
	liesThere := func(test *task.Formula) bool { return relax.Counts(test.Test) && m.before.Count(from, test.Item) > 0 }
	isOtherWay := func(o *task.Operator) bool {
		return o.Command.Verb == adventure.Go && o.To != m.step.To && (o.From == from || o.From == task.NoRoom)
	}
	switch isGo := m.step.Command.Verb == adventure.Go; {
	case m.step.To != task.NoRoom && slices.ContainsFunc(lacks, liesThere), isGo && !slices.ContainsFunc(m.Task.Rules, isOtherWay):
		return "leaving " + l.RoomTitle(from)
	case !isGo:
		return "`" + source.Spell(l, m.step.Command)[0] + "`"
	}
	return "going from " + l.RoomTitle(from) + " to " + l.RoomTitle(m.step.To)
}

// without says that the step was taken although a condition did not hold.
func (m *mistake) without(cond *task.Formula, claims ...Claim) *Reason {
	var lacks []*task.Formula
	var absent, present []string
	for test := range cond.Tests() {
		switch {
		case slices.ContainsFunc(lacks, test.Equal):
			continue
		case !test.Negated:
			absent = append(absent, m.phrase(test))
		case test.Kind == task.IsSet:
			present = append(present, m.phrase(test.Not())+" set")
		default:
			present = append(present, m.phrase(test.Not()))
		}
		lacks = append(lacks, test)
	}
	r := &Reason{Cause: m.doing(lacks), Claims: append([]Claim{{Kind: Unwinnable}}, claims...)}
	switch isNested := slices.ContainsFunc(cond.Args, func(arg *task.Formula) bool { return arg.Kind == task.Quorum }); {
	case isNested || cond.IsConjunction() && present != nil:
		r.Cause += " while " + m.quote(cond.Not()) + " holds"
	case cond.Kind == task.IsSet && !cond.Negated:
		r.Cause += " before " + absent[0] + " is set"
	case present == nil && (len(absent) == 1 || cond.IsConjunction()):
		r.Cause += " without " + prose.Or(absent)
	case len(absent) > 1:
		r.Cause += " with " + prose.And(append(present, "neither "+strings.Join(absent, " nor ")))
	case len(absent) == 1:
		r.Cause += " with " + prose.And(present) + ", and without " + absent[0]
	default:
		r.Cause += " with " + prose.And(present)
	}
	r.Text = r.Cause
	for _, test := range lacks {
		given := lacks
		if !cond.IsConjunction() {
			given = []*task.Formula{test}
		}
		w := m.wanter(test, given)
		if len(lacks) == 1 && present == nil {
			r.Text, r.Span, r.Claims = r.Cause+", which "+w.Text, w.Span, append(r.Claims, w.Claims...)
			r.Because = m.whyGone(test)
			break
		}
		w.Text, w.Claims = w.Text+" "+m.thing(test), append(w.Claims, claims[0])
		r.Because = append(r.Because, w)
	}
	return r
}

// undoing says that a test held until the step.
func (m *mistake) undoing(test *task.Formula, claim Claim) *Reason {
	if m.isHidden(test) {
		text := m.doing(nil) + " is done too soon, and can be done only once"
		return &Reason{Text: text, Span: m.sources.Span(m.step.Origin), Claims: []Claim{{Kind: Unwinnable}, claim}}
	}
	w, object := m.wanter(test, []*task.Formula{test}), " it"
	r := &Reason{Span: w.Span, Claims: append([]Claim{{Kind: Unwinnable}, claim}, w.Claims...), IsGeneral: true}
	switch name := m.thing(test); {
	case test.Kind == task.IsSet && test.Negated:
		r.Cause, object = m.flagName(test.Flag)+" is set", " it to be clear"
	case test.Kind == task.IsSet:
		r.Cause = name + " is cleared"
	case test.IsHeld() && test.Negated && m.Task.Items[test.Item].IsCounter:
		r.Cause, object = m.level.Items[test.Item].Name+" gets too high", " "+name
	case test.IsHeld() && test.Negated:
		r.Cause, object = m.level.Items[test.Item].Name+" cannot be got rid of", " "+m.quote(test)
	case !test.IsHeld():
		r.Cause, object = m.doing(nil)+" undoes "+m.quote(test), " that"
	case m.step.Command.Verb == adventure.Drop:
		r.Cause, r.Because = name+" is dropped out of reach", m.whyGone(test)
	case m.Task.Start.Total(test.Item) == m.before.Total(test.Item) || m.isStowed(test.Item):
		r.Cause, r.Because = name+" is put away", m.whyGone(test)
	case m.Task.Items[test.Item].IsCounter || max(m.opening.Total(test.Item), m.before.Total(test.Item)) > 1:
		r.Cause = m.runningShort(test.Item)
		if count := m.shortage(); count != nil && count.Claims[0].Item == test.Item {
			r.Because = []*Reason{count}
		}
	default:
		r.Cause = name + " is used up"
	}
	r.Text = r.Cause + ", and " + w.Text + object
	return r
}
