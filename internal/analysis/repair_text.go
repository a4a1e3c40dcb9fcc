package analysis

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/repair"
	"github.com/latch/latch/internal/games/game"
)

// Edited returns the sources that a fix changes, in the order of its edits.
func Edited(fix game.Fix) (sources []*grammar.Source) {
	seen := map[*grammar.Source]bool{}
	for _, edit := range fix.Edits {
		if src := edit.Span.Source; !seen[src] {
			seen[src], sources = true, append(sources, src)
		}
	}
	return sources
}

// Patch returns a fix as a unified diff, with so many lines of context.
func Patch(fix game.Fix, context int) string {
	var patch strings.Builder
	for _, src := range Edited(fix) {
		edits := udiff.Lines(src.Text, game.Apply(src, fix.Edits))
		text, _ := udiff.ToUnified(src.Name, src.Name, src.Text, edits, context) // the edits are made for this text
		patch.WriteString(text)
	}
	return patch.String()
}

// Consequences says in a few sentences what a repair does to the puzzle and to the script's scenarios.
func Consequences(r repair.Repair) []string {
	sentences := []string{lengthChange(r.Before, r.After)}
	add := func(format string, names []string) {
		if len(names) > 0 {
			sentences = append(sentences, fmt.Sprintf(format, prose.And(names)))
		}
	}
	add("Now needed: %s.", r.NowNeeded)
	add("No longer needed: %s.", r.NoLongerNeeded)
	add("No longer possible: %s.", r.Closes)
	add("Scenarios that no longer pass, and did not win: %s.", r.Failing)
	if !r.IsWhole() {
		sentences = append(sentences, remaining(r))
	}
	return sentences
}

// remaining names the first few fatal commands that a repair leaves.
func remaining(r repair.Repair) string {
	const mostNamed = 8
	var named []string
	isNamed := map[string]bool{}
	for _, f := range r.Remaining {
		if !isNamed[f.Command] && len(named) < mostNamed {
			isNamed[f.Command], named = true, append(named, fmt.Sprintf("`%s` in %s", f.Command, f.Room))
		}
	}
	if rest := len(r.Remaining) - len(named); rest > 0 {
		named = append(named, prose.Number(rest)+" more")
	}
	if !r.IsListed {
		named = append(named, "perhaps others")
	}
	return "Still fatal: " + prose.And(named) + "."
}

func lengthChange(before, after repair.Length) string {
	subject, count := "The shortest win", prose.Count(after.Commands, "command")
	if !after.IsShortest || before.Commands > 0 && !before.IsShortest {
		subject = "The best win found"
	}
	switch before.Commands {
	case 0:
		return fmt.Sprintf("%s then takes %s.", subject, count)
	case after.Commands:
		return fmt.Sprintf("%s stays at %s.", subject, count)
	}
	return fmt.Sprintf("%s goes from %d to %s.", subject, before.Commands, count)
}

// DescribeRepairs lists repairs for people: each with its edits, its consequences and its diff.
// Breaks, unless it is nil, has the other scripts that each makes fail.
func DescribeRepairs(a *Advisor, repairs []repair.Repair, breaks [][]Breakage) string {
	var text strings.Builder
	for i, r := range repairs {
		if len(r.Edits) == 1 {
			fmt.Fprintf(&text, "\nRepair %d: %s.\n", i+1, r.Edits[0].Describe(a.Start().Level()))
		} else {
			fmt.Fprintf(&text, "\nRepair %d, in %d edits:\n", i+1, len(r.Edits))
			for _, e := range r.Edits {
				fmt.Fprintf(&text, "  - %s\n", e.Describe(a.Start().Level()))
			}
		}
		sentences := Consequences(r)
		for j := 0; breaks != nil && j < len(breaks[i]); j++ {
			sentences = append(sentences, fmt.Sprintf("%s includes an edited file, and then %s.", breaks[i][j].File, breaks[i][j].How))
		}
		fmt.Fprintf(&text, "%s\n%s", strings.Join(sentences, "\n"), Patch(r.Fix, 1))
	}
	return text.String()
}
