// Package pddl writes an adventure as a classical planning task, whose plans are its wins. Start with [Export].
//
// It keeps to what optimal planners take: no numeric fluents and no conditional effects.
//
//   - An item of which there are never two is held or lies in a room. Any other is
//     counted, as is a level's counter. Numbers are the objects n0, n1 and so on.
//   - A flag is an atom. One that can be toggled has a value, n0 or n1, which an action flips.
//   - A container, and a character's bag, is a room that the player is never in.
//   - What follows a command is a series of actions that cost nothing, one for each
//     trigger. No command can be given until they have all had their turn.
//   - "N of" is written out as cases while those are few. A larger one is a derived
//     predicate, which fewer planners take.
package pddl

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/plan/task"
)

// An export is the two files in the making.
type export struct {
	*task.Task

	// What is counted, and how far.
	most                            []int // of each item at one time
	mostLoad, mostInBag, mostInRoom int   // or 0 if nothing depends on that total
	top                             int   // the greatest number
	toggled                         []bool

	// The names in PDDL.
	rooms, items, flags []string
	taken               map[string]int // how often each name has been asked for

	// What has been written so far, and what that needs declared.
	actions  strings.Builder
	axioms   strings.Builder
	derived  []string
	quorums  map[string]formula // the derived predicate for each large "N of", by its text
	sums     map[sum]bool
	series   [][]*task.Operator // the lists of followers
	who      task.Character     // the one who is played
	playable formula            // a command can be given
	hasCosts bool               // some actions are no commands, and cost nothing

	ctx     context.Context
	space   int64 // the bytes of text that may yet be written
	stopped error // once a budget has run out
}

// memoryPerByte is the memory that a byte of the export takes, as its text grows and is copied.
const memoryPerByte = 6

// spend counts text against the budgets, and reports whether the export may go on.
func (x *export) spend(bytes int) bool {
	x.space -= int64(bytes)
	if x.stopped == nil && x.space < 0 {
		x.stopped = engine.OverBudget("the export is too large for the memory budget; raise --max-memory")
	}
	x.stopped = cmp.Or(x.stopped, context.Cause(x.ctx))
	return x.stopped == nil
}

// Export returns the domain and the problem for winning a task.
// If ctx ends, or the text outgrows maxMemory, the error wraps [engine.ErrBudget] or is ctx's cause.
func Export(ctx context.Context, t *task.Task, maxMemory int64) (domain, problem string, err error) {
	x := &export{
		Task: t, taken: map[string]int{"room": 1, "item": 1}, quorums: map[string]formula{}, sums: map[sum]bool{},
		ctx: ctx, space: maxMemory / memoryPerByte,
	}
	if err := x.findBounds(); err != nil {
		return "", "", err
	}
	x.chooseNames()
	var goal formula
	x.forEachCharacter(func() { goal = and(x.playable, x.condition(x.Goal)) })
	// Optimal planners take only a list of literals for a goal. Any other is the condition of a last action.
	endsInAction := strings.Contains(goal.String(), "(or") || strings.Contains(goal.String(), here) || len(x.Cast) > 0
	x.hasCosts = endsInAction || len(x.Triggers) > 0
	x.forEachCharacter(func() {
		for i := 0; i < len(x.Operators) && x.spend(0); i++ {
			x.addCommand(x.Operators[i])
		}
		for series, triggers := range x.series {
			for i := 0; i < len(triggers) && x.spend(0); i++ {
				x.addTrigger(series, i)
			}
		}
		if endsInAction {
			a := x.newAction("win", "the level is won")
			a.need(x.playable, x.condition(x.Goal))
			a.add(atom("won"))
			a.write()
			goal = atom("won")
		}
	})
	x.who = max(0, x.Start.Playing())
	problem = x.problem(goal)
	if x.stopped != nil {
		return "", "", x.stopped
	}
	return x.domain(), problem, nil
}

func (x *export) chooseNames() {
	for _, item := range x.Level.Items {
		x.items = append(x.items, x.unique("item-", item.Name))
	}
	for place := range task.Room(x.Places()) {
		x.rooms = append(x.rooms, x.unique("room-", x.Level.PlaceName(place)))
	}
	for _, o := range x.Operators {
		if len(o.Followers) > 0 && x.seriesOf(o) < 0 {
			x.series = append(x.series, o.Followers)
		}
	}
	// The level's flags are followed by one for each toll, and one for each action that can be done only once.
	titles := make([]string, x.Won)
	copy(titles, x.Level.Flags)
	for _, o := range x.Rules {
		for _, flag := range o.Sets {
			if x.IsHidden(flag) && o.Origin.Kind == task.Door {
				titles[flag] = "paid"
			}
		}
	}
	for who, role := range x.Cast {
		titles[role.Playing] = "playing " + x.Level.Characters[who].Name
	}
	for _, title := range titles {
		x.flags = append(x.flags, x.unique("flag-", cmp.Or(title, "done")))
	}
}

// unique returns a name that PDDL can spell and that nothing else has.
func (x *export) unique(prefix, text string) string {
	words := strings.FieldsFunc(name.Key(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	base := strings.TrimSuffix(prefix+strings.Join(words, "-"), "-")
	x.taken[base]++
	if n := x.taken[base]; n > 1 {
		return base + "_" + strconv.Itoa(n) // no base has an underscore
	}
	return base
}
