package pursuit

import (
	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

func (b *binding) Facts() []game.FactForm {
	var (
		number = game.Fact{Kind: engine.KindNumber}
		truth  = game.Fact{Kind: engine.KindBool}
		cell   = game.Fact{Kind: engine.KindCell}
		items  = game.Fact{Kind: engine.KindList, Ordered: true, Word: b.itemWord}
		person = game.Fact{Kind: engine.KindWord, Word: b.detectiveWord}
	)
	mover, detective := subject{b.movers.Kind, b.mover}, subject{b.detectives.Kind, b.detective}
	return []game.FactForm{
		ofChase("round", number, round, "The present round, from 0."),
		later(ofChase("turn", number, turn, "Whose turn is next, as traces count: 0 the criminal, 1 Sherlock, 2 Watson, 3 robot1…")),
		ofOne("at", mover, cell, at, "A mover's cell, or none for a robot that is not yet born."),
		ofOne("next", mover, cell, next, "Where a mover would go now, or none."),
		ofOne("hp", detective, number, hp, "A detective's HP, from 0 to 500."),
		ofOne("exp", detective, number, exp, "A detective's EXP, from 0 to 900."),
		valued(&b.items, ofOne("bag", detective, items, bag, "A detective's items, front first.")),
		ofChase("robots", number, robots, "How many robots there are."),
		ofChase("caught", truth, caught, "Whether a detective is on the criminal's cell."),
		ofChase("escaped", truth, escaped, "Whether the chase is over with no catch."),
		valued(&b.detectives, ofChase("catcher", person, catcher, "Who caught the criminal, or none.")),
	}
}

// ofChase makes a fact about the chase as a whole.
func ofChase(name string, fact game.Fact, read func(*rules.State) engine.Value, help string) game.FactForm {
	fact.Read = game.Reader(read)
	return game.FactForm{Name: name, Help: help, Bind: game.Always(&fact)}
}

// A subject is a kind of mover that a fact can be about, and how to resolve the name of one.
type subject struct {
	kind    string
	resolve func(*game.Site, grammar.Token) (rules.Who, bool)
}

// ofOne makes a fact about one mover.
func ofOne(name string, of subject, fact game.Fact, read func(*rules.State, rules.Who) engine.Value, help string) game.FactForm {
	bind := func(site *game.Site, args []grammar.Token) *game.Fact {
		who, ok := of.resolve(site, args[0])
		if !ok {
			return nil
		}
		bound := fact
		bound.Read = game.Reader(func(s *rules.State) engine.Value { return read(s, who) })
		return &bound
	}
	return game.FactForm{Name: name, Args: []string{of.kind}, Help: help, Bind: bind}
}

// valued says which names are a fact's values.
func valued(names *game.Names, form game.FactForm) game.FactForm {
	form.Values = names.Kind
	return form
}

// later marks a fact whose name an older script may have given to something else.
func later(form game.FactForm) game.FactForm {
	form.Later = true
	return form
}

func turn(s *rules.State) engine.Value    { return engine.Number(int(s.Due())) }
func round(s *rules.State) engine.Value   { return engine.Number(s.Round()) }
func robots(s *rules.State) engine.Value  { return engine.Number(s.Robots()) }
func caught(s *rules.State) engine.Value  { return engine.Bool(s.Outcome().Success) }
func escaped(s *rules.State) engine.Value { return engine.Bool(s.Escaped()) }

func hp(s *rules.State, who rules.Who) engine.Value  { return engine.Number(s.HP(who)) }
func exp(s *rules.State, who rules.Who) engine.Value { return engine.Number(s.EXP(who)) }
func bag(s *rules.State, who rules.Who) engine.Value { return engine.List(s.Bag(who)...) }

func at(s *rules.State, who rules.Who) engine.Value {
	if !s.Has(who) {
		return engine.Value{}
	}
	cell := s.At(who)
	return engine.Cell(cell.Row, cell.Column)
}

func next(s *rules.State, who rules.Who) engine.Value {
	if cell, goes := s.Next(who); goes {
		return engine.Cell(cell.Row, cell.Column)
	}
	return engine.Value{}
}

func catcher(s *rules.State) engine.Value {
	if who, ok := s.Catcher(); ok {
		return engine.Word(who.String())
	}
	return engine.Value{}
}

func (b *binding) itemWord(site *game.Site, t grammar.Token) (string, bool) {
	item, ok := resolve[rules.Item](site, &b.items, t)
	return item.String(), ok
}

func (b *binding) detectiveWord(site *game.Site, t grammar.Token) (string, bool) {
	who, ok := b.detective(site, t)
	return who.String(), ok
}
