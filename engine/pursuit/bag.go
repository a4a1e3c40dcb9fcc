package pursuit

import (
	"slices"

	"github.com/latch/latch/internal/base/rulebook"
)

// An Item is something that a detective wins from a robot.
type Item int8

// The items.
const (
	MagicBook      Item = iota // EXP × 1.25, at EXP 350 or less
	EnergyDrink                // HP × 1.20, at HP 100 or less
	FirstAid                   // HP × 1.50, at either of those
	ExcemptionCard             // saves Sherlock from a fight's damage, at an odd HP
	PassingCard                // wins Watson a fight, at an even HP
)

// String returns the item's name, as the assignment spells it.
func (i Item) String() string {
	return [...]string{"MagicBook", "EnergyDrink", "FirstAid", "ExcemptionCard", "PassingCard"}[i]
}

// A prize is one particular item.
type prize struct {
	item Item
	// A PassingCard is free against the kind of robot on its label. With none it is free against all.
	labelled bool
	label    RobotKind
}

// prizeAt returns what a robot that is born on a cell gives.
func prizeAt(c Cell, book *rulebook.Book) prize {
	root := digitSum(int64(c.Row) * int64(c.Column))
	if !book.PrizeByProduct {
		root = digitSum(int64(c.Row + c.Column))
	}
	for root > 9 && book.RootRepeats {
		root = digitSum(root)
	}
	p := prize{item: min(Item(root/2), PassingCard)}
	labels := [...]RobotKind{RobotS, RobotC, RobotSW}
	if n := (book.LabelByRow*c.Row + book.LabelByColumn*c.Column) % 4; p.item == PassingCard && n < len(labels) {
		p.labelled, p.label = true, labels[n]
	}
	return p
}

func digitSum(n int64) (sum int64) {
	for ; n > 0; n /= 10 {
		sum += n % 10
	}
	return sum
}

// BagSize returns how many items a mover can carry.
func BagSize(who Who) int {
	switch who {
	case Sherlock:
		return standard.Sherlock.BagSize
	case Watson:
		return standard.Watson.BagSize
	}
	return 0
}

// A bag is a list of prizes, front first. It uses an array, so that an assignment copies it.
type bag struct {
	slots       [rulebook.LargestBag]prize
	count, size int
	book        *rulebook.Book
}

// add puts a prize at the front, and reports whether there was room.
func (b *bag) add(p prize) bool {
	if b.count == b.size {
		return false
	}
	at := 0
	if !b.book.AddsAtFront {
		at = b.count
	}
	b.count = len(slices.Insert(b.slots[:b.count], at, p))
	return true
}

func (b *bag) index(match func(Item) bool) int {
	return slices.IndexFunc(b.slots[:b.count], func(p prize) bool { return match(p.item) })
}

func (b *bag) has(item Item) bool { return b.index(item.is) >= 0 }

func (i Item) is(other Item) bool { return i == other }

// take removes the first match. The prize that was at the front takes its place.
func (b *bag) take(match func(Item) bool) (p prize, found bool) {
	i := b.index(match)
	if i < 0 {
		return prize{}, false
	}
	p = b.slots[i]
	if b.book.TakingSwaps {
		b.slots[i], i = b.slots[0], 0
	}
	b.count = len(slices.Delete(b.slots[:b.count], i, i+1))
	return p, true
}

func (b *bag) names() []string {
	names := make([]string, b.count)
	for i := range names {
		names[i] = b.slots[i].item.String()
	}
	return names
}
