package astar

import (
	"math/bits"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// A problem is a task that starts in the state of a query, and how to look at it.
type problem struct {
	*task.Task
	limits  Limits
	without []task.Item
	// anyStart says that searches will start from any state that the start leads to.
	anyStart bool
	// exact asks for every command and every drop just as the task has them.
	exact bool
	// filling says that to fill the bag can be of use, whatever it is filled with.
	filling bool
}

// A model is a problem made ready to search: what is relevant to it, and how each item may be treated.
type model struct {
	problem
	items []item
	rooms []room
	flags []bool // whether each is read by anything that matters
	tolls []bool // whether each flag only says that a toll is paid, and only its door asks

	rules    []*rule     // all that matter
	actions  []*rule     // those of them that are not a go
	triggers []*rule     // those that follow every go
	counters []task.Item // those that matter

	allFree  bool // every item that matters is free
	isMap    bool // it has doors, and no corridor
	weighted bool // not every item weighs 1, so that there is no junk and no key is retired
	canFill  bool // the bag can be full
	lazy     bool // and drops are put off until it is
	direct   bool // any room is one go away, whatever room the player is in
	numbers  []task.Room
	words    int // in a state's bits
}

// An item is what the model knows about one kind of item.
type item struct {
	relevant  bool
	forbidden bool
	fleeting  bool // a rule that follows every go spends it, perhaps in the move that gave it
	// free says that holding one never does harm, and that it can always be dropped.
	free bool
	// sought has the rooms in which a condition looks for it, or Here for all.
	sought      []task.Room
	spent, made bool
	put         bool // a rule puts one in a room
	weight      int
	counter     bool
	word        int // of a counter that matters, in a state's bits
	ceiling     int // of a counter: see [props.Ceiling]
	supply      int // a bound on how many there can ever be
	take, drop  *rule
	home        uint64    // the room where the only one lies at the start
	retiredBit  task.Flag // its bit in a state, or 0 if it is never retired
}

type room struct {
	kept  bool
	named bool    // a condition or an action refers to it
	bit   uint64  // in a set of rooms, or 0 past the 64th
	ways  []*rule // the go rules from it
}

// A rule is an operator, with what the search asks about it. Here a take gives its item, and a drop spends it.
type rule struct {
	*task.Operator
	pre           *task.Formula    // its precondition, but for its room and for space in the bag
	needs         []task.ItemCount // what must be held, whichever way that is met
	spends, gives []task.ItemCount
	relevant      bool
	// pocket, if not 0, has the rooms that a door leads into, from which the only way on is back through the room that it leaves.
	pocket uint64
}

func (m *model) newRule(o *task.Operator) *rule {
	own := o.Own()
	parts := []*task.Formula{own}
	for rival := range o.Rivals(task.NoRoom) {
		claim := rival.Own()
		if m.canFill {
			claim = rival.Claim()
		}
		// What both ask for cannot decide between them, and so its items stay free.
		parts = append(parts, claim.Given(own.Conjuncts()).Not())
	}
	return &rule{Operator: o, pre: task.And(parts...), needs: own.Required(), spends: o.Spends, gives: o.Gives}
}

// newCarrying returns the rules that take and drop an item.
func (m *model) newCarrying(item task.Item) (take, drop *rule) {
	one := []task.ItemCount{{Item: item, Count: 1}}
	take, drop = &rule{Operator: m.Takes[item], pre: task.Never, gives: one}, &rule{Operator: m.Drops[item], pre: task.Never, needs: one, spends: one}
	if take.Operator != nil {
		take.pre, take.needs = take.Guard, take.Guard.Required()
	}
	if drop.Operator != nil {
		drop.pre = drop.Guard
	}
	return take, drop
}

func newModel(p problem) *model {
	supply := props.SupplyOf(p.Task)
	m := &model{
		problem: p, items: make([]item, len(p.Items)), rooms: make([]room, p.Rooms), flags: make([]bool, p.Flags),
		isMap: p.Features&task.Doors != 0, weighted: p.Features&task.Weights != 0, canFill: p.Capacity < supply.Most,
	}
	for i, kind := range p.Items {
		it := &m.items[i]
		it.supply, it.weight, it.counter, it.forbidden = supply.Ever[i], kind.Weight, kind.IsCounter, slices.Contains(p.without, task.Item(i))
		it.take, it.drop = m.newCarrying(task.Item(i))
	}
	rules := make([]*rule, len(p.Rules))
	for i, o := range p.Rules {
		rules[i] = m.newRule(o)
	}
	for _, o := range p.Triggers {
		if len(o.Effects) > 0 {
			m.triggers = append(m.triggers, m.newRule(o))
		}
	}
	m.findTolls()
	m.classify(rules)
	m.findRelevant(rules)
	m.connect(rules)
	m.lazy = m.canFill && len(m.numbers) <= m.limits.Rooms && !m.exact
	m.layOut()
	for _, stock := range p.Start.Lying {
		if it := &m.items[stock.Item]; it.supply == 1 && it.sought == nil {
			it.home = m.rooms[stock.Room].bit
		}
	}
	return m
}

// findTolls fills in tolls. A transformed task may ask about such a flag anywhere.
func (m *model) findTolls() {
	m.tolls = make([]bool, m.Flags)
	doors := make([]task.Origin, m.Flags)
	for _, o := range m.Rules {
		for _, flag := range o.Sets {
			m.tolls[flag], doors[flag] = o.From != task.NoRoom && m.IsHidden(flag) && flag < m.Won, o.Origin
		}
	}
	read := func(f *task.Formula, by task.Origin) {
		for test := range f.Tests() {
			if test.Kind == task.IsSet && doors[test.Flag] != by {
				m.tolls[test.Flag] = false
			}
		}
	}
	read(m.Goal, task.Origin{})
	read(m.Lose, task.Origin{})
	for o := range m.All() {
		read(o.Guard, o.Origin)
	}
}

// layOut says what a state's bits are for: the flags, then the retired keys, then a word for each counter.
func (m *model) layOut() {
	bits := task.Flag(m.Flags)
	for i := range m.items {
		if it := &m.items[i]; m.lazy && !m.weighted && it.relevant && it.free && !it.spent && !it.counter && it.sought == nil {
			it.retiredBit, bits = bits, bits+1
		}
	}
	m.words = int(bits+63) / 64
	for counter := range m.Counters() {
		if it := &m.items[counter]; it.relevant {
			it.word, it.ceiling = m.words, props.Ceiling(m.Task, counter)
			m.words, m.counters = m.words+1, append(m.counters, counter)
		}
	}
}

// connect numbers the rooms that are kept, and gives each its ways.
func (m *model) connect(rules []*rule) {
	for r := range m.rooms {
		if m.rooms[r].kept {
			if len(m.numbers) < m.limits.Rooms {
				m.rooms[r].bit = 1 << len(m.numbers)
			}
			m.numbers = append(m.numbers, task.Room(r))
		}
	}
	var corridor []*rule
	m.rules = slices.DeleteFunc(rules, func(r *rule) bool { return !r.relevant })
	for _, r := range m.rules {
		switch {
		case !r.isGo():
			m.actions = append(m.actions, r)
		case r.From == task.NoRoom:
			corridor = append(corridor, r)
		default:
			m.rooms[r.From].ways = append(m.rooms[r.From].ways, r)
		}
	}
	if !m.isMap {
		for r := range m.rooms {
			m.rooms[r].ways = corridor
		}
	} else if m.allFree && !m.exact && len(m.numbers) <= m.limits.Rooms {
		m.findPockets()
	}
}

func (m *model) findPockets() {
	var beside [64]uint64
	var named uint64
	for i, room := range m.numbers {
		for _, door := range m.rooms[room].ways {
			beside[i] |= m.rooms[door.To].bit
			beside[bits.TrailingZeros64(m.rooms[door.To].bit)] |= 1 << i
		}
		if m.rooms[room].named {
			named |= 1 << i
		}
	}
	for _, room := range m.rooms {
		for _, door := range room.ways {
			var side uint64
			for todo := m.rooms[door.To].bit; todo != 0; todo &^= side | room.bit {
				side |= todo & -todo
				todo |= beside[bits.TrailingZeros64(todo)]
			}
			if side&named == 0 {
				door.pocket = side
			}
		}
	}
}

func (r *rule) isGo() bool { return r.Command.Verb == adventure.Go }

// spendsSeveral reports whether a rule uses up more than one thing.
func (r *rule) spendsSeveral() bool {
	return len(r.spends) > 1 || len(r.spends) == 1 && r.spends[0].Count > 1
}

// isToll reports whether a rule is a go that does nothing else, except perhaps to pay one item.
func (m *model) isToll(r *rule) bool {
	return r.isGo() && !r.spendsSeveral() && len(r.Effects) == 1+len(r.spends)+len(r.Sets) && all(r.Sets, func(flag task.Flag) bool { return m.tolls[flag] })
}

// beatsDrop reports whether a rule can make more room in the bag than one drop.
func (m *model) beatsDrop(r *rule) bool {
	return m.canFill && (r.Growth < -1 && !m.weighted || r.Growth < 0 && m.weighted && r.spendsSeveral())
}

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return !holds(x) })
}
