package pursuit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/prose"
)

// view shows chases as text.
type view struct{}

// What text shows of a large level.
const mostRows, mostColumns, mostRobots = 24, 32, 12

func (view) Status(state engine.State) string {
	s := state.(*rules.State)
	if s.Over() {
		return s.Outcome().Name
	}
	return fmt.Sprintf("round %d, %s", s.Round(), s.Due())
}

func (view) Look(state engine.State) string {
	s := state.(*rules.State)
	if s.Over() {
		return "The chase is over: " + s.Ending() + ".\n" + roster(s)
	}
	return fmt.Sprintf("Round %d, with %s to go. It is %s's turn.\n",
		s.Round(), prose.Number(s.Level().Rounds-s.Round()), s.Due().Title()) + roster(s)
}

// roster lists the movers in their order, and marks the one whose turn it is.
func roster(s *rules.State) string {
	var rows [][]string
	for who := rules.Criminal; s.Has(who) && who < rules.FirstRobot+mostRobots; who++ {
		marker, going, details := " ", "", ""
		if !s.Over() {
			going = "stays"
			if to, goes := s.Next(who); goes && to != s.At(who) {
				going = "→ " + to.String()
			}
			if who == s.Due() {
				marker = ">"
			}
		}
		if who.IsDetective() {
			details = fmt.Sprintf("HP %d, EXP %d, %s", s.HP(who), s.EXP(who), prose.Count(len(s.Bag(who)), "item"))
			if way, tries := s.Heading(who); tries && !s.Over() {
				details += ", heading " + way.String()
			}
		} else if who >= rules.FirstRobot {
			details = "kind " + s.Robot(who).Kind.String()
		}
		rows = append(rows, []string{marker + " " + who.String(), s.At(who).String(), going, details})
	}
	text := prose.Table(rows)
	if hidden := s.Robots() - mostRobots; hidden > 0 {
		text += "  … and " + prose.Count(hidden, "more robot") + "\n"
	}
	return text
}

func (view) Inventory(state engine.State) string {
	s := state.(*rules.State)
	var b strings.Builder
	for _, who := range detectives {
		bag := s.Bag(who)
		fmt.Fprintf(&b, "%s holds %s (%d of %d).\n", who.Title(), cmp.Or(prose.And(bag), "nothing"), len(bag), rules.BagSize(who))
	}
	return b.String()
}

func (view) Moves(state engine.State) []string {
	if state.(*rules.State).Over() {
		return nil
	}
	moves := []string{rules.Turn(1).String(), rules.Round(1).String(), rules.Play{}.String()}
	for _, who := range detectives {
		for _, way := range []rules.Direction(rules.Directions) {
			moves = append(moves, rules.Steer{Who: who, Way: way}.String())
		}
	}
	return moves
}

// Map draws the maze in the characters of the row declaration, and lists its movers.
func (view) Map(state engine.State) string {
	s := state.(*rules.State)
	maze := &s.Level().Maze
	w := windowOn(s, mostRows, mostColumns)
	crowds, margin := w.crowds(s), len(strconv.Itoa(w.rows.last()))+1

	var b, grid strings.Builder
	if caption := w.caption(maze); caption != "" {
		b.WriteString(caption + "\n")
	}
	b.WriteString(strings.Repeat(" ", margin+1))
	for column := w.columns.first; column <= w.columns.last(); column++ {
		fmt.Fprintf(&b, " %d", column%10)
	}
	for row := w.rows.first; row <= w.rows.last(); row++ {
		fmt.Fprintf(&grid, "\n%*d ", margin, row)
		for column := w.columns.first; column <= w.columns.last(); column++ {
			cell := rules.Cell{Row: row, Column: column}
			grid.WriteString(" " + cmp.Or(crowds[cell].sign(), string(tiles[maze.At(cell)])))
		}
	}
	return b.String() + grid.String() + "\n" + legend(grid.String()) + "\n" + roster(s)
}

// legend explains those signs of a drawing that are not a character's initial.
func legend(drawing string) string {
	entries := slices.DeleteFunc([]string{"# wall", "~ fake wall", "r robot", "R robots", "* characters together"},
		func(entry string) bool { return !strings.Contains(drawing, entry[:1]) })
	if len(entries) == 0 {
		return ""
	}
	return "  " + strings.Join(entries, "   ") + "\n"
}

// sign returns the character that stands for a crowd, or "" for nobody.
func (c crowd) sign() string {
	switch {
	case len(c.characters) > 1:
		return "*"
	case len(c.characters) == 1:
		return initial(c.characters[0])
	case c.robots > 1:
		return "R"
	case c.robots == 1:
		return "r"
	}
	return ""
}
