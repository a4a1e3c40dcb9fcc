package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/adventure/classic"
	"github.com/latch/latch/interp"
)

func (a *app) classicCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "classic " + classic.Usage,
		Short: "Play a classic level that is given as arguments",
		Long: `Classic takes a level as the Code Golf challenge "A Tiny Adventure" gives it:
the items of ten rooms, the number of recipes, the recipes, the capacity and the
commands. It prints pass and exits 0 if the player wins; if not, fail and 1.
The word "classic" may be left out.`,
		Example: `  latch classic YZ '' '' '' '' '' '' '' '' '' 1 YZJ 2 PY PZ CYZ G9`,
		// A negative number must get its own message, not one about flags.
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
				return cmd.Help()
			}
			level := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--script" || arg == "--" })
			return a.classic(level, slices.Contains(args, "--script"))
		},
	}
	cmd.Flags().Bool("script", false, "print the level as a script instead of playing it")
	return cmd
}

func (a *app) classic(args []string, printScript bool) error {
	script, err := classic.Script(args)
	if err != nil {
		return err
	}
	if printScript {
		a.printf("%s", script)
		return nil
	}
	program, err := interp.Load(&grammar.Source{Name: "arguments", Text: script}, interp.Config{})
	if err != nil {
		return err
	}
	ctx := context.Background()
	session, err := program.Start(ctx, "", interp.Options{})
	if err != nil {
		return err
	}
	if err := session.Finish(ctx); err != nil {
		return err
	}
	verdict := "fail"
	if session.Passed() {
		verdict = "pass"
	}
	a.printf("%s\n", verdict)
	return answer(session.Passed())
}
