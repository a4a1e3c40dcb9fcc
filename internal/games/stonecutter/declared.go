package stonecutter

import (
	"fmt"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
)

// Declarations has the program's text, wherever it was read from. In that and in a command, letter case counts.
func (b *binding) Declarations() []game.Declaration {
	all := []game.Declaration{game.Declare("regex", " %s", b.entry.Flavour)}
	if b.hasProgram {
		d := game.Declare("program", " %s", grammar.Token{Kind: grammar.Raw, Text: b.entry.Program})
		if b.entry.FromFile && strings.HasSuffix(b.entry.Program, "\n") {
			d.Text += " # from a file, whose closing newline has no size"
		}
		d.Meaning = d.Text
		all = append(all, d)
	}
	var cycle []string
	for _, l := range b.entry.Cycle {
		cycle = append(cycle, name.Quote(l.Name))
	}
	if b.hasCycle {
		all = append(all, game.Declare("cycle", " %s", strings.Join(cycle, " -> ")))
	}
	for _, l := range b.languages {
		family := name.Quote(b.withFamily(l).Family)
		d := game.Declare("language "+name.Quote(l.Name), " runs %s family %s", name.String(strings.Join(l.Command, " ")), family)
		d.Meaning += fmt.Sprintf("%q", l.Command)
		all = append(all, d)
	}
	return all
}
