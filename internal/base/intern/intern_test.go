package intern_test

import (
	"slices"
	"testing"

	"github.com/latch/latch/internal/base/intern"
)

// So many lists that some have the same hash.
func TestEachListHasItsOwnNumber(t *testing.T) {
	var table intern.Table
	for pass, wantsNew := range []bool{true, false, true} {
		if pass == 2 {
			table.Reset()
		}
		for i := range uint64(200_000) {
			list := []uint64{i / 3, i * i, 0}[:min(i, 2+i%2)]
			if id, isNew := table.Intern(list); id != int32(i) || isNew != wantsNew || !slices.Equal(table.At(id), list) {
				t.Fatalf("pass %d: list %d got %d, %t", pass, i, id, isNew)
			}
		}
	}
}
