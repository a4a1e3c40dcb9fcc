package reason

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
)

// mostLines is how many lines a reason may take, so that it fits on one screen.
const mostLines = 18

// All yields a reason and all those below it, in reading order.
func (r *Reason) All() iter.Seq[*Reason] {
	return func(yield func(*Reason) bool) { r.walk(yield) }
}

func (r *Reason) walk(yield func(*Reason) bool) bool {
	return yield(r) && !slices.ContainsFunc(r.Because, func(child *Reason) bool { return !child.walk(yield) })
}

// A line is one clause of the list that a reason is shown as.
type line struct {
	indent, text string
	span         grammar.Span
}

// Lines returns the reason as an indented list that fits on a screen, with the cause first.
// Each line ends with the place of its statement, if it has one.
func (r *Reason) Lines() (texts []string) {
	for _, l := range r.outline() {
		text := l.indent + l.text
		if l.span.Source != nil {
			number, _ := l.span.Position()
			text += fmt.Sprintf(" (%s:%d)", l.span.Source.Name, number)
		}
		texts = append(texts, text)
	}
	return texts
}

// String returns [Reason.Lines] as one text.
func (r *Reason) String() string { return strings.Join(r.Lines(), "\n") }

// Clauses is like [Reason.Lines], but has no indentation and no places.
func (r *Reason) Clauses() (texts []string) {
	for _, l := range r.outline() {
		texts = append(texts, l.text)
	}
	return texts
}

// Indented is like [Reason.Lines], but has no places.
func (r *Reason) Indented() (texts []string) {
	for _, l := range r.outline() {
		texts = append(texts, l.indent+l.text)
	}
	return texts
}

// outline lays the tree out in as much detail as fits.
func (r *Reason) outline() []line {
	var o outliner
	for most := mostLines; most >= 2; most-- {
		o = outliner{most: most, root: r, lines: []line{{"", r.Text, r.Span}}}
		if o.branches(r.Because, "  "); len(o.lines) <= mostLines {
			return o.lines
		}
	}
	return append(o.lines[:mostLines-1], line{indent: "  ", text: "… and more"})
}

// An outliner lists a chain of reasons at one indentation, and the reasons that stand side by side as items.
type outliner struct {
	most  int // lines of a chain, or items of a list
	root  *Reason
	lines []line
}

func (o *outliner) branches(reasons []*Reason, indent string) {
	if len(reasons) == 1 {
		o.chain(reasons[0], indent, indent)
		return
	}
	for i, r := range reasons {
		if i == o.most && i+1 < len(reasons) {
			o.lines = append(o.lines, line{indent: indent + "- ", text: "… and " + prose.Number(len(reasons)-i) + " more"})
			return
		}
		o.chain(r, indent+"- ", indent+"  ")
	}
}

func (o *outliner) chain(r *Reason, opening, indent string) {
	links := []line{{opening, r.Text, r.Span}}
	for len(r.Because) == 1 {
		r = r.Because[0]
		links = append(links, line{indent, r.Text, r.Span})
	}
	if len(r.Because) == 0 && r.Text == o.root.Text && opening == indent {
		links = links[:len(links)-1] // the first line has said so
	}
	if head, hidden := o.most/2, len(links)-o.most; hidden > 1 {
		links = slices.Replace(links, head, head+hidden, line{indent: indent, text: "… " + prose.Count(hidden, "more step")})
	}
	o.lines = append(o.lines, links...)
	o.branches(r.Because, indent)
}

// MarshalJSON writes the whole tree.
func (r *Reason) MarshalJSON() ([]byte, error) { return json.Marshal(r.record()) }

type record struct {
	Kind    Kind     `json:"kind"`
	Text    string   `json:"text"`
	File    string   `json:"file,omitempty"`
	Line    int      `json:"line,omitempty"`
	Column  int      `json:"column,omitempty"`
	Because []record `json:"because"`
}

func (r *Reason) record() record {
	out := record{Kind: r.Claims[0].Kind, Text: r.Text, Because: []record{}}
	if r.Span.Source != nil {
		out.File = r.Span.Source.Name
		out.Line, out.Column = r.Span.Position()
	}
	for _, child := range r.Because {
		out.Because = append(out.Because, child.record())
	}
	return out
}
