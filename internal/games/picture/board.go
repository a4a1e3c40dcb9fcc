package picture

import (
	"math"
	"math/cmplx"
)

// A Board turns the cells of a layout into cards of one size, and the lines between them.
type Board struct {
	cells     []Point
	taken     map[Point]bool
	card, gap Point
}

// NewBoard returns a board, given each node's cell, the size of a card, and the space between two.
func NewBoard(cells []Point, card, gap Point) *Board {
	b := &Board{cells: cells, taken: make(map[Point]bool, len(cells)), card: card, gap: gap}
	for _, cell := range cells {
		b.taken[cell] = true
	}
	return b
}

// Centre returns the middle of a node's card.
func (b *Board) Centre(node int) Point {
	return Point{b.cells[node].X * (b.card.X + b.gap.X), b.cells[node].Y * (b.card.Y + b.gap.Y)}
}

// Card returns a node's card, with nothing on it.
func (b *Board) Card(node int, style Style) Shape {
	at := b.Centre(node)
	return Shape{Kind: Box, Style: style, X: at.X - b.card.X/2, Y: at.Y - b.card.Y/2, W: b.card.X, H: b.card.Y}
}

// Line returns a line from the edge of one card to the edge of another. It lies so far to the right of
// the line between their middles, as seen going along it. It bends round the cards that are in its way.
func (b *Board) Line(from, to int, right int32) Shape {
	start, end := b.Centre(from).complex(), b.Centre(to).complex()
	along := cmplx.Rect(1, cmplx.Phase(end-start))
	bend := b.bend(from, to)
	// A bent line leaves each card towards the point that it bends to.
	control := (start+end)/2 + along*complex(0, 2*bend)
	shift := along * complex(0, float64(right))
	first, last := nearestPoint(start+b.edge(shift, control-start)), nearestPoint(end+b.edge(shift, control-end))
	line := Shape{Kind: Line, Style: Plain, X: first.X, Y: first.Y, W: last.X - first.X, H: last.Y - first.Y}
	if bend != 0 {
		middle := (first.complex() + last.complex()) / 2
		line.Bend = int32(imag((control+shift-middle)/along) / 2)
	}
	return line
}

// edge returns where a line leaves a card, given a point of it and its direction. Both points count from the card's middle.
func (b *Board) edge(inside, direction complex128) complex128 {
	const clearance = 3
	steps := func(half int32, at, by float64) float64 {
		return (float64(half+clearance) - at*math.Copysign(1, by)) / math.Abs(by)
	}
	part := min(steps(b.card.X/2, real(inside), real(direction)), steps(b.card.Y/2, imag(inside), imag(direction)))
	return inside + direction*complex(part, 0)
}

// bend returns how far a line must swerve to miss the cards between its ends: it takes the side with fewer of them.
func (b *Board) bend(from, to int) float64 {
	const longest = 6 // cells; a longer line cannot miss them all
	if from > to {
		return -b.bend(to, from) // so that both ways take the same side
	}
	start, end := b.cells[from], b.cells[to]
	if abs(end.X-start.X) > longest || abs(end.Y-start.Y) > longest {
		return 0
	}
	blocked, sides := false, int64(0)
	for y := min(start.Y, end.Y); y <= max(start.Y, end.Y); y++ {
		for x := min(start.X, end.X); x <= max(start.X, end.X); x++ {
			if cell := (Point{x, y}); b.taken[cell] && covers(start, end, cell) {
				blocked, sides = true, sides+side(start, end, cell)
			}
		}
	}
	if !blocked {
		return 0
	}
	// The swerve is half of a card's extent across the line, and a third of the gap.
	along := cmplx.Rect(1, cmplx.Phase(b.Centre(to).minus(b.Centre(from)).complex()))
	swerve := math.Abs(imag(along))*float64(b.card.X/2+b.gap.X/3) + math.Abs(real(along))*float64(b.card.Y/2+b.gap.Y/3)
	if sides > 0 {
		return -swerve
	}
	return swerve
}
