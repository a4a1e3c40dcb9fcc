package grammar

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/latch/latch/internal/base/name"
)

// A blockParser fills a File with statements, and matches the braces around them.
type blockParser struct {
	cutter
	file  *File
	parse func(words []Token) (Node, *mistake) // parses one statement

	line   int
	errors Errors
	seen   map[string]int32 // the ID of each statement, by its text
	recent *[256]knownLine  // by a hash of the text; nil in a short file
	blocks []openBlock
	header int // the statement that a { would belong to, or -1
	closed int // the statement whose } came just before, on this line, or -1
}

type openBlock struct {
	stmt  int
	brace Token
}

// maxSeen caps how many statement texts are remembered, so that a file in
// which nothing repeats does not pay for a large table too.
const maxSeen = 1 << 17

func parseBlocks(file *File, parse func(words []Token) (Node, *mistake)) Errors {
	text := file.Source.Text
	statements := strings.Count(text, "\n") + strings.Count(text, ";") + 1
	file.Block = make(Block, 0, min(statements, len(text)/4+1))
	file.entries = make([]entry, 0, min(statements, 1<<13)) // a longer file is mostly commands, which repeat
	p := blockParser{file: file, parse: parse, line: 1, seen: map[string]int32{}, header: -1, closed: -1}
	p.text = text
	if statements > len(p.recent) {
		p.recent = new([256]knownLine)
	}
	for len(p.errors) < MaxErrors && p.step() {
	}
	for len(p.blocks) > 0 {
		if p.at == len(text) {
			p.errorAt(p.blocks[len(p.blocks)-1].brace, "this { is never closed")
		}
		p.closeBlock()
	}
	return p.errors
}

func (p *blockParser) errorAt(t Token, format string, args ...any) {
	p.report(0, mistakef(t.Offset, t.End, format, args...))
}

// report adds a mistake, whose place counts from an offset, unless it is nil.
func (p *blockParser) report(offset int, m *mistake) {
	if m != nil && len(p.errors) < MaxErrors {
		p.errors = append(p.errors, m.in(Span{Source: p.file.Source, Offset: offset}))
	}
}

// step takes the next statement, comment or delimiter, and reports whether to go on.
func (p *blockParser) step() bool {
	closed := p.closed
	p.closed = -1
	p.skipSpaces()
	if strings.HasPrefix(p.text[p.at:], "\n") {
		p.endLine()
		if p.recent != nil && p.header < 0 {
			p.repeatedLines()
		}
		return true
	}
	return p.repeatedStatement(closed) || p.nextToken(closed)
}

// endLine takes a line break.
func (p *blockParser) endLine() {
	p.at++
	p.line++
	if p.header >= 0 && !takesBlock(p.node(p.header)) {
		p.header = -1
	}
}

// nextToken takes whatever the next token starts, and reports whether to go on.
func (p *blockParser) nextToken(closed int) bool {
	t, m := p.scan()
	switch {
	case startsStatement(t):
		p.endHeader()
		p.newStatement(p.statement(t.Offset), closed)
	case t.Kind == Comment:
		p.report(0, m)
	case t.Text == "{":
		return p.openBlock(t)
	case t.Text == "}" && len(p.blocks) == 0:
		p.endHeader()
		p.errorAt(t, "this } closes no block")
	case t.Text == "}":
		p.endHeader()
		p.closed = p.closeBlock()
	default:
		p.endHeader()
	}
	return t.Kind != endOfText
}

// A knownLine is a line that holds just one statement, which takes no block.
type knownLine struct {
	text       string
	id, indent int32
}

// repeatedLines adds the lines from here on, as long as each is a statement that has been seen before.
// It is [blockParser.repeatedStatement] for the commonest layout, with a cache that is cheaper than the map.
func (p *blockParser) repeatedLines() {
	for {
		length := strings.IndexByte(p.text[p.at:], '\n')
		end := p.at + length
		if length <= 0 || end < 8 {
			return
		}
		text := p.text[p.at:end]
		tail := binary.LittleEndian.Uint64([]byte(p.text[end-8:end])) >> (8 * max(0, 8-length))
		known := &p.recent[(tail+uint64(length))*0x9e3779b97f4a7c15>>56]
		if known.text != text {
			statement := strings.TrimLeft(text, " \t")
			id, ok := p.seen[statement]
			if !ok || takesBlock(p.file.entries[id].node) {
				return
			}
			*known = knownLine{text, id, int32(length - len(statement))}
		}
		p.file.Block = append(p.file.Block, Stmt{id: known.id, line: int32(p.line), offset: int32(p.at) + known.indent})
		p.at, p.line = end+1, p.line+1
	}
}

var endsStatement = [256]bool{'\n': true, ';': true, '{': true, '}': true, '#': true}

