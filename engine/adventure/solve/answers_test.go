package solve_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure/solve"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

func TestKnownAnswers(t *testing.T) {
	dir := testkit.Shared(t, "solver")
	table, err := os.ReadFile(filepath.Join(dir, "answers.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		row := strings.Fields(line)
		if !strings.HasSuffix(row[0], ".latch") || row[1] == "unknown" {
			continue
		}
		t.Run(row[0], func(t *testing.T) {
			if testing.Short() && row[3] == ">20" {
				t.Skip("it takes seconds")
			}
			t.Parallel()
			text, err := os.ReadFile(filepath.Join(dir, row[0]))
			if err != nil {
				t.Fatal(err)
			}
			result, err := solve.Solve(t.Context(), levels.Start(t, string(text)), solve.Options{Timeout: time.Hour, MaxMemory: 4 << 30})
			got := "unwinnable"
			if result.Winnable && row[1] == "winnable" {
				got = "winnable"
			} else if result.Winnable {
				got = strconv.Itoa(len(result.Commands))
			}
			if err != nil || got != row[1] {
				t.Errorf("got %s, %v; want %s", got, err, row[1])
			}
		})
	}
}

// endless can make coins for ever, and cannot be won: no bound sees that they come and go in pairs.
const endless = `
	action mint gives coin coin
	action melt spends coin coin
	guard drop: count coin = 0
	goal count coin = 1`

func TestBudgetsEndALevelWithEndlessStates(t *testing.T) {
	start := levels.Start(t, endless)
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	for name, c := range map[string]struct {
		ctx     context.Context
		options solve.Options
		want    error
	}{
		"time":    {t.Context(), solve.Options{Timeout: 50 * time.Millisecond}, engine.ErrBudget},
		"memory":  {t.Context(), solve.Options{Timeout: time.Hour, MaxMemory: 1 << 20}, engine.ErrBudget},
		"context": {stopped, solve.Options{Timeout: time.Hour}, context.Canceled},
	} {
		if result, err := solve.Solve(c.ctx, start, c.options); !errors.Is(err, c.want) || result.Winnable {
			t.Errorf("%s: got %+v, %v", name, result, err)
		}
	}
}
