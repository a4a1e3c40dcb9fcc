package pursuit

// meetOthers plays the meetings of a detective's turn, in the movers' order. The criminal
// is first in that order and ends the chase, so a detective who finds him meets nobody else.
func (c *chase) meetOthers(d *detective) {
	if d.at == c.criminal.at && c.book.CatchEndsMeetings {
		return
	}
	if c.sherlock.at == c.watson.at && int(Watson) < c.Movers() {
		if c.swap(); !c.book.MeetsAll {
			return
		}
	}
	for i := range c.robots {
		if c.robots[i].At == d.at && (c.meet(d, FirstRobot+Who(i)) || !c.book.MeetsAll) {
			return
		}
	}
}

// meetDetectives plays the meetings of a robot's turn.
func (c *chase) meetDetectives(who Who) {
	for _, d := range [...]*detective{&c.sherlock, &c.watson} {
		if d.at == c.At(who) && (c.meet(d, who) || !c.book.MeetsAll) {
			return
		}
	}
}

// swap has the detectives trade the cards that only the other can use, if both have some.
func (c *chase) swap() {
	sherlock, watson := &c.sherlock.bag, &c.watson.bag
	his, theirs := sherlock.has(PassingCard), watson.has(ExcemptionCard)
	if c.book.Swaps && (his && theirs || !c.book.SwapNeedsBoth && (his || theirs)) {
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
	for from.has(card) && (to.count < to.size || c.book.FullBagLosesCards) {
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
	f := &d.own.Fights[kind]
	hasHP, hasEXP := d.hp >= f.HP, d.exp >= f.EXP
	wins := hasHP && hasEXP || f.Either && (hasHP || hasEXP)
	switch leads := d.who == Sherlock && kind == RobotC; {
	case f.None:
		return noFight, d.stats
	case leads && wins:
		return capture, d.stats
	case leads:
		return eluded, d.stats
	case wins:
		return won, d.stats
	}
	return lost, d.scaled(f.HPLeft, f.EXPLeft)
}

// canPlay reports whether an item is his own kind of card, and usable now.
func (d *detective) canPlay(item Item) bool {
	card := PassingCard
	if d.who == Sherlock {
		card = ExcemptionCard
	}
	return item == card && d.own.PlaysCards && d.hp%2 == d.own.CardParity
}

// needs reports whether an item is a remedy that is usable now.
func (d *detective) needs(item Item) bool {
	lowHP, lowEXP := d.hp <= d.book.FirstAidHP, d.exp <= d.book.FirstAidEXP
	return item == MagicBook && d.exp <= d.book.MagicBookEXP || item == EnergyDrink && d.hp <= d.book.EnergyDrinkHP ||
		item == FirstAid && (lowHP && lowEXP || d.book.FirstAidAtEither && (lowHP || lowEXP))
}

// after returns his stats after he has used a remedy.
func (d *detective) after(remedy Item) stats {
	switch remedy {
	case MagicBook:
		return d.scaled(100, d.book.MagicBook)
	case EnergyDrink:
		return d.scaled(d.book.EnergyDrink, 100)
	}
	return d.scaled(d.book.FirstAid, 100)
}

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

	if unaided, _ := d.fight(r.Kind); unaided == lost || c.book.CardAlwaysSpent {
		m.card, m.played = d.bag.take(d.canPlay)
	}
	switch {
	case m.card.item != PassingCard:
	case !m.card.labelled:
		d.exp = max(0, d.exp-c.book.AllFee)
	case m.card.label == r.Kind:
		d.exp = max(0, d.exp-c.book.MatchingFee)
	default:
		d.exp = max(0, d.exp-c.book.PassingFee)
	}
	m.paid = d.stats

	var hurt stats
	m.result, hurt = d.fight(r.Kind)
	if m.result == lost && m.played && m.card.item == PassingCard {
		m.result = won
	}
	switch {
	case m.result == capture:
		d.at, m.rewarded = c.criminal.at, c.book.ItemOnCapture
	case m.result == eluded:
		m.rewarded = c.book.ItemWhenEluded
	case m.result == won:
		m.rewarded = true
	case m.result == lost && !m.played:
		d.stats = hurt
	}
	if !c.book.PrizeByBirthplace {
		r.prize = prizeAt(r.At, c.book)
	}
	if m.rewarded {
		m.kept = d.bag.add(r.prize)
	}
	m.fought = d.stats

	if m.result != noFight || c.book.RecoversWithoutFight {
		for range c.book.RemediesPerMeeting {
			if remedy, found := d.bag.take(d.needs); found {
				m.remedy, m.recovered, d.stats = remedy, true, d.after(remedy.item)
			}
		}
	}
	m.end = d.stats

	c.tellMeeting(&m)
	return m.result == capture
}
