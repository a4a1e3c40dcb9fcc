package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/latch/latch/internal/games"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/clitest"
)

// The files in testdata/format1 are as users of format 1 have them. They must never be changed.
func TestFormat1StillOpens(t *testing.T) {
	scripts, _ := filepath.Glob("testdata/format1/*.latch")
	played := map[string]bool{}
	for _, script := range scripts {
		game, _, _ := strings.Cut(filepath.Base(script), "-")
		played[game] = true
		t.Run(filepath.Base(script), func(t *testing.T) {
			if game == "stonecutter" {
				testkit.Program(t, "perl")
				testkit.Program(t, "ruby")
			}
			saved := strings.TrimSuffix(script, ".latch") + ".outcome.json"
			for _, args := range [][]string{{"test", "--allow-exec", script}, {"diff", "--allow-exec", saved, script}} {
				if got := clitest.Run("", args...); got.Code != 0 {
					t.Errorf("%v: %s%s", args, got.Stdout, got.Stderr)
				}
			}
		})
	}
	for _, game := range games.Names() {
		if !played[game] {
			t.Errorf("there is no script for the %s game", game)
		}
	}
}
