package picture

import (
	"cmp"
	"math"
	"math/cmplx"
	"math/rand/v2"
)

// What makes a layout worse. The unit is one more cell in a line's length.
const (
	costOfSlant    = 0.5 // a line that is neither level nor upright
	costOfCrossing = 2.5
	costOfCovering = 4   // a line that runs through a card
	costOfVeering  = 5   // a line that goes only roughly in its direction
	costOfStraying = 12  // one that does not even that
	costOfLeaving  = 1.5 // a node that is not where it was before an edit
)

// A grid has a cell for each node of a graph.
type grid struct {
	links [][]link
	at    []Point
	nodes map[Point]int
	homes map[int]Point // where nodes lay before an edit
	// frontier is, for a crowded cell, how far round it all cells are known to be taken.
	frontier map[Point]int32
}

func newGrid(links [][]link) *grid {
	n := len(links)
	return &grid{links: links, at: make([]Point, n), nodes: make(map[Point]int, n), homes: map[int]Point{}, frontier: map[Point]int32{}}
}

func (g *grid) isFree(cell Point) bool {
	_, taken := g.nodes[cell]
	return !taken
}

func (g *grid) isPlaced(node int) bool {
	there, taken := g.nodes[g.at[node]]
	return taken && there == node
}

func (g *grid) put(node int, cell Point) {
	if g.isPlaced(node) {
		delete(g.nodes, g.at[node])
	}
	g.at[node], g.nodes[cell] = cell, node
}

// snap puts each node in the free cell that is nearest to its place.
func (g *grid) snap(places []complex128) {
	for node, place := range places {
		g.put(node, g.freeCellNear(place-places[0]))
	}
}

// freeCellNear looks in ever larger squares round a place.
func (g *grid) freeCellNear(place complex128) Point {
	middle := nearestPoint(place)
	for r := g.frontier[middle]; ; r++ {
		best, least := middle, math.Inf(1)
		for i := -r; i <= r; i++ {
			for _, offset := range [...]Point{{i, -r}, {i, r}, {-r, i}, {r, i}} {
				cell := middle.plus(offset)
				if distance := cmplx.Abs(cell.complex() - place); distance < least && g.isFree(cell) {
					best, least = cell, distance
				}
			}
		}
		if !math.IsInf(least, 1) {
			g.frontier[middle] = r
			return best
		}
	}
}

// besideNeighbours returns where a new node would lie best among those of its neighbours that are placed.
func (g *grid) besideNeighbours(node int) complex128 {
	var sum, count complex128
	for _, l := range g.links[node] {
		if g.isPlaced(l.to) {
			sum, count = sum+g.at[l.to].minus(l.way).complex(), count+1
		}
	}
	if count == 0 {
		return 0
	}
	return sum / count
}

// tidy goes through all nodes so many times, and moves each to the best cell near it. With some
// heat, the earlier sweeps may also choose a worse one, which gets a layout out of a rut.
func (g *grid) tidy(random *rand.Rand, sweeps int, heat float64) {
	const reach = 2
	var around surroundings
	for sweep, moved := 0, true; sweep < sweeps && moved; sweep++ {
		noise := heat * max(0, 1-1.25*float64(sweep)/float64(sweeps))
		moved = noise > 0
		for node, from := range g.at {
			around.gather(g, node)
			best, least := from, g.strain(node, from)+around.clutter(g, node, from)-1e-9
			for y := from.Y - reach; y <= from.Y+reach; y++ {
				for x := from.X - reach; x <= from.X+reach; x++ {
					cell := Point{x, y}
					cost := g.strain(node, cell) - noise*random.ExpFloat64()
					if cost >= least || !g.isFree(cell) {
						continue
					}
					if cost += around.clutter(g, node, cell); cost < least {
						best, least = cell, cost
					}
				}
			}
			g.put(node, best)
			moved = moved || best != from
		}
	}
}

// strain is the cost of a node's own lines, if it were in a cell.
func (g *grid) strain(node int, cell Point) (cost float64) {
	for _, l := range g.links[node] {
		cost += lineCost(g.at[l.to].minus(cell), l.way)
	}
	if home, has := g.homes[node]; has && home != cell {
		cost += costOfLeaving
	}
	return cost
}

