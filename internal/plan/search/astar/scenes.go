package astar

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/latch/latch/internal/base/intern"
	"github.com/latch/latch/internal/plan/task"
)

// A scene is a state of the level without a bag: the player owns all that has
// been taken and not spent. The outline adds the bag to it. One scene serves
// for many bags, so its moves and its landmarks are worked out only once.
type scene struct {
	owned  slots
	needed slots // what every win uses of those
	left   int32 // a bound on the commands to a win, or hopeless
	// At some time in every win, the bag would hold peak more things than now, if nothing were dropped.
	peak int32

	isExplored bool
	links      []link
	estimate   int32
}

// A link is a command that leads from one scene to another, or the goal.
type link struct {
	to                   int32 // or none for the goal
	needs, spends, gives slots
	junk                 int8 // how much of it is given
}

// A set of slots has a bit for each copy of an item that takes room in the outline's bag.
// The copies that are owned have the item's first slots, and those in the bag are the last of these.
type slots uint64

func (s slots) size() int { return bits.OnesCount64(uint64(s)) }

// scenes is the graph of them, which grows as it is asked for.
type scenes struct {
	mover
	search    *bestFirst
	estimator *estimator
	slotsOf   []slots // by item
	sticky    slots   // see [estimator.isSticky]

	list      []scene
	estimates []estimate
	links     []link // from the scene in hand
	linkCount int
	from      int32
	current   state
	probe     state
}

// newScenes returns nil if no item would take room in the bag.
func newScenes(x *bestFirst) *scenes {
	g := &scenes{search: x, slotsOf: make([]slots, len(x.items))}
	// An item without slots weighs nothing here.
	weighed, used := *x.model, 0
	weighed.items = slices.Clone(x.items)
	for i := range weighed.items {
		it := &weighed.items[i]
		if it.matters && it.free && it.weight > 0 && it.supply <= min(x.limits.Copies, 64-used) {
			g.slotsOf[i] = (1<<it.supply - 1) << used
			used += it.supply
		} else if it.matters {
			it.weight = 0
		}
	}
	if used == 0 {
		return nil
	}
	g.estimator = newEstimator(relax(&weighed))
	for i, own := range g.slotsOf {
		if g.estimator.isSticky(task.Item(i)) {
			g.sticky |= own
		}
	}
	bagless := weighed
	bagless.tight, bagless.lazy = false, false
	g.model, g.visit = &bagless, g.addLink
	return g
}

// first returns an item's first n slots.
func (g *scenes) first(item task.Item, n int) slots {
	own := g.slotsOf[item]
	return own &^ (own << n)
}

// last returns the slots of the last n copies of an item that are owned in a state.
func (g *scenes) last(s *state, item task.Item, n int) slots {
	_, owned := s.find(item)
	return g.first(item, owned) &^ g.first(item, max(0, owned-n))
}

func (g *scenes) lastOfEach(s *state, counts []task.ItemCount) (set slots) {
	for _, h := range counts {
		set |= g.last(s, h.Item, h.Count)
	}
	return set
}

// of returns the scene of one of the search's states, and the slots in its bag.
func (g *scenes) of(s *state, spots []uint64) (id int32, bag slots) {
	own := &g.probe
	own.set(s)
	own.junk, own.held, own.tokens = 0, 0, own.tokens[:0]
	for _, t := range s.tokens {
		own.insert(token{item: t.item}, 1, true)
	}
	for _, t := range s.bag() {
		_, held := s.find(t.item)
		bag |= g.last(own, t.item, held)
	}
	own.placed, _ = g.spots.Intern(spots)
	return g.add(own, none), bag
}

// add returns the number of a state's scene. It is given an estimate that holds for it, or none.
func (g *scenes) add(s *state, known int32) int32 {
	g.search.budget.Spend(20 + g.width(s))
	id, isNew := g.pack(s)
	if !isNew {
		return id
	}
	if known == none {
		known = g.assess(s)
	}
	made := scene{left: hopeless, estimate: known}
	if known != none {
		g.measure(&made, s, &g.estimates[known])
	}
	g.list = append(intern.Grow(g.list, 1), made)
	return id
}

// assess returns the number of a new estimate, or none if no win is left.
func (g *scenes) assess(s *state) int32 {
	spots := g.spots.At(s.placed)
	est, ok := g.estimator.estimate(s, spots)
	g.search.budget.Spend(g.estimator.work)
	if !ok {
		return none
	}
	if walker := g.search.walker; walker != nil {
		est.world = walker.world(s, spots)
	}
	g.estimates = append(intern.Grow(g.estimates, 1), est)
	return int32(len(g.estimates) - 1)
}

func (g *scenes) measure(made *scene, s *state, est *estimate) {
	e := g.estimator
	for _, t := range s.bag() {
		_, owned := s.find(t.item)
		made.owned |= g.first(t.item, owned)
		// Unless a gain costs a whole command, another copy may come cheaper than by a take.
		if e.needsItem(est, t.item) && e.share[e.has(t.item)] == whole {
			made.needed |= g.last(s, t.item, 1)
		}
	}
	if walk, ok := g.search.walkLeft(est, s.at); ok {
		made.left, made.peak = est.acts+int32(walk), est.peak
	}
}

// linksFrom returns the links from a scene.
func (g *scenes) linksFrom(id int32) []link {
	if g.list[id].isExplored {
		return g.list[id].links
	}
	s := &g.current
	g.unpack(s, id, nil)
	g.from, g.links = id, g.links[:0]
	if g.meets(s, g.Goal) {
		g.links = append(g.links, link{to: none, needs: g.lastOfEach(s, g.Goal.Required())})
	}
	g.expand(s, task.NoRoom, nil)
	g.linkCount += len(g.links)
	g.list[id].isExplored, g.list[id].links = true, slices.Clone(g.links)
	return g.list[id].links
}

func (g *scenes) addLink(next *state, mv *move) {
	if g.meets(next, g.Lose) {
		return
	}
	from, known := &g.current, g.list[g.from].estimate
	l := link{needs: g.lastOfEach(from, mv.needs), spends: g.lastOfEach(from, mv.spends), gives: g.lastOfEach(next, mv.gives)}
	for _, h := range mv.gives {
		if it := &g.items[h.Item]; !it.matters || g.isGhost(next, h.Item) {
			l.junk = int8(min(int(l.junk)+h.Count*it.weight, math.MaxInt8))
		}
	}
	// A walk that needs no key leaves the landmarks as they were, rooms aside, and the walker sees to those.
	if g.search.walker == nil || !mv.isWalk() || len(mv.needs) > 0 {
		known = none
	}
	l.to = g.retire(next, g.add(next, known))
	if g.list[l.to].left < hopeless {
		g.links = append(g.links, l)
	}
}

// retire makes ghosts of the keys that have done their work in a state, and returns the scene that it then has.
func (g *scenes) retire(s *state, id int32) int32 {
	here := g.list[id]
	if here.left >= hopeless || g.search.walker == nil || here.owned&g.sticky&^here.needed == 0 {
		return id
	}
	g.haunt(s, func(item task.Item) bool { return !g.estimator.needsItem(&g.estimates[here.estimate], item) })
	s.junk = 0
	return g.add(s, here.estimate)
}

func (g *scenes) bytes() int64 {
	own := cap(g.list)*int(unsafe.Sizeof(scene{})) + cap(g.estimates)*int(unsafe.Sizeof(estimate{})) + g.linkCount*int(unsafe.Sizeof(link{}))
	return g.cores.Bytes() + g.spots.Bytes() + int64(own)
}
