package pursuit

import (
	"maps"

	"github.com/latch/latch/internal/base/dispute"
)

// overrule makes the state play one disputed rule the other way from now on.
func (s *State) overrule(d dispute.Rule) {
	s.overruled |= 1 << d
	if d == dispute.WallHidesFakeWall {
		level := *s.level
		level.Maze.blocks = maps.Clone(level.Maze.blocks)
		for key, b := range level.Maze.blocks {
			level.Maze.blocks[key] = block{b.walls &^ b.fakeWalls, b.fakeWalls}
		}
		s.level = &level
	}
	for _, detective := range [...]*detective{&s.sherlock, &s.watson} {
		detective.movesWithoutEXP = !s.follows(dispute.RestsWithoutEXP)
		detective.bag.keepsOrder = !s.follows(dispute.TakingSwaps)
	}
}

// follows reports whether a disputed rule is played Latch's way, which its name describes.
func (s *scene) follows(d dispute.Rule) bool { return s.overruled&(1<<d) == 0 }
