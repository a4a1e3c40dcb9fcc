// Package relax works out what a player could reach if nothing were ever used up
// or undone, and the bag had no limit. What is out of reach even so is out of
// reach in the real game, which is what reasons and repairs are built on.
//
// Start with [New], which turns a state into facts and the steps that bring them
// about, and then [Model.Reach]. Unlike the solver's own relaxations, a model keeps
// the shape and the names of the level's conditions, so that it can be put into words.
package relax

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// Endless is the amount of something that has no known bound.
const Endless = adventure.Unlimited

// A Model is the relaxed game that starts in one state.
type Model struct {
	State *adventure.State
	Facts []Fact
	Steps []Step

	level  *adventure.Level
	index  map[Test]int // of a fact
	undone []bool       // says of each flag whether some rule can clear it
}

// A Test is one of the engine's simple conditions, or its opposite.
type Test struct {
	Op      adventure.Op
	Place   adventure.Room
	Item    adventure.Item
	Flag    adventure.Flag
	N       int
	Negated bool
}

// At returns the test that the player is in a room.
func At(room adventure.Room) Test { return Test{Op: adventure.At, Place: room} }

// Held returns the test that the player holds at least so many of an item.
func Held(item adventure.Item, n int) Test { return Lies(item, adventure.Inventory, n) }

// Lies returns the test that a place has at least so many of an item.
func Lies(item adventure.Item, place adventure.Room, n int) Test {
	return Test{Op: adventure.Has, Place: place, Item: item, N: n}
}

// IsSet returns the test that a flag is set.
func IsSet(flag adventure.Flag) Test { return Test{Op: adventure.IsSet, Flag: flag} }

// TestOf returns a simple condition as a test, which holds if the condition comes out as wanted.
func TestOf(c adventure.Cond, wanted bool) Test {
	return Test{Op: c.Op, Place: c.Place, Item: c.Item, Flag: c.Flag, N: c.N, Negated: !wanted}
}

// Not returns the opposite test.
func (t Test) Not() Test {
	t.Negated = !t.Negated
	return t
}

// IsHeld reports whether the test asks for an item to be held, or a counter to be high enough.
func (t Test) IsHeld() bool {
	return t.Op == adventure.Has && t.Place == adventure.Inventory && !t.Negated
}

// Cond returns the test as a condition.
func (t Test) Cond() adventure.Cond {
	c := adventure.Cond{Op: t.Op, Place: t.Place, Item: t.Item, Flag: t.Flag, N: t.N}
	if t.Negated {
		return c.Negated()
	}
	return c
}

// A Fact is a test that stays true once it has come true. It has an amount, which is 0 or 1,
// except that the fact for holding an item counts all that are ever got.
type Fact struct {
	Test
	// Start is the amount in the model's state.
	Start int
	// Most is the greatest amount that can hold at one time.
	Most int
	// Sources has the steps that add to it, and Readers those that need it.
	Sources, Readers []int
}

// A Step is something that can happen: a rule, a take or a drop.
type Step struct {
	Kind Kind
	Rule *adventure.Rule // for a ByRule or an AfterGo
	Item adventure.Item  // for a Take, a Drop or a Visit
	Room adventure.Room  // where it happens, or NoRoom
	// Tests has what must hold besides the room: the checks, and holding what is spent.
	Tests []adventure.Cond
	// Need is the room and the tests together.
	Need  Need
	Gains []Gain
}

// A Kind is a kind of step.
type Kind int8

// The kinds.
const (
	ByRule  Kind = iota
	AfterGo      // a rule that follows each move by itself
	Take
	Drop
	Visit // being where an item lies
)

// A Gain adds an amount to a fact.
type Gain struct{ Fact, Amount int }

// Cond returns what must hold just before the step.
func (s *Step) Cond() adventure.Cond {
	c := adventure.Cond{Op: adventure.All, Args: s.Tests}
	if s.Room != adventure.NoRoom {
		c.Args = slices.Concat([]adventure.Cond{At(s.Room).Cond()}, s.Tests)
	}
	return c
}

