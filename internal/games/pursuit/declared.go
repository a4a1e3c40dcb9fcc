package pursuit

import (
	"cmp"
	"fmt"
	"strings"

	rules "github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/games/game"
)

// Declarations is the same for a maze that is drawn and one that is listed. Robots move in their order.
func (b *binding) Declarations() (all []game.Declaration) {
	add := func(d game.Declaration) { all = append(all, d) }
	at := func(who rules.Who, cell rules.Cell) string {
		if b.starts[who].Source == nil {
			return ""
		}
		return " " + cell.String()
	}
	l := &b.level
	add(game.Declare("set movers", " %d", l.Movers))
	add(game.Declare("set rounds", " %d", l.Rounds))
	add(game.Declare("set stop", " %s", l.Stop))
	if l.Maze.Rows > 0 {
		add(game.Declare("map", " %d x %d", l.Maze.Rows, l.Maze.Columns))
	}
	add(game.Declare("criminal", "%s", at(rules.Criminal, l.Criminal)))
	for _, who := range detectives {
		d := b.detectiveAtStart(who)
		add(game.Declare(who.String(), "%s rule %s hp %d exp %d",
			at(who, d.At), cmp.Or(d.Rule, "none"), min(max(d.HP, 0), rules.MaxHP), min(max(d.EXP, 0), rules.MaxEXP)))
		if len(d.Bag) > 0 {
			add(game.Declare("bag "+who.String(), ": %s", strings.Trim(fmt.Sprint(d.Bag), "[]")))
		}
	}
	for _, r := range l.Robots {
		add(game.Declare("robot", " %s %s", r.Kind, r.At).In("robot"))
	}
	for _, cell := range l.Maze.Walls() {
		subject := "wall " + cell.String()
		text := subject
		if l.Maze.At(cell) == rules.FakeWall {
			text = "fake" + text
		}
		add(game.Declaration{Subject: subject, Text: text, Meaning: text})
	}
	return all
}
