package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

func (a *app) solveCommand() *cobra.Command {
	var anyWin bool
	var without []string
	cmd := a.analyse(&cobra.Command{
		Use:   "solve FILE",
		Short: "Find a shortest win, or prove that there is none",
		Long: `Solve prints a shortest win of an adventure level, as a scenario to paste, or
proves that there is none. When a budget runs out it gives the best win and the
lower bound that it has, and exits 3.`,
	}, func(x *solverRun) error { return x.solve(anyWin, without) })
	cmd.Flags().BoolVar(&anyWin, "any", false, "find some win, on a level too big to prove the shortest")
	cmd.Flags().StringArrayVar(&without, "without", nil, "never hold this `ITEM`; may be given more than once")
	return cmd
}

type solution struct {
	Verdict string `json:"verdict"`
	Length  *int   `json:"length"`
	// Shortest says that the length is proved to be the least.
	Shortest   bool     `json:"shortest"`
	LowerBound *int     `json:"lower_bound"`
	Commands   []string `json:"commands"`
}

func (x *solverRun) solve(anyWin bool, without []string) error {
	var items []string
	var forbidden []adventure.Item
	for _, item := range x.start.Level().Items {
		items = append(items, item.Name)
	}
	for _, title := range without {
		i := slices.IndexFunc(items, func(item string) bool { return name.Key(item) == name.Key(title) })
		if i < 0 {
			return fmt.Errorf("--without: the level has no item %s%s", name.Quote(title), name.Suggest(title, slices.Values(items)))
		}
		forbidden = append(forbidden, adventure.Item(i))
	}
	find := x.asker.Solver.Shortest
	if anyWin {
		find = x.asker.Solver.Any
	}
	result, err := find(x.asker.Budget, x.start, forbidden...)
	if err != nil && !errors.Is(err, engine.ErrBudget) {
		return err
	}
	s := solution{Verdict: verdictUnwinnable, Commands: x.texts(result.Commands)}
	if length := len(result.Commands); result.Winnable {
		s.Verdict, s.Length, s.Shortest, s.LowerBound = verdictWinnable, &length, length <= result.Bound, &result.Bound
	}
	if err != nil && !result.Winnable {
		s.Verdict, s.LowerBound = verdictUnknown, &result.Bound
	}
	count := prose.Count(len(result.Commands), "command")
	x.quiet()
	switch {
	case x.json:
		x.printJSON(s)
	case s.Shortest:
		x.say("# A shortest win: %s.\n", count)
	case result.Winnable && err == nil:
		x.say("# A win in %s, which may not be the shortest.\n", count)
	case s.Verdict == verdictUnwinnable && len(without) > 0:
		x.say("The level is unwinnable without %s.\n", prose.And(without))
	case s.Verdict == verdictUnwinnable:
		x.say("The level is unwinnable; latch explain says why.\n")
	case result.Winnable:
		x.say("# The best win found takes %s. The shortest is unknown, and takes at least %d.\n", count, result.Bound)
	default:
		x.say("It is unknown whether the level can be won. No win takes fewer than %s.\n", prose.Count(result.Bound, "command"))
	}
	if result.Winnable && !x.json {
		x.printScenario("solution", result.Commands, "won")
	}
	return cmp.Or(err, answer(result.Winnable))
}
