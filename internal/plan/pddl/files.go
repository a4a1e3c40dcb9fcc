package pddl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/internal/plan/task"
)

func (x *export) domain() string {
	var b strings.Builder
	b.WriteString("(define (domain latch)\n  (:requirements :strips :typing :negative-preconditions")
	if len(x.derived) > 0 || strings.Contains(x.actions.String(), "(or ") {
		b.WriteString(" :disjunctive-preconditions")
	}
	if len(x.derived) > 0 {
		b.WriteString(" :derived-predicates")
	}
	if x.hasCosts {
		b.WriteString(" :action-costs")
	}
	b.WriteString(")\n  (:types room item num)\n  (:constants\n")
	for r, room := range x.rooms {
		fmt.Fprintf(&b, "    %s - room ; %s\n", room, comment(x.Level.PlaceName(task.Room(r))))
	}
	for i, item := range x.items {
		fmt.Fprintf(&b, "    %s - item ; %s\n", item, comment(x.Level.Items[i].Name))
	}
	for n := range x.top + 1 {
		fmt.Fprintf(&b, "    %s - num\n", number(n))
	}
	b.WriteString("  )\n  (:predicates\n")
	x.writePredicates(&b)
	b.WriteString("  )\n")
	if x.hasCosts {
		b.WriteString("  (:functions (total-cost) - number)\n")
	}
	return b.String() + x.axioms.String() + x.actions.String() + ")\n"
}

func (x *export) writePredicates(b *strings.Builder) {
	b.WriteString(`    (at ?r - room) (held ?i - item) (in ?i - item ?r - room) (won)
    (holds ?i - item ?n - num) (lies ?i - item ?r - room ?n - num)
    (load ?n - num) (fits ?n - num) (bag ?n - num) (stock ?r - room ?n - num)
    (flip ?a - num ?b - num)
`)
	for _, s := range x.sortedSums() {
		fmt.Fprintf(b, "    (%s ?a - num ?b - num)\n", s)
	}
	for flag, title := range x.flags {
		if x.toggled[flag] {
			title += " ?n - num"
		}
		fmt.Fprintf(b, "    (%s)\n", title)
	}
	for series, triggers := range x.series {
		for i := range triggers {
			fmt.Fprintf(b, "    %s\n", x.turnOf(series, i))
		}
	}
	if len(x.Triggers) > 0 {
		fmt.Fprintf(b, "    %s\n", x.isReady())
	}
	if len(x.Cast) > 0 {
		b.WriteString("    (waits ?who - room ?r - room)\n")
	}
	for _, predicate := range x.derived {
		fmt.Fprintf(b, "    (%s ?r - room)\n", predicate)
	}
}

func (x *export) sortedSums() []sum {
	return slices.SortedFunc(maps.Keys(x.sums), func(a, b sum) int { return cmp.Or(a.step-b.step, a.ceiling-b.ceiling) })
}

// comment writes text in ASCII, which is all that some planners can read.
func comment(text string) string {
	quoted := strconv.QuoteToASCII(text)
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

func (x *export) problem(goal formula) string {
	facts := slices.Concat(x.startFacts(), x.arithmetic())
	metric := ""
	if x.hasCosts {
		facts, metric = append(facts, atom("= (total-cost) 0")), "\n  (:metric minimize (total-cost))"
	}
	var b strings.Builder
	for _, fact := range facts {
		fmt.Fprintf(&b, "    %s\n", fact)
	}
	return fmt.Sprintf("(define (problem level)\n  (:domain latch)\n  (:init\n%s  )\n  (:goal %s)%s\n)\n", &b, goal, metric)
}

// factBytes is about the size of one line of the problem.
const factBytes = 40

// startFacts gives each variable its value at the start.
func (x *export) startFacts() (facts []formula) {
	note := func(v task.Var) {
		if p, n := x.predicate(v), x.Value(x.Start, v); p.isNumeric && (p.most > 0 || v.Kind == task.Count) || min(n, p.most) > 0 {
			facts = append(facts, p.is(min(n, p.most)))
			x.spend(factBytes)
		}
	}
	note(task.IsAt(x.Start.At).Var)
	if len(x.Triggers) > 0 {
		facts = append(facts, x.isReady())
	}
	for who, room := range x.Start.Waiting {
		if room != task.NoRoom {
			note(task.WaitsIn(task.Character(who), room).Var)
		}
	}
	note(load)
	note(sizeOf(task.Inventory))
	for room := range task.Room(x.Rooms) {
		note(sizeOf(room))
	}
	for item := range task.Item(len(x.Items)) {
		note(task.CountOf(task.Inventory, item))
		for room := task.Room(0); int(room) < x.Places() && x.most[item] > 1 && x.stopped == nil; room++ {
			if !x.isPlayedBag(room) {
				note(task.CountOf(room, item))
			}
		}
	}
	for _, p := range x.Start.Lying {
		if x.most[p.Item] <= 1 {
			note(task.CountOf(p.Room, p.Item))
		}
	}
	for flag := range x.Won {
		note(task.FlagIs(flag, true).Var)
	}
	return facts
}

// arithmetic returns the facts about numbers, which never change.
func (x *export) arithmetic() (facts []formula) {
	for n := range min(x.top, x.Capacity) + 1 {
		facts = append(facts, atom("fits", number(n)))
	}
	if slices.Contains(x.toggled, true) {
		facts = append(facts, atom("flip", number(0), number(1)), atom("flip", number(1), number(0)))
	}
	for _, s := range x.sortedSums() {
		if !x.spend(x.top * factBytes) {
			return nil
		}
		for n := range x.top + 1 {
			switch {
			case s.ceiling > 0 && n <= s.ceiling:
				facts = append(facts, atom(s.String(), number(n), number(min(n+s.step, s.ceiling))))
			case s.ceiling == 0 && n+s.step <= x.top:
				facts = append(facts, atom(s.String(), number(n), number(max(0, n+s.step))))
			}
		}
	}
	return facts
}
