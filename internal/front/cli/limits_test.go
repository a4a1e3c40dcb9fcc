//go:build linux

package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func numbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i, i+1)
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	const deep = 200_000
	for _, c := range []struct {
		name, script string
		code         int
		message      string
	}{
		{"endless loop", "while true { go 1 }", 3, "budget of 10,000,000"},
		{"empty loop", "repeat 999999999999 { }", 3, "budget of 10,000,000"},
		{"failing loop", "while true { expect won }", 3, "budget of 10,000,000"},
		{"endless gifts", "action a gives" + strings.Repeat(" x", 1000) + "\nwhile true { a }", 3, "10,000,000 items"},
		{"large goal", "goal at 1" + strings.Repeat(" or at 1", 2000) + "\nwhile true { go 0 }", 3, "budget of 10,000,000"},
		{"many rules", strings.Repeat("action a if at 1\n", 2000) + "while true { a }", 3, "budget of 10,000,000"},
		{"recursion", "macro a { b }\nmacro b { a }\na", 2, "recursion is not allowed"},
		{"doubling", numbered(80, "macro m%d { m%[2]d; m%[2]d }\n") + "macro m80 { go 1 }\nm0", 3, "budget of 10,000,000"},
		{"deep macros", numbered(5000, "macro m%d { m%d }\n") + "macro m5000 { go 1 }\nm0", 2, "limit of 100"},
		{"after cycle", "scenario a after b { }\nscenario b after a { }", 2, "form a cycle"},
		{"brackets", "expect " + strings.Repeat("(", deep) + "won" + strings.Repeat(")", deep), 2, "limit of 100"},
		{"open brackets", "goal " + strings.Repeat("(\n", deep), 2, "limit of 100"},
		{"nots", "expect " + strings.Repeat("not ", deep) + "won", 2, "limit of 100"},
		{"blocks", strings.Repeat("if won {", deep), 2, "limit of 100"},
		{"long line", "take " + strings.Repeat("x ", 1<<20), 2, "limit of 1 MiB"},
		{"long name", "room " + strings.Repeat("x", 257), 2, "limit of 256"},
		{"many errors", strings.Repeat("go 11\n", deep), 2, "Only the first 100"},
		{"control character", "go \x01", 2, "control character U+0001"},
		{"colour codes", "\x1b[32mgo 1\x1b[0m", 2, "a terminal's colour codes"},
		{"large file", strings.Repeat("# padding padding padding padding\n", 2<<20), 2, "limit of 64 MiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			cmd := exec.Command("latch", "run", "--quiet", "-")
			cmd.Stdin = strings.NewReader(c.script)
			out, _ := cmd.CombinedOutput()
			if code := cmd.ProcessState.ExitCode(); code != c.code || !strings.Contains(string(out), c.message) {
				t.Errorf("exit %d, want %d and %q:\n%.500s", code, c.code, c.message, out)
			}
		})
	}
}

func TestOutputThatCannotBeWritten(t *testing.T) {
	reader, closed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer closed.Close()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer full.Close()
	for message, out := range map[string]*os.File{"broken pipe": closed, "no space left": full} {
		for _, args := range []string{"run -", "run --json -", "fmt -", "test -", "repl", "examples"} {
			var stderr strings.Builder
			cmd := exec.Command("latch", strings.Fields(args)...)
			cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader("repeat 5000 { go 1 }\n"), out, &stderr
			cmd.Run()
			if cmd.ProcessState.ExitCode() != 2 || !strings.HasPrefix(stderr.String(), "latch: cannot write the output: "+message) {
				t.Errorf("latch %s: exit %d, %s", args, cmd.ProcessState.ExitCode(), &stderr)
			}
		}
	}
}
