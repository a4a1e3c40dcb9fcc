package repair

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// A Kind is a kind of edit. Its value is its name in JSON.
type Kind string

// The kinds, each with the fields of an [Edit] that it reads.
const (
	Require       Kind = "add-condition"  // Part also asks for Conds
	TwoWay        Kind = "two-way"        // the door that is Part leads back too
	OpenWayBack   Kind = "open-way-back"  // the door that is Part, which leads back along another, loses its condition
	MoveItem      Kind = "move-item"      // one Item moves from the placement that is Part to Room
	AddItem       Kind = "add-item"       // N more of Item lie in Room
	RaiseCounter  Kind = "raise-counter"  // the counter Item starts N higher
	RaiseCap      Kind = "raise-cap"      // the counter Item stops N higher
	Waive         Kind = "waive-toll"     // Part uses up N fewer of Item
	KeepFlag      Kind = "keep-flag"      // the action that is Part no longer clears Flag
	RaiseCapacity Kind = "raise-capacity" // by N
)

var kinds = []Kind{Require, TwoWay, OpenWayBack, MoveItem, AddItem, RaiseCounter, RaiseCap, Waive, KeepFlag, RaiseCapacity}

// An Edit is one change to a level.
type Edit struct {
	Kind  Kind
	Part  task.Origin
	Conds []added
	Item  task.Item
	Flag  task.Flag
	Room  task.Room
	N     int
	// trap is the one that it was made for, if any.
	trap *solver.Trap
}

// An added condition is one of those that an edit asks for together.
type added struct {
	*task.Formula
	written adventure.Cond
}

// cond returns all that an edit asks for.
func (e Edit) cond() adventure.Cond {
	if len(e.Conds) == 1 {
		return e.Conds[0].written
	}
	all := adventure.Cond{Op: adventure.All}
	for _, c := range e.Conds {
		all.Args = append(all.Args, c.written)
	}
	return all
}

// everyItem is the index of the part that is a guard on all items.
const everyItem = -1

// cost says how much an edit of this kind tends to change a level. It orders repairs that are otherwise alike.
func (e Edit) cost() int {
	switch e.Kind {
	case Require:
		cost := 2
		if e.shuts() {
			cost += 6
		}
		if e.Part.Kind == task.DropGuard {
			cost = min(cost, 4)
		}
		if e.Part.Index == everyItem {
			cost += 3
		}
		return cost
	case TwoWay, MoveItem, RaiseCap:
		return 3
	case AddItem, RaiseCounter, RaiseCapacity:
		return 4
	}
	return 5
}

// shuts reports whether the edit adds a condition that never holds.
func (e Edit) shuts() bool { return len(e.Conds) > 0 && e.Conds[0].Formula == task.Never }

// A target is an edit without the details in which otherwise equal edits differ: its condition, room and amount.
type target struct {
	kind Kind
	part task.Origin
	item task.Item
	flag task.Flag
}

func (e Edit) target() target { return target{e.Kind, e.Part, e.Item, e.Flag} }

// with returns a list of edits and one more. Amounts of the same thing add up, and so do conditions.
func with(edits []Edit, e Edit) []Edit {
	edits = slices.Clone(edits)
	i := slices.IndexFunc(edits, e.repeats)
	if i < 0 {
		return append(edits, e)
	}
	isImplied := func(old added) bool {
		return e.shuts() || slices.ContainsFunc(e.Conds, func(c added) bool { return c.Implies(old.Formula) })
	}
	e.N, e.Conds = e.N+edits[i].N, append(slices.DeleteFunc(slices.Clone(edits[i].Conds), isImplied), e.Conds...)
	edits[i] = e
	return edits
}

func (e Edit) repeats(other Edit) bool { return e.target() == other.target() && e.Room == other.Room }

