package region

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/base/graph"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// Many games are built so that each move either helps or can be undone: a lever
// goes back, a lamp is filled again, a fare is earned again. Then no move loses
// the last win, and the level is safe without a trap search.
//
// The proof looks only at the setting: the player's room, and the flags and counts that
// such moves change. It lists each setting that a lucky player can come to. A move is
// undone if the settings before and after it lie on a circle of moves that change nothing
// else, and that are open to anyone who could make it. The circle may forgo some of a counter, and a sure win is as good as a way back.

// A reversibilityProof makes that proof.
type reversibilityProof struct {
	*trapSearch
	// flags and items are those of which a setting is made.
	flags bitset.Set[task.Flag]
	items bitset.Set[task.Item]
	// others has the tests, of all other things, that the ops of a circle and the sure wins make.
	others []*task.Formula

	settings  []*task.State
	numbers   map[string]int // of the settings, by key
	moves     [][]move       // by setting
	surpluses []surplus
	// circles has the components of the settings, for each set of the other tests that a player may be sure of.
	circles map[string][]int
}

// A move is an op that leads to a setting.
type move struct {
	op *op
	to int
}

// A surplus is a pair of settings that differ only in a counter of which more is better.
type surplus struct{ richer, poorer int }

// undoEffort bounds the work of the proof.
const undoEffort = 400 * budget.Millisecond

// isReversible reports whether each move of the level is proved to help, or to have a way back.
func (x *session) isReversible(outer *budget.Budget) bool {
	b := outer.Within(undoEffort)
	defer b.Release()
	m := x.model
	u := &reversibilityProof{
		trapSearch: &trapSearch{abstraction: newAbstraction(b, x, m, m.newRefinement()), budget: b},
		flags:      m.newFlags(), items: m.newItems(), numbers: map[string]int{}, circles: map[string][]int{},
	}
	if b.Err() != nil || !u.chooseSetting() {
		return false
	}
	u.landmarks, u.harms = findLandmarks(b, u.view), make([]harm, len(m.ops))
	return u.explore() && u.undoesEachMove() && b.Err() == nil
}

// chooseSetting picks what a setting is made of, and reports whether the proof is worth a try.
func (u *reversibilityProof) chooseSetting() bool {
	for _, o := range u.ops {
		if o.role != acting || o.wins || !u.relevant.live.Has(o.id) || u.helps.Has(o.id) {
			continue
		}
		if o.once != noFlag || len(o.puts) > 0 {
			return false
		}
		for _, flag := range slices.Concat(o.sets, o.clears) {
			u.flags.Add(flag)
		}
		for _, h := range slices.Concat(o.spends, o.gives) {
			if !u.isSpent(h.Item) || !u.isGiven(h.Item) {
				return false
			}
			u.items.Add(h.Item)
		}
	}
	for item, class := range u.class {
		if class == tracked {
			u.items.Add(task.Item(item))
		}
	}
	return !u.flags.IsEmpty() || !u.items.IsEmpty()
}

func (u *reversibilityProof) isOfSetting(test *task.Formula) bool {
	return test.Kind == task.IsSet && u.flags.Has(test.Flag) || test.IsHeld() && u.items.Has(test.Item)
}

// isSteady reports whether no change of the setting can change a test.
func (u *reversibilityProof) isSteady(test *task.Formula) bool {
	return test.Kind == task.IsSet && !u.flags.Has(test.Flag) || test.Kind == task.Count && !u.items.Has(test.Item)
}

// number returns the number of a state's setting, which it makes of that state.
func (u *reversibilityProof) number(s *task.State) int {
	s.Flags.KeepOnly(u.flags)
	s.Lying = nil
	for item := range s.Held {
		if !u.items.Has(task.Item(item)) {
			s.Held[item] = 0
		}
	}
	key := s.Key()
	n, known := u.numbers[key]
	if !known {
		n = len(u.settings)
		u.numbers[key], u.settings = n, append(u.settings, s)
		u.budget.Keep(len(key) + s.Bytes() + 100)
	}
	u.budget.Spend(40 + len(key))
	u.budget.Keep(32)
	return n
}

