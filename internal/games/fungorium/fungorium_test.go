package fungorium_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/analysis/complete"
	"github.com/latch/latch/internal/games/fungorium"
	"github.com/latch/latch/internal/games/picture"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/clitest"
	"github.com/latch/latch/interp"
)

func TestMain(m *testing.M) { clitest.Main(m) }

func TestScripts(t *testing.T) { clitest.Scripts(t) }

func TestSharedScriptsPass(t *testing.T) {
	got := clitest.Run("", "test", testkit.Shared(t, "fungorium"))
	if got.Code != 0 || !strings.Contains(got.Stdout, "30 passed, 0 failed") {
		t.Errorf("exit %d\n%s%s", got.Code, got.Stdout, got.Stderr)
	}
}

func TestEveryReasonHasAScript(t *testing.T) {
	script, err := os.ReadFile("testdata/refusals.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, reason := range fungorium.Game().Reasons {
		if !strings.Contains(string(script), "refused ("+string(reason)+")") {
			t.Errorf("no command is refused with %s", reason)
		}
	}
}

func fourPlayers(t *testing.T) string {
	return filepath.Join(testkit.Root(t), "examples", "fungorium", "four-players.latch")
}

type failer interface{ Fatal(...any) }

// open loads a script, and returns it with its first state.
func open(t failer, path string) (*interp.Program, engine.State) {
	program, err := interp.LoadFile(path, interp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	state, err := program.State()
	if err != nil {
		t.Fatal(err)
	}
	return program, state
}

// The commands after each back and redo show up a generator that is not where it was.
func TestBackAndRedoAreExact(t *testing.T) {
	path := fourPlayers(t)
	repl := func(t *rapid.T, lines []string) string {
		got := clitest.Run(strings.Join(lines, "\n")+"\nwait 4\nfacts\n", "repl", path)
		at := strings.LastIndex(got.Stdout, "\nround ")
		if got.Stderr != "" || at < 0 {
			t.Fatalf("%q\n%s%s", lines, got.Stdout, got.Stderr)
		}
		facts, _, _ := strings.Cut(got.Stdout[at:], "\nsteps = ")
		return facts
	}
	testkit.Check(t, testkit.Size(5, 25), func(t *rapid.T) {
		var typed, history, undone []string
		for range 60 {
			switch n := rapid.IntRange(1, 6).Draw(t, "count"); rapid.IntRange(0, 9).Draw(t, "choice") {
			case 8:
				n = min(n, len(history))
				if n > 0 {
					typed = append(typed, fmt.Sprint("back ", n))
					history, undone = history[:len(history)-n], slices.Concat(history[len(history)-n:], undone)
				}
			case 9:
				n = min(n, len(undone))
				if n > 0 {
					typed = append(typed, fmt.Sprint("redo ", n))
					history, undone = append(history, undone[:n]...), undone[n:]
				}
			default:
				moves := clitest.Run(strings.Join(history, "\n")+"\nprint over\nmoves\n", "repl", path).Stdout
				_, moves, _ = strings.Cut(moves, "over = false\n")
				choices := append(strings.Split(strings.TrimSpace("wait 2\n"+moves), "\n"), "split Heath", "shoot Fen Bog")
				cmd := rapid.SampledFrom(choices).Draw(t, "command")
				typed, undone = append(typed, cmd), nil
				if cmd == "wait 2" { // which back takes as two beats
					cmd, history = "wait 1", append(history, "wait 1")
				}
				history = append(history, cmd)
			}
		}
		if got, want := repl(t, typed), repl(t, history); got != want {
			t.Fatalf("after %q\n%s\nbut after %q\n%s", typed, got, history, want)
		}
	})
}

func TestCompletion(t *testing.T) {
	program, state := open(t, fourPlayers(t))
	words := complete.Of(program)
	words.Moves = fungorium.Game().View.Moves(state)
	for line, want := range map[string]string{
		"grow ":               "Fen",
		"shoot Fen ":          "Ash Bog Glen Knoll",
		"split H":             "Heath",
		"set cut":             "cut_thin cut_thick",
		"kind Ash s":          "single sustaining sticky",
		"spores Ash: s":       "slow stun",
		"expect score ":       "Morel Inkcap Ants Beetles",
		"expect effect ant =": "fast slow stun nocut",
	} {
		var got []string
		for _, c := range words.Statement(line) {
			got = append(got, c.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q is completed with %q, want %s", line, got, want)
		}
	}
}

func TestPictureShowsTheGame(t *testing.T) {
	program, first := open(t, fourPlayers(t))
	session, err := program.Start(t.Context(), "", interp.Options{})
	if err != nil {
		t.Fatal(err)
	}
	painter := fungorium.Game().View.Painter(first, picture.Options{})
	for step, _ := session.Next(t.Context()); step != nil; step, _ = session.Next(t.Context()) {
		shapes := painter.Paint(session.State(), step.Command).Shapes()
		count := func(kind picture.Kind, style picture.Style) (n int) {
			for _, s := range shapes {
				if s.Kind == kind && s.Style == style {
					n++
				}
			}
			return n
		}
		want := map[string]int{
			"threads Morel": count(picture.Line, picture.Team(0)),
			"bodies Inkcap": count(picture.Disc, picture.Team(1)),
		}
		cards := slices.DeleteFunc(slices.Clone(shapes), func(s picture.Shape) bool { return s.Kind != picture.Box || s.Text != "" })
		want["tectons"] = len(cards)
		for _, fact := range session.Facts() {
			if fact.Name == "insects Ants" {
				for _, ant := range fact.Value.List() {
					// A crowd shares one tag, which has all their names.
					if !slices.ContainsFunc(shapes, func(s picture.Shape) bool { return slices.Contains(strings.Split(s.Name, "\n"), ant) }) {
						t.Fatalf("line %d: the picture lacks %s", step.Line, ant)
					}
				}
			}
			if n, ok := want[fact.Name]; ok && n != len(fact.Value.List()) {
				t.Fatalf("line %d: %s = %s, but the picture has %d", step.Line, fact.Name, fact.Value, n)
			}
		}
		for i, a := range cards {
			for _, b := range cards[:i] {
				if max(a.X-b.X, b.X-a.X) < a.W && max(a.Y-b.Y, b.Y-a.Y) < a.H {
					t.Fatalf("line %d: the cards %v and %v overlap", step.Line, a, b)
				}
			}
		}
	}
	if !session.Passed() {
		t.Error("the game was not played to its end")
	}
}

func TestViewsOfALargeLevelStayShort(t *testing.T) {
	var script strings.Builder
	script.WriteString("game fungorium\ngrower F\nkeeper K\ntecton Hub\n")
	for n := range 500 {
		fmt.Fprintf(&script, "tecton T%d; link Hub T%[1]d; body F T%[1]d age 9; thread F Hub T%[1]d; "+
			"insect i%[1]d K Hub; spores Hub: stun\n", n)
	}
	path := filepath.Join(t.TempDir(), "hub.latch")
	if err := os.WriteFile(path, []byte(script.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	_, state := open(t, path)
	view := fungorium.Game().View
	text := view.Look(state) + view.Map(state)
	if len(text) > 30_000 || !strings.Contains(text, "… and 441 more tectons") {
		t.Errorf("look and map take %d bytes:\n%s", len(text), text)
	}
	shapes, moves := view.Painter(state, picture.Options{}).Paint(state, nil).Shapes(), view.Moves(state)
	if len(shapes) > 4*501+20 || len(moves) != 10_000 {
		t.Errorf("%d shapes and %d moves", len(shapes), len(moves))
	}
}
