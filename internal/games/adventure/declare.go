package adventure

import (
	"math"
	"slices"
	"strings"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
)

// Slots returns what a declaration sets that a level has only one of.
func (b *binding) Slots(decl grammar.Decl) []game.Slot {
	switch d := decl.(type) {
	case *grammar.CapacityDecl:
		return game.OneSlot("capacity")
	case *grammar.StartDecl:
		return game.OneSlot("start")
	case *grammar.GoalDecl:
		return game.OneSlot("goal")
	case *grammar.DoorDecl:
		way := func(from, to string) game.Slot { return game.Slot{Name: "door\n" + from + "\n" + to, Unchecked: true} }
		from, to := d.From.Key(), d.To.Key()
		if d.BothWays && from != to {
			return []game.Slot{way(from, to), way(to, from)}
		}
		return []game.Slot{way(from, to)}
	}
	return nil
}

// Passes returns the steps that build the level: the names first, and then the rules that use them.
func (b *binding) Passes() []game.Pass {
	return []game.Pass{b.noteNamedRoom, b.nameRoom, b.nameThings, b.addRule}
}

// noteNamedRoom finds out whether this is a classic level.
func (b *binding) noteNamedRoom(_ *game.Site, decl grammar.Decl) {
	if d, ok := decl.(*grammar.RoomDecl); ok && !isNumber(d.Room) {
		b.hasNamedRoom = true
	}
}

func isNumber(t grammar.Token) bool { return name.IsDigits(strings.TrimPrefix(t.Text, "-")) }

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

