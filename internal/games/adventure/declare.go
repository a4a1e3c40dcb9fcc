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

// Declarations are applied in four passes, so that they may come in any order:
// whether any room has a name; the rooms; the items, flags and actions; and
// last the rules, which may then use every name.
func (b *binding) Declarations() []game.Declaration {
	door := game.Declare("door ROOM <-> ROOM [ if COND ] [ spends ITEM ]", "A way between rooms; -> is one way. The toll is paid once.",
		nil, nil, b.nameToll, b.door)
	door.Slots, door.FindsClashes = doorSlots, true
	return []game.Declaration{
		game.Declare("room ROOM: ITEMS", "A room, and what lies there.", b.classify, b.nameRoom, b.nameContents, b.place),
		game.Declare("capacity N", "How many items the inventory holds. Unlimited if absent.", b.capacity).Once("capacity"),
		game.Declare("inventory capacity N", "The same as capacity N.", b.capacity).Once("capacity"),
		game.Declare("stack ITEMS", "Items that may be placed more than once.", nil, nil, b.stack),
		game.Declare("recipe ITEM + ITEM -> ITEM [ if COND ]", "What combining makes. A tool stands on both sides.", nil, nil, b.nameIngredients, b.recipe),
		door,
		game.Declare("lock ROOMS: COND", "What any go into these rooms takes; none removes a numbered room's lock.", nil, nil, nil, b.lock),
		game.Declare("guard [ drop ] ITEMS: COND", "What taking, or dropping, these items takes.", nil, nil, nil, b.guard),
		game.Declare("action NAME [ if COND ] [ spends ITEMS ] [ gives ITEMS ] [ sets FLAGS ] [ clears FLAGS ] [ goes ROOM ]", "A new command.", nil, nil, b.nameAction, b.action),
		game.Declare("start ROOM [ with ITEMS ] [ sets FLAGS ]", "Where and how the player starts.", nil, nil, b.nameStart, b.startAt).Once("start"),
		game.Declare("goal COND", "The level is won once this has held. The default is at 9.", nil, nil, nil, b.goal).Once("goal"),
		game.Declare("lose COND", "The level is lost once this holds before a win.", nil, nil, nil, b.lose),
	}
}

func (b *binding) capacity(site *game.Site, d *capacityDecl) {
	if n, ok := site.Number(d.N, "the capacity", 0, math.MaxInt); ok {
		b.design.Capacity = min(n, rules.Unlimited)
	}
}

func isNumber(t grammar.Token) bool { return name.IsDigits(strings.TrimPrefix(t.Text, "-")) }

func (b *binding) classify(_ *game.Site, d *roomDecl) { b.named = b.named || !isNumber(d.Room) }

func (b *binding) nameRoom(site *game.Site, d *roomDecl) {
	if !b.named {
		b.settle(site)
	}
	if isNumber(d.Room) && len(d.Room.Text) > 1 {
		site.Errorf(d.Room, "there is no room %s; numbered rooms are 0 to 9, and any other needs a name", game.Show(d.Room))
		return
	}
	b.rooms.Mention(site, d.Room)
}

// contents returns a room's list, with each run of capitals in a numbered room's spelt out.
func contents(d *roomDecl) (items []grammar.Token) {
	for _, t := range d.Items {
		if !isNumber(d.Room) || !isRun(t) {
			items = append(items, t)
			continue
		}
		for i := range len(t.Text) {
			items = append(items, letter(t, i))
		}
	}
	return items
}

func (b *binding) nameItems(site *game.Site, items []grammar.Token) {
	b.settle(site)
	for _, t := range items {
		b.items.Mention(site, t)
	}
	b.grow()
}

func (b *binding) nameFlags(site *game.Site, flags []grammar.Token) {
	for _, t := range flags {
		if b.flags.Find(t.Text) == nil && !game.Taken(site, b, t, "a flag") && strings.HasPrefix(t.Key(), "room ") {
			site.Errorf(t, "%s reads as the name of a room's fact, so it cannot name a flag", game.Show(t))
		}
		b.flags.Mention(site, t)
	}
	b.grow()
}

func (b *binding) nameContents(site *game.Site, d *roomDecl) {
	b.nameItems(site, contents(d))
	if room := d.Room; len(room.Text) == 1 && isNumber(room) {
		b.items.Builtin(site, keyOf(room.Text))
		b.grow()
	}
}

// keyOf returns the letter that opens a numbered room.
func keyOf(room string) string { return string(rune('A' + room[0] - '0')) }

func (b *binding) nameIngredients(site *game.Site, d *recipeDecl) {
	b.nameItems(site, slices.Concat(d.Inputs, d.Outputs))
}

func (b *binding) nameStart(site *game.Site, d *startDecl) {
	b.nameItems(site, d.With)
	b.nameFlags(site, d.Sets)
}

func (b *binding) nameAction(site *game.Site, d *actionDecl) {
	b.nameItems(site, slices.Concat(d.Spends, d.Gives))
	b.nameFlags(site, slices.Concat(d.Sets, d.Clears))
	if !game.Taken(site, b, d.Name, "an action") {
		b.actions.Mention(site, d.Name)
	}
}

func (b *binding) stack(site *game.Site, d *stackDecl) {
	b.nameItems(site, d.Items)
	for _, item := range known[rules.Item](&b.items, d.Items) {
		b.stacks[item] = true
	}
}

// known returns what an earlier pass has named. What it could not name has been reported.
func known[T ~int32](names *game.Names, tokens []grammar.Token) (all []T) {
	for _, t := range tokens {
		if sym := names.Find(t.Text); sym != nil {
			all = append(all, T(sym.Index))
		}
	}
	return all
}

