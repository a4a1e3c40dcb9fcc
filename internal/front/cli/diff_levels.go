package cli

import (
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/report/diff"
	"github.com/latch/latch/internal/report/outcome"
	"github.com/latch/latch/interp"
)

// edits returns the declarations that differ between two scripts. Macros count
// only in files that are no whole levels, since no run can show what they do.
func edits(a, b side) []diff.Edit {
	switch {
	case a.program == nil || b.program == nil || a.isFragment || b.isFragment:
		return []diff.Edit{}
	case a.program.Game() != b.program.Game():
		return []diff.Edit{{Op: diff.Changed, A: new("game " + a.program.Game()), B: new("game " + b.program.Game())}}
	}
	ofA, ofB := game.BindingOf(a.program).Declarations(), game.BindingOf(b.program).Declarations()
	if a.outcome == nil && b.outcome == nil {
		ofA, ofB = append(ofA, macros(a.program)...), append(ofB, macros(b.program)...)
	}
	return diff.Declarations(ofA, ofB)
}

// macros returns the macros of a script and its includes, in canonical form and without comments.
func macros(program *interp.Program) (all []game.Declaration) {
	for _, src := range program.Sources() {
		text, _ := interp.Format(src) // a file that is no script has none
		file, _ := grammar.ParseScript(&grammar.Source{Text: text})
		for stmt, body := range file.Block.All() {
			if macro, ok := file.Node(stmt).(*grammar.Macro); ok {
				d := game.Declare(file.Span(stmt).Text(), "%s", blockText(file, body))
				d.Subject = "macro " + macro.Name.Key()
				all = append(all, d)
			}
		}
	}
	return all
}

func blockText(file *grammar.File, block grammar.Block) string {
	var stmts []string
	for stmt, body := range block.All() {
		stmts = append(stmts, file.Span(stmt).Text()+blockText(file, body))
	}
	if len(stmts) == 0 {
		return ""
	}
	return " { " + strings.Join(stmts, "; ") + " }"
}

// hasCommands reports whether a script played any command of its own, and not just its game's default.
func (s side) hasCommands() bool {
	return len(s.program.Scenarios()) > 0 && slices.ContainsFunc(s.outcome.Scenarios, func(s *outcome.Scenario) bool { return len(s.Steps) > 0 })
}