// New makes the model of a state. [Model.Need] can be used on the level's goal,
// on the opposite of its lose condition, and on the further conditions that are given.
func New(s *adventure.State, further ...adventure.Cond) *Model {
	l := s.Level()
	m := &Model{State: s, level: l, index: map[Test]int{}, undone: make([]bool, l.AllFlags)}
	for _, r := range slices.Concat(l.Rules, l.AfterGo) {
		for _, flag := range slices.Concat(r.Clears, r.Toggles) {
			m.undone[flag] = true
		}
	}
	for room := range adventure.Room(len(l.Rooms)) {
		m.Fact(At(room))
	}
	for item := range adventure.Item(len(l.Items)) {
		m.Fact(Held(item, 1))
	}
	for flag := range adventure.Flag(l.AllFlags) {
		m.Fact(IsSet(flag))
	}
	for _, r := range l.Rules {
		m.add(Step{Kind: ByRule, Rule: r, Room: r.From, Tests: TestsOf(r)})
	}
	for _, r := range l.AfterGo {
		m.add(Step{Kind: AfterGo, Rule: r, Room: adventure.NoRoom, Tests: TestsOf(r)})
	}
	m.addTakes()
	for _, c := range append([]adventure.Cond{l.Goal, l.Lose.Negated()}, further...) {
		m.Need(c)
	}
	m.addDrops()
	m.link()
	return m
}

// TestsOf returns what a rule asks for besides its room: its checks, and holding what it spends.
func TestsOf(r *adventure.Rule) []adventure.Cond {
	tests := condsOf(r.If)
	for _, item := range distinct(r.Price()) {
		tests = append(tests, Held(item, Count(r.Spends, item)).Cond())
	}
	return tests
}

func condsOf(checks []adventure.Check) (conds []adventure.Cond) {
	for _, check := range checks {
		conds = append(conds, check.Cond)
	}
	return conds
}

