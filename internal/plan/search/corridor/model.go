package corridor

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// An itemSet has a bit for each item.
type itemSet uint32

const (
	mostItems = 32
	mostRooms = 10
)

func setOf(items ...task.Item) (set itemSet) {
	for _, item := range items {
		set |= 1 << item
	}
	return set
}

func (s itemSet) size() int                 { return bits.OnesCount32(uint32(s)) }
func (s itemSet) covers(other itemSet) bool { return other&^s == 0 }
func (s itemSet) first() itemSet            { return s & -s }

// item returns the first item of a set that is not empty.
func (s itemSet) item() task.Item { return task.Item(bits.TrailingZeros32(uint32(s))) }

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

// A model is a state to win from, with only the items and recipes that can matter.
type model struct {
	task     *task.Task
	goes     [mostRooms]*adventure.Command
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
	eager     itemSet // what the recipes give that the abstraction uses at once
}

const anywhere = -1

// compile prepares the search for a query, and reports whether it is of this package's kind.
func compile(t *task.Task, q search.Query) (*model, bool) {
	l := &model{task: t, capacity: t.Capacity, goalRoom: anywhere}
	isSmall := t.Rooms <= mostRooms && len(t.Items) <= mostItems && len(t.Operators) == len(t.Rules)+2*len(t.Items)
	if !t.Features.Within(known) || !isSmall || !l.readGoal() || !l.readRules() {
		return nil, false
	}
	repeated := l.readItems(q.From)
	forbidden := setOf(q.Without...)
	l.recipes = slices.DeleteFunc(l.recipes, func(r recipe) bool { return r.gives&forbidden != 0 })
	for room := range l.start.lies {
		l.start.lies[room] &^= forbidden
	}
	l.keepRelevant()
	if !l.removeConflicts(repeated) {
		return nil, false
	}
	relevant := l.keepRelevant()
	if l.start.held&repeated != 0 || relevant&(repeated|l.madeAgain()) != 0 || !l.sortRecipes() {
		return nil, false
	}
	for _, r := range l.recipes {
		l.spent |= r.spends
	}
	l.eager = l.findEager() & l.essential
	return l, true
}

// holdings returns the items that a formula asks the player to hold one of, and all else that it asks.
func holdings(f *task.Formula) (items itemSet, rest *task.Formula) {
	for _, needed := range f.Required() {
		items |= setOf(needed.Item)
	}
	return items, f.Rewrite(func(test *task.Formula) *task.Formula {
		if test.IsHeld() && test.N == 1 && items.covers(setOf(test.Item)) {
			return task.Const(!test.Negated)
		}
		return test
	})
}

func (l *model) readGoal() bool {
	var rest *task.Formula
	if l.goal, rest = holdings(l.task.Goal); rest.Kind == task.At && !rest.Negated {
		l.goalRoom = int(rest.Place)
	}
	return rest == task.Always || l.goalRoom != anywhere
}

// readRules reads the locks and the recipes, and reports whether all are of this package's kind.
func (l *model) readRules() bool {
	for _, o := range l.task.Rules {
		needs, rest := holdings(o.Own())
		made := recipe{o.Command, needs, singles(o.Spends), singles(o.Gives)}
		switch spent := made.spends.size(); {
		case rest != task.Always || o.First(task.NoRoom) != task.Always:
			return false
		case o.IsWalk() && l.goes[o.To] == nil:
			l.goes[o.To], l.keys[o.To], l.rooms = o.Command, needs, append(l.rooms, int(o.To))
		case spent == 0 || spent > 2 || made.gives.size() != 1 || len(o.Effects) != spent+1:
			return false
		case needs.size() <= l.capacity:
			l.recipes = append(l.recipes, made)
		}
	}
	return len(l.rooms) == l.task.Rooms
}

// singles returns the items that a list has just one of.
func singles(list []task.ItemCount) (set itemSet) {
	for _, c := range list {
		if c.Count == 1 {
			set |= setOf(c.Item)
		}
	}
	return set
}

// readItems fills in the first state, and returns the items that it has more than one of.
func (l *model) readItems(start *task.State) (repeated itemSet) {
	l.start.at = uint8(start.At)
	for item := range task.Item(len(start.Held)) {
		if start.Held[item] > 0 {
			l.start.held |= setOf(item)
		}
		if start.Total(item) > 1 {
			repeated |= setOf(item)
		}
	}
	for _, stock := range start.Lying {
		l.start.lies[stock.Room] |= setOf(stock.Item)
	}
	return repeated
}

// keepRelevant removes the rooms, recipes and lying items that are out of reach or of no use, and returns the items that matter.
func (l *model) keepRelevant() (relevant itemSet) {
	have := l.reach(&l.start)
	l.rooms = slices.DeleteFunc(l.rooms, func(room int) bool { return !have.covers(l.keys[room]) && room != int(l.start.at) })
	l.allKeys = l.goal
	for _, room := range l.rooms {
		l.allKeys |= l.keys[room]
	}
	relevant = l.allKeys
	isOfUse := func(r recipe) bool { return have.covers(r.needs) && relevant.covers(r.gives) }
	for old := itemSet(0); old != relevant; {
		old = relevant
		for _, r := range l.recipes {
			if isOfUse(r) {
				relevant |= r.needs
			}
		}
	}
	l.recipes = slices.DeleteFunc(l.recipes, func(r recipe) bool { return !isOfUse(r) })
	for room := range l.start.lies {
		l.start.lies[room] &= relevant
		if !slices.Contains(l.rooms, room) {
			l.start.lies[room] = 0
		}
	}
	return relevant
}

// madeAgain returns the items that a recipe gives although they exist already, or another gives them too.
func (l *model) madeAgain() (again itemSet) {
	seen := l.start.items()
	for _, r := range l.recipes {
		again, seen = again|seen&r.gives, seen|r.gives
	}
	return again
}

// removeConflicts removes the recipes that would spend an item which every win spends in another.
// It reports false if it cannot tell which those are, because an item that is needed has more than one source.
func (l *model) removeConflicts(repeated itemSet) bool {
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
func (l *model) sortRecipes() bool {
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
