package grammar

import (
	"strings"
	"sync"

	"github.com/latch/latch/internal/base/name"
)

// This file has the whole syntax of the adventure.
//
// Besides the tests that every game has, its conditions may say "has X", "has 2 of
// X, Y", "2 of FLAG, FLAG" and "at R, S". Each of these is a [Test].
//
// In a list of items, a number straight before a name may be an amount: 20 coin.
// That depends on what the name is, so the list just holds both tokens.
//
// The optional parts that end a declaration are its tails. Some open with a word
// that is not reserved, and "(?! Tail)" ends a list at such a word: see tails.go.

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

	// A CounterDecl names a number that rules spend, give and read: counter oil: 4 max 10. The max may be another counter.
	CounterDecl struct {
		decl
		Name  Token  `parser:"'counter' @@ ':'"`
		Start Token  `parser:"@@"`
		Max   *Token `parser:"('max' ':'? @@)?" names:"item"`
	}

	// A CharacterDecl names one whom the player can be: character bob at study with lamp capacity 2.
	CharacterDecl struct {
		decl
		Name     Token   `parser:"'character' @@ ':'?"`
		Room     *Token  `parser:"( 'at' ':'? @@" names:"room"`
		With     []Token `parser:"| 'with' ':'? @@ ','? ((?! 'at' | 'capacity') @@ ','?)*" names:"item"`
		Capacity *Token  `parser:"| 'capacity' ':'? @@ )*"`
	}

	// A ContainerDecl names what holds items: container chest at hall if has key: lamp. With no rooms, it is an item.
	ContainerDecl struct {
		decl
		Name     Token   `parser:"'container' @@" names:"item"`
		Rooms    []Token `parser:"( 'at' @@ ','? ((?! 'capacity') @@ ','?)*" names:"room"`
		Capacity *Token  `parser:"| 'capacity' @@"`
		If       *Check  `parser:"| 'if' @@ )*"`
		Items    []Token `parser:"(':' ('none' | (@@ ','?)+)?)?" names:"item"`
	}

	// A WeightDecl says how much of the capacity each of some items takes: weight coffin: 5.
	WeightDecl struct {
		decl
		Items []Token `parser:"'weight' (@@ ','?)+ ':'" names:"item"`
		N     Token   `parser:"@@"`
	}

	// A DefineDecl names a condition: define lit: has lamp and count oil > 0.
	DefineDecl struct {
		decl
		Name Token `parser:"'define' @@ ':'"`
		Cond Cond  `parser:"@@"`
	}

	// A DescribeDecl gives a room or an item its text: describe camp: "A ring of stones."
	DescribeDecl struct {
		decl
		Kind string `parser:"'describe' ((?= ('room' | 'item') ~':') @('room' | 'item'))?"` // or ""
		Name Token  `parser:"@@ ':'" names:"room item"`
		Text Token  `parser:"@@"`
	}

	// A RecipeDecl says what combining makes: recipe C + X -> D if at forge.
	RecipeDecl struct {
		decl
		Inputs  []Token `parser:"'recipe' @@ (('+' | ',') @@ | (?= Counted) @@)*" names:"item"`
		Outputs []Token `parser:"'->' @@ (('+' | ',') @@ | (?= Counted) @@)*" names:"item"`
		If      *Check  `parser:"('if' ':'? @@)?"`
	}

	// A DoorDecl joins two rooms: door hall <-> cellar as down if lit spends coin.
	// What it spends is paid once, and what it costs at every passage.
	DoorDecl struct {
		decl
		From      Token  `parser:"'door' @@" names:"room"`
		BothWays  bool   `parser:"(@'<->' | '->')"`
		To        Token  `parser:"@@" names:"room"`
		Direction *Token `parser:"( 'as' ':'? @@" names:"direction"`
		Back      *Token `parser:"  ((?! Tail) @@)?" names:"direction"`
		If        *Check `parser:"| 'if' ':'? @@"`
		Effects
		Spends []Token `parser:"| 'spends' ':'? @@ ','? ((?! Tail) @@ ','?)*" names:"item"`
		Costs  []Token `parser:"| 'costs' ':'? @@ ','? ((?! Tail) @@ ','?)* )*" names:"item"`
	}

	// A CorridorDecl has every room open on one corridor: corridor.
	// If the level has a command of that name, the word is that command instead.
	CorridorDecl struct {
		decl
		Keyword bool `parser:"@'corridor'"`
	}

	// A LockDecl says what going into some rooms takes: lock vault: has key.
	// Check is nil in "lock 3: none", which removes a numbered room's own lock.
	LockDecl struct {
		decl
		Rooms []Token `parser:"'lock' (@@ ','?)+ ':'" names:"room"`
		Check *Check  `parser:"('none' | @@)"`
	}

	// A GuardDecl says what taking some items takes, or dropping them:
	// guard coal: has tongs. With no items, it is on all of them. In "guard switch" and
	// "guard give coal" the verb is the first of the items, since a level may have one of that name.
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
		If     *Check  `parser:"( 'if' ':'? @@"`
		Once   bool    `parser:"| @'once'"`
		Spends []Token `parser:"| 'spends' ':'? @@ ','? ((?! Tail) @@ ','?)*" names:"item"`
		Effects
		Goes *Token `parser:"| 'goes' ':'? @@ )*" names:"room"`
	}

	// An EveryGoDecl says what happens after each move, turn, take or drop: every go if at cave spends oil.
	EveryGoDecl struct {
		decl
		Event string  `parser:"'every' ( @('go' | 'turn') | @('take' | 'drop')"`
		Items []Token `parser:"((?! Tail) @@ ','?)* ) ':'?" names:"item"`
		If    *Cond   `parser:"( 'if' ':'? @@"`
		Effects
		Spends []Token `parser:"| 'spends' ':'? @@ ','? ((?! Tail) @@ ','?)* )+" names:"item"`
	}

	// Effects are the tails that doors, actions and "every go" have in common.
	Effects struct {
		Gives   []Token `parser:"| 'gives' ':'? @@ ','? ((?! Tail) @@ ','?)*" names:"item"`
		Sets    []Token `parser:"| 'sets' ':'? @@ ','? ((?! Tail) @@ ','?)*" names:"flag"`
		Clears  []Token `parser:"| 'clears' ':'? @@ ','? ((?! Tail) @@ ','?)*" names:"flag"`
		Toggles []Token `parser:"| 'toggles' ':'? @@ ','? ((?! Tail) @@ ','?)*" names:"flag"`
		Puts    []Put   `parser:"| 'puts' ':'? @@"`
		Removes []Token `parser:"| 'removes' ':'? @@ ','? ((?! Tail) @@ ','?)*" names:"item"`
		Moves   []Move  `parser:"| 'moves' ':'? @@"`
		Says    *Token  `parser:"| 'says' ':'? @@"`
	}

	// A Put makes new items in a room: rope in cave.
	Put struct {
		part
		Items []Token `parser:"@@ ','? ((?! 'in' | Tail) @@ ','?)*" names:"item"`
		Room  Token   `parser:"'in' @@" names:"room"`
	}

	// A Move takes items, or characters, from wherever they are: sack to vault.
	Move struct {
		part
		Names []Token `parser:"@@ ','? ((?! 'to' | Tail) @@ ','?)*" names:"item character"`
		Place Token   `parser:"'to' @@" names:"room character container"`
	}

	// A ForDecl opens a block of declarations, which is read once for each name: for x in egg, lamp.
	ForDecl struct {
		decl
		Variable Token   `parser:"'for' @@"`
		Names    []Token `parser:"'in' ':'? (@@ ','?)+" names:"room item flag"`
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
		Cond Cond   `parser:"'goal' @@"`
		Says *Token `parser:"('says' ':'? @@)?"`
	}

	// A LoseDecl says when the level is lost: lose at pit. A death that is fair is no trap.
	LoseDecl struct {
		decl
		Cond Cond   `parser:"'lose' @@"`
		Fair bool   `parser:"( @'fair'"`
		Says *Token `parser:"| 'says' ':'? @@ )*"`
	}

	// A Check is a condition on a command, with the author's sentence for when
	// it does not hold: lit else "It is too dark."
	Check struct {
		part
		Cond Cond   `parser:"@@"`
		Else *Token `parser:"('else' ':'? @@)?"`
	}
)

