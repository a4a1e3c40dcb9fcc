package mdd

import "slices"

// Links tells which relations lead from one set into another. That is much less work than their images.
type Links struct {
	forest *Forest
	// pairs has, for each level, the nodes of the two sets that one path from the top leads to.
	pairs [][][2]Set
	apart []cache // by level: the nodes and relations that are known not to link
}

// Links prepares to ask about the relations between two sets.
func (f *Forest) Links(from, to Set) *Links {
	l := &Links{f, make([][][2]Set, len(f.levels)+1), make([]cache, len(f.levels))}
	if from != Empty && to != Empty {
		l.pairs[0] = [][2]Set{{from, to}}
	}
	for k := range f.levels {
		seen := map[[2]Set]bool{}
		for _, pair := range l.pairs[k] {
			f.spend(nodeWork + 2*f.levels[k].size)
			for i, left := range f.children(k, pair[0]) {
				if next := [2]Set{left, f.children(k, pair[1])[i]}; min(next[0], next[1]) != Empty && !seen[next] {
					seen[next], l.pairs[k+1] = true, append(l.pairs[k+1], next)
				}
			}
		}
	}
	return l
}

// By reports whether a relation leads from a state of the first set to one of the second.
func (l *Links) By(r Relation) bool {
	k := l.forest.relations[r].level
	return r != None && slices.ContainsFunc(l.pairs[k], func(pair [2]Set) bool { return l.links(k, pair[0], pair[1], r) })
}

func (l *Links) links(k int, from, to Set, r Relation) bool {
	f := l.forest
	if from == Empty || to == Empty || r == Identity && from == to {
		return from != Empty && to != Empty
	}
	key := key{from, to, int32(r)}
	if _, isKnown := l.apart[k].get(key); isKnown || !f.spend(nodeWork+f.levels[k].size/2) {
		return false
	}
	sources, targets := f.children(k, from), f.children(k, to)
	if node := &f.relations[r]; node.level == k {
		for _, e := range node.edges {
			if l.links(k+1, sources[e.from], targets[e.to], e.rest) {
				return true
			}
		}
	} else {
		for i, source := range sources {
			if (i == 0 || source != sources[i-1] || targets[i] != targets[i-1]) && l.links(k+1, source, targets[i], r) {
				return true
			}
		}
	}
	f.remember(&l.apart[k], key, Empty)
	return false
}
