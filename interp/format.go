package interp

import (
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games"
	"github.com/latch/latch/internal/games/game"
)

// Format returns a script in canonical form. It reads no other file, and
// resolves no names, so its errors are only those of [grammar.ParseScript].
func Format(src *grammar.Source) (string, error) {
	if games.ScriptFor(src) != src {
		return "", grammar.Errors{{Span: grammar.Span{Source: src}, Code: game.CodeInvalid, Message: "this is no script, so it cannot be formatted"}}
	}
	file, errs := grammar.ParseScript(src)
	if len(errs) > 0 {
		return "", errs
	}
	var facts []string
	for _, fact := range games.For(file.Language()).New(game.Options{}).Facts() {
		facts = append(facts, fact.Name)
	}
	for _, fact := range game.CommonFacts {
		facts = append(facts, fact.Name)
	}
	return grammar.Format(file, facts), nil
}
