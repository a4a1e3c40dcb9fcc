package astar

import (
	"math/bits"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
)

// A question is a state to win from, and how to look at its level.
type question struct {
	start   *adventure.State
	without []adventure.Item
	// roaming says that searches will start from any state that start leads to.
	roaming bool
	// exact asks for every command and every drop just as the engine has them.
	exact bool
	// filling says that to fill the bag can be of use, whatever it is filled with.
	filling bool
	thresholds
}

// thresholds are the sizes at which the search changes its method.
type thresholds struct {
	mostRooms    int // that have a bit in a set of rooms
	mostLabels   int // facts other than rooms that can be landmarks
	mostCopies   int // of an item that takes room in the outline's bag
	outlineAfter int // how many nodes it takes for a search to count as hard
	fuel         int // how many worlds the walker may make for one state
}

func thresholdsOf(b *budget.Budget) thresholds {
	return thresholds{b.Threshold(64), b.Threshold(192), b.Threshold(8), b.Threshold(1000), b.Threshold(1 << 14)}
}

// A model is a question made ready to search: what can matter to it, and how each item may be treated.
type model struct {
	question
	level    *adventure.Level
	goal     adventure.Cond
	capacity int
	items    []item
	rooms    []room
	flags    []bool // whether each is read by anything that matters

	commands []*command       // the combines and actions
	rules    []*rule          // all that matter
	triggers []*rule          // those that follow every go
	counters []adventure.Item // those that matter

	weighted bool // not every item weighs 1, so that there is no junk and there are no ghosts
	tight    bool // the bag can be full
	lazy     bool // and drops are put off until it is
	plain    bool // every item that matters is free
	direct   bool // any room is one go away, whatever room the player is in
	numbers  []adventure.Room
	words    int // in a state's bits
}

// An item is what the model knows about one kind of item.
type item struct {
	matters   bool
	forbidden bool
	fleeting  bool // a rule that follows every go spends it, perhaps in the move that gave it
	// free says that holding one never does harm, and that it can always be dropped.
	free bool
	// shown has the rooms in which a condition looks for it, or Here for all.
	shown       []adventure.Room
	spent, made bool
	put         bool // a rule puts one in a room
	weight      int
	counter     bool
	word        int  // of a counter that matters, in a state's bits
	ceiling     int  // of a counter: see [puzzle.Ceiling]
	opens       bool // a go needs it
	uses        int  // by how many rules, guards and goals
	supply      int  // a bound on how many there can ever be
	guard       []heap
	home        uint64 // the room where the only one lies at the start
	ghost       int    // its bit in a state, or 0 if it is never a ghost
}

type room struct {
	kept  bool
	named bool   // a condition or an action refers to it
	bit   uint64 // in a set of rooms, or 0 past the 64th
	ways  []way
}

// A way is a go from one room.
type way struct {
	*command
	to adventure.Room
	// pocket, if not 0, has the rooms that it leads into, from which the only way on is back through this room.
	pocket uint64
}

// A command has its rules in the order in which the engine tries them.
type command struct {
	*adventure.Command
	rules []*rule
}

type rule struct {
	*adventure.Rule
	needs         []heap // what must be held, whichever way its conditions are met
	spends, gives []heap // tools aside
	growth        int    // of the weight that is held
	bare          bool   // it does nothing but move the player
	matters       bool
	eager         bool // once it is sure to be used, it is best used at once
}

type heap struct {
	item  adventure.Item
	count int
}

func countIn(heaps []heap, item adventure.Item) int {
	for _, h := range heaps {
		if h.item == item {
			return h.count
		}
	}
	return 0
}

// atLeast raises an item's count in a list to n.
func atLeast(heaps []heap, item adventure.Item, n int) []heap {
	if i := slices.IndexFunc(heaps, func(h heap) bool { return h.item == item }); i >= 0 {
		heaps[i].count = max(heaps[i].count, n)
	} else if n > 0 {
		heaps = append(heaps, heap{item, n})
	}
	return heaps
}

