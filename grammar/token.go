package grammar

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/latch/latch/internal/base/name"
)

// Kind tells what a [Token] is.
type Kind int8

// The kinds of token. A syntax tree holds only the first six; [Scan] yields them all.
const (
	Word      Kind = iota + 1 // a keyword, an unquoted name or a number
	String                    // text in double quotes
	Raw                       // text in backquotes
	Cell                      // (1,3)
	Param                     // $a, in a macro or a for block
	Punct                     // an operator, a round bracket, a comma or a colon
	Comment                   // from # to the end of the line
	Delimiter                 // a line break, a semicolon or a brace
	Illegal                   // a character that the language has no use for
)

// A Token is one word or sign of a script. In the grammar, a Token field
// matches any one value: a token that is neither a sign nor a reserved word.
type Token struct {
	Kind Kind
	// Text is what the token means: a string without its quotes, a number
	// without leading zeros, a parameter without its $, "->" for any arrow.
	Text string
	// Offset and End place the token, in bytes, within the text of its
	// statement, or within the text that was given to [Scan].
	Offset, End int
}

// Key returns the text in the form in which names are compared.
func (t Token) Key() string { return name.Key(t.Text) }

// Is reports whether the token is this sign, or this keyword without quotes.
func (t Token) Is(keyword string) bool {
	return (t.Kind == Word || t.Kind == Punct) && strings.EqualFold(t.Text, keyword)
}

var likeNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i)(x\d+|0x[\da-f]+|-?\p{Nd}[-\p{Nd}._]*([xkm]|e\d+)?)$`)
})

// IsLikeNumber reports whether the token is a number, or a word that people write for one: 1.000, 3x, x3 or 10k.
func (t Token) IsLikeNumber() bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(t.Text, "-xX"))
	return t.Kind == Word && unicode.IsDigit(first) && likeNumber().MatchString(t.Text)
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

// A Term is a value in a condition, where none, true and false are values too.
type Term struct{ Token }

// A Name is a name in a command, where its quotes may be left out. It matches
// one value, or else a run of bare words, which it holds as [Join] returns them.
type Name struct{ Token }

// Join returns the name that some words spell: the word itself if there is only
// one, and otherwise a String that covers them all. It reports false if there
// are no words, or if there are several and one is not a bare word.
func Join(words []Token) (Token, bool) {
	switch len(words) {
	case 0:
		return Token{}, false
	case 1:
		return words[0], true
	}
	for _, word := range words {
		if word.Kind != Word {
			return Token{}, false
		}
	}
	var text strings.Builder
	text.WriteString(words[0].Text)
	for _, word := range words[1:] {
		text.WriteByte(' ')
		text.WriteString(word.Text)
	}
	return Token{Kind: String, Text: text.String(), Offset: words[0].Offset, End: words[len(words)-1].End}, true
}
