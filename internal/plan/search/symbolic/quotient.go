package symbolic

import (
	"iter"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/base/graph"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// A quotient merges the states of a task between which a player can move at will, and leaves out what nothing reads.
// States that it merges have the same fate, and so the same fatal commands. It is how regions join the diagrams,
// which are at their worst where many things can be left in many rooms.
//
//   - A zone is rooms that reach each other by open walks: those that are never shut, change nothing, set off no
//     trigger, and do not enter or leave a room that the goal or the lose condition names. Only the player's zone is kept.
//   - Where an item lies is kept only as far as its zone, if it can always be dropped there, and no condition can tell those rooms apart.
//   - A flag that nothing reads is left out. So is such an item, if it can never be in the way.
type quotient struct {
	*task.Task
	// source is the task that it was made from, which has the same operators in the same order, but may have a smaller bag.
	source *task.Task
	supply *props.Supply
	// isWeighed says that the load must be exact: the bag can be too small, or a query may ask whether it is full.
	isWeighed bool
	// zoneOf numbers each room's zone, and zones lists their rooms.
	zoneOf []int
	zones  [][]task.Room
	// walks has the open walks by the room that they leave, and last those that leave any room.
	walks [][]*task.Operator

	flags bitset.Set[task.Flag] // that are kept
	items bitset.Set[task.Item]
	// spots has, for each item that is kept and each place, what stands for lying there.
	spots [][]spot
	// ranges and stations are by character and room: whether they can be there, and what stands for waiting there. For being played that is 0.
	ranges   [][]bool
	stations [][]int
}

// A spot is a place that an item can be in: one of the task's, or a number past those for the rest of a zone, or the inventory.
type spot int32

const (
	bag     = spot(task.Inventory)
	nowhere = spot(task.NoRoom)
)

func quotientOf(b *budget.Budget, t *task.Task, detail Detail) *quotient {
	q := &quotient{Task: t, source: t, supply: props.SupplyOf(t)}
	if t.SmallestBag() != task.Unlimited && q.supply.Most <= t.SmallestBag() {
		q.Task = t.WithCapacity(task.Unlimited)
	}
	q.isWeighed = q.Capacity != task.Unlimited || detail.Items && q.Task != t
	q.findRelevant(detail.Items)
	q.findZones(b, detail.Rooms)
	q.findSpots(b)
	q.findStations()
	return q
}

func (q *quotient) findRelevant(keepsAll bool) {
	q.flags, q.items = bitset.New[task.Flag](q.Flags), bitset.New[task.Item](len(q.Items))
	isPrice := map[*task.Formula]bool{} // of a transfer, which reads its item no more than a take or a drop does
	for _, o := range q.Rules {
		isPrice[o.Price] = o.IsTransfer()
	}
	for test := range q.Tests() {
		if isPrice[test] {
			continue
		}
		switch test.Kind {
		case task.IsSet:
			q.flags.Add(test.Flag)
		case task.Count:
			q.items.Add(test.Item)
		case task.Size, task.Load:
			keepsAll = true
		case task.Lead:
			q.items.Add(test.Item)
			q.items.Add(test.Other)
		}
	}
	for o := range q.All() {
		for test := range o.Fits.Tests() {
			if test.Kind == task.Count { // it makes room by being removed
				q.items.Add(test.Item)
			}
		}
	}
	for _, role := range q.Cast {
		q.flags.Add(role.Playing)
	}
	for i := range q.Items {
		if q.IsCompared(task.Item(i)) {
			q.items.Add(task.Item(i))
		}
	}
	keepsAll = keepsAll || q.Features&(task.Moves|task.Followers) != 0 || q.Features&task.Holders != 0 && q.SmallestBag() != task.Unlimited
	keepsAll = keepsAll || q.Capacity != task.Unlimited && props.SpaceDecides(q.Task)
	for i, item := range q.Items {
		isBurden := item.Weight > 0 && q.Capacity != task.Unlimited && q.Drops[i].Guard != task.Always
		mayStick := !item.IsCounter && len(q.Containers) > 0 && q.Takes[i].Guard != task.Always // in a container, where it takes space
		if !item.IsCounter && (keepsAll || isBurden || mayStick) {
			q.items.Add(task.Item(i))
		}
	}
}

// keeps reports whether an effect is on something that is kept, the player's room aside.
func (q *quotient) keeps(e task.Effect) bool {
	return e.Kind == task.Waits || e.Kind == task.IsSet && q.flags.Has(e.Flag) || e.Kind == task.Count && q.items.Has(e.Item)
}

func (q *quotient) findZones(b *budget.Budget, apart []*task.Formula) {
	// A room that is watched ends no open walk, and one that ends the game begins none either.
	endsGame := q.roomsOf(append([]*task.Formula{q.Goal, q.Lose, q.Fair}, apart...)...)
	isWatched := slices.Clone(endsGame)
	for _, o := range q.Triggers {
		matters := followsWalks(o) && (o.To != task.NoRoom || slices.ContainsFunc(o.Effects, q.keeps))
		for room := range task.Room(q.Rooms) {
			if matters && !isWatched[room] && b.Spend(10) && (o.Rooms == nil || slices.Contains(o.Rooms, room)) {
				isWatched[room] = o.Guard.In(room) != task.Never
			}
		}
	}
	hub := q.Rooms
	q.walks = make([][]*task.Operator, hub+1)
	g := graph.New(hub + 1)
	for room := range hub {
		if !endsGame[room] {
			g.Link(room, hub)
		}
	}
	for _, o := range q.Rules {
		if o.To == task.NoRoom || isWatched[o.To] || slices.ContainsFunc(o.Effects, q.keeps) || o.Growth != 0 || !b.Spend(50) {
			continue
		}
		if o.Rooms == nil && o.Precondition(task.NoRoom) == task.Always {
			g.Link(hub, int(o.To))
			q.walks[hub] = append(q.walks[hub], o)
		}
		for _, from := range o.Rooms {
			if !endsGame[from] && o.Precondition(from) == task.Always {
				g.Link(int(from), int(o.To))
				q.walks[from] = append(q.walks[from], o)
			}
		}
	}
	q.zoneOf = make([]int, hub)
	for room, first := range g.Components()[:hub] {
		if first == room {
			q.zoneOf[room], q.zones = len(q.zones), append(q.zones, nil)
		}
		zone := q.zoneOf[first]
		q.zoneOf[room], q.zones[zone] = zone, append(q.zones[zone], task.Room(room))
	}
}

// followsWalks reports whether a trigger is one of those that follow every move.
func followsWalks(trigger *task.Operator) bool {
	return trigger.Origin.Kind == task.EveryGo && (trigger.On.Event == adventure.OnGo || trigger.On.Event == adventure.OnTurn)
}

// roomsOf says of each room whether some formulas may come out otherwise there than elsewhere.
func (q *quotient) roomsOf(formulas ...*task.Formula) []bool {
	isNamed := make([]bool, q.Rooms)
	for _, f := range formulas {
		rooms, isEveryRoom := f.NamedRooms()
		if isEveryRoom {
			return slices.Repeat([]bool{true}, q.Rooms)
		}
		for _, room := range rooms {
			isNamed[room] = true
		}
	}
	return isNamed
}

func (q *quotient) findSpots(b *budget.Budget) {
	const anyItem = task.Item(-1)
	type look struct {
		item task.Item
		room task.Room
	}
	looks := map[look]bool{} // where some condition looks for an item
	for test := range q.Tests() {
		if test.IsLying() {
			looks[look{test.Item, test.Place}] = true
		} else if test.Kind == task.Size && test.Place != task.Inventory {
			looks[look{anyItem, test.Place}] = true
		}
	}
	q.spots = make([][]spot, len(q.Items))
	for item := range q.items.All() {
		if q.Items[item].IsCounter || !b.Spend(2*q.Rooms) {
			continue
		}
		// A take that can lose the level is fatal only in the room where the item really lies.
		isPeril := q.Lose.HasTest(func(test *task.Formula) bool {
			return test.Kind == task.Size || test.Kind == task.Load || test.Kind == task.Count && test.Item == item ||
				test.Kind == task.Lead && (test.Item == item || test.Other == item)
		})
		// So is one that sets off a trigger, which may also ask for the room.
		setsOff := slices.ContainsFunc(slices.Concat(q.Takes[item].Followers, q.Drops[item].Followers), func(o *task.Operator) bool { return !followsWalks(o) })
		isExact := isPeril || setsOff || looks[look{item, task.Here}] || looks[look{anyItem, task.Here}]
		drop := q.Drops[item].Guard
		isNamed, elsewhere := q.roomsOf(q.Takes[item].Guard, drop), drop.In(task.NoRoom)
		q.spots[item] = make([]spot, q.Places())
		for holder := q.Rooms; holder < q.Places(); holder++ {
			q.spots[item][holder] = spot(holder)
		}
		for room := range task.Room(q.Rooms) {
			guard := elsewhere
			if isNamed[room] {
				guard = drop.In(room)
			}
			switch {
			case guard == task.Never:
				q.spots[item][room] = nowhere
			case guard != task.Always || isExact || isNamed[room] || looks[look{item, room}] || looks[look{anyItem, room}]:
				q.spots[item][room] = spot(room)
			default:
				q.spots[item][room] = spot(q.Places() + q.zoneOf[room])
			}
		}
	}
	arrivals := slices.Clone(q.Start.Lying)
	for o := range q.All() {
		arrivals = append(arrivals, o.Puts...)
		for _, m := range o.Moves {
			for room := range task.Room(q.Rooms) {
				if m.Room == room || m.Room == task.Here {
					arrivals = append(arrivals, task.Stock{Room: room, Item: m.Item})
				}
			}
		}
	}
	for _, stock := range arrivals {
		if spots := q.spots[stock.Item]; spots != nil && spots[stock.Room] == nowhere {
			spots[stock.Room] = spot(stock.Room)
		}
	}
}

// spotOf returns what stands for an item's being in a place, or nowhere if it can never be there.
func (q *quotient) spotOf(item task.Item, place task.Room) spot {
	if place == task.Inventory {
		return bag
	} else if q.spots[item] == nil {
		return nowhere
	}
	return q.spots[item][place]
}

// routes yields the rooms of a room's zone, the nearest first, each with the open walks that lead there.
func (q *quotient) routes(from task.Room) iter.Seq2[task.Room, []*task.Operator] {
	return func(yield func(task.Room, []*task.Operator) bool) {
		paths := map[task.Room][]*task.Operator{from: nil}
		for todo := []task.Room{from}; len(todo) > 0 && yield(todo[0], paths[todo[0]]); todo = todo[1:] {
			for _, o := range slices.Concat(q.walks[todo[0]], q.walks[q.Rooms]) {
				if _, isKnown := paths[o.To]; !isKnown && q.zoneOf[o.To] == q.zoneOf[from] {
					paths[o.To], todo = append(slices.Clip(paths[todo[0]]), o), append(todo, o.To)
				}
			}
		}
	}
}
