package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/front/web"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/clitest"
	"github.com/latch/latch/interp"
)

func record(t testing.TB, script string, advice game.Options) *web.Replay {
	t.Helper()
	program, err := interp.Load(&grammar.Source{Name: "level.latch", Text: script}, interp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	replay, err := web.RecordReplay(t.Context(), program, []string{""}, interp.Options{}, advice)
	if err != nil {
		t.Fatal(err)
	}
	return replay
}

// shapesAt returns the shapes that are shown at a row of the first run.
func shapesAt(replay *web.Replay, row int) (shapes []web.Shape) {
	shown := map[int]bool{}
	for _, r := range replay.Runs[0].Rows[:row+1] {
		for _, id := range r.Toggles {
			shown[id] = !shown[id]
		}
	}
	for id, shape := range replay.Sheet.Shapes {
		if shown[id] {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

func hasTip(shapes []web.Shape, tip string) bool {
	return slices.ContainsFunc(shapes, func(s web.Shape) bool { return s.Tip == tip })
}

func TestEachWayOfADoorHasItsOwnState(t *testing.T) {
	replay := record(t, `room hall: key
room vault: crown
room yard
door hall -> vault if has key
door vault -> hall if has crown
door hall <-> yard
lock yard: has key
goal at yard and has crown
take key; go vault; take crown; drop key; go hall`, game.Options{})
	shapes := shapesAt(replay, 5)
	for _, tip := range []string{
		"hall → vault\nif has key\nIt is shut now.", "vault → hall\nif has crown", "hall → yard\nif has key\nIt is shut now.", "yard → hall",
	} {
		if !hasTip(shapes, tip) {
			t.Errorf("no shape has the tip %q", tip)
		}
	}
}

func TestALongCommandIsShownByBeatsAndCountedAsOneStep(t *testing.T) {
	replay := record(t, "game pursuit\nmap 9 x 9\nsherlock (0,0) rule RL\nwatson (8,0) rule RL\ncriminal (4,8)\nround 2\nexpect steps = 1", game.Options{})
	rows := replay.Runs[0].Rows
	if last := rows[len(rows)-1]; len(rows) != 8 || last.Mark != web.Held || last.Step != 1 || rows[4].Title != "round 2 (4th turn)" {
		t.Errorf("got %+v", rows)
	}
}

func TestAMeetingFarFromTheCriminalIsDrawn(t *testing.T) {
	replay := record(t, example(t, "pursuit/informer"), game.Options{})
	if !hasTip(shapesAt(replay, 2), "a meeting at (0,1)") {
		t.Error("the meeting is not in the picture")
	}
}

func TestASolverThatRunsOutIsNamed(t *testing.T) {
	text, err := os.ReadFile(testkit.Shared(t, "real/made/rooms300-key-short.latch"))
	if err != nil {
		t.Fatal(err)
	}
	if d := record(t, string(text), game.Options{Timeout: time.Nanosecond}).Runs[0].Result.Diagnosis; d == nil || !d.IsUnknown {
		t.Errorf("got %+v", d)
	}
}

func TestTheFatalStepHasTheTimeOfTheFlag(t *testing.T) {
	got := clitest.Run(slowLevel()+"switch0\n", "run", "--quiet", "--html", "-", "--timeout", "1ns", "-")
	if !strings.Contains(got.Stdout, "budget of 1ns ran out") {
		t.Errorf("the page does not name the budget; exit %d\n%s", got.Code, got.Stderr)
	}
}

func TestAPageDoesNotTellWhereTheScriptIsKept(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "private")
	for name, text := range map[string]string{
		"levels/a.latch": "include \"parts/b.latch\"\ninclude \"../c.latch\"\nexpect won\nwhile true { go 1 }", "levels/parts/b.latch": "room 0: A", "c.latch": "room 1",
	} {
		path := filepath.Join(dir, name)
		os.MkdirAll(filepath.Dir(path), 0o777) // WriteFile reports a failure
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got := clitest.Run("", "run", "--html", "-", "--max-steps", "9", filepath.Join(dir, "levels/a.latch"))
	if got.Code != 3 || strings.Contains(got.Stdout, "private") || !strings.Contains(got.Stdout, `"name":"parts/b.latch"`) {
		t.Errorf("exit %d\n%s", got.Code, got.Stderr)
	}
}

func TestSpansCountAsJavaScriptDoes(t *testing.T) {
	testkit.Check(t, 200, func(t *rapid.T) {
		part := rapid.StringOf(rapid.RuneFrom([]rune("a\né€🗝")))
		before, inside, after := part.Draw(t, "before"), part.Draw(t, "inside"), part.Draw(t, "after")
		src := &grammar.Source{Text: before + inside + after}
		span, _ := web.NewPlaces([]*grammar.Source{src}).Span(grammar.Span{Source: src, Offset: len(before), End: len(before + inside)})
		if got := string(utf16.Decode(utf16.Encode([]rune(src.Text))[span.From:span.To])); got != inside {
			t.Fatalf("the span holds %q", got)
		}
	})
}

func BenchmarkReplay(b *testing.B) {
	var rooms strings.Builder
	for n := range 300 {
		fmt.Fprintf(&rooms, "room r%d: i%[1]d\ngo r%[1]d; take i%[1]d\n", n)
	}
	for title, script := range map[string]string{
		"300 rooms":    rooms.String() + "goal has i299",
		"5,000 rounds": "game pursuit\nmap 30 x 30\nsherlock (0,0) rule RL\nwatson (8,0) rule RL\ncriminal (20,20)\nset rounds 5000\nround 5000",
	} {
		b.Run(title, func(b *testing.B) {
			for b.Loop() {
				if got := clitest.Run(script, "run", "--quiet", "--html", "-", "-"); got.Code > 1 {
					b.Fatal(got.Stderr)
				}
			}
		})
	}
}
