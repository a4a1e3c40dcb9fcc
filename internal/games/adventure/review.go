package adventure

import (
	"fmt"
	"slices"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/solver/puzzle"
)

// Review warns of what is allowed, but is probably not meant.
func (b *binding) Review(site *game.Site) {
	b.reviewCopies(site)
	b.reviewFlags(site)
	b.reviewItems(site)
	b.reviewActionNames(site)
}

// reviewCopies warns of rules that make a second of something, or make things without end.
func (b *binding) reviewCopies(site *game.Site) {
	d := &b.design
	warn := func(at grammar.Span, what string, spends, gives []rules.Item) {
		for i, item := range gives {
			placed, exists := b.origins.firstPlaced(item)
			twice := slices.Index(gives, item) < i
			if b.stacks[item] || slices.Contains(spends, item) || !exists && !twice {
				continue
			}
			warning := &grammar.Error{Span: at, Warning: true, Message: fmt.Sprintf("this %s makes a second %s; declare `stack %[2]s` if that is meant", what, name.Quote(d.Items[item].Name))}
			if exists {
				warning.Notes = []grammar.Note{{Span: placed, Message: "the first is placed here"}}
			}
			site.Report(warning)
		}
	}
	unconditional := map[string]bool{}
	for i, r := range d.Recipes {
		warn(b.origins.recipes[i].Span(), "recipe", r.Inputs, r.Outputs)
		text := b.level.Combine(r.Inputs...).String()
		if unconditional[text] {
			site.Warnf(b.origins.recipes[i].Span(), "this recipe is never used: an earlier one has the same inputs and no condition")
		}
		unconditional[text] = unconditional[text] || len(r.If) == 0
	}
	for i, a := range d.Actions {
		warn(b.origins.actions[i].Span(), "action", a.Spends, a.Gives)
		if givesWithoutEnd(a) {
			site.Warnf(b.origins.actions[i].Span(), "this action can give without end; make it spend something, or set a flag that its condition checks")
		}
	}
}

// givesWithoutEnd reports whether an action gains items, and does nothing that its condition could notice.
// Holding what it gives does not count, since that can be dropped.
func givesWithoutEnd(a rules.Action) bool {
	gained := slices.Clone(a.Gives)
	for _, item := range a.Spends {
		i := slices.Index(gained, item)
		if i < 0 {
			return false
		}
		gained = slices.Delete(gained, i, i+1)
	}
	for _, check := range a.If {
		for test, wanted := range check.Cond.Tests() {
			if test.Op == rules.IsSet && (wanted && slices.Contains(a.Clears, test.Flag) || !wanted && slices.Contains(a.Sets, test.Flag)) {
				return false
			}
		}
	}
	return len(gained) > 0
}

func (b *binding) reviewFlags(site *game.Site) {
	set := make([]bool, len(b.design.Flags))
	for _, flag := range b.design.Set {
		set[flag] = true
	}
	for _, a := range b.design.Actions {
		for _, flag := range a.Sets {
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

// reviewItems warns of items that rules use but that are nowhere, which is how a misspelt one shows.
func (b *binding) reviewItems(site *game.Site) {
	exists := func(sym *game.Symbol) bool {
		_, placed := b.origins.firstPlaced(rules.Item(sym.Index))
		return placed || len(b.level.Makers(rules.Item(sym.Index))) > 0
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
			site.Warnf(sym.Span, "this action hides the built-in command of that name, which must now be written `%s`", puzzle.Spell(b.level, hidden)[0])
		}
	}
}
