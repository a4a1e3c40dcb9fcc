package adventure

import (
	"fmt"
	"slices"

	"github.com/latch/latch/internal/base/name"
)

// A validator finds the first way in which a design breaks what the rules assume.
type validator struct {
	*Design
	err error
	// kind and index say which part of the design is being read, as in "door 3". The index is -1 for a single part.
	kind  string
	index int
	// seen has the operands that have been read. Definitions share theirs, and written out may be exponentially larger.
	seen map[operands]bool
}

type operands struct {
	first *Cond
	count int
}

// validate checks all but that doors can be told apart, which [Level.addWays] sees as it files them.
func (d *Design) validate() error {
	v := validator{Design: d, seen: map[operands]bool{}}
	eachNamed(&v, "item", d.Items, func(item ItemDesign) string { return item.Name }, v.itemDesign)
	eachNamed(&v, "flag", d.Flags, func(flag string) string { return flag }, func(string) {})
	eachNamed(&v, "room", d.Rooms, func(room RoomDesign) string { return room.Name }, func(room RoomDesign) {
		v.checks(room.Locks)
		for _, item := range room.Items {
			v.thing(item, "lie in a room")
		}
	})
	each(&v, "door", d.Doors, func(door Door) {
		v.room(door.From)
		v.room(door.To)
		v.items(door.Toll...)
		door.Each.Spends = slices.Concat(door.Toll, door.Each.Spends)
		v.rule(door.If, door.Each)
	})
	each(&v, "recipe", d.Recipes, func(r Recipe) {
		if len(r.Inputs) == 0 {
			v.fail("it has no input")
		}
		v.rule(r.If, Effect{Spends: r.Inputs, Gives: r.Outputs})
	})
	each(&v, "action", d.Actions, func(a Action) {
		if a.Goes != NoRoom {
			v.room(a.Goes)
		}
		v.rule(a.If, a.Effect)
	})
	each(&v, "every go", d.EveryGo, func(a Action) {
		v.number("the event", int(a.On.Event), int(OnDrop))
		v.items(a.On.Items...)
		v.rule(a.If, a.Effect)
	})
	holders := map[string]bool{}
	eachNamed(&v, "container", d.Containers, func(c Container) string { return c.Name }, func(c Container) {
		holders[name.Key(c.Name)] = true
		v.container(c)
	})
	eachNamed(&v, "character", d.Characters, func(c CharacterDesign) string { return c.Name }, func(c CharacterDesign) {
		if holders[name.Key(c.Name)] {
			v.fail("a container has the name %s too", name.Quote(c.Name))
		}
		v.character(c)
	})
	each(&v, "ending", d.Endings, func(e Ending) { v.cond(e.If) })
	v.kind, v.index = "goal", -1
	v.cond(d.Goal)
	v.kind = "lose"
	v.cond(d.Lose)
	if slices.ContainsFunc(d.Fair, func(i int) bool { return d.Lose.Op != Any || i < 0 || i >= len(d.Lose.Args) }) {
		v.fail("a fair death is none of its alternatives")
	}
	v.kind = "switch"
	v.checks(d.Switch)
	v.kind = "start"
	v.start()
	return v.err
}

func each[T any](v *validator, kind string, parts []T, check func(T)) {
	for i, part := range parts {
		v.kind, v.index = kind, i
		check(part)
	}
}

// eachNamed is like each, for parts that commands and facts tell apart by name.
func eachNamed[T any](v *validator, kind string, parts []T, nameOf func(T) string, check func(T)) {
	taken := make(map[string]bool, len(parts))
	each(v, kind, parts, func(part T) {
		key := name.Key(nameOf(part))
		if taken[key] {
			v.fail("an earlier %s has the name %s too", kind, name.Quote(nameOf(part)))
		}
		taken[key] = true
		check(part)
	})
}

func (v *validator) fail(format string, args ...any) {
	if v.err != nil {
		return
	}
	part := v.kind
	if v.index >= 0 {
		part = fmt.Sprint(v.kind, " ", v.index)
	}
	v.err = fmt.Errorf("%s: %s", part, fmt.Sprintf(format, args...))
}

func (v *validator) number(what string, n, most int) {
	if n < 0 || n > most {
		v.fail("%s is %d, but must be from 0 to %d", what, n, most)
	}
}

func (v *validator) limit(what string, n int) {
	if n != Unlimited {
		v.number(what, n, MaxNumber)
	}
}

func inRange[T ~int32](v *validator, kind string, count int, indexes ...T) {
	for _, i := range indexes {
		if i < 0 || int(i) >= count {
			v.fail("there is no %s %d", kind, i)
		}
	}
}

func (v *validator) room(room Room)      { inRange(v, "room", len(v.Rooms), room) }
func (v *validator) items(items ...Item) { inRange(v, "item", len(v.Items), items...) }
func (v *validator) flags(flags ...Flag) { inRange(v, "flag", len(v.Flags), flags...) }

