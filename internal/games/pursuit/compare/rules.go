package compare

import (
	"fmt"

	"github.com/latch/latch/engine/pursuit"
)

// A rule is one thing that a program can get wrong. The rules themselves are in
// engine/pursuit; these are the words for them, as in docs/pursuit.md.
type rule struct {
	name string // failures are grouped by it
	text string
}

var (
	layoutRule = rule{"the layout of the output", "Each line must be written exactly as shown, with nothing printed in between."}
	cutRule    = rule{"an output that breaks off", "No chase can stop here, so their program may have crashed or run out of time."}
	emptyRule  = rule{"an empty output", "Their program printed nothing. It may have crashed, or written to another file."}
	roundRule  = rule{"percentages", "A percentage of HP or EXP is rounded up, and then held to 500 or to 900."}
	wallRule   = rule{"walls", "Nobody enters a wall or leaves the grid."}
	startRule  = rule{"reading the configuration", "Values come from the configuration file. HP is then held to 0–500, and EXP to 0–900."}
	configRule = rule{"the configuration string", "It shows each value as the file gives it, with every listed cell, and in a fixed order."}
	orderRule  = rule{"the order of turns",
		"In each round the criminal (turn 0), Sherlock (1), Watson (2) and then the robots by birth take a turn. Only that mover moves."}
	birthRule = rule{"a robot's birth", "After every third move of the criminal's, a robot appears on the cell that he left, " +
		"if there is room among the movers. It moves in that same round."}
	kindRule = rule{"a new robot's type", "The first robot is C. A later one is S if Sherlock is nearer to its cell, " +
		"W if Watson is, and SW if neither is."}
	distanceRule = rule{"a robot's dist", "It is the Manhattan distance to Sherlock for S, to Watson for W, and the sum of both for SW. " +
		"For C it is empty."}
	resultRule  = rule{"the result", "A detective on the criminal's cell has caught him: Sherlock, if both are there. Otherwise he escapes."}
	meetingRule = rule{"who meets whom", "After a turn, the mover meets each other mover on its cell. " +
		"Nothing else changes HP, EXP or a bag, and no robot is ever removed."}
	hiddenRule = rule{"an earlier turn, which this output does not show",
		"This output shows only the end of the chase. Compare a --verbose or --trace output to find the turn."}
	unseenRule = rule{"HP or EXP, which this output does not show",
		"An earlier fight may have left him with other HP or EXP. Compare a --trace output to see that."}

	criminalMove = rule{"the criminal's move",
		"He goes to the neighbour with the greatest sum of distances to the detectives. Ties go to U, L, D, R, in that order."}
	detectiveMove = rule{"a detective's move", "He takes the next letter of his moving rule, and starts again after the last. " +
		"If that way is blocked he stays, and the letter is spent. At HP 0 or EXP 0 he stays, and spends no letter."}
	fakeWallRule = rule{"fake walls", "Only Watson is held up: he needs more EXP than (257 × row + 139 × column + 89) mod 900 + 1."}
	robotMoves   = map[pursuit.RobotKind]rule{
		pursuit.RobotC: {"a C robot's move", "It goes to the cell that the criminal last left."},
		pursuit.RobotS: {"an S robot's move", "It goes to the neighbour nearest to Sherlock. Ties go to U, R, D, L, in that order."},
		pursuit.RobotW: {"a W robot's move", "It goes to the neighbour nearest to Watson. Ties go to U, R, D, L, in that order."},
		pursuit.RobotSW: {"an SW robot's move", "It jumps, over anything, to the cell exactly 2 away that has the least sum of " +
			"distances to the detectives. Ties go clockwise from straight up."},
	}

	fights = map[pairing]rule{
		{pursuit.Sherlock, pursuit.RobotS}: {"Sherlock's fight with an S robot",
			"With EXP > 400 he wins its item. Otherwise his EXP is multiplied by 0.90 and rounded up."},
		{pursuit.Sherlock, pursuit.RobotW}: {"Sherlock's fight with a W robot", "He always wins its item."},
		{pursuit.Sherlock, pursuit.RobotSW}: {"Sherlock's fight with an SW robot",
			"With EXP > 300 and HP > 335 he wins its item. Otherwise both are multiplied by 0.85 and rounded up."},
		{pursuit.Sherlock, pursuit.RobotC}: {"Sherlock's fight with a C robot",
			"With EXP > 500 he is put on the criminal's cell. Otherwise he gets its item."},
		{pursuit.Watson, pursuit.RobotS}: {"Watson's meeting with an S robot", "They do not fight."},
		{pursuit.Watson, pursuit.RobotW}: {"Watson's fight with a W robot",
			"With HP > 350 he wins its item. Otherwise his HP is multiplied by 0.95 and rounded up."},
		{pursuit.Watson, pursuit.RobotSW}: {"Watson's fight with an SW robot",
			"With EXP > 600 and HP > 165 he wins its item. Otherwise both are multiplied by 0.85 and rounded up."},
		{pursuit.Watson, pursuit.RobotC}: {"Watson's fight with a C robot", "He always wins its item."},
	}
	cards = map[pursuit.Who]rule{
		pursuit.Sherlock: {"Sherlock's ExcemptionCard", "If his HP is odd, he spends one before a fight, and takes no damage from it."},
		pursuit.Watson: {"Watson's PassingCard", "If his HP is even, he spends one before a fight, and wins it. " +
			"That costs 50 EXP, unless the card's label is all or this robot's type."},
	}
	remedyRule = rule{"using an item after a meeting", "He uses the first usable item, and rounds up: a MagicBook at EXP ≤ 350 " +
		"(EXP × 1.25), an EnergyDrink at HP ≤ 100 (HP × 1.20), or a FirstAid at either (HP × 1.50)."}
	prizeRule = rule{"which item a robot gives", "It depends on the digital root of row × column of the cell where it was born: " +
		"0–1 MagicBook, 2–3 EnergyDrink, 4–5 FirstAid, 6–7 ExcemptionCard, 8–9 PassingCard."}
	bagOrderRule = rule{"the order of a bag",
		"A new item goes to the front. An item that is taken out first swaps places with the front one."}
	bagSizeRule = rule{"a full bag", "Sherlock's bag holds 13 items and Watson's 15. An item that does not fit is lost."}
	swapRule    = rule{"the detectives' swap", "If each holds a card of the other's kind when they meet, Sherlock hands over " +
		"all his PassingCards, and then Watson all his ExcemptionCards, one at a time."}
)

// A pairing is who fights whom.
type pairing struct {
	detective pursuit.Who
	robot     pursuit.RobotKind
}

// givingUp says when each stop rule holds.
var givingUp = [...]string{
	pursuit.BothZero: "both have HP 0", pursuit.EitherZero: "either has HP 0", pursuit.EitherOne: "either has exactly HP 1",
}

func stopRule(stop pursuit.StopRule) rule {
	return rule{"when the chase stops", "It stops after NUM_STEPS rounds, or after any turn that leaves a detective on the criminal's " +
		fmt.Sprintf("cell. With --stop %s it also stops when %s. This is tested before the first turn too.", stop, givingUp[stop])}
}
