package compare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/games/pursuit/assignment"
)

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
	if rules := d.moveRules(); rules != nil {
		return rules
	}
	switch d.field.part {
	case endsEarly:
		if d.after.Stopped() { // they leave out only the last turn
			return []rule{stopRule(d.after.Level().Stop), cutRule}
		}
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
		if d.losesRobot() {
			return []rule{meetingRule}
		}
		return []rule{birthRule}
	case kind:
		return []rule{kindRule}
	case distance:
		return []rule{distanceRule}
	case position:
		return d.withStart(d.field.who, d.positionRules(d.field.who))
	case bag:
		return d.bagRules(d.field.who)
	}
	return d.withStart(d.field.who, d.statRules(d.field.who))
}

// remoteRules returns more rules that could make this difference. They are suspected only if another test points to them.
func (d *Difference) remoteRules() (rules []rule) {
	if d.before == nil {
		return nil
	}
	if d.after.Stopped() {
		rules = append(rules, stopRule(d.after.Level().Stop))
	}
	if !d.hasTurn() {
		rules = append(rules, startRule)
	}
	f := d.field
	if !d.hasTurn() || !slices.Contains([]part{position, hp, exp, bag}, f.part) || !d.before.Has(f.who) {
		return rules
	}
	met := 0
	if f.who.IsDetective() {
		met = len(d.robotsMet(f.who))
	}
	suspect := func(r rule, possible bool) {
		if possible {
			rules = append(rules, r)
		}
	}
	stays := f.part == position && f.theirs == d.before.At(f.who).String()
	suspect(orderRule, stays || f.part != position && met == 0)
	suspect(meetingRule, met > 1 || f.part == position && met > 0)
	suspect(roundRule, f.excess() != 0 && max(f.excess(), -f.excess()) <= 1+met)
	suspect(bagSizeRule, met > 0 && d.mayBeFull(f.who))
	suspect(prizeRule, met > 0 && f.part != position && !d.mayBeFull(f.who)) // another item may have been won, and used at once
	return rules
}

// mayBeFull reports whether a detective starts the turn with as many items as either bag holds.
func (d *Difference) mayBeFull(who pursuit.Who) bool {
	return len(d.before.Bag(who)) >= min(pursuit.BagSize(pursuit.Sherlock), pursuit.BagSize(pursuit.Watson))
}

// moveRules returns the rules at fault if a trace has somebody on the wrong cell, or else nil.
// The move is the first part of a turn, so it accounts for what else differs, even in an earlier line.
func (d *Difference) moveRules() (rules []rule) {
	if d.format != assignment.Trace || d.field.part == round || d.field.part == turn || d.losesRobot() {
		return nil
	}
	for _, f := range d.fields {
		if f.part != position || !d.before.Has(f.who) {
			continue
		}
		var to pursuit.Cell
		fmt.Sscanf(f.theirs, "(%d,%d)", &to.Row, &to.Column) // if it is no cell, the move is at fault anyway
		switch mover := d.before.Due(); {
		case f.who == mover && to != d.before.At(mover) && d.before.Level().Maze.At(to) == pursuit.Wall:
			rules = append([]rule{wallRule}, d.positionRules(mover)...)
		case f.who == mover:
			rules = d.positionRules(mover)
		case f.who == pursuit.Sherlock && to == d.after.At(pursuit.Criminal) && d.turns > 1: // another mover may have led him there
		default:
			return d.withStart(f.who, d.positionRules(f.who))
		}
	}
	if rules == nil {
		return nil
	}
	return d.withStart(d.before.Due(), rules)
}

// losesRobot reports whether they have fewer movers than before the turn.
func (d *Difference) losesRobot() bool {
	return d.field.part == count && d.after.Movers()+d.field.excess() < d.before.Movers() && d.before.Robots() > 0
}

