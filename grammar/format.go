package grammar

import (
	"iter"
	"strings"
)

// Format returns a file, which must have parsed without errors, in canonical
// form. Comments, the spelling of names and the author's grouping of
// statements into lines and paragraphs are kept. The facts have the first word
// of each of the game's facts, which is written in lower case, as a keyword is.
func Format(f *File, facts []string) string {
	l := layout{file: f, speller: newSpeller(f, facts), inline: inlineBlocks(f)}
	for p := range f.pieces() {
		l.place(p)
	}
	if l.last != nothing {
		l.out.WriteByte('\n')
	}
	return l.out.String()
}

// A piece is a statement, or a comment or a delimiter between statements.
type piece struct {
	kind    pieceKind
	stmt    Stmt
	comment string
}

// A pieceKind is one of these, or the character of a delimiter.
type pieceKind byte

const (
	nothing pieceKind = iota
	statement
	comment
)

// pieces yields all that the file holds, in order.
func (f *File) pieces() iter.Seq[piece] {
	return func(yield func(piece) bool) {
		s, rest := scanner{text: f.Source.Text}, f.Block
		for {
			t, _ := s.scan()
			var p piece
			switch {
			case t.Kind == Comment:
				p = piece{kind: comment, comment: t.Text}
			case t.Kind == Delimiter:
				p = piece{kind: pieceKind(t.Text[0])}
			case t.Kind == endOfText || len(rest) == 0:
				return
			default:
				p = piece{kind: statement, stmt: rest[0]}
				s.at, rest = f.Span(p.stmt).End, rest[1:]
			}
			if !yield(p) {
				return
			}
		}
	}
}

// inlineBlocks says for each block, in the order in which they open, whether it stands on one line.
func inlineBlocks(f *File) (inline []bool) {
	var open []int
	for p := range f.pieces() {
		switch p.kind {
		case '{':
			open = append(open, len(inline))
			inline = append(inline, true)
		case '}':
			open = open[:len(open)-1]
		case '\n':
			for _, block := range open {
				inline[block] = false
			}
		}
	}
	return inline
}

const indent, beforeComment = "  ", "  "

// A layout decides where lines break and how they are indented. The speller writes each statement.
type layout struct {
	file    *File
	speller *speller
	out     strings.Builder
	inline  []bool    // for each block still to come, whether it stands on one line
	open    []bool    // the same for the blocks that are open
	last    pieceKind // of the last piece written
	breaks  int       // line breaks due before the next piece
	forced  bool      // the next statement starts a line, though the author's did not
	tight   bool      // no blank line may come next
	runsOn  bool      // the last piece is a statement that a line break would not end
}

func (l *layout) place(p piece) {
	switch p.kind {
	case ';':
		return
	case '\n':
		l.breaks++
		return
	case comment:
		l.start(beforeComment)
		l.out.WriteString(strings.TrimRightFunc(p.comment, isSpace))
	case '{':
		l.openBlock()
	case '}':
		l.closeBlock()
	case statement:
		l.statement(p.stmt)
	}
	l.last, l.runsOn = p.kind, false
	if p.kind == statement {
		words := l.file.Words(p.stmt)
		l.runsOn = len(words) > 1 && continuesLine(words[len(words)-1])
	}
}

func (l *layout) openBlock() {
	if l.last == comment {
		l.start("")
	} else {
		l.out.WriteByte(' ')
	}
	l.out.WriteByte('{')
	inline := l.inline[0]
	l.open, l.inline = append(l.open, inline), l.inline[1:]
	l.breaks, l.forced, l.tight = 0, !inline, true
}

func (l *layout) closeBlock() {
	inline := l.open[len(l.open)-1]
	l.open = l.open[:len(l.open)-1]
	if !inline {
		l.breaks = 1
		l.start("")
	} else if l.last != '{' {
		l.out.WriteByte(' ')
	}
	l.out.WriteByte('}')
	l.tight, l.forced = false, false
}

func (l *layout) statement(stmt Stmt) {
	if l.forced {
		l.breaks = max(l.breaks, 1)
	}
	node := l.file.Node(stmt)
	if _, isElse := node.(*Else); isElse || l.last == '{' {
		l.start(" ")
	} else {
		l.start("; ")
	}
	l.out.WriteString(l.speller.spell(stmt, len(l.open)+2))
	if _, isCommands := node.(*Commands); isCommands && !l.braceFollows(stmt) {
		l.out.WriteByte(':')
	}
	l.forced = false
}

// start begins a piece: on a new line if one is due, else after a separator.
func (l *layout) start(separator string) {
	if l.runsOn && (l.breaks > 0 || separator == beforeComment) {
		l.out.WriteByte(';')
	}
	switch {
	case l.last == nothing:
	case l.breaks == 0:
		l.out.WriteString(separator)
		l.tight = l.tight && separator == beforeComment
		return
	case l.breaks > 1 && !l.tight:
		l.out.WriteString("\n\n")
	default:
		l.out.WriteByte('\n')
	}
	l.out.WriteString(strings.Repeat(indent, len(l.open)))
	l.breaks, l.tight = 0, false
}

func (l *layout) braceFollows(stmt Stmt) bool {
	for t := range Scan(l.file.Source.Text[l.file.Span(stmt).End:]) {
		if t.Kind != Comment && (t.Kind != Delimiter || t.Text != "\n") {
			return t.Kind == Delimiter && t.Text == "{"
		}
	}
	return false
}
