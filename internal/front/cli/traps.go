package cli

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/plan/solver"
)

func (a *app) trapsCommand() *cobra.Command {
	hunt := solver.TrapOptions{Most: 5, Thorough: true}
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
			return x.missable(hunt.Most)
		}
		return x.traps(hunt)
	})
	cmd.Flags().Var((*count)(&hunt.Most), "most", "stop after `N` traps")
	cmd.Flags().BoolVar(&hunt.NoDrops, "no-drops", false, "the player drops things only when the bag is full or a condition asks for it")
	cmd.Flags().BoolVar(&isMissable, "missable", false, "list the rooms and items that can be lost for good while a win is left")
	cmd.MarkFlagsMutuallyExclusive("missable", "no-drops")
	return cmd
}

type trapReport struct {
	Verdict string     `json:"verdict"`
	Traps   []trapJSON `json:"traps"`
	// Shortest says that each trap is, and Complete that there are no others.
	Shortest bool `json:"shortest"`
	Complete bool `json:"complete"`
	// Covered is the length up to which every trap has been found, if they have not all been.
	Covered *int `json:"covered"`
}

type trapJSON struct {
	Commands []string       `json:"commands"`
	Room     string         `json:"room"`
	Shortest bool           `json:"shortest"`
	Reason   *reason.Reason `json:"reason"`
}

func (x *solverRun) traps(hunt solver.TrapOptions) error {
	hunt.ByRule = !x.json
	safety, err := x.asker.Solver.Traps(x.asker.Budget, hunt)
	if err != nil && !errors.Is(err, engine.ErrBudget) {
		return err
	}
	report := trapReport{Verdict: safetyVerdict(safety, err), Traps: []trapJSON{}, Shortest: true, Complete: safety.Complete}
	for _, trap := range safety.Traps {
		room, why := x.start.Level().Rooms[trap.Room].Name, x.asker.WhyStuck(x.start, trap)
		report.Traps = append(report.Traps, trapJSON{x.texts(trap.Commands), room, trap.Shortest, why})
		report.Shortest = report.Shortest && trap.Shortest
	}
	if !safety.Complete {
		report.Covered = &safety.Covered
	}
	x.quiet()
	if x.json {
		x.printJSON(report)
	} else {
		x.printTraps(report, safety, hunt)
	}
	if cause := context.Cause(x.guard.ctx); errors.Is(cause, errInterrupted) {
		return cause
	}
	return cmp.Or(err, answer(report.Verdict == verdictSafe))
}

func (x *solverRun) printTraps(report trapReport, safety solver.Safety, hunt solver.TrapOptions) {
	switch verdict := report.Verdict; {
	case verdict == verdictSafe && hunt.NoDrops:
		x.say("The level is safe for a player who drops things only when that is called for: a win is always left.\n")
	case verdict == verdictSafe:
		x.say("The level is safe: whatever a player does, a win is left.\n")
	case verdict == verdictUnwinnable:
		x.say("The level is unwinnable from the start; latch explain says why.\n")
	case verdict == verdictUnknown:
		x.say("It is unknown whether the level is safe. No trap was found.\n%s\n", explain.Coverage(safety))
	}
	for i, trap := range safety.Traps {
		if i > 0 {
			x.say("\n")
		}
		x.say("# %s:\n# %s\n", explain.Headline(x.start.Level(), trap), strings.Join(report.Traps[i].Reason.Lines(), "\n# "))
		if !trap.Shortest {
			x.say("# There may be a shorter way to this trap.\n")
		}
		x.printScenario("trap"+strconv.Itoa(i+1), trap.Commands, x.goalLost())
	}
	switch {
	case len(safety.Traps) == hunt.Most:
		x.say("\n# There may be more; --most N shows them.\n")
	case len(safety.Traps) > 0 && !safety.Complete:
		x.say("\n# There may be more, but none of %d commands or fewer.\n", safety.Covered)
	}
}

func safetyVerdict(safety solver.Safety, err error) string {
	switch {
	case len(safety.Traps) > 0:
		return verdictTraps
	case err != nil && (safety.Winnable || !safety.Complete):
		return verdictUnknown
	case !safety.Winnable:
		return verdictUnwinnable
	}
	return verdictSafe
}
