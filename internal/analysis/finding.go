package analysis

import (
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

// A Finding is something that is wrong with a script, or probably is.
type Finding struct {
	Span     grammar.Span
	Severity Severity
	// Code names the kind of finding, for programs to act on. It is one of the constants below, or the code of a [grammar.Error].
	Code    string
	Message string
	// Related has other places that bear on it, such as an earlier declaration.
	Related []grammar.Note
	// Fixes are alternatives, the likeliest first.
	Fixes []game.Fix
}

// A Severity says how serious a finding is.
type Severity string

// The severities. A script with an error cannot be played.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// The codes of the findings that come from playing and solving a script.
const (
	CodeFailure    = "failure"    // an expectation does not hold
	CodeUnwinnable = "unwinnable" // the level cannot be won from its start
	CodeTrap       = "trap"       // a player can get stuck
	CodeFatalStep  = "fatal-step" // no win is left after a scenario's command
)

// FindingsOf turns the errors and warnings of a script into findings. A suggested spelling becomes a fix.
func FindingsOf(mistakes grammar.Errors) []Finding {
	var findings []Finding
	for _, e := range mistakes {
		f := Finding{Span: e.Span, Severity: Error, Code: e.Code, Message: e.Message, Related: e.Notes}
		if e.Warning {
			f.Severity = Warning
		}
		if e.Suggestion != "" {
			f.Fixes = []game.Fix{{Title: "Change to " + e.Suggestion, Edits: []game.Edit{{Span: e.Span, NewText: e.Suggestion}}}}
		}
		findings = append(findings, f)
	}
	return findings
}

// placedIn returns the finding as it is shown in one file. One that lies in an included file moves
// to the statement that leads there, and then points to its real place. A warning with no such statement is not shown.
func (f Finding) placedIn(src *grammar.Source) (placed Finding, isShown bool) {
	if f.Span.Source == src {
		return f, true
	}
	placed = f
	placed.Span = lineSpan(src, 1)
	placed.Message = (&grammar.Error{Span: f.Span, Message: f.Message, Warning: f.Severity == Warning}).Error()
	placed.Related = append([]grammar.Note{{Span: f.Span, Message: f.Message}}, f.Related...)
	for _, note := range f.Related {
		if note.Span.Source == src {
			placed.Span = note.Span
			return placed, true
		}
	}
	return placed, f.Severity == Error
}
