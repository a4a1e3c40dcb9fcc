package grammar

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/latch/latch/internal/base/name"
)

// This file keeps the untyped interface working, in which a game's statements
// are lists of words that the caller parses further. Latch itself does not use it.

// Parse parses a source, and leaves each declaration and command as a [Phrase].
// It returns every mistake that it finds, up to [MaxErrors], and with them a
// file that has all the other statements.
//
// Deprecated: Use [ParseScript], which gives each statement its own type.
func Parse(src *Source) (*File, Errors) {
	var p Parser
	untyped := &syntax{reserved: adventureReserved}
	file := &File{Source: src}
	errs := parseBlocks(file, func(words []Token) (Node, *mistake) {
		node, m := p.parse(untyped, words)
		if _, ok := node.(*Call); ok {
			return &Phrase{Words: words}, nil
		}
		return node, m
	})
	return file, errs
}

// A Phrase is what [Parse] makes of a declaration, a command or a macro call.
//
// Deprecated: [ParseScript] gives a [Decl], a [Cmd] or a [Call].
type Phrase struct {
	Words []Token
}

func (*Phrase) node() {}

// Parse implements participle.Parseable: a phrase is whatever tokens there are.
func (p *Phrase) Parse(lex *lexer.PeekingLexer) error {
	for !lex.Peek().EOF() {
		p.Words = append(p.Words, tokenOf(lex.Next()))
	}
	return nil
}

// A Rule parses one kind of statement into a T: a struct with participle's
// `parser` tags, made of [Token] and [Cond] fields.
//
// Deprecated: Every game's statements have types in this package, which [ParseScript] gives.
type Rule[T any] struct {
	// Usage shows the statement's form in error messages: "room R: ITEMS".
	Usage string

	build  sync.Once
	parser *production
}

// Parse parses the statement that stands at a span.
func (r *Rule[T]) Parse(stmt Span) (*T, *Error) {
	tree, m := r.tree(stmt.Text())
	if m != nil {
		return nil, m.in(stmt)
	}
	return tree.Interface().(*T), nil
}

// Syntax is a [Rule] of any type.
//
// Deprecated: It is only for [Dialect.Declarations].
type Syntax interface {
	tree(text string) (reflect.Value, *mistake)
}

// tree uses no template, since a caller's type may capture a word's text in any way.
func (r *Rule[T]) tree(text string) (reflect.Value, *mistake) {
	r.build.Do(func() { r.parser = productionOf[T]().prepare() })
	words, m := scanWords(text)
	if m == nil {
		m = checkNesting(words)
	}
	if m != nil {
		return reflect.Value{}, m
	}
	var lexemes []lexer.Token
	for _, word := range words {
		typed := text[word.Offset:word.End]
		if word.Kind == Punct || word.Kind == Cell {
			typed = word.Text
		}
		lexemes = append(lexemes, lexeme(word.Kind, typed, word.Offset, word.End))
	}
	tree, offset := parseLexemes(r.parser.parser, lexemes, len(text))
	if offset < 0 {
		return tree, nil
	}
	at, _ := wordRange(&Token{Offset: offset}, words)
	f := failure{words: words, at: at, usage: r.Usage, keywords: r.parser.literals, reserved: adventureReserved}
	return reflect.Value{}, f.inStatement()
}

// A phraseSpeller tells [Format] the role of each word of a Phrase.
type phraseSpeller struct {
	Dialect
	declared map[string]bool // the first word of each macro's and each declaration's name
}

func newPhraseSpeller(f *File, dialect Dialect) *phraseSpeller {
	s := &phraseSpeller{dialect, map[string]bool{}}
	for stmt := range f.Block.All() {
		switch node := f.Node(stmt).(type) {
		case *Macro:
			s.declared[node.Name.Key()] = true
		case *Phrase:
			if len(node.Words) > 1 && s.Declarations[node.Words[0].Key()] != nil {
				first, _, _ := strings.Cut(node.Words[1].Key(), " ")
				s.declared[first] = true
			}
		}
	}
	return s
}

func (s *phraseSpeller) mark(r roles, stmt Span, words []Token) {
	if rule := s.Declarations[words[0].Key()]; rule != nil {
		if tree, m := rule.tree(stmt.Text()); m == nil {
			markForeign(r, tree)
			return
		}
	}
	r.markList(words[s.verbLength(words):], value)
}

// verbLength counts the words of the verb that opens a command.
func (s *phraseSpeller) verbLength(words []Token) (longest int) {
	if s.declared[name.Key(words[0].Text)] {
		return 0
	}
	for _, verb := range s.Verbs {
		opener := strings.Fields(verb)
		n := len(opener)
		if (n == 1 || n < len(words)) && slices.EqualFunc(words[:n], opener, Token.Is) {
			longest = max(longest, n)
		}
	}
	return longest
}

// markForeign is markNode for a tree of the caller's own types.
func markForeign(r roles, v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		markForeign(r, v.Elem())
	case reflect.Slice:
		for _, element := range v.Seq2() {
			markForeign(r, element)
		}
	case reflect.Struct:
		if node, ok := v.Addr().Interface().(Node); ok && v.Type().PkgPath() == tokenType.PkgPath() {
			r.markNode(node)
			return
		}
		for field, part := range v.Fields() {
			switch list, isList := part.Interface().([]Token); {
			case !isList:
				markForeign(r, part)
			case slices.Contains(fieldLiterals(field), "+"):
				r.markList(list, sumItem)
			default:
				r.markList(list, listItem)
			}
		}
	}
}
