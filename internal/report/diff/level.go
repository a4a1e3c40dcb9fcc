package diff

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/report/render"
)

// Moved is the Op of a declaration that stands elsewhere in an order that matters.
const Moved Op = "moved"

// An Edit is a declaration that differs, with its text on each side that has it.
type Edit struct {
	Op Op      `json:"op"`
	A  *string `json:"a"`
	B  *string `json:"b"`
}

// Declarations returns what differs between two levels: what only A has, and then the rest in B's order.
func Declarations(a, b []game.Declaration) []Edit {
	edits := []Edit{}
	if slices.Equal(a, b) {
		return edits
	}
	a, b = distinct(a), distinct(b)
	partner, taken := slices.Repeat([]int{alone}, len(b)), make([]bool, len(a)) // for each of b, its index in a
	pairBy := func(key func(game.Declaration) string) {
		free := map[string][]int{}
		for i, d := range a {
			if !taken[i] {
				free[key(d)] = append(free[key(d)], i)
			}
		}
		for j, d := range b {
			if queue := free[key(d)]; partner[j] == alone && len(queue) > 0 {
				partner[j], taken[queue[0]], free[key(d)] = queue[0], true, queue[1:]
			}
		}
	}
	pairBy(func(d game.Declaration) string { return d.Meaning })
	moved := outOfOrder(b, partner)
	pairBy(func(d game.Declaration) string { return d.Subject })
	for i := range a {
		if !taken[i] {
			edits = append(edits, Edit{Removed, &a[i].Text, nil})
		}
	}
	for j, i := range partner {
		switch {
		case i == alone:
			edits = append(edits, Edit{Added, nil, &b[j].Text})
		case a[i].Meaning != b[j].Meaning:
			edits = append(edits, Edit{Changed, &a[i].Text, &b[j].Text})
		case moved[j]:
			edits = append(edits, Edit{Moved, &a[i].Text, &b[j].Text})
		}
	}
	return edits
}

// distinct leaves out what is merely said again. In a sequence that counts.
func distinct(all []game.Declaration) []game.Declaration {
	seen := make(map[string]bool, len(all))
	return slices.DeleteFunc(slices.Clone(all), func(d game.Declaration) bool {
		again := seen[d.Meaning] && d.Sequence == ""
		seen[d.Meaning] = true
		return again
	})
}

// outOfOrder marks the fewest of B's declarations that must move for each sequence to be in the order of their partners.
func outOfOrder(b []game.Declaration, partner []int) []bool {
	sequences := map[string][]int{}
	for j, d := range b {
		if d.Sequence != "" && partner[j] != alone {
			sequences[d.Sequence] = append(sequences[d.Sequence], j)
		}
	}
	moved := make([]bool, len(b))
	for _, members := range sequences {
		var keys []key
		for _, j := range members {
			keys = append(keys, key{int32(partner[j]), int32(partner[j])})
		}
		inA := slices.SortedFunc(slices.Values(keys), func(x, y key) int { return int(x.whole - y.whole) })
		for _, s := range align(inA, keys) {
			for _, j := range members[s.B0:s.B1] {
				moved[j] = s.Op != Same
			}
		}
	}
	return moved
}

// WriteEdits lists declarations that differ, for people.
func WriteEdits(w io.Writer, style render.Style, edits []Edit) {
	const most, width = 200, 200
	row := func(paint func(string) string, sign, text, note string) {
		fmt.Fprintln(w, paint(render.Printable("  "+sign+" "+strings.ReplaceAll(prose.Clip(text, width), "\n", "⏎")+note)))
	}
	for _, e := range edits[:min(len(edits), most)] {
		switch e.Op {
		case Removed:
			row(style.Bad, "-", *e.A, "")
		case Added:
			row(style.Good, "+", *e.B, "")
		case Moved:
			row(style.Warn, "~", *e.B, "  (in another place in the order)")
		default:
			a, b := abridged(*e.A, *e.B, width/2)
			row(style.Bad, "-", a, "")
			row(style.Good, "+", b, "")
		}
	}
	if len(edits) > most {
		fmt.Fprintf(w, "    … and %s more; --json has all of it\n", prose.Number(len(edits)-most))
	}
}

// abridged shortens to about n bytes what two texts begin with in common, so that clipping them leaves their difference.
func abridged(a, b string, n int) (string, string) {
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	if common <= n || max(len(a), len(b)) <= 2*n {
		return a, b
	}
	from := common - n/2
	for from < common && !utf8.RuneStart(a[from]) {
		from++
	}
	head := prose.Clip(a, n/2)
	return head + a[from:], head + b[from:]
}
