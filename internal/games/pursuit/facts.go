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
	return []game.FactForm{
		whole("round", "The present round, from 0.", number, func(s *rules.State) engine.Value { return engine.Number(s.Round()) }),
		about(b.mover, "at MOVER", "A mover's cell, or none for a robot that is not yet born.", cell, at),
		about(b.mover, "next MOVER", "Where a mover would go now, or none.", cell, next),
		about(b.detective, "hp DETECTIVE", "A detective's HP, from 0 to 500.", number, func(s *rules.State, who rules.Who) engine.Value { return engine.Number(s.HP(who)) }),
		about(b.detective, "exp DETECTIVE", "A detective's EXP, from 0 to 900.", number, func(s *rules.State, who rules.Who) engine.Value { return engine.Number(s.EXP(who)) }),
		valued(&b.items, about(b.detective, "bag DETECTIVE", "A detective's items, front first.", items, bag)),
		whole("robots", "How many robots there are.", number, func(s *rules.State) engine.Value { return engine.Number(s.Robots()) }),
		whole("caught", "Whether a detective is on the criminal's cell.", truth, func(s *rules.State) engine.Value { return engine.Bool(s.Outcome().Success) }),
		whole("escaped", "Whether the chase is over with no catch.", truth, func(s *rules.State) engine.Value { return engine.Bool(s.Escaped()) }),
		valued(&b.detectives, whole("catcher", "Who caught the criminal, or none.", person, catcher)),
	}
}

// whole makes a fact about the chase as a whole.
func whole(usage, help string, fact game.Fact, read func(*rules.State) engine.Value) game.FactForm {
	fact.Read = game.Reader(read)
	return game.FactForm{Form: game.Form{Usage: usage, Help: help}, Bind: func(*game.Site, []grammar.Token) *game.Fact { return &fact }}
}

// about makes a fact about any one of the movers that find resolves.
func about(find func(*game.Site, grammar.Token) (rules.Who, bool), usage, help string, fact game.Fact, read func(*rules.State, rules.Who) engine.Value) game.FactForm {
	bind := func(site *game.Site, args []grammar.Token) *game.Fact {
		who, ok := find(site, args[0])
		if !ok {
			return nil
		}
		bound := fact
		bound.Read = game.Reader(func(s *rules.State) engine.Value { return read(s, who) })
		return &bound
	}
	return game.FactForm{Form: game.Form{Usage: usage, Help: help}, Bind: bind}
}

// valued says which names are a fact's values.
func valued(names *game.Names, form game.FactForm) game.FactForm {
	form.Names = names.Kind
	return form
}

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
	if who, caught := s.Catcher(); caught {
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
