package compare_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/pursuit/assignment"
	"github.com/latch/latch/internal/games/pursuit/compare"
	"github.com/latch/latch/internal/testkit"
)

const maxTurns = 10_000

var trace = compare.Check{Format: assignment.Trace, MaxTurns: maxTurns}

// randomConfig returns a small, crowded chase like those of the public suites.
func randomConfig(seed uint64) *assignment.Config {
	random := rand.New(rand.NewPCG(seed, 0))
	c := &assignment.Config{Rows: 3 + random.IntN(6), Columns: 3 + random.IntN(6), Movers: 3 + random.IntN(8), Rounds: 1 + random.IntN(30)}
	cell := func() pursuit.Cell { return pursuit.Cell{Row: random.IntN(c.Rows), Column: random.IntN(c.Columns)} }
	detective := func() pursuit.Detective {
		d := pursuit.Detective{At: cell(), HP: random.IntN(500), EXP: max(0, random.IntN(900)-30)}
		for range 1 + random.IntN(6) {
			d.Rule += string(pursuit.Directions[random.IntN(4)])
		}
		return d
	}
	for range random.IntN(7) {
		c.Walls, c.FakeWalls = append(c.Walls, cell()), append(c.FakeWalls, cell())
	}
	c.Sherlock, c.Watson, c.Criminal = detective(), detective(), cell()
	return c
}

func output(c *assignment.Config, check compare.Check) string {
	var b strings.Builder
	check.Print(&b, c)
	return b.String()
}

// report returns the report on an output with its lines joined, or "" if the output is right.
func report(t rapid.TB, check compare.Check, c *assignment.Config, theirs string) string {
	t.Helper()
	d, err := check.Against(c, theirs)
	if err != nil {
		t.Fatal(err)
	}
	if d == nil {
		return ""
	}
	return strings.Join(strings.Fields(d.Report("theirs")), " ")
}

func TestLineEndsAndTrailingSpacesDoNotCount(t *testing.T) {
	testkit.Check(t, testkit.Size(30, 100), func(t *rapid.T) {
		c, check := randomConfig(rapid.Uint64().Draw(t, "seed")), trace
		check.Format = assignment.Format(rapid.IntRange(0, int(assignment.Settings)).Draw(t, "format"))
		end := rapid.SampledFrom([]string{"\n", "\r\n", "\r", " \t\n", " \r\n"}).Draw(t, "line end")
		theirs := strings.ReplaceAll(strings.TrimSuffix(output(c, check), "\n"), "\n", end)
		theirs += strings.Repeat(end, rapid.IntRange(0, 3).Draw(t, "ends"))
		if got := report(t, check, c, theirs); got != "" {
			t.Fatal(got)
		}
	})
}

var heading = regexp.MustCompile(`^ROUND : (\d+) - TURN : (\d+)`)

// plantFault damages one line of a trace, and returns how the report on it must begin.
func plantFault(random *rand.Rand, text string) (damaged, want string) {
	const headingRow = 2
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	at := random.IntN(len(lines))
	for lines[at] == "" || at+1 < len(lines) && lines[at] == lines[at+1] { // one of two like robots is as good as the other
		at++
	}
	start := at
	for lines[start] != "" {
		start--
	}
	turn := heading.FindStringSubmatch(lines[start+headingRow])
	switch i := random.IntN(len(lines[at])); random.IntN(6) {
	case 0:
		lines = slices.Delete(lines, at, at+1)
	case 1:
		lines = slices.Insert(lines, at, "debug")
	default:
		line := []byte(lines[at])
		line[i] ^= 1
		lines[at] = string(line)
	}
	return strings.Join(lines, "\n"), fmt.Sprintf("theirs:%d: round %s, turn %s (", at+1, turn[1], turn[2])
}

func checkPlantedFaults(t *testing.T, check compare.Check, c *assignment.Config, text string) {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(len(text)), 0))
	for range min(10, len(text)) {
		damaged, want := plantFault(random, text)
		if got := report(t, check, c, damaged); !strings.HasPrefix(got, want) {
			t.Fatalf("got %s\nwant %s…\nfor %s", got, want, c)
		}
	}
}

func TestNamesTheTurnOfAPlantedFault(t *testing.T) {
	for seed := range uint64(50) {
		c := randomConfig(seed)
		checkPlantedFaults(t, trace, c, output(c, trace))
	}
}

