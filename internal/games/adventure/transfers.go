package adventure

import (
	"slices"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
)

// This file resolves the commands on characters and containers.

// A transferForm is how a command names an item, and then a holder.
type transferForm struct {
	verb         rules.Verb
	prepositions []string
	usage        string
}

var (
	giveForm     = transferForm{rules.Give, []string{"to"}, "give ITEM to CHARACTER"}
	putForm      = transferForm{rules.PutIn, []string{"in", "into"}, "put ITEM in CONTAINER"}
	takeFromForm = transferForm{rules.TakeFrom, []string{"from"}, "take ITEM from CONTAINER"}
)

func (b *binding) holdersFor(form transferForm) *game.Names {
	if form.verb == rules.Give {
		return &b.characters
	}
	return &b.containers
}

// readings returns each way to part a command's words, from its item on, at a preposition. The best have the most known names.
func (b *binding) readings(site *game.Site, form transferForm, item grammar.Name) (best [][2]grammar.Token, known int) {
	words := site.Words[max(0, slices.IndexFunc(site.Words, func(w grammar.Token) bool { return w.Offset == item.Offset })):]
	for i := 1; i < len(words)-1; i++ {
		left, isLeftName := grammar.Join(words[:i])
		right, isRightName := grammar.Join(words[i+1:])
		if !isLeftName || !isRightName || !slices.ContainsFunc(form.prepositions, words[i].Is) {
			continue
		}
		n := 0
		for _, sym := range []*game.Symbol{b.items.Find(left.Text), b.holdersFor(form).Find(right.Text)} {
			if sym != nil {
				n++
			}
		}
		if n > known {
			best, known = nil, n
		}
		if n == known {
			best = append(best, [2]grammar.Token{left, right})
		}
	}
	return best, known
}

// transfer resolves a give, a put or a take from a container.
func (b *binding) transfer(site *game.Site, form transferForm, first grammar.Name) engine.Command {
	readings, known := b.readings(site, form, first)
	switch {
	case known < 2 && b.refusesAsOwn(site, b.holdersFor(form)):
		return nil
	case len(readings) == 0:
		site.Errorf(game.Whole, "something is missing; the form is `%s`", form.usage)
		return nil
	case len(readings) > 1 && known == 2:
		site.Errorf(game.Whole, "these words can be read in more than one way; put the names in quotes")
		return nil
	}
	item, isItem := b.item(site, readings[0][0])
	holders, title := b.holdersFor(form), readings[0][1]
	if game.IsParam(title) || holders.Find(title.Text) == nil {
		holders.Resolve(site, title)
		return nil
	}
	place, _ := b.holder(site, title)
	if !isItem {
		return nil
	}
	return b.level.Transfer(form.verb, item, place-b.design.Inside(0)+b.level.Inside(0)) // after an error the level may have other rooms
}

// refusesAsOwn reports an error, and true, if a command on holders is more likely a slip for one of the level's actions.
func (b *binding) refusesAsOwn(site *game.Site, holders *game.Names) bool {
	if game.HasParam(site.Words) && len(holders.Symbols) > 0 {
		return false
	}
	whole, _ := grammar.Join(site.Words)
	if near := name.Nearest(whole.Text, b.actions.All()); near != "" {
		err := site.NewError(game.Through(site.Words), game.CodeUnknownCommand, "unknown command %s; did you mean %s?", game.Show(site.Words[0]), name.Phrase(near))
		err.Suggestion = name.Phrase(near)
		site.Report(err)
		return true
	} else if len(holders.Symbols) == 0 && b.sight == nil {
		site.Report(site.NewError(site.Words[0], game.CodeUnknownCommand, "the level has no such action, and no %s for `%s`", holders.Kind, site.Words[0].Key()))
		return true
	}
	return false
}

// take resolves a take, from the room or from a container. An item's whole name wins over that.
func (b *binding) take(site *game.Site, cmd *grammar.TakeCmd) engine.Command {
	whole := wholeName(site, &b.items, cmd.Item)
	readings, known := b.readings(site, takeFromForm, cmd.Item)
	switch {
	case cmd.From == nil && b.items.Find(whole.Text) != nil:
	case len(readings) > 0 && (cmd.From != nil || known > 0):
		return b.transfer(site, takeFromForm, cmd.Item)
	case cmd.From != nil:
		site.Errorf(cmd.From.Token, "unexpected %s; the form is `take ITEM`", game.Show(cmd.From.Token))
		return nil
	}
	if item, ok := b.item(site, whole); ok {
		return b.level.Take(item)
	}
	return nil
}

func (b *binding) switchTo(site *game.Site, cmd *grammar.SwitchCmd) engine.Command {
	t := wholeName(site, &b.characters, cmd.Character)
	if b.characters.Find(t.Text) == nil && b.refusesAsOwn(site, &b.characters) {
		return nil
	}
	if who, ok := b.character(site, t); ok {
		return b.level.Switch(who)
	}
	return nil
}
