package astar

import (
	"math/bits"
	"slices"
)

// A table numbers lists of words from 0, in the order in which it first sees
// them. All its lists share one array, so a new one costs no allocation.
type table struct {
	words []uint64
	ends  []int
	slots []slot // open addressing; the length is a power of two
}

type slot struct {
	hash uint32
	next int32 // one more than the list's number, or 0 if the slot is empty
}

// roomy makes room for n more. Memory that is touched for the first time costs
// more than the search that fills it, so a small array is copied less often than append would.
func roomy[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) || cap(s) > 1<<17 {
		return s
	}
	return append(make([]T, 0, 4*len(s)+n+64), s...)
}

func hash(list []uint64) uint32 {
	h := uint64(len(list))
	for _, w := range list {
		high, low := bits.Mul64(h^w, 0x9E3779B97F4A7C15)
		h = high ^ low + 1
	}
	return uint32(h * 0x9E3779B97F4A7C15 >> 32)
}

// at returns a list, which the caller must not change.
func (t *table) at(id int32) []uint64 {
	start := 0
	if id > 0 {
		start = t.ends[id-1]
	}
	return t.words[start:t.ends[id]:t.ends[id]]
}

// intern returns a list's number, and whether it is new.
func (t *table) intern(list []uint64) (id int32, isNew bool) {
	if 2*len(t.ends) >= len(t.slots) {
		t.grow()
	}
	h := hash(list)
	for i, mask := int(h), len(t.slots)-1; ; i++ {
		switch s := &t.slots[i&mask]; {
		case s.next == 0:
			t.words = append(roomy(t.words, len(list)), list...)
			t.ends = append(roomy(t.ends, 1), len(t.words))
			*s = slot{h, int32(len(t.ends))}
			return s.next - 1, true
		case s.hash == h && slices.Equal(t.at(s.next-1), list):
			return s.next - 1, false
		}
	}
}

func (t *table) grow() {
	old := t.slots
	t.slots = make([]slot, max(64, 2*len(old)))
	for _, s := range old {
		for i, mask := int(s.hash), len(t.slots)-1; s.next != 0; i++ {
			if t.slots[i&mask].next == 0 {
				t.slots[i&mask] = s
				break
			}
		}
	}
}

func (t *table) reset() { t.words, t.ends, t.slots = t.words[:0], t.ends[:0], nil }

func (t *table) bytes() int64 { return 8 * int64(cap(t.words)+cap(t.ends)+len(t.slots)) }

// A queue is a binary heap that gives its least number first.
type queue []uint64

func (q *queue) push(x uint64) {
	h := append(*q, x)
	i := len(h) - 1
	for ; i > 0 && h[(i-1)/2] > x; i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i], *q = x, h
}

func (q *queue) pop() uint64 {
	h := *q
	least, x := h[0], h[len(h)-1]
	i, n := 0, len(h)-1
	for child := 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && h[child+1] < h[child] {
			child++
		}
		if h[child] >= x {
			break
		}
		h[i] = h[child]
	}
	h[i], *q = x, h[:n]
	return least
}
