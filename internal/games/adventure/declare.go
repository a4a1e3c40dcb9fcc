package adventure

import (
	"slices"

	"github.com/latch/latch/engine"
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
		return doorSlots(d)
	case *grammar.CounterDecl:
		return game.OneSlot("counter " + name.Quote(d.Name.Key()))
	case *grammar.CharacterDecl:
		return []game.Slot{{Name: "character\n" + d.Name.Key(), Unchecked: true}}
	case *grammar.ContainerDecl:
		return []game.Slot{{Name: "container\n" + d.Name.Key(), Unchecked: true}}
	case *grammar.DefineDecl:
		return game.OneSlot("condition " + name.Quote(d.Name.Key()))
	case *grammar.DescribeDecl:
		return []game.Slot{{Name: "describe\n" + d.Kind + "\n" + d.Name.Key(), Unchecked: true}}
	case *grammar.WeightDecl:
		var slots []game.Slot
		for _, t := range d.Items {
			slots = append(slots, game.Slot{Name: "the weight of " + name.Quote(t.Key())})
		}
		return slots
	}
	return nil
}

// Passes returns the steps that build the level: the names first, and then the rules that use them.
func (b *binding) Passes() []game.Pass {
	return []game.Pass{b.survey, b.nameRoom, b.nameThings, b.addRule}
}

// addRule adds what a declaration says to the design. All names are known by now.
func (b *binding) addRule(site *game.Site, decl grammar.Decl) {
	switch d := decl.(type) {
	case *grammar.CapacityDecl:
		b.setCapacity(site, d)
	case *grammar.RoomDecl:
		b.fillRoom(site, d)
	case *grammar.StackDecl:
		b.refuseCounters(site, d.Items, "be a stack")
	case *grammar.CounterDecl:
		b.addCap(site, d)
	case *grammar.CharacterDecl:
		b.addCharacter(site, d)
	case *grammar.ContainerDecl:
		b.addContainer(site, d)
	case *grammar.WeightDecl:
		b.setWeight(site, d)
	case *grammar.DefineDecl:
		b.resolveDefinition(site, d.Name)
	case *grammar.DescribeDecl:
		b.describe(site, d)
	case *grammar.EveryGoDecl:
		b.addEveryGo(site, d)
	case *grammar.RecipeDecl:
		b.addRecipe(site, d)
	case *grammar.DoorDecl:
		b.addDoor(site, d)
	case *grammar.CorridorDecl:
		b.addCorridor(site)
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
		b.addEnding(site, d.Says, rules.Ending{Won: true, If: always})
	case *grammar.LoseDecl:
		b.origins.loses = append(b.origins.loses, site.Origin)
		cond := b.cond(site, &d.Cond)
		if d.Fair {
			b.design.Fair = append(b.design.Fair, len(b.design.Lose.Args))
		}
		b.design.Lose.Args = append(b.design.Lose.Args, cond)
		b.addEnding(site, d.Says, rules.Ending{If: cond})
	}
}

func (b *binding) addEnding(site *game.Site, says *grammar.Token, ending rules.Ending) {
	if says != nil {
		ending.Says, _ = site.Text(*says, "a sentence")
		b.design.Endings = append(b.design.Endings, ending)
	}
}

func (b *binding) setWeight(site *game.Site, d *grammar.WeightDecl) {
	b.refuseCounters(site, d.Items, "have a weight")
	weight, _ := site.Number(d.N, "the weight", 0, maxAmount)
	for _, item := range each(site, d.Items, b.item) {
		b.design.Items[item].Weight = &weight
	}
}

// refuseCounters reports each counter in a list of things that must be in the bag or in a room.
func (b *binding) refuseCounters(site *game.Site, list []grammar.Token, what string) {
	for _, t := range list {
		if b.counters[t.Key()] {
			site.Errorf(t, "%s is a counter, so it cannot %s", game.Show(t), what)
		}
	}
}

// effect resolves what a door, an action or "every go" does. A door may also have a toll.
func (b *binding) effect(site *game.Site, spends []grammar.Token, e *grammar.Effects, toll ...rules.Item) rules.Effect {
	effect := rules.Effect{
		Spends:  b.knownItems(site, spends),
		Gives:   b.knownItems(site, e.Gives),
		Sets:    b.knownFlags(e.Sets),
		Clears:  b.knownFlags(e.Clears),
		Toggles: b.knownFlags(e.Toggles),
		Goes:    rules.NoRoom,
	}
	for _, put := range e.Puts {
		b.refuseCounters(site, put.Items, "lie in a room")
		room, _ := b.room(site, put.Room)
		for _, item := range b.knownItems(site, put.Items) {
			effect.Puts = append(effect.Puts, rules.Put{Item: item, Room: room})
		}
	}
	for _, a := range b.amounts(site, e.Removes) {
		switch item, ok := b.item(site, a.name); {
		case ok && b.counters[a.name.Key()]:
			site.Errorf(a.name, "%s is a counter, and removes takes only items of which there is one; use spends", game.Show(a.name))
		case ok && b.isCountable(item):
			site.Errorf(a.name, "%s is a stack, and removes takes only items of which there is one; use spends", game.Show(a.name))
		case ok:
			effect.Removes = append(effect.Removes, item)
		}
	}
	for _, m := range e.Moves {
		b.addMoves(site, &effect, m, toll)
	}
	if e.Says != nil {
		effect.Says, _ = site.Text(*e.Says, "a sentence")
	}
	return effect
}

