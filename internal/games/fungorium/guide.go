package fungorium

import (
	"fmt"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// Costs implements [game.Guide].
func (view) Costs(state engine.State) []string {
	s := state.(*rules.State)
	return spellMoves(s, func(move engine.Command) string {
		switch {
		case move == rules.End{}:
			return ""
		case s.Current().Role == rules.Keeper:
			return "1 step"
		}
		return prose.Count(s.Price(move), "point")
	})
}

// alsoExplains has, for a term, the other words on the map and in transcripts that lead help to it.
var alsoExplains = map[string][]string{
	"tecton": {"barren", "single", "absorbing", "sustaining", "sticky", "fades"},
	"body":   {"bodies", "range"},
	"thread": {"thick", "thin"},
	"fed":    {"unfed", "starve"},
	"spore":  {"plain", "fast", "slow", "stun", "nocut", "divide", "nutrient"},
}

// Terms implements [game.Guide].
func (view) Terms(state engine.State) []game.Term {
	n, count := state.(*rules.State).Rules(), prose.Count
	term := func(word, format string, args ...any) game.Term {
		return game.Term{Word: word, Meaning: fmt.Sprintf(format, args...), Also: alsoExplains[word]}
	}
	terms := []game.Term{
		term("win", "After %s, the grower who has had the most bodies wins, and so does the keeper whose insects have eaten the most.",
			count(n.Rounds, "round")),
		term("grower", "A player with a fungus. To make a body: shoot spores onto a tecton until it has %d, "+
			"grow a thread to it, and sprout.", n.BodySpores),
		term("keeper", "A player with insects. Move them onto spores: when the round ends, each eats the oldest on its tecton."),
		term("points", "A grower has %d a turn. An action costs %d; growing to or from fresh spores costs %d.",
			n.Points, n.Cost, n.BoostedCost),
		term("steps", "An insect has %d a turn. Moving along a thread takes one, and so does cutting it.", n.Speed),
		term("tecton", "A place on the board. It may be barren (no body), single (one fungus only), "+
			"absorbing (its threads fade after %s), sustaining (its threads never starve) or sticky (it slows insects to %s).",
			count(n.AbsorbAge, "round"), count(n.SlowSpeed, "step")),
		term("body", "It feeds threads, and shoots %s onto a neighbour, or from age %d one tecton further. "+
			"It waits %s for each shot, and dies with its %s.",
			count(n.ShotSize, "spore"), n.MatureAge, count(n.Recharge, "round"), prose.Ordinal(n.Shots)),
		term("thread", "It joins two neighbours, and any insect can walk on it. Once cut it dies in %s, or if thick in %d.",
			count(n.CutThin, "round"), n.CutThick),
		term("fed", "Joined to one of the grower's bodies by the grower's own threads. Threads grow only from fed tectons, "+
			"and starve after %s unfed.", count(n.StarveRounds, "round")),
		term("spore", "Anyone's to sprout from or to eat, and fresh for %s. Eating one scores: plain %d; fast %d (%s a turn); "+
			"slow %d (%s); stun %d (a grower can devour the insect); nocut %d (no cutting); divide %d (a new insect). An effect lasts %s.",
			count(n.BoostRounds, "round"), n.Nutrient[rules.Plain], n.Nutrient[rules.Fast], count(n.FastSpeed, "step"),
			n.Nutrient[rules.Slow], count(n.SlowSpeed, "step"), n.Nutrient[rules.Stun], n.Nutrient[rules.NoCut], n.Nutrient[rules.Divide],
			count(n.EffectRounds, "round")),
	}
	if n.SplitEvery > 0 {
		terms = append(terms, term("split", "After every %s, a random tecton breaks in two, and its threads tear.",
			count(n.SplitEvery, "round")))
	}
	return terms
}
