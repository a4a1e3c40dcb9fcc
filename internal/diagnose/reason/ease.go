package reason

import (
	"fmt"
	"slices"

	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// An easing is a change to the level, and what it shows if a win is then left.
type easing struct {
	text   string
	part   task.Origin
	change func(*task.Task) // an edit for [task.Task.Transform]
}

// easingEffort bounds the question about one easing.
const easingEffort = 100 * budget.Millisecond

// byEasing looks for one change to the level that would let it be won.
func (q *inquiry) byEasing() *Reason {
	if q.Task.Capacity < task.Unlimited {
		if least, ok, _ := q.solver.LeastCapacity(q.budget.Within(5 * easingEffort)); ok { // if unknown, other easings are tried
			return q.eased(q.withCapacity(least))
		}
	}
	for item := range task.Item(len(q.Task.Items)) {
		if e := q.neverSpent(item); len(q.spendersOf(item)) > 0 && q.wins(e) {
			return q.eased(q.leastSupply(item, e))
		}
	}
	for _, e := range slices.Concat(q.twoWayDoors(), q.unchecked(task.Door), q.neverLost(), q.keptFlags(),
		q.unchecked(task.TakeGuard, task.DropGuard), q.unchecked(task.Lock), q.unchecked(task.Recipe, task.Action)) {
		if q.wins(e) {
			return q.eased(e)
		}
	}
	return &Reason{Text: "no order of commands reaches the goal", Span: q.span(task.Goal, 0), Claims: []Claim{{Kind: Unwinnable}}}
}

func (q *inquiry) wins(e easing) bool {
	if !q.budget.Spend(5 * q.Work()) {
		return false
	}
	part := q.budget.Within(easingEffort)
	defer part.Release()
	wins, _ := q.solver.WhatIf(q.Task.Transform(e.change)).Winnable(part) // unknown counts as no
	return wins
}

func (q *inquiry) eased(e easing) *Reason {
	return &Reason{Text: e.text, Span: q.sources.Span(e.part), Claims: []Claim{{Kind: WinsIf, Change: q.Task.Transform(e.change)}}}
}

func (q *inquiry) withCapacity(n int) easing {
	text := fmt.Sprintf("it needs capacity %d, and has %d", n, q.Task.Capacity)
	if n < q.Task.Capacity {
		text = fmt.Sprintf("an action fits that should not: it could be won with capacity %d", n)
	}
	return easing{text, task.Origin{Kind: task.Capacity}, func(t *task.Task) { t.Capacity = n }}
}

// neverSpent lets all that uses up an item only ask for it.
func (q *inquiry) neverSpent(item task.Item) easing {
	text := fmt.Sprintf("%s runs out: it could be won if that were never used up", q.level.Items[item].Name)
	return easing{text: text, change: func(t *task.Task) {
		t.RemoveEffects(func(_ *task.Operator, e task.Effect) bool {
			return e.Var == task.CountOf(task.Inventory, item) && e.N < 0
		})
	}}
}

// leastSupply returns the easing that adds the fewest of an item and lets the level be won, if a few will do, and else another.
func (q *inquiry) leastSupply(item task.Item, otherwise easing) easing {
	const mostAdded = 6
	for n := 1; n <= mostAdded; n++ {
		text := fmt.Sprintf("%s runs out, in whatever order it is used: it could be won with %d more", q.level.Items[item].Name, n)
		e := easing{text: text + " in " + q.level.RoomTitle(q.Task.Start.At), change: func(t *task.Task) { t.Start.Put(task.Here, item, n) }}
		if q.Task.Items[item].IsCounter {
			e = easing{text, task.Origin{Kind: task.Counter, Index: int(item)}, func(t *task.Task) {
				t.Start.Put(task.Inventory, item, n)
				t.Items[item].Max = max(t.Items[item].Max, int(t.Start.Held[item]))
			}}
		}
		if q.wins(e) {
			return e
		}
	}
	return otherwise
}

// twoWayDoors returns an easing for each door that nothing leads back along.
func (q *inquiry) twoWayDoors() (all []easing) {
	for _, door := range q.OneWayDoors() {
		if q.WayBack(door) != nil {
			continue
		}
		text := source.Title(q.level, door.Origin) + " is one way: it could be won if it led back"
		all = append(all, easing{text, door.Origin, func(t *task.Task) {
			for _, o := range t.Operators {
				if o.Origin == door.Origin {
					t.Operators = append(t.Operators, reversed(t, *o))
				}
			}
		}})
	}
	return all
}

// reversed returns the operator for passing a door the other way.
func reversed(t *task.Task, o task.Operator) *task.Operator {
	own := slices.DeleteFunc(slices.Clone(o.Checks), func(c task.Check) bool { return c.Origin.Kind == task.Lock })
	o.Command, o.Checks, o.Effects = t.Level.Go(o.From), append(own, t.LocksOf(o.From)...), slices.Clone(o.Effects)
	o.Effects[slices.IndexFunc(o.Effects, func(e task.Effect) bool { return e.Kind == task.At })].Place = o.From
	o.From = o.To
	return &o
}

// unchecked returns an easing for each statement of some kinds, in which it has lost its condition.
func (q *inquiry) unchecked(kinds ...task.Statement) (all []easing) {
	seen := map[task.Origin]bool{}
	for _, o := range q.Task.Operators {
		for _, check := range o.Checks {
			if !slices.Contains(kinds, check.Origin.Kind) || seen[check.Origin] {
				continue
			}
			seen[check.Origin] = true
			text := fmt.Sprintf("%s needs %s: it could be won without that", source.Title(q.level, check.Origin), q.quote(check.Formula))
			all = append(all, easing{text, check.Origin, func(t *task.Task) {
				for _, o := range t.Operators {
					o.Checks = slices.DeleteFunc(slices.Clone(o.Checks), func(c task.Check) bool { return c.Origin == check.Origin })
				}
			}})
		}
	}
	return all
}

func (q *inquiry) neverLost() []easing {
	if q.Task.Lose == task.Never {
		return nil
	}
	return []easing{{"every way to the goal loses first", task.Origin{Kind: task.Lose}, func(t *task.Task) { t.Lose = task.Never }}}
}

// keptFlags returns an easing for each flag that an action clears.
func (q *inquiry) keptFlags() (all []easing) {
	for _, action := range q.Task.Rules {
		for _, e := range action.Effects {
			if action.Origin.Kind != task.Action || e.Op != task.Assign || e.Kind != task.IsSet || e.N > 0 {
				continue
			}
			text := fmt.Sprintf("%s clears %s: it could be won if it did not", source.Title(q.level, action.Origin), q.flagName(e.Flag))
			all = append(all, easing{text, action.Origin, func(t *task.Task) {
				t.RemoveEffects(func(o *task.Operator, other task.Effect) bool { return o.Origin == action.Origin && other == e })
			}})
		}
	}
	return all
}
