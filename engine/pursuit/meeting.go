package pursuit

import "github.com/latch/latch/internal/base/dispute"

// meetOthers plays the meetings of a detective's turn, in the movers' order. The criminal
// is first in that order and ends the chase, so a detective who finds him meets nobody else.
func (c *chase) meetOthers(d *detective) {
	if d.at == c.criminal.at && c.follows(dispute.CatchEndsMeetings) {
		return
	}
	if c.sherlock.at == c.watson.at && int(Watson) < c.Movers() {
		c.swap()
	}
	for i := range c.robots {
		if c.robots[i].At == d.at && c.meet(d, FirstRobot+Who(i)) {
			return
		}
	}
}

// meetDetectives plays the meetings of a robot's turn.
func (c *chase) meetDetectives(who Who) {
	for _, d := range [...]*detective{&c.sherlock, &c.watson} {
		if d.at == c.At(who) && c.meet(d, who) {
			return
		}
	}
}

// swap has the detectives trade the cards that only the other can use, if both have some.
func (c *chase) swap() {
	sherlock, watson := &c.sherlock.bag, &c.watson.bag
	if sherlock.has(PassingCard) && watson.has(ExcemptionCard) {
		first := c.hand(PassingCard, sherlock, watson)
		second := c.hand(ExcemptionCard, watson, sherlock)
		c.tell(func() string { return c.describeSwap(first, second) })
	}
}

// A gift is the cards that one detective handed to the other.
type gift struct {
	card        Item
	given, lost int
}

func (c *chase) hand(card Item, from, to *bag) gift {
	g := gift{card: card}
	for from.has(card) && (to.count < to.size || c.follows(dispute.FullBagLosesCards)) {
		p, _ := from.take(card.is)
		g.given++
		if !to.add(p) {
			g.lost++
		}
	}
	return g
}

// A result is how a fight went for the detective.
type result int8

const (
	noFight result = iota
	won            // he gets the robot's item
	lost           // he takes damage
	capture        // Sherlock has made a C robot lead him to the criminal
	eluded         // he has not, but he gets its item
)

// fight returns the result of a detective's fight with a kind of robot, and how he would come out of a loss.
func (d *detective) fight(kind RobotKind) (result, stats) {
	winIf := func(wins bool) result {
		if wins {
			return won
		}
		return lost
	}
	type pair struct {
		Who
		RobotKind
	}
	switch (pair{d.who, kind}) {
	case pair{Sherlock, RobotS}:
		return winIf(d.exp > 400), d.scaled(100, 90)
	case pair{Sherlock, RobotSW}:
		return winIf(d.exp > 300 && d.hp > 335), d.scaled(85, 85)
	case pair{Sherlock, RobotC}:
		if d.exp > 500 {
			return capture, d.stats
		}
		return eluded, d.stats
	case pair{Watson, RobotS}:
		return noFight, d.stats
	case pair{Watson, RobotW}:
		return winIf(d.hp > 350), d.scaled(95, 100)
	case pair{Watson, RobotSW}:
		return winIf(d.exp > 600 && d.hp > 165), d.scaled(85, 85)
	}
	return won, d.stats
}

// canPlay reports whether an item is his own kind of card, and usable now.
func (d *detective) canPlay(item Item) bool {
	if d.who == Sherlock {
		return item == ExcemptionCard && d.hp%2 == 1
	}
	return item == PassingCard && d.hp%2 == 0
}

// needs reports whether an item is a remedy that is usable now.
func (v stats) needs(item Item) bool {
	lowHP, lowEXP := v.hp <= 100, v.exp <= 350
	return item == MagicBook && lowEXP || item == EnergyDrink && lowHP || item == FirstAid && (lowHP || lowEXP)
}

// after returns the stats after a remedy is used.
func (v stats) after(remedy Item) stats {
	switch remedy {
	case MagicBook:
		return v.scaled(100, 125)
	case EnergyDrink:
		return v.scaled(120, 100)
	}
	return v.scaled(150, 100)
}

// passingFee is the EXP that a PassingCard costs against a robot that is not on its label.
const passingFee = 50

// A meeting is what happened between a detective and a robot.
type meeting struct {
	detective, robot       Who
	at                     Cell
	result                 result
	card, remedy           prize
	played, rewarded, kept bool
	recovered              bool
	// His stats at the start, and after each of the three phases.
	start, paid, fought, end stats
}

// idle reports whether the meeting changed nothing.
func (m *meeting) idle() bool {
	return !m.played && !m.kept && !m.recovered && m.start == m.end && m.result != capture
}

// meet takes a detective and a robot through the card, the fight and the
// recovery. It reports whether that has put him on the criminal's cell.
func (c *chase) meet(d *detective, who Who) bool {
	r := &c.robots[who-FirstRobot]
	m := meeting{detective: d.who, robot: who, at: d.at, start: d.stats}

	if unaided, _ := d.fight(r.Kind); unaided == lost || c.follows(dispute.CardAlwaysSpent) {
		m.card, m.played = d.bag.take(d.canPlay)
	}
	if m.card.labelled && m.card.label != r.Kind {
		d.exp = max(0, d.exp-passingFee)
	}
	m.paid = d.stats

	var hurt stats
	m.result, hurt = d.fight(r.Kind)
	if m.result == lost && m.played && m.card.item == PassingCard {
		m.result = won
	}
	switch {
	case m.result == capture:
		d.at, m.rewarded = c.criminal.at, !c.follows(dispute.NoItemOnCapture)
	case m.result == eluded:
		m.rewarded = c.follows(dispute.ItemWhenEluded)
	case m.result == won:
		m.rewarded = true
	case m.result == lost && !m.played:
		d.stats = hurt
	}
	if m.rewarded {
		m.kept = d.bag.add(r.prize)
	}
	m.fought = d.stats

	if m.result != noFight || c.follows(dispute.RecoversWithoutFight) {
		m.remedy, m.recovered = d.bag.take(d.needs)
	}
	if m.recovered {
		d.stats = d.after(m.remedy.item)
	}
	m.end = d.stats

	c.tellMeeting(&m)
	return m.result == capture
}
