package adventure

import (
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

func (b *binding) factTable() []game.FactForm {
	return []game.FactForm{
		{
			Name: "at", Values: "room", Bind: game.Always(b.atFact()),
			Help: "The room where the player is. `at R` is short for `at = R`, and `at R, S` asks for either.",
		},
		{
			Name: "inventory", Values: "item", Bind: game.Always(b.placeFact(rules.Inventory)),
			Help: "What the player holds. `has X` is short for `inventory has X`; also `has 20 coin` and `has 2 of X, Y, Z`.",
		},
		{Name: "room", Args: []string{"room"}, Values: "item", Bind: b.roomFact, Help: "What lies in a room."},
		{
			Name: "here", Values: "item", Bind: game.Always(b.placeFact(rules.Here)),
			Help: "What lies in the room where the player is.",
		},
		{Name: "count", Args: []string{"item"}, Bind: b.countFact, Help: "How many of an item the player holds, or a counter's value. Two compare: `count A > count B`."},
		{Name: "near", Args: []string{"item"}, Later: true, Bind: b.nearFact, Help: "Whether an item is held, or lies here."},
		{
			Name: "playing", Values: "character", Later: true, Bind: game.Always(b.playingFact()),
			Help: "The character whom the player is, as in `playing bob`. Of any character, ask `bob at R` and `bob has X`.",
		},
		{Name: "carrying", Later: true, Bind: game.Always(b.carryingFact()), Help: "The weight of what the player holds."},
		{
			Name: "won", Bind: game.Always(b.boolFact(subject{about: aboutWon}, (*rules.State).Won)),
			Help: "Whether the goal has held.",
		},
		{
			Name: "lost", Bind: game.Always(b.boolFact(subject{about: aboutLost}, (*rules.State).Lost)),
			Help: "Whether the level is lost.",
		},
	}
}

// about notes a fact's subject, while conditions for the engine are being read.
func (b *binding) about(s subject, fact *game.Fact) *game.Fact {
	if b.level == nil || b.inScript != "" {
		b.subjects[fact] = s
	}
	return fact
}

func (b *binding) boolFact(s subject, read func(*rules.State) bool) *game.Fact {
	return b.about(s, &game.Fact{
		Kind: engine.KindBool,
		Read: game.Reader(func(s *rules.State) engine.Value { return engine.Bool(read(s)) }),
	})
}

func (b *binding) atFact() *game.Fact {
	return b.about(subject{about: aboutAt}, &game.Fact{
		Kind: engine.KindWord,
		Read: game.Reader(func(s *rules.State) engine.Value { return engine.Word(b.design.Rooms[s.At()].Name) }),
		Word: func(site *game.Site, t grammar.Token) (string, bool) {
			room, ok := b.room(site, t)
			if !ok {
				return "", false
			}
			return b.design.Rooms[room].Name, true
		},
	})
}

func (b *binding) itemWord(site *game.Site, t grammar.Token) (string, bool) {
	item, ok := b.item(site, t)
	if !ok {
		return "", false
	}
	return b.items.Symbols[item].Name, true
}

func (b *binding) placeFact(place rules.Room) *game.Fact {
	return b.about(subject{about: aboutPlace, place: place}, &game.Fact{
		Kind: engine.KindList,
		Read: game.Reader(func(s *rules.State) engine.Value { return s.List(place) }),
		Word: b.itemWord,
		Has: func(word string) func(engine.State) bool {
			item := rules.Item(b.items.Find(word).Index)
			return func(s engine.State) bool { return s.(*rules.State).Count(place, item) > 0 }
		},
	})
}

func (b *binding) roomFact(site *game.Site, args []grammar.Token) *game.Fact {
	room, ok := b.room(site, args[0])
	if !ok {
		return nil
	}
	return b.placeFact(room)
}

func (b *binding) countFact(site *game.Site, args []grammar.Token) *game.Fact {
	item, ok := b.item(site, args[0])
	if !ok {
		return nil
	}
	return b.about(subject{about: aboutCount, item: item}, &game.Fact{
		Kind: engine.KindNumber,
		Most: rules.MaxNumber,
		Read: game.Reader(func(s *rules.State) engine.Value { return engine.Number(s.Count(rules.Inventory, item)) }),
	})
}

func (b *binding) carryingFact() *game.Fact {
	return b.about(subject{about: aboutLoad}, &game.Fact{
		Kind: engine.KindNumber,
		Most: rules.MaxNumber,
		Read: game.Reader(func(s *rules.State) engine.Value { return engine.Number(s.Load()) }),
	})
}

// Flag resolves the name of a flag, of a defined condition, or of a holder, which stands for what it has.
func (b *binding) Flag(site *game.Site, words []grammar.Token) *game.Fact {
	if len(words) > 1 {
		return nil
	}
	if place, isHolder := b.holder(site, words[0]); isHolder {
		return b.placeFact(place)
	}
	sym := b.flags.Find(words[0].Text)
	if sym == nil {
		return b.definedFact(site, words[0])
	}
	site.Refer(words[0], sym)
	flag := rules.Flag(sym.Index)
	b.flagsRead[flag] = true
	return b.boolFact(subject{about: aboutFlag, flag: flag}, func(s *rules.State) bool { return s.IsSet(flag) })
}

// Expand spells out "has X", "at R" and "playing NAME".
func (b *binding) Expand(t grammar.Test) grammar.Test {
	switch {
	case len(t.Fact) == 0 && strings.EqualFold(t.Op, "has"):
		inventory := t.Values[0]
		inventory.Kind, inventory.Text = grammar.Word, "inventory"
		t.Fact = []grammar.Term{inventory}
	case t.Op == "" && len(t.Fact) == 2 && t.Fact[0].Is("playing"):
		t.Fact, t.Op, t.Values = t.Fact[:1], "=", t.Fact[1:]
	case t.Op == "" && len(t.Fact) > 1 && t.Fact[0].Is("at"):
		t.Fact, t.Op, t.Values = t.Fact[:1], "=", t.Fact[1:]
		if len(t.Values) == 2 && t.Values[0].Is("room") {
			t.Values = t.Values[1:]
		}
	}
	return t
}
