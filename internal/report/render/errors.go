package render

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/interp"
)

// Error writes any error. One about a script gets its source line and a caret.
func (s Style) Error(w io.Writer, err error) {
	if stopped, ok := errors.AsType[*interp.RunError](err); ok {
		err = grammar.Errors{stopped.At}
	}
	list, ok := errors.AsType[grammar.Errors](err)
	if !ok {
		fmt.Fprintf(w, "%s %s\n", s.Bad("latch:"), Printable(err.Error()))
		return
	}
	for _, e := range list {
		s.diagnostic(w, e)
	}
	if len(list) == grammar.MaxErrors {
		fmt.Fprintf(w, "Only the first %d are shown.\n", grammar.MaxErrors)
	}
}

func (s Style) diagnostic(w io.Writer, e *grammar.Error) {
	const mostNotes = 8
	label, paint := "", s.Bad
	if e.Warning {
		label, paint = s.Warn("warning: "), s.Warn
	}
	fmt.Fprintf(w, "%s: %s%s\n%s", s.Bold(Printable(e.Span.String())), label, Printable(e.Message), excerpt(e.Span, paint))
	for i, note := range e.Notes {
		if hidden := len(e.Notes) - mostNotes; hidden > 1 && i >= mostNotes-1 && i < len(e.Notes)-1 {
			if i == mostNotes-1 {
				fmt.Fprintf(w, "  … %d more\n", hidden)
			}
			continue
		}
		fmt.Fprintf(w, "  %s: note: %s\n%s", Printable(note.Span.String()), note.Message, excerpt(note.Span, s.Faint))
	}
}

// excerpt returns a span's line, clipped around it if long, with carets beneath.
func excerpt(span grammar.Span, paint func(string) string) string {
	const margin = 60 // characters kept on each side
	text := span.Source.Text
	if text == "" {
		return ""
	}
	before := text[strings.LastIndexByte(text[:span.Offset], '\n')+1 : span.Offset]
	rest, _, _ := strings.Cut(text[span.Offset:], "\n")
	marked := rest[:min(len(rest), span.End-span.Offset)]
	before = strings.TrimLeft(before, " \t")
	if runes := []rune(before[max(0, len(before)-4*margin-4):]); len(runes) > margin {
		before = "…" + string(runes[len(runes)-margin:])
	}
	before = Printable(before)
	carets := strings.Repeat("^", max(1, prose.Width(prose.Clip(marked, margin))))
	line := before + Printable(prose.Clip(rest, 2*margin))
	return fmt.Sprintf("    %s\n    %s%s\n", line, strings.Repeat(" ", prose.Width(before)), paint(carets))
}

// Printable replaces control characters, which a terminal would act on, and bytes that are not UTF-8.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case r != '\n' && unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