// clashes reports whether two edits cannot both be made.
func (e Edit) clashes(other Edit) bool {
	switch {
	case e.Part != other.Part || e.N > 0:
		return false
	case e.Kind == OpenWayBack || other.Kind == OpenWayBack:
		return true
	}
	return e.repeats(other) && (e.Kind != Require || other.shuts()) || e.Kind == MoveItem
}

// apply returns a level with edits made.
func apply(l *adventure.Level, edits []Edit) (*adventure.Level, error) {
	d := l.Design
	d.Rooms, d.Items, d.Doors = slices.Clone(d.Rooms), slices.Clone(d.Items), slices.Clone(d.Doors)
	d.Recipes, d.Actions, d.EveryGo = slices.Clone(d.Recipes), slices.Clone(d.Actions), slices.Clone(d.EveryGo)
	d.Containers = slices.Clone(d.Containers)
	for _, e := range edits {
		e.applyTo(&d)
	}
	return adventure.NewLevel(d)
}

// applyTo changes the elements of a design's lists, but replaces the lists within those, which it may share.
func (e Edit) applyTo(d *adventure.Design) {
	switch i := e.Part.Index; e.Kind {
	case Require:
		for _, checks := range checksOf(d, e.Part) {
			*checks = slices.Concat(*checks, []adventure.Check{{Cond: e.cond()}})
		}
	case TwoWay:
		d.Doors[i].BothWays = true
	case OpenWayBack:
		d.Doors[i].If = nil
	case MoveItem:
		d.Rooms[e.Part.Place].Items = without(d.Rooms[e.Part.Place].Items, e.Item, 1)
		d.Rooms[e.Room].Items = slices.Concat(d.Rooms[e.Room].Items, []task.Item{e.Item})
	case AddItem:
		d.Rooms[e.Room].Items = slices.Concat(d.Rooms[e.Room].Items, slices.Repeat([]task.Item{e.Item}, e.N))
	case RaiseCounter:
		counter := *d.Items[e.Item].Counter
		d.Items[e.Item].Counter = &adventure.Counter{Start: counter.Start + e.N, Max: max(counter.Max, counter.Start+e.N)}
	case RaiseCap:
		counter := *d.Items[e.Item].Counter
		d.Items[e.Item].Counter = &adventure.Counter{Start: counter.Start, Max: counter.Max + e.N}
	case Waive:
		spends := spendsOf(d, e.Part, e.Item)
		*spends = without(*spends, e.Item, e.N)
	case KeepFlag:
		d.Actions[i].Clears = without(d.Actions[i].Clears, e.Flag, len(d.Actions[i].Clears))
	case RaiseCapacity:
		d.Capacity += e.N
	}
}

func checksOf(d *adventure.Design, p task.Origin) (lists []*[]adventure.Check) {
	switch p.Kind {
	case task.Door:
		return append(lists, &d.Doors[p.Index].If)
	case task.Recipe:
		return append(lists, &d.Recipes[p.Index].If)
	case task.Action:
		return append(lists, &d.Actions[p.Index].If)
	case task.Lock:
		return append(lists, &d.Rooms[p.Index].Locks)
	case task.TakeGuard:
		return append(lists, &d.Items[p.Index].Take)
	case task.GiveGuard:
		return append(lists, &d.Items[p.Index].Give)
	case task.SwitchGuard:
		return append(lists, &d.Switch)
	case task.Container:
		return append(lists, &d.Containers[p.Index].If)
	}
	for i := range d.Items {
		if p.Index == i || p.Index == everyItem {
			lists = append(lists, &d.Items[i].Drop)
		}
	}
	return lists
}

// spendsOf returns the list in which a door or an action uses up an item. For a door that is its toll, or else its cost.
func spendsOf(d *adventure.Design, p task.Origin, item task.Item) *[]task.Item {
	switch {
	case p.Kind == task.Action:
		return &d.Actions[p.Index].Spends
	case slices.Contains(d.Doors[p.Index].Toll, item):
		return &d.Doors[p.Index].Toll
	}
	return &d.Doors[p.Index].Each.Spends
}

