package region

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/task"
)

// A walk is harmless if any player who makes it can get back to where it began
// with the same bag. The way back may rely on what the walk itself asked
// for, on its landmarks, on what lasts and can be picked up in passing, and on
// the things that the abstraction follows exactly.

// A returnPathSearch looks for that way back.
type returnPathSearch struct {
	*trapSearch
	given []*task.Formula
	// sure has the loose flags and lasting items that the player is sure of.
	sure  *task.State
	marks bitset.Set[landmark]
	// exact has the exact things, or is nil if the way back must do without them.
	exact      *task.State
	askedExact bool
	rooms      bitset.Set[task.Room]
	todo       []task.Room
	shut       []use
}

type harm int8

const (
	unjudged harm = iota
	harmless
	harmful
	// dependent: it turns on the exact things.
	dependent
)

// isHarmless judges a walk from one room in a state. With no state, it must be harmless in all.
func (h *trapSearch) isHarmless(o *op, s *task.State) bool {
	if h.harms[o.id] == unjudged {
		h.harms[o.id] = harmless
		if h.zone[o.from] != h.zone[o.to] {
			if c := h.findReturn(o, nil); !c.rooms.Has(o.from) {
				h.harms[o.id] = either(c.askedExact, dependent, harmful)
			}
		}
	}
	return h.harms[o.id] == harmless || h.harms[o.id] == dependent && s != nil && h.findReturn(o, s).rooms.Has(o.from)
}

// isHarmlessFrom judges a walk that can start anywhere, for a player in any of some rooms.
func (h *trapSearch) isHarmlessFrom(o *op, rooms []task.Room, s *task.State) bool {
	h.budget.Spend(len(rooms) / 4)
	if !slices.ContainsFunc(rooms, func(room task.Room) bool { return h.zone[room] != h.zone[o.to] }) {
		return true
	}
	back := h.findReturn(o, s).rooms
	return slices.Contains(rooms, o.to) && !slices.ContainsFunc(rooms, func(room task.Room) bool { return !back.Has(room) })
}

// findReturn finds the rooms that the player can surely get to after a walk, and stops at the one where it began.
func (h *trapSearch) findReturn(o *op, exact *task.State) *returnPathSearch {
	c := &returnPathSearch{trapSearch: h, given: o.when.Conjuncts(), exact: exact, rooms: h.newRooms()}
	c.sure = &task.State{Flags: slices.Clone(h.start.Flags), Held: slices.Clone(h.start.Held)}
	if c.marks = h.landmarks.of(use{o, o.from}); c.marks == nil {
		c.marks = h.landmarks.none()
	}
	c.enter(o.to)
	c.tryAll(h.anywhere, nowhere)
	isHome := func() bool { return o.from != nowhere && c.rooms.Has(o.from) }
	for next := 0; !isHome() && h.budget.Spend(10); next++ {
		if next == len(c.todo) && !c.retry() {
			break
		}
		if next == len(c.todo) {
			next--
			continue
		}
		room := c.todo[next]
		c.tryAll(h.rules[room], room)
		for _, p := range h.start.In(room) {
			if take := h.takes[p.Item].in(room); take != nil && h.lasting.Has(p.Item) {
				c.tryAll([]*op{take}, room)
			}
		}
	}
	return c
}

func (c *returnPathSearch) enter(room task.Room) {
	if c.rooms.Insert(room) {
		c.todo = append(c.todo, room)
	}
}

func (c *returnPathSearch) tryAll(ops []*op, room task.Room) {
	for _, o := range ops {
		isOfUse := o.role == walking && !c.rooms.Has(o.to) || c.isHarmlessAct(o) && len(o.spends)+len(o.gives) == 0
		if isOfUse && c.usable.Has(o.id) && !c.try(use{o, room}) {
			c.shut = append(c.shut, use{o, room})
		}
	}
}

// retry tries again what was shut, and reports whether any of it is open now.
func (c *returnPathSearch) retry() bool {
	before := len(c.shut)
	c.budget.Spend(3 * before)
	c.shut = slices.DeleteFunc(c.shut, c.try)
	return len(c.shut) < before
}

func (c *returnPathSearch) try(u use) bool {
	if !c.isSure(u.op.when) {
		return false
	}
	switch u.op.role {
	case walking:
		c.enter(u.op.to)
	case taking: // it lies there still, or it is held already
		c.sure.Held[u.op.item] += int32(c.start.Count(u.room, u.op.item))
	default:
		u.op.change(c.sure, u.room)
	}
	return true
}

func (c *returnPathSearch) isSure(f *task.Formula) bool {
	switch {
	case slices.ContainsFunc(c.given, func(g *task.Formula) bool { return g.Implies(f) }):
		return true
	case f.Kind == task.Quorum:
		n := 0
		for _, arg := range f.Args {
			if n < f.N && c.isSure(arg) {
				n++
			}
		}
		return n >= f.N
	case c.landmarks.promise(c.marks, f):
		return true
	case c.isExact(f):
		c.askedExact = true
		return c.exact != nil && c.Passes(c.exact, f)
	}
	return !f.Negated && (f.Kind == task.IsSet || f.IsHeld() && c.lasting.Has(f.Item)) && c.Passes(c.sure, f)
}
