package pursuit

import "maps"

// A Dispute is a case that the assignment leaves open, and on which students' programs
// differ. [State.Overrule] plays it the other way, to see if that explains a difference.
type Dispute uint8

const (
	restsWithoutEXP Dispute = iota
	meetsWithoutMoving
	catchEndsMeetings
	noBirthAtTheEnd
	cardAlwaysSpent
	recoversWithoutFight
	itemWhenEluded
	noItemOnCapture
	takingSwaps
	wallHidesFakeWall
	fullBagLosesCards
)

// readings has, for each dispute, how Latch plays it and how others do.
var readings = [...]struct{ ours, other string }{
	restsWithoutEXP:      {"a detective with EXP 0 does not move", "he moves as long as he has HP"},
	meetsWithoutMoving:   {"a mover who stays on its cell still meets the others there", "only a move leads to a meeting"},
	catchEndsMeetings:    {"a detective who finds the criminal meets nobody else there", "he still meets the others on that cell"},
	noBirthAtTheEnd:      {"no robot is born on the turn that stops the chase", "the robot is still born"},
	cardAlwaysSpent:      {"a card is spent even on a fight that he would not lose", "he spends a card only to avoid a loss"},
	recoversWithoutFight: {"Watson may use an item after meeting an S robot", "he uses none, as there was no fight"},
	itemWhenEluded:       {"Sherlock gets an item when he loses to a C robot", "he gets nothing"},
	noItemOnCapture:      {"Sherlock gets no item when he beats a C robot", "he gets its item"},
	takingSwaps:          {"an item that is taken out first swaps places with the front one", "the other items keep their order"},
	wallHidesFakeWall:    {"a cell that is listed as both kinds of wall is a wall", "it is a fake wall"},
	fullBagLosesCards:    {"cards that do not fit the bag are lost in a swap", "the giver keeps them"},
}

// Disputes returns all the disputes. The [StopRule] is not among them, as a level sets it.
func Disputes() []Dispute {
	all := make([]Dispute, len(readings))
	for i := range all {
		all[i] = Dispute(i)
	}
	return all
}

// Readings says in a clause how Latch plays the case, and in another how [State.Overrule] does.
func (d Dispute) Readings() (ours, other string) { return readings[d].ours, readings[d].other }

// Overrule makes the state play one dispute the other way from now on.
func (s *State) Overrule(d Dispute) {
	s.overruled |= 1 << d
	if d == wallHidesFakeWall {
		level := *s.level
		level.Maze.blocks = maps.Clone(level.Maze.blocks)
		for key, b := range level.Maze.blocks {
			level.Maze.blocks[key] = block{b.walls &^ b.fakeWalls, b.fakeWalls}
		}
		s.level = &level
	}
	for _, detective := range [...]*detective{&s.sherlock, &s.watson} {
		detective.movesWithoutEXP = !s.follows(restsWithoutEXP)
		detective.bag.keepsOrder = !s.follows(takingSwaps)
	}
}

// follows reports whether a dispute is played Latch's way, which its name describes.
func (s *scene) follows(d Dispute) bool { return s.overruled&(1<<d) == 0 }
