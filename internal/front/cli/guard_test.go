//go:build linux

package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/latch/latch/internal/testkit/clitest"
)

// interrupt runs latch on a script that it reads from a named pipe. It sends
// Ctrl-C once the pipe is open, and then the script, or with "" keeps latch waiting.
func interrupt(t *testing.T, script string, args ...string) {
	t.Helper()
	dir := t.TempDir()
	pipe := filepath.Join(dir, "a.latch")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "latch", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	time.Sleep(300 * time.Millisecond) // signals are caught only once a command has taken a moment
	cmd.Process.Signal(os.Interrupt)
	if script != "" {
		writer.WriteString(script)
		writer.Close()
	}
	cmd.Wait()
	left, _ := os.ReadDir(dir)
	if cmd.ProcessState.ExitCode() != 3 || !strings.Contains(stderr.String(), "interrupted") || len(left) != 1 {
		t.Errorf("latch %s: %v, left %v\n%s", args, cmd.ProcessState, left, &stderr)
	}
}

func TestCtrlCIsExit3EvenWhereWorkCannotNoticeIt(t *testing.T) {
	var running sync.WaitGroup
	for _, args := range []string{
		"run", "run --html page.html", "test", "test --junit out.xml", "test --watch", "repl", "diff a.latch",
		"solve", "explain", "traps", "chart", "export --pddl out", "check", "fmt -w",
	} {
		running.Go(func() {
			t.Run(args, func(t *testing.T) { interrupt(t, "", append(strings.Fields(args), "a.latch")...) })
		})
	}
	running.Wait()
}

func TestCtrlCStopsAnEndlessRunAndLeavesNoFile(t *testing.T) {
	for _, args := range []string{"run -q", "run --html page.html", "test --update --junit out.xml", "diff a.latch"} {
		interrupt(t, "while true { go 1 }", append(strings.Fields(args), "a.latch", "--max-steps", "999999999999")...)
	}
}

func TestBudgetsBindTheWholeCommand(t *testing.T) {
	// Each of these rules has to rule out all those before it, so their export is quadratic.
	rivals := numbered(6000, "action next if f%d sets f%d\n") + "start 0 sets f0"
	for _, c := range []struct{ script, args, message string }{
		{rivals, "export --pddl out --timeout 200ms -", "raise --timeout"},
		{rivals, "export --pddl out --max-memory 40MiB -", "raise --max-memory"},
		{"while true { go 1 }", "diff --max-steps 999999999999 --max-memory 40MiB - -", "raise --max-memory"},
	} {
		cmd := exec.Command("latch", strings.Fields(c.args)...)
		cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(c.script)
		out, _ := cmd.CombinedOutput()
		left, _ := os.ReadDir(cmd.Dir)
		if cmd.ProcessState.ExitCode() != 3 || !strings.Contains(string(out), c.message) || len(left) > 0 {
			t.Errorf("latch %s: %v, left %v\n%s", c.args, cmd.ProcessState, left, out)
		}
	}
}

func TestExportGrowsWithTheLevel(t *testing.T) {
	size := func(rooms int) int64 {
		dir := t.TempDir()
		if got := clitest.Run(compass(rooms), "export", "--pddl", dir, "-"); got.Code != 0 {
			t.Fatal(got.Stderr)
		}
		info, _ := os.Stat(filepath.Join(dir, "domain.pddl"))
		return info.Size()
	}
	if small, large := size(50), size(500); large > 11*small {
		t.Errorf("ten times the rooms take %d bytes, not about ten times %d", large, small)
	}
}

// compass is a row of rooms, with one command that leads on from each.
func compass(rooms int) string {
	return numbered(rooms, "room r%d\naction north if at r%[1]d goes r%d\n") + fmt.Sprintf("room r%d\ngoal at r%[1]d\n", rooms)
}
