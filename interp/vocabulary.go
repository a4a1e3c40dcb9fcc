package interp

import (
	"maps"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// A vocabulary is a binding's tables, indexed by first word.
type vocabulary struct {
	declarations map[string]*game.Declaration
	verbs        map[string][]opener // longest first
	facts        game.FactTable
	common       []*game.Fact // the facts that are read from a tally
	own          game.Own
}

// An opener is one way to open a command, such as "pick up".
type opener struct {
	words []string
	verb  *game.Verb
}

func newVocabulary(g *game.Game, b game.Binding) vocabulary {
	v := vocabulary{declarations: map[string]*game.Declaration{}, verbs: map[string][]opener{}}
	v.own, _ = b.(game.Own)
	for _, decl := range b.Declarations() {
		v.declarations[decl.Keyword()] = &decl
	}
	for _, verb := range b.Verbs() {
		for _, usage := range append([]string{verb.Usage}, verb.Also...) {
			words := game.Keywords(usage)
			same := append(v.verbs[words[0]], opener{words, &verb})
			slices.SortStableFunc(same, func(a, b opener) int { return len(b.words) - len(a.words) })
			v.verbs[words[0]] = same
		}
	}
	v.common = tallyFacts(g)
	v.facts = game.FactTable{Forms: b.Facts(), Own: v.own}
	for i, form := range game.CommonFacts {
		v.facts.Forms = append(v.facts.Forms, game.FactForm{Form: form, Bind: func(*game.Site, []grammar.Token) *game.Fact { return v.common[i] }})
	}
	return v
}

// declaration returns the kind of declaration that these words open, or nil.
func (v *vocabulary) declaration(words []grammar.Token) *game.Declaration {
	if words[0].Kind != grammar.Word {
		return nil
	}
	return v.declarations[words[0].Key()]
}

// isOwn reports whether the words call a macro or spell a command of the level's own.
func (r *resolver) isOwn(site *game.Site, words []grammar.Token) bool {
	return r.macros.names.Find(words[0].Text) != nil || r.own != nil && r.own.Command(site, words) != nil
}

// isKnown reports whether the words open like any command.
func (r *resolver) isKnown(site *game.Site, words []grammar.Token) bool {
	return r.isOwn(site, words) || r.verbs[words[0].Key()] != nil || r.own != nil && r.own.Short(words[0]) != nil
}

// phrase resolves a command, a macro call or a series of short forms.
func (r *resolver) phrase(site *game.Site, words []grammar.Token) []*op {
	if r.own != nil {
		if cmd := r.own.Command(site, words); cmd != nil {
			return []*op{commandOp(cmd)}
		}
		if len(words) > 1 && !r.macros.takesArguments(words[0]) && !slices.ContainsFunc(words, func(w grammar.Token) bool { return r.own.Short(w) == nil }) {
			var ops []*op
			for i := range words {
				ops = append(ops, r.phrase(site, words[i:i+1])...)
			}
			return ops
		}
	}
	first := words[0]
	if first.Kind == grammar.Param {
		return nil
	}
	if sym := r.macros.names.Find(first.Text); sym != nil {
		site.Refer(first, sym)
		return r.call(site, r.macros.all[sym.Index], words[1:])
	}
	if r.own != nil && len(words) == 1 {
		if long := r.own.Short(first); long != nil {
			words = long
		}
	}
	var fits []opener
	for _, o := range r.verbs[words[0].Key()] {
		if len(words) >= len(o.words) && slices.EqualFunc(words[:len(o.words)], o.words, grammar.Token.Is) {
			fits = append(fits, o)
		}
	}
	if len(fits) == 0 {
		r.unknown(site, words)
		return nil
	}
	// "go to" may be a whole command, if a room is named "to". The errors are those of the longest reading.
	var cmd engine.Command
	bind := func(o opener) { cmd = o.verb.Bind(site, words[len(o.words):]) }
	i := slices.IndexFunc(fits, func(o opener) bool { return r.log.Try(func() { bind(o) }) })
	if i < 0 {
		bind(fits[0])
		return nil
	}
	if cmd == nil {
		return nil
	}
	return []*op{commandOp(cmd)}
}

// unknown reports words that open no command.
func (r *resolver) unknown(site *game.Site, words []grammar.Token) {
	first := words[0]
	if r.declaration(words) != nil {
		site.Errorf(first, "%s is a declaration, which must stand outside any block", first.Key())
		return
	}
	if site.IsFull() {
		site.Errorf(first, "unknown command")
		return
	}
	known := slices.Collect(r.macros.names.All())
	var verbs []string
	for _, verb := range r.binding.Verbs() {
		verbs = append(verbs, verb.Keyword())
	}
	hint := ""
	if r.own != nil {
		own, _ := r.own.Words()
		known = append(known, own...)
		if whole, ok := game.Join(words); ok && len(words) > 1 {
			hint = name.Suggest(whole.Text, slices.Values(own))
		}
		if upper := first; hint == "" {
			if upper.Text = strings.ToUpper(first.Text); r.own.Short(upper) != nil && upper != first {
				hint = "; short forms are in capitals, as in " + upper.Text
			} else if r.own.Short(first) != nil {
				hint = "; a statement with a short form must have nothing else in it"
			}
		}
	}
	known = slices.Concat(known, verbs, slices.Sorted(maps.Keys(r.verbs)), slices.Sorted(maps.Keys(r.declarations)), []string{"expect", "include", "game", "commands"})
	if near := name.Nearest(first.Text, slices.Values(known)); near != "" && (hint == "" || strings.HasPrefix(hint, "; short") && len(words) > 1) {
		hint = "; did you mean " + near + "?"
	}
	if hint == "" {
		hint = "; the commands of this game are " + prose.And(verbs)
	}
	site.Errorf(first, "unknown command %s%s", game.Show(first), hint)
}
