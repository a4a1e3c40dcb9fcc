package pddl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/task"
)

// An action is being put together. It is done in the room ?here.
type action struct {
	*export
	title, comment string
	room           task.Room // the only one in which it can be done, or NoRoom
	isCommand      bool
	numbers        []string // its parameters, besides the room
	needs, effects []formula
}

func (x *export) newAction(title, comment string) *action {
	a := &action{export: x, title: title, comment: comment, room: task.NoRoom, needs: []formula{atom("at", here)}}
	if len(x.Cast) > 0 {
		a.need(atom(x.flags[x.Cast[x.who].Playing]))
	}
	return a
}

func (a *action) need(all ...formula)    { a.needs = append(a.needs, all...) }
func (a *action) add(effects ...formula) { a.effects = append(a.effects, effects...) }

// replace makes one atom false and another true. If they are the same, it stays true.
func (a *action) replace(old, now formula) { a.add(not(old), now) }

// A sum is a fixed relation between two numbers: the second is the first plus a step, and never below 0.
type sum struct {
	step    int
	ceiling int // if not 0, the second is never more than this
}

func (s sum) String() string {
	if s.step < 0 {
		return fmt.Sprintf("minus%d-down-to0", -s.step)
	}
	if s.ceiling > 0 {
		return fmt.Sprintf("plus%d-up-to%d", s.step, s.ceiling)
	}
	return "plus" + strconv.Itoa(s.step)
}

// update gives a count a new value. It returns the parameters for the old one and the new, which the caller must relate.
func (a *action) update(p predicate) (old, now string) {
	index := strconv.Itoa(len(a.numbers) / 2)
	old, now = "?old"+index, "?new"+index
	a.numbers = append(a.numbers, old, now)
	a.need(p.equals(old))
	a.replace(p.equals(old), p.equals(now))
	return old, now
}

// increase adds to a count by a sum, and returns the parameter that is its new value.
func (a *action) increase(p predicate, s sum) string {
	old, now := a.update(p)
	a.sums[s] = true
	a.need(atom(s.String(), old, now))
	return now
}

// assign gives a variable a value, whatever it had.
func (a *action) assign(p predicate, value int) {
	for other := 0; p.isNumeric && other <= p.most; other++ {
		if other != value {
			a.add(not(p.is(other)))
		}
	}
	a.add(p.is(value))
}

// change gives the action one effect of an operator.
func (a *action) change(o *task.Operator, e task.Effect) {
	switch p := a.predicate(e.Var); {
	case e.Op == task.Move || e.Op == task.Cut || e.Op == task.Switch: // see [action.split]
	case e.Kind == task.Waits:
		for room := range task.Room(a.Rooms) {
			if room != e.Place {
				a.assign(a.predicate(task.WaitsIn(e.Who, room).Var), 0)
			}
		}
		a.assign(p, 1)
	case e.Place == task.Anywhere:
		for _, v := range a.countsOf(e.Item) {
			a.assign(a.predicate(v), min(o.Net(v.Place, e.Item), p.most))
		}
	case e.Kind == task.Count && slices.Contains(o.Removes, e.Item): // the removal has seen to it
	case e.Op == task.Assign && e.Kind == task.At:
		a.replace(atom("at", here), p.is(1))
	case e.Op == task.Assign:
		a.assign(p, e.N)
	case e.Op == task.Toggle:
		old, now := a.update(p)
		a.need(atom("flip", old, now))
	case e.Op != task.Add:
		panic("pddl: an effect of an unknown kind")
	case !p.isNumeric:
		a.assign(p, e.N)
	case e.N < 0 || !a.Items[e.Item].IsCounter:
		a.increase(p, sum{step: e.N})
	case p.most > 0:
		a.increase(p, sum{e.N, p.most})
	}
}

// countsOf returns an item's variables: that of the inventory, and one for each other place.
func (x *export) countsOf(item task.Item) []task.Var {
	counts := []task.Var{task.CountOf(task.Inventory, item)}
	for place := range task.Room(x.Places()) {
		if !x.isPlayedBag(place) {
			counts = append(counts, task.CountOf(place, item))
		}
	}
	return counts
}

// carryOut gives the action an operator's effects, and writes it.
func (a *action) carryOut(o *task.Operator) {
	for _, e := range o.Effects {
		a.change(o, e)
	}
	if len(o.Followers) > 0 {
		a.replace(a.isReady(), a.turnOf(a.seriesOf(o), 0))
	}
	if a.sumsTotals() {
		a.need(a.condition(o.Fits))
		a.split(o.Effects, (*action).write)
		return
	}
	var open []task.Var
	for _, item := range o.Removes {
		open = append(open, slices.DeleteFunc(a.countsOf(item), func(v task.Var) bool {
			return a.predicate(sizeOf(v.Place)).most == 0 && (v.Place != task.Inventory || a.mostLoad == 0)
		})...)
	}
	a.split(o.Effects, func(c *action) { c.writeCases(open, o.Effects) })
}

