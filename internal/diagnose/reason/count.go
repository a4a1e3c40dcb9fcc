package reason

import (
	"fmt"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/relax"
)

// shortage looks for an item of which a win must use up more than there is. It returns nil if it finds none.
func (q *inquiry) shortage(reach *relax.Reach) *Reason {
	for item := range adventure.Item(len(q.level.Items)) {
		fact := q.Fact(relax.Held(item, 1))
		supply, kept := reach.Have[fact], q.keptForGoal(fact)
		spenders := q.spendersOf(item)
		if supply == relax.Endless || kept+q.totalPrice(item, spenders) <= supply {
			continue
		}
		r := &Reason{Claims: []Claim{{Kind: Supply, Item: item, N: supply}}}
		demand, title := kept, q.level.Items[item].Name
		for _, steps := range q.unavoidable(fact, spenders) {
			price := q.price(item, steps)
			demand += price
			var titles []string
			for _, step := range steps {
				titles = append(titles, source.Title(q.level, q.partOf(step)))
			}
			r.Because = append(r.Because, &Reason{
				Text:   fmt.Sprintf("%s uses up %d", prose.Or(some(slices.Compact(titles), 3)), price),
				Span:   q.sources.Span(q.partOf(steps[0])),
				Claims: []Claim{{Kind: Uses, Item: item, N: price, Steps: q.stepsAt(steps...)}},
			})
		}
		if demand <= supply {
			continue
		}
		if kept > 0 {
			claim := Claim{Kind: Needs, Subject: q.level.Goal, Cond: relax.Held(item, kept).Cond()}
			r.Because = append(r.Because, &Reason{Text: fmt.Sprintf("the goal needs %d", kept), Span: q.span(source.Goal, 0), Claims: []Claim{claim}})
		}
		there := "exist"
		if slices.ContainsFunc(q.Facts[fact].Sources, func(step int) bool { return !reach.Done[step] || q.Steps[step].Rule != nil }) {
			there = "can be had"
		} else if supply == 1 {
			there = "exists"
		}
		r.Text = fmt.Sprintf("%s runs short: %s needed, and only %d %s", title, areOrIs(demand), supply, there)
		return r
	}
	return nil
}

// keptForGoal returns the amount of a fact that the goal cannot do without.
func (q *inquiry) keptForGoal(fact int) (amount int) {
	for leaf := range q.goal.Essentials() {
		if leaf.Fact == fact {
			amount = max(amount, leaf.Amount)
		}
	}
	return amount
}

// spendersOf returns the steps that use up an item, with both sides of a door together.
func (q *inquiry) spendersOf(item adventure.Item) (spenders [][]int) {
	for _, i := range q.Facts[q.Fact(relax.Held(item, 1))].Readers {
		if q.Steps[i].Rule == nil || relax.Net(q.Steps[i].Rule, item) >= 0 {
			continue
		}
		if last := len(spenders) - 1; last >= 0 && q.partOf(spenders[last][0]) == q.partOf(i) {
			spenders[last] = append(spenders[last], i)
		} else {
			spenders = append(spenders, []int{i})
		}
	}
	return spenders
}

// price returns the least that one of some steps uses up of an item.
func (q *inquiry) price(item adventure.Item, steps []int) int {
	least := relax.Endless
	for _, step := range steps {
		least = min(least, -relax.Net(q.Steps[step].Rule, item))
	}
	return least
}

func (q *inquiry) totalPrice(item adventure.Item, spenders [][]int) (total int) {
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
		return q.budget.Spend(q.Work()) && !q.Reach(relax.Assumptions{Granted: map[int]bool{fact: true}, Barred: barred}).Meets(&q.goal)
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
