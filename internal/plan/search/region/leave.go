package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A move that may do harm is of one of two sorts. After a stay, the player can
// still get to all that the case had at hand, so the next case keeps it. After
// a leaving that is not sure, so the next case has only what cannot have been missed.

// stay returns a use as a step from a case's own state, if it is a stay.
func (h *hunter) stay(c *worstCase, u use) (step, bool) {
	o := u.op
	// A player who can go further than the case may spend what lies there, or leave a gain there.
	spendsOutside := slices.ContainsFunc(o.spends, func(heap heap) bool {
		return h.class[heap.item] != tracked && h.upper.have[heap.item] > int(h.upper.s.held[heap.item])
	})
	givesOutside := u.room == nowhere && len(h.upper.rooms) > len(c.region.rooms) &&
		slices.ContainsFunc(o.gives, func(heap heap) bool { return h.class[heap.item] == pooled })
	if h.unsettles(o) || spendsOutside || givesOutside || u.room != nowhere && !c.region.inside.has(u.room) {
		return step{}, false
	}
	for st := range h.stances(c.state, c.region, o) {
		if len(st.shown) == 0 {
			return step{use: use{o, either(u.room == nowhere, c.at, u.room)}, stance: st}, true
		}
	}
	return step{}, false
}

// A leaving is the worst that a player can have after a use, and what more there may be.
type leaving struct {
	use
	state  *state
	extras extras
}

// mostLeavings bounds the ways to meet one condition that get a case each.
const mostLeavings = 64

// leave returns the worst cases after a use, one for each way to meet its condition.
func (h *hunter) leave(c *worstCase, u use) (all []leaving) {
	sure := func(test *formula) bool { return (h.isExact(test) || test.negated) && h.mayPass(test) }
	var ways [][]*formula
	for way := range u.op.when.ways(sure, h.upper.possible) {
		ways = append(ways, slices.Clone(way))
		if len(ways) > h.budget.Threshold(mostLeavings) {
			// What all ways have in common stands for them.
			common := slices.DeleteFunc(slices.Clone(u.op.when.conjuncts()), func(f *formula) bool { return f.kind == atLeast || sure(f) })
			ways = [][]*formula{common}
			break
		}
	}
	places := []use{u}
	if !u.op.moves() {
		places = h.inEachZone(u, h.upper.rooms)
	}
	for _, place := range places {
		for _, way := range ways {
			if l, ok := h.leaveBy(c, place, way); ok && h.budget.Spend(100+l.state.bytes()/4) {
				all = append(all, l)
			}
		}
	}
	return all
}

func (h *hunter) leaveBy(c *worstCase, u use, way []*formula) (leaving, bool) {
	marks := h.landmarks.of(u)
	var bag []heap
	for _, test := range way {
		if own := h.landmarks.ofTest(test); own != nil && marks != nil {
			marks.addAll(own)
		}
		if test.isHeld() && !h.lasting.has(test.item) {
			bag = raise(bag, test.item, test.n)
		}
	}
	if marks == nil || !h.mayFit(c, u.op, bag) {
		return leaving{}, false
	}
	s, more := h.forsake(c)
	h.landmarks.grant(s, marks, h.lens)
	for _, heap := range bag {
		s.held[heap.item] = int32(heap.count)
		more.counts[heap.item] = max(0, more.counts[heap.item]-heap.count)
	}
	for _, test := range way {
		if test.isLying() {
			s.put(test.place, test.item, max(0, test.n-s.count(test.place, test.item)))
		}
	}
	h.settleDebts(s)
	s.change(u.op, u.room)
	s.at = either(u.op.moves(), u.op.to, u.room)
	return leaving{u, s, more}, h.isWithinSupply(s)
}

// isWithinSupply reports whether there can be as many tracked items as a state has. Extras may have let the hunt make too many.
func (h *hunter) isWithinSupply(s *state) bool {
	all := 0
	for item, class := range h.class {
		if class != tracked {
			continue
		}
		n := s.total(adventure.Item(item))
		if n > h.supply.Ever[item] {
			return false
		}
		all += n * h.weight[item]
	}
	return all <= h.supply.Most
}

// forsake returns a case's state without the loose things that a player may have passed by or left behind, and those as extras.
func (h *hunter) forsake(c *worstCase) (*state, extras) {
	s, more := c.clone(), c.extras.clone()
	for flag := range adventure.Flag(h.level.AllFlags) {
		if h.exactFlags.has(flag) {
			continue
		}
		if s.flags.has(flag) || h.upper.setAt[flag] != notYet {
			more.flags.add(flag)
		}
		s.flags.remove(flag)
		if h.start.flags.has(flag) {
			s.flags.add(flag)
		}
	}
	for _, u := range h.upper.used {
		switch o := u.op; {
		case o.role != taking:
		case h.lasting.has(o.item):
			i, _ := slices.BinarySearchFunc(h.start.lying, spot{room: u.room, item: o.item}, compareSpots)
			more.spots.add(int32(i))
		default:
			s.put(u.room, o.item, -s.count(u.room, o.item))
		}
	}
	for i, class := range h.class {
		item := adventure.Item(i)
		if class != tracked && (!h.lasting.has(item) || h.isGiven(item)) {
			s.held[item], more.counts[item] = 0, h.upper.have[item]
		}
	}
	h.putBackLasting(s)
	return s, more
}

// settleDebts takes off the map the lasting items of which the player is sure to hold all that there are.
func (h *hunter) settleDebts(s *state) {
	s.lying = slices.DeleteFunc(s.lying, func(p spot) bool {
		return h.lasting.has(p.item) && int(s.held[p.item]) >= h.supply.Ever[p.item] && !h.isGiven(p.item)
	})
}
