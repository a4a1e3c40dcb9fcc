package adventure

import (
	"slices"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
)

// A point is a direction that the language knows.
type point struct{ name, short, opposite string }

var compass = []point{
	{"north", "n", "south"}, {"northeast", "ne", "southwest"}, {"east", "e", "west"}, {"southeast", "se", "northwest"},
	{"south", "s", "north"}, {"southwest", "sw", "northeast"}, {"west", "w", "east"}, {"northwest", "nw", "southeast"},
	{"up", "u", "down"}, {"down", "d", "up"}, {"in", "", "out"}, {"out", "", "in"},
}

// pointOf returns the point with a name or a short form, given as a key.
func pointOf(key string) (point, bool) {
	i := slices.IndexFunc(compass, func(p point) bool { return key == p.name || key == p.short && key != "" })
	if i < 0 {
		return point{}, false
	}
	return compass[i], true
}

// directionsOf returns the keys of a door's direction there and back, each of which may be "".
func directionsOf(d *grammar.DoorDecl) (there, back string) {
	if d.Direction == nil {
		return "", ""
	}
	there = d.Direction.Key()
	if p, ok := pointOf(there); ok {
		there, back = p.name, p.opposite
	}
	if d.Back != nil {
		back = d.Back.Key()
	}
	if p, ok := pointOf(back); ok {
		back = p.name
	}
	if !d.BothWays || d.From.Key() == d.To.Key() {
		back = ""
	}
	return there, back
}

// doorSlots lets a door that is typed at the prompt replace one that leads the same way, or that has the same direction.
func doorSlots(d *grammar.DoorDecl) (slots []game.Slot) {
	add := func(from, to, direction string) {
		slots = append(slots, game.Slot{Name: "door\n" + from + "\n" + to, Unchecked: true})
		if direction != "" {
			slots = append(slots, game.Slot{Name: "exit\n" + from + "\n" + direction, Unchecked: true})
		}
	}
	from, to := d.From.Key(), d.To.Key()
	there, back := directionsOf(d)
	add(from, to, there)
	if d.BothWays && from != to {
		add(to, from, back)
	}
	return slots
}

// nameDirections declares a door's directions. A level that has any also knows every point of the compass.
func (b *binding) nameDirections(site *game.Site, d *grammar.DoorDecl) {
	for _, t := range []*grammar.Token{d.Direction, d.Back} {
		if t == nil {
			continue
		}
		for _, p := range compass {
			b.directions.Builtin(site, p.name)
		}
		if p, ok := pointOf(t.Key()); ok {
			site.Refer(*t, b.directions.Find(p.name))
		} else {
			b.directions.Mention(site, *t)
		}
	}
}

// Shorthand resolves a direction, or its short form.
func (b *binding) Shorthand(site *game.Site, words []grammar.Token) engine.Command {
	if len(b.directions.Symbols) == 0 {
		return nil
	}
	t, ok := grammar.Join(words)
	if !ok || t.Kind == grammar.Param {
		return nil
	}
	sym := b.directions.Find(t.Text)
	if p, ok := pointOf(t.Key()); ok && sym == nil && b.rooms.Find(t.Text) == nil {
		sym = b.directions.Find(p.name)
	}
	if sym == nil {
		return nil
	}
	site.Refer(t, sym)
	return b.level.Head(sym.Name)
}

// A way is how a player asks for one side of a door: by its direction, or if it has none by the room that it leads to.
type way struct {
	from, to  rules.Room // to is NoRoom if there is a direction
	direction string
}

func wayOf(from, to rules.Room, direction string) way {
	if direction != "" {
		to = rules.NoRoom
	}
	return way{from, to, direction}
}

func (b *binding) addDoor(site *game.Site, d *grammar.DoorDecl) {
	if b.ways == nil {
		// A large level is mostly doors, and growing their list would take a tenth of the time to load it.
		b.ways, b.design.Doors = make(map[way]int, b.doorCount), make([]rules.Door, 0, b.doorCount)
	}
	from, fromOK := b.room(site, d.From)
	to, toOK := b.room(site, d.To)
	there, back := directionsOf(d)
	door := rules.Door{
		From: from, To: to, BothWays: d.BothWays,
		Direction: b.direction(site, there), Back: b.direction(site, back),
		If: b.checks(site, d.If), Toll: b.knownItems(site, d.Spends),
	}
	door.Each = b.effect(site, d.Costs, &d.Effects, door.Toll...)
	if !fromOK || !toOK {
		return
	}
	ways := []way{wayOf(from, to, door.Direction)}
	if door.BothWays && from != to {
		ways = append(ways, wayOf(to, from, door.Back))
	} else if d.Back != nil {
		site.Errorf(*d.Back, "this door has no way back, so it takes only one direction; a name with spaces needs quotes")
	}
	for _, w := range ways {
		if earlier, twice := b.ways[w]; twice {
			b.reportSecondDoor(site, w, b.origins.doors[earlier].Span())
			return
		}
	}
	for _, w := range ways {
		b.ways[w] = len(b.design.Doors)
	}
	b.origins.doors = append(b.origins.doors, site.Origin)
	b.design.Doors = append(b.design.Doors, door)
}

func (b *binding) reportSecondDoor(site *game.Site, w way, earlier grammar.Span) {
	from := name.Quote(b.design.Rooms[w.from].Name)
	if w.direction != "" {
		site.Conflictf(game.Whole, earlier, "%s already has an exit %s", from, name.Quote(w.direction))
		return
	}
	site.Conflictf(game.Whole, earlier,
		"there is already a door from %s to %s; join the conditions with or", from, name.Quote(b.design.Rooms[w.to].Name))
}

// direction returns the name of a door's direction as the level spells it, or "" for none.
func (b *binding) direction(site *game.Site, key string) string {
	sym := b.directions.Find(key)
	if sym == nil {
		return ""
	}
	// "go north" means a room of that name, so then the bare word must be free to mean the direction.
	_, isKeyword := grammar.Adventure.FormOf(grammar.Token{Kind: grammar.Word, Text: key})
	if b.rooms.Find(key) != nil && (isKeyword || b.actions.Find(key) != nil) {
		site.Errorf(game.Whole, "the direction %s could not be typed: a room and a command have that name too", name.Quote(sym.Name))
	}
	return sym.Name
}

func (b *binding) addCorridor(site *game.Site) {
	b.asksCorridor = true
	if len(b.origins.doors) > 0 {
		site.Errorf(game.Whole, "a level has doors or a corridor, and this one has doors")
	}
}

// movesByActions reports whether actions move the player, and nothing in the level speaks of another way.
func (b *binding) movesByActions() bool {
	isNumbered := func(room rules.RoomDesign) bool { return name.IsDigits(room.Name) }
	goes := func(a rules.Action) bool { return a.Goes != rules.NoRoom }
	return !b.asksCorridor && b.doorCount+len(b.origins.locks) == 0 &&
		!slices.ContainsFunc(b.design.Rooms, isNumbered) && slices.ContainsFunc(b.design.Actions, goes)
}
