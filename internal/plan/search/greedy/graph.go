package greedy

import (
	"slices"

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
	here     [][]id // by item: the tests that it helps to pass by lying where the player is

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
	room        task.Room // that it tests the player to be in, or NoRoom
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
		task: t, here: make([][]id, len(t.Items)), formulas: map[*task.Formula]id{},
		numbers: map[task.Test]int{}, awaiting: map[change][]int{}, rooms: map[change][]task.Room{},
	}
	g.always = g.add(0)
	g.goal = g.formula(task.And(t.Goal, t.Lose.Not()))
	g.each(more)
	moved := g.test(task.Test{Var: moving.Var, N: 1})
	var operators []id
	for _, o := range t.Operators {
		operators = append(operators, g.operator(o))
	}
	for _, o := range t.Triggers {
		operators = append(operators, g.operator(o, moved))
	}
	// To get to a room where one can lose, one must also survive there.
	survives := map[task.Room]id{}
	deadly, _ := t.Lose.NamedRooms()
	for _, room := range deadly {
		survives[room] = g.formula(t.Lose.Not().In(room))
	}
	for room := range task.Room(t.Rooms) {
		g.vertices[g.at(room)].room = room
	}
	for _, v := range operators {
		for _, e := range g.vertices[v].operator.Effects {
			if safe, ok := survives[e.Place]; ok && e.Kind == task.At {
				g.effect(g.add(2, v, safe), e)
			} else {
				g.effect(v, e)
			}
		}
	}
	for item := range task.Item(len(t.Items)) {
		for _, v := range []task.Var{task.CountOf(task.Here, item), {Kind: task.Size, Place: task.Here}} {
			for _, i := range g.awaiting[change{Var: v}] {
				g.here[item] = append(g.here[item], g.tests[i].id)
			}
		}
	}
	return g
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

func (g *graph) at(room task.Room) id { return g.formula(task.IsAt(room)) }

func (g *graph) test(t task.Test) id {
	i, ok := g.numbers[t]
	if ok {
		return g.tests[i].id
	}
	i, c := len(g.tests), change{t.Var, t.Negated}
	g.numbers[t], g.tests = i, append(g.tests, test{t, g.add(1), 1})
	if anywhere := c; t.Place >= 0 && (t.Kind == task.Count || t.Kind == task.Size) && g.awaiting[c] == nil {
		anywhere.Place = task.Here
		g.rooms[anywhere] = append(g.rooms[anywhere], t.Place)
	}
	g.awaiting[c] = append(g.awaiting[c], i)
	if t.Negated && (t.Kind == task.At || t.Place == task.Here) {
		g.awaiting[moving] = append(g.awaiting[moving], i)
	}
	return g.tests[i].id
}

func (g *graph) operator(o *task.Operator, more ...id) id {
	own := o.Own()
	if len(o.Rooms) == 1 {
		own = task.And(task.IsAt(o.Rooms[0]), own.In(o.Rooms[0]))
	}
	args := slices.Concat(g.each(own.Conjuncts()), more, []id{g.always})
	v := g.add(len(args), args...)
	g.vertices[v].operator = o
	return v
}

// effect links a vertex to the tests that one of its effects helps to pass.
func (g *graph) effect(v id, e task.Effect) {
	switch e.Op {
	case task.Assign:
		g.supply(v, change{e.Var, e.N == 0}, 1)
		if e.Kind == task.At {
			g.supply(v, moving, 1)
		}
	case task.Toggle:
		g.supply(v, change{e.Var, false}, 1)
		g.supply(v, change{e.Var, true}, 1)
	case task.Add:
		n, falls := max(e.N, -e.N), e.N < 0
		g.supplyPlace(v, change{e.Var, falls}, n)
		if !g.task.Items[e.Item].IsCounter {
			g.supplyPlace(v, change{task.Var{Kind: task.Size, Place: e.Place}, falls}, n)
		}
		if weight := g.task.Items[e.Item].Weight; e.Place == task.Inventory && weight > 0 {
			g.supply(v, change{task.Var{Kind: task.Load}, falls}, n*weight)
		}
	}
}

// supplyPlace is like supply, and knows that Here is the room that the player is in.
func (g *graph) supplyPlace(v id, c change, step int) {
	g.supply(v, c, step)
	alias := func(place, room task.Room) {
		other := c
		if other.Place = place; g.awaiting[other] != nil {
			g.supply(g.add(2, v, g.at(room)), other, step)
		}
	}
	if c.Place >= 0 {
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
