package lsp

import (
	"context"
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/watch"
)

// A document is one version of an open file.
type document struct {
	uri     uri.URI
	version int32
	text    string // as the editor has it
	source  *grammar.Source
	script  *analysis.Script
	// judged is the script that the findings come from: that of an open file that includes this one, or else its own.
	judged *analysis.Script
	// findings are those that have been published.
	findings []analysis.Finding
	// uris and lines have an entry for each file of the script.
	uris  map[*grammar.Source]uri.URI
	lines map[*grammar.Source][]int // the offset of each line

	// named has the path of each file that the script includes, found or not. onDisk notices when those change.
	named  []string
	onDisk watch.Files

	cancel   context.CancelFunc // ends the work in the background, which then publishes nothing
	played   chan struct{}      // closed once playback is set
	playback *analysis.Playback
}

func newDocument(id uri.URI, version int32, text string) *document {
	title := string(id)
	if id.IsFile() {
		title = id.FsPath()
	}
	// A byte-order mark is left in, as the editor counts it; to the lexer it is a space.
	// Before a CRLF, a lone CR must not come to stand before a line feed, as the two would then be one line break.
	source := &grammar.Source{Name: title, Text: crlf.Replace(text)}
	return &document{
		uri: id, version: version, text: text, source: source,
		uris: map[*grammar.Source]uri.URI{}, lines: map[*grammar.Source][]int{},
	}
}

var crlf = strings.NewReplacer("\r\r\n", "\r \n", "\r\n", "\n")

// isStale reports whether a file that the document names has changed on disk since it was read.
func (d *document) isStale() bool { return d.onDisk.Changed() }

// lineStarts returns the offset of each line. To the protocol a lone CR ends one too, though a script may not have it.
func lineStarts(text string) []int {
	starts := []int{0}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// units counts text as the protocol does, in UTF-16.
func units(text string) (n uint32) {
	for _, r := range text {
		n += uint32(utf16.RuneLen(r))
	}
	return n
}

func (d *document) position(src *grammar.Source, offset int) protocol.Position {
	line, _ := slices.BinarySearch(d.lines[src], offset+1)
	return protocol.Position{Line: uint32(line - 1), Character: units(src.Text[d.lines[src][line-1]:offset])}
}

func (d *document) rangeOf(span grammar.Span) protocol.Range {
	return protocol.Range{Start: d.position(span.Source, span.Offset), End: d.position(span.Source, span.End)}
}

func (d *document) location(span grammar.Span) protocol.Location {
	return protocol.Location{URI: d.uris[span.Source], Range: d.rangeOf(span)}
}

func (d *document) offset(p protocol.Position) int {
	return offsetIn(d.source.Text, d.lines[d.source], p)
}

// offsetIn returns the place in a text that is nearest to a position, given where its lines start.
func offsetIn(text string, starts []int, p protocol.Position) int {
	if int(p.Line) >= len(starts) {
		return len(text)
	}
	start, n := starts[p.Line], uint32(0)
	for i, r := range text[start:] {
		n += uint32(utf16.RuneLen(r))
		if n > p.Character || r == '\n' || r == '\r' {
			return start + i
		}
	}
	return len(text)
}

// withOwnLineBreaks returns new text for the document, with the kind of line break that the document has.
func (d *document) withOwnLineBreaks(text string) string {
	if strings.Contains(d.text, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}
