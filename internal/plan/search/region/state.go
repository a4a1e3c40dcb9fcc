package region

import "github.com/latch/latch/internal/plan/task"

// The states of this search are the task's, with two liberties. Once a state's region has been grown, Held has the whole
// pool, which may be more than the bag holds. And things may lie in owed.

// owed is a room that does not exist. An item that lies there is held on credit:
// it is known to have been found, but not where, so the next one gained adds nothing.
const owed task.Room = -9

func gain(s *task.State, item task.Item, n int) {
	debt := min(n, s.Count(owed, item))
	s.Put(owed, item, -debt)
	s.Held[item] += int32(n - debt)
}

func takeFrom(s *task.State, room task.Room, item task.Item, n int) {
	s.Put(room, item, -n)
	gain(s, item, n)
}

func dropIn(s *task.State, room task.Room, item task.Item, n int) {
	s.Put(room, item, n)
	s.Held[item] -= int32(n)
}

// isDone reports whether an op that can be done once has been.
func (o *op) isDone(s *task.State) bool { return o.once != noFlag && s.Flags.Has(o.once) }

// allows reports whether the engine would carry out an op in the room where the player is.
func (m *model) allows(s *task.State, o *op) bool {
	switch {
	case o.from != nowhere && o.from != s.At || o.isDone(s):
		return false
	case o.role == taking && s.Count(s.At, o.item) == 0, o.role == dropping && s.Held[o.item] == 0:
		return false
	case o.growth > 0 && m.Capacity != task.Unlimited && m.Load(s)+o.growth > m.Capacity:
		return false
	}
	return m.Holds(s, o.when)
}

// change does all of an op in a room but move the player.
func (o *op) change(s *task.State, room task.Room) {
	switch o.role {
	case taking:
		takeFrom(s, room, o.item, 1)
	case dropping:
		dropIn(s, room, o.item, 1)
	}
	for _, h := range o.spends {
		s.Held[h.Item] -= int32(h.Count)
	}
	for _, h := range o.gives {
		gain(s, h.Item, h.Count)
	}
	for _, limit := range o.caps {
		s.Held[limit.Item] = min(s.Held[limit.Item], int32(limit.Count))
	}
	for _, p := range o.puts {
		s.Lying = task.AddStock(s.Lying, p)
	}
	for _, flag := range o.sets {
		s.Flags.Add(flag)
	}
	for _, flag := range o.clears {
		s.Flags.Remove(flag)
	}
}

// apply carries out an op as the engine would.
func (o *op) apply(s *task.State) {
	o.change(s, s.At)
	if o.to != nowhere {
		s.At = o.to
	}
}
