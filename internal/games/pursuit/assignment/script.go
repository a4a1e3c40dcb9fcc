package assignment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/name"
)

// Script returns the configuration as a Latch script in canonical form. It
// has no commands, so it plays the whole chase unless some are added.
func (c *Config) Script(stop pursuit.StopRule) string {
	const cellsPerLine = 10
	var b strings.Builder
	fmt.Fprintf(&b, "game pursuit\nmap %d x %d\n", c.Rows, c.Columns)

	maze, listed := c.Level(stop).Maze, map[pursuit.Cell]bool{}
	list := func(keyword string, cells []pursuit.Cell) {
		cells = slices.DeleteFunc(slices.Clone(cells), func(cell pursuit.Cell) bool {
			again := listed[cell]
			listed[cell] = true
			return again || !maze.Contains(cell)
		})
		for line := range slices.Chunk(spell(cells), cellsPerLine) {
			fmt.Fprintf(&b, "%s %s\n", keyword, strings.Join(line, " "))
		}
	}
	list("wall", c.Walls)
	list("fakewall", c.FakeWalls)

	detective := func(who pursuit.Who, d pursuit.Detective) {
		fmt.Fprintf(&b, "%s %s", who, d.At)
		if len(d.Rule) > name.MaxLength {
			b.WriteString(" rule " + name.String(d.Rule))
		} else if d.Rule != "" {
			b.WriteString(" rule " + d.Rule)
		}
		hp, exp := min(max(d.HP, 0), pursuit.MaxHP), min(max(d.EXP, 0), pursuit.MaxEXP)
		fmt.Fprintf(&b, " hp %d exp %d", hp, exp)
		if hp != d.HP || exp != d.EXP {
			fmt.Fprintf(&b, "  # the assignment's rules make this of HP %d and EXP %d", d.HP, d.EXP)
		}
		b.WriteString("\n")
	}
	detective(pursuit.Sherlock, c.Sherlock)
	detective(pursuit.Watson, c.Watson)

	fmt.Fprintf(&b, "criminal %s\nset movers %d\nset rounds %d\n", c.Criminal, c.Movers, c.Rounds)
	if stop != pursuit.BothZero {
		fmt.Fprintf(&b, "set stop %s\n", stop)
	}
	return b.String()
}
