// Package mdd has sets of states as multi-valued decision diagrams, and works out what relations reach from them.
//
// A state gives a value to each of a fixed list of variables, which are the levels of the diagrams from the top down.
// A [Set] is quasi-reduced: every path has a node at every level, and equal sets are one node. A [Relation] skips the
// levels that it neither reads nor writes, so that a rule which touches three variables is three nodes however many there are.
// The fixed point is found by saturation: see [Forest.Closure].
//
// The package knows nothing of games. For the method, see Ciardo, Marmorstein and Siminiceanu, "The saturation algorithm
// for symbolic state-space exploration", STTT 8, 2006.
package mdd

import (
	"slices"

	"github.com/latch/latch/internal/base/intern"
	"github.com/latch/latch/internal/plan/budget"
)

// A Set is a node of a forest, at the top level unless a level is given with it.
type Set int32

// Empty is the empty set, at any level. Below the last level the only other set is terminal.
const (
	Empty    Set = 0
	terminal Set = 1
)

// A Forest holds the nodes of all sets and relations over one list of variables. It is for one goroutine at a time.
//
// Once its budget has ended, every operation returns at once with a result that means nothing. Check [Forest.Err] before trusting one.
type Forest struct {
	levels []level
	full   []Set // by level, and one more for the terminal
	relationStore
	contextStore

	budget    *budget.Budget
	unpaid    int // work that the budget has not been told of
	bytes     int
	isStopped bool
}

// A level has the nodes for one variable, and the results of operations on them.
type level struct {
	size     int
	children []Set    // size for each node
	unique   []uint64 // a hash table: the high half of a node's hash, and the node
	nodes    int
	spare    [][]Set
	// The caches. That of closures also has steps, under the negated context.
	sets, images, closures cache
}

// New returns a forest for variables of the given sizes, from the top down.
func New(b *budget.Budget, sizes []int) *Forest {
	f := &Forest{levels: make([]level, len(sizes)), full: make([]Set, len(sizes)+1), budget: b}
	for k, size := range sizes {
		f.levels[k].size = size
	}
	f.initRelations()
	f.initLevels()
	return f
}

func (f *Forest) initLevels() {
	f.full[len(f.levels)] = terminal
	for k, l := range slices.Backward(f.levels) {
		f.levels[k] = level{size: l.size, children: make([]Set, l.size), unique: make([]uint64, 16), nodes: 1}
		f.full[k] = f.node(k, slices.Repeat(f.full[k+1:k+2], l.size))
	}
}

// Use has the forest spend from another budget, and go on if the last one had stopped it. It returns that one.
func (f *Forest) Use(b *budget.Budget) (last *budget.Budget) {
	last, f.budget, f.isStopped = f.budget, b, b.Err() != nil
	return last
}

// Err returns why the forest has stopped, or nil.
func (f *Forest) Err() error {
	f.pay()
	return f.budget.Err()
}

// nodeWork is the work of making one node, beside that for each of its children.
const nodeWork = 30

func (f *Forest) unlessStopped(s Set) Set {
	if f.isStopped {
		return Empty
	}
	return s
}

// spend counts some work, and reports whether to go on.
func (f *Forest) spend(work int) bool {
	if f.unpaid += work; f.unpaid > budget.Millisecond/10 {
		f.pay()
	}
	return !f.isStopped
}

func (f *Forest) pay() {
	f.budget.Hold(int64(f.bytes + f.relationBytes))
	f.unpaid, f.isStopped = 0, !f.budget.Spend(f.unpaid)
}

// Full returns the set of all states.
func (f *Forest) Full() Set { return f.full[0] }

func (f *Forest) children(k int, s Set) []Set {
	l := &f.levels[k]
	return l.children[int(s)*l.size:][:l.size]
}

// draft returns the children of a new node, all empty. [Forest.node] takes the list back.
func (f *Forest) draft(k int) []Set {
	l := &f.levels[k]
	if len(l.spare) == 0 {
		return make([]Set, l.size)
	}
	children := l.spare[len(l.spare)-1]
	l.spare = l.spare[:len(l.spare)-1]
	clear(children)
	return children
}

// node returns the one node that has some children.
func (f *Forest) node(k int, children []Set) Set {
	l := &f.levels[k]
	l.spare = append(l.spare, children)
	var hash uint64
	var bits Set
	for _, child := range children {
		hash, bits = (hash+uint64(child)+1)*0x9E3779B97F4A7C15, bits|child
	}
	if bits == Empty {
		return Empty
	}
	hash = intern.Mix(hash, 0) >> 32
	mask := uint64(len(l.unique) - 1)
	slot := hash & mask
	for ; l.unique[slot] != 0; slot = (slot + 1) & mask {
		if s := Set(l.unique[slot]); l.unique[slot]>>32 == hash && slices.Equal(f.children(k, s), children) {
			return s
		}
	}
	s := Set(l.nodes)
	l.unique[slot], l.children, l.nodes = hash<<32|uint64(s), append(l.children, children...), l.nodes+1
	f.bytes += 4 * l.size
	if 3*l.nodes > 2*len(l.unique) {
		f.bytes += 8 * len(l.unique)
		l.growTable()
	}
	return s
}

func (l *level) growTable() {
	old := l.unique
	l.unique = make([]uint64, 2*len(old))
	mask := uint64(len(l.unique) - 1)
	for _, entry := range old {
		if entry != 0 {
			slot := entry >> 32 & mask
			for l.unique[slot] != 0 {
				slot = (slot + 1) & mask
			}
			l.unique[slot] = entry
		}
	}
}

// Nodes returns how many nodes of sets the forest has made.
func (f *Forest) Nodes() (n int) {
	for k := range f.levels {
		n += f.levels[k].nodes
	}
	return n
}

// Collect frees every node that is not part of some sets, which it renumbers, and all that the forest remembers of its work.
// Relations stay as they are.
func (f *Forest) Collect(roots ...*Set) {
	old := f.levels
	f.levels, f.contextStore, f.bytes = slices.Clone(old), contextStore{}, 0
	f.initLevels()
	moved := make([][]Set, len(old))
	var move func(k int, s Set) Set
	move = func(k int, s Set) Set {
		if k == len(old) || s == Empty {
			return s
		} else if moved[k] == nil {
			moved[k] = make([]Set, old[k].nodes)
		}
		if moved[k][s] == Empty {
			children := f.draft(k)
			for i, child := range old[k].children[int(s)*old[k].size:][:old[k].size] {
				children[i] = move(k+1, child)
			}
			moved[k][s] = f.node(k, children)
		}
		return moved[k][s]
	}
	for _, root := range roots {
		*root = move(0, *root)
	}
}
