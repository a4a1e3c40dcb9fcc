package interp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// Macros are never expanded. A body is compiled once for each distinct list of
// arguments, and a call runs that routine, so macros that double at each level
// cost no more to load than they take to write. A body is first compiled with
// its parameters standing for anything, which finds its own mistakes once.

// maxCompiled bounds the statements that are compiled for calls with arguments, and those that for blocks make.
const maxCompiled = 200_000

type macroTable struct {
	names    game.Names
	all      []*macro
	active   []*macro // the calls being compiled, outermost first
	compiled int
}

type macro struct {
	*levelStmt
	node      *grammar.Macro
	instances map[string]*instance
	checked   bool
	broken    bool
}

// An instance is a macro compiled for one list of arguments.
type instance struct {
	routine *routine
	depth   int
	uses    [][]*game.Symbol // what each argument named, for editors
}

// An argument is a value for a parameter, and where it was typed.
type argument struct {
	grammar.Token
	span grammar.Span
}

func (t *macroTable) takesArguments(word grammar.Token) bool {
	sym := t.names.Find(word.Text)
	return sym != nil && len(t.all[sym.Index].node.Params) > 0
}

func (r *resolver) defineMacro(site *game.Site, s *levelStmt) {
	node := s.unit.Node(s.stmt).(*grammar.Macro)
	if name.IsKeyword(node.Name.Key()) {
		site.Errorf(node.Name, "%s is a keyword, so it cannot name a macro", node.Name.Key())
		return
	}
	params := game.Names{Kind: "parameter"}
	scratch := &game.Site{Log: &game.Log{}, Stmt: site.Stmt}
	for i := range node.Params {
		param := node.Params[i]
		if param.Kind == grammar.Param {
			param.Kind = grammar.Word
		}
		params.Declare(scratch, param)
	}
	for _, err := range scratch.Errors {
		site.Report(err)
	}
	r.macros.names.Kind = "macro"
	if !game.CheckUnreserved(site, r.game.Language(), r.facts.Forms, node.Name, "a macro") {
		return
	}
	if _, ok := r.macros.names.Declare(site, node.Name); ok {
		r.macros.all = append(r.macros.all, &macro{levelStmt: s, node: node, instances: map[string]*instance{}})
	}
}

func (r *resolver) checkMacros() {
	for _, m := range r.macros.all {
		site := r.site(m.unit, m.stmt)
		if r.vocabulary != nil && r.vocabulary.Action(site, []grammar.Token{m.node.Name}) != nil {
			site.Errorf(m.node.Name, "there is already an action named %s", game.Show(m.node.Name))
		}
		r.check(m)
	}
}

// check compiles a macro's body with its parameters standing for anything.
func (r *resolver) check(m *macro) {
	if m.checked {
		return
	}
	m.checked = true
	args := make([]argument, len(m.node.Params))
	for i := range args {
		args[i].Token = grammar.Token{Kind: grammar.Param}
	}
	m.broken = r.instantiate(m, args, m.unit.via) == nil
}

// call resolves a call of a macro.
func (r *resolver) call(site *game.Site, m *macro, words []grammar.Token) []*op {
	title := m.node.Name.String()
	if i := slices.Index(r.macros.active, m); i >= 0 {
		var cycle []string
		for _, caller := range r.macros.active[i:] {
			cycle = append(cycle, caller.node.Name.String())
		}
		site.Errorf(game.Whole, "macro %s calls itself, and recursion is not allowed: %s -> %[1]s",
			title, prose.Clip(strings.Join(cycle, " -> "), 200))
		return nil
	}
	tooDeep := func() []*op {
		site.Errorf(game.Whole, "macros are nested deeper than the limit of %d", grammar.MaxDepth)
		return nil
	}
	if len(r.macros.active) >= grammar.MaxDepth {
		return tooDeep()
	}
	args, ok := r.arguments(site, m, words)
	r.check(m)
	if !ok || m.broken {
		return nil
	}
	if r.macros.compiled > maxCompiled {
		if len(r.macros.active) == 0 || r.log.Failures() == 0 {
			site.Errorf(game.Whole, "macros are called with too many different arguments: the limit is %s statements in all",
				prose.Number(maxCompiled))
		}
		return nil
	}
	from := grammar.Note{Span: site.Stmt, Message: "in macro " + title + ", called from here"}
	inst := r.instantiate(m, args, &game.Via{Note: from, Outer: site.Via})
	if inst == nil {
		return nil
	}
	if inst.depth+len(r.macros.active) > grammar.MaxDepth {
		return tooDeep()
	}
	return []*op{{kind: opCall, callee: inst}}
}

