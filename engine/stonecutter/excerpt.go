package stonecutter

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/latch/latch/internal/base/prose"
)

// RowWidth is the most columns that a [Row] takes.
const RowWidth = 100

// stageRows is the most rows that a [Stage] shows.
const stageRows = 6

// A Span is a stretch from Start up to End.
type Span struct{ Start, End int }

// A Row is a line of text as it is shown, or part of a long one. A row that
// stands for those left out is "…".
type Row struct {
	Text string // with a visible sign for each control character
	// Marks are the columns that changed. An empty one is where something was taken out.
	Marks []Span
}

// Excerpt returns the first rows of a text.
func Excerpt(text string, most int) []Row { return excerpt(text, nil, most) }

// excerpt returns all the rows of a short text. Of a longer one it returns the
// first that are marked, or with no marks the first of all.
func excerpt(text string, marks []Span, most int) (rows []Row) {
	count := 0
	for range wrap(text) {
		count++
		if count > most {
			break
		}
	}
	onlyMarked := count > most && len(marks) > 0
	shown, skipping := 0, false
	for span, next := range wrap(text) {
		var columns []Span
		for len(marks) > 0 && (marks[0].Start < next || next == len(text)) {
			column := func(at int) int { return prose.Width(visible(text[span.Start:min(max(at, span.Start), span.End)])) }
			mark := Span{column(marks[0].Start), column(marks[0].End)}
			if last := len(columns) - 1; last >= 0 && columns[last].End == mark.Start {
				columns[last].End = mark.End
			} else {
				columns = append(columns, mark)
			}
			if marks[0].End > next {
				break // it goes on in the next row
			}
			marks = marks[1:]
		}
		if shown < most && (columns != nil || !onlyMarked) {
			rows = append(rows, Row{strings.Clone(visible(text[span.Start:span.End])), columns})
			shown, skipping = shown+1, false
			continue
		}
		if !skipping {
			rows, skipping = append(rows, Row{Text: "…"}), true
		}
		if shown == most || len(marks) == 0 {
			break
		}
	}
	return rows
}

// wrap yields where each row of a text lies, and where the next one starts.
func wrap(text string) iter.Seq2[Span, int] {
	return func(yield func(Span, int) bool) {
		start, width := 0, 0
		for i, r := range text {
			w := 1
			if r >= utf8.RuneSelf {
				w = max(1, prose.Width(string(r)))
			}
			if r == '\n' {
				if !yield(Span{start, i}, i+1) {
					return
				}
				start, width = i+1, 0
				continue
			}
			width += w
			if width > RowWidth {
				if !yield(Span{start, i}, i) {
					return
				}
				start, width = i, w
			}
		}
		if start < len(text) || text == "" {
			yield(Span{start, len(text)}, len(text))
		}
	}
}

// visible keeps a text on one line, and free of what a terminal would obey.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return '⏎'
		case r == '\t':
			return ' '
		case r < ' ':
			return '␀' + r
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// quote sets a segment off from the sentence round it.
func quote(segment string) string { return "`" + visible(segment) + "`" }
