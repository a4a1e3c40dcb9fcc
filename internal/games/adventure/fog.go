package adventure

import (
	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
)

// fog hides all that is not in the binding's sight.
type fog struct{ *binding }

// Fog implements [game.Fogger].
func (b *binding) Fog(first engine.State) game.Fog {
	b.sight = rules.NewSight(first.(*rules.State))
	return fog{b}
}

func (f fog) Hides(sym *game.Symbol) bool {
	switch sym.Kind {
	case f.rooms.Kind:
		return !f.sight.KnowsRoom(rules.Room(sym.Index))
	case f.items.Kind:
		return !f.sight.KnowsItems(rules.Item(sym.Index))
	case f.characters.Kind:
		return false
	case f.containers.Kind:
		return !f.sight.KnowsRoom(f.level.Inside(sym.Index))
	case f.actions.Kind:
		return !f.sight.KnowsAction(f.level.Act(sym.Name))
	case f.directions.Kind:
		point, _ := pointOf(name.Key(sym.Name)) // everyone knows the compass
		return point.opposite == "" && !f.sight.KnowsDirection(sym.Name)
	}
	return true
}

func (f fog) Witness(cmd engine.Command, state engine.State, step *engine.Step) {
	f.sight.Witness(cmd.(*rules.Command), state.(*rules.State), step)
}