// explore lists the settings and the moves between them, and reports whether no command can lose the level in any.
func (u *reversibilityProof) explore() bool {
	u.number(u.start.Clone())
	for n := 0; n < len(u.settings) && u.budget.Spend(20+len(u.fatal)+len(u.items)); n++ {
		s := u.settings[n]
		if slices.ContainsFunc(u.fatal, func(o *op) bool { return u.mayDo(s, o) }) {
			return false
		}
		ops := slices.Concat(u.anywhere, u.rules[s.At])
		for item := range u.items.All() {
			ops = append(ops, u.takes[item].in(s.At), u.drops[item].in(s.At))
		}
		var moves []move
		for _, o := range ops {
			if o != nil && o.role != winning && u.usable.Has(o.id) && u.mayDo(s, o) {
				next := s.Clone()
				o.apply(next)
				moves = append(moves, move{o, u.number(next)})
			}
		}
		u.moves = append(u.moves, moves)
	}
	return u.budget.Err() == nil
}

// mayDo reports whether a lucky player can do an op in a setting.
func (u *reversibilityProof) mayDo(s *task.State, o *op) bool {
	switch {
	case o.from != nowhere && o.from != s.At || o.isDone(s):
		return false
	case o.role == acting && o.id >= 0 && !u.relevant.live.Has(o.id):
		return false
	case o.role == taking && u.items.Has(o.item) && (!u.mayLie(o.item, s.At) || int(s.Held[o.item]) >= u.supply.Ever[o.item]):
		return false
	case o.role == dropping && u.items.Has(o.item) && s.Held[o.item] == 0:
		return false
	case o.growth > 0 && u.Capacity != task.Unlimited && u.Load(s)+o.growth > u.Capacity:
		return false
	}
	return o.when.Holds(func(test *task.Formula) bool { return !u.isOfSetting(test) || u.Passes(s, test) })
}

func (u *reversibilityProof) mayLie(item task.Item, room task.Room) bool {
	putsThere := func(o *op) bool {
		return slices.ContainsFunc(o.puts, func(p task.Stock) bool { return p.Item == item && p.Room == room })
	}
	return u.start.Count(room, item) > 0 || u.drops[item].in(room) != nil || slices.ContainsFunc(u.itemWriters[item], putsThere)
}

func (u *reversibilityProof) findSurpluses() {
	for counter := range u.Counters() {
		if !u.items.Has(counter) || !props.MoreIsBetter(u.Task, counter, true) {
			continue
		}
		for richer, s := range u.settings {
			for less := s.Clone(); less.Held[counter] > 0 && u.budget.Spend(40); {
				less.Held[counter]--
				if poorer, ok := u.numbers[less.Key()]; ok {
					u.surpluses = append(u.surpluses, surplus{richer, poorer})
					break
				}
			}
		}
	}
}

func (u *reversibilityProof) findOthers() {
	for _, o := range u.ops {
		isOfCircle := u.changesOnlySetting(o) || o.isSureWin()
		for test := range o.when.Tests() {
			if u.budget.Spend(len(u.others)) && u.isSteady(test) && isOfCircle && !slices.ContainsFunc(u.others, test.Equal) {
				u.others = append(u.others, test)
			}
		}
	}
}

