package task

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// An Operator is one way to carry out a command. It applies if the player is in From, and Guard, Price, Fits and
// [Operator.First] all hold. Of the operators of one command, at most one applies in any state.
type Operator struct {
	// Command is, for a trigger, only a name.
	Command *adventure.Command
	Origin  Origin
	// From is the room that a door leaves, or else NoRoom.
	From Room
	// Checks has the conditions that it is under, each with its statement.
	Checks []Check
	// Price says that what it spends, takes or drops is there.
	Price *Formula
	// Effects has at most one for each variable, so their order makes no difference, but for those on [Anywhere].
	Effects []Effect
	// On is what sets off one of the author's triggers.
	On adventure.Trigger
	// isSent says that it is no go, even if it moves the player. A marker is no command, and sets nothing off.
	isSent, isMarker bool

	// The rest is derived from the above.

	// Guard is all the checks together, and Fits says that each bag and container can hold what it gains.
	Guard, Fits *Formula
	// Rooms has, in order, the rooms outside which it cannot apply. It is nil if they are not known.
	Rooms []Room
	// Followers has the triggers that follow it, in order. One that does not apply is left out. A trigger has none.
	Followers []*Operator
	Delta
	rivals *rivalry
	rank   int // among its rivals
}

// A Check is a condition of an operator. That of a toll or of `once` has no origin.
type Check struct {
	*Formula
	Origin Origin
}

// An Origin is one declared part of a level. The zero Origin is none.
type Origin struct {
	Kind Statement
	// Index counts within the design's list of doors, recipes and so on, or else is the room or the item that it is about.
	Index int
	// Place is where a Placement puts its item.
	Place Room
}

// A Statement is a kind of declaration.
type Statement int8

// The statements.
const (
	Door Statement = iota + 1
	Recipe
	Action
	EveryGo
	Lock
	TakeGuard
	DropGuard
	Placement
	Counter
	Capacity
	Start
	Goal
	Lose
	Container
	GiveGuard
	SwitchGuard
)

// An ItemCount is a number of one item.
type ItemCount struct {
	Item  Item
	Count int
}

// CountIn returns an item's count in a list, or 0.
func CountIn(list []ItemCount, item Item) int {
	for _, c := range list {
		if c.Item == item {
			return c.Count
		}
	}
	return 0
}

// Raise returns a list with at least n of an item. It does not change the list that it is given.
func Raise(list []ItemCount, item Item, n int) []ItemCount {
	if n <= CountIn(list, item) {
		return list
	}
	return append(slices.DeleteFunc(slices.Clone(list), func(c ItemCount) bool { return c.Item == item }), ItemCount{item, n})
}

// IsCarrying reports whether the operator is a take or a drop.
func (o *Operator) IsCarrying() bool {
	return o.Command.Verb == adventure.Take || o.Command.Verb == adventure.Drop
}

// Item returns what a take, a drop or a transfer carries.
func (o *Operator) Item() Item { return o.Command.Items[0] }

// IsWalk reports whether the operator does nothing but move the player. Triggers may still follow it.
func (o *Operator) IsWalk() bool { return o.To != NoRoom && len(o.Effects) == 1 }

// Net returns how much the operator adds to the count of an item in a place.
func (o *Operator) Net(place Room, item Item) int {
	for _, e := range o.Effects {
		if e.Op == Add && e.Var == CountOf(place, item) {
			return e.N
		}
	}
	return 0
}

// Own returns the operator's checks and its price: all that it asks for itself, but for its room and for space in the bag.
func (o *Operator) Own() *Formula { return And(o.Guard, o.Price) }

// Precondition returns all that must hold for the operator to apply in a room, or with NoRoom wherever the player is.
func (o *Operator) Precondition(room Room) *Formula {
	if room != NoRoom {
		return And(o.Guard, o.Price, o.Fits, o.First(room), Const(o.From == NoRoom || o.From == room)).In(room)
	}
	place := Always
	if o.From != NoRoom {
		place = IsAt(o.From)
	}
	return And(place, o.Guard, o.Price, o.Fits, o.First(NoRoom))
}

// noRooms is the Rooms of an operator that can never apply.
var noRooms = []Room{}

func (o *Operator) derive(t *Task) {
	guards := make([]*Formula, len(o.Checks))
	for i, check := range o.Checks {
		guards[i] = check.Formula
	}
	o.Guard = And(guards...)
	switch {
	case o.Guard == Never:
		o.Rooms = noRooms
	case o.From != NoRoom:
		o.Rooms = []Room{o.From}
	default:
		o.Rooms = o.Guard.Rooms()
	}
	o.deriveEffects(t)
}
