package name

import "iter"

// Nearest returns the candidate that s is most likely a misspelling of, or "".
// Of equally near candidates the first wins.
func Nearest(s string, candidates iter.Seq[string]) string {
	typed := []rune(Key(s))
	best, limit := "", min((len(typed)+1)/3, 3)
	for c := range candidates {
		if d := distance(typed, []rune(Key(c)), limit); d <= limit {
			best, limit = c, d-1
		}
	}
	return best
}

// Suggest returns "; did you mean X?" for the nearest candidate, or "".
func Suggest(s string, candidates iter.Seq[string]) string {
	if near := Nearest(s, candidates); near != "" {
		return "; did you mean " + Phrase(near) + "?"
	}
	return ""
}

// distance counts the insertions, deletions, changes and swaps of neighbours
// that turn a into b. Any result above limit means only "too many", which
// keeps the search to a few branches however long the names are.
func distance(a, b []rune, limit int) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	gap := max(len(a)-len(b), len(b)-len(a))
	if len(a) == 0 || len(b) == 0 {
		return gap
	}
	if limit <= 0 || gap > limit {
		return max(limit, 0) + 1
	}
	d := min(distance(a[1:], b[1:], limit-1), distance(a[1:], b, limit-1), distance(a, b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		d = min(d, distance(a[2:], b[2:], limit-1))
	}
	return d + 1
}
