package reason

import (
	"fmt"
	"slices"

	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/task"
)

// A change lifts one limit of the level. Its text is what that shows, if a win is then left.
type change struct {
	text string
	part task.Origin
	edit func(*task.Task) // for [task.Task.Transform]
}

// byChange looks for a limit that is in the way: the bag, a counter's cap, a one-way door, the supply of something, or losing.
func (q *inquiry) byChange() *Reason {
	const mostAdded = 6
	var changes []change
	if q.Task.Capacity < task.Unlimited && q.winnable == nil {
		if least, ok, _ := q.solver.LeastCapacity(q.budget.Within(5 * searchEffort)); ok { // if unknown, other changes are tried
			changes = append(changes, q.withCapacity(least))
		}
	}
	for item := range q.Task.Counters() {
		if most := q.Task.Items[item].Max; most < task.Unlimited && q.Task.Items[item].Cap == nil && q.reach.Have[q.Held(item)] > most {
			text := fmt.Sprintf("%s never goes above %d", q.level.Items[item].Name, most)
			changes = append(changes, change{text, task.Origin{Kind: task.Counter, Index: int(item)}, func(t *task.Task) {
				t.Items[item].Max += most + q.totalPrice(item, q.spendersOf(item))
			}})
		}
	}
	for _, door := range q.OneWayDoors() {
		if q.WayBack(door) == nil {
			changes = append(changes, q.twoWay(door))
		}
	}
	for _, c := range changes {
		if r := q.try(c); r != nil {
			return r
		}
	}
	for item := range task.Item(len(q.Task.Items)) {
		isSpent := slices.ContainsFunc(q.Steps, func(s relax.Step) bool { return task.CountIn(s.Spends, item) > 0 && !s.IsTransfer() })
		if !isSpent || q.reach.Have[q.Held(item)] == task.Unlimited || q.try(q.withMore(item, mostAdded)) == nil {
			continue
		}
		for n := 1; n <= mostAdded; n++ {
			if r := q.try(q.withMore(item, n)); r != nil {
				r.Cause = q.runningShort(item)
				return r
			}
		}
	}
	if q.Task.Lose == task.Never {
		return nil
	}
	return q.try(change{"every way to the goal loses first", task.Origin{Kind: task.Lose}, func(t *task.Task) { t.Lose = task.Never }})
}

// byLack looks for one thing that the player cannot have where it is wanted.
func (q *inquiry) byLack() *Reason {
	for _, test := range q.things() {
		if q.Task.Holds(q.Task.Start, test) || q.isHidden(test) {
			continue
		} else if claim, wins := q.isFoundToWin(test); wins {
			r := q.wanter(test, []*task.Formula{test})
			r.Text += " " + q.phrase(test) + ": it could be won if that were so from the start"
			r.Claims, r.Because = append([]Claim{claim}, r.Claims...), q.whyGone(test)
			return r
		}
	}
	return nil
}

// try returns the reason that a change gives, or nil if no win is found with it. It plays that win without the change, to see where it fails.
func (q *inquiry) try(c change) *Reason {
	if q.budget.Err() != nil {
		return nil
	}
	changed := q.Task.Transform(c.edit)
	if !q.wins(changed) {
		return nil
	}
	r := &Reason{Text: c.text, Span: q.sources.Span(c.part), Claims: []Claim{{Kind: WinsIf, Change: changed}}}
	s, item, paid := q.Task.Start.Clone(), task.Item(c.part.Index), []*Reason(nil)
	line := func(o *task.Operator, format string, args ...any) *Reason {
		return &Reason{Text: source.Title(q.level, o.Origin) + fmt.Sprintf(format, args...), Span: q.sources.Span(o.Origin), Claims: r.Claims}
	}
	isCap := c.part.Kind == task.Counter && changed.Start.Equal(s)
	for _, next := range q.win {
		o := q.Task.OperatorFor(s, next.Command)
		switch {
		case o == nil && c.part.Kind == task.Capacity && next.Growth > 0:
			r.Because = []*Reason{line(next, " needs space in the bag, which holds %d", q.Task.Capacity)}
		case o == nil && isCap && task.CountIn(next.Own().Required(), item) > int(s.Held[item]):
			r.Because = append(paid, line(next, " needs %d", task.CountIn(next.Own().Required(), item)))
			clauses := []string{r.Text}
			for _, clause := range r.Because {
				clauses = append(clauses, clause.Text)
			}
			r.Text = prose.And(prose.Few(clauses, 5))
		}
		if o == nil {
			break
		}
		if q.Task.Apply(s, o); q.Task.IsLost(s) && c.part.Kind == task.Lose {
			r.Span = q.sources.Span(q.lossIn(s).Origin)
			r.Because = []*Reason{line(o, " loses on one such way, since %s holds then", q.quote(q.lossIn(s).Formula))}
			break
		} else if isCap && int(s.Held[item]) == q.Task.Items[item].Max {
			paid = nil
		} else if isCap && o.Net(task.Inventory, item) < 0 {
			paid = append(paid, line(o, " uses up %d", -o.Net(task.Inventory, item)))
		}
	}
	return r
}

func (q *inquiry) withCapacity(n int) change {
	text := fmt.Sprintf("it needs capacity %d, and has %d", n, q.Task.Capacity)
	if n < q.Task.Capacity {
		text = fmt.Sprintf("an action fits that should not: it could be won with capacity %d", n)
	}
	return change{text, task.Origin{Kind: task.Capacity}, func(t *task.Task) { t.Capacity = n }}
}

func (q *inquiry) withMore(item task.Item, n int) change {
	text := fmt.Sprintf("%s runs out, in whatever order it is used: it could be won with %d more", q.level.Items[item].Name, n)
	if !q.Task.Items[item].IsCounter {
		return change{text: text + " in " + q.level.RoomTitle(q.Task.Start.At), edit: func(t *task.Task) { t.Start.Put(task.Here, item, n) }}
	}
	return change{text, task.Origin{Kind: task.Counter, Index: int(item)}, func(t *task.Task) {
		t.Start.Put(task.Inventory, item, n)
		t.Items[item].Max = max(t.Items[item].Max, int(t.Start.Held[item]))
	}}
}

// twoWay has a door lead back too, under the locks of the room that it leaves.
func (q *inquiry) twoWay(door *task.Operator) change {
	return change{source.Title(q.level, door.Origin) + " is one way: it could be won if it led back", door.Origin, func(t *task.Task) {
		for _, o := range t.Operators {
			if back := *o; o.Origin == door.Origin {
				own := slices.DeleteFunc(slices.Clone(o.Checks), func(c task.Check) bool { return c.Origin.Kind == task.Lock })
				back.Command, back.From, back.Checks, back.Effects = t.Level.Go(o.From), o.To, append(own, t.LocksOf(o.From)...), slices.Clone(o.Effects)
				back.Effects[slices.IndexFunc(o.Effects, func(e task.Effect) bool { return e.Kind == task.At })].Place = o.From
				t.Operators = append(t.Operators, &back)
			}
		}
	}}
}
