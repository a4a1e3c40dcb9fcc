//go:build unix

package stonecutter

import (
	"errors"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/testkit"
)

// wishWith makes one wish of a program that prints a given output, in a flavour.
func wishWith(t *testing.T, flavour Flavour, program, output string, limit time.Duration) (*State, *engine.Step) {
	t.Helper()
	cycle := []Language{
		{Name: "echo", Family: "echo", Command: []string{"sh", "-c", `printf '%s\n' "$0"`, output, "{}"}},
		{Name: "text", Family: "text", Command: []string{"cat", "{}"}},
	}
	s, err := Entry{Program: program, Cycle: cycle, Flavour: flavour, limits: timeLimits{Rewrite: limit}}.Start(t.Context())
	if _, missing := errors.AsType[MissingError](err); missing {
		testkit.Lacking(t, string(flavour))
	} else if err != nil {
		t.Fatal(err)
	}
	return s, wish(t, s)
}

// Each of these takes a text and patterns, and prints what its own s///g, re.sub or gsub makes of each.
var ownRewriting = map[Flavour][]string{
	Perl: {"perl", "-CSA", "-e", `my $t = shift; for my $p (@ARGV) { print eval { my $r = qr/$p/; $t =~ s/$r/<$&>/gr } // "invalid", "\0" }`},
	Python: {"python3", "-X", "utf8", "-c", `import re, sys
for p in sys.argv[2:]:
    try: print(re.sub(p, r"<\g<0>>", sys.argv[1]), end="\0")
    except re.error: print("invalid", end="\0")`},
	Ruby: {"ruby", "-Eutf-8", "-e", `t = ARGV.shift; ARGV.each { |p| print((t.gsub(Regexp.new(p), '<\0>') rescue "invalid"), "\0") }`},
}

// disputed has the patterns on which the default flavour differs from Perl's.
var disputed = []string{`[[:^alpha:]]`, `[a-z-[b]]`, `(?<a>b)\<a>`, `\<a>`, `(?m)^`, `\v`, `a*?`, `|b`}

const sample = "ab bb b<a> a-b] é1 :]\v\n\uE000c]\n"

func TestFlavoursRewriteAsTheirInterpretersDo(t *testing.T) {
	patterns := append([]string{``, `\w+`, `a\Kb`, `\h`, `[;]`, `$`, `(?i)É`}, disputed...)
	for flavour, command := range ownRewriting {
		t.Run(string(flavour), func(t *testing.T) {
			t.Parallel()
			in, err := findFlavour(t.Context(), flavour, timeLimits{Compile: time.Minute})
			if err != nil {
				testkit.Lacking(t, string(flavour))
			}
			printed, err := exec.Command(in.path, append(append(command[1:], sample), patterns...)...).Output()
			if err != nil {
				t.Fatal(err)
			}
			regexes, err := newDelegate(t.Context(), in, strings.Join(patterns, ";"))
			if err != nil {
				t.Fatal(err)
			}
			replacement := map[Flavour]string{Perl: `<$&>`, Python: `<\g<0>>`, Ruby: `<\0>`}[flavour]
			for i, want := range strings.Split(string(printed), "\x00")[:len(patterns)] {
				p := pair{patterns[i], replacement}
				if got := applied(t, regexes, p); got != want {
					t.Errorf("%s gives %q, but %s itself %q", p.pattern, got, flavour, want)
				}
				if flavour == Perl && i >= len(patterns)-len(disputed) && applied(t, builtIn{}, p) == want {
					t.Errorf("the manual says that the default differs from Perl on %s, but both give %q", p.pattern, want)
				}
			}
		})
	}
}

func applied(t *testing.T, regexes rewriter, p pair) string {
	t.Helper()
	if regexes.check(p.pattern) != nil {
		return "invalid"
	}
	r, err := regexes.apply(t.Context(), p, sample, time.Minute)
	if err != nil {
		t.Fatalf("%s: %v", p.pattern, err)
	}
	return string(r.text)
}

func TestFlavoursReplacements(t *testing.T) {
	for _, c := range []struct {
		flavour            Flavour
		output, want, told string
	}{
		{Perl, "(a)(?<n>b)(x)?;$2${1}${n}[$3]$4$$$'$`\\;", "bab[]$4$c;c", "(1 match)"},
		{Perl, `b;@{[exit 7]}${\ die}`, `a@{[exit 7]}${\ die}c`, ""},
		{Perl, `(?{exit 7});x`, "abc", "Eval-group not allowed"},
		{Perl, `(b);\1`, `a\1c`, "hint: `\\1` is plain text here; for group 1, write `$1`"},
		{Perl, `a\K(?!;)b;X;c;`, "aX", ""},
		{Python, `(a)(?P<n>b);\g<n>\1\n;c;\;`, "ba\n;", ""},
		{Python, `(b);$1`, "a$1c", "hint: `$1` is plain text here; for group 1, write `\\1`"},
		{Python, `x;\2`, "abc", "`x` → `\\2` is not: invalid group reference 2"},
		{Python, `(;b`, "abc", "wherever it is cut: missing )"},
		{Ruby, `(b);#{exit 7}\1\'\`, `a#{exit 7}bc\c`, ""},
		{Ruby, `(?<n>b);\k<n>\k<n>`, "abbc", ""},
		{Ruby, `b;\k<n>`, "abc", "undefined group name"},
		{DefaultFlavour, `(b);\1`, `a\1c`, "(6 of 100 characters)"},
		{DefaultFlavour, `(b);\1`, `a\1c`, "for group 1, write `$1`"},
	} {
		t.Run(string(c.flavour), func(t *testing.T) {
			s, step := wishWith(t, c.flavour, "abc", c.output, time.Minute)
			if told := step.Message + strings.Join(step.Events, "\n"); s.Program() != c.want || !strings.Contains(told, c.told) {
				t.Errorf("%s gives %q, want %q and %q in:\n%s", c.output, s.Program(), c.want, c.told, told)
			}
		})
	}
}

func TestFlavoursKeepTheLimits(t *testing.T) {
	for flavour, squares := range map[Flavour]string{Perl: `;$'`, Python: `(?=(.*));\1`, Ruby: `;\'`} {
		t.Run(string(flavour), func(t *testing.T) {
			t.Parallel()
			if _, step := wishWith(t, flavour, strings.Repeat("a", maxProgram/2), squares, time.Minute); step.Reason != TooLong {
				t.Errorf("a text that grows without bound gives %q: %s", step.Reason, step.Message)
			}
			// The backreference keeps an interpreter from remembering where it has failed.
			if _, step := wishWith(t, flavour, strings.Repeat("a", 90)+"!", `^(a|aa|aaa)*\1$;x`, time.Millisecond); step.Reason != Timeout {
				t.Errorf("a search that does not end gives %q: %s", step.Reason, step.Message)
			}
		})
	}
}
