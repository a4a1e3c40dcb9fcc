package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/task"
)

// A model is a level as a flat list of ops. Unlike the engine's rules, an op
// can be done just when its own condition holds: which rule of a command comes
// first, where the player is, and what loses the level are all part of that.
type model struct {
	*task.Task
	Limits
	weight   []int
	heaviest int
	// ceiling has, for a counter that can get so far, the value past which gains are lost or make no difference.
	// For other items it is endless.
	ceiling []int
	// eased says that nothing held does harm, and that the bag has no limit. See [model.ease].
	eased bool

	ops   []*op
	fatal []*op // each loses the level; they are not among ops

	// These index ops. Takes and drops are only in takes and drops.
	rules    [][]*op // by the room where they are done
	anywhere []*op   // those that can be done in any room
	into     [][]*op // walks, by the room that they lead to
	takes    []perRoom
	drops    []perRoom

	// The ops whose conditions test a flag, an item, or what lies in a room.
	flagReaders, itemReaders, roomReaders [][]*op
	// The ops that set or clear a flag, and that give, spend, put, take or drop an item.
	flagWriters, itemWriters [][]*op
	families                 map[int]int // how many ops each has

	// zone has, for each room, the first of those between which the player can always walk at will.
	zone []task.Room
	// district is the same with every door open.
	district []task.Room
	// goals and deadly have the goal and the lose condition in each room.
	// goal and lose have them in a room that they do not name.
	goals, deadly []*task.Formula
	goal, lose    *task.Formula

	confinement
	downstreams map[task.Room]*downstream
}

const (
	nowhere            = task.NoRoom
	noFlag   task.Flag = -1
	noFamily           = -1
)

type opID int32

// An op is one way to carry out a command, or the win itself.
type op struct {
	id      opID
	role    role
	command *adventure.Command
	// from is nowhere if any room will do, and to is nowhere if the player stays.
	from, to task.Room
	when     *task.Formula
	// once, if set, is a flag that the op sets for good, and that bars it. It is not in when.
	// Either only this op's family sets it, or a plain walk does all that the op would once it is set.
	once          task.Flag
	item          task.Item        // taken or dropped
	spends, gives []task.ItemCount // tools aside
	caps          []task.ItemCount // the most that some counters are afterwards
	puts          []task.Stock
	sets, clears  []task.Flag
	growth        int // of the bag's load
	// family is the same for the ops that do the same by one rule, or by the two sides of one toll.
	family int
	// back, if set, makes this a toll after which the player can always walk back. It counts as paid from one side.
	back *op
	// wins says that the goal is sure to hold afterwards.
	wins bool
}

type role int8

const (
	walking role = iota // changes nothing but the room
	acting              // any other use of a rule
	taking
	dropping
	winning // stands for the goal
)

// moves reports whether the search takes the player elsewhere for this op.
func (o *op) moves() bool { return o.to != nowhere && o.back == nil }

func (o *op) isCarrying() bool { return o.role == taking || o.role == dropping }

func (m *model) weigh(items []task.ItemCount) (load int) {
	for _, h := range items {
		load += h.Count * m.weight[h.Item]
	}
	return load
}

// perRoom has the ops that take, or that drop, one item.
type perRoom struct {
	everywhere *op
	rooms      map[task.Room]*op
}

// in returns the op for a room, or nil.
func (p perRoom) in(room task.Room) *op {
	if p.everywhere != nil {
		return p.everywhere
	}
	return p.rooms[room]
}

func (p perRoom) isEmpty() bool { return p.everywhere == nil && len(p.rooms) == 0 }

// index numbers the ops, and fills in the tables that find them.
func (m *model) index() {
	m.indexOps()
	m.zone, m.district = m.components(m.isOpenWalk), m.components(func(o *op) bool { return o.to != nowhere })
	m.findConfinement()
}

func (m *model) indexOps() {
	rooms, items := m.Rooms, len(m.Items)
	m.rules, m.into, m.anywhere = make([][]*op, rooms), make([][]*op, rooms), nil
	m.takes, m.drops = make([]perRoom, items), make([]perRoom, items)
	m.flagReaders, m.itemReaders = make([][]*op, m.Flags), make([][]*op, items)
	m.flagWriters, m.itemWriters = make([][]*op, m.Flags), make([][]*op, items)
	m.roomReaders, m.families = make([][]*op, rooms), map[int]int{}
	m.downstreams = map[task.Room]*downstream{}
	for i, o := range m.ops {
		o.id = opID(i)
		switch {
		case o.role == taking:
			m.takes[o.item].add(o)
		case o.role == dropping:
			m.drops[o.item].add(o)
		case o.from == nowhere:
			m.anywhere = append(m.anywhere, o)
		default:
			m.rules[o.from] = append(m.rules[o.from], o)
		}
		if o.role == walking {
			m.into[o.to] = append(m.into[o.to], o)
		}
		m.indexUses(o)
	}
}

