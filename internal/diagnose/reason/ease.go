package reason

import (
	"fmt"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
)

// An easing is a change to the level, and what it shows if a win is then left.
type easing struct {
	text   string
	part   source.Part
	change func(*adventure.Design)
}

// easingEffort bounds the question about one easing.
const easingEffort = 100 * budget.Millisecond

// byEasing looks for one change to the level that would let it be won.
func (q *inquiry) byEasing() *Reason {
	if q.level.Capacity < adventure.Unlimited {
		if least, ok, _ := q.solver.From(q.State).LeastCapacity(q.budget.Within(5*easingEffort)); ok { // if unknown, other easings are tried
			return q.eased(q.withCapacity(least))
		}
	}
	for item := range adventure.Item(len(q.level.Items)) {
		if e := q.neverSpent(item); q.isSpent(item) && q.wins(e) {
			return q.eased(q.leastSupply(item, e))
		}
	}
	for _, e := range slices.Concat(q.easingsOfDoors(), q.easingsOfRules()) {
		if q.wins(e) {
			return q.eased(e)
		}
	}
	return &Reason{Text: "no order of commands reaches the goal", Span: q.span(source.Goal, 0), Claims: []Claim{{Kind: Unwinnable}}}
}

func (q *inquiry) wins(e easing) bool {
	if q.budget.Err() != nil {
		return false
	}
	part := q.budget.Within(easingEffort)
	defer part.Release()
	wins, _ := q.solver.WinsIf(part, q.State, e.change) // unknown counts as no
	return wins
}

func (q *inquiry) eased(e easing) *Reason {
	return &Reason{Text: e.text, Span: q.sources.Span(e.part), Claims: []Claim{{Kind: WinsIf, Change: e.change}}}
}

func (q *inquiry) withCapacity(n int) easing {
	text := fmt.Sprintf("it needs capacity %d, and has %d", n, q.level.Capacity)
	if n < q.level.Capacity {
		text = fmt.Sprintf("an action fits that should not: it could be won with capacity %d", n)
	}
	return easing{text, source.Part{Kind: source.Capacity}, func(d *adventure.Design) { d.Capacity = n }}
}

func (q *inquiry) isSpent(item adventure.Item) bool { return len(q.spendersOf(item)) > 0 }

// neverSpent makes all that uses up an item give it back.
func (q *inquiry) neverSpent(item adventure.Item) easing {
	isOther := func(other adventure.Item) bool { return other != item }
	copies := func(items []adventure.Item) []adventure.Item { return slices.DeleteFunc(slices.Clone(items), isOther) }
	giveBack := func(e *adventure.Effect) { e.Gives = slices.Concat(e.Gives, copies(e.Spends)) }
	text := fmt.Sprintf("%s runs out: it could be won if that were never used up", q.level.Items[item].Name)
	return easing{text: text, change: func(d *adventure.Design) {
		d.EveryGo = slices.Clone(d.EveryGo)
		for i := range d.EveryGo {
			if e := &d.EveryGo[i].Effect; d.Drains(*e) {
				e.Spends = slices.DeleteFunc(slices.Clone(e.Spends), func(other adventure.Item) bool { return other == item })
			} else {
				giveBack(e)
			}
		}
		for i := range d.Actions {
			giveBack(&d.Actions[i].Effect)
		}
		for i, r := range d.Recipes {
			d.Recipes[i].Outputs = slices.Concat(r.Outputs, copies(r.Inputs))
		}
		for i := range d.Doors {
			door := &d.Doors[i]
			giveBack(&door.Each)
			if n := relax.Count(door.Toll, item); n > 0 {
				door.If = slices.Concat(door.If, []adventure.Check{{Cond: relax.Held(item, n).Cond()}})
				door.Toll = slices.DeleteFunc(slices.Clone(door.Toll), func(other adventure.Item) bool { return other == item })
			}
		}
	}}
}

