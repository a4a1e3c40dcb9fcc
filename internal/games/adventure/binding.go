// Package adventure binds the lock-and-key game's syntax, which is in
// grammar/adventure.go, to its rules, which are in engine/adventure.
//
// Start with [Game]. names.go and declare.go build a level from the declarations,
// commands.go and facts.go resolve a script against it, and look.go, view.go and
// package paint show its states.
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
			rules.Unmet, rules.NoDoor, rules.Locked, rules.GameOver, rules.NoWay,
		},
		New:     newBinding,
		View:    view{},
		Ending:  ending,
		Remarks: true,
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
	sight   *rules.Sight // nil unless the level is played in the fog
	facts   []game.FactForm
	origins origins

	rooms, items, flags, actions, directions game.Names
	characters, containers                   game.Names
	definitions                              definitions

	hasNamedRoom bool            // if not, this is a classic level
	countable    map[string]bool // the stacks and the counters, by key
	counters     map[string]bool // by key
	amountsTotal int
	doorCount    int
	asksCorridor bool
	ways         map[way]int // the index of the door that has a way
	flagsRead    map[rules.Flag]bool
	// subjects says what each bound fact is about, for the conditions that the engine is to read.
	subjects map[*game.Fact]subject
	// inScript names the form in a script whose condition is being brought down to the engine's, or is "".
	inScript string
	memo     *memo
}

func newBinding(options game.Options) game.Binding {
	b := &binding{
		options:     options,
		design:      rules.Design{Capacity: rules.Unlimited, Start: rules.NoRoom},
		rooms:       game.Names{Kind: "room"},
		items:       game.Names{Kind: "item"},
		flags:       game.Names{Kind: "flag"},
		actions:     game.Names{Kind: "action"},
		directions:  game.Names{Kind: "direction"},
		characters:  game.Names{Kind: "character"},
		containers:  game.Names{Kind: "container"},
		definitions: definitions{names: game.Names{Kind: "condition"}},
		countable:   map[string]bool{},
		counters:    map[string]bool{},
		origins:     newOrigins(),
		memo:        &memo{options: options},
		subjects:    map[*game.Fact]subject{},
		flagsRead:   map[rules.Flag]bool{},
	}
	b.facts = append(b.factTable(), b.futureFacts()...)
	return b
}

func (b *binding) Facts() []game.FactForm { return b.facts }

func (b *binding) Start(context.Context) (engine.State, error) { return b.level.Start(), nil }

func (b *binding) Words() (commands, facts []string) {
	commands = slices.AppendSeq(slices.Collect(b.actions.All()), b.directions.All())
	facts = slices.AppendSeq(slices.Collect(b.flags.All()), b.definitions.names.All())
	facts = slices.AppendSeq(slices.AppendSeq(facts, b.characters.All()), b.containers.All())
	return commands, facts
}

// Finish fills in the classic level's defaults, and makes the level.
func (b *binding) Finish(site *game.Site) {
	b.addClassicNames(site)
	b.growDesign()
	d := &b.design
	for _, sym := range b.rooms.Symbols {
		room := rules.Room(sym.Index)
		if name.IsDigits(sym.Name) && len(b.origins.locks[room]) == 0 {
			key := b.items.Builtin(site, keyOf(sym.Name))
			d.Rooms[room].Locks = []rules.Check{{Cond: has(rules.Inventory, rules.Item(key.Index), 1)}}
		}
	}
	b.growDesign()
	if d.Start == rules.NoRoom {
		d.Start = 0
		if zero := b.rooms.Find("0"); zero != nil {
			d.Start = rules.Room(zero.Index)
		}
	}
	switch {
	case b.origins.goal.File != nil:
	case !b.hasNamedRoom:
		d.Goal = rules.Cond{Op: rules.At, Place: 9}
	case len(d.Rooms) > 0: // there are none if every room's name was an error
		last := d.Rooms[len(d.Rooms)-1]
		site.Lacks("this level has named rooms, so it needs a goal, such as `goal at %s`", name.Quote(last.Name))
	}
	d.NoCorridor = b.movesByActions()
	level, err := rules.NewLevel(*d)
	if err != nil {
		level = namesOnly(d)
	}
	b.level = level
	start := b.origins.start
	if len(d.Holding) == 0 && len(d.Characters) > 0 {
		start = b.origins.characters[0]
	}
	b.checkLoad(site, start.Span(), nil)
	b.checkHolders(site)
	if err != nil && len(site.Errors) == 0 { // otherwise it has been reported, with its position
		site.Errorf(game.Whole, "%v", err)
	}
	b.checkPrices(site)
	if site.Index {
		b.addDetails()
	}
}

