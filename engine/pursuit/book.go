package pursuit

import (
	"maps"

	"github.com/latch/latch/internal/base/rulebook"
)

// standard is the book that every level starts with. It is never written to.
var standard = rulebook.Standard()

// restart begins the chase anew, by another book.
func (s *State) restart(book *rulebook.Book) {
	level := *s.level
	level.Rounds = max(0, level.Rounds+book.ExtraRounds)
	if book.SwapsSides {
		level.Maze.Rows, level.Maze.Columns = level.Maze.Columns, level.Maze.Rows
	}
	if !book.WallHidesFakeWall {
		level.Maze.blocks = maps.Clone(level.Maze.blocks)
		for key, b := range level.Maze.blocks {
			level.Maze.blocks[key] = block{b.walls &^ b.fakeWalls, b.fakeWalls}
		}
	}
	*s = *level.start(book)
}
