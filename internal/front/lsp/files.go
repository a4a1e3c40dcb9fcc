package lsp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/uri"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/safefile"
)

// update takes a new version of a document, or the same one to be looked at again.
func (s *server) update(id uri.URI, version int32, text string) *document {
	if old := s.documents[id]; old != nil {
		old.cancel()
	}
	d := newDocument(id, version, text)
	s.documents[id] = d
	s.analyse(d)
	return d
}

// refresh looks again at the open documents that need it.
func (s *server) refresh(needs func(*document) bool) {
	for _, d := range s.open() {
		if needs(d) {
			s.update(d.uri, d.version, d.text)
		}
	}
}

// refreshUsersOf looks again at the other documents that include one or have tried to, and at those that are judged by an includer.
func (s *server) refreshUsersOf(changed *document) {
	s.refresh(func(d *document) bool { return d != changed && d.includes(changed) })
	s.refresh(func(d *document) bool { return d != changed && (d.judged != d.script || s.includerOf(d) != nil) })
}

// includes reports whether a document includes another, itself or through a third.
func (d *document) includes(other *document) bool {
	return slices.ContainsFunc(d.named, func(path string) bool { return sameFile(path, other.source.Name) })
}

// includerOf returns an open document that includes one and is included by none, or nil.
func (s *server) includerOf(d *document) *document {
	open := s.open()
	for _, outer := range open {
		if outer.includes(d) && !slices.ContainsFunc(open, func(other *document) bool { return other.includes(outer) }) {
			return outer
		}
	}
	return nil
}

// watchDisk keeps the diagnostics current when included files change, which not every editor reports.
func (s *server) watchDisk(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second / 2):
			s.mutex.Lock()
			s.refresh((*document).isStale)
			s.mutex.Unlock()
		}
	}
}

func (s *server) open() []*document {
	return slices.SortedFunc(maps.Values(s.documents), func(a, b *document) int { return cmp.Compare(a.uri, b.uri) })
}

// buffer returns the open document for a file, by whatever path the editor has opened it, or nil.
func (s *server) buffer(path string) (found *document) {
	for _, d := range s.open() {
		if d.source.Name == path {
			return d
		} else if found == nil && sameFile(d.source.Name, path) {
			found = d
		}
	}
	return found
}

// sameFile reports whether two paths lead to one file, or would once it is saved.
func sameFile(a, b string) bool {
	return a == b || safefile.Same(a, b) || filepath.Base(a) == filepath.Base(b) && safefile.Same(safefile.Dir(a), safefile.Dir(b))
}

// read returns a file as the editor has it, or else as it is saved.
func (s *server) read(path string) (*grammar.Source, error) {
	if d := s.buffer(path); d != nil {
		return &grammar.Source{Name: path, Text: d.source.Text}, nil
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", path) // reading a pipe would hang the editor
	}
	return grammar.ReadFile(path)
}

// uriOf returns the editor's own name for a file, if it has one.
func (s *server) uriOf(path string) uri.URI {
	if d := s.buffer(path); d != nil {
		return d.uri
	}
	return uri.File(path)
}
