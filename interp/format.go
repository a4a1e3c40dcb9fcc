package interp

import (
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

// Format returns a script in canonical form. It reads no other file, and
// resolves no names, so its errors are only those of syntax.
func Format(src *grammar.Source) (string, error) {
	r := newResolver(src, Config{})
	if len(r.log.Errors) > 0 {
		return "", r.sorted(r.log.Errors)
	}
	dialect := grammar.Dialect{Declarations: map[string]grammar.Syntax{}}
	for keyword, decl := range r.declarations {
		dialect.Declarations[keyword] = decl.Syntax
	}
	for _, verb := range r.binding.Verbs() {
		for _, usage := range append([]string{verb.Usage}, verb.Also...) {
			dialect.Verbs = append(dialect.Verbs, strings.Join(game.Keywords(usage), " "))
		}
	}
	for _, form := range r.facts.Forms {
		dialect.Facts = append(dialect.Facts, form.Keyword())
	}
	return grammar.Format(r.root.File, dialect), nil
}
