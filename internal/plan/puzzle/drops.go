package puzzle

import "github.com/latch/latch/engine/adventure"

// DropAsks says where a condition asks for an item to be dropped. A thrifty
// player drops things only there, or when the bag is full.
type DropAsks struct {
	asks map[ask]bool
	full int // the least load with which some item does not fit
}

// An ask has anyItem for a condition on how much is in a place, and NoRoom if it applies in every room.
type ask struct {
	item adventure.Item
	room adventure.Room
}

const anyItem adventure.Item = -1

// DropAsksOf finds the conditions that want an item lying in a room, or out of the bag.
func DropAsksOf(l *adventure.Level) DropAsks {
	d := DropAsks{asks: map[ask]bool{}, full: l.Capacity}
	for item := range adventure.Item(len(l.Items)) {
		if weight := l.Weight(item); weight <= l.Capacity {
			d.full = min(d.full, l.Capacity-weight+1)
		}
	}
	d.read(l.Goal, adventure.NoRoom)
	d.read(l.Lose.Negated(), adventure.NoRoom)
	for _, r := range AllRules(l) {
		d.readAll(r.If, r.From)
	}
	for _, item := range l.Items {
		d.readAll(item.Take, adventure.NoRoom)
		d.readAll(item.Drop, adventure.NoRoom)
	}
	return d
}

func (d DropAsks) readAll(checks []adventure.Check, where adventure.Room) {
	for _, check := range checks {
		d.read(check.Cond, where)
	}
}

func (d DropAsks) read(c adventure.Cond, where adventure.Room) {
	for test, wanted := range c.Tests() {
		if test.Op == adventure.Weighs {
			test.Op, test.Place = adventure.Holds, adventure.Inventory
		}
		a := ask{test.Item, where}
		if test.Op == adventure.Holds {
			a.item = anyItem
		} else if test.Op != adventure.Has {
			continue
		}
		if test.Place >= 0 {
			a.room = test.Place
		}
		if wanted != (test.Place == adventure.Inventory) {
			d.asks[a] = true
		}
	}
}

// IsFull reports whether a bag with a load counts as full: some item that can be carried would not fit into it.
func (d DropAsks) IsFull(load int) bool { return load >= d.full }

// In reports whether a condition asks for an item to be dropped in a room.
func (d DropAsks) In(item adventure.Item, room adventure.Room) bool {
	return d.asks[ask{item, room}] || d.asks[ask{item, adventure.NoRoom}] ||
		d.asks[ask{anyItem, room}] || d.asks[ask{anyItem, adventure.NoRoom}]
}

// Anywhere reports whether one does in any room.
func (d DropAsks) Anywhere(item adventure.Item) bool {
	for a := range d.asks {
		if a.item == item || a.item == anyItem {
			return true
		}
	}
	return false
}
