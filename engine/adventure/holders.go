package adventure

import (
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/name"
)

// Containers and characters are holders: each has a place for items, which is numbered after the rooms.

// A Character is an index into a [Design]'s characters.
type Character int32

// NoItem is the item of a container that is fixed in its rooms.
const NoItem Item = -1

// A CharacterDesign is one whom the player can be. The first also holds what the design's Holding has.
type CharacterDesign struct {
	Name  string
	Start Room // or NoRoom for the design's
	Items []Item
	// Capacity is that of the character's bag. Nil means the design's.
	Capacity *int
}

// A Container holds items. It is within reach in its Rooms, or if it is an Item while that is held or lies here.
type Container struct {
	Name     string
	Rooms    []Room
	Item     Item // or NoItem
	Items    []Item
	Capacity int     // by weight, or Unlimited
	If       []Check // it is locked unless these hold
}

// Places counts the rooms and the holders.
func (d *Design) Places() int { return len(d.Rooms) + len(d.Containers) + len(d.Characters) }

// Inside returns the place within a container.
func (d *Design) Inside(container int) Room { return Room(len(d.Rooms) + container) }

// Bag returns the place of what a character holds. For the one who is played, that is the [Inventory].
func (d *Design) Bag(who Character) Room { return d.Inside(len(d.Containers)) + Room(who) }

// IsRoom reports whether a place is one of the rooms.
func (d *Design) IsRoom(place Room) bool { return place >= 0 && int(place) < len(d.Rooms) }

// ContainerOf returns the container that a place is within, or nil.
func (d *Design) ContainerOf(place Room) *Container {
	if place < d.Inside(0) || place >= d.Bag(0) {
		return nil
	}
	return &d.Containers[place-d.Inside(0)]
}

// Owner returns the character whose bag a place is, if it is one.
func (d *Design) Owner(place Room) (who Character, isBag bool) {
	return Character(place - d.Bag(0)), place >= d.Bag(0)
}

// PlaceName returns the name of a room or a holder.
func (d *Design) PlaceName(place Room) string {
	if who, isBag := d.Owner(place); isBag {
		return d.Characters[who].Name
	} else if c := d.ContainerOf(place); c != nil {
		return c.Name
	}
	return d.Rooms[place].Name
}

// IsContainer reports whether an item is a container.
func (d *Design) IsContainer(item Item) bool {
	return slices.ContainsFunc(d.Containers, func(c Container) bool { return c.Item == item })
}

// CapacityOf returns the most weight that a room or a holder can have.
func (d *Design) CapacityOf(place Room) int {
	who, isBag := d.Owner(place)
	switch c := d.ContainerOf(place); {
	case c != nil:
		return c.Capacity
	case !isBag:
		return Unlimited
	case d.Characters[who].Capacity != nil:
		return *d.Characters[who].Capacity
	}
	return d.Capacity
}

// Presence returns the condition that the container is where the player is, locked or not.
func (c *Container) Presence() Cond {
	if c.Item != NoItem {
		return Near(c.Item)
	}
	in := Cond{Op: Any}
	for _, room := range c.Rooms {
		in.Args = append(in.Args, Cond{Op: At, Place: room})
	}
	return in
}

// Near returns the condition that an item is held or lies here.
func Near(item Item) Cond {
	return Cond{Op: Any, Args: []Cond{{Op: Has, Place: Inventory, Item: item, N: 1}, {Op: Has, Place: Here, Item: item, N: 1}}}
}

// A transfer is what tells the commands on holders apart.
type transfer struct {
	verb   Verb
	item   Item
	holder Room
}

// addHolders makes the commands on containers and characters, and a flag for playing each character.
func (l *Level) addHolders() {
	l.firstPlaying, l.transfers = Flag(l.AllFlags), map[transfer]*Command{}
	l.AllFlags += len(l.Characters)
	for place := l.Inside(0); int(place) < l.Places(); place++ {
		l.roomFacts = append(l.roomFacts, l.PlaceName(place)+" has")
		title := name.Quote(l.PlaceName(place))
		add := func(verb Verb, opening, preposition string) {
			for item := range Item(len(l.Items)) {
				text := opening + name.Quote(l.itemNames[item]) + preposition + title
				l.transfers[transfer{verb, item, place}] = &Command{Verb: verb, Items: []Item{item}, Room: place, text: text}
			}
		}
		if l.ContainerOf(place) != nil {
			add(PutIn, "put ", " in ")
			add(TakeFrom, "take ", " from ")
			continue
		}
		add(Give, "give ", " to ")
		l.transfers[transfer{Switch, NoItem, place}] = &Command{Verb: Switch, Room: place, text: "switch to " + title}
	}
}

