package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// explore runs a solver's command on a story.
func (x *solverRun) explore(cmd *cobra.Command, path string) error {
	flags := cmd.Flags()
	for _, flag := range []string{"without", "missable", "no-drops"} {
		if flags.Changed(flag) {
			return fmt.Errorf("--%s is for adventure levels, and %s is a story", flag, path)
		}
	}
	e, err := analysis.NewExplorer(x.program, game.Options{Timeout: x.config.Timeout, MaxMemory: x.config.MaxMemory})
	if err == nil && x.scenario != "" {
		err = e.StartAfter(x.ctx, x.scenario)
	}
	if err != nil {
		return err
	}
	e.Progress = x.watchProgress()
	defer func() { x.quiet() }()
	switch cmd.Name() {
	case "solve":
		anyWin, _ := flags.GetBool("any")
		return x.solveStory(e, anyWin)
	case "traps":
		return x.storyTraps(e, int(*flags.Lookup("most").Value.(*count)), flags.Changed("most") || flags.Changed("timeout"))
	case "explain":
		explanation, err := e.Explain(x.ctx)
		x.show(explanation, func() { x.printStoryExplanation(explanation) })
		return cmp.Or(err, answer(explanation.Verdict == analysis.Winnable))
	case "chart":
		format, _ := flags.GetString("format")
		c, unknown := e.Chart(x.ctx)
		if unknown != nil {
			unknown = fmt.Errorf("the chart may lack some diverts: %w", unknown)
		}
		return cmp.Or(x.printChart(c, format), unknown)
	}
	return fmt.Errorf("%s is for adventure levels, and %s is a story", cmd.Name(), path)
}

func (x *solverRun) printLines(title string, lines []string, expect string) {
	x.say("%s  expect %s\n}\n", x.opening(title, lines), expect)
}

func (x *solverRun) solveStory(e *analysis.Explorer, anyWin bool) error {
	effort := analysis.ShortestWin
	if anyWin {
		effort = analysis.AnyWin
	}
	win, err := e.Solve(x.ctx, e.Start(), effort)
	if err != nil && !errors.Is(err, engine.ErrBudget) {
		return err
	}
	s := solution{Verdict: analysis.VerdictOf(win.Winnable, err), Commands: win.Commands}
	if win.Winnable {
		s.Length, s.Shortest = &win.Choices, win.Choices <= win.Bound
	}
	if s.Verdict != analysis.Unwinnable {
		s.LowerBound = &win.Bound
	}
	x.show(s, func() {
		switch count := prose.Count(win.Choices, "choice"); {
		case s.Shortest:
			x.say("# A shortest win: %s.\n", count)
		case win.Winnable:
			x.say("# A win in %s. The shortest is unknown, and takes at least %d.\n", count, win.Bound)
		case s.Verdict == analysis.Unwinnable:
			x.say("The story is unwinnable; latch explain says why.\n")
		default:
			x.say("It is unknown whether the story can be won. No win takes fewer than %s.\n", prose.Count(win.Bound, "choice"))
		}
		if win.Winnable {
			x.printLines("solution", win.Lines(), cmp.Or(x.goal, "ended"))
		}
	})
	return cmp.Or(err, answer(win.Winnable))
}

// A storyTrapReport has the keys of a [trapReport], and some more. A trap's room is its stitch or knot.
type storyTrapReport struct {
	trapReport
	Traps   []storyTrapJSON `json:"traps"`
	Reached []string        `json:"reached"`
	Stall   []string        `json:"stall"`
}

type storyTrapJSON struct {
	trapJSON
	Kind  string `json:"kind"`
	Fatal *int   `json:"fatal_step"`
}

func (x *solverRun) storyTraps(e *analysis.Explorer, most int, isPatient bool) error {
	d, err := e.Traps(x.ctx, e.Start(), most, isPatient)
	if err != nil && !errors.Is(err, engine.ErrBudget) {
		return err
	}
	report := storyTrapReport{trapReport: trapReport{Verdict: d.Verdict, Shortest: true, Complete: d.Complete}, Traps: []storyTrapJSON{}, Reached: d.Reached}
	for _, trap := range d.Found {
		report.Traps = append(report.Traps, storyTrapJSON{trapJSON{Commands: trap.Commands, Room: trap.Place, Shortest: trap.Shortest, Reason: trap.Reason}, trap.Kind, trap.Fatal})
		report.Shortest = report.Shortest && trap.Shortest
	}
	if !d.Complete {
		report.Covered = &d.Covered
	}
	if d.Stall != nil {
		report.Stall = d.Stall.Commands
	}
	x.show(report, func() { x.printStoryTraps(d, most) })
	if cause := context.Cause(x.guard.ctx); errors.Is(cause, errInterrupted) {
		return cause
	}
	return cmp.Or(err, answer(d.Verdict == analysis.Safe))
}

