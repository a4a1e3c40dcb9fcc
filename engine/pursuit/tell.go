package pursuit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/prose"
)

// maxTurnsToldInFull is the most turns that a command may take and still tell of
// every move. A longer one tells of births and meetings, and then sums up.
const maxTurnsToldInFull = 20

// tell records an event of the present round.
func (c *chase) tell(event func() string) {
	c.step.Tell(func() string { return fmt.Sprintf("round %d: %s", c.round, event()) })
}

// tellMove tells of the move that a mover is about to make.
func (c *chase) tellMove(who Who) {
	switch {
	case c.step.Detail < engine.Words:
	case c.turns < maxTurnsToldInFull:
		c.moveEvents = append(c.moveEvents, len(c.step.Events))
		c.tell(func() string { return c.describeMove(who) })
	case c.turns == maxTurnsToldInFull:
		for _, i := range slices.Backward(c.moveEvents) {
			if i < len(c.step.Events) { // a full list takes no more events
				c.step.Events = slices.Delete(c.step.Events, i, i+1)
			}
		}
	}
}

// tellMeeting tells of a meeting. Robots cling to a detective for the rest of a
// chase, so a long command only counts those that again change nothing.
func (c *chase) tellMeeting(m *meeting) {
	if c.step.Detail < engine.Words {
		return
	}
	pair := [2]Who{m.detective, m.robot}
	if c.turns >= maxTurnsToldInFull && m.idle() && c.idle[pair] {
		c.repeats++
		return
	}
	if c.idle == nil {
		c.idle = map[[2]Who]bool{}
	}
	c.idle[pair] = m.idle()
	c.tell(func() string { return c.describeMeeting(m) })
}

// sumUp ends the account of a command that took turns.
func (c *chase) sumUp() {
	if c.repeats > 0 {
		c.step.Tell(func() string { return prose.Count(c.repeats, "more meeting") + " of the same pairs changed nothing" })
	}
	if c.turns > maxTurnsToldInFull {
		c.step.Tell(func() string {
			return fmt.Sprintf("after %s: %s, %s, the criminal at %s",
				prose.Count(c.turns, "turn"), c.sherlock.standing(), c.watson.standing(), c.criminal.at)
		})
	}
	if c.Over() {
		c.step.Tell(c.Ending)
	}
}

func (d *detective) standing() string {
	return fmt.Sprintf("%s at %s (HP %d, EXP %d)", d.who.Title(), d.at, d.hp, d.exp)
}

// Ending says in a sentence why the chase is over, or is "" if it is not.
func (s *State) Ending() string {
	switch who, caught := s.Catcher(); {
	case caught:
		return fmt.Sprintf("%s caught the criminal at %s in round %d", who.Title(), s.criminal.at, s.round)
	case s.Stopped():
		return fmt.Sprintf("the criminal escaped in round %d, as Sherlock has HP %d and Watson HP %d (stop rule %s)",
			s.round, s.sherlock.hp, s.watson.hp, s.level.Stop)
	case s.Over():
		return "the criminal escaped after " + prose.Count(s.round, "round")
	}
	return ""
}

// title names a mover, and a robot's kind too.
func (s *State) title(who Who) string {
	if who >= FirstRobot {
		return fmt.Sprintf("%s (%s)", who, s.Robot(who).Kind)
	}
	return who.Title()
}

// describeMove describes the move that a mover is about to make.
func (s *State) describeMove(who Who) string {
	from := s.At(who)
	to, goes := s.Next(who)
	why := "there is no open cell to go to"
	switch {
	case goes && to != from:
		return fmt.Sprintf("%s goes from %s to %s", s.title(who), from, to)
	case who.IsDetective():
		why = s.obstacle(s.detective(who))
	case goes:
		why = "that is the cell which the criminal last left"
	case who >= FirstRobot && s.Robot(who).Kind == RobotC && s.criminal.moves == 0:
		why = "the criminal has not moved yet"
	}
	return fmt.Sprintf("%s stays at %s: %s", s.title(who), from, why)
}

