package picture

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
)

// This is stress minimisation by stochastic gradient descent (Zheng, Pawar and
// Goodman, "Graph Drawing by Stochastic Gradient Descent"): take pairs of nodes in
// random order, and move each pair towards its distance in the graph, by ever smaller
// steps. In a large graph a node is paired only with those near it and with a
// few far ones, the pivots, so that the time grows in proportion to the graph.
// Places are complex numbers, x + yi, and their unit is a cell.

// A pair is two nodes and how they should lie.
type pair struct {
	a, b   int32
	hops   float32
	weight float32
	// offset is where b should lie from a, if every edge between them has a direction.
	offset    complex64
	hasOffset bool
	toPivot   bool // only b moves
}

// relax returns a place for each node of a connected graph.
func relax(links [][]link, random *rand.Rand) []complex128 {
	const rounds = 18
	pairs := pairsOf(links)
	random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	at := make([]complex128, len(links))
	for i := range at {
		at[i] = complex(random.Float64(), random.Float64())
	}
	farthest, directed := 1.0, false
	for _, p := range pairs {
		farthest, directed = max(farthest, float64(p.hops)), directed || p.hasOffset
	}
	// The first step is large enough to satisfy any pair at once, and the last moves none by much.
	step, cooling := farthest*farthest, math.Pow(0.05/(farthest*farthest), 1.0/(rounds-1))
	for round := range rounds {
		for _, p := range pairs {
			p.pull(at, step)
		}
		step *= cooling
		if directed && round == rounds/3 {
			orient(at, links)
		}
	}
	if !directed {
		square(at, links)
	}
	loosen(at)
	return at
}

// loosen enlarges a layout in which most nodes would find no free cell nearby, as in a world with many short cuts.
func loosen(at []complex128) {
	const (
		block               = 4        // cells each way
		crowdedAt, wantedAt = 1.5, 0.8 // nodes for each cell
	)
	counts := map[Point]int{}
	for _, p := range at {
		counts[nearestPoint(p/block)]++
	}
	crowding := 0.0 // the nodes for each cell, round the average node
	for _, p := range at {
		crowding += float64(counts[nearestPoint(p/block)]) / (block * block) / float64(len(at))
	}
	if crowding < crowdedAt {
		return
	}
	for i := range at {
		at[i] *= complex(math.Sqrt(crowding/wantedAt), 0)
	}
}

func (p pair) pull(at []complex128, step float64) {
	apart := at[p.b] - at[p.a]
	wanted := complex128(p.offset)
	if !p.hasOffset {
		// Paths on a grid turn corners, so that far nodes lie nearer than their hops say.
		distance := 0.85*float64(p.hops) + 0.2
		scale := distance / math.Sqrt(real(apart)*real(apart)+imag(apart)*imag(apart)+1e-9)
		wanted = complex(real(apart)*scale, imag(apart)*scale)
	}
	move := (wanted - apart) * complex(min(1, step*float64(p.weight))/2, 0)
	at[p.b] += move
	if !p.toPivot {
		at[p.a] -= move
	}
}

func pairsOf(links [][]link) []pair {
	const pivots, allPairs = 32, 120_000
	n := len(links)
	near := max(24, allPairs/n)
	s := search{links: links, seen: make([]int, n)}
	var pairs []pair
	for a := range links {
		for _, p := range s.from(a, near)[1:] {
			if near < n || p.a < p.b {
				pairs = append(pairs, p)
			}
		}
	}
	if near >= n {
		return pairs
	}
	// Each pivot is the node farthest from those before it, and stands for its share of all nodes.
	toPivots := slices.Repeat([]float32{math.MaxFloat32}, n)
	for range pivots {
		for _, p := range s.from(slices.Index(toPivots, slices.Max(toPivots)), n) {
			toPivots[p.b] = min(toPivots[p.b], p.hops)
			if p.hops > 2 {
				p.toPivot, p.hasOffset, p.weight = true, false, min(p.hops, float32(n)/pivots)/(p.hops*p.hops)
				pairs = append(pairs, p)
			}
		}
	}
	return pairs
}

// A search goes through a graph breadth first, again and again, with the same storage.
type search struct {
	links [][]link
	seen  []int // the number of the last search that found each node
	count int
	found []pair
}

// from pairs a node with itself and then with those nearest to it, up to so many. The result is valid until the next call.
func (s *search) from(a, most int) []pair {
	s.count++
	s.seen[a], s.found = s.count, append(s.found[:0], pair{a: int32(a), b: int32(a), hasOffset: true})
	for i := 0; i < len(s.found); i++ {
		before := s.found[i]
		for _, l := range s.links[before.b] {
			if len(s.found) == most {
				return s.found
			}
			if s.seen[l.to] == s.count {
				continue
			}
			p := pair{a: int32(a), b: int32(l.to), hops: before.hops + 1, offset: before.offset + complex64(l.way.complex())}
			p.hasOffset = before.hasOffset && l.way != Point{} && p.offset != 0
			p.weight = 1 / (p.hops * p.hops)
			if p.hasOffset && p.hops == 1 {
				p.weight = 8
			}
			s.seen[l.to], s.found = s.count, append(s.found, p)
		}
	}
	return s.found
}

// orient turns a layout, mirrored if that fits better, so that its edges come closest to their directions.
func orient(at []complex128, links [][]link) {
	var straight, mirrored complex128
	for a := range links {
		for _, l := range links[a] {
			along := cmplx.Rect(1, cmplx.Phase(at[l.to]-at[a]))
			straight += l.way.complex() * cmplx.Conj(along)
			mirrored += l.way.complex() * along
		}
	}
	for i, p := range at {
		if cmplx.Abs(mirrored) > cmplx.Abs(straight) {
			at[i] = cmplx.Conj(p) * cmplx.Rect(1, cmplx.Phase(mirrored))
		} else {
			at[i] = p * cmplx.Rect(1, cmplx.Phase(straight))
		}
	}
}

// square turns a layout so that most edges follow the grid, and the first node is near the top.
// It gets more rows than columns, since cells are wider than high.
func square(at []complex128, links [][]link) {
	var tilt, middle, spread complex128
	for a := range links {
		middle += at[a] / complex(float64(len(at)), 0)
		for _, l := range links[a] {
			tilt += cmplx.Rect(1, 4*cmplx.Phase(at[l.to]-at[a])) // four times an angle is the same for all four ways
		}
	}
	turn := cmplx.Rect(1, -cmplx.Phase(tilt)/4)
	for _, p := range at {
		spread += (p - middle) * turn * (p - middle) * turn
	}
	if real(spread) > 0 {
		turn *= 1i
	}
	if imag((at[0]-middle)*turn) > 0 {
		turn = -turn
	}
	for i := range at {
		at[i] *= turn
	}
}
