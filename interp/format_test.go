package interp_test

import (
	"regexp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/interp"
)

var comment = regexp.MustCompile(`#.*`)

func TestFormatIsIdempotentAndKeepsCommentsAndOutcome(t *testing.T) {
	testkit.Check(t, testkit.Size(250, 1000), func(t *rapid.T) {
		text := level + statements(t, 0)
		once, err := interp.Format(&grammar.Source{Text: text})
		if err != nil {
			t.Fatal(err)
		}
		if twice, err := interp.Format(&grammar.Source{Text: once}); twice != once {
			t.Fatalf("formatting again gives %v\n%s\nfrom\n%s", err, twice, once)
		}
		if !slices.Equal(comment.FindAllString(text, -1), comment.FindAllString(once, -1)) {
			t.Fatalf("the comments differ in\n%s", once)
		}
		if finalFacts(t, text) != finalFacts(t, once) {
			t.Fatalf("the outcome differs in\n%s", once)
		}
	})
}
