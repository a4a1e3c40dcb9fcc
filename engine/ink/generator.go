package ink

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// A generator gives the rolls that follow SEED_RANDOM in play, which are those of inkjs. A search does not use it.
type generator struct {
	isSeeded   bool
	seed, last int64 // the last number that has come from the seed
	count      int   // how many have
	history    *seededRoll
	overruled  int // how many rolls have been other than its own
}

// A seededRoll is one that follows SEED_RANDOM. It does not change once it is in a history.
type seededRoll struct {
	source
	position int // in a shuffle's round
	n, sides int // the result counts from 0
	before   *seededRoll
}

// A source is what decides a seeded roll, on every runtime.
type source struct {
	seed  int64 // for a shuffle, with its path's hash and its round added
	count int   // of the rolls since the seed, which shuffles neither read nor change
	parts int   // of a shuffle, or else 0
}

// lehmer returns the number that follows another in the generator of inkjs.
func lehmer(n int64) int64 {
	if n %= math.MaxInt32; n <= 0 {
		n += math.MaxInt32 - 1
	}
	return n * 48271 % math.MaxInt32
}

// pathHash returns what a container's path, such as "knot.0.c-1", adds to the seed of a shuffle in it.
func (st *Story) pathHash(id int32) (sum int64) {
	var parts []string
	for ; id != 0; id = st.containers[id].parent {
		parts = append(parts, cmp.Or(st.containers[id].name, strconv.Itoa(int(st.containers[id].index))))
	}
	for _, unit := range utf16.Encode([]rune(strings.Join(parts, "."))) {
		sum += int64(unit)
	}
	return sum
}

// dieFor returns the die of RANDOM or LIST_RANDOM, and moves the generator on.
func (s *State) dieFor(least, most int) die {
	d, g := die{least: least, most: most}, &s.generator
	if g.isSeeded && s.space == nil {
		g.last, g.count = lehmer(g.seed+g.last), g.count+1
		d.seeded = &seededRoll{source: source{seed: g.seed, count: g.count}, n: int(g.last % int64(most-least+1)), sides: most - least + 1}
	}
	return d
}

// shuffleRoll returns the generator's roll, if any, for a shuffle that has been met so many times before.
func (s *State) shuffleRoll(in *instr, met, parts int) *seededRoll {
	if !s.generator.isSeeded || s.space != nil {
		return nil
	}
	seed := s.generator.seed + s.story.pathHash(in.in) + int64(met/parts)
	r, left := &seededRoll{source: source{seed: seed, parts: parts}, position: met % parts, sides: parts}, make([]int, parts)
	for i := range left {
		left[i] = i
	}
	for range r.position + 1 {
		seed = lehmer(seed)
		i := int(seed % int64(len(left)))
		r.n, s.steps = left[i], s.steps+1+parts/64
		left = slices.Delete(left, i, i+1)
	}
	return r
}

// note adds the result of a seeded die to the history.
func (g *generator) note(d die, result int) {
	r := d.seeded
	if result != d.result(r.n) {
		r.n = d.side(result)
		g.overruled++
	}
	r.before, g.history = g.history, r
}

// Overruled returns how many rolls so far have been other than those that the story's SEED_RANDOM gives in play.
func (s *State) Overruled() int { return s.generator.overruled }
