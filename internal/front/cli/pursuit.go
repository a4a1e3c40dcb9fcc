package cli

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/pursuit/assignment"
	"github.com/latch/latch/internal/games/pursuit/compare"
	"github.com/latch/latch/interp"
)

type pursuitFlags struct {
	check                  compare.Check
	verbose, trace, config bool
	json, csv              bool
	theirs                 string
}

func (a *app) pursuitCommand() *cobra.Command {
	var f pursuitFlags
	cmd := &cobra.Command{
		Use:   "pursuit FILE|FOLDER",
		Short: "Run the pursuit assignment's configuration file, or check your output for it",
		Long: `Pursuit plays a configuration file of the assignment "A Study in Pink", part 2,
and prints what the assignment prints: the Step line of the turn that stopped
the chase, if one did, and the result. The exit code is 0 for any result.

With --against it compares your program's output with that instead. It names
the first line and turn that differ, and the rule to check. The exit code is
0 if they are the same, and 1 if not. Given two folders, it pairs their files
by the number in the name, and groups the failures by cause. If the second has
a folder for each student, it prints a table of passes and likely causes.

Given only a folder of tests, it lists the rules that they leave untried.
"latch gen --game pursuit" makes tests that leave none.`,
		Example: `  latch pursuit sample.cfg --trace
  latch pursuit sample.cfg --trace --against mine.txt
  latch pursuit inputs --trace --stop either-zero --against outputs
  latch pursuit tests --trace --against class --csv > grades.csv`,
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.settle(cmd, args[0]); err != nil {
				return usageError(cmd, err)
			}
			if isFolder(args[0]) || isFolder(f.theirs) {
				return a.pursuitFolder(&f, args[0])
			}
			c, err := a.readConfig(args[0])
			switch {
			case err != nil:
				return err
			case f.theirs != "":
				return a.against(f.check, c, f.theirs)
			}
			return f.check.Print(a.out, c)
		},
	}
	registerReadings(cmd, &f.check)
	cmd.Flags().BoolVar(&f.verbose, "verbose", false, "print a Step line after every turn")
	cmd.Flags().BoolVar(&f.trace, "trace", false, "print the movers, HP, EXP and bags after every turn, and no result")
	cmd.Flags().BoolVar(&f.config, "config", false, "print the configuration string, and play nothing")
	cmd.Flags().StringVar(&f.theirs, "against", "", "compare with the output in `THEIRS`: a file, a folder, or - for standard input")
	cmd.Flags().BoolVar(&f.json, "json", false, "print a folder's results as JSON")
	cmd.Flags().BoolVar(&f.csv, "csv", false, "print the table of students as CSV")
	cmd.Flags().Var((*count)(&f.check.MaxTurns), "max-steps", "give up after `N` turns")
	return cmd
}

// settle chooses the format, and reports flags that do not go with each other or with the path.
func (f *pursuitFlags) settle(cmd *cobra.Command, path string) error {
	switch {
	case f.verbose && f.trace || f.config && (f.verbose || f.trace):
		return errors.New("give only one of --verbose, --trace and --config")
	case f.config:
		f.check.Format = assignment.Settings
	case f.verbose:
		f.check.Format = assignment.Verbose
	case f.trace:
		f.check.Format = assignment.Trace
	}
	isFile := func(path string) bool {
		info, err := os.Stat(path)
		return path == "-" || err == nil && !info.IsDir()
	}
	switch {
	case cmd.Flags().Changed("against") && f.theirs == "":
		return errors.New("--against needs the path of an output")
	case path == "-" && f.theirs == "-":
		return errors.New("only one of the two files can be standard input")
	case isFolder(path) && isFile(f.theirs), isFile(path) && isFolder(f.theirs):
		return errors.New("give two files or two folders, not one of each")
	case f.json && f.csv:
		return errors.New("give only one of --json and --csv")
	case (f.json || f.csv) && isFile(path):
		return errors.New("--json and --csv need a folder of tests")
	case f.csv && f.theirs == "":
		return errors.New("--csv needs --against")
	}
	return nil
}

// against compares an output with what a configuration prints.
func (a *app) against(check compare.Check, config *assignment.Config, path string) error {
	theirs, err := a.read(path)
	if err != nil {
		return err
	}
	finding, err := check.Against(config, theirs.Text)
	if err != nil {
		return err
	}
	if finding == nil {
		a.printf("%s is the same as Latch's output.\n", theirs.Name)
		return nil
	}
	a.printf("%s", finding.Report(theirs.Name))
	return exit(exitNo)
}

func (a *app) importCommand() *cobra.Command {
	var stop stopRule
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Turn the pursuit assignment's configuration file into a script",
		Long: `Import prints a script with the same level as a configuration file of the
assignment "A Study in Pink", part 2. The script has no commands, so it plays
the whole chase until you add some.`,
		Example: `  latch import sample.cfg > sample.latch
  latch repl sample.latch`,
		Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			c, err := a.readConfig(args[0])
			if err == nil {
				a.printf("%s", c.Script(pursuit.StopRule(stop)))
			}
			return err
		},
	}
	stop.register(cmd)
	return cmd
}

// readConfig reads the assignment's configuration file, and reports its warnings.
func (a *app) readConfig(path string) (*assignment.Config, error) {
	src, err := a.read(path)
	if err != nil {
		return nil, err
	}
	c, warnings, err := assignment.Parse(src)
	if len(warnings) > 0 {
		a.report(warnings)
	}
	return c, err
}

// A stopRule is a flag that takes the name of one.
type stopRule pursuit.StopRule

func (r *stopRule) register(cmd *cobra.Command) {
	cmd.Flags().Var(r, "stop", "the HP at which the chase is lost: "+prose.Or(pursuit.StopRules()))
	cmd.RegisterFlagCompletionFunc("stop", cobra.FixedCompletions(pursuit.StopRules(), cobra.ShellCompDirectiveNoFileComp))
}

func (r *stopRule) Type() string   { return "RULE" }
func (r *stopRule) String() string { return pursuit.StopRule(*r).String() }

func (r *stopRule) Set(text string) error {
	i := slices.Index(pursuit.StopRules(), strings.ToLower(text))
	if i < 0 {
		return errors.New("it must be " + prose.Or(pursuit.StopRules()))
	}
	*r = stopRule(i)
	return nil
}

// registerReadings adds the flags that settle the disputed rules of a check, and gives it the default budget.
func registerReadings(cmd *cobra.Command, check *compare.Check) {
	check.MaxTurns = interp.DefaultMaxSteps
	(*stopRule)(&check.Stop).register(cmd)
	usage := "play disputed rules the other way; `NAMES` has commas between any of\n" +
		strings.Join(prose.Wrap(compare.Disputes(), 70), "\n")
	cmd.Flags().Func("reading", usage, func(names string) error {
		for name := range strings.SplitSeq(names, ",") {
			if err := check.Choose(strings.TrimSpace(name)); err != nil {
				return err
			}
		}
		return nil
	})
	cmd.RegisterFlagCompletionFunc("reading", cobra.FixedCompletions(compare.Disputes(), cobra.ShellCompDirectiveNoFileComp))
}
