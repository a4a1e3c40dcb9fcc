// Package adventure is the lock-and-key game: rooms, keys, a bag of limited
// size, and recipes.
//
// A [Design] is a level as its author declared it. [NewLevel] brings its doors,
// recipes and actions down to one form, the [Rule], which play, the solver, the
// charts and the PDDL export all read. [Level.Start] gives a [State] to play.
package adventure

import "slices"

// A Room, an Item and a Flag are indexes into a [Design]'s lists.
type (
	Room int32
	Item int32
	Flag int32
)

// Places that are not rooms.
const (
	NoRoom    Room = -1 // in a rule: from any room, or going to none
	Inventory Room = -2 // in a condition: what the player holds
	Here      Room = -3 // in a condition: the room where the player is
)

// Unlimited is the capacity of a bag that has no limit.
const Unlimited = 1 << 30

// MaxNumber is the limit on a counter, and on the weight of what is held. A command that would pass it is an error.
const MaxNumber = 1_000_000_000

// A Design is a level as declared.
type Design struct {
	Rooms    []RoomDesign
	Items    []ItemDesign
	Flags    []string
	Doors    []Door
	Recipes  []Recipe
	Actions  []Action
	Capacity int
	Start    Room
	Holding  []Item // the inventory at the start
	Set      []Flag // the flags that are true at the start
	Goal     Cond
	Lose     Cond
	// Fair has the indexes of those Args of Lose, which is then an Any, that are deaths of which the player is told.
	// They play like any other, but a command that meets only such ones is no trap.
	Fair []int
	// Characters has those whom the player can be, if there are several. Play begins as the first.
	Characters []CharacterDesign
	Containers []Container
	// Switch is what a switch to a character takes.
	Switch []Check
	// EveryGo has what happens after each move to a room, or on another [Event], in order. Each is left
	// out if its checks fail, if what it gives does not fit, or if it cannot pay and
	// does more than spend counters. Their Name, Once and Goes are not used.
	EveryGo []Action
	// Endings has the author's sentences for a win or a loss. The first that applies is said.
	Endings []Ending
	// NoCorridor leaves a level that has no doors without a corridor too, so that its actions are its only ways.
	NoCorridor bool
}

// HasCorridor reports whether every room opens on one corridor. If not, a go follows doors only.
func (d *Design) HasCorridor() bool { return len(d.Doors) == 0 && !d.NoCorridor }

// An Ending is a sentence for the end of the game, if a condition holds then.
type Ending struct {
	Won  bool // it is for a win, and not for a loss
	If   Cond
	Says string
}

// A RoomDesign is a room, what lies there at the start, and what going there takes.
type RoomDesign struct {
	Name  string
	Items []Item
	Locks []Check
	// Description is the author's text for look, or "".
	Description string
}

// An ItemDesign is a kind of item, and what taking and dropping one takes.
type ItemDesign struct {
	Name       string
	Take, Drop []Check
	Give       []Check
	// Weight is how much of the capacity one takes. Nil means 1.
	Weight *int
	// Counter, if set, makes this a number. Rules spend, give and read it as if it
	// were in the inventory, but it weighs nothing and cannot be taken, dropped or put.
	Counter *Counter
	// Counted has commands and messages write several of it as an amount: "3 coin".
	Counted bool
	// Description is the author's text for examine, or "".
	Description string
}

// A Counter begins at Start, and loses any gain past Max. That is [Unlimited], or at most [MaxNumber].
type Counter struct {
	Start, Max int
	// Cap, if set, is another counter. After each rule, this one is cut to that one's value.
	Cap *Item
}

// A Door leads From one room To another. Its Toll is used up at the first passage.
type Door struct {
	From, To Room
	BothWays bool
	If       []Check
	Toll     []Item
	// Each is what every passage does. What it spends is the door's cost. Its Goes is not used.
	Each Effect
	// Direction and Back are the names of the exit in From and in To, or "".
	// Several doors may lead the same way if at most one has no direction.
	Direction, Back string
}

// A Recipe turns its inputs into its outputs.
type Recipe struct {
	Inputs, Outputs []Item
	If              []Check
}

// An Action is a command of the level's own. Actions with one Name are tried in order.
type Action struct {
	Name string
	If   []Check
	Effect
	Once bool // it can be done only one time
	// On is what sets off an entry of [Design.EveryGo].
	On Trigger
}

// A Trigger says which commands set a rule off.
type Trigger struct {
	Event Event
	Items []Item // of which one is taken or dropped; with none, any item
}

// An Event is a kind of command that rules can follow.
type Event int8

// The events.
const (
	OnGo   Event = iota // a go, or an action that goes
	OnTurn              // any command but a switch
	OnTake              // from a container too
	OnDrop
)

// String returns the words that open the declaration of such a rule.
func (e Event) String() string { return "every " + [...]string{"go", "turn", "take", "drop"}[e] }

// Follows reports whether a command that has been carried out, and has gone to a room or not, sets the trigger off.
func (t Trigger) Follows(cmd *Command, goes bool) bool {
	switch t.Event {
	case OnGo:
		return goes
	case OnTurn:
		return cmd.Verb != Switch
	}
	isOfKind := t.Event == OnTake && (cmd.Verb == Take || cmd.Verb == TakeFrom) || t.Event == OnDrop && cmd.Verb == Drop
	return isOfKind && (len(t.Items) == 0 || slices.Contains(t.Items, cmd.Items[0]))
}

// Rooms returns those in which the action's checks want the player to be. If there are none, it is tied to no room.
func (a Action) Rooms() (rooms []Room) {
	for _, check := range a.If {
		for test, wanted := range check.Cond.Tests() {
			if wanted && test.Op == At && !slices.Contains(rooms, test.Place) {
				rooms = append(rooms, test.Place)
			}
		}
	}
	return rooms
}

// A Check is a condition that a command must meet.
type Check struct {
	Cond Cond
	Else string // the author's sentence for the refusal, or ""
}
