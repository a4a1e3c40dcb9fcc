package pddl

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/puzzle"
)

// An action is being put together. It is done in the room ?here.
type action struct {
	*task
	title, comment string
	room           adventure.Room // the only one in which it can be done, or NoRoom
	isCommand      bool
	numbers        []string // its parameters, besides the room
	needs, effects []formula
}

func (t *task) newAction(title, comment string, room adventure.Room) *action {
	return &action{task: t, title: title, comment: comment, room: room, needs: []formula{atom("at", here)}}
}

// newCommand returns an action that is one of the player's commands.
func (t *task) newCommand(cmd *adventure.Command, room adventure.Room) *action {
	a := t.newAction(cmd.String(), cmd.String(), room)
	if cmd.Verb == adventure.Act {
		a.title = "do " + a.title
	}
	if room != adventure.NoRoom {
		a.title += " from " + t.Rooms[room].Name
	}
	a.isCommand = true
	a.need(t.isReady(), not(t.cond(t.Lose)))
	return a
}

func (a *action) need(all ...formula)    { a.needs = append(a.needs, all...) }
func (a *action) add(effects ...formula) { a.effects = append(a.effects, effects...) }

// replace makes one atom false and another true. If they are the same, it stays true.
func (a *action) replace(old, now formula) { a.add(not(old), now) }

// A sum is a fixed relation between two numbers: the second is the first plus a step, and never below 0.
type sum struct {
	step    int
	ceiling int // if not 0, the second is never more than this
}

func (s sum) String() string {
	if s.step < 0 {
		return fmt.Sprintf("minus%d-down-to0", -s.step)
	}
	if s.ceiling > 0 {
		return fmt.Sprintf("plus%d-up-to%d", s.step, s.ceiling)
	}
	return "plus" + strconv.Itoa(s.step)
}

// update gives a count a new value. It returns the parameters for the old one and the new, which the caller must relate.
func (a *action) update(c count) (old, now string) {
	index := strconv.Itoa(len(a.numbers) / 2)
	old, now = "?old"+index, "?new"+index
	a.numbers = append(a.numbers, old, now)
	a.need(c.is(old))
	a.replace(c.is(old), c.is(now))
	return old, now
}

func (a *action) needSum(s sum, first, second string) {
	a.sums[s] = true
	a.need(atom(s.String(), first, second))
}

// increase adds to a count, and returns the parameter that is its new value.
func (a *action) increase(c count, by int) string {
	old, now := a.update(c)
	if by < 0 {
		a.needSum(sum{step: -by}, now, old)
	} else {
		a.needSum(sum{step: by}, old, now)
	}
	return now
}

// change adds to the items of one kind in a room, or in the bag.
func (a *action) change(room string, item adventure.Item, by int) {
	switch one := a.has(room, item, 1); {
	case by == 0 || by > 0 && a.isCounter(item) && a.most[item] == 0:
	case by > 0 && a.isCounter(item):
		old, now := a.update(a.countOf(room, item))
		a.needSum(sum{by, a.most[item]}, old, now)
	case a.isCounted(item):
		a.increase(a.countOf(room, item), by)
	case one.isFalse():
		a.need(one)
	case by > 0:
		a.add(one)
	default:
		a.need(one)
		a.add(not(one))
	}
}

// changeBag adds to the weight of the bag, and to the number of items in it.
func (a *action) changeBag(weight, items int) {
	if a.countsLoad && weight != 0 {
		a.need(atom("fits", a.increase(load, weight)))
	}
	if a.countsBag && items != 0 {
		a.increase(bagSize, items)
	}
}

func (a *action) changeStock(room string, items int) {
	if a.countsRoom {
		a.increase(stock(room), items)
	}
}

func (a *action) setFlag(flag adventure.Flag, to bool) {
	set, unset := a.isSet(flag), count{a.flags[flag]}.is(number(0))
	switch {
	case a.toggled[flag] && to:
		a.replace(unset, set)
	case a.toggled[flag]:
		a.replace(set, unset)
	case to:
		a.add(set)
	default:
		a.add(not(set))
	}
}

// tally yields each value in a list, in sorted order, with how often it is there.
func tally[T ~int32](list []T) iter.Seq2[T, int] {
	return func(yield func(T, int) bool) {
		counts := map[T]int{}
		for _, value := range list {
			counts[value]++
		}
		for _, value := range slices.Sorted(maps.Keys(counts)) {
			if !yield(value, counts[value]) {
				return
			}
		}
	}
}

