package analysis

import (
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/analysis/complete"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/interp"
)

// MentionAt returns the name that an offset lies in, or else the one that ends there.
func (s *Script) MentionAt(offset int) (found interp.Mention, ok bool) {
	for _, m := range s.Mentions {
		if m.Span.Source != s.Source || offset < m.Span.Offset {
			continue
		}
		if offset < m.Span.End || offset == m.Span.End && !ok {
			found, ok = m, true
		}
	}
	return found, ok
}

// References returns every mention of the symbol that is named at an offset, its declaration included.
func (s *Script) References(offset int) []interp.Mention {
	target, ok := s.MentionAt(offset)
	if !ok {
		return nil
	}
	var references []interp.Mention
	for _, m := range s.Mentions {
		if m.Symbol == target.Symbol {
			references = append(references, m)
		}
	}
	return references
}

// Complete returns what may be typed at an offset. Each candidate's Start is an offset in the script.
func (s *Script) Complete(offset int) []complete.Candidate {
	lineStart := strings.LastIndexByte(s.Source.Text[:offset], '\n') + 1
	candidates := complete.Of(s.Program).Statement(s.Source.Text[lineStart:offset])
	for i := range candidates {
		candidates[i].Start += lineStart
	}
	return candidates
}

// Hover says in plain text what the line at an offset did when it was played, and what the word there is.
// The playback may be nil. The text is empty if there is nothing to say.
func (s *Script) Hover(offset int, playback *Playback) string {
	var parts []string
	if playback != nil {
		line, _ := grammar.Span{Source: s.Source, Offset: offset}.Position()
		parts = append(parts, strings.Join(playback.results[line], ""))
	}
	if m, ok := s.MentionAt(offset); ok {
		parts = append(parts, m.Kind+" "+name.Quote(m.Name)+"\n"+m.Detail)
	} else {
		for _, form := range s.formsAt(offset) {
			parts = append(parts, form.Usage+"\n  "+form.Help+"\n")
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// formsAt returns the help for the word at an offset. A keyword within a declaration, such as "costs", gets the declaration's.
func (s *Script) formsAt(offset int) []complete.Form {
	vocabulary, text := complete.Of(s.Program), s.Source.Text
	word := wordAt(text, offset)
	if forms := vocabulary.Forms(word); len(forms) > 0 {
		return forms
	}
	language := grammar.Language(s.Program.Game())
	statement := strings.TrimSpace(text[strings.LastIndexAny(text[:offset], "\n;{")+1:])
	first := wordAt(statement, 0)
	form, _ := language.FormOf(grammar.Token{Kind: grammar.Word, Text: first})
	if _, isDecl := form.Node.(grammar.Decl); isDecl && slices.Contains(language.Keywords(), name.Key(word)) {
		return []complete.Form{{Usage: form.Usages[0], Help: form.Help}}
	}
	return nil
}

func wordAt(text string, offset int) string {
	start := len(strings.TrimRightFunc(text[:offset], name.IsLetter))
	end := len(text) - len(strings.TrimLeftFunc(text[offset:], name.IsLetter))
	return text[start:end]
}
