package grammar

import "sync"

// The statements that every game has.
type (
	// Game names the game that the script is for.
	Game struct {
		Name Token `parser:"'game' @@" names:"game"`
	}

	// Include takes another file's declarations and macros.
	Include struct {
		Path Token `parser:"'include' @@"`
	}

	// Commands opens the scenario named main. Its block is optional.
	Commands struct {
		Keyword bool `parser:"@'commands'"`
	}

	// Scenario opens another run of the level.
	Scenario struct {
		Name    Token    `parser:"'scenario' @@"`
		After   *Token   `parser:"( 'after' @@" names:"scenario"`
		Opening *Opening `parser:"| (?= 'from' | 'with' | 'sets') @@ )?"`
	}

	// An Opening says how a scenario's start differs from the level's: from pit
	// with egg sets slammed. Only the adventure gives it a meaning.
	Opening struct {
		part
		From *Token  `parser:"('from' ':'? @@)?" names:"room"`
		With []Token `parser:"('with' ':'? (@@ ','?)+)?" names:"item"`
		Sets []Token `parser:"('sets' ':'? (@@ ','?)+)?" names:"flag"`
	}

	// Macro opens a macro's body.
	Macro struct {
		Name   Token   `parser:"'macro' @@"`
		Params []Token `parser:"('(' (@@ ','?)* ')')?"`
	}

	// Expect checks a condition.
	Expect struct {
		Cond Cond `parser:"'expect' @@"`
	}

	// Repeat opens a block that runs a number of times.
	Repeat struct {
		Count Token `parser:"'repeat' @@"`
	}

	// While opens a block that runs for as long as a condition holds.
	While struct {
		Cond Cond `parser:"'while' @@"`
	}

	// If opens a block that runs if a condition holds.
	If struct {
		Cond Cond `parser:"'if' @@"`
	}

	// Else follows an If, or an Else with a condition, in the same block.
	Else struct {
		Cond *Cond `parser:"'else' ('if' @@)?"`
	}

	// A Call is a statement that fits none of the game's forms. It is valid if
	// the level gives it a meaning: as a call of a macro, as the name of an
	// action, or as a series of short forms.
	Call struct {
		part
		Words []Token
	}

	// Bad stands for a statement that could not be parsed, so that its block is still there.
	Bad struct{}
)

// Conditions. "not" binds tightest, then "and", then "or". Each game's binding has its facts.
type (
	// A Cond holds if any of its alternatives does.
	Cond struct {
		Any []Conjunction `parser:"@@ ('or' @@)*"`
	}

	// A Conjunction holds if all of its factors do.
	Conjunction struct {
		All []Factor `parser:"@@ ('and' @@)*"`
	}

	// A Factor has exactly one of its fields set.
	Factor struct {
		Not   *Factor `parser:"  'not' @@"`
		Group *Cond   `parser:"| '(' @@ ')'"`
		Can   *Cond   `parser:"| (?= 'can' '(') 'can' '(' @@ ')'"` // some commands make it hold
		Test  *Test   `parser:"| @@"`
	}

	// A Test asks about one fact. Op is empty for a true-or-false fact, and
	// Fact is empty in the short form "has X". In a short form with a list and no
	// operator, such as "at cave, pit", Values has what follows the first comma.
	Test struct {
		Fact   []Term `parser:"( (@@ ((?! Tail) @@)*)?"`
		Op     string `parser:"  ( (@('has' | '=' | '!=' | '<' | '<=' | '>' | '>=') | ',')"`
		Values []Term `parser:"    @@ (',' @@ | (?! Tail) @@)* )? )!"`
	}
)

// sharedReserved has the words that need quotes as names in every game's declarations and conditions.
var sharedReserved = []string{"and", "or", "not", "has", "if", "else", "none", "true", "false"}

var sharedRules = sync.OnceValue(func() []*rule {
	return []*rule{
		form[Expect]("expect", "expect COND", "Checks a condition. A failure shows what was wanted and what is so."),
		form[Repeat]("repeat", "repeat N { … }", "Plays a block N times."),
		form[While]("while", "while COND { … }", "Plays a block for as long as a condition holds."),
		form[If]("if", "if COND { … }", "Plays a block if a condition holds."),
		form[Else]("else", "} else [ if COND ] { … }", "Plays a block if the one before it was not played."),
		form[Macro]("macro", "macro NAME(a, b) { … }", "Names a block, in which $a and $b stand for the arguments."),
		form[Commands]("commands", "commands { … }", "The scenario named main."),
		form[Scenario]("scenario", "scenario NAME [ after SCENARIO ] { … }",
			"Another run of the level, from its start or from where another ended.").
			or("scenario", "scenario NAME from ROOM [ with ITEMS ] [ sets FLAGS ] { … }"),
		form[Include]("include", `include "FILE"`, "Takes another file's declarations and macros."),
		form[Game]("game", "game GAME", "Says which game the script is for."),
	}
})

// needsBlock reports whether a block in braces must follow a statement.
func needsBlock(node Node) bool {
	switch node.(type) {
	case *Scenario, *Macro, *Repeat, *While, *If, *Else:
		return true
	}
	return false
}

// takesBlock reports whether a block in braces may follow a statement.
func takesBlock(node Node) bool {
	switch node.(type) {
	case *Commands, *ForDecl, *Bad:
		return true
	}
	return needsBlock(node)
}

// takesElse reports whether an Else may follow a statement's block.
func takesElse(node Node) bool {
	switch node := node.(type) {
	case *If, *Bad:
		return true
	case *Else:
		return node.Cond != nil
	}
	return false
}
