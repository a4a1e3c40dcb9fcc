package astar

import (
	"math"
	"math/bits"

	"github.com/latch/latch/internal/base/intern"
	"github.com/latch/latch/internal/plan/task"
)

// A walker finds the shortest walk that wins the relaxed level, in which all
// but walking is free. That is a travelling salesman's problem, with keys that
// must come before doors, and it is solved exactly: entering a room where there
// is something to gain leads to another world, and each world's walks are kept.
type walker struct {
	*relaxation
	worlds intern.Table // the facts, then each item that does not lie at home, with where it does
	walks  []int16      // for each world and room: 0 if not known, else one more than the walk
	home   []uint64
	hot    uint64 // the rooms in which an op can do more than elsewhere

	open   [64]uint64 // for each room, where a walk leads whatever the facts
	doors  [64][]shortOp
	steady []shortOp // those that do not move, takes aside
	takes  []shortOp
	serves []service
	wanted []task.Item
	fuel   int // how many more worlds this question may make
	key    []uint64
	where  []uint64
}

// A shortOp is an op on labels.
type shortOp struct {
	needs, adds labels
	at, goes    uint64
	item        task.Item
}

// A service says that a fact is of no more use once some others hold. It is
// then taken to hold itself, so that worlds which differ only in their past are one.
type service struct{ fact, others labels }

const never = math.MaxInt16 / 2

// newWalker returns nil if the level is too large, or has no distances.
func newWalker(x *relaxation, spots []uint64) *walker {
	if len(x.numbers) > x.limits.Rooms || x.labelled > x.limits.Landmarks || !x.isMap {
		return nil
	}
	w := &walker{relaxation: x, home: make([]uint64, len(x.items)), where: make([]uint64, len(x.items))}
	w.locate(&state{}, spots)
	copy(w.home, w.where)
	serves := make([]labels, len(x.label))
	for _, o := range x.ops {
		short := shortOp{adds: o.label, at: math.MaxUint64, item: o.takes}
		short.adds[0] = 0
		for _, f := range o.facts {
			short.needs.add(&x.label[f])
			if serves[f].add(&short.adds); o.goes != task.NoRoom {
				serves[f].add(&x.label[x.won])
			}
		}
		if o.at != task.NoRoom {
			short.at, short.needs[0] = x.rooms[o.at].bit, 0
		}
		w.addOp(short, o)
	}
	for f := len(x.rooms); f < len(x.label); f++ {
		if x.label[f] != (labels{}) && fact(f) != x.won {
			w.serves = append(w.serves, service{x.label[f], serves[f]})
		}
	}
	for i, it := range x.items {
		if it.matters {
			w.wanted = append(w.wanted, task.Item(i))
		}
	}
	return w
}

func (w *walker) addOp(short shortOp, o op) {
	if o.takes >= 0 {
		w.takes = append(w.takes, short)
		return
	}
	// A toll stays in hand here, so to have paid it adds nothing, as long as it can be paid again on every way through.
	// What another move adds comes without the move.
	if !o.walks || w.unpayable && short.adds != (labels{}) {
		if w.steady = append(w.steady, short); o.at != task.NoRoom {
			w.hot |= short.at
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

func (w *walker) locate(s *state, spots []uint64) {
	clear(w.where)
	for _, there := range spots {
		room, item := unspot(there)
		w.where[item] |= w.rooms[room].bit
	}
	for _, t := range s.loose() {
		w.where[t.item] |= t.rooms
	}
}

// world returns the number of a state's world.
func (w *walker) world(s *state, spots []uint64) int32 {
	var facts labels
	w.trueIn(s, spots, func(f fact) { facts.add(&w.label[f]) })
	for _, item := range w.wanted {
		if w.isGhost(s, item) {
			facts.add(&w.label[w.has(item)])
		}
	}
	w.locate(s, spots)
	return w.intern(w.grow(facts, 0))
}

// grow adds all that can be gained in a room, or with 0 in any. It reads w.where.
func (w *walker) grow(facts labels, room uint64) labels {
	for old := (labels{1}); old != facts; {
		old = facts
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
		for i := range w.serves {
			if facts.covers(&w.serves[i].others) {
				facts.add(&w.serves[i].fact)
			}
		}
	}
	return facts
}

func (w *walker) intern(facts labels) int32 {
	w.key = append(w.key[:0], facts[1:]...)
	for _, item := range w.wanted {
		if w.where[item] != w.home[item] && !facts.covers(&w.label[w.has(item)]) {
			w.key = append(w.key, uint64(item), w.where[item])
		}
	}
	world, isNew := w.worlds.Intern(w.key)
	if isNew {
		w.walks, w.fuel = append(w.walks, make([]int16, len(w.numbers))...), w.fuel-1
	}
	return world
}

// enter sets w.where for a world, and returns its facts.
func (w *walker) enter(world int32) labels {
	key := w.worlds.At(world)
	copy(w.where, w.home)
	for i := 3; i < len(key); i += 2 {
		w.where[key[i]] = key[i+1]
	}
	return labels{0, key[0], key[1], key[2]}
}

// walk returns a bound on the walk from a room, which is exact unless the fuel has run out.
func (w *walker) walk(world int32, room uint64) int {
	at := int(world)*len(w.numbers) + bits.TrailingZeros64(room)
	if w.walks[at] == 0 && w.fuel > 0 {
		length := w.search(world, room) // which may move w.walks
		w.walks[at] = int16(length + 1)
	}
	return max(0, int(w.walks[at])-1)
}

// search goes out from a room, ring by ring, as far as the nearest rooms with something to gain.
func (w *walker) search(world int32, start uint64) int {
	facts := w.enter(world)
	if facts.covers(&w.label[w.won]) {
		return 0
	}
	hot := w.hot
	for i := range w.takes {
		if o := &w.takes[i]; !facts.covers(&o.adds) {
			hot |= w.where[o.item]
		}
	}
	best := never
	for ring, seen, distance := start, start, 0; ring != 0 && distance < best; distance++ {
		var next uint64
		for ; ring != 0; ring &= ring - 1 {
			r := bits.TrailingZeros64(ring)
			if room := ring & -ring; hot&room != 0 {
				if gained := w.grow(facts, room); gained != facts {
					best = min(best, distance+w.walk(w.intern(gained), room))
					w.enter(world)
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

func (w *walker) bytes() int64 {
	if w == nil {
		return 0
	}
	return w.worlds.Bytes() + 2*int64(cap(w.walks))
}
