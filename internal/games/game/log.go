package game

import "github.com/latch/latch/grammar"

// The codes of the errors that resolving reports, for [grammar.Error.Code].
const (
	CodeUnknownName    = "unknown-name"
	CodeUnknownCommand = "unknown-command"
	CodeConflict       = "conflict"   // with an earlier declaration, to which a note points
	CodeIncomplete     = "incomplete" // the level lacks something that it needs in order to be played
	CodeIgnored        = "ignored"    // a warning of something that is written, but has no place in the level
	CodeInvalid        = "invalid"    // any other error
)

// A Log gathers what resolving one script finds.
type Log struct {
	Errors, Warnings grammar.Errors
	Lacks            grammar.Errors // what keeps the level from being complete
	// Quiet says that nobody will read the errors: the log is only there to see whether there are any.
	Quiet bool
	// Index asks for Mentions to be kept.
	Index    bool
	Mentions []Mention
	// Spaces has every namespace in which a name was declared.
	Spaces []*Names
	// Open reads a file, given the source that names it.
	Open func(from *grammar.Source, path string) (*grammar.Source, error)
	// Paths has each token that was read as a path, with the file that it led to.
	Paths []Path
	// Fog is nil unless [Befog] has been called.
	Fog Fog

	failures int
}

// A Path is a place where a script names a file.
type Path struct {
	Span grammar.Span
	File string
}

// A Mention is a place where a script names something.
type Mention struct {
	Span   grammar.Span
	Symbol *Symbol
}

// Failures counts the errors so far, those past the limit too.
func (l *Log) Failures() int { return l.failures }

// IsFull reports whether further errors are only counted, not shown. Callers then
// skip the search for a suggestion, which goes through every name.
func (l *Log) IsFull() bool { return l.Quiet || len(l.Errors) >= grammar.MaxErrors }
