package astar

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/latch/latch/internal/base/intern"
	"github.com/latch/latch/internal/plan/task"
)

// An image is a state of the projection, which leaves out the bag: the player owns all that has been taken and not spent.
// The abstraction adds the bag to it. One image serves for many bags, so its successors and landmarks are worked out only once.
type image struct {
	owned  slots
	needed slots // what every win uses of those
	left   int32 // a bound on the commands to a win, or infinity
	// At some time in every win, the bag would hold peak more things than now, if nothing were dropped.
	peak int32

	isExplored  bool
	transitions []transition
	estimate    int32
}

// A transition is a command that leads from one image to another, or the goal.
type transition struct {
	to                   int32 // or none for the goal
	needs, spends, gives slots
	junk                 int8 // how much of it is given
}

// A set of slots has a bit for each copy of an item that takes room in the abstraction's bag.
// The copies that are owned have the item's first slots, and those in the bag are the last of these.
type slots uint64

func (s slots) size() int { return bits.OnesCount64(uint64(s)) }

// A projection is the graph of images, which grows as it is asked for.
type projection struct {
	generator
	search    *bestFirst
	landmarks *landmarks
	slotsOf   []slots // by item
	kept      slots   // see [landmarks.isKept]

	list            []image
	estimates       []estimate
	transitions     []transition // from the image in hand
	transitionCount int
	from            int32
	current         state
	probe           state
}

// newProjection returns nil if no item would take room in the bag.
func newProjection(x *bestFirst) *projection {
	g := &projection{search: x, slotsOf: make([]slots, len(x.items))}
	// An item without slots weighs nothing here.
	weighed, used := *x.model, 0
	weighed.items = slices.Clone(x.items)
	for i := range weighed.items {
		it := &weighed.items[i]
		if it.relevant && it.free && it.weight > 0 && it.supply <= min(x.limits.Copies, 64-used) {
			g.slotsOf[i] = (1<<it.supply - 1) << used
			used += it.supply
		} else if it.relevant {
			it.weight = 0
		}
	}
	if used == 0 {
		return nil
	}
	g.landmarks = newLandmarks(relax(&weighed))
	for i, own := range g.slotsOf {
		if g.landmarks.isKept(task.Item(i)) {
			g.kept |= own
		}
	}
	bagless := weighed
	bagless.canFill, bagless.lazy = false, false
	g.model, g.visit = &bagless, g.addTransition
	return g
}

// first returns an item's first n slots.
func (g *projection) first(item task.Item, n int) slots {
	own := g.slotsOf[item]
	return own &^ (own << n)
}

// last returns the slots of the last n copies of an item that are owned in a state.
func (g *projection) last(s *state, item task.Item, n int) slots {
	_, owned := s.find(item)
	return g.first(item, owned) &^ g.first(item, max(0, owned-n))
}

func (g *projection) lastOfEach(s *state, counts []task.ItemCount) (set slots) {
	for _, c := range counts {
		set |= g.last(s, c.Item, c.Count)
	}
	return set
}

// of returns the image of one of the search's states, and the slots in its bag.
func (g *projection) of(s *state, spots []uint64) (id int32, bag slots) {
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

// add returns the number of a state's image. It is given an estimate that holds for it, or none.
func (g *projection) add(s *state, known int32) int32 {
	g.search.budget.Spend(20 + g.width(s))
	id, isNew := g.pack(s)
	if !isNew {
		return id
	}
	if known == none {
		known = g.assess(s)
	}
	made := image{left: infinity, estimate: known}
	if known != none {
		g.measure(&made, s, &g.estimates[known])
	}
	g.list = append(intern.Grow(g.list, 1), made)
	return id
}

// assess returns the number of a new estimate, or none if no win is left.
func (g *projection) assess(s *state) int32 {
	spots := g.spots.At(s.placed)
	est, ok := g.landmarks.estimate(s, spots)
	g.search.budget.Spend(g.landmarks.work)
	if !ok {
		return none
	}
	if route := g.search.route; route != nil {
		est.relaxed = route.relaxed(s, spots)
	}
	g.estimates = append(intern.Grow(g.estimates, 1), est)
	return int32(len(g.estimates) - 1)
}

func (g *projection) measure(made *image, s *state, est *estimate) {
	e := g.landmarks
	for _, t := range s.bag() {
		_, owned := s.find(t.item)
		made.owned |= g.first(t.item, owned)
		// Unless a gain costs a whole command, another copy may come cheaper than by a take.
		if e.needsItem(est, t.item) && e.share[e.has(t.item)] == whole {
			made.needed |= g.last(s, t.item, 1)
		}
	}
	if walk, ok := g.search.walkLeft(est, s.at); ok {
		made.left, made.peak = est.actions+int32(walk), est.peak
	}
}

// transitionsFrom returns the transitions from an image.
func (g *projection) transitionsFrom(id int32) []transition {
	if g.list[id].isExplored {
		return g.list[id].transitions
	}
	s := &g.current
	g.unpack(s, id, nil)
	g.from, g.transitions = id, g.transitions[:0]
	if g.meets(s, g.Goal) {
		g.transitions = append(g.transitions, transition{to: none, needs: g.lastOfEach(s, g.Goal.Required())})
	}
	g.expand(s, task.NoRoom, nil)
	g.transitionCount += len(g.transitions)
	g.list[id].isExplored, g.list[id].transitions = true, slices.Clone(g.transitions)
	return g.list[id].transitions
}

func (g *projection) addTransition(next *state, mv *move) {
	if g.meets(next, g.Lose) {
		return
	}
	from, known := &g.current, g.list[g.from].estimate
	l := transition{needs: g.lastOfEach(from, mv.needs), spends: g.lastOfEach(from, mv.spends), gives: g.lastOfEach(next, mv.gives)}
	for _, c := range mv.gives {
		if it := &g.items[c.Item]; !it.relevant || g.isRetired(next, c.Item) {
			l.junk = int8(min(int(l.junk)+c.Count*it.weight, math.MaxInt8))
		}
	}
	// A walk that needs no key leaves the landmarks as they were, rooms aside, and the route heuristic sees to those.
	if g.search.route == nil || !mv.isWalk() || len(mv.needs) > 0 {
		known = none
	}
	l.to = g.retire(next, g.add(next, known))
	if g.list[l.to].left < infinity {
		g.transitions = append(g.transitions, l)
	}
}

// retire retires the keys that have done their work in a state, and returns the image that it then has.
func (g *projection) retire(s *state, id int32) int32 {
	here := g.list[id]
	if here.left >= infinity || g.search.route == nil || here.owned&g.kept&^here.needed == 0 {
		return id
	}
	g.retireKeys(s, func(item task.Item) bool { return !g.landmarks.needsItem(&g.estimates[here.estimate], item) })
	s.junk = 0
	return g.add(s, here.estimate)
}

func (g *projection) bytes() int64 {
	own := cap(g.list)*int(unsafe.Sizeof(image{})) + cap(g.estimates)*int(unsafe.Sizeof(estimate{})) + g.transitionCount*int(unsafe.Sizeof(transition{}))
	return g.cores.Bytes() + g.spots.Bytes() + int64(own)
}
