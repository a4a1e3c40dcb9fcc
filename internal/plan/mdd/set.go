package mdd

import (
	"maps"
	"math"
	"slices"
)

// A connective is an operation on two sets or two relations.
type connective int32

const (
	or connective = iota
	and
	minus
	then    // for relations only
	inverse // of one relation
)

// shortcut returns the result of or, and or minus if it takes no look at the nodes.
func shortcut[T Set | Relation](op connective, a, b T) (T, bool) {
	switch {
	case op == or && a == 0:
		return b, true
	case b == 0 && op != and, a == b && op != minus:
		return a, true
	}
	return 0, a == 0 || b == 0 || a == b
}

// Union returns the states of either set.
func (f *Forest) Union(a, b Set) Set { return f.combine(or, 0, a, b) }

// Intersection returns the states of both sets.
func (f *Forest) Intersection(a, b Set) Set { return f.combine(and, 0, a, b) }

// Difference returns the states of one set that are not in another.
func (f *Forest) Difference(a, b Set) Set { return f.combine(minus, 0, a, b) }

func (f *Forest) combine(op connective, k int, a, b Set) Set {
	if result, ok := shortcut(op, a, b); ok {
		return result
	} else if op != minus && a > b {
		a, b = b, a
	}
	if op != minus && a == f.full[k] { // which is the first node of its level
		return [...]Set{or: a, and: b}[op]
	}
	l, key := &f.levels[k], key{a, b, int32(op)}
	if result, ok := l.sets.get(key); ok || !f.spend(nodeWork+l.size/2) {
		return f.unlessStopped(result)
	}
	children, left, right := f.draft(k), f.children(k, a), f.children(k, b)
	for i, x := range left {
		switch y := right[i]; {
		case i > 0 && x == left[i-1] && y == right[i-1]:
			children[i] = children[i-1]
		case x|y != Empty:
			children[i] = f.combine(op, k+1, x, y)
		}
	}
	return f.remember(&l.sets, key, f.node(k, children))
}

// Singleton returns the set of one state.
func (f *Forest) Singleton(state []int32) Set {
	s := terminal
	for k, value := range slices.Backward(state) {
		children := f.draft(k)
		children[value] = s
		s = f.node(k, children)
	}
	return s
}

// Contains reports whether a state is in a set.
func (f *Forest) Contains(s Set, state []int32) bool {
	for k := 0; k < len(state) && s != Empty; k++ {
		l := &f.levels[k]
		s = l.children[int(s)*l.size+int(state[k])]
	}
	return s != Empty
}

// Cheapest returns the state of a set that is not empty whose values cost least in all, and that cost.
func (f *Forest) Cheapest(s Set, cost func(variable int, value int32) int) (state []int32, total int) {
	type choice struct {
		value int32
		cost  int
	}
	best := make([]map[Set]choice, len(f.levels))
	var visit func(k int, s Set) int
	visit = func(k int, s Set) int {
		if k == len(f.levels) {
			return 0
		} else if known, ok := best[k][s]; ok {
			return known.cost
		} else if best[k] == nil {
			best[k] = map[Set]choice{}
		}
		f.spend(nodeWork + 2*f.levels[k].size)
		least := choice{cost: math.MaxInt}
		for value, child := range f.children(k, s) {
			if own := cost(k, int32(value)); child != Empty && own < least.cost {
				if all := own + visit(k+1, child); all < least.cost {
					least = choice{int32(value), all}
				}
			}
		}
		best[k][s] = least
		return least.cost
	}
	total = visit(0, s)
	for k := range f.levels {
		state = append(state, best[k][s].value)
		s = f.children(k, s)[state[k]]
	}
	return state, total
}

// Size returns how many states and how many nodes a set has.
func (f *Forest) Size(s Set) (states float64, nodes int) {
	counts := map[Set]float64{s: 1}
	for k := 0; k < len(f.levels) && s != Empty; k++ {
		below := map[Set]float64{}
		for _, node := range slices.Sorted(maps.Keys(counts)) {
			for _, child := range f.children(k, node) {
				if child != Empty {
					below[child] += counts[node]
				}
			}
		}
		nodes, counts = nodes+len(counts), below
	}
	return counts[terminal], nodes
}

// Marginals returns how many states of a set have each value of each variable.
func (f *Forest) Marginals(s Set) [][]float64 {
	type weights struct{ above, below float64 }
	order, nodes := make([][]Set, len(f.levels)+1), make([]map[Set]*weights, len(f.levels)+1)
	order[0], nodes[0] = []Set{s}, map[Set]*weights{s: {above: 1}}
	for k := range f.levels {
		nodes[k+1] = map[Set]*weights{}
		f.spend(len(order[k]) * (nodeWork + f.levels[k].size))
		for _, node := range order[k] {
			for _, child := range f.children(k, node) {
				if child != Empty && nodes[k+1][child] == nil {
					order[k+1], nodes[k+1][child] = append(order[k+1], child), &weights{}
				}
				if child != Empty {
					nodes[k+1][child].above += nodes[k][node].above
				}
			}
		}
	}
	nodes[len(f.levels)][terminal] = &weights{below: 1}
	counts := make([][]float64, len(f.levels))
	for k := len(f.levels) - 1; k >= 0; k-- {
		counts[k] = make([]float64, f.levels[k].size)
		for _, node := range order[k] {
			own := nodes[k][node]
			for value, child := range f.children(k, node) {
				if child != Empty {
					below := nodes[k+1][child].below
					own.below += below
					counts[k][value] += float64(own.above * below) // unfused, so that every machine rounds alike
				}
			}
		}
	}
	return counts
}
