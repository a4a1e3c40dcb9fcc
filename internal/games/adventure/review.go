package adventure

import (
	"fmt"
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

// Review warns of what is allowed, but is probably not meant.
func (b *binding) Review(site *game.Site) {
	b.reviewCopies(site)
	b.reviewFlags(site)
	b.reviewDefinitions(site)
	b.reviewItems(site)
	b.reviewActionNames(site)
}

// reviewCopies warns of rules that make a second of something, or make things without end.
func (b *binding) reviewCopies(site *game.Site) {
	d := &b.design
	census := sync.OnceValue(func() *props.Census { return props.CensusOf(task.Compile(b.level.Start())) })
	unconditional := map[string]bool{}
	for i, r := range d.Recipes {
		b.warnOfCopies(site, census, b.origins.recipes[i].Span(), "recipe", rules.Effect{Spends: r.Inputs, Gives: r.Outputs})
		text := b.level.Combine(r.Inputs...).String()
		if unconditional[text] {
			site.Warnf(b.origins.recipes[i].Span(), "this recipe is never used: an earlier one has the same inputs and no condition")
		}
		unconditional[text] = unconditional[text] || len(r.If) == 0
	}
	const endless = "this %s can give without end; make it spend something, or set a flag that its condition checks"
	review := func(at game.Origin, what string, a rules.Action) {
		b.warnOfCopies(site, census, at.Span(), what, a.Effect)
		if b.givesWithoutEnd(a) {
			site.Warnf(at.Span(), endless, what)
		}
	}
	for i, a := range d.Actions {
		review(b.origins.actions[i], "action", a)
	}
	for i, door := range d.Doors {
		review(b.origins.doors[i], "door", rules.Action{If: door.If, Effect: door.Each})
	}
	for i, a := range d.EveryGo {
		review(b.origins.everyGo[i], "rule", a)
	}
}

// made returns the items that an effect gives or puts.
func made(e rules.Effect) []rules.Item {
	items := slices.Clone(e.Gives)
	for _, put := range e.Puts {
		items = append(items, put.Item)
	}
	return items
}

func (b *binding) warnOfCopies(site *game.Site, census func() *props.Census, at grammar.Span, what string, e rules.Effect) {
	gives := slices.DeleteFunc(made(e), b.isCountable)
	for i, item := range gives {
		placed, exists := b.origins.firstPlaced(item)
		twice := slices.Index(gives, item) < i
		if slices.Contains(e.Spends, item) || !exists && !twice || census().Most(item) <= 1 {
			continue
		}
		message := fmt.Sprintf("this %s makes a second %s; declare `stack %[2]s` if that is meant", what, name.Quote(b.design.Items[item].Name))
		warning := &grammar.Error{Span: at, Warning: true, Message: message}
		if exists {
			warning.Notes = []grammar.Note{{Span: placed, Message: "the first is placed here"}}
		}
		site.Report(warning)
	}
}

// givesWithoutEnd reports whether a rule gains items, and does nothing that its condition could notice.
// Holding what it gives does not count, since that can be dropped. A counter piles nothing up.
func (b *binding) givesWithoutEnd(a rules.Action) bool {
	gained := map[rules.Item]int{}
	for _, item := range made(a.Effect) {
		gained[item]++
	}
	for _, item := range a.Spends {
		gained[item]--
	}
	gains := false
	for item, n := range gained {
		if n < 0 {
			return false
		}
		gains = gains || n > 0 && b.design.Items[item].Counter == nil
	}
	if !gains || a.Once {
		return false
	}
	for _, check := range a.If {
		for test, wanted := range check.Cond.Tests() {
			if b.undoes(a.Effect, test, wanted) {
				return false
			}
		}
	}
	return true
}

// undoes reports whether an effect works against a test that is wanted to hold, or not to.
func (b *binding) undoes(e rules.Effect, test rules.Cond, wanted bool) bool {
	switch {
	case test.Op == rules.Has && !wanted:
		return b.design.Items[test.Item].Counter != nil && slices.Contains(e.Gives, test.Item)
	case test.Op != rules.IsSet:
		return false
	case wanted:
		return slices.Contains(e.Clears, test.Flag) || slices.Contains(e.Toggles, test.Flag)
	}
	return slices.Contains(e.Sets, test.Flag) || slices.Contains(e.Toggles, test.Flag)
}

func (b *binding) reviewFlags(site *game.Site) {
	set := make([]bool, b.level.AllFlags)
	for _, flag := range b.design.Set {
		set[flag] = true
	}
	for _, rule := range slices.Concat(b.level.Rules, b.level.AfterGo) {
		for _, flag := range slices.Concat(rule.Sets, rule.Toggles) {
			set[flag] = true
		}
	}
	for i, sym := range b.flags.Symbols {
		if !set[i] {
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
		if hidden := puzzle.Hidden(b.level, sym.Name); hidden != nil {
			site.Warnf(sym.Span, "this action hides the built-in command of that name, which must now be written `%s`", b.Spell(hidden))
		}
	}
}
