package props

import "github.com/latch/latch/internal/plan/task"

// Drops says where a player has cause to drop an item: where a condition asks for it, or when the bag is full.
type Drops struct {
	asks map[ask]bool
	full int // the least load with which some item does not fit
}

// An ask has anyItem for a condition on how much is in a place, and NoRoom if it applies in every room.
type ask struct {
	item task.Item
	room task.Room
}

const anyItem task.Item = -1

// DropsOf finds the conditions that want an item lying in a room, or out of the bag.
func DropsOf(t *task.Task) *Drops {
	d := &Drops{asks: map[ask]bool{}, full: t.Capacity}
	for _, item := range t.Items {
		if item.Weight <= t.Capacity {
			d.full = min(d.full, t.Capacity-item.Weight+1)
		}
	}
	d.read(t.Goal, task.NoRoom)
	d.read(t.Lose.Not(), task.NoRoom)
	for o := range t.All() {
		d.read(o.Guard, o.From)
	}
	return d
}

func (d *Drops) read(f *task.Formula, where task.Room) {
	for test := range f.Tests() {
		if test.Kind == task.At || test.Kind == task.IsSet {
			continue
		}
		a, isOfBag := ask{test.Item, where}, test.Kind == task.Load || test.Place == task.Inventory
		if test.Kind != task.Count {
			a.item = anyItem
		}
		if !isOfBag && test.Place != task.Here {
			a.room = test.Place
		}
		if test.Negated == isOfBag {
			d.asks[a] = true
		}
	}
}

// Full returns the least load at which a bag counts as full: some item that can be carried would not fit into it.
func (d *Drops) Full() int { return d.full }

// In reports whether a condition asks for an item to be dropped in a room.
func (d *Drops) In(item task.Item, room task.Room) bool {
	return d.asks[ask{item, room}] || d.asks[ask{item, task.NoRoom}] || d.asks[ask{anyItem, room}] || d.asks[ask{anyItem, task.NoRoom}]
}

// Anywhere reports whether one does in any room.
func (d *Drops) Anywhere(item task.Item) bool {
	for a := range d.asks {
		if a.item == item || a.item == anyItem {
			return true
		}
	}
	return false
}

// Allows reports whether a player with a load has cause to drop an item in a room. A nil Drops allows every drop.
func (d *Drops) Allows(item task.Item, room task.Room, load int) bool {
	return d == nil || load >= d.full || d.In(item, room)
}