func (x *solverRun) printStoryTraps(d analysis.DeadEnds, most int) {
	switch d.Verdict {
	case analysis.Safe:
		x.say("The story is safe: whatever a player chooses, and however chance falls, a win is left.\n")
	case analysis.Unwinnable:
		x.say("# The story is unwinnable from the start.\n\n")
	case analysis.Unknown:
		x.say("It is unknown whether the story is safe. No trap was found.\n%s\n", d.Coverage())
	}
	for i, trap := range d.Found {
		if i > 0 {
			x.say("\n")
		}
		x.say("# After %s, %s\n", prose.Count(trap.Choices, "choice"), strings.Join(trap.Reason.Lines(), "\n# "))
		if !trap.Shortest {
			x.say("# There may be a shorter way to this trap.\n")
		}
		expect := x.goalLost()
		if trap.Kind == "error" {
			expect = "error"
		}
		x.printLines("trap"+strconv.Itoa(i+1), trap.Lines(), expect)
	}
	if d.Stall != nil {
		x.say("\n# After these choices the story runs on without another, until it is stopped.\n")
		x.printLines("stall", d.Stall.Lines(), "not error")
	}
	switch {
	case d.Complete || len(d.Found) == 0:
	case d.Doubt != nil:
		x.say("\n# There may be more: %s.\n", d.Doubt)
	case len(d.Found) == most:
		x.say("\n# There may be more; --most N shows them.\n")
	default:
		x.say("\n# There may be more; --timeout 1m searches on.\n# %s\n", d.Coverage())
	}
}

func (x *solverRun) printStoryExplanation(e *analysis.StoryExplanation) {
	switch e.Verdict {
	case analysis.Winnable:
		x.say("The story is winnable.\n")
	case analysis.Unwinnable:
		x.say("The story is unwinnable: %s\n", e.Reason)
	default:
		x.say("It is unknown whether the story can be won.\n")
	}
	table := func(title string, rows [][]string) {
		if len(rows) > 0 {
			x.say("\n%s\n", title)
			for line := range strings.Lines(prose.Table(rows)) {
				x.say("  %s\n", strings.TrimRight(line, " \n"))
			}
		}
	}
	var endings, unreachable, unoffered [][]string
	for _, ending := range e.Endings {
		length := prose.Count(ending.Length, "choice")
		if !ending.Shortest {
			length += " or fewer"
		}
		if !ending.Wins {
			length += ", without the goal"
		}
		endings = append(endings, []string{cmp.Or(ending.Knot, "(top)"), length, ending.LastLine})
	}
	for _, place := range append(e.Unreachable, e.UnreachableStitches...) {
		unreachable = append(unreachable, []string{place})
	}
	for _, choice := range e.NeverOffered {
		unoffered = append(unoffered, []string{cmp.Or(choice.Knot, "(top)"), choice.Title(), choice.SourceLine.String()})
	}
	table("Endings:", endings)
	table("Unreachable:", unreachable)
	table(fmt.Sprintf("Never offered, %d of %s:", len(unoffered), prose.Count(e.Choices, "choice")), unoffered)
	if e.NeverOffered == nil {
		x.say("\nThe search has not finished, so there may be more endings, and what no play meets is unknown.\nIt has been in: %s.\n", prose.And(prose.Few(e.Reached, 40)))
	} else if len(e.Unconfirmed) > 0 {
		x.say("\nIt is unknown whether a player can meet %s.\nSome rolls lead there, but SEED_RANDOM may rule them out.\n", prose.Or(prose.Few(e.Unconfirmed, 40)))
	} else if len(unreachable)+len(unoffered) == 0 {
		x.say("\nEvery knot can be reached, and every choice is offered in some play.\n")
	}
	for _, f := range e.Scenarios {
		x.printFatality(f)
	}
}
