// Package pddl writes an adventure as a classical planning task, whose plans are its wins.
//
// It keeps to what optimal planners take: no numeric fluents, conditional
// effects or axioms. An item of which there is only ever one is held or lies in
// a room; any other has counters, whose values are the objects n0, n1 and so on.
package pddl

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/solver/puzzle"
)

// mostNumbers bounds the counters, as planners make a copy of an action for each value.
const mostNumbers = 1000

type task struct {
	*adventure.Level
	start               *adventure.State
	most                []int // of each item at one time
	top                 int   // the greatest number
	loads, stocks       bool  // whether the size of the bag, and of each room, is counted
	rooms, items, flags []string
	taken               map[string]int // how often each name has been asked for
	steps               map[int]bool   // the sums that actions use
	actions             strings.Builder
	hasOr               bool

	ctx     context.Context
	space   int64 // the bytes of text that may yet be written
	stopped error // once a budget has run out
}

// memoryPerByte is the memory that a byte of the export takes, as its text grows and is copied.
const memoryPerByte = 6

// spend counts text against the budgets, and reports whether the export may go on.
func (t *task) spend(bytes int) bool {
	t.space -= int64(bytes)
	if t.stopped == nil && t.space < 0 {
		t.stopped = engine.OverBudget("the export is too large for the memory budget; raise --max-memory")
	}
	t.stopped = cmp.Or(t.stopped, context.Cause(t.ctx))
	return t.stopped == nil
}

// Export returns the domain and the problem for winning from a state.
// If ctx ends, or the text outgrows maxMemory, the error wraps [engine.ErrBudget] or is ctx's cause.
func Export(ctx context.Context, start *adventure.State, maxMemory int64) (domain, problem string, err error) {
	l, supply := start.Level(), puzzle.SupplyOf(start)
	t := &task{
		Level: l, start: start, loads: l.Capacity < supply.Most,
		taken: map[string]int{"room": 1, "item": 1}, steps: map[int]bool{},
		ctx: ctx, space: maxMemory / memoryPerByte,
	}
	for item, ever := range supply.Ever {
		if t.most = append(t.most, min(ever, supply.Most)); t.most[item] >= puzzle.Endless {
			return "", "", fmt.Errorf("the level can make %s without any bound that Latch can find, and PDDL needs one", name.Quote(l.Items[item].Name))
		}
		t.top = max(t.top, t.most[item])
		t.items = append(t.items, t.unique("item-", l.Items[item].Name))
	}
	for _, room := range l.Rooms {
		t.rooms = append(t.rooms, t.unique("room-", room.Name))
	}
	for flag := range l.AllFlags {
		title := "paid"
		if flag < len(l.Flags) {
			title = l.Flags[flag]
		}
		t.flags = append(t.flags, t.unique("flag-", title))
	}
	t.findSizeTests()
	if t.stocks {
		t.top = max(t.top, supply.Most)
	} else if t.loads {
		t.top = max(t.top, min(l.Capacity, supply.Most))
	}
	if t.top > mostNumbers {
		return "", "", fmt.Errorf("the level needs counts of up to %s, and the export's limit is %s", prose.Number(t.top), prose.Number(mostNumbers))
	}
	// Optimal planners take only a list of literals for a goal. Any other is the condition of a last action that costs nothing.
	goal := and(t.cond(l.Goal, "?here"), not(t.cond(l.Lose, "?here")))
	costs := goal.hasOr() || strings.Contains(goal.String(), "?here")
	t.addActions(costs)
	if costs {
		a := t.newAction("win")
		a.needs, a.effects = append(a.needs, goal), append(a.effects, atom("won"))
		a.write("the level is won", false)
		goal = atom("won")
	}
	problem = t.problem(goal, costs)
	if t.stopped != nil {
		return "", "", t.stopped
	}
	return t.domain(costs), problem, nil
}

