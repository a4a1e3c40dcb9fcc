package analysis

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/interp"
)

// A Breakage is another script that fails once a fix is made, since it includes a file that the fix edits.
type Breakage struct {
	File string `json:"file"`
	// How finishes a sentence about the file: "can no longer be won".
	How string `json:"how"`
}

// otherEffort bounds each question about another level.
const otherEffort = 1000 * budget.Millisecond

// Breaks tries a fix on the scripts that lie beside the program and beside the files that it edits. It reads them from disk.
func (a *Advisor) Breaks(ctx context.Context, fix game.Fix) (broken []Breakage) {
	config := interp.Config{Timeout: a.options.Timeout, MaxMemory: a.options.MaxMemory}
	for _, src := range includers(a.program.Sources()[0], Edited(fix)) {
		other, err := interp.Load(src, config)
		if err != nil || !HasSolver(other) {
			continue // it fails as it is
		}
		var edits []game.Edit
		for _, e := range fix.Edits {
			for _, own := range other.Sources() {
				if safefile.Real(own.Name) == safefile.Real(e.Span.Source.Name) && own.Text == e.Span.Source.Text {
					edits = append(edits, game.Edit{Span: grammar.Span{Source: own, Offset: e.Span.Offset, End: e.Span.End}, NewText: e.NewText})
				}
			}
		}
		if len(edits) == 0 {
			continue
		}
		if after, err := Reload(other, edits, config); err != nil {
			broken = append(broken, Breakage{src.Name, "no longer loads"})
		} else if how := a.worsens(ctx, other, after); how != "" {
			broken = append(broken, Breakage{src.Name, how})
		}
	}
	return broken
}

// includers returns the scripts, other than a root, that lie beside it or some edited files, and that may include one of those.
func includers(root *grammar.Source, edited []*grammar.Source) (found []*grammar.Source) {
	var others []*grammar.Source
	seen := map[string]bool{safefile.Real(root.Name): true}
	for _, src := range append([]*grammar.Source{root}, edited...) {
		entries, _ := os.ReadDir(filepath.Dir(src.Name)) // where none can be read, none can be tried
		for _, entry := range entries {
			path := filepath.Join(filepath.Dir(src.Name), entry.Name())
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || filepath.Ext(path) != ".latch" || seen[safefile.Real(path)] {
				continue
			}
			if other, err := grammar.ReadFile(path); err == nil {
				seen[safefile.Real(path)], others = true, append(others, other)
			}
		}
	}
	for todo := slices.Clone(edited); len(todo) > 0; todo = todo[1:] {
		for _, other := range others {
			if !slices.Contains(found, other) && strings.Contains(other.Text, filepath.Base(todo[0].Name)) {
				found, todo = append(found, other), append(todo, other)
			}
		}
	}
	return found
}

// worsens says how one version of a program fails where an earlier one did not, or returns "".
func (a *Advisor) worsens(ctx context.Context, before, after *interp.Program) string {
	var failing []string
	earlier := endings(ctx, before)
	for i, e := range endings(ctx, after) {
		if earlier[i].passed && !e.passed && ctx.Err() == nil {
			failing = append(failing, after.Scenarios()[i])
		}
	}
	if len(failing) > 0 {
		return "fails in " + prose.And(failing)
	}
	verdictOf := func(program *interp.Program) Verdict {
		other, err := NewAdvisor(program, a.options)
		if err != nil {
			return Unknown
		}
		return VerdictOfTraps(other.solver.Traps(other.budget(ctx).Within(otherEffort), TrapOptions{Most: 1, Hasty: true}))
	}
	switch now := verdictOf(after); {
	case now == Unwinnable && slices.Contains([]Verdict{Safe, HasTraps}, verdictOf(before)):
		return "can no longer be won"
	case now == HasTraps && verdictOf(before) == Safe:
		return "is no longer safe"
	}
	return ""
}
