package grammar

import "sync"

// This file has the whole syntax of the pursuit.

// The pursuit's declarations.
type (
	// A MapDecl gives the size of the maze: map 10 x 10. In "map 10x10" the size
	// is one word, which is in Rows, and Columns is nil.
	MapDecl struct {
		decl
		Rows    Token  `parser:"'map' @@"`
		Columns *Token `parser:"(('x' | ',')? @@)?"`
	}

	// A RowDecl draws the next row of the maze: row "S.#~C".
	RowDecl struct {
		decl
		Tiles Token `parser:"'row' @@"`
	}

	// A WallDecl places walls or fake walls: wall (1,2) (1,3).
	WallDecl struct {
		decl
		Fake  bool    `parser:"('wall' | @'fakewall')"`
		Cells []Token `parser:"(@@ ','?)+"`
	}

	// A DetectiveDecl says how Sherlock or Watson starts: watson (2,1) rule LU hp 90.
	DetectiveDecl struct {
		decl
		Watson bool             `parser:"('sherlock' | @'watson')"`
		Traits []DetectiveTrait `parser:"(@@ ','?)*"`
	}

	// A DetectiveTrait has exactly one of its fields set.
	DetectiveTrait struct {
		part
		NoRule bool   `parser:"  'rule' (':' | '=')? (@'none'"`
		Rule   *Token `parser:"                       | @@)"`
		HP     *Token `parser:"| 'hp' (':' | '=')? @@"`
		EXP    *Token `parser:"| 'exp' (':' | '=')? @@"`
		At     *Token `parser:"| @@"`
	}

	// A CriminalDecl says where the criminal starts: criminal (7,9).
	CriminalDecl struct {
		decl
		At *Token `parser:"'criminal' @@?"`
	}

	// A BagDecl fills a detective's bag: bag watson: FirstAid MagicBook.
	BagDecl struct {
		decl
		Detective Token   `parser:"'bag' @@ ':'?" names:"detective"`
		Items     []Token `parser:"('none' | (@@ ','?)+)" names:"item"`
	}

	// A RobotDecl places a robot: robot SW (2,2).
	RobotDecl struct {
		decl
		Kind Token `parser:"'robot' @@" names:"kind"`
		At   Token `parser:"@@"`
	}

	// A SettingDecl sets movers, rounds or stop: set rounds 8.
	SettingDecl struct {
		decl
		Name  Token `parser:"'set' @@" names:"setting"`
		Value Token `parser:"(':' | '=')? @@" names:"value"`
	}
)

// The pursuit's commands.
type (
	// A TurnCmd plays one mover's turn, or N turns: turn 3.
	TurnCmd struct {
		cmd
		N *Token `parser:"'turn' @@?"`
	}

	// A RoundCmd plays to the end of the round, or of N rounds: round 2.
	RoundCmd struct {
		cmd
		N *Token `parser:"'round' @@?"`
	}

	// A PlayCmd plays to the end of the chase: play.
	PlayCmd struct {
		cmd
		Keyword bool `parser:"@'play'"` // always true: participle needs a field
	}

	// A SteerCmd chooses a detective's next move: steer watson U.
	SteerCmd struct {
		cmd
		Detective Token `parser:"'steer' @@" names:"detective"`
		Direction Token `parser:"@@" names:"direction"`
	}
)

var pursuitSyntax = sync.OnceValue(func() *syntax {
	const traits = " [ CELL ] [ rule LETTERS ] [ hp N ] [ exp N ]"
	return &syntax{rules: []*rule{
		form[MapDecl]("map", "map ROWS x COLUMNS", "The size of the maze."),
		form[WallDecl]("wall", "wall CELLS", "Cells that nobody enters."),
		form[WallDecl]("fakewall", "fakewall CELLS", "Cells that Watson enters only with enough EXP."),
		form[RowDecl]("row", `row "TILES"`,
			"The next row of a drawn maze: . path, # wall, ~ fake wall; S, W and C are start cells."),
		form[DetectiveDecl]("sherlock", "sherlock"+traits,
			"How Sherlock starts. By default he has no rule, HP 500 and EXP 900."),
		form[DetectiveDecl]("watson", "watson"+traits, "How Watson starts. By default he has no rule, HP 500 and EXP 900."),
		form[CriminalDecl]("criminal", "criminal [ CELL ]", "Where the criminal starts."),
		form[BagDecl]("bag", "bag DETECTIVE: ITEMS", "What a detective's bag holds at the start, front first."),
		form[RobotDecl]("robot", "robot KIND CELL", "A robot of kind C, S, W or SW that is there from the start."),
		form[SettingDecl]("set", "set SETTING VALUE",
			"Sets movers (default 10), rounds (100) or stop (both-zero, either-zero or either-one)."),

		form[TurnCmd]("turn", "turn [ N ]", "Plays one mover's turn, or N turns."),
		form[RoundCmd]("round", "round [ N ]", "Plays to the end of the round, or of N rounds."),
		form[PlayCmd]("play", "play", "Plays to the end of the chase."),
		form[SteerCmd]("steer", "steer DETECTIVE DIRECTION",
			"Sends a detective U, D, L or R on his next turn, in place of his rule's next letter."),
	}}
})
