package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// A move that may do harm is of one of two sorts. After a stay, the player can
// still get to all that the case had at hand, so the next case keeps it. After
// a leaving that is not sure, so the next case has only what cannot have been missed.

// stay returns a use as a step from a case's own state, if it is a stay.
func (h *trapSearch) stay(c *abstractState, u use) (step, bool) {
	o := u.op
	// A player who can go further than the case may spend what lies there, or leave a gain there.
	spendsOutside := slices.ContainsFunc(o.spends, func(some task.ItemCount) bool {
		return h.class[some.Item] != tracked && h.upper.have[some.Item] > int(h.upper.s.Held[some.Item])
	})
	givesOutside := u.room == nowhere && len(h.upper.rooms) > len(c.region.rooms) &&
		slices.ContainsFunc(o.gives, func(some task.ItemCount) bool { return h.class[some.Item] == pooled })
	if h.unsettles(o) || spendsOutside || givesOutside || u.room != nowhere && !c.region.inside.Has(u.room) {
		return step{}, false
	}
	for st := range h.placements(c.State, c.region, o) {
		if len(st.shown) == 0 {
			return step{use: use{o, either(u.room == nowhere, c.At, u.room)}, itemPlacement: st}, true
		}
	}
	return step{}, false
}

// A leaving is the worst that a player can have after a use, and what more there may be.
type leaving struct {
	use
	state  *task.State
	extras extras
}

// leave returns the abstract states after a use, one for each way to meet its condition.
func (h *trapSearch) leave(c *abstractState, u use) (all []leaving) {
	sure := func(test *task.Formula) bool { return (h.isExact(test) || test.Negated) && h.mayPass(test) }
	var found [][]*task.Formula
	for way := range ways(u.op.when, sure, h.upper.possible) {
		found = append(found, slices.Clone(way))
		if len(found) > h.Leavings {
			// What all ways have in common stands for them.
			common := slices.DeleteFunc(slices.Clone(u.op.when.Conjuncts()), func(f *task.Formula) bool { return f.Kind == task.Quorum || sure(f) })
			found = [][]*task.Formula{common}
			break
		}
	}
	places := []use{u}
	if !u.op.moves() {
		places = h.inEachZone(u, h.upper.rooms)
	}
	for _, place := range places {
		for _, way := range found {
			if l, ok := h.leaveBy(c, place, way); ok && h.budget.Spend(100+l.state.Bytes()/4) {
				all = append(all, l)
			}
		}
	}
	return all
}

func (h *trapSearch) leaveBy(c *abstractState, u use, way []*task.Formula) (leaving, bool) {
	marks := h.landmarks.of(u)
	var bag []task.ItemCount
	for _, test := range way {
		if own := h.landmarks.ofTest(test); own != nil && marks != nil {
			marks.AddAll(own)
		}
		if test.IsHeld() && !h.lasting.Has(test.Item) {
			bag = task.Raise(bag, test.Item, test.N)
		}
	}
	if marks == nil || !h.mayFit(c, u.op, bag) {
		return leaving{}, false
	}
	s, more := h.forsake(c)
	h.landmarks.grant(s, marks, h.abstraction)
	for _, some := range bag {
		s.Held[some.Item] = int32(some.Count)
		more.counts[some.Item] = max(0, more.counts[some.Item]-some.Count)
	}
	for _, test := range way {
		if test.IsLying() {
			s.Put(test.Place, test.Item, max(0, test.N-s.Count(test.Place, test.Item)))
		}
	}
	h.settleDebts(s)
	u.op.change(s, u.room)
	s.At = either(u.op.moves(), u.op.to, u.room)
	return leaving{u, s, more}, h.isWithinSupply(s)
}

// isWithinSupply reports whether there can be as many tracked items as a state has. Extras may have let the trap search make too many.
func (h *trapSearch) isWithinSupply(s *task.State) bool {
	all := 0
	for item, class := range h.class {
		if class != tracked {
			continue
		}
		n := s.Total(task.Item(item))
		if n > h.supply.Ever[item] {
			return false
		}
		all += n * h.weight[item]
	}
	return all <= h.supply.Most
}

// forsake returns a case's state without the loose things that a player may have passed by or left behind, and those as extras.
func (h *trapSearch) forsake(c *abstractState) (*task.State, extras) {
	s, more := c.Clone(), c.extras.clone()
	for flag := range task.Flag(h.Flags) {
		if h.exactFlags.Has(flag) {
			continue
		}
		if s.Flags.Has(flag) || h.upper.setAt[flag] != notYet {
			more.flags.Add(flag)
		}
		s.Flags.Remove(flag)
		if h.start.Flags.Has(flag) {
			s.Flags.Add(flag)
		}
	}
	for _, u := range h.upper.used {
		switch o := u.op; {
		case o.role != taking:
		case h.lasting.Has(o.item):
			i, _ := slices.BinarySearchFunc(h.start.Lying, task.Stock{Room: u.room, Item: o.item}, task.CompareStock)
			more.spots.Add(int32(i))
		default:
			s.Put(u.room, o.item, -s.Count(u.room, o.item))
		}
	}
	for i, class := range h.class {
		item := task.Item(i)
		if class != tracked && (!h.lasting.Has(item) || h.isGiven(item)) {
			s.Held[item], more.counts[item] = 0, h.upper.have[item]
		}
	}
	h.putBackLasting(s)
	return s, more
}

// settleDebts takes off the map the lasting items of which the player is sure to hold all that there are.
func (h *trapSearch) settleDebts(s *task.State) {
	s.Lying = slices.DeleteFunc(s.Lying, func(p task.Stock) bool {
		return h.lasting.Has(p.Item) && int(s.Held[p.Item]) >= h.supply.Ever[p.Item] && !h.isGiven(p.Item)
	})
}
