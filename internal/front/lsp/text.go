package lsp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/latch/latch/grammar"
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
	start := strings.LastIndexByte(d.source.Text[:offset], '\n') + 1
	items := []protocol.CompletionItem{}
	for _, c := range complete.Of(d.program).Statement(d.source.Text[start:offset]) {
		items = append(items, protocol.CompletionItem{
			Label: c.Text, Kind: cmp.Or(kinds[c.Kind], protocol.CompletionItemKindVariable),
			Detail: protocol.NewOptional(cmp.Or(c.Form.Usage, c.Kind)), Documentation: protocol.String(c.Form.Help),
			TextEdit: &protocol.TextEdit{Range: d.rangeOf(grammar.Span{Source: d.source, Offset: start + c.Start, End: offset}), NewText: c.Text},
		})
	}
	return items
}

// hover shows what a line did when it was played, and what the word under the cursor is.
func (d *document) hover(offset int) *protocol.Hover {
	var parts []string
	select {
	case <-d.played:
		line := int(d.position(d.source, offset).Line) + 1
		parts = append(parts, strings.Join(d.results[line], ""))
	case <-time.After(patience / 3):
	}
	text := d.source.Text
	word := text[len(strings.TrimRightFunc(text[:offset], name.IsLetter)) : len(text)-len(strings.TrimLeftFunc(text[offset:], name.IsLetter))]
	if m, ok := d.mentionAt(offset); ok {
		parts = append(parts, m.Kind+" "+name.Quote(m.Name)+"\n")
	} else {
		for _, form := range complete.Of(d.program).Forms(word) {
			parts = append(parts, form.Usage+"\n  "+form.Help+"\n")
		}
	}
	value := strings.TrimSpace(strings.Join(parts, "\n"))
	if value == "" {
		return nil
	}
	// In a fence that is longer than any within it, an author's text stays text.
	fence := "```"
	for strings.Contains(value, fence) {
		fence += "`"
	}
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: fence + "text\n" + value + "\n" + fence}}
}

// formatting leaves a script that cannot be parsed as it is.
func (d *document) formatting(int) []protocol.TextEdit {
	text, err := interp.Format(d.source)
	if err != nil || text == d.source.Text {
		return []protocol.TextEdit{}
	}
	if strings.Contains(d.text, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []protocol.TextEdit{{Range: d.rangeOf(grammar.Span{Source: d.source, End: len(d.source.Text)}), NewText: text}}
}

var tokenTypes = []string{"keyword", "comment", "string", "number", "operator", "parameter", "property", "variable", "namespace", "function"}

// lexeme matches closely enough for colours, in text that need not parse.
var lexeme = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("#.*|\"(?:[^\"\\\\\n]|\\\\.)*\"?|[“„][^“”\"\n]*[“”\"]?|`+|\\$?[\\pL\\pM\\pN_]+(?:[-.][\\pL\\pM\\pN_]+)*|<?[-=]>|[<>!]?=|[+<>→↔]")
})

func (d *document) semanticTokens(int) *protocol.SemanticTokens {
	var data []uint32
	var last protocol.Position
	done := 0 // the offset of last
	emit := func(start, end int, kind string) {
		for line := range strings.Lines(d.source.Text[start:end]) {
			at := protocol.Position{Line: last.Line, Character: last.Character + units(d.source.Text[done:start])}
			column := at.Character - last.Character
			if strings.Contains(d.source.Text[done:start], "\n") {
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
	mentions, words := map[int]interp.Mention{}, d.wordTypes()
	for _, m := range d.mentions {
		if m.Span.Source == d.source {
			mentions[m.Span.Offset] = m
		}
	}
	for text, at := d.source.Text, 0; ; {
		match := lexeme().FindStringIndex(text[at:])
		if match == nil {
			return &protocol.SemanticTokens{Data: append([]uint32{}, data...)}
		}
		start, end := at+match[0], at+match[1]
		word, kind := text[start:end], ""
		first, _ := utf8.DecodeRuneInString(word)
		switch m, mentioned := mentions[start]; {
		case mentioned:
			end, kind = max(end, m.Span.End), cmp.Or(map[string]string{"room": "namespace", "macro": "function", "action": "function", "scenario": "function", "flag": "property"}[m.Kind], "variable")
		case first == '#':
			kind = "comment"
		case first == '`':
			if _, rest, closed := strings.Cut(text[end:], word); closed {
				end = len(text) - len(rest)
			}
			kind = "string"
		case strings.ContainsRune(`"“„`, first):
			kind = "string"
		case first == '$':
			kind = "parameter"
		case name.IsDigits(word):
			kind = "number"
		case !name.IsLetter(first):
			kind = "operator"
		case name.IsReserved(name.Key(word)):
			kind = "keyword"
		default:
			kind = words[name.Key(word)]
		}
		if at = end; kind != "" {
			emit(start, end, kind)
		}
	}
}

// wordTypes returns the type of each word of the game's own.
func (d *document) wordTypes() map[string]string {
	v, types := complete.Of(d.program), map[string]string{"after": "keyword"}
	for _, fact := range v.Facts {
		types[fact.Keyword()] = "property"
	}
	var usages []string
	for _, form := range slices.Concat(complete.Statements, v.Declarations) {
		usages = append(usages, form.Usage)
	}
	for _, verb := range v.Verbs {
		usages = append(append(usages, verb.Usage), verb.Also...)
	}
	for _, usage := range usages {
		for _, word := range game.Keywords(usage) {
			types[word] = "keyword"
		}
	}
	return types
}