// repeatedStatement adds the next statement without scanning it, if its text has
// been seen before. Long scripts repeat a few commands, so this is the usual case.
func (p *blockParser) repeatedStatement(closed int) bool {
	rest, length := p.text[p.at:], 0
	for length < len(rest) && !endsStatement[rest[length]] {
		length++
	}
	for length > 0 && rest[length-1] == ' ' {
		length--
	}
	id, ok := p.seen[rest[:length]]
	if ok {
		p.endHeader()
		p.add(id, p.at, closed)
		p.at += length
	}
	return ok
}

// newStatement parses a statement and adds it.
func (p *blockParser) newStatement(stmt cut, closed int) {
	text := p.text[stmt.offset:stmt.end]
	id, ok := p.seen[text]
	if !ok {
		e, m := p.entryFor(stmt)
		id = p.addEntry(e)
		p.report(stmt.offset, m)
		// The same text may be only the start of another statement, if it is left open.
		if m == nil && !stmt.open && len(p.seen) < maxSeen {
			p.seen[text] = id
		}
	}
	p.add(id, stmt.offset, closed)
	p.line += strings.Count(text, "\n")
}

func (p *blockParser) entryFor(stmt cut) (entry, *mistake) {
	e := entry{node: &Bad{}, length: stmt.end - stmt.offset}
	if e.length > maxLine {
		return e, tooLong()
	}
	if stmt.mistake != nil {
		return e, stmt.mistake
	}
	var m *mistake
	e.words = slices.Clone(stmt.words)
	e.node, m = p.parse(e.words)
	return e, m
}

func (p *blockParser) addEntry(e entry) int32 {
	p.file.entries = append(p.file.entries, e)
	return int32(len(p.file.entries) - 1)
}

// add adds an occurrence of a statement. closed is the statement whose } stands just before it, or -1.
func (p *blockParser) add(id int32, offset, closed int) {
	e := &p.file.entries[id]
	if _, isElse := e.node.(*Else); isElse && (closed < 0 || !takesElse(p.node(closed))) {
		p.report(offset, mistakef(0, e.length, "else must follow the } of an if, on the same line"))
		id = p.addEntry(entry{node: &Bad{}, length: e.length})
	}
	p.header = len(p.file.Block)
	p.file.Block = append(p.file.Block, Stmt{id: id, line: int32(p.line), offset: int32(offset)})
}

func (p *blockParser) node(stmt int) Node { return p.file.Node(p.file.Block[stmt]) }

// endHeader notes that no { follows the last statement.
func (p *blockParser) endHeader() {
	if p.header < 0 {
		return
	}
	stmt := &p.file.Block[p.header]
	if _, isFor := p.node(p.header).(*ForDecl); isFor {
		// Without its block it can only be a command of the level's own.
		e := p.file.entries[stmt.id]
		e.node = &Call{Words: e.words}
		stmt.id = p.addEntry(e)
	} else if needsBlock(p.node(p.header)) {
		p.report(p.file.Span(*stmt).End, missingBlock())
	}
	p.header = -1
}

func missingBlock() *mistake { return mistakef(0, 0, "a block in { } must follow here") }

// openBlock takes a {, and reports whether to go on.
func (p *blockParser) openBlock(brace Token) bool {
	if len(p.blocks) == MaxDepth {
		p.errorAt(brace, "blocks are nested deeper than the limit of %d", MaxDepth)
		return false
	}
	if p.header < 0 {
		p.errorAt(brace, "this { belongs to no statement")
		p.add(p.addEntry(entry{node: &Bad{}, length: 1}), brace.Offset, -1)
	} else if !takesBlock(p.node(p.header)) {
		p.refuseBlock(&p.file.Block[p.header])
	}
	p.blocks = append(p.blocks, openBlock{p.header, brace})
	p.header = -1
	return true
}

// refuseBlock reports a statement that has a block although it takes none, and makes it Bad.
func (p *blockParser) refuseBlock(stmt *Stmt) {
	e := p.file.entries[stmt.id]
	var openers []string
	for _, r := range sharedRules() {
		if takesBlock(r.Node) {
			openers = append(openers, r.Keywords...)
		}
	}
	m := mistakef(0, e.length, "this statement takes no block%s", name.Suggest(e.words[0].Text, slices.Values(openers)))
	if form, _ := p.file.language.FormOf(e.words[0]); takesBlock(form.Node) && p.file.language != "" {
		_, m = new(Parser).parse(p.file.language.syntax(), e.words) // a malformed "for", which was kept as a Call
	}
	p.report(int(stmt.offset), m)
	stmt.id = p.addEntry(entry{node: &Bad{}, length: e.length})
}

// closeBlock ends the innermost block, and returns the index of its statement.
func (p *blockParser) closeBlock() int {
	stmt := p.blocks[len(p.blocks)-1].stmt
	p.blocks = p.blocks[:len(p.blocks)-1]
	p.file.Block[stmt].inside = int32(len(p.file.Block) - stmt - 1)
	return stmt
}
