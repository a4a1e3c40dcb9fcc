package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/pursuit/assignment"
	"github.com/latch/latch/interp"
)

func (a *app) pursuitCommand() *cobra.Command {
	var (
		stop                   stopRule
		verbose, trace, config bool
		maxTurns               = interp.DefaultMaxSteps
	)
	cmd := &cobra.Command{
		Use:   "pursuit FILE",
		Short: "Run the pursuit assignment's configuration file, in its own output format",
		Long: `Pursuit plays a configuration file of the assignment "A Study in Pink", part 2,
and prints what the assignment prints: the Step line of the turn that stopped
the chase, if one did, and the result. The exit code is 0 for any result.`,
		Example: `  latch pursuit sample.cfg --trace --stop either-zero | diff - mine.txt`,
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if verbose && trace || config && (verbose || trace) {
				return usageError(cmd, errors.New("give only one of --verbose, --trace and --config"))
			}
			c, err := a.readConfig(args[0])
			if err != nil {
				return err
			}
			format := assignment.Plain
			switch {
			case config:
				a.printf("%s", c)
				return nil
			case verbose:
				format = assignment.Verbose
			case trace:
				format = assignment.Trace
			}
			return assignment.Run(a.out, c.Level(stop.StopRule), format, maxTurns)
		},
	}
	stop.register(cmd)
	cmd.Flags().BoolVar(&verbose, "verbose", false, "print a Step line after every turn")
	cmd.Flags().BoolVar(&trace, "trace", false, "print the movers, HP, EXP and bags after every turn, and no result")
	cmd.Flags().BoolVar(&config, "config", false, "print the configuration string, and play nothing")
	cmd.Flags().Var((*count)(&maxTurns), "max-steps", "give up after `N` turns")
	return cmd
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
