package analysis_test

import (
	"errors"
	"path"
	"slices"
	"testing"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/diagnose/repair"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
	"github.com/latch/latch/interp"
)

func repairsOf(t *testing.T, text string, options analysis.RepairOptions) (*grammar.Source, repair.Result) {
	t.Helper()
	src := &grammar.Source{Name: "test.latch", Text: text}
	return src, repairsOfSource(t, src, options)
}

func repairsOfSource(t testing.TB, src *grammar.Source, options analysis.RepairOptions) repair.Result {
	t.Helper()
	program, err := interp.Load(src, interp.Config{})
	if err != nil {
		t.Fatal(err, "\n", src.Text)
	}
	advisor, err := analysis.NewAdvisor(program, game.Options{})
	if err != nil {
		t.Fatal(err, "\n", src.Text)
	}
	result, err := advisor.Repairs(t.Context(), options)
	if err != nil && !errors.Is(err, budget.ErrEffort) {
		t.Fatal(err, "\n", src.Text)
	}
	return result
}

func TestRepairsAreSafeByBruteForce(t *testing.T) {
	faulty, repaired, checked, unchecked := 0, 0, 0, 0
	repairedCasts := 0 // many of those have a goal that no edit can bring within reach, so they are counted apart
	for seed := testkit.First(); seed < testkit.First()+levelCount() && !t.Failed(); seed++ {
		text := levels.AnyOrCast(seed)
		isCast := text != levels.Any(seed)
		before := levels.ExploreUpTo(levels.Start(t, text), 300)
		if before == nil {
			continue
		}
		src, result := repairsOf(t, text, analysis.RepairOptions{Effort: 0.005})
		if result.Safety.Safe() != before.IsSafe() {
			t.Errorf("seed %d: safe is %v, but brute force says otherwise for\n%s", seed, result.Safety.Safe(), text)
		}
		if !before.IsSafe() && !isCast {
			faulty++
		}
		earlier := checked
		for _, r := range result.Repairs {
			mended := game.Apply(src, r.Fix.Edits)
			after := levels.Explore(levels.Start(t, mended))
			if after == nil { // it has too many states, so it counts for nothing
				unchecked++
				continue
			}
			if r.IsWhole() {
				checked++
			}
			switch {
			case after.IsSafe() != r.IsWhole() || after.Distances()[0] < 0 || after.States[0].Won():
				t.Errorf("seed %d: %q leaves a level that is not safe, or is won at once:\n%s", seed, r.Title, mended)
			case r.After.Commands < after.Distances()[0] || r.After.IsShortest && r.After.Commands != after.Distances()[0]:
				t.Errorf("seed %d: after %q a win takes %d, not %+v:\n%s", seed, r.Title, after.Distances()[0], r.After, mended)
			}
		}
		if isCast {
			repairedCasts += min(1, checked-earlier)
		} else {
			repaired += min(1, checked-earlier)
		}
	}
	t.Logf("%d of %d faulty levels were repaired; %d repairs were checked, and %d could not be", repaired, faulty, checked, unchecked)
	if repaired < max(3, faulty/2) || repairedCasts == 0 || 10*unchecked > checked {
		t.Error("too few levels were repaired, or too few repairs checked")
	}
}

func TestEachKindOfEditIsWritten(t *testing.T) {
	const rooms = "room a; room b; room c; goal at c\n"
	for _, c := range []struct{ level, mended string }{
		{
			"counter oil: 1 max 1 # tank\ndoor a -> b costs oil; door b -> c costs oil",
			"counter oil: 2 max 2 # tank\ndoor a -> b costs oil; door b -> c costs oil",
		},
		{
			"stack coin; start a with 2 coin; guard drop: false\ndoor a -> b; door b -> c costs 3 coin",
			"stack coin; start a with 2 coin; guard drop: false\ndoor a -> b; door b -> c costs 2 coin",
		},
		{
			"room a: lamp; guard drop: false; define lit: has lamp\ndoor a -> b as down says \"Oof.\"; door b -> c if lit",
			"room a: lamp; guard drop: false; define lit: has lamp\ndoor a -> b as down if lit says \"Oof.\"; door b -> c if lit",
		},
		{
			"room a: idol; weight idol: 3; capacity 2\ndoor a <-> b; door b <-> c if has idol",
			"room a: idol; weight idol: 3; capacity 3\ndoor a <-> b; door b <-> c if has idol",
		},
	} {
		src, result := repairsOf(t, rooms+c.level, analysis.RepairOptions{})
		var texts []string
		for _, r := range result.Repairs {
			texts = append(texts, game.Apply(src, r.Fix.Edits)[len(rooms):])
		}
		if !slices.Contains(texts, c.mended) {
			t.Errorf("the repairs of %q are %q, and lack %q", c.level, texts, c.mended)
		}
	}
}

func levelCount() uint64 { return uint64(testkit.Size(30, 60)) }

// BenchmarkRepairs mends whole games. It reports the edits of the first repair, and the length of the best win after it.
func BenchmarkRepairs(b *testing.B) {
	for _, level := range []string{
		"ports/kq5", "ports/mansion", "ports/pirate-few-drops", "stories/enchanter", "made/rooms300-key-short", "made/rooms300-left-behind",
		"worlds/planets-zebeth-1", "worlds/prime-hunters-1", "worlds/zero-mission-1", "worlds/fusion-1",
	} {
		b.Run(path.Base(level), func(b *testing.B) {
			src, err := grammar.ReadFile(testkit.Shared(b, "real/"+level+".latch"))
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				result := repairsOfSource(b, src, analysis.RepairOptions{})
				if len(result.Repairs) == 0 || !result.Repairs[0].IsWhole() {
					b.Fatal("the level was not made safe")
				}
				b.ReportMetric(float64(len(result.Repairs[0].Edits)), "edits")
				b.ReportMetric(float64(result.Repairs[0].After.Commands), "commands")
			}
		})
	}
}
