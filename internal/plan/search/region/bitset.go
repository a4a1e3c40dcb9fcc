package region

import (
	"iter"
	"math/bits"
)

// A bitset is a set of small numbers: rooms, flags, items or ops.
type bitset[T ~int32] []uint64

func newBitset[T ~int32](size int) bitset[T] { return make(bitset[T], (size+63)/64) }

func (b bitset[T]) has(i T) bool { return b[i>>6]>>(i&63)&1 != 0 }
func (b bitset[T]) add(i T)      { b[i>>6] |= 1 << (i & 63) }
func (b bitset[T]) remove(i T)   { b[i>>6] &^= 1 << (i & 63) }

// insert adds a number, and reports whether it is new.
func (b bitset[T]) insert(i T) bool {
	isNew := !b.has(i)
	b.add(i)
	return isNew
}

func (b bitset[T]) addAll(other bitset[T]) {
	for i, word := range other {
		b[i] |= word
	}
}

// keepOnly removes what another set lacks.
func (b bitset[T]) keepOnly(other bitset[T]) {
	for i, word := range other {
		b[i] &= word
	}
}

func (b bitset[T]) covers(other bitset[T]) bool {
	for i, word := range other {
		if word&^b[i] != 0 {
			return false
		}
	}
	return true
}

func (b bitset[T]) isEmpty() bool { return !b.meets(b) }

func (b bitset[T]) meets(other bitset[T]) bool {
	for i, word := range other {
		if word&b[i] != 0 {
			return true
		}
	}
	return false
}

// all yields the numbers in order.
func (b bitset[T]) all() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(T(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
