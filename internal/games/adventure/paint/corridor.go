package paint

import (
	"math"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/games/picture"
)

// In a level with no doors the rooms stand in rows, and a corridor runs between each two rows.

func corridorColumns(rooms int) int { return max(min(rooms, 5), int(math.Sqrt(2*float64(rooms)))) }

func corridorCells(rooms int) []picture.Point {
	columns := corridorColumns(rooms)
	cells := make([]picture.Point, rooms)
	for r := range cells {
		cells[r] = picture.Point{X: int32(r % columns), Y: int32(r / columns)}
	}
	return cells
}

// stub returns the line from the corridor to a room.
func (p *painter) stub(room rules.Room) picture.Shape {
	at, down := p.board.Centre(int(room)), int32(1)
	if row := int(room) / corridorColumns(len(p.rooms)); row%2 == 1 {
		down = -1
	}
	return picture.Shape{Kind: picture.Line, X: at.X, Y: at.Y + down*(p.card.Y+p.gap.Y)/2, H: -down * p.gap.Y / 2}
}

// drawCorridor draws a line between each two rows, and one down the left that joins them.
func (p *painter) drawCorridor() *picture.Group {
	g, columns := &picture.Group{}, corridorColumns(len(p.rooms))
	left, top := -p.card.X/2-p.gap.X, p.stub(0).Y
	line := picture.Shape{Kind: picture.Line, Style: picture.Plain, X: left, Tip: "the corridor"}
	for first := 0; first < len(p.rooms); first += 2 * columns {
		line.Y, line.W = p.stub(rules.Room(first)).Y, p.board.Centre(min(first+columns, len(p.rooms))-1).X+p.card.X/2-left
		g.Add(line)
	}
	if line.Y > top {
		line.Y, line.W, line.H = top, 0, line.Y-top
		g.Add(line)
	}
	return g
}
