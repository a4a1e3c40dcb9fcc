package task

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A container is one more place, and putting and taking are rules that subtract from one count and add to another.
//
// At and the Inventory are always those of the character who is played, so that a rule is the same for all of them.
// Each of the others waits in a room, and has their things in a place of their own. A switch exchanges the two.

// A Character is numbered as in the level.
type Character = adventure.Character

// A Role is what a task knows of a character.
type Role struct {
	// Playing is the flag that is set while the character is played, and Bag the place of their things while they are not.
	Playing Flag
	Bag     Room
	// Capacity is that of their bag if it is less than the task's, and else Unlimited.
	Capacity int
}

// Places counts the rooms, the containers and the characters' bags, which are numbered in that order.
func (t *Task) Places() int { return t.Rooms + len(t.Containers) + len(t.Cast) }

// IsRoom reports whether a place is one of the rooms.
func (t *Task) IsRoom(place Room) bool { return place >= 0 && int(place) < t.Rooms }

// IsBag reports whether a place is the bag of a character who waits.
func (t *Task) IsBag(place Room) bool { return int(place) >= t.Rooms+len(t.Containers) }

// Playing returns who is played in a state of a task that has characters.
func (s *State) Playing() Character { return Character(slices.Index(s.Waiting, NoRoom)) }

// WaitsIn returns the test that a character is not played, and is in a room or Here.
func WaitsIn(who Character, room Room) *Formula {
	return Test{Var: Var{Kind: Waits, Who: who, Place: room}, N: 1}.Formula()
}

// IsRole reports whether a flag says that a character is played.
func (t *Task) IsRole(flag Flag) bool {
	return slices.ContainsFunc(t.Cast, func(role Role) bool { return role.Playing == flag })
}

// Possessions returns, for each character and item, the formula that they have it.
func (t *Task) Possessions() (all []*Formula) {
	for _, role := range t.Cast {
		for item := range Item(len(t.Items)) {
			if !t.Items[item].IsCounter {
				all = append(all, t.FormulaOf(adventure.Cond{Op: adventure.Has, Place: role.Bag, Item: item, N: 1}))
			}
		}
	}
	return all
}

// SmallestBag returns the least capacity that any character has.
func (t *Task) SmallestBag() int {
	least := t.Capacity
	for _, role := range t.Cast {
		least = min(least, role.Capacity)
	}
	return least
}

// CapacityOf returns that of a place that is not the Inventory.
func (t *Task) CapacityOf(place Room) int {
	switch index := int(place) - t.Rooms; {
	case index < 0:
		return Unlimited
	case index < len(t.Containers):
		return t.Containers[index]
	default:
		return min(t.Capacity, t.Cast[index-len(t.Containers)].Capacity)
	}
}

// addHolders fills in the containers and the cast.
func (c compiler) addHolders() {
	l := c.Level
	for _, container := range l.Containers {
		c.Containers = append(c.Containers, container.Capacity)
	}
	for who := range Character(len(l.Characters)) {
		role := Role{l.PlayingFlag(who), l.Bag(who), l.CapacityOf(l.Bag(who))}
		if c.Cast = append(c.Cast, role); who == 0 || role.Capacity > c.Capacity {
			c.Capacity = role.Capacity
		}
	}
	for i := range c.Cast {
		if c.Cast[i].Capacity == c.Capacity {
			c.Cast[i].Capacity = Unlimited
		}
	}
}

// ofHolder returns a test of a place, as the author means it: a character's bag is the Inventory while they are played.
func (c compiler) ofHolder(test Test, cond *adventure.Cond) *Formula {
	who, isBag := c.Level.Owner(test.Place)
	if !isBag {
		return test.Formula()
	}
	played := test
	played.Place = Inventory
	return worded(Or(And(FlagIs(c.Cast[who].Playing, true), played.Formula()), test.Formula()), cond)
}