// describeSteer describes a steered detective's next turn.
func (s *State) describeSteer(d *detective) string {
	if to, goes := s.Next(d.who); goes {
		return fmt.Sprintf("%s will go %s, to %s", d.who.Title(), d.steered, to)
	}
	return fmt.Sprintf("as things stand %s will stay at %s: %s", d.who.Title(), d.at, s.obstacle(d))
}

// obstacle says why a detective would stay where he is.
func (s *State) obstacle(d *detective) string {
	way, tries := d.heading()
	switch {
	case int(d.who) >= s.level.Movers:
		return "he does not fit among " + prose.Count(s.level.Movers, "mover")
	case d.hp == 0:
		return "he has no HP"
	case d.exp == 0:
		return "he has no EXP"
	case !tries:
		return "he has no rule"
	}
	switch to, maze := d.at.plus(way.offset()), &s.level.Maze; {
	case !maze.Contains(to):
		return fmt.Sprintf("%s leads off the map", way)
	case maze.At(to) == Wall:
		return fmt.Sprintf("%s leads into the wall at %s", way, to)
	default:
		return fmt.Sprintf("the fake wall at %s needs more than %d EXP, and he has %d", to, Threshold(to), d.exp)
	}
}

func (s *State) describeBirth(who Who) string {
	r := s.robots[who-FirstRobot]
	return fmt.Sprintf("%s appears at %s, carrying %s", s.title(who), r.At, r.prize)
}

// String returns "a MagicBook" or "a PassingCard for RobotS".
func (p prize) String() string {
	switch {
	case p.labelled:
		return "a PassingCard for Robot" + p.label.String()
	case p.item == EnergyDrink || p.item == ExcemptionCard:
		return "an " + p.item.String()
	}
	return "a " + p.item.String()
}

func (s *State) describeSwap(first, second gift) string {
	return fmt.Sprintf("the detectives meet at %s; Sherlock hands over %s, and Watson %s", s.sherlock.at, first, second)
}

// String returns "2 PassingCards".
func (g gift) String() string {
	text := prose.Count(g.given, g.card.String())
	if g.lost > 0 {
		text += fmt.Sprintf(" (%d lost to a full bag)", g.lost)
	}
	return text
}

// describeMeeting tells a meeting, phase by phase.
func (s *State) describeMeeting(m *meeting) string {
	r := s.robots[m.robot-FirstRobot]
	var parts []string
	if m.played {
		parts = append(parts, "plays "+m.card.String()+describeChange(m.start, m.paid))
	}
	switch m.result {
	case noFight:
		parts = append(parts, "has no fight")
	case won:
		parts = append(parts, "wins")
	case capture:
		parts = append(parts, "wins", "is led to the criminal")
	case eluded:
		parts = append(parts, "has too little EXP to follow it to the criminal")
	case lost:
		if m.played {
			parts = append(parts, "loses unharmed")
		} else {
			parts = append(parts, "loses"+describeChange(m.paid, m.fought))
		}
	}
	if m.kept {
		parts = append(parts, "gets "+r.prize.String())
	} else if m.rewarded {
		parts = append(parts, "has no room for "+r.prize.String())
	}
	if m.recovered {
		parts = append(parts, "uses "+m.remedy.String()+describeChange(m.fought, m.end))
	}
	return fmt.Sprintf("%s meets %s at %s; he %s", m.detective.Title(), s.title(m.robot), m.at, prose.And(parts))
}

// describeChange returns " (HP 72 → 108)", or "" if nothing changed.
func describeChange(from, to stats) string {
	var parts []string
	if from.hp != to.hp {
		parts = append(parts, fmt.Sprintf("HP %d → %d", from.hp, to.hp))
	}
	if from.exp != to.exp {
		parts = append(parts, fmt.Sprintf("EXP %d → %d", from.exp, to.exp))
	}
	if parts == nil {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}
