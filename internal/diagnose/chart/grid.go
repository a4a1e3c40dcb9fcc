package chart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/picture"
)

// Board returns the chart of a board on which every way leads in both directions.
func Board(g picture.Graph) *Chart {
	c := New()
	for i, name := range g.Names {
		c.Nodes = append(c.Nodes, Node{ID: ID(Room, i), Label: name, Kind: Room})
	}
	for _, e := range g.Edges {
		c.Edges = append(c.Edges, Edge{From: ID(Room, e.From), To: ID(Room, e.To), BothWays: true})
	}
	return c
}

// MapDOT is [Chart.DOT] for a map, given its graph. Graphviz's own layout knows no directions, and draws a large
// level as a tangle of long lines. So such a map comes with a place for each room, and with labels that fit between them.
func (c *Chart) MapDOT(g picture.Graph) string {
	const (
		mostUnplaced          = 12
		cellWidth, cellHeight = 250, 130 // in points
	)
	hasDirections := slices.ContainsFunc(g.Edges, func(e picture.Edge) bool { return e.Way != picture.Point{} })
	if len(g.Names) != len(c.Nodes) || len(g.Names) <= mostUnplaced && !hasDirections {
		return c.DOT()
	}
	var b strings.Builder
	b.WriteString(`digraph level {
  graph [layout=nop, splines=line, outputorder=edgesfirst, pad=0.2]
  node [fontname="Helvetica", fontsize=11, shape=box, width=1.9, height=0.6, style="filled,rounded", fillcolor="#e3e9ff", color="#3d5ce0"]
  edge [fontname="Helvetica", fontsize=10, color="#6b7284", arrowsize=0.7]
`)
	for i, cell := range new(picture.Atlas).Place(g) {
		n := c.Nodes[i]
		fmt.Fprintf(&b, "  %s [%s, pos=\"%d,%d\"]\n", n.ID, shortLabel(n.Label, 26), cell.X*cellWidth, -cell.Y*cellHeight)
	}
	for _, e := range c.Edges {
		direction := "forward"
		if e.BothWays {
			direction = "none"
		}
		fmt.Fprintf(&b, "  %s -> %s [%s, dir=%s]\n", e.From, e.To, shortLabel(e.Label, 18), direction)
	}
	return b.String() + "}\n"
}

// shortLabel returns the attributes for a label whose lines are cut to a width. If any is, a tooltip has them whole.
func shortLabel(label string, width int) string {
	lines := strings.Split(label, "\n")
	for i, line := range lines {
		lines[i] = prose.Clip(line, width)
	}
	short := strings.Join(lines, "\n")
	if short == label {
		return `label="` + escapeDOT(label) + `"`
	}
	return `label="` + escapeDOT(short) + `", tooltip="` + escapeDOT(label) + `"`
}
