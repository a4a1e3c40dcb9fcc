package pursuit

import (
	"fmt"
	"slices"

	rules "github.com/latch/latch/engine/pursuit"
)

// A window is the part of a maze that a drawing shows.
type window struct{ rows, columns extent }

// An extent is a run of rows or of columns.
type extent struct{ first, count int }

func (e extent) last() int { return e.first + e.count - 1 }

func (e extent) has(n int) bool { return e.first <= n && n <= e.last() }

// with returns the shortest extent that has this one and n.
func (e extent) with(n int) extent {
	first := min(e.first, n)
	return extent{first, max(e.last(), n) - first + 1}
}

// windowOn returns a window of at most this size. It shows the criminal, and
// those of the detectives who fit with him, the nearer first.
func windowOn(s *rules.State, rows, columns int) window {
	criminal := s.At(rules.Criminal)
	others := []rules.Cell{s.At(rules.Sherlock), s.At(rules.Watson)}
	slices.SortStableFunc(others, func(a, b rules.Cell) int { return criminal.Distance(a) - criminal.Distance(b) })
	w := window{extent{criminal.Row, 1}, extent{criminal.Column, 1}}
	for _, c := range others {
		if wider := (window{w.rows.with(c.Row), w.columns.with(c.Column)}); wider.rows.count <= rows && wider.columns.count <= columns {
			w = wider
		}
	}
	maze := &s.Level().Maze
	return window{w.rows.widened(rows, maze.Rows), w.columns.widened(columns, maze.Columns)}
}

// widened grows an extent to a size, within a side of the maze. It moves in
// strides, so that the maze stands still for most turns.
func (e extent) widened(size, side int) extent {
	count, stride := min(size, side), size/4
	first := (e.first + e.count/2 - count/2 + stride/2) / stride * stride
	first = min(max(first, e.last()-count+1), e.first)
	return extent{min(max(first, 0), side-count), count}
}

func (w window) shows(c rules.Cell) bool { return w.rows.has(c.Row) && w.columns.has(c.Column) }

// caption says which part of a maze the window shows, or is "" if it shows all.
func (w window) caption(maze *rules.Maze) string {
	if w.rows.count == maze.Rows && w.columns.count == maze.Columns {
		return ""
	}
	return fmt.Sprintf("rows %d to %d and columns %d to %d of %d x %d",
		w.rows.first, w.rows.last(), w.columns.first, w.columns.last(), maze.Rows, maze.Columns)
}

// A crowd is the movers on one cell.
type crowd struct {
	characters []rules.Who
	robots     int
	kind       rules.RobotKind // of the last of the robots
}

// crowds returns who is on each cell of the window.
func (w window) crowds(s *rules.State) map[rules.Cell]crowd {
	crowds := map[rules.Cell]crowd{}
	for who := rules.Criminal; s.Has(who); who++ {
		cell := s.At(who)
		if !w.shows(cell) {
			continue
		}
		c := crowds[cell]
		if who < rules.FirstRobot {
			c.characters = append(c.characters, who)
		} else {
			c.robots, c.kind = c.robots+1, s.Robot(who).Kind
		}
		crowds[cell] = c
	}
	return crowds
}
