// Package chart draws an adventure's dependencies, or its rooms, for Graphviz, Mermaid and the browser.
package chart

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/task"
)

// A Chart is a directed graph.
type Chart struct {
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges"`
}

// Kind is what a node stands for.
type Kind string

// The kinds of node.
const (
	Room Kind = "room"
	Item Kind = "item"
	Flag Kind = "flag"
	Goal Kind = "goal"
)

// Role is what a node is to a win.
type Role string

// The roles. A node that is no item, or whose role is unknown, has none.
const (
	Needed      Role = "needed"
	Optional    Role = "optional"
	Unreachable Role = "unreachable"
)

// A Node's Stage counts from 1, or is 0 if it has none.
type Node struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Kind  Kind   `json:"kind"`
	Role  Role   `json:"role,omitempty"`
	Stage int    `json:"stage,omitempty"`
}

// An Edge leads to what depends on a node, or through a door.
type Edge struct {
	From     string `json:"from"`
	To       string `json:"to"`
	Label    string `json:"label,omitempty"`
	BothWays bool   `json:"both_ways,omitempty"`
	// Kept says that what it leads from is not used up.
	Kept bool `json:"kept,omitempty"`
}

// New returns an empty chart, whose lists are not null in JSON.
func New() *Chart { return &Chart{Nodes: []Node{}, Edges: []Edge{}} }

// ID returns the identifier of the node for a room, an item or a flag.
func ID[T ~int32 | ~int](kind Kind, index T) string { return string(kind) + strconv.Itoa(int(index)) }

// Dependencies returns what leads to what: a locked room to what lies behind
// it, keys to their rooms, ingredients to what they make, and all that to the goal.
func Dependencies(t *task.Task, items explain.Items) *Chart {
	m := relax.PlayingOn(t)
	b := builder{Chart: New(), Stages: m.Stages(), model: m, seen: map[Edge]bool{}, gates: map[task.Room]task.Room{}}
	b.addRooms()
	b.addItems(items)
	for flag, title := range t.Level.Flags {
		b.add(Node{ID: ID(Flag, flag), Label: title, Kind: Flag}, b.Flags[flag])
	}
	for o := range m.Task.All() {
		b.addEffects(o)
	}
	b.Nodes = append(b.Nodes, Node{ID: "goal", Label: "goal", Kind: Goal})
	b.cond("goal", t.Goal)
	known := map[string]bool{}
	for _, n := range b.Nodes {
		known[n.ID] = true
	}
	b.Edges = slices.DeleteFunc(b.Edges, func(e Edge) bool { return !known[e.From] || !known[e.To] })
	return b.Chart
}

type builder struct {
	*Chart
	*relax.Stages
	model *relax.Model
	seen  map[Edge]bool
	gates map[task.Room]task.Room
}

func (b *builder) add(n Node, stage int) {
	if n.Stage = stage + 1; stage == relax.Never {
		n.Role = Unreachable
	}
	b.Nodes = append(b.Nodes, n)
}

func (b *builder) link(from, to string, kept bool) {
	if e := (Edge{From: from, To: to, Kept: kept}); from != to && !b.seen[e] {
		b.Edges, b.seen[e] = append(b.Edges, e), true
	}
}

// gate returns the last room on the way to one that takes more than walking to enter, or else the start.
func (b *builder) gate(room task.Room) task.Room {
	if t := b.model.Task; !t.IsRoom(room) { // a container, a bag, or wherever the player is
		return t.Start.At
	}
	gate, known := b.gates[room]
	if entry := b.Entry[room]; !known && (entry == nil || relax.IsLocked(entry)) {
		gate = room
	} else if !known && entry.From == task.NoRoom {
		gate = b.model.Task.Start.At
	} else if !known {
		gate = b.gate(entry.From)
	}
	b.gates[room] = gate
	return gate
}

func (b *builder) addRooms() {
	t, inGoal := b.model.Task, map[task.Room]bool{}
	for test := range t.Goal.Tests() {
		if test.Kind == task.At || test.Kind == task.Count {
			inGoal[test.Place] = true
		}
	}
	for room := range task.Room(t.Rooms) {
		unreached := b.Rooms[room] == relax.Never
		isOfNote := inGoal[room] || len(t.Start.In(room)) > 0
		if b.gate(room) != room || unreached && !isOfNote {
			continue
		}
		b.add(Node{ID: ID(Room, room), Label: t.Level.RoomTitle(room), Kind: Room}, b.Rooms[room])
		for _, step := range b.model.Facts[room].Sources {
			if way := b.model.Steps[step].Operator; unreached || way == b.Entry[room] {
				b.needs(ID(Room, room), way)
			}
		}
	}
}

func (b *builder) addItems(items explain.Items) {
	t := b.model.Task
	roles := make([]Role, len(t.Items))
	give := func(role Role, list []task.Item) {
		for _, item := range list {
			roles[item] = cmp.Or(roles[item], role)
		}
	}
	give(Needed, items.Needed)
	give(Optional, items.Optional)
	give(Unreachable, items.Unreachable)
	rooms := make([][]task.Room, len(t.Items)) // in which each lies
	for _, stock := range t.Start.Lying {
		rooms[stock.Item] = append(rooms[stock.Item], stock.Room)
	}
	for item := range task.Item(len(t.Items)) {
		if !b.model.Exists(item) {
			continue
		}
		node := ID(Item, item)
		b.add(Node{ID: node, Label: t.Level.Items[item].Name, Kind: Item, Role: roles[item]}, b.Items[item])
		for _, room := range rooms[item] {
			b.link(ID(Room, b.gate(room)), node, true)
		}
		if take := t.Takes[item]; take != nil {
			b.needs(node, take)
		}
	}
}

// addEffects links what a rule or a trigger takes to each item and flag that it makes.
func (b *builder) addEffects(o *task.Operator) {
	for _, e := range o.Effects {
		switch {
		case e.Kind == task.IsSet && (e.Op == task.Toggle || e.N > 0):
			b.needs(ID(Flag, e.Flag), o)
		case e.Kind == task.Count && e.N > 0 && !o.IsCarrying():
			if b.needs(ID(Item, e.Item), o); e.Place != task.Inventory {
				b.link(ID(Room, b.gate(e.Place)), ID(Item, e.Item), true)
			}
		}
	}
}

func (b *builder) needs(node string, o *task.Operator) {
	if o.From != task.NoRoom {
		b.link(ID(Room, b.gate(o.From)), node, true)
	}
	for _, paid := range o.Price.Required() {
		b.link(ID(Item, paid.Item), node, o.Net(task.Inventory, paid.Item) >= 0)
	}
	for _, check := range o.Checks {
		if check.Origin != (task.Origin{}) {
			b.cond(node, check.Formula)
		}
	}
}

func (b *builder) cond(node string, f *task.Formula) {
	for test := range f.Tests() {
		switch {
		case test.Negated:
			continue
		case test.Kind == task.IsSet:
			b.link(ID(Flag, test.Flag), node, true)
		case test.Kind == task.Count:
			b.link(ID(Item, test.Item), node, true)
		}
		if test.Kind == task.At || test.Kind == task.Count && test.Place >= 0 {
			b.link(ID(Room, b.gate(test.Place)), node, true)
		}
	}
}
