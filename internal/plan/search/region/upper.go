package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/puzzle"
)

// extras are the loose things that a real player may have beyond a worst case.
type extras struct {
	flags bitset[adventure.Flag]
	// spots has the start's spots of lasting items that may have been taken, by their index.
	spots bitset[int32]
	// counts has, for each other item, how many may be held or lie anywhere.
	counts []int
}

func (h *hunter) noExtras() extras {
	return extras{h.newFlags(), newBitset[int32](len(h.start.lying) + 1), make([]int, len(h.class))}
}

func (e extras) clone() extras {
	return extras{slices.Clone(e.flags), slices.Clone(e.spots), slices.Clone(e.counts)}
}

// addAll widens the extras to cover others, and reports whether they did not before.
func (e extras) addAll(other extras) (grew bool) {
	grew = !e.flags.covers(other.flags) || !e.spots.covers(other.spots)
	e.flags.addAll(other.flags)
	e.spots.addAll(other.spots)
	for item, n := range other.counts {
		if n > e.counts[item] {
			// A count that has crept up so far may do so for ever.
			e.counts[item], grew = either(n > mostOfEndless, puzzle.Endless, n), true
		}
	}
	return grew
}

// mostOfEndless is how many of a loose item that can be made without end a worst case counts on.
const mostOfEndless = 32

// clamp keeps the number of cases finite, by moving what is piled up without end to the extras.
func (h *hunter) clamp(s *state, more extras) {
	for item, n := range s.held {
		if n >= mostOfEndless && h.class[item] != tracked && h.supply.Ever[item] == puzzle.Endless && !h.lasting.has(adventure.Item(item)) {
			s.held[item], more.counts[item] = mostOfEndless, puzzle.Endless
		}
	}
}

func (h *hunter) isClamped(s *state) bool { return slices.Contains(s.held, mostOfEndless) }

// utmost returns a case's state with all its extras.
func (h *hunter) utmost(c *worstCase) *state {
	s := c.clone()
	s.flags.addAll(c.extras.flags)
	h.putBackLasting(s)
	for i, p := range h.start.lying {
		if c.extras.spots.has(int32(i)) {
			s.take(p.room, p.item, int(p.count))
		}
	}
	for i, n := range c.extras.counts {
		item := adventure.Item(i)
		if h.lasting.has(item) && h.isGiven(item) && (n > 0 || c.held[item] > 0) {
			n = puzzle.Endless
		}
		s.held[item] = int32(min(int(s.held[item])+n, max(h.supply.Ever[item], int(s.held[item]))))
	}
	return s
}

// putBackLasting puts each lasting item where it was at the start.
func (h *hunter) putBackLasting(s *state) {
	s.lying = slices.DeleteFunc(s.lying, func(p spot) bool { return h.lasting.has(p.item) })
	for _, p := range h.start.lying {
		if h.lasting.has(p.item) {
			s.lying = append(s.lying, p)
		}
	}
	slices.SortFunc(s.lying, compareSpots)
	for item, n := range h.start.held {
		if h.lasting.has(adventure.Item(item)) {
			s.held[item] = n
		}
	}
}

// survey works out all that a player may have come to from a case by harmless moves.
func (h *hunter) survey(c *worstCase) {
	h.isFrozen = true
	h.upper.admits = func(o *op) bool {
		return h.isHarmlessAct(o) || o.role == walking && o.from != nowhere && (h.upper.hasRoom(o.to) || h.isHarmless(o, c.state))
	}
	h.upper.from(h.budget, h.utmost(c), c.region.rooms)
}

// mayPass judges a test for a player who has been as lucky as can be.
func (h *hunter) mayPass(test *formula) bool {
	switch {
	case h.isExact(test):
		return either(h.isFrozen, h.passes(h.upper.s, test), h.upper.isPossible(test))
	case test.negated:
		return true
	case test.isLying():
		return h.upper.have[test.item]+h.upper.s.count(test.place, test.item) >= test.n || h.upper.putAt(test.place, test.item) != notYet
	}
	return h.upper.isPossible(test)
}

