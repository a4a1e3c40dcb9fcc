package symbolic

import (
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/mdd"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// A model has a task's formulas and operators as relations over an encoding.
type model struct {
	*encoding
	*mdd.Forest
	tests    map[task.Test]mdd.Relation
	arrivals map[arrival]mdd.Relation
	switches map[task.Character]mdd.Relation
	// isInexact says that some operator takes from an open count, so that its two readings differ.
	isInexact bool
}

// A reading says what comes of taking from a count that stands at "so many or more".
type reading int8

const (
	// may allows every outcome that some such count has. What it cannot reach, no player can.
	may reading = iota
	// must allows only what every such count can match. What it can win, a player can.
	must
)

// An arrival is what some triggers do to a player in a room. They are told by where their list begins, and by its length.
type arrival struct {
	first **task.Operator
	count int
	room  task.Room
	reading
}

func newModel(b *budget.Budget, e *encoding) *model {
	sizes := make([]int, len(e.variables))
	for level, v := range e.variables {
		v.level, sizes[level] = level, v.size
	}
	return &model{
		encoding: e, Forest: mdd.New(b, sizes),
		tests: map[task.Test]mdd.Relation{}, arrivals: map[arrival]mdd.Relation{}, switches: map[task.Character]mdd.Relation{},
	}
}

// guard returns the guard for a formula that does not ask where the player is.
func (m *model) guard(f *task.Formula) mdd.Relation {
	if f.Kind == task.Quorum {
		args := make([]mdd.Relation, len(f.Args))
		for i, arg := range f.Args {
			args[i] = m.guard(arg)
		}
		return m.AtLeast(f.N, args)
	}
	r, isKnown := m.tests[f.Test]
	if !isKnown {
		if r = m.atLeast(f.Var, f.N); f.Negated {
			r = m.Not(r)
		}
		if m.Err() == nil {
			m.tests[f.Test] = r
		}
	}
	return r
}

// atLeast returns the guard that a variable of the task is n or more.
func (m *model) atLeast(v task.Var, n int) mdd.Relation {
	switch v.Kind {
	case task.IsSet:
		return m.Move(m.flagVars[v.Flag].level, 1, 1)
	case task.Waits:
		return m.Move(m.waitVars[v.Who].level, m.stations[v.Who][v.Place], m.stations[v.Who][v.Place])
	case task.Lead:
		return m.byCount(v.Other, func(other int) mdd.Relation { return m.guard(task.Holding(v.Item, other+n)) })
	case task.Count:
		in := func(place task.Room) mdd.Relation {
			return m.sumAtLeast(n, place, func(item task.Item) int { return oneIf(item == v.Item) })
		}
		if v.Place == task.Anywhere {
			return m.exists(v.Item)
		} else if m.Items[v.Item].IsCounter {
			return in(v.Place)
		}
		return m.ofPlace(v.Place, in)
	case task.Size:
		return m.ofPlace(v.Place, func(place task.Room) mdd.Relation {
			return m.sumAtLeast(n, place, func(item task.Item) int { return oneIf(!m.Items[item].IsCounter) })
		})
	case task.Load, task.Weight:
		if v.Kind == task.Load {
			v.Place = task.Inventory
		}
		return m.ofPlace(v.Place, func(place task.Room) mdd.Relation {
			if load := m.loads[place]; load != nil {
				return m.Guard(load.level, func(value int) bool { return value >= n })
			}
			return m.sumAtLeast(n, place, func(item task.Item) int { return m.Items[item].Weight })
		})
	}
	panic("symbolic: a variable of an unknown kind")
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// sumAtLeast returns the guard that the items in a place add up to n or more.
func (m *model) sumAtLeast(n int, place task.Room, weight func(task.Item) int) mdd.Relation {
	var levels []int
	for item := range m.items.All() {
		if weight(item) > 0 {
			if v := m.variableFor(item, m.spotOf(item, place)); v != nil {
				levels = append(levels, v.level)
			}
		}
	}
	return m.SumAtLeast(n, levels, func(level, value int) int {
		v := m.variables[level]
		return weight(v.item) * v.countOf(value, m.spotOf(v.item, place))
	})
}

func (m *model) inZoneOf(room task.Room) mdd.Relation {
	return m.Move(m.zone.level, m.zoneOf[room], m.zoneOf[room])
}

// byRoom returns the union of a relation's cases: one for each room that a formula names, and with NoRoom one for the others.
func (m *model) byRoom(f *task.Formula, in func(task.Room) mdd.Relation) mdd.Relation {
	named, isEveryRoom := f.NamedRooms()
	if isEveryRoom {
		named = slices.Concat(m.zones...)
	}
	others, cases := make([]int, len(m.zones)), make([]mdd.Relation, 0, len(named)+1)
	for _, room := range named {
		others[m.zoneOf[room]]--
		cases = append(cases, m.Then(m.inZoneOf(room), in(room)))
	}
	if len(named) == 0 {
		return in(task.NoRoom)
	} else if !isEveryRoom {
		hasOthers := m.Guard(m.zone.level, func(zone int) bool { return len(m.zones[zone])+others[zone] > 0 })
		cases = append(cases, m.Then(hasOthers, in(task.NoRoom)))
	}
	return m.Or(cases...)
}

// where returns the guard that a formula holds in some room of the player's zone.
func (m *model) where(f *task.Formula) mdd.Relation {
	return m.byRoom(f, func(room task.Room) mdd.Relation { return m.guard(f.In(room)) })
}

// relation returns an operator's transitions from all rooms. Extra, if set, gives a further guard for each room.
func (m *model) relation(o *task.Operator, how reading, extra func(task.Room) mdd.Relation) mdd.Relation {
	if o.Rooms == nil && !o.IsCarrying() && !turnsOnRoom(o) {
		pre := o.Precondition(task.NoRoom)
		return m.byRoom(pre, func(room task.Room) mdd.Relation { return m.Then(m.guard(pre.In(room)), m.outcome(o, room, how)) })
	}
	var cases []mdd.Relation
	isDone := map[spot]bool{} // the rooms that share a spot are alike
	for _, room := range m.roomsFor(o) {
		if extra != nil {
			cases = append(cases, m.Then(extra(room), m.relationIn(o, room, how)))
		} else if !o.IsCarrying() || !isDone[m.spotOf(o.Item(), room)] {
			cases = append(cases, m.relationIn(o, room, how))
		}
		if o.IsCarrying() {
			isDone[m.spotOf(o.Item(), room)] = true
		}
	}
	return m.Or(cases...)
}

// turnsOnRoom reports whether what comes of an operator can depend on the room where it is used.
func turnsOnRoom(o *task.Operator) bool {
	return o.IsSwitch() || o.To == task.NoRoom && len(o.Followers) > 0 || slices.ContainsFunc(o.Moves, func(m task.Stock) bool { return m.Room == task.Here })
}

// roomsFor returns the rooms in which an operator may apply.
func (m *model) roomsFor(o *task.Operator) (rooms []task.Room) {
	if o.Rooms != nil && !o.IsCarrying() || o.Guard == task.Never {
		return o.Rooms
	}
	for room := range task.Room(m.Rooms) {
		if !o.IsCarrying() || m.spotOf(o.Item(), room) != nowhere {
			rooms = append(rooms, room)
		}
	}
	return rooms
}

// relationIn returns an operator's transitions from one room.
func (m *model) relationIn(o *task.Operator, room task.Room, how reading) mdd.Relation {
	pre := m.guard(o.Precondition(room))
	if pre == mdd.None {
		return pre
	}
	return m.Then(m.inZoneOf(room), pre, m.outcome(o, room, how))
}

// outcome returns an operator's effects for a player in a room, and then those of its followers.
func (m *model) outcome(o *task.Operator, room task.Room, how reading) mdd.Relation {
	return m.outcomeThen(o, o.Followers, room, how)
}

func (m *model) outcomeThen(o *task.Operator, followers []*task.Operator, room task.Room, how reading) mdd.Relation {
	if o.To == task.NoRoom {
		return m.Then(m.effects(o, room, how), m.follow(followers, room, how))
	}
	var move mdd.Relation
	if room != task.NoRoom {
		move = m.Move(m.zone.level, m.zoneOf[room], m.zoneOf[o.To])
	} else {
		move = m.set(m.zone, m.zoneOf[o.To])
	}
	return m.Then(move, m.effects(o, room, how), m.follow(followers, o.To, how))
}

// follow returns what some triggers do, one after another, to a player in a room.
func (m *model) follow(triggers []*task.Operator, room task.Room, how reading) mdd.Relation {
	for len(triggers) > 0 && triggers[0].Rooms != nil && !slices.Contains(triggers[0].Rooms, room) {
		triggers = triggers[1:]
	}
	if len(triggers) == 0 {
		return mdd.Identity
	}
	a := arrival{&triggers[0], len(triggers), room, how}
	r, isKnown := m.arrivals[a]
	if !isKnown && m.Err() == nil {
		fires, rest := m.guard(triggers[0].Precondition(room)), triggers[1:]
		r = m.Or(m.Then(fires, m.outcomeThen(triggers[0], rest, room, how)), m.Then(m.Not(fires), m.follow(rest, room, how)))
		if m.Err() == nil {
			m.arrivals[a] = r
		}
	}
	return r
}

// effects returns what an operator does to flags, items and the load. What is taken away goes first, so that an item can be moved.
func (m *model) effects(o *task.Operator, room task.Room, how reading) mdd.Relation {
	if !slices.ContainsFunc(o.Effects, func(e task.Effect) bool { return e.Place == task.Inventory }) {
		return m.effectsWith(task.Inventory, o, room, how)
	}
	return m.byBag(func(bag task.Room) mdd.Relation { return m.effectsWith(bag, o, room, how) })
}

// effectsWith is [model.effects] with the place that the inventory stands for.
func (m *model) effectsWith(bag task.Room, o *task.Operator, room task.Room, how reading) mdd.Relation {
	var losses, gains []mdd.Relation
	for _, e := range o.Effects {
		if e.Place == task.Here {
			e.Place = room
		} else if e.Place == task.Inventory && !m.Items[e.Item].IsCounter {
			e.Place = bag
		}
		switch {
		case !m.keeps(e):
		case e.Op == task.Assign && e.Kind == task.IsSet:
			gains = append(gains, m.set(m.flagVars[e.Flag], e.N))
		case e.Op == task.Assign && e.Kind == task.Waits:
			gains = append(gains, m.set(m.waitVars[e.Who], m.stations[e.Who][e.Place]))
		case e.Op == task.Switch:
			gains = append(gains, m.switchTo(task.Character(e.N), e.Who, room))
		case e.Op == task.Cut:
			gains = append(gains, m.cut(e.Item))
		case e.Op == task.Move:
			gains = append(gains, m.relocate(e.Item, m.spotOf(e.Item, e.Place), how))
		case e.Op == task.Toggle:
			gains = append(gains, m.Map(m.flagVars[e.Flag].level, func(value int, yield func(int)) { yield(1 - value) }))
		case e.Op == task.Assign && e.Place == task.Anywhere:
			losses = append(losses, m.remove(e.Item))
		case e.Op == task.Add:
			if change := m.Then(m.add(e.Item, m.spotOf(e.Item, e.Place), e.N, how), m.weigh(e.Place, e.N*m.Items[e.Item].Weight)); e.N < 0 {
				losses = append(losses, change)
			} else {
				gains = append(gains, change)
			}
		default:
			panic("symbolic: an effect of an unknown kind")
		}
	}
	return m.Then(append(losses, gains...)...)
}

// weigh returns the relation that adds to the load of a place.
func (m *model) weigh(place task.Room, growth int) mdd.Relation {
	load := m.loads[place]
	if load == nil || growth == 0 {
		return mdd.Identity
	}
	return m.Map(load.level, func(value int, yield func(int)) {
		if value+growth >= 0 && value+growth < load.size {
			yield(value + growth)
		}
	})
}

// remove returns the relation that takes an item from wherever it is.
func (m *model) remove(item task.Item) mdd.Relation {
	var steps []mdd.Relation
	for _, v := range m.itemVars[item] {
		cases := make([]mdd.Relation, v.size)
		for value := range cases {
			cases[value] = m.Move(v.level, value, 0)
			for _, s := range v.spots {
				cases[value] = m.Then(cases[value], m.weigh(task.Room(s), -v.countOf(value, s)*m.Items[item].Weight))
			}
		}
		if v.kind == whereabouts && v.isOpen {
			cases[v.size-1] = m.Move(v.level, v.size-1, v.size-1) // the second copy is still to be noticed
		}
		steps = append(steps, m.Or(cases...))
	}
	return m.Then(steps...)
}

// add returns the relation that adds n of an item to a spot, or takes them away.
func (m *model) add(item task.Item, s spot, n int, how reading) mdd.Relation {
	v := m.variableFor(item, s)
	if v == nil {
		return mdd.None
	}
	last := v.size - 1
	if v.kind == whereabouts && n < 0 {
		return m.Move(v.level, slices.Index(v.spots, s), 0)
	} else if v.kind == whereabouts {
		return m.Map(v.level, func(value int, yield func(int)) {
			if value == 0 && n == 1 {
				yield(slices.Index(v.spots, s))
			} else if v.isOpen {
				yield(last)
			}
		})
	}
	return m.Map(v.level, func(value int, yield func(int)) {
		least := min(last, max(0, value+n/v.step))
		switch {
		case n > 0 || value < last || !v.isOpen:
			yield(least)
		case how == may:
			m.isInexact = true
			for ; least <= last; least++ {
				yield(least)
			}
		case props.MoreIsBetter(m.Task, item, s == bag):
			yield(least)
		}
	})
}
