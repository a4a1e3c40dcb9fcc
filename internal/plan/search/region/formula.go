package region

import (
	"iter"
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A formula is a condition with every "not" pushed down to its tests, and with
// no test of where the player is. "And" and "or" are both cases of atLeast.
type formula struct {
	kind    kind
	negated bool // only on a test
	n       int
	args    []*formula
	flag    adventure.Flag
	item    adventure.Item
	place   adventure.Room // a room, or the inventory
}

type kind int8

const (
	atLeast kind = iota // n of args hold
	isSet               // flag is set
	has                 // place has at least n of item
	crowds              // place has at least n items in all
	weighs              // the bag's load is at least n
)

var (
	always = &formula{kind: atLeast, n: 0}
	never  = &formula{kind: atLeast, n: 1}
)

func constant(value bool) *formula {
	if value {
		return always
	}
	return never
}

func flagIs(flag adventure.Flag, set bool) *formula {
	return &formula{kind: isSet, flag: flag, negated: !set}
}

// count returns a test of a number, which is a constant if no number can fail it.
func count(test formula) *formula {
	if test.n <= 0 {
		return constant(!test.negated)
	}
	return &test
}

func holding(item adventure.Item, n int) *formula {
	return count(formula{kind: has, place: adventure.Inventory, item: item, n: n})
}

func and(args ...*formula) *formula { return some(len(args), args) }
func or(args ...*formula) *formula  { return some(1, args) }

// some returns the formula "at least n of args", without its constants.
func some(n int, args []*formula) *formula {
	open := make([]*formula, 0, len(args))
	for _, arg := range args {
		if arg == always {
			n--
		} else if arg != never {
			open = append(open, arg)
		}
	}
	switch {
	case n <= 0 || n > len(open):
		return constant(n <= 0)
	case len(open) == 1:
		return open[0]
	case n == len(open) && slices.ContainsFunc(open, (*formula).isConjunction):
		var flat []*formula
		for _, arg := range open {
			flat = append(flat, arg.conjuncts()...)
		}
		n, open = len(flat), flat
	}
	return &formula{kind: atLeast, n: n, args: open}
}

func (f *formula) isConjunction() bool { return f.kind == atLeast && f.n == len(f.args) }

// conjuncts returns the parts of a formula that must all hold.
func (f *formula) conjuncts() []*formula {
	if f.isConjunction() {
		return f.args
	}
	return []*formula{f}
}

func (f *formula) isHeld() bool  { return f.kind == has && f.place == adventure.Inventory }
func (f *formula) isLying() bool { return f.kind == has && f.place != adventure.Inventory }

func (f *formula) not() *formula {
	if f.kind != atLeast {
		opposite := *f
		opposite.negated = !f.negated
		return &opposite
	}
	args := make([]*formula, len(f.args))
	for i, arg := range f.args {
		args[i] = arg.not()
	}
	return some(len(args)-f.n+1, args)
}

// rewrite returns the formula with each test replaced.
func (f *formula) rewrite(replace func(test *formula) *formula) *formula {
	if f.kind != atLeast {
		return replace(f)
	}
	args := make([]*formula, len(f.args))
	for i, arg := range f.args {
		args[i] = arg.rewrite(replace)
	}
	return some(f.n, args)
}

// given returns what is left to check of a formula once some others are known to hold.
func (f *formula) given(known []*formula) *formula {
	for _, k := range known {
		if k.implies(f) {
			return always
		} else if k.excludes(f) {
			return never
		}
	}
	if f.kind != atLeast {
		return f
	}
	args := make([]*formula, len(f.args))
	for i, arg := range f.args {
		args[i] = arg.given(known)
	}
	return some(f.n, args)
}

func (f *formula) sameSubject(g *formula) bool {
	return f.kind == g.kind && f.flag == g.flag && f.item == g.item && f.place == g.place
}

func (f *formula) equal(g *formula) bool {
	return f == g || f.sameSubject(g) && f.n == g.n && f.negated == g.negated && slices.EqualFunc(f.args, g.args, (*formula).equal)
}

// implies reports whether it is plain from their form that g holds whenever f does.
func (f *formula) implies(g *formula) bool {
	if f.kind == atLeast || !f.sameSubject(g) || f.negated != g.negated {
		return f.equal(g)
	}
	return f.n == g.n || f.negated == (f.n < g.n)
}

// excludes reports whether f and g are tests that never hold together.
func (f *formula) excludes(g *formula) bool {
	if f.kind == atLeast || !f.sameSubject(g) || f.negated == g.negated {
		return false
	}
	return f.n == g.n || f.negated == (f.n < g.n)
}

// tests yields each test in the formula.
func (f *formula) tests() iter.Seq[*formula] {
	return func(yield func(*formula) bool) { f.walk(yield) }
}

func (f *formula) walk(yield func(*formula) bool) bool {
	if f.kind != atLeast {
		return yield(f)
	}
	for _, arg := range f.args {
		if !arg.walk(yield) {
			return false
		}
	}
	return true
}

// hasTest reports whether one of the formula's tests matches.
func (f *formula) hasTest(matches func(*formula) bool) bool {
	return !f.walk(func(test *formula) bool { return !matches(test) })
}

// holds evaluates the formula. Passes says whether a test comes out as the formula wants it.
func (f *formula) holds(passes func(test *formula) bool) bool {
	if f.kind != atLeast {
		return passes(f)
	}
	need, spare := f.n, len(f.args)-f.n
	for i := 0; need > 0 && spare >= 0; i++ {
		if f.args[i].holds(passes) {
			need--
		} else {
			spare--
		}
	}
	return need <= 0
}

// ways yields the ways to make a formula hold, each as a list of tests that are
// possible but not yet sure. The list is good only until the next one.
func (f *formula) ways(sure, possible func(test *formula) bool) iter.Seq[[]*formula] {
	return func(yield func([]*formula) bool) {
		w := wayFinder{sure: sure, possible: possible, yield: yield}
		w.extend([]*formula{f})
	}
}

type wayFinder struct {
	sure, possible func(*formula) bool
	yield          func([]*formula) bool
	chosen         []*formula
}

func (w *wayFinder) isMet(test *formula) bool {
	return w.sure(test) || slices.ContainsFunc(w.chosen, func(c *formula) bool { return c.implies(test) })
}

// extend yields each way to meet all of todo beside what is chosen, and reports whether to go on.
func (w *wayFinder) extend(todo []*formula) bool {
	defer func(n int) { w.chosen = w.chosen[:n] }(len(w.chosen))
	for ; len(todo) > 0; todo = todo[1:] {
		switch f := todo[0]; {
		case f.holds(w.isMet):
		case !f.holds(w.possible):
			return true
		case f.kind != atLeast:
			w.chosen = append(w.chosen, f)
		case f.isConjunction():
			return w.extend(slices.Concat(f.args, todo[1:]))
		default:
			return w.choose(f, todo[1:])
		}
	}
	return w.yield(w.chosen)
}

// choose tries each argument of f as the first of those that hold.
func (w *wayFinder) choose(f *formula, rest []*formula) bool {
	var open []*formula
	need := f.n
	for _, arg := range f.args {
		if arg.holds(w.isMet) {
			need--
		} else if arg.holds(w.possible) {
			open = append(open, arg)
		}
	}
	for i, arg := range open[:len(open)-need+1] {
		others := &formula{kind: atLeast, n: need - 1, args: open[i+1:]}
		if !w.extend(slices.Concat([]*formula{arg, others}, rest)) {
			return false
		}
	}
	return true
}
