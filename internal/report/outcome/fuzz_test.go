package outcome_test

import (
	"io"
	"strings"
	"testing"

	"github.com/latch/latch/internal/report/diff"
	"github.com/latch/latch/internal/report/outcome"
	"github.com/latch/latch/internal/report/render"
)

// FuzzRead checks that any file is refused with a position, or is an outcome that is the same as itself.
func FuzzRead(f *testing.F) {
	f.Add(`{"format": 1, "game": "pursuit", "scenarios": [{"name": "a", "outcome": "caught", "passed": true,
		"steps": [{"file": "a", "line": 1, "command": "turn", "reason": null, "changes": {"at": [1, 2], "bag": {"added": ["x"]}}}],
		"failures": [], "facts": {"n": 1, "w": "x", "l": [], "b": true, "z": null}}]}`)
	f.Add(`{"format": 2}`)
	f.Add("\ufeff{\"scenarios\": [{\"steps\": [3]}]}")
	f.Fuzz(func(t *testing.T, text string) {
		saved, err := outcome.Read("fuzz", strings.NewReader(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "fuzz:") {
				t.Fatalf("the error has no position: %v", err)
			}
			return
		}
		pairs, err := diff.Outcomes(t.Context(), saved, saved, diff.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, pair := range pairs {
			pair.Write(io.Discard, render.Style{})
			if !pair.Same() {
				t.Fatalf("scenario %s differs from itself", pair.A.Name)
			}
		}
	})
}
