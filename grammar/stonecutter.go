package grammar

import "sync"

// This file has the whole syntax of the stonecutter.

// The stonecutter's declarations.
type (
	// A ProgramDecl gives the first program, or with From the path of its file:
	// program from "entry.pl".
	ProgramDecl struct {
		decl
		From bool  `parser:"'program' (@'from' ':'?)?"`
		Text Token `parser:"@@"`
	}

	// A CycleDecl lists the entry's languages: cycle perl -> ruby.
	CycleDecl struct {
		decl
		Languages []Token `parser:"'cycle' @@ ('->' @@)*" names:"language"`
	}

	// A RegexDecl says whose regexes the entry is written in: regex python.
	RegexDecl struct {
		decl
		Flavour Token `parser:"'regex' ':'? @@"`
	}

	// A LanguageDecl adds or replaces a language: language zsh runs "zsh {}" family sh.
	LanguageDecl struct {
		decl
		Name   Token  `parser:"'language' @@ ':'?"`
		Runs   Token  `parser:"'runs' ':'? @@"`
		Family *Token `parser:"('family' ':'? @@)?" names:"language"`
	}
)

// The stonecutter's commands.
type (
	// A WishCmd runs and rewrites the program once, or N times: wish 2.
	WishCmd struct {
		cmd
		N *Token `parser:"'wish' @@?"`
	}

	// A VerifyCmd wishes until the cycle is proved or broken, for at most so many laps: verify 5.
	VerifyCmd struct {
		cmd
		Laps *Token `parser:"'verify' @@?"`
	}
)

var stonecutterSyntax = sync.OnceValue(func() *syntax {
	return &syntax{rules: []*rule{
		form[ProgramDecl]("program", "program [ from ] TEXT",
			"The first program, in backquotes; or after from, the path of its file."),
		form[CycleDecl]("cycle", "cycle LANGUAGE -> LANGUAGE", "The entry's languages. The last leads back to the first."),
		form[RegexDecl]("regex", "regex FLAVOUR", "Has perl, python or ruby do the rewriting, with its own regexes.").later(),
		form[LanguageDecl]("language", `language NAME runs "COMMAND {}" [ family F ]`,
			"Adds or replaces a language; {} is the program's file."),

		form[WishCmd]("wish", "wish [N]", "Runs the present program and rewrites it by what it prints, N times."),
		form[VerifyCmd]("verify", "verify [LAPS]",
			"Wishes until the cycle is proved or broken, or if LAPS is given, has held for so many laps."),
	}}
})
