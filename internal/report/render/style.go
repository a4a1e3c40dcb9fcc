// Package render writes errors, steps and verdicts for people.
//
// Start with [StyleOf], and then [Style.Step] or [Style.Error]. Text from a script goes through [Printable].
package render

import (
	"io"
	"os"

	"golang.org/x/term"
)

// A Style colours text, or with its zero value leaves it plain.
type Style struct{ colour bool }

// StyleOf returns the style for an output: colour only on a terminal, and never under NO_COLOR.
func StyleOf(w io.Writer) Style {
	f, ok := w.(*os.File)
	return Style{ok && TakesEscapes(f) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// TakesEscapes reports whether a file is a terminal that acts on escape sequences, and asks it to if need be.
func TakesEscapes(f *os.File) bool { return IsTerminal(f) && enableEscapes(f) }

// IsTerminal reports whether a file is a terminal.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func (s Style) paint(code, text string) string {
	if !s.colour || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Bold marks a heading.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Faint marks what matters least.
func (s Style) Faint(text string) string { return s.paint("2", text) }

// Bad marks a failure.
func (s Style) Bad(text string) string { return s.paint("31", text) }

// Good marks a success.
func (s Style) Good(text string) string { return s.paint("32", text) }

// Warn marks a refusal or a warning.
func (s Style) Warn(text string) string { return s.paint("33", text) }
