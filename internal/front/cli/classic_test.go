package cli_test

import (
	"os"
	"strings"
	"testing"

	"github.com/latch/latch/internal/testkit/clitest"
)

// The cases are those of the Code Golf challenge "A Tiny Adventure", codegolf.stackexchange.com/q/89015.
func TestClassicCases(t *testing.T) {
	cases, err := os.ReadFile("testdata/classic.cases")
	if err != nil {
		t.Fatal(err)
	}
	played := 0
	for line := range strings.Lines(string(cases)) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		played++
		verdict, args := words[0], words[1:]
		for i := range args {
			args[i] = strings.Trim(args[i], "'")
		}
		want := clitest.Result{Stdout: verdict + "\n", Code: map[string]int{"pass": 0, "fail": 1}[verdict]}
		if got := clitest.Run("", args...); got != want {
			t.Errorf("as bare arguments, %s gave %+v", line, got)
		}
		if got := clitest.Run("", append([]string{"classic"}, args...)...); got != want {
			t.Errorf("as arguments, %s gave %+v", line, got)
		}
		script := clitest.Run("", append([]string{"classic", "--script"}, args...)...).Stdout
		if got := clitest.Run(script, "run", "-"); got.Code != want.Code {
			t.Errorf("as a script, %s gave %+v", line, got)
		}
	}
	if played != 58 {
		t.Errorf("played %d cases, want 58", played)
	}
}
