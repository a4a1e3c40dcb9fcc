package grammar

import (
	"strings"
	"unicode/utf8"

	"github.com/latch/latch/internal/base/name"
)

// A piece is what a file is cut into before anything is parsed: a statement,
// a comment, or one of the characters that part statements.
type piece struct {
	kind        byte // statement, '#', '\n', ';', '{', '}', or 0 at the end
	offset, end int
}

const statement = 's'

// A cutter finds where statements start and end.
//
// Participle parses one statement at a time, not whole files. That gives an
// error for every bad statement, and lets a statement that repeats be parsed
// once, which is what makes a million commands fast.
type cutter struct {
	text string
	at   int
	line int  // of the position at
	open bool // the text ended in the middle of a statement
}

// notable marks the bytes that may end a statement or change how it is read.
// 0xE2 starts the curly quotes.
var notable = [256]bool{'\n': true, ';': true, '{': true, '}': true, '#': true, '(': true, ')': true, ':': true, '"': true, '`': true, 0xE2: true}

func (c *cutter) next() piece {
	for c.at < len(c.text) {
		start := c.at
		switch b := c.text[start]; b {
		case ' ', '\t':
			c.at++
		case '\n':
			c.line++
			fallthrough
		case ';', '{', '}':
			c.at++
			return piece{b, start, c.at}
		case '#':
			c.at += lineLength(c.text[start:])
			return piece{b, start, c.at}
		default:
			if b >= utf8.RuneSelf {
				if r, size := utf8.DecodeRuneInString(c.text[start:]); isSpace(r) {
					c.at += size
					continue
				}
			}
			end, lines := c.statementEnd(start)
			c.at = end
			if lines {
				c.line += strings.Count(c.text[start:end], "\n")
			}
			return piece{statement, start, end}
		}
	}
	return piece{0, c.at, c.at}
}

// statementEnd finds the end of the statement that starts at start, and
// reports whether it may span lines. A statement whose bracket is never closed
// ends with its first line, so that the lines after it are read as they stand;
// but not past the limit on nesting, or each line would be read to the end again.
func (c *cutter) statementEnd(start int) (end int, lines bool) {
	text := c.text
	depth, firstLine, tooDeep := 0, 0, false
	end = start
	for from, i := start, start; ; i++ {
		for i < len(text) && !notable[text[i]] {
			i++
		}
		b := byte(0)
		if i < len(text) {
			b = text[i]
		}
		switch b {
		case '(':
			depth++
			tooDeep = tooDeep || depth > MaxDepth
		case ')':
			depth--
		case ':':
			if i-start == len("commands") && strings.EqualFold(text[start:i], "commands") {
				return i + 1, false
			}
		case '`':
			size, err := rawLength(text[i:])
			i, lines, c.open = i+size-1, true, err != nil
		case '"', 0xE2:
			if r, _ := utf8.DecodeRuneInString(text[i:]); opensString(r) {
				size, _ := stringLength(text[i:])
				i += size - 1
			}
		default:
			if code := trimRight(text[from:i]); code != "" {
				end = from + len(code)
			}
			goesOn := depth > 0 || dangles(text[start:end])
			if !goesOn || b != '\n' && b != '#' || i-start > MaxLine {
				c.open = c.open || goesOn && b == 0
				if depth > 0 && firstLine > 0 && !tooDeep {
					end = firstLine
				}
				return end, lines
			}
			if firstLine == 0 {
				firstLine = end
			}
			i += lineLength(text[i:])
			if i == len(text) {
				i--
			}
			from, lines = i+1, true
		}
	}
}

func trimRight(s string) string {
	if n := len(s); n > 0 && s[n-1] > ' ' && s[n-1] < utf8.RuneSelf {
		return s
	}
	return strings.TrimRightFunc(s, isSpace)
}

// dangles reports whether a line ends in a comma, "and" or "or".
func dangles(code string) bool {
	var word string
	switch code[len(code)-1] {
	case ',':
		return true
	case 'd', 'D':
		word = "and"
	case 'r', 'R':
		word = "or"
	}
	cut := len(code) - len(word)
	if word == "" || cut <= 0 || code[cut]|0x20 != word[0] || !strings.EqualFold(code[cut:], word) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(code[:cut])
	return !name.IsLetter(before) && !strings.ContainsRune("-.$", before)
}

// Incomplete reports whether text stops inside a block, a bracket or raw text,
// or on a word that carries a line on: whether a prompt should read more.
func Incomplete(text string) bool {
	c := cutter{text: text}
	depth := 0
	for p := c.next(); p.kind != 0; p = c.next() {
		switch p.kind {
		case '{':
			depth++
		case '}':
			if depth--; depth < 0 {
				return false
			}
		}
	}
	return depth > 0 || c.open
}
