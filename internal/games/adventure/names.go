package adventure

import (
	"maps"
	"slices"
	"strings"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
)

// This file has the first passes over the declarations, which gather the level's names.

// survey finds out what decides how the other declarations are read: whether this
// is a classic level, which items can have amounts, and which names are defined.
func (b *binding) survey(site *game.Site, decl grammar.Decl) {
	switch d := decl.(type) {
	case *grammar.RoomDecl:
		b.hasNamedRoom = b.hasNamedRoom || !isNumber(d.Room)
	case *grammar.DoorDecl:
		b.doorCount++
	case *grammar.StackDecl:
		for _, t := range d.Items {
			b.countable[t.Key()] = true
		}
	case *grammar.CounterDecl:
		b.countable[d.Name.Key()], b.counters[d.Name.Key()] = true, true
	case *grammar.DefineDecl:
		b.nameDefinition(site, d)
	}
}

func isNumber(t grammar.Token) bool { return name.IsDigits(strings.TrimPrefix(t.Text, "-")) }

// isBareNumber reports whether a token is a number that has no quotes.
func isBareNumber(t grammar.Token) bool { return t.Kind == grammar.Word && isNumber(t) }

func (b *binding) nameRoom(site *game.Site, decl grammar.Decl) {
	d, ok := decl.(*grammar.RoomDecl)
	if !ok {
		return
	}
	b.addClassicNames(site)
	if isNumber(d.Room) && len(d.Room.Text) > 1 {
		site.Errorf(d.Room, "there is no room %s; numbered rooms are 0 to 9, and any other needs a name", game.Show(d.Room))
		return
	}
	b.rooms.Mention(site, d.Room)
}

// nameThings declares the items, flags, actions and directions that a declaration mentions.
func (b *binding) nameThings(site *game.Site, decl grammar.Decl) {
	b.addClassicNames(site)
	switch d := decl.(type) {
	case *grammar.RoomDecl:
		b.nameItems(site, contents(d))
		if len(d.Room.Text) == 1 && isNumber(d.Room) {
			b.items.Builtin(site, keyOf(d.Room.Text))
		}
	case *grammar.StackDecl:
		for _, t := range d.Items {
			b.items.Mention(site, t)
		}
	case *grammar.CounterDecl:
		b.nameCounter(site, d)
	case *grammar.CharacterDecl:
		b.nameCharacter(site, d)
	case *grammar.ContainerDecl:
		b.nameContainer(site, d)
	case *grammar.RecipeDecl:
		b.nameItems(site, d.Inputs, d.Outputs)
	case *grammar.DoorDecl:
		b.nameItems(site, d.Spends, d.Costs)
		b.nameEffects(site, &d.Effects)
		b.nameDirections(site, d)
	case *grammar.EveryGoDecl:
		b.nameItems(site, d.Spends)
		b.nameEffects(site, &d.Effects)
	case *grammar.StartDecl:
		b.nameItems(site, d.With)
		b.nameFlags(site, d.Sets)
	case *grammar.ActionDecl:
		b.nameItems(site, d.Spends)
		b.nameEffects(site, &d.Effects)
		if game.CheckUnreserved(site, grammar.Adventure, b.facts, d.Name, "an action") {
			b.actions.Mention(site, d.Name)
		}
	}
	b.growDesign()
}

func (b *binding) nameEffects(site *game.Site, e *grammar.Effects) {
	b.nameItems(site, e.Gives)
	b.nameFlags(site, e.Sets, e.Clears, e.Toggles)
	for _, put := range e.Puts {
		b.nameItems(site, put.Items)
	}
}

func (b *binding) nameCounter(site *game.Site, d *grammar.CounterDecl) {
	sym, ok := b.items.Mention(site, d.Name)
	if !ok {
		return
	}
	sym.Span = site.Span(d.Name) // this is its declaration, wherever it was first mentioned
	counter := &rules.Counter{Max: rules.Unlimited}
	counter.Start, _ = site.Number(d.Start, "the counter's value", 0, rules.MaxNumber)
	switch {
	case d.Max == nil || b.isCapped(d):
	case len(b.counters) > 1 && !d.Max.IsLikeNumber():
		site.Unknown(*d.Max, "counter", slices.Values(slices.Sorted(maps.Keys(b.counters))))
	default:
		most, ok := site.Number(*d.Max, "the counter's max", 0, rules.MaxNumber)
		if ok && most < counter.Start {
			site.Errorf(*d.Max, "the max is less than the %d that the counter starts at", counter.Start)
		}
		counter.Max = most
	}
	b.growDesign()
	b.design.Items[sym.Index].Counter = counter
	b.origins.counters[rules.Item(sym.Index)] = site.Origin
}

// contents returns a room's list of items. In a numbered room, YZ counts as Y and Z.
func contents(d *grammar.RoomDecl) (items []grammar.Token) {
	if !isNumber(d.Room) {
		return d.Items
	}
	for _, t := range d.Items {
		if !isCapitals(t) {
			items = append(items, t)
			continue
		}
		for i := range len(t.Text) {
			items = append(items, grammar.Token{Kind: grammar.Word, Text: t.Text[i : i+1], Offset: t.Offset + i, End: t.Offset + i + 1})
		}
	}
	return items
}

// keyOf returns the letter that opens a numbered room.
func keyOf(room string) string { return string(rune('A' + room[0] - '0')) }

// nameItems declares the items of some lists, and warns of a number that looks like an amount but is none.
func (b *binding) nameItems(site *game.Site, lists ...[]grammar.Token) {
	for _, list := range lists {
		for i, t := range list {
			if _, isDoubtful := b.doubtAt(site, list, i); isDoubtful || b.isAmount(site, list, i) {
				continue
			}
			b.items.Mention(site, t)
			if i+1 < len(list) && t.IsLikeNumber() && t.Key()[0] != 'x' && !list[i+1].IsLikeNumber() && site.Adjoins(t, list[i+1]) {
				site.Warnf(site.Span(t), "%s is read as the name of an item; to make it an amount, declare `stack %s`",
					game.Show(t), game.Show(list[i+1]))
			}
		}
	}
}

func (b *binding) nameFlags(site *game.Site, lists ...[]grammar.Token) {
	for _, t := range slices.Concat(lists...) {
		if b.definitions.names.Find(t.Text) != nil {
			site.Errorf(t, "%s is a defined condition, so it cannot be set, cleared or toggled", game.Show(t))
			continue
		}
		if b.flags.Find(t.Text) == nil {
			b.checkFactName(site, t, "a flag")
		}
		b.flags.Mention(site, t)
	}
}

// checkFactName reports an error if the name of a flag or a defined condition is taken by the game.
func (b *binding) checkFactName(site *game.Site, t grammar.Token, what string) {
	counter, isCount := strings.CutPrefix(t.Key(), "count ")
	switch {
	case strings.HasPrefix(t.Key(), "room "):
		site.Errorf(t, "%s reads as the name of a room's fact, so it cannot name %s", game.Show(t), what)
	case isCount && b.counters[counter]:
		site.Errorf(t, "%s reads as the name of a counter's fact, so it cannot name %s", game.Show(t), what)
	default:
		game.CheckUnreserved(site, grammar.Adventure, b.facts, t, what)
	}
}
