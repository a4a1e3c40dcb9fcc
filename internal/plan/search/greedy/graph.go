package greedy

import (
	"slices"

	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// A graph is a task's delete relaxation as an AND/OR graph: a test that has once passed does so for good.
// It ignores the bag's capacity and the precedence among rivals, and its size is about that of the task.
type graph struct {
	task     *task.Task
	vertices []vertex
	tests    []test
	always   id
	goal     id
	here     [][][]id // by character and item: the tests that it helps to pass by lying where they are
	ranges   [][]bool
	who      task.Character // whose part is being made, or who is played in the state that is explored

	formulas map[*task.Formula]id
	numbers  map[task.Test]int      // of each test in tests
	awaiting map[change][]int       // the tests that a change helps to pass
	rooms    map[change][]task.Room // by a change Here: the rooms in which a test awaits it
}

// An id is the number of a vertex.
type id = int32

// A vertex is reached once enough of its arguments are. For a test, those are the operators that help to pass it.
type vertex struct {
	args, users []id
	need        int32
	room        task.Room      // that it tests the player to be in, or NoRoom
	who         task.Character // who that player is
	operator    *task.Operator
}

type test struct {
	task.Test
	id   id
	step int // the most by which one operator brings its variable nearer
}

// A change is the rise or the fall of a variable.
type change struct {
	task.Var
	falls bool
}

// moving is the change that every move makes.
var moving = change{Var: task.Var{Kind: task.At, Place: task.NoRoom}}

// newGraph returns the graph of a task, which also has a vertex for each of some more formulas.
func newGraph(t *task.Task, more []*task.Formula) *graph {
	g := &graph{
		task: t, ranges: props.Ranges(t), formulas: map[*task.Formula]id{},
		numbers: map[task.Test]int{}, awaiting: map[change][]int{}, rooms: map[change][]task.Room{},
	}
	g.always = g.add(0)
	everybody := task.Character(max(1, len(t.Cast)))
	var goals []*task.Formula
	for g.who = range everybody {
		goals = append(goals, g.owned(task.And(t.Goal, t.Lose.Not())))
	}
	g.goal = g.formula(task.Or(goals...))
	g.each(more)
	operators, survives := make([][]id, everybody), make([]map[task.Room]id, everybody)
	for g.who = range everybody {
		operators[g.who], survives[g.who] = g.addOperators(), g.addRooms()
	}
	for g.who = range everybody {
		for _, v := range operators[g.who] {
			for _, e := range g.vertices[v].operator.Effects {
				if safe, ok := survives[g.who][e.Place]; ok && e.Kind == task.At {
					g.effect(g.add(2, v, safe), e)
				} else {
					g.effect(v, e)
				}
			}
		}
		here := make([][]id, len(t.Items))
		for item := range task.Item(len(t.Items)) {
			for _, v := range []task.Var{task.CountOf(task.Here, item), {Kind: task.Size, Place: task.Here}} {
				for _, i := range g.awaiting[change{Var: g.own(v)}] {
					here[item] = append(here[item], g.tests[i].id)
				}
			}
		}
		g.here = append(g.here, here)
	}
	return g
}

// addOperators adds a vertex for each operator and trigger.
func (g *graph) addOperators() (all []id) {
	t, moved := g.task, g.test(task.Test{Var: moving.Var, N: 1})
	var playing []id
	if len(t.Cast) > 0 {
		playing = []id{g.formula(task.FlagIs(t.Cast[g.who].Playing, true))}
	}
	for _, o := range t.Operators {
		if g.isInRange(o) {
			all = append(all, g.operator(o, playing...))
		}
	}
	for _, o := range t.Triggers {
		cause := moved
		if t.Features&(task.Followers|task.Characters) != 0 {
			cause = g.add(1)
			for _, before := range all {
				if slices.Contains(g.vertices[before].operator.Followers, o) {
					g.link(before, cause)
				}
			}
		}
		all = append(all, g.operator(o, cause))
	}
	return all
}

// addRooms marks the vertices of the rooms. To get to one where one can lose, one must also survive there: it returns those vertices.
func (g *graph) addRooms() (survives map[task.Room]id) {
	survives = map[task.Room]id{}
	deadly, _ := g.task.Lose.NamedRooms()
	for _, room := range deadly {
		survives[room] = g.formula(g.owned(g.task.Lose.Not().In(room)))
	}
	for room := range task.Room(g.task.Rooms) {
		v := g.at(room)
		g.vertices[v].room, g.vertices[v].who = room, g.who
	}
	return survives
}

func (g *graph) add(need int, args ...id) id {
	v := id(len(g.vertices))
	g.vertices = append(g.vertices, vertex{need: int32(need), room: task.NoRoom})
	for _, arg := range args {
		g.link(arg, v)
	}
	return v
}

func (g *graph) link(arg, user id) {
	g.vertices[arg].users, g.vertices[user].args = append(g.vertices[arg].users, user), append(g.vertices[user].args, arg)
}

func (g *graph) formula(f *task.Formula) id {
	if f == task.Always {
		return g.always
	} else if f.Kind != task.Quorum {
		return g.test(f.Test)
	}
	if _, ok := g.formulas[f]; !ok {
		g.formulas[f] = g.add(f.N, g.each(f.Args)...)
	}
	return g.formulas[f]
}

func (g *graph) each(formulas []*task.Formula) (ids []id) {
	for _, f := range formulas {
		ids = append(ids, g.formula(f))
	}
	return ids
}

func (g *graph) at(room task.Room) id { return g.formula(g.owned(task.IsAt(room))) }

func (g *graph) test(t task.Test) id {
	i, ok := g.numbers[t]
	if ok {
		return g.tests[i].id
	}
	i, c := len(g.tests), change{t.Var, t.Negated}
	g.numbers[t], g.tests = i, append(g.tests, test{t, g.add(1), 1})
	if t.Kind == task.Lead {
		for _, c := range []change{{task.CountOf(task.Inventory, t.Item), t.Negated}, {task.CountOf(task.Inventory, t.Other), !t.Negated}} {
			g.awaiting[c] = append(g.awaiting[c], i)
		}
	}
	if anywhere := c; g.task.IsRoom(t.Place) && (t.Kind == task.Count || t.Kind == task.Size) && g.awaiting[c] == nil {
		anywhere.Place = task.Here
		g.rooms[anywhere] = append(g.rooms[anywhere], t.Place)
	}
	g.awaiting[c] = append(g.awaiting[c], i)
	if t.Negated && (t.Kind == task.At || t.Kind == task.Waits || t.Place == task.Here) {
		g.awaiting[moving] = append(g.awaiting[moving], i)
	}
	return g.tests[i].id
}

func (g *graph) operator(o *task.Operator, more ...id) id {
	own := o.Own()
	if len(o.Rooms) == 1 {
		own = task.And(task.IsAt(o.Rooms[0]), own.In(o.Rooms[0]))
	}
	args := slices.Concat(g.each(g.owned(own).Conjuncts()), more, []id{g.always})
	v := g.add(len(args), args...)
	g.vertices[v].operator = o
	return v
}

// effect links a vertex to the tests that one of its effects helps to pass.
func (g *graph) effect(v id, e task.Effect) {
	if e.Op == task.Move || e.Place == task.Anywhere {
		for place := task.Here; int(place) < g.task.Places(); place++ {
			g.effect(v, task.Effect{Op: task.Add, Var: task.CountOf(place, e.Item), N: -1})
		}
	}
	switch e.Op {
	case task.Cut:
		g.supply(v, change{e.Var, true}, maxCost)
	case task.Assign:
		g.supply(v, change{g.own(e.Var), e.N == 0}, 1)
		if e.Kind == task.At || e.Kind == task.Waits {
			g.supply(v, moving, 1)
		}
	case task.Toggle:
		g.supply(v, change{e.Var, false}, 1)
		g.supply(v, change{e.Var, true}, 1)
	case task.Add, task.Move:
		n, falls := max(e.N, -e.N), e.N < 0
		g.supplyPlace(v, change{e.Var, falls}, n)
		if !g.task.Items[e.Item].IsCounter {
			g.supplyPlace(v, change{task.Var{Kind: task.Size, Place: e.Place}, falls}, n)
		}
		if weight := g.task.Items[e.Item].Weight; e.Place == task.Inventory && weight > 0 {
			g.supply(v, change{g.own(task.Var{Kind: task.Load}), falls}, n*weight)
		}
	}
}

// supplyPlace is like supply, and knows that Here is the room that the player is in.
func (g *graph) supplyPlace(v id, c change, step int) {
	g.supply(v, change{g.own(c.Var), c.falls}, step)
	alias := func(place, room task.Room) {
		other := c
		other.Place = place
		if other.Var = g.own(other.Var); g.awaiting[other] != nil {
			g.supply(g.add(2, v, g.at(room)), other, step)
		}
	}
	if g.task.IsRoom(c.Place) {
		alias(task.Here, c.Place)
	}
	for _, room := range g.rooms[c] {
		alias(room, room)
	}
}

func (g *graph) supply(v id, c change, step int) {
	for _, i := range g.awaiting[c] {
		g.link(v, g.tests[i].id)
		g.tests[i].step = max(g.tests[i].step, step)
	}
}
