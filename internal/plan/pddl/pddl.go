// Package pddl writes an adventure as a classical planning task, whose plans are its wins. Start with [Export].
//
// It keeps to what optimal planners take: no numeric fluents and no conditional effects.
//
//   - An item of which there are never two is held or lies in a room. Any other is
//     counted, as is a level's counter. Numbers are the objects n0, n1 and so on.
//   - A flag is an atom. One that can be toggled has a value, n0 or n1, which an action flips.
//   - What follows every go is a series of actions that cost nothing, one for each
//     "every go" line. No command can be given until they have all had their turn.
//   - "N of" is written out as cases while those are few. A larger one is a derived
//     predicate, which fewer planners take.
package pddl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/puzzle"
	compiled "github.com/latch/latch/internal/plan/task"
)

// mostNumbers bounds the counts, as planners make a copy of an action for each value.
const mostNumbers = 1000

// A task is an export in the making.
type task struct {
	*adventure.Level
	start *adventure.State

	// What is counted, and how far.
	most       []int // of each item at one time
	top        int   // the greatest number
	countsLoad bool  // the weight of the bag
	countsBag  bool  // the items in the bag
	countsRoom bool  // the items in each room
	toggled    []bool

	// The names in PDDL.
	rooms, items, flags []string
	taken               map[string]int // how often each name has been asked for

	// What has been written so far, and what that needs declared.
	actions  strings.Builder
	axioms   strings.Builder
	derived  []string
	quorums  map[string]formula // the derived predicate for each large "N of", by its text
	sums     map[sum]bool
	hasOr    bool
	hasCosts bool // some actions are no commands, and cost nothing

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
	t := &task{
		Level: start.Level(), start: start,
		taken: map[string]int{"room": 1, "item": 1}, quorums: map[string]formula{}, sums: map[sum]bool{},
		ctx: ctx, space: maxMemory / memoryPerByte,
	}
	if err := t.chooseCounts(); err != nil {
		return "", "", err
	}
	t.chooseNames()
	goal := t.spellOut(and(t.isReady(), t.cond(t.Goal), not(t.cond(t.Lose))))
	// Optimal planners take only a list of literals for a goal. Any other is the condition of a last action.
	endsInAction := goal.hasOr() || strings.Contains(goal.String(), here)
	t.hasCosts = endsInAction || len(t.AfterGo) > 0
	t.addCommands()
	t.addAfterGo()
	if endsInAction {
		a := t.newAction("win", "the level is won", adventure.NoRoom)
		a.need(goal)
		a.add(atom("won"))
		a.write()
		goal = atom("won")
	}
	problem = t.problem(goal)
	if t.stopped != nil {
		return "", "", t.stopped
	}
	return t.domain(), problem, nil
}

// chooseCounts works out what has to be counted, and how far.
func (t *task) chooseCounts() error {
	supply, census := puzzle.SupplyOf(t.start), props.CensusOf(compiled.Compile(t.start))
	allItems := 0
	for item := range adventure.Item(len(t.Items)) {
		most := min(supply.Ever[item], census.Most(item))
		switch weight := t.Weight(item); {
		case t.isCounter(item):
			most = min(most, puzzle.Ceiling(t.Level, item))
		case weight > 0 && supply.Most < puzzle.Endless:
			most = min(most, supply.Most/weight)
		}
		if most >= puzzle.Endless {
			return t.unbounded(item)
		}
		if !t.isCounter(item) {
			allItems += most
		}
		t.most, t.top = append(t.most, most), max(t.top, most)
	}
	if !puzzle.IsWeighted(t.Level) {
		allItems = min(allItems, supply.Most)
	}
	t.countsLoad = t.Capacity < supply.Most
	for c := range puzzle.Conditions(t.Level) {
		for test := range c.Tests() {
			t.noteTest(test)
		}
	}
	if t.countsLoad {
		t.top = max(t.top, min(t.Capacity, supply.Most))
	}
	if t.countsBag || t.countsRoom {
		t.top = max(t.top, allItems)
	}
	t.toggled = make([]bool, t.AllFlags)
	for _, r := range puzzle.AllRules(t.Level) {
		for _, flag := range r.Toggles {
			t.toggled[flag], t.top = true, max(t.top, 1)
		}
	}
	if t.top > mostNumbers {
		return fmt.Errorf("the level needs counts of up to %s, and the export's limit is %s", prose.Number(t.top), prose.Number(mostNumbers))
	}
	return nil
}

func (t *task) unbounded(item adventure.Item) error {
	title := name.Quote(t.Items[item].Name)
	if t.isCounter(item) {
		return fmt.Errorf("the counter %s can grow without any bound that Latch can find, and PDDL needs one; give it a max", title)
	}
	return fmt.Errorf("the level can make %s without any bound that Latch can find, and PDDL needs one", title)
}

// noteTest makes sure that what a test reads is counted.
func (t *task) noteTest(test adventure.Cond) {
	switch {
	case test.Op == adventure.Weighs:
		t.countsLoad = true
	case test.Op != adventure.Holds:
	case test.Place != adventure.Inventory:
		t.countsRoom = true
	default:
		t.countsBag = true
	}
}

func (t *task) isCounter(item adventure.Item) bool { return t.Items[item].Counter != nil }

func (t *task) chooseNames() {
	for _, item := range t.Items {
		t.items = append(t.items, t.unique("item-", item.Name))
	}
	for _, room := range t.Rooms {
		t.rooms = append(t.rooms, t.unique("room-", room.Name))
	}
	// The level's flags are followed by one for each toll, and one for each action that can be done only once.
	titles := slices.Clone(t.Flags)
	for _, door := range t.Doors {
		if len(door.Toll) > 0 {
			titles = append(titles, "paid")
		}
	}
	for len(titles) < t.AllFlags {
		titles = append(titles, "done")
	}
	for _, title := range titles {
		t.flags = append(t.flags, t.unique("flag-", title))
	}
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
