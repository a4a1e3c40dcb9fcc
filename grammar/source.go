package grammar

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/latch/latch/internal/base/safefile"
)

// The limits on a script's text.
const (
	MaxScript = 64 << 20 // bytes in a script, with its includes
	maxLine   = 1 << 20  // bytes in a statement
	MaxDepth  = 100      // levels of any nesting
	MaxErrors = 100      // errors reported at once
)

// A Source is the text of one file, with "\n" for every line break.
type Source struct {
	Name string
	Text string

	index sync.Once
	lines []int // the offset at which each line starts
}

// Read reads a file as editors save it: UTF-8, or UTF-16 behind a byte-order
// mark, with either kind of line break.
func Read(name string, r io.Reader) (*Source, error) {
	var text strings.Builder
	if f, ok := r.(interface{ Stat() (fs.FileInfo, error) }); ok {
		if info, err := f.Stat(); err == nil {
			text.Grow(int(min(info.Size(), MaxScript)))
		}
	}
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	if _, err := io.Copy(&text, io.LimitReader(decoded, MaxScript+1)); err != nil {
		return nil, safefile.Unreadable(name, err)
	}
	if text.Len() > MaxScript {
		return nil, fmt.Errorf("%s is larger than the limit of 64 MiB", name)
	}
	return &Source{Name: name, Text: strings.ReplaceAll(text.String(), "\r\n", "\n")}, nil
}

// ReadFile reads the file at a path, as [Read] does.
func ReadFile(path string) (*Source, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, safefile.Unreadable(path, err)
	}
	defer f.Close()
	return Read(path, f)
}

// A Span is a stretch of a source, in bytes.
type Span struct {
	Source      *Source
	Offset, End int
}

// Position returns the line and column at which the span starts. Both count
// from 1, and columns count characters.
func (s Span) Position() (line, column int) {
	line, start := s.Source.lineAt(s.Offset)
	return line, utf8.RuneCountInString(s.Source.Text[start:s.Offset]) + 1
}

// String returns "file:line:column".
func (s Span) String() string {
	line, column := s.Position()
	return fmt.Sprintf("%s:%d:%d", s.Source.Name, line, column)
}

// Text returns the text that the span covers.
func (s Span) Text() string { return s.Source.Text[s.Offset:s.End] }

func (s *Source) lineAt(offset int) (line, start int) {
	s.index.Do(func() {
		next := 0
		for text := range strings.SplitSeq(s.Text, "\n") {
			s.lines = append(s.lines, next)
			next += len(text) + 1
		}
	})
	line, _ = slices.BinarySearch(s.lines, offset+1)
	return line, s.lines[line-1]
}
