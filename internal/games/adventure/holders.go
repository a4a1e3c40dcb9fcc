package adventure

import (
	"slices"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// This file declares the holders: characters and containers.

// A level has a command for each holder and item, so their number is limited.
const maxHolders = 100

// nameHolder reports whether a token can be the name of one more holder.
func (b *binding) nameHolder(site *game.Site, t grammar.Token, what string) bool {
	b.checkFactName(site, t, what)
	for _, names := range []*game.Names{&b.characters, &b.containers} {
		if sym := names.Find(t.Text); sym != nil {
			site.Conflictf(t, sym.Span, "there is already a %s named %s", names.Kind, game.Show(t))
			return false
		}
	}
	if len(b.characters.Symbols)+len(b.containers.Symbols) == maxHolders {
		site.Errorf(t, "the level has more than the limit of %d characters and containers", maxHolders)
		return false
	}
	return true
}

func (b *binding) nameCharacter(site *game.Site, d *grammar.CharacterDecl) {
	b.nameItems(site, d.With)
	if !b.nameHolder(site, d.Name, "a character") {
		return
	}
	if sym, ok := b.characters.Mention(site, d.Name); ok {
		b.design.Characters = append(b.design.Characters, rules.CharacterDesign{Name: sym.Name, Start: rules.NoRoom})
		b.origins.characters = append(b.origins.characters, site.Origin)
	}
}

func (b *binding) nameContainer(site *game.Site, d *grammar.ContainerDecl) {
	b.nameItems(site, d.Items)
	if !b.nameHolder(site, d.Name, "a container") {
		return
	}
	names := &b.containers
	if len(d.Rooms) == 0 {
		names = &b.items // each mention of it is then one of the item, so that an editor renames them together
	}
	sym, ok := names.Mention(site, d.Name)
	if !ok {
		return
	}
	container := rules.Container{Name: b.containers.Builtin(site, sym.Name).Name, Item: rules.NoItem, Capacity: rules.Unlimited}
	if len(d.Rooms) == 0 {
		container.Item = rules.Item(sym.Index)
	}
	b.design.Containers = append(b.design.Containers, container)
	b.origins.containers = append(b.origins.containers, site.Origin)
}

// checkApart reports a holder's name that something else has too, since conditions and `moves` could not tell them apart.
func (b *binding) checkApart(site *game.Site, t grammar.Token, what string, others ...*game.Names) {
	for _, names := range append(others, &b.rooms, &b.flags, &b.definitions.names) {
		if sym := names.Find(t.Text); sym != nil {
			site.Conflictf(t, sym.Span, "%s cannot name both %s and this level's %s", game.Show(t), what, names.Kind)
		}
	}
}

func (b *binding) addCharacter(site *game.Site, d *grammar.CharacterDecl) {
	sym := b.characters.Find(d.Name.Text)
	if sym == nil {
		return
	}
	b.checkApart(site, d.Name, "a character", &b.items)
	if flag := b.flags.Find("playing"); flag != nil && sym.Index == 0 {
		site.Conflictf(d.Name, flag.Span, "in a level with characters, playing is the name of a fact, so it cannot name a flag")
	}
	c := &b.design.Characters[sym.Index]
	if d.Room != nil {
		c.Start, _ = b.room(site, *d.Room)
	}
	if d.Capacity != nil {
		n, _ := site.Number(*d.Capacity, "the capacity", 0, rules.MaxNumber)
		c.Capacity = &n
	}
	c.Items = b.place(site, d.With, b.design.Bag(rules.Character(sym.Index)))
}

func (b *binding) addContainer(site *game.Site, d *grammar.ContainerDecl) {
	sym := b.containers.Find(d.Name.Text)
	if sym == nil {
		return
	}
	c := &b.design.Containers[sym.Index]
	if c.Item == rules.NoItem {
		b.checkApart(site, d.Name, "a container that stays in its rooms", &b.items)
	} else if b.checkApart(site, d.Name, "a container"); b.isCountable(c.Item) {
		site.Errorf(d.Name, "%s is a stack or a counter, and a container is an item of which there is one", game.Show(d.Name))
	}
	c.Rooms, c.If = each(site, d.Rooms, b.room), b.checks(site, d.If)
	if d.Capacity != nil {
		c.Capacity, _ = site.Number(*d.Capacity, "the capacity", 0, rules.MaxNumber)
	}
	c.Items = b.place(site, d.Items, b.design.Inside(sym.Index))
	for _, t := range d.Items {
		b.refuseNesting(site, t)
	}
}

func (b *binding) refuseNesting(site *game.Site, t grammar.Token) {
	if item := b.items.Find(t.Text); item != nil && b.design.IsContainer(rules.Item(item.Index)) {
		site.Errorf(t, "%s is a container, so it cannot go into a container", game.Show(t))
	}
}

// checkHolders reports each container and character that starts with more than fits. [binding.checkLoad] sees to the first character.
func (b *binding) checkHolders(site *game.Site) {
	check := func(origin game.Origin, place rules.Room, items []rules.Item) {
		load := 0
		for _, item := range items {
			load += b.level.Weight(item)
		}
		if most := min(b.design.CapacityOf(place), rules.MaxNumber); load > most {
			site.Report(&grammar.Error{Span: origin.Span(), Code: game.CodeInvalid, Message: name.Quote(b.design.PlaceName(place)) +
				" starts with a load of " + prose.Number(load) + ", but the capacity is " + prose.Number(most)})
		}
	}
	for i, c := range b.design.Containers {
		check(b.origins.containers[i], b.design.Inside(i), c.Items)
	}
	for i := 1; i < len(b.design.Characters); i++ {
		check(b.origins.characters[i], b.design.Bag(rules.Character(i)), b.design.Characters[i].Items)
	}
}

// firstBag returns what the player holds at the start, and its capacity.
func (b *binding) firstBag() (held []rules.Item, capacity int) {
	d := &b.design
	if len(d.Characters) == 0 {
		return d.Holding, d.Capacity
	}
	return slices.Concat(d.Holding, d.Characters[0].Items), d.CapacityOf(d.Bag(0))
}

// addCastGuard adds a guard on switching or on giving, and reports whether the declaration is one. An item of that name wins.
func (b *binding) addCastGuard(site *game.Site, d *grammar.GuardDecl, checks []rules.Check) bool {
	if d.Drop || len(d.Items) == 0 {
		return false
	}
	verb, list := d.Items[0], d.Items[1:]
	switch {
	case !verb.Is("switch") && !verb.Is("give") || b.items.Find(verb.Text) != nil:
		return false
	case len(b.characters.Symbols) == 0:
		site.Errorf(verb, "the level has no character, so there is no %s to guard", verb.Key())
	case verb.Is("give"):
		for _, item := range b.guarded(site, list) {
			b.design.Items[item].Give = append(b.design.Items[item].Give, checks...)
			b.origins.gives[item] = append(b.origins.gives[item], site.Origin)
		}
	case len(list) > 0:
		site.Errorf(list[0], "unexpected %s; the form is `guard switch: COND`", game.Show(list[0]))
	default:
		b.design.Switch, b.origins.switches = append(b.design.Switch, checks...), append(b.origins.switches, site.Origin)
	}
	return true
}

// holder returns the place of the character or the container that a token names, if it names one.
func (b *binding) holder(site *game.Site, t grammar.Token) (rules.Room, bool) {
	if game.IsParam(t) {
		return 0, false
	} else if sym := b.characters.Find(t.Text); sym != nil {
		site.Refer(t, sym)
		return b.design.Bag(rules.Character(sym.Index)), true
	}
	sym := b.containers.Find(t.Text)
	if sym == nil {
		return 0, false
	}
	inside := b.design.Inside(sym.Index)
	if item := b.design.Containers[sym.Index].Item; item != rules.NoItem {
		sym = b.items.Symbols[item]
	}
	site.Refer(t, sym)
	return inside, true
}

// character resolves a character's name.
func (b *binding) character(site *game.Site, t grammar.Token) (rules.Character, bool) {
	return resolve[rules.Character](site, &b.characters, t)
}

// addMoves adds one `moves` tail to an effect, which has all else that its rule does with items. Paid has a door's toll.
func (b *binding) addMoves(site *game.Site, effect *rules.Effect, m grammar.Move, paid []rules.Item) {
	to, isKnown := b.destination(site, m.Place)
	for _, a := range b.amounts(site, m.Names) {
		t := a.name
		if b.characters.Find(t.Text) != nil {
			who, _ := b.character(site, t)
			if isKnown && !b.design.IsRoom(to) {
				site.Errorf(m.Place, "a character can be moved only to a room")
			}
			effect.Sends = append(effect.Sends, rules.Send{Who: who, To: to})
			continue
		}
		item, ok := b.item(site, t)
		isPut := func(p rules.Put) bool { return p.Item == item }
		switch {
		case !ok:
			continue
		case b.isCountable(item):
			what := map[bool]string{false: "stack", true: "counter"}[b.counters[t.Key()]]
			site.Errorf(t, "%s is a %s, and moves takes only items of which there is one", game.Show(t), what)
		case slices.Contains(slices.Concat(paid, effect.Spends, effect.Gives, effect.Removes), item) || slices.ContainsFunc(effect.Puts, isPut):
			site.Errorf(t, "this rule moves %s, so it cannot also spend, give, put or remove it", game.Show(t))
		case b.design.ContainerOf(to) != nil:
			b.refuseNesting(site, t)
		}
		effect.Moves = append(effect.Moves, rules.Move{Item: item, To: to})
	}
}

// destination resolves where something is moved to. A room's own name wins over a keyword.
func (b *binding) destination(site *game.Site, t grammar.Token) (rules.Room, bool) {
	if b.rooms.Find(t.Text) != nil {
		return b.room(site, t)
	} else if place, ok := b.holder(site, t); ok {
		return place, true
	} else if t.Is("here") {
		return rules.Here, true
	} else if t.Is("inventory") {
		return rules.Inventory, true
	}
	known := slices.Concat(slices.Collect(b.rooms.All()), slices.Collect(b.characters.All()), slices.Collect(b.containers.All()))
	site.Unknown(t, "place", slices.Values(append(known, "here", "inventory")))
	return 0, false
}