// Transfer returns the command that gives an item to a character, puts it in a container, or takes it from one.
func (l *Level) Transfer(verb Verb, item Item, holder Room) *Command {
	return l.transfers[transfer{verb, item, holder}]
}

// Switch returns the command that has the player be a character.
func (l *Level) Switch(who Character) *Command { return l.Transfer(Switch, NoItem, l.Bag(who)) }

// PlayingFlag returns the flag, which the design does not name, that is set while a character is played.
func (l *Level) PlayingFlag(who Character) Flag { return l.firstPlaying + Flag(who) }

// Playing returns the character whom the player is. It means nothing in a level that has none.
func (s *State) Playing() Character { return s.playing }

// RoomOf returns the room where a character is.
func (s *State) RoomOf(who Character) Room {
	if who == s.playing {
		return s.at
	}
	return s.waiting[who]
}

// Capacity returns that of the player's bag.
func (s *State) Capacity() int {
	if len(s.waiting) == 0 {
		return s.level.Capacity
	}
	return s.level.CapacityOf(s.level.Bag(s.playing))
}

// Weight returns that of what is in a place.
func (s *State) Weight(place Room) (weight int) {
	for _, h := range s.place(place).heaps {
		weight += int(h.count) * s.level.weights[h.item]
	}
	return weight
}

// IsPresent reports whether a holder is where the player is. A container may still be locked.
func (s *State) IsPresent(holder Room) bool {
	if who, isBag := s.level.Owner(holder); isBag {
		return who != s.playing && s.waiting[who] == s.at
	}
	return s.Meets(new(s.level.ContainerOf(holder).Presence()))
}

// IsOpen reports whether the player can reach into a container.
func (s *State) IsOpen(inside Room) bool {
	return s.IsPresent(inside) && (&referee{State: s}).failing(s.level.ContainerOf(inside).If) == nil
}

// reading returns the command that a take stands for: itself, or if the item does not lie here a take from the one container
// within reach that has it. Failing that it is a take from a locked one, which is then refused as that.
func (s *State) reading(cmd *Command) *Command {
	l := s.level
	if cmd.Verb != Take || len(l.Containers) == 0 || s.Count(Here, cmd.Items[0]) > 0 {
		return cmd
	}
	present := s.containersWith(cmd.Items[0])
	switch open := slices.DeleteFunc(slices.Clone(present), func(inside Room) bool { return !s.IsOpen(inside) }); {
	case len(open) == 1:
		return l.Transfer(TakeFrom, cmd.Items[0], open[0])
	case len(open) == 0 && len(present) > 0:
		return l.Transfer(TakeFrom, cmd.Items[0], present[0])
	}
	return cmd
}

// containersWith returns the containers where the player is that have an item.
func (s *State) containersWith(item Item) (places []Room) {
	for i := range s.level.Containers {
		if inside := s.level.Inside(i); s.Count(inside, item) > 0 && s.IsPresent(inside) {
			places = append(places, inside)
		}
	}
	return places
}

// tryTransfer fills in why a give, a put or a take from a container is refused, if it is.
func (s *referee) tryTransfer(cmd *Command, why *refusal) {
	l, item, holder := s.level, cmd.Items[0], cmd.Room
	fails := func(checks []Check) bool {
		why.check = s.failing(checks)
		return why.check != nil
	}
	isTake := cmd.Verb == TakeFrom
	switch {
	case !isTake && s.bag.count(item) == 0:
		why.reason, why.lack = NotHeld, heap{item, 1}
	case !s.IsPresent(holder):
		why.reason = NotHere
	case cmd.Verb != Give && fails(l.ContainerOf(holder).If):
		why.reason = Locked
	case isTake && s.Count(holder, item) == 0:
		why.reason = NotHere
	case isTake && fails(l.Items[item].Take), cmd.Verb == Give && fails(l.Items[item].Give):
		why.reason = Guarded
	case isTake && !s.fits(l.weights[item]):
		why.reason = Full
	case cmd.Verb == PutIn && l.IsContainer(item), !isTake && !s.hasSpace(holder, l.weights[item]):
		why.reason, why.full = Full, &holder
	}
}

