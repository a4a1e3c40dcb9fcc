package diff

import "slices"

// Op is what a stretch of two aligned runs is.
type Op string

// The kinds of stretch.
const (
	Same    Op = "same"
	Changed Op = "changed" // the same commands, with other results
	Removed Op = "removed" // only in A
	Added   Op = "added"   // only in B
	Block   Op = "block"   // too different to align
)

// A Stretch is steps A[A0:A1] set against B[B0:B1].
type Stretch struct {
	Op             Op
	A0, A1, B0, B1 int
	// Detour says that changed steps have the same changes, and differ only in their beats.
	Detour bool
}

// maxEdits and maxWork bound the search for an alignment. Past either, what differs is one block.
const (
	maxEdits = 10_000
	maxWork  = 400_000_000
)

// A key identifies a step by two numbers: one for its command, and one for the command together with its result.
type key struct{ command, whole int32 }

// An aligner matches the commands of two runs by Myers's algorithm, in linear
// space. Libraries for text diffs do not fit, for two reasons. They give up after a hundred
// edits or so. And steps have two grades of equality: those with the same command belong side by
// side whatever their results, but where a command repeats, the results show which one is new.
type aligner struct {
	a, b          []key
	forward, back []int32
	work          int
	partner       []int32 // for each step of a: its step of b, alone or blocked
}

const alone, blocked = -1, -2

func align(a, b []key) (out []Stretch) {
	al := aligner{a: a, b: b, partner: slices.Repeat([]int32{alone}, len(a))}
	al.between(0, len(a), 0, len(b))
	al.settle()
	i, j := 0, 0
	emit := func(op Op, toI, toJ int) {
		if last := len(out) - 1; last >= 0 && out[last].Op == op {
			out[last].A1, out[last].B1 = toI, toJ
		} else if toI > i || toJ > j {
			out = append(out, Stretch{Op: op, A0: i, A1: toI, B0: j, B1: toJ})
		}
		i, j = toI, toJ
	}
	gap := func(toI, toJ int) {
		if slices.Contains(al.partner[i:toI], blocked) {
			emit(Block, toI, toJ)
		} else if toI > i || toJ > j {
			emit(Removed, toI, j)
			emit(Added, toI, toJ)
		}
	}
	for x, y := range al.partner {
		if y < 0 {
			continue
		}
		gap(x, int(y))
		if a[x] == b[y] {
			emit(Same, x+1, j+1)
		} else {
			emit(Changed, x+1, j+1)
		}
	}
	gap(len(a), len(b))
	return out
}

func (al *aligner) between(a0, a1, b0, b1 int) {
	for ; a0 < a1 && b0 < b1 && al.a[a0].command == al.b[b0].command; a0, b0 = a0+1, b0+1 {
		al.partner[a0] = int32(b0)
	}
	for ; a0 < a1 && b0 < b1 && al.a[a1-1].command == al.b[b1-1].command; a1, b1 = a1-1, b1-1 {
		al.partner[a1-1] = int32(b1 - 1)
	}
	if a0 == a1 || b0 == b1 {
		return
	}
	if x, y, ok := al.middle(al.a[a0:a1], al.b[b0:b1]); ok {
		al.between(a0, a0+x, b0, b0+y)
		al.between(a0+x, a1, b0+y, b1)
	} else {
		al.partner[a0] = blocked
	}
}

// settle improves the pairs whose results differ. If an unpaired neighbour
// on either side has the same command and the same result, that one takes the place.
func (al *aligner) settle() {
	taken := make([]bool, len(al.b))
	for _, j := range al.partner {
		if j >= 0 {
			taken[j] = true
		}
	}
	for i, j := range al.partner {
		if j >= 0 && al.a[i] != al.b[j] && !al.rematch(i, int(j), -1, taken) {
			al.rematch(i, int(j), +1, taken)
		}
	}
}

// rematch looks in one direction for a better partner for step i of a or step j of b, and reports whether it found one.
func (al *aligner) rematch(i, j, direction int, taken []bool) bool {
	const reach = 16
	for n := 1; n <= reach; n++ {
		y := j + n*direction
		if y < 0 || y >= len(al.b) || taken[y] {
			break
		}
		if al.a[i] == al.b[y] {
			al.partner[i], taken[j], taken[y] = int32(y), false, true
			return true
		}
	}
	for n := 1; n <= reach; n++ {
		x := i + n*direction
		if x < 0 || x >= len(al.a) || al.partner[x] != alone {
			break
		}
		if al.a[x] == al.b[j] {
			al.partner[i], al.partner[x] = alone, int32(j)
			return true
		}
	}
	return false
}

// middle finds a point halfway along a shortest edit path, by searching from both ends.
func (al *aligner) middle(a, b []key) (x, y int, ok bool) {
	const zero = maxEdits/2 + 2 // the index of diagonal 0
	if al.forward == nil {
		al.forward, al.back = make([]int32, 2*zero), make([]int32, 2*zero)
	}
	n, m := len(a), len(b)
	delta := n - m
	// reach returns how far a path of d edits comes on diagonal k before its last run of matches, or -1.
	reach := func(v []int32, d, k int) int {
		if d == 0 {
			return 0
		}
		x := -1
		if down := int(v[zero+k+1]); k < d && down >= 0 && down-k <= m {
			x = down
		}
		if right := int(v[zero+k-1]) + 1; k > -d && right > 0 && right <= n {
			x = max(x, right)
		}
		return x
	}
	for d := 0; d <= maxEdits/2 && al.work < maxWork; d++ {
		for k := -d; k <= d; k += 2 {
			from := reach(al.forward, d, k)
			for x = from; x >= 0 && x < n && x-k < m && a[x].command == b[x-k].command; x++ {
			}
			al.forward[zero+k], al.work = int32(x), al.work+1+x-from
			if r := delta - k; delta%2 != 0 && x >= 0 && -d < r && r < d && al.back[zero+r] >= 0 && x+int(al.back[zero+r]) >= n {
				return x, x - k, true
			}
		}
		for k := -d; k <= d; k += 2 {
			from := reach(al.back, d, k)
			for x = from; x >= 0 && x < n && x-k < m && a[n-1-x].command == b[m-1-x+k].command; x++ {
			}
			al.back[zero+k], al.work = int32(x), al.work+1+x-from
			if f := delta - k; delta%2 == 0 && x >= 0 && -d <= f && f <= d && al.forward[zero+f] >= 0 && x+int(al.forward[zero+f]) >= n {
				return n - x, n - x - f, true
			}
		}
	}
	return 0, 0, false
}
