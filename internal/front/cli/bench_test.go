//go:build linux

package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/latch/latch/internal/testkit"
)

// walkthrough writes a classic level with so many ordinary commands. With extra, one is repeated in ten places.
func walkthrough(b *testing.B, commands int, extra bool) string {
	round := strings.Split("take C|go 2|take X|drop C|go 3|take C|go 0|drop X|take X|go 2|drop X|go 0|drop C|combine C + X", "|")
	var text strings.Builder
	text.WriteString("capacity 10\nstart 0 with A\nroom 0: C\nroom 2: X\nrecipe Y + Z -> J\ncommands {\n")
	for i := range commands {
		text.WriteString("  " + round[i%len(round)] + "\n")
		if extra && i%(commands/10) == 500 {
			text.WriteString("  go 5\n")
		}
	}
	return write(b, "walk.latch", text.String()+"}\n")
}

func write(b *testing.B, file, text string) string {
	path := filepath.Join(b.TempDir(), file)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		b.Fatal(err)
	}
	return path
}

// beside times two processes in turn, and reports the medians and their ratio.
func beside(b *testing.B, ours, baseline []string) {
	var times [2][]float64
	for b.Loop() {
		for i, args := range [][]string{ours, baseline} {
			cmd := exec.Command(args[0], args[1:]...)
			cmd.Env = append(os.Environ(), "LC_ALL=C")
			began := time.Now()
			if err := cmd.Run(); cmd.ProcessState.ExitCode() > 1 {
				b.Fatal(err)
			}
			times[i] = append(times[i], time.Since(began).Seconds()*1000)
		}
	}
	median := func(xs []float64) float64 { return slices.Sorted(slices.Values(xs))[len(xs)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times[0]), "ms")
	b.ReportMetric(median(times[1]), "ms-baseline")
	b.ReportMetric(median(times[0])/median(times[1]), "ratio")
}

// peakMiB runs a process, and returns the most memory that it held.
func peakMiB(b *testing.B, args ...string) float64 {
	// A child's own count of its memory starts from its parent's, so a small parent asks.
	out, _ := exec.Command(testkit.Program(b, "time"), append([]string{"-f", "%M"}, args...)...).CombinedOutput()
	words := strings.Fields(string(out))
	kib, _ := strconv.ParseFloat(words[len(words)-1], 64)
	return kib / 1024
}

func BenchmarkRunBesideWc(b *testing.B) {
	latch := testkit.Build(b, ".")
	for _, commands := range []int{1_000_000, 4_000_000} {
		b.Run(strconv.Itoa(commands), func(b *testing.B) {
			path := walkthrough(b, commands, false)
			beside(b, []string{latch, "run", "--quiet", path}, []string{"wc", "-w", path})
			b.ReportMetric(peakMiB(b, latch, "run", "--quiet", path), "MiB")
		})
	}
}

func BenchmarkSmallScriptBesideEmptyProgram(b *testing.B) {
	empty := testkit.Build(b, write(b, "empty.go", "package main\nfunc main() {}\n"))
	beside(b, []string{testkit.Build(b, "."), "run", "--quiet", "../../../examples/adventure/second-key.latch"}, []string{empty})
}

func BenchmarkDiffBesideOneRun(b *testing.B) {
	latch, path := testkit.Build(b, "."), walkthrough(b, 1_000_000, false)
	beside(b, []string{latch, "diff", path, walkthrough(b, 1_000_000, true)}, []string{latch, "run", "--quiet", path})
}

// BenchmarkGrowth times each job on an input and on one ten times as large. The ratio should be about ten.
func BenchmarkGrowth(b *testing.B) {
	latch := testkit.Build(b, ".")
	scenarios := func(n int) string { return "room 0: J\n" + numbered(n, "scenario s%d { take J; go 9 } # %d\n") }
	for _, c := range []struct {
		name   string
		size   int
		script func(n int) string
		shell  string // in which $0 is latch, and $1 the script
	}{
		{"export", 500, compass, `$0 export --pddl $1.d $1`},
		{"check-unknown-facts", 1000, func(n int) string { return numbered(n, "action a%d if g%[1]d sets f%d\n") }, `! $0 check $1`},
		{"check-unknown-rooms", 1000, func(n int) string { return numbered(n, "room r%d\ndoor r%[1]d -> q%d\n") }, `! $0 check $1`},
		{"check-chained-scenarios", 1000, func(n int) string {
			return numbered(n, "scenario x%d after s%d { }\n") + "scenario s0 { }\n" + numbered(n, "scenario s%[2]d after s%[1]d { }\n")
		}, `$0 check $1`},
		{"diff-scenarios", 2000, scenarios, `$0 diff $1 $1`},
		{"test-scenarios", 2000, scenarios, `$0 test --update $1 && $0 test $1`},
		{"diff-turns", 3000, func(n int) string {
			return fmt.Sprintf("game pursuit\nrow \"S.#W.#C..\"\nsherlock rule RL\nset rounds %d", n)
		}, `$0 diff $1 $1`},
		{"repl-block", 5000, func(n int) string { return "commands {\n" + strings.Repeat("go 1\n", n) + "}" }, `$0 repl < $1`},
	} {
		b.Run(c.name, func(b *testing.B) {
			job := func(n int) []string { return []string{"sh", "-c", c.shell, latch, write(b, "a.latch", c.script(n))} }
			beside(b, job(10*c.size), job(c.size))
		})
	}
}

// BenchmarkRealGames times each question on each whole game, beside the time that it takes to load it.
func BenchmarkRealGames(b *testing.B) {
	latch := testkit.Build(b, ".")
	worlds, _ := filepath.Glob(filepath.Join(testkit.Shared(b, "real/worlds"), "*-1.latch"))
	for _, path := range append(worlds, testkit.Shared(b, "real/stories/zork1.latch")) {
		for _, question := range [][]string{{"solve", "--any"}, {"explain"}, {"traps", "--most", "1"}} {
			b.Run(filepath.Base(path)+"/"+question[0], func(b *testing.B) {
				job := slices.Concat([]string{latch}, question, []string{path})
				beside(b, job, []string{latch, "check", path})
				b.ReportMetric(peakMiB(b, job...), "MiB")
			})
		}
	}
}

// BenchmarkProofs times each of the questions whose answers [TestWholeGamesAreDecided] checks.
func BenchmarkProofs(b *testing.B) {
	latch := testkit.Build(b, ".")
	for _, p := range proofs {
		b.Run(p.name(), func(b *testing.B) {
			job := append([]string{latch}, p.args(b)...)
			beside(b, job, []string{latch, "check", job[len(job)-1]})
			b.ReportMetric(peakMiB(b, job...), "MiB")
		})
	}
}
