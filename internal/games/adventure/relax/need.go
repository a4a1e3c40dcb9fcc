package relax

import (
	"iter"

	"github.com/latch/latch/engine/adventure"
)

// A Need is a condition in terms of facts. A leaf asks for an amount of one fact, and any other for Least of its Parts.
// The zero Need is always met.
type Need struct {
	Least int
	Parts []Need

	Fact, Amount int // Amount is 0 unless this is a leaf

	// Name is that of the defined condition that this stands for, or with Negated for its opposite.
	Name    string
	Negated bool
}

// IsLeaf reports whether the need is for one fact.
func (n *Need) IsLeaf() bool { return n.Amount > 0 }

// Leaves yields the leaves in reading order.
func (n *Need) Leaves() iter.Seq[*Need] {
	return func(yield func(*Need) bool) { n.walk(yield) }
}

func (n *Need) walk(yield func(*Need) bool) bool {
	if n.IsLeaf() {
		return yield(n)
	}
	for i := range n.Parts {
		if !n.Parts[i].walk(yield) {
			return false
		}
	}
	return true
}

// Test returns what a leaf asks for.
func (m *Model) Test(leaf *Need) Test {
	t := m.Facts[leaf.Fact].Test
	if t.IsHeld() {
		t.N = leaf.Amount
	}
	return t
}

// Need returns a condition in terms of facts. See [New] for the conditions that it can be given.
func (m *Model) Need(c adventure.Cond) Need { return m.need(&c, true) }

func (m *Model) need(c *adventure.Cond, wanted bool) Need {
	switch c.Op {
	case adventure.Not:
		return m.need(&c.Args[0], !wanted)
	case adventure.Any, adventure.All, adventure.AtLeast:
		return m.needSome(c, wanted)
	case adventure.IsSet:
		return Need{Fact: m.Fact(TestOf(*c, wanted)), Amount: 1}
	case adventure.At:
		if wanted {
			return Need{Fact: m.Fact(At(c.Place)), Amount: 1}
		}
	case adventure.Has:
		if t := TestOf(*c, wanted); t.IsHeld() {
			return Need{Fact: m.Fact(t), Amount: t.N}
		} else if wanted || c.Place != adventure.Here {
			return Need{Fact: m.Fact(t), Amount: 1}
		}
	}
	return Need{} // the model does not follow this kind of test, so it must take it to be possible
}

func (m *Model) needSome(c *adventure.Cond, wanted bool) Need {
	n := Need{Least: c.N, Name: c.Name, Negated: !wanted, Parts: make([]Need, len(c.Args))}
	switch c.Op {
	case adventure.Any:
		n.Least = 1
	case adventure.All:
		n.Least = len(c.Args)
	}
	if !wanted {
		n.Least = len(c.Args) - n.Least + 1
	}
	for i := range c.Args {
		n.Parts[i] = m.need(&c.Args[i], wanted)
	}
	return n
}