func (m *model) indexUses(o *op) {
	if o.role == acting {
		m.families[o.family]++
	}
	for test := range o.when.Tests() {
		if test.Kind == task.IsSet {
			m.flagReaders[test.Flag] = appendOnce(m.flagReaders[test.Flag], o)
		} else if test.Kind == task.Count {
			m.itemReaders[test.Item] = appendOnce(m.itemReaders[test.Item], o)
		}
		if test.IsLying() {
			m.roomReaders[test.Place] = appendOnce(m.roomReaders[test.Place], o)
		}
	}
	for _, flag := range slices.Concat(o.sets, o.clears) {
		m.flagWriters[flag] = appendOnce(m.flagWriters[flag], o)
	}
	for _, h := range slices.Concat(o.spends, o.gives) {
		m.itemWriters[h.Item] = appendOnce(m.itemWriters[h.Item], o)
	}
	for _, p := range o.puts {
		m.itemWriters[p.Item] = appendOnce(m.itemWriters[p.Item], o)
	}
	if o.isCarrying() {
		m.itemWriters[o.item] = append(m.itemWriters[o.item], o)
	}
}

func (m *model) isCounter(item task.Item) bool { return m.Items[item].IsCounter }

// overflows reports whether a counter may lose a gain that would have been kept later, once some had been spent.
func (m *model) overflows(item task.Item) bool {
	return m.ceiling[item] < task.Unlimited && m.isSpent(item)
}

func (m *model) isSpent(item task.Item) bool {
	return slices.ContainsFunc(m.itemWriters[item], func(o *op) bool { return task.CountIn(o.spends, item) > 0 })
}

func (m *model) isGiven(item task.Item) bool {
	return slices.ContainsFunc(m.itemWriters[item], func(o *op) bool { return task.CountIn(o.gives, item) > 0 })
}

// isEverMade reports whether an op leaves a flag set, or with false clear.
func (m *model) isEverMade(flag task.Flag, set bool) bool {
	return slices.ContainsFunc(m.flagWriters[flag], func(o *op) bool { return slices.Contains(o.sets, flag) == set })
}

func (p *perRoom) add(o *op) {
	if o.from == nowhere {
		p.everywhere = o
		return
	}
	if p.rooms == nil {
		p.rooms = map[task.Room]*op{}
	}
	p.rooms[o.from] = o
}

func appendOnce(ops []*op, o *op) []*op {
	if len(ops) > 0 && ops[len(ops)-1] == o {
		return ops
	}
	return append(ops, o)
}

func (m *model) newRooms() bitset.Set[task.Room] {
	return bitset.New[task.Room](m.Rooms)
}
func (m *model) newFlags() bitset.Set[task.Flag] {
	return bitset.New[task.Flag](m.Flags)
}
func (m *model) newItems() bitset.Set[task.Item] {
	return bitset.New[task.Item](len(m.Items))
}
func (m *model) newOps() bitset.Set[opID] { return bitset.New[opID](len(m.ops)) }

// derive returns a model like this one, with the ops that an edit keeps. The edit gets a copy of each.
func (m *model) derive(edit func(*op) (keep bool)) *model {
	derived := *m
	derived.ops = nil
	copies := map[*op]*op{}
	for _, o := range m.ops {
		edited := *o
		if edit(&edited) {
			copies[o], derived.ops = &edited, append(derived.ops, &edited)
		}
	}
	for _, o := range derived.ops {
		o.back = copies[o.back]
	}
	derived.index()
	return &derived
}

// fits reports whether the bag can hold what an op surely needs in it.
func (m *model) fits(o *op) bool {
	return m.Capacity == task.Unlimited || m.leastLoad(o.when)+max(0, o.growth) <= m.Capacity
}

// leastLoad returns a load without which a formula cannot hold.
func (m *model) leastLoad(f *task.Formula) int {
	if f.Kind != task.Quorum {
		if !f.IsHeld() || f.Negated {
			return 0
		}
		return f.N * m.weight[f.Item]
	}
	// Parts that ask for the same item may share it, so only those that are apart add up.
	var loads []int
	asked, most := map[task.Item]bool{}, 0
	for _, arg := range f.Args {
		load := m.leastLoad(arg)
		most = max(most, load)
		if f.N > 1 && arg.HasTest(func(test *task.Formula) bool { return test.IsHeld() && asked[test.Item] }) {
			load = 0
		}
		for test := range arg.Tests() {
			if load > 0 && test.IsHeld() {
				asked[test.Item] = true
			}
		}
		loads = append(loads, load)
	}
	slices.Sort(loads)
	sum := 0
	for _, load := range loads[:min(f.N, len(loads))] {
		sum += load
	}
	return max(sum, either(f.IsConjunction(), most, 0))
}
