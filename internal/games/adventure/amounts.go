package adventure

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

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

// A doubt is some words in a list that look like an amount, but would be read as the name of an item.
type doubt struct {
	words   []grammar.Token
	of      string // the stack or the counter
	isSplit bool   // it is several numbers, as in "2,500 coin"
}

// doubtAt returns the doubt that starts at an index: "2,500 coin", "1.000 coin", "3x coin", "3 x coin", "3coin", or the end of "coin x3".
func (b *binding) doubtAt(site *game.Site, list []grammar.Token, i int) (doubt, bool) {
	first := list[i]
	if len(b.countable) == 0 || first.Kind != grammar.Word || b.countable[first.Key()] || b.isAmount(site, list, i) {
		return doubt{}, false
	}
	if !first.IsLikeNumber() {
		rest := strings.TrimLeft(first.Text, "0123456789")
		return doubt{words: list[i : i+1], of: rest}, b.countable[name.Key(rest)]
	}
	adjoins := func(j int) bool { return 0 < j && j < len(list) && site.Adjoins(list[j-1], list[j]) }
	goesOn := func(j int) bool {
		return list[j].IsLikeNumber() && (adjoins(j) || site.Stmt.Text()[list[j-1].End:list[j].Offset] == ",")
	}
	const mostParts = 8
	end := i + 1
	for end < min(len(list), i+mostParts) && goesOn(end) {
		end++
	}
	isSplit := end > i+1 && isBareNumber(list[end-1])
	if adjoins(end) && list[end].Is("x") && !b.countable["x"] {
		end++
	}
	switch {
	case adjoins(end) && b.countable[list[end].Key()]:
		return doubt{list[i:end], list[end].Text, isSplit}, true
	case adjoins(i) && b.countable[list[i-1].Key()] && !(isBareNumber(first) && adjoins(end)):
		return doubt{words: list[i:end], of: list[i-1].Text}, true
	}
	return doubt{}, false
}

var wholeAmount = regexp.MustCompile(`^(?i)x?\s*(\d+|\d{1,3}(?:[\pZ,._]\d{3})+)\s*x?$`)

// report asks what was meant.
func (d doubt) report(site *game.Site) {
	at, of := game.Through(d.words), name.Quote(d.of)
	question := "is this an amount of " + of + "?"
	if match := wholeAmount.FindStringSubmatch(strings.TrimSuffix(site.Span(at).Text(), d.of)); match != nil {
		digits := strings.FieldsFunc(match[1], func(r rune) bool { return !unicode.IsDigit(r) })
		question = "did you mean " + strings.Join(digits, "") + " " + of + "?"
	}
	site.Errorf(at, "%s An amount is plain digits, straight before the name; if %s is an item, put it in quotes", question, game.Show(d.words[0]))
}

// amounts reads a list of items.
func (b *binding) amounts(site *game.Site, list []grammar.Token) (all []amount) {
	for i := 0; i < len(list); i++ {
		if d, ok := b.doubtAt(site, list, i); ok && (d.isSplit || b.items.Find(list[i].Text) == nil) {
			d.report(site)
			i += len(d.words) - 1
			continue
		}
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
