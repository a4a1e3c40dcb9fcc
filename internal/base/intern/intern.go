// Package intern has the hash tables in which searches keep their packed states.
package intern

import (
	"math/bits"
	"slices"
	"unsafe"
)

// A Key is of a fixed size. The zero key marks an empty slot, and may not be used.
type Key interface {
	comparable
	Hash() uint32
}

// A Map finds or adds an entry with one look at memory, where a Go map would take several. The zero Map is empty.
type Map[K Key, V any] struct {
	slots []slot[K, V] // open addressing; the length is a power of two
	count int
}

type slot[K, V any] struct {
	key   K
	value V
}

// At returns the value for a key, which begins as zero. The pointer is good until the next call.
func (m *Map[K, V]) At(key K) *V {
	var empty K
	if 3*m.count >= 2*len(m.slots) {
		old := m.slots
		m.slots, m.count = make([]slot[K, V], max(64, 2*len(old))), 0
		for i := range old {
			if old[i].key != empty {
				*m.At(old[i].key) = old[i].value
			}
		}
	}
	for i := int(key.Hash()); ; i++ {
		if s := &m.slots[i&(len(m.slots)-1)]; s.key == key {
			return &s.value
		} else if s.key == empty {
			s.key, m.count = key, m.count+1
			return &s.value
		}
	}
}

// Bytes returns the memory that the map holds.
func (m *Map[K, V]) Bytes() int64 { return int64(len(m.slots)) * int64(unsafe.Sizeof(slot[K, V]{})) }

// Mix adds a word to a hash.
func Mix(hash, word uint64) uint64 {
	high, low := bits.Mul64(hash^word, 0x9E3779B97F4A7C15)
	return high ^ low + 1
}

// A Table numbers lists of words from 0, in the order in which it first sees them.
// All its lists share one array, so a new one costs no allocation. The zero Table is empty.
type Table struct {
	words []uint64
	ends  []int
	ids   Map[digest, int32] // one more than each list's number
}

// A digest is the hash of a list, or the next one that no other list has. It is odd, and so never zero.
type digest uint32

func (d digest) Hash() uint32 { return uint32(d >> 1) }

// Intern returns a list's number, and whether it is new.
func (t *Table) Intern(list []uint64) (id int32, isNew bool) {
	hash := uint64(len(list))
	for _, word := range list {
		hash = Mix(hash, word)
	}
	for d := digest(Mix(hash, 0)) | 1; ; d += 2 {
		if next := t.ids.At(d); *next == 0 {
			t.words = append(Grow(t.words, len(list)), list...)
			t.ends = append(Grow(t.ends, 1), len(t.words))
			*next = int32(len(t.ends))
			return *next - 1, true
		} else if slices.Equal(t.At(*next-1), list) {
			return *next - 1, false
		}
	}
}

// At returns a list, which the caller must not change.
func (t *Table) At(id int32) []uint64 {
	start := 0
	if id > 0 {
		start = t.ends[id-1]
	}
	return t.words[start:t.ends[id]:t.ends[id]]
}

// Reset empties the table, and keeps the memory of its lists.
func (t *Table) Reset() { *t = Table{words: t.words[:0], ends: t.ends[:0]} }

// Bytes returns the memory that the table holds.
func (t *Table) Bytes() int64 { return 8*int64(cap(t.words)+cap(t.ends)) + t.ids.Bytes() }

// Grow prepares for an append of n to an array that grows with a table. Memory that is touched for the first
// time costs more than the search that fills it, so a small array is copied less often than append would.
func Grow[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) || cap(s) > 1<<17 {
		return s
	}
	return append(make([]T, 0, 4*len(s)+n+64), s...)
}
