package interp

import (
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// A for block is a template. Unlike a macro it is expanded, since each round
// declares something else. The names go into the parsed tree, not into the text,
// so a name stays one value whatever it holds. Its size is worked out first, so
// that nested blocks which would explode are refused before anything is made.

// maxExpanded bounds the bytes of the statements that for blocks make.
const maxExpanded = 16 << 20

// An expansion is what makes one statement of a for block differ from its text.
type expansion struct {
	words []grammar.Token
	args  map[int]grammar.Span // where each name was typed, by the offset of its $X
	via   *game.Via
}

// A round is one pass through a for block.
type round struct {
	variable string // as a key
	value    argument
	outer    *round
	via      *game.Via
}

// find returns the round that a variable belongs to, or nil.
func (in *round) find(variable string) *round {
	for in != nil && in.variable != variable {
		in = in.outer
	}
	return in
}

// collectFor adds the declarations of a for block that stands outside any other.
func (r *resolver) collectFor(u *unit, stmt grammar.Stmt, body grammar.Block) {
	if !r.checkTemplate(u, body) {
		return
	}
	size := expandedSize(u, stmt, body)
	if r.macros.compiled+size > maxCompiled {
		r.site(u, stmt).Errorf(game.Whole, "this for block makes too many declarations: the limit is %s statements in all",
			prose.Number(maxCompiled))
		return
	}
	r.macros.compiled += size
	r.expandFor(u, stmt, body, nil)
	if r.expanded > maxExpanded {
		r.site(u, stmt).Errorf(game.Whole, "for blocks make too much text: the limit is 16 MiB in all")
	}
}

// checkTemplate reports each statement of a for block that is no declaration, and returns whether there is none.
func (r *resolver) checkTemplate(u *unit, body grammar.Block) bool {
	ok := true
	for stmt, inner := range body.All() {
		site := r.site(u, stmt)
		switch node := u.Node(stmt).(type) {
		case grammar.Decl:
			u.roles[stmt.ID()] = isLevel
			ok = r.checkTemplate(u, inner) && ok
			continue
		case *grammar.Bad:
		default:
			if _, isCall := node.(*grammar.Call); isCall && r.opensDeclaration(site.Words[0]) {
				r.reparse(site)
			} else {
				site.Errorf(game.Whole, "a for block holds only declarations; for commands, use a macro")
			}
		}
		ok = false
	}
	// What the block would have declared is missing, so names that seem unknown are not worth reporting.
	r.partial = r.partial || !ok
	return ok
}

// expandedSize counts the statements that a for block makes, and one for each round. It stops soon past the limit.
func expandedSize(u *unit, stmt grammar.Stmt, body grammar.Block) int {
	loop, isFor := u.Node(stmt).(*grammar.ForDecl)
	if !isFor {
		return 1
	}
	size := 0
	for inner, innerBody := range body.All() {
		size += expandedSize(u, inner, innerBody)
	}
	return min(max(size, 1)*len(loop.Names), maxCompiled+1)
}

func (r *resolver) expandFor(u *unit, stmt grammar.Stmt, body grammar.Block, outer *round) {
	decl, e := r.expand(u, stmt, outer)
	if decl == nil {
		return
	}
	loop, site := decl.(*grammar.ForDecl), r.siteOf(&levelStmt{unit: u, stmt: stmt, expansion: e})
	if kind := loop.Variable.Kind; kind != grammar.Word && kind != grammar.Param {
		site.Expected(loop.Variable, "a word for the variable")
		return
	}
	for _, value := range loop.Names {
		note := grammar.Note{Span: site.Stmt, Message: "where $" + loop.Variable.Text + " is " + game.Show(value)}
		in := &round{loop.Variable.Key(), argument{value, site.Span(value)}, outer, &game.Via{Note: note, Outer: site.Via}}
		for inner, innerBody := range body.All() {
			if _, isFor := u.Node(inner).(*grammar.ForDecl); isFor {
				r.expandFor(u, inner, innerBody, in)
			} else if decl, e := r.expand(u, inner, in); decl != nil {
				r.addLevel(&levelStmt{unit: u, stmt: inner, decl: decl, slots: r.binding.Slots(decl), expansion: e})
			}
		}
	}
}

// expand returns a declaration with the names of a round in place, or nil after an error.
func (r *resolver) expand(u *unit, stmt grammar.Stmt, in *round) (grammar.Decl, *expansion) {
	site := r.site(u, stmt)
	r.expanded += len(site.Stmt.Text())
	if r.expanded > maxExpanded || r.log.IsFull() {
		r.partial = true
		return nil, nil
	}
	decl := u.Node(stmt).(grammar.Decl)
	loop, _ := decl.(*grammar.ForDecl)
	e := &expansion{words: slices.Clone(site.Words), args: map[int]grammar.Span{}, via: site.Via}
	if in != nil {
		e.via = in.via
	}
	for i, word := range e.words {
		if loop != nil && word == loop.Variable {
			continue
		}
		e.words[i] = r.fillIn(word, in, e)
		if e.words[i].Kind == grammar.Param {
			site.Errorf(word, "no for block around this has the variable %s", word)
			r.partial = true
			return nil, nil
		}
	}
	return grammar.Rewrite(decl, func(t grammar.Token) grammar.Token {
		i, _ := slices.BinarySearchFunc(e.words, t.Offset, func(word grammar.Token, offset int) int { return word.Offset - offset })
		return e.words[i]
	}), e
}

// fillIn returns a word with names in place of its variables. It leaves an unknown variable as it is.
func (r *resolver) fillIn(t grammar.Token, in *round, e *expansion) grammar.Token {
	switch t.Kind {
	case grammar.Param:
		found, length := in.variableAt(t.Text)
		if found == nil {
			return t
		}
		if length == len(t.Text) {
			e.args[t.Offset] = found.value.span
		}
		t.Kind, t.Text = found.value.Kind, found.value.Text+t.Text[length:]
		r.expanded += len(t.Text)
	case grammar.String:
		var text strings.Builder
		for i, piece := range strings.Split(t.Text, "$") {
			found, length := in.variableAt(piece)
			switch {
			case i == 0:
			case found == nil || r.expanded > maxExpanded:
				piece = "$" + piece
			default:
				piece = found.value.Text + piece[length:]
				r.expanded += len(found.value.Text)
			}
			text.WriteString(piece)
		}
		t.Text = text.String()
	}
	return t
}

// variableAt returns the round of the variable that a text starts with, and the length of that
// variable. A variable may end at a - or a . within a word, so "x-shrine" starts with x.
func (in *round) variableAt(text string) (*round, int) {
	word := text[:name.WordLength(text[:min(len(text), 4*name.MaxLength)])]
	for end := len(word); end > 0; end = strings.LastIndexAny(word[:end], "-.") {
		if found := in.find(name.Key(word[:end])); found != nil {
			return found, end
		}
	}
	return nil, 0
}
