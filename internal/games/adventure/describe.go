package adventure

import (
	"fmt"
	"strings"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// describe gives a room or an item its text.
func (b *binding) describe(site *game.Site, d *grammar.DescribeDecl) {
	text, _ := site.Text(d.Text, "a description")
	isRoom := d.Kind != "item" && b.rooms.Find(d.Name.Text) != nil
	isItem := d.Kind != "room" && b.items.Find(d.Name.Text) != nil
	names := &b.items
	switch {
	case isRoom && isItem:
		site.Errorf(d.Name, "%s is both a room and an item; write `describe room %[1]s` or `describe item %[1]s`", game.Show(d.Name))
		return
	case isRoom, d.Kind == "room":
		names = &b.rooms
	case !isItem && d.Kind == "":
		site.Unknown(d.Name, "room or item", roomsAndItems(&b.design))
		return
	}
	sym, ok := names.Resolve(site, d.Name)
	if !ok {
		return
	}
	if earlier, twice := b.origins.descriptions[sym]; twice {
		site.Conflictf(d.Name, earlier.Span(), "%s %s is described twice", sym.Kind, game.Show(d.Name))
	}
	b.origins.descriptions[sym] = site.Origin
	if isRoom {
		b.design.Rooms[sym.Index].Description = strings.TrimSpace(text)
	} else {
		b.design.Items[sym.Index].Description = strings.TrimSpace(text)
	}
}

func roomsAndItems(d *rules.Design) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for _, room := range d.Rooms {
			if !yield(room.Name) {
				return
			}
		}
		for _, item := range d.Items {
			if !yield(item.Name) {
				return
			}
		}
	}
}

// addDetails notes on each symbol what an editor shows of it beside its name.
func (b *binding) addDetails() {
	add := func(sym *game.Symbol, text string) {
		if text != "" {
			sym.Detail += "  " + prose.Clip(text, 400) + "\n"
		}
	}
	for i, room := range b.design.Rooms {
		add(b.rooms.Symbols[i], room.Description)
	}
	for i, item := range b.design.Items {
		sym := b.items.Symbols[i]
		switch {
		case item.Counter != nil && item.Counter.Cap != nil:
			add(sym, fmt.Sprintf("A counter that starts at %d, and is at most %s.", item.Counter.Start, b.design.Items[*item.Counter.Cap].Name))
		case item.Counter != nil && item.Counter.Max < rules.Unlimited:
			add(sym, fmt.Sprintf("A counter that starts at %d, and is at most %d.", item.Counter.Start, item.Counter.Max))
		case item.Counter != nil:
			add(sym, fmt.Sprintf("A counter that starts at %d.", item.Counter.Start))
		case item.Weight != nil:
			add(sym, fmt.Sprintf("It weighs %d.", *item.Weight))
		}
		add(sym, item.Description)
	}
	for _, def := range b.definitions.all {
		add(def.Symbol, spellCond(def.site, &def.decl.Cond))
	}
}