func tally(items []adventure.Item) (heaps []heap) {
	for _, item := range items {
		heaps = atLeast(heaps, item, countIn(heaps, item)+1)
	}
	return heaps
}

// required adds what a condition, or with wanted false its opposite, cannot hold without.
func required(needs []heap, c adventure.Cond, wanted bool) []heap {
	switch {
	case c.Op == adventure.Has && c.Place == adventure.Inventory && wanted:
		return atLeast(needs, c.Item, c.N)
	case c.Op == adventure.Not:
		return required(needs, c.Args[0], !wanted)
	case isConjunction(c, wanted):
		for _, arg := range c.Args {
			needs = required(needs, arg, wanted)
		}
	}
	return needs
}

func isConjunction(c adventure.Cond, wanted bool) bool {
	quorum, isJoint := puzzle.Quorum(c, wanted)
	return isJoint && quorum == len(c.Args)
}

func allOf(checks []adventure.Check) adventure.Cond {
	all := adventure.Cond{Op: adventure.All}
	for _, check := range checks {
		all.Args = append(all.Args, check.Cond)
	}
	return all
}

func (m *model) newRule(r *adventure.Rule) *rule {
	spends, gives := tally(r.Spends), tally(r.Gives)
	made := &rule{Rule: r, needs: required(tally(r.Price()), allOf(r.If), true)}
	made.growth, made.bare = puzzle.Growth(m.level, r), !puzzle.HasEffect(r)
	for _, h := range spends {
		made.spends = atLeast(made.spends, h.item, h.count-countIn(gives, h.item))
	}
	for _, h := range gives {
		made.gives = atLeast(made.gives, h.item, h.count-countIn(spends, h.item))
	}
	return made
}

func newModel(q question) *model {
	l := q.start.Level()
	m := &model{
		question: q, level: l, goal: l.Goal, capacity: l.Capacity,
		items: make([]item, len(l.Items)), rooms: make([]room, len(l.Rooms)), flags: make([]bool, l.AllFlags),
	}
	for _, item := range q.without {
		m.items[item].forbidden = true
	}
	commands := m.gather()
	supply := puzzle.SupplyOf(q.start)
	for i, ever := range supply.Ever {
		it := &m.items[i]
		it.supply, it.weight, it.counter = ever, l.Weight(adventure.Item(i)), l.Items[i].Counter != nil
		it.guard = required(nil, allOf(l.Items[i].Take), true)
	}
	m.tight = m.capacity < supply.Most
	m.weighted = puzzle.IsWeighted(l)
	m.classify(commands)
	m.narrow(commands)
	m.connect(commands)
	m.lazy = m.tight && len(m.numbers) <= m.mostRooms && !m.exact
	m.layOut()
	for _, r := range m.numbers {
		for item := range q.start.Items(r) {
			if it := &m.items[item]; it.supply == 1 && it.shown == nil {
				it.home = m.rooms[r].bit
			}
		}
	}
	return m
}

// layOut says what a state's bits are for: the flags, then the ghosts, then a word for each counter.
func (m *model) layOut() {
	bits := m.level.AllFlags + 1
	for i := range m.items {
		if it := &m.items[i]; m.lazy && !m.weighted && it.matters && it.free && !it.spent && !it.counter && it.shown == nil {
			it.ghost, bits = bits, bits+1
		}
	}
	m.words = (bits + 63) / 64
	for counter := range puzzle.Counters(m.level) {
		if it := &m.items[counter]; it.matters {
			it.word, it.ceiling = m.words, puzzle.Ceiling(m.level, counter)
			m.words, m.counters = m.words+1, append(m.counters, counter)
		}
	}
}

