package stonecutter

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/testkit"
)

var segmentCases = []struct {
	output  string
	want    []string
	reason  engine.Reason
	message string
}{
	{output: `a;b`, want: []string{`a`, `b`}},
	{output: `uts;Z;rint;uts;Z(?=;Z);rint`, want: []string{`uts`, `Z`, `rint`, `uts`, `Z(?=;Z)`, `rint`}},
	{output: `[;];x`, want: []string{`[;]`, `x`}},
	{output: `[];];x`, want: []string{`[];]`, `x`}},
	{output: `[[:alpha:];];x`, want: []string{`[[:alpha:];]`, `x`}},
	{output: `a\;b;x`, want: []string{`a\;b`, `x`}},
	{output: `a\\;x`, want: []string{`a\\`, `x`}},
	{output: `(;(;));x`, want: []string{`(;(;))`, `x`}},
	{output: `a;x\;y;b;\;`, want: []string{`a`, `x\;y`, `b`, `\;`}},
	{output: `a;(;b;[`, want: []string{`a`, `(`, `b`, `[`}},
	{output: `a;x\`, want: []string{`a`, `x\`}},
	{output: `a;`, want: []string{`a`, ``}},
	{output: `;`, want: []string{``, ``}},
	{output: "a\n;b\n", want: []string{"a\n", "b\n"}},
	{output: strings.Repeat("é", 99) + ";", want: []string{strings.Repeat("é", 99), ""}},
	{output: strings.Repeat("a", 100) + ";", reason: TooLong, message: "(rule 1), but it has 101"},
	{output: ``, reason: BadSegments, message: "(rule 2), but it is empty"},
	{output: `a`, reason: BadSegments, message: "the pattern `a` has no replacement"},
	{output: `a;b;c`, reason: BadSegments, message: "the pattern `c` has no replacement"},
	{output: `a;b;`, reason: BadSegments, message: "the closing semicolon"},
	{output: `(a;b)`, reason: BadSegments, message: "the pattern `(a;b)` has no replacement"},
	{output: `(a;b`, reason: BadSegments, message: "`(a;b` is none, wherever it is cut: missing closing )"},
	{output: `a;b;*;c`, reason: BadSegments, message: "`*;c` is none"},
	{output: `\2(a);b`, reason: BadSegments, message: "undefined group number 2"},
	{output: "\xff;a", reason: BadSegments, message: "not UTF-8"},
}

// cut cuts an output into pairs of the default flavour.
func cut(output string) ([]pair, *Refusal) {
	if refusal := checkOutput(output); refusal != nil {
		return nil, refusal
	}
	return segment(builtIn{}, output)
}

func rewriteByDefault(program string, pairs []pair, limit time.Duration) (string, []Stage, *Refusal) {
	text, stages, refusal, err := rewrite(context.Background(), builtIn{}, program, pairs, limit)
	if err != nil {
		panic(err) // with a context that never ends, the default flavour has only refusals
	}
	return text, stages, refusal
}

func segments(pairs []pair) (all []string) {
	for _, p := range pairs {
		all = append(all, p.pattern, p.replacement)
	}
	return all
}

func TestSegment(t *testing.T) {
	for _, c := range segmentCases {
		pairs, refusal := cut(c.output)
		if refusal == nil {
			refusal = &Refusal{}
		}
		got := segments(pairs)
		if !slices.Equal(got, c.want) || refusal.Reason != c.reason || !strings.Contains(refusal.Message, c.message) {
			t.Errorf("%q gives %q, %+v; want %q, %s, %q", c.output, got, refusal, c.want, c.reason, c.message)
		}
	}
}

var rewriteCases = []struct{ text, output, want string }{
	{"aaa", `a;b`, "bbb"},
	{"ab", `a;b;b;c`, "cc"},
	{"a\na", `a;b`, "b\nb"},
	{"a\na", `^a;b`, "b\na"},
	{"a\na", `(?m)^a;b`, "b\nb"},
	{"a\n", `a$;b`, "b\n"},
	{"ab", `;-`, "-a-b-"},
	{"baac", `a*;-`, "-b--c-"},
	{"ab cb", `(?<=a)b;x;c(?!x);y`, "ax yb"},
	{"aa ab", `(\w)\1;<$1>`, "<a> ab"},
	{"a b", `(a) (b);$2 $1`, "b a"},
	{"a", `(a);${1}0$0$&`, "a0aa"},
	{"b", `(a)?b;[$1]`, "[]"},
	{"ab", `(?<x>a)(b);$2${x}$1`, "baa"},
	{"ab", `(?P<x>a);${x}${x}`, "aab"},
	{"abc", "b;$'$`", "acac"},
	{"a", `a;$$1 $_ $x $2 ${y} ${ ${} $`, "$1 $_ $x $2 ${y} ${ ${} $"},
	{"a", `a;\;\n\\\;`, `;\n\\;`},
	{"a;b", `\;;,`, "a,b"},
	{"a1_-", `[[:alpha:][:digit:]];x;\_;y;[[:punct:]];z`, "xxyz"},
	{"a:[", `\Q[:alpha:]\E|[:alpha:];x`, "xx["},
	{"aab", `a++b;x`, "x"},
	{"naïve 石切", `ï;i;切;$&$&`, "naive 石切切"},
	{"a", `a;`, ""},
}

func play(text, output string, limit time.Duration) (string, []Stage, *Refusal) {
	pairs, refusal := cut(output)
	if refusal != nil {
		return "", nil, refusal
	}
	return rewriteByDefault(text, pairs, limit)
}

func TestRewrite(t *testing.T) {
	for _, c := range rewriteCases {
		if got, _, refusal := play(c.text, c.output, time.Minute); got != c.want || refusal != nil {
			t.Errorf("%q on %q gives %q, %+v; want %q", c.output, c.text, got, refusal, c.want)
		}
	}
}

func TestRewriteRefusals(t *testing.T) {
	half := strings.Repeat("a", maxProgram/2)
	for _, c := range []struct {
		text, output string
		limit        time.Duration
		reason       engine.Reason
		message      string
	}{
		{"a", `x;y`, time.Minute, Unchanged, "(rule 4), but no pattern matches it"},
		{"a", `a;b;b;a`, time.Minute, Unchanged, "(rule 4), but the replacements leave it as it was"},
		{half, `.+;$&$&`, time.Minute, "", ""},
		{half, `.+;$&$&b`, time.Minute, TooLong, "at most 1 MiB"},
		{half + half, `^;b;b;`, time.Minute, TooLong, "the pattern `^` took it past"},
		{half, `;$'`, time.Minute, TooLong, "at most 1 MiB"},
		{half, `^(a|b)*$;x`, time.Minute, "", ""},
		{half[:60] + "!", `^(a|aa)+\1$;x`, 50 * time.Millisecond, Timeout, "still searching after 0.05 s"},
		{half, `(?=(.)+$);`, 50 * time.Millisecond, Timeout, "still searching"}, // many searches, each of them short
	} {
		_, _, refusal := play(c.text, c.output, c.limit)
		if refusal == nil {
			refusal = &Refusal{}
		}
		if refusal.Reason != c.reason || !strings.Contains(refusal.Message, c.message) {
			t.Errorf("%q gives %+v; want %s, %q", c.output, refusal, c.reason, c.message)
		}
	}
}

func TestMarks(t *testing.T) {
	var numbered string
	for i := range 20 {
		numbered += fmt.Sprintln("line", i)
	}
	for _, c := range []struct{ text, output, want string }{
		{"a b a", `a;xy`, "xy b xy|^^   ^^"},
		{"abc", `b;`, "ac| ^"},
		{"abc", `c;`, "ab|  ^"},
		{"abc", `.+;`, "|^"},
		{"f(x, y)", `f(.*);g$1!`, "g(x, y)!|^      ^"},
		{"one three", `(\w+) (\w+);$2 $1`, "three one|     ^^^"},
		{"石a", `a;切`, "石切|  ^^"},
		{"é", `é;è`, "è|^"},
		{"a\tb\x1b", `b;c`, "a c␛|  ^"},
		{"a\nb", `a\nb;x` + "\ny", "x|^|y|^"},
		{numbered, `line 7|line 12;here`, "…|here|^^^^|…|here|^^^^|…"},
		{numbered + "\n", `\n\z;`, "…|line 19|       ^"},
		{strings.Repeat("a", RowWidth) + "b", `b;c`, strings.Repeat("a", RowWidth) + "|c|^"},
	} {
		_, stages, _ := play(c.text, c.output, time.Minute)
		var b strings.Builder
		writeRows(&b, stages[0].Rows)
		if got := strings.ReplaceAll(b.String(), "\n      ", "|")[1:]; got != c.want {
			t.Errorf("%q on %q is shown as %q, want %q", c.output, c.text, got, c.want)
		}
	}
}

// Go's own regexes are an independent judge of the patterns that both know, so long as no match is empty.
func TestRewriteAgreesWithGo(t *testing.T) {
	pattern := rapid.StringMatching(`(\((a|b|é|\.|\[;a\]|\\;|a\|bb)\+?\)){2}(a\*|b\?|\\z)?`)
	replacement := rapid.StringMatching(`(\$\{[012]\}|\$\$|[abé ]|\\;){0,4}`)
	testkit.Check(t, 500, func(t *rapid.T) {
		text := rapid.StringMatching(`[abé;\n]{0,12}`).Draw(t, "text")
		want, parts := text, []string(nil)
		for range rapid.IntRange(1, 2).Draw(t, "pairs") {
			p, r := pattern.Draw(t, "pattern"), replacement.Draw(t, "replacement")
			want, parts = regexp.MustCompile(p).ReplaceAllString(want, strings.ReplaceAll(r, `\;`, ";")), append(parts, p, r)
		}
		got, _, refusal := play(text, strings.Join(parts, ";"), time.Minute)
		if want == text && refusal != nil && refusal.Reason == Unchanged {
			return
		}
		if got != want || refusal != nil {
			t.Fatalf("got %q, %+v; want %q", got, refusal, want)
		}
	})
}

func FuzzSegments(f *testing.F) {
	for _, c := range segmentCases {
		f.Add(c.output, `print "uts;Z;a"`)
	}
	for _, c := range rewriteCases {
		f.Add(c.output, c.text)
	}
	f.Fuzz(func(t *testing.T, output, text string) {
		pairs, refusal := cut(output)
		if refusal != nil {
			if pairs != nil || !strings.Contains(refusal.Message, "(rule ") || strings.Contains(refusal.Message, "%!") &&
				!strings.Contains(output, "%!") {
				t.Fatalf("a refusal must name its rule and give no pairs: %+v", refusal)
			}
			return
		}
		if whole := strings.Join(segments(pairs), ";"); whole != output {
			t.Fatalf("the segments make up %q", whole)
		}
		for _, p := range pairs {
			for i := range len(p.pattern) {
				if _, err := compile(p.pattern[:i]); p.pattern[i] == ';' && err == nil {
					t.Fatalf("the pattern %q should have been cut at %d", p.pattern, i)
				}
			}
		}
		if CheckProgram(text) != nil {
			return
		}
		got, stages, refusal := rewriteByDefault(text, pairs, 20*time.Millisecond)
		if refusal == nil && (got == text || CheckProgram(got) != nil || len(stages) != len(pairs)) {
			t.Fatalf("granted, with the text %q", got)
		}
		for _, stage := range stages {
			for _, row := range stage.Rows {
				width := prose.Width(row.Text)
				outside := slices.ContainsFunc(row.Marks, func(m Span) bool { return m.Start > m.End || m.End > width })
				if outside || width > RowWidth || !utf8.ValidString(row.Text) || strings.Contains(row.Text, "\n") {
					t.Fatalf("the row %+v cannot be shown", row)
				}
			}
		}
	})
}

func BenchmarkRewrite(b *testing.B) {
	for _, size := range []int{maxProgram / 16, maxProgram} {
		text := strings.Repeat("print \"a line\";\n", size/16)
		b.Run(fmt.Sprint(size>>10, "KiB"), func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				if _, _, refusal := play(text, `print (".*?");puts $1`, time.Minute); refusal != nil {
					b.Fatal(refusal)
				}
			}
		})
	}
}
