// Package corridor finds shortest wins of classic levels, and of others like them:
// a few rooms on one corridor, keys and recipes, and at most one of each item.
//
// Start with [Compile]. The method is that of package exact, which takes every
// other level: A*, with drops put off until the bag is full. But here a set of
// items is one word, so that a state is a few words and a move a few instructions.
// docs/shortest.md says why each bound and pruning rule is sound.
package corridor

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// An itemSet has a bit for each item.
type itemSet uint32

const (
	mostItems = 32
	mostRooms = 10
)

func setOf(items ...adventure.Item) (set itemSet) {
	for _, item := range items {
		set |= 1 << item
	}
	return set
}

func (s itemSet) size() int                 { return bits.OnesCount32(uint32(s)) }
func (s itemSet) covers(other itemSet) bool { return other&^s == 0 }
func (s itemSet) first() itemSet            { return s & -s }

// item returns the first item of a set that is not empty.
func (s itemSet) item() adventure.Item { return adventure.Item(bits.TrailingZeros32(uint32(s))) }

// each yields a set of one for each item.
func (s itemSet) each() iter.Seq[itemSet] {
	return func(yield func(itemSet) bool) {
		for s != 0 && yield(s.first()) {
			s &= s - 1
		}
	}
}

// A recipe spends one or two items and gives one.
type recipe struct {
	command       *adventure.Command
	needs         itemSet // what it spends, and its tools
	spends, gives itemSet
}

// A Level is a state to win from, with only the items and recipes that can matter.
type Level struct {
	level    *adventure.Level
	start    state
	capacity int
	keys     [mostRooms]itemSet // what it takes to enter each room
	rooms    []int              // those that can be entered, and the first
	recipes  []recipe           // each before those that make what it needs
	goalRoom int                // or anywhere
	goal     itemSet            // what must be held at the win

	allKeys   itemSet // those of all rooms, and the goal's items
	spent     itemSet // by any recipe
	essential itemSet // what every win holds at some time
	eager     itemSet // what the recipes give that are best used at once
}

const anywhere = -1

// Compile prepares the search for a win that never holds some items, and reports whether the level is of this package's kind.
// The state must be neither won nor lost, and must not hold those items.
func Compile(start *adventure.State, without []adventure.Item) (*Level, bool) {
	if !isSimple(start.Level()) {
		return nil, false
	}
	l := &Level{level: start.Level(), capacity: start.Level().Capacity, goalRoom: anywhere}
	if !l.readGoal(l.level.Goal) || !l.readRules() {
		return nil, false
	}
	repeated := l.readItems(start)
	forbidden := setOf(without...)
	l.recipes = slices.DeleteFunc(l.recipes, func(r recipe) bool { return r.gives&forbidden != 0 })
	for room := range l.start.lies {
		l.start.lies[room] &^= forbidden
	}
	l.narrow()
	if !l.removeRivals(repeated) {
		return nil, false
	}
	matters := l.narrow()
	if l.start.held&repeated != 0 || matters&(repeated|l.madeAgain()) != 0 || !l.sortRecipes() {
		return nil, false
	}
	for _, r := range l.recipes {
		l.spent |= r.spends
	}
	l.eager = l.findEager()
	return l, true
}

// isSimple reports whether a level has nothing but a short corridor, plain items and recipes.
func isSimple(l *adventure.Level) bool {
	for i, item := range l.Items {
		if len(item.Take)+len(item.Drop) > 0 || l.Weight(adventure.Item(i)) != 1 {
			return false
		}
	}
	neverLost := l.Lose.Op == adventure.Any && len(l.Lose.Args) == 0
	return neverLost && len(l.Doors)+len(l.Actions)+len(l.EveryGo) == 0 && len(l.Rooms) <= mostRooms && len(l.Items) <= mostItems
}

// conjuncts returns the parts of a condition that must all hold.
func conjuncts(c adventure.Cond) []adventure.Cond {
	if c.Op != adventure.All && (c.Op != adventure.Any || len(c.Args) != 1) {
		return []adventure.Cond{c}
	}
	var parts []adventure.Cond
	for _, arg := range c.Args {
		parts = append(parts, conjuncts(arg)...)
	}
	return parts
}

func isHolding(c adventure.Cond) bool {
	return c.Op == adventure.Has && c.Place == adventure.Inventory && c.N == 1
}

func (l *Level) readGoal(goal adventure.Cond) bool {
	for _, part := range conjuncts(goal) {
		switch {
		case isHolding(part):
			l.goal |= setOf(part.Item)
		case part.Op == adventure.At && l.goalRoom == anywhere:
			l.goalRoom = int(part.Place)
		default:
			return false
		}
	}
	return true
}

