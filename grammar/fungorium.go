package grammar

import "sync"

// This file has the whole syntax of Fungorium.

// Fungorium's declarations.
type (
	// A ParameterDecl sets one of the game's numbers: set rounds 12.
	ParameterDecl struct {
		decl
		Name Token `parser:"'set' @@" names:"parameter"`
		N    Token `parser:"(':' | '=')? @@"`
	}

	// A TectonDecl declares a piece of the crust: tecton B barren.
	TectonDecl struct {
		decl
		Name Token  `parser:"'tecton' @@"`
		Kind *Token `parser:"(':'? @@)?" names:"kind"`
	}

	// A KindDecl changes the kind of a tecton: kind B single.
	KindDecl struct {
		decl
		Tecton Token `parser:"'kind' @@" names:"tecton"`
		Kind   Token `parser:"(':' | '=')? @@" names:"kind"`
	}

	// A LinkDecl makes a tecton the neighbour of others: link A B C.
	LinkDecl struct {
		decl
		From Token   `parser:"'link' @@ (':' | ',')?" names:"tecton"`
		To   []Token `parser:"(@@ ','?)+" names:"tecton"`
	}

	// A GrowerDecl declares a player with a fungus: grower F thread thick spores stun.
	GrowerDecl struct {
		decl
		Name   Token         `parser:"'grower' @@"`
		Traits []GrowerTrait `parser:"@@*"`
	}

	// A GrowerTrait has exactly one of its fields set.
	GrowerTrait struct {
		part
		Thread *Token  `parser:"  'thread' ':'? @@" names:"type"`
		Spores []Token `parser:"| 'spores' ':'? ((?! 'thread') @@ ','?)+" names:"spore"`
	}

	// A KeeperDecl declares a player with insects: keeper K.
	KeeperDecl struct {
		decl
		Name Token `parser:"'keeper' @@"`
	}

	// A BodyDecl places a grower's body: body F A age 2.
	BodyDecl struct {
		decl
		Grower Token       `parser:"'body' @@" names:"grower"`
		Tecton Token       `parser:"':'? @@" names:"tecton"`
		Traits []BodyTrait `parser:"@@*"`
	}

	// A BodyTrait has exactly one of its fields set.
	BodyTrait struct {
		part
		Age   *Token `parser:"  'age' ':'? @@"`
		Shots *Token `parser:"| 'shots' ':'? @@"`
	}

	// A ThreadDecl lays a grower's threads along a path: thread F A B C.
	ThreadDecl struct {
		decl
		Grower Token   `parser:"'thread' @@ ':'?" names:"grower"`
		Path   []Token `parser:"(@@ ','?)+" names:"tecton"`
	}

	// A SporesDecl places spores, oldest first: spores A: plain stun.
	SporesDecl struct {
		decl
		Tecton Token   `parser:"'spores' @@ ':'?" names:"tecton"`
		Spores []Token `parser:"('none' | (@@ ','?)+)?" names:"spore"`
	}

	// An InsectDecl places a keeper's insect: insect i K A slow.
	InsectDecl struct {
		decl
		Name   Token  `parser:"'insect' @@"`
		Keeper Token  `parser:"':'? @@" names:"keeper"`
		Tecton Token  `parser:"@@" names:"tecton"`
		Effect *Token `parser:"('none' | @@)?" names:"effect"`
	}

	// A RollsDecl fixes the first random values: rolls 0 3 1.
	RollsDecl struct {
		decl
		Rolls []Token `parser:"'rolls' (@@ ','?)+"`
	}
)

