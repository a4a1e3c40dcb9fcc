// Package graph finds the strongly connected components of a directed graph.
package graph

import "slices"

// A Graph has directed links between nodes that are numbered from 0.
type Graph struct{ out, in [][]int }

// New returns a graph with no links.
func New(nodes int) Graph { return Graph{make([][]int, nodes), make([][]int, nodes)} }

// Link adds a link.
func (g Graph) Link(from, to int) {
	g.out[from], g.in[to] = append(g.out[from], to), append(g.in[to], from)
}

// Components returns for each node the first of its strongly connected component, by Kosaraju's method.
func (g Graph) Components() []int {
	seen := make([]bool, len(g.out))
	var flood func(links [][]int, node int, finished []int) []int
	flood = func(links [][]int, node int, finished []int) []int {
		if seen[node] {
			return finished
		}
		seen[node] = true
		for _, next := range links[node] {
			finished = flood(links, next, finished)
		}
		return append(finished, node)
	}
	var order []int
	for node := range seen {
		order = flood(g.out, node, order)
	}
	clear(seen)
	firsts := make([]int, len(g.out))
	for _, node := range slices.Backward(order) {
		if component := flood(g.in, node, nil); len(component) > 0 {
			first := slices.Min(component)
			for _, member := range component {
				firsts[member] = first
			}
		}
	}
	return firsts
}
