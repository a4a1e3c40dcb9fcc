// Package chart draws an adventure's dependencies, or its rooms, for Graphviz, Mermaid and the browser.
package chart

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/plan/puzzle"
	"github.com/latch/latch/internal/plan/relax"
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

// newChart returns an empty chart, whose lists are not null in JSON.
func newChart() *Chart { return &Chart{Nodes: []Node{}, Edges: []Edge{}} }

func id[T ~int32 | ~int](kind Kind, index T) string { return string(kind) + strconv.Itoa(int(index)) }

// Map returns the rooms, with what lies in them, and the doors.
func Map(s *adventure.State) *Chart {
	l, c := s.Level(), newChart()
	for r, room := range l.Rooms {
		label := l.RoomTitle(adventure.Room(r))
		if adventure.Room(r) == s.At() {
			label += " (start)"
		}
		if items := s.List(adventure.Room(r)).List(); len(items) > 0 {
			label += "\n" + prose.Clip(strings.Join(items, ", "), 80)
		}
		if l.HasCorridor() {
			c.Edges = append(c.Edges, Edge{From: "corridor", To: id(Room, r), Label: describe(l, room.Locks), BothWays: true})
		} else if len(room.Locks) > 0 {
			label += "\nif " + describe(l, room.Locks)
		}
		c.Nodes = append(c.Nodes, Node{ID: id(Room, r), Label: label, Kind: Room})
	}
	if l.HasCorridor() {
		c.Nodes = append(c.Nodes, Node{ID: "corridor", Label: "corridor", Kind: Room})
	}
	for _, door := range l.Doors {
		label := describe(l, door.If)
		if len(door.Toll) > 0 {
			label = strings.TrimPrefix(label+"\npay "+l.Sum(door.Toll), "\n")
		}
		c.Edges = append(c.Edges, Edge{From: id(Room, door.From), To: id(Room, door.To), Label: label, BothWays: door.BothWays})
	}
	if l.NoCorridor {
		c.addMoves(l.Actions)
	}
	return c
}

// addMoves adds an edge for each way by which an action moves the player.
func (c *Chart) addMoves(actions []adventure.Action) {
	anywhere := Node{ID: "anywhere", Label: "any room", Kind: Room}
	for _, action := range actions {
		if action.Goes == adventure.NoRoom {
			continue
		}
		edge, rooms := Edge{From: anywhere.ID, To: id(Room, action.Goes), Label: action.Name}, action.Rooms()
		if len(rooms) == 0 {
			c.Edges = append(c.Edges, edge)
		}
		for _, room := range rooms {
			edge.From = id(Room, room)
			c.Edges = append(c.Edges, edge)
		}
	}
	if slices.ContainsFunc(c.Edges, func(e Edge) bool { return e.From == anywhere.ID }) {
		c.Nodes = append(c.Nodes, anywhere)
	}
}

func describe(l *adventure.Level, checks []adventure.Check) string {
	var parts []string
	for _, check := range checks {
		parts = append(parts, l.Describe(check.Cond))
	}
	return prose.Clip(strings.Join(parts, "\n"), 200)
}

