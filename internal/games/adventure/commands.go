package adventure

import (
	"slices"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

// Command resolves take, drop, go or combine.
func (b *binding) Command(site *game.Site, cmd grammar.Cmd) engine.Command {
	switch cmd := cmd.(type) {
	case *grammar.TakeCmd:
		if item, ok := b.item(site, wholeName(site, &b.items, cmd.Item)); ok {
			return b.level.Take(item)
		}
	case *grammar.DropCmd:
		if item, ok := b.item(site, cmd.Item.Token); ok {
			return b.level.Drop(item)
		}
	case *grammar.GoCmd:
		if room, ok := b.room(site, wholeName(site, &b.rooms, cmd.Room)); ok {
			return b.level.Go(room)
		}
	case *grammar.CombineCmd:
		if items, ok := b.operands(site, cmd.Operands); ok {
			return b.level.Combine(items...)
		}
	}
	return nil
}

// wholeName returns the name that ends a command. The grammar reads "go to
// market" as naming "market", but if only "to market" is known, that is meant.
func wholeName(site *game.Site, names *game.Names, typed grammar.Name) grammar.Token {
	if names.Find(typed.Text) != nil {
		return typed.Token
	}
	for start := slices.IndexFunc(site.Words, func(w grammar.Token) bool { return w.Offset == typed.Offset }) - 1; start > 0; start-- {
		if longer, ok := grammar.Join(site.Words[start:]); ok && names.Find(longer.Text) != nil {
			return longer
		}
	}
	return typed.Token
}

// operands resolves the items of a combine.
func (b *binding) operands(site *game.Site, operands []grammar.Operand) (items []rules.Item, ok bool) {
	ok = true
	for _, operand := range operands {
		names := b.itemNames(site, operand.Words)
		found := each(site, names, b.item)
		if len(found) < len(names) && game.HasParam(names) {
			ok = false
			continue
		}
		if len(found) < len(names) || len(names) == 0 {
			return nil, false
		}
		items = append(items, found...)
	}
	return items, ok
}

// itemNames groups an operand's words into items' names, and leaves out "with", "and" and "on" between them.
func (b *binding) itemNames(site *game.Site, words []grammar.Token) []grammar.Token {
	if len(words) == 1 {
		return words
	}
	isJoiner := func(t grammar.Token) bool {
		between := t.Offset > words[0].Offset && t.End < words[len(words)-1].End
		return between && (t.Is("with") || t.Is("and") || t.Is("on"))
	}
	names, ways := game.Split(words, 0, func(t grammar.Token, _ bool) bool {
		return t.Kind == grammar.Param || isJoiner(t) || b.items.Find(t.Text) != nil
	})
	switch ways {
	case 0:
		names = slices.Clone(words) // each unknown word is reported on its own
	case 2:
		site.Errorf(game.Through(words),
			"these words can be read as items in more than one way; put the names in quotes, with + between them")
		return nil
	}
	return slices.DeleteFunc(names, isJoiner)
}

// Action resolves the name of an action.
func (b *binding) Action(site *game.Site, words []grammar.Token) engine.Command {
	if len(b.actions.Symbols) == 0 {
		return nil
	}
	t, ok := grammar.Join(words)
	sym := b.actions.Find(t.Text)
	if !ok || sym == nil || t.Kind == grammar.Param {
		return nil
	}
	site.Refer(t, sym)
	return b.level.Act(sym.Name)
}

// ShortForm reads PX, DX, CXY and G9, which only a classic level has.
func (b *binding) ShortForm(word grammar.Token) grammar.Cmd {
	if b.hasNamedRoom {
		return nil
	}
	return grammar.ShortForm(word)
}
