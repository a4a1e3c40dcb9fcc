package mdd

import (
	"encoding/binary"
	"slices"
)

// Breadth-first search over sets builds each frontier, and frontiers are irregular: their diagrams are far larger than the
// final one. Saturation closes the nodes instead, from the bottom up, each under the relations that touch nothing above it.
// A union of closed nodes is closed, so most nodes that it makes are parts of the answer.
//
// A rule of a game reads many variables that it does not change, such as the keys for a door. So each relation is passed
// down past those, to just the children whose value it accepts (Molnár and Majzik, "Saturation enhanced with conditional
// locality", Petri Nets 2019). The search can be confined to a set (Zhao and Ciardo, ATVA 2009).

// A contextID numbers a context. The first is the empty one.
type contextID int32

// A context is the relations under which the nodes at one place in a diagram are closed.
type context struct {
	level     int
	relations []Relation
	// These are by value, and worked out on demand: the edges that change it, and the context of its child, or unknown.
	moves [][]edge
	below []contextID
}

const unknown contextID = -1

type contextStore struct {
	contexts   []*context
	contextIDs map[string]contextID
}

// context returns the one context with some relations, which it may reorder.
func (f *Forest) context(k int, relations []Relation) contextID {
	f.spend(20 + 4*len(relations))
	slices.Sort(relations)
	relations = slices.DeleteFunc(slices.Compact(relations), func(r Relation) bool { return r <= Identity })
	if len(relations) == 0 {
		return 0
	} else if f.contexts == nil {
		f.contexts, f.contextIDs = []*context{nil}, map[string]contextID{}
	}
	f.key = binary.AppendUvarint(f.key[:0], uint64(k))
	for _, r := range relations {
		f.key = binary.AppendUvarint(f.key, uint64(r))
	}
	id, isKnown := f.contextIDs[string(f.key)]
	if size := f.levels[k].size; !isKnown {
		id = contextID(len(f.contexts))
		f.contextIDs[string(f.key)] = id
		f.contexts = append(f.contexts, &context{k, relations, make([][]edge, size), slices.Repeat([]contextID{unknown}, size)})
		f.bytes += 150 + len(f.key) + 4*cap(relations) + 28*size
	}
	return id
}

// below returns the context of one child, and works out the moves from its value.
func (f *Forest) below(id contextID, value int) contextID {
	if id == 0 {
		return 0
	}
	c := f.contexts[id]
	if c.below[value] == unknown {
		f.split(c, int32(value))
	}
	return c.below[value]
}

func (f *Forest) split(c *context, value int32) {
	passed := make([]Relation, 0, len(c.relations))
	var spare [1]edge
	for _, r := range c.relations {
		for _, e := range f.edgesAt(c.level, r, value, &spare) {
			if e.to == value {
				passed = append(passed, e.rest)
			} else {
				c.moves[value] = append(c.moves[value], e)
			}
		}
	}
	f.bytes += 12 * cap(c.moves[value])
	c.below[value] = f.context(c.level+1, passed)
}

// Closure returns the states that some relations reach from a set, in any number of steps, without ever leaving another.
func (f *Forest) Closure(from, within Set, relations []Relation) Set {
	return f.close(0, f.Intersection(from, within), within, f.context(0, slices.Clone(relations)))
}

// close returns the closure of a node under a context, within a node that has all of it.
func (f *Forest) close(k int, from, within Set, id contextID) Set {
	if from == Empty || from == within || id == 0 {
		return from
	}
	l, asked := &f.levels[k], key{from, within, int32(id)}
	if result, ok := l.closures.get(asked); ok || !f.spend(nodeWork+l.size) {
		return f.unlessStopped(result)
	}
	children, bounds := f.draft(k), f.children(k, within)
	for i, source := range f.children(k, from) {
		if source != Empty {
			children[i] = f.close(k+1, source, bounds[i], f.below(id, i))
		}
	}
	f.saturate(k, children, bounds, id)
	result := f.node(k, children)
	if result != from {
		f.remember(&l.closures, key{result, within, int32(id)}, result)
	}
	return f.remember(&l.closures, asked, result)
}

// saturate fires a context's moves between the closed children of a draft until they bring nothing new.
// It sweeps up and down the values, so that a count which only rises or only falls takes one sweep.
func (f *Forest) saturate(k int, children, bounds []Set, id contextID) {
	moves, fired := f.contexts[id].moves, f.draft(k) // each child as it was when its moves were last fired
	for isDown := false; !slices.Equal(children, fired) && f.spend(len(children)/2); isDown = !isDown {
		for i := range children {
			if isDown {
				i = len(children) - 1 - i
			}
			if children[i] != fired[i] {
				fired[i] = children[i]
				for _, e := range moves[i] {
					f.fire(k, e, children, bounds, id)
				}
			}
		}
	}
	f.levels[k].spare = append(f.levels[k].spare, fired)
}

// fire makes one move. Most bring nothing new, and a plain image is the same in every context,
// so it is closed only once it is known to be needed.
func (f *Forest) fire(k int, e edge, children, bounds []Set, id contextID) {
	before, bound := children[e.to], bounds[e.to]
	if before == bound {
		return
	}
	if image := f.image(k+1, children[e.from], bound, e.rest); f.combine(or, k+1, before, image) != before {
		children[e.to] = f.combine(or, k+1, before, f.close(k+1, image, bound, f.below(id, int(e.to))))
	}
}
