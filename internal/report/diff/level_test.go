package diff_test

import (
	"strings"
	"testing"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/report/diff"
	"github.com/latch/latch/internal/report/render"
	"github.com/latch/latch/interp"
)

const (
	rooms = "room a: x y; room b: z; stack c; counter n: 1; action zz sets f g; goal at b\n"
	board = "game fungorium; tecton A; tecton B; link A B; grower F; keeper K\n"
	chase = "game pursuit; map 3 x 3; criminal (2,2); sherlock (0,0); watson (0,1)\n"
	entry = "game stonecutter\n"
)

func declared(t *testing.T, text string) []game.Declaration {
	t.Helper()
	read := func(path string) (*grammar.Source, error) { return &grammar.Source{Name: path, Text: "room b: z"}, nil }
	program, err := interp.Load(&grammar.Source{Name: "level", Text: text}, interp.Config{Read: read})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return game.BindingOf(program).Declarations()
}

// listed returns the rows that tell two levels apart.
func listed(t *testing.T, a, b string) string {
	t.Helper()
	var out strings.Builder
	diff.WriteEdits(&out, render.Style{}, diff.Declarations(declared(t, a), declared(t, b)))
	return out.String()
}

func TestLevelsThatMeanTheSame(t *testing.T) {
	for _, c := range [][3]string{
		{"", "room a: x y; room b: z", `ROOM A: Y # note` + "\n" + `include "b"; room "a": X; start a`},
		{"", "room a; room b; start a", "room b; room a; start a"},
		{"", "room 0: XY; goal at 9; lock 3: has D", "room 0: y, x; weight X: 1"},
		{rooms, "for r in a, b { lock $r: has x }", "lock b, a: inventory has x"},
		{rooms, "lock b: has x and (f and not g)", "lock b: not g; lock b: f and has x"},
		{rooms, "door a <-> b as n if f", "door b -> a as south if f; door a -> b as north if f"},
		{rooms, "door a <-> b as up spends x", "door b <-> a as down up spends x"},
		{rooms, "recipe x + y -> z; recipe x + z -> y", "recipe z + x => y; recipe y + x -> z"},
		{rooms, "action p gives 2 c sets f g; action q", "action q; action P sets g, f gives c c"},
		{rooms, "lose f; lose g; lose g", "lose g or f"},
		{board, "thread F A B; kind A barren; set rounds 20", "link B A; thread F b a; kind a BARREN"},
		{board, "grower G; keeper L; spores A: fast slow", "keeper L; grower G thread thin; spores A: fast; spores A: slow"},
		{"game pursuit\n", "map 1 x 5; wall (0,2); fakewall (0,3); sherlock (0,0); watson (0,1); criminal (0,4)", `row "SW#~C"; sherlock hp 500`},
		{entry, "program `room b: z`; cycle sh -> perl", `cycle SH -> Perl; program from "b"`},
	} {
		if got := listed(t, c[0]+c[1], c[0]+c[2]); got != "" {
			t.Errorf("%q and %q differ:\n%s", c[1], c[2], got)
		}
	}
}