// put returns the items that are placed by a list, each of which may be placed once unless it stacks.
func (b *binding) put(site *game.Site, tokens []grammar.Token) []rules.Item {
	for _, t := range tokens {
		for _, item := range known[rules.Item](&b.items, []grammar.Token{t}) {
			if earlier, twice := b.placed[item]; !twice {
				b.placed[item] = site.Span(t)
			} else if !b.stacks[item] {
				quoted := name.Quote(b.design.Items[item].Name)
				site.Conflictf(t, earlier, "item %s is placed twice; if there are meant to be several, declare `stack %s`", quoted, quoted)
			}
		}
	}
	return known[rules.Item](&b.items, tokens)
}

func (b *binding) place(site *game.Site, d *roomDecl) {
	items := b.put(site, contents(d))
	if sym := b.rooms.Find(d.Room.Text); sym != nil {
		room := &b.design.Rooms[sym.Index]
		room.Items = append(room.Items, items...)
	}
}

func (b *binding) recipe(site *game.Site, d *recipeDecl) {
	b.recipeAt = append(b.recipeAt, site.Stmt)
	b.design.Recipes = append(b.design.Recipes, rules.Recipe{
		Inputs:  known[rules.Item](&b.items, d.Inputs),
		Outputs: known[rules.Item](&b.items, d.Outputs),
		If:      b.checks(site, d.If),
	})
}

func (b *binding) door(site *game.Site, d *doorDecl) {
	from, fromOK := b.room(site, d.From)
	to, toOK := b.room(site, d.To)
	door := rules.Door{From: from, To: to, BothWays: d.Arrow == "<->", If: b.checks(site, d.If)}
	if d.Toll != nil {
		door.Toll = known[rules.Item](&b.items, []grammar.Token{*d.Toll})
	}
	if !fromOK || !toOK {
		return
	}
	ways := [][2]rules.Room{{from, to}}
	if door.BothWays && from != to {
		ways = append(ways, [2]rules.Room{to, from})
	}
	for _, way := range ways {
		if earlier, twice := b.ways[way]; twice {
			site.Conflictf(game.Whole, earlier, "there is already a door from %s to %s; join the conditions with or",
				name.Quote(b.design.Rooms[way[0]].Name), name.Quote(b.design.Rooms[way[1]].Name))
			return
		}
		b.ways[way] = site.Stmt
	}
	b.design.Doors = append(b.design.Doors, door)
}

// doorSlots names each way that a door leads.
func doorSlots(words []grammar.Token) []string {
	arrow := slices.IndexFunc(words, func(t grammar.Token) bool { return t.Is("->") || t.Is("<->") })
	if arrow < 1 || arrow == len(words)-1 {
		return nil
	}
	from, to := name.Quote(words[arrow-1].Key()), name.Quote(words[arrow+1].Key())
	slots := []string{"door " + from + " -> " + to}
	if words[arrow].Is("<->") && from != to {
		slots = append(slots, "door "+to+" -> "+from)
	}
	return slots
}

func (b *binding) nameToll(site *game.Site, d *doorDecl) {
	if d.Toll != nil {
		b.nameItems(site, []grammar.Token{*d.Toll})
	}
}

func (b *binding) lock(site *game.Site, d *lockDecl) {
	rooms := each(site, d.Rooms, b.room)
	checks := b.checks(site, d.Check)
	for _, room := range rooms {
		b.locked[room] = true
		b.design.Rooms[room].Locks = append(b.design.Rooms[room].Locks, checks...)
	}
}

func (b *binding) guard(site *game.Site, d *guardDecl) {
	checks := b.checks(site, &d.Check)
	items := each(site, d.Items, b.item)
	if len(d.Items) == 0 {
		for item := range b.design.Items {
			items = append(items, rules.Item(item))
		}
	}
	for _, item := range items {
		guards := &b.design.Items[item].Take
		if d.Drop {
			guards = &b.design.Items[item].Drop
		}
		*guards = append(*guards, checks...)
	}
}

func (b *binding) action(site *game.Site, d *actionDecl) {
	action := rules.Action{If: b.checks(site, d.If), Effect: rules.Effect{
		Spends: known[rules.Item](&b.items, d.Spends),
		Gives:  known[rules.Item](&b.items, d.Gives),
		Sets:   known[rules.Flag](&b.flags, d.Sets),
		Clears: known[rules.Flag](&b.flags, d.Clears),
		Goes:   rules.NoRoom,
	}}
	if d.Goes != nil {
		action.Goes, _ = b.room(site, *d.Goes)
	}
	if sym := b.actions.Find(d.Name.Text); sym != nil {
		action.Name = sym.Name
		b.actionAt = append(b.actionAt, site.Stmt)
		b.design.Actions = append(b.design.Actions, action)
	}
}

func (b *binding) startAt(site *game.Site, d *startDecl) {
	b.start = site.Stmt
	if d.Room != nil {
		b.design.Start, _ = b.room(site, *d.Room)
	}
	b.design.Holding = b.put(site, d.With)
	b.design.Set = known[rules.Flag](&b.flags, d.Sets)
}

func (b *binding) goal(site *game.Site, d *goalDecl) {
	b.hasGoal = true
	b.design.Goal = b.cond(site, &d.Cond)
}

func (b *binding) lose(site *game.Site, d *loseDecl) {
	b.design.Lose.Args = append(b.design.Lose.Args, b.cond(site, &d.Cond))
}
