package explain

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// findings is what the solver could tell about a level in its time.
type findings struct {
	known, winnable bool
	shortest        int // or -1 if unknown
	needs           []string
	needsKnown      bool
	level           *adventure.Level
	causes          []Cause
	trapsKnown      bool // there are no others
}

const mostCausesCompared = 40

// find takes the questions in order of what a designer most wants to know, each with a share of the time that is left.
func find(b *budget.Budget, x *solver.Solver) (f findings) {
	l := x.Task().Level
	win, err := x.Any(b)
	f.known, f.winnable, f.shortest = err == nil, win.Winnable, -1
	if !f.winnable {
		return f
	}
	survey, err := Causes(b.Share(0.75), x, solver.TrapOptions{Most: mostTraps, Thorough: true}, nil)
	f.causes, f.level, f.trapsKnown = survey.Causes, l, err == nil && survey.Complete
	needs, err := Needs(b.Share(0.8), x)
	f.needs, f.needsKnown = Names(l, needs.Items), err == nil
	if best, err := x.Shortest(b.Share(0.7)); err == nil {
		f.shortest = len(best.Commands)
	}
	return f
}

// causesNotIn names each cause that has a fatal command which another version of the level lacks.
// Causes are matched by their commands, since their words may change with an edit that leaves them open.
func (f findings) causesNotIn(other findings) (titles []string) {
	known := map[string]bool{}
	for _, c := range other.causes {
		for _, fatal := range c.Fatal {
			known[fatalKey(other.level, fatal.Trap)] = true
		}
	}
	for _, c := range f.causes {
		only := Cause{Fatal: slices.DeleteFunc(slices.Clone(c.Fatal), func(fatal FatalCommand) bool { return known[fatalKey(f.level, fatal.Trap)] })}
		if len(only.Fatal) > 0 {
			titles = append(titles, c.Title+" ("+only.Commands(f.level)+")")
		}
	}
	return titles
}

// fatalKey names a trap so that it can be told in another version of the level. An action or a recipe may be fatal in any room.
func fatalKey(l *adventure.Level, trap solver.Trap) string {
	if verb := trap.Last().Verb; verb == adventure.Act || verb == adventure.Combine {
		return name.Key(trap.Last().String())
	}
	return name.Key(trap.Last().String() + " in " + l.RoomTitle(trap.Room))
}

// Compare says what the difference between two levels does to the puzzle, a finding to a line.
func Compare(ctx context.Context, from, to *solver.Solver, limits budget.Limits) (lines []string) {
	if slices.Equal(normalForm(from.Task()), normalForm(to.Task())) {
		return nil
	}
	var a, b findings
	var both sync.WaitGroup
	limits.MaxMemory /= 2
	both.Go(func() { a = find(budget.New(ctx, limits), from) })
	b = find(budget.New(ctx, limits), to)
	both.Wait()
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	list := func(title string, these, those []string) {
		only := slices.DeleteFunc(slices.Clone(these), func(s string) bool {
			return slices.ContainsFunc(those, func(t string) bool { return name.Key(s) == name.Key(t) })
		})
		if len(only) > 0 {
			say("%s: %s", title, prose.And(prose.Few(only, 6)))
		}
	}
	each := func(title string, causes []string) {
		for _, cause := range prose.Few(causes, mostCausesCompared) {
			say("%s: %s", title, cause)
		}
	}
	if a.winnable && b.winnable && min(a.shortest, b.shortest) < 0 { // a length on one side alone would look like a change
		a.shortest, b.shortest = -1, -1
	}
	if a.verdict() != b.verdict() {
		say("%s → %s", a.verdict(), b.verdict())
	} else {
		say("%s in both", a.verdict())
	}
	if a.winnable && b.known && !b.winnable {
		say("%s", reason.Find(budget.New(ctx, limits), to, nil).Text)
	}
	if a.needsKnown && b.needsKnown {
		list("now needed", b.needs, a.needs)
		list("no longer needed", a.needs, b.needs)
	}
	if a.trapsKnown && b.winnable {
		each("new trap", b.causesNotIn(a))
	}
	if b.trapsKnown && a.winnable {
		each("trap gone", a.causesNotIn(b))
	}
	if a.winnable && b.winnable && !(a.trapsKnown && b.trapsKnown) {
		say("not all traps could be compared in the time; --timeout gives more")
	}
	return lines
}

func (f findings) verdict() string {
	switch {
	case !f.known:
		return "unknown"
	case !f.winnable:
		return "unwinnable"
	case f.shortest < 0:
		return "winnable"
	}
	return "winnable in " + prose.Count(f.shortest, "command")
}

// normalForm returns texts that are the same for two tasks only if they are one level, however it was worded and ordered.
func normalForm(t *task.Task) (all []string) {
	add := func(parts ...string) { all = append(all, name.Key(fmt.Sprintf("%q", parts))) }
	describe := func(f *task.Formula) string {
		var texts []string
		for _, part := range f.Rewrite((*task.Formula).Unworded).Conjuncts() {
			texts = append(texts, t.Describe(part))
		}
		return fmt.Sprintf("%q", slices.Sorted(slices.Values(texts)))
	}
	value := func(v task.Var, n int) string {
		if v.Kind == task.Count && v.Place < 0 { // a place that is no room has the same number in every task
			return fmt.Sprint(v.Place, " ", t.Level.Items[v.Item].Name, " ", n)
		}
		return fmt.Sprint(t.Describe(task.Test{Var: v, N: 1}.Formula()), " ", n)
	}
	add(strconv.Itoa(t.Capacity), t.Level.Rooms[t.Start.At].Name, describe(t.Goal), describe(t.Lose))
	for _, room := range t.Level.Rooms {
		add(room.Name)
	}
	for i, item := range t.Items {
		add(value(task.CountOf(task.Inventory, task.Item(i)), int(t.Start.Held[i])), fmt.Sprint(item))
	}
	for _, stock := range t.Start.Lying {
		add(value(task.CountOf(stock.Room, stock.Item), int(stock.Count)))
	}
	for flag := range t.Start.Flags.All() {
		add(describe(task.FlagIs(flag, true)))
	}
	rank := map[string]int{}
	for o := range t.All() {
		command, effects := o.Command.String(), []string{}
		if o.From != task.NoRoom {
			command += " " + t.Level.Rooms[o.From].Name
		}
		for _, e := range o.Effects {
			effects = append(effects, fmt.Sprint(e.Op, " ", value(e.Var, e.N)))
		}
		rank[command]++
		slices.Sort(effects)
		add(append(effects, command, strconv.Itoa(rank[command]), describe(o.Own()))...)
	}
	slices.Sort(all)
	return all
}
