package grammar

import (
	"fmt"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/latch/latch/internal/base/name"
)

// statements has the rule for each keyword that every game shares.
var statements = map[string]Syntax{
	"game":     &Rule[Game]{Usage: "game NAME"},
	"include":  &Rule[Include]{Usage: `include "FILE"`},
	"commands": &Rule[Commands]{Usage: "commands { … }"},
	"scenario": &Rule[Scenario]{Usage: "scenario NAME [ after OTHER ] { … }"},
	"macro":    &Rule[Macro]{Usage: "macro NAME(a, b) { … }"},
	"expect":   &Rule[Expect]{Usage: "expect CONDITION"},
	"repeat":   &Rule[Repeat]{Usage: "repeat N { … }"},
	"while":    &Rule[While]{Usage: "while CONDITION { … }"},
	"if":       &Rule[If]{Usage: "if CONDITION { … }"},
	"else":     &Rule[Else]{Usage: "} else [ if CONDITION ] { … }"},
}

var phrase = &Rule[Phrase]{}

func syntaxOf(lexemes []lexer.Token) Syntax {
	if rule, ok := statements[name.Key(lexemes[0].Value)]; ok {
		return rule
	}
	return phrase
}

// memoSize caps how many statement texts are remembered, so that a file in
// which nothing repeats does not pay for a large table too.
const memoSize = 1 << 17

// Parse parses a source. It returns every mistake that it finds, up to
// [MaxErrors], and with them a file that has all the other statements.
func Parse(src *Source) (*File, Errors) {
	size := strings.Count(src.Text, "\n") + strings.Count(src.Text, ";") + 1
	p := parser{
		cutter: cutter{text: src.Text, line: 1},
		file:   &File{Source: src, Block: make(Block, 0, min(size, len(src.Text)/4+1))},
		memo:   map[string]int32{},
		header: -1,
		closed: -1,
	}
	for len(p.errors) < MaxErrors && p.step() {
	}
	for len(p.blocks) > 0 {
		if brace := p.blocks[len(p.blocks)-1].brace; p.at == len(p.text) {
			p.errorf(brace, "this { is never closed")
		}
		p.closeBlock()
	}
	return p.file, p.errors
}

type parser struct {
	cutter
	file   *File
	memo   map[string]int32
	errors Errors
	blocks []openBlock
	header int // the statement that a { would belong to, or -1
	closed int // the statement whose } came last on this line, or -1
}

type openBlock struct {
	stmt  int
	brace piece
}

func (p *parser) errorf(at piece, format string, args ...any) {
	p.report(&Error{Span: Span{p.file.Source, at.offset, at.end}, Message: fmt.Sprintf(format, args...)})
}

func (p *parser) report(err *Error) {
	if len(p.errors) < MaxErrors {
		p.errors = append(p.errors, err)
	}
}

// step takes the next piece, and reports whether to go on.
func (p *parser) step() bool {
	line := p.line
	next := p.next()
	closed := p.closed
	p.closed = -1
	switch next.kind {
	case '\n':
		if p.header >= 0 && !p.opensBlock(p.header) {
			p.header = -1
		}
	case '#':
		if m := checkComment(p.text[next.offset:next.end]); m != nil {
			p.report(m.in(Span{p.file.Source, next.offset, next.end}))
		}
	case '{':
		return p.openBlock(next, line)
	case '}':
		p.endHeader()
		if len(p.blocks) == 0 {
			p.errorf(next, "this } closes no block")
			break
		}
		p.closed = p.closeBlock()
	case statement:
		p.endHeader()
		p.statement(next, line, closed)
	default:
		p.endHeader()
	}
	return next.kind != 0
}

func (p *parser) node(stmt int) Node { return p.file.Node(p.file.Block[stmt]) }

func (p *parser) opensBlock(stmt int) bool {
	switch p.node(stmt).(type) {
	case *Phrase, *Game, *Include, *Expect:
		return false
	}
	return true
}

// endHeader notes that no { follows the last statement.
func (p *parser) endHeader() {
	if p.header < 0 {
		return
	}
	switch p.node(p.header).(type) {
	case *Scenario, *Macro, *Repeat, *While, *If, *Else:
		at := p.file.Span(p.file.Block[p.header])
		p.report(&Error{Span: Span{at.Source, at.End, at.End}, Message: "a block in { } must follow here"})
	}
	p.header = -1
}

func (p *parser) openBlock(brace piece, line int) bool {
	if len(p.blocks) == MaxDepth {
		p.errorf(brace, "blocks are nested deeper than the limit of %d", MaxDepth)
		return false
	}
	if p.header < 0 {
		p.errorf(brace, "this { belongs to no statement")
		p.add(p.intern(&Bad{}, 1), brace, line)
	} else if !p.opensBlock(p.header) {
		stmt := &p.file.Block[p.header]
		at, hint := p.file.Span(*stmt), ""
		if phrase, ok := p.node(p.header).(*Phrase); ok {
			hint = name.Suggest(phrase.Words[0].Text, strings.FieldsSeq("commands scenario macro repeat while if else"))
		}
		p.report(&Error{Span: at, Message: "this statement takes no block" + hint})
		stmt.id = p.intern(&Bad{}, at.End-at.Offset)
	}
	p.blocks = append(p.blocks, openBlock{p.header, brace})
	p.header = -1
	return true
}

func (p *parser) closeBlock() (stmt int) {
	stmt = p.blocks[len(p.blocks)-1].stmt
	p.blocks = p.blocks[:len(p.blocks)-1]
	p.file.Block[stmt].inside = int32(len(p.file.Block) - stmt - 1)
	return stmt
}

// statement adds a statement. closed is the one whose } stands just before it.
func (p *parser) statement(at piece, line, closed int) {
	text := p.text[at.offset:at.end]
	id, seen := p.memo[text]
	if !seen {
		node, m := parseStatement(text)
		id = p.intern(node, len(text))
		if m != nil {
			p.report(m.in(Span{p.file.Source, at.offset, at.end}))
		} else if len(p.memo) < memoSize {
			p.memo[text] = id
		}
	}
	if _, isElse := p.file.nodes[id].node.(*Else); isElse && (closed < 0 || !takesElse(p.node(closed))) {
		p.errorf(at, "else must follow the } of an if, on the same line")
		id = p.intern(&Bad{}, len(text))
	}
	p.add(id, at, line)
}

func takesElse(node Node) bool {
	switch node := node.(type) {
	case *If, *Bad:
		return true
	case *Else:
		return node.Cond != nil
	}
	return false
}

func (p *parser) add(id int32, at piece, line int) {
	p.header = len(p.file.Block)
	p.file.Block = append(p.file.Block, Stmt{id: id, line: int32(line), offset: int32(at.offset)})
}

func (p *parser) intern(node Node, length int) int32 {
	p.file.nodes = append(p.file.nodes, entry{node, length})
	return int32(len(p.file.nodes) - 1)
}

func parseStatement(text string) (Node, *mistake) {
	if len(text) > MaxLine {
		return &Bad{}, mistakef(0, 1, "this line is longer than the limit of 1 MiB")
	}
	lexemes, m := lex(text)
	if m != nil {
		return &Bad{}, m
	}
	tree, m := syntaxOf(lexemes).tree(lexemes)
	if m != nil {
		return &Bad{}, m
	}
	return tree.Interface().(Node), nil
}
