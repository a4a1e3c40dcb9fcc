package fungorium

import (
	"strconv"

	"github.com/latch/latch/internal/base/name"
)

// The commands. They hold names, since the tecton or insect may not exist until later in the game.
type (
	// Grow spins a thread of the current grower's from a fed tecton to a neighbour.
	Grow struct{ From, To string }
	// Shoot throws spores from the current grower's body onto a tecton in its range.
	Shoot struct{ From, To string }
	// Sprout makes a body from the spores on a tecton that the current grower's thread touches.
	Sprout struct{ Tecton string }
	// Devour kills a stunned insect that the current grower's thread touches.
	Devour struct {
		Insect string
		Sprout bool // a body grows in its place
	}
	// Move walks the current keeper's insect along any fungus's thread.
	Move struct{ Insect, To string }
	// Cut dooms a grower's thread between the current keeper's insect and a neighbouring tecton.
	Cut struct{ Insect, Grower, To string }
	// End ends the turn, and after the last player's the round.
	End struct{}
	// Wait ends turns until so many rounds have ended. It belongs to no player.
	Wait struct{ Rounds int }
	// Split breaks a tecton in two at once. It belongs to no player.
	Split struct{ Tecton string }
)

func (c Grow) String() string   { return spell("grow", c.From, c.To) }
func (c Shoot) String() string  { return spell("shoot", c.From, c.To) }
func (c Sprout) String() string { return spell("sprout", c.Tecton) }
func (c Move) String() string   { return spell("move", c.Insect, c.To) }
func (c Cut) String() string    { return spell("cut", c.Insect, c.Grower, c.To) }
func (End) String() string      { return "end" }
func (c Wait) String() string   { return "wait " + strconv.Itoa(c.Rounds) }
func (c Split) String() string  { return spell("split", c.Tecton) }

func (c Devour) String() string {
	if c.Sprout {
		return spell("devour", c.Insect, "sprout")
	}
	return spell("devour", c.Insect)
}

// spell writes a keyword and names as a script does.
func spell(keyword string, names ...string) string {
	for _, n := range names {
		keyword += " " + name.Quote(n)
	}
	return keyword
}