// waivable returns how many of an item that list has.
func waivable(l *adventure.Level, p task.Origin, item task.Item) int {
	spends := *spendsOf(&l.Design, p, item)
	return len(spends) - len(without(spends, item, len(spends)))
}

// commandIn returns a level's own form of a command that was made for another version of it.
func commandIn(l *adventure.Level, cmd *adventure.Command) *adventure.Command {
	switch {
	case cmd.Verb == adventure.Take || cmd.Verb == adventure.Drop || cmd.Direction != "":
		return cmd // it names no rules
	case cmd.Verb == adventure.Go:
		return l.Go(cmd.Room)
	case cmd.Verb == adventure.Combine:
		return l.Combine(cmd.Items...)
	case cmd.Verb == adventure.Switch:
		who, _ := l.Owner(cmd.Room)
		return l.Switch(who)
	case cmd.Verb != adventure.Act:
		return l.Transfer(cmd.Verb, cmd.Items[0], cmd.Room)
	}
	for _, action := range l.Actions {
		if name.Phrase(action.Name) == cmd.String() {
			return l.Act(action.Name)
		}
	}
	return l.Act(cmd.String())
}

// without returns a copy of a list with up to n of a value left out.
func without[T comparable](list []T, value T, n int) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool {
		if other != value || n == 0 {
			return false
		}
		n--
		return true
	})
}

// keyOf returns a text that is the same for the same edits in any order.
func keyOf(l *adventure.Level, edits []Edit) string {
	keys := make([]string, len(edits))
	for i, e := range edits {
		keys[i] = fmt.Sprint(e.target(), e.Room, e.N, l.Describe(e.cond()))
	}
	slices.Sort(keys)
	return strings.Join(keys, "\n")
}

// Describe says what an edit does to a level, as an order to its author.
func (e Edit) Describe(l *adventure.Level) string {
	switch e.Kind {
	case Require:
		if e.shuts() {
			return "forbid " + source.Title(l, e.Part)
		}
		return fmt.Sprintf("make %s need `%s`", source.Title(l, e.Part), l.Describe(e.cond()))
	case TwoWay:
		return "make " + source.Title(l, e.Part) + " two-way"
	case OpenWayBack:
		return "let " + source.Title(l, e.Part) + " lead back without a condition"
	case MoveItem:
		return fmt.Sprintf("move %s from %s to %s", l.Items[e.Item].Name, l.RoomTitle(e.Part.Place), l.RoomTitle(e.Room))
	case AddItem:
		return fmt.Sprintf("add %d %s to %s", e.N, l.Items[e.Item].Name, l.RoomTitle(e.Room))
	case RaiseCounter:
		return fmt.Sprintf("start %s at %d", l.Items[e.Item].Name, l.Items[e.Item].Counter.Start+e.N)
	case RaiseCap:
		return fmt.Sprintf("raise the cap on %s to %d", l.Items[e.Item].Name, l.Items[e.Item].Counter.Max+e.N)
	case Waive:
		what := l.Items[e.Item].Name
		if e.N < waivable(l, e.Part, e.Item) {
			return fmt.Sprintf("let %s use up %d %s fewer", source.Title(l, e.Part), e.N, what)
		}
		return fmt.Sprintf("let %s use up no %s", source.Title(l, e.Part), what)
	case KeepFlag:
		return fmt.Sprintf("let %s leave %s set", source.Title(l, e.Part), name.Quote(l.Flags[e.Flag]))
	}
	return fmt.Sprintf("raise the capacity to %d", l.Capacity+e.N)
}

func totalCost(edits []Edit) (cost int) {
	for _, e := range edits {
		cost += e.cost()
	}
	return cost
}

func byPart(a, b Edit) int {
	return cmp.Or(cmp.Compare(a.Part.Kind, b.Part.Kind), cmp.Compare(a.Part.Index, b.Part.Index))
}

func byCost(a, b Edit) int { return cmp.Compare(a.cost(), b.cost()) }
