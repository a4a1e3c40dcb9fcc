// Package bitset has sets of small numbers, such as rooms, flags or items.
package bitset

import (
	"iter"
	"math/bits"
)

// A Set holds numbers below the size that it was made with. Sets that meet in one call must have the same size.
type Set[T ~int32] []uint64

// New returns an empty set for the numbers below a size.
func New[T ~int32](size int) Set[T] { return make(Set[T], (size+63)/64) }

// Has reports whether a number is in the set.
func (s Set[T]) Has(i T) bool { return s[i>>6]>>(i&63)&1 != 0 }

// Add adds a number.
func (s Set[T]) Add(i T) { s[i>>6] |= 1 << (i & 63) }

// Remove removes a number.
func (s Set[T]) Remove(i T) { s[i>>6] &^= 1 << (i & 63) }

// Put adds a number, or with false removes it.
func (s Set[T]) Put(i T, isIn bool) {
	if s.Has(i) != isIn {
		s[i>>6] ^= 1 << (i & 63)
	}
}

// Insert adds a number, and reports whether it is new.
func (s Set[T]) Insert(i T) bool {
	isNew := !s.Has(i)
	s.Add(i)
	return isNew
}

// AddAll adds the numbers of another set.
func (s Set[T]) AddAll(other Set[T]) {
	for i, word := range other {
		s[i] |= word
	}
}

// KeepOnly removes what another set lacks.
func (s Set[T]) KeepOnly(other Set[T]) {
	for i, word := range other {
		s[i] &= word
	}
}

// Covers reports whether the set has all the numbers of another.
func (s Set[T]) Covers(other Set[T]) bool {
	for i, word := range other {
		if word&^s[i] != 0 {
			return false
		}
	}
	return true
}

// Meets reports whether two sets have a number in common.
func (s Set[T]) Meets(other Set[T]) bool {
	for i, word := range other {
		if word&s[i] != 0 {
			return true
		}
	}
	return false
}

// IsEmpty reports whether the set has no number.
func (s Set[T]) IsEmpty() bool { return !s.Meets(s) }

// All yields the numbers in order.
func (s Set[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(T(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