// carryOut gives the action a rule's conditions and effects.
func (a *action) carryOut(r *adventure.Rule) {
	a.need(a.checks(r.If), a.affords(r))
	gained := 0
	for item := range tally(slices.Concat(r.Spends, r.Gives)) {
		net := puzzle.Net(r, item)
		if r.Drains {
			old, now := a.update(a.countOf(bag, item))
			a.needSum(sum{step: net}, old, now)
			continue
		}
		a.change(bag, item, net)
		if !a.isCounter(item) {
			gained += net
		}
	}
	a.changeBag(puzzle.Growth(a.Level, r), gained)
	puts := map[adventure.Room][]adventure.Item{}
	for _, put := range r.Puts {
		puts[put.Room] = append(puts[put.Room], put.Item)
	}
	for _, room := range slices.Sorted(maps.Keys(puts)) {
		for item, n := range tally(puts[room]) {
			a.change(a.rooms[room], item, n)
		}
		a.changeStock(a.rooms[room], len(puts[room]))
	}
	for flag := range tally(slices.Concat(r.Sets, r.Clears)) {
		a.setFlag(flag, !slices.Contains(r.Clears, flag))
	}
	for _, flag := range r.Toggles {
		old, now := a.update(count{a.flags[flag]})
		a.need(atom("flip", old, now))
	}
	if r.Goes != adventure.NoRoom {
		a.replace(atom("at", here), atom("at", a.rooms[r.Goes]))
		if len(a.AfterGo) > 0 {
			a.replace(a.isReady(), a.turnOf(0))
		}
	}
}

// write adds the action to the domain, unless it can never be done or does nothing.
func (a *action) write() {
	needs := a.spellOut(and(a.needs...))
	if needs.isFalse() || len(a.effects) == 0 {
		return
	}
	if a.hasCosts && a.isCommand {
		a.add(atom("increase (total-cost) 1"))
	}
	var parameters []string
	for _, n := range a.numbers {
		parameters = append(parameters, n+" - num")
	}
	body := fmt.Sprintf("    :precondition %s\n    :effect %s", needs, and(a.effects...))
	if a.room != adventure.NoRoom {
		body = strings.ReplaceAll(body, here, a.rooms[a.room])
	} else {
		parameters = slices.Insert(parameters, 0, here+" - room")
	}
	a.hasOr = a.hasOr || needs.hasOr()
	written, _ := fmt.Fprintf(&a.actions, "  ; %s\n  (:action %s\n    :parameters (%s)\n%s)\n",
		comment(a.comment), a.unique("", a.title), strings.Join(parameters, " "), body)
	a.spend(written)
}

func (t *task) addCommands() {
	for item := range adventure.Item(len(t.Items)) {
		if !t.spend(0) {
			return
		}
		if !t.isCounter(item) {
			t.addCarry(t.Take(item), t.Items[item].Take, 1)
			t.addCarry(t.Drop(item), t.Items[item].Drop, -1)
		}
	}
	type commandIn struct {
		command *adventure.Command
		room    adventure.Room
	}
	earlier := map[commandIn]*rivals{}
	for _, r := range t.Rules {
		if !t.spend(0) {
			return
		}
		key := commandIn{r.Command, r.From}
		if earlier[key] == nil {
			earlier[key] = &rivals{in: map[adventure.Room][]int{}}
		}
		t.addRule(r, earlier[key].add(r))
	}
}

// addCarry adds a take, or with by = -1 a drop.
func (t *task) addCarry(cmd *adventure.Command, guards []adventure.Check, by int) {
	a, item := t.newCommand(cmd, adventure.NoRoom), cmd.Items[0]
	a.need(a.checks(guards))
	a.change(bag, item, by)
	a.change(here, item, -by)
	a.changeBag(by*t.Weight(item), by)
	a.changeStock(here, -by)
	a.write()
}

// addRule adds a rule, which is used only if none of the earlier ones for its command is.
func (t *task) addRule(r *adventure.Rule, earlier []*adventure.Rule) {
	a := t.newCommand(r.Command, r.From)
	a.carryOut(r)
	own := and(a.needs...)
	for _, rival := range earlier {
		isUsed := t.allows(rival)
		if r.Command.Verb == adventure.Combine {
			isUsed = t.checks(rival.If)
		}
		a.need(not(isUsed.given(own)))
	}
	a.write()
}

// addAfterGo adds two actions for each rule that follows every go: one carries it out, and one passes it over.
func (t *task) addAfterGo() {
	for i := 0; i < len(t.AfterGo) && t.spend(0); i++ {
		title := fmt.Sprint("every go ", i+1)
		apply := t.newAction(title, title, adventure.NoRoom)
		apply.carryOut(t.AfterGo[i])
		skip := t.newAction("skip "+title, title+" does not apply", adventure.NoRoom)
		skip.need(not(t.allows(t.AfterGo[i])))
		for _, a := range []*action{apply, skip} {
			a.need(t.turnOf(i))
			a.replace(t.turnOf(i), t.turnOf(i+1))
			a.write()
		}
	}
}
