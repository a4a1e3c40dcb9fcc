package interp

import (
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games"
	"github.com/latch/latch/internal/games/game"
)

// Format returns a script in canonical form. It reads no other file, and
// resolves no names, so its errors are only those of [grammar.ParseScript].
func Format(src *grammar.Source) (string, error) {
	file, errs := grammar.ParseScript(src)
	if len(errs) > 0 {
		return "", errs
	}
	var dialect grammar.Dialect
	for _, fact := range games.For(file.Language()).New(game.Options{}).Facts() {
		dialect.Facts = append(dialect.Facts, fact.Name)
	}
	for _, fact := range game.CommonFacts {
		dialect.Facts = append(dialect.Facts, fact.Name)
	}
	return grammar.Format(file, dialect), nil
}
