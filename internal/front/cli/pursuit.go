package cli

import (
	"cmp"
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

func (a *app) pursuitCommand() *cobra.Command {
	var (
		stop                   stopRule
		verbose, trace, config bool
		theirs                 string
		maxTurns               = interp.DefaultMaxSteps
	)
	cmd := &cobra.Command{
		Use:   "pursuit FILE",
		Short: "Run the pursuit assignment's configuration file, or check your output for it",
		Long: `Pursuit plays a configuration file of the assignment "A Study in Pink", part 2,
and prints what the assignment prints: the Step line of the turn that stopped
the chase, if one did, and the result. The exit code is 0 for any result.

With --against it compares your program's output with that instead. It names
the first line and turn that differ, and the rule to check. The exit code is
0 if they are the same, and 1 if not. Given two folders, it pairs their files
by the number in the name, and groups the failures by cause.`,
		Example: `  latch pursuit sample.cfg --trace
  latch pursuit sample.cfg --trace --against mine.txt
  latch pursuit inputs --trace --stop either-zero --against outputs`,
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			format := assignment.Plain
			switch {
			case verbose && trace || config && (verbose || trace):
				return usageError(cmd, errors.New("give only one of --verbose, --trace and --config"))
			case config:
				format = assignment.Settings
			case verbose:
				format = assignment.Verbose
			case trace:
				format = assignment.Trace
			}
			if cmd.Flags().Changed("against") {
				return a.against(cmd, compare.Check{Format: format, Stop: stop.StopRule, MaxTurns: maxTurns}, args[0], theirs)
			}
			c, err := a.readConfig(args[0])
			if err != nil {
				return err
			}
			return assignment.Run(a.out, c, stop.StopRule, format, maxTurns)
		},
	}
	stop.register(cmd)
	cmd.Flags().BoolVar(&verbose, "verbose", false, "print a Step line after every turn")
	cmd.Flags().BoolVar(&trace, "trace", false, "print the movers, HP, EXP and bags after every turn, and no result")
	cmd.Flags().BoolVar(&config, "config", false, "print the configuration string, and play nothing")
	cmd.Flags().StringVar(&theirs, "against", "", "compare with the output in `THEIRS`: a file, a folder, or - for standard input")
	cmd.Flags().Var((*count)(&maxTurns), "max-steps", "give up after `N` turns")
	return cmd
}

// against compares an output with what a configuration prints, or does that for two folders.
func (a *app) against(cmd *cobra.Command, check compare.Check, configPath, theirsPath string) error {
	switch {
	case theirsPath == "":
		return usageError(cmd, errors.New("--against needs the path of an output"))
	case configPath == "-" && theirsPath == "-":
		return usageError(cmd, errors.New("only one of the two files can be standard input"))
	case isFolder(configPath) || isFolder(theirsPath):
		for _, path := range []string{configPath, theirsPath} {
			if _, err := os.Stat(path); !isFolder(path) && (err == nil || path == "-") {
				return usageError(cmd, errors.New("give two files or two folders, not one of each"))
			}
		}
		return a.againstFolder(check, configPath, theirsPath)
	}
	config, err := a.readConfig(configPath)
	if err != nil {
		return err
	}
	theirs, err := a.read(theirsPath)
	if err != nil {
		return err
	}
	difference, err := check.Against(config, theirs.Text)
	if err != nil {
		return err
	}
	if difference == nil {
		a.printf("%s is the same as Latch's output.\n", theirs.Name)
		return nil
	}
	a.printf("%s", difference.Report(theirs.Name))
	return exit(exitNo)
}

func (a *app) againstFolder(check compare.Check, configs, outputs string) error {
	const mostErrors = 5 // two folders in the wrong order would give one for every file
	suite, err := check.Folders(a.guard.ctx, configs, outputs)
	if err != nil {
		return err
	}
	var result worst
	reported := 0
	for _, one := range suite.Cases {
		result.note(cmp.Or(one.Err, answer(!one.Fails())))
		if one.Err != nil && reported < mostErrors {
			a.report(one.Err)
			reported++
		}
	}
	a.printf("%s", suite.Report())
	return result.err()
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
				a.printf("%s", c.Script(stop.StopRule))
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
type stopRule struct{ pursuit.StopRule }

func (r *stopRule) register(cmd *cobra.Command) {
	cmd.Flags().Var(r, "stop", "the HP at which the chase is lost: "+prose.Or(pursuit.StopRules()))
	cmd.RegisterFlagCompletionFunc("stop", cobra.FixedCompletions(pursuit.StopRules(), cobra.ShellCompDirectiveNoFileComp))
}

func (r *stopRule) Type() string { return "RULE" }

func (r *stopRule) Set(text string) error {
	i := slices.Index(pursuit.StopRules(), strings.ToLower(text))
	if i < 0 {
		return errors.New("it must be " + prose.Or(pursuit.StopRules()))
	}
	r.StopRule = pursuit.StopRule(i)
	return nil
}
