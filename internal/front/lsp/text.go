package lsp

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/analysis/complete"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

func (d *document) completion(offset int) []protocol.CompletionItem {
	kinds := map[string]protocol.CompletionItemKind{
		complete.Keyword: protocol.CompletionItemKindKeyword, complete.Fact: protocol.CompletionItemKindProperty,
		"macro": protocol.CompletionItemKindFunction, "action": protocol.CompletionItemKindMethod,
	}
	items := []protocol.CompletionItem{}
	for _, c := range d.script.Complete(offset) {
		items = append(items, protocol.CompletionItem{
			Label: c.Text, Kind: cmp.Or(kinds[c.Kind], protocol.CompletionItemKindVariable),
			Detail: protocol.NewOptional(cmp.Or(c.Form.Usage, c.Kind)), Documentation: protocol.String(c.Form.Help),
			TextEdit: &protocol.TextEdit{Range: d.rangeOf(grammar.Span{Source: d.source, Offset: c.Start, End: offset}), NewText: c.Text},
		})
	}
	return items
}

// hover shows what a line did when it was played, and what the word under the cursor is.
func (d *document) hover(offset int) *protocol.Hover {
	var playback *analysis.Playback
	select {
	case <-d.played:
		playback = d.playback
	case <-time.After(patience / 3):
	}
	value := d.script.Hover(offset, playback)
	if value == "" {
		return nil
	}
	// The code fence is made longer than any in the text, so that the author's text cannot end it and be read as Markdown.
	fence := "```"
	for strings.Contains(value, fence) {
		fence += "`"
	}
	markdown := fence + "text\n" + value + "\n" + fence
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: markdown}}
}

// formatting leaves a script that cannot be parsed as it is.
func (d *document) formatting(int) []protocol.TextEdit {
	text, err := interp.Format(d.source)
	if err != nil || text == d.source.Text {
		return []protocol.TextEdit{}
	}
	whole := grammar.Span{Source: d.source, End: len(d.source.Text)}
	return []protocol.TextEdit{{Range: d.rangeOf(whole), NewText: d.withOwnLineBreaks(text)}}
}

var tokenTypes = []string{
	"keyword", "comment", "string", "number", "operator", "parameter", "property", "variable", "namespace", "function",
}

func (d *document) semanticTokens(int) *protocol.SemanticTokens {
	var data []uint32
	var last protocol.Position
	done := 0 // the offset of last
	emit := func(start, end int, kind string) {
		for line := range strings.Lines(strings.ReplaceAll(d.source.Text[start:end], "\r", "\n")) {
			at := protocol.Position{Line: last.Line, Character: last.Character + units(d.source.Text[done:start])}
			column := at.Character - last.Character
			if strings.ContainsAny(d.source.Text[done:start], "\r\n") {
				at = d.position(d.source, start)
				column = at.Character
			}
			if n := units(strings.TrimSuffix(line, "\n")); n > 0 {
				data = append(data, at.Line-last.Line, column, n, uint32(slices.Index(tokenTypes, kind)), 0)
				last, done = at, start
			}
			start += len(line)
		}
	}
	mentions := map[int]interp.Mention{}
	for _, m := range d.script.Mentions {
		if m.Span.Source == d.source {
			mentions[m.Span.Offset] = m
		}
	}
	words, covered := d.wordTypes(), 0
	for t := range grammar.Scan(d.source.Text) {
		if t.Offset < covered {
			continue // a later word of a name that has no quotes
		}
		kind := tokenType(t, words)
		covered = t.End
		if m, ok := mentions[t.Offset]; ok {
			kind, covered = cmp.Or(nameTypes[m.Kind], "variable"), max(t.End, m.Span.End)
		}
		if kind != "" {
			emit(t.Offset, covered, kind)
		}
	}
	return &protocol.SemanticTokens{Data: append([]uint32{}, data...)}
}

var nameTypes = map[string]string{
	"room": "namespace", "macro": "function", "action": "function", "scenario": "function", "flag": "property",
}

// tokenType returns the colour of a token that names nothing, or "".
func tokenType(t grammar.Token, words map[string]string) string {
	switch t.Kind {
	case grammar.Comment:
		return "comment"
	case grammar.String, grammar.Raw:
		return "string"
	case grammar.Param:
		return "parameter"
	case grammar.Cell:
		return "number"
	case grammar.Punct:
		if !strings.Contains("(),:", t.Text) {
			return "operator"
		}
	case grammar.Word:
		if name.IsDigits(strings.TrimPrefix(t.Text, "-")) {
			return "number"
		}
		return words[t.Key()]
	}
	return ""
}

// wordTypes returns the type of each word of the game's own.
func (d *document) wordTypes() map[string]string {
	types := map[string]string{}
	for _, fact := range complete.Of(d.script.Program).Facts {
		types[fact.Keyword()] = "property"
	}
	for _, word := range game.Of(d.script.Program).Language().Keywords() {
		types[word] = "keyword"
	}
	return types
}
