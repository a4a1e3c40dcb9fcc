package puzzle

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// Never is the stage of what cannot be reached.
const Never = -1

// A Reach says in which stage, from 0, each thing could first be had if nothing
// were ever used up and the bag had no limit. What it cannot reach, no player can.
// A stage ends when nothing more can be done without passing another lock.
type Reach struct {
	Rooms, Items, Flags []int
	// Rules has the stage of each of the level's rules.
	Rules []int
	// Entry has the rule by which each room is first entered, or nil.
	Entry []*adventure.Rule
	// Stages counts them.
	Stages int

	State   *adventure.State
	cleared []bool
	put     []adventure.Put // what rules within reach put in rooms
}

// ReachFrom works out the stages from a state.
func ReachFrom(s *adventure.State) *Reach {
	l := s.Level()
	never := func(n int) []int { return slices.Repeat([]int{Never}, n) }
	r := &Reach{
		Rooms: never(len(l.Rooms)), Items: never(len(l.Items)), Flags: never(l.AllFlags), Rules: never(len(l.Rules)),
		Entry: make([]*adventure.Rule, len(l.Rooms)), State: s, cleared: make([]bool, l.AllFlags),
	}
	for item := range s.Items(adventure.Inventory) {
		r.Items[item] = 0
	}
	for counter := range Counters(l) {
		if s.Count(adventure.Inventory, counter) > 0 {
			r.Items[counter] = 0
		}
	}
	for flag := range adventure.Flag(l.AllFlags) {
		r.cleared[flag] = !s.IsSet(flag)
		if s.IsSet(flag) {
			r.Flags[flag] = 0
		}
	}
	w := &widening{Reach: r, triggers: slices.Clone(l.AfterGo)}
	for i := range l.Rules {
		w.rules = append(w.rules, i)
	}
	w.enter(s.At(), nil)
	for {
		for w.pass(false) {
		}
		r.Stages++
		if !w.pass(true) {
			return r
		}
	}
}

type widening struct {
	*Reach
	rules []int            // those not used yet
	items []adventure.Item // those in rooms that have been reached, but not taken yet
	// triggers has the rules that follow every go, and have not been used yet.
	triggers []*adventure.Rule
}

func (w *widening) enter(room adventure.Room, by *adventure.Rule) {
	if room != adventure.NoRoom && w.Rooms[room] == Never {
		w.Rooms[room], w.Entry[room] = w.Stages, by
		for item := range w.State.Items(room) {
			w.items = append(w.items, item)
		}
		for _, put := range w.put {
			if put.Room == room {
				w.items = append(w.items, put.Item)
			}
		}
	}
}

func (w *widening) gain(stages []int, i int) {
	if stages[i] == Never {
		stages[i] = w.Stages
	}
}

// pass does what can be done now, and reports whether that was anything. It goes through locks into new rooms, or does all the rest.
func (w *widening) pass(locks bool) bool {
	l := w.State.Level()
	before := len(w.items)
	w.items = slices.DeleteFunc(w.items, func(item adventure.Item) bool {
		can := w.Blocker(l.Items[item].Take) == nil
		if can {
			w.gain(w.Items, int(item))
		}
		return can
	})
	done := len(w.items) < before
	w.triggers = slices.DeleteFunc(w.triggers, func(rule *adventure.Rule) bool {
		if !w.Allows(rule) {
			return false
		}
		w.use(rule)
		done = true
		return true
	})
	var ready []*adventure.Rule
	w.rules = slices.DeleteFunc(w.rules, func(i int) bool {
		rule := l.Rules[i]
		isLock := rule.Goes != adventure.NoRoom && w.Rooms[rule.Goes] == Never && len(rule.If)+len(rule.Spends) > 0
		if locks != isLock || !w.Allows(rule) {
			return false
		}
		w.Rules[i], done = w.Stages, true
		if locks {
			ready = append(ready, rule) // so that one lock does not lead on to the next
		} else {
			w.use(rule)
		}
		return true
	})
	for _, rule := range ready {
		w.use(rule)
	}
	return done
}

func (w *widening) use(rule *adventure.Rule) {
	w.enter(rule.Goes, rule)
	for _, item := range rule.Gives {
		w.gain(w.Items, int(item))
	}
	for _, put := range rule.Puts {
		w.put = append(w.put, put)
		if w.Rooms[put.Room] != Never {
			w.items = append(w.items, put.Item)
		}
	}
	for _, flag := range slices.Concat(rule.Sets, rule.Toggles) {
		w.gain(w.Flags, int(flag))
	}
	for _, flag := range slices.Concat(rule.Clears, rule.Toggles) {
		w.cleared[flag] = true
	}
}

// Allows reports whether a rule is within reach.
func (r *Reach) Allows(rule *adventure.Rule) bool {
	return (rule.From == adventure.NoRoom || r.Rooms[rule.From] != Never) && r.Blocker(rule.If) == nil &&
		!slices.ContainsFunc(rule.Spends, func(item adventure.Item) bool { return r.Items[item] == Never })
}

// Blocker returns a test that keeps one of some checks out of reach, or nil.
func (r *Reach) Blocker(checks []adventure.Check) *adventure.Cond {
	for i := range checks {
		if test := r.blocker(&checks[i].Cond, true); test != nil {
			return test
		}
	}
	return nil
}

func (r *Reach) blocker(c *adventure.Cond, wanted bool) *adventure.Cond {
	possible := true
	switch quorum, isJoint := Quorum(*c, wanted); {
	case c.Op == adventure.Not:
		test := r.blocker(&c.Args[0], !wanted)
		if test == &c.Args[0] {
			return c
		}
		return test
	case isJoint:
		first := c
		for i := range slices.Backward(c.Args) {
			if test := r.blocker(&c.Args[i], wanted); test != nil {
				first = test
			} else {
				quorum--
			}
		}
		if quorum <= 0 {
			return nil
		}
		return first
	case c.Op == adventure.IsSet:
		possible = wanted && r.Flags[c.Flag] != Never || !wanted && r.cleared[c.Flag]
	case !wanted:
	case c.Op == adventure.At:
		possible = r.Rooms[c.Place] != Never
	case c.Op == adventure.Has && c.Place == adventure.Inventory:
		possible = r.Items[c.Item] != Never
	case c.Op == adventure.Has && c.Place != adventure.Here:
		possible = r.State.Meets(c) || r.Items[c.Item] != Never && r.Rooms[c.Place] != Never ||
			slices.Contains(r.put, adventure.Put{Item: c.Item, Room: c.Place})
	}
	if possible {
		return nil
	}
	return c
}

// Exists reports whether an item is anywhere in a state, or any rule makes it.
func Exists(s *adventure.State) []bool {
	l := s.Level()
	exists := make([]bool, len(l.Items))
	for _, stock := range PositionOf(s).Stock() {
		exists[stock.Item] = true
	}
	for item := range exists {
		exists[item] = exists[item] || len(l.Makers(adventure.Item(item))) > 0
	}
	return exists
}
