package compare_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/latch/latch/internal/games/pursuit/assignment"
	"github.com/latch/latch/internal/games/pursuit/compare"
	"github.com/latch/latch/internal/testkit"
)

var generated = sync.OnceValues(func() ([]*assignment.Config, error) { return trace.Generate(context.Background(), 1) })

// causes grades a program by the generated tests.
func causes(t *testing.T, program func(*assignment.Config) string) (all []compare.Cause) {
	t.Helper()
	configs, err := generated()
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	for i, c := range configs {
		for name, text := range map[string]string{"input%d.txt": c.File(), "output%d.txt": program(c)} {
			if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf(name, i)), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, c := range grade(t, trace, folder).Grades()[0].Causes {
		all = append(all, c.Cause)
	}
	return all
}

func TestGeneratedTestsCatchAndNameEveryKnownReading(t *testing.T) {
	trace.EachReading(func(want compare.Cause, wrong compare.Check) {
		t.Run(want.Reading, func(t *testing.T) {
			t.Parallel()
			if got := causes(t, func(c *assignment.Config) string { return output(c, wrong) }); !slices.Equal(got, []compare.Cause{want}) {
				t.Errorf("it is blamed on %q", got)
			}
		})
	})
}

func TestGeneratedTestsCatchAndNamePlantedBugs(t *testing.T) {
	const layout = "the layout of the output"
	for _, test := range [][2]string{
		{"", ""},
		{"<= NUM_STEPS", "one round too many is played"},
		{"criminal URDL", "the criminal's ties go round the other way"},
		{"SW straight", "an SW robot never jumps diagonally"},
		{"Sherlock moves without EXP", "Sherlock moves at EXP 0"},
		{"Watson moves without EXP", "disputed: Watson moves at EXP 0 (--reading watson-moves-at-exp-0)"},
		{"threshold from 0", "Watson passes a fake wall with just its EXP"},
		{"letter kept", "a letter that is blocked is not spent"},
		{"no SW", "equal distances give an S robot"},
		{"no swap", "cards are never swapped"},
		{"append", "a new item goes to the back"},
		{"floor", "percentages are rounded down"},
		{"free pass", "a PassingCard never costs EXP"},
		{">= 400", "against RobotS, Sherlock wins with EXP 400"},
		{">= 165", "against RobotSW, Watson wins with HP 165"},
		{"or", "against RobotSW, Sherlock needs only one of HP and EXP"},
		{"< 100", "HP 100 is too high for an item"},
		{"no items", "items are never used"},
		{"no EXP limit", "EXP starts beyond its limits"},
		{"book < 350", "EXP 350 is too high for a MagicBook"},
		{"no stop rule", "the detectives never give up"},
		{"stops without EXP", "the chase stops at EXP 0"},
		{"all is a kind", "a PassingCard with the label all costs EXP"},
		// Latch has no reading for these, so it names the rule.
		{"bags of 15", "a full bag"},
		{"criminal UDLR", "the criminal's move"},
		{"W hunts both", "a W robot's move"},
		{"S takes a fifth", "Sherlock's fight with an S robot"},
		{"C comes along", "Sherlock's fight with a C robot"},
		{"weak book", "using an item after a meeting"},
		{"dist is the least", "a robot's dist"},
		{"<= rows", "walls"},
		{"Watson first", "the order of turns"},
		{"criminal comes nearer", "the criminal's move"},
		{"robots never attack", "who meets whom"},
		{"robot removed", "who meets whom"},
		{"loss rounded up", "percentages"},
		{"root mod 10", "which item a robot gives"},
		{"dear pass", "Watson's PassingCard"},
		{"bag printed backwards", "the order of a bag"},
		{"only Sherlock catches", "when the chase stops"},
		{"break before print", "when the chase stops"},
		// One fault does not hide another.
		{"no blank line + spaces + debug + colons + Exemption + no line break", layout},
		{"no blank line + floor", layout + " + percentages are rounded down"},
		{"rounds from 1 + C has dist 0 + floor", layout + " + percentages are rounded down"},
		{"colons + S takes a fifth", layout + " + Sherlock's fight with an S robot"},
		{"criminal URDL + no items", "the criminal's ties go round the other way + items are never used"},
	} {
		var got []string
		for _, c := range causes(t, func(c *assignment.Config) string { return studentTrace(c, strings.Split(test[0], " + ")...) }) {
			got = append(got, c.String())
		}
		if strings.Join(got, " + ") != test[1] {
			t.Errorf("%q is blamed on %q, want %q", test[0], got, test[1])
		}
	}
}

func TestNamesTheCauseInSavedOutputs(t *testing.T) {
	for _, test := range [][3]string{
		{"no-items", "no-items", "The likely mistake: Items are never used. Played that way, their whole output matches."},
		{"rounds-down", "rounds-down", "The likely mistake: Percentages are rounded down. Played that way, their whole output matches."},
		{"still", "still-moves-at-exp-0", "The likely mistake: Sherlock moves at EXP 0."},
		{"still", "still-no-blank-line", "Apart from its layout, their output first differs here: theirs:16: round 0, turn 1"},
	} {
		c, _, _ := assignment.Parse(read(t, testkit.Shared(t, "faults/games/"+test[0]+".cfg")))
		got := report(t, trace, c, read(t, testkit.Shared(t, "faults/games/"+test[1]+".txt")).Text)
		if !strings.Contains(got, test[2]) || strings.Contains(got, "Disputed") {
			t.Errorf("%s: %s", test[1], got)
		}
	}
}
