package mdd

import "slices"

// Image returns the states of one set that a relation leads to from another. With a guard, that selects states.
func (f *Forest) Image(from, within Set, r Relation) Set { return f.image(0, from, within, r) }

func (f *Forest) image(k int, from, within Set, r Relation) Set {
	if from == Empty || within == Empty || r == None {
		return Empty
	} else if r == Identity {
		return f.combine(and, k, from, within)
	}
	l, key := &f.levels[k], key{from, within, int32(r)}
	if result, ok := l.images.get(key); ok || !f.spend(nodeWork+l.size) {
		return f.unlessStopped(result)
	}
	children, sources, bounds := f.draft(k), f.children(k, from), f.children(k, within)
	if node := &f.relations[r]; node.level == k {
		for _, e := range node.edges {
			f.addImage(k, sources[e.from], e, children, bounds)
		}
	} else {
		for i, source := range sources {
			if i > 0 && source == sources[i-1] && bounds[i] == bounds[i-1] { // most rooms have the same child
				children[i] = children[i-1]
			} else if source != Empty {
				children[i] = f.image(k+1, source, bounds[i], r)
			}
		}
	}
	return f.remember(&l.images, key, f.node(k, children))
}

// addImage adds to the children of a draft what an edge leads to from a source.
func (f *Forest) addImage(k int, source Set, e edge, children, bounds []Set) {
	if before := children[e.to]; source != Empty && before != bounds[e.to] {
		children[e.to] = f.combine(or, k+1, before, f.image(k+1, source, bounds[e.to], e.rest))
	}
}

// Step returns the states of one set that any of some relations leads to from another, where that is a change.
func (f *Forest) Step(from, within Set, relations []Relation) Set {
	return f.step(0, from, within, f.context(0, slices.Clone(relations)))
}

func (f *Forest) step(k int, from, within Set, id contextID) Set {
	if from == Empty || within == Empty || id == 0 {
		return Empty
	}
	l, key := &f.levels[k], key{from, within, -int32(id)}
	if result, ok := l.closures.get(key); ok || !f.spend(nodeWork+l.size) {
		return f.unlessStopped(result)
	}
	children, bounds := f.draft(k), f.children(k, within)
	for i, source := range f.children(k, from) {
		if source != Empty {
			children[i] = f.combine(or, k+1, children[i], f.step(k+1, source, bounds[i], f.below(id, i)))
			for _, e := range f.contexts[id].moves[i] {
				f.addImage(k, source, e, children, bounds)
			}
		}
	}
	return f.remember(&l.closures, key, f.node(k, children))
}
