package picture

// A board that is a graph is laid out on a grid, one node to a cell, so that no
// two cards overlap and most lines run straight. That takes three stages:
//
//  1. stress.go gives each connected part its overall form, in which distances
//     match those in the graph, and edges with a direction point that way.
//  2. grid.go moves each node to the nearest free cell, and then tidies: it shortens
//     and straightens lines, and takes them off other cards and each other.
//  3. The parts are packed side by side.
//
// The libraries that lay out graphs know nothing of compass directions, and cannot keep
// a layout through an edit. The random numbers here have fixed seeds, so the
// same graph always gets the same cells.

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
)

// A Graph is a board to be laid out.
type Graph struct {
	// Names has a name for each node, by which it is known again after an edit.
	Names []string
	Edges []Edge
}

// An Edge joins two nodes.
type Edge struct {
	From, To int
	// Way is where To should lie from From, such as {0, -1} for north. Zero leaves that open.
	Way Point
}

// A link is an edge as one of its ends sees it.
type link struct {
	to  int
	way Point
}

// links returns each node's neighbours, each once. Of several edges between two nodes, the first with a direction counts.
func (g Graph) links() [][]link {
	links := make([][]link, len(g.Names))
	known := map[[2]int]bool{}
	for _, directed := range []bool{true, false} {
		for _, e := range g.Edges {
			ends := [2]int{min(e.From, e.To), max(e.From, e.To)}
			if e.From == e.To || known[ends] || directed != (e.Way != Point{}) {
				continue
			}
			known[ends] = true
			links[e.From] = append(links[e.From], link{e.To, e.Way})
			links[e.To] = append(links[e.To], link{e.From, Point{-e.Way.X, -e.Way.Y}})
		}
	}
	return links
}

// An Atlas lays out graphs, and remembers how. A graph that it has seen gets the
// same cells again, and one that differs a little from the last keeps most of its cells.
// The zero Atlas is ready to use, by one goroutine at a time. A nil one remembers nothing.
type Atlas struct {
	layouts map[uint64][]Point // by the hash of the graph
	cells   map[string]Point   // of the latest layout, by name
	// fresh is the quality of the latest layout that was made from nothing.
	fresh quality
}

// Place returns the cell of each node.
func (a *Atlas) Place(g Graph) []Point {
	const mostLayouts = 512
	if a == nil {
		return layOut(g.links()).at
	}
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%q%v", g.Names, g.Edges)
	key := hash.Sum64()
	if a.layouts == nil || len(a.layouts) > mostLayouts {
		a.layouts = map[uint64][]Point{}
	}
	if a.layouts[key] == nil {
		links := g.links()
		placed := a.adapt(g.Names, links)
		if placed == nil || !placed.quality().rivals(a.fresh) {
			placed = layOut(links)
			a.fresh = placed.quality()
		}
		a.layouts[key] = placed.at
	}
	a.cells = make(map[string]Point, len(g.Names))
	for node, name := range g.Names {
		a.cells[name] = a.layouts[key][node]
	}
	return a.layouts[key]
}

// adapt fits a graph to the latest layout. It returns nil if they have too little in common.
func (a *Atlas) adapt(names []string, links [][]link) *grid {
	g := newGrid(links)
	var added []int
	for node, name := range names {
		cell, known := a.cells[name]
		if known && g.isFree(cell) {
			g.put(node, cell)
			g.homes[node] = cell
		} else {
			added = append(added, node)
		}
	}
	if len(added) > len(names)/3 {
		return nil
	}
	for _, node := range added {
		g.put(node, g.freeCellNear(g.besideNeighbours(node)))
	}
	g.tidy(rand.New(rand.NewPCG(1, 1)), 3, 0)
	return g
}

// layOut lays out each connected part by itself, and packs the parts in rows, the largest first.
func layOut(links [][]link) *grid {
	type part struct {
		nodes []int
		cells []Point
		size  Point
	}
	var parts []part
	area, widest := 0.0, int32(0)
	for _, nodes := range connectedParts(links) {
		p := part{nodes: nodes, cells: layOutPart(subgraph(links, nodes), len(links))}
		p.size = moveToOrigin(p.cells)
		parts, area, widest = append(parts, p), area+float64(p.size.X*p.size.Y), max(widest, p.size.X)
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(len(b.nodes), len(a.nodes)) })

	g := newGrid(links)
	width := max(widest, int32(math.Ceil(math.Sqrt(area))))
	var corner Point
	var rowHeight int32
	for _, p := range parts {
		if corner.X+p.size.X > width {
			corner, rowHeight = Point{0, corner.Y + rowHeight}, 0
		}
		for i, node := range p.nodes {
			g.put(node, corner.plus(p.cells[i]))
		}
		corner.X, rowHeight = corner.X+p.size.X, max(rowHeight, p.size.Y)
	}
	return g
}

// layOutPart returns the best of a few layouts of a connected graph. The larger the whole board, the less effort a node gets.
func layOutPart(links [][]link, whole int) []Point {
	tries, sweeps := min(max(400/whole, 1), 8), min(max(4000/whole, 2), 30)
	var best *grid
	bestCost := math.Inf(1)
	for try := 0; try < tries && bestCost > 0; try++ {
		random := rand.New(rand.NewPCG(uint64(try), 1))
		g := newGrid(links)
		g.snap(relax(links, random))
		g.tidy(random, sweeps, 0.3*float64(try%3))
		if cost := g.quality().cost; cost < bestCost {
			best, bestCost = g, cost
		}
	}
	return best.at
}

// connectedParts returns the nodes of each part, in the order of a breadth-first search.
func connectedParts(links [][]link) (parts [][]int) {
	seen := make([]bool, len(links))
	for first := range links {
		if seen[first] {
			continue
		}
		seen[first] = true
		nodes := []int{first}
		for i := 0; i < len(nodes); i++ {
			for _, l := range links[nodes[i]] {
				if !seen[l.to] {
					seen[l.to], nodes = true, append(nodes, l.to)
				}
			}
		}
		parts = append(parts, nodes)
	}
	return parts
}

// subgraph returns the links of a connected part, with its nodes numbered from 0.
func subgraph(links [][]link, nodes []int) [][]link {
	number := make(map[int]int, len(nodes))
	for i, node := range nodes {
		number[node] = i
	}
	sub := make([][]link, len(nodes))
	for i, node := range nodes {
		for _, l := range links[node] {
			sub[i] = append(sub[i], link{number[l.to], l.way})
		}
	}
	return sub
}

// moveToOrigin shifts cells so that the first row and column are 0, and returns how many columns and rows they take.
func moveToOrigin(cells []Point) Point {
	least, most := cells[0], cells[0]
	for _, c := range cells {
		least, most = Point{min(least.X, c.X), min(least.Y, c.Y)}, Point{max(most.X, c.X), max(most.Y, c.Y)}
	}
	for i := range cells {
		cells[i] = cells[i].minus(least)
	}
	return most.minus(least).plus(Point{1, 1})
}

func (p Point) plus(q Point) Point  { return Point{p.X + q.X, p.Y + q.Y} }
func (p Point) minus(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }
func (p Point) complex() complex128 { return complex(float64(p.X), float64(p.Y)) }

func nearestPoint(z complex128) Point {
	return Point{int32(math.Round(real(z))), int32(math.Round(imag(z)))}
}