// thing checks an item for a use that a counter cannot have.
func (v *validator) thing(item Item, use string) {
	if v.items(item); v.err == nil && v.Items[item].Counter != nil {
		v.fail("the counter %s cannot %s", name.Quote(v.Items[item].Name), use)
	}
}

func (v *validator) who(who Character) { inRange(v, "character", len(v.Characters), who) }

// place checks a place that items can be in.
func (v *validator) place(place Room) {
	if place != Inventory && place != Here {
		inRange(v, "room", v.Places(), place)
	}
}

// contents checks what a holder has at the start.
func (v *validator) contents(items []Item, capacity int) {
	v.limit("the capacity", capacity)
	weight := 0
	for _, item := range items {
		if v.thing(item, "be in a container or a bag"); v.err == nil {
			weight += v.Items[item].weight()
		}
	}
	v.number("the weight that is held", weight, min(capacity, MaxNumber))
}

func (v *validator) container(c Container) {
	v.checks(c.If)
	v.contents(c.Items, c.Capacity)
	inRange(v, "room", len(v.Rooms), c.Rooms...)
	if c.Item != NoItem {
		v.thing(c.Item, "be a container")
	}
	if slices.ContainsFunc(c.Items, v.IsContainer) {
		v.fail("a container cannot be in a container")
	}
}

func (v *validator) character(c CharacterDesign) {
	if c.Start != NoRoom {
		v.room(c.Start)
	}
	v.contents(c.Items, v.CapacityOf(v.Bag(Character(v.index))))
}

func (v *validator) move(m Move, e Effect) {
	v.thing(m.Item, "be moved")
	v.place(m.To)
	isPut := func(p Put) bool { return p.Item == m.Item }
	if slices.Contains(slices.Concat(e.Spends, e.Gives, e.Removes), m.Item) || slices.ContainsFunc(e.Puts, isPut) {
		v.fail("it moves item %d, and so can do nothing else with it", m.Item)
	}
	if v.ContainerOf(m.To) != nil && v.IsContainer(m.Item) {
		v.fail("a container cannot be in a container")
	}
}

// caps checks that the counters which cap one are counters, and come to an end.
func (v *validator) caps(c *Counter) {
	for links := 0; c.Cap != nil && v.err == nil; links++ {
		if v.items(*c.Cap); v.err != nil {
			return
		} else if c = v.Items[*c.Cap].Counter; c == nil || links == len(v.Items) {
			v.fail("its cap is no counter, or is capped by it")
			return
		}
	}
}

func (v *validator) itemDesign(item ItemDesign) {
	v.checks(item.Take)
	v.checks(item.Drop)
	v.checks(item.Give)
	v.number("the weight", item.weight(), MaxNumber)
	if c := item.Counter; c != nil {
		v.limit("the counter's max", c.Max)
		v.number("the counter's start", c.Start, min(c.Max, MaxNumber))
		v.caps(c)
	}
}

func (v *validator) rule(checks []Check, e Effect) {
	v.checks(checks)
	v.items(e.Spends...)
	v.items(e.Gives...)
	v.flags(slices.Concat(e.Sets, e.Clears, e.Toggles)...)
	for _, put := range e.Puts {
		v.room(put.Room)
		v.thing(put.Item, "lie in a room")
	}
	for _, item := range e.Removes {
		v.thing(item, "be removed")
	}
	for _, m := range e.Moves {
		v.move(m, e)
	}
	for _, send := range e.Sends {
		v.who(send.Who)
		v.room(send.To)
	}
}

func (v *validator) checks(checks []Check) {
	for _, check := range checks {
		v.cond(check.Cond)
	}
}

func (v *validator) cond(c Cond) {
	switch c.Op {
	case Any, All, AtLeast, Won, Weighs:
	case Not:
		if len(c.Args) != 1 {
			v.fail("a Not has %d operands, and takes one", len(c.Args))
		}
	case At:
		v.room(c.Place)
	case Has, Holds:
		if v.place(c.Place); c.Op == Has {
			v.items(c.Item)
		}
	case Plays:
		v.who(c.Who)
	case IsIn:
		v.who(c.Who)
		v.room(c.Place)
	case Leads:
		v.items(c.Item, c.Other)
	case IsSet:
		v.flags(c.Flag)
	default:
		v.fail("there is no operator %d", c.Op)
	}
	if c.Name != "" && len(c.Args) > 0 {
		shared := operands{&c.Args[0], len(c.Args)}
		if v.seen[shared] {
			return
		}
		v.seen[shared] = true
	}
	for _, arg := range c.Args {
		v.cond(arg)
	}
}

func (v *validator) start() {
	v.room(v.Start)
	v.flags(v.Set...)
	v.limit("the capacity", v.Capacity)
	if v.items(v.Holding...); v.err != nil {
		return
	}
	load, held, capacity := 0, v.Holding, v.Capacity
	if len(v.Characters) > 0 {
		held, capacity = slices.Concat(held, v.Characters[0].Items), v.CapacityOf(v.Bag(0))
	}
	for _, item := range held {
		load += v.Items[item].weight()
	}
	v.number("the weight that is held", load, min(capacity, MaxNumber))
}
