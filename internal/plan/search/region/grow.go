package region

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
)

// A region is the rooms that the player can reach and come back from.
type region struct {
	rooms  []adventure.Room
	inside bitset[adventure.Room]
	// pooling says that the state's pooled items can be carried to any of these rooms, one at a time.
	// Otherwise they are tracked like the others.
	pooling bool
}

// keyOf returns a key for a normalised state. The region is part of it, since the state alone does not give it:
// it depends on the room from which it was grown, and on the weight of things that have been forgotten since.
func (r *region) keyOf(s *state) string {
	key := strconv.AppendBool([]byte(s.key()), r.pooling)
	for _, word := range r.inside {
		key = binary.AppendUvarint(key, word)
	}
	return string(key)
}

// A step is an op that a search has done, for the writer to turn into commands.
type step struct {
	use
	stance
	// parts says that the player could not get back afterwards to all that was at hand.
	parts bool
}

// A grower finds a state's region, and does all in it that can only help.
type grower struct {
	*view
	budget *budget.Budget
	s      *state
	// outlook is nil if only the region is wanted, and nothing is to be done in it.
	outlook *outlook
	region  *region
	// steps, if set, gets what is done; links, if set, the walks by which the pool can be carried.
	steps *[]step
	links *[]link

	// returns has the rooms from which the player can walk to the start, with the whole pool at hand.
	returns    bitset[adventure.Room]
	allReturn  bool
	shutBehind []*op // walks into those rooms that are not open yet
	frontier   []use // walks out of the region
	waiting    []use // helpful ops that cannot be done yet
	stocked    []adventure.Room
	opens      func(*formula) bool
}

func newGrower(v *view) *grower {
	g := &grower{view: v, returns: v.newRooms()}
	g.opens = g.isOpen
	return g
}

// normalise makes a state the one that stands for all those that are as good as it, and returns its region.
func (g *grower) normalise(b *budget.Budget, s *state, o *outlook) *region {
	r := g.grow(b, s, o)
	s.at = slices.Min(r.rooms)
	g.forget(s)
	return r
}

// grow takes the pool into the state's hands, and returns the region.
func (g *grower) grow(b *budget.Budget, s *state, o *outlook) *region {
	g.budget, g.s, g.outlook = b, s, o
	g.region = &region{inside: g.newRooms()}
	g.region.pooling = len(g.pool) > 0 && !g.awkward.has(s.at) && (!g.tight || g.trackedLoad(s)+g.spare <= g.capacity)
	if g.isBarred(s.at) {
		g.region.rooms = []adventure.Room{s.at}
		g.region.inside.add(s.at)
		return g.region
	}
	clear(g.returns)
	g.allReturn = false
	g.shutBehind, g.frontier, g.waiting, g.stocked = g.shutBehind[:0], g.frontier[:0], g.waiting[:0], g.stocked[:0]
	g.addReturn(s.at)
	g.notice(g.anywhere, nowhere)
	g.enter(s.at)
	for gained := true; gained && b.Spend(20+len(g.shutBehind)+len(g.frontier)+len(g.waiting)+len(g.stocked)); {
		g.reopen()
		g.advance()
		gained = g.collect()
		gained = g.work() || gained
		gained = gained || g.makeTrip()
	}
	b.Spend(12 * len(g.region.rooms))
	return g.region
}

// isBarred reports whether a room is a region of its own.
func (g *grower) isBarred(room adventure.Room) bool { return len(g.pool) > 0 && g.awkward.has(room) }

// isOpen is the test for a walk. In a pooling region it must pass whatever is being carried besides.
func (g *grower) isOpen(test *formula) bool {
	if g.region.pooling && g.isOfPool(test) && (test.negated || !test.isHeld()) {
		return false
	}
	return g.passes(g.s, test)
}

// isOfPool reports whether a test depends on where the pooled items are.
func (v *view) isOfPool(test *formula) bool {
	return test.kind == has && v.class[test.item] == pooled || test.kind == crowds || test.kind == weighs
}

func (g *grower) canWalk(o *op) bool { return o.when == always || o.when.holds(g.opens) }

func (g *grower) addReturn(room adventure.Room) {
	if !g.returns.insert(room) {
		return
	}
	todo := []adventure.Room{room}
	for i := 0; i < len(todo); i++ {
		for _, o := range g.into[todo[i]] {
			switch {
			case !g.usable.has(o.id) || o.from != nowhere && (g.returns.has(o.from) || g.isBarred(o.from)):
			case !g.canWalk(o):
				g.shutBehind = append(g.shutBehind, o)
			case o.from == nowhere:
				g.allReturn = true
			default:
				g.returns.add(o.from)
				todo = append(todo, o.from)
			}
		}
	}
	g.budget.Spend(6 * len(todo))
}

