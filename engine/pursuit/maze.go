package pursuit

import (
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/rulebook"
)

// A Cell is a place on the grid, counted from 0 at the top left.
type Cell struct{ Row, Column int }

// String returns "(1,3)".
func (c Cell) String() string { return c.value().String() }

func (c Cell) value() engine.Value { return engine.Cell(c.Row, c.Column) }

// Distance returns the Manhattan distance between two cells.
func (c Cell) Distance(to Cell) int {
	rows, columns := c.Row-to.Row, c.Column-to.Column
	return max(rows, -rows) + max(columns, -columns)
}

func (c Cell) plus(offset Cell) Cell { return Cell{c.Row + offset.Row, c.Column + offset.Column} }

// A Direction is a letter of a detective's rule.
type Direction byte

// The directions. Up lowers the row, and Left the column.
const (
	Up    Direction = 'U'
	Down  Direction = 'D'
	Left  Direction = 'L'
	Right Direction = 'R'
)

// Directions has the letter of each [Direction].
const Directions = "UDLR"

// String returns the direction's letter.
func (d Direction) String() string { return string(rune(d)) }

var up, down, left, right = Cell{-1, 0}, Cell{1, 0}, Cell{0, -1}, Cell{0, 1}

func (d Direction) offset() Cell {
	return [...]Cell{up, down, left, right}[strings.IndexByte(Directions, byte(d))]
}

// A Tile is what a cell is made of.
type Tile int8

// The tiles.
const (
	Path     Tile = iota
	FakeWall      // open to all but Watson, who needs more EXP than its [Threshold]
	Wall
)

// Threshold returns the EXP that Watson must exceed to enter a fake wall on a cell.
func Threshold(c Cell) int { return (257*c.Row+139*c.Column+89)%900 + 1 }

// A Maze is a grid of tiles, all of them paths until [Maze.Add] says otherwise.
// It takes memory for its walls only, so its area costs nothing.
type Maze struct {
	Rows, Columns int
	blocks        map[Cell]block
}

// A block is a square of 8 by 8 cells, with a bit for each.
type block struct{ walls, fakeWalls uint64 }

func blockOf(c Cell) (key Cell, bit uint64) {
	return Cell{c.Row / 8, c.Column / 8}, 1 << (c.Row%8*8 + c.Column%8)
}

// Contains reports whether a cell is on the grid.
func (m *Maze) Contains(c Cell) bool {
	return 0 <= c.Row && c.Row < m.Rows && 0 <= c.Column && c.Column < m.Columns
}

// Add puts a wall of either kind on a cell, unless that is outside the grid.
// A cell that is given both kinds is a wall.
func (m *Maze) Add(c Cell, tile Tile) {
	if tile == Path || !m.Contains(c) {
		return
	}
	if m.blocks == nil {
		m.blocks = map[Cell]block{}
	}
	key, bit := blockOf(c)
	b := m.blocks[key]
	if tile == Wall {
		b.walls |= bit
	} else {
		b.fakeWalls |= bit
	}
	m.blocks[key] = b
}

// At returns a cell's tile. Everything outside the grid is a wall.
func (m *Maze) At(c Cell) Tile {
	if !m.Contains(c) {
		return Wall
	}
	key, bit := blockOf(c)
	switch b := m.blocks[key]; {
	case b.walls&bit != 0:
		return Wall
	case b.fakeWalls&bit != 0:
		return FakeWall
	}
	return Path
}

// best returns the open cell with the least cost, of those at the offsets from
// one. Of equal cells the first wins.
func (m *Maze) best(from Cell, offsets []rulebook.Offset, passesFakeWalls bool, cost func(Cell) int) (best Cell, found bool) {
	least := 0
	for _, offset := range offsets {
		to := from.plus(Cell(offset))
		if c := cost(to); (!found || c < least) && (m.At(to) == Path || passesFakeWalls && m.At(to) == FakeWall) {
			best, least, found = to, c, true
		}
	}
	return best, found
}
