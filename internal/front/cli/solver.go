package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/report/render"
	"github.com/latch/latch/interp"
)

// A solverRun is one run of a command that puts questions to the solver.
type solverRun struct {
	*app
	playFlags
	json bool
	goal string // the condition that --goal asks about, or ""
	// scenario is the one from whose end --scenario asks, or "".
	scenario string

	ctx     context.Context // has the one deadline that all of the command's questions share
	program *interp.Program
	start   *adventure.State
	advisor *analysis.Advisor
	// quiet takes the progress line away, before anything is printed.
	quiet func()
}

// analyse gives a command the solver's flags, and has it run on the level in its last argument.
func (a *app) analyse(cmd *cobra.Command, run func(*solverRun) error) *cobra.Command {
	x := &solverRun{app: a}
	x.registerBudgets(cmd)
	cmd.Flags().BoolVar(&x.json, "json", false, "print the answer as JSON")
	if slices.Contains([]string{"solve", "traps", "explain"}, cmd.Name()) {
		cmd.Flags().StringVar(&x.goal, "goal", "", "ask about this `COND` in place of the level's goal")
	}
	if slices.Contains([]string{"solve", "traps", "explain", "fix"}, cmd.Name()) {
		cmd.Flags().StringVar(&x.scenario, "scenario", "", "ask from where the scenario with this `NAME` ends")
	}
	cmd.Args = takes(1, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		a.limitTimeOf(cmd)
		// The deadline tells the solver how much of the time is left after loading.
		ctx, cancel := analysis.WithTimeout(a.guard.ctx, x.config.Timeout)
		defer cancel()
		x.ctx = ctx
		if cmd.Flags().Changed("goal") {
			if err := x.replaceGoal(); err != nil {
				return err
			}
		}
		x.program, err = a.load(args[0], x.config)
		if err != nil {
			return err
		}
		if analysis.IsStory(x.program) {
			return x.explore(cmd, args[0])
		}
		if !analysis.HasSolver(x.program) {
			return fmt.Errorf("%s is for adventure levels, and %s is a %s script", cmd.Name(), args[0], x.program.Game())
		}
		x.advisor, err = analysis.NewAdvisor(x.program, game.Options{Timeout: x.config.Timeout, MaxMemory: x.config.MaxMemory})
		if err == nil && x.scenario != "" {
			err = x.advisor.StartAfter(ctx, x.scenario)
		}
		if err != nil {
			return err
		}
		x.start = x.advisor.Start()
		x.begin()
		defer func() { x.quiet() }()
		return run(x)
	}
	return cmd
}

// replaceGoal has the script loaded with the goal that --goal gives.
func (x *solverRun) replaceGoal() error {
	for t := range grammar.Scan(x.goal) {
		switch {
		case t.Kind == grammar.Delimiter && t.Text != "\n":
			return fmt.Errorf("--goal takes one condition, and %s cannot stand in it", t.Text)
		case t.Kind == grammar.Comment:
			return errors.New("--goal takes one condition, with no comment")
		}
	}
	x.goal = strings.TrimSpace(strings.ReplaceAll(x.goal, "\n", " "))
	if x.goal == "" {
		return errors.New(`--goal needs a condition, such as "at vault"`)
	}
	x.config.Amendments = []*grammar.Source{{Name: game.GoalFlag, Text: "goal " + x.goal}}
	return nil
}

// begin has the advisor show its progress on a terminal.
func (x *solverRun) begin() {
	x.advisor.Progress = x.watchProgress()
	x.advisor.Notice = func(text string) {
		x.quiet()
		fmt.Fprintln(x.stderr, "latch:", text)
	}
}

// watchProgress returns what shows the progress on a terminal, or nil.
func (x *solverRun) watchProgress() (show func(analysis.Progress)) {
	collectBySize()
	x.quiet = func() {}
	if f, ok := x.stderr.(*os.File); ok && render.IsTerminal(f) {
		began, next := time.Now(), 300*time.Millisecond
		show = func(p analysis.Progress) {
			if spent := time.Since(began); spent > next {
				next = spent + 100*time.Millisecond
				fmt.Fprintf(f, "\r\x1b[K%.0fs of %v, %s", spent.Seconds(), x.config.Timeout, describeProgress(p))
				x.quiet = func() { io.WriteString(f, "\r\x1b[K") }
			}
		}
	}
	return show
}

func describeProgress(p analysis.Progress) string {
	text := prose.Count(p.States, "state")
	if p.Best > 0 {
		text += fmt.Sprintf(", a win in %d", p.Best)
	}
	if p.Bound > 0 {
		text += fmt.Sprintf(", none shorter than %d", p.Bound)
	}
	if p.Traps > 0 {
		text += ", " + prose.Count(p.Traps, "fatal command") + " so far; Ctrl-C shows the list"
	}
	return text
}

func (x *solverRun) say(format string, args ...any) {
	x.quiet()
	x.out.WriteString(render.Printable(fmt.Sprintf(format, args...)))
}

// show prints an answer as JSON if that is asked for, and else has it put into words.
func (x *solverRun) show(answer any, inWords func()) {
	if x.quiet(); x.json {
		x.printJSON(answer)
	} else {
		inWords()
	}
}

// opening returns a scenario up to its expectation, under a name that the script does not use.
func (x *solverRun) opening(title string, lines []string) string {
	taken := func(title string) bool {
		return slices.ContainsFunc(x.program.Scenarios(), func(s string) bool { return name.Key(s) == title })
	}
	for n, base := 2, title; taken(title); n++ {
		title = base + "-" + strconv.Itoa(n)
	}
	if x.scenario != "" {
		title += " after " + name.Quote(x.scenario)
	}
	return strings.Join(slices.Concat([]string{"scenario " + title + " {"}, lines), "\n  ") + "\n"
}

// printScenario prints commands as a scenario to paste.
func (x *solverRun) printScenario(title string, commands []*adventure.Command, expect string) {
	opening := x.opening(title, x.advisor.Spell(commands...))
	scenario := opening + "  expect " + expect + "\n}\n"
	if x.goal != "" && (x.start.Won() || x.advisor.EndingMatters()) && x.advisor.Fails(x.ctx, scenario) {
		x.say("# Under the level's own goal, play ends otherwise, so this cannot expect `%s`.\n", expect)
		if scenario = opening + "  expect " + x.advisor.Ending(commands) + "\n}\n"; x.advisor.Fails(x.ctx, scenario) {
			scenario = "# " + strings.ReplaceAll(strings.TrimSuffix(scenario, "\n"), "\n", "\n# ") + "\n"
		}
	}
	x.say("%s", scenario)
}

// goalReached returns the condition that a script can expect at the end of a win.
func (x *solverRun) goalReached() string { return cmp.Or(x.goal, "won") }

// goalLost returns the condition that a script can expect at the end of a trap.
func (x *solverRun) goalLost() string {
	if x.goal == "" {
		return "not winnable"
	}
	return "not can (" + x.goal + ")"
}
