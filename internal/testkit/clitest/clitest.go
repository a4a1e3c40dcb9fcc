// Package clitest runs the latch command in tests, as a process of its own.
package clitest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/latch/latch/internal/front/cli"
	"github.com/latch/latch/internal/testkit"
)

// Main is a package's TestMain. It puts latch on the PATH, for scripts and for exec.Command.
func Main(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"latch": func() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
	})
}

// Scripts runs the package's testdata/*.txtar. Beside testscript's own commands they have:
//
//	exits CODE ARGS…   run latch, which must end with this exit code
//	needs PROGRAM…     skip unless these are installed, or fail under CI
//
// $EXAMPLES is the examples' folder. With UPDATE=1 in the environment, a cmp
// that fails rewrites the script's expected text.
func Scripts(t *testing.T) {
	examples := filepath.Join(testkit.Root(t), "examples")
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: os.Getenv("UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("HOME", env.WorkDir)
			env.Values[skipKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "needs": needs},
	})
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: exits CODE ARGS…")
	}
	code := 0
	if err := ts.Exec("latch", args[1:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] || strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("latch ended with exit code %d, want %s", code, args[0])
	}
}

func needs(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
			ts.Fatalf("this test needs %s, and CI must have it", program)
		} else if err != nil {
			ts.Value(skipKey{}).(testscript.T).Skip("this test needs " + program)
		}
	}
}

type skipKey struct{}

// A Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run runs the command line in this process.
func Run(stdin string, args ...string) Result {
	var stdout, stderr strings.Builder
	code := cli.Main(args, strings.NewReader(stdin), &stdout, &stderr)
	return Result{stdout.String(), stderr.String(), code}
}
