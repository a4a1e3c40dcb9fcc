package grammar

import (
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/latch/latch/internal/base/name"
)

// lex cuts one statement into lexemes, comments and line breaks included. A
// lexeme's Pos.Offset is where it starts and its Pos.Column where it ends.
// The typed forms of signs and cells come out as the clean ones.
func lex(text string) ([]lexer.Token, *mistake) {
	lexemes := make([]lexer.Token, 0, 8)
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if isSpace(r) {
			at += size
			continue
		}
		kind, value, size, err := lexeme(text[at:])
		if err != nil {
			return nil, &mistake{at + err.offset, at + err.end, err.message}
		}
		colonAfterKeyword := value == ":" && len(lexemes) == 1 && Kind(lexemes[0].Type) == Word
		if !colonAfterKeyword {
			lexemes = append(lexemes, lexer.Token{Type: lexer.TokenType(kind), Value: value, Pos: lexer.Position{Offset: at, Column: at + size}})
		}
		at += size
	}
	return lexemes, nil
}

func isSpace(r rune) bool {
	return r == ' ' || r == '\t' || r > unicode.MaxASCII && (unicode.Is(unicode.Zs, r) || r == '\uFEFF' || r == '\u200B')
}

// signs lists each way to type a sign and the sign that it is, longest first.
var signs = [...][2]string{
	{"<->", "<->"}, {"<=>", "<->"}, {"↔", "<->"}, {"->", "->"}, {"=>", "->"}, {"→", "->"},
	{"!=", "!="}, {"≠", "!="}, {"<=", "<="}, {"≤", "<="}, {">=", ">="}, {"≥", ">="}, {"==", "="},
	{"=", "="}, {"<", "<"}, {">", ">"}, {"+", "+"}, {",", ","}, {":", ":"}, {"(", "("}, {")", ")"},
}

// lexeme reads the lexeme that starts s.
func lexeme(s string) (kind Kind, value string, size int, err *mistake) {
	r, width := utf8.DecodeRuneInString(s)
	switch {
	case name.IsLetter(r):
		kind, size = Word, name.WordLength(s)
	case r == '-' && len(s) > 1 && name.IsDigits(s[1:2]):
		kind, size = Word, 1+name.WordLength(s[1:])
	case r == '$' && name.WordLength(s[1:]) > 0:
		kind, size = Param, 1+name.WordLength(s[1:])
	case r == '\n':
		kind, size = newline, 1
	case r == '#':
		kind, size = comment, lineLength(s)
		err = checkComment(s[:size])
	case opensString(r):
		kind = String
		size, err = stringLength(s)
	case r == '`':
		kind = Raw
		size, err = rawLength(s)
	default:
		if cell, size := cellAt(s); size > 0 {
			return Cell, cell, size, nil
		}
		for _, sign := range signs {
			if strings.HasPrefix(s, sign[0]) {
				return Punct, sign[1], len(sign[0]), nil
			}
		}
		return 0, "", 0, strayCharacter(s[:width])
	}
	if err == nil && (kind == String || kind == Raw) {
		err = checkText(s[:size])
	}
	if kind == Word && size > name.MaxLength && utf8.RuneCountInString(s[:size]) > name.MaxLength {
		err = mistakef(0, size, "this word is longer than the limit of %d characters", name.MaxLength)
	}
	return kind, s[:size], size, err
}

func lineLength(s string) int {
	if n := strings.IndexByte(s, '\n'); n >= 0 {
		return n
	}
	return len(s)
}

func opensString(r rune) bool { return r == '"' || r == '“' || r == '”' || r == '„' }

// stringLength measures the string that starts s. One that opens with a
// straight quote closes only with one, so that it may hold curly quotes.
func stringLength(s string) (int, *mistake) {
	open, width := utf8.DecodeRuneInString(s)
	escaped := false
	for i, r := range s[width:] {
		switch {
		case r == '\n':
			return width + i, mistakef(0, width+i, "this quote is not closed on its line")
		case escaped && (r == '"' || r == '\\'):
			escaped = false
		case r == '"' || open != '"' && opensString(r):
			return width + i + utf8.RuneLen(r), nil
		default:
			escaped = r == '\\'
		}
	}
	return len(s), mistakef(0, len(s), "this quote is not closed on its line")
}

func backquotes(s string) int { return len(s) - len(strings.TrimLeft(s, "`")) }

// rawLength measures the raw text that starts s.
func rawLength(s string) (int, *mistake) {
	fence := backquotes(s)
	for at := fence; ; {
		next := strings.IndexByte(s[at:], '`')
		if next < 0 {
			return len(s), mistakef(0, fence, "this raw text is never closed by as many backquotes")
		}
		run := backquotes(s[at+next:])
		if at += next + run; run == fence {
			return at, nil
		}
	}
}

