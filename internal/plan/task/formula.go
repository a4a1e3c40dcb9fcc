package task

import (
	"iter"
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A Var is one number of a state. Each kind uses only some of the fields, and the others are zero.
type Var struct {
	Kind  Kind
	Place Room
	Item  Item
	Flag  Flag
	Who   Character
	Other Item
}

// A Kind is a kind of variable.
type Kind int8

// The kinds. Size, Load, Weight and Lead follow from the counts, and are never the subject of an effect.
const (
	Quorum Kind = iota // no variable: see [Formula]
	At                 // 1 if the player is in Place
	IsSet              // 1 if Flag is set
	Count              // how many of Item are in Place
	Size               // how many items of any kind are in Place
	Load               // the weight of what is held
	Waits              // 1 if Who is not played, and is in Place
	Weight             // of what is in Place, which is a container or a bag
	Lead               // how many more of Item are held than of Other
)

// CountOf returns the variable that counts an item in a place.
func CountOf(place Room, item Item) Var { return Var{Kind: Count, Place: place, Item: item} }

// A Test says that a variable is at least N, or if it is negated that it is less.
type Test struct {
	Var
	N       int
	Negated bool
}

// IsHeld reports whether the test is about how many of an item are held, or about a counter.
func (t Test) IsHeld() bool { return t.Kind == Count && t.Place == Inventory }

// IsLying reports whether the test is about how many of an item lie in a room, or are in a container or the bag of one who waits.
func (t Test) IsLying() bool { return t.Kind == Count && t.Place != Inventory }

// Formula returns the test as a formula, which is a constant if no number can fail it.
func (t Test) Formula() *Formula {
	if t.N <= 0 {
		return Const(!t.Negated)
	}
	return &Formula{Test: t}
}

// A Formula is a condition in negation normal form. It is a test, or if its kind is Quorum it holds when N of its Args do,
// which covers "and", "or" and "N of". Formulas never change and share their parts. A constant is [Always] or [Never] itself.
type Formula struct {
	Test
	Args []*Formula
	// words, if set, is how the author put it, where the normal form would lose that: a defined name, or an "N of".
	words *adventure.Cond
}

// The constants.
var (
	Always = &Formula{}
	Never  = &Formula{Test: Test{N: 1}}
)

// Const returns one of the constants.
func Const(value bool) *Formula {
	if value {
		return Always
	}
	return Never
}

// IsAt returns the test that the player is in a room.
func IsAt(room Room) *Formula { return Test{Var: Var{Kind: At, Place: room}, N: 1}.Formula() }

// FlagIs returns the test that a flag is set, or with false that it is clear.
func FlagIs(flag Flag, set bool) *Formula {
	return Test{Var{Kind: IsSet, Flag: flag}, 1, !set}.Formula()
}

// Has returns the test that a place has at least n of an item.
func Has(place Room, item Item, n int) *Formula {
	return Test{Var: CountOf(place, item), N: n}.Formula()
}

// Holding returns the test that the player has at least n of an item or a counter.
func Holding(item Item, n int) *Formula { return Has(Inventory, item, n) }

// Weighs returns the test that the load is at least n.
func Weighs(n int) *Formula { return Test{Var: Var{Kind: Load}, N: n}.Formula() }

// And returns the formula that all of some others hold.
func And(args ...*Formula) *Formula { return AtLeast(len(args), args) }

// Or returns the formula that one of some others holds.
func Or(args ...*Formula) *Formula { return AtLeast(1, args) }

// AtLeast returns the formula that n of some others hold. It leaves out constants, and flattens conjunctions.
func AtLeast(n int, args []*Formula) *Formula {
	open, last := 0, Always
	for _, arg := range args {
		if arg == Always {
			n--
		} else if arg != Never {
			open, last = open+1, arg
		}
	}
	if n <= 0 || n > open {
		return Const(n <= 0)
	} else if open == 1 {
		return last
	}
	f := &Formula{Test: Test{N: n}, Args: make([]*Formula, 0, open)}
	for _, arg := range args {
		switch {
		case arg == Always || arg == Never:
		case n == open && arg.IsConjunction() && arg.words == nil:
			f.Args, f.N = append(f.Args, arg.Args...), f.N+arg.N-1
		default:
			f.Args = append(f.Args, arg)
		}
	}
	return f
}

// IsConjunction reports whether the formula is a quorum of all its arguments.
func (f *Formula) IsConjunction() bool { return f.Kind == Quorum && f.N == len(f.Args) }

// Conjuncts returns parts of a formula that must all hold, and that together are all of it.
// A defined name is one part, unless the formula has been through [Formula.Rewrite].
func (f *Formula) Conjuncts() []*Formula {
	if f.IsConjunction() {
		return f.Args
	}
	return []*Formula{f}
}

// Required returns the items that must be held, whichever way the formula is met.
func (f *Formula) Required() []ItemCount { return f.require(nil) }

func (f *Formula) require(items []ItemCount) []ItemCount {
	if f.IsHeld() && !f.Negated {
		return Raise(items, f.Item, f.N)
	}
	for i := 0; i < len(f.Args) && f.IsConjunction(); i++ {
		items = f.Args[i].require(items)
	}
	return items
}

// Not returns the opposite formula.
func (f *Formula) Not() *Formula {
	if f == Always || f == Never {
		return Const(f == Never)
	}
	var opposite *Formula
	if f.Kind == Quorum {
		opposite = AtLeast(len(f.Args)-f.N+1, f.mapArgs((*Formula).Not))
	} else {
		opposite = Test{f.Var, f.N, !f.Negated}.Formula()
	}
	if f.words != nil {
		opposite.words = new(f.words.Negated())
	}
	return opposite
}

func (f *Formula) mapArgs(change func(*Formula) *Formula) []*Formula {
	args := make([]*Formula, len(f.Args))
	for i, arg := range f.Args {
		args[i] = change(arg)
	}
	return args
}

// Rewrite returns the formula with each test replaced.
func (f *Formula) Rewrite(replace func(test *Formula) *Formula) *Formula {
	if f.Kind != Quorum {
		return replace(f)
	}
	return AtLeast(f.N, f.mapArgs(func(arg *Formula) *Formula { return arg.Rewrite(replace) }))
}

// In returns the formula as it is for a player in a room, with no test of At or of Here.
// With NoRoom, that is in any room but its [Formula.NamedRooms].
func (f *Formula) In(room Room) *Formula {
	return f.Rewrite(func(test *Formula) *Formula {
		switch {
		case test.Kind == At:
			return Const(test.Place == room != test.Negated)
		case test.Place == Here:
			there := test.Test
			there.Place = room
			return there.Formula()
		}
		return test
	})
}

// NamedRooms returns, in order, the rooms in which the formula may come out otherwise than in the rest.
// If it looks at what lies here, every room is such a one.
func (f *Formula) NamedRooms() (rooms []Room, isEveryRoom bool) {
	for test := range f.Tests() {
		if test.Place == Here {
			return nil, true
		} else if test.Kind == At {
			rooms = append(rooms, test.Place)
		}
	}
	slices.Sort(rooms)
	return slices.Compact(rooms), false
}

// Rooms returns, in order, the rooms outside which the formula cannot hold, or nil if it is not bound to some.
func (f *Formula) Rooms() (rooms []Room) {
	if f.Kind == At && !f.Negated {
		return []Room{f.Place}
	}
	unbound := 0
	for _, arg := range f.Args {
		own := arg.Rooms()
		if own == nil {
			unbound++
		}
		rooms = append(rooms, own...)
	}
	if unbound >= f.N {
		return nil
	}
	slices.Sort(rooms)
	return slices.Compact(rooms)
}

// Given returns what is left to check of a formula once some others are known to hold.
func (f *Formula) Given(known []*Formula) *Formula {
	for _, k := range known {
		if k.Implies(f) {
			return Always
		} else if k.excludes(f) {
			return Never
		}
	}
	if f.Kind != Quorum {
		return f
	}
	return AtLeast(f.N, f.mapArgs(func(arg *Formula) *Formula { return arg.Given(known) }))
}

// Equal reports whether two formulas have the same form.
func (f *Formula) Equal(g *Formula) bool {
	return f == g || f.Test == g.Test && slices.EqualFunc(f.Args, g.Args, (*Formula).Equal)
}

// Implies reports whether it is plain from their form that g holds whenever f does.
func (f *Formula) Implies(g *Formula) bool {
	if f.Kind == Quorum || f.Var != g.Var || f.Negated != g.Negated {
		return f.Equal(g)
	}
	return f.N == g.N || f.Negated == (f.N < g.N)
}

// excludes reports whether f and g are tests that never hold together.
func (f *Formula) excludes(g *Formula) bool {
	return f.Kind != Quorum && f.Var == g.Var && f.Negated != g.Negated && (f.N == g.N || f.Negated == (f.N < g.N))
}

// Tests yields each test in the formula.
func (f *Formula) Tests() iter.Seq[*Formula] {
	return func(yield func(*Formula) bool) { f.walk(yield) }
}

func (f *Formula) walk(yield func(*Formula) bool) bool {
	if f.Kind != Quorum {
		return yield(f)
	}
	for _, arg := range f.Args {
		if !arg.walk(yield) {
			return false
		}
	}
	return true
}

// HasTest reports whether one of the formula's tests matches.
func (f *Formula) HasTest(matches func(test *Formula) bool) bool {
	return !f.walk(func(test *Formula) bool { return !matches(test) })
}

// Holds evaluates the formula. Passes says whether a test comes out as the formula wants it, negation and all.
func (f *Formula) Holds(passes func(test *Formula) bool) bool {
	if f.Kind != Quorum {
		return passes(f)
	}
	need, spare := f.N, len(f.Args)-f.N
	for i := 0; need > 0 && spare >= 0; i++ {
		if f.Args[i].Holds(passes) {
			need--
		} else {
			spare--
		}
	}
	return need <= 0
}
