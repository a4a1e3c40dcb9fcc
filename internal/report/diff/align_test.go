package diff

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/latch/latch/internal/testkit"
)

// common returns the length of a longest common subsequence of commands.
func common(a, b []key) int {
	row := make([]int, len(b)+1)
	for _, x := range a {
		diagonal := 0
		for j, y := range b {
			best := max(row[j], row[j+1])
			if x.command == y.command {
				best = diagonal + 1
			}
			diagonal, row[j+1] = row[j+1], best
		}
	}
	return row[len(b)]
}

func TestAlignmentIsWholeAndShortest(t *testing.T) {
	keys := rapid.SliceOfN(rapid.Map(rapid.Int32Range(0, 7), func(n int32) key { return key{n / 2, n} }), 0, 60)
	testkit.Check(t, 5000, func(t *rapid.T) {
		a, b := keys.Draw(t, "a"), keys.Draw(t, "b")
		i, j, paired := 0, 0, 0
		for _, s := range align(a, b) {
			if s.A0 != i || s.B0 != j || s.Op == Block {
				t.Fatalf("%+v does not go on from %d, %d", s, i, j)
			}
			for k := 0; (s.Op == Same || s.Op == Changed) && i+k < s.A1; k++ {
				paired++
				if a[i+k].command != b[j+k].command || (a[i+k] == b[j+k]) != (s.Op == Same) {
					t.Fatalf("%+v pairs %v with %v", s, a[i+k], b[j+k])
				}
			}
			i, j = s.A1, s.B1
		}
		if i != len(a) || j != len(b) || paired != common(a, b) {
			t.Fatalf("it ends at %d, %d with %d pairs, want %d", i, j, paired, common(a, b))
		}
	})
}

func TestRepeatsInALongRunAreOneRowEach(t *testing.T) {
	var a, b []key
	for i := range int32(100_000) {
		k := key{i % 4, i % 4}
		a, b = append(a, k), append(b, k)
		if i%10_001 == 5000 {
			b = append(b, key{k.command, 9}) // the same command again, refused
		}
	}
	rows := 0
	for _, s := range align(a, b) {
		if s.Op != Same {
			rows += max(s.A1-s.A0, s.B1-s.B0)
		}
	}
	if rows != 10 {
		t.Errorf("%d rows differ, want 10", rows)
	}
}

func TestTooManyEditsAreOneBlock(t *testing.T) {
	a, b := slices.Repeat([]key{{1, 1}}, maxEdits), slices.Repeat([]key{{2, 2}}, maxEdits)
	if got, want := align(a, b), []Stretch{{Op: Block, A1: maxEdits, B1: maxEdits}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
