package shorten

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A model is a level compiled for quick play.
type model struct {
	level   *adventure.Level
	atoms   []atom
	atomIDs map[atom]int32
	// flagAtoms has each flag's atom, or unread. The other lists have the atoms that count one item, and those that count all.
	flagAtoms             []int32
	heldAtoms, lyingAtoms [][]int32
	bagAtoms, roomAtoms   []int32
	// watched has the items that a condition looks for in whatever room the player is in.
	watched []bool

	takes, drops []*op // by item
	byRule       map[*adventure.Rule]*op
	rules        []*op
	afterGo      []*op
	goal         *op
	lose         adventure.Cond
	alive        *formula   // the level is not lost
	aliveIn      []*formula // the same by room, made on demand
	// achievers has, for each atom, the ops that can make it false and those that can make it true.
	achievers [][2][]*op

	exits    [][]edge // by the room that they leave
	anywhere []edge   // those that leave any room
}

const unread = -1

type opKind int8

const (
	usesRule opKind = iota
	takes
	drops
	ends // it stands for the goal, and is no command
)

// An op is one way to carry out a command.
type op struct {
	kind    opKind
	command *adventure.Command
	rule    *adventure.Rule
	item    adventure.Item // taken or dropped
	// when says that the engine would carry out the command in this way, but for a take's fitting and finding its item.
	when  *formula
	rooms []adventure.Room // where it can be done, or nil for anywhere
	// gains has what it adds to the bag and the counters, after what it takes from them.
	gains []heap
	reads []adventure.Item // the items that it may need held
}

type heap struct {
	item  adventure.Item
	count int
}

func (o *op) moves() bool { return o.rule != nil && o.rule.Goes != adventure.NoRoom }

// An edge is an op that moves the player, as a part of a walk.
type edge struct {
	*op
	to adventure.Room
	// open says that it can be taken without losing, and quiet that it would also change nothing but the room.
	open, quiet *formula
}

func newModel(l *adventure.Level, without []adventure.Item) *model {
	m := &model{
		level: l, atomIDs: map[atom]int32{}, byRule: map[*adventure.Rule]*op{}, watched: make([]bool, len(l.Items)),
		aliveIn: make([]*formula, len(l.Rooms)), exits: make([][]edge, len(l.Rooms)),
	}
	m.lose = adventure.Cond{Op: adventure.Any, Args: []adventure.Cond{l.Lose}}
	for _, item := range without {
		m.lose.Args = append(m.lose.Args, holding(item, 1))
	}
	m.alive = m.compile(m.lose, false, adventure.NoRoom)
	m.goal = m.newOp(op{kind: ends}, m.compile(l.Goal, true, adventure.NoRoom))
	for i, design := range l.Items {
		item := adventure.Item(i)
		mayTake := m.compile(conjunction(design.Take), true, adventure.NoRoom)
		mayDrop := allOf(m.compile(conjunction(design.Drop), true, adventure.NoRoom), m.compile(holding(item, 1), true, adventure.NoRoom))
		if design.Counter != nil {
			mayTake, mayDrop = constant(false), constant(false)
		}
		m.takes = append(m.takes, m.newOp(op{kind: takes, item: item, command: l.Take(item)}, mayTake))
		m.drops = append(m.drops, m.newOp(op{kind: drops, item: item, command: l.Drop(item)}, mayDrop))
	}
	m.addRules()
	for _, r := range l.AfterGo {
		m.afterGo = append(m.afterGo, m.ruleOp(r, m.compile(m.possible(r), true, adventure.NoRoom)))
	}
	m.addEdges()
	m.indexAtoms()
	m.indexAchievers()
	return m
}

func holding(item adventure.Item, n int) adventure.Cond {
	return adventure.Cond{Op: adventure.Has, Place: adventure.Inventory, Item: item, N: n}
}

func conjunction(checks []adventure.Check) adventure.Cond {
	all := adventure.Cond{Op: adventure.All}
	for _, check := range checks {
		all.Args = append(all.Args, check.Cond)
	}
	return all
}

func tally(items []adventure.Item) (heaps []heap) {
	for _, item := range slices.Sorted(slices.Values(items)) {
		if len(heaps) == 0 || heaps[len(heaps)-1].item != item {
			heaps = append(heaps, heap{item: item})
		}
		heaps[len(heaps)-1].count++
	}
	return heaps
}

func (m *model) watch(item adventure.Item) {
	for i := range m.watched {
		m.watched[i] = m.watched[i] || item == allItems || item == adventure.Item(i)
	}
}

func (m *model) newOp(o op, when *formula) *op {
	o.when, o.rooms = when, when.rooms()
	var read func(*formula)
	read = func(f *formula) {
		if item, ok := m.heldItem(f); ok {
			o.reads = append(o.reads, item)
		}
		for _, arg := range f.args {
			read(arg)
		}
	}
	read(when)
	return &o
}

// heldItem returns the item that a test wants held, if it is such a test.
func (m *model) heldItem(test *formula) (adventure.Item, bool) {
	if test.kind != isAtom || !test.want {
		return 0, false
	}
	a := m.atoms[test.atom]
	return a.item, a.place == adventure.Inventory && a.item >= 0
}

