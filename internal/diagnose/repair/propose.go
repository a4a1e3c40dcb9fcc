package repair

import (
	"slices"
	"sort"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
)

// A fault is one way to get stuck in a draft, or else its start if that is stuck already.
type fault struct {
	*search
	draft  *draft
	solver *solver.Solver // of the draft
	level  *adventure.Level
	parts  map[*adventure.Rule]source.Part

	// moves leads to the stuck state, and is empty if that is the start. The last one is fatal.
	moves         []move
	before, stuck *adventure.State
	reach         *relax.Reach // from the stuck state
	// blamed is the same, with all granted that is not to blame. It is nil if the goal seems within reach.
	blamed *relax.Reach

	edits []Edit
}

// A move is a command that has been carried out in a room, by a rule unless it is a take or a drop.
type move struct {
	command *adventure.Command
	room    adventure.Room
	rule    *adventure.Rule
	part    source.Part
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
	if f.level.Capacity < adventure.Unlimited {
		f.addLeast(Edit{Kind: RaiseCapacity}, f.weightOfAll()-f.level.Capacity)
	}
	slices.SortStableFunc(f.edits, byCost)
	return f.edits
}

func (s *search) faultOf(d *draft) *fault {
	x := s.solverFor(d)
	f := &fault{search: s, draft: d, solver: x, level: x.Start().Level(), before: x.Start(), stuck: x.Start()}
	f.parts = source.RuleParts(f.level)
	if d.win != nil {
		_, commands := s.replay(x.Start(), s.traps[d.open[0]])
		fatal, err := x.Fatal(s.budget.Within(s.effort), commands)
		if !s.isDecided(d, err) || fatal < 1 {
			return nil
		}
		f.trace(x.Start(), commands[:fatal], func(m move, _ *adventure.State) { f.moves = append(f.moves, m) })
		f.before, _ = solver.Play(x.Start(), commands[:fatal-1])
		f.stuck, _ = solver.Play(x.Start(), commands[:fatal])
	}
	m := relax.New(f.stuck)
	s.budget.Spend(11 * m.Work())
	f.reach = m.Reach(relax.Assumptions{})
	if goal := m.Need(f.level.Goal); !f.reach.Meets(&goal) {
		f.blamed = f.reach.Blame(s.budget, &goal)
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
		commands = append(commands, m.command)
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
	for item := range adventure.Item(len(f.level.Items)) {
		total += f.level.Weight(item) * min(f.reach.Have[f.reach.Fact(relax.Held(item, 1))], max(1, f.demand(item)))
	}
	return max(total, f.level.Capacity+1)
}

// demand returns how many of an item there is a use for, if each rule is used once.
func (f *fault) demand(item adventure.Item) (n int) {
	asked := 0
	note := func(need *relax.Need) {
		for leaf := range need.Leaves() {
			if f.reach.Test(leaf) == relax.Held(item, leaf.Amount) {
				asked = max(asked, leaf.Amount)
			}
		}
	}
	note(new(f.reach.Need(f.level.Goal)))
	for _, i := range f.reach.Facts[f.reach.Fact(relax.Held(item, 1))].Readers {
		step := &f.reach.Steps[i]
		note(&step.Need)
		if step.Kind == relax.AfterGo {
			n += 2 * len(f.level.Rooms) * relax.Count(step.Rule.Spends, item)
		} else if step.Kind == relax.ByRule {
			n += max(0, -relax.Net(step.Rule, item))
		}
	}
	return n + asked
}

// oneWayDoors returns the doors of a version of the level that no door leads back along.
func (s *search) oneWayDoors(l *adventure.Level) (doors []source.Part) {
	for i, door := range l.Doors {
		if !door.BothWays && door.From != door.To && wayBack(l, door) == nil {
			doors = append(doors, source.Part{Kind: source.Door, Index: i})
		}
	}
	return doors
}

func wayBack(l *adventure.Level, door adventure.Door) *adventure.Rule {
	for _, rule := range l.Ways(door.To) {
		if rule.Goes == door.From {
			return rule
		}
	}
	return nil
}

// proposeWaysBack opens the way back along the doors that the player has come through, and others that lead out of where they are stuck.
func (f *fault) proposeWaysBack() {
	var doors []source.Part
	for _, m := range slices.Backward(f.moves) {
		if m.part.Kind == source.Door && !f.level.Doors[m.part.Index].BothWays && len(doors) < mostDoors {
			doors = append(doors, m.part)
		}
	}
	var outwards, inwards []source.Part
	for i, door := range f.level.Doors {
		part := source.Part{Kind: source.Door, Index: i}
		switch {
		case door.BothWays || !f.reach.Can(relax.At(door.To)):
		case !f.reach.Can(relax.At(door.From)):
			outwards = append(outwards, part)
		case f.blamed == nil:
			inwards = append(inwards, part)
		}
	}
	most := mostDoors
	if len(f.moves) == 0 {
		most *= 4
	}
	others := slices.Concat(outwards, inwards)
	for _, part := range slices.Concat(doors, others[:min(len(others), most)]) {
		back := wayBack(f.level, f.level.Doors[part.Index])
		if back == nil {
			f.add(Edit{Kind: TwoWay, Part: part})
		} else if door := f.level.Doors[f.parts[back].Index]; len(door.If) > 0 && !door.BothWays && slices.Contains(doors, part) {
			f.add(Edit{Kind: OpenWayBack, Part: f.parts[back]})
		}
	}
}

// lackingItems returns the items that the player may be stuck for want of.
func (f *fault) lackingItems() (items []adventure.Item) {
	add := func(item adventure.Item) {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	for _, m := range slices.Backward(f.moves) {
		if m.rule != nil && m == f.moves[len(f.moves)-1] {
			for _, item := range m.rule.Spends {
				add(item)
			}
		}
	}
	for item := range adventure.Item(len(f.level.Items)) {
		if fact := f.reach.Fact(relax.Held(item, 1)); f.blamed != nil && !f.blamed.Granted[fact] {
			add(item)
		}
	}
	if f.blamed != nil {
		return firstOf(items, mostItems*f.breadth())
	}
	for _, rule := range slices.Concat(f.level.Rules, f.level.AfterGo) {
		for _, item := range rule.Spends {
			add(item)
		}
	}
	for item := range adventure.Item(len(f.level.Items)) {
		if len(f.reach.Facts[f.reach.Fact(relax.Held(item, 1))].Readers) > 0 {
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
func (f *fault) proposeSupply(item adventure.Item) {
	if isWanted(f.level.Goal, item) && f.level.Items[item].Counter == nil {
		return // that would hand the player the goal
	}
	if f.level.Items[item].Counter != nil {
		f.addLeast(Edit{Kind: RaiseCounter, Part: source.Part{Kind: source.Counter, Index: int(item)}, Item: item}, f.demand(item))
		return
	}
	var far, near []adventure.Room
	for room := range adventure.Room(len(f.level.Rooms)) {
		switch {
		case !slices.Contains(f.search.level.Rooms[room].Items, item):
		case !f.reach.Can(relax.At(room)):
			far = append(far, room)
		case f.blamed == nil || len(f.moves) > 0:
			near = append(near, room)
		}
	}
	isUnique := !f.script.Map.Stacks[item] && (len(far)+len(near) > 0 || len(f.level.Makers(item)) > 0)
	isSpent := slices.ContainsFunc(f.level.Rules, func(r *adventure.Rule) bool { return relax.Net(r, item) < 0 })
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

// isWanted reports whether a condition asks for an item to be held, or to lie somewhere.
func isWanted(c adventure.Cond, item adventure.Item) bool {
	for test, wanted := range c.Tests() {
		if wanted && test.Op == adventure.Has && test.Item == item {
			return true
		}
	}
	return false
}

// roomsFor returns the rooms where an item would be of use: where the player is stuck, and in front of what needs it.
func (f *fault) roomsFor(item adventure.Item) []adventure.Room {
	var rooms []adventure.Room
	add := func(room adventure.Room) {
		if room != adventure.NoRoom && f.reach.Can(relax.At(room)) && !slices.Contains(rooms, room) {
			rooms = append(rooms, room)
		}
	}
	if len(f.moves) > 0 {
		add(f.stuck.At())
		add(f.before.At())
	}
	for _, step := range f.reach.Facts[f.reach.Fact(relax.Held(item, 1))].Readers {
		if len(rooms) < 3*f.breadth() && (f.blamed == nil || !f.reach.Done[step]) {
			add(f.reach.Origin(step))
		}
	}
	add(f.stuck.At())
	return rooms
}

// proposeWaivers lowers what has been paid on the way, and what is asked where the player cannot go on.
func (f *fault) proposeWaivers() {
	var rules []*adventure.Rule
	for _, m := range slices.Backward(f.moves) {
		rules = append(rules, m.rule)
	}
	for i, step := range f.reach.Steps {
		if from := f.reach.Origin(i); f.blamed == nil || !f.reach.Done[i] && (from == adventure.NoRoom || f.reach.Can(relax.At(from))) {
			rules = append(rules, step.Rule)
		}
	}
	var parts []source.Part
	for _, rule := range rules {
		part := f.parts[rule]
		isWaivable := part.Kind == source.Door || part.Kind == source.Action
		if !isWaivable || len(rule.Spends)+len(rule.Clears) == 0 || slices.Contains(parts, part) || len(parts) == mostTolls*f.breadth() {
			continue
		}
		parts = append(parts, part)
		for _, item := range slices.Compact(slices.Sorted(slices.Values(rule.Spends))) {
			if len(rule.Gives)+len(rule.Puts) == 0 { // or else it would make things out of nothing
				f.addLeast(Edit{Kind: Waive, Part: part, Item: item}, relax.Count(*spendsOf(&f.level.Design, part, item), item))
			}
		}
		for _, flag := range rule.Clears {
			if part.Kind == source.Action {
				f.add(Edit{Kind: KeepFlag, Part: part, Flag: flag})
			}
		}
	}
}
