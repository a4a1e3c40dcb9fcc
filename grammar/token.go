package grammar

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/latch/latch/internal/base/name"
)

// Kind tells what a [Token] is.
type Kind int8

// The kinds of token.
const (
	Word   Kind = iota + 1 // a keyword, an unquoted name or a number
	String                 // text in double quotes
	Raw                    // text in backquotes
	Cell                   // (1,3)
	Param                  // $a, in a macro
	Punct                  // an operator, a bracket, a comma or a colon

	comment
	newline
)

// A Token is one word or sign of a statement. As a field of a [Rule]'s struct
// it matches any one value: neither a sign nor a reserved word.
type Token struct {
	Kind Kind
	// Text is what the token means: a string without its quotes, a number
	// without leading zeros, a parameter without its $, "->" for any arrow.
	Text string
	// Offset and End place the token within its statement's text.
	Offset, End int
}

// Key returns the text in the form in which names are compared.
func (t Token) Key() string { return name.Key(t.Text) }

// Is reports whether the token is this sign, or this keyword without quotes.
func (t Token) Is(keyword string) bool {
	return (t.Kind == Word || t.Kind == Punct) && strings.EqualFold(t.Text, keyword)
}

// String returns the token as a script spells it.
func (t Token) String() string {
	switch t.Kind {
	case String:
		return name.String(t.Text)
	case Param:
		return "$" + t.Text
	case Raw:
		fence := "`"
		for strings.Contains(t.Text, fence) {
			fence += "`"
		}
		return fence + t.Text + fence
	}
	return t.Text
}

// Parse implements [participle.Parseable].
func (t *Token) Parse(lex *lexer.PeekingLexer) error {
	return t.take(lex, func(key string) bool { return !name.IsReserved(key) })
}

// A Term is a token of a condition, where none, true and false are values too.
type Term struct{ Token }

// Parse implements [participle.Parseable].
func (t *Term) Parse(lex *lexer.PeekingLexer) error {
	return t.take(lex, func(key string) bool {
		return !name.IsReserved(key) || key == "none" || key == "true" || key == "false"
	})
}

func (t *Token) take(lex *lexer.PeekingLexer, allow func(key string) bool) error {
	next := lex.Peek()
	if kind := Kind(next.Type); next.EOF() || kind == Punct || kind == Word && !allow(name.Key(next.Value)) {
		return participle.NextMatch
	}
	*t = tokenOf(*lex.Next())
	return nil
}

// tokenOf works out what a lexeme means.
func tokenOf(l lexer.Token) Token {
	t := Token{Kind: Kind(l.Type), Text: l.Value, Offset: l.Pos.Offset, End: l.Pos.Column}
	switch t.Kind {
	case Word:
		t.Text = trimZeros(t.Text)
	case String:
		t.Text = unquote(t.Text)
	case Raw:
		n := backquotes(t.Text)
		t.Text = t.Text[n : len(t.Text)-n]
	case Param:
		t.Text = t.Text[1:]
	}
	return t
}

func trimZeros(word string) string {
	if name.IsDigits(word) {
		return strings.TrimLeft(word[:len(word)-1], "0") + word[len(word)-1:]
	}
	return word
}

func unquote(quoted string) string {
	runes := []rune(quoted)
	runes = runes[1 : len(runes)-1]
	var b strings.Builder
	for i := 0; i < len(runes); i++ {
		if runes[i] == '\\' && i+1 < len(runes) && (runes[i+1] == '"' || runes[i+1] == '\\') {
			i++
		}
		b.WriteRune(runes[i])
	}
	return b.String()
}
