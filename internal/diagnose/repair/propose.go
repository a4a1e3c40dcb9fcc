package repair

import (
	"slices"
	"sort"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// A fault is one way to get stuck in a draft, or else its start if that is stuck already.
type fault struct {
	*search
	task *task.Task   // of the draft
	trap *solver.Trap // or nil

	// moves leads to the stuck state, and is empty if that is the start. The last one is fatal, and before is the state before it.
	moves         []*task.Operator
	before, stuck *task.State

	// These are set by [fault.relax]. reach is from the stuck state.
	// blamed is the same, with all granted that is not to blame. It is nil if the goal seems within reach.
	reach, blamed *relax.Reach

	edits []Edit
}

// How many edits of each sort are proposed for one fault.
const (
	mostDoors = 6
	mostItems = 4
	mostTolls = 8
	mostMoved = 3 // copies of one item
)

func (s *search) faultOf(d *draft, trap *solver.Trap) *fault {
	t := d.Task()
	f := &fault{search: s, task: t, trap: trap, before: t.Start, stuck: t.Start}
	if trap != nil {
		s.budget.Spend(50 * len(trap.Commands))
		for o, next := range t.Trace(t.Start, trap.Commands) {
			if f.moves, f.stuck = append(f.moves, o), next; len(f.moves) == len(trap.Commands)-1 {
				f.before = next.Clone()
			}
		}
	}
	return f
}

func (f *fault) fatal() *task.Operator { return f.moves[len(f.moves)-1] }

// relax works out what is within the stuck player's reach, the first time that it is called.
func (f *fault) relax() {
	if f.reach != nil {
		return
	}
	m := relax.New(f.task.From(f.stuck))
	f.budget.Spend(11 * m.Work())
	if f.reach = m.Reach(relax.Assumptions{}); !f.reach.Meets(f.task.Goal) {
		f.blamed = f.reach.Blame(f.budget, f.task.Goal)
	}
}

// propose returns the edits that may close the trap, or make the level winnable, other than a condition that the fatal step may meet.
// The gentlest come first. An amount is the most that could be of use: see [fault.least].
func (f *fault) propose() []Edit {
	if f.edits != nil {
		return f.edits
	}
	f.relax()
	f.proposeWaysBack()
	for _, item := range f.lackingItems() {
		f.proposeSupply(item)
	}
	for item := range f.task.Counters() {
		if most := f.task.Items[item].Max; most < task.Unlimited && len(props.SupplyOf(f.task).Makers(item)) > 0 {
			f.addUpTo(Edit{Kind: RaiseCap, Part: task.Origin{Kind: task.Counter, Index: int(item)}, Item: item}, f.demand(item)-most)
		}
	}
	f.proposeWaivers()
	for i, m := range f.moves {
		never := []added{{Formula: task.Never}}
		if m.Command.Verb == adventure.Drop || i == len(f.moves)-1 {
			f.add(Edit{Kind: Require, Part: m.Origin, Conds: never})
		}
		if m.Command.Verb == adventure.Drop {
			f.add(Edit{Kind: Require, Part: task.Origin{Kind: task.DropGuard, Index: everyItem}, Conds: never})
		}
	}
	if f.task.Capacity < task.Unlimited {
		f.addUpTo(Edit{Kind: RaiseCapacity}, f.weightOfAll()-f.task.Capacity)
	}
	slices.SortStableFunc(f.edits, byCost)
	return f.edits
}

func (f *fault) add(e Edit) {
	if f.allows(e) && !slices.ContainsFunc(f.edits, e.repeats) {
		f.edits = append(f.edits, e)
	}
}

func (f *fault) addUpTo(e Edit, most int) {
	if e.N = most; most > 0 {
		f.add(e)
	}
}

// least returns the least amount of an edit, up to its own, that mends the fault in a draft. If none does, it returns 1.
func (f *fault) least(d *draft, e Edit) int {
	most := e.N
	mends := func(n int) bool {
		e.N = n
		x := f.solverFor(with(d.edits, e))
		if x == nil || f.trap != nil {
			return x != nil && !f.isTrap(x, *f.trap)
		}
		winnable, _ := x.Winnable(f.budget.Within(f.effort)) // unknown counts as no
		return winnable
	}
	// Amounts are doubled first, since the least is small as a rule, and large ones make a level slow to solve.
	for low, high := 0, 1; low < most; low, high = high, min(2*high, most) {
		if mends(high) {
			return low + 1 + sort.Search(high-low-1, func(i int) bool { return mends(low + 1 + i) })
		}
	}
	return 1
}

func (f *fault) weightOfAll() (total int) {
	for item := range task.Item(len(f.level.Items)) {
		total += f.task.Items[item].Weight * min(f.reach.Have[f.reach.Held(item)], max(1, f.demand(item)))
	}
	return max(total, f.task.Capacity+1)
}

// demand returns how many of an item there is a use for, if each rule is used once.
func (f *fault) demand(item task.Item) (n int) {
	asked := 0
	note := func(need *task.Formula) {
		for test := range need.Tests() {
			if relax.Counts(test.Test) && test.Item == item {
				asked = max(asked, test.N)
			}
		}
	}
	note(f.task.Goal)
	for o := range f.task.All() {
		note(o.Own())
		if spent := task.CountIn(o.Spends, item); o.Origin.Kind == task.EveryGo {
			n += 2 * f.task.Rooms * spent
		} else {
			n += spent
		}
	}
	return n + asked
}

// proposeWaysBack opens the way back along the doors that the player has come through, and others that lead out of where they are stuck.
func (f *fault) proposeWaysBack() {
	oneWay := map[task.Origin]bool{}
	var passed, outwards, inwards []*task.Operator
	for _, door := range f.reach.OneWayDoors() {
		switch oneWay[door.Origin] = true; {
		case !f.reach.Enters(door.To):
		case !f.reach.Enters(door.From):
			outwards = append(outwards, door)
		case f.blamed == nil:
			inwards = append(inwards, door)
		}
	}
	for _, m := range slices.Backward(f.moves) {
		if oneWay[m.Origin] && len(passed) < mostDoors {
			passed = append(passed, m)
		}
	}
	for i, door := range slices.Concat(passed, firstOf(slices.Concat(outwards, inwards), mostDoors*f.breadth())) {
		back := f.reach.WayBack(door)
		if back == nil {
			f.add(Edit{Kind: TwoWay, Part: door.Origin})
		} else if i < len(passed) && oneWay[back.Origin] && len(back.Checks) > 0 && back.Checks[0].Origin == back.Origin {
			f.add(Edit{Kind: OpenWayBack, Part: back.Origin})
		}
	}
}

// lackingItems returns the items that the player may be stuck for want of.
func (f *fault) lackingItems() (items []task.Item) {
	add := func(item task.Item) {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	addSpent := func(o *task.Operator) {
		for _, spent := range slices.Concat(o.Price.Required(), o.Spends) {
			if !o.IsCarrying() {
				add(spent.Item)
			}
		}
	}
	if len(f.moves) > 0 {
		addSpent(f.moves[len(f.moves)-1])
	}
	for item := range task.Item(len(f.level.Items)) {
		if fact := f.reach.Held(item); f.blamed != nil && !f.blamed.Granted[fact] {
			add(item)
		}
	}
	if f.blamed != nil {
		return firstOf(items, mostItems*f.breadth())
	}
	for o := range f.task.All() {
		addSpent(o)
	}
	for item := range task.Item(len(f.level.Items)) {
		if len(f.reach.Facts[f.reach.Held(item)].Readers) > 0 {
			add(item)
		}
	}
	return firstOf(items, mostItems*f.breadth())
}

// breadth is how many times the usual number of edits are proposed. With no trap to go by, it takes more.
func (f *fault) breadth() int {
	if len(f.moves) == 0 {
		return 4
	}
	return 1
}

func firstOf[T any](list []T, n int) []T { return list[:min(n, len(list))] }

// proposeSupply brings an item within reach, by moving one or adding some.
func (f *fault) proposeSupply(item task.Item) {
	if f.task.Items[item].IsCounter {
		f.addUpTo(Edit{Kind: RaiseCounter, Part: task.Origin{Kind: task.Counter, Index: int(item)}, Item: item}, f.demand(item))
		return
	}
	if f.task.Goal.HasTest(func(test *task.Formula) bool { return test.Kind == task.Count && test.Item == item && !test.Negated }) {
		return // that would hand the player the goal
	}
	var far, near []task.Room
	for room := range task.Room(len(f.level.Rooms)) {
		switch {
		case !slices.Contains(f.level.Rooms[room].Items, item):
		case !f.reach.Enters(room):
			far = append(far, room)
		case f.blamed == nil || len(f.moves) > 0:
			near = append(near, room)
		}
	}
	isUnique := !f.script.Map.Stacks[item] && (len(far)+len(near) > 0 || len(props.SupplyOf(f.task).Makers(item)) > 0)
	isSpent := slices.ContainsFunc(f.task.Rules, func(o *task.Operator) bool { return o.Net(task.Inventory, item) < 0 })
	for _, room := range f.roomsFor(item) {
		for _, from := range firstOf(slices.Concat(far, near), mostMoved*f.breadth()) {
			if from != room {
				f.add(Edit{Kind: MoveItem, Part: source.PlacementOf(item, from), Item: item, Room: room})
			}
		}
		if !isUnique || isSpent {
			f.addUpTo(Edit{Kind: AddItem, Item: item, Room: room}, f.demand(item))
		}
	}
}

// roomsFor returns the rooms where an item would be of use: where the player is stuck, and in front of what needs it.
func (f *fault) roomsFor(item task.Item) []task.Room {
	var rooms []task.Room
	add := func(room task.Room) {
		if room != task.NoRoom && f.reach.Enters(room) && !slices.Contains(rooms, room) {
			rooms = append(rooms, room)
		}
	}
	if len(f.moves) > 0 {
		add(f.reach.Task.Start.At)
		add(f.before.At)
	}
	for _, step := range f.reach.Facts[f.reach.Held(item)].Readers {
		if len(rooms) < 3*f.breadth() && (f.blamed == nil || !f.reach.Done[step]) {
			add(f.reach.Origin(step))
		}
	}
	add(f.reach.Task.Start.At)
	return rooms
}

// proposeWaivers lowers what has been paid on the way, and what is asked where the player cannot go on.
func (f *fault) proposeWaivers() {
	operators := slices.Clone(f.moves)
	slices.Reverse(operators)
	for i, step := range f.reach.Steps {
		if from := f.reach.Origin(i); f.blamed == nil || !f.reach.Done[i] && (from == task.NoRoom || f.reach.Enters(from)) {
			operators = append(operators, step.Operator)
		}
	}
	var parts []task.Origin
	for _, o := range operators {
		part, price := o.Origin, o.Price.Required()
		isWaivable := part.Kind == task.Door || part.Kind == task.Action
		if !isWaivable || len(price)+len(o.Clears) == 0 || slices.Contains(parts, part) || len(parts) == mostTolls*f.breadth() {
			continue
		}
		parts = append(parts, part)
		for _, paid := range price {
			// The price of anything that is got may be lowered, but not to nothing, and a tool is no price.
			most := waivable(f.task.Level, part, paid.Item)
			if len(o.Gives)+len(o.Puts) > 0 {
				most--
			}
			if slices.Equal(price, o.Spends) {
				f.addUpTo(Edit{Kind: Waive, Part: part, Item: paid.Item}, most)
			}
		}
		for _, flag := range o.Clears {
			if part.Kind == task.Action {
				f.add(Edit{Kind: KeepFlag, Part: part, Flag: flag})
			}
		}
	}
}
