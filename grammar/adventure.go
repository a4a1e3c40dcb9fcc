package grammar

import (
	"strings"
	"sync"

	"github.com/latch/latch/internal/base/name"
)

// This file has the whole syntax of the adventure. Besides the tests that every
// game has, its conditions may say "has X" for "inventory has X", and "at R" for "at = R".

// The adventure's declarations.
type (
	// A RoomDecl declares a room and what lies there: room hall: lamp "brass key".
	// In the list of a room that is numbered 0 to 9, a run of capitals such as
	// YZ is one token that stands for one item for each letter.
	RoomDecl struct {
		decl
		Room  Token   `parser:"'room' @@" names:"room"`
		Items []Token `parser:"(':' ('none' | (@@ ','?)+)?)?" names:"item"`
	}

	// A CapacityDecl limits the inventory: capacity 10.
	CapacityDecl struct {
		decl
		N Token `parser:"'inventory'? 'capacity' ':'? '='? @@"`
	}

	// A StackDecl names items of which there may be several: stack coin.
	StackDecl struct {
		decl
		Items []Token `parser:"'stack' (@@ ','?)+" names:"item"`
	}

	// A RecipeDecl says what combining makes: recipe C + X -> D if at forge.
	RecipeDecl struct {
		decl
		Inputs  []Token `parser:"'recipe' @@ (('+' | ',') @@)*" names:"item"`
		Outputs []Token `parser:"'->' @@ (('+' | ',') @@)*" names:"item"`
		If      *Check  `parser:"('if' ':'? @@)?"`
	}

	// A DoorDecl joins two rooms: door hall <-> cellar if lit spends coin.
	DoorDecl struct {
		decl
		From     Token   `parser:"'door' @@" names:"room"`
		BothWays bool    `parser:"(@'<->' | '->')"`
		To       Token   `parser:"@@" names:"room"`
		If       *Check  `parser:"('if' ':'? @@)?"`
		Spends   []Token `parser:"('spends' ':'? @@)?" names:"item"`
	}

	// A LockDecl says what going into some rooms takes: lock vault: has key.
	// Check is nil in "lock 3: none", which removes a numbered room's own lock.
	LockDecl struct {
		decl
		Rooms []Token `parser:"'lock' (@@ ','?)+ ':'" names:"room"`
		Check *Check  `parser:"('none' | @@)"`
	}

	// A GuardDecl says what taking some items takes, or dropping them:
	// guard coal: has tongs. With no items, it is on all of them.
	GuardDecl struct {
		decl
		Drop  bool    `parser:"'guard' @'drop'?"`
		Items []Token `parser:"(@@ ','?)* ':'" names:"item"`
		Check Check   `parser:"@@"`
	}

	// An ActionDecl adds a command to the level: action "ring bell" if has bell sets rung.
	ActionDecl struct {
		decl
		Name   Token   `parser:"'action' @@"`
		If     *Check  `parser:"('if' ':'? @@)?"`
		Spends []Token `parser:"('spends' ':'? (@@ ','?)+)?" names:"item"`
		Gives  []Token `parser:"('gives' ':'? (@@ ','?)+)?" names:"item"`
		Sets   []Token `parser:"('sets' ':'? (@@ ','?)+)?" names:"flag"`
		Clears []Token `parser:"('clears' ':'? (@@ ','?)+)?" names:"flag"`
		Goes   *Token  `parser:"('goes' ':'? @@)?" names:"room"`
	}

	// A StartDecl says where and how the player starts: start hall with lamp sets lit.
	StartDecl struct {
		decl
		Room *Token  `parser:"'start' @@?" names:"room"`
		With []Token `parser:"('with' ':'? (@@ ','?)+)?" names:"item"`
		Sets []Token `parser:"('sets' ':'? (@@ ','?)+)?" names:"flag"`
	}

	// A GoalDecl says when the level is won: goal at vault.
	GoalDecl struct {
		decl
		Cond Cond `parser:"'goal' @@"`
	}

	// A LoseDecl says when the level is lost: lose at pit.
	LoseDecl struct {
		decl
		Cond Cond `parser:"'lose' @@"`
	}

	// A Check is a condition on a command, with the author's sentence for when
	// it does not hold: lit else "It is too dark."
	Check struct {
		part
		Cond Cond   `parser:"@@"`
		Else *Token `parser:"('else' ':'? @@)?"`
	}
)

