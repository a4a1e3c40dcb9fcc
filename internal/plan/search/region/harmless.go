package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A walk is harmless if any player who makes it can get back to where it began
// with the same bag. The way back may rely on what the walk itself asked
// for, on its landmarks, on what lasts and can be picked up in passing, and on
// the things that the lens follows exactly.

// A homecoming is a search for that way back.
type homecoming struct {
	*hunter
	given []*formula
	// sure has the loose flags and lasting items that the player is sure of.
	sure  *state
	marks bitset[mark]
	// exact has the exact things, or is nil if the way back must do without them.
	exact      *state
	askedExact bool
	rooms      bitset[adventure.Room]
	todo       []adventure.Room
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
func (h *hunter) isHarmless(o *op, s *state) bool {
	if h.harms[o.id] == unjudged {
		h.harms[o.id] = harmless
		if h.zone[o.from] != h.zone[o.to] {
			if c := h.comeBack(o, nil); !c.rooms.has(o.from) {
				h.harms[o.id] = either(c.askedExact, dependent, harmful)
			}
		}
	}
	return h.harms[o.id] == harmless || h.harms[o.id] == dependent && s != nil && h.comeBack(o, s).rooms.has(o.from)
}

// isHarmlessFrom judges a walk that can start anywhere, for a player in any of some rooms.
func (h *hunter) isHarmlessFrom(o *op, rooms []adventure.Room, s *state) bool {
	h.budget.Spend(len(rooms) / 4)
	if !slices.ContainsFunc(rooms, func(room adventure.Room) bool { return h.zone[room] != h.zone[o.to] }) {
		return true
	}
	back := h.comeBack(o, s).rooms
	return slices.Contains(rooms, o.to) && !slices.ContainsFunc(rooms, func(room adventure.Room) bool { return !back.has(room) })
}

// comeBack finds the rooms that the player can surely get to after a walk, and stops at the one where it began.
func (h *hunter) comeBack(o *op, exact *state) *homecoming {
	c := &homecoming{hunter: h, given: o.when.conjuncts(), exact: exact, rooms: h.newRooms()}
	c.sure = &state{flags: slices.Clone(h.start.flags), held: slices.Clone(h.start.held)}
	if c.marks = h.landmarks.of(use{o, o.from}); c.marks == nil {
		c.marks = h.landmarks.none()
	}
	c.enter(o.to)
	c.tryAll(h.anywhere, nowhere)
	isHome := func() bool { return o.from != nowhere && c.rooms.has(o.from) }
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
		for _, p := range h.start.in(room) {
			if take := h.takes[p.item].in(room); take != nil && h.lasting.has(p.item) {
				c.tryAll([]*op{take}, room)
			}
		}
	}
	return c
}

func (c *homecoming) enter(room adventure.Room) {
	if c.rooms.insert(room) {
		c.todo = append(c.todo, room)
	}
}

func (c *homecoming) tryAll(ops []*op, room adventure.Room) {
	for _, o := range ops {
		isOfUse := o.role == walking && !c.rooms.has(o.to) || c.isHarmlessAct(o) && len(o.spends)+len(o.gives) == 0
		if isOfUse && c.usable.has(o.id) && !c.try(use{o, room}) {
			c.shut = append(c.shut, use{o, room})
		}
	}
}

// retry tries again what was shut, and reports whether any of it is open now.
func (c *homecoming) retry() bool {
	before := len(c.shut)
	c.budget.Spend(3 * before)
	c.shut = slices.DeleteFunc(c.shut, c.try)
	return len(c.shut) < before
}

func (c *homecoming) try(u use) bool {
	if !c.isSure(u.op.when) {
		return false
	}
	switch u.op.role {
	case walking:
		c.enter(u.op.to)
	case taking: // it lies there still, or it is held already
		c.sure.held[u.op.item] += int32(c.start.count(u.room, u.op.item))
	default:
		c.sure.change(u.op, u.room)
	}
	return true
}

func (c *homecoming) isSure(f *formula) bool {
	switch {
	case slices.ContainsFunc(c.given, func(g *formula) bool { return g.implies(f) }):
		return true
	case f.kind == atLeast:
		n := 0
		for _, arg := range f.args {
			if n < f.n && c.isSure(arg) {
				n++
			}
		}
		return n >= f.n
	case c.landmarks.promise(c.marks, f):
		return true
	case c.isExact(f):
		c.askedExact = true
		return c.exact != nil && c.passes(c.exact, f)
	}
	return !f.negated && (f.kind == isSet || f.isHeld() && c.lasting.has(f.item)) && c.passes(c.sure, f)
}
