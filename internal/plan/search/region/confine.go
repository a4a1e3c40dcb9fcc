package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// Some doors cannot be passed with certain things in hand, or with much more than their keys. For such confined
// items a reach also works out the rooms to which each can be brought, and so
// sees that the coal must go down in the basket and not through the crack.

// confinement is what a model knows about confined items.
type confinement struct {
	confined bitset[adventure.Item]
	bars     []bitset[adventure.Item] // by op: what cannot be held during it, or nil
}

func (m *model) findConfinement() {
	m.confined, m.bars = m.newItems(), make([]bitset[adventure.Item], len(m.ops))
	for _, o := range m.ops {
		if o.to != nowhere {
			m.bars[o.id] = m.barredBy(o)
			m.confined.addAll(m.bars[o.id])
		}
	}
	for _, o := range m.anywhere {
		for _, h := range o.gives {
			m.confined.remove(h.item)
		}
	}
}

// barredBy returns the items that an op's condition forbids, or leaves no room for. It is nil if there are none.
func (m *model) barredBy(o *op) bitset[adventure.Item] {
	if o.when == always {
		return nil
	}
	barred := m.newItems()
	if m.capacity != adventure.Unlimited {
		spare := m.capacity - m.leastLoad(o.when)
		for item := 0; item < len(m.weight) && spare < m.heaviest; item++ {
			if m.weight[item] > spare {
				barred.add(adventure.Item(item))
			}
		}
		for test := range o.when.tests() {
			if test.isHeld() {
				barred.remove(test.item)
			}
		}
	}
	for _, f := range o.when.conjuncts() {
		if f.isHeld() && f.negated && f.n == 1 {
			barred.add(f.item)
		}
	}
	return either(barred.isEmpty(), nil, barred)
}

// A porter is the part of a reach that follows the confined items.
type porter struct {
	// brought has, for each room, the confined items that can be held there.
	brought []bitset[adventure.Item]
	// origin has the time of the take or gift from which each first came there.
	origin map[spot]int32
	// room is where the op in hand would be done, or nowhere.
	room adventure.Room
}

func (r *reach) resetPorter(rooms []adventure.Room) {
	r.room = nowhere
	if r.confined.isEmpty() {
		return
	}
	if r.brought == nil {
		r.origin = map[spot]int32{}
		for range r.level.Rooms {
			r.brought = append(r.brought, r.newItems())
		}
	}
	clear(r.origin)
	held := r.newItems()
	for item, n := range r.s.held {
		if n > 0 {
			held.add(adventure.Item(item))
		}
	}
	held.keepOnly(r.confined)
	for _, items := range r.brought {
		clear(items)
	}
	for _, room := range rooms {
		copy(r.brought[room], held)
	}
}

// canBeHeldIn reports whether an item that can be had can also be brought to a room.
func (r *reach) canBeHeldIn(item adventure.Item, room adventure.Room) bool {
	return room == nowhere || !r.confined.has(item) || r.brought[room].has(item)
}

// supplyAt notes that an item can be had in a room, and takes it on from there.
func (r *reach) supplyAt(item adventure.Item, room adventure.Room, origin int32) {
	if !r.confined.has(item) || !r.brought[room].insert(item) {
		return
	}
	r.origin[spot{room: room, item: item}] = origin
	r.budget.Spend(10)
	for _, ops := range [][]*op{r.rules[room], r.anywhere} {
		for _, o := range ops {
			if !r.isUsed.has(o.id) && o.when != always {
				r.todo = append(r.todo, o)
			} else if o.to != nowhere && r.isUsed.has(o.id) && !r.isBarredBy(item, o) {
				r.supplyAt(item, o.to, origin)
			}
		}
	}
	r.todo = append(r.todo, r.roomReaders[room]...)
	for p := range r.spotsIn(room) {
		if take := r.takes[p.item].in(room); take != nil && take.when != always {
			r.todo = append(r.todo, take)
		}
	}
}

func (r *reach) isBarredBy(item adventure.Item, o *op) bool {
	return r.bars[o.id] != nil && r.bars[o.id].has(item)
}

// bringAlong takes all that can pass through an op that has just been used.
func (r *reach) bringAlong(o *op) {
	if r.confined.isEmpty() {
		return
	}
	sources := []adventure.Room{o.from}
	if o.from == nowhere {
		sources = slices.Clone(r.rooms)
	}
	for _, room := range sources {
		if r.brought[o.to].covers(r.brought[room]) {
			continue
		}
		for item := range r.brought[room].all() {
			if !r.isBarredBy(item, o) {
				r.supplyAt(item, o.to, r.origin[spot{room: room, item: item}])
			}
		}
	}
}
