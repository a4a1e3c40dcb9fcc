package pqueue_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/latch/latch/internal/base/pqueue"
)

func TestGivesTheLeastKeyFirst(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var q pqueue.Queue[int]
	var keys []uint64
	for step := 0; step < 2000 || len(keys) > 0; step++ {
		if step < 2000 && (len(keys) == 0 || random.IntN(3) > 0) {
			key := random.Uint64N(300)
			q.Push(key, -int(key))
			keys = append(keys, key)
			continue
		}
		slices.Sort(keys)
		if key, value := q.Pop(); key != keys[0] || value != -int(key) || len(q) != len(keys)-1 {
			t.Fatalf("got %d with %d and %d left, want %d and %d left", key, value, len(q), keys[0], len(keys)-1)
		}
		keys = keys[1:]
	}
}