// writeCases writes the action once for each value that some counts can have. Those are the counts that it clears, and that
// are part of a total which is kept. With no conditional effects, only so does it know by how much the total falls.
func (a *action) writeCases(open []task.Var, effects []task.Effect) {
	if len(open) == 0 {
		a.keepTotals(effects)
		a.write()
		return
	}
	// No case takes away more than there can be, or more than the bag can hold.
	v, taken := open[0], &task.State{Held: make([]int32, len(a.Items))}
	for _, e := range effects {
		if e.Op == task.Add && e.N < 0 && !a.Items[e.Item].IsCounter {
			taken.Put(e.Place, e.Item, -e.N)
		}
	}
	for n := 0; taken.Total(v.Item) <= a.most[v.Item] && a.Load(taken) <= a.Capacity && a.spend(0); n++ {
		taken.Put(v.Place, v.Item, 1)
		c := a.fork()
		c.need(a.predicate(v).is(n))
		c.writeCases(open[1:], append(slices.Clip(effects), task.Effect{Op: task.Add, Var: v, N: -n}))
	}
}

// keepTotals keeps the load and the sizes of places in step with what is added to counts.
func (a *action) keepTotals(effects []task.Effect) {
	growth, sizes := 0, []task.Stock{}
	for _, e := range effects {
		if e.Op == task.Add && !a.Items[e.Item].IsCounter {
			sizes = task.AddStock(sizes, task.Stock{Room: e.Place, Count: int32(e.N)})
		}
		if e.Op == task.Add && e.Place == task.Inventory {
			growth += e.N * a.Items[e.Item].Weight
		}
	}
	if a.mostLoad > 0 && growth != 0 {
		a.need(atom("fits", a.increase(a.predicate(load), sum{step: growth})))
	} else if growth > a.Capacity {
		a.need(or())
	}
	for _, size := range sizes {
		if p := a.predicate(sizeOf(size.Room)); p.most > 0 {
			a.increase(p, sum{step: int(size.Count)})
		}
	}
}

// write adds the action to the domain, unless it can never be done or does nothing.
func (a *action) write() {
	needs := and(a.needs...).String()
	if needs == or().String() || len(a.effects) == 0 {
		return
	}
	if a.hasCosts && a.isCommand {
		a.add(atom("increase (total-cost) 1"))
	}
	var parameters []string
	for _, n := range a.numbers {
		parameters = append(parameters, n+" - num")
	}
	body := fmt.Sprintf("    :precondition %s\n    :effect %s", needs, and(a.effects...))
	if a.room != task.NoRoom {
		body = strings.ReplaceAll(body, here, a.rooms[a.room])
	} else {
		parameters = slices.Insert(parameters, 0, here+" - room")
	}
	written, _ := fmt.Fprintf(&a.actions, "  ; %s\n  (:action %s\n    :parameters (%s)\n%s)\n",
		comment(a.comment), a.unique("", a.title), strings.Join(parameters, " "), body)
	a.spend(written)
}

// addCommand adds an operator, which is used only if none of the earlier ones for its command is.
func (x *export) addCommand(o *task.Operator) {
	a := x.newAction(o.Command.String(), o.Command.String())
	if o.Command.Verb == adventure.Act {
		a.title = "do " + a.title
	}
	if o.From != task.NoRoom {
		a.title += " from " + x.Level.Rooms[o.From].Name
	}
	a.room, a.isCommand = o.From, true
	own := o.Own()
	a.need(x.playable, x.condition(own))
	isShared := func(room task.Room) bool { return slices.Contains(o.Rooms, room) }
	for rival := range o.Rivals(task.NoRoom) {
		if o.Rooms == nil || rival.Rooms == nil || slices.ContainsFunc(rival.Rooms, isShared) {
			a.need(x.condition(rival.Claim().Given(own.Conjuncts()).Not()))
		}
	}
	a.carryOut(o)
}

// addTrigger adds two actions for a trigger of a series: one carries it out, and one passes it over.
func (x *export) addTrigger(series, i int) {
	o := x.series[series][i]
	title := fmt.Sprint(o.Command, " ", o.Origin.Index+1)
	if o.Origin.Kind == task.Counter {
		title = "cut " + x.Level.Items[o.Origin.Index].Name
	}
	apply, skip := x.newAction(title, title), x.newAction("skip "+title, title+" does not apply")
	for _, a := range []*action{apply, skip} {
		a.need(x.turnOf(series, i))
		a.replace(x.turnOf(series, i), x.turnOf(series, i+1))
	}
	apply.need(x.condition(o.Own()))
	apply.carryOut(o)
	skip.need(x.condition(o.Claim().Not()))
	skip.write()
}
