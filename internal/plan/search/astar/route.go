package astar

import (
	"math"
	"math/bits"

	"github.com/latch/latch/internal/base/intern"
	"github.com/latch/latch/internal/plan/task"
)

// route is the heuristic h+ (Hoffmann and Nebel, 2001) for a delete relaxation that keeps the player's room, and in which only
// walking costs. That is a travelling salesman's problem, with keys that must come before doors, and it is solved exactly:
// entering a room where there is something to gain leads to another relaxed state, and each one's walks are kept.
type route struct {
	*relaxation
	states  intern.Table // the facts, then each item that does not lie at home, with where it does
	walks   []int16      // for each relaxed state and room: 0 if not known, else one more than the walk
	home    []uint64
	gainful uint64 // the rooms in which an operator can do more than elsewhere

	open      [64]uint64 // for each room, where a walk leads whatever the facts
	doors     [64][]labelOp
	steady    []labelOp // those that do not move, takes aside
	takes     []labelOp
	dead      []deadFact
	wanted    []task.Item
	allowance int // how many more states this evaluation may make
	work      int // that the budget has not been told of
	key       []uint64
	where     []uint64
}

// A labelOp is a relaxedOp on labels.
type labelOp struct {
	needs, adds labels
	at, goes    uint64
	item        task.Item
}

// A deadFact says that a fact is of no more use once some others hold. It is
// then taken to hold itself, so that states which differ only in their past are one.
type deadFact struct{ fact, others labels }

const unreachable = math.MaxInt16 / 2

// newRoute returns nil if the level is too large, or has no distances.
func newRoute(x *relaxation, spots []uint64) *route {
	if len(x.numbers) > x.limits.Rooms || x.labelled > x.limits.Landmarks || !x.isMap {
		return nil
	}
	w := &route{relaxation: x, home: make([]uint64, len(x.items)), where: make([]uint64, len(x.items))}
	w.locate(&state{}, spots)
	copy(w.home, w.where)
	dead := make([]labels, len(x.label))
	for _, o := range x.ops {
		short := labelOp{adds: o.label, at: math.MaxUint64, item: o.takes}
		short.adds[0] = 0
		for _, f := range o.facts {
			short.needs.add(&x.label[f])
			if dead[f].add(&short.adds); o.goes != task.NoRoom {
				dead[f].add(&x.label[x.won])
			}
		}
		if o.at != task.NoRoom {
			short.at, short.needs[0] = x.rooms[o.at].bit, 0
		}
		w.addLabelOp(short, o)
	}
	for f := len(x.rooms); f < len(x.label); f++ {
		if x.label[f] != (labels{}) && fact(f) != x.won {
			w.dead = append(w.dead, deadFact{x.label[f], dead[f]})
		}
	}
	for i, it := range x.items {
		if it.relevant {
			w.wanted = append(w.wanted, task.Item(i))
		}
	}
	return w
}

func (w *route) addLabelOp(short labelOp, o relaxedOp) {
	if o.takes >= 0 {
		w.takes = append(w.takes, short)
		return
	}
	// A toll stays in hand here, so to have paid it adds nothing, as long as it can be paid again on every way through.
	// What another move adds comes without the move.
	if !o.walks || w.unpayable && short.adds != (labels{}) {
		if w.steady = append(w.steady, short); o.at != task.NoRoom {
			w.gainful |= short.at
		}
	}
	if o.goes == task.NoRoom {
		return
	}
	short.goes = w.rooms[o.goes].bit
	for r := range w.numbers {
		if short.at>>r&1 != 0 && short.needs == (labels{}) {
			w.open[r] |= short.goes
		} else if short.at>>r&1 != 0 {
			w.doors[r] = append(w.doors[r], short)
		}
	}
}

func (w *route) locate(s *state, spots []uint64) {
	clear(w.where)
	for _, there := range spots {
		room, item := unspot(there)
		w.where[item] |= w.rooms[room].bit
	}
	for _, t := range s.loose() {
		w.where[t.item] |= t.rooms
	}
}