// upperRegion returns the rooms of the survey as a region.
func (h *hunter) upperRegion() *region {
	r := &region{rooms: slices.Clone(h.upper.rooms), inside: h.newRooms(), pooling: true}
	for _, room := range r.rooms {
		r.inside.add(room)
	}
	return r
}

// risks returns the uses that a player may be able to make from a case, and that may do harm.
func (h *hunter) risks(c *worstCase) []use {
	uses := h.usesIn(c.state, h.upperRegion(), func(o *op) bool {
		return o.role != winning && !h.isHarmlessAct(o) && o.when.holds(h.upper.possible) && h.mayFit(c, o, o.required())
	})
	h.budget.Spend(10 * len(h.upper.rooms))
	return slices.DeleteFunc(uses, func(u use) bool {
		switch {
		case u.op.role == dropping:
			return !h.mayDrop(c.state, u)
		case u.op.role != walking:
			return false
		case u.op.from == nowhere:
			return h.isHarmlessFrom(u.op, h.upper.rooms, c.state)
		}
		return h.isHarmless(u.op, c.state)
	})
}

// mayFit reports whether an op can be done with some loose items in the bag, beside the tracked ones.
func (h *hunter) mayFit(c *worstCase, o *op, bag []heap) bool {
	if !h.tight {
		return true
	}
	load := h.trackedLoad(c.state)
	for _, heap := range bag {
		if h.class[heap.item] == pooled {
			load += heap.count * h.weight[heap.item]
		}
	}
	return load+max(0, o.growth) <= h.capacity
}

// mayDrop reports whether the player may be willing to drop a tracked item. Only a total lens knows when the bag is full.
func (h *hunter) mayDrop(s *state, u use) bool {
	if h.Thrifty == nil || slices.ContainsFunc(h.class, func(c class) bool { return c != tracked }) || !h.forgettable.isEmpty() {
		return true
	}
	return h.Thrifty.IsFull(h.loadOf(s)) || h.Thrifty.Anywhere(u.op.item)
}

// findFatal pursues each command that may lose the level from a case.
func (h *hunter) findFatal(c *worstCase) {
	for _, o := range h.fatal {
		rooms := h.upper.rooms
		if o.from != nowhere && !h.upper.hasRoom(o.from) || !h.budget.Spend(10) {
			continue
		} else if o.from != nowhere {
			rooms = []adventure.Room{o.from}
		}
		i := slices.IndexFunc(rooms, func(room adventure.Room) bool { return h.mayLose(c, use{o, room}) })
		if i >= 0 && h.goesOn() {
			h.pursue(c, use{o, rooms[i]}, nil)
		}
	}
}

func (h *hunter) mayLose(c *worstCase, u use) bool {
	o := u.op
	isLoose := (o.role == taking || o.role == dropping) && h.class[o.item] != tracked
	switch {
	case o.role == taking && h.upper.s.count(u.room, o.item) == 0 && !(isLoose && h.mayHaveHad(o.item)):
		return false
	case o.role == dropping && (c.held[o.item] == 0 && !(isLoose && h.mayHaveHad(o.item)) || !h.mayDrop(c.state, u)):
		return false
	}
	marks := h.landmarks.of(u)
	return marks != nil && h.mayFit(c, o, o.required()) && o.when.holds(func(test *formula) bool {
		switch {
		case h.isExact(test):
			return h.passes(c.state, test)
		case test.negated:
			return !h.landmarks.promise(marks, test.not()) && !(h.isLasting(test.not()) && h.passes(h.start, test.not()))
		}
		return h.mayPass(test) || test.kind == has && h.mayHaveHad(test.item) && h.isSpent(test.item)
	})
}

// mayHaveHad reports whether a real player may still have a loose item that the case has used up or never seen.
func (h *hunter) mayHaveHad(item adventure.Item) bool {
	return !h.lasting.has(item) && (h.upper.have[item] > 0 || h.isSpent(item) && h.supply.Ever[item] > 0)
}
