package cli

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/latch/latch/interp"
)

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check PATH…",
		Short: "Report errors and likely mistakes, without running anything",
		Long: `Check reports the errors in scripts, and warns of likely mistakes. A folder
stands for all the scripts in it. Warnings leave the exit code at 0.`,
		Args: takes(1, math.MaxInt),
		RunE: func(_ *cobra.Command, args []string) error {
			files, _ := scripts(args) // eachScript reports the error
			isPart := parts(files)
			return a.eachScript(args, func(path string) error { return a.check(path, isPart) })
		},
	}
}

func (a *app) check(path string, isPart func(*interp.Program) bool) error {
	program, err := a.load(path, interp.Config{})
	if (err != nil || len(program.Remarks()) > 0) && isPart(program) {
		return nil
	} else if err != nil {
		return err
	}
	remarks := program.Remarks()
	if len(remarks) == 0 {
		return nil
	} else if !remarks[0].Warning {
		return remarks
	}
	a.report(remarks)
	return nil
}
