package region

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/task"
)

// Some doors cannot be passed with certain things in hand, or with much more than their keys. For such confined
// items an exploration also works out the rooms to which each can be brought, and so
// sees that the coal must go down in the basket and not through the crack.

// confinement is what a model knows about confined items.
type confinement struct {
	confined bitset.Set[task.Item]
	bars     []bitset.Set[task.Item] // by op: what cannot be held during it, or nil
}

func (m *model) findConfinement() {
	m.confined, m.bars = m.newItems(), make([]bitset.Set[task.Item], len(m.ops))
	for _, o := range m.ops {
		if o.to != nowhere {
			m.bars[o.id] = m.barredBy(o)
			m.confined.AddAll(m.bars[o.id])
		}
	}
	for _, o := range m.anywhere {
		for _, h := range o.gives {
			m.confined.Remove(h.Item)
		}
	}
}

// barredBy returns the items that an op's condition forbids, or leaves no room for. It is nil if there are none.
func (m *model) barredBy(o *op) bitset.Set[task.Item] {
	if o.when == task.Always {
		return nil
	}
	barred := m.newItems()
	if m.Capacity != task.Unlimited {
		spare := m.Capacity - m.leastLoad(o.when)
		for item := 0; item < len(m.weight) && spare < m.heaviest; item++ {
			if m.weight[item] > spare {
				barred.Add(task.Item(item))
			}
		}
		for test := range o.when.Tests() {
			if test.IsHeld() {
				barred.Remove(test.Item)
			}
		}
	}
	for _, f := range o.when.Conjuncts() {
		if f.IsHeld() && f.Negated && f.N == 1 {
			barred.Add(f.Item)
		}
	}
	return either(barred.IsEmpty(), nil, barred)
}

// A confinedReach is the part of an exploration that follows the confined items.
type confinedReach struct {
	// brought has, for each room, the confined items that can be held there.
	brought []bitset.Set[task.Item]
	// origin has the time of the take or gift from which each first came there.
	origin map[task.Stock]int32
	// room is where the op in hand would be done, or nowhere.
	room task.Room
}

func (r *exploration) resetConfined(rooms []task.Room) {
	r.room = nowhere
	if r.confined.IsEmpty() {
		return
	}
	if r.brought == nil {
		r.origin = map[task.Stock]int32{}
		for range r.Rooms {
			r.brought = append(r.brought, r.newItems())
		}
	}
	clear(r.origin)
	held := r.newItems()
	for item, n := range r.s.Held {
		if n > 0 {
			held.Add(task.Item(item))
		}
	}
	held.KeepOnly(r.confined)
	for _, items := range r.brought {
		clear(items)
	}
	for _, room := range rooms {
		copy(r.brought[room], held)
	}
}

// canBeHeldIn reports whether an item that can be had can also be brought to a room.
func (r *exploration) canBeHeldIn(item task.Item, room task.Room) bool {
	return room == nowhere || !r.confined.Has(item) || r.brought[room].Has(item)
}

// supplyAt notes that an item can be had in a room, and takes it on from there.
func (r *exploration) supplyAt(item task.Item, room task.Room, origin int32) {
	if !r.confined.Has(item) || !r.brought[room].Insert(item) {
		return
	}
	r.origin[task.Stock{Room: room, Item: item}] = origin
	r.budget.Spend(10)
	for _, ops := range [][]*op{r.rules[room], r.anywhere} {
		for _, o := range ops {
			if !r.isUsed.Has(o.id) && o.when != task.Always {
				r.todo = append(r.todo, o)
			} else if o.to != nowhere && r.isUsed.Has(o.id) && !r.isBarredBy(item, o) {
				r.supplyAt(item, o.to, origin)
			}
		}
	}
	r.todo = append(r.todo, r.roomReaders[room]...)
	for p := range r.spotsIn(room) {
		if take := r.takes[p.Item].in(room); take != nil && take.when != task.Always {
			r.todo = append(r.todo, take)
		}
	}
}

func (r *exploration) isBarredBy(item task.Item, o *op) bool {
	return r.bars[o.id] != nil && r.bars[o.id].Has(item)
}

// bringAlong takes all that can pass through an op that has just been used.
func (r *exploration) bringAlong(o *op) {
	if r.confined.IsEmpty() {
		return
	}
	sources := []task.Room{o.from}
	if o.from == nowhere {
		sources = slices.Clone(r.rooms)
	}
	for _, room := range sources {
		if r.brought[o.to].Covers(r.brought[room]) {
			continue
		}
		for item := range r.brought[room].All() {
			if !r.isBarredBy(item, o) {
				r.supplyAt(item, o.to, r.origin[task.Stock{Room: room, Item: item}])
			}
		}
	}
}
