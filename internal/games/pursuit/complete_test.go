package pursuit_test

import (
	"strings"
	"testing"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/analysis/complete"
	"github.com/latch/latch/interp"
)

func TestCompletionOffersWhatFits(t *testing.T) {
	program, err := interp.Load(&grammar.Source{Name: "a", Text: "game pursuit"}, interp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"steer ":                  "sherlock watson",
		"steer watson ":           "U D L R",
		"expect at ":              "criminal sherlock watson",
		"expect hp ":              "sherlock watson",
		"expect catcher = ":       "sherlock watson",
		"expect bag watson has E": "EnergyDrink ExcemptionCard",
		"bag watson: P":           "PassingCard",
		"robot ":                  "C S W SW",
		"set ":                    "movers rounds stop",
		"set stop e":              "either-zero either-one",
	} {
		var got []string
		for _, c := range complete.Of(program).Statement(line) {
			got = append(got, c.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q offers %q, want %s", line, got, want)
		}
	}
}
