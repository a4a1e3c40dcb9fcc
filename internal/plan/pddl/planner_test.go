package pddl_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/engine/adventure/solve"
	"github.com/latch/latch/internal/plan/pddl"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit/levels"
)

// A search is one of the planner's configurations, with the time in which it must decide a level for it to count.
type search struct {
	alias string
	limit time.Duration
}

var (
	forShortest = search{"seq-opt-bjolp", 20 * time.Second}
	forAny      = search{"lama-first", 60 * time.Second}
)

// planner returns Fast Downward's fast-downward.py, which FAST_DOWNWARD names, or its folder.
func planner(t testing.TB) string {
	path := os.Getenv("FAST_DOWNWARD")
	if path == "" {
		t.Skip("FAST_DOWNWARD does not name a build of Fast Downward")
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "fast-downward.py")
	}
	return path
}

// plan exports a level, and returns the planner's answer and its whole time. The answer is "" if time ran out.
func (s search) plan(t testing.TB, start *adventure.State) (answer string, took time.Duration) {
	domain, problem, err := pddl.Export(context.Background(), task.Compile(start), 2<<30)
	if err != nil {
		return "", 0
	}
	dir := t.TempDir()
	for file, text := range map[string]string{"domain.pddl": domain, "problem.pddl": problem} {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	seconds := strconv.Itoa(int(s.limit.Seconds()) + 2)
	cmd := exec.Command(planner(t), "--overall-time-limit", seconds, "--alias", s.alias, "domain.pddl", "problem.pddl")
	cmd.Dir = dir
	began := time.Now()
	out, _ := cmd.CombinedOutput()
	took = time.Since(began)
	switch code, cost := cmd.ProcessState.ExitCode(), regexp.MustCompile(`Plan cost: (\d+)`).FindSubmatch(out); {
	case took > s.limit || code >= 20 && code < 30:
		return "", took
	case cost != nil:
		return string(cost[1]), took
	case code == 10 || code == 11 || code == 12:
		return "unwinnable", took
	}
	t.Fatalf("the planner failed on\n%s\n%s\n%s", domain, problem, out)
	return "", 0
}

func TestPlansAreAsLongAsShortestWins(t *testing.T) {
	planner(t)
	compared := 0
	for seed := range uint64(400) {
		text := levels.Random(seed)
		start := levels.Start(t, text)
		result, err := solve.Solve(t.Context(), start, solve.Options{Timeout: time.Second})
		if err != nil || start.Won() || !result.Winnable && seed%4 != 0 {
			continue
		}
		want := "unwinnable"
		if result.Winnable {
			want = strconv.Itoa(len(result.Commands))
		}
		if got, _ := forShortest.plan(t, start); got == want {
			compared++
		} else if got != "" {
			t.Errorf("the planner says %s, and the solver %s, of\n%s", got, want, text)
		}
	}
	t.Log(compared, "levels agree")
	if compared < 100 {
		t.Error("too few levels were compared")
	}
}
