package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/plan/solver"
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
	cmd.Flags().StringArrayVar(&without, "without", nil, "never hold the item, or never do the action, with this `NAME`; may be given more than once")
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

// without returns a solver for the level less the actions that --without names, and the items that it names.
// A name that an item and an action share means the item, unless "action" stands before it.
func (x *solverRun) without(titles []string) (*solver.Solver, []adventure.Item, error) {
	l := x.start.Level()
	var known []string
	for _, item := range l.Items {
		known = append(known, item.Name)
	}
	for _, action := range l.Actions {
		known = append(known, action.Name)
	}
	find := func(names []string, key string) int {
		return slices.IndexFunc(names, func(other string) bool { return name.Key(other) == key })
	}
	var items []adventure.Item
	barred := map[string]bool{}
	for _, title := range titles {
		key := name.Key(title)
		action, isMarked := strings.CutPrefix(key, "action ")
		switch i := find(known, key); {
		case i >= len(l.Items):
			barred[key] = true
		case i >= 0 && l.Items[i].Counter != nil:
			return nil, nil, fmt.Errorf("--without: %s is a counter, which is never held", name.Quote(title))
		case i >= 0:
			items = append(items, adventure.Item(i))
		case isMarked && find(known[len(l.Items):], action) >= 0:
			barred[action] = true
		default:
			hint := name.Suggest(title, slices.Values(known))
			return nil, nil, fmt.Errorf("--without: the level has no item or action %s%s", name.Quote(title), hint)
		}
	}
	if len(barred) == 0 {
		return x.asker.Solver, items, nil
	}
	return x.asker.Solver.Variant(x.asker.Budget, x.start, func(d *adventure.Design) {
		d.Actions = slices.DeleteFunc(d.Actions, func(a adventure.Action) bool { return barred[name.Key(a.Name)] })
	}), items, nil
}

func (x *solverRun) solve(anyWin bool, without []string) error {
	search, forbidden, err := x.without(without)
	if err != nil {
		return err
	}
	find := search.Shortest
	if anyWin {
		find = search.Any
	}
	result, err := find(x.asker.Budget, forbidden...)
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
		x.printScenario("solution", result.Commands, x.goalReached())
	}
	return cmp.Or(err, answer(result.Winnable))
}