func TestEachOfTheseMeansSomethingElse(t *testing.T) {
	for level, additions := range map[string][]string{
		rooms: {
			"capacity 2", "room d", "room a: c", "room a: 2 c", "stack x", "weight x: 2", "counter m: 1", "counter m: 1 max 2",
			`describe a: "T"`, `describe a: "t"`, `describe x: "t"`, "define d: f", "define d: g", "start b", "start a with c", "start a sets f",
			"lock a: f", "lock a: not f", "lock a: f and g", "lock a: f or g", "lock a: at a", "lock a: at b", "lock a: has x", "lock a: here has x",
			"lock a: room a has x", "lock a: count n > 1", "lock a: count n > 2", "lock a: 1 of f, g", "lock b: f", "guard x: f", "guard drop x: f",
			`lock a: f else "1"; lock a: g else "2"`, `lock a: g else "2"; lock a: f else "1"`,
			"door a -> b", "door b -> a", "door a <-> b", "door a <-> b as up", "door a <-> b as down", "door a <-> b if f", "door a <-> b costs x",
			"door a <-> b spends x", "door a -> b spends x; door b -> a spends x", "door a <-> b sets f",
			"door a -> b as up; door a -> b as in sets f", "door a -> b as in sets f; door a -> b as up",
			"recipe x + y -> z", "recipe x + y -> z if f", "recipe x + y -> z; recipe x + y -> c", "recipe x + y -> c; recipe x + y -> z",
			"action p", "action p once", "action p if f", "action p spends x", "action p gives x", "action p clears f", "action p toggles f",
			"action p puts x in a", "action p puts x in b", "action p goes a", `action p says "t"`,
			"action p; action p sets f", "action p sets f; action p",
			"every go toggles f", "every go toggles f; every go toggles f", "every go sets f; every go clears f", "every go clears f; every go sets f",
			"lose f", `lose f says "t"`, `lose f says "t"; lose g says "u"`, `lose g says "u"; lose f says "t"`,
		},
		"room a; room b\n": {"goal at a", "goal at b", `goal at b says "t"`},
		board: {
			"set rounds 5", "set seed 2", "kind A single", "tecton C", "tecton C; link A C", "tecton C; tecton D", "tecton D; tecton C",
			"grower G", "grower G thread thick", "grower G spores fast", "grower G; grower H", "grower H; grower G", "keeper G",
			"body F A", "body F A age 1", "body F A shots 1", "thread F A B", "spores A: fast slow", "spores A: slow fast", "rolls 1 2", "rolls 2 1",
			"insect i K A", "insect i K B", "insect i K A stun", "insect i K A; insect j K A", "insect j K A; insect i K A",
		},
		chase: {
			"wall (1,1)", "fakewall (1,1)", "wall (1,2)", "set rounds 3", "set movers 4", "set stop either-one",
			"bag watson: FirstAid MagicBook", "bag watson: MagicBook FirstAid", "robot S (1,1); robot W (1,1)", "robot W (1,1); robot S (1,1)",
		},
		"game pursuit; map 3 x 3\n": {"criminal (0,0)", "watson (0,0)", "watson hp 1", "watson exp 1", "watson rule U", "sherlock rule U"},
		entry: {
			"program `a`", "program `A`", "cycle sh -> perl", "cycle perl -> sh", "regex ruby",
			`language z runs "z -a {}"`, `language z runs "z -A {}"`, `language z runs "'z -a' {}"`, `language z runs "z -a {}" family sh`,
		},
	} {
		earlier := map[string][]game.Declaration{"": declared(t, level)}
		for _, a := range additions {
			own := declared(t, level+a)
			for b, other := range earlier {
				if len(diff.Declarations(own, other)) == 0 {
					t.Errorf("%q and %q count as the same", a, b)
				}
			}
			earlier[a] = own
		}
	}
}

func TestOnlyWhatDiffersIsListed(t *testing.T) {
	for _, c := range [][4]string{
		{board, "set rounds 5", "set rounds 50; set body_spores 9", "  - set rounds 5\n  + set rounds 50\n  - set body_spores 3\n  + set body_spores 9\n"},
		{board, "keeper L; keeper M; keeper N", "keeper M; keeper N; keeper L", "  ~ keeper L  (in another place in the order)\n"},
		{board, "keeper M", "keeper L; keeper M", "  + keeper L\n"},
		{"", "room a; room b", "room b; room a", "  - start a\n  + start b\n"},
	} {
		if got := listed(t, c[0]+c[1], c[0]+c[2]); got != c[3] {
			t.Errorf("got\n%swant\n%s", got, c[3])
		}
	}
}

func TestALongDeclarationShowsWhereItDiffers(t *testing.T) {
	long := strings.Repeat("é", 500)
	got := listed(t, entry+"program `"+long+"1"+long+"`", entry+"program `"+long+"2"+long+"`")
	if !strings.Contains(got, "é1é") || !strings.Contains(got, "é2é") || strings.Contains(got, long) {
		t.Errorf("got\n%s", got)
	}
}
