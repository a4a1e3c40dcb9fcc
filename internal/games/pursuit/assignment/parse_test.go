package assignment_test

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/pursuit/assignment"
	"github.com/latch/latch/interp"
)

const clean = `MAP_NUM_ROWS=6
MAP_NUM_COLS=7
MAX_NUM_MOVING_OBJECTS=8
ARRAY_WALLS=[(1,1);(2,4);(1,1)]
ARRAY_FAKE_WALLS=[(3,3);(2,4)]
SHERLOCK_MOVING_RULE=RDLU
SHERLOCK_INIT_POS=(0,1)
SHERLOCK_INIT_HP=777
SHERLOCK_INIT_EXP=320
WATSON_MOVING_RULE=DRU
WATSON_INIT_POS=(2,0)
WATSON_INIT_HP=90
WATSON_INIT_EXP=-4
CRIMINAL_INIT_POS=(4,5)
NUM_STEPS=30
`

func parse(text string) (*assignment.Config, grammar.Errors, error) {
	src, err := grammar.Read("a.cfg", strings.NewReader(text))
	if err != nil {
		return nil, nil, err
	}
	return assignment.Parse(src)
}

func edit(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

// savedForms returns the clean file as people really save it.
func savedForms() map[string]string {
	lines := slices.Collect(strings.Lines(clean))
	slices.Reverse(lines)
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + edit("\n", "\r\n"))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	return map[string]string{
		"CRLF":            edit("\n", "\r\n"),
		"CRLF twice over": edit("\n", "\r\r\n"),
		"BOM":             "\uFEFF" + clean,
		"UTF-16":          string(wide),
		"no last newline": strings.TrimSpace(clean),
		"spaces":          edit("=", " =\t", ",", ", ", ";", " ; ", "(", "( ", "[", "[\u00A0", "\n", " \n\n  "),
		"any order":       strings.Join(lines, ""),
		"lower case":      strings.ToLower(clean),
		"counts":          "NUM_WALLS=99\nNUM_FAKE_WALLS=\n" + clean,
		"comments":        "# mine\n" + edit("=30", "=30 // rounds"),
		"separators":      edit(");(", "),(", ")]", ");]"),
		"zeros and signs": edit("=30", "=+030", "(4,5)", "(04,05)"),
		"quotes":          edit("=", `="`, "\n", "\"\n"),
		"pasted twice":    clean + clean,
	}
}

func TestSavedFormsReadAsTheCleanOne(t *testing.T) {
	want, _, err := parse(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range savedForms() {
		if got, warnings, err := parse(text); err != nil || warnings != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, warnings %v, error %v", name, got, warnings, err)
		}
	}
}

