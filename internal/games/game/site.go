package game

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// A Site is one statement being resolved. Its methods report errors in the
// right place, and read tokens as values. Those that return ok also return false,
// with no error, for a macro's parameter, whose value is checked at each call.
type Site struct {
	*Log
	Stmt grammar.Span
	// Origin is the statement in its syntax tree. It is zero if the site is no statement of a file.
	Origin Origin
	// Words has the statement's words, with a macro's arguments in place of its parameters.
	Words []grammar.Token
	// Via is the way to the statement, through macro calls and includes, nearest first.
	Via *Via
	// Args says where each parameter's argument was typed, by the parameter's offset.
	Args map[int]grammar.Span
}

// An Origin is a statement of a parsed file. It leads to the statement's node,
// its words and the span of each part, which is what an edit of the source needs.
type Origin struct {
	File *grammar.File
	Stmt grammar.Stmt
	// Expanded says that the statement is in a for block, where one text makes several declarations.
	Expanded bool
}

// Span returns where the statement stands. For the zero Origin it has no source.
func (o Origin) Span() grammar.Span {
	if o.File == nil {
		return grammar.Span{}
	}
	return o.File.Span(o.Stmt)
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

// Span returns where the author typed a token. For a macro's argument that is in the call.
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

// Adjoins reports whether only spaces stand between two tokens of the statement, and no comma or other sign.
func (s *Site) Adjoins(a, b grammar.Token) bool {
	return !strings.ContainsAny(s.Stmt.Text()[a.End:b.Offset], ",+")
}

// NewError returns an error at a token, for [Site.Report].
func (s *Site) NewError(t grammar.Token, code, format string, args ...any) *grammar.Error {
	err := &grammar.Error{Span: s.Span(t), Code: code, Message: fmt.Sprintf(format, args...)}
	if _, isArg := s.Args[t.Offset]; isArg && t != Whole {
		err.Notes = []grammar.Note{{Span: s.within(t), Message: "the argument is used here"}}
	}
	return err
}

// Relocate takes an error that is placed within the statement, and returns it
// placed where the author typed those words, as [Site.Span] does.
func (s *Site) Relocate(err *grammar.Error) *grammar.Error {
	if err.Span == s.Stmt {
		return err
	}
	at := grammar.Token{Offset: err.Span.Offset - s.Stmt.Offset, End: err.Span.End - s.Stmt.Offset}
	moved := s.NewError(at, err.Code, "%s", err.Message)
	moved.Suggestion = err.Suggestion
	return moved
}

// Report adds an error or a warning, with the way to this statement.
func (s *Site) Report(err *grammar.Error) {
	list := &s.Warnings
	if !err.Warning {
		list = &s.Errors
		s.failures++
	}
	same := func(e *grammar.Error) bool { return e.Span == err.Span && e.Message == err.Message }
	if len(*list) >= grammar.MaxErrors || slices.ContainsFunc(*list, same) {
		return
	}
	for _, note := range s.Via.Notes() {
		if !covers(note.Span, err.Span) {
			err.Notes = append(err.Notes, note)
		}
	}
	*list = append(*list, err)
}

// covers reports whether inner starts within outer.
func covers(outer, inner grammar.Span) bool {
	return outer.Source == inner.Source && outer.Offset <= inner.Offset && inner.Offset < outer.End
}

// Errorf reports an error at a token.
func (s *Site) Errorf(t grammar.Token, format string, args ...any) {
	s.Report(s.NewError(t, CodeInvalid, format, args...))
}

// Conflictf reports an error at a token, and points to the earlier declaration that it conflicts with.
func (s *Site) Conflictf(t grammar.Token, earlier grammar.Span, format string, args ...any) {
	err := s.NewError(t, CodeInvalid, format, args...)
	if earlier.Source != nil {
		err.Code = CodeConflict
		err.Notes = append(err.Notes, grammar.Note{Span: earlier, Message: "the earlier one is here"})
	}
	s.Report(err)
}

// Unknown reports a token that names nothing of a kind, such as "fact". It
// suggests the known name that is spelt most like it, if one is close.
func (s *Site) Unknown(t grammar.Token, kind string, known iter.Seq[string]) {
	s.unknown(t, kind, known, "")
}

// unknown is Unknown with a hint to give if no name is close.
func (s *Site) unknown(t grammar.Token, kind string, known iter.Seq[string], hint string) {
	suggestion := ""
	if !s.IsFull() {
		if near := name.Nearest(t.Text, known); near != "" {
			suggestion = name.Quote(near)
			hint = "; did you mean " + suggestion + "?"
		}
	}
	err := s.NewError(t, CodeUnknownName, "unknown %s %s%s", kind, Show(t), hint)
	err.Suggestion = suggestion
	s.Report(err)
}

// Warnf reports a likely mistake, which only "latch check" and editors show.
func (s *Site) Warnf(at grammar.Span, format string, args ...any) {
	s.Report(&grammar.Error{Span: at, Message: fmt.Sprintf(format, args...), Warning: true})
}

// Lacks reports something that a complete level must have. It is an error only
// when the level is played, since a file that others include need not be complete.
func (s *Site) Lacks(format string, args ...any) {
	s.Log.Lacks = append(s.Log.Lacks, s.NewError(Whole, CodeIncomplete, format, args...))
}

// Expected reports that a token is not what belongs in its place.
func (s *Site) Expected(t grammar.Token, what string) {
	if t.Kind != grammar.Param {
		s.Errorf(t, "expected %s, but found %s", what, Show(t))
	}
}

// WrongCount reports that a fact or a command has too few or too many arguments.
func (s *Site) WrongCount(args []grammar.Token, want int, usage string) {
	if len(args) < want {
		s.Errorf(Whole, "something is missing; the form is `%s`", usage)
	} else {
		s.Errorf(Through(args[want:]), "unexpected %s; the form is `%s`", Show(args[want]), usage)
	}
}

// Show writes a token for a message: on one line, and not too long.
func Show(t grammar.Token) string {
	return prose.Clip(strings.ReplaceAll(t.String(), "\n", " "), 60)
}
