package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/rulebook"
)

type book = rulebook.Book

// A reading is the rules with one change: a mistake, or another answer to a question that the assignment leaves open.
type reading struct {
	rule   rule
	text   string // what happens by this reading; no two have the same
	flag   string // how a teacher chooses it, or "" if it is a mistake
	change func(*Check)
}

func (c Check) book() *book { return cmp.Or(c.Book, standard) }

var standard = rulebook.Standard()

// with returns the check with one reading changed.
func (c Check) with(r reading) Check {
	c.Book = new(*c.book())
	r.change(&c)
	return c
}

// A dispute is a case that the assignment leaves open. Its name is that of the reading which is not Latch's.
type dispute struct {
	name        string
	rule        rule
	choice      func(*book) *bool
	ours, other string
}

func disputes() []dispute {
	sherlockAndC := fights[pairing{pursuit.Sherlock, pursuit.RobotC}]
	return []dispute{
		{"watson-moves-at-exp-0", detectiveMove, func(b *book) *bool { return &b.Watson.NeedsEXP },
			"Watson stays at EXP 0", "Watson moves at EXP 0"},
		{"meet-on-moves-only", meetingRule, func(b *book) *bool { return &b.MeetsWithoutMoving },
			"a mover who stays on its cell still meets the others there", "only a move leads to a meeting"},
		{"meet-after-catch", meetingRule, func(b *book) *bool { return &b.CatchEndsMeetings },
			"a detective who finds the criminal meets nobody else", "a detective who finds the criminal still meets the others there"},
		{"birth-at-end", birthRule, func(b *book) *bool { return &b.BirthAtTheEnd },
			"no robot is born on the turn that stops the chase", "a robot is still born on the turn that stops the chase"},
		{"card-on-loss-only", meetingRule, func(b *book) *bool { return &b.CardAlwaysSpent },
			"a card is spent even on a fight that would not be lost", "a card is spent only to avoid a loss"},
		{"no-item-without-fight", remedyRule, func(b *book) *bool { return &b.RecoversWithoutFight },
			"Watson may use an item after meeting an S robot", "Watson uses no item after meeting an S robot"},
		{"no-item-from-c", sherlockAndC, func(b *book) *bool { return &b.ItemWhenEluded },
			"Sherlock gets an item when he loses to a C robot", "Sherlock gets no item when he loses to a C robot"},
		{"item-on-capture", sherlockAndC, func(b *book) *bool { return &b.ItemOnCapture },
			"Sherlock gets no item when he beats a C robot", "Sherlock gets an item when he beats a C robot"},
		{"bag-keeps-order", bagOrderRule, func(b *book) *bool { return &b.TakingSwaps },
			"an item that is taken out first swaps places with the front one", "taking an item keeps the order of the others"},
		{"fake-wall-wins", wallRule, func(b *book) *bool { return &b.WallHidesFakeWall },
			"a cell that is listed as both kinds of wall is a wall", "a cell that is listed as both kinds of wall is a fake wall"},
		{"giver-keeps-cards", swapRule, func(b *book) *bool { return &b.FullBagLosesCards },
			"cards that do not fit the bag are lost in a swap", "the giver keeps the cards that do not fit the bag in a swap"},
	}
}

// Disputes returns the names of the readings that a teacher may choose.
func Disputes() (names []string) {
	for _, d := range disputes() {
		names = append(names, d.name)
	}
	return names
}

// Choose makes the check play a disputed rule by the reading of that name.
func (c *Check) Choose(name string) error {
	i := slices.Index(Disputes(), strings.ToLower(name))
	if i < 0 {
		return fmt.Errorf("it must be %s", prose.Or(Disputes()))
	}
	choice := disputes()[i].choice
	c.Book = new(*c.book())
	*choice(c.Book) = !*choice(standard)
	return nil
}

// otherReadings returns every reading that differs from the check's own in one point, the disputed ones first.
func (c Check) otherReadings() (all []reading) {
	for i := range pursuit.StopRules() {
		if stop := pursuit.StopRule(i); stop != c.Stop {
			text := "the detectives give up when " + givingUp[stop]
			all = append(all, reading{stopRule(c.Stop), text, "--stop " + stop.String(), func(c *Check) { c.Stop = stop }})
		}
	}
	for _, d := range disputes() {
		now := *d.choice(c.book())
		r := reading{d.rule, d.other, "--reading " + d.name, func(c *Check) { *d.choice(c.Book) = !now }}
		if now != *d.choice(standard) {
			r.text, r.flag = d.ours, "no "+r.flag
		}
		all = append(all, r)
	}
	return append(all, mistakes(c.Stop)...)
}