var mistakes = []struct{ text, want string }{
	{edit("ROWS=6", "ROWS=six"), `1:14: MAP_NUM_ROWS needs a whole number, not "six"`},
	{edit("ROWS=6", "ROWS="), `1:14: MAP_NUM_ROWS needs a whole number here`},
	{edit("ROWS=6", `ROWS="`), `1:14: MAP_NUM_ROWS needs a whole number, not "\""`},
	{edit("ROWS=6", "ROWS=0"), `1:14: MAP_NUM_ROWS needs a number of at least 1, not "0"`},
	{edit("COLS=7", "COLS=1000001"), `2:14: MAP_NUM_COLS needs a number of at most 1,000,000, not "1000001"`},
	{edit("OBJECTS=8", "OBJECTS=99999999999999999999"),
		`3:24: MAX_NUM_MOVING_OBJECTS needs a number of at most 10,000, not "99999999999999999999"`},
	{edit("=30", "=-1"), `15:11: NUM_STEPS needs a number of at least 0, not "-1"`},
	{edit("=90", "=9.5"), `12:16: WATSON_INIT_HP needs a whole number, not "9.5"`},
	{edit("(1,1)]", "(1,1)"), `4:13: ARRAY_WALLS needs a list on one line, such as [(1,2);(2,3)], not "[(1,1);(2,4);(1,1)"`},
	{edit("(3,3)", "(3;3)"), `5:19: ARRAY_FAKE_WALLS needs a cell such as (1,3), not "(3;3)"`},
	{edit("=DRU", "=DXU"), `10:21: WATSON_MOVING_RULE needs the letters U, D, L and R, not "X"`},
	{edit("=DRU", "=D\xff"), `10:21: WATSON_MOVING_RULE needs the letters U, D, L and R, not "\xff"`},
	{edit("(0,1)", "0,1"), `7:19: SHERLOCK_INIT_POS needs a cell such as (1,3), not "0,1"`},
	{edit("(4,5)", "(6,5)"), `14:19: CRIMINAL_INIT_POS: (6,5) is outside the 6 x 7 map, whose cells count from (0,0)`},
	{edit("ARRAY_WALLS", "ARRAY_WALS"), `4:1: unknown key ARRAY_WALS; did you mean ARRAY_WALLS?`},
	{edit("NUM_STEPS=30\n", "", "WATSON_INIT_HP=90\n", ""), `13:24: the file ends without WATSON_INIT_HP and NUM_STEPS`},
	{clean + "NUM_STEPS=31", `16:1: NUM_STEPS is given twice, with different values`},
	{clean + "the end", `16:1: expected KEY=value, but found "the end"`},
	{edit("\n", "\r"), `1:15: carriage return without a line feed; save the file with LF or CRLF line breaks`},
	{"M\x00A\x00P\x00", `1:2: NUL byte: this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8`},
	{"# mine\ngame pursuit\nmap 3 x 3\n", `2:1: this is a script, not a configuration file; play it with latch run`},
}

func TestMistakesNameTheirKeyAndLine(t *testing.T) {
	for _, m := range mistakes {
		if _, _, err := parse(m.text); err == nil || err.Error() != "a.cfg:"+m.want {
			t.Errorf("got %v\nwant a.cfg:%s", err, m.want)
		}
	}
}

// FuzzParse checks that any file is either refused at places within it, or
// means the same as its configuration string and as its script.
func FuzzParse(f *testing.F) {
	for _, text := range savedForms() {
		f.Add(text)
	}
	for _, m := range mistakes {
		f.Add(m.text)
	}
	f.Add("")
	f.Add(edit("=DRU", "=", "=RDLU", "="+strings.Repeat("RDLU", 100), "(3,3)", "(-3,30)"))
	f.Add(edit("OBJECTS=8", "OBJECTS=0", "=30", "=2000000000"))
	f.Add(edit("=6", "=1000000", "=7\n", "=1000000\n", "=30", "=2000000000"))
	f.Fuzz(func(t *testing.T, text string) {
		c, _, err := parse(text)
		if err != nil {
			list, ok := errors.AsType[grammar.Errors](err)
			if !ok || len(list) > grammar.MaxErrors || !strings.HasPrefix(list.Error(), "a.cfg:") {
				t.Fatalf("an error with no place: %v", err)
			}
			return
		}
		if again, _, err := parse(c.String()); err != nil || !reflect.DeepEqual(again, c) {
			t.Fatalf("%s reads back as %v, error %v", c, again, err)
		}
		level := c.Level(pursuit.EitherOne)
		if err := assignment.Run(io.Discard, c, level.Stop, nil, assignment.Trace, 20); err != nil && !errors.Is(err, engine.ErrBudget) {
			t.Fatal(err)
		}
		script := &grammar.Source{Name: "a.latch", Text: c.Script(level.Stop)}
		if formatted, err := interp.Format(script); err != nil || formatted != script.Text {
			t.Fatalf("the script is not canonical: %v\n%s", err, script.Text)
		}
		program, err := interp.Load(script, interp.Config{})
		if err != nil {
			t.Fatal(err)
		}
		if got, want := playOn(t, program.State), playOn(t, level.Start); !reflect.DeepEqual(got, want) {
			t.Fatalf("the script comes to %v, but the configuration to %v", got, want)
		}
	})
}

func playOn[S engine.State](t *testing.T, start func() (S, error)) []engine.Fact {
	state, err := start()
	if err == nil {
		err = state.Do(pursuit.Turn(500), &engine.Step{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return state.Facts()
}