// gather groups the level's rules by command, and those of a go by the room that they leave as well.
func (m *model) gather() (commands []*command) {
	type key struct {
		*adventure.Command
		from adventure.Room
	}
	known := make(map[key]*command, len(m.level.Rules))
	for _, r := range m.level.Rules {
		c := known[key{r.Command, r.From}]
		if c == nil {
			c = &command{Command: r.Command}
			known[key{r.Command, r.From}], commands = c, append(commands, c)
		}
		c.rules = append(c.rules, m.newRule(r))
	}
	for _, r := range m.level.AfterGo {
		if puzzle.HasEffect(r) {
			m.triggers = append(m.triggers, m.newRule(r))
		}
	}
	return commands
}

// connect numbers the rooms that are kept, and gives each its ways.
func (m *model) connect(commands []*command) {
	for r := range m.rooms {
		if m.rooms[r].kept {
			if len(m.numbers) < m.mostRooms {
				m.rooms[r].bit = 1 << len(m.numbers)
			}
			m.numbers = append(m.numbers, adventure.Room(r))
		}
	}
	var corridor []way
	for _, c := range commands {
		first := c.rules[0]
		if !first.matters {
			continue
		}
		m.rules = append(m.rules, c.rules...)
		switch {
		case c.Verb != adventure.Go:
			m.commands = append(m.commands, c)
		case first.From == adventure.NoRoom:
			corridor = append(corridor, way{command: c, to: c.Room})
		default:
			m.rooms[first.From].ways = append(m.rooms[first.From].ways, way{command: c, to: c.Room})
		}
	}
	for _, r := range m.rules {
		r.eager = m.isEager(r)
		for _, h := range r.needs {
			m.items[h.item].opens = m.items[h.item].opens || r.Command.Verb == adventure.Go
		}
	}
	if len(m.level.Doors) == 0 {
		for r := range m.rooms {
			m.rooms[r].ways = corridor
		}
	} else if m.plain && !m.exact && len(m.numbers) <= m.mostRooms {
		m.findPockets()
	}
}

func (m *model) findPockets() {
	var beside [64]uint64
	var named uint64
	for i, r := range m.numbers {
		for _, w := range m.rooms[r].ways {
			beside[i] |= m.rooms[w.to].bit
			beside[bits.TrailingZeros64(m.rooms[w.to].bit)] |= 1 << i
		}
		if m.rooms[r].named {
			named |= 1 << i
		}
	}
	for _, r := range m.numbers {
		for i := range m.rooms[r].ways {
			w := &m.rooms[r].ways[i]
			var side uint64
			for todo := m.rooms[w.to].bit; todo != 0; todo &^= side | m.rooms[r].bit {
				side |= todo & -todo
				todo |= beside[bits.TrailingZeros64(todo)]
			}
			if side&named == 0 {
				w.pocket = side
			}
		}
	}
}

// isEager reports whether a rule turns the only ones of some items, which are good for nothing else, into at most one.
func (m *model) isEager(r *rule) bool {
	// The product must be able to follow an input wherever that is dropped and taken again.
	simple := func(h heap) bool {
		it := &m.items[h.item]
		return it.free && it.shown == nil && !it.counter && h.count == 1 && len(m.level.Items[h.item].Take) == 0
	}
	single := func(h heap) bool { return simple(h) && m.items[h.item].supply == 1 && m.items[h.item].uses == 1 }
	if m.exact || m.weighted && m.tight || r.Command.Verb != adventure.Combine {
		return false
	}
	return len(r.spends) > 0 && len(r.gives) <= 1 && all(r.gives, simple) && all(r.spends, single)
}

// isToll reports whether a rule does nothing but move the player, and perhaps pay one item.
func (m *model) isToll(r *rule) bool {
	isHidden := func(flag adventure.Flag) bool { return int(flag) >= len(m.level.Flags) }
	return len(r.Spends) <= 1 && all(r.Sets, isHidden) && len(r.Gives)+len(r.Clears)+len(r.Toggles)+len(r.Puts) == 0
}

// beatsDrop reports whether a rule can make more room in the bag than one drop.
func (m *model) beatsDrop(r *rule) bool {
	return m.tight && (r.growth < -1 && !m.weighted || r.growth < 0 && m.weighted && len(r.Spends) > 1)
}

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return !holds(x) })
}
