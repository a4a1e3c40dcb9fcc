package mdd

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// A Relation is a set of pairs of states. One that changes nothing is a guard, and stands for a condition.
type Relation int32

// The relations that have no node.
const (
	None     Relation = 0
	Identity Relation = 1
)

// A relationNode reads or writes one variable, and leaves all those above it as they are.
type relationNode struct {
	level int
	edges []edge // sorted by from, and then by to
}

// An edge takes one value to another, if rest relates the variables below.
type edge struct {
	from, to int32
	rest     Relation
}

type relationStore struct {
	relations     []relationNode
	numbers       map[string]Relation
	results       map[[3]int32]Relation
	key           []byte
	relationBytes int
}

func (f *Forest) initRelations() {
	below := relationNode{level: len(f.levels)}
	f.relationStore = relationStore{relations: []relationNode{None: below, Identity: below}}
	f.numbers, f.results = map[string]Relation{}, map[[3]int32]Relation{}
}

func compareEdges(a, b edge) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) }

// edgesFrom returns those of a sorted list that leave one value.
func edgesFrom(edges []edge, value int32) []edge {
	first, end := 0, len(edges)
	for first < end {
		if middle := (first + end) / 2; edges[middle].from < value {
			first = middle + 1
		} else {
			end = middle
		}
	}
	for end < len(edges) && edges[end].from == value {
		end++
	}
	return edges[first:end]
}

// relation returns the one relation with some edges, which it may reorder.
func (f *Forest) relation(k int, all []edge) Relation {
	f.spend(30 + 10*len(all))
	slices.SortFunc(all, compareEdges)
	edges := all[:0]
	for _, e := range all {
		if last := len(edges) - 1; last >= 0 && compareEdges(edges[last], e) == 0 {
			edges[last].rest = f.relate(or, edges[last].rest, e.rest)
		} else if e.rest != None {
			edges = append(edges, e)
		}
	}
	if len(edges) == 0 {
		return None
	} else if len(edges) == f.levels[k].size && !slices.ContainsFunc(edges, func(e edge) bool { return e.from != e.to || e.rest != edges[0].rest }) {
		return edges[0].rest
	}
	f.key = binary.AppendUvarint(f.key[:0], uint64(k))
	for _, e := range edges {
		f.key = binary.AppendUvarint(binary.AppendUvarint(binary.AppendUvarint(f.key, uint64(e.from)), uint64(e.to)), uint64(e.rest))
	}
	r, isKnown := f.numbers[string(f.key)]
	if !isKnown {
		r = Relation(len(f.relations))
		f.relations, f.numbers[string(f.key)] = append(f.relations, relationNode{k, edges}), r
		f.relationBytes += 100 + len(f.key) + 12*cap(edges)
	}
	return r
}

// Map returns the relation that takes each value of one variable to those that a function yields for it.
func (f *Forest) Map(variable int, targets func(value int, yield func(int))) Relation {
	var edges []edge
	for from := range f.levels[variable].size {
		targets(from, func(to int) { edges = append(edges, edge{int32(from), int32(to), Identity}) })
	}
	return f.relation(variable, edges)
}

// Move returns the relation that takes one value of a variable to another. With the same value, that is the guard for it.
func (f *Forest) Move(variable, from, to int) Relation {
	return f.relation(variable, []edge{{int32(from), int32(to), Identity}})
}

// Guard returns the guard for the values of one variable that pass a test.
func (f *Forest) Guard(variable int, passes func(value int) bool) Relation {
	return f.Map(variable, func(value int, yield func(int)) {
		if passes(value) {
			yield(value)
		}
	})
}

// Or returns the union of some relations.
func (f *Forest) Or(all ...Relation) Relation {
	switch len(all) {
	case 0:
		return None
	case 1:
		return all[0]
	}
	return f.relate(or, f.Or(all[:len(all)/2]...), f.Or(all[len(all)/2:]...))
}

// Then returns the composition of some relations, from left to right. For guards, that is their conjunction.
func (f *Forest) Then(all ...Relation) Relation {
	switch len(all) {
	case 0:
		return Identity
	case 1:
		return all[0]
	}
	return f.relate(then, f.Then(all[:len(all)/2]...), f.Then(all[len(all)/2:]...))
}

// Not returns the opposite of a guard.
func (f *Forest) Not(guard Relation) Relation { return f.relate(minus, Identity, guard) }

// Inverse returns a relation read backwards.
func (f *Forest) Inverse(r Relation) Relation { return f.relate(inverse, r, None) }

