package props

import (
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/task"
)

// Drops says where a player has cause to drop an item: where a condition asks for it or an "every drop" answers it, or when the bag is full.
type Drops struct {
	asks map[ask]bool
	full int // the least load with which some item does not fit
	task *task.Task
	// isFull says the same of the bag of whoever is played.
	isFull *task.Formula
}

// An ask has anyItem for a condition on how much is in a place, and NoRoom if it applies in every room.
type ask struct {
	item task.Item
	room task.Room
}

const anyItem task.Item = -1

// DropsOf finds the conditions that want an item lying in a room, or out of the bag.
func DropsOf(t *task.Task) *Drops {
	d := &Drops{asks: map[ask]bool{}, full: fullLoad(t, t.Capacity), task: t}
	if d.isFull = task.Weighs(d.full); len(t.Cast) > 0 {
		d.isFull = task.Never
		for _, role := range t.Cast {
			d.isFull = task.Or(d.isFull, task.And(task.FlagIs(role.Playing, true), task.Weighs(fullLoad(t, min(t.Capacity, role.Capacity)))))
		}
	}
	d.read(t.Goal, task.NoRoom)
	d.read(t.Lose.Not(), task.NoRoom)
	for o := range t.All() {
		d.read(o.Guard, o.From)
	}
	for _, o := range t.Triggers {
		if o.On.Event != adventure.OnDrop {
			continue
		} else if len(o.On.Items) == 0 {
			d.asks[ask{anyItem, task.NoRoom}] = true
		}
		for _, item := range o.On.Items {
			d.asks[ask{item, task.NoRoom}] = true
		}
	}
	return d
}

func fullLoad(t *task.Task, capacity int) int {
	full := capacity
	for _, item := range t.Items {
		if item.Weight <= capacity {
			full = min(full, capacity-item.Weight+1)
		}
	}
	return full
}

func (d *Drops) read(f *task.Formula, where task.Room) {
	for test := range f.Tests() {
		if test.Kind == task.At || test.Kind == task.IsSet || test.Kind == task.Waits || int(test.Place) >= d.task.Rooms {
			continue
		}
		if test.Kind == task.Lead {
			d.asks[ask{map[bool]task.Item{false: test.Other, true: test.Item}[test.Negated], where}] = true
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

// IsFull returns the formula that the bag of whoever is played counts as full.
func (d *Drops) IsFull() *task.Formula { return d.isFull }

// Permits reports whether such a player would use an operator in a state. It knows each character's own capacity.
func (d *Drops) Permits(s *task.State, o *task.Operator) bool {
	return d == nil || o.Command.Verb != adventure.Drop || d.In(o.Item(), s.At) || d.task.Holds(s, d.isFull)
}
