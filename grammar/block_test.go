package grammar

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A space at the end of a line keeps it from the cache of repeated lines, and changes nothing else.
func TestRepeatedLinesParseAsOthersDo(t *testing.T) {
	lines := []string{"take a", "  take a", "\ttake b", "go 1; go 2", "go 1", "", "repeat 2 {", "repeat 2", "{", "}", "} else {",
		"if has a {", "expect has a and", "has b", "commands", `say "a;b"`, "go 1 # back", "e"}
	parse := func(text string) (all []string) {
		file, errs := new(Parser).ParseFile(&Source{Text: text})
		for _, stmt := range file.Block {
			span := file.Span(stmt)
			all = append(all, span.String(), strings.Join(strings.Fields(span.Text()), " "), string(rune(stmt.line)), string(rune(stmt.inside)))
		}
		for _, err := range errs {
			all = append(all, err.Error())
		}
		return all
	}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		var script []string
		for range 300 {
			script = append(script, lines[random.IntN(1+random.IntN(len(lines)))])
		}
		if got, want := parse(strings.Join(script, "\n")), parse(strings.Join(script, " \n")); !slices.Equal(got, want) {
			t.Fatalf("seed %d:\n got %q\nwant %q", seed, got, want)
		}
	}
}
