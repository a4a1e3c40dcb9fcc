package adventure

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/puzzle"
	"github.com/latch/latch/internal/plan/task"
)

func (b *binding) addEveryGo(site *game.Site, d *grammar.EveryGoDecl) {
	rule := rules.Action{Effect: b.effect(site, d.Spends, &d.Effects)}
	if d.If != nil {
		rule.If = []rules.Check{{Cond: b.cond(site, d.If)}}
	}
	if d.Says == nil && len(d.Puts)+len(slices.Concat(d.Spends, d.Gives, d.Sets, d.Clears, d.Toggles)) == 0 {
		site.Errorf(game.Whole, "this does nothing; it needs an effect, such as spends, sets or says")
	}
	b.origins.everyGo = append(b.origins.everyGo, site.Origin)
	b.design.EveryGo = append(b.design.EveryGo, rule)
}

// checkPrices reports each "every go" that can never pay, and so would always be left out.
func (b *binding) checkPrices(site *game.Site) {
	if len(site.Errors) > 0 {
		return // a part of the level is missing
	}
	census := sync.OnceValue(func() *props.Census { return props.CensusOf(task.Compile(b.level.Start())) })
	for i, rule := range b.level.AfterGo {
		if why := b.whyUnpaid(rule, census); why != "" {
			site.Report(&grammar.Error{Span: b.origins.everyGo[i].Span(), Code: game.CodeInvalid, Message: "this rule can never pay: " + why})
		}
	}
}

// whyUnpaid says why a rule's price is never held while its condition holds, or returns "" if it may be.
func (b *binding) whyUnpaid(rule *rules.Rule, census func() *props.Census) string {
	price, weight := map[rules.Item]int{}, 0
	for _, item := range rule.Price() {
		price[item]++
	}
	for _, item := range slices.Sorted(maps.Keys(price)) {
		design, n, most := b.design.Items[item], price[item], census().Most(item)
		title := name.Quote(design.Name)
		weight += n * b.level.Weight(item)
		if design.Counter != nil {
			most = min(most, design.Counter.Max)
		}
		isTooFew := func(check rules.Check) bool { return b.mostHeld(check.Cond, true, item, most) < n }
		switch {
		case most == 0 && design.Counter == nil:
			return title + " is never placed or made"
		case most < n:
			return fmt.Sprintf("it spends %d %s, and there is never more than %d", n, title, most)
		case !slices.ContainsFunc(rule.If, isTooFew):
		case n > 1 || design.Counter != nil:
			return fmt.Sprintf("it spends %d %s, and the player never has so much while its condition holds", n, title)
		default:
			return fmt.Sprintf("`spends` takes only from the inventory, and %s is never there while the condition holds", title)
		}
	}
	if weight > b.design.Capacity {
		return fmt.Sprintf("what it spends does not fit in the capacity of %d", b.design.Capacity)
	}
	return ""
}

// mostHeld bounds how many of an item are held while a condition comes out as wanted, if there are so many in all.
func (b *binding) mostHeld(c rules.Cond, wanted bool, item rules.Item, all int) int {
	isOfItem, isOfBag := c.Op == rules.Has && c.Item == item, c.Place == rules.Inventory
	switch n, isJoint := puzzle.Quorum(c, wanted); {
	case c.Op == rules.Not:
		return b.mostHeld(c.Args[0], !wanted, item, all)
	case isJoint && 0 < n && n <= len(c.Args):
		bounds := make([]int, len(c.Args))
		for i, arg := range c.Args {
			bounds[i] = b.mostHeld(arg, wanted, item, all)
		}
		slices.Sort(bounds)
		return bounds[len(bounds)-n]
	case isOfItem && !isOfBag && wanted:
		return all - c.N
	case isOfBag && !wanted && (isOfItem || c.Op == rules.Holds && b.design.Items[item].Counter == nil):
		return c.N - 1
	}
	return all
}
