// Package dispute lists the cases that the pursuit's assignment leaves open, and on which students' programs differ.
//
// The engine can play each of them the other way, so that latch pursuit --against can see if that explains a
// difference. They are listed here, and not in the engine, because they are no part of its public API.
package dispute

// A Rule is one disputed case.
type Rule uint8

// The disputed rules. Each name says how Latch plays the case.
const (
	RestsWithoutEXP Rule = iota
	MeetsWithoutMoving
	CatchEndsMeetings
	NoBirthAtTheEnd
	CardAlwaysSpent
	RecoversWithoutFight
	ItemWhenEluded
	NoItemOnCapture
	TakingSwaps
	WallHidesFakeWall
	FullBagLosesCards
)

// readings has, for each rule, how Latch plays it and how others do.
var readings = [...]struct{ ours, other string }{
	RestsWithoutEXP:      {"a detective with EXP 0 does not move", "he moves as long as he has HP"},
	MeetsWithoutMoving:   {"a mover who stays on its cell still meets the others there", "only a move leads to a meeting"},
	CatchEndsMeetings:    {"a detective who finds the criminal meets nobody else there", "he still meets the others on that cell"},
	NoBirthAtTheEnd:      {"no robot is born on the turn that stops the chase", "the robot is still born"},
	CardAlwaysSpent:      {"a card is spent even on a fight that he would not lose", "he spends a card only to avoid a loss"},
	RecoversWithoutFight: {"Watson may use an item after meeting an S robot", "he uses none, as there was no fight"},
	ItemWhenEluded:       {"Sherlock gets an item when he loses to a C robot", "he gets nothing"},
	NoItemOnCapture:      {"Sherlock gets no item when he beats a C robot", "he gets its item"},
	TakingSwaps:          {"an item that is taken out first swaps places with the front one", "the other items keep their order"},
	WallHidesFakeWall:    {"a cell that is listed as both kinds of wall is a wall", "it is a fake wall"},
	FullBagLosesCards:    {"cards that do not fit the bag are lost in a swap", "the giver keeps them"},
}

// All returns the disputed rules. The stop rule is not among them, as a level sets it.
func All() []Rule {
	all := make([]Rule, len(readings))
	for i := range all {
		all[i] = Rule(i)
	}
	return all
}

// Readings says in a clause how Latch plays the case, and in another how it is played after an [Overrule].
func (r Rule) Readings() (ours, other string) { return readings[r].ours, readings[r].other }

// Overrule is a command that makes a chase play one rule the other way from then on. No script can give it.
type Overrule struct{ Rule }

func (o Overrule) String() string { return "overrule: " + readings[o.Rule].other }
