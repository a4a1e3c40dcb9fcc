package fungorium

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/latch/latch/internal/base/prose"
)

func (c Split) do(p *play) {
	if t := p.tecton(c.Tecton); t != nil {
		p.split(t)
	}
}

// split tears a tecton's threads, and deals its neighbours, spores and insects
// out between it and a new tecton. The body stays.
func (p *play) split(old *Tecton) {
	if !p.roomFor(len(p.tectons)+1, maxThings, "tecton") {
		return
	}
	p.effort += len(old.Neighbours) + len(old.Spores) + len(old.insects)
	half := &Tecton{Name: childName(old.Name, &old.childCount, p.tectonIDs), Kind: old.Kind, fresh: old.fresh}
	p.addTecton(half)

	old.Neighbours, half.Neighbours = deal(old.Neighbours)
	for _, id := range half.Neighbours {
		other := p.tectons[id]
		at, _ := slices.BinarySearch(other.Neighbours, old.ID)
		other.Neighbours = append(slices.Delete(other.Neighbours, at, at+1), half.ID)
		p.journal.remove(old.fact(FactNeighbours), other.Name)
		p.journal.remove(other.fact(FactNeighbours), old.Name)
		p.journal.add(other.fact(FactNeighbours), half.Name)
	}
	old.Spores, half.Spores = deal(old.Spores)
	for _, spore := range half.Spores {
		p.journal.remove(old.fact(FactSpores), spore.String())
	}
	_, carried := deal(slices.SortedFunc(maps.Keys(old.insects), func(a, b *Insect) int { return a.serial - b.serial }))
	for _, i := range carried {
		p.carry(i, half)
	}
	p.tell(func() string { return fmt.Sprintf("%s splits, and %s takes %s", old, half, p.share(half, carried)) })
	link(old, half)
	p.journal.add(old.fact(FactNeighbours), half.Name)

	for _, t := range old.threads {
		p.tell(func() string { return p.title(t) + " is torn by the split" })
	}
	p.removeThreads(slices.Clone(old.threads))
}

// deal returns the first, third, fifth and so on of a list, and the others.
func deal[T any](all []T) (odd, even []T) {
	for i, v := range all {
		if i%2 == 0 {
			odd = append(odd, v)
		} else {
			even = append(even, v)
		}
	}
	return odd, even
}

// link makes two tectons neighbours, unless they are.
func link(a, b *Tecton) {
	for range 2 {
		if at, found := slices.BinarySearch(a.Neighbours, b.ID); !found {
			a.Neighbours = slices.Insert(a.Neighbours, at, b.ID)
		}
		a, b = b, a
	}
}

// share says what a new tecton was dealt.
func (s *State) share(half *Tecton, insects []*Insect) string {
	var parts []string
	list := func(noun string, names []string) {
		if len(names) > 1 {
			noun += "s"
		}
		if len(names) > 0 {
			parts = append(parts, noun+" "+prose.And(names))
		}
	}
	list("neighbour", labels(half.Neighbours, func(id TectonID) string { return s.tectons[id].String() }))
	list("spore", labels(half.Spores, Spore.String))
	list("insect", labels(insects, (*Insect).String))
	if len(parts) == 0 {
		return "nothing"
	}
	return strings.Join(parts, "; ")
}
