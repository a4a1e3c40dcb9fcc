// Package fungorium binds the syntax of the game of fungi and insects, which is
// in grammar/fungorium.go, to its rules, which are in engine/fungorium.
//
// Start with [Game]. declare.go builds a level from the declarations, commands.go
// and facts.go resolve a script against it, and view.go, map.go, guide.go and paint.go
// show its states. Package bot has the computer players, and package board makes levels.
package fungorium

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
)

// Game returns the fungorium's row in the table of games.
func Game() *game.Game {
	return &game.Game{
		Name: "fungorium",
		Reasons: []engine.Reason{
			rules.GameOver, rules.WrongRole, rules.Unknown, rules.NotAdjacent, rules.NotFed, rules.HasThread, rules.Taken,
			rules.NoPoints, rules.NoBody, rules.NotYours, rules.Recharging, rules.OutOfRange, rules.NoThread, rules.IsBarren,
			rules.HasBody, rules.FewSpores, rules.NotStunned, rules.Stunned, rules.NoSteps, rules.CannotCut, rules.AlreadyCut,
		},
		New:      newBinding,
		View:     view{},
		Seats:    seats{},
		Beat:     "round",
		Ending:   ending,
		Score:    "score",
		Counters: []string{"age", "cooldown", "fresh", "hunger", "dying", "lasts"},
	}
}

func ending(state engine.State) string {
	if s := state.(*rules.State); s.Fact(rules.FactOver).Bool() {
		return "over and winners = " + s.Fact(rules.FactWinners).String()
	}
	return "not over"
}

type binding struct {
	numbers rules.Rules
	setup   *rules.Setup // made once the numbers are set
	facts   []game.FactForm

	tectons, growers, keepers, insects game.Names
	players                            game.Names // both roles, for suggestions

	kinds map[string]rules.Kind // what kind lines say, by the key of the tecton's name
	// earlier has, for conflicts, the first declaration that did each thing.
	earlier map[claim]grammar.Span
}

// A claim is something that only one declaration may do, such as put a body on a
// tecton. Its reason is the error that the engine gives for a second one.
type claim struct {
	reason engine.Reason
	names  [3]string
}

func newBinding(game.Options) game.Binding {
	b := &binding{
		numbers: rules.DefaultRules(),
		tectons: game.Names{Kind: "tecton"},
		growers: game.Names{Kind: "grower"},
		keepers: game.Names{Kind: "keeper"},
		players: game.Names{Kind: "player"},
		insects: game.Names{Kind: "insect"},
		kinds:   map[string]rules.Kind{},
		earlier: map[claim]grammar.Span{},
	}
	b.facts = b.factTable()
	return b
}

func (b *binding) Facts() []game.FactForm { return b.facts }

func (b *binding) Finish(site *game.Site) {
	if len(b.tectons.Symbols) == 0 {
		site.Lacks("this level has no tecton; declare one, as in `tecton A`")
	}
	for _, sym := range slices.Concat(b.growers.Symbols, b.keepers.Symbols) {
		b.players.Builtin(site, sym.Name)
	}
	if len(b.players.Symbols) == 0 {
		site.Lacks("this level has no player; declare one, as in `grower F` or `keeper K`")
	}
	// The game's own words become names, so that they are completed too.
	offer := func(kind string, words []string) {
		names := &game.Names{Kind: kind}
		for _, word := range words {
			names.Builtin(site, word)
		}
	}
	offer("parameter", b.parameterNames())
	offer("kind", words(rules.Open, rules.Sticky))
	offer("spore", words(rules.Plain, rules.Divide))
	offer("effect", words(rules.Fast, rules.NoCut))
	offer("type", threadTypes())
}

func (b *binding) Start(context.Context) (engine.State, error) { return b.setup.Start() }

// A resolver reads a word as a name, and returns it as states spell it.
type resolver func(*game.Site, grammar.Token) (string, bool)

