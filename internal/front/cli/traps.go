package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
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
		Long: `Traps lists the causes for which a player can get stuck, dead ends before deaths,
or proves that the level is safe. Each has its fatal commands, and a scenario
that is a shortest one unless it says otherwise. --json has an entry for each
fatal command and room.

For an ink story it prints a way to each run-time error, and to each loop with no
way to an ending.

With --missable it lists instead the rooms and items that a player can lose for
good while a win is still left, each with a way to lose it.`,
	}, func(x *solverRun) error {
		if isMissable && options.NoDrops {
			return errors.New("--missable cannot be used with --no-drops")
		} else if isMissable {
			return x.missable(options.Most)
		}
		return x.traps(options)
	})
	cmd.Flags().Var((*count)(&options.Most), "most", "show `N` causes, or with --json that many fatal commands")
	cmd.Flags().BoolVar(&options.NoDrops, "no-drops", false, "the player drops things only when the bag is full or a rule asks for it")
	cmd.Flags().BoolVar(&isMissable, "missable", false, "list the rooms and items that can be lost for good while a win is left")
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
	// Number is that of its cause, from 1.
	Number  int    `json:"trap"`
	Cause   string `json:"cause"`
	IsDeath bool   `json:"death"`
}

func (x *solverRun) traps(options analysis.TrapOptions) error {
	survey, err := x.advisor.Causes(x.ctx, x.start, options)
	if err != nil && !errors.Is(err, engine.ErrBudget) {
		return err
	}
	x.show(x.reportOf(survey, err, options.Most), func() { x.printTraps(survey, err, options) })
	if cause := context.Cause(x.guard.ctx); errors.Is(cause, errInterrupted) {
		return cause
	}
	x.isSettled = survey.Complete
	return cmp.Or(err, answer(survey.Safe()))
}

// reportOf lists so many of the fatal commands, dead ends before deaths, and otherwise the shortest first.
func (x *solverRun) reportOf(survey analysis.Survey, err error, most int) trapReport {
	var deadEnds, deaths []trapJSON
	for i, cause := range survey.Causes {
		list := &deadEnds
		if cause.IsDeath {
			list = &deaths
		}
		for _, f := range cause.Fatal {
			room := x.start.Level().Rooms[f.Room].Name
			*list = append(*list, trapJSON{x.advisor.Spell(f.Commands...), room, f.Shortest, f.Why, i + 1, cause.Title, cause.IsDeath})
		}
		slices.SortStableFunc(*list, func(a, b trapJSON) int { return len(a.Commands) - len(b.Commands) })
	}
	all := append(append([]trapJSON{}, deadEnds...), deaths...)
	report := trapReport{Verdict: analysis.VerdictOfTraps(survey.Safety, err), Traps: all[:min(most, len(all))]}
	report.Shortest = !slices.ContainsFunc(report.Traps, func(t trapJSON) bool { return !t.Shortest })
	if report.Complete = survey.Complete && len(report.Traps) == len(survey.Traps); !report.Complete {
		report.Covered = new(survey.Covered)
		for _, trap := range survey.Traps { // one that is left out bounds what the list covers
			isListed := func(t trapJSON) bool { return slices.Equal(t.Commands, x.advisor.Spell(trap.Commands...)) }
			if len(trap.Commands) <= *report.Covered && !slices.ContainsFunc(report.Traps, isListed) {
				*report.Covered = len(trap.Commands) - 1
			}
		}
	}
	return report
}

func (x *solverRun) printTraps(survey analysis.Survey, err error, options analysis.TrapOptions) {
	switch verdict := analysis.VerdictOfTraps(survey.Safety, err); {
	case verdict == analysis.Safe && options.NoDrops:
		x.say("The level is safe for a player who drops things only when that is called for: a win is always left.\n")
	case verdict == analysis.Safe:
		x.say("The level is safe: whatever a player does, a win is left.\n")
	case verdict == analysis.Unwinnable:
		x.say("The level is unwinnable from the start; latch explain says why.\n")
	case verdict == analysis.Unknown:
		x.say("It is unknown whether the level is safe. No trap was found.\n%s\n", analysis.Coverage(survey.Safety))
	}
	for i, cause := range survey.Causes {
		if i > 0 {
			x.say("\n")
		}
		x.say("# Trap %d: %s\n", i+1, strings.Join(cause.Why().Lines(), "\n# "))
		x.say("# Fatal: %s.\n", cause.Commands(x.start.Level()))
		if !cause.Fatal[0].Shortest {
			x.say("# There may be a shorter way to this trap.\n")
		}
		x.printScenario("trap"+strconv.Itoa(i+1), cause.Fatal[0].Commands, x.goalLost())
	}
	switch {
	case survey.HasMore:
		x.say("\n# There are more; --most N shows them.\n")
	case len(survey.Causes) == 0 || survey.Complete:
	case len(survey.Traps) >= options.Most:
		x.say("\n# There may be more; a larger --most N looks harder for them.\n")
	default:
		x.say("\n# There may be more, but none of %d commands or fewer.\n", survey.Covered)
	}
}
