package fungorium

import (
	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/internal/games/fungorium/bot"
)

// seats lets the computer play for any player. It implements [game.Seats].
type seats struct{}

func (seats) Players(state engine.State) (names []string) {
	for _, role := range []rules.Role{rules.Grower, rules.Keeper} {
		for _, p := range state.(*rules.State).Players() {
			if p.Role == role {
				names = append(names, p.Name)
			}
		}
	}
	return names
}

func (seats) Turn(state engine.State) string {
	if p := state.(*rules.State).Current(); p != nil {
		return p.Name
	}
	return ""
}

func (seats) Suggest(state engine.State) (engine.Command, string) {
	choice := bot.Choose(state.(*rules.State))
	return choice.Move, choice.Why
}

func (seats) Forced(state engine.State) engine.Command {
	for move := range state.(*rules.State).Moves() {
		if move != (rules.End{}) {
			return nil
		}
		return move
	}
	return nil
}