// unique returns a name that PDDL can spell and that nothing else has.
func (t *task) unique(prefix, text string) string {
	words := strings.FieldsFunc(name.Key(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	base := strings.TrimSuffix(prefix+strings.Join(words, "-"), "-")
	t.taken[base]++
	if n := t.taken[base]; n > 1 {
		return base + "_" + strconv.Itoa(n) // no base has an underscore
	}
	return base
}

func (t *task) findSizeTests() {
	checks := []adventure.Check{{Cond: t.Goal}, {Cond: t.Lose}}
	for _, r := range t.Rules {
		checks = append(checks, r.If...)
	}
	for _, item := range t.Items {
		checks = append(append(checks, item.Take...), item.Drop...)
	}
	for _, check := range checks {
		for test := range check.Cond.Tests() {
			t.loads = t.loads || test.Op == adventure.Holds && test.Place == adventure.Inventory
			t.stocks = t.stocks || test.Op == adventure.Holds && test.Place != adventure.Inventory
		}
	}
}

func number(n int) string { return "n" + strconv.Itoa(n) }

// atLeast says that a counter, whose atom lacks only its value, is not below n.
func (t *task) atLeast(n int, counter ...string) formula {
	if n > t.top {
		return or()
	}
	var all []formula
	for below := range n {
		all = append(all, not(atom(append(counter, number(below))...)))
	}
	return and(all...)
}

// has says that a place holds at least n of an item. The room is "" for the bag.
func (t *task) has(room string, item adventure.Item, n int) formula {
	switch {
	case n > t.most[item]:
		return or()
	case t.most[item] > 1:
		return t.atLeast(n, t.counter(room, item)...)
	case room == "":
		return atom("held", t.items[item])
	}
	return atom("in", t.items[item], room)
}

func (t *task) counter(room string, item adventure.Item) []string {
	if room == "" {
		return []string{"holds", t.items[item]}
	}
	return []string{"lies", t.items[item], room}
}

func (t *task) cond(c adventure.Cond, here string) formula {
	args := make([]formula, len(c.Args))
	for i, arg := range c.Args {
		args[i] = t.cond(arg, here)
	}
	place := func() string {
		switch c.Place {
		case adventure.Inventory:
			return ""
		case adventure.Here:
			return here
		}
		return t.rooms[c.Place]
	}
	switch c.Op {
	case adventure.All:
		return and(args...)
	case adventure.Not:
		return not(args[0])
	case adventure.At:
		return atom("at", place())
	case adventure.Has:
		return t.has(place(), c.Item, c.N)
	case adventure.IsSet:
		return atom(t.flags[c.Flag])
	case adventure.Holds:
		if c.Place == adventure.Inventory {
			return t.atLeast(c.N, "load")
		}
		return t.atLeast(c.N, "stock", place())
	}
	return or(args...) // and no plan goes on after a win
}

func (t *task) domain(costs bool) string {
	var b strings.Builder
	b.WriteString("(define (domain latch)\n  (:requirements :strips :typing :negative-preconditions")
	if t.hasOr {
		b.WriteString(" :disjunctive-preconditions")
	}
	if costs {
		b.WriteString(" :action-costs")
	}
	b.WriteString(")\n  (:types room item num)\n  (:constants\n")
	for r, room := range t.rooms {
		fmt.Fprintf(&b, "    %s - room ; %s\n", room, comment(t.Rooms[r].Name))
	}
	for i, item := range t.items {
		fmt.Fprintf(&b, "    %s - item ; %s\n", item, comment(t.Items[i].Name))
	}
	for n := range t.top + 1 {
		fmt.Fprintf(&b, "    %s - num\n", number(n))
	}
	b.WriteString("  )\n  (:predicates\n    (at ?r - room) (held ?i - item) (in ?i - item ?r - room) (won)\n" +
		"    (holds ?i - item ?n - num) (lies ?i - item ?r - room ?n - num)\n" +
		"    (load ?n - num) (fits ?n - num) (stock ?r - room ?n - num)\n")
	for _, step := range slices.Sorted(maps.Keys(t.steps)) {
		fmt.Fprintf(&b, "    (plus%d ?a - num ?b - num)\n", step)
	}
	for _, flag := range t.flags {
		fmt.Fprintf(&b, "    (%s)\n", flag)
	}
	b.WriteString("  )\n")
	if costs {
		b.WriteString("  (:functions (total-cost) - number)\n")
	}
	return b.String() + t.actions.String() + ")\n"
}

// comment writes text in ASCII, which is all that some planners can read.
func comment(text string) string {
	quoted := strconv.QuoteToASCII(text)
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

func (t *task) problem(goal formula, costs bool) string {
	facts := []formula{atom("at", t.rooms[t.start.At()])}
	var counted []adventure.Item
	for item, most := range t.most {
		if most > 1 {
			counted = append(counted, adventure.Item(item))
		}
	}
	for place := range puzzle.Places(t.Level) {
		const factBytes = 40
		if !t.spend(len(counted) * factBytes) {
			return ""
		}
		room, size := "", 0
		if place != adventure.Inventory {
			room = t.rooms[place]
		}
		items := slices.Clone(counted)
		for item := range t.start.Items(place) {
			items = append(items, item)
		}
		slices.Sort(items)
		for _, item := range slices.Compact(items) {
			n := t.start.Count(place, item)
			size += n
			if t.most[item] > 1 {
				facts = append(facts, atom(append(t.counter(room, item), number(n))...))
			} else if n > 0 {
				facts = append(facts, t.has(room, item, 1))
			}
		}
		if room == "" && t.loads {
			facts = append(facts, atom("load", number(size)))
		} else if room != "" && t.stocks {
			facts = append(facts, atom("stock", room, number(size)))
		}
	}
	for flag, title := range t.flags {
		if t.start.IsSet(adventure.Flag(flag)) {
			facts = append(facts, atom(title))
		}
	}
	for n := range min(t.top, t.Capacity) + 1 {
		facts = append(facts, atom("fits", number(n)))
	}
	for _, step := range slices.Sorted(maps.Keys(t.steps)) {
		for n := 0; n+step <= t.top; n++ {
			facts = append(facts, atom("plus"+strconv.Itoa(step), number(n), number(n+step)))
		}
	}
	metric := ""
	if costs {
		facts, metric = append(facts, atom("= (total-cost) 0")), "\n  (:metric minimize (total-cost))"
	}
	var b strings.Builder
	for _, fact := range facts {
		fmt.Fprintf(&b, "    %s\n", fact)
	}
	return fmt.Sprintf("(define (problem level)\n  (:domain latch)\n  (:init\n%s  )\n  (:goal %s)%s\n)\n", &b, goal, metric)
}