func lineCost(line, way Point) float64 {
	x, y := float64(line.X), float64(line.Y)
	cost := math.Sqrt(x*x+y*y) - 1
	switch {
	case way == Point{} && line.X != 0 && line.Y != 0:
		cost += costOfSlant
	case way == Point{} || line.Heading() == way:
	case line.X*way.X+line.Y*way.Y > 0:
		cost += costOfVeering
	default:
		cost += costOfStraying
	}
	return cost
}

// Heading returns the signs of a point: {1, -1} for any that lies to the north-east of the origin.
func (p Point) Heading() Point { return Point{int32(cmp.Compare(p.X, 0)), int32(cmp.Compare(p.Y, 0))} }

// surroundings are the cards and lines near a node, without its own.
type surroundings struct {
	cards []Point
	lines [][2]Point
}

// mostLines bounds the lines of one node that are looked at, so that a hub costs no more than others.
const mostLines = 10

func (s *surroundings) gather(g *grid, node int) {
	const reach = 3
	s.cards, s.lines = s.cards[:0], s.lines[:0]
	middle := g.at[node]
	isNear := func(p Point) bool { return abs(p.X-middle.X) <= reach && abs(p.Y-middle.Y) <= reach }
	for y := middle.Y - reach; y <= middle.Y+reach; y++ {
		for x := middle.X - reach; x <= middle.X+reach; x++ {
			other, taken := g.nodes[Point{x, y}]
			if !taken || other == node {
				continue
			}
			s.cards = append(s.cards, g.at[other])
			for _, l := range g.links[other][:min(len(g.links[other]), mostLines)] {
				if l.to != node && (l.to > other || !isNear(g.at[l.to])) {
					s.lines = append(s.lines, [2]Point{g.at[other], g.at[l.to]})
				}
			}
		}
	}
}

// clutter is the cost of what a node and its lines would cross or cover, if it were in a cell.
func (s *surroundings) clutter(g *grid, node int, cell Point) (cost float64) {
	for _, line := range s.lines {
		if covers(line[0], line[1], cell) {
			cost += costOfCovering
		}
	}
	for _, l := range g.links[node][:min(len(g.links[node]), mostLines)] {
		end := g.at[l.to]
		for _, card := range s.cards {
			if covers(cell, end, card) {
				cost += costOfCovering
			}
		}
		for _, line := range s.lines {
			if side(cell, end, line[0])*side(cell, end, line[1]) < 0 && side(line[0], line[1], cell)*side(line[0], line[1], end) < 0 {
				cost += costOfCrossing
			}
		}
	}
	return cost
}

// side is above 0 if p lies to the right of the line from a to b, and grows with its distance from it.
func side(a, b, p Point) int64 {
	return int64(b.X-a.X)*int64(p.Y-a.Y) - int64(b.Y-a.Y)*int64(p.X-a.X)
}

// covers reports whether the line between two cells runs through the card in a third. A card takes two thirds of its cell each way.
func covers(a, b, card Point) bool {
	if card.X < min(a.X, b.X) || card.X > max(a.X, b.X) || card.Y < min(a.Y, b.Y) || card.Y > max(a.Y, b.Y) || card == a || card == b {
		return false
	}
	return 3*abs(side(a, b, card)) < int64(abs(b.X-a.X)+abs(b.Y-a.Y))
}

func abs[T int32 | int64](n T) T { return max(n, -n) }

// quality sums up how good a layout is.
type quality struct {
	cost   float64
	lines  int
	astray int // lines that do not go in their direction
}

func (g *grid) quality() (q quality) {
	var around surroundings
	for node, cell := range g.at {
		around.gather(g, node)
		q.cost += around.clutter(g, node, cell) / 3 // several nodes see the same clutter
		for _, l := range g.links[node] {
			if l.to < node {
				continue
			}
			line := g.at[l.to].minus(cell)
			q.cost, q.lines = q.cost+lineCost(line, l.way), q.lines+1
			if (l.way != Point{} && line.Heading() != l.way) {
				q.astray++
			}
		}
	}
	return q
}

// rivals reports whether an adapted layout is good enough to keep, beside the last fresh one.
func (q quality) rivals(fresh quality) bool {
	return q.astray <= fresh.astray && q.cost <= 1.25*fresh.cost+5+1.5*float64(max(0, q.lines-fresh.lines))
}
