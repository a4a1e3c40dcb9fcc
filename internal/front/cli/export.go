package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/base/watch"
)

func (a *app) exportCommand() *cobra.Command {
	var dir string
	cmd := a.analyse(&cobra.Command{
		Use:   "export --pddl DIR FILE",
		Short: "Write a level as a task for a classical planner",
		Long: `Export writes an adventure level as DIR/domain.pddl and DIR/problem.pddl. A plan
has one action for each command. A level whose item counts have no bound is refused.`,
	}, func(x *solverRun) error { return x.export(dir) })
	cmd.Flags().StringVar(&dir, "pddl", "", "write the two files into this `DIR`")
	cmd.MarkFlagRequired("pddl")
	return cmd
}

func (x *solverRun) export(dir string) error {
	if dir == "-" {
		return errors.New("--pddl needs a folder, as there are two files; for one that is named -, write ./-")
	}
	ctx := x.guard.ctx
	domain, problem, err := x.advisor.PDDL(ctx)
	if err != nil {
		return err
	}
	files := struct {
		Domain  string `json:"domain"`
		Problem string `json:"problem"`
	}{safefile.Join(dir, "domain.pddl"), safefile.Join(dir, "problem.pddl")}
	for _, r := range []report{{"--pddl", files.Domain, pddlDomain}, {"--pddl", files.Problem, pddlProblem}} {
		if err := x.checkReport(r, &watch.Files{}); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("cannot make the folder %s: %w", dir, errors.Unwrap(err))
	}
	x.guard.catchSignals()
	err = safefile.WriteAll(ctx, safefile.File{Path: files.Domain, Text: domain}, safefile.File{Path: files.Problem, Text: problem})
	if err != nil {
		return err
	}
	if x.json {
		x.printJSON(files)
	} else {
		x.say("%s\n%s\n", files.Domain, files.Problem)
	}
	return nil
}
