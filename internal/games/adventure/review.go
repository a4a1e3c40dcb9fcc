package adventure

import (
	"fmt"
	"slices"
	"sync"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// Review warns of what is allowed, but is probably not meant.
func (b *binding) Review(site *game.Site) {
	t := task.Compile(b.level.Start())
	b.reviewRules(site, t)
	b.reviewFlags(site, t)
	b.reviewDefinitions(site)
	b.reviewItems(site)
	b.reviewActionNames(site)
}

// reviewRules warns of rules that make a second of something, make things without end, or are never used.
func (b *binding) reviewRules(site *game.Site, t *task.Task) {
	const endless = "this %s can give without end; make it spend something, or set a flag that its condition checks"
	census := sync.OnceValue(func() *props.Census { return props.CensusOf(t) })
	var last task.Origin
	unconditional := map[*rules.Command]bool{}
	for o := range t.All() {
		at, what := b.origins.ofRule(o.Origin)
		if what == "" || o.Origin == last { // a door's first operator stands for it, and pays no toll
			continue
		}
		last = o.Origin
		b.warnOfCopies(site, census, at, what, o)
		if o.Origin.Kind != task.Recipe && givesWithoutEnd(t, census, o) {
			site.Warnf(at, endless, what)
		}
		if unconditional[o.Command] {
			site.Warnf(at, "this recipe is never used: an earlier one has the same inputs and no condition")
		} else if o.Origin.Kind == task.Recipe && o.Guard == task.Always {
			unconditional[o.Command] = true
		}
	}
}

// ofRule returns where a door, a recipe, an action or an every go is declared, and what a message calls it.
func (o *origins) ofRule(part task.Origin) (at grammar.Span, what string) {
	switch part.Kind {
	case task.Door:
		return o.doors[part.Index].Span(), "door"
	case task.Recipe:
		return o.recipes[part.Index].Span(), "recipe"
	case task.Action:
		return o.actions[part.Index].Span(), "action"
	case task.EveryGo:
		return o.everyGo[part.Index].Span(), "rule"
	}
	return grammar.Span{}, ""
}

func (b *binding) warnOfCopies(site *game.Site, census func() *props.Census, at grammar.Span, what string, o *task.Operator) {
	var seen []task.Item
	for _, e := range o.Effects {
		if e.Op != task.Add || b.isCountable(e.Item) || slices.Contains(seen, e.Item) {
			continue
		}
		seen = append(seen, e.Item)
		placed, exists := b.origins.firstPlaced(e.Item)
		made := props.Made(o, e.Item)
		if made <= 0 || !exists && made == 1 || task.CountIn(o.Price.Required(), e.Item) > 0 || census().Most(e.Item) <= 1 {
			continue
		}
		message := fmt.Sprintf("this %s makes a second %s; declare `stack %[2]s` if that is meant", what, name.Quote(b.design.Items[e.Item].Name))
		warning := &grammar.Error{Span: at, Warning: true, Message: message}
		if exists {
			warning.Notes = []grammar.Note{{Span: placed, Message: "the first is placed here"}}
		}
		site.Report(warning)
	}
}

// givesWithoutEnd reports whether an operator gains items, and does nothing that its condition could notice.
// Holding what it gives does not count, since that can be dropped. A counter piles nothing up.
func givesWithoutEnd(t *task.Task, census func() *props.Census, o *task.Operator) bool {
	for _, e := range o.Effects {
		isItem := e.Op == task.Add && !t.Items[e.Item].IsCounter
		isUndone := func(test *task.Formula) bool {
			return test.Var == e.Var && (e.Op == task.Toggle || test.Negated == (e.N > 0))
		}
		if e.Op == task.Add && props.Made(o, e.Item) < 0 || !isItem && e.Kind != task.At && o.Guard.HasTest(isUndone) {
			return false
		}
	}
	return slices.ContainsFunc(o.Effects, func(e task.Effect) bool {
		return e.Op == task.Add && !t.Items[e.Item].IsCounter && props.Made(o, e.Item) > 0 && census().Most(e.Item) == task.Unlimited
	})
}

func (b *binding) reviewFlags(site *game.Site, t *task.Task) {
	set := slices.Clone(t.Start.Flags)
	for o := range t.All() {
		for _, e := range o.Effects {
			if e.Kind == task.IsSet && (e.Op == task.Toggle || e.N > 0) {
				set.Add(e.Flag)
			}
		}
	}
	for i, sym := range b.flags.Symbols {
		if !set.Has(task.Flag(i)) {
			site.Warnf(sym.Span, "flag %s is never set", name.Quote(sym.Name))
		} else if !b.flagsRead[rules.Flag(i)] {
			site.Warnf(sym.Span, "flag %s is never read", name.Quote(sym.Name))
		}
	}
}

func (b *binding) reviewDefinitions(site *game.Site) {
	for i, sym := range b.definitions.names.Symbols {
		if !b.definitions.all[i].isRead {
			site.Warnf(sym.Span, "condition %s is never read", name.Quote(sym.Name))
		}
	}
}

// reviewItems warns of items that rules use but that are nowhere, which is how a misspelt one shows.
func (b *binding) reviewItems(site *game.Site) {
	exists := func(sym *game.Symbol) bool {
		_, placed := b.origins.firstPlaced(rules.Item(sym.Index))
		return placed || b.design.Items[sym.Index].Counter != nil || len(b.level.Makers(rules.Item(sym.Index))) > 0
	}
	existing := func(yield func(string) bool) {
		for _, sym := range b.items.Symbols {
			if exists(sym) && !yield(sym.Name) {
				return
			}
		}
	}
	for _, sym := range b.items.Symbols {
		if sym.Span.Source != nil && !exists(sym) && len(site.Warnings) < grammar.MaxErrors {
			site.Warnf(sym.Span, "item %s is never placed or made%s", name.Quote(sym.Name), name.Suggest(sym.Name, existing))
		}
	}
}

// reviewActionNames warns of an action that hides a built-in command.
func (b *binding) reviewActionNames(site *game.Site) {
	for _, sym := range b.actions.Symbols {
		if hidden := source.Hidden(b.level, sym.Name); hidden != nil {
			site.Warnf(sym.Span, "this action hides the built-in command of that name, which must now be written `%s`", b.Spell(hidden))
		}
	}
}
