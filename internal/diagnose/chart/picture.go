package chart

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/latch/latch/internal/games/picture"
)

// The measures of a chart's picture.
const (
	nodeWidth, nodeHeight = 132, 30
	columnGap, rowGap     = 56, 12
	mostInColumn          = 40
)

// Scene lays a chart of dependencies out from left to right, with a panel behind each stage. Unlike [Chart.SVG] it needs no Graphviz.
func (c *Chart) Scene() picture.Scene {
	sources := map[string][]string{}
	for _, e := range c.Edges {
		sources[e.To] = append(sources[e.To], e.From)
	}
	g, at := &picture.Group{}, map[string]picture.Point{} // the middle of each node's left side
	stages := c.stages()
	if len(stages) > 0 {
		stages = append(stages[1:], stages[0]) // what has no stage comes last: the goal, and what is out of reach
	}
	var left int32
	for i, nodes := range stages {
		first, height := left, int32(0)
		for _, column := range columnsOf(nodes, sources) {
			height = max(height, placeColumn(column, left, sources, at))
			left += nodeWidth + columnGap
		}
		if len(nodes) > 0 && i < len(stages)-1 {
			g.Add(stagePanel(i+1, first, left-columnGap, height)...)
		}
	}
	for _, e := range c.Edges {
		g.Add(e.arrow(at[e.From], at[e.To]))
	}
	for _, n := range c.Nodes {
		g.Add(n.box(at[n.ID]))
	}
	return picture.Scene{Groups: []*picture.Group{g}}
}

// columnsOf sorts the nodes of one stage into columns, so that each stands to the right of those that it depends on.
func columnsOf(nodes []Node, sources map[string][]string) (columns [][]Node) {
	const unvisited = -1
	depths := map[string]int{}
	for _, n := range nodes {
		depths[n.ID] = unvisited
	}
	var depthOf func(id string) int
	depthOf = func(id string) int {
		if depths[id] == unvisited {
			depths[id] = 0 // which also ends a cycle
			for _, source := range sources[id] {
				if _, isInStage := depths[source]; isInStage {
					depths[id] = max(depths[id], depthOf(source)+1)
				}
			}
		}
		return depths[id]
	}
	byDepth := make([][]Node, len(nodes)+1)
	for _, n := range nodes {
		depth := min(depthOf(n.ID), len(nodes))
		byDepth[depth] = append(byDepth[depth], n)
	}
	for _, column := range byDepth {
		columns = slices.AppendSeq(columns, slices.Chunk(column, mostInColumn))
	}
	return columns
}

// placeColumn centres a column on the height 0, with its nodes in the order of those that they depend on. It returns its height.
func placeColumn(column []Node, left int32, sources map[string][]string, at map[string]picture.Point) int32 {
	pull := map[string]float64{}
	for _, n := range column {
		for _, source := range sources[n.ID] {
			pull[n.ID] += float64(at[source].Y) / float64(len(sources[n.ID]))
		}
	}
	slices.SortStableFunc(column, func(a, b Node) int { return cmp.Compare(pull[a.ID], pull[b.ID]) })
	const pitch = nodeHeight + rowGap
	for i, n := range column {
		at[n.ID] = picture.Point{X: left, Y: int32(2*i-len(column)+1) * pitch / 2}
	}
	return int32(len(column)) * pitch
}

func stagePanel(stage int, left, right, height int32) []picture.Shape {
	const margin, titleHeight = 12, 24
	top := -height/2 - titleHeight
	return []picture.Shape{
		{Kind: picture.Panel, Style: picture.Muted, X: left - margin, Y: top, W: right - left + 2*margin, H: height + titleHeight + margin/2},
		{Kind: picture.Note, Style: picture.Muted, X: (left + right) / 2, Y: top + titleHeight/2 + 2, Text: "stage " + strconv.Itoa(stage)},
	}
}

func (e Edge) arrow(from, to picture.Point) picture.Shape {
	from.X += nodeWidth
	arrow := picture.Shape{Kind: picture.Arrow, Style: picture.Plain, X: from.X, Y: from.Y, W: to.X - from.X - 2, H: to.Y - from.Y}
	if e.usesUp() {
		arrow.Style = picture.Warn
	}
	// An arrow that passes other columns bows outwards, so that it does not seem to end at a node on its way.
	if span := max(arrow.W, -arrow.W); span > columnGap {
		arrow.Bend = min(nodeHeight+span/16, 4*nodeHeight)
		if from.Y+to.Y <= 0 {
			arrow.Bend = -arrow.Bend
		}
	}
	return arrow
}

func (n Node) box(at picture.Point) picture.Shape {
	return picture.Shape{
		Kind: picture.Box, Style: n.style(), X: at.X, Y: at.Y - nodeHeight/2, W: nodeWidth, H: nodeHeight,
		Text: picture.Fit(n.Label, picture.Label, nodeWidth-12), Name: n.Label, Tip: n.Label + "\n" + n.look().class,
	}
}

func (n Node) style() picture.Style {
	switch {
	case n.Role == Unreachable:
		return picture.Bad
	case n.Role == Needed:
		return picture.Warn
	case n.Kind == Room:
		return picture.Team(0)
	case n.Kind == Flag:
		return picture.Team(2)
	case n.Kind == Goal:
		return picture.Good
	}
	return picture.Plain
}

// Legend explains the shapes of [Chart.Scene].
func Legend() []picture.Key {
	box := func(n Node, meaning string) picture.Key {
		return picture.NewKey(picture.Box, n.style(), picture.NoIcon, "", meaning)
	}
	return []picture.Key{
		box(Node{Kind: Room}, "a room"),
		box(Node{Kind: Item, Role: Needed}, "a needed item"),
		box(Node{Kind: Item}, "another item"),
		box(Node{Kind: Flag}, "a flag"),
		box(Node{Role: Unreachable}, "out of reach"),
		picture.NewKey(picture.Arrow, picture.Plain, picture.NoIcon, "", "leads to"),
		picture.NewKey(picture.Arrow, picture.Warn, picture.NoIcon, "", "is used up for"),
	}
}
