package pddl_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

var firstSeed = flag.Uint64("seed", 70_000, "the first seed of the levels of BenchmarkFreshLevels")

// BenchmarkFreshLevels compares shortest wins on 25 classic levels and 25 maps that it generates.
// Whoever tunes the solver on them should publish the figures of another -seed.
func BenchmarkFreshLevels(b *testing.B) {
	planner(b)
	dir := b.TempDir()
	for i := range 25 {
		seed, recipes, rooms := *firstSeed+uint64(i), 7+i/5, []int{12, 20, 30, 45, 60}[i/5]
		capacity := []int{2, 3, 3, 4, 5}[i%5]
		for name, text := range map[string]string{
			fmt.Sprintf("classic%02d-%d", recipes, seed): levels.Classic(seed, recipes, capacity),
			fmt.Sprintf("map%d-%d", rooms, seed):         levels.Map(seed, rooms, capacity),
		} {
			if err := os.WriteFile(filepath.Join(dir, name+".latch"), []byte(text), 0o666); err != nil {
				b.Fatal(err)
			}
		}
	}
	compareShortest(b, dir)
}

// BenchmarkBesidePlanner compares shortest wins on the levels in the folder that LEVELS names.
func BenchmarkBesidePlanner(b *testing.B) {
	planner(b)
	dir := os.Getenv("LEVELS")
	if dir == "" {
		dir = testkit.Shared(b, "solver")
	}
	compareShortest(b, dir)
}

// BenchmarkWorlds prints how long each program takes to find some win in a whole game, and how long that win is.
func BenchmarkWorlds(b *testing.B) {
	planner(b)
	latch := testkit.Build(b, ".")
	paths, _ := filepath.Glob(filepath.Join(testkit.Shared(b, "real/worlds"), "*-1.latch"))
	for _, port := range []string{"kq5", "mansion", "pirate-nodeath", "pirate"} {
		paths = append(paths, testkit.Shared(b, "real/ports/"+port+".latch"))
	}
	fmt.Println("| World | Planner, s | Its win | `--any`, s | Its win | Win after 5 s | Lower bound |\n|---|--:|--:|--:|--:|--:|--:|")
	for _, path := range paths {
		theirs, theirTime := forAny.plan(b, levels.Open(b, path))
		first, ourTime := timeSolve(b, latch, "--any", path)
		best, _ := timeSolve(b, latch, "--timeout", "5s", path)
		fmt.Printf("| %s | %s | %s | %.2f | %d | %d | %d |\n", levelName(path), forAny.seconds(theirs, theirTime), theirs,
			ourTime.Seconds(), first.Length, best.Length, best.LowerBound)
	}
}

// compareShortest prints a table of whole-process times for the levels in a folder.
func compareShortest(b *testing.B, dir string) {
	latch := testkit.Build(b, ".")
	paths, _ := filepath.Glob(filepath.Join(dir, "*.latch"))
	var logs, least, byPlanner, byLatch float64 = 0, math.Inf(1), 0, 0
	fmt.Println("| Level | Answer | Planner, s | Latch, ms | Times faster |\n|---|---|--:|--:|--:|")
	for _, path := range paths {
		theirs, theirTime := forShortest.plan(b, levels.Open(b, path))
		result, ourTime := timeSolve(b, latch, "--timeout", forShortest.limit.String(), path)
		ours := result.proved()
		if ours != "" {
			byLatch++
		}
		fmt.Printf("| %s | %s | %s | %.1f |", levelName(path), cmp.Or(ours, "unknown"),
			forShortest.seconds(theirs, theirTime), ourTime.Seconds()*1000)
		if theirs == "" {
			fmt.Println(" |")
			continue
		}
		if ours != theirs {
			b.Errorf("%s: the planner says %s, and Latch %s", path, theirs, ours)
		}
		ratio := theirTime.Seconds() / ourTime.Seconds()
		logs, least, byPlanner = logs+math.Log(ratio), min(least, ratio), byPlanner+1
		fmt.Printf(" %.0f |\n", ratio)
	}
	b.ReportMetric(math.Exp(logs/byPlanner), "x-geomean")
	b.ReportMetric(least, "x-least")
	b.ReportMetric(byPlanner, "decided-by-planner")
	b.ReportMetric(byLatch, "decided-by-latch")
}

func levelName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".latch") }

// seconds shows the time that the planner took for an answer, or that it had none within its limit.
func (s search) seconds(answer string, took time.Duration) string {
	if answer == "" {
		return fmt.Sprintf("> %.0f", s.limit.Seconds())
	}
	return fmt.Sprintf("%.2f", took.Seconds())
}

// A solution is what latch solve --json prints.
type solution struct {
	Verdict    string
	Length     int
	Shortest   bool
	LowerBound int `json:"lower_bound"`
}

// proved returns the length of a shortest win, "unwinnable", or "" if neither was proved.
func (s solution) proved() string {
	switch {
	case s.Verdict == "unwinnable":
		return s.Verdict
	case s.Shortest:
		return strconv.Itoa(s.Length)
	}
	return ""
}

// timeSolve runs latch solve once.
func timeSolve(b *testing.B, latch string, args ...string) (result solution, took time.Duration) {
	began := time.Now()
	out, _ := exec.Command(latch, append([]string{"solve", "--json"}, args...)...).Output()
	took = time.Since(began)
	if err := json.Unmarshal(out, &result); err != nil {
		b.Fatal(err)
	}
	return result, took
}
