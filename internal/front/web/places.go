package web

import (
	"path/filepath"
	"slices"
	"sort"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/latch/latch/grammar"
)

// Places turns spans in a script's sources into those that the viewer takes.
type Places struct {
	sources []*grammar.Source
	wide    map[*grammar.Source][]wideLetter
}

// A wideLetter is a character of several bytes. Offsets in bytes and in UTF-16 units drift apart only at those.
type wideLetter struct {
	end   int // the offset after it, in bytes
	ahead int // how far that is ahead of the offset in units
}

// NewPlaces returns the places in a script, which is the first source, and in the files that it names.
func NewPlaces(sources []*grammar.Source) *Places {
	return &Places{sources: sources, wide: map[*grammar.Source][]wideLetter{}}
}

// Files returns the sources, under names that do not tell where the script is kept.
func (p *Places) Files() []File {
	files := make([]File, len(p.sources))
	for i, src := range p.sources {
		files[i] = File{p.Name(src), src.Text}
	}
	return files
}

// Name returns a source's path from the script's folder, or only its last part if it lies outside that.
func (p *Places) Name(src *grammar.Source) string {
	name, err := filepath.Rel(filepath.Dir(p.sources[0].Name), src.Name)
	if err != nil || !filepath.IsLocal(name) {
		return filepath.Base(src.Name)
	}
	return filepath.ToSlash(name)
}

// Span converts a span, and reports whether it lies in one of the sources.
func (p *Places) Span(span grammar.Span) (Span, bool) {
	file := slices.Index(p.sources, span.Source)
	if file < 0 {
		return Span{}, false
	}
	return Span{file, p.units(span.Source, span.Offset), p.units(span.Source, span.End)}, true
}

func (p *Places) units(src *grammar.Source, offset int) int {
	letters, known := p.wide[src]
	if !known {
		letters = wideLetters(src.Text)
		p.wide[src] = letters
	}
	before := sort.Search(len(letters), func(i int) bool { return letters[i].end > offset })
	if before == 0 {
		return offset
	}
	return offset - letters[before-1].ahead
}

func wideLetters(text string) (letters []wideLetter) {
	for end, ahead := 0, 0; end < len(text); {
		r, size := utf8.DecodeRuneInString(text[end:])
		end += size
		if size > 1 {
			ahead += size - utf16.RuneLen(r)
			letters = append(letters, wideLetter{end, ahead})
		}
	}
	return letters
}
