package lsp

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/interp"
)

// rename changes a name in the document, in the files that it includes, and in the open ones that include its declaration.
func (s *server) rename(p *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	refuse := func(format string, args ...any) (*protocol.WorkspaceEdit, error) {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, format, args...)
	}
	d := s.documents[p.TextDocument.URI]
	if d == nil {
		return refuse("the file is not open")
	}
	target, ok := d.script.MentionAt(d.offset(p.Position))
	if !ok || target.Declared.Source == nil {
		return refuse("there is no declared name here")
	}
	title := strings.TrimSpace(p.NewName)
	if len(title) > 2 && title[0] == '"' && strings.HasSuffix(title, `"`) {
		title = title[1 : len(title)-1]
	}
	r := renaming{server: s, title: title, spelt: spelling(title, target.Kind), edits: map[uri.URI]map[int]edit{}}
	reached := map[*document]interp.Symbol{}
	for _, open := range s.open() {
		if sym, ok := open.counterpart(target.Symbol); ok {
			reached[open] = sym
			r.gather(open, sym)
		}
	}
	for _, open := range s.open() {
		if sym, ok := reached[open]; ok {
			if err := r.check(open, sym); err != nil {
				return refuse("%s cannot be renamed to %s: %v", target.Name, title, err)
			}
		}
	}
	return r.workspaceEdit(), nil
}

// counterpart returns the document's symbol that has the same declaration as one of another document's.
func (d *document) counterpart(other interp.Symbol) (interp.Symbol, bool) {
	for _, sym := range d.script.Program.Symbols() {
		at := sym.Declared
		if sym.Kind == other.Kind && sym.Name == other.Name && at.Source != nil && at.Offset == other.Declared.Offset &&
			sameFile(at.Source.Name, other.Declared.Source.Name) {
			return sym, true
		}
	}
	return interp.Symbol{}, false
}

func spelling(title, kind string) string {
	if name.IsKeyword(name.Key(title)) && (kind == "action" || kind == "macro") {
		return name.String(title)
	}
	return name.Quote(title)
}

// A renaming gathers the edits for one new name.
type renaming struct {
	*server
	title, spelt string
	edits        map[uri.URI]map[int]edit // by file, and then by offset
	unopened     []string                 // a path for each file that the editor does not have
}

// An edit is one place at which the name stands.
type edit struct {
	end    int
	within protocol.Range
}

// fileOf returns one URI for a file, by however many paths it is reached, so that it is edited once.
func (r *renaming) fileOf(path string) uri.URI {
	if d := r.buffer(path); d != nil {
		return d.uri
	}
	i := slices.IndexFunc(r.unopened, func(other string) bool { return sameFile(path, other) })
	if i < 0 {
		i, r.unopened = len(r.unopened), append(r.unopened, path)
	}
	return uri.File(r.unopened[i])
}

func (r *renaming) gather(d *document, sym interp.Symbol) {
	files := map[*grammar.Source]uri.URI{}
	for _, src := range d.script.Program.Sources() {
		files[src] = r.fileOf(src.Name)
	}
	for _, m := range d.script.Mentions {
		if m.Symbol != sym {
			continue
		}
		file := files[m.Span.Source]
		if r.edits[file] == nil {
			r.edits[file] = map[int]edit{}
		}
		r.edits[file][m.Span.Offset] = edit{m.Span.End, d.rangeOf(m.Span)}
	}
}

func (r *renaming) workspaceEdit() *protocol.WorkspaceEdit {
	changes := map[uri.URI][]protocol.TextEdit{}
	for file, edits := range r.edits {
		for _, offset := range slices.Sorted(maps.Keys(edits)) {
			changes[file] = append(changes[file], protocol.TextEdit{Range: edits[offset].within, NewText: r.spelt})
		}
	}
	return &protocol.WorkspaceEdit{Changes: changes}
}

// readEdited returns a file as it would be after the renaming.
func (r *renaming) readEdited(path string) (*grammar.Source, error) {
	src, err := r.read(path)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	edits, done := r.edits[r.fileOf(path)], 0
	for _, offset := range slices.Sorted(maps.Keys(edits)) {
		if offset < done || edits[offset].end > len(src.Text) {
			return nil, errors.New(path + " has changed")
		}
		text.WriteString(src.Text[done:offset] + r.spelt)
		done = edits[offset].end
	}
	return &grammar.Source{Name: path, Text: text.String() + src.Text[done:]}, nil
}

// check loads a script as it would be, and reports anything that has changed but the name.
func (r *renaming) check(d *document, sym interp.Symbol) error {
	others := d.script.Program.Symbols()
	clashes := func(o interp.Symbol) bool {
		return o != sym && o.Kind == sym.Kind && name.Key(o.Name) == name.Key(r.title)
	}
	switch {
	case slices.ContainsFunc(others, clashes):
		return fmt.Errorf("another %s has that name", sym.Kind)
	case name.IsDigits(sym.Name):
		return errors.New("its number has a meaning")
	}
	src, err := r.readEdited(d.source.Name)
	if err != nil {
		return err
	}
	after, errAfter := interp.Load(src, interp.Config{Read: r.readEdited, Index: true})
	_, errBefore := interp.Load(d.source, interp.Config{Read: r.read})
	mistakes, _ := errors.AsType[grammar.Errors](errAfter)
	if before, _ := errors.AsType[grammar.Errors](errBefore); len(mistakes) > len(before) {
		return errors.New(mistakes[0].Message)
	}
	return r.compare(d.script.Program, after)
}

// A reference is a place in a script, and the symbol that is named there.
type reference struct {
	path                string
	offset, end, symbol int
}

// numbered returns each symbol's place among a program's, which a new name does not change.
func numbered(p *interp.Program) map[interp.Symbol]int {
	numbers := map[interp.Symbol]int{}
	for i, sym := range p.Symbols() {
		numbers[sym] = i
	}
	return numbers
}

// compare returns an error unless every name in a script stands for what it did, and nothing else has become a name.
func (r *renaming) compare(before, after *interp.Program) error {
	errMeaning := errors.New("the script would mean something else")
	// Some names also mean something without being mentioned, such as the letter that opens a numbered room.
	was, is := numbered(before), numbered(after)
	if len(was) != len(is) {
		return errMeaning
	}
	now, kept := map[reference]bool{}, map[reference]bool{}
	for _, m := range after.Mentions() {
		now[reference{m.Span.Source.Name, m.Span.Offset, m.Span.End, is[m.Symbol]}] = true
	}
	moves := map[*grammar.Source]func(int) int{}
	for _, src := range before.Sources() {
		moves[src] = r.moves(src.Name)
	}
	for _, m := range before.Mentions() {
		move := moves[m.Span.Source]
		ref := reference{m.Span.Source.Name, move(m.Span.Offset), move(m.Span.End), was[m.Symbol]}
		if !now[ref] {
			line, _ := m.Span.Position()
			return fmt.Errorf("%s would no longer mean the %s, at %s:%d", m.Span.Text(), m.Kind, filepath.Base(ref.path), line)
		}
		kept[ref] = true
	}
	if len(kept) != len(now) {
		return errMeaning
	}
	return nil
}

// moves returns a function that says where an offset in a file would be after the renaming.
func (r *renaming) moves(path string) func(offset int) int {
	edits := r.edits[r.fileOf(path)]
	starts, growth := slices.Sorted(maps.Keys(edits)), []int{0}
	for i, start := range starts {
		growth = append(growth, growth[i]+len(r.spelt)-(edits[start].end-start))
	}
	return func(offset int) int {
		passed, _ := slices.BinarySearch(starts, offset)
		return offset + growth[passed]
	}
}
