package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/watch"
	"github.com/latch/latch/internal/front/web"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/report/outcome"
	"github.com/latch/latch/internal/report/render"
	"github.com/latch/latch/interp"
)

type runFlags struct {
	playFlags
	scenario, html      string
	quiet, json, strict bool
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Play a script's scenarios and show what happened",
		Long: `Run plays each scenario of a script, and prints its transcript and outcome.

A scenario passes if its expectations hold and, unless its last statement is
an expect, it ends in a success. The exit code is 0 if all pass.`,
		Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error { return a.run(args[0], &f) },
	}
	f.register(cmd)
	cmd.Flags().StringVar(&f.scenario, "scenario", "", "play only the scenario with this `NAME`")
	cmd.Flags().BoolVarP(&f.quiet, "quiet", "q", false, "print only failures and verdicts")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the run as JSON")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "fail a scenario in which a command is refused")
	cmd.Flags().StringVar(&f.html, "html", "", "also write a replay, as one web page, to this `FILE`, or with - to standard output")
	return cmd
}

// chosen returns the scenarios to play: the one asked for, or all. "" stands for the first.
func chosen(program *interp.Program, scenario string) []string {
	if names := program.Scenarios(); scenario == "" && len(names) > 0 {
		return names
	}
	return []string{scenario}
}

func (a *app) run(path string, f *runFlags) error {
	if f.html == "-" && f.json {
		return errors.New("--json and --html - cannot both have standard output")
	}
	program, err := a.load(path, f.config)
	if err != nil {
		return err
	}
	if ignored := program.Ignored(); len(ignored) > 0 {
		a.report(ignored)
	}
	if f.config.AllowExec {
		a.guard.catchSignals()
	}
	ctx := a.guard.ctx
	options := interp.Options{MaxSteps: f.maxSteps, Strict: f.strict}
	names := chosen(program, f.scenario)
	if f.html != "" {
		advice := game.Options{Timeout: f.config.Timeout, MaxMemory: f.config.MaxMemory}
		if err := a.writeReplay(f.html, program, names, options, advice); err != nil {
			return err
		}
	}
	if f.json {
		verdict, err := outcome.Write(ctx, a.out, program, names, options)
		return cmp.Or(err, exitFor(verdict))
	}
	if !f.quiet {
		options.Detail = engine.Words
	}
	run, verdict, drawn := program.Run(options), interp.Passed, ""
	hasCommands := len(program.Scenarios()) > 0
	for i, name := range names {
		session, err := run.Start(ctx, name)
		if err != nil {
			return err
		}
		if f.quiet {
			err = session.Finish(ctx)
		} else {
			if i > 0 {
				a.printf("\n")
			}
			a.printf("%s\n", a.style.Bold("scenario "+session.Scenario()))
			if drawing := game.Of(program).View.Map(session.State()); drawing != drawn {
				drawn = drawing
				a.printf("%s\n", render.Printable(drawing))
			}
			err = a.transcribe(ctx, session)
		}
		if failures := session.Failures(); len(failures) > 0 {
			a.style.Error(a.out, failures)
		}
		if err != nil {
			return err
		}
		a.printf("%s: %s\n", a.style.Bold(session.Scenario()), a.style.Verdict(session))
		if summary := game.Of(program).Summary; summary != nil {
			a.printf("%s\n", summary(session.State()))
		}
		verdict = max(verdict, session.Verdict())
		if !f.quiet {
			a.advise(program, session, path, hasCommands)
		}
	}
	return exitFor(verdict)
}

// exitFor returns the result of a command that has reached a verdict.
func exitFor(verdict interp.Verdict) error {
	if verdict == interp.Unknown {
		return exit(exitUnknown)
	}
	return answer(verdict == interp.Passed)
}

func (a *app) writeReplay(path string, program *interp.Program, names []string, options interp.Options, advice game.Options) error {
	var read watch.Files
	for _, src := range program.Sources() {
		read.Add(src.Name)
	}
	page := report{"--html", path, replayPage}
	a.prepareReport(page)
	return a.writeReport(page, &read, func(w io.Writer) error {
		replay, err := web.RecordReplay(a.guard.ctx, program, names, options, advice)
		if err != nil {
			return err
		}
		return replay.WritePage(w)
	})
}

// transcribe plays a session and prints its steps.
func (a *app) transcribe(ctx context.Context, session *interp.Session) error {
	const mostRows = 100_000
	for rows := 0; rows < mostRows; {
		step, err := session.Next(ctx)
		if step == nil {
			if rows > 0 {
				a.printf("\n")
			}
			return err
		}
		a.style.Step(a.out, session.Steps(), step)
		rows += 1 + len(step.Events)
	}
	a.printf("      … the transcript ends after %s; --json has every step\n\n", prose.Count(mostRows, "row"))
	return session.Finish(ctx)
}

// advise suggests the command to run next, after a scenario that did not win.
func (a *app) advise(program *interp.Program, session *interp.Session, path string, hasCommands bool) {
	if session.Passed() || session.State().Outcome().Success || !analysis.HasSolver(program) && !analysis.IsStory(program) {
		return
	}
	if !hasCommands {
		a.printf("The script has no commands. To find a win: latch solve %s\n", shellWord(path))
	} else {
		a.printf("To see whether a command made the level unwinnable: latch explain %s\n", shellWord(path))
	}
}

// shellWord quotes a path so that a shell reads it as it is.
func shellWord(path string) string {
	if !strings.ContainsFunc(path, func(r rune) bool { return !name.IsLetter(r) && !strings.ContainsRune("./-", r) }) {
		return path
	}
	return "'" + strings.ReplaceAll(render.Printable(path), "'", `'\''`) + "'"
}
