package grammar

import "sync"

// This file has the whole syntax of the scripts for ink stories.

// Ink's declarations.
type (
	// A StoryDecl gives the path of the story, or its JSON as raw text: story "intercept.ink.json".
	StoryDecl struct {
		decl
		Story Token `parser:"'story' ':'? @@"`
	}

	// A SeedDecl fixes the random results in play: seed 7.
	SeedDecl struct {
		decl
		Seed Token `parser:"'seed' ':'? @@"`
	}

	// An ExternalDecl says what a function of the host game may return: external dice returns 1, 6.
	ExternalDecl struct {
		decl
		Name   Token  `parser:"'external' @@"`
		Values []Term `parser:"'returns' ':'? (@@ ','?)+"`
	}

	// An EndingDecl says which endings win: goal visited wedding.
	EndingDecl struct {
		decl
		Cond Cond `parser:"'goal' @@"`
	}
)

// Ink's commands.
type (
	// A ChooseCmd takes a choice by its number or its text: choose "Hut 14".
	ChooseCmd struct {
		cmd
		Choice Token `parser:"'choose' @@"`
	}

	// A RollCmd gives the next random results: roll 3, 1.
	RollCmd struct {
		cmd
		Results []Token `parser:"'roll' (@@ ','?)+"`
	}
)

var inkSyntax = sync.OnceValue(func() *syntax {
	return &syntax{rules: []*rule{
		form[StoryDecl]("story", `story "FILE"`, "The story: the JSON that ink exports. It may also stand here, in backquotes."),
		form[SeedDecl]("seed", "seed N", "Fixes RANDOM and the shuffles in play. Proofs hold for every seed."),
		form[ExternalDecl]("external", "external NAME returns VALUES", "What a function of the host game may return, or none."),
		form[EndingDecl]("goal", "goal COND", "Only the endings at which this holds are wins."),

		form[ChooseCmd]("choose", "choose N", "Takes a choice: by its number, from 1, or by the start of its text.").or("choose", `choose "TEXT"`),
		form[RollCmd]("roll", "roll NUMBERS", "Gives the next random results. Before the first choice, they count from the story's start."),
	}}
})