func TestNamesTheTurnOfAFaultInAPublicTrace(t *testing.T) {
	for folder, stop := range map[string]pursuit.StopRule{"trace_hp0": pursuit.EitherZero, "trace_hp1": pursuit.EitherOne} {
		check, folder := trace, testkit.Shared(t, "pursuit/"+folder)
		check.Stop = stop
		suite := grade(t, check, folder).Students[0]
		if len(suite.Cases) < 40 {
			t.Fatalf("found %d cases", len(suite.Cases))
		}
		for _, one := range suite.Cases {
			if one.Status() != compare.Same {
				t.Fatalf("%s does not match: %v", one.Config, one.Err)
			}
			c, _, _ := assignment.Parse(read(t, one.Config))
			checkPlantedFaults(t, check, c, read(t, one.Output).Text)
		}
	}
}

// grade compares the configurations in a folder with the outputs beside them.
func grade(t testing.TB, check compare.Check, folder string) *compare.Class {
	t.Helper()
	tests, err := check.ReadTests(folder)
	if err != nil {
		t.Fatal(err)
	}
	class, err := tests.Grade(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	return class
}

func read(t testing.TB, path string) *grammar.Source {
	t.Helper()
	src, err := grammar.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return src
}

func TestNamesTheFieldAndItsRule(t *testing.T) {
	c := &assignment.Config{
		Rows: 1, Columns: 6, Movers: 6, Rounds: 12, Criminal: pursuit.Cell{Column: 5},
		Walls: []pursuit.Cell{{Column: 3}}, FakeWalls: []pursuit.Cell{{Column: 1}},
		Sherlock: pursuit.Detective{Rule: "RL", HP: 250, EXP: 1000}, Watson: pursuit.Detective{Rule: "R", HP: 300, EXP: 10},
	}
	for _, test := range []struct {
		format         assignment.Format
		old, new, want string
	}{
		{assignment.Trace, "EXP_900", "EXP_1000", "Sherlock's EXP should be 900, but is 1000 .* Reading the configuration:"},
		{assignment.Trace, "index=0;pos=(0,5)", "index=0;pos=(0,4)", `round 1, turn 0 .* position should be \(0,5\).* The criminal's move:`},
		{assignment.Trace, "count=4", "count=3", "round 2, turn 0 .* count of movers should be 4, but is 3 .* A robot's birth:"},
		{assignment.Trace, "type=C", "type=S", "robot1's type should be C, but is S"},
		{assignment.Trace, "dist=]", "dist=4]", "robot1's dist should be empty, but is 4"},
		{assignment.Trace, "pos=(0,4)", "pos=(0, 4)", "not written as it should be"},
		{assignment.Trace, "\tWatson", "    Watson", `latch: \\tWatson`},
		{assignment.Trace, "Watson HP", "\x1b[2JWatson HP", `theirs: \\x1b\[2JWatson`},
		{assignment.Verbose, "index=2;pos=(0,0)", "index=2;pos=(0,1)", "Watson's position should be"},
		{assignment.Verbose, "The criminal escaped", "Watson caught the criminal", "the result differs .* The result:"},
		{assignment.Verbose, "The criminal escaped", "The criminal escaped\n\nbye", "has lines after its end .* theirs: bye"},
		{assignment.Plain, "The criminal escaped", "Step: 0001", "no turn stops the chase.* only the end of the chase"},
		{assignment.Settings, "EXP=1000", "EXP=900", "^theirs:12: SHERLOCK_INIT_EXP should be 1000, but is 900"},
	} {
		check := compare.Check{Format: test.format, MaxTurns: maxTurns}
		got := report(t, check, c, strings.Replace(output(c, check), test.old, test.new, 1))
		if !regexp.MustCompile(test.want).MatchString(got) {
			t.Errorf("%q for %q: got %s\nwant %s", test.new, test.old, got, test.want)
		}
	}
}

func TestNamesTheDisputedRule(t *testing.T) {
	for _, format := range []assignment.Format{assignment.Plain, assignment.Verbose, assignment.Trace} {
		check, found := compare.Check{Format: format, MaxTurns: maxTurns}, 0
		for seed := range uint64(40) {
			for _, name := range compare.Disputes() {
				c, other := randomConfig(seed), check
				if err := other.Choose(name); err != nil {
					t.Fatal(err)
				}
				got, back := report(t, check, c, output(c, other)), report(t, other, c, output(c, check))
				if want := "--reading " + name + ", their whole output matches."; got != "" &&
					!(strings.Contains(got, "With "+want) && strings.Contains(back, "With no "+want)) {
					t.Fatalf("seed %d, with %s: %s\nand the other way round: %s", seed, name, got, back)
				}
				found += min(1, len(got))
			}
		}
		if found == 0 {
			t.Errorf("no dispute shows in format %d", format)
		}
	}
}

func TestNamesTheStopRule(t *testing.T) {
	c := randomConfig(1)
	c.Sherlock.HP, c.Watson.HP = 0, 1
	for _, format := range []assignment.Format{assignment.Verbose, assignment.Trace} {
		goesOn := compare.Check{Format: format, MaxTurns: maxTurns}
		stops := compare.Check{Format: format, MaxTurns: maxTurns, Stop: pursuit.EitherOne}
		for _, pair := range [][2]compare.Check{{goesOn, stops}, {stops, goesOn}} {
			got := report(t, pair[0], c, output(c, pair[1]))
			if !strings.Contains(got, fmt.Sprintf("With --stop %s, their whole output matches.", pair[1].Stop)) {
				t.Error(got)
			}
		}
	}
}

// writeSuite fills a folder with so many configurations, and what a program prints for them.
func writeSuite(t testing.TB, cases int, program func(*assignment.Config) string) string {
	folder := t.TempDir()
	for i := range cases {
		c := randomConfig(uint64(i))
		for name, text := range map[string]string{"%d.cfg": c.String(), "%d.out": program(c)} {
			if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf(name, i)), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	return folder
}

func TestOneBugMakesOneGroup(t *testing.T) {
	folder := writeSuite(t, 100, func(c *assignment.Config) string {
		return strings.ReplaceAll(output(c, trace), "type=SW", "type=W")
	})
	suite := grade(t, trace, folder).Students[0]
	if got := suite.Report(); !strings.Contains(got, " cases: a new robot's type\n") || strings.Count(got, "\n\n") != 1 {
		t.Error(got)
	}
}

// FuzzAgainst splices any text into a right output, for any configuration.
func FuzzAgainst(f *testing.F) {
	for seed := range uint8(8) {
		f.Add(randomConfig(uint64(seed)).String(), seed, uint16(seed)*97, uint16(seed), "7")
	}
	f.Fuzz(func(t *testing.T, text string, flags uint8, at, drop uint16, insert string) {
		c, _, err := assignment.Parse(&grammar.Source{Name: "a.cfg", Text: text})
		if err != nil {
			return
		}
		check := compare.Check{Format: assignment.Format(flags % 4), Stop: pursuit.StopRule(flags / 4 % 3), MaxTurns: 300}
		ours := output(c, check)
		from := min(int(at), len(ours))
		theirs := ours[:from] + insert + ours[min(from+int(drop), len(ours)):]
		d, err := check.Against(c, theirs)
		if errors.Is(err, engine.ErrBudget) {
			return
		}
		if err != nil || (d == nil) != (tidy(ours) == tidy(theirs)) {
			t.Fatalf("difference %v, error %v", d, err)
		}
		if d != nil && strings.ContainsFunc(d.Report("theirs"), func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Fatalf("a control character in %q", d.Report("theirs"))
		}
	})
}

// tidy takes out of an output all that does not count.
func tidy(text string) string {
	lines := strings.Split(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// BenchmarkFolder compares a folder of 10,000 traces, and reports how many times as long that
// takes as reading the same configurations and playing them with the output thrown away.
// Run it with -cpu 1, as only the comparison uses every core.
func BenchmarkFolder(b *testing.B) {
	const cases = 10_000
	random := rand.New(rand.NewPCG(1, 0))
	for _, name := range []string{"all-right", "all-wrong"} {
		b.Run(name, func(b *testing.B) {
			folder := writeSuite(b, cases, func(c *assignment.Config) string {
				text := output(c, trace)
				if name == "all-wrong" && text != "" {
					text, _ = plantFault(random, text)
				}
				return text
			})
			var running, comparing time.Duration
			for b.Loop() {
				began := time.Now()
				for i := range cases {
					c, _, _ := assignment.Parse(read(b, filepath.Join(folder, fmt.Sprintf("%d.cfg", i))))
					trace.Print(io.Discard, c)
				}
				running += time.Since(began)
				began = time.Now()
				grade(b, trace, folder).Students[0].Report()
				comparing += time.Since(began)
			}
			b.ReportMetric(running.Seconds()/float64(b.N), "s/running")
			b.ReportMetric(comparing.Seconds()/float64(b.N), "s/comparing")
			b.ReportMetric(comparing.Seconds()/running.Seconds(), "ratio")
		})
	}
}
