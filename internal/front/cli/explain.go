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
	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/interp"
)

func (a *app) explainCommand() *cobra.Command {
	return a.analyse(&cobra.Command{
		Use:   "explain FILE",
		Short: "Say what a level needs, and where a walkthrough went wrong",
		Long: `Explain lists the needed, optional and unreachable items of an adventure level,
the actions and flags that every win needs, the stages in which it opens up and
the least capacity that wins, or says why it cannot be won. For each scenario it
names the first command after which no win was left. The exit code is 0 if the
level is winnable.`,
	}, (*solverRun).explain)
}

// An explanation leaves null what does not apply, and lists in Unknown what a budget kept it from finding.
type explanation struct {
	Verdict       string          `json:"verdict"`
	Why           []string        `json:"why"`
	Reason        *reason.Reason  `json:"reason"`
	LeastCapacity *int            `json:"least_capacity"`
	Needs         []string        `json:"needs"`
	NeedsInPlace  []string        `json:"needs_in_place"`
	NeedsActions  []string        `json:"needs_actions"`
	NeedsFlags    []string        `json:"needs_flags"`
	Optional      []string        `json:"optional"`
	Unreachable   []string        `json:"unreachable"`
	Stages        []explain.Stage `json:"stages"`
	Scenarios     []fatality      `json:"scenarios"`
	Unknown       []string        `json:"unknown"`
}

type fatality struct {
	Name       string         `json:"name"`
	Step       *int           `json:"fatal_step"`
	Line       *int           `json:"fatal_line"`
	File       string         `json:"fatal_file,omitempty"`
	Command    string         `json:"fatal_command,omitempty"`
	OutOfReach []string       `json:"out_of_reach,omitempty"`
	Why        []string       `json:"why,omitempty"`
	Reason     *reason.Reason `json:"reason,omitempty"`

	remark string              // for people, if no command is fatal
	latest *analysis.FatalStep // if the fatal step is unknown, one after which no win is left
}

func (x *solverRun) explain() error {
	asker, l := x.asker, x.start.Level()
	e := explanation{Verdict: verdictUnknown, Why: []string{}, Scenarios: []fatality{}, Unknown: []string{}}
	var stopped error
	known := func(what string, err error) bool {
		if err != nil {
			e.Unknown, stopped = append(e.Unknown, what), cmp.Or(stopped, err)
		}
		return err == nil
	}
	if result, err := asker.Solver.Any(asker.Budget); known("verdict", err) && result.Winnable {
		e.Verdict = verdictWinnable
	} else if err == nil {
		e.Verdict, e.Reason = verdictUnwinnable, asker.Sharing(0.4).Why(x.start)
		e.Why = e.Reason.Clauses()
	}
	// Each part gets a share of the time, so that one that is hard does not starve the others.
	items, err := asker.Sharing(0.7).Items(x.start)
	e.Stages = explain.Stages(x.start, items.Unreachable)
	if items.HasNeeds {
		e.Needs = explain.Names(l, items.Needed)
	}
	if known("items", err) {
		e.Optional, e.Unreachable = explain.Names(l, items.Optional), explain.Names(l, items.Unreachable)
		e.NeedsInPlace = explain.Names(l, items.InPlace)
	}
	if uses, err := asker.Sharing(0.5).Uses(x.start); known("actions", err) {
		e.NeedsActions, e.NeedsFlags = uses.Actions, uses.Flags
		e.Unknown = append(e.Unknown, uses.Undecided...)
	}
	run := x.program.Run(interp.Options{})
	for _, title := range x.program.Scenarios() {
		f, err := x.fatality(asker, run, title)
		if !known("scenario "+title, err) {
			f.remark, run = "unknown", x.program.Run(interp.Options{})
		}
		e.Scenarios = append(e.Scenarios, f)
	}
	if least, ok, err := asker.Solver.LeastCapacity(asker.Budget.Share(0.25)); known("least_capacity", err) && ok {
		e.LeastCapacity = &least
	}
	x.quiet()
	if x.json {
		x.printJSON(e)
	} else {
		x.printExplanation(&e)
	}
	return cmp.Or(stopped, answer(e.Verdict == verdictWinnable))
}

// fatality plays a scenario, and finds the first command after which no win was left.
func (x *solverRun) fatality(asker *explain.Asker, run *interp.Run, title string) (fatality, error) {
	f := fatality{Name: title}
	session, err := run.Start(x.ctx, title)
	if err != nil {
		return f, err
	}
	played, err := analysis.Record(x.ctx, session)
	if err != nil {
		return f, err
	}
	diagnosis, err := analysis.Diagnose(asker.Sharing(0.25), played)
	switch fatal := diagnosis.Fatal; {
	case err != nil:
		f.latest = analysis.LatestFatal(asker.Sharing(0.25), played)
		return f, err
	case fatal != nil:
		f.Step, f.Line, f.File, f.Command = &fatal.Number, &fatal.Line, fatal.File, fatal.Command.String()
		f.Reason, f.Why, f.OutOfReach = fatal.Why, fatal.Why.Clauses(), fatal.OutOfReach
	case diagnosis.Ending == analysis.Unwinnable:
		f.remark = "no win was left at its start"
	case diagnosis.Ending == analysis.Won:
		f.remark = "it wins"
	default:
		f.remark = "it ends with a win still left"
	}
	return f, nil
}

func (x *solverRun) printExplanation(e *explanation) {
	switch e.Verdict {
	case verdictWinnable:
		x.say("The level is winnable.\n")
	case verdictUnwinnable:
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
func (x *solverRun) printStages(e *explanation) {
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

func (x *solverRun) printFatality(f fatality) {
	outOfReach, why := f.OutOfReach, f.Reason
	switch latest := f.latest; {
	case f.Step != nil:
		x.say("\nScenario %s: no win was left after step %d, %s (%s:%d).\n", f.Name, *f.Step, f.Command, f.File, *f.Line)
	case latest != nil:
		x.say("\nScenario %s: no win was left after step %d, %s (%s:%d); it is unknown whether one was before it.\n",
			f.Name, latest.Number, latest.Command, latest.File, latest.Line)
		outOfReach, why = latest.OutOfReach, latest.Why
	default:
		x.say("\nScenario %s: %s.\n", f.Name, f.remark)
		return
	}
	if len(outOfReach) > 0 {
		x.say("  It put out of reach: %s.\n", prose.And(outOfReach))
	}
	x.say("  Why: %s\n", strings.Join(why.Lines(), "\n  "))
}
