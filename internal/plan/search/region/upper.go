package region

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/task"
)

// extras are the loose things that a real player may have beyond an abstract state.
type extras struct {
	flags bitset.Set[task.Flag]
	// spots has the start's stock of lasting items that may have been taken, by their index.
	spots bitset.Set[int32]
	// counts has, for each other item, how many may be held or lie anywhere.
	counts []int
}

func (h *trapSearch) noExtras() extras {
	return extras{h.newFlags(), bitset.New[int32](len(h.start.Lying) + 1), make([]int, len(h.class))}
}

func (e extras) clone() extras {
	return extras{slices.Clone(e.flags), slices.Clone(e.spots), slices.Clone(e.counts)}
}

// addAll widens the extras to cover others, and reports whether they did not before.
func (e extras) addAll(other extras) (grew bool) {
	grew = !e.flags.Covers(other.flags) || !e.spots.Covers(other.spots)
	e.flags.AddAll(other.flags)
	e.spots.AddAll(other.spots)
	for item, n := range other.counts {
		if n > e.counts[item] {
			// A count that has crept up so far may do so for ever.
			e.counts[item], grew = either(n > mostOfEndless, task.Unlimited, n), true
		}
	}
	return grew
}

// mostOfEndless is how many of a loose item that can be made without end an abstract state counts on.
const mostOfEndless = 32

// clamp keeps the number of cases finite, by moving what is piled up without end to the extras.
func (h *trapSearch) clamp(s *task.State, more extras) {
	for item, n := range s.Held {
		if n >= mostOfEndless && h.class[item] != tracked && h.supply.Ever[item] == task.Unlimited && !h.lasting.Has(task.Item(item)) {
			s.Held[item], more.counts[item] = mostOfEndless, task.Unlimited
		}
	}
}

func (h *trapSearch) isClamped(s *task.State) bool { return slices.Contains(s.Held, mostOfEndless) }

// utmost returns a case's state with all its extras.
func (h *trapSearch) utmost(c *abstractState) *task.State {
	s := c.Clone()
	s.Flags.AddAll(c.extras.flags)
	h.putBackLasting(s)
	for i, p := range h.start.Lying {
		if c.extras.spots.Has(int32(i)) {
			takeFrom(s, p.Room, p.Item, int(p.Count))
		}
	}
	for i, n := range c.extras.counts {
		item := task.Item(i)
		if h.lasting.Has(item) && h.isGiven(item) && (n > 0 || c.Held[item] > 0) {
			n = task.Unlimited
		}
		s.Held[item] = int32(min(int(s.Held[item])+n, max(h.supply.Ever[item], int(s.Held[item]))))
	}
	return s
}

// putBackLasting puts each lasting item where it was at the start.
func (h *trapSearch) putBackLasting(s *task.State) {
	s.Lying = slices.DeleteFunc(s.Lying, func(p task.Stock) bool { return h.lasting.Has(p.Item) })
	for _, p := range h.start.Lying {
		if h.lasting.Has(p.Item) {
			s.Lying = append(s.Lying, p)
		}
	}
	slices.SortFunc(s.Lying, task.CompareStock)
	for item, n := range h.start.Held {
		if h.lasting.Has(task.Item(item)) {
			s.Held[item] = n
		}
	}
}

// survey works out all that a player may have come to from a case by harmless moves.
func (h *trapSearch) survey(c *abstractState) {
	h.isFrozen = true
	h.upper.admits = func(o *op) bool {
		return h.isHarmlessAct(o) || o.role == walking && o.from != nowhere && (h.upper.hasRoom(o.to) || h.isHarmless(o, c.State))
	}
	h.upper.from(h.budget, h.utmost(c), c.region.rooms)
}

// mayPass judges a test for a player who has been as lucky as can be.
func (h *trapSearch) mayPass(test *task.Formula) bool {
	switch {
	case h.isExact(test):
		return either(h.isFrozen, h.Passes(h.upper.s, test), h.upper.isPossible(test))
	case test.Negated:
		return true
	case test.IsHeld(): // even where it cannot be brought now, since it may have been left there
		return h.upper.have[test.Item] >= test.N
	case test.IsLying():
		return h.upper.have[test.Item]+h.upper.s.Count(test.Place, test.Item) >= test.N || h.upper.putAt(test.Place, test.Item) != notYet
	}
	return h.upper.isPossible(test)
}

