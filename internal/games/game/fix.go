package game

import (
	"cmp"
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
)

// A Fix is a suggested change to a script. Its edits belong together, and do not overlap.
type Fix struct {
	Title string // what the change does, such as `Change to "lantern"`
	Edits []Edit
}

// An Edit replaces the text of a span. An empty span inserts, and empty text deletes.
type Edit struct {
	Span    grammar.Span
	NewText string
}

// Apply returns the text of a source after those of the edits that lie in it.
// Insertions at one place keep their order.
func Apply(src *grammar.Source, edits []Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Span.Offset, b.Span.Offset), cmp.Compare(a.Span.End, b.Span.End))
	})
	var text strings.Builder
	done := 0
	for _, edit := range edits {
		if edit.Span.Source == src {
			text.WriteString(src.Text[done:edit.Span.Offset])
			text.WriteString(edit.NewText)
			done = edit.Span.End
		}
	}
	text.WriteString(src.Text[done:])
	return text.String()
}