// Fungorium's commands. Commas in them mean nothing.
//
// A name with spaces may be typed without its quotes, and then it takes the
// level's names to tell where one ends. Each field holds just one word, and the
// words that are left over are in More.
type (
	// A GrowCmd spins a thread: grow A B.
	GrowCmd struct {
		cmd
		From Token   `parser:"'grow' @@" names:"tecton"`
		To   Token   `parser:"@@" names:"tecton"`
		More []Token `parser:"@@*"`
	}

	// A ShootCmd throws spores: shoot A B.
	ShootCmd struct {
		cmd
		From Token   `parser:"'shoot' @@" names:"tecton"`
		To   Token   `parser:"@@" names:"tecton"`
		More []Token `parser:"@@*"`
	}

	// A SproutCmd makes a body from spores: sprout B.
	SproutCmd struct {
		cmd
		Tecton Token   `parser:"'sprout' @@" names:"tecton"`
		More   []Token `parser:"@@*"`
	}

	// A DevourCmd eats a stunned insect: devour i sprout.
	DevourCmd struct {
		cmd
		Insect Token   `parser:"'devour' @@" names:"insect"`
		More   []Token `parser:"((?! 'sprout' EOF) @@)*"`
		Sprout bool    `parser:"@'sprout'?"`
	}

	// A MoveCmd walks an insect: move i B.
	MoveCmd struct {
		cmd
		Insect Token   `parser:"'move' @@" names:"insect"`
		To     Token   `parser:"@@" names:"tecton"`
		More   []Token `parser:"@@*"`
	}

	// A CutCmd cuts a thread: cut i F B.
	CutCmd struct {
		cmd
		Insect Token   `parser:"'cut' @@" names:"insect"`
		Grower Token   `parser:"@@" names:"grower"`
		To     Token   `parser:"@@" names:"tecton"`
		More   []Token `parser:"@@*"`
	}

	// An EndCmd ends the turn: end.
	EndCmd struct {
		cmd
		Keyword bool `parser:"@'end'"` // always true: participle needs a field
	}

	// A WaitCmd ends turns until the round is over, or N rounds are: wait 3.
	WaitCmd struct {
		cmd
		N *Token `parser:"'wait' @@?"`
	}

	// A SplitCmd breaks a tecton in two: split A.
	SplitCmd struct {
		cmd
		Tecton Token   `parser:"'split' @@" names:"tecton"`
		More   []Token `parser:"@@*"`
	}
)

var fungoriumSyntax = sync.OnceValue(func() *syntax {
	return &syntax{commandsSkipCommas: true, rules: []*rule{
		form[ParameterDecl]("set", "set PARAMETER N", "Sets one of the game's numbers, such as rounds, seed or points."),
		form[TectonDecl]("tecton", "tecton NAME [ KIND ]",
			"A piece of the crust: open, single, barren, absorbing, sustaining or sticky."),
		form[KindDecl]("kind", "kind TECTON KIND", "Changes the kind of a tecton."),
		form[LinkDecl]("link", "link TECTON TECTONS", "Makes a tecton the neighbour of each of the others."),
		form[GrowerDecl]("grower", "grower NAME [ thread TYPE ] [ spores SPORES ]",
			"A player with a fungus, whose threads are thin or thick."),
		form[KeeperDecl]("keeper", "keeper NAME", "A player with insects."),
		form[BodyDecl]("body", "body GROWER TECTON [ age N ] [ shots N ]", "A body that is ready to shoot. It scores 1."),
		form[ThreadDecl]("thread", "thread GROWER TECTON TECTONS", "A grower's threads along a path."),
		form[SporesDecl]("spores", "spores TECTON: SPORES",
			"Fresh spores, oldest first: plain, fast, slow, stun, nocut or divide."),
		form[InsectDecl]("insect", "insect NAME KEEPER TECTON [ EFFECT ]",
			"A keeper's insect, which may start fast, slow, stun or nocut."),
		form[RollsDecl]("rolls", "rolls N …", "Random values that are used before any of the generator's."),

		form[GrowCmd]("grow", "grow TECTON TECTON", "A grower spins a thread from a fed tecton to a neighbour."),
		form[ShootCmd]("shoot", "shoot TECTON TECTON", "A grower's body on the first tecton throws spores onto the second."),
		form[SproutCmd]("sprout", "sprout TECTON",
			"A grower makes a body from the spores on a tecton that its thread touches."),
		form[DevourCmd]("devour", "devour INSECT [ sprout ]",
			"A grower's thread eats a stunned insect. With sprout, a body grows there."),
		form[MoveCmd]("move", "move INSECT TECTON", "A keeper's insect walks along a thread to a neighbouring tecton."),
		form[CutCmd]("cut", "cut INSECT GROWER TECTON",
			"A keeper's insect cuts a grower's thread that leads from where it is to a tecton."),
		form[EndCmd]("end", "end", "Ends the turn. The last player's turn ends the round."),
		form[WaitCmd]("wait", "wait [ N ]", "Ends turns until the round is over, or until N rounds are."),
		form[SplitCmd]("split", "split TECTON", "Breaks a tecton in two at once, whoever's turn it is."),
	}}
})
