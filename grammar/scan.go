package grammar

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/latch/latch/internal/base/name"
)

// Scan yields the tokens of a text, comments and delimiters included. It is the
// scanner that the parser uses, and it never fails, so it also suits text that
// is still being typed. A string that is not closed ends with its line, and raw
// text that is not closed ends with the text.
func Scan(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		s := scanner{text: text}
		for {
			t, _ := s.scan()
			if t.Kind == endOfText || !yield(t) {
				return
			}
		}
	}
}

// endOfText is the kind of the empty token that follows the last one.
const endOfText Kind = 0

// A scanner reads tokens from a text.
type scanner struct {
	text string
	at   int
}

// scan returns the next token, and the mistake in it if it has one.
func (s *scanner) scan() (Token, *mistake) {
	s.skipSpaces()
	start := s.at
	if start == len(s.text) {
		return Token{Kind: endOfText, Offset: start, End: start}, nil
	}
	t, m := firstToken(s.text[start:])
	s.at += t.End
	t.Offset, t.End = start, s.at
	return t, m.movedBy(start)
}

func (s *scanner) skipSpaces() {
	rest := s.text[s.at:]
	for rest != "" && rest[0] == ' ' {
		rest = rest[1:]
	}
	if rest != "" && (rest[0] == '\t' || rest[0] > unicode.MaxASCII) {
		rest = strings.TrimLeftFunc(rest, isSpace)
	}
	s.at = len(s.text) - len(rest)
}

func isSpace(r rune) bool {
	return r == ' ' || r == '\t' || r > unicode.MaxASCII && (unicode.Is(unicode.Zs, r) || r == '\uFEFF' || r == '\u200B')
}

// firstToken reads the token that s starts with.
func firstToken(s string) (Token, *mistake) {
	r, _ := utf8.DecodeRuneInString(s)
	switch {
	case name.IsLetter(r):
		return scanWord(s[:withApostrophes(s)])
	case r == '\n' || r == ';' || r == '{' || r == '}':
		return Token{Kind: Delimiter, Text: s[:1], End: 1}, nil
	case r == '-' && len(s) > 1 && name.IsDigits(s[1:2]):
		return scanWord(s[:1+name.WordLength(s[1:])])
	case r == '$' && name.WordLength(s[1:]) > 0:
		end := 1 + name.WordLength(s[1:])
		return Token{Kind: Param, Text: s[1:end], End: end}, nil
	case r == '#':
		return scanComment(s)
	case isQuote(r):
		return scanString(s)
	case r == '`':
		return scanRaw(s)
	}
	return scanSign(s)
}

// withApostrophes returns the length of the word that starts s, which may have an apostrophe after any letter.
// Only a command may use such a word: see [checkApostrophes].
func withApostrophes(s string) (end int) {
	for {
		n := name.WordLength(s[end:])
		end += n
		r, size := utf8.DecodeRuneInString(s[end:])
		if n == 0 || r != '\'' && r != '’' {
			return end
		}
		end += size
	}
}

// checkApostrophes refuses a bare word with an apostrophe where a space would end the name, as in "room mine: miner's key".
func checkApostrophes(words []Token) *mistake {
	for _, word := range words {
		if word.Kind != Word {
			continue
		}
		if i := strings.IndexAny(word.Text, "'’"); i >= 0 {
			return illegalAt(word.Text, i).movedBy(word.Offset)
		}
	}
	return nil
}

func scanWord(word string) (Token, *mistake) {
	t := Token{Kind: Word, Text: trimZeros(word), End: len(word)}
	if len(word) > name.MaxLength && utf8.RuneCountInString(word) > name.MaxLength {
		return t, mistakef(0, len(word), "this word is longer than the limit of %d characters", name.MaxLength)
	}
	return t, nil
}

func trimZeros(word string) string {
	if word[0] == '0' && name.IsDigits(word) {
		return strings.TrimLeft(word[:len(word)-1], "0") + word[len(word)-1:]
	}
	return word
}

// scanComment rejects only control characters, so a comment may be in any encoding.
func scanComment(s string) (Token, *mistake) {
	text, _, _ := strings.Cut(s, "\n")
	t := Token{Kind: Comment, Text: text, End: len(text)}
	if i := strings.IndexFunc(text, isControl); i >= 0 {
		return t, illegalAt(text, i)
	}
	return t, nil
}

func isQuote(r rune) bool { return r == '"' || r == '“' || r == '”' || r == '„' }

var unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// scanString reads a string. One that opens with a straight quote closes only
// with a straight quote, so that it may hold curly ones.
func scanString(s string) (Token, *mistake) {
	opening, start := utf8.DecodeRuneInString(s)
	token := func(textEnd, end int) Token {
		text := s[start:textEnd]
		if strings.Contains(text, `\`) {
			text = unescaper.Replace(text)
		}
		return Token{Kind: String, Text: text, End: end}
	}
	i := start
	for i < len(s) && s[i] != '\n' {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case strings.HasPrefix(s[i:], `\"`), strings.HasPrefix(s[i:], `\\`):
			size = 2
		case r == '"', opening != '"' && isQuote(r):
			return token(i, i+size), checkText(s[:i])
		}
		i += size
	}
	return token(i, i), mistakef(0, i, "this quote is not closed on its line")
}

