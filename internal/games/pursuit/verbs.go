package pursuit

import (
	"math"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

const steerUsage = "steer DETECTIVE DIRECTION"

func (b *binding) Verbs() []game.Verb {
	return []game.Verb{
		counted[rules.Turn]("turn", "Plays one mover's turn, or N turns."),
		counted[rules.Round]("round", "Plays to the end of the round, or of N rounds."),
		{
			Form: game.Form{Usage: "play", Help: "Plays to the end of the chase."},
			Bind: func(site *game.Site, args []grammar.Token) engine.Command {
				if !site.Arity(args, 0, 0, "play") {
					return nil
				}
				return rules.Play{}
			},
		},
		{
			Form: game.Form{Usage: steerUsage, Help: "Sends a detective U, D, L or R on his next turn, in place of his rule's next letter."},
			Bind: b.steer,
		},
	}
}

// counted makes a verb that may take a number of times.
func counted[T interface {
	~int
	engine.Command
}](verb, help string) game.Verb {
	usage := verb + " [ N ]"
	bind := func(site *game.Site, args []grammar.Token) engine.Command {
		n, ok := 1, site.Arity(args, 0, 1, usage)
		if ok && len(args) == 1 {
			n, ok = site.Number(args[0], "the number of "+verb+"s", 1, math.MaxInt)
		}
		if !ok {
			return nil
		}
		return T(n)
	}
	return game.Verb{Form: game.Form{Usage: usage, Help: help}, Bind: bind}
}

func (b *binding) steer(site *game.Site, args []grammar.Token) engine.Command {
	if !site.Arity(args, 2, 2, steerUsage) {
		return nil
	}
	who, whoOK := b.detective(site, args[0])
	way, wayOK := b.direction(site, args[1])
	if !whoOK || !wayOK {
		return nil
	}
	return rules.Steer{Who: who, Way: way}
}
