package picture

import "math"

// A Point is a place in a picture.
type Point struct{ X, Y int32 }

// Layout places the n nodes of a graph so that neighbours are about spacing
// apart, and the whole is wider than it is high. The same graph always gets the
// same places. Its cost grows as n squared, so n should be a few hundred at most.
//
// It is stress majorization: each node moves, again and again, to where its
// distances to the others best match their distances in the graph.
func Layout(n int, edges [][2]int, spacing float64) []Point {
	hops := distances(n, edges)
	at := seed(hops)
	for range 200 {
		for i := range at {
			var sum complex128
			var weights float64
			for j := range at {
				if apart := at[i] - at[j]; apart != 0 {
					weight := 1 / (hops[i][j] * hops[i][j])
					sum += complex(weight, 0) * (at[j] + apart*complex(hops[i][j]/math.Hypot(real(apart), imag(apart)), 0))
					weights += weight
				}
			}
			if weights > 0 {
				at[i] = sum / complex(weights, 0)
			}
		}
	}
	points := make([]Point, n)
	for i, p := range at {
		points[i] = Point{int32(math.Round(real(p) * spacing)), int32(math.Round(imag(p) * spacing))}
	}
	return points
}

// distances returns the hops between each two nodes. Nodes that no path joins
// count as a little further apart than the furthest that one does.
func distances(n int, edges [][2]int) [][]float64 {
	neighbours := make([][]int, n)
	for _, e := range edges {
		neighbours[e[0]] = append(neighbours[e[0]], e[1])
		neighbours[e[1]] = append(neighbours[e[1]], e[0])
	}
	hops, furthest := make([][]float64, n), 0.0
	for from := range hops {
		hops[from] = make([]float64, n)
		for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
			for _, next := range neighbours[queue[0]] {
				if next != from && hops[from][next] == 0 {
					hops[from][next] = hops[from][queue[0]] + 1
					furthest = max(furthest, hops[from][next])
					queue = append(queue, next)
				}
			}
		}
	}
	for from, row := range hops {
		for to := range row {
			if row[to] == 0 && to != from {
				row[to] = max(furthest/2+1, math.Sqrt(float64(n))/1.5)
			}
		}
	}
	return hops
}

// seed starts the nodes off from left to right, by their distance from the
// first, and spreads each column out so that no two coincide.
func seed(hops [][]float64) []complex128 {
	at := make([]complex128, len(hops))
	column := map[float64]float64{}
	for i := range at {
		x := hops[0][i]
		k := column[x]
		column[x]++
		at[i] = complex(x, math.Ceil(k/2)*(1-2*math.Mod(k, 2))+0.05*math.Sin(float64(i)))
	}
	return at
}