func (u *reversibilityProof) undoesEachMove() bool {
	u.findSurpluses()
	u.findOthers()
	circles := map[use][]int{}
	for from, moves := range u.moves {
		for _, m := range moves {
			made := use{m.op, u.settings[from].At}
			switch o := m.op; {
			case !u.budget.Spend(10):
				return false
			case u.helps.Has(o.id) || u.isHarmlessAct(o):
			case o.isCarrying():
				back := either(o.role == taking, u.drops, u.takes)[o.item].in(made.room)
				if back == nil || !u.isOpen(back, u.settings[m.to], u.knownBy(made)) {
					return false
				}
			case o.role == walking && o.from != nowhere && u.isHarmless(o, nil):
			default:
				if circles[made] == nil {
					circles[made] = u.circlesGiven(u.knownBy(made))
				}
				if circles[made] == nil || circles[made][from] != circles[made][m.to] {
					return false
				}
			}
		}
	}
	return true
}

// knownBy returns a judge of the tests outside the setting, which passes those that hold for anyone who has made a use.
func (u *reversibilityProof) knownBy(made use) func(*task.Formula) bool {
	marks, given := u.landmarks.of(made), made.op.when.Conjuncts()
	return func(test *task.Formula) bool {
		return u.isSteady(test) && (slices.ContainsFunc(given, func(g *task.Formula) bool { return g.Implies(test) }) ||
			marks != nil && u.landmarks.promise(marks, test) || u.isLasting(test) && u.Passes(u.start, test))
	}
}

// isOpen reports whether an op's condition surely holds in a setting.
func (u *reversibilityProof) isOpen(o *op, s *task.State, isKnown func(*task.Formula) bool) bool {
	return o.when.Holds(func(test *task.Formula) bool {
		if u.isOfSetting(test) {
			return u.Passes(s, test)
		}
		return isKnown(test)
	})
}

// changesOnlySetting reports whether an op can be part of a circle. It must fit the bag, whatever else is in it.
func (u *reversibilityProof) changesOnlySetting(o *op) bool {
	isOtherFlag := func(flag task.Flag) bool { return !u.flags.Has(flag) }
	isOtherItem := func(h task.ItemCount) bool { return !u.items.Has(h.Item) }
	return (o.role == walking || o.role == acting) && o.once == noFlag && len(o.puts) == 0 &&
		(o.growth <= 0 || u.Capacity == task.Unlimited || u.supply.Most <= u.Capacity) &&
		!slices.ContainsFunc(o.sets, isOtherFlag) && !slices.ContainsFunc(o.clears, isOtherFlag) &&
		!slices.ContainsFunc(o.spends, isOtherItem) && !slices.ContainsFunc(o.gives, isOtherItem)
}

// isSureWin reports whether an op wins for anyone who meets its condition.
func (o *op) isSureWin() bool {
	return (o.wins || o.role == winning) && o.once == noFlag && o.growth <= 0
}

// circlesGiven returns the components of the settings, under the moves that are surely open. Out of budget it returns nil.
func (u *reversibilityProof) circlesGiven(isKnown func(*task.Formula) bool) []int {
	key := make([]byte, len(u.others))
	for i, test := range u.others {
		key[i] = either[byte](isKnown(test), 1, 0)
	}
	if known := u.circles[string(key)]; known != nil || !u.budget.Spend(5*len(key)) {
		return known
	}
	// A link says that a win from its end gives one from its start. The last node stands for the win itself.
	won := len(u.settings)
	g := graph.New(won + 1)
	for _, pair := range u.surpluses {
		g.Link(pair.richer, pair.poorer)
	}
	for from, moves := range u.moves {
		u.budget.Spend(25 * len(moves))
		s := u.settings[from]
		wins := func(o *op) bool { return o.isSureWin() && u.isOpen(o, s, isKnown) }
		if slices.ContainsFunc(u.rules[s.At], wins) || slices.ContainsFunc(u.anywhere, wins) {
			g.Link(from, won)
		}
		g.Link(won, from)
		for _, m := range moves {
			if u.changesOnlySetting(m.op) && u.isOpen(m.op, s, isKnown) {
				g.Link(from, m.to)
			}
		}
	}
	u.budget.Keep(8 * len(u.settings))
	u.circles[string(key)] = g.Components()
	return u.circles[string(key)]
}