// The adventure's commands. An action is played by its name, which is a [Call].
type (
	// A TakeCmd picks up an item: take brass key.
	TakeCmd struct {
		cmd
		Item Name `parser:"'pick' 'up' @@ | ('take' | 'pick' | 'pickup' | 'get') @@" names:"item"`
	}

	// A DropCmd puts down an item: drop lamp.
	DropCmd struct {
		cmd
		Item Name `parser:"'drop' @@" names:"item"`
	}

	// A GoCmd goes to a room: go to cellar.
	GoCmd struct {
		cmd
		Room Name `parser:"'go' ('to' 'room' @@ | 'to' @@ | 'room' @@ | @@) | 'goto' @@" names:"room"`
	}

	// A CombineCmd uses a recipe: combine knife + rope.
	CombineCmd struct {
		cmd
		Operands []Operand `parser:"('combine' | 'use') @@ (('+' | ',') @@)*"`
	}

	// An Operand is one item of a [CombineCmd], or several that have only spaces,
	// "with", "and" or "on" between them. Names may lack their quotes here, so it
	// takes the level's items to tell what "salt and pepper" is.
	Operand struct {
		part
		Words []Token `parser:"@@+" names:"item"`
	}
)

// ShortForm returns the command that a word abbreviates in a classic adventure,
// which is one with no named room, or nil. PX is "take X", DX is "drop X", CXY
// is "combine X + Y", and G9 is "go 9". One [Call] may hold a series of them.
func ShortForm(word Token) Cmd {
	if word.Kind != Word || len(word.Text) < 2 {
		return nil
	}
	verb, rest := word.Text[0], word.Text[1:]
	capitals := strings.Trim(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	letter := func(i int) Token {
		return Token{Kind: Word, Text: word.Text[i : i+1], Offset: word.Offset + i, End: word.Offset + i + 1}
	}
	switch {
	case verb == 'P' && capitals && len(rest) == 1:
		return &TakeCmd{Item: Name{letter(1)}}
	case verb == 'D' && capitals && len(rest) == 1:
		return &DropCmd{Item: Name{letter(1)}}
	case verb == 'C' && capitals && len(rest) == 2:
		return &CombineCmd{Operands: []Operand{{Words: []Token{letter(1)}}, {Words: []Token{letter(2)}}}}
	case verb == 'G' && name.IsDigits(rest):
		return &GoCmd{Room: Name{Token{Kind: Word, Text: trimZeros(rest), Offset: word.Offset + 1, End: word.End}}}
	}
	return nil
}

// adventureReserved has the further words that end a list in the adventure, and so need quotes as names.
var adventureReserved = []string{"spends", "gives", "sets", "clears", "goes", "with"}

var adventureSyntax = sync.OnceValue(func() *syntax {
	return &syntax{reserved: adventureReserved, rules: []*rule{
		form[RoomDecl]("room", "room ROOM: ITEMS", "A room, and what lies there."),
		form[CapacityDecl]("capacity", "capacity N", "How many items the inventory holds. Unlimited if absent."),
		form[CapacityDecl]("inventory", "inventory capacity N", "The same as capacity N."),
		form[StackDecl]("stack", "stack ITEMS", "Items that may be placed more than once."),
		form[RecipeDecl]("recipe", "recipe ITEM + ITEM -> ITEM [ if COND ]",
			"What combining makes. An item on both sides is a tool, and is kept."),
		form[DoorDecl]("door", "door ROOM <-> ROOM [ if COND ] [ spends ITEM ]",
			"A way between rooms; -> is one way. The toll is paid once."),
		form[LockDecl]("lock", "lock ROOMS: COND",
			"A condition for entering these rooms; none removes a numbered room's lock."),
		form[GuardDecl]("guard", "guard [ drop ] ITEMS: COND", "A condition for taking, or for dropping, these items."),
		form[ActionDecl]("action",
			"action NAME [ if COND ] [ spends ITEMS ] [ gives ITEMS ] [ sets FLAGS ] [ clears FLAGS ] [ goes ROOM ]",
			"A new command."),
		form[StartDecl]("start", "start ROOM [ with ITEMS ] [ sets FLAGS ]", "Where and how the player starts."),
		form[GoalDecl]("goal", "goal COND", "The level is won once this has held. The default is at 9."),
		form[LoseDecl]("lose", "lose COND", "The level is lost once this holds before a win."),

		form[TakeCmd]("take", "take ITEM", "Picks up an item that lies in this room.").
			or("pick", "pick up ITEM", "pick ITEM").or("pickup", "pickup ITEM").or("get", "get ITEM"),
		form[DropCmd]("drop", "drop ITEM", "Leaves a held item in this room."),
		form[CombineCmd]("combine", "combine ITEM + ITEM", "Uses a recipe on held items.").
			or("use", "use ITEM on ITEM"),
		form[GoCmd]("go", "go ROOM", "Goes to a room.").
			or("go", "go to ROOM", "go to room ROOM", "go room ROOM").or("goto", "goto ROOM"),
	}}
})
