package cli_test

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/latch/latch/internal/games"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/clitest"
	"github.com/latch/latch/interp"
)

// A family is the levels of one game that come of choosing one of each of some lines.
// The choices are apt to make runs that part and then meet again.
type family struct {
	lines    [][]string
	commands []string
	cases    int
}

var families = map[string]family{
	"adventure": {
		lines: [][]string{
			{"room hall: key; room yard; room vault", "room hall; room yard: key; room vault"},
			{"start hall", "start yard", "start hall sets lit"},
			{"lock vault: has key", "lock vault: true", "lock vault: lit"},
			{"action light sets lit", "action light sets lit goes yard"},
			{"goal at vault", "goal at vault and has key"},
			{"lose false", "lose lit and at yard"},
		},
		commands: []string{"take key", "drop key", "go hall", "go yard", "go vault", "light"},
		cases:    80,
	},
	"pursuit": {
		lines: [][]string{
			{"map 5 x 5"},
			{"sherlock (1,1) rule RLRL", "sherlock (1,1) rule RLLR", "sherlock (1,1) rule RLDU", "sherlock (1,1) rule RDRD"},
			{"watson (0,0)", "watson (0,0) rule UL", "watson (0,0) rule RL", "watson (4,3) rule R"},
			{"criminal (4,4)"},
			{"bag watson: FirstAid MagicBook", "bag watson: MagicBook FirstAid"},
			{"set movers 3", "set movers 4"},
			{"set rounds 4", "set rounds 8"},
		},
		commands: []string{"round 4", "round 4", "play", "turn", "turn 12", "steer watson D"},
		cases:    80,
	},
	"fungorium": {
		lines: [][]string{
			{"tecton A; tecton B; tecton C; link A B C; link B C; grower F; grower G; keeper K; body F A; thread F A B"},
			{"insect i K A", "insect i K B"},
			{"spores A: fast", "spores A: slow", "spores A: fast fast"},
			{"body G C", "thread G B C", "body G C; thread G B C"},
			{"set effect_rounds 1", "set effect_rounds 2"},
			{"set boost_rounds 1", "set boost_rounds 2"},
			{"set starve_rounds 2", "set starve_rounds 3"},
			{"set rounds 5", "set rounds 9"},
			{"set split_every 0", "set split_every 4"},
		},
		commands: []string{"wait 4", "wait 4", "wait", "end", "shoot A B", "grow A C", "move i B"},
		cases:    80,
	},
	"ink": {
		lines: [][]string{
			{counter(1, "Again"), counter(2, "Again"), counter(1, "More")},
			{"seed 1", "seed 2"},
		},
		commands: []string{"choose 1", "choose 1", `choose "Again"`, "choose 2", "roll 2"},
		cases:    40,
	},
	"stonecutter": {
		lines: [][]string{
			{`language other runs "sh -c '. $0' {}"; cycle sh -> other`},
			{counting("bcda"), counting("cdba"), counting("cadb"), counting("badc"), counting("bccd"), counting("bca(")},
		},
		commands: []string{"wish", "wish 2", "wish 4", "verify 1", "verify"},
		cases:    10,
	},
}

// counter returns a story with one choice that sets a variable at random, and one that ends it.
func counter(least int, again string) string {
	return fmt.Sprintf("story `"+`{"inkVersion":21,"root":[["ev","str","^%s","/str","/ev",{"*":".^.c-0","flg":4},{"*":".^.c-1","flg":0},`+
		`{"c-0":["ev",%d,3,"rnd","/ev",{"VAR=":"n","re":true},{"->":"0"},null],"c-1":["end",null]}],"done",`+
		`{"global decl":["ev",0,{"VAR=":"n"},"/ev","end",null]}]}`+"`", again, least)
}

// counting returns a program that ends in a digit from 0 to 3, which each wish replaces.
// The letters say by what: with "bcda", 0 becomes 1, 1 becomes 2, and so on.
func counting(next string) string {
	pairs := fmt.Sprintf("0$;%c;1$;%c;2$;%c;3$;%c", next[0], next[1], next[2], next[3])
	return "program `echo '" + pairs + ";a$;0;b$;1;c$;2;d$;3' #0`"
}

