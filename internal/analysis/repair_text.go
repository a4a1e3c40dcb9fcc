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
	return sentences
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
func DescribeRepairs(a *Advisor, repairs []repair.Repair) string {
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
		fmt.Fprintf(&text, "%s\n%s", strings.Join(Consequences(r), "\n"), Patch(r.Fix, 1))
	}
	return text.String()
}