// cellAt returns the clean form and the length of the cell that starts s, if one does.
func cellAt(s string) (string, int) {
	if s[0] != '(' {
		return "", 0
	}
	end := 1 + strings.IndexFunc(s[1:], func(r rune) bool { return !isSpace(r) && !strings.ContainsRune("0123456789-,", r) })
	if s[end] != ')' {
		return "", 0
	}
	row, column, _ := strings.Cut(s[1:end], ",")
	row, column = strings.TrimFunc(row, isSpace), strings.TrimFunc(column, isSpace)
	if !name.IsDigits(strings.TrimPrefix(row, "-")) || !name.IsDigits(strings.TrimPrefix(column, "-")) {
		return "", 0
	}
	return "(" + trimZeros(row) + "," + trimZeros(column) + ")", end + 1
}

func isControl(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\n' }

// checkComment rejects control characters. A comment may be in any encoding.
func checkComment(s string) *mistake {
	if i := strings.IndexFunc(s, isControl); i >= 0 {
		return strayIn(s, i)
	}
	return nil
}

// checkText rejects control characters, and bytes that are not UTF-8.
func checkText(s string) *mistake {
	for i, r := range s {
		if isControl(r) || r == utf8.RuneError && !strings.HasPrefix(s[i:], "\uFFFD") {
			return strayIn(s, i)
		}
	}
	return nil
}

func strayIn(s string, i int) *mistake {
	_, width := utf8.DecodeRuneInString(s[i:])
	return &mistake{i, i + width, strayCharacter(s[i : i+width]).message}
}

// strayCharacter words the error for one character, naming its likely cause.
func strayCharacter(char string) *mistake {
	r, n := utf8.DecodeRuneInString(char)
	switch {
	case r == utf8.RuneError && n == 1:
		return mistakef(0, n, "byte 0x%02X is not UTF-8; save the file as UTF-8", char[0])
	case r == 0:
		return mistakef(0, n, "NUL byte: this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8")
	case r == '\r':
		return mistakef(0, n, "carriage return without a line feed; save the file with LF or CRLF line breaks")
	case r == '\x1b':
		return mistakef(0, n, "escape character, as in a terminal's colour codes; save the text without them")
	case unicode.IsControl(r):
		return mistakef(0, n, "control character %U", r)
	case strings.ContainsRune("'‘’", r):
		return mistakef(0, n, "unexpected %c; a name with such a sign in it goes in double quotes", r)
	case r == '-':
		return mistakef(0, n, "unexpected -; an arrow is -> or <->, and a name has - only between letters")
	case r == '/':
		return mistakef(0, n, "unexpected /; a comment starts with #, and a path goes in double quotes")
	case strings.ContainsRune("&|!", r):
		return mistakef(0, n, "unexpected %c; conditions use the words and, or and not", r)
	}
	return mistakef(0, n, "unexpected character %q", r)
}

// checkNesting refuses brackets and nots past the limit, before the parser recurses into them.
func checkNesting(lexemes []lexer.Token) *mistake {
	var outer []int // the depth before each open bracket and its nots
	base, depth := 0, 0
	for _, l := range lexemes {
		switch {
		case l.Value == "(":
			outer = append(outer, base)
			depth++
			base = depth
		case l.Value == ")" && len(outer) > 0:
			base, outer = outer[len(outer)-1], outer[:len(outer)-1]
			depth = base
		case strings.EqualFold(l.Value, "not"):
			depth++
		default:
			depth = base
		}
		if depth > MaxDepth {
			return mistakef(l.Pos.Offset, l.Pos.Column, "brackets and nots are nested deeper than the limit of %d", MaxDepth)
		}
	}
	return nil
}

// definition tells participle the kinds of token. Rules feed it lexemes
// themselves, through a stream.
type definition struct{}

func (definition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Word": lexer.TokenType(Word)}
}

func (definition) Lex(_ string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	lexemes, m := lex(string(text))
	if m != nil {
		return nil, m
	}
	return &stream{lexemes, len(text)}, nil
}

// A stream hands participle a statement's lexemes, less comments and line breaks.
type stream struct {
	rest []lexer.Token
	end  int
}

func (s *stream) Next() (lexer.Token, error) {
	for len(s.rest) > 0 {
		next := s.rest[0]
		if s.rest = s.rest[1:]; Kind(next.Type) < comment {
			return next, nil
		}
	}
	return lexer.EOFToken(lexer.Position{Offset: s.end, Column: s.end}), nil
}
