package pddl

import (
	"fmt"
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// isReady says that nothing is left to follow the last command.
func (x *export) isReady() formula {
	if len(x.Triggers) == 0 {
		return and()
	}
	return atom("ready")
}

// seriesOf returns the number of an operator's list of followers, or -1.
func (x *export) seriesOf(o *task.Operator) int {
	return slices.IndexFunc(x.series, func(list []*task.Operator) bool { return slices.Equal(list, o.Followers) })
}

// turnOf says that it is the turn of one trigger of a series or, after the last of those, the player's.
func (x *export) turnOf(series, i int) formula {
	if i == len(x.series[series]) {
		return atom("ready")
	}
	return atom(fmt.Sprintf("turn-%d-%d", series+1, i+1))
}

// mostLiterals bounds the size of an "N of" that is written out as cases. It allows any 5 of 9.
const mostLiterals = 1000

// condition writes a formula of the task in PDDL.
func (x *export) condition(f *task.Formula) formula {
	return x.spell(f.Rewrite(x.inCounts).Rewrite(func(test *task.Formula) *task.Formula {
		if test.N > x.predicate(test.Var).most {
			return task.Const(test.Negated)
		}
		return test
	}))
}

func (x *export) spell(f *task.Formula) formula {
	if f.Kind != task.Quorum {
		return x.predicate(f.Var).passes(f.Test)
	}
	args, largest := make([]formula, len(f.Args)), 0
	for i, arg := range f.Args {
		args[i] = x.spell(arg)
		largest = max(largest, args[i].literals())
	}
	switch {
	case f.IsConjunction():
		return and(args...)
	case f.N == 1:
		return or(args...)
	case isSmall(len(args), f.N, largest):
		return cases(f.N, args)
	}
	return x.derive(f.N, args)
}

// passes says that the variable passes a test. A count reaches n if it is none of the numbers below.
func (p predicate) passes(test task.Test) formula {
	if !test.Negated && (test.Kind == task.IsSet || !p.isNumeric) {
		return p.is(1)
	}
	var literals []formula
	for n := range test.N {
		literals = append(literals, p.is(n))
	}
	if test.Negated {
		return or(literals...)
	}
	for i := range literals {
		literals[i] = not(literals[i])
	}
	return and(literals...)
}

// isSmall reports whether the cases of "k of" n formulas, of at most some size each, are few enough to write out.
func isSmall(n, k, size int) bool {
	literals := float64(k * size)
	for i := range k {
		literals *= float64(n-i) / float64(i+1)
	}
	return literals <= mostLiterals
}

// cases lists the ways in which n of some formulas can hold.
func cases(n int, args []formula) formula {
	switch {
	case n == 0:
		return and()
	case n > len(args):
		return or()
	}
	return or(and(args[0], cases(n-1, args[1:])), cases(n, args[1:]))
}

// derive returns an atom which says that n of some formulas hold. It is the last
// of a table of derived predicates, each of which says that k of the first i do.
func (x *export) derive(n int, args []formula) formula {
	key := fmt.Sprint(n, args)
	if known, ok := x.quorums[key]; ok {
		return known
	}
	prefix := x.unique("", "quorum")
	row := slices.Repeat([]formula{or()}, n+1) // by k
	row[0] = and()
	for i, arg := range args {
		// A k that is too small to reach n with the formulas that are left is not needed.
		for k := min(n, i+1); k >= max(1, n-(len(args)-1-i)) && x.stopped == nil; k-- {
			predicate := fmt.Sprintf("%s-%d-of-%d", prefix, k, i+1)
			written, _ := fmt.Fprintf(&x.axioms, "  (:derived (%s %s - room) %s)\n", predicate, here, or(row[k], and(row[k-1], arg)))
			x.spend(written)
			x.derived, row[k] = append(x.derived, predicate), atom(predicate, here)
		}
	}
	x.quorums[key] = row[n]
	return row[n]
}
