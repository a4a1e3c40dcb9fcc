package fungorium

import (
	"fmt"
	"strings"

	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
)

// Declarations keeps the order of the players of each role, who take turns in it, and of
// the tectons and the insects, whose age decides what is drawn and who eats first.
func (b *binding) Declarations() (all []game.Declaration) {
	add := func(d game.Declaration) { all = append(all, d) }
	board := b.level().Board()
	tectons, players := board.Tectons(), board.Players()
	pair := func(a, b rules.TectonID) string {
		if name.Compare(tectons[a].Name, tectons[b].Name) > 0 {
			a, b = b, a
		}
		return fmt.Sprint(tectons[a], " ", tectons[b])
	}
	for _, param := range b.numbers.Parameters() {
		add(game.Declare("set "+param.Name, " %d", *param.Value))
	}
	add(game.Declare("set seed", " %d", b.numbers.Seed))
	for _, p := range players {
		traits := ""
		if p.Role == rules.Grower {
			thread := threadTypes()[0]
			if p.Fungus().Thick {
				thread = threadTypes()[1]
			}
			traits = " thread " + thread + " spores " + spaced(p.Fungus().Spores)
		}
		add(game.Declare(fmt.Sprint(p.Role, " ", p), "%s", traits).In(p.Role.String()))
	}
	for _, t := range tectons {
		add(game.Declare("tecton "+t.String(), " %s", t.Kind).In("tecton"))
		for _, other := range t.Neighbours {
			if other > t.ID {
				add(game.Declare("link "+pair(t.ID, other), ""))
			}
		}
		if body := t.Body; body != nil {
			add(game.Declare(fmt.Sprint("body ", players[body.Owner], " ", t), " age %d shots %d", body.Age, body.Shots))
		}
		if len(t.Spores) > 0 {
			add(game.Declare("spores "+t.String(), ": %s", spaced(t.Spores)))
		}
	}
	for t := range board.Threads() {
		add(game.Declare(fmt.Sprint("thread ", players[t.Owner], " ", pair(t.Gap[0], t.Gap[1])), ""))
	}
	for i := range board.Insects() {
		effect := ""
		if i.Effect != rules.Plain {
			effect = " " + i.Effect.String()
		}
		add(game.Declare("insect "+i.String(), " %s %s%s", players[i.Keeper], tectons[i.At], effect).In("insect"))
	}
	if rolls := board.Rolls(); len(rolls) > 0 {
		add(game.Declare("rolls", " %s", spaced(rolls)))
	}
	return all
}

func spaced[T any](list []T) string { return strings.Trim(fmt.Sprint(list), "[]") }