// twoLevels draws a level, and another in which one line may differ.
func (f family) twoLevels(t *rapid.T, game string) (a, b []string) {
	a = []string{"game " + game}
	for _, choices := range f.lines {
		a = append(a, rapid.SampledFrom(choices).Draw(t, "line"))
	}
	b = slices.Clone(a)
	i := rapid.IntRange(0, len(f.lines)-1).Draw(t, "changed")
	b[1+i] = rapid.SampledFrom(f.lines[i]).Draw(t, "other line")
	return a, b
}

func inEveryGame(t *testing.T, property func(t *rapid.T, dir string, a, b, commands []string)) {
	for _, game := range games.Names() {
		t.Run(game, func(t *testing.T) {
			if game == "stonecutter" {
				testkit.Program(t, "sh")
			}
			f, dir := families[game], t.TempDir()
			testkit.Check(t, testkit.Size(f.cases/4, f.cases), func(t *rapid.T) {
				a, b := f.twoLevels(t, game)
				property(t, dir, a, b, rapid.SliceOfN(rapid.SampledFrom(f.commands), 1, 5).Draw(t, "commands"))
			})
		})
	}
}

func writeScript(t *rapid.T, dir, file string, parts ...[]string) string {
	path := filepath.Join(dir, file)
	if err := os.WriteFile(path, []byte(strings.Join(slices.Concat(parts...), "\n")+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// A history is the facts at the start of a run and after each beat, and how it ended.
type history struct {
	moments []map[string]string
	ending  string
}

// historyOf reads all the facts afresh at each moment, and so does not rely on what the steps say has changed.
func historyOf(t *rapid.T, path string) (h history) {
	program, err := interp.LoadFile(path, interp.Config{AllowExec: true})
	if err != nil {
		t.Fatal(err)
	}
	d, err := program.Debug(t.Context(), "", 0)
	if err != nil {
		t.Fatal(err)
	}
	session, _ := d.Session()
	look := func() bool {
		facts := map[string]string{}
		for _, fact := range session.Facts() {
			if !fact.Value.IsNone() {
				facts[fact.Name] = fact.Value.String()
			}
		}
		h.moments, h.ending = append(h.moments, facts), session.State().Outcome().Name+" "+facts["winners"]
		return false
	}
	look()
	observer := &interp.Observer{Beat: look, Step: func(step *interp.Step) bool { return step.Command != nil && look() }}
	if err := d.Step(t.Context(), math.MaxInt, observer); err != nil {
		t.Fatal(err)
	}
	return h
}

func wantExit(t *rapid.T, yes bool, args ...string) {
	want := 1
	if yes {
		want = 0
	}
	if got := clitest.Run("", append(args, "--allow-exec", "--timeout", "50ms")...); got.Code != want {
		t.Fatalf("latch %s: exit %d, want %d\n%s%s", args[0], got.Code, want, got.Stdout, got.Stderr)
	}
}

func TestDiffSaysSameJustIfTheFactsAreAfterEveryBeat(t *testing.T) {
	inEveryGame(t, func(t *rapid.T, dir string, levelA, levelB, commands []string) {
		commands = append(commands, "expect true")
		a, b := writeScript(t, dir, "a.latch", levelA, commands), writeScript(t, dir, "b.latch", levelB, commands)
		same := slices.EqualFunc(historyOf(t, a).moments, historyOf(t, b).moments, maps.Equal)
		wantExit(t, same, "diff", a, b)

		if levelA[0] != "game adventure" { // whose saved outcomes do not have the start
			wantExit(t, true, "test", "--update", a)
			writeScript(t, dir, "a.latch", levelB, commands)
			wantExit(t, same, "test", a)
		}
	})
}

func TestASavedScriptFailsJustIfItsOutcomeChanges(t *testing.T) {
	inEveryGame(t, func(t *rapid.T, dir string, levelA, levelB, commands []string) {
		level := writeScript(t, dir, "level.latch", levelA)
		got := clitest.Run(strings.Join(commands, "\n")+"\nsave -\n", "repl", "--allow-exec", level)
		_, block, found := strings.Cut(got.Stdout, "\ncommands {")
		if got.Code != 0 || !found {
			t.Fatalf("exit %d\n%s%s", got.Code, got.Stdout, got.Stderr)
		}
		saved := []string{"commands {" + block}
		a, b := writeScript(t, dir, "a.latch", levelA, saved), writeScript(t, dir, "b.latch", levelB, saved)
		wantExit(t, true, "test", a)
		wantExit(t, historyOf(t, a).ending == historyOf(t, b).ending, "test", b)
	})
}