// addTransfers adds the operators that switch, give, put, and take from a container.
func (c compiler) addTransfers() {
	l := c.Level
	for to, role := range c.Cast {
		for from, was := range c.Cast {
			if from == to {
				continue
			}
			o := &Operator{Command: l.Switch(Character(to)), Origin: Origin{Kind: SwitchGuard}, From: NoRoom, Price: Always}
			o.Checks = []Check{{Formula: FlagIs(was.Playing, true)}}
			o.Effects = []Effect{
				{Switch, Var{Kind: Waits, Who: Character(to)}, from},
				{Assign, Var{Kind: IsSet, Flag: was.Playing}, 0}, {Assign, Var{Kind: IsSet, Flag: role.Playing}, 1},
			}
			c.addChecks(o, o.Origin, l.Design.Switch)
			c.Operators = append(c.Operators, o)
		}
	}
	for item := range Item(len(l.Items)) {
		if l.Items[item].Counter != nil {
			continue
		}
		for i, container := range l.Containers {
			origin, inside := Origin{Kind: Container, Index: i}, l.Inside(i)
			reach := slices.Concat([]adventure.Check{{Cond: container.Presence()}}, container.If)
			take := c.transfer(l.Transfer(adventure.TakeFrom, item, inside), origin, reach, inside, Inventory)
			c.addChecks(take, Origin{Kind: TakeGuard, Index: int(item)}, l.Items[item].Take)
			if !l.IsContainer(item) {
				c.transfer(l.Transfer(adventure.PutIn, item, inside), origin, reach, Inventory, inside)
			}
		}
		for who, role := range c.Cast {
			origin := Origin{Kind: GiveGuard, Index: int(item)}
			give := c.transfer(l.Transfer(adventure.Give, item, role.Bag), origin, l.Items[item].Give, Inventory, role.Bag)
			give.Require(WaitsIn(Character(who), Here))
		}
	}
}

// transfer adds the operator of a command that takes its item from one place to another.
func (c compiler) transfer(cmd *adventure.Command, origin Origin, checks []adventure.Check, from, to Room) *Operator {
	item := cmd.Items[0]
	o := &Operator{Command: cmd, Origin: origin, From: NoRoom, Price: Has(from, item, 1)}
	o.Effects = []Effect{{Add, CountOf(from, item), -1}, {Add, CountOf(to, item), 1}}
	c.addChecks(o, origin, checks)
	c.Operators = append(c.Operators, o)
	return o
}

// IsTransfer reports whether the operator gives an item, puts it in a container or takes it from one. It uses up and makes nothing.
func (o *Operator) IsTransfer() bool {
	verb := o.Command.Verb
	return verb == adventure.Give || verb == adventure.PutIn || verb == adventure.TakeFrom
}

// IsSwitch reports whether the operator has the player be another character.
func (o *Operator) IsSwitch() bool { return o.Command.Verb == adventure.Switch }

// switchTo carries out an effect whose op is Switch.
func (t *Task) switchTo(s *State, from, to Character) {
	s.Waiting[from], s.At, s.Waiting[to] = s.At, s.Waiting[to], NoRoom
	for item, n := range s.Held {
		if n > 0 && !t.Items[item].IsCounter {
			s.Put(t.Cast[from].Bag, Item(item), int(n))
			s.Held[item] = 0
		}
	}
	for _, p := range s.In(t.Cast[to].Bag) {
		s.Held[p.Item] = p.Count
	}
	s.Lying = slices.DeleteFunc(s.Lying, func(p Stock) bool { return p.Room == t.Cast[to].Bag })
}

// takeFrom returns the operator that a take stands for if its item does not lie here, or nil.
func (t *Task) takeFrom(s *State, item Item) (only *Operator) {
	for i := range t.Containers {
		o := t.leaders[rivalKey{t.Level.Transfer(adventure.TakeFrom, item, t.Level.Inside(i)), NoRoom}]
		if o == nil || !t.Applies(s, o) {
			continue
		} else if only != nil {
			return nil
		}
		only = o
	}
	return only
}
