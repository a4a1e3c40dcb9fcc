package astar

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// classify finds the items that are free, and the rooms and flags that conditions refer to.
func (m *model) classify(rules []*rule) {
	c := classifier{model: m}
	for i := range m.items {
		m.items[i].free = m.items[i].drop.pre == task.Always || !m.canFill || m.items[i].counter
	}
	c.read(m.Goal, true)
	c.readBothWays(m.Lose)
	for _, it := range m.items {
		c.read(it.take.pre, true)
		c.read(it.drop.pre, false)
	}
	m.direct = !m.isMap && len(m.triggers) == 0
	for _, r := range m.triggers {
		// That a trigger does not apply can be of use too.
		c.readBothWays(r.pre)
		c.counts = c.counts || r.Growth > 0 && m.canFill
		c.everywhere = true
		for _, count := range r.gives {
			m.items[count.Item].free = false
		}
		for _, count := range r.spends {
			m.items[count.Item].fleeting, m.items[count.Item].free = true, false
		}
	}
	readsRoom := func(test *task.Formula) bool { return test.Kind == task.At || test.Place == task.Here }
	for _, r := range rules {
		c.read(r.pre, true)
		c.nameRooms(r)
		m.direct = m.direct && !(r.isGo() && r.pre.HasTest(readsRoom))
	}
	for i := range m.items {
		m.items[i].free = m.items[i].free && !c.counts
	}
	for r := range m.rooms {
		m.rooms[r].named = m.rooms[r].named || c.everywhere
	}
}

type classifier struct {
	*model
	counts     bool // how many things lie in a place can matter, whatever they are
	everywhere bool // being out of a room can help, and so can being in any other
}

// nameRooms notes the rooms that a rule gives a reason to be in.
func (c *classifier) nameRooms(r *rule) {
	for _, put := range r.Puts {
		c.rooms[put.Room].named = true
	}
	if r.To == task.NoRoom || c.isToll(r) {
		return
	}
	c.rooms[r.To].named = true
	if r.From != task.NoRoom {
		c.rooms[r.From].named = true
	}
}

// read notes how a formula depends on the state. It is sure if the whole cannot hold unless this part does.
func (c *classifier) read(f *task.Formula, sure bool) {
	switch f.Kind {
	case task.Quorum:
		for _, arg := range f.Args {
			c.read(arg, sure && f.IsConjunction())
		}
	case task.IsSet:
	case task.At:
		c.rooms[f.Place].named = true
		c.everywhere = c.everywhere || f.Negated
	case task.Size, task.Load:
		c.counts, c.everywhere = true, true
	case task.Count:
		it := &c.items[f.Item]
		it.free = it.free && !f.Negated && (sure || !c.canFill || it.counter || f.IsLying())
		if f.IsLying() && !slices.Contains(it.sought, f.Place) {
			it.sought = append(it.sought, f.Place)
		}
		if f.Place >= 0 {
			c.rooms[f.Place].named = true
		}
		c.everywhere = c.everywhere || f.Place == task.Here
	default:
		panic("astar: a test of an unknown kind")
	}
}

func (c *classifier) readBothWays(f *task.Formula) {
	c.read(f, false)
	c.read(f.Not(), false)
}

// findRelevant marks the rooms, rules, items and flags that can matter, working back from the goal.
func (m *model) findRelevant(rules []*rule) {
	n := relevance{model: m, byItem: make([][]*rule, len(m.items)), byFlag: make([][]*rule, len(m.flags))}
	for _, r := range rules {
		for _, e := range r.Effects {
			if e.Kind == task.IsSet {
				n.byFlag[e.Flag] = append(n.byFlag[e.Flag], r)
			} else if e.Kind == task.Count && (e.N > 0 || !m.items[e.Item].free) {
				n.byItem[e.Item] = append(n.byItem[e.Item], r)
			}
		}
	}
	n.allFree = true
	for i := range m.items {
		// What is held when a search starts, or is made, may have to be dropped, though nothing asks for it.
		// That is junk, unless it is for a shortest trap or its weight must be known.
		inTheWay := m.canFill && (len(n.byItem[i]) > 0 || m.anyStart || m.Start.Held[i] > 0)
		if it := &m.items[i]; it.supply > 0 && (!it.free || (m.exact || m.weighted) && inTheWay || m.filling) {
			n.allFree = n.allFree && it.free
			n.item(task.Item(i))
		}
	}
	n.formula(m.Goal)
	n.formula(m.Lose)
	for _, r := range m.triggers {
		n.rule(r)
	}
	for _, r := range rules {
		if !r.isGo() && (m.exact || r.To != task.NoRoom || m.beatsDrop(r)) {
			n.rule(r)
		}
	}
	// A room that comes to matter brings in the keys to it, and they the rooms where they lie.
	for round := 0; n.keepRooms(round > 100); round++ {
		for _, r := range rules {
			if r.isGo() && (r.From == task.NoRoom || m.rooms[r.From].kept) {
				n.rule(r)
			}
		}
	}
}

type relevance struct {
	*model
	byItem, byFlag [][]*rule // the rules that matter if it does
	kept           int
}

// rule marks a rule and what it reads, and notes what it does to items.
func (n *relevance) rule(r *rule) {
	if r.relevant || r.isGo() && !n.rooms[r.To].kept {
		return
	}
	r.relevant = true
	n.formula(r.pre)
	for _, c := range r.spends {
		n.items[c.Item].spent = true
		n.item(c.Item)
	}
	for _, c := range r.gives {
		n.items[c.Item].made = true
	}
	for _, put := range r.Puts {
		n.items[put.Item].made, n.items[put.Item].put = true, true
	}
}

func (n *relevance) item(item task.Item) {
	if n.items[item].relevant {
		return
	}
	n.items[item].relevant = true
	n.formula(n.items[item].take.pre)
	n.formula(n.items[item].drop.pre)
	for _, r := range n.byItem[item] {
		n.rule(r)
	}
}

func (n *relevance) formula(f *task.Formula) {
	for test := range f.Tests() {
		if test.Kind == task.Count {
			n.item(test.Item)
		} else if test.Kind == task.IsSet && !n.flags[test.Flag] {
			n.flags[test.Flag] = true
			for _, r := range n.byFlag[test.Flag] {
				n.rule(r)
			}
		}
	}
}

// keepRooms keeps every room but the dead ends with nothing in them that matters, and reports whether that is more than before.
func (n *relevance) keepRooms(every bool) bool {
	beside := make([][]task.Room, len(n.rooms))
	for _, d := range n.Rules {
		if d.From != task.NoRoom && d.From != d.To && !slices.Contains(beside[d.From], d.To) {
			beside[d.From], beside[d.To] = append(beside[d.From], d.To), append(beside[d.To], d.From)
		}
	}
	every = every || n.anyStart || n.exact || !n.allFree || !n.isMap
	degree, kept := make([]int, len(n.rooms)), len(n.rooms)
	for r := range n.rooms {
		degree[r], n.rooms[r].kept = len(beside[r]), true
	}
	var peel func(task.Room)
	peel = func(r task.Room) {
		if every || !n.rooms[r].kept || degree[r] > 1 || n.rooms[r].named || r == n.Start.At {
			return
		}
		for _, stock := range n.Start.In(r) {
			if n.items[stock.Item].relevant {
				return
			}
		}
		n.rooms[r].kept, kept = false, kept-1
		for _, next := range beside[r] {
			degree[next]--
			peel(next)
		}
	}
	for r := range n.rooms {
		peel(task.Room(r))
	}
	more := kept > n.kept
	n.kept = kept
	return more
}
