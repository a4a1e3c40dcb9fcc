package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/latch/latch/internal/testkit/clitest"
)

func utf16Of(order unicode.Endianness) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	}
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func matching(pattern, replacement string) func(string) string {
	return func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, replacement) }
}

// outsideQuotes keeps a change away from names and sentences, in which it would count.
func outsideQuotes(change func(string) string) func(string) string {
	return func(text string) string {
		parts := strings.Split(text, `"`)
		for i := 0; i < len(parts); i += 2 {
			parts[i] = change(parts[i])
		}
		return strings.Join(parts, `"`)
	}
}

func TestExamplesAsPeopleTypeThem(t *testing.T) {
	forms := map[string]func(string) string{
		"BOM":             func(text string) string { return "\ufeff" + text },
		"CRLF":            replacing("\n", "\r\n"),
		"UTF-16LE":        utf16Of(unicode.LittleEndian),
		"UTF-16BE":        utf16Of(unicode.BigEndian),
		"no last newline": strings.TrimSpace,
		"upper case":      strings.ToUpper,
		"lower case":      strings.ToLower,
		"tabs":            outsideQuotes(replacing(" ", "\t")),
		"no-break spaces": replacing(" ", "\u00a0"),
		"curly quotes":    matching(`"([^"\n]*)"`, "“$1”"),
		"fat arrows":      replacing(" -> ", " => "),
		"drawn arrows":    replacing(" -> ", " → "),
		"tight operators": matching(` (\+|->|<->|=|>=) `, "$1"),
		"commas in lists": matching(`(?m)^(room \w+: \w+) (\w+)`, "$1, $2"),
		"colons":          matching(`(?m)^( *(capacity|recipe|goal|take|expect)) `, "$1: "),
		"leading zeros":   matching(`(go|capacity|repeat) (\d)`, "$1 0$2"),
	}
	paths, _ := filepath.Glob("../../../examples/adventure/*.latch")
	if len(paths) == 0 {
		t.Fatal("no examples")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for form, retype := range forms {
			if got := clitest.Run(retype(string(text)), "diff", path, "-"); got.Code != 0 {
				t.Errorf("%s with %s: exit %d\n%s%s", path, form, got.Code, got.Stdout, got.Stderr)
			}
		}
	}
}
