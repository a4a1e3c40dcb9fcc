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
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

func (a *app) solveCommand() *cobra.Command {
	var anyWin bool
	var without []string
	cmd := a.analyse(&cobra.Command{
		Use:   "solve FILE",
		Short: "Find a shortest win, or prove that there is none",
		Long: `Solve prints a shortest win of an adventure or a story, as a scenario to paste, or
proves that there is none. When a budget runs out it gives the best win and the
lower bound that it has, and exits 3.`,
	}, func(x *solverRun) error { return x.solve(anyWin, without) })
	cmd.Flags().BoolVar(&anyWin, "any", false, "find some win, on a level too big to prove the shortest")
	cmd.Flags().StringArrayVar(&without, "without", nil, "never hold the item, or never do the action, with this `NAME`; may be given more than once")
	return cmd
}

type solution struct {
	Verdict analysis.Verdict `json:"verdict"`
	Length  *int             `json:"length"`
	// Shortest says that the length is proved to be the least.
	Shortest   bool     `json:"shortest"`
	LowerBound *int     `json:"lower_bound"`
	Commands   []string `json:"commands"`
}

// without returns the items and the actions that --without names.
// A name that an item and an action share means the item, unless "action" stands before it.
func (x *solverRun) without(titles []string) (o analysis.SolveOptions, err error) {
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
	for _, title := range titles {
		key := name.Key(title)
		i := find(known, key)
		if action, isMarked := strings.CutPrefix(key, "action "); i < 0 && isMarked && find(known[len(l.Items):], action) >= 0 {
			i = len(l.Items) + find(known[len(l.Items):], action)
		}
		switch {
		case i >= len(l.Items):
			o.WithoutActions = append(o.WithoutActions, l.Act(known[i]))
		case i >= 0 && l.Items[i].Counter != nil:
			return o, fmt.Errorf("--without: %s is a counter, which is never held", name.Quote(title))
		case i >= 0:
			o.WithoutItems = append(o.WithoutItems, adventure.Item(i))
		default:
			hint := name.Suggest(title, slices.Values(known))
			return o, fmt.Errorf("--without: the level has no item or action %s%s", name.Quote(title), hint)
		}
	}
	return o, nil
}

func (x *solverRun) solve(anyWin bool, without []string) error {
	options, err := x.without(without)
	if err != nil {
		return err
	}
	options.Any = anyWin
	result, err := x.advisor.Solve(x.ctx, x.start, options)
	if err != nil && !errors.Is(err, engine.ErrBudget) {
		return err
	}
	s := solution{Verdict: analysis.VerdictOf(result.Winnable, err), Commands: x.advisor.Spell(result.Commands...)}
	if length := len(result.Commands); result.Winnable {
		s.Length, s.Shortest, s.LowerBound = &length, length <= result.Bound, &result.Bound
	} else if err != nil {
		s.LowerBound = &result.Bound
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
	case s.Verdict == analysis.Unwinnable && len(without) > 0:
		x.say("The level is unwinnable without %s.\n", prose.And(without))
	case s.Verdict == analysis.Unwinnable:
		x.say("The level is unwinnable; latch explain says why.\n")
	case result.Winnable:
		x.say("# The best win found takes %s. The shortest is unknown, and takes at least %d.\n", count, result.Bound)
	case result.Bound < 2:
		x.say("It is unknown whether the level can be won.\n")
	default:
		x.say("It is unknown whether the level can be won. No win takes fewer than %s.\n", prose.Count(result.Bound, "command"))
	}
	if result.Winnable && !x.json {
		x.printScenario("solution", result.Commands, x.goalReached())
	}
	return cmp.Or(err, answer(result.Winnable))
}
