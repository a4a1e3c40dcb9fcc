package pddl

import (
	"slices"
	"strings"
)

// An op is the kind of a formula.
type op string

const (
	opAtom   op = ""
	opAnd    op = "and"
	opOr     op = "or"
	opNot    op = "not"    // of an atom
	opQuorum op = "quorum" // PDDL has no such word: see [task.spellOut]
)

// A formula is a PDDL condition: an atom, or a connective over others.
type formula struct {
	op   op
	atom string
	args []formula
	n    int // how many of a quorum's arguments must hold
}

func atom(words ...string) formula { return formula{atom: "(" + strings.Join(words, " ") + ")"} }

// With no arguments, and is true and or is false.
func and(args ...formula) formula { return join(opAnd, args) }
func or(args ...formula) formula  { return join(opOr, args) }

// join flattens as it goes, since planners are at their best on a plain list of literals.
func join(op op, args []formula) formula {
	f := formula{op: op}
	for _, arg := range args {
		switch {
		case arg.op == op:
			f.args = append(f.args, arg.args...)
		case arg.op != opAtom && len(arg.args) == 0:
			return arg // false in an and, or true in an or
		default:
			f.args = append(f.args, arg)
		}
	}
	if len(f.args) == 1 {
		return f.args[0]
	}
	return f
}

// quorum says that at least n of some formulas hold.
func quorum(n int, args []formula) formula {
	switch {
	case n <= 0:
		return and()
	case n > len(args):
		return or()
	case n == 1:
		return or(args...)
	case n == len(args):
		return and(args...)
	}
	return formula{op: opQuorum, n: n, args: args}
}

// not pushes the negation down to the atoms.
func not(f formula) formula {
	switch f.op {
	case opAtom:
		return formula{op: opNot, args: []formula{f}}
	case opNot:
		return f.args[0]
	}
	args := make([]formula, len(f.args))
	for i, arg := range f.args {
		args[i] = not(arg)
	}
	switch f.op {
	case opAnd:
		return or(args...)
	case opOr:
		return and(args...)
	}
	return quorum(len(args)-f.n+1, args)
}

// conjuncts returns the formulas that must all hold for this one to.
func (f formula) conjuncts() []formula {
	if f.op == opAnd {
		return f.args
	}
	return []formula{f}
}

// given returns the formula without the conjuncts that another one has too.
func (f formula) given(other formula) formula {
	known := map[string]bool{}
	for _, c := range other.conjuncts() {
		known[c.String()] = true
	}
	return and(slices.DeleteFunc(slices.Clone(f.conjuncts()), func(c formula) bool { return known[c.String()] })...)
}

func (f formula) isFalse() bool { return f.op == opOr && len(f.args) == 0 }

func (f formula) hasOr() bool { return f.op == opOr || slices.ContainsFunc(f.args, formula.hasOr) }

// literals returns the formula's size, which is at least 1.
func (f formula) literals() (n int) {
	for _, arg := range f.args {
		n += arg.literals()
	}
	return max(1, n)
}

func (f formula) String() string {
	if f.op == opAtom {
		return f.atom
	}
	parts := []string{string(f.op)}
	if f.op == opQuorum {
		parts = append(parts, number(f.n))
	}
	for _, arg := range f.args {
		parts = append(parts, arg.String())
	}
	return "(" + strings.Join(parts, " ") + ")"
}
