package region

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// A region is the rooms that the player can reach and come back from.
type region struct {
	rooms  []task.Room
	inside bitset.Set[task.Room]
	// pooling says that the state's pooled items can be carried to any of these rooms, one at a time.
	// Otherwise they are tracked like the others.
	pooling bool
}

// keyOf returns a key for a normalised state. The region is part of it, since the state alone does not give it:
// it depends on the room from which it was grown, and on the weight of things that have been forgotten since.
func (r *region) keyOf(s *task.State) string {
	key := strconv.AppendBool([]byte(s.Key()), r.pooling)
	for _, word := range r.inside {
		key = binary.AppendUvarint(key, word)
	}
	return string(key)
}

// A step is an op that a search has done, for the writer to turn into commands.
type step struct {
	use
	itemPlacement
	// parts says that the player could not get back afterwards to all that was at hand.
	parts bool
}

// A grower finds a state's region, and does all in it that can only help.
type grower struct {
	*view
	budget *budget.Budget
	s      *task.State
	// relevant is nil if only the region is wanted, and nothing is to be done in it.
	relevant *relevance
	region   *region
	// steps, if set, gets what is done; links, if set, the walks by which the pool can be carried.
	steps *[]step
	links *[]link

	// returns has the rooms from which the player can walk to the start, with the whole pool at hand.
	returns    bitset.Set[task.Room]
	allReturn  bool
	shutBehind []*op // walks into those rooms that are not open yet
	frontier   []use // walks out of the region
	waiting    []use // helpful ops that cannot be done yet
	stocked    []task.Room
	opens      func(*task.Formula) bool
}

func newGrower(v *view) *grower {
	g := &grower{view: v, returns: v.newRooms()}
	g.opens = g.isOpen
	return g
}

// normalise makes a state the one that stands for all those that are as good as it, and returns its region.
func (g *grower) normalise(b *budget.Budget, s *task.State, o *relevance) *region {
	r := g.grow(b, s, o)
	s.At = slices.Min(r.rooms)
	g.forget(s)
	return r
}

// grow takes the pool into the state's hands, and returns the region.
func (g *grower) grow(b *budget.Budget, s *task.State, o *relevance) *region {
	g.budget, g.s, g.relevant = b, s, o
	g.region = &region{inside: g.newRooms()}
	g.region.pooling = len(g.pool) > 0 && !g.awkward.Has(s.At) && (!g.tight || g.trackedLoad(s)+g.spare <= g.Capacity)
	if g.isBarred(s.At) {
		g.region.rooms = []task.Room{s.At}
		g.region.inside.Add(s.At)
		return g.region
	}
	clear(g.returns)
	g.allReturn = false
	g.shutBehind, g.frontier, g.waiting, g.stocked = g.shutBehind[:0], g.frontier[:0], g.waiting[:0], g.stocked[:0]
	g.addReturn(s.At)
	g.notice(g.anywhere, nowhere)
	g.enter(s.At)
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
func (g *grower) isBarred(room task.Room) bool { return len(g.pool) > 0 && g.awkward.Has(room) }

// isOpen is the test for a walk. In a pooling region it must pass whatever is being carried besides.
func (g *grower) isOpen(test *task.Formula) bool {
	if g.region.pooling && g.isOfPool(test) && (test.Negated || !test.IsHeld()) {
		return false
	}
	return g.Passes(g.s, test)
}

// isOfPool reports whether a test depends on where the pooled items are.
func (v *view) isOfPool(test *task.Formula) bool {
	return test.Kind == task.Count && v.class[test.Item] == pooled || test.Kind == task.Size || test.Kind == task.Load
}

func (g *grower) canWalk(o *op) bool { return o.when == task.Always || o.when.Holds(g.opens) }

func (g *grower) addReturn(room task.Room) {
	if !g.returns.Insert(room) {
		return
	}
	todo := []task.Room{room}
	for i := 0; i < len(todo); i++ {
		for _, o := range g.into[todo[i]] {
			switch {
			case !g.usable.Has(o.id) || o.from != nowhere && (g.returns.Has(o.from) || g.isBarred(o.from)):
			case !g.canWalk(o):
				g.shutBehind = append(g.shutBehind, o)
			case o.from == nowhere:
				g.allReturn = true
			default:
				g.returns.Add(o.from)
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
		case o.from != nowhere && g.returns.Has(o.from):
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

func (g *grower) enter(room task.Room) {
	if !g.region.inside.Insert(room) {
		return
	}
	g.region.rooms = append(g.region.rooms, room)
	g.notice(g.rules[room], room)
	if len(g.s.In(room)) > 0 {
		g.stocked = append(g.stocked, room)
	}
}

func (g *grower) notice(ops []*op, room task.Room) {
	for _, o := range ops {
		switch {
		case !g.usable.Has(o.id):
		case o.role == walking && !g.isBarred(o.to):
			g.frontier = append(g.frontier, use{o, either(room == nowhere, g.s.At, room)})
		case g.relevant != nil && g.relevant.helpful.Has(o.id):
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
		case g.region.inside.Has(to):
		case !g.allReturn && !g.returns.Has(to) || !g.canWalk(u.op) || g.region.pooling && !g.enterCycle(u):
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
	g.stocked = slices.DeleteFunc(g.stocked, func(room task.Room) bool {
		isGuarded := false
		for _, p := range slices.Clone(g.s.In(room)) {
			take := g.takes[p.Item].in(room)
			if take == nil || !g.usable.Has(take.id) {
				continue
			}
			took, guarded := g.collectSpot(p, take)
			gained, isGuarded = gained || took, isGuarded || guarded
		}
		return !isGuarded
	})
	return gained
}

func (g *grower) collectSpot(p task.Stock, take *op) (took, guarded bool) {
	switch class := g.class[p.Item]; {
	case class == pooled && g.region.pooling:
		if !g.Holds(g.s, take.when) {
			return false, true
		}
		takeFrom(g.s, p.Room, p.Item, int(p.Count))
		return true, false
	case class != kept || g.relevant == nil || !g.reads.reads(p.Item):
		return false, false
	}
	for range p.Count {
		if g.limit != nil && int(g.s.Held[p.Item]) >= g.limit[p.Item] {
			break
		} else if !g.perform(use{take, p.Room}) {
			return took, true
		}
		took = true
	}
	return took, false
}

// work does the helpful ops that can be done, and reports whether there were any.
func (g *grower) work() (gained bool) {
	g.waiting = slices.DeleteFunc(g.waiting, func(u use) bool {
		for g.relevant.isWorthDoing(g.s, u.op) && g.perform(u) && g.budget.Spend(10) {
			gained = true
		}
		return u.op.isDone(g.s) || len(u.op.gives) == 0 && !g.relevant.dear.Has(u.op.id) && !g.relevant.isWorthDoing(g.s, u.op)
	})
	return gained
}

// perform does an op in place, if it can be done with nothing laid out in other rooms.
func (g *grower) perform(u use) bool {
	if !g.region.pooling && slices.ContainsFunc(u.op.gives, func(h task.ItemCount) bool { return g.class[h.Item] == pooled }) {
		return false
	}
	for st := range g.placements(g.s, g.region, u.op) {
		if len(st.shown) > 0 {
			continue
		}
		u.op.change(g.s, u.room)
		for _, p := range u.op.puts {
			if g.region.inside.Has(p.Room) && !slices.Contains(g.stocked, p.Room) {
				g.stocked = append(g.stocked, p.Room)
			}
		}
		if g.steps != nil {
			*g.steps = append(*g.steps, step{use: u, itemPlacement: st})
		}
		return true
	}
	return false
}
