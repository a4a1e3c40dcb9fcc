package ink

import (
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/ink"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// A subject is something that a state shows. Ink's variables have no fixed types, so neither has a subject.
type subject struct {
	read func(*rules.State) engine.Value
	// watch tells a goal that it reads the subject, and that all numbers from a limit on are the same to it. It may be nil.
	watch func(goal *rules.Goal, limit int)
	// isVariable says that a list of it holds the items of LISTs.
	isVariable bool
	isFlag     bool // it is meant to be true or false
}

func (s subject) fact(kind engine.Kind) *game.Fact {
	if s.read == nil {
		return nil
	}
	return &game.Fact{Kind: kind, Ordered: true, Read: game.Reader(s.read), Word: func(_ *game.Site, t grammar.Token) (string, bool) { return t.Text, true }}
}

// A storyFact is a row of the table of facts that need no solver.
type storyFact struct {
	name, arg, help string
	kind            engine.Kind
	bind            func(*game.Site, grammar.Token) subject // with no way to read, after an error
}

func (b *binding) storyFacts() []storyFact {
	own := func(title, help string, kind engine.Kind, isText bool, read func(*rules.State) engine.Value) storyFact {
		watch := func(goal *rules.Goal, _ int) { goal.ReadsText = goal.ReadsText || isText }
		return storyFact{title, "", help, kind, func(*game.Site, grammar.Token) subject { return subject{read: read, watch: watch} }}
	}
	return []storyFact{
		own("text", `The lines since the last choice. Ask for a part with text has "WORDS".`, engine.KindWord, true, func(s *rules.State) engine.Value {
			return s.Facts()[0].Value
		}),
		own("choices", "The texts of the choices on offer. A number is compared with how many there are.", engine.KindList, true, func(s *rules.State) engine.Value {
			return engine.List(s.ChoiceTexts()...)
		}),
		own("ended", "Whether the story has come to an ending.", engine.KindBool, false, func(s *rules.State) engine.Value { return engine.Bool(s.Ended()) }),
		own("error", "Whether a run-time error has stopped the story.", engine.KindBool, false, func(s *rules.State) engine.Value { return engine.Bool(s.Fault() != "") }),
		{"visited", "knot", "Whether play has been in a knot, a stitch or a label.", engine.KindBool, b.visits(func(n int) engine.Value { return engine.Bool(n > 0) })},
		{"visits", "knot", "The read count of a knot, a stitch or a label.", engine.KindNumber, b.visits(engine.Number)},
		{"var", "name", "A global variable. Its name alone does too, unless another fact has that.", engine.KindWord, b.variable},
	}
}

func (b *binding) Facts() (forms []game.FactForm) {
	for _, f := range b.storyFacts() {
		form := game.FactForm{Name: f.name, Help: f.help, Bind: func(site *game.Site, args []grammar.Token) *game.Fact {
			return f.bind(site, append(args, game.Whole)[0]).fact(f.kind)
		}}
		if f.arg != "" {
			form.Args = []string{f.arg}
		}
		forms = append(forms, form)
	}
	return append(forms, b.futureFacts()...)
}

func (b *binding) visits(value func(int) engine.Value) func(*game.Site, grammar.Token) subject {
	return func(site *game.Site, t grammar.Token) subject {
		place, ok := b.place(site, t)
		if !ok {
			return subject{}
		}
		return subject{
			read:  func(s *rules.State) engine.Value { return value(s.Visits(place)) },
			watch: func(goal *rules.Goal, limit int) { goal.Visits[place] = max(goal.Visits[place], limit) },
		}
	}
}

// place resolves a full name, or the end of just one.
func (b *binding) place(site *game.Site, t grammar.Token) (rules.Place, bool) {
	st := b.setup.Story
	if st == nil || game.IsParam(t) {
		return 0, false
	}
	names, places := b.choiceLabels()
	for _, place := range st.Places() {
		names, places = append(names, st.Name(place)), append(places, place)
	}
	fitting := slices.DeleteFunc(slices.Clone(names), func(full string) bool { return !strings.HasSuffix(name.Key(full), "."+t.Key()) })
	switch i := find(names, t.Text); {
	case i >= 0:
		return places[i], true
	case len(fitting) == 1:
		return places[find(names, fitting[0])], true
	case len(fitting) > 1:
		site.Errorf(t, "%s could be %s", game.Show(t), prose.Or(prose.Few(fitting, 5)))
	case b.source == nil && name.Nearest(t.Text, slices.Values(names)) == "":
		site.Report(site.NewError(t, game.CodeUnknownName,
			"unknown knot, stitch or label %s; the label of a choice is known only if the story's source lies beside its JSON", game.Show(t)))
	default:
		site.Unknown(t, "knot, stitch or label", slices.Values(names))
	}
	return 0, false
}

func (b *binding) globals() []string {
	if b.setup.Story == nil {
		return nil
	}
	return b.setup.Story.Globals()
}

func (b *binding) variable(site *game.Site, t grammar.Token) subject {
	i := find(b.globals(), t.Text)
	if i < 0 {
		if b.setup.Story != nil && !game.IsParam(t) {
			site.Unknown(t, "variable", slices.Values(b.globals()))
		}
		return subject{}
	}
	return subject{
		func(s *rules.State) engine.Value { return s.Global(i) },
		func(goal *rules.Goal, limit int) { goal.Globals[i] = max(goal.Globals[i], limit) }, true, b.setup.Story.IsFlag(i),
	}
}

// isVariable reports whether some words are the bare name of a variable.
func (b *binding) isVariable(words []grammar.Token) bool {
	return len(words) == 1 && rules.FactName(words[0].Text) == words[0].Text && find(b.globals(), words[0].Text) >= 0
}

// Flag returns a variable's fact.
func (b *binding) Flag(site *game.Site, words []grammar.Token) *game.Fact {
	if !b.isVariable(words) {
		return nil
	}
	return b.variable(site, words[0]).fact(engine.KindWord)
}

// Words returns the variables.
func (b *binding) Words() (commands, facts []string) { return nil, b.globals() }
