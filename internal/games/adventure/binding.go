// Package adventure binds the lock-and-key game's syntax to its engine.
package adventure

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// Game returns the adventure's row in the table of games.
func Game() *game.Game {
	return &game.Game{
		Name: "adventure",
		Reasons: []engine.Reason{
			rules.NotHere, rules.NotHeld, rules.Guarded, rules.Full, rules.NoRecipe,
			rules.Unmet, rules.NoDoor, rules.Locked, rules.GameOver,
		},
		New:     newBinding,
		View:    view{},
		Advisor: advisor{},
		Ending:  ending,
	}
}

func ending(state engine.State) string {
	if s := state.(*rules.State); s.Won() || s.Lost() {
		return s.Outcome().Name // won and lost are facts too
	}
	return "not won and not lost"
}

type binding struct {
	options game.Options
	design  rules.Design
	level   *rules.Level
	verbs   []game.Verb
	facts   []game.FactForm

	rooms, items, flags, actions game.Names

	named   bool // a room has a name, so this is no classic level
	settled bool // all the rooms are declared
	hasGoal bool
	start   grammar.Span
	stacks  map[rules.Item]bool
	placed  map[rules.Item]grammar.Span
	ways    map[[2]rules.Room]grammar.Span
	locked  map[rules.Room]bool // a lock line replaces the room's own lock
	// subjects says what each bound fact is about, for the level's own conditions.
	subjects map[*game.Fact]subject
	// recipeAt and actionAt place the design's recipes and actions, for warnings.
	recipeAt, actionAt []grammar.Span
	flagsRead          map[rules.Flag]bool
}

func newBinding(options game.Options) game.Binding {
	b := &binding{
		options:   options,
		design:    rules.Design{Capacity: rules.Unlimited, Start: rules.NoRoom},
		rooms:     game.Names{Kind: "room"},
		items:     game.Names{Kind: "item"},
		flags:     game.Names{Kind: "flag"},
		actions:   game.Names{Kind: "action"},
		stacks:    map[rules.Item]bool{},
		placed:    map[rules.Item]grammar.Span{},
		ways:      map[[2]rules.Room]grammar.Span{},
		locked:    map[rules.Room]bool{},
		subjects:  map[*game.Fact]subject{},
		flagsRead: map[rules.Flag]bool{},
	}
	b.verbs, b.facts = b.verbTable(), append(b.factTable(), b.futureFacts()...)
	return b
}

func (b *binding) Verbs() []game.Verb     { return b.verbs }
func (b *binding) Facts() []game.FactForm { return b.facts }

func (b *binding) Start(context.Context) (engine.State, error) { return b.level.Start(), nil }

func (b *binding) Words() (commands, facts []string) {
	return slices.Collect(b.actions.All()), slices.Collect(b.flags.All())
}

// Finish fills in the classic level's defaults, and makes the level.
func (b *binding) Finish(site *game.Site) {
	b.settle(site)
	d := &b.design
	for _, sym := range b.rooms.Symbols {
		room := rules.Room(sym.Index)
		if name.IsDigits(sym.Name) && !b.locked[room] {
			key := b.items.Builtin(site, keyOf(sym.Name))
			d.Rooms[room].Locks = []rules.Check{{Cond: has(rules.Inventory, rules.Item(key.Index), 1)}}
		}
	}
	b.grow()
	if d.Start == rules.NoRoom {
		d.Start = 0
		if zero := b.rooms.Find("0"); zero != nil {
			d.Start = rules.Room(zero.Index)
		}
	}
	switch {
	case b.hasGoal:
	case !b.named:
		d.Goal = rules.Cond{Op: rules.At, Place: 9}
	case len(d.Rooms) > 0: // with none, each room's name was refused
		site.Lacks("this level has named rooms, so it needs a goal, such as `goal at %s`", name.Quote(d.Rooms[len(d.Rooms)-1].Name))
	}
	if len(d.Holding) > d.Capacity {
		site.Report(&grammar.Error{Span: b.start, Message: fmt.Sprintf("the player starts with %s, but the capacity is %d", prose.Count(len(d.Holding), "item"), d.Capacity)})
	}
	b.level = rules.NewLevel(*d)
}

// settle ends the declaring of rooms. With no named room this is a classic
// level: it has all ten rooms, in order, and the items A to Z.
func (b *binding) settle(site *game.Site) {
	if b.settled {
		return
	}
	b.settled = true
	if !b.named {
		for r := '0'; r <= '9'; r++ {
			b.rooms.Builtin(site, string(r))
		}
		for item := 'A'; item <= 'Z'; item++ {
			b.items.Builtin(site, string(item))
		}
	}
	b.grow()
}

// grow gives the design a room, an item and a flag for each name declared so far.
func (b *binding) grow() {
	d := &b.design
	for _, sym := range b.rooms.Symbols[len(d.Rooms):] {
		d.Rooms = append(d.Rooms, rules.RoomDesign{Name: sym.Name})
	}
	for _, sym := range b.items.Symbols[len(d.Items):] {
		d.Items = append(d.Items, rules.ItemDesign{Name: sym.Name})
	}
	for _, sym := range b.flags.Symbols[len(d.Flags):] {
		d.Flags = append(d.Flags, sym.Name)
	}
}

// room resolves a room's name.
func (b *binding) room(site *game.Site, t grammar.Token) (rules.Room, bool) {
	b.settle(site)
	if b.rooms.Find(t.Text) == nil && t.Kind != grammar.Param && !b.named {
		site.Errorf(t, "there is no room %s; the rooms are 0 to 9", game.Show(t))
		return 0, false
	}
	return resolve[rules.Room](site, &b.rooms, t)
}

// item resolves an item's name.
func (b *binding) item(site *game.Site, t grammar.Token) (rules.Item, bool) {
	if !b.named && isRun(t) && b.items.Find(t.Text) == nil {
		site.Errorf(t, "unknown item %s; only in a numbered room's list is a run of capitals so many items", t.Text)
		return 0, false
	}
	return resolve[rules.Item](site, &b.items, t)
}

func resolve[T ~int32](site *game.Site, names *game.Names, t grammar.Token) (T, bool) {
	sym, ok := names.Resolve(site, t)
	if !ok {
		return 0, false
	}
	return T(sym.Index), true
}

// each applies one of the resolving methods to a list, and keeps what resolved.
func each[T any](site *game.Site, tokens []grammar.Token, one func(*game.Site, grammar.Token) (T, bool)) []T {
	var all []T
	for _, t := range tokens {
		if v, ok := one(site, t); ok {
			all = append(all, v)
		}
	}
	return all
}

// isRun reports whether a word is several capitals, such as YZ.
func isRun(t grammar.Token) bool {
	return t.Kind == grammar.Word && len(t.Text) > 1 && strings.Trim(t.Text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// letter returns one character of a word as a word of its own.
func letter(t grammar.Token, i int) grammar.Token {
	return grammar.Token{Kind: grammar.Word, Text: t.Text[i : i+1], Offset: t.Offset + i, End: t.Offset + i + 1}
}