// AtLeast returns the guard that n of some others hold.
func (f *Forest) AtLeast(n int, guards []Relation) Relation {
	switch n {
	case 1:
		return f.Or(guards...)
	case len(guards):
		return f.Then(guards...)
	}
	// From the bottom up, each guard goes on top of what has been built.
	guards = slices.SortedStableFunc(slices.Values(guards), func(a, b Relation) int { return f.relations[b].level - f.relations[a].level })
	atLeast := make([]Relation, n+1)
	atLeast[0] = Identity
	for _, guard := range guards {
		for i := n; i > 0 && !f.isStopped; i-- {
			atLeast[i] = f.Or(atLeast[i], f.Then(guard, atLeast[i-1]))
		}
	}
	return atLeast[n]
}

// SumAtLeast returns the guard that the weights of some variables' values, none of them negative, add up to n or more.
func (f *Forest) SumAtLeast(n int, variables []int, weight func(variable, value int) int) Relation {
	variables = slices.Sorted(slices.Values(variables))
	known := map[[2]int]Relation{}
	var build func(i, lacking int) Relation
	build = func(i, lacking int) Relation {
		if lacking <= 0 {
			return Identity
		} else if r, ok := known[[2]int{i, lacking}]; ok || i == len(variables) || f.isStopped {
			return r
		}
		edges := make([]edge, f.levels[variables[i]].size)
		for value := range edges {
			edges[value] = edge{int32(value), int32(value), build(i+1, lacking-weight(variables[i], value))}
		}
		known[[2]int{i, lacking}] = f.relation(variables[i], edges)
		return known[[2]int{i, lacking}]
	}
	return build(0, n)
}

// edgesAt returns a relation's edges from one value of a variable that is not below its own. Spare is room for one.
func (f *Forest) edgesAt(k int, r Relation, value int32, spare *[1]edge) []edge {
	if f.relations[r].level == k {
		return edgesFrom(f.relations[r].edges, value)
	}
	spare[0] = edge{value, value, r}
	return spare[:]
}

// allEdges returns a relation's edges at a variable that is not below its own.
func (f *Forest) allEdges(k int, r Relation) []edge {
	if f.relations[r].level == k {
		return f.relations[r].edges
	}
	edges := make([]edge, f.levels[k].size)
	for value := range edges {
		edges[value] = edge{int32(value), int32(value), r}
	}
	return edges
}

func (f *Forest) relate(op connective, a, b Relation) Relation {
	switch {
	case op == inverse && a <= Identity:
		return a
	case op == then && min(a, b) <= Identity:
		return a * b
	case op == or || op == minus:
		if result, ok := shortcut(op, a, b); ok {
			return result
		}
	}
	key := [3]int32{int32(op), int32(a), int32(b)}
	if result, ok := f.results[key]; ok || f.isStopped {
		return result
	}
	k := min(f.relations[a].level, f.relations[b].level)
	edges := slices.Clone(f.allEdges(k, a))
	var spare [1]edge
	switch op {
	case or:
		edges = append(edges, f.allEdges(k, b)...)
	case inverse:
		for i, e := range edges {
			edges[i] = edge{e.to, e.from, f.Inverse(e.rest)}
		}
	case minus:
		for i, e := range edges {
			for _, other := range f.edgesAt(k, b, e.from, &spare) {
				if other.to == e.to {
					edges[i].rest = f.relate(minus, e.rest, other.rest)
				}
			}
		}
	case then:
		first := edges
		edges = nil
		for _, e := range first {
			for _, next := range f.edgesAt(k, b, e.to, &spare) {
				edges = append(edges, edge{e.from, next.to, f.relate(then, e.rest, next.rest)})
			}
		}
	}
	result := f.relation(k, edges)
	if !f.isStopped {
		f.results[key], f.relationBytes = result, f.relationBytes+40
	}
	return result
}

// Successors yields each state that a relation leads to from one. It changes that one in place, and puts it back as it was.
func (f *Forest) Successors(r Relation, state []int32, yield func()) {
	if r == Identity {
		yield()
		return
	}
	if node := &f.relations[r]; r != None {
		before := state[node.level]
		for _, e := range edgesFrom(node.edges, before) {
			state[node.level] = e.to
			f.Successors(e.rest, state, yield)
		}
		state[node.level] = before
	}
}

// IsGuard reports whether a relation changes no variable.
func (f *Forest) IsGuard(r Relation) bool {
	seen := map[Relation]bool{}
	var changes func(edge) bool
	changes = func(e edge) bool {
		isNew := !seen[e.rest]
		seen[e.rest] = true
		return e.from != e.to || isNew && slices.ContainsFunc(f.relations[e.rest].edges, changes)
	}
	return !slices.ContainsFunc(f.relations[r].edges, changes)
}
