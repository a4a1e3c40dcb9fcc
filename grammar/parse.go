package grammar

import (
	"cmp"
	"slices"

	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// A Parser parses the pieces of one script: its files, and what is typed at a
// prompt. It gets faster as it goes, and is for one goroutine at a time. The zero
// Parser is ready to use. For a single file, [ParseScript] is simpler.
type Parser struct {
	// Language is that of text which names no game. The default is [Adventure].
	Language Language

	templates templates
	names     []string // the tail words that the level uses as names
}

func (p *Parser) language() Language { return cmp.Or(p.Language, Adventure) }

// ParseFile is like [ParseScript], but it leaves every [Call] for the caller to
// judge. If the level has no command for one, [Parser.ParseWords] says what is wrong.
func (p *Parser) ParseFile(src *Source) (*File, Errors) {
	file := &File{Source: src, language: p.language()}
	errs := parseBlocks(file, func(words []Token) (Node, *mistake) {
		node, m := p.parse(file.language.syntax(), words)
		if _, isCall := node.(*Call); isCall {
			return node, nil
		}
		if game, ok := node.(*Game); ok && len(file.Block) == 0 {
			file.language = Language(game.Name.Key())
			m = checkGame(game.Name)
		}
		return node, m
	})
	return file, errs
}

func checkGame(game Token) *mistake {
	if game.Kind != Param && slices.Contains(languages, Language(game.Key())) {
		return nil
	}
	var known []string
	for _, l := range languages {
		known = append(known, string(l))
	}
	hint := cmp.Or(name.Suggest(game.Text, slices.Values(known)), "; it must be "+prose.Or(known))
	m := mistakef(game.Offset, game.End, "unknown game %s%s", clip(game), hint)
	m.suggestion = name.Nearest(game.Text, slices.Values(known))
	return m
}

// ParseWords parses a statement from its words, which are placed within a span.
// It serves for a statement of a macro, once the arguments are in place.
//
// Words that open with no keyword give a [Call]. Words that open with a keyword
// and do not fit its form give an error.
func (p *Parser) ParseWords(stmt Span, words []Token) (Node, *Error) {
	if len(words) == 0 {
		return nil, mistakef(0, 0, "the statement is empty").in(stmt)
	}
	node, m := p.parse(p.language().syntax(), words)
	if _, isFor := node.(*ForDecl); isFor {
		m = missingBlock().movedBy(words[len(words)-1].End)
	}
	if m != nil {
		return nil, m.in(stmt)
	}
	return node, nil
}

// parse parses one statement. With a mistake, the node is a Call if the words
// may yet be a command of the level's own, and otherwise Bad.
func (p *Parser) parse(s *syntax, words []Token) (Node, *mistake) {
	if m := checkNesting(words); m != nil {
		return &Bad{}, m
	}
	r := s.ruleFor(words[0])
	if r == nil {
		return &Call{Words: words}, nil
	}
	node, m := p.parseAs(s, r, words)
	switch {
	case m == nil:
		return node, nil
	case slices.Contains(s.rules, r):
		return &Call{Words: words}, m
	}
	return &Bad{}, m
}

func (p *Parser) parseAs(s *syntax, r *rule, words []Token) (Node, *mistake) {
	if m := checkApostrophes(words); m != nil && !r.isCommand() {
		return nil, m
	}
	b := s.blanker(r)
	b.tails = p.tailsOf(s)
	if node := p.templates.parseInParts(b, words); node != nil {
		return node, nil
	}
	// The statement is parsed as a whole, to find the first word that does not fit.
	t := p.templates.get(b, words)
	if t.failedAt < 0 {
		return t.filled(words), nil
	}
	if t.repeats {
		word := words[t.failedAt]
		return nil, mistakef(word.Offset, word.End, "this statement can have only one `%s`", word.Key())
	}
	f := failure{
		words: words, at: t.failedAt, usage: r.Usages[0], needsColon: needsColon(r.Node),
		keywords: r.literals, reserved: s.reserved, node: r.Node,
	}
	if r.isCommand() {
		return nil, f.inCommand()
	}
	return nil, f.inStatement()
}

// wholeCond is a condition with nothing after it.
type wholeCond struct {
	part
	Cond Cond `parser:"@@"`
}

var condRule = form[wholeCond]("", "COND", "")

// ParseCond parses the condition that a span holds.
func (p *Parser) ParseCond(span Span) (*Cond, *Error) {
	words, m := scanWords(span.Text())
	if m == nil {
		m = checkNesting(words)
	}
	if m != nil {
		return nil, m.in(span)
	}
	node, m := p.parseAs(p.language().syntax(), condRule, words)
	if m != nil {
		return nil, m.in(span)
	}
	return &node.(*wholeCond).Cond, nil
}
