package grammar

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/latch/latch/internal/base/name"
)

// A production is a syntax type and participle's parser for it. The parser is
// built on first use, so a script pays only for the kinds of statement that it has.
type production struct {
	tree  reflect.Type
	build func() treeParser

	once     sync.Once
	parser   treeParser
	literals []string // the keywords and signs in its tags
}

func (p *production) prepare() *production {
	p.once.Do(func() { p.parser, p.literals = p.build(), literalsOf(p.tree) })
	return p
}

// A treeParser is a participle parser for any type.
type treeParser interface {
	// parse returns a pointer to the tree. After an error it is filled in as far as parsing got.
	parse(*lexer.PeekingLexer) (reflect.Value, error)
	// String returns the grammar in EBNF.
	String() string
}

type parserOf[T any] struct{ *participle.Parser[T] }

func (p parserOf[T]) parse(lex *lexer.PeekingLexer) (reflect.Value, error) {
	tree, err := p.ParseFromLexer(lex)
	return reflect.ValueOf(tree), err
}

func buildParser[T any]() treeParser { return parserOf[T]{newParticiple[T]()} }

func newParticiple[T any]() *participle.Parser[T] {
	// Without backtracking, an error is reported at the word that is wrong. Only
	// a command needs some: in "go to room", the last word has to be the room's name.
	lookahead := 0
	if _, isCommand := any(new(T)).(Cmd); isCommand {
		lookahead = 2
	}
	return participle.MustBuild[T](
		participle.Lexer(tokenTypes{}), participle.CaseInsensitive("Word"), participle.UseLookahead(lookahead))
}

// parseLexemes runs a parser on lexemes that stop at end. It returns the offset at which it failed, or -1.
func parseLexemes(parser treeParser, lexemes []lexer.Token, end int) (tree reflect.Value, failedAt int) {
	lex, _ := lexer.Upgrade(&stream{lexemes, end}) // a stream never fails
	tree, err := parser.parse(lex)
	if err == nil {
		return tree, -1
	}
	if at, ok := errors.AsType[participle.Error](err); ok {
		return tree, at.Position().Offset
	}
	return tree, end
}

// literalsOf returns the keywords and signs that the tags of a type, and of the types within it, quote.
func literalsOf(tree reflect.Type) (literals []string) {
	var seen []reflect.Type
	var visit func(reflect.Type)
	visit = func(t reflect.Type) {
		switch {
		case t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice:
			visit(t.Elem())
		case t.Kind() == reflect.Struct && t != tokenType && !slices.Contains(seen, t):
			seen = append(seen, t)
			for field := range t.Fields() {
				for _, literal := range fieldLiterals(field) {
					if !slices.Contains(literals, literal) {
						literals = append(literals, literal)
					}
				}
				visit(field.Type)
			}
		}
	}
	visit(tree)
	return literals
}

func fieldLiterals(field reflect.StructField) (literals []string) {
	for i, text := range strings.Split(field.Tag.Get("parser"), "'") {
		if i%2 == 1 {
			literals = append(literals, text)
		}
	}
	return literals
}

// A lexeme is a token as participle sees it: a [lexer.Token] whose Type is the
// token's Kind or one of the kinds below, and whose Pos.Offset and Pos.Column hold the
// token's Offset and End.
func lexeme(kind Kind, value string, offset, end int) lexer.Token {
	return lexer.Token{Type: lexer.TokenType(kind), Value: value, Pos: lexer.Position{Offset: offset, Column: end}}
}

// The kinds of lexeme that are words in a special place.
const (
	reservedWord = Illegal + 1 + iota // cannot be a name where it stands
	keywordWord                       // a keyword of this statement, which can be a name too
	tailWord                          // opens a tail, unless a name must stand there
	countedWord                       // comes straight after a number or a parameter, which may be its amount
)

func tokenOf(l *lexer.Token) Token {
	t, _ := (&scanner{text: l.Value}).scan()
	t.Offset, t.End = l.Pos.Offset, l.Pos.Column
	return t
}

// isValue reports whether a lexeme is neither a sign nor a reserved word.
func isValue(l *lexer.Token) bool {
	switch Kind(l.Type) {
	case String, Raw, Cell, Param, keywordWord, tailWord, countedWord:
		return true
	case Word:
		return !name.IsReserved(l.Value) // a command does not mark its keywords
	}
	return false
}

// Parse implements [participle.Parseable].
func (t *Token) Parse(lex *lexer.PeekingLexer) error {
	if !isValue(lex.Peek()) {
		return participle.NextMatch
	}
	*t = tokenOf(lex.Next())
	return nil
}

// Parse implements [participle.Parseable].
func (t *Term) Parse(lex *lexer.PeekingLexer) error {
	switch name.Key(lex.Peek().Value) {
	case "none", "true", "false":
		t.Token = tokenOf(lex.Next())
		return nil
	}
	return t.Token.Parse(lex)
}

// Parse implements [participle.Parseable].
func (n *Name) Parse(lex *lexer.PeekingLexer) error {
	var words []Token
	for slices.Contains([]Kind{Word, keywordWord, countedWord}, Kind(lex.Peek().Type)) {
		words = append(words, tokenOf(lex.Next()))
	}
	if words == nil {
		return n.Token.Parse(lex)
	}
	n.Token, _ = Join(words)
	return nil
}

// plainCond is a Cond without its Parse method, so that participle reads its tags.
type plainCond Cond

var condParser = sync.OnceValue(newParticiple[plainCond])

// Parse implements [participle.Parseable]. It lets all statements share one
// parser for conditions, which is the costliest to build.
func (c *Cond) Parse(lex *lexer.PeekingLexer) error {
	tree, err := condParser().ParseFromLexer(lex, participle.AllowTrailing(true))
	if err == nil {
		*c = Cond(*tree)
	}
	return err
}

// tokenTypes names the kinds of token for participle, which is only ever handed a stream.
type tokenTypes struct{}

func (tokenTypes) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Word": lexer.TokenType(Word), "Tail": lexer.TokenType(tailWord), "Counted": lexer.TokenType(countedWord),
	}
}

func (tokenTypes) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// A stream hands participle the lexemes of one statement.
type stream struct {
	rest []lexer.Token
	end  int
}

func (s *stream) Next() (lexer.Token, error) {
	if len(s.rest) == 0 {
		return lexer.EOFToken(lexer.Position{Offset: s.end, Column: s.end}), nil
	}
	next := s.rest[0]
	s.rest = s.rest[1:]
	return next, nil
}