// arguments pairs the words of a call with the macro's parameters.
func (r *resolver) arguments(site *game.Site, m *macro, words []grammar.Token) ([]argument, bool) {
	words = slices.DeleteFunc(slices.Clone(words), func(w grammar.Token) bool { return w.Is(",") || w.Is("(") || w.Is(")") })
	want := len(m.node.Params)
	if len(words) > want && want > 0 && len(words) <= 64 {
		names, ways := game.Split(words, want, func(t grammar.Token, joined bool) bool {
			return !joined || slices.ContainsFunc(r.log.Spaces, func(n *game.Names) bool { return n.Find(t.Text) != nil })
		})
		if ways == 1 {
			words = names
		}
	}
	if len(words) != want {
		site.Errorf(game.Whole, "macro %s takes %s, not %d; it is declared as `%s`",
			m.node.Name, prose.Count(want, "argument"), len(words), prose.Clip(m.unit.Span(m.stmt).Text(), 80))
		return nil, false
	}
	args := make([]argument, len(words))
	for i, w := range words {
		args[i] = argument{w, site.Span(w)}
	}
	return args, true
}

// instantiate returns a macro compiled for its arguments, or nil after an error.
func (r *resolver) instantiate(m *macro, args []argument, via *game.Via) *instance {
	var key []byte
	for _, arg := range args {
		key = strconv.AppendQuote(append(key, byte(arg.Kind)), arg.Text)
	}
	if inst := m.instances[string(key)]; inst != nil {
		for i, symbols := range inst.uses {
			for _, sym := range symbols {
				r.log.Mentions = append(r.log.Mentions, game.Mention{Span: args[i].span, Symbol: sym})
			}
		}
		return inst
	}
	if len(args) > 0 {
		r.macros.compiled += len(m.body) + 1
	}
	failures, mentions := r.log.Failures(), len(r.log.Mentions)
	r.macros.active = append(r.macros.active, m)
	c := compiler{r: r, unit: m.unit, via: via, macro: m, args: args}
	c.block(m.body)
	r.macros.active = r.macros.active[:len(r.macros.active)-1]
	if r.log.Failures() > failures {
		return nil
	}
	inst := &instance{routine: c.routine(), depth: c.depth + 1, uses: make([][]*game.Symbol, len(args))}
	for _, mention := range r.log.Mentions[mentions:] {
		i := slices.IndexFunc(args, func(arg argument) bool { return arg.span == mention.Span })
		if i >= 0 && !slices.Contains(inst.uses[i], mention.Symbol) {
			inst.uses[i] = append(inst.uses[i], mention.Symbol)
		}
	}
	m.instances[string(key)] = inst
	return inst
}

func (c *compiler) substituteAll(site *game.Site, words []grammar.Token) []grammar.Token {
	words = slices.Clone(words)
	for i := range words {
		words[i] = c.substitute(site, words[i])
	}
	return words
}

// substitute replaces a parameter with its argument, which takes its place in the statement.
func (c *compiler) substitute(site *game.Site, t grammar.Token) grammar.Token {
	if t.Kind != grammar.Param {
		return t
	}
	if c.macro == nil {
		strayParam(site, t)
		return t
	}
	i := slices.IndexFunc(c.macro.node.Params, func(p grammar.Token) bool { return p.Key() == t.Key() })
	if i < 0 {
		site.Errorf(t, "macro %s has no parameter %s", c.macro.node.Name, t)
		return t
	}
	if arg := c.args[i]; arg.Kind != grammar.Param {
		if site.Args == nil {
			site.Args = map[int]grammar.Span{}
		}
		site.Args[t.Offset] = arg.span
		t.Kind, t.Text = arg.Kind, arg.Text
	}
	return t
}

func strayParam(site *game.Site, t grammar.Token) {
	site.Errorf(t, "%s is a parameter, which only a macro or a for block has", t)
}
