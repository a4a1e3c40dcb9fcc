package pddl

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/solver/puzzle"
)

// An action is being put together. It is done in the room ?here.
type action struct {
	*task
	title          string
	numbers        []string
	needs, effects []formula
}

func (t *task) newAction(title string) *action {
	return &action{task: t, title: title, needs: []formula{atom("at", "?here"), not(t.cond(t.Lose, "?here"))}}
}

func (a *action) checks(checks []adventure.Check) formula {
	all := make([]formula, len(checks))
	for i, check := range checks {
		all[i] = a.cond(check.Cond, "?here")
	}
	return and(all...)
}

// count adds to a counter, and returns the parameter that is its new value.
func (a *action) count(by int, counter ...string) string {
	old, now := "?old"+strconv.Itoa(len(a.numbers)/2), "?new"+strconv.Itoa(len(a.numbers)/2)
	low, high := old, now
	if by < 0 {
		low, high, by = now, old, -by
	}
	a.steps[by], a.numbers = true, append(a.numbers, old, now)
	before := atom(append(counter, old)...)
	a.needs = append(a.needs, before, atom("plus"+strconv.Itoa(by), low, high))
	a.effects = append(a.effects, not(before), atom(append(counter, now)...))
	return now
}

// change adds to the items in a room, or with "" in the bag.
func (a *action) change(room string, item adventure.Item, by int) {
	switch one := a.has(room, item, 1); {
	case by == 0:
	case a.most[item] > 1:
		a.count(by, a.counter(room, item)...)
	case one.isFalse():
		a.needs = append(a.needs, one)
	case by > 0:
		a.effects = append(a.effects, one)
	default:
		a.needs, a.effects = append(a.needs, one), append(a.effects, not(one))
	}
}

func (a *action) load(by int) {
	if a.loads && by != 0 {
		now := a.count(by, "load")
		a.needs = append(a.needs, atom("fits", now))
	}
}

// write adds the action to the domain. If it can be done in one room only, that takes the place of ?here.
func (a *action) write(command string, costs bool, room ...string) {
	needs := and(a.needs...)
	if needs.isFalse() || len(a.effects) == 0 {
		return
	}
	if costs {
		a.effects = append(a.effects, atom("increase (total-cost) 1"))
	}
	var parameters []string
	for _, n := range a.numbers {
		parameters = append(parameters, n+" - num")
	}
	body := fmt.Sprintf("    :precondition %s\n    :effect %s", needs, and(a.effects...))
	if len(room) > 0 {
		body = strings.ReplaceAll(body, "?here", room[0])
	} else {
		parameters = slices.Insert(parameters, 0, "?here - room")
	}
	a.hasOr = a.hasOr || needs.hasOr()
	written, _ := fmt.Fprintf(&a.actions, "  ; %s\n  (:action %s\n    :parameters (%s)\n%s)\n",
		comment(command), a.unique("", a.title), strings.Join(parameters, " "), body)
	a.spend(written)
}

func (t *task) addActions(costs bool) {
	for item := range adventure.Item(len(t.Items)) {
		if !t.spend(0) {
			return
		}
		t.carry(t.Take(item), t.Items[item].Take, 1, costs)
		t.carry(t.Drop(item), t.Items[item].Drop, -1, costs)
	}
	earlier := map[*adventure.Command]*rivals{}
	for _, r := range t.Rules {
		if !t.spend(0) {
			return
		}
		if r.Command.Verb == adventure.Go {
			t.addRule(r, nil, costs)
			continue
		}
		if earlier[r.Command] == nil {
			earlier[r.Command] = &rivals{in: map[adventure.Room][]int{}}
		}
		t.addRule(r, earlier[r.Command].add(r), costs)
	}
}

func (t *task) carry(cmd *adventure.Command, guards []adventure.Check, by int, costs bool) {
	a := t.newAction(cmd.String())
	a.needs = append(a.needs, a.checks(guards))
	a.change("", cmd.Items[0], by)
	a.change("?here", cmd.Items[0], -by)
	if a.load(by); t.stocks {
		a.count(-by, "stock", "?here")
	}
	a.write(cmd.String(), costs)
}

// affords says that what a rule spends is held.
func (t *task) affords(r *adventure.Rule) formula {
	var all []formula
	counts := map[adventure.Item]int{}
	for _, item := range r.Spends {
		counts[item]++
	}
	for _, item := range slices.Sorted(maps.Keys(counts)) {
		all = append(all, t.has("", item, counts[item]))
	}
	return and(all...)
}

func (t *task) addRule(r *adventure.Rule, earlier []*adventure.Rule, costs bool) {
	a := t.newAction(r.Command.String())
	if r.Command.Verb == adventure.Act {
		a.title = "do " + a.title
	}
	a.needs = append(a.needs, a.checks(r.If), t.affords(r))
	for _, rival := range earlier {
		wins := a.checks(rival.If)
		if r.Command.Verb == adventure.Act {
			wins = and(wins, t.affords(rival))
			if t.loads {
				wins = and(wins, not(t.atLeast(t.Capacity+1+len(rival.Spends)-len(rival.Gives), "load")))
			}
		}
		a.needs = append(a.needs, not(wins))
	}
	for _, item := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Spends, r.Gives)))) {
		a.change("", item, puzzle.Net(r, item))
	}
	a.load(len(r.Gives) - len(r.Spends))
	for _, flag := range slices.Concat(r.Sets, r.Clears) {
		if set := atom(t.flags[flag]); slices.Contains(r.Clears, flag) {
			a.effects = append(a.effects, not(set))
		} else if a.effects = append(a.effects, set); r.Command.Verb == adventure.Go {
			a.needs = append(a.needs, not(set)) // a toll is paid once
		}
	}
	if r.Goes != adventure.NoRoom {
		a.effects = append(a.effects, not(atom("at", "?here")), atom("at", t.rooms[r.Goes]))
	}
	if r.From == adventure.NoRoom {
		a.write(r.Command.String(), costs)
		return
	}
	a.title += " from " + t.Rooms[r.From].Name
	a.write(r.Command.String(), costs, t.rooms[r.From])
}