// relaxed returns the number of a state's relaxed state.
func (w *route) relaxed(s *state, spots []uint64) int32 {
	var facts labels
	w.trueIn(s, spots, func(f fact) { facts.add(&w.label[f]) })
	for _, item := range w.wanted {
		if w.isRetired(s, item) {
			facts.add(&w.label[w.has(item)])
		}
	}
	w.locate(s, spots)
	return w.intern(w.grow(facts, 0))
}

// grow adds all that can be gained in a room, or with 0 in any. It reads w.where.
func (w *route) grow(facts labels, room uint64) labels {
	for old := (labels{1}); old != facts; {
		old = facts
		w.work += 5 + (len(w.takes)+len(w.steady)+len(w.dead))/3
		for i := range w.takes {
			if o := &w.takes[i]; w.where[o.item]&o.at&room != 0 && facts.covers(&o.needs) {
				facts.add(&o.adds)
			}
		}
		for i := range w.steady {
			if o := &w.steady[i]; (o.at&room != 0 || o.at == math.MaxUint64) && facts.covers(&o.needs) {
				facts.add(&o.adds)
			}
		}
		for i := range w.dead {
			if facts.covers(&w.dead[i].others) {
				facts.add(&w.dead[i].fact)
			}
		}
	}
	return facts
}

func (w *route) intern(facts labels) int32 {
	w.key = append(w.key[:0], facts[1:]...)
	for _, item := range w.wanted {
		if w.where[item] != w.home[item] && !facts.covers(&w.label[w.has(item)]) {
			w.key = append(w.key, uint64(item), w.where[item])
		}
	}
	w.work += 10 + len(w.wanted)/4
	relaxed, isNew := w.states.Intern(w.key)
	if isNew {
		w.walks, w.allowance = append(w.walks, make([]int16, len(w.numbers))...), w.allowance-1
	}
	return relaxed
}

// enter sets w.where for a relaxed state, and returns its facts.
func (w *route) enter(relaxed int32) labels {
	key := w.states.At(relaxed)
	copy(w.where, w.home)
	for i := 3; i < len(key); i += 2 {
		w.where[key[i]] = key[i+1]
	}
	return labels{0, key[0], key[1], key[2]}
}

// walk returns a bound on the walk from a room, which is exact unless the allowance has run out.
func (w *route) walk(relaxed int32, room uint64) int {
	at := int(relaxed)*len(w.numbers) + bits.TrailingZeros64(room)
	if w.walks[at] == 0 && w.allowance > 0 {
		length := w.search(relaxed, room) // which may move w.walks
		w.walks[at] = int16(length + 1)
	}
	return max(0, int(w.walks[at])-1)
}

// search goes out from a room, ring by ring, as far as the nearest rooms with something to gain.
func (w *route) search(relaxed int32, start uint64) int {
	facts := w.enter(relaxed)
	if facts.covers(&w.label[w.won]) {
		return 0
	}
	gainful := w.gainful
	for i := range w.takes {
		if o := &w.takes[i]; !facts.covers(&o.adds) {
			gainful |= w.where[o.item]
		}
	}
	best := unreachable
	for ring, seen, distance := start, start, 0; ring != 0 && distance < best; distance++ {
		var next uint64
		for ; ring != 0; ring &= ring - 1 {
			r := bits.TrailingZeros64(ring)
			if room := ring & -ring; gainful&room != 0 {
				if gained := w.grow(facts, room); gained != facts {
					best = min(best, distance+w.walk(w.intern(gained), room))
					w.enter(relaxed)
					continue
				}
			}
			next |= w.open[r]
			for i := range w.doors[r] {
				if facts.covers(&w.doors[r][i].needs) {
					next |= w.doors[r][i].goes
				}
			}
		}
		ring, seen = next&^seen, seen|next
	}
	return best
}

func (w *route) bytes() int64 {
	if w == nil {
		return 0
	}
	return w.states.Bytes() + 2*int64(cap(w.walks))
}
