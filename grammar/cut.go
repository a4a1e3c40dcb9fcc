package grammar

import (
	"slices"
	"strings"
)

// A cutter groups tokens into statements.
//
// A statement ends at a delimiter or a comment. It goes on over a line break
// while a round bracket is open, or if the line ends in a comma, "and" or "or".
//
// The file is cut up first, and participle is given one statement at a time.
// That yields an error for every bad statement, where parsing the whole file
// would stop at the first, and it lets a statement that repeats be parsed once.
type cutter struct {
	scanner
	words []Token // reused by each statement
}

// A cut is one statement before it is parsed.
type cut struct {
	offset, end int
	// words has no comments or line breaks, and is valid until the next cut.
	// Its tokens, like mistake, are placed within the statement.
	words   []Token
	mistake *mistake // the first that the scanner found
	// open says that the statement would have gone on over a line break.
	open bool
	// unfinished says that it would have gone on if the text had not ended.
	unfinished bool
}

// startsStatement reports whether a token that is outside any statement starts one.
func startsStatement(t Token) bool {
	return t.Kind != Delimiter && t.Kind != Comment && t.Kind != endOfText
}

// statement reads the statement that starts at an offset, and moves to its end.
//
// If a bracket is never closed, the statement ends with its first line, so that
// the later lines are still checked. That is not done when brackets nest past
// the limit, because every one of those lines would then be read to the end again.
func (c *cutter) statement(offset int) cut {
	c.at = offset
	stmt := cut{offset: offset, words: c.words[:0]}
	var firstLine cut
	var last Token
	depth, deepest := 0, 0
	for {
		t, m := c.scan()
		if stmt.mistake == nil {
			stmt.mistake = m.movedBy(-offset)
		}
		if startsStatement(t) {
			depth += nesting(t)
			deepest = max(deepest, depth)
			stmt.add(t)
			stmt.unfinished = m != nil && m.unfinished
			last = t
			if t.Is(":") && strings.EqualFold(c.text[offset:t.Offset], "commands") {
				break // the first command may follow on the same line
			}
			continue
		}
		stmt.open = depth > 0 || last.Offset > offset && continuesLine(last)
		stmt.unfinished = stmt.unfinished || stmt.open && t.Kind == endOfText
		endsLine := t.Kind == Comment || t.Text == "\n"
		if !stmt.open || !endsLine || t.Offset-offset > maxLine {
			break
		}
		if firstLine.end == 0 {
			firstLine = stmt
		}
	}
	c.words = stmt.words
	if depth > 0 && deepest <= MaxDepth && firstLine.end > 0 {
		firstLine.unfinished = stmt.unfinished
		stmt = firstLine
	}
	if stmt.mistake != nil && offset+stmt.mistake.offset >= stmt.end {
		stmt.mistake = nil // it is in a comment after the statement
	}
	c.at = stmt.end
	return stmt
}

// add appends a token to the statement.
func (stmt *cut) add(t Token) {
	stmt.end = t.End
	if t.End-stmt.offset > maxLine {
		return
	}
	// A colon after the first word is left out. That of "guard: COND" ends an empty list, unless a later one ends the list.
	switch words := stmt.words; {
	case !t.Is(":") || len(words) == 0 || words[0].Kind != Word:
	case len(words) == 1 && !words[0].Is("guard"):
		return
	case len(words) > 1 && words[1].Is(":") && !words[len(words)-1].Is("else"):
		stmt.words = slices.Concat(words[:1], words[2:])
	}
	t.Offset -= stmt.offset
	t.End -= stmt.offset
	stmt.words = append(stmt.words, t)
}

// nesting returns 1 for an opening round bracket, -1 for a closing one, and 0 for any other token.
func nesting(t Token) int {
	switch {
	case t.Kind == Punct && t.Text == "(":
		return 1
	case t.Kind == Punct && t.Text == ")":
		return -1
	}
	return 0
}

// continuesLine reports whether a statement goes on if its line ends in this token.
func continuesLine(t Token) bool { return t.Is(",") || t.Is("and") || t.Is("or") }

// scanWords returns the words of a text that should hold one statement, or a part of one.
func scanWords(text string) ([]Token, *mistake) {
	var stmt cut
	s := scanner{text: text}
	for {
		t, m := s.scan()
		switch {
		case m != nil:
			return nil, m
		case t.End > maxLine:
			return nil, tooLong()
		case t.Kind == endOfText:
			return stmt.words, nil
		case startsStatement(t):
			stmt.add(t)
		case t.Kind == Delimiter && t.Text != "\n":
			return nil, illegalAt(text, t.Offset)
		}
	}
}

func tooLong() *mistake { return mistakef(0, 1, "this line is longer than the limit of 1 MiB") }

// Incomplete reports whether text stops inside a block, a bracket or raw text,
// or on a word that continues a line: whether a prompt should read more.
func Incomplete(text string) bool {
	c := cutter{scanner: scanner{text: text}}
	blocks := 0
	for {
		t, _ := c.scan()
		switch {
		case t.Kind == endOfText:
			return blocks > 0
		case startsStatement(t):
			if c.statement(t.Offset).unfinished {
				return true
			}
		case t.Text == "{":
			blocks++
		case t.Text == "}":
			if blocks == 0 {
				return false // more input would not mend this
			}
			blocks--
		}
	}
}
