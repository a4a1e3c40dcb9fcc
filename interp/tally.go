package interp

import (
	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

// A tally is a game's state together with the facts that every game has.
type tally struct {
	engine.State
	steps  int
	reason engine.Reason
}

func (t *tally) clone() tally { return tally{t.State.Clone(), t.steps, t.reason} }

// common returns the values of [game.CommonFacts], in that order.
func (t *tally) common() [len(game.CommonFacts)]engine.Value {
	values := [...]engine.Value{engine.Number(t.steps), engine.Bool(t.reason != ""), {}}
	if t.reason != "" {
		values[2] = engine.Word(string(t.reason))
	}
	return values
}

func (t *tally) Facts() []engine.Fact {
	facts := t.State.Facts()
	for i, value := range t.common() {
		facts = append(facts, engine.Fact{Name: game.CommonFacts[i].Name, Value: value})
	}
	return facts
}

// tallyFacts binds [game.CommonFacts], in that order.
func tallyFacts(g *game.Game) []*game.Fact {
	var facts []*game.Fact
	for i, kind := range []engine.Kind{engine.KindNumber, engine.KindBool, engine.KindWord} {
		facts = append(facts, &game.Fact{Kind: kind, Read: game.Reader(func(t *tally) engine.Value { return t.common()[i] })})
	}
	facts[2].Word = func(site *game.Site, t grammar.Token) (string, bool) {
		var reasons []string
		for _, reason := range g.Reasons {
			reasons = append(reasons, string(reason))
		}
		return game.Choice("reason", reasons)(site, t)
	}
	return facts
}
