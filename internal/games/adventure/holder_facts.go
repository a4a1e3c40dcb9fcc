package adventure

import (
	"slices"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

func (b *binding) playingFact() *game.Fact {
	return b.about(subject{about: aboutPlaying}, &game.Fact{
		Kind: engine.KindWord,
		Word: b.characters.Word,
		Read: game.Reader(func(s *rules.State) engine.Value {
			if len(b.design.Characters) == 0 {
				return engine.Value{}
			}
			return engine.Word(b.design.Characters[s.Playing()].Name)
		}),
	})
}

func (b *binding) nearFact(site *game.Site, args []grammar.Token) *game.Fact {
	b.refuseCounters(site, args, "be near; compare its count")
	item, ok := b.item(site, args[0])
	if !ok {
		return nil
	}
	near := rules.Near(item)
	return b.about(subject{about: aboutCond, cond: &near}, b.condFact(near))
}

// whereabouts is [binding.compound] for "NAME at ROOMS". In a macro the name may be a parameter.
func (b *binding) whereabouts(site *game.Site, t *grammar.Test) func() rules.Cond {
	words := game.Tokens(slices.Concat(t.Fact, t.Values))
	if len(b.characters.Symbols) == 0 || len(t.Fact) < 2 || len(words) < 3 || !words[1].Is("at") || words[0].Is("at") || t.Op != "" && t.Op != "=" {
		return nil
	}
	return func() rules.Cond {
		who, _ := b.character(site, words[0])
		var places []rules.Cond
		for _, room := range each(site, words[2:], b.room) {
			places = append(places, rules.Cond{Op: rules.IsIn, Who: who, Place: room})
		}
		return joined(rules.Any, places...)
	}
}

// comparison is [binding.compound] for "count A > count B".
func (b *binding) comparison(site *game.Site, t *grammar.Test) func() rules.Cond {
	if len(t.Fact) != 2 || len(t.Values) != 2 || !t.Fact[0].Is("count") || !t.Values[0].Is("count") || t.Op == "" || game.Op(t.Op) == game.Contains {
		return nil
	}
	return func() rules.Cond {
		left, _ := b.item(site, t.Fact[1].Token)
		right, _ := b.item(site, t.Values[1].Token)
		leads := func(n int) rules.Cond { return rules.Cond{Op: rules.Leads, Item: left, Other: right, N: n} }
		if op := game.Op(t.Op); op != game.Unequal {
			return lowerNumber(game.Test{Op: op, Want: engine.Number(0)}, leads)
		}
		return joined(rules.Any, leads(1), leads(0).Negated())
	}
}
