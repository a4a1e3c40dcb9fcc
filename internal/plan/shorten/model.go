package shorten

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// A model is a task prepared for quick play. Each test of a count in a fixed place becomes a derived flag, which a state
// keeps up to date. So almost every test is one bit, and a route can say by a mask which tests it depends on.
type model struct {
	task *task.Task
	// atoms has the test that each flag stands for: first the task's own flags, then the derived ones.
	atoms   []task.Test
	derived map[task.Test]task.Flag
	isRead  []bool        // by flag of the task; the others are left as they are, so that more states are equal
	readers [][]task.Flag // by item: the derived flags that count it
	// achievers has, for each flag, the ops that can clear it and those that can set it.
	achievers [][2][]*op

	ops          map[*task.Operator]*op
	takes, drops []*op // by item
	triggers     []*op
	goal         *op
	alive        *task.Formula // the level is not lost

	exits    [][]edge // by the room that they leave
	anywhere []edge   // those that leave any room
	hasTolls bool     // some edge changes more than the room
}

type opKind int8

const (
	usesRule opKind = iota
	takes
	drops
	ends // it stands for the goal, and is no command
)

// An op is an operator of the model.
type op struct {
	*task.Operator
	kind opKind
	item task.Item // taken or dropped
	// when is the precondition, but for a take's fitting and finding its item.
	when  *task.Formula
	reads []task.Item // the items that it may need held
}

func (o *op) moves() bool { return o.To != task.NoRoom }

// An edge is an op that moves the player, as a part of a walk.
type edge struct {
	*op
	To task.Room // the op's, kept at hand for the router
	// open says that it can be taken without losing, and quiet that it would also change nothing but the room.
	open, quiet *task.Formula
}

func newModel(t *task.Task) *model {
	m := &model{
		task: t, derived: map[task.Test]task.Flag{}, isRead: make([]bool, t.Flags), readers: make([][]task.Flag, len(t.Items)),
		ops: map[*task.Operator]*op{}, exits: make([][]edge, t.Rooms),
	}
	for flag := range task.Flag(t.Flags) {
		m.atoms = append(m.atoms, task.FlagIs(flag, true).Test)
	}
	m.alive = m.compile(t.Lose.Not())
	m.goal = m.newOp(&task.Operator{Rooms: t.Goal.Rooms(), Delta: task.Delta{To: task.NoRoom}}, ends, t.Goal)
	m.takes = slices.Repeat([]*op{{Operator: m.goal.Operator, when: task.Never}}, len(t.Items)) // for what cannot be carried
	m.drops = slices.Clone(m.takes)
	for _, o := range t.Operators {
		switch {
		case !o.IsCarrying():
			m.newOp(o, usesRule, o.Precondition(o.From))
		case o == t.Takes[o.Item()]:
			m.takes[o.Item()] = m.newOp(o, takes, o.Guard)
		default:
			m.drops[o.Item()] = m.newOp(o, drops, o.Own())
		}
	}
	for _, o := range t.Triggers {
		m.triggers = append(m.triggers, m.newOp(o, usesRule, o.Precondition(task.NoRoom)))
	}
	m.addEdges()
	m.achievers = make([][2][]*op, len(m.atoms))
	for _, o := range t.Operators {
		m.addAchiever(m.ops[o])
	}
	return m
}

// compile puts derived flags in the place of a formula's tests of counts, but for those of what lies here.
func (m *model) compile(f *task.Formula) *task.Formula {
	return f.Rewrite(func(test *task.Formula) *task.Formula {
		if test.Kind == task.IsSet {
			m.isRead[test.Flag] = true
		} else if test.Kind != task.At && test.Place != task.Here {
			return task.FlagIs(m.derive(task.Test{Var: test.Var, N: test.N}), !test.Negated)
		}
		return test
	})
}

func (m *model) derive(atom task.Test) task.Flag {
	if atom.Kind == task.Load {
		atom.Place = task.Inventory
	}
	flag, isKnown := m.derived[atom]
	if isKnown {
		return flag
	}
	flag = task.Flag(len(m.atoms))
	m.derived[atom], m.atoms = flag, append(m.atoms, atom)
	for item := range task.Item(len(m.readers)) {
		if isTotal(atom) || atom.Item == item {
			m.readers[item] = append(m.readers[item], flag)
		}
	}
	return flag
}

// isTotal reports whether an atom counts items of every kind.
func isTotal(atom task.Test) bool { return atom.Kind == task.Size || atom.Kind == task.Load }

func (m *model) newOp(operator *task.Operator, kind opKind, when *task.Formula) *op {
	o := &op{Operator: operator, kind: kind, when: m.compile(when)}
	if kind == takes || kind == drops {
		o.item = o.Item()
	}
	for test := range o.when.Tests() {
		o.reads = m.addHeld(o.reads, test)
	}
	m.ops[operator] = o
	return o
}

// addHeld adds to a list the item that a test wants held, if it is such a test.
func (m *model) addHeld(items []task.Item, test *task.Formula) []task.Item {
	if a := m.atoms[test.Flag]; test.Kind == task.IsSet && !test.Negated && a.IsHeld() && !slices.Contains(items, a.Item) {
		return append(items, a.Item)
	}
	return items
}

func (m *model) addEdges() {
	aliveIn := make([]*task.Formula, m.task.Rooms)
	for _, rule := range m.task.Rules {
		o := m.ops[rule]
		if !o.moves() || o.when == task.Never {
			continue
		}
		if aliveIn[o.To] == nil {
			aliveIn[o.To] = m.compile(m.task.Lose.Not().In(o.To))
		}
		open, isIdle := task.And(o.when, aliveIn[o.To]), m.changesNothing(o)
		e := edge{o, o.To, open, task.And(open, isIdle)}
		m.hasTolls = m.hasTolls || isIdle != task.Always
		if o.Rooms == nil {
			m.anywhere = append(m.anywhere, e)
		}
		for _, from := range o.Rooms {
			m.exits[from] = append(m.exits[from], e)
		}
	}
}

// changesNothing returns the formula that an op would change nothing that any condition reads, but for the player's room.
func (m *model) changesNothing(o *op) *task.Formula {
	var already []*task.Formula
	for _, e := range o.Effects {
		switch {
		case e.Kind == task.At || e.Kind == task.IsSet && !m.isRead[e.Flag]:
		case e.Kind == task.IsSet && e.Op == task.Assign:
			already = append(already, task.FlagIs(e.Flag, e.N > 0))
		default:
			return task.Never
		}
	}
	return task.And(already...)
}

func (m *model) addAchiever(o *op) {
	add := func(flag task.Flag, value bool) {
		if list := &m.achievers[flag][index(value)]; o.when != task.Never {
			*list = append(*list, o)
		}
	}
	for _, e := range o.Effects {
		switch {
		case e.Kind == task.Count:
			for _, flag := range m.readers[e.Item] {
				if a := m.atoms[flag]; a.Var == e.Var || a.IsLying() && e.Place == task.Here {
					add(flag, e.N > 0)
				}
			}
		case e.Kind == task.IsSet && m.isRead[e.Flag]:
			add(e.Flag, e.N > 0)
			if e.Op == task.Toggle {
				add(e.Flag, e.N <= 0)
			}
		}
	}
}

func index(value bool) int {
	if value {
		return 1
	}
	return 0
}