// reopen extends the ways back through the doors that have come open.
func (g *grower) reopen() {
	shut := 0
	for i := 0; i < len(g.shutBehind) && !g.allReturn; i++ {
		switch o := g.shutBehind[i]; {
		case o.from != nowhere && g.returns.has(o.from):
		case !g.canWalk(o):
			g.shutBehind[shut] = o
			shut++
		case o.from == nowhere:
			g.allReturn = true
		default:
			g.addReturn(o.from)
		}
	}
	g.shutBehind = g.shutBehind[:shut]
}

func (g *grower) enter(room adventure.Room) {
	if !g.region.inside.insert(room) {
		return
	}
	g.region.rooms = append(g.region.rooms, room)
	g.notice(g.rules[room], room)
	if len(g.s.in(room)) > 0 {
		g.stocked = append(g.stocked, room)
	}
}

func (g *grower) notice(ops []*op, room adventure.Room) {
	for _, o := range ops {
		switch {
		case !g.usable.has(o.id):
		case o.role == walking && !g.isBarred(o.to):
			g.frontier = append(g.frontier, use{o, either(room == nowhere, g.s.at, room)})
		case g.outlook != nil && g.outlook.helpful.has(o.id):
			g.waiting = append(g.waiting, use{o, room})
		}
	}
}

// advance goes through each walk that is open, and that there is a way back from.
func (g *grower) advance() {
	shut := 0
	for i := 0; i < len(g.frontier); i++ {
		u := g.frontier[i]
		switch to := u.op.to; {
		case g.region.inside.has(to):
		case !g.allReturn && !g.returns.has(to) || !g.canWalk(u.op) || g.region.pooling && !g.enterCycle(u):
			g.frontier[shut] = u
			shut++
		default:
			g.enter(to)
		}
	}
	g.frontier = g.frontier[:shut]
}

// collect takes what lies in the region and is kept or pooled, and reports whether there was any.
func (g *grower) collect() (gained bool) {
	g.stocked = slices.DeleteFunc(g.stocked, func(room adventure.Room) bool {
		isGuarded := false
		for _, p := range slices.Clone(g.s.in(room)) {
			take := g.takes[p.item].in(room)
			if take == nil || !g.usable.has(take.id) {
				continue
			}
			took, guarded := g.collectSpot(p, take)
			gained, isGuarded = gained || took, isGuarded || guarded
		}
		return !isGuarded
	})
	return gained
}

func (g *grower) collectSpot(p spot, take *op) (took, guarded bool) {
	switch class := g.class[p.item]; {
	case class == pooled && g.region.pooling:
		if !g.meets(g.s, take.when) {
			return false, true
		}
		g.s.take(p.room, p.item, int(p.count))
		return true, false
	case class != kept || g.outlook == nil || !g.reads.reads(p.item):
		return false, false
	}
	for range p.count {
		if g.limit != nil && int(g.s.held[p.item]) >= g.limit[p.item] {
			break
		} else if !g.perform(use{take, p.room}) {
			return took, true
		}
		took = true
	}
	return took, false
}

// work does the helpful ops that can be done, and reports whether there were any.
func (g *grower) work() (gained bool) {
	g.waiting = slices.DeleteFunc(g.waiting, func(u use) bool {
		for g.outlook.isWorthDoing(g.s, u.op) && g.perform(u) && g.budget.Spend(10) {
			gained = true
		}
		return g.s.hasDone(u.op) || len(u.op.gives) == 0 && !g.outlook.dear.has(u.op.id) && !g.outlook.isWorthDoing(g.s, u.op)
	})
	return gained
}

// perform does an op in place, if it can be done with nothing laid out in other rooms.
func (g *grower) perform(u use) bool {
	if !g.region.pooling && slices.ContainsFunc(u.op.gives, func(h heap) bool { return g.class[h.item] == pooled }) {
		return false
	}
	for st := range g.stances(g.s, g.region, u.op) {
		if len(st.shown) > 0 {
			continue
		}
		g.s.change(u.op, u.room)
		for _, p := range u.op.puts {
			if g.region.inside.has(p.room) && !slices.Contains(g.stocked, p.room) {
				g.stocked = append(g.stocked, p.room)
			}
		}
		if g.steps != nil {
			*g.steps = append(*g.steps, step{use: u, stance: st})
		}
		return true
	}
	return false
}
