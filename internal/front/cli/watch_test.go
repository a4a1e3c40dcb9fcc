//go:build linux

package cli_test

import (
	"os/exec"
	"testing"

	"github.com/latch/latch/internal/testkit/clitest"
)

func TestWatchRunsAgainAfterEachKindOfChange(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	sh := func(line string) {
		t.Helper()
		cmd := exec.Command("sh", "-ec", line)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
	}
	sh(`mkdir levels levels/sub lib away
		echo 'room 0: J' > lib/map.latch
		echo 'include "../lib/map.latch"; take J; go 9' > levels/a.latch
		echo 'expect true' > away/target; ln -s ../away/target levels/link.latch
		echo 'expect true' > levels/sub/b.latch`)
	cmd := exec.Command("latch", "test", "--watch", "levels")
	cmd.Dir = dir
	screen := clitest.StartTerminal(t, cmd)
	screen.Await("3 passed, 0 failed", "Watching")
	for _, c := range []struct{ change, summary string }{
		{"echo 'expect false' > away/target", "2 passed, 1 failed"},
		{"mv levels/sub away", "1 passed, 1 failed"},
		{"echo 'expect true' > levels/U.LATCH", "2 passed, 1 failed"},
		{"mv lib old", "1 passed, 1 failed, 1 could not be run"},
		{"mkdir new; echo 'room 1: J' > new/map.latch; mv new lib", "1 passed, 2 failed"},
		{"mv levels gone; mv away/sub levels", "1 passed, 0 failed"},
		{"echo 'expect false' > draft; mv draft levels/b.latch", "0 passed, 1 failed"},
	} {
		sh(c.change)
		screen.Await(c.summary, "Watching")
	}
	screen.Type("\x03")
	screen.AwaitExit(0)
}
