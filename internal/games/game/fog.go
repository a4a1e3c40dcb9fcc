package game

import "github.com/latch/latch/engine"

// A Fog keeps from one player, during one run, what they have not seen.
type Fog interface {
	// Hides reports whether the player has yet to learn one of the level's names.
	Hides(*Symbol) bool
	// Witness takes in the step that has led to a state, and leaves in it only what the player can tell.
	Witness(engine.Command, engine.State, *engine.Step)
}

// A Fogger is a binding whose levels are not in full view from the start.
type Fogger interface {
	// Fog returns the fog of a run that begins in a state. The binding's plans keep to it from then on.
	Fog(first engine.State) Fog
}

// Befog gives a loaded program over to a player who must not see its script, for a run that begins in a state.
// From then on, what is typed is resolved as if the level had only the names that the player has learnt, so that
// no error, suggestion or completion can tell of another. It has no macros, and no facts can be asked for.
func Befog(p Program, first engine.State) {
	b := p.bound()
	b.log.Fog = fullView{}
	if fogger, ok := b.binding.(Fogger); ok {
		b.log.Fog = fogger.Fog(first)
	}
	for _, names := range b.log.Spaces {
		names.hides = b.log.Fog.Hides
		if names.Kind == "macro" || names.Kind == "parameter" || names.Kind == "scenario" {
			names.hides = func(*Symbol) bool { return true }
		}
	}
}

// fullView is the fog of a game whose board hides nothing.
type fullView struct{}

func (fullView) Hides(*Symbol) bool                                 { return false }
func (fullView) Witness(engine.Command, engine.State, *engine.Step) {}
