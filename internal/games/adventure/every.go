package adventure

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

var events = map[string]rules.Event{"go": rules.OnGo, "turn": rules.OnTurn, "take": rules.OnTake, "drop": rules.OnDrop}

func (b *binding) addEveryGo(site *game.Site, d *grammar.EveryGoDecl) {
	rule := rules.Action{Effect: b.effect(site, d.Spends, &d.Effects)}
	b.refuseCounters(site, d.Items, "be taken or dropped")
	rule.On = rules.Trigger{Event: events[name.Key(d.Event)], Items: each(site, d.Items, b.item)}
	if d.If != nil {
		rule.If = []rules.Check{{Cond: b.cond(site, d.If)}}
	}
	if len(d.Spends) == 0 && reflect.ValueOf(d.Effects).IsZero() {
		site.Errorf(game.Whole, "this does nothing; it needs an effect, such as spends, sets or says")
	}
	b.origins.everyGo = append(b.origins.everyGo, site.Origin)
	b.design.EveryGo = append(b.design.EveryGo, rule)
}

// checkPrices reports each "every go" that can never pay, and so would always be left out.
func (b *binding) checkPrices(site *game.Site) {
	if len(site.Errors) > 0 || len(b.design.EveryGo) == 0 {
		return // with an error, a part of the level is missing
	}
	t := task.Compile(b.level.Start())
	census := sync.OnceValue(func() *props.Census { return props.CensusOf(t) })
	for _, rule := range t.Triggers {
		if why := b.whyUnpaid(rule, t.Capacity, census); why != "" {
			site.Report(&grammar.Error{Span: b.origins.everyGo[rule.Origin.Index].Span(), Code: game.CodeInvalid, Message: "this rule can never pay: " + why})
		}
	}
}

// whyUnpaid says why a rule's price is never held while its condition holds, or returns "" if it may be.
func (b *binding) whyUnpaid(rule *task.Operator, capacity int, census func() *props.Census) string {
	weight := 0
	for _, paid := range rule.Price.Required() {
		item, n := paid.Item, paid.Count
		design, most := b.design.Items[item], census().Most(item)
		title := name.Quote(design.Name)
		weight += n * b.level.Weight(item)
		if design.Counter != nil {
			most = min(most, design.Counter.Max)
		}
		switch {
		case most == 0 && design.Counter == nil:
			return title + " is never placed or made"
		case most < n:
			return fmt.Sprintf("it spends %d %s, and there is never more than %d", n, title, most)
		case b.mostHeld(rule.Guard, item, most) >= n:
		case n > 1 || design.Counter != nil:
			return fmt.Sprintf("it spends %d %s, and the player never has so much while its condition holds", n, title)
		default:
			return fmt.Sprintf("`spends` takes only from the inventory, and %s is never there while the condition holds", title)
		}
	}
	if weight > capacity {
		return fmt.Sprintf("what it spends does not fit in the capacity of %d", capacity)
	}
	return ""
}

// mostHeld bounds how many of an item are held while a formula holds, if there are so many in all.
func (b *binding) mostHeld(f *task.Formula, item rules.Item, all int) int {
	switch {
	case len(f.Args) > 0:
		bounds := make([]int, len(f.Args))
		for i, arg := range f.Args {
			bounds[i] = b.mostHeld(arg, item, all)
		}
		slices.Sort(bounds)
		return bounds[len(bounds)-f.N]
	case f.IsLying() && f.Item == item && !f.Negated:
		return all - f.N
	case f.Negated && f.Place == task.Inventory && (f.Kind == task.Count && f.Item == item || f.Kind == task.Size && b.design.Items[item].Counter == nil):
		return f.N - 1
	}
	return all
}
