package explain

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
)

// findings is what the solver could tell about a level in its time.
type findings struct {
	known, winnable bool
	shortest        int // or -1 if unknown
	needs           []string
	needsKnown      bool
	traps           []string // see trapTitle
	trapsKnown      bool     // there are no others
}

const mostTraps = 200

// find takes the questions in order of what a designer most wants to know, each with a share of the time that is left.
func find(ctx context.Context, s *adventure.State, limits budget.Limits) (f findings) {
	l, a := s.Level(), NewAsker(ctx, limits, s)
	win, err := a.Solver.From(s).Any(a.Budget)
	f.known, f.winnable, f.shortest = err == nil, win.Winnable, -1
	if !f.winnable {
		return f
	}
	safety, err := a.Solver.Traps(a.Budget.Share(0.4), solver.TrapOptions{Most: mostTraps, Thorough: true, ByRule: true})
	f.trapsKnown = err == nil && safety.Complete
	for _, trap := range safety.Traps {
		f.traps = append(f.traps, trapTitle(s, trap))
	}
	needs, err := a.Sharing(0.6).Needs(s)
	f.needs, f.needsKnown = Names(l, needs.Items), err == nil
	if best, err := a.Solver.From(s).Shortest(a.Budget.Share(0.7)); err == nil {
		f.shortest = len(best.Commands)
	}
	return f
}

// trapTitle names a trap so that it can be told in another version of the level. An action or a recipe may be fatal in any room.
func trapTitle(start *adventure.State, trap solver.Trap) string {
	if verb := trap.Last().Verb; verb == adventure.Act || verb == adventure.Combine {
		return trap.Last().String()
	}
	return trap.Last().String() + " in " + start.Level().RoomTitle(trap.Room)
}

// Compare says what the difference between two levels does to the puzzle, a finding to a line.
func Compare(ctx context.Context, from, to *adventure.State, limits budget.Limits) (lines []string) {
	if sameRules(from.Level(), to.Level()) {
		return nil
	}
	var a, b findings
	var both sync.WaitGroup
	limits.MaxMemory /= 2
	both.Go(func() { a = find(ctx, from, limits) })
	b = find(ctx, to, limits)
	both.Wait()
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	list := func(title string, these, those []string) {
		only := slices.DeleteFunc(slices.Clone(these), func(s string) bool {
			return slices.ContainsFunc(those, func(t string) bool { return name.Key(s) == name.Key(t) })
		})
		if len(only) > 6 {
			only = append(only[:5], prose.Number(len(only)-5)+" more")
		}
		if len(only) > 0 {
			say("%s: %s", title, prose.And(only))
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
		say("%s", NewAsker(ctx, limits, to).Why(to).Text)
	}
	if a.needsKnown && b.needsKnown {
		list("now needed", b.needs, a.needs)
		list("no longer needed", a.needs, b.needs)
	}
	if a.trapsKnown && b.winnable {
		list("new traps", b.traps, a.traps)
	}
	if b.trapsKnown && a.winnable {
		list("traps gone", a.traps, b.traps)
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

// sameRules reports whether two levels are one, however they were worded and ordered.
func sameRules(a, b *adventure.Level) bool { return slices.Equal(statements(a), statements(b)) }

func statements(l *adventure.Level) []string {
	items := func(list []adventure.Item) string { return engine.Sorted(Names(l, list)...).String() }
	flags := func(list []adventure.Flag) (names []string) {
		for _, flag := range list {
			names = append(names, l.Describe(adventure.Cond{Op: adventure.IsSet, Flag: flag}))
		}
		return engine.Sorted(names...).List()
	}
	checks := func(list []adventure.Check) (texts []string) {
		for _, check := range list {
			texts = append(texts, l.Describe(expanded(check.Cond)))
		}
		return engine.Sorted(texts...).List()
	}
	room := func(r adventure.Room) string {
		if r == adventure.NoRoom {
			return ""
		}
		return l.Rooms[r].Name
	}
	var all []string
	add := func(parts ...any) { all = append(all, name.Key(fmt.Sprintf("%q", parts))) }
	add(strconv.Itoa(l.Capacity), room(l.Design.Start), items(l.Holding), flags(l.Set))
	add(l.Describe(expanded(l.Goal)), l.Describe(expanded(l.Lose)))
	for _, r := range l.Rooms {
		add(r.Name, items(r.Items))
	}
	for i, item := range l.Items {
		if item.Counter != nil {
			add(item.Name, fmt.Sprint(*item.Counter))
		} else if weight := l.Weight(adventure.Item(i)); len(item.Take)+len(item.Drop) > 0 || weight != 1 {
			add(item.Name, checks(item.Take), checks(item.Drop), strconv.Itoa(weight))
		}
	}
	rank := map[string]int{}
	for _, r := range slices.Concat(l.Rules, l.AfterGo) {
		command := r.Command.String() + " " + room(r.From)
		rank[command]++
		var puts []string
		for _, put := range r.Puts {
			puts = append(puts, l.Items[put.Item].Name+" in "+room(put.Room))
		}
		add(command, strconv.Itoa(rank[command]), checks(r.If), items(r.Spends), items(r.Gives),
			flags(r.Sets), flags(r.Clears), flags(r.Toggles), engine.Sorted(puts...).List(), room(r.Goes))
	}
	slices.Sort(all)
	return all
}

// expanded returns a condition with each defined name replaced by what it stands for.
func expanded(c adventure.Cond) adventure.Cond {
	if c.Name != "" {
		return expanded(c.Args[0])
	}
	c.Args = slices.Clone(c.Args)
	for i, arg := range c.Args {
		c.Args[i] = expanded(arg)
	}
	return c
}