// namesOnly stands in for a design that has errors, so that the script's commands can still be checked.
func namesOnly(d *rules.Design) *rules.Level {
	bare := rules.Design{Rooms: make([]rules.RoomDesign, max(1, len(d.Rooms))), Flags: d.Flags}
	for i, room := range d.Rooms {
		bare.Rooms[i].Name = room.Name
	}
	for _, item := range d.Items {
		if item.Counter != nil {
			item.Counter = &rules.Counter{}
		}
		bare.Items = append(bare.Items, rules.ItemDesign{Name: item.Name, Weight: item.Weight, Counter: item.Counter})
	}
	for _, c := range d.Containers {
		bare.Containers = append(bare.Containers, rules.Container{Name: c.Name, Item: rules.NoItem})
	}
	for _, c := range d.Characters {
		bare.Characters = append(bare.Characters, rules.CharacterDesign{Name: c.Name})
	}
	level, _ := rules.NewLevel(bare) // names and weights were checked as they were declared
	return level
}

// checkLoad reports an error if the items that a player starts with, and some more, do not fit, or pass a limit.
func (b *binding) checkLoad(site *game.Site, at grammar.Span, more []rules.Item) {
	held, capacity := b.firstBag()
	fail := func(format string, args ...any) {
		site.Report(&grammar.Error{Span: at, Code: game.CodeInvalid, Message: fmt.Sprintf(format, args...)})
	}
	load, isWeighed, gains := 0, false, map[rules.Item]int{}
	for _, item := range slices.Concat(held, more) {
		design := &b.design.Items[item]
		load += b.level.Weight(item)
		isWeighed = isWeighed || design.Weight != nil
		if c := design.Counter; c != nil && c.Max == rules.Unlimited {
			if gains[item]++; c.Start+gains[item] == rules.MaxNumber+1 {
				fail("the counter %s would start past the limit of %s", name.Quote(design.Name), prose.Number(rules.MaxNumber))
			}
		}
	}
	what := prose.Count(load, "item")
	if isWeighed {
		what = "a weight of " + prose.Number(load)
	}
	switch {
	case load > rules.MaxNumber:
		fail("the player starts with %s, but the limit is %s", what, prose.Number(rules.MaxNumber))
	case load > capacity:
		fail("the player starts with %s, but the capacity is %d", what, capacity)
	}
}

// addClassicNames gives a classic level its ten rooms, in order, and the items A to Z, unless it has them.
func (b *binding) addClassicNames(site *game.Site) {
	if b.hasNamedRoom || len(b.rooms.Symbols) > 0 {
		return
	}
	for r := '0'; r <= '9'; r++ {
		b.rooms.Builtin(site, string(r))
	}
	for item := 'A'; item <= 'Z'; item++ {
		b.items.Builtin(site, string(item))
	}
}

// growDesign gives the design a room, an item and a flag for each name declared so far.
func (b *binding) growDesign() {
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
	if !b.hasNamedRoom && t.Kind != grammar.Param && b.rooms.Find(t.Text) == nil {
		site.Report(site.NewError(t, game.CodeUnknownName, "there is no room %s; the rooms are 0 to 9", game.Show(t)))
		return 0, false
	}
	return resolve[rules.Room](site, &b.rooms, t)
}

// item resolves an item's name.
func (b *binding) item(site *game.Site, t grammar.Token) (rules.Item, bool) {
	if !b.hasNamedRoom && isCapitals(t) && b.items.Find(t.Text) == nil {
		site.Report(site.NewError(t, game.CodeUnknownName,
			"unknown item %s; capitals count as separate items only in a numbered room's list", t.Text))
		return 0, false
	}
	if isBareNumber(t) && b.items.Find(t.Text) == nil {
		site.Report(site.NewError(t, game.CodeUnknownName,
			"unknown item %s; a number is an amount only straight before a stack or a counter", game.Show(t)))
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

// each resolves every token of a list, and returns the results of those that have no error.
func each[T any](site *game.Site, tokens []grammar.Token, one func(*game.Site, grammar.Token) (T, bool)) []T {
	var all []T
	for _, t := range tokens {
		if v, ok := one(site, t); ok {
			all = append(all, v)
		}
	}
	return all
}

// isCapitals reports whether a word is several capitals, such as YZ.
func isCapitals(t grammar.Token) bool {
	return t.Kind == grammar.Word && len(t.Text) > 1 && strings.Trim(t.Text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}