// Dependencies returns what leads to what: a locked room to what lies behind
// it, keys to their rooms, ingredients to what they make, and all that to the goal.
func Dependencies(s *adventure.State, items explain.Items) *Chart {
	l := s.Level()
	b := builder{Chart: newChart(), Stages: relax.StagesFrom(s), level: l, seen: map[Edge]bool{}, gates: map[adventure.Room]adventure.Room{}}
	b.addRooms()
	b.addItems(items)
	for flag, title := range l.Flags {
		b.add(Node{ID: id(Flag, flag), Label: title, Kind: Flag}, b.Flags[flag])
	}
	for _, r := range puzzle.AllRules(l) {
		b.addEffects(r)
	}
	b.Nodes = append(b.Nodes, Node{ID: "goal", Label: "goal", Kind: Goal})
	b.cond("goal", l.Goal)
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
	level *adventure.Level
	seen  map[Edge]bool
	gates map[adventure.Room]adventure.Room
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
func (b *builder) gate(room adventure.Room) adventure.Room {
	gate, known := b.gates[room]
	if entry := b.Entry[room]; !known && (entry == nil || len(entry.If)+len(entry.Spends) > 0) {
		gate = room
	} else if !known && entry.From == adventure.NoRoom {
		gate = b.State.At()
	} else if !known {
		gate = b.gate(entry.From)
	}
	b.gates[room] = gate
	return gate
}

func (b *builder) addRooms() {
	ways := map[adventure.Room][]*adventure.Rule{} // by the room that they lead to
	for _, r := range b.level.Rules {
		ways[r.Goes] = append(ways[r.Goes], r)
	}
	inGoal := map[adventure.Room]bool{}
	for test := range b.level.Goal.Tests() {
		if test.Op == adventure.At || test.Op == adventure.Has {
			inGoal[test.Place] = true
		}
	}
	for room := range adventure.Room(len(b.level.Rooms)) {
		unreached := b.Rooms[room] == relax.Never
		isOfNote := inGoal[room] || len(b.level.Rooms[room].Items) > 0
		if b.gate(room) != room || unreached && !isOfNote {
			continue
		}
		b.add(Node{ID: id(Room, room), Label: b.level.RoomTitle(room), Kind: Room}, b.Rooms[room])
		for _, r := range ways[room] {
			if unreached || r == b.Entry[room] {
				b.needs(id(Room, room), r)
			}
		}
	}
}

func (b *builder) addItems(items explain.Items) {
	roles := make([]Role, len(b.level.Items))
	give := func(role Role, list []adventure.Item) {
		for _, item := range list {
			roles[item] = cmp.Or(roles[item], role)
		}
	}
	give(Needed, items.Needed)
	give(Optional, items.Optional)
	give(Unreachable, items.Unreachable)
	rooms := make([][]adventure.Room, len(b.level.Items)) // in which each lies
	for room := range adventure.Room(len(b.level.Rooms)) {
		for item := range b.State.Items(room) {
			rooms[item] = append(rooms[item], room)
		}
	}
	for item, exists := range puzzle.Exists(b.State) {
		if !exists {
			continue
		}
		design, node := b.level.Items[item], id(Item, item)
		b.add(Node{ID: node, Label: design.Name, Kind: Item, Role: roles[item]}, b.Items[item])
		for _, room := range rooms[item] {
			b.link(id(Room, b.gate(room)), node, true)
		}
		for _, check := range design.Take {
			b.cond(node, check.Cond)
		}
	}
}

// addEffects links what a rule takes to each item and flag that it makes.
func (b *builder) addEffects(r *adventure.Rule) {
	for _, item := range slices.Compact(slices.Clone(r.Gives)) {
		if puzzle.Net(r, item) > 0 {
			b.needs(id(Item, item), r)
		}
	}
	for _, put := range slices.Compact(slices.Clone(r.Puts)) {
		b.needs(id(Item, put.Item), r)
		b.link(id(Room, b.gate(put.Room)), id(Item, put.Item), true)
	}
	for _, flag := range slices.Concat(r.Sets, r.Toggles) {
		b.needs(id(Flag, flag), r)
	}
}

func (b *builder) needs(node string, r *adventure.Rule) {
	if r.From != adventure.NoRoom {
		b.link(id(Room, b.gate(r.From)), node, true)
	}
	for _, item := range slices.Compact(slices.Clone(r.Spends)) {
		b.link(id(Item, item), node, puzzle.Net(r, item) >= 0)
	}
	for _, check := range r.If {
		b.cond(node, check.Cond)
	}
}

func (b *builder) cond(node string, c adventure.Cond) {
	for test, wanted := range c.Tests() {
		if wanted && test.Op == adventure.IsSet {
			b.link(id(Flag, test.Flag), node, true)
		}
		if wanted && test.Op == adventure.Has {
			b.link(id(Item, test.Item), node, true)
		}
		if wanted && (test.Op == adventure.At || test.Op == adventure.Has && test.Place >= 0) {
			b.link(id(Room, b.gate(test.Place)), node, true)
		}
	}
}
