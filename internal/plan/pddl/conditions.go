package pddl

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/puzzle"
)

// here is the parameter for the player's room, and bag stands where a room would for the inventory.
const (
	here = "?here"
	bag  = ""
)

func number(n int) string { return "n" + strconv.Itoa(n) }

// A count is an atom that lacks its last argument, which is a number.
type count []string

func (c count) is(value string) formula { return atom(append(slices.Clip(c), value)...) }

var (
	load    = count{"load"}
	bagSize = count{"bag"}
)

func stock(room string) count { return count{"stock", room} }

func (t *task) countOf(room string, item adventure.Item) count {
	if room == bag {
		return count{"holds", t.items[item]}
	}
	return count{"lies", t.items[item], room}
}

// isCounted reports whether an item has a count. Any other has an atom for where the only one is.
func (t *task) isCounted(item adventure.Item) bool { return t.most[item] > 1 || t.isCounter(item) }

// reaches says that a count is not below n.
func (t *task) reaches(c count, n int) formula {
	if n > t.top {
		return or()
	}
	var all []formula
	for below := range n {
		all = append(all, not(c.is(number(below))))
	}
	return and(all...)
}

// has says that a room, or the bag, holds at least n of an item.
func (t *task) has(room string, item adventure.Item, n int) formula {
	switch {
	case n <= 0:
		return and()
	case n > t.most[item] || t.isCounter(item) && room != bag:
		return or()
	case t.isCounted(item):
		return t.reaches(t.countOf(room, item), n)
	case room == bag:
		return atom("held", t.items[item])
	}
	return atom("in", t.items[item], room)
}

func (t *task) isSet(flag adventure.Flag) formula {
	if t.toggled[flag] {
		return count{t.flags[flag]}.is(number(1))
	}
	return atom(t.flags[flag])
}

// isReady says that nothing is left to follow the last go.
func (t *task) isReady() formula {
	if len(t.AfterGo) == 0 {
		return and()
	}
	return t.turnOf(len(t.AfterGo))
}

// turnOf says that it is the turn of one of the rules that follow every go or, after the last of those, the player's.
func (t *task) turnOf(i int) formula {
	if i == len(t.AfterGo) {
		return atom("ready")
	}
	return atom("after-go-" + strconv.Itoa(i+1))
}

func (t *task) place(place adventure.Room) string {
	switch place {
	case adventure.Inventory:
		return bag
	case adventure.Here:
		return here
	}
	return t.rooms[place]
}

func (t *task) cond(c adventure.Cond) formula {
	args := make([]formula, len(c.Args))
	for i, arg := range c.Args {
		args[i] = t.cond(arg)
	}
	switch c.Op {
	case adventure.Any:
		return or(args...)
	case adventure.All:
		return and(args...)
	case adventure.AtLeast:
		return quorum(c.N, args)
	case adventure.Not:
		return not(args[0])
	case adventure.At:
		return atom("at", t.place(c.Place))
	case adventure.Has:
		return t.has(t.place(c.Place), c.Item, c.N)
	case adventure.IsSet:
		return t.isSet(c.Flag)
	case adventure.Weighs:
		return t.reaches(load, c.N)
	case adventure.Holds:
		if c.Place == adventure.Inventory {
			return t.reaches(bagSize, c.N)
		}
		return t.reaches(stock(t.place(c.Place)), c.N)
	}
	return or() // the level is won, and no plan goes on after that
}

func (t *task) checks(checks []adventure.Check) formula {
	all := make([]formula, len(checks))
	for i, check := range checks {
		all[i] = t.cond(check.Cond)
	}
	return and(all...)
}

// affords says that what a rule spends is held.
func (t *task) affords(r *adventure.Rule) formula {
	var all []formula
	for item, n := range tally(r.Price()) {
		all = append(all, t.has(bag, item, n))
	}
	return and(all...)
}

// allows says that a rule can be done: its checks hold, what it spends is held, and what it gives fits.
func (t *task) allows(r *adventure.Rule) formula {
	fits := and()
	if growth := puzzle.Growth(t.Level, r); t.countsLoad && growth > 0 {
		fits = not(t.reaches(load, t.Capacity+1-growth))
	}
	return and(t.checks(r.If), t.affords(r), fits)
}

// mostLiterals bounds the size of an "N of" that is written out as cases. It allows any 5 of 9.
const mostLiterals = 1000

// spellOut returns a formula in which PDDL's own words stand for each "N of".
func (t *task) spellOut(f formula) formula {
	if f.op == opAtom || f.op == opNot {
		return f
	}
	args, largest := make([]formula, len(f.args)), 0
	for i, arg := range f.args {
		args[i] = t.spellOut(arg)
		largest = max(largest, args[i].literals())
	}
	switch {
	case f.op != opQuorum:
		return join(f.op, args)
	case choices(len(args), f.n)*float64(f.n*largest) <= mostLiterals:
		return cases(f.n, args)
	}
	return t.derive(f.n, args)
}

// choices returns in how many ways k things can be chosen from n.
func choices(n, k int) float64 {
	ways := 1.0
	for i := range k {
		ways = ways * float64(n-i) / float64(i+1)
	}
	return ways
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
func (t *task) derive(n int, args []formula) formula {
	key := fmt.Sprint(n, args)
	if known, ok := t.quorums[key]; ok {
		return known
	}
	prefix := t.unique("", "quorum")
	row := slices.Repeat([]formula{or()}, n+1) // by k
	row[0] = and()
	for i, arg := range args {
		// A k that is too small to reach n with the formulas that are left is not needed.
		for k := min(n, i+1); k >= max(1, n-(len(args)-1-i)) && t.stopped == nil; k-- {
			predicate := fmt.Sprintf("%s-%d-of-%d", prefix, k, i+1)
			written, _ := fmt.Fprintf(&t.axioms, "  (:derived (%s %s - room) %s)\n", predicate, here, or(row[k], and(row[k-1], arg)))
			t.spend(written)
			t.derived, row[k] = append(t.derived, predicate), atom(predicate, here)
		}
	}
	t.quorums[key], t.hasOr = row[n], true
	return row[n]
}
