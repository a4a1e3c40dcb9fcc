// Package task is an adventure level as a planning task: variables, operators with preconditions and effects, a start
// and a goal. Every search, analysis and export works on a task, and only [Compile] reads the engine's rules.
//
// Latch keeps two models of the rules on purpose. The engine is the plain reference, which words refusals and replays
// every answer. A task says the same in a form that is fit for reasoning: negations stand only on tests, amounts are
// counted, takes and drops are operators like any other, and the precedence among the rules of one command is a formula.
// A property test holds the two together, state by state.
//
// A question of the form "what if" is a function from a task to a task: see [Task.Transform].
//
// The design follows that of Fast Downward (Helmert, "The Fast Downward Planning System", JAIR 26, 2006).
package task

import (
	"iter"
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// Rooms, items and flags are numbered as in the level.
type (
	Room = adventure.Room
	Item = adventure.Item
	Flag = adventure.Flag
)

// Places that are not rooms.
const (
	NoRoom    = adventure.NoRoom
	Inventory = adventure.Inventory // counters are there too
	Here      = adventure.Here
)

// Unlimited is a capacity, a maximum or a supply that has no bound.
const Unlimited = adventure.Unlimited

// A Task never changes once it has been made, and may be shared.
//
// Play ends in the first state in which Lose or Goal holds, and is lost if both do.
type Task struct {
	// Level is for names and commands. Its rules are not for reading, and a transformed task no longer has them.
	Level *adventure.Level

	Rooms int
	Items []ItemType
	// Flags counts the level's own flags, those for tolls, for what can be done once and for who is played, Won, and any that a transformation adds.
	Flags int
	// Won is the flag that the author's `won` reads. No operator sets it, except after [Task.PlayOn].
	Won      Flag
	Capacity int // of the largest bag
	// Containers has the capacity of each, and Cast the characters, if the level has any.
	Containers []int
	Cast       []Role

	// Operators has those of one command in the order in which they are tried. Takes and drops come last.
	Operators []*Operator
	// Triggers has all that follow operators, in order. Without the feature Followers, all follow each that moves the player.
	Triggers   []*Operator
	Start      *State
	Goal, Lose *Formula
	// Fair says of a state that is lost that the player is told of it, so that the way there is no trap.
	Fair *Formula
	// Losses has the alternatives of the level's own lose condition, each with its statement. It is only for wording.
	Losses []Check

	// The rest is derived from the above.

	Features Features
	// Rules has the operators that are neither takes nor drops. Takes and Drops are by item, and nil for a counter.
	Rules, Takes, Drops []*Operator
	byRoom              [][]*Operator          // the rules that can apply in only some rooms
	anywhere            []*Operator            // the other rules
	leaders             map[rivalKey]*Operator // the first of each command's
}

// An ItemType is what a task knows of one kind of item.
type ItemType struct {
	Weight int
	// IsCounter marks a number that is spent, given and read like an item in the inventory, but is in no place.
	IsCounter bool
	// Max is the count past which gains are lost.
	Max int
	// Cap, if set, is the counter to whose value a trigger cuts this one.
	Cap *Item
}

// All yields the operators, and then the triggers.
func (t *Task) All() iter.Seq[*Operator] {
	return func(yield func(*Operator) bool) {
		for _, list := range [][]*Operator{t.Operators, t.Triggers} {
			for _, o := range list {
				if !yield(o) {
					return
				}
			}
		}
	}
}

// Tests yields each test of the goal, of not losing, fairly or at all, and of the operators' and triggers' own conditions.
func (t *Task) Tests() iter.Seq[*Formula] {
	return func(yield func(*Formula) bool) {
		if !t.Goal.walk(yield) || !t.Lose.Not().walk(yield) || !t.Fair.Not().walk(yield) {
			return
		}
		for o := range t.All() {
			if !o.Guard.walk(yield) || !o.IsCarrying() && !o.Price.walk(yield) {
				return
			}
		}
	}
}

// Counters yields the items that are counters.
func (t *Task) Counters() iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for i, item := range t.Items {
			if item.IsCounter && !yield(Item(i)) {
				return
			}
		}
	}
}

// IsHidden reports whether a flag is none of the author's.
func (t *Task) IsHidden(flag Flag) bool { return int(flag) >= len(t.Level.Flags) }

// derive works out all that follows from the fields that a compiler or a transformation fills in.
func (t *Task) derive() *Task {
	t.Rules, t.Takes, t.Drops = nil, make([]*Operator, len(t.Items)), make([]*Operator, len(t.Items))
	t.byRoom, t.anywhere = make([][]*Operator, t.Rooms), nil
	for o := range t.All() {
		o.derive(t)
	}
	for _, o := range t.Operators {
		o.Followers = t.followersOf(o)
		switch o.Command.Verb {
		case adventure.Take:
			t.Takes[o.Item()] = o
		case adventure.Drop:
			t.Drops[o.Item()] = o
		default:
			t.addRule(o)
		}
	}
	t.Operators = slices.Concat(t.Rules, slices.DeleteFunc(t.Operators, func(o *Operator) bool { return !o.IsCarrying() }))
	t.leaders = rankRivals(t.Rules)
	t.Features = t.findFeatures()
	return t
}

func (t *Task) addRule(o *Operator) {
	t.Rules = append(t.Rules, o)
	if o.Rooms == nil {
		t.anywhere = append(t.anywhere, o)
	}
	for _, room := range o.Rooms {
		t.byRoom[room] = append(t.byRoom[room], o)
	}
}
