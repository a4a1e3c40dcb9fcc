package game

import (
	"slices"

	"github.com/latch/latch/grammar"
)

// Through returns a token that covers the words, to place an error.
func Through(words []grammar.Token) grammar.Token {
	if len(words) == 0 {
		return Whole
	}
	t := words[0]
	t.End = words[len(words)-1].End
	return t
}

// IsParam reports whether a token is a macro's parameter.
func IsParam(t grammar.Token) bool { return t.Kind == grammar.Param }

// HasParam reports whether one of the words is a macro's parameter.
func HasParam(words []grammar.Token) bool { return slices.ContainsFunc(words, IsParam) }

// Split groups words into names, for a command in which quotes were left out.
// known says whether a word, or several joined, is a name. Split returns one way
// to group the words, and how many ways there are, counting no further than two.
// If parts is above 0, a way counts only if it gives exactly that many names.
func Split(words []grammar.Token, parts int, known func(t grammar.Token, joined bool) bool) (names []grammar.Token, ways int) {
	const longest = 16 // words in one name
	type reading struct {
		first grammar.Token
		rest  *reading
		ways  int
	}
	// from[i] holds the readings of words[i:], by their number of names.
	from := make([]map[int]*reading, len(words)+1)
	from[len(words)] = map[int]*reading{0: {ways: 1}}
	for i := len(words) - 1; i >= 0; i-- {
		from[i] = map[int]*reading{}
		for end := i + 1; end <= min(len(words), i+longest); end++ {
			t, ok := grammar.Join(words[i:end])
			if !ok || !known(t, end > i+1) {
				continue
			}
			for n, rest := range from[end] {
				if parts > 0 {
					n++
				}
				if same := from[i][n]; same != nil {
					same.ways = 2
				} else if n <= parts {
					from[i][n] = &reading{t, rest, rest.ways}
				}
			}
		}
	}
	r := from[0][parts]
	if r == nil {
		return nil, 0
	}
	for ways = r.ways; r.rest != nil; r = r.rest {
		names = append(names, r.first)
	}
	return names, ways
}