// resolveAll reads each word with its resolver, and reports on every one that fails.
func resolveAll(site *game.Site, words []grammar.Token, resolvers ...resolver) (names []string, ok bool) {
	names, ok = make([]string, len(words)), true
	for i, word := range words {
		var found bool
		names[i], found = resolvers[i](site, word)
		ok = ok && found
	}
	return names, ok
}

func (b *binding) tecton(site *game.Site, t grammar.Token) (string, bool) {
	return declaredOrBorn(site, &b.tectons, t)
}

func (b *binding) insect(site *game.Site, t grammar.Token) (string, bool) {
	return declaredOrBorn(site, &b.insects, t)
}

// declaredOrBorn resolves a declared name, or one that play may make of it, such as B.2 or B.2.3.
func declaredOrBorn(site *game.Site, names *game.Names, t grammar.Token) (string, bool) {
	if t.Kind != grammar.Word && t.Kind != grammar.String || len(t.Text) > 8*name.MaxLength {
		return names.Word(site, t)
	}
	ancestor := t.Text
	for names.Find(ancestor) == nil {
		dot := strings.LastIndexByte(ancestor, '.')
		n := ancestor[dot+1:]
		if dot <= 0 || !name.IsDigits(n) {
			return names.Word(site, part(t, 0, len(ancestor)))
		}
		ancestor = ancestor[:dot]
		if n == "1" || n[0] == '0' {
			site.Errorf(t, "no %s is ever named %s; those made from %s are %s, %s and so on",
				names.Kind, game.Show(t), name.Quote(ancestor), name.Quote(ancestor+".2"), name.Quote(ancestor+".3"))
			return "", false
		}
	}
	spelt, ok := names.Word(site, part(t, 0, len(ancestor)))
	return spelt + t.Text[len(ancestor):], ok
}

// part returns some of a token's text as a token. Its place is narrowed to match
// only for a bare word, since quotes and escapes would shift it.
func part(t grammar.Token, from, to int) grammar.Token {
	if t.Kind == grammar.Word && t.End-t.Offset == len(t.Text) {
		t.Offset, t.End = t.Offset+from, t.Offset+to
	}
	t.Text = t.Text[from:to]
	return t
}

func (b *binding) player(site *game.Site, t grammar.Token) (string, bool) {
	if b.keepers.Find(t.Text) != nil {
		return b.keepers.Word(site, t)
	}
	if b.growers.Find(t.Text) != nil {
		return b.growers.Word(site, t)
	}
	return b.players.Word(site, t) // it is unknown, and this reports it
}

// thread resolves A-B, keeping the order in which it is typed.
func (b *binding) thread(site *game.Site, t grammar.Token) (string, bool) {
	dash := strings.IndexByte(t.Text, '-')
	if dash <= 0 || strings.Count(t.Text, "-") > 1 || t.Kind != grammar.Word && t.Kind != grammar.String {
		site.Expected(t, "a thread such as A-B")
		return "", false
	}
	halves := []grammar.Token{part(t, 0, dash), part(t, dash+1, len(t.Text))}
	if _, passed := site.Args[t.Offset]; passed {
		halves[1].Offset = t.Offset // Site.Args finds a macro's argument by this offset
	}
	ends, ok := resolveAll(site, halves, b.tecton, b.tecton)
	if ok && ends[0] == ends[1] {
		site.Errorf(t, "a thread cannot join %s to itself", name.Quote(ends[0]))
		return "", false
	}
	return ends[0] + "-" + ends[1], ok
}

// enum is one of the engine's small sets of words.
type enum interface {
	~uint8
	fmt.Stringer
}

// words spells the values from first to last.
func words[T enum](first, last T) (all []string) {
	for v := first; v <= last; v++ {
		all = append(all, v.String())
	}
	return all
}

// oneOf reads one of the values from first to last.
func oneOf[T enum](site *game.Site, t grammar.Token, what string, first, last T) (T, bool) {
	i, ok := site.OneOf(t, what, words(first, last))
	return first + T(i), ok
}
