package game

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// A Log gathers what resolving one script finds.
type Log struct {
	Errors, Warnings grammar.Errors
	Lacks            grammar.Errors // what keeps the level from being whole
	// Quiet says that nobody will read the errors: the log is only there to see whether there are any.
	Quiet bool
	// Index asks for Mentions to be kept.
	Index    bool
	Mentions []Mention
	// Spaces has every namespace in which a name was declared.
	Spaces []*Names
	// Open reads a file that the statement at from names, and returns the path that it took.
	Open func(from *grammar.Source, path string) (*grammar.Source, error)
	// Paths has each token that was read as a path, with the file that it led to.
	Paths []Path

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

// IsFull reports whether further errors are only counted. A suggestion means
// going through every name, so none is worked out for an error that is never shown.
func (l *Log) IsFull() bool { return l.Quiet || len(l.Errors) >= grammar.MaxErrors }

// Try runs f, and takes back what it reported if there was an error among it.
func (l *Log) Try(f func()) bool {
	before := *l
	if f(); l.failures == before.failures {
		return true
	}
	*l = before
	return false
}

// A Site is one statement being resolved. Its methods place errors, and read
// tokens as values. Those that return ok also return false, with no error, for
// a macro's parameter, whose value is checked at each call.
type Site struct {
	*Log
	Stmt grammar.Span
	// Via is the way to the statement, through macro calls and includes, nearest first.
	Via *Via
	// Args says where the argument stands that replaced each parameter, by the parameter's offset.
	Args map[int]grammar.Span
}

// A Via is one call or include on the way to a statement.
type Via struct {
	grammar.Note
	Outer *Via
}

// Notes returns the whole way.
func (v *Via) Notes() (notes []grammar.Note) {
	for ; v != nil; v = v.Outer {
		notes = append(notes, v.Note)
	}
	return notes
}

// Whole stands for the statement as a whole where a token is asked for.
var Whole = grammar.Token{}

// Through returns a token that covers the words, to place an error.
func Through(words []grammar.Token) grammar.Token {
	if len(words) == 0 {
		return Whole
	}
	t := words[0]
	t.End = words[len(words)-1].End
	return t
}

// Span returns where the author typed a token: for a macro's argument, in the call.
func (s *Site) Span(t grammar.Token) grammar.Span {
	if t == Whole {
		return s.Stmt
	}
	if arg, ok := s.Args[t.Offset]; ok {
		return arg
	}
	return s.within(t)
}

func (s *Site) within(t grammar.Token) grammar.Span {
	return grammar.Span{Source: s.Stmt.Source, Offset: s.Stmt.Offset + t.Offset, End: s.Stmt.Offset + t.End}
}

func (s *Site) errorAt(t grammar.Token, format string, args []any) *grammar.Error {
	err := &grammar.Error{Span: s.Span(t), Message: fmt.Sprintf(format, args...)}
	if _, ok := s.Args[t.Offset]; ok && t != Whole {
		err.Notes = []grammar.Note{{Span: s.within(t), Message: "the argument is used here"}}
	}
	return err
}

// Report adds an error or a warning, with the way to this statement.
func (s *Site) Report(err *grammar.Error) {
	list := &s.Warnings
	if !err.Warning {
		list = &s.Errors
		s.failures++
	}
	same := func(e *grammar.Error) bool { return e.Span == err.Span && e.Message == err.Message }
	if len(*list) < grammar.MaxErrors && !slices.ContainsFunc(*list, same) {
		for _, note := range s.Via.Notes() {
			if note.Span.Source != err.Span.Source || err.Span.Offset < note.Span.Offset || err.Span.Offset >= note.Span.End {
				err.Notes = append(err.Notes, note)
			}
		}
		*list = append(*list, err)
	}
}

// Errorf reports an error at a token.
func (s *Site) Errorf(t grammar.Token, format string, args ...any) {
	s.Report(s.errorAt(t, format, args))
}

// Conflictf reports an error at a token, and points to the earlier declaration that it conflicts with.
func (s *Site) Conflictf(t grammar.Token, earlier grammar.Span, format string, args ...any) {
	err := s.errorAt(t, format, args)
	if earlier.Source != nil {
		err.Notes = append(err.Notes, grammar.Note{Span: earlier, Message: "the earlier one is here"})
	}
	s.Report(err)
}

// Warnf reports a likely mistake, which only "latch check" and editors show.
func (s *Site) Warnf(at grammar.Span, format string, args ...any) {
	s.Report(&grammar.Error{Span: at, Message: fmt.Sprintf(format, args...), Warning: true})
}

// Lacks reports something that a whole level must have. It is an error only
// once the level is played, as a file that is there to be included need not be whole.
func (s *Site) Lacks(format string, args ...any) {
	s.Log.Lacks = append(s.Log.Lacks, s.errorAt(Whole, format, args))
}

// Expected reports that a token is not what belongs in its place.
func (s *Site) Expected(t grammar.Token, what string) {
	if t.Kind != grammar.Param {
		s.Errorf(t, "expected %s, but found %s", what, Show(t))
	}
}

// Show writes a token for a message: on one line, and not too long.
func Show(t grammar.Token) string {
	return prose.Clip(strings.ReplaceAll(t.String(), "\n", " "), 60)
}

// Arity checks that a verb has from least to most arguments.
func (s *Site) Arity(args []grammar.Token, least, most int, usage string) bool {
	if len(args) < least {
		s.Errorf(Whole, "something is missing; the form is `%s`", usage)
	} else if len(args) > most {
		s.Errorf(Through(args[most:]), "unexpected %s; the form is `%s`", Show(args[most]), usage)
	}
	return least <= len(args) && len(args) <= most
}

// Number reads a whole number from least to most. What names it in a message: "the capacity".
func (s *Site) Number(t grammar.Token, what string, least, most int) (n int, ok bool) {
	if t.Kind != grammar.Word || !name.IsDigits(strings.TrimPrefix(t.Text, "-")) {
		s.Expected(t, "a whole number for "+what)
		return 0, false
	}
	n, err := strconv.Atoi(t.Text)
	switch {
	case n < 0 && least == 0:
		s.Errorf(t, "%s cannot be negative; it must be 0 or more", what)
	case n < least || err != nil && n < 0:
		s.Errorf(t, "%s must be at least %s, not %s", what, prose.Number(least), Show(t))
	case n > most || err != nil:
		s.Errorf(t, "%s must be at most %s, not %s", what, prose.Number(most), Show(t))
	default:
		return n, true
	}
	return 0, false
}

// Cell reads a cell such as (1,3).
func (s *Site) Cell(t grammar.Token) (row, column int, ok bool) {
	if t.Kind != grammar.Cell {
		s.Expected(t, "a cell such as (1,3)")
		return 0, 0, false
	}
	r, c, _ := strings.Cut(t.Text[1:len(t.Text)-1], ",")
	row, rowErr := strconv.Atoi(r)
	column, columnErr := strconv.Atoi(c)
	if rowErr != nil || columnErr != nil {
		s.Errorf(t, "the cell %s has too large a number", Show(t))
	}
	return row, column, rowErr == nil && columnErr == nil
}

// Text reads a string or raw text.
func (s *Site) Text(t grammar.Token, what string) (string, bool) {
	if t.Kind != grammar.String && t.Kind != grammar.Raw {
		s.Expected(t, what+" in double quotes")
		return "", false
	}
	return t.Text, true
}

// File reads the file that a token names, relative to the statement's own.
func (s *Site) File(t grammar.Token) (*grammar.Source, bool) {
	path, ok := s.Text(t, "a path")
	if !ok {
		return nil, false
	}
	src, err := s.Open(s.Stmt.Source, path)
	if err != nil {
		s.Errorf(t, "%v", err)
		return nil, false
	}
	s.Paths = append(s.Paths, Path{s.Span(t), src.Name})
	return src, true
}

// OneOf reads one of a fixed set of words, in any letter case, and returns its index.
// What names the set in a message: "kind of spore".
func (s *Site) OneOf(t grammar.Token, what string, choices []string) (int, bool) {
	key := t.Key()
	i := slices.IndexFunc(choices, func(c string) bool { return name.Key(c) == key })
	if t.Kind == grammar.Param {
		return 0, false
	}
	if i < 0 {
		hint := name.Suggest(t.Text, slices.Values(choices))
		if hint == "" {
			hint = "; it must be " + prose.Or(choices)
		}
		s.Errorf(t, "unknown %s %s%s", what, Show(t), hint)
	}
	return max(i, 0), i >= 0
}

// Choice returns a [Fact.Word] for a fact whose values are a fixed set of words.
func Choice(what string, choices []string) func(*Site, grammar.Token) (string, bool) {
	return func(s *Site, t grammar.Token) (string, bool) {
		i, ok := s.OneOf(t, what, choices)
		return choices[i], ok
	}
}
