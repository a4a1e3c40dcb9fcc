package pursuit

import (
	"cmp"
	"slices"
)

// Walls returns the cells that have a wall of either kind, in reading order.
func (m *Maze) Walls() (cells []Cell) {
	for key, b := range m.blocks {
		for i := range 64 {
			if (b.walls|b.fakeWalls)>>i&1 != 0 {
				cells = append(cells, Cell{key.Row*8 + i/8, key.Column*8 + i%8})
			}
		}
	}
	slices.SortFunc(cells, func(a, b Cell) int { return cmp.Or(a.Row-b.Row, a.Column-b.Column) })
	return cells
}