// nameThings declares the items, flags and actions that a declaration mentions.
func (b *binding) nameThings(site *game.Site, decl grammar.Decl) {
	b.addClassicNames(site)
	switch d := decl.(type) {
	case *grammar.RoomDecl:
		b.nameItems(site, contents(d))
		if len(d.Room.Text) == 1 && isNumber(d.Room) {
			b.items.Builtin(site, keyOf(d.Room.Text))
		}
	case *grammar.StackDecl:
		b.nameItems(site, d.Items)
		for _, item := range b.knownItems(d.Items) {
			b.stacks[item] = true
		}
	case *grammar.RecipeDecl:
		b.nameItems(site, d.Inputs, d.Outputs)
	case *grammar.DoorDecl:
		b.nameItems(site, d.Spends)
	case *grammar.StartDecl:
		b.nameItems(site, d.With)
		b.nameFlags(site, d.Sets)
	case *grammar.ActionDecl:
		b.nameItems(site, d.Spends, d.Gives)
		b.nameFlags(site, d.Sets, d.Clears)
		if game.CheckUnreserved(site, grammar.Adventure, b.facts, d.Name, "an action") {
			b.actions.Mention(site, d.Name)
		}
	}
	b.growDesign()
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

func (b *binding) nameItems(site *game.Site, lists ...[]grammar.Token) {
	for _, t := range slices.Concat(lists...) {
		b.items.Mention(site, t)
	}
}

func (b *binding) nameFlags(site *game.Site, lists ...[]grammar.Token) {
	for _, t := range slices.Concat(lists...) {
		if b.flags.Find(t.Text) == nil {
			b.checkFlagName(site, t)
		}
		b.flags.Mention(site, t)
	}
}

func (b *binding) checkFlagName(site *game.Site, t grammar.Token) {
	if strings.HasPrefix(t.Key(), "room ") {
		site.Errorf(t, "%s reads as the name of a room's fact, so it cannot name a flag", game.Show(t))
		return
	}
	game.CheckUnreserved(site, grammar.Adventure, b.facts, t, "a flag")
}

// addRule adds what a declaration says to the design. All names are known by now.
func (b *binding) addRule(site *game.Site, decl grammar.Decl) {
	switch d := decl.(type) {
	case *grammar.CapacityDecl:
		b.setCapacity(site, d)
	case *grammar.RoomDecl:
		b.fillRoom(site, d)
	case *grammar.RecipeDecl:
		b.addRecipe(site, d)
	case *grammar.DoorDecl:
		b.addDoor(site, d)
	case *grammar.LockDecl:
		b.addLock(site, d)
	case *grammar.GuardDecl:
		b.addGuard(site, d)
	case *grammar.ActionDecl:
		b.addAction(site, d)
	case *grammar.StartDecl:
		b.setStart(site, d)
	case *grammar.GoalDecl:
		b.origins.goal = site.Origin
		b.design.Goal = b.cond(site, &d.Cond)
	case *grammar.LoseDecl:
		b.origins.loses = append(b.origins.loses, site.Origin)
		b.design.Lose.Args = append(b.design.Lose.Args, b.cond(site, &d.Cond))
	}
}

func (b *binding) setCapacity(site *game.Site, d *grammar.CapacityDecl) {
	b.origins.capacity = site.Origin
	if n, ok := site.Number(d.N, "the capacity", 0, math.MaxInt); ok {
		b.design.Capacity = min(n, rules.Unlimited)
	}
}

// known returns the indexes of the names that an earlier pass declared. That pass has reported the others.
func known[T ~int32](names *game.Names, tokens []grammar.Token) (all []T) {
	for _, t := range tokens {
		if sym := names.Find(t.Text); sym != nil {
			all = append(all, T(sym.Index))
		}
	}
	return all
}

func (b *binding) knownItems(list []grammar.Token) []rules.Item {
	return known[rules.Item](&b.items, list)
}
func (b *binding) knownFlags(list []grammar.Token) []rules.Flag {
	return known[rules.Flag](&b.flags, list)
}

// place notes that a list puts items in a place, and returns them. An item may be placed once, unless it stacks.
func (b *binding) place(site *game.Site, list []grammar.Token, place rules.Room) (items []rules.Item) {
	for _, t := range list {
		sym := b.items.Find(t.Text)
		if sym == nil {
			continue
		}
		item := rules.Item(sym.Index)
		if earlier, twice := b.origins.firstPlaced(item); twice && !b.stacks[item] {
			site.Conflictf(t, earlier,
				"item %s is placed twice; if there are meant to be several, declare `stack %[1]s`", name.Quote(sym.Name))
		}
		b.origins.placements[item] = append(b.origins.placements[item], placement{site.Origin, site.Span(t), place})
		items = append(items, item)
	}
	return items
}

func (b *binding) fillRoom(site *game.Site, d *grammar.RoomDecl) {
	sym := b.rooms.Find(d.Room.Text)
	if sym == nil {
		b.place(site, contents(d), rules.NoRoom) // its name was refused, but its items are still checked
		return
	}
	room := &b.design.Rooms[sym.Index]
	room.Items = append(room.Items, b.place(site, contents(d), rules.Room(sym.Index))...)
}

func (b *binding) addRecipe(site *game.Site, d *grammar.RecipeDecl) {
	b.origins.recipes = append(b.origins.recipes, site.Origin)
	b.design.Recipes = append(b.design.Recipes, rules.Recipe{
		Inputs:  b.knownItems(d.Inputs),
		Outputs: b.knownItems(d.Outputs),
		If:      b.checks(site, d.If),
	})
}

func (b *binding) addDoor(site *game.Site, d *grammar.DoorDecl) {
	from, fromOK := b.room(site, d.From)
	to, toOK := b.room(site, d.To)
	door := rules.Door{From: from, To: to, BothWays: d.BothWays, If: b.checks(site, d.If), Toll: b.knownItems(d.Spends)}
	if !fromOK || !toOK {
		return
	}
	ways := [][2]rules.Room{{from, to}}
	if door.BothWays && from != to {
		ways = append(ways, [2]rules.Room{to, from})
	}
	for _, way := range ways {
		if earlier, twice := b.doorOn[way]; twice {
			site.Conflictf(game.Whole, b.origins.doors[earlier].Span(),
				"there is already a door from %s to %s; join the conditions with or",
				name.Quote(b.design.Rooms[way[0]].Name), name.Quote(b.design.Rooms[way[1]].Name))
			return
		}
	}
	for _, way := range ways {
		b.doorOn[way] = len(b.design.Doors)
	}
	b.origins.doors = append(b.origins.doors, site.Origin)
	b.design.Doors = append(b.design.Doors, door)
}

func (b *binding) addLock(site *game.Site, d *grammar.LockDecl) {
	rooms := each(site, d.Rooms, b.room)
	checks := b.checks(site, d.Check)
	for _, room := range rooms {
		b.origins.locks[room] = append(b.origins.locks[room], site.Origin)
		b.design.Rooms[room].Locks = append(b.design.Rooms[room].Locks, checks...)
	}
}

func (b *binding) addGuard(site *game.Site, d *grammar.GuardDecl) {
	checks := b.checks(site, &d.Check)
	items := each(site, d.Items, b.item)
	if len(d.Items) == 0 {
		for item := range b.design.Items {
			items = append(items, rules.Item(item))
		}
	}
	for _, item := range items {
		guards, origins := &b.design.Items[item].Take, b.origins.takes
		if d.Drop {
			guards, origins = &b.design.Items[item].Drop, b.origins.drops
		}
		*guards = append(*guards, checks...)
		origins[item] = append(origins[item], site.Origin)
	}
}

func (b *binding) addAction(site *game.Site, d *grammar.ActionDecl) {
	action := rules.Action{If: b.checks(site, d.If), Effect: rules.Effect{
		Spends: b.knownItems(d.Spends),
		Gives:  b.knownItems(d.Gives),
		Sets:   b.knownFlags(d.Sets),
		Clears: b.knownFlags(d.Clears),
		Goes:   rules.NoRoom,
	}}
	if d.Goes != nil {
		action.Goes, _ = b.room(site, *d.Goes)
	}
	if sym := b.actions.Find(d.Name.Text); sym != nil {
		action.Name = sym.Name
		b.origins.actions = append(b.origins.actions, site.Origin)
		b.design.Actions = append(b.design.Actions, action)
	}
}

func (b *binding) setStart(site *game.Site, d *grammar.StartDecl) {
	b.origins.start = site.Origin
	if d.Room != nil {
		b.design.Start, _ = b.room(site, *d.Room)
	}
	b.design.Holding = b.place(site, d.With, rules.Inventory)
	b.design.Set = b.knownFlags(d.Sets)
}