// leastSupply returns the easing that adds the fewest of an item and lets the level be won, if a few will do, and else another.
func (q *inquiry) leastSupply(item adventure.Item, otherwise easing) easing {
	const mostAdded = 6
	design, here := q.level.Items[item], q.State.At()
	for n := 1; n <= mostAdded; n++ {
		text := fmt.Sprintf("%s runs out, in whatever order it is used: it could be won with %d more", design.Name, n)
		e := easing{text + " in " + q.level.RoomTitle(here), source.Part{}, func(d *adventure.Design) {
			d.Rooms[here].Items = slices.Concat(d.Rooms[here].Items, slices.Repeat([]adventure.Item{item}, n))
		}}
		if design.Counter != nil {
			e = easing{text, source.Part{Kind: source.Counter, Index: int(item)}, func(d *adventure.Design) {
				start := q.State.Count(adventure.Inventory, item) + n
				d.Items[item].Counter = &adventure.Counter{Start: start, Max: max(start, design.Counter.Max)}
			}}
		}
		if q.wins(e) {
			return e
		}
	}
	return otherwise
}

func (q *inquiry) easingsOfDoors() (all []easing) {
	for i, door := range q.level.Doors {
		part := source.Part{Kind: source.Door, Index: i}
		title := source.Title(q.level, part)
		leadsBack := func(r *adventure.Rule) bool { return r.Goes == door.From }
		if !slices.ContainsFunc(q.level.Ways(door.To), leadsBack) {
			all = append(all, easing{title + " is one way: it could be won if it led back", part, func(d *adventure.Design) {
				d.Doors[i].BothWays = true
			}})
		}
	}
	for i, door := range q.level.Doors {
		part := source.Part{Kind: source.Door, Index: i}
		if len(door.If) > 0 {
			all = append(all, q.unchecked(part, door.If, func(d *adventure.Design) { d.Doors[i].If = nil }))
		}
	}
	return all
}

// unchecked returns the easing in which a part has lost its checks.
func (q *inquiry) unchecked(part source.Part, checks []adventure.Check, change func(*adventure.Design)) easing {
	all := adventure.Cond{Op: adventure.All}
	for _, check := range checks {
		all.Args = append(all.Args, check.Cond)
	}
	return easing{fmt.Sprintf("%s needs %s: it could be won without that", source.Title(q.level, part), q.quote(all)), part, change}
}

// easingsOfRules returns the easings of all that is not a door.
func (q *inquiry) easingsOfRules() (all []easing) {
	l := q.level
	add := func(kind source.Kind, i int, checks []adventure.Check, change func(*adventure.Design)) {
		if len(checks) > 0 {
			all = append(all, q.unchecked(source.Part{Kind: kind, Index: i}, checks, change))
		}
	}
	if len(l.Lose.Args) > 0 {
		all = append(all, easing{"every way to the goal loses first", source.Part{Kind: source.Lose}, func(d *adventure.Design) {
			d.Lose = adventure.Cond{}
		}})
	}
	for i, action := range l.Actions {
		part := source.Part{Kind: source.Action, Index: i}
		for _, flag := range action.Clears {
			text := fmt.Sprintf("%s clears %s: it could be won if it did not", source.Title(l, part), l.Describe(relax.IsSet(flag).Cond()))
			all = append(all, easing{text, part, func(d *adventure.Design) {
				d.Actions[i].Clears = slices.DeleteFunc(slices.Clone(action.Clears), func(other adventure.Flag) bool { return other == flag })
			}})
		}
	}
	for i, item := range l.Items {
		add(source.TakeGuard, i, item.Take, func(d *adventure.Design) { d.Items[i].Take = nil })
		add(source.DropGuard, i, item.Drop, func(d *adventure.Design) { d.Items[i].Drop = nil })
	}
	for i, room := range l.Rooms {
		add(source.Lock, i, room.Locks, func(d *adventure.Design) { d.Rooms[i].Locks = nil })
	}
	for i, recipe := range l.Recipes {
		add(source.Recipe, i, recipe.If, func(d *adventure.Design) { d.Recipes[i].If = nil })
	}
	for i, action := range l.Actions {
		add(source.Action, i, action.If, func(d *adventure.Design) { d.Actions[i].If = nil })
	}
	return all
}
