package interp

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/games"
)

// Script returns a script that replays to the present moment: the level with
// its includes and what was typed, then each game command so far, and last an
// expectation of the present outcome. The paths in it are right for a file in dir.
func (d *Debugger) Script(dir string) (string, error) {
	r := d.program.r
	var b strings.Builder
	if r.game != games.Default() {
		b.WriteString("game " + r.game.Name + "\n")
	}
	for _, s := range r.level {
		switch {
		case s.replaced:
		case s.expansion != nil:
			b.WriteString(s.text() + "\n")
		default:
			b.WriteString(r.rebased(s.extent(), dir) + "\n")
		}
	}
	if d.unfit != nil {
		return b.String(), nil
	}
	if o := d.now.scenario.first().opening; o != nil {
		b.WriteString("\nscenario main " + o.text + " {\n")
	} else {
		b.WriteString("\ncommands {\n")
	}
	steps, ending := 0, r.game.Ending(d.now.State())
	err := d.history(0, engine.Reasons, func(_ *moment, step *Step) error {
		text := step.Text
		if r.vocabulary != nil {
			text = r.vocabulary.Spell(step.Command)
		}
		b.WriteString("  " + text + "\n")
		steps++
		if b.Len()+len(ending) > grammar.MaxScript-100 {
			return errors.New("the script would be larger than the limit of 64 MiB")
		}
		return nil
	})
	fmt.Fprintf(&b, "  expect steps = %d\n  expect %s\n}\n", steps, ending)
	return strings.TrimPrefix(b.String(), "\n"), err
}

// extent returns the statement with its block.
func (s *levelStmt) extent() grammar.Span {
	if s.decl != nil {
		return s.unit.Span(s.stmt)
	}
	return s.unit.Extent(s.stmt)
}

// text returns the statement with its block, and with the names of any for blocks in their places.
func (s *levelStmt) text() string {
	text := s.extent().Text()
	if s.expansion == nil {
		return text
	}
	var b strings.Builder
	done := 0
	for i, written := range s.unit.Words(s.stmt) {
		if word := s.expansion.words[i]; word != written {
			b.WriteString(text[done:word.Offset] + word.String())
			done = word.End
		}
	}
	return b.String() + text[done:]
}

// rebased returns a statement's text, with each path in it made relative to dir.
func (r *resolver) rebased(span grammar.Span, dir string) string {
	text := span.Text()
	for _, path := range slices.Backward(r.log.Paths) {
		if at := path.Span; at.Source == span.Source && at.Offset >= span.Offset && at.End <= span.End {
			file := safefile.Real(path.File)
			if relative, err := filepath.Rel(safefile.Real(dir), file); err == nil {
				file = relative
			}
			text = text[:at.Offset-span.Offset] + name.String(filepath.ToSlash(file)) + text[at.End-span.Offset:]
		}
	}
	return text
}
