package grammar

import (
	"fmt"
	"strings"
)

// An Error is a mistake in a script, or a warning of a likely one.
type Error struct {
	Span    Span
	Message string
	Warning bool
	Notes   []Note // an earlier declaration, or the way through macros and includes
	// Code names the kind of mistake, such as "syntax" or "unknown-name", for
	// programs to act on. Messages may be reworded, but a code keeps its meaning.
	Code string
	// Suggestion, if not empty, is the text that was probably meant in place of the span's.
	Suggestion string
}

// codeSyntax is the code of every error that this package reports.
const codeSyntax = "syntax"

// A Note points to another place that bears on an [Error].
type Note struct {
	Span    Span
	Message string
}

// Error returns "file:line:column: message".
func (e *Error) Error() string {
	if e.Warning {
		return fmt.Sprintf("%s: warning: %s", e.Span, e.Message)
	}
	return fmt.Sprintf("%s: %s", e.Span, e.Message)
}

// Errors is all the mistakes of a script, in reading order.
type Errors []*Error

// Error returns one line for each mistake.
func (list Errors) Error() string {
	lines := make([]string, len(list))
	for i, e := range list {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// A mistake is a syntax error that is placed within a statement, or some other piece of a source.
type mistake struct {
	offset, end int
	message     string
	suggestion  string
	unfinished  bool // more text could mend it
}

func (m *mistake) Error() string { return m.message }

func mistakef(offset, end int, format string, args ...any) *mistake {
	return &mistake{offset: offset, end: end, message: fmt.Sprintf(format, args...)}
}

// movedBy returns the mistake with n added to its place. It returns nil for nil.
func (m *mistake) movedBy(n int) *mistake {
	if m == nil {
		return nil
	}
	moved := *m
	moved.offset += n
	moved.end += n
	return &moved
}

// in places the mistake in a source, given the span that its offsets count from.
func (m *mistake) in(base Span) *Error {
	at := Span{Source: base.Source, Offset: base.Offset + m.offset, End: base.Offset + m.end}
	return &Error{Span: at, Message: m.message, Code: codeSyntax, Suggestion: m.suggestion}
}
