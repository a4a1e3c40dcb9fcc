package reason

import (
	"fmt"
	"slices"

	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/task"
)

// shortage looks for an item of which a win must use up more than there is. It returns nil if it finds none.
func (q *inquiry) shortage() *Reason {
	reach := q.reach
	for item := range task.Item(len(q.level.Items)) {
		fact := q.Held(item)
		supply, kept := reach.Have[fact], task.CountIn(q.Task.Goal.Required(), item)
		spenders := q.spendersOf(item)
		if supply == task.Unlimited || kept+q.totalPrice(item, spenders) <= supply {
			continue
		}
		r := &Reason{Claims: []Claim{{Kind: Supply, Item: item, N: supply}}}
		demand, title := kept, q.level.Items[item].Name
		for _, steps := range q.unavoidable(fact, spenders) {
			price := q.price(item, steps)
			demand += price
			var titles []string
			for _, step := range steps {
				titles = append(titles, source.Title(q.level, q.Steps[step].Origin))
			}
			r.Because = append(r.Because, &Reason{
				Text:   fmt.Sprintf("%s uses up %d", prose.Or(prose.Few(slices.Compact(titles), 3)), price),
				Span:   q.sources.Span(q.Steps[steps[0]].Origin),
				Claims: []Claim{{Kind: Uses, Item: item, N: price, Steps: q.stepsAt(steps...)}},
			})
		}
		if demand <= supply {
			continue
		}
		if kept > 0 {
			claim := Claim{Kind: Needs, Subject: q.Task.Goal, Cond: task.Holding(item, kept)}
			r.Because = append(r.Because, &Reason{Text: fmt.Sprintf("the goal needs %d", kept), Span: q.span(task.Goal, 0), Claims: []Claim{claim}})
		}
		there := "exist"
		if slices.ContainsFunc(q.Facts[fact].Sources, func(step int) bool { return !reach.Done[step] || !q.Steps[step].IsCarrying() }) {
			there = "can be had"
		} else if supply == 1 {
			there = "exists"
		}
		r.Text = fmt.Sprintf("%s runs short: %s needed, and only %d %s", title, areOrIs(demand), supply, there)
		if supply == 0 {
			r.Text = fmt.Sprintf("%s runs short: %s needed, and none can be had", title, areOrIs(demand))
		}
		return r
	}
	return nil
}

// spendersOf returns the steps that use up an item, with both sides of a door together.
func (q *inquiry) spendersOf(item task.Item) (spenders [][]int) {
	for _, i := range q.Facts[q.Held(item)].Readers {
		if q.Steps[i].IsCarrying() || q.Steps[i].IsTransfer() || q.Steps[i].Net(task.Inventory, item) >= 0 {
			continue
		}
		if last := len(spenders) - 1; last >= 0 && q.Steps[spenders[last][0]].Origin == q.Steps[i].Origin {
			spenders[last] = append(spenders[last], i)
		} else {
			spenders = append(spenders, []int{i})
		}
	}
	return spenders
}

// price returns the least that one of some steps uses up of an item.
func (q *inquiry) price(item task.Item, steps []int) int {
	least := task.Unlimited
	for _, step := range steps {
		least = min(least, -q.Steps[step].Net(task.Inventory, item))
	}
	return least
}

func (q *inquiry) totalPrice(item task.Item, spenders [][]int) (total int) {
	for _, steps := range spenders {
		total += q.price(item, steps)
	}
	return total
}

// unavoidable returns sets of steps, with none in common, from each of which a win must take one, however much of a fact it has.
func (q *inquiry) unavoidable(fact int, spenders [][]int) (sets [][]int) {
	blocks := func(spenders ...[]int) bool {
		barred := map[int]bool{}
		for _, step := range slices.Concat(spenders...) {
			barred[step] = true
		}
		return q.budget.Spend(q.Work()) && !q.Reach(relax.Assumptions{Granted: map[int]bool{fact: true}, Barred: barred}).Meets(q.Task.Goal)
	}
	var rest [][]int
	for _, steps := range spenders {
		if blocks(steps) {
			sets = append(sets, steps)
		} else {
			rest = append(rest, steps)
		}
	}
	for len(rest) > 1 && blocks(rest...) {
		set := rest
		rest = nil
		for i := len(set) - 1; i >= 0; i-- {
			if smaller := slices.Delete(slices.Clone(set), i, i+1); blocks(smaller...) {
				rest, set = append(rest, set[i]), smaller
			}
		}
		sets = append(sets, slices.Concat(set...))
	}
	return sets
}
