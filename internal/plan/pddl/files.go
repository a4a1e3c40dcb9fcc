package pddl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/puzzle"
)

func (t *task) domain() string {
	var b strings.Builder
	b.WriteString("(define (domain latch)\n  (:requirements :strips :typing :negative-preconditions")
	if t.hasOr {
		b.WriteString(" :disjunctive-preconditions")
	}
	if len(t.derived) > 0 {
		b.WriteString(" :derived-predicates")
	}
	if t.hasCosts {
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
	b.WriteString("  )\n  (:predicates\n")
	t.writePredicates(&b)
	b.WriteString("  )\n")
	if t.hasCosts {
		b.WriteString("  (:functions (total-cost) - number)\n")
	}
	return b.String() + t.axioms.String() + t.actions.String() + ")\n"
}

func (t *task) writePredicates(b *strings.Builder) {
	b.WriteString(`    (at ?r - room) (held ?i - item) (in ?i - item ?r - room) (won)
    (holds ?i - item ?n - num) (lies ?i - item ?r - room ?n - num)
    (load ?n - num) (fits ?n - num) (bag ?n - num) (stock ?r - room ?n - num)
    (flip ?a - num ?b - num)
`)
	for _, s := range t.sortedSums() {
		fmt.Fprintf(b, "    (%s ?a - num ?b - num)\n", s)
	}
	for flag, title := range t.flags {
		if t.toggled[flag] {
			title += " ?n - num"
		}
		fmt.Fprintf(b, "    (%s)\n", title)
	}
	for i := 0; i <= len(t.AfterGo) && len(t.AfterGo) > 0; i++ {
		fmt.Fprintf(b, "    %s\n", t.turnOf(i))
	}
	for _, predicate := range t.derived {
		fmt.Fprintf(b, "    (%s ?r - room)\n", predicate)
	}
}

func (t *task) sortedSums() []sum {
	return slices.SortedFunc(maps.Keys(t.sums), func(a, b sum) int { return cmp.Or(a.step-b.step, a.ceiling-b.ceiling) })
}

// comment writes text in ASCII, which is all that some planners can read.
func comment(text string) string {
	quoted := strconv.QuoteToASCII(text)
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

func (t *task) problem(goal formula) string {
	facts := slices.Concat([]formula{atom("at", t.rooms[t.start.At()])}, t.isReady().conjuncts(), t.itemFacts(), t.flagFacts(), t.arithmetic())
	metric := ""
	if t.hasCosts {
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

// itemFacts says where everything is at the start.
func (t *task) itemFacts() (facts []formula) {
	var counted []adventure.Item
	for item := range adventure.Item(len(t.Items)) {
		if t.isCounter(item) {
			value := min(t.start.Count(adventure.Inventory, item), t.most[item])
			facts = append(facts, t.countOf(bag, item).is(number(value)))
		} else if t.isCounted(item) {
			counted = append(counted, item)
		}
	}
	for place := range puzzle.Places(t.Level) {
		if !t.spend(len(counted) * factBytes) {
			return nil
		}
		room, size := t.place(place), 0
		for item, n := range t.start.Items(place) {
			size += n
			if !t.isCounted(item) {
				facts = append(facts, t.has(room, item, 1))
			}
		}
		for _, item := range counted {
			facts = append(facts, t.countOf(room, item).is(number(t.start.Count(place, item))))
		}
		if room == bag && t.countsBag {
			facts = append(facts, bagSize.is(number(size)))
		} else if room != bag && t.countsRoom {
			facts = append(facts, stock(room).is(number(size)))
		}
	}
	if t.countsLoad {
		facts = append(facts, load.is(number(t.start.Load())))
	}
	return facts
}

func (t *task) flagFacts() (facts []formula) {
	for flag := range adventure.Flag(t.AllFlags) {
		if t.start.IsSet(flag) {
			facts = append(facts, t.isSet(flag))
		} else if t.toggled[flag] {
			facts = append(facts, count{t.flags[flag]}.is(number(0)))
		}
	}
	return facts
}

// arithmetic returns the facts about numbers, which never change.
func (t *task) arithmetic() (facts []formula) {
	for n := range min(t.top, t.Capacity) + 1 {
		facts = append(facts, atom("fits", number(n)))
	}
	if slices.Contains(t.toggled, true) {
		facts = append(facts, atom("flip", number(0), number(1)), atom("flip", number(1), number(0)))
	}
	for _, s := range t.sortedSums() {
		if !t.spend(t.top * factBytes) {
			return nil
		}
		for n := range t.top + 1 {
			switch {
			case s.ceiling > 0 && n <= s.ceiling:
				facts = append(facts, atom(s.String(), number(n), number(min(n+s.step, s.ceiling))))
			case s.ceiling == 0 && n+s.step <= t.top:
				facts = append(facts, atom(s.String(), number(n), number(max(0, n+s.step))))
			}
		}
	}
	return facts
}
