// Package pqueue has a priority queue for the inner loop of a search, where container/heap would box each value.
package pqueue

// A Queue is a binary heap that gives the value with the least key first. Ties are for the caller to break, in the low
// bits of the key. The zero Queue is empty.
type Queue[T any] []entry[T]

type entry[T any] struct {
	value T
	key   uint64
}

// Push adds a value.
func (q *Queue[T]) Push(key uint64, value T) {
	h := append(*q, entry[T]{})
	i := len(h) - 1
	for ; i > 0 && h[(i-1)/2].key > key; i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i], *q = entry[T]{value, key}, h
}

// Pop removes the first value from a queue that is not empty.
func (q *Queue[T]) Pop() (key uint64, value T) {
	h := *q
	i, n := 0, len(h)-1
	least, last := h[0], h[n]
	for child := 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && h[child+1].key < h[child].key {
			child++
		}
		if h[child].key >= last.key {
			break
		}
		h[i] = h[child]
	}
	h[i], *q = last, h[:n]
	return least.key, least.value
}