// upperRegion returns the rooms of the survey as a region.
func (h *trapSearch) upperRegion() *region {
	r := &region{rooms: slices.Clone(h.upper.rooms), inside: h.newRooms(), pooling: true}
	for _, room := range r.rooms {
		r.inside.Add(room)
	}
	return r
}

// risks returns the uses that a player may be able to make from a case, and that may do harm.
func (h *trapSearch) risks(c *abstractState) []use {
	uses := h.usesIn(c.State, h.upperRegion(), func(o *op) bool {
		return o.role != winning && !h.isHarmlessAct(o) && o.when.Holds(h.upper.possible) && h.mayFit(c, o, o.when.Required())
	})
	h.budget.Spend(10 * len(h.upper.rooms))
	return slices.DeleteFunc(uses, func(u use) bool {
		switch {
		case u.op.role == dropping:
			return !h.mayDrop(c.State, u)
		case u.op.role != walking:
			return false
		case u.op.from == nowhere:
			return h.isHarmlessFrom(u.op, h.upper.rooms, c.State)
		}
		return h.isHarmless(u.op, c.State)
	})
}

// mayFit reports whether an op can be done with some loose items in the bag, beside the tracked ones.
func (h *trapSearch) mayFit(c *abstractState, o *op, bag []task.ItemCount) bool {
	if !h.tight {
		return true
	}
	load := h.trackedLoad(c.State)
	for _, some := range bag {
		if h.class[some.Item] == pooled {
			load += some.Count * h.weight[some.Item]
		}
	}
	return load+max(0, o.growth) <= h.Capacity
}

// mayDrop reports whether the player may be willing to drop a tracked item. Only a total abstraction knows when the bag is full.
func (h *trapSearch) mayDrop(s *task.State, u use) bool {
	if h.Drops == nil || slices.ContainsFunc(h.class, func(c class) bool { return c != tracked }) || !h.forgettable.IsEmpty() {
		return true
	}
	return h.Drops.Full() <= h.Load(s) || h.Drops.Anywhere(u.op.item)
}

// findFatal checks each command that may lose the level from a case.
func (h *trapSearch) findFatal(c *abstractState) {
	for _, o := range h.fatal {
		rooms := h.upper.rooms
		if o.from != nowhere && !h.upper.hasRoom(o.from) || !h.budget.Spend(10) {
			continue
		} else if o.from != nowhere {
			rooms = []task.Room{o.from}
		}
		i := slices.IndexFunc(rooms, func(room task.Room) bool { return h.mayLose(c, use{o, room}) })
		if i >= 0 && h.goesOn() {
			h.checkCounterexample(c, use{o, rooms[i]}, nil)
		}
	}
}

func (h *trapSearch) mayLose(c *abstractState, u use) bool {
	o := u.op
	isLoose := o.isCarrying() && h.class[o.item] != tracked
	switch {
	case o.role == taking && h.upper.s.Count(u.room, o.item) == 0 && !(isLoose && h.mayHaveHad(o.item)):
		return false
	case o.role == dropping && (h.upper.have[o.item] == 0 && !(isLoose && h.mayHaveHad(o.item)) || !h.mayDrop(c.State, u)):
		return false
	}
	marks := h.landmarks.of(u)
	return marks != nil && h.mayFit(c, o, o.when.Required()) && o.when.Holds(func(test *task.Formula) bool {
		switch {
		case h.isExact(test):
			return h.Passes(c.State, test)
		case test.Negated:
			return !h.landmarks.promise(marks, test.Not()) && !(h.isLasting(test.Not()) && h.Passes(h.start, test.Not()))
		}
		return h.mayPass(test) || test.Kind == task.Count && h.mayHaveHad(test.Item) && h.isSpent(test.Item)
	})
}

// mayHaveHad reports whether a real player may still have a loose item that the case has used up or never seen.
func (h *trapSearch) mayHaveHad(item task.Item) bool {
	return !h.lasting.Has(item) && (h.upper.have[item] > 0 || h.isSpent(item) && h.supply.Ever[item] > 0)
}
