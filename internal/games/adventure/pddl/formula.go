package pddl

import (
	"slices"
	"strings"
)

// A formula is a PDDL condition: an atom, or a connective over others.
type formula struct {
	op   string // "and", "or", "not", or "" for an atom
	atom string
	args []formula
}

func atom(words ...string) formula { return formula{atom: "(" + strings.Join(words, " ") + ")"} }

func and(args ...formula) formula { return join("and", args) }
func or(args ...formula) formula  { return join("or", args) }

// join flattens as it goes, since planners are at their best on a plain list of literals.
func join(op string, args []formula) formula {
	f := formula{op: op}
	for _, arg := range args {
		switch {
		case arg.op == op:
			f.args = append(f.args, arg.args...)
		case arg.op != "" && len(arg.args) == 0:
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

// not pushes the negation down to the atoms.
func not(f formula) formula {
	switch f.op {
	case "":
		return formula{op: "not", args: []formula{f}}
	case "not":
		return f.args[0]
	}
	args := make([]formula, len(f.args))
	for i, arg := range f.args {
		args[i] = not(arg)
	}
	if f.op == "and" {
		return or(args...)
	}
	return and(args...)
}

func (f formula) isFalse() bool { return f.op == "or" && len(f.args) == 0 }

func (f formula) hasOr() bool { return f.op == "or" || slices.ContainsFunc(f.args, formula.hasOr) }

func (f formula) String() string {
	if f.op == "" {
		return f.atom
	}
	parts := []string{f.op}
	for _, arg := range f.args {
		parts = append(parts, arg.String())
	}
	return "(" + strings.Join(parts, " ") + ")"
}
