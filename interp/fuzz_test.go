package interp_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/latch/latch/examples"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/report/outcome"
	"github.com/latch/latch/internal/report/render"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/interp"
)

// seedScripts returns every example, and one script with what they leave out.
func seedScripts() (scripts []string) {
	paths, _ := fs.Glob(examples.FS, "*/*.latch")
	for _, path := range paths {
		text, _ := examples.FS.ReadFile(path)
		scripts = append(scripts, string(text))
	}
	return append(scripts, level+"shuffle A; while not won { take `x` }\nscenario “a” after main { expect (at 1 or\n room 0 = none) }")
}

func noFile(string) (*grammar.Source, error) { return nil, fs.ErrNotExist }

// checkLoad checks that a text is refused with positions, or plays to an outcome that can be read again.
func checkLoad(t rapid.TB, text string) {
	program, err := interp.Load(&grammar.Source{Name: "fuzz", Text: text}, interp.Config{Index: true, Timeout: 20 * time.Millisecond, Read: noFile})
	if mistakes, ok := errors.AsType[grammar.Errors](err); err != nil && (!ok || len(mistakes) == 0) {
		t.Fatalf("the error has no position: %v", err)
	}
	var saved bytes.Buffer
	if err == nil && len(program.Scenarios()) > 0 {
		_, err = outcome.Write(context.Background(), &saved, program, program.Scenarios(), interp.Options{MaxSteps: 3000})
	}
	if err != nil {
		render.Style{}.Error(io.Discard, err)
	} else if saved.Len() > 0 {
		if _, err := outcome.Read("saved", &saved); err != nil {
			t.Fatalf("%v, for\n%s", err, text)
		}
	}
}

// checkFormat checks that formatting is idempotent, and neither makes nor mends a mistake.
func checkFormat(t rapid.TB, text string) {
	once, err := interp.Format(&grammar.Source{Text: text})
	if err != nil {
		return
	}
	if twice, err := interp.Format(&grammar.Source{Text: once}); twice != once {
		t.Fatalf("%q becomes %q, and then %q, %v", text, once, twice, err)
	}
	config := interp.Config{Read: noFile}
	_, before := interp.Load(&grammar.Source{Text: text}, config)
	if _, after := interp.Load(&grammar.Source{Text: once}, config); (before == nil) != (after == nil) {
		t.Fatalf("%q gives %v, but %q gives %v", text, before, once, after)
	}
}

// fuzzScripts starts from whole examples. Run it with -fuzzminimizetime 1x, or nearly all the time goes on shrinking them.
func fuzzScripts(f *testing.F, check func(rapid.TB, string)) {
	for _, text := range seedScripts() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { check(t, text) })
}

func FuzzLoad(f *testing.F)   { fuzzScripts(f, checkLoad) }
func FuzzFormat(f *testing.F) { fuzzScripts(f, checkFormat) }

// A fuzzer changes bytes, and seldom gets past the parser. People leave out lines, and put one word for another.
func TestSlipsOfWholeWordsAndLines(t *testing.T) {
	scripts := seedScripts()
	token := regexp.MustCompile(`"[^"\n]*"|\(\d+, ?\d+\)|[\pL\pN_$-]+|[^\s{}]`)
	awkward := []string{"", `""`, `" "`, "``", "0", "-1", "10", "1000001", "99999999999999999999", "(0,0)", "(-1,99)", "$x", "none", "not", "won", "room", `"room 0"`, "é", "x x", ","}
	testkit.Check(t, testkit.Size(300, 1500), func(t *rapid.T) {
		whole := comment.ReplaceAllString(rapid.SampledFrom(scripts).Draw(t, "script"), "")
		words := rapid.OneOf(rapid.SampledFrom(awkward), rapid.SampledFrom(token.FindAllString(whole, -1)))
		lines := strings.SplitAfter(strings.TrimSpace(whole), "\n")
		if rapid.Bool().Draw(t, "cut") {
			from := rapid.IntRange(0, len(lines)).Draw(t, "from")
			lines = slices.Delete(lines, from, rapid.IntRange(from, len(lines)).Draw(t, "to"))
		}
		text := strings.Join(lines, "")
		for range rapid.IntRange(1, 2).Draw(t, "slips") {
			spans := token.FindAllStringIndex(text, -1)
			if len(spans) == 0 {
				break
			}
			span, word := rapid.SampledFrom(spans).Draw(t, "span"), words.Draw(t, "word")
			if rapid.Bool().Draw(t, "everywhere") {
				old := text[span[0]:span[1]]
				text = token.ReplaceAllStringFunc(text, func(s string) string {
					if s == old {
						return word
					}
					return s
				})
			} else {
				text = text[:span[0]] + word + text[span[1]:]
			}
		}
		t.Log(text)
		checkLoad(t, text)
		checkFormat(t, text)
	})
}
