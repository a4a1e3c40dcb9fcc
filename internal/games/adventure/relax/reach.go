package relax

import (
	"cmp"
	"maps"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/solver/budget"
)

// Assumptions change what can be reached. The zero Assumptions change nothing.
type Assumptions struct {
	// Granted has facts that are taken to hold from the start, in any amount.
	Granted map[int]bool
	// Barred has steps that are taken never to happen, and Withheld has facts that no step adds to.
	Barred, Withheld map[int]bool
}

// A Reach is all that can happen in a model.
type Reach struct {
	*Model
	Assumptions
	// Have has the greatest amount of each fact.
	Have []int
	// Order has the steps that can happen, each after those that it depends on, and Done marks them.
	Order []int
	Done  []bool
}

// Reach takes every step that can be taken.
func (m *Model) Reach(a Assumptions) *Reach {
	r := &Reach{Model: m, Assumptions: a, Have: make([]int, len(m.Facts)), Done: make([]bool, len(m.Steps))}
	for i, fact := range m.Facts {
		r.Have[i] = fact.Start
	}
	for fact := range a.Granted {
		r.Have[fact] = Endless
	}
	try := func(i int) {
		if !r.Done[i] && r.Meets(&m.Steps[i].Need) && !a.Barred[i] {
			r.Done[i], r.Order = true, append(r.Order, i)
		}
	}
	for i := range m.Steps {
		try(i)
	}
	for next := 0; next < len(r.Order); next++ {
		for _, gain := range m.Steps[r.Order[next]].Gains {
			if r.gain(gain) {
				for _, reader := range m.Facts[gain.Fact].Readers {
					try(reader)
				}
			}
		}
	}
	return r
}

// Work returns about what a call of [Model.Reach] costs, in the units of a budget. [New] costs ten times as much.
func (m *Model) Work() int { return 10 * (len(m.Steps) + len(m.Facts)) }

// gain adds to a fact, and reports whether that has changed it.
func (r *Reach) gain(g Gain) bool {
	most := 1
	if fact := &r.Facts[g.Fact]; fact.IsHeld() {
		most = Endless
		if counter := r.level.Items[fact.Item].Counter; counter != nil {
			most = counter.Max
		}
	}
	if r.Have[g.Fact] >= most || r.Withheld[g.Fact] {
		return false
	}
	r.Have[g.Fact] += min(g.Amount, most-r.Have[g.Fact])
	return true
}

// Meets reports whether a need is within reach.
func (r *Reach) Meets(n *Need) bool {
	if n.IsLeaf() {
		return r.Have[n.Fact] >= n.Amount
	}
	lacking := n.Least
	for i := 0; lacking > 0 && lacking <= len(n.Parts)-i; i++ {
		if r.Meets(&n.Parts[i]) {
			lacking--
		}
	}
	return lacking <= 0
}

// Can reports whether being in a room, holding an item or having a flag set is within reach.
func (r *Reach) Can(t Test) bool { return r.Have[r.Fact(t)] >= max(t.N, 1) }

// Blame narrows down why a need is out of reach. It grants all the facts that it can without bringing
// the need within reach, and returns the reach that results. Those that are still lacking there are each to blame.
// Out of budget, more of them are left than need be.
func (r *Reach) Blame(b *budget.Budget, n *Need) *Reach {
	var suspects []int
	for i, fact := range r.Facts {
		if fact.Op != adventure.At && (r.Have[i] == 0 || fact.IsHeld()) {
			suspects = append(suspects, i)
		}
	}
	// What many steps need is cleared last, since it makes for the shortest explanation.
	slices.SortStableFunc(suspects, func(a, b int) int { return cmp.Compare(len(r.Facts[a].Readers), len(r.Facts[b].Readers)) })
	var acquit func(facts []int)
	acquit = func(facts []int) {
		if len(facts) == 0 || !b.Spend(r.Work()+5*len(r.Granted)) {
			return
		}
		a := r.Assumptions
		a.Granted = make(map[int]bool, len(r.Granted)+len(facts))
		maps.Copy(a.Granted, r.Granted)
		for _, fact := range facts {
			a.Granted[fact] = true
		}
		if wider := r.Reach(a); !wider.Meets(n) {
			r = wider
		} else if half := len(facts) / 2; half > 0 {
			acquit(facts[:half])
			acquit(facts[half:])
		}
	}
	acquit(suspects)
	return r
}

// Lacking returns the leaves that keep a need out of reach. Of several that would each be enough for that, it takes the first.
func (r *Reach) Lacking(n *Need) (leaves []*Need) {
	if r.Meets(n) {
		return nil
	} else if n.IsLeaf() {
		return []*Need{n}
	}
	for _, part := range r.Failing(n) {
		leaves = append(leaves, r.Lacking(part)...)
	}
	return leaves
}

// Failing returns as many of the parts that are out of reach as it takes to keep a need out of reach.
func (r *Reach) Failing(n *Need) (parts []*Need) {
	for i := range n.Parts {
		if len(n.Parts)-len(parts) >= n.Least && !r.Meets(&n.Parts[i]) {
			parts = append(parts, &n.Parts[i])
		}
	}
	return parts
}

// Frontier returns the steps that stand between the rooms that are within reach and one that is not:
// every way there begins with one of them. Beyond has the rooms that are out of reach and lead to it, itself first.
func (r *Reach) Frontier(room adventure.Room) (steps []int, beyond []adventure.Room) {
	beyond = []adventure.Room{room}
	isBeyond := map[adventure.Room]bool{room: true}
	for next := 0; next < len(beyond); next++ {
		fact := r.Fact(At(beyond[next]))
		if r.Withheld[fact] {
			continue
		}
		for _, i := range r.Facts[fact].Sources {
			switch from := r.Origin(i); {
			case from == adventure.NoRoom || r.Can(At(from)):
				steps = append(steps, i)
			case !isBeyond[from]:
				isBeyond[from], beyond = true, append(beyond, from)
			}
		}
	}
	return steps, beyond
}

// Origin returns the room in which a step must be taken, even if it is only its condition that says so, or NoRoom.
func (m *Model) Origin(step int) adventure.Room {
	var origin func(n *Need) adventure.Room
	origin = func(n *Need) adventure.Room {
		if n.IsLeaf() && m.Facts[n.Fact].Op == adventure.At {
			return m.Facts[n.Fact].Place
		}
		for i := range n.Parts {
			if room := origin(&n.Parts[i]); room != adventure.NoRoom && n.Least == len(n.Parts) {
				return room
			}
		}
		return adventure.NoRoom
	}
	return origin(&m.Steps[step].Need)
}
