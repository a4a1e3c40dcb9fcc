package solver_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

// effort returns a budget of counted work, which ends at the same point on every machine.
func effort(t *testing.T, milliseconds int) *budget.Budget {
	return budget.New(t.Context(), budget.Limits{Timeout: time.Hour}).Within(milliseconds * budget.Millisecond)
}

// mustWin finds a win, and plays it.
func mustWin(t *testing.T, x *solver.Solver, b *budget.Budget) []*adventure.Command {
	t.Helper()
	win, err := x.Any(b)
	if err != nil || !levels.After(x.Start(), win.Commands...).Won() {
		t.Fatalf("no win: %+v, %v", win, err)
	}
	return win.Commands
}

// The solver is not shown the levels' own walkthroughs.
func TestRealGamesGetTheirKnownAnswers(t *testing.T) {
	dir := testkit.Shared(t, "real")
	answers, err := os.ReadFile(filepath.Join(dir, "answers.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(answers)), "\n")[1:] {
		fields := strings.Split(row, "\t")
		name, verdict, shortest, traps := fields[0], fields[1], fields[2], fields[3]
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			x := solver.New(levels.Open(t, filepath.Join(dir, name+".latch")))
			if verdict == "unwinnable" {
				if result, err := x.Any(effort(t, 5000)); result.Winnable || err != nil {
					t.Fatalf("got %+v, %v", result, err)
				}
				return
			}
			mustWin(t, x, effort(t, 5000))
			checkSafety(t, x, traps == "safe")
			if want, err := strconv.Atoi(shortest); err == nil && strings.HasPrefix(name, "dungeons/") {
				if best, err := x.Shortest(effort(t, 5000)); len(best.Commands) != want || err != nil {
					t.Errorf("the shortest win takes %d commands, but got %d, %v", want, len(best.Commands), err)
				}
			}
		})
	}
}

func checkSafety(t *testing.T, x *solver.Solver, isSafe bool) {
	t.Helper()
	found, err := x.Traps(effort(t, 5000), solver.TrapOptions{Most: 1})
	if err != nil || found.Safe() != isSafe || (len(found.Traps) == 0) != isSafe {
		t.Fatalf("safe is %t, but got %+v, %v", isSafe, found, err)
	}
	for _, trap := range found.Traps {
		end, done := solver.Play(x.Start(), trap.Commands)
		winnable, err := solver.New(end).Winnable(effort(t, 5000))
		if done < len(trap.Commands) || winnable || err != nil {
			t.Errorf("%v is no trap: %d commands are played, and then winnable is %t, %v", trap.Commands, done, winnable, err)
		}
	}
}