// hasSpace reports whether a place can have so much more weight.
func (s *State) hasSpace(place Room, growth int) bool {
	capacity := s.level.CapacityOf(place)
	return capacity == Unlimited || s.Weight(place)+growth <= capacity
}

// shift adds some of an item to a place, or with a negative number takes them away.
func (s *State) shift(place Room, item Item, n int) {
	p := s.place(place)
	p.add(item, int32(n))
	if s.items += n; p == &s.bag {
		s.load += n * s.level.weights[item]
	}
}

func (s *State) switchTo(who Character) {
	l, was := s.level, s.playing
	if who == was {
		return
	}
	s.waiting[was], s.at, s.playing = s.at, s.waiting[who], who
	s.rooms[l.Bag(was)], s.bag, s.rooms[l.Bag(who)] = s.bag, s.rooms[l.Bag(who)], pile{}
	s.flags[l.PlayingFlag(was)], s.flags[l.PlayingFlag(who)] = false, true
	s.load = s.Weight(Inventory)
}

// holderMoves returns the commands on holders that are worth a try.
func (s *State) holderMoves() (moves []*Command) {
	l := s.level
	for place := l.Inside(0); int(place) < l.Places(); place++ {
		verb := PutIn
		if who, isBag := l.Owner(place); isBag && who != s.playing {
			verb, moves = Give, append(moves, l.Switch(who))
		}
		if !s.IsPresent(place) {
			continue
		}
		for item := range s.Items(place) {
			if verb == PutIn {
				moves = append(moves, l.Transfer(TakeFrom, item, place))
			}
		}
		for item := range s.Items(Inventory) {
			moves = append(moves, l.Transfer(verb, item, place))
		}
	}
	return moves
}

func (s *State) holderFacts() (facts []engine.Fact) {
	l := s.level
	if len(l.Characters) > 0 {
		facts = append(facts, engine.Fact{Name: "playing", Value: engine.Word(l.Characters[s.playing].Name)})
	}
	for who, c := range l.Characters {
		facts = append(facts, engine.Fact{Name: c.Name + " at", Value: engine.Word(l.Rooms[s.RoomOf(Character(who))].Name)})
	}
	for place := l.Inside(0); int(place) < l.Places(); place++ {
		facts = append(facts, engine.Fact{Name: l.roomFacts[place], Value: s.List(place)})
	}
	return facts
}

// recordSince records each fact that differs from an earlier list of them.
// Unless the step is exact, it leaves out those of the played character that repeat `at` and `inventory`.
func (s *State) recordSince(before []engine.Fact, step *engine.Step) {
	var repeats []string
	if len(s.waiting) > 0 && !step.Exact {
		repeats = []string{s.level.Characters[s.playing].Name + " at", s.level.roomFacts[s.level.Bag(s.playing)]}
	}
	for i, fact := range s.Facts() {
		if !slices.Contains(repeats, fact.Name) {
			step.Compare(fact.Name, before[i].Value, fact.Value)
		}
	}
}

// explainTransfer words a refusal that is particular to holders, and returns "" for any other.
func (s *State) explainTransfer(cmd *Command, why refusal) string {
	l := s.level
	switch {
	case why.full != nil && cmd.Verb == PutIn && l.IsContainer(cmd.Items[0]):
		return l.itemNames[cmd.Items[0]] + " is a container, which cannot go into a container"
	case why.full != nil:
		return s.noSpaceIn(*why.full)
	case cmd.Verb == Take && why.reason == NotHere && len(s.containersWith(cmd.Items[0])) > 1 && s.reading(cmd) == cmd:
		return "several containers have " + l.itemNames[cmd.Items[0]] + "; say which, as in `" +
			l.Transfer(TakeFrom, cmd.Items[0], s.containersWith(cmd.Items[0])[0]).text + "`"
	case cmd.Verb < Give:
		return ""
	}
	title := l.PlaceName(cmd.Room)
	switch who, isBag := l.Owner(cmd.Room); {
	case why.reason == Locked:
		return title + " needs " + s.missing(why.check.Cond, true, "")
	case why.reason != NotHere:
		return ""
	case isBag && who == s.playing:
		return "you are " + title
	case !s.IsPresent(cmd.Room):
		return title + " is not in " + l.RoomTitle(s.at)
	}
	return l.itemNames[cmd.Items[0]] + " is not in " + title + s.aside(": it ", cmd.Items[0])
}
