package analysis

import (
	"context"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/chart"
	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/games/picture"
)

// Chart returns what leads to what in the level. It spends a share of the time on telling
// needed items from optional ones, and with an error or a share of 0 fewer have a role.
func (a *Advisor) Chart(ctx context.Context, share float64) (c *chart.Chart, err error) {
	var items explain.Items
	if share > 0 {
		items, err = explain.ItemsOf(a.budget(ctx).Share(share), a.solver)
	}
	return chart.Dependencies(a.solver.Task(), items), err
}

// ChartLegend explains the shapes of a chart's picture.
func ChartLegend() []picture.Key { return chart.Legend() }

// Map returns an adventure's rooms, with what lies in them and the doors as they were declared, or else the graph of a board.
func Map(state engine.State, board picture.Graph) *chart.Chart {
	s, isAdventure := state.(*adventure.State)
	if !isAdventure {
		return chart.Board(board)
	}
	l, c := s.Level(), chart.New()
	for r, room := range l.Rooms {
		label := l.RoomTitle(adventure.Room(r))
		if adventure.Room(r) == s.At() {
			label += " (start)"
		}
		if items := s.List(adventure.Room(r)).List(); len(items) > 0 {
			label += "\n" + prose.Clip(strings.Join(items, ", "), 80)
		}
		if l.HasCorridor() {
			c.Edges = append(c.Edges, chart.Edge{From: "corridor", To: chart.ID(chart.Room, r), Label: describe(l, room.Locks), BothWays: true})
		} else if len(room.Locks) > 0 {
			label += "\nif " + describe(l, room.Locks)
		}
		c.Nodes = append(c.Nodes, chart.Node{ID: chart.ID(chart.Room, r), Label: label, Kind: chart.Room})
	}
	if l.HasCorridor() {
		c.Nodes = append(c.Nodes, chart.Node{ID: "corridor", Label: "corridor", Kind: chart.Room})
	}
	for _, door := range l.Doors {
		label := describe(l, door.If)
		if len(door.Toll) > 0 {
			label = strings.TrimPrefix(label+"\npay "+l.Sum(door.Toll), "\n")
		}
		c.Edges = append(c.Edges, chart.Edge{From: chart.ID(chart.Room, door.From), To: chart.ID(chart.Room, door.To), Label: label, BothWays: door.BothWays})
	}
	if l.NoCorridor {
		addMoves(c, l.Actions)
	}
	return c
}

// addMoves adds an edge for each way by which an action moves the player.
func addMoves(c *chart.Chart, actions []adventure.Action) {
	anywhere := chart.Node{ID: "anywhere", Label: "any room", Kind: chart.Room}
	for _, action := range actions {
		if action.Goes == adventure.NoRoom {
			continue
		}
		edge, rooms := chart.Edge{From: anywhere.ID, To: chart.ID(chart.Room, action.Goes), Label: action.Name}, action.Rooms()
		if len(rooms) == 0 {
			c.Edges = append(c.Edges, edge)
		}
		for _, room := range rooms {
			edge.From = chart.ID(chart.Room, room)
			c.Edges = append(c.Edges, edge)
		}
	}
	if slices.ContainsFunc(c.Edges, func(e chart.Edge) bool { return e.From == anywhere.ID }) {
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
