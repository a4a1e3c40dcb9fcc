package cli

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/analysis"
)

func (a *app) trapsCommand() *cobra.Command {
	options := analysis.TrapOptions{Most: 5, Thorough: true}
	var isMissable bool
	cmd := a.analyse(&cobra.Command{
		Use:   "traps FILE",
		Short: "Find the ways in which a player can get stuck",
		Long: `Traps prints a way to get stuck for each fatal command and the room where it is
given, shortest first, or proves that the level is safe. Each is a shortest way,
unless it says otherwise. An action that is fatal in many rooms is shown once;
--json lists each room.

With --missable it lists instead the rooms and items that a player can lose for
good while a win is still left, each with a way to lose it.`,
	}, func(x *solverRun) error {
		if isMissable {
			return x.missable(options.Most)
		}
		return x.traps(options)
	})
	cmd.Flags().Var((*count)(&options.Most), "most", "stop after `N` traps")
	cmd.Flags().BoolVar(&options.NoDrops, "no-drops", false, "the player drops things only when the bag is full or a condition asks for it")
	cmd.Flags().BoolVar(&isMissable, "missable", false, "list the rooms and items that can be lost for good while a win is left")
	cmd.MarkFlagsMutuallyExclusive("missable", "no-drops")
	return cmd
}

type trapReport struct {
	Verdict analysis.Verdict `json:"verdict"`
	Traps   []trapJSON       `json:"traps"`
	// Shortest says that each trap is, and Complete that there are no others.
	Shortest bool `json:"shortest"`
	Complete bool `json:"complete"`
	// Covered is the length up to which every trap has been found, if they have not all been.
	Covered *int `json:"covered"`
}

type trapJSON struct {
	Commands []string         `json:"commands"`
	Room     string           `json:"room"`
	Shortest bool             `json:"shortest"`
	Reason   *analysis.Reason `json:"reason"`
}

func (x *solverRun) traps(options analysis.TrapOptions) error {
	options.ByRule = !x.json
	safety, err := x.advisor.Traps(x.ctx, x.start, options)
	if err != nil && !errors.Is(err, engine.ErrBudget) {
		return err
	}
	report := trapReport{Verdict: analysis.VerdictOfTraps(safety, err), Traps: []trapJSON{}, Shortest: true, Complete: safety.Complete}
	for _, trap := range safety.Traps {
		room, why := x.start.Level().Rooms[trap.Room].Name, x.advisor.WhyStuck(x.ctx, x.start, trap)
		report.Traps = append(report.Traps, trapJSON{x.advisor.Spell(trap.Commands...), room, trap.Shortest, why})
		report.Shortest = report.Shortest && trap.Shortest
	}
	if !safety.Complete {
		report.Covered = &safety.Covered
	}
	x.show(report, func() { x.printTraps(report, safety, options) })
	if cause := context.Cause(x.guard.ctx); errors.Is(cause, errInterrupted) {
		return cause
	}
	return cmp.Or(err, answer(report.Verdict == analysis.Safe))
}

func (x *solverRun) printTraps(report trapReport, safety analysis.Safety, options analysis.TrapOptions) {
	switch verdict := report.Verdict; {
	case verdict == analysis.Safe && options.NoDrops:
		x.say("The level is safe for a player who drops things only when that is called for: a win is always left.\n")
	case verdict == analysis.Safe:
		x.say("The level is safe: whatever a player does, a win is left.\n")
	case verdict == analysis.Unwinnable:
		x.say("The level is unwinnable from the start; latch explain says why.\n")
	case verdict == analysis.Unknown:
		x.say("It is unknown whether the level is safe. No trap was found.\n%s\n", analysis.Coverage(safety))
	}
	for i, trap := range safety.Traps {
		if i > 0 {
			x.say("\n")
		}
		x.say("# %s:\n# %s\n", x.advisor.Headline(trap), strings.Join(report.Traps[i].Reason.Lines(), "\n# "))
		if !trap.Shortest {
			x.say("# There may be a shorter way to this trap.\n")
		}
		x.printScenario("trap"+strconv.Itoa(i+1), trap.Commands, x.goalLost())
	}
	switch {
	case len(safety.Traps) == options.Most:
		x.say("\n# There may be more; --most N shows them.\n")
	case len(safety.Traps) > 0 && !safety.Complete:
		x.say("\n# There may be more, but none of %d commands or fewer.\n", safety.Covered)
	}
}