// readRules reads the locks and the recipes, and reports whether all are of this package's kind.
func (l *Level) readRules() bool {
	for _, r := range l.level.Rules {
		var needs itemSet
		for _, check := range r.If {
			for _, part := range conjuncts(check.Cond) {
				if !isHolding(part) {
					return false
				}
				needs |= setOf(part.Item)
			}
		}
		if r.Command.Verb == adventure.Go {
			l.keys[r.Goes], l.rooms = needs, append(l.rooms, int(r.Goes))
			continue
		}
		inputs, outputs := setOf(r.Spends...), setOf(r.Gives...)
		made := recipe{r.Command, needs | inputs, inputs &^ outputs, outputs &^ inputs}
		hasRepeats := inputs.size() < len(r.Spends) || outputs.size() < len(r.Gives)
		hasRival := slices.ContainsFunc(l.recipes, func(other recipe) bool { return other.command == r.Command })
		if hasRepeats || hasRival || made.spends == 0 || made.spends.size() > 2 || made.gives.size() != 1 {
			return false
		}
		if made.needs.size() <= l.capacity {
			l.recipes = append(l.recipes, made)
		}
	}
	return true
}

// readItems fills in the first state, and returns the items that it has more than one of.
func (l *Level) readItems(start *adventure.State) (repeated itemSet) {
	var seen itemSet
	read := func(place adventure.Room) (set itemSet) {
		for item, n := range start.Items(place) {
			if n > 1 || seen.covers(setOf(item)) {
				repeated |= setOf(item)
			}
			set, seen = set|setOf(item), seen|setOf(item)
		}
		return set
	}
	l.start.at, l.start.held = uint8(start.At()), read(adventure.Inventory)
	for room := range l.level.Rooms {
		l.start.lies[room] = read(adventure.Room(room))
	}
	return repeated
}

// narrow removes the rooms, recipes and lying items that are out of reach or of no use, and returns the items that matter.
func (l *Level) narrow() (matters itemSet) {
	have := l.reach(&l.start)
	l.rooms = slices.DeleteFunc(l.rooms, func(room int) bool { return !have.covers(l.keys[room]) && room != int(l.start.at) })
	l.allKeys = l.goal
	for _, room := range l.rooms {
		l.allKeys |= l.keys[room]
	}
	matters = l.allKeys
	isOfUse := func(r recipe) bool { return have.covers(r.needs) && matters.covers(r.gives) }
	for old := itemSet(0); old != matters; {
		old = matters
		for _, r := range l.recipes {
			if isOfUse(r) {
				matters |= r.needs
			}
		}
	}
	l.recipes = slices.DeleteFunc(l.recipes, func(r recipe) bool { return !isOfUse(r) })
	for room := range l.start.lies {
		l.start.lies[room] &= matters
		if !slices.Contains(l.rooms, room) {
			l.start.lies[room] = 0
		}
	}
	return matters
}

// madeAgain returns the items that a recipe gives although they exist already, or another gives them too.
func (l *Level) madeAgain() (again itemSet) {
	seen := l.start.items()
	for _, r := range l.recipes {
		again, seen = again|seen&r.gives, seen|r.gives
	}
	return again
}

// removeRivals removes the recipes that would spend an item which every win spends in another.
// It reports false if it cannot tell which those are, because an item that is needed has more than one source.
func (l *Level) removeRivals(repeated itemSet) bool {
	needed := l.goal
	if l.goalRoom != anywhere && l.goalRoom != int(l.start.at) {
		needed |= l.keys[l.goalRoom]
	}
	var reserved itemSet
	for old := itemSet(0); old != needed; {
		old = needed
		for _, r := range l.recipes {
			if needed.covers(r.gives) {
				needed, reserved = needed|r.needs, reserved|r.spends
			}
		}
	}
	if needed&(repeated|l.madeAgain()) != 0 {
		return false
	}
	l.essential = needed
	l.recipes = slices.DeleteFunc(l.recipes, func(r recipe) bool { return !needed.covers(r.gives) && r.spends&reserved != 0 })
	return true
}

// sortRecipes puts each recipe before those that make what it needs, and reports whether that can be done.
func (l *Level) sortRecipes() bool {
	for rest := l.recipes; len(rest) > 0; rest = rest[1:] {
		var needs itemSet
		for _, r := range rest {
			needs |= r.needs
		}
		i := slices.IndexFunc(rest, func(r recipe) bool { return r.gives&needs == 0 })
		if i < 0 {
			return false
		}
		rest[0], rest[i] = rest[i], rest[0]
	}
	return true
}