// scanRaw reads raw text, which closes with exactly as many backquotes as it opens with.
func scanRaw(s string) (Token, *mistake) {
	fence := countBackquotes(s)
	for at := fence; ; {
		next := strings.IndexByte(s[at:], '`')
		if next < 0 {
			m := mistakef(0, fence, "this raw text is never closed by as many backquotes")
			m.unfinished = true
			return Token{Kind: Raw, Text: s[fence:], End: len(s)}, m
		}
		run := countBackquotes(s[at+next:])
		at += next + run
		if run == fence {
			return Token{Kind: Raw, Text: s[fence : at-fence], End: at}, checkText(s[:at])
		}
	}
}

func countBackquotes(s string) int { return len(s) - len(strings.TrimLeft(s, "`")) }

// signs lists each way to type a sign, with the sign that it means. A spelling comes before its prefixes.
var signs = [...]struct{ typed, meant string }{
	{"(", "("}, {")", ")"}, {":", ":"}, {",", ","}, {"+", "+"},
	{"<->", "<->"}, {"<=>", "<->"}, {"↔", "<->"}, {"->", "->"}, {"=>", "->"}, {"→", "->"},
	{"!=", "!="}, {"≠", "!="}, {"<=", "<="}, {"≤", "<="}, {">=", ">="}, {"≥", ">="}, {"==", "="},
	{"=", "="}, {"<", "<"}, {">", ">"},
}

// scanSign reads a cell or a sign, or else one illegal character.
func scanSign(s string) (Token, *mistake) {
	if cell, ok := scanCell(s); ok {
		return cell, nil
	}
	for _, sign := range signs {
		if strings.HasPrefix(s, sign.typed) {
			return Token{Kind: Punct, Text: sign.meant, End: len(sign.typed)}, nil
		}
	}
	m := illegalAt(s, 0)
	return Token{Kind: Illegal, Text: s[:m.end], End: m.end}, m
}

func scanCell(s string) (Token, bool) {
	if s[0] != '(' {
		return Token{}, false
	}
	isOutside := func(r rune) bool { return !isSpace(r) && !strings.ContainsRune("0123456789-,", r) }
	end := 1 + strings.IndexFunc(s[1:], isOutside)
	if s[end] != ')' {
		return Token{}, false
	}
	row, column, _ := strings.Cut(s[1:end], ",")
	row, column = strings.TrimFunc(row, isSpace), strings.TrimFunc(column, isSpace)
	if !name.IsDigits(strings.TrimPrefix(row, "-")) || !name.IsDigits(strings.TrimPrefix(column, "-")) {
		return Token{}, false
	}
	return Token{Kind: Cell, Text: "(" + trimZeros(row) + "," + trimZeros(column) + ")", End: end + 1}, true
}

func isControl(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\n' }

// checkText rejects control characters, and bytes that are not UTF-8.
func checkText(s string) *mistake {
	for i, r := range s {
		if isControl(r) || r == utf8.RuneError && !strings.HasPrefix(s[i:], "\uFFFD") {
			return illegalAt(s, i)
		}
	}
	return nil
}

// illegalAt returns the error for the character at s[i], and names its likely cause.
func illegalAt(s string, i int) *mistake {
	r, size := utf8.DecodeRuneInString(s[i:])
	end := i + size
	switch {
	case r == utf8.RuneError && size == 1:
		return mistakef(i, end, "byte 0x%02X is not UTF-8; save the file as UTF-8", s[i])
	case r == 0:
		return mistakef(i, end, "NUL byte: this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8")
	case r == '\r':
		return mistakef(i, end, "carriage return without a line feed; save the file with LF or CRLF line breaks")
	case r == '\x1b':
		return mistakef(i, end, "escape character, as in a terminal's colour codes; save the text without them")
	case unicode.IsControl(r):
		return mistakef(i, end, "control character %U", r)
	case strings.ContainsRune("'‘’", r):
		return mistakef(i, end, "unexpected %c; a name with such a sign in it goes in double quotes", r)
	case strings.HasPrefix(s[i:], "-$"):
		return mistakef(i, end, "unexpected -; a name with a $ inside it goes in double quotes")
	case r == '-':
		return mistakef(i, end, "unexpected -; an arrow is -> or <->, and a name has - only between letters")
	case strings.HasPrefix(s[i:], `\rtf`):
		return mistakef(i, end, "this is a rich-text file; save it as plain text")
	case r == '/':
		return mistakef(i, end, "unexpected /; a comment starts with #, and a path goes in double quotes")
	case strings.ContainsRune("&|!", r):
		return mistakef(i, end, "unexpected %c; conditions use the words and, or and not", r)
	}
	return mistakef(i, end, "unexpected character %q", r)
}
