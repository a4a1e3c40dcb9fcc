package repl

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chzyer/readline"

	"github.com/latch/latch/internal/analysis/complete"
	"github.com/latch/latch/internal/testkit"
)

// typeKeys returns the lines that come of some keys, of which the last line must be "end".
func typeKeys(t *testing.T, width int, history, keys string) (lines []string) {
	nothing := func() error { return nil }
	config := &readline.Config{
		Stdin: io.NopCloser(strings.NewReader(keys)), Stdout: io.Discard, HistoryFile: history, ForceUseInteractive: true,
		FuncGetWidth: func() int { return width }, FuncOnWidthChanged: func(func()) {}, FuncMakeRaw: nothing, FuncExitRaw: nothing,
	}
	e, err := newEditor(t.Context(), config, func(line string) (found []complete.Candidate) {
		start := strings.LastIndexByte(line, ' ') + 1
		for _, word := range []string{"take", "talk", "鍵束", "鍵穴", "dir/", strings.Repeat("w", 80)} {
			if strings.HasPrefix(word, line[start:]) {
				found = append(found, complete.Candidate{Text: word, Start: start})
			}
		}
		return found
	})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	for range len(keys) {
		switch line, err := e.line("\x1b[1m[0 · hall]>\x1b[0m ", false); {
		case line == "end":
			return lines
		case err == nil:
			lines = append(lines, line)
		case !errors.Is(err, io.EOF) && !errors.Is(err, errCancelled):
			t.Fatal(err)
		}
	}
	t.Fatalf("at width %d, the prompt stopped reading after %q", width, keys)
	return nil
}

func TestEditingKeys(t *testing.T) {
	long := strings.Repeat("pasted ", 10)
	for keys, want := range map[string]string{
		"\t\t\vx":                     "x",
		"a\x14b":                      "ab",
		"take \t\t\x1b[B":             "take ",
		"ab\x14":                      "ba",
		"aéc\x02\x02\x14-":            "éa-c",
		"t\t":                         "ta",
		"tak\t鍵\t束\t":                 "take 鍵束 ",
		"d\t":                         "dir/",
		"aéc\x01\x06\x1b[3~":          "ac",
		"a\x0f\x1c\x1b\x14":           "a",
		"\x12\ax":                     "x",
		"one\rtwo\r\x12on":            "one",
		"\x1b" + long + "\x05" + long: long + long,
	} {
		if lines := typeKeys(t, 80, "", keys+"\rend\r"); lines[len(lines)-1] != want {
			t.Errorf("%q gives %q, want %q", keys, lines, want)
		}
	}
}

func TestNoKeysEndOrHangThePrompt(t *testing.T) {
	keys := []string{
		"\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[H", "\x1b[F", "\x1b[3~", "\x1b[1;5C", "\x1bOP", "\x1b[", "\x1b[1;1R",
		"\x1bb", "\x1bf", "\x1bd", "\x1b\x7f", "\x7f", "\xff", "\xe9\x8d", pasteStart, pasteEnd, string(pasteRune),
		"a", "t", "A", " ", "take ", "é", "e\u0301", "鍵", "🗝", strings.Repeat("long ", 14),
	}
	for c := range ' ' {
		if c != readline.CharCtrlZ { // which would stop the test
			keys = append(keys, string(c))
		}
	}
	for seed := range testkit.Seeds(100, 400) {
		random := rand.New(rand.NewPCG(seed, 0))
		// A few keys at a time meet each other more often than all of them would.
		some := slices.DeleteFunc(slices.Clone(keys), func(string) bool { return random.IntN(4) > 0 })
		some = append(some, "a", "\r")
		var typed strings.Builder
		for range 150 {
			typed.WriteString(some[random.IntN(len(some))])
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			history := ""
			if seed%2 == 0 {
				history = filepath.Join(t.TempDir(), "history")
			}
			widths := []int{-1, 0, 1, 2, 6, 11, 12, 13, 40, 80}
			typeKeys(t, widths[random.IntN(len(widths))], history, typed.String()+"\a\a\a\x03\x03end\r")
		})
	}
}
