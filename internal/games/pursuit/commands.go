package pursuit

import (
	"math"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

// Command resolves turn, round, play or steer.
func (b *binding) Command(site *game.Site, cmd grammar.Cmd) engine.Command {
	switch cmd := cmd.(type) {
	case *grammar.TurnCmd:
		if n, ok := site.Count(cmd.N, "the number of turns", math.MaxInt, 1); ok {
			return rules.Turn(n)
		}
	case *grammar.RoundCmd:
		if n, ok := site.Count(cmd.N, "the number of rounds", math.MaxInt, 1); ok {
			return rules.Round(n)
		}
	case *grammar.PlayCmd:
		return rules.Play{}
	case *grammar.SteerCmd:
		who, whoOK := b.detective(site, cmd.Detective)
		way, wayOK := b.direction(site, cmd.Direction)
		if whoOK && wayOK {
			return rules.Steer{Who: who, Way: way}
		}
	}
	return nil
}
