package adventure

import (
	"slices"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// The limits on a level's numbers. A design lists an item as many times as its
// amount says, so the sum of all amounts is what bounds its memory.
const (
	maxAmount       = 1_000_000
	maxAmountsTotal = 4_000_000
	maxCounter      = 1_000_000_000
)

// An amount is one entry in a list of items: "20 coin", or "lamp" for one lamp.
type amount struct {
	name   grammar.Token
	n      int
	number *grammar.Token // nil if none was written
}

func (b *binding) isCountable(item rules.Item) bool {
	return b.countable[name.Key(b.design.Items[item].Name)]
}

// isAmount reports whether the word at an index is a number straight before a stack or a counter.
// A macro's parameter may turn out to be either, so it counts as both.
func (b *binding) isAmount(site *game.Site, list []grammar.Token, i int) bool {
	if i+1 == len(list) || !isBareNumber(list[i]) && !game.IsParam(list[i]) {
		return false
	}
	next := list[i+1]
	return (game.IsParam(next) || b.countable[next.Key()]) && site.Adjoins(list[i], next)
}

// amounts reads a list of items.
func (b *binding) amounts(site *game.Site, list []grammar.Token) (all []amount) {
	for i := 0; i < len(list); i++ {
		if !b.isAmount(site, list, i) {
			all = append(all, amount{name: list[i], n: 1})
			continue
		}
		n, _ := site.Number(list[i], "an amount", 1, maxAmount)
		all = append(all, amount{name: list[i+1], n: max(n, 1), number: &list[i]})
		i++
	}
	return all
}

// repeated returns an item as many times as its amount says.
func (b *binding) repeated(site *game.Site, item rules.Item, a amount) []rules.Item {
	if a.number == nil {
		return []rules.Item{item}
	}
	if b.amountsTotal+a.n > maxAmountsTotal {
		site.Errorf(*a.number, "the script's amounts add up to more than the limit of %s", prose.Number(maxAmountsTotal))
		return []rules.Item{item}
	}
	b.amountsTotal += a.n
	b.noteCounted(item)
	return slices.Repeat([]rules.Item{item}, a.n)
}

// noteCounted has the level write amounts of an item as its author does.
func (b *binding) noteCounted(item rules.Item) {
	if b.level == nil {
		b.design.Items[item].Counted = true
	}
}
