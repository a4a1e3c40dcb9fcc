package pddl

import "strings"

// A formula is a condition or an effect in PDDL's own words: a literal, or a connective over other formulas.
type formula struct {
	literal, connective string
	args                []formula
}

func atom(words ...string) formula { return formula{literal: "(" + strings.Join(words, " ") + ")"} }

// not negates an atom.
func not(f formula) formula { return atom("not", f.literal) }

// With no arguments, and is true and or is false.
func and(args ...formula) formula { return join("and", args) }
func or(args ...formula) formula  { return join("or", args) }

// join flattens as it goes, since planners are at their best on a plain list of literals.
func join(connective string, args []formula) formula {
	f := formula{connective: connective}
	for _, arg := range args {
		switch {
		case arg.connective == connective:
			f.args = append(f.args, arg.args...)
		case arg.connective != "" && len(arg.args) == 0:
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

// literals returns the formula's size, which is at least 1.
func (f formula) literals() (n int) {
	for _, arg := range f.args {
		n += arg.literals()
	}
	return max(1, n)
}

func (f formula) String() string {
	if f.connective == "" {
		return f.literal
	}
	parts := []string{f.connective}
	for _, arg := range f.args {
		parts = append(parts, arg.String())
	}
	return atom(parts...).literal
}
