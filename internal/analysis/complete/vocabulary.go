// Package complete says what may be typed next in a statement, for the REPL and for editors.
//
// Start with [Of], which gathers the words of a script, and then call
// [Vocabulary.Statement]. The grammar says what kind of word fits next; the
// script supplies the names.
package complete

import (
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

// A Form is the help for one statement or fact.
type Form struct {
	Usage string // "take ITEM"
	Help  string
}

// Keyword returns the word that the form opens with.
func (f Form) Keyword() string {
	word, _, _ := strings.Cut(strings.TrimPrefix(f.Usage, "} "), " ")
	return word
}

// A Vocabulary is the words of one script.
type Vocabulary struct {
	// Statements has the forms that every game has. The other lists are the game's own.
	Statements, Declarations, Commands, Facts []Form
	// Moves, if set, are the commands that would be accepted now. Only their names are offered at first.
	Moves []string
	// Directions, which is read only if Moves is set, has those in which an exit leads now.
	Directions []string

	language grammar.Language
	facts    []game.FactForm
	symbols  []interp.Symbol
	level    game.LevelVocabulary // or nil
}

// Of returns a script's vocabulary.
func Of(program *interp.Program) *Vocabulary {
	g, binding := game.Of(program), game.BindingOf(program)
	v := &Vocabulary{language: g.Language(), facts: slices.Concat(binding.Facts(), game.CommonFacts[:]), symbols: program.Symbols()}
	v.level, _ = binding.(game.LevelVocabulary)
	for _, form := range v.language.Forms() {
		usual := Form{form.Usages[0], form.Help}
		switch form.Node.(type) {
		case grammar.Cmd:
			v.Commands = append(v.Commands, usual)
		case grammar.Decl:
			v.Declarations = append(v.Declarations, usual)
		default:
			v.Statements = append(v.Statements, usual)
		}
	}
	for _, fact := range v.facts {
		v.Facts = append(v.Facts, Form{fact.Usage(), fact.Help})
	}
	for _, reason := range g.Reasons {
		v.symbols = append(v.symbols, interp.Symbol{Kind: "reason", Name: string(reason)})
	}
	for _, title := range games.Names() {
		v.symbols = append(v.symbols, interp.Symbol{Kind: "game", Name: title})
	}
	return v
}

// Forms returns the help for each statement and fact that opens with a word.
func (v *Vocabulary) Forms(word string) []Form {
	var all []Form
	for _, form := range v.language.Forms() {
		for _, usage := range form.Usages {
			all = append(all, Form{usage, form.Help})
		}
	}
	return slices.DeleteFunc(append(all, v.Facts...), func(f Form) bool { return f.Keyword() != name.Key(word) })
}

// has reports whether the script has a name of some kind.
func (v *Vocabulary) has(kind string, word grammar.Token) bool {
	return slices.ContainsFunc(v.symbols, func(s interp.Symbol) bool { return s.Kind == kind && name.Key(s.Name) == word.Key() })
}