func distinct(items []adventure.Item) []adventure.Item {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// Count returns how often an item is in a list.
func Count(items []adventure.Item, item adventure.Item) (n int) {
	for _, other := range items {
		if other == item {
			n++
		}
	}
	return n
}

// Net returns how many more of an item the player holds after a rule than before it.
func Net(r *adventure.Rule, item adventure.Item) int {
	return Count(r.Gives, item) - Count(r.Spends, item)
}

// Fact returns the number of a test's fact. For holding an item, the number wanted makes no difference.
func (m *Model) Fact(t Test) int {
	if t.IsHeld() {
		t.N = 1
	}
	if i, ok := m.index[t]; ok {
		return i
	}
	fact := Fact{Test: t, Most: 1}
	if t.IsHeld() {
		fact.Start, fact.Most = m.State.Count(adventure.Inventory, t.Item), Endless
		if counter := m.level.Items[t.Item].Counter; counter != nil {
			fact.Most = counter.Max
		}
	} else if m.State.Meets(new(t.Cond())) {
		fact.Start = 1
	}
	m.index[t] = len(m.Facts)
	m.Facts = append(m.Facts, fact)
	return len(m.Facts) - 1
}

func (m *Model) add(s Step) {
	s.Need = m.Need(s.Cond())
	m.Steps = append(m.Steps, s)
}

// addTakes adds a step for each kind of item that lies in a room, or that a rule puts there.
func (m *Model) addTakes() {
	type spot struct {
		item adventure.Item
		room adventure.Room
	}
	var spots []spot
	amounts := map[spot]int{}
	note := func(at spot, n int) {
		if amounts[at] == 0 {
			spots = append(spots, at)
		}
		amounts[at] = min(Endless, amounts[at]+n)
	}
	for room := range adventure.Room(len(m.level.Rooms)) {
		for item, n := range m.State.Items(room) {
			note(spot{item, room}, n)
		}
	}
	for _, r := range slices.Concat(m.level.Rules, m.level.AfterGo) {
		for _, put := range r.Puts {
			note(spot{put.Item, put.Room}, m.times(r, 1))
		}
	}
	for _, at := range spots {
		tests := condsOf(m.level.Items[at.item].Take)
		if m.State.Count(at.room, at.item) == 0 {
			tests = append(tests, Lies(at.item, at.room, 1).Cond())
		}
		m.add(Step{Kind: Take, Item: at.item, Room: at.room, Tests: tests, Gains: []Gain{{m.Fact(Held(at.item, 1)), amounts[at]}}})
	}
}

// times returns the most that a rule can yield, if each use yields n.
func (m *Model) times(r *adventure.Rule, n int) int {
	if slices.ContainsFunc(r.If, func(check adventure.Check) bool { return m.barsItself(r, check.Cond) }) {
		return n
	}
	return Endless
}

// barsItself reports whether a condition asks for a flag to be clear that the rule sets for good.
func (m *Model) barsItself(r *adventure.Rule, c adventure.Cond) bool {
	if c.Op == adventure.Not && c.Args[0].Op == adventure.IsSet {
		return slices.Contains(r.Sets, c.Args[0].Flag) && !m.undone[c.Args[0].Flag]
	}
	return c.Op == adventure.All && slices.ContainsFunc(c.Args, func(arg adventure.Cond) bool { return m.barsItself(r, arg) })
}

// addDrops adds the drops and visits that can make a fact true. Their guards may bring up further facts.
func (m *Model) addDrops() {
	for i := 0; i < len(m.Facts); i++ {
		f := m.Facts[i]
		if f.Op != adventure.Has || f.IsHeld() || f.Start > 0 && !f.Negated || m.level.Items[f.Item].Counter != nil {
			continue
		}
		gains := []Gain{{i, 1}}
		room := max(f.Place, adventure.NoRoom)
		if f.Negated && f.Place != adventure.Inventory {
			continue // see link
		}
		tests := append(condsOf(m.level.Items[f.Item].Drop), Held(f.Item, 1).Cond())
		m.add(Step{Kind: Drop, Item: f.Item, Room: room, Tests: tests, Gains: gains})
		for room := range adventure.Room(len(m.level.Rooms)) {
			if f.Place == adventure.Here && m.State.Count(room, f.Item) > 0 {
				m.add(Step{Kind: Visit, Item: f.Item, Room: room, Gains: gains})
			}
		}
	}
}

// link gives each step its gains, now that all facts are known, and each fact its sources and readers.
func (m *Model) link() {
	about := map[adventure.Item][]int{} // the facts on where an item is, other than held
	for i, f := range m.Facts {
		if f.Op == adventure.Has && !f.IsHeld() {
			about[f.Item] = append(about[f.Item], i)
		}
	}
	for i := range m.Steps {
		s := &m.Steps[i]
		if s.Rule != nil {
			s.Gains = m.gainsOf(s.Rule, about)
		}
		for _, fact := range about[s.Item] {
			if f := m.Facts[fact]; s.Kind == Take && f.Negated && f.Place == s.Room {
				s.Gains = append(s.Gains, Gain{fact, 1})
			}
		}
		for _, gain := range s.Gains {
			m.Facts[gain.Fact].Sources = appendNew(m.Facts[gain.Fact].Sources, i)
		}
		for leaf := range s.Need.Leaves() {
			m.Facts[leaf.Fact].Readers = appendNew(m.Facts[leaf.Fact].Readers, i)
		}
	}
}

func appendNew(sorted []int, i int) []int {
	if len(sorted) > 0 && sorted[len(sorted)-1] == i {
		return sorted
	}
	return append(sorted, i)
}

func (m *Model) gainsOf(r *adventure.Rule, about map[adventure.Item][]int) (gains []Gain) {
	gain := func(t Test, amount int) {
		if fact, ok := m.index[t]; ok {
			gains = append(gains, Gain{fact, amount})
		}
	}
	if r.Goes != adventure.NoRoom {
		gain(At(r.Goes), 1)
	}
	for _, flag := range slices.Concat(r.Sets, r.Toggles) {
		if !slices.Contains(r.Clears, flag) {
			gain(IsSet(flag), 1)
		}
	}
	for _, flag := range slices.Concat(r.Clears, r.Toggles) {
		gain(IsSet(flag).Not(), 1)
	}
	for _, item := range distinct(slices.Concat(r.Gives, r.Spends)) {
		net := Net(r, item)
		if net > 0 {
			gain(Held(item, 1), m.times(r, net))
		}
		for _, fact := range about[item] {
			if net < 0 && m.Facts[fact].Place == adventure.Inventory {
				gains = append(gains, Gain{fact, 1})
			}
		}
	}
	for _, put := range r.Puts {
		for _, fact := range about[put.Item] {
			if f := m.Facts[fact]; !f.Negated && (f.Place == put.Room || f.Place == adventure.Here) {
				gains = append(gains, Gain{fact, 1})
			}
		}
	}
	return gains
}