// possible returns the condition that a rule's checks hold, what it spends is held, and what it gives fits.
func (m *model) possible(r *adventure.Rule) adventure.Cond {
	all, growth := conjunction(r.If), 0
	for _, h := range tally(r.Price()) {
		all.Args = append(all.Args, holding(h.item, h.count))
		growth -= h.count * m.level.Weight(h.item)
	}
	for _, item := range r.Gives {
		growth += m.level.Weight(item)
	}
	if growth > 0 && m.level.Capacity != adventure.Unlimited {
		all.Args = append(all.Args, adventure.Cond{Op: adventure.Weighs, N: m.level.Capacity - growth + 1}.Negated())
	}
	return all
}

// addRules makes an op of each rule. It is used only if none of its command's earlier rules is.
func (m *model) addRules() {
	type key struct {
		command *adventure.Command
		from    adventure.Room
	}
	unclaimed := map[key]*formula{}
	for _, r := range m.level.Rules {
		k, claims := key{r.Command, r.From}, m.possible(r)
		if unclaimed[k] == nil {
			unclaimed[k] = constant(true)
		}
		o := m.ruleOp(r, allOf(m.compile(claims, true, r.From), unclaimed[k]))
		if r.Command.Verb == adventure.Combine {
			claims = conjunction(r.If)
		}
		unclaimed[k] = allOf(m.compile(claims, false, r.From), unclaimed[k])
		m.byRule[r], m.rules = o, append(m.rules, o)
	}
}

func (m *model) ruleOp(r *adventure.Rule, when *formula) *op {
	o := m.newOp(op{kind: usesRule, command: r.Command, rule: r}, when)
	if r.From != adventure.NoRoom {
		o.rooms = []adventure.Room{r.From}
	}
	for _, h := range tally(r.Spends) {
		o.gains = append(o.gains, heap{h.item, -h.count})
	}
	o.gains = append(o.gains, tally(r.Gives)...)
	return o
}

func (m *model) addEdges() {
	for _, o := range m.rules {
		if !o.moves() || o.when.isNever() {
			continue
		}
		e := edge{op: o, to: o.rule.Goes}
		if m.aliveIn[e.to] == nil {
			m.aliveIn[e.to] = m.compile(m.lose, false, e.to)
		}
		e.open = allOf(o.when, m.aliveIn[e.to])
		e.quiet = allOf(e.open, m.changesNothing(o.rule))
		if o.rooms == nil {
			m.anywhere = append(m.anywhere, e)
		}
		for _, from := range o.rooms {
			m.exits[from] = append(m.exits[from], e)
		}
	}
}

// changesNothing returns the formula that a rule would change nothing that any condition reads.
func (m *model) changesNothing(r *adventure.Rule) *formula {
	if len(r.Spends)+len(r.Gives)+len(r.Puts) > 0 {
		return constant(false)
	}
	var already []*formula
	for _, flag := range slices.Concat(r.Sets, r.Clears, r.Toggles) {
		a := atom{place: adventure.NoRoom, flag: flag}
		if _, isRead := m.atomIDs[a]; !isRead {
			continue
		}
		if slices.Contains(r.Toggles, flag) {
			return constant(false)
		}
		already = append(already, m.test(a, !slices.Contains(r.Clears, flag)))
	}
	return allOf(already...)
}

func (m *model) indexAtoms() {
	m.flagAtoms = slices.Repeat([]int32{unread}, m.level.AllFlags)
	m.heldAtoms, m.lyingAtoms = make([][]int32, len(m.level.Items)), make([][]int32, len(m.level.Items))
	for i, a := range m.atoms {
		switch id := int32(i); {
		case a.place == adventure.NoRoom:
			m.flagAtoms[a.flag] = id
		case a.place == adventure.Inventory && a.item < 0:
			m.bagAtoms = append(m.bagAtoms, id)
		case a.place == adventure.Inventory:
			m.heldAtoms[a.item] = append(m.heldAtoms[a.item], id)
		case a.item < 0:
			m.roomAtoms = append(m.roomAtoms, id)
		default:
			m.lyingAtoms[a.item] = append(m.lyingAtoms[a.item], id)
		}
	}
}

func (m *model) indexAchievers() {
	m.achievers = make([][2][]*op, len(m.atoms))
	add := func(o *op, want bool, atoms ...int32) {
		for _, id := range atoms {
			if id != unread && !o.when.isNever() {
				list := &m.achievers[id][index(want)]
				*list = append(*list, o)
			}
		}
	}
	for item := range m.level.Items {
		for _, o := range []*op{m.takes[item], m.drops[item]} {
			add(o, o.kind == takes, m.heldAtoms[item]...)
			add(o, o.kind == drops, m.lyingAtoms[item]...)
		}
	}
	for _, o := range m.rules {
		for _, h := range o.gains {
			if net := o.net(h.item); net != 0 {
				add(o, net > 0, m.heldAtoms[h.item]...)
			}
		}
		for _, flag := range slices.Concat(o.rule.Sets, o.rule.Toggles) {
			add(o, true, m.flagAtoms[flag])
		}
		for _, flag := range slices.Concat(o.rule.Clears, o.rule.Toggles) {
			add(o, false, m.flagAtoms[flag])
		}
		for _, put := range o.rule.Puts {
			for _, id := range m.lyingAtoms[put.Item] {
				if m.atoms[id].place == put.Room {
					add(o, true, id)
				}
			}
		}
	}
}

// net returns how many more of an item the player holds after an op.
func (o *op) net(item adventure.Item) (n int) {
	switch {
	case o.kind == takes && o.item == item:
		return 1
	case o.kind == drops && o.item == item:
		return -1
	}
	for _, h := range o.gains {
		if h.item == item {
			n += h.count
		}
	}
	return n
}

func index(value bool) int {
	if value {
		return 1
	}
	return 0
}
