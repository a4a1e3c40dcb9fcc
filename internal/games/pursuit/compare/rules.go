package compare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/games/pursuit/assignment"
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
	meetingRule = rule{"who meets whom", "After a turn, the mover meets each other mover on its cell. Nothing else changes HP, EXP or a bag."}
	hiddenRule  = rule{"an earlier turn, which this output does not show",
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

// rules returns the rules that decide the field in this turn, the likeliest to be at fault first. There is at least one.
func (d *Difference) rules() []rule {
	switch f := d.field; {
	case f.part == empty:
		return []rule{emptyRule}
	case f.part == cutShort:
		return []rule{cutRule}
	case f.part == layout, f.part == extraLines, f.part == index:
		return []rule{layoutRule}
	case f.part == setting:
		return []rule{configRule}
	case f.part == capacity, f.part == movingRule:
		return []rule{startRule}
	case d.format == assignment.Settings:
		return []rule{layoutRule}
	case d.format == assignment.Plain:
		return []rule{hiddenRule}
	}
	switch d.field.part {
	case endsEarly:
		return []rule{cutRule, stopRule(d.after.Level().Stop)}
	case endsLate:
		return []rule{stopRule(d.after.Level().Stop)}
	case result:
		return []rule{resultRule}
	case round, turn:
		if d.format == assignment.Verbose { // a robot more or less shows only as a line more or less
			return []rule{birthRule, orderRule}
		}
		return []rule{orderRule}
	case count:
		return []rule{birthRule}
	case kind:
		return []rule{kindRule}
	case distance:
		return []rule{distanceRule}
	case position:
		return d.withStart(d.positionRules(d.field.who))
	case bag:
		return d.bagRules(d.field.who)
	}
	return d.withStart(d.statRules(d.field.who))
}

// withStart adds the rule for the starting values in the first turn, which is the first that shows them.
func (d *Difference) withStart(rules []rule) []rule {
	switch {
	case d.turns != 1:
		return rules
	case d.field.who == pursuit.Criminal:
		return append(rules, startRule)
	}
	return []rule{startRule}
}

func (d *Difference) positionRules(who pursuit.Who) (rules []rule) {
	moves := who == d.before.Due()
	switch {
	case !d.before.Has(who):
		return []rule{birthRule}
	case moves && who == pursuit.Criminal:
		rules = append(rules, criminalMove)
	case moves && who.IsDetective():
		rules = append(rules, detectiveMove)
		if d.facesFakeWall(who) {
			rules = slices.Insert(rules, 0, fakeWallRule)
		}
		if d.format == assignment.Verbose && d.before.Robots() > 0 {
			rules = append(rules, unseenRule)
		}
	case moves:
		rules = append(rules, robotMoves[d.before.Robot(who).Kind])
	}
	if who == pursuit.Sherlock && slices.Contains(d.robotsMet(who), pursuit.RobotC) {
		rules = slices.Insert(rules, 0, fights[pairing{who, pursuit.RobotC}])
	}
	switch {
	case d.format == assignment.Verbose && !moves:
		return append(rules, orderRule, birthRule)
	case rules == nil:
		return []rule{orderRule}
	}
	return rules
}

// facesFakeWall reports whether a detective is about to walk into a fake wall.
func (d *Difference) facesFakeWall(who pursuit.Who) bool {
	way, tries := d.before.Heading(who)
	to := d.before.At(who)
	switch way {
	case pursuit.Up:
		to.Row--
	case pursuit.Down:
		to.Row++
	case pursuit.Left:
		to.Column--
	case pursuit.Right:
		to.Column++
	}
	return tries && d.before.Level().Maze.At(to) == pursuit.FakeWall
}

// robotsMet returns the kinds of the robots that a detective shares a cell with after the move, if it was his or theirs.
func (d *Difference) robotsMet(detective pursuit.Who) (kinds []pursuit.RobotKind) {
	mover := d.before.Due()
	arrived := func(who pursuit.Who) pursuit.Cell { // before a C robot can lead Sherlock away
		if to, goes := d.before.Next(who); goes && who == mover {
			return to
		}
		return d.before.At(who)
	}
	for robot := pursuit.FirstRobot; d.before.Has(robot); robot++ {
		if (mover == robot || mover == detective) && arrived(robot) == arrived(detective) {
			kinds = append(kinds, d.before.Robot(robot).Kind)
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// fightRules returns the rules for a detective's fights in this turn, and for his card if he has one.
func (d *Difference) fightRules(who pursuit.Who) (rules []rule) {
	for _, robot := range d.robotsMet(who) {
		rules = append(rules, fights[pairing{who, robot}])
	}
	card := pursuit.ExcemptionCard
	if who == pursuit.Watson {
		card = pursuit.PassingCard
	}
	if rules != nil && slices.Contains(d.before.Bag(who), card.String()) {
		rules = append(rules, cards[who])
	}
	return rules
}

// weUsedRemedy reports whether our chase has a detective use an item on himself in this turn.
func (d *Difference) weUsedRemedy(who pursuit.Who) bool {
	return d.after.HP(who) > d.before.HP(who) || d.after.EXP(who) > d.before.EXP(who) ||
		remedies(d.after.Bag(who)) < remedies(d.before.Bag(who))
}

// remedies counts the items that are no cards.
func remedies(items []string) (n int) {
	for _, item := range items {
		if !strings.HasSuffix(item, "Card") {
			n++
		}
	}
	return n
}

// statRules returns the rules that decide a detective's HP or EXP.
func (d *Difference) statRules(who pursuit.Who) []rule {
	rules := d.fightRules(who)
	if rules == nil {
		return []rule{meetingRule}
	}
	earlier := d.before.HP(who)
	if d.field.part == exp {
		earlier = d.before.EXP(who)
	}
	if theirs, _ := strconv.Atoi(d.field.theirs); theirs > earlier || d.weUsedRemedy(who) {
		return slices.Insert(rules, 0, remedyRule)
	}
	return rules
}

func (d *Difference) bagRules(who pursuit.Who) (rules []rule) {
	ours := d.after.Bag(who)
	_, list, _ := strings.Cut(d.field.theirs, ";")
	theirs := strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
	if !slices.Equal(ours, theirs) && slices.Equal(slices.Sorted(slices.Values(ours)), slices.Sorted(slices.Values(theirs))) {
		return []rule{bagOrderRule}
	}
	if max(len(ours), len(theirs)) >= pursuit.BagSize(who) && len(ours) != len(theirs) {
		rules = append(rules, bagSizeRule)
	}
	if d.before.Due().IsDetective() && d.after.At(pursuit.Sherlock) == d.after.At(pursuit.Watson) {
		rules = append(rules, swapRule)
	}
	fightRules := d.fightRules(who)
	if fightRules == nil {
		return append(rules, meetingRule)
	}
	if len(ours) == len(theirs) {
		rules = append(rules, prizeRule)
	}
	rules = append(rules, fightRules...)
	if d.weUsedRemedy(who) || remedies(theirs) < remedies(ours) {
		rules = append(rules, remedyRule)
	}
	return rules
}