// withStart adds the rule for the starting values in the first turn, which is the first that shows them.
func (d *Difference) withStart(who pursuit.Who, rules []rule) []rule {
	switch {
	case d.turns != 1:
		return rules
	case who == pursuit.Criminal:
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
	case who >= pursuit.FirstRobot && d.before.Due().IsDetective(): // a robot that is met stays where it is
		if kind := d.before.Robot(who).Kind; slices.Contains(d.robotsMet(d.before.Due()), kind) {
			rules = append(rules, fights[pairing{d.before.Due(), kind}])
		}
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
	if held, _ := d.card(who); held && rules != nil {
		rules = append(rules, cards[who])
	}
	return rules
}

// card reports whether a detective starts the turn with a card of his own kind, and whether he can play it.
func (d *Difference) card(who pursuit.Who) (held, usable bool) {
	card, parity := pursuit.ExcemptionCard, standard.Sherlock.CardParity
	if who == pursuit.Watson {
		card, parity = pursuit.PassingCard, standard.Watson.CardParity
	}
	held = slices.Contains(d.before.Bag(who), card.String())
	return held, held && d.before.HP(who)%2 == parity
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
	theirs, _ := strconv.Atoi(d.field.theirs)
	if theirs > earlier || d.weUsedRemedy(who) {
		rules = slices.Insert(rules, 0, remedyRule)
		if !d.mayBeFull(who) && strings.Count(d.theirValue(who, bag), "Card") != strings.Count(shown(d.after, who, bag), "Card") {
			rules = slices.Insert(rules, 0, prizeRule) // one of the two has won a card in place of that item
		}
	}
	if d.mayBeFull(who) { // the item that he uses may be the one that did not fit
		rules = append(rules, bagSizeRule)
	}
	if _, usable := d.card(who); usable { // then the card decides the fight
		rules = slices.Insert(slices.DeleteFunc(rules, func(r rule) bool { return r == cards[who] }), 0, cards[who])
	}
	if theirs != earlier && d.field.offByOne() {
		rules = slices.Insert(rules, 0, roundRule)
	}
	if d.untouched(who) {
		rules = append(rules, meetingRule)
	}
	return rules
}

// untouched reports whether their turn leaves a detective's HP, EXP and bag as they were.
func (d *Difference) untouched(who pursuit.Who) bool {
	return !slices.ContainsFunc([]part{hp, exp, bag}, func(p part) bool { return !sameValue(d.theirValue(who, p), shown(d.before, who, p)) })
}

// theirValue returns a detective's HP, EXP or bag after their turn.
func (d *Difference) theirValue(who pursuit.Who, p part) string {
	if i := slices.IndexFunc(d.fields, func(f field) bool { return f.who == who && f.part == p }); i >= 0 {
		return d.fields[i].theirs
	}
	return shown(d.after, who, p)
}

// shown returns a detective's HP, EXP or bag, with the same values as in a trace.
func shown(s *pursuit.State, who pursuit.Who, p part) string {
	switch p {
	case hp:
		return strconv.Itoa(s.HP(who))
	case exp:
		return strconv.Itoa(s.EXP(who))
	}
	return fmt.Sprint(len(s.Bag(who)), s.Bag(who))
}

func (d *Difference) bagRules(who pursuit.Who) (rules []rule) {
	ours := d.after.Bag(who)
	_, list, _ := strings.Cut(d.field.theirs, ";")
	theirs := strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
	if !slices.Equal(ours, theirs) && slices.Equal(slices.Sorted(slices.Values(ours)), slices.Sorted(slices.Values(theirs))) {
		return []rule{bagOrderRule}
	}
	if max(len(ours), len(theirs)) >= pursuit.BagSize(pursuit.Sherlock) && len(ours) != len(theirs) {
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
	if d.weUsedRemedy(who) && remedies(theirs) > remedies(ours) {
		rules = slices.Insert(rules, 0, remedyRule)
	} else if d.weUsedRemedy(who) || remedies(theirs) < remedies(ours) {
		rules = append(rules, remedyRule)
	}
	if d.untouched(who) {
		rules = append(rules, meetingRule)
	}
	return rules
}
