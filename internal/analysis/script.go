// Package analysis answers the questions that every front asks about a script,
// as data. The command line, the REPL, the editor and the web page only show the answers.
//
// There are two places to start. [Open] is for a text that is being edited. Its
// answers come in four steps, each slower than the one before:
//
//	script := analysis.Open(src, config)
//	script.Mistakes()             // errors and warnings, at once
//	playback := script.Play(ctx)  // what the scenarios do
//	script.Review(ctx, playback)  // what the solver finds
//	script.Mend(ctx, findings)    // the same, with repairs
//
// [NewAdvisor] is for a level that is being played: whether a win is left, which
// command lost it, and what traps lie ahead.
//
// The package knows no protocol and no terminal, and also runs as WebAssembly.
package analysis

import (
	"errors"
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

// A Script is one version of a text, resolved as far as its mistakes allow.
// It never changes, so several goroutines may use it at once.
type Script struct {
	Source  *grammar.Source
	Program *interp.Program
	// Mentions has each place that names a symbol, in the script and in the files that it includes.
	Mentions []interp.Mention

	options  game.Options
	mistakes grammar.Errors
}

// Open resolves a script. The config's Timeout and MaxMemory bound each question to the solver.
func Open(src *grammar.Source, config interp.Config) *Script {
	config.Index = true
	program, err := interp.Load(src, config)
	mistakes, _ := errors.AsType[grammar.Errors](err)
	if err == nil {
		mistakes = program.Remarks()
	}
	return &Script{
		Source: src, Program: program, Mentions: program.Mentions(),
		options: game.Options{Timeout: config.Timeout, MaxMemory: config.MaxMemory}, mistakes: mistakes,
	}
}

// Mistakes returns the script's errors, or if it has none its warnings.
// Like those of Play and Review, each finding lies in the script itself, not in a file that it includes.
func (s *Script) Mistakes() []Finding { return s.placed(FindingsOf(s.mistakes)) }

// SeenFrom returns the script with only those mistakes that lie in a file that it includes, each at its place there.
func (s *Script) SeenFrom(included *grammar.Source) *Script {
	seen := *s
	seen.Source = included
	seen.mistakes = slices.DeleteFunc(slices.Clone(s.mistakes), func(e *grammar.Error) bool { return e.Span.Source != included })
	return &seen
}

// placed returns those of the findings that are shown in this script, each at its place there.
func (s *Script) placed(findings []Finding) []Finding {
	var shown []Finding
	for _, f := range findings {
		if f, isShown := f.placedIn(s.Source); isShown {
			shown = append(shown, f)
		}
	}
	return shown
}

// lineSpan returns the span of a line's text without its indentation. Lines count from 1.
func lineSpan(src *grammar.Source, number int) grammar.Span {
	start := 0
	for range number - 1 {
		start += strings.IndexByte(src.Text[start:], '\n') + 1
	}
	text, _, _ := strings.Cut(src.Text[start:], "\n")
	end := start + len(text)
	return grammar.Span{Source: src, Offset: end - len(strings.TrimLeft(text, " \t")), End: end}
}
