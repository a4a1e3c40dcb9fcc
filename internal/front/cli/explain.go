package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/prose"
)

func (a *app) explainCommand() *cobra.Command {
	return a.analyse(&cobra.Command{
		Use:   "explain FILE",
		Short: "Say what a level needs, and where a walkthrough went wrong",
		Long: `Explain lists the needed, optional and unreachable items of an adventure level,
the actions and flags that every win needs, the stages in which it opens up and
the least capacity that wins, or says why it cannot be won. For each scenario it
names the first command after which no win was left. The exit code is 0 if the
level is winnable.

For an ink story it lists the endings, and the knots and choices that no play meets.`,
	}, (*solverRun).explain)
}

func (x *solverRun) explain() error {
	e, err := x.advisor.Explain(x.ctx)
	x.show(e, func() { x.printExplanation(e) })
	return cmp.Or(err, answer(e.Verdict == analysis.Winnable))
}

func (x *solverRun) printExplanation(e *analysis.Explanation) {
	switch e.Verdict {
	case analysis.Winnable:
		x.say("The level is winnable.\n")
	case analysis.Unwinnable:
		x.say("The level is unwinnable: %s\n", e.Reason)
	default:
		x.say("It is unknown whether the level can be won.\n")
	}
	var rows [][]string
	row := func(title string, words []string) {
		if len(words) > 0 {
			rows = append(rows, []string{title, prose.And(words)})
		}
	}
	row("Needed:", e.Needs)
	row("Needed in place:", e.NeedsInPlace)
	row("Needed actions:", e.NeedsActions)
	row("Needed flags:", e.NeedsFlags)
	row("Optional:", e.Optional)
	row("Unreachable:", e.Unreachable)
	if e.LeastCapacity != nil {
		row("Least capacity:", []string{strconv.Itoa(*e.LeastCapacity)})
	}
	row("Unknown:", e.Unknown)
	if len(rows) > 0 {
		x.say("\n%s", prose.Table(rows))
	}
	x.printStages(e)
	for _, f := range e.Scenarios {
		x.printFatality(f)
	}
}

// How many stages are listed one by one: beside a reason, which is to stay on the screen, and otherwise.
const (
	mostStagesByReason = 10
	mostPlainStages    = 20
)

// printStages lists the stages. In a long list, those that bring only rooms share a row with the next.
func (x *solverRun) printStages(e *analysis.Explanation) {
	if e.Reason != nil && len(e.Stages) > mostStagesByReason {
		x.say("\nThe level opens up in %s, which --json lists.\n", prose.Count(len(e.Stages), "stage"))
		return
	}
	rows := [][]string{{"Stage", "Rooms", "Items and flags"}}
	first, rooms := 1, []string{}
	for i, stage := range e.Stages {
		last, gains := i+1, slices.Concat(stage.Items, stage.Flags)
		rooms = append(rooms, stage.Rooms...)
		if len(gains) == 0 && len(e.Stages) > mostPlainStages && last < len(e.Stages) {
			continue
		}
		title := strconv.Itoa(last)
		if first < last {
			title = fmt.Sprintf("%d-%d", first, last)
		}
		rows = append(rows, []string{title, prose.Clip(strings.Join(rooms, ", "), 60), prose.Clip(strings.Join(gains, ", "), 200)})
		first, rooms = last+1, nil
	}
	x.say("\n%s", prose.Table(rows))
}

func (x *solverRun) printFatality(f analysis.Fatality) {
	outOfReach, why := f.OutOfReach, f.Reason
	switch latest := f.Latest; {
	case f.Step != nil:
		x.say("\nScenario %s: no win was left after step %d, %s (%s:%d).\n", f.Name, *f.Step, f.Command, f.File, *f.Line)
	case latest != nil:
		x.say("\nScenario %s: no win was left after step %d, %s (%s:%d); it is unknown whether one was before it.\n",
			f.Name, latest.Number, latest.Command, latest.File, latest.Line)
		outOfReach, why = latest.OutOfReach, latest.Why
	default:
		x.say("\nScenario %s: %s.\n", f.Name, f.Remark)
		return
	}
	if len(outOfReach) > 0 {
		x.say("  It put out of reach: %s.\n", prose.And(outOfReach))
	}
	x.say("  Why: %s\n", strings.Join(why.Lines(), "\n  "))
}