// The adventure's commands. An action or a direction is played by its name, which is a [Call].
type (
	// A TakeCmd picks up an item: take brass key, or take key from chest.
	//
	// A name of bare words runs on past a preposition, here as in a [GiveCmd] and
	// a [PutCmd]. It takes the level's names to tell where the item's ends.
	TakeCmd struct {
		cmd
		Item Name  `parser:"('pick' 'up' @@ | ('take' | 'pick' | 'pickup' | 'get') @@)" names:"item"`
		From *Name `parser:"('from'? @@)?" names:"container"`
	}

	// A PutCmd puts an item in a container: put key in chest.
	PutCmd struct {
		cmd
		Item Name  `parser:"'put' @@" names:"item"`
		In   *Name `parser:"(('in' | 'into')? @@)?" names:"container"`
	}

	// A GiveCmd hands an item to another character: give key to bob.
	GiveCmd struct {
		cmd
		Item Name  `parser:"'give' @@" names:"item"`
		To   *Name `parser:"('to'? @@)?" names:"character"`
	}

	// A SwitchCmd has the player be another character: switch to bob.
	SwitchCmd struct {
		cmd
		Character Name `parser:"'switch' ('to' @@ | @@)" names:"character"`
	}

	// A DropCmd puts down an item: drop lamp.
	DropCmd struct {
		cmd
		Item Name `parser:"'drop' @@" names:"item"`
	}

	// A GoCmd goes to a room, or in a direction: go to cellar.
	GoCmd struct {
		cmd
		Room Name `parser:"'go' ('to' 'room' @@ | 'to' @@ | 'room' @@ | @@) | 'goto' @@" names:"room direction"`
	}

	// A WalkCmd goes to a room through as many others as it takes: walk to cellar.
	WalkCmd struct {
		cmd
		Room Name `parser:"'walk' ('to' 'room' @@ | 'to' @@ | @@)" names:"room"`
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

// needsColon reports whether every statement of a kind has a colon after its names.
func needsColon(node Node) bool {
	switch node.(type) {
	case *CounterDecl, *WeightDecl, *DefineDecl, *DescribeDecl, *LockDecl, *GuardDecl:
		return true
	}
	return false
}

// adventureReserved has the further words that end a list in the adventure, and so need quotes as names.
var adventureReserved = []string{"spends", "gives", "sets", "clears", "goes", "with"}

// adventureTails has the words that open a tail although they are not reserved.
var adventureTails = []string{"as", "costs", "fair", "moves", "once", "puts", "removes", "says", "toggles"}

const effectsHelp = `The effects are gives ITEMS, sets FLAGS, clears FLAGS, toggles FLAGS, puts ITEMS in ROOM, removes ITEMS, moves ITEMS to PLACE and says "TEXT".`

var adventureSyntax = sync.OnceValue(func() *syntax {
	return &syntax{reserved: adventureReserved, tails: adventureTails, rules: []*rule{
		form[RoomDecl]("room", "room ROOM: ITEMS", "A room, and what lies there."),
		form[CapacityDecl]("capacity", "capacity N", "How many items, or how much weight, the inventory holds. Unlimited if absent."),
		form[CapacityDecl]("inventory", "inventory capacity N", "The same as capacity N."),
		form[StackDecl]("stack", "stack ITEMS", "Items of which there may be several, as in 20 coin."),
		form[CounterDecl]("counter", "counter NAME: N [ max N ]",
			"A number that is spent, given and read like a stack, but is not in the bag. Its max may be another counter.").later(),
		form[CharacterDecl]("character", "character NAME [ at ROOM ] [ with ITEMS ] [ capacity N ]",
			"One whom the player can be, with a room and a bag of their own. Play begins as the first.").later(),
		form[ContainerDecl]("container", "container NAME [ at ROOMS ] [ capacity N ] [ if COND ] [ : ITEMS ]",
			"Holds items, and is within reach in each of its rooms. With no rooms it is an item, and its contents go with it.").later(),
		form[WeightDecl]("weight", "weight ITEMS: N", "How much of the capacity each of these takes. The default is 1.").later(),
		form[DefineDecl]("define", "define NAME: COND", "Names a condition, which can then be read like a flag.").later(),
		form[DescribeDecl]("describe", `describe [ room | item ] NAME: "TEXT"`,
			"What look says of a room, or examine of an item.").later(),
		form[RecipeDecl]("recipe", "recipe ITEM + ITEM -> ITEM [ if COND ]",
			"What combining makes. An item on both sides is a tool, and is kept."),
		form[DoorDecl]("door", "door ROOM <-> ROOM [ as DIR ] [ if COND ] [ spends ITEMS ] [ costs ITEMS ] [ EFFECTS ]",
			"A way between rooms; -> is one way. What it spends is paid once, and what it costs each time. "+effectsHelp),
		form[CorridorDecl]("corridor", "corridor", "Every room opens on one corridor. It is for a level with no doors.").later(),
		form[LockDecl]("lock", "lock ROOMS: COND",
			"A condition for entering these rooms; none removes a numbered room's lock."),
		form[GuardDecl]("guard", "guard [ drop ] ITEMS: COND", "A condition for taking, or for dropping, these items, or with none all items.").
			or("guard", "guard give ITEMS: COND", "guard switch: COND"),
		form[ActionDecl]("action", "action NAME [ if COND ] [ once ] [ spends ITEMS ] [ EFFECTS ] [ goes ROOM ]",
			"A new command. "+effectsHelp),
		form[EveryGoDecl]("every", "every go [ if COND ] [ spends ITEMS ] [ EFFECTS ]",
			"What happens after each move to a room, each command, or each take or drop. "+effectsHelp).
			or("every", "every turn …", "every take ITEMS …", "every drop ITEMS …").later(),
		form[ForDecl]("for", "for X in NAMES { … }", "Declarations that are read once for each name, which $X stands for.").later(),
		form[StartDecl]("start", "start ROOM [ with ITEMS ] [ sets FLAGS ]", "Where and how the player starts."),
		form[GoalDecl]("goal", `goal COND [ says "TEXT" ]`, "The level is won once this has held. The default is at 9."),
		form[LoseDecl]("lose", `lose COND [ fair ] [ says "TEXT" ]`, "The level is lost once this holds before a win. A fair death is no trap."),

		form[TakeCmd]("take", "take ITEM", "Picks up an item that lies in this room.").
			or("pick", "pick up ITEM", "pick ITEM").or("pickup", "pickup ITEM").or("get", "get ITEM").or("take", "take ITEM from CONTAINER"),
		form[DropCmd]("drop", "drop ITEM", "Leaves a held item in this room."),
		form[CombineCmd]("combine", "combine ITEM + ITEM", "Uses a recipe on held items.").
			or("use", "use ITEM on ITEM"),
		form[GoCmd]("go", "go ROOM", "Goes to a room, or by the exit in a direction.").
			or("go", "go DIR", "go to ROOM", "go to room ROOM", "go room ROOM").or("goto", "goto ROOM"),
		form[WalkCmd]("walk", "walk to ROOM", "Goes to a room by the fewest moves that use up and change nothing.").later(),
		form[PutCmd]("put", "put ITEM in CONTAINER", "Puts a held item in a container that is within reach.").later(),
		form[GiveCmd]("give", "give ITEM to CHARACTER", "Hands an item to another character in this room.").later(),
		form[SwitchCmd]("switch", "switch to CHARACTER", "Has the player be another character.").later(),
	}}
})
