// Package relax is the delete relaxation of a task: what a player could reach if nothing were ever used up or undone,
// and the bag had no limit (Bonet and Geffner, "Planning as Heuristic Search", AIJ 129, 2001). What is out of reach
// even so is out of reach in the real game, which is what reasons and repairs are built on.
//
// Start with [New], which turns a task into facts and the steps that bring them about, and then [Model.Reach].
// Unlike the searches' own relaxations, a model keeps the task's formulas, so that it can be put into words.
package relax

import (
	"iter"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// A Model is the relaxation of one task, from its start. It takes all characters for one player, who is wherever
// any of them is, and holds what any of them does.
type Model struct {
	Task *task.Task
	// Facts begins with being in each room, then holding each item, and then each flag being set.
	Facts []Fact
	Steps []Step

	others  map[task.Test]int // the facts after those
	stocked map[task.Var]int  // how many of an item are in a place at the start, or can be put or moved there by a rule
}

// A Fact is a test that stays true once it has come true. It has an amount, which is 0 or 1,
// except that the fact for holding an item counts all that are ever got.
type Fact struct {
	task.Test
	// Start is the amount at the task's start.
	Start int
	// Most is the greatest amount that can hold at one time.
	Most int
	// Sources has the steps that add to it, and Readers those that need it.
	Sources, Readers []int
}

// NoFact stands for a test that a model does not follow, and takes to hold.
const NoFact = -1

// Counts reports whether a test asks for some of an item to be held, or for a counter to be high enough.
func Counts(test task.Test) bool { return test.IsHeld() && !test.Negated }

// A Step is an operator or a trigger. A take or a drop has one for each room where it matters.
type Step struct {
	*task.Operator
	Room task.Room // where it happens, or NoRoom
	// Need is its room, its guard and its price together.
	Need  *task.Formula
	Gains []Gain
	// IsVisit marks a step that is only being where an item lies. Its operator is the one that takes the item.
	IsVisit bool
}

// A Gain adds an amount to a fact.
type Gain struct{ Fact, Amount int }

// IsTake reports whether the step takes an item.
func (s *Step) IsTake() bool { return s.Command.Verb == adventure.Take && !s.IsVisit }

// IsRule reports whether the step is a command other than a take or a drop.
func (s *Step) IsRule() bool { return !s.IsCarrying() && !s.IsTrigger() }

// New makes the model of a task.
func New(t *task.Task) *Model {
	m := &Model{Task: t, others: map[task.Test]int{}, Facts: make([]Fact, 0, t.Rooms+len(t.Items)+t.Flags)}
	for room := range task.Room(t.Rooms) {
		m.addFact(task.IsAt(room))
	}
	for item, kind := range t.Items {
		m.Facts = append(m.Facts, Fact{Test: task.Holding(task.Item(item), 1).Test, Start: int(t.Start.Held[item]), Most: kind.Max})
	}
	for flag := range task.Flag(t.Flags) {
		m.addFact(task.FlagIs(flag, true))
	}
	for who, role := range t.Cast {
		if room := t.Start.Waiting[who]; room != task.NoRoom {
			m.Facts[room].Start = 1
		}
		for _, stock := range t.Start.In(role.Bag) {
			m.Facts[m.Held(stock.Item)].Start += int(stock.Count)
		}
	}
	for _, o := range slices.Concat(t.Rules, t.Triggers) {
		m.add(Step{Operator: o, Room: o.From}, o.Guard, o.Price)
	}
	supply := props.SupplyOf(t)
	m.addTakes(supply)
	m.follow(t.Goal)
	m.follow(t.Lose.Not())
	m.addDrops()
	m.link(supply)
	return m
}

// PlayingOn makes the model of what can be had before a win or after it.
func PlayingOn(t *task.Task) *Model {
	if t.WinMatters() { // otherwise the model is the same, as it does not stop at the goal
		t = t.PlayOn(t.Goal)
	}
	return New(t)
}

// Fact returns the number of a test's fact, or NoFact. For holding an item, the number wanted makes no difference.
func (m *Model) Fact(test task.Test) int {
	switch {
	case (test.Kind == task.At || test.Kind == task.Waits && test.Place != task.Here) && !test.Negated:
		return int(test.Place)
	case Counts(test), test.Kind == task.Count && m.Task.IsBag(test.Place) && !test.Negated:
		return m.Held(test.Item)
	case test.Kind == task.IsSet && !test.Negated:
		return m.Task.Rooms + len(m.Task.Items) + int(test.Flag)
	}
	if i, ok := m.others[test]; ok {
		return i
	}
	return NoFact
}

// Held returns the number of the fact for holding an item.
func (m *Model) Held(item task.Item) int { return m.Task.Rooms + int(item) }

// Exists reports whether an item is anywhere at the start, or anything makes it.
func (m *Model) Exists(item task.Item) bool {
	fact := &m.Facts[m.Held(item)]
	return fact.Start > 0 || len(fact.Sources) > 0
}

func (m *Model) addFact(test *task.Formula) {
	fact := Fact{Test: test.Test, Most: 1}
	if m.Task.Passes(m.Task.Start, test) {
		fact.Start = 1
	}
	m.Facts = append(m.Facts, fact)
}

// follow adds the facts of a formula. Totals have none, and nor has what a player can meet by walking away, or by a switch.
func (m *Model) follow(f *task.Formula) {
	for test := range f.Tests() {
		isFollowed := test.Kind == task.IsSet || test.Kind == task.Count && (test.Place != task.Here || !test.Negated)
		isOfBag := test.IsHeld() && !m.Task.Items[test.Item].IsCounter || m.Task.IsBag(test.Place)
		if isFollowed && !(isOfBag && len(m.Task.Cast) > 0) && m.Fact(test.Test) == NoFact {
			m.others[test.Test] = len(m.Facts)
			m.addFact(test)
		}
	}
}

func (m *Model) add(s Step, guard, price *task.Formula) {
	place := task.Always
	if s.Room != task.NoRoom {
		place = task.IsAt(s.Room)
	}
	if s.Room != task.NoRoom && guard.HasTest(func(test *task.Formula) bool { return test.Kind == task.At }) {
		guard = guard.In(s.Room) // or else "not at R" would be met by walking away
	}
	s.Need = task.And(place, guard, price)
	m.follow(s.Need)
	m.Steps = append(m.Steps, s)
}

// addTakes adds a step for each kind of item that lies in a room, or that an operator puts there.
func (m *Model) addTakes(supply *props.Supply) {
	var spots []task.Var
	amounts := map[task.Var]int{}
	m.stocked = amounts
	note := func(spot task.Var, n int) {
		if amounts[spot] == 0 && m.Task.IsRoom(spot.Place) {
			spots = append(spots, spot)
		}
		amounts[spot] = min(task.Unlimited, amounts[spot]+n)
	}
	for _, stock := range m.Task.Start.Lying {
		note(task.CountOf(stock.Room, stock.Item), int(stock.Count))
	}
	for _, s := range m.Steps {
		for _, e := range s.Effects {
			if (e.Op == task.Add || e.Op == task.Move) && e.N > 0 && !s.IsTransfer() {
				note(e.Var, yield(supply, s.Operator, e.N))
			}
		}
	}
	for _, spot := range spots {
		take, isThere := m.Task.Takes[spot.Item], task.Always
		if m.Task.Start.Count(spot.Place, spot.Item) == 0 {
			isThere = task.Has(spot.Place, spot.Item, 1)
		}
		m.add(Step{Operator: take, Room: spot.Place, Gains: []Gain{{m.Held(spot.Item), amounts[spot]}}}, take.Guard, isThere)
	}
}

// yield returns the most that an operator can bring in all, if each use brings n.
func yield(supply *props.Supply, o *task.Operator, n int) int {
	if supply.IsOnce(o) {
		return n
	}
	return task.Unlimited
}

// addDrops adds the drops and visits that can make a fact true. Their guards may bring up further facts.
func (m *Model) addDrops() {
	for i := 0; i < len(m.Facts); i++ {
		f := m.Facts[i]
		wantsDrop := f.IsHeld() && f.Negated || f.IsLying() && !f.Negated && f.Start == 0 && int(f.Place) < m.Task.Rooms
		if !wantsDrop || m.Task.Items[f.Item].IsCounter {
			continue
		}
		drop, gains := m.Task.Drops[f.Item], []Gain{{i, 1}}
		m.add(Step{Operator: drop, Room: max(f.Place, task.NoRoom), Gains: gains}, drop.Guard, drop.Price)
		for _, stock := range m.Task.Start.Lying {
			if f.Place == task.Here && stock.Item == f.Item && m.Task.IsRoom(stock.Room) {
				m.add(Step{Operator: m.Task.Takes[f.Item], Room: stock.Room, Gains: gains, IsVisit: true}, task.Always, task.Always)
			}
		}
	}
}

// link gives each step its gains, now that all facts are known, and each fact its sources and readers.
func (m *Model) link(supply *props.Supply) {
	about := map[task.Item][]int{} // the facts on where an item is, other than held
	for i, f := range m.Facts {
		if f.Kind == task.Count && !Counts(f.Test) {
			about[f.Item] = append(about[f.Item], i)
		}
	}
	for i := range m.Steps {
		s := &m.Steps[i]
		if s.IsTake() { // what it adds to the bag is in its gains already
			m.addGains(s, task.Effect{Op: task.Add, Var: task.CountOf(s.Room, s.Item()), N: -1}, about, supply)
		} else if !s.IsCarrying() {
			for _, e := range s.Effects {
				m.addGains(s, e, about, supply)
			}
		}
		for _, gain := range s.Gains {
			m.Facts[gain.Fact].Sources = appendNew(m.Facts[gain.Fact].Sources, i)
		}
		for test := range s.Need.Tests() {
			if fact := m.Fact(test.Test); fact != NoFact {
				m.Facts[fact].Readers = appendNew(m.Facts[fact].Readers, i)
			}
		}
	}
}

func appendNew(sorted []int, i int) []int {
	if len(sorted) > 0 && sorted[len(sorted)-1] == i {
		return sorted
	}
	return append(sorted, i)
}

// addGains gives a step the facts that one of its effects can make true.
func (m *Model) addGains(s *Step, e task.Effect, about map[task.Item][]int, supply *props.Supply) {
	becomes := func(isTrue bool) {
		if fact := m.Fact(task.Test{Var: e.Var, N: 1, Negated: !isTrue}); fact != NoFact {
			s.Gains = append(s.Gains, Gain{fact, 1})
		}
	}
	switch {
	case e.Op == task.Switch:
	case s.Command.Verb == adventure.TakeFrom && e.N > 0: // what has been put in was held before
		if amount := m.stocked[task.CountOf(s.Command.Room, e.Item)]; amount > 0 {
			s.Gains = append(s.Gains, Gain{m.Held(e.Item), amount})
		}
	case e.Op == task.Move:
		if e.Place == task.Inventory || e.Place == task.Here || m.Task.IsBag(e.Place) { // any room may be here, so its guard is passed over
			s.Gains = append(s.Gains, Gain{m.Held(e.Item), yield(supply, s.Operator, 1)})
		}
		for _, fact := range about[e.Item] {
			if f := &m.Facts[fact]; f.Negated || f.Place == e.Place || f.Place == task.Here || e.Place == task.Here {
				s.Gains = append(s.Gains, Gain{fact, 1})
			}
		}
	case e.Op == task.Assign && e.Kind != task.Count:
		becomes(e.N > 0)
	case e.Op == task.Toggle:
		becomes(true)
		becomes(false)
	case e.Op == task.Add && e.Place == task.Inventory && e.N > 0:
		s.Gains = append(s.Gains, Gain{m.Held(e.Item), yield(supply, s.Operator, e.N)})
	case e.Op == task.Add || e.Op == task.Cut || e.Op == task.Assign && e.Place == task.Anywhere:
		for _, fact := range about[e.Item] {
			f := &m.Facts[fact]
			if f.Negated == (e.N <= 0) && (f.Place == e.Place || f.Place == task.Here || e.Place == task.Anywhere) {
				s.Gains = append(s.Gains, Gain{fact, 1})
			}
		}
	default:
		panic("relax: an effect of an unknown kind")
	}
}

// Essentials yields the tests of a formula that have no alternative, and that the model follows, each with its fact.
func (m *Model) Essentials(f *task.Formula) iter.Seq2[*task.Formula, int] {
	return func(yield func(*task.Formula, int) bool) { m.walkEssentials(f, yield) }
}

func (m *Model) walkEssentials(f *task.Formula, yield func(*task.Formula, int) bool) bool {
	if f.Kind != task.Quorum {
		fact := m.Fact(f.Test)
		return fact == NoFact || yield(f, fact)
	}
	return !f.IsConjunction() || !slices.ContainsFunc(f.Args, func(arg *task.Formula) bool { return !m.walkEssentials(arg, yield) })
}

// Origin returns the room in which a step must be taken, even if it is only its condition that says so, or NoRoom.
func (m *Model) Origin(step int) task.Room {
	for test := range m.Essentials(m.Steps[step].Need) {
		if test.Kind == task.At {
			return test.Place
		}
	}
	return m.Steps[step].Room
}

// WayBack returns the first door that leads back along another, which may be its own other side, or nil.
func (m *Model) WayBack(door *task.Operator) *task.Operator {
	for _, i := range m.Facts[door.From].Sources {
		if m.Steps[i].Room == door.To {
			return m.Steps[i].Operator
		}
	}
	return nil
}

// OneWayDoors returns an operator for each door that has only one side, in order.
func (m *Model) OneWayDoors() (doors []*task.Operator) {
	for i, o := range m.Task.Rules { // those of one door stand together
		isFirst := i == 0 || m.Task.Rules[i-1].Origin != o.Origin
		isOtherSide := func(step int) bool { return m.Steps[step].Origin == o.Origin }
		if o.Origin.Kind == task.Door && isFirst && !slices.ContainsFunc(m.Facts[o.From].Sources, isOtherSide) {
			doors = append(doors, o)
		}
	}
	return doors
}
