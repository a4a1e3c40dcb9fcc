package astar

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// classify finds the items that are free, and the rooms and flags that conditions refer to.
func (m *model) classify(commands []*command) {
	c := classifier{model: m}
	for i := range m.items {
		m.items[i].free = len(m.level.Items[i].Drop) == 0 || !m.tight
	}
	c.read(m.goal, true, true)
	for test := range m.level.Lose.Tests() {
		c.both(test)
	}
	for _, it := range m.level.Items {
		c.read(allOf(it.Take), true, true)
		c.read(allOf(it.Drop), true, false)
	}
	m.direct = len(m.level.Doors) == 0 && len(m.triggers) == 0
	for _, r := range m.triggers {
		c.preempts(r)
		c.everywhere = true
		for _, h := range r.gives {
			m.items[h.item].free = false
		}
		for _, h := range r.spends {
			m.items[h.item].fleeting = true
		}
	}
	for _, cmd := range commands {
		for i, r := range cmd.rules {
			cond := allOf(r.If)
			c.read(cond, true, true)
			c.nameRooms(r)
			for test := range cond.Tests() {
				m.direct = m.direct && (cmd.Verb != adventure.Go || test.Op != adventure.At && test.Place != adventure.Here)
			}
			if i < len(cmd.rules)-1 && cmd.Verb != adventure.Go {
				c.preempts(r)
			}
		}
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
	if r.Goes == adventure.NoRoom || r.Command.Verb == adventure.Go && c.isToll(r) {
		return
	}
	c.rooms[r.Goes].named = true
	if r.From != adventure.NoRoom {
		c.rooms[r.From].named = true
	}
}

// read notes how a condition depends on the state. It is sure if the whole
// cannot come out as wanted unless this part does.
func (c *classifier) read(cond adventure.Cond, wanted, sure bool) {
	switch cond.Op {
	case adventure.Any, adventure.All, adventure.AtLeast, adventure.Not:
		for _, arg := range cond.Args {
			c.read(arg, wanted != (cond.Op == adventure.Not), sure && (cond.Op == adventure.Not || isConjunction(cond, wanted)))
		}
	case adventure.At:
		c.rooms[cond.Place].named = true
		c.everywhere = c.everywhere || !wanted
	case adventure.Holds, adventure.Weighs:
		c.counts, c.everywhere = true, true
	case adventure.Has:
		it := &c.items[cond.Item]
		it.free = it.free && wanted && (sure || !c.tight || it.counter || cond.Place != adventure.Inventory)
		if cond.Place != adventure.Inventory && !slices.Contains(it.shown, cond.Place) {
			it.shown = append(it.shown, cond.Place)
		}
		if cond.Place >= 0 {
			c.rooms[cond.Place].named = true
		}
		c.everywhere = c.everywhere || cond.Place == adventure.Here
	}
}

func (c *classifier) both(test adventure.Cond) {
	c.read(test, true, false)
	c.read(test, false, false)
}

// preempts notes a rule whose failing can be of use: one that is tried before another, or that follows every go.
func (c *classifier) preempts(r *rule) {
	for test := range allOf(r.If).Tests() {
		c.both(test)
	}
	for _, item := range r.Spends {
		c.items[item].free = false
	}
	c.counts = c.counts || r.Command.Verb == adventure.Act && r.growth > 0 && c.tight
}

// narrow marks the rooms, rules, items and flags that can matter, working back from the goal.
func (m *model) narrow(commands []*command) {
	n := narrower{model: m, byItem: make([][]*command, len(m.items)), byFlag: make([][]*command, len(m.flags))}
	for _, c := range commands {
		for _, r := range c.rules {
			for _, h := range r.gives {
				n.byItem[h.item] = append(n.byItem[h.item], c)
			}
			for _, h := range r.spends {
				if !m.items[h.item].free {
					n.byItem[h.item] = append(n.byItem[h.item], c)
				}
			}
			for _, put := range r.Puts {
				n.byItem[put.Item] = append(n.byItem[put.Item], c)
			}
			for _, flag := range slices.Concat(r.Sets, r.Clears, r.Toggles) {
				n.byFlag[flag] = append(n.byFlag[flag], c)
			}
		}
	}
	m.plain = true
	for i := range m.items {
		// What is held when a search starts, or is made, may have to be dropped, though nothing asks for it.
		// That is junk, unless it is for a shortest trap or its weight must be known.
		inTheWay := m.tight && (len(n.byItem[i]) > 0 || m.roaming || m.start.Count(adventure.Inventory, adventure.Item(i)) > 0)
		if it := &m.items[i]; it.supply > 0 && (!it.free || (m.exact || m.weighted) && inTheWay || m.filling) {
			m.plain = m.plain && it.free
			n.item(adventure.Item(i))
		}
	}
	n.cond(m.goal)
	n.cond(m.level.Lose)
	for _, r := range m.triggers {
		n.rule(r, 1)
	}
	isOfUse := func(r *rule) bool { return m.exact || r.Goes != adventure.NoRoom || m.beatsDrop(r) }
	for _, c := range commands {
		if c.Verb != adventure.Go && slices.ContainsFunc(c.rules, isOfUse) {
			n.command(c)
		}
	}
	// A room that comes to matter brings in the keys to it, and they the rooms where they lie.
	for round := 0; n.keepRooms(round > 100); round++ {
		for _, c := range commands {
			if from := c.rules[0].From; c.Verb == adventure.Go && m.rooms[c.Room].kept && (from == adventure.NoRoom || m.rooms[from].kept) {
				n.command(c)
			}
		}
	}
}

type narrower struct {
	*model
	byItem, byFlag [][]*command // the commands that matter if it does
	kept           int
}

func (n *narrower) command(c *command) {
	if c.rules[0].matters || c.Verb == adventure.Go && !n.rooms[c.Room].kept {
		return
	}
	for _, r := range c.rules {
		r.matters = true
	}
	for _, r := range c.rules {
		n.rule(r, len(c.rules))
	}
}

// rule marks what a rule reads, and notes what it does to items. It is one of some rivals.
func (n *narrower) rule(r *rule, rivals int) {
	n.cond(allOf(r.If))
	for _, h := range tally(r.Spends) {
		n.items[h.item].uses += rivals
		n.item(h.item)
	}
	for _, h := range r.spends {
		n.items[h.item].spent = true
	}
	for _, h := range r.gives {
		n.items[h.item].made = true
	}
	for _, put := range r.Puts {
		n.items[put.Item].made, n.items[put.Item].put = true, true
	}
}

func (n *narrower) item(item adventure.Item) {
	if n.items[item].matters {
		return
	}
	n.items[item].matters = true
	n.cond(allOf(n.level.Items[item].Take))
	n.cond(allOf(n.level.Items[item].Drop))
	for _, c := range n.byItem[item] {
		n.command(c)
	}
}

func (n *narrower) cond(cond adventure.Cond) {
	for test := range cond.Tests() {
		if test.Op == adventure.Has {
			n.items[test.Item].uses++
			n.item(test.Item)
		} else if test.Op == adventure.IsSet && !n.flags[test.Flag] {
			n.flags[test.Flag] = true
			for _, c := range n.byFlag[test.Flag] {
				n.command(c)
			}
		}
	}
}

// keepRooms keeps every room but the dead ends with nothing in them that matters, and reports whether that is more than before.
func (n *narrower) keepRooms(every bool) bool {
	beside := make([][]adventure.Room, len(n.rooms))
	for _, d := range n.level.Doors {
		if d.From != d.To && !slices.Contains(beside[d.From], d.To) {
			beside[d.From], beside[d.To] = append(beside[d.From], d.To), append(beside[d.To], d.From)
		}
	}
	every = every || n.roaming || n.exact || !n.plain || len(n.level.Doors) == 0
	degree, kept := make([]int, len(n.rooms)), len(n.rooms)
	for r := range n.rooms {
		degree[r], n.rooms[r].kept = len(beside[r]), true
	}
	var peel func(adventure.Room)
	peel = func(r adventure.Room) {
		if every || !n.rooms[r].kept || degree[r] > 1 || n.rooms[r].named || r == n.start.At() {
			return
		}
		for item := range n.start.Items(r) {
			if n.items[item].matters {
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
		peel(adventure.Room(r))
	}
	more := kept > n.kept
	n.kept = kept
	return more
}
