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
	draft *draft
	task  *task.Task // of the draft

	// moves leads to the stuck state, and is empty if that is the start. The last one is fatal.
	moves  []*task.Operator
	before *solver.Solver // of the state before that one
	reach  *relax.Reach   // from the stuck state
	// blamed is the same, with all granted that is not to blame. It is nil if the goal seems within reach.
	blamed *relax.Reach

	edits []Edit
}

// How many edits of each sort are proposed for one fault.
const (
	mostDoors = 6
	mostItems = 4
	mostTolls = 8
	mostMoved = 3 // copies of one item
)

// propose returns the edits that may close a draft's first open trap, or make it winnable. The gentlest come first.
func (s *search) propose(d *draft) []Edit {
	f := s.faultOf(d)
	if f == nil {
		return nil
	}
	f.proposeConditions()
	f.proposeWaysBack()
	for _, item := range f.lackingItems() {
		f.proposeSupply(item)
	}
	f.proposeWaivers()
	if f.task.Capacity < task.Unlimited {
		f.addLeast(Edit{Kind: RaiseCapacity}, f.weightOfAll()-f.task.Capacity)
	}
	slices.SortStableFunc(f.edits, byCost)
	return f.edits
}

func (s *search) faultOf(d *draft) *fault {
	x := s.solverFor(d)
	f, stuck := &fault{search: s, draft: d, task: x.Task(), before: x}, x.Task().Start
	if d.win != nil {
		_, commands := s.replay(x.Start(), s.traps[d.open[0]])
		fatal, err := x.Fatal(s.budget.Within(s.effort), commands)
		if !s.isDecided(d, err) || fatal < 1 {
			return nil
		}
		for o, next := range f.task.Trace(stuck, commands[:fatal]) {
			f.moves, stuck = append(f.moves, o), next
		}
		before, _ := solver.Play(x.Start(), commands[:fatal-1])
		f.before = x.From(before)
	}
	m := relax.New(f.task.From(stuck))
	s.budget.Spend(11 * m.Work())
	f.reach = m.Reach(relax.Assumptions{})
	if !f.reach.Meets(f.task.Goal) {
		f.blamed = f.reach.Blame(s.budget, f.task.Goal)
	}
	return f
}

func (f *fault) add(e Edit) {
	if f.script.canEdit(e) && !slices.Contains(f.edits, e) && !slices.ContainsFunc(f.draft.edits, e.clashes) {
		f.edits = append(f.edits, e)
	}
}

// addLeast adds an edit with the least amount, up to a limit, that mends the fault. If none does, the amount is 1.
func (f *fault) addLeast(e Edit, most int) {
	var commands []*adventure.Command
	for _, m := range f.moves {
		commands = append(commands, m.Command)
	}
	mends := func(n int) bool {
		e.N = n
		x := f.solverFor(&draft{edits: with(f.draft.edits, e)})
		end, _ := f.replay(x.Start(), commands)
		winnable, _ := x.From(end).Winnable(f.budget.Within(f.effort)) // unknown counts as no
		return winnable
	}
	if most < 1 || !f.script.canEdit(e) {
		return
	}
	// Amounts are doubled first, since the least is small as a rule, and large ones make a level slow to solve.
	least := 1
	for low, high := 0, 1; low < most && most > 1; low, high = high, min(2*high, most) {
		if mends(high) {
			least = low + 1 + sort.Search(high-low-1, func(i int) bool { return mends(low + 1 + i) })
			break
		}
	}
	e.N = least
	f.add(e)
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
	for _, i := range f.reach.Facts[f.reach.Held(item)].Readers {
		step := &f.reach.Steps[i]
		note(step.Need)
		if spent := task.CountIn(step.Spends, item); step.IsTrigger() {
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
		f.addLeast(Edit{Kind: RaiseCounter, Part: task.Origin{Kind: task.Counter, Index: int(item)}, Item: item}, f.demand(item))
		return
	}
	if f.task.Goal.HasTest(func(test *task.Formula) bool { return test.Kind == task.Count && test.Item == item && !test.Negated }) {
		return // that would hand the player the goal
	}
	var far, near []task.Room
	for room := range task.Room(len(f.level.Rooms)) {
		switch {
		case f.solver.Task().Start.Count(room, item) == 0:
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
			f.addLeast(Edit{Kind: AddItem, Item: item, Room: room}, f.demand(item))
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
		add(f.before.Task().Start.At)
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
			// An operator that gives anything, or gives this back, would then make things out of nothing.
			if len(o.Gives)+len(o.Puts) == 0 && slices.Equal(price, o.Spends) {
				f.addLeast(Edit{Kind: Waive, Part: part, Item: paid.Item}, waivable(f.task.Level, part, paid.Item))
			}
		}
		for _, flag := range o.Clears {
			if part.Kind == task.Action {
				f.add(Edit{Kind: KeepFlag, Part: part, Flag: flag})
			}
		}
	}
}
