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

	// The need stands for a condition, or for its opposite.
	cond    *adventure.Cond
	negated bool
}

// Cond returns the condition that the need stands for.
func (n *Need) Cond() adventure.Cond {
	if n.negated {
		return n.cond.Negated()
	}
	return *n.cond
}

// IsNamed reports whether the need stands for a defined condition, or for the opposite of one.
func (n *Need) IsNamed() bool { return n.cond != nil && n.cond.Name != "" }

// IsLeaf reports whether the need is for one fact.
func (n *Need) IsLeaf() bool { return n.Amount > 0 }

// Leaves yields the leaves in reading order.
func (n *Need) Leaves() iter.Seq[*Need] {
	return func(yield func(*Need) bool) { n.walk(false, yield) }
}

// Essentials is like [Need.Leaves], but leaves out all that has an alternative.
func (n *Need) Essentials() iter.Seq[*Need] {
	return func(yield func(*Need) bool) { n.walk(true, yield) }
}

func (n *Need) walk(onlyEssentials bool, yield func(*Need) bool) bool {
	if n.IsLeaf() {
		return yield(n)
	}
	if onlyEssentials && n.Least < len(n.Parts) {
		return true
	}
	for i := range n.Parts {
		if !n.Parts[i].walk(onlyEssentials, yield) {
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
func (m *Model) Need(c adventure.Cond) Need { return m.need(&c, true, adventure.NoRoom) }

// need translates a condition or its opposite, for a player who is known to be in a room, or with NoRoom for any.
func (m *Model) need(c *adventure.Cond, wanted bool, at adventure.Room) Need {
	n := Need{cond: c, negated: !wanted}
	switch t := TestOf(*c, wanted); {
	case c.Op == adventure.Not:
		return m.need(&c.Args[0], !wanted, at)
	case c.Op == adventure.Any || c.Op == adventure.All || c.Op == adventure.AtLeast:
		n.Least, n.Parts = leastOf(c, wanted), make([]Need, len(c.Args))
		for i := range c.Args {
			n.Parts[i] = m.need(&c.Args[i], wanted, at)
		}
	case c.Op == adventure.At && at != adventure.NoRoom:
		if (c.Place == at) != wanted {
			n.Least = 1 // of no parts
		}
	case c.Op == adventure.At && wanted:
		n.Fact, n.Amount = m.Fact(At(c.Place)), 1
	case c.Op == adventure.IsSet && wanted:
		n.Fact, n.Amount = m.Fact(IsSet(c.Flag)), 1
	case c.Op == adventure.IsSet:
		n.Fact, n.Amount = m.Fact(IsSet(c.Flag).Not()), 1
	case t.IsHeld():
		n.Fact, n.Amount = m.Fact(Held(c.Item, 1)), c.N
	case c.Op == adventure.Has && (wanted || c.Place != adventure.Here):
		n.Fact, n.Amount = m.Fact(t), 1
	}
	return n // for a kind of test that the model does not follow, it is always met
}

// leastOf returns how many parts of a condition must come out as wanted, for the whole to do so.
func leastOf(c *adventure.Cond, wanted bool) int {
	least := c.N
	switch c.Op {
	case adventure.Any:
		least = 1
	case adventure.All:
		least = len(c.Args)
	}
	if !wanted {
		return len(c.Args) - least + 1
	}
	return least
}
