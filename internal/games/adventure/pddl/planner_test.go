package pddl_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/latch/latch/engine/adventure/solve"
	"github.com/latch/latch/internal/games/adventure/pddl"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

// plannerLimit is the time in which the planner must decide a level for it to count.
const plannerLimit = 20 * time.Second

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
func plan(t testing.TB, text string) (answer string, took time.Duration) {
	domain, problem, err := pddl.Export(context.Background(), levels.Start(t, text), 2<<30)
	if err != nil {
		return "", 0
	}
	dir := t.TempDir()
	for file, text := range map[string]string{"domain.pddl": domain, "problem.pddl": problem} {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	seconds := strconv.Itoa(int(plannerLimit.Seconds()) + 2)
	cmd := exec.Command(planner(t), "--overall-time-limit", seconds, "--alias", "seq-opt-bjolp", "domain.pddl", "problem.pddl")
	cmd.Dir = dir
	began := time.Now()
	out, _ := cmd.CombinedOutput()
	took = time.Since(began)
	switch code, cost := cmd.ProcessState.ExitCode(), regexp.MustCompile(`Plan cost: (\d+)`).FindSubmatch(out); {
	case took > plannerLimit || code >= 20 && code < 30:
		return "", took
	case cost != nil:
		return string(cost[1]), took
	case code == 10 || code == 11 || code == 12:
		return "unwinnable", took
	}
	t.Fatalf("the planner failed on\n%s\n%s", text, out)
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
		if got, _ := plan(t, text); got == want {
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

// BenchmarkBesidePlanner prints a table of whole-process times, for the levels in the folder that LEVELS names.
func BenchmarkBesidePlanner(b *testing.B) {
	planner(b)
	dir := os.Getenv("LEVELS")
	if dir == "" {
		dir = testkit.Shared(b, "solver")
	}
	latch := testkit.Build(b, ".")
	paths, _ := filepath.Glob(filepath.Join(dir, "*.latch"))
	var logs, least, open, closed float64 = 0, math.Inf(1), 0, 0
	fmt.Println("| Level | Answer | Planner, s | Latch, ms | Times faster |\n|---|---|--:|--:|--:|")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		theirs, theirTime := plan(b, string(text))
		ours, ourTime := timeSolve(b, latch, path)
		row := fmt.Sprintf("| %s | %s |", strings.TrimSuffix(filepath.Base(path), ".latch"), cmp.Or(ours, "unknown"))
		if theirs == "" {
			open++
			if ours != "" {
				closed++
			}
			fmt.Printf("%s > %.0f | %.1f | |\n", row, plannerLimit.Seconds(), ourTime.Seconds()*1000)
			continue
		}
		if ours != theirs {
			b.Errorf("%s: the planner says %s, and Latch %s", path, theirs, ours)
		}
		ratio := theirTime.Seconds() / ourTime.Seconds()
		logs, least = logs+math.Log(ratio), min(least, ratio)
		fmt.Printf("%s %.2f | %.1f | %.0f |\n", row, theirTime.Seconds(), ourTime.Seconds()*1000, ratio)
	}
	b.ReportMetric(math.Exp(logs/(float64(len(paths))-open)), "x-geomean")
	b.ReportMetric(least, "x-least")
	b.ReportMetric(open, "left-open")
	b.ReportMetric(closed, "of-them-decided")
}

// timeSolve runs latch solve once.
func timeSolve(b *testing.B, latch, path string) (answer string, took time.Duration) {
	began := time.Now()
	out, _ := exec.Command(latch, "solve", "--json", "--timeout", plannerLimit.String(), path).Output()
	took = time.Since(began)
	var result struct {
		Verdict  string
		Length   int
		Shortest bool
	}
	if err := json.Unmarshal(out, &result); err != nil {
		b.Fatal(err)
	}
	if result.Verdict == "winnable" && !result.Shortest {
		return "", took
	}
	return map[string]string{"winnable": strconv.Itoa(result.Length), "unwinnable": "unwinnable"}[result.Verdict], took
}