func (b *binding) setCapacity(site *game.Site, d *grammar.CapacityDecl) {
	b.origins.capacity = site.Origin
	if n, ok := site.Number(d.N, "the capacity", 0, rules.MaxNumber); ok {
		b.design.Capacity = n
	}
}

// knownFlags returns the flags that an earlier pass declared. That pass has reported the others.
func (b *binding) knownFlags(list []grammar.Token) (flags []rules.Flag) {
	for _, t := range list {
		if sym := b.flags.Find(t.Text); sym != nil {
			flags = append(flags, rules.Flag(sym.Index))
		}
	}
	return flags
}

// knownItems is like knownFlags, with each item as many times as its amount says.
func (b *binding) knownItems(site *game.Site, list []grammar.Token) (items []rules.Item) {
	for _, a := range b.amounts(site, list) {
		if sym := b.items.Find(a.name.Text); sym != nil {
			items = append(items, b.repeated(site, rules.Item(sym.Index), a)...)
		}
	}
	return items
}

// place notes that a list puts items in a place, and returns them. An item may be placed once, unless it stacks.
func (b *binding) place(site *game.Site, list []grammar.Token, place rules.Room) (items []rules.Item) {
	if place >= b.design.Inside(0) {
		b.refuseCounters(site, list, "be in a container or a character's bag")
	} else if place != rules.Inventory {
		b.refuseCounters(site, list, "lie in a room")
	}
	for _, a := range b.amounts(site, list) {
		sym := b.items.Find(a.name.Text)
		if sym == nil {
			continue
		}
		item := rules.Item(sym.Index)
		if earlier, twice := b.origins.firstPlaced(item); twice && !b.isCountable(item) {
			site.Conflictf(a.name, earlier,
				"item %s is placed twice; if there are meant to be several, declare `stack %[1]s`", name.Quote(sym.Name))
		}
		b.origins.placements[item] = append(b.origins.placements[item], placement{site.Origin, site.Span(a.name), place})
		items = append(items, b.repeated(site, item, a)...)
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
		Inputs:  b.knownItems(site, d.Inputs),
		Outputs: b.knownItems(site, d.Outputs),
		If:      b.checks(site, d.If),
	})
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
	if b.addCastGuard(site, d, checks) {
		return
	}
	for _, item := range b.guarded(site, d.Items) {
		guards, origins := &b.design.Items[item].Take, b.origins.takes
		if d.Drop {
			guards, origins = &b.design.Items[item].Drop, b.origins.drops
		}
		*guards = append(*guards, checks...)
		origins[item] = append(origins[item], site.Origin)
	}
}

// guarded resolves the items of a guard: with none, all.
func (b *binding) guarded(site *game.Site, list []grammar.Token) []rules.Item {
	b.refuseCounters(site, list, "be taken or dropped")
	items := each(site, list, b.item)
	for item := 0; item < len(b.design.Items) && len(list) == 0; item++ {
		items = append(items, rules.Item(item))
	}
	return items
}

// addCap resolves a counter's max, if that is another counter.
func (b *binding) addCap(site *game.Site, d *grammar.CounterDecl) {
	sym := b.items.Find(d.Name.Text)
	if !b.isCapped(d) || sym == nil {
		return
	}
	other, ok := b.item(site, *d.Max)
	counter, limit := b.design.Items[sym.Index].Counter, b.design.Items[other].Counter
	if !ok || counter == nil || limit == nil {
		return
	}
	for link := &other; link != nil; link = b.design.Items[*link].Counter.Cap {
		if int(*link) == sym.Index {
			site.Errorf(*d.Max, "%s would be its own max", game.Show(d.Name))
			return
		}
	}
	if counter.Cap = &other; limit.Start < counter.Start {
		site.Errorf(*d.Max, "%s starts at %d, which is less than the %d that this counter starts at", game.Show(*d.Max), limit.Start, counter.Start)
	}
}

func (b *binding) isCapped(d *grammar.CounterDecl) bool {
	return d.Max != nil && !isBareNumber(*d.Max) && b.counters[d.Max.Key()]
}

func (b *binding) addAction(site *game.Site, d *grammar.ActionDecl) {
	action := rules.Action{If: b.checks(site, d.If), Effect: b.effect(site, d.Spends, &d.Effects), Once: d.Once}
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

// Open returns the state in which a scenario with its own opening starts.
func (b *binding) Open(site *game.Site, o *grammar.Opening) engine.State {
	room := b.design.StartOf(0)
	held, _ := b.firstBag()
	if o.From != nil {
		room, _ = b.room(site, *o.From)
	}
	var with []rules.Item
	for _, a := range b.amounts(site, o.With) {
		item, ok := b.item(site, a.name)
		if ok && (b.isCountable(item) || !slices.Contains(held, item) && !slices.Contains(with, item)) {
			with = append(with, b.repeated(site, item, a)...)
		}
	}
	sets := each(site, o.Sets, func(site *game.Site, t grammar.Token) (rules.Flag, bool) {
		return resolve[rules.Flag](site, &b.flags, t)
	})
	if len(with) > 0 {
		b.checkLoad(site, site.Stmt, with)
	}
	if site.Failures() > 0 {
		return nil
	}
	return b.level.StartFrom(room, with, sets)
}
