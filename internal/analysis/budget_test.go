package analysis_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/interp"
)

func TestATimeoutEndsAnEndlessScenario(t *testing.T) {
	outer, cancel := analysis.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	ctx, cancel := analysis.WithTimeout(outer, time.Hour)
	defer cancel()
	session, err := open(level+"while not won { take key; drop key }").Program.Start(ctx, "", interp.Options{MaxSteps: math.MaxInt})
	if err == nil {
		err = session.Finish(ctx)
	}
	if !errors.Is(err, engine.ErrBudget) || !strings.Contains(err.Error(), "20ms") {
		t.Errorf("got %v", err)
	}
}

func TestATimeoutEndsTheSolver(t *testing.T) {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, "room r%d: key%[1]d\ndoor r%[1]d <-> r%d if has key%[1]d\n", i, i+1)
	}
	advisor := advisorOf(t, open(text.String()+"room r2000\ngoal at r2000"), game.Options{Timeout: time.Millisecond})
	result, err := advisor.Solve(t.Context(), advisor.Start(), analysis.SolveOptions{})
	if result.Winnable && len(result.Commands) <= result.Bound || !errors.Is(err, engine.ErrBudget) {
		t.Errorf("got a win in %d, a bound of %d, and the error %v", len(result.Commands), result.Bound, err)
	}
}

// TestAsWebAssembly runs the tests of the budgets and of the solver's answers under Node.js.
// No timer fires there while Go code is busy.
func TestAsWebAssembly(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("this is that run")
	}
	testkit.Long(t)
	testkit.Program(t, "node")
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	runner := filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec_node.js")
	node := fmt.Sprintf("-exec=node --stack-size=8192 %q", runner)
	cmd := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-run=Timeout|Diagnose", node, ".")
	cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
