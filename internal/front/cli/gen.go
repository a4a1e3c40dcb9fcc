package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/diagnose/gen"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
	"github.com/latch/latch/internal/plan/solver"
)

type genFlags struct {
	playFlags
	seed, capacity decimal
	rooms, length  count
	oneWay, small  decimal
	classic, safe  bool
	json           bool
	game           string
	players        count
}

func (a *app) genCommand() *cobra.Command {
	f := genFlags{seed: 1, rooms: 8, length: 20}
	cmd := &cobra.Command{
		Use:   "gen",
		Short: "Make a level with a shortest win of a given length",
		Long: `Gen prints a new adventure level, with a shortest win as its scenario. The length
is proved, and so is safety if it is asked for. The same flags give the same level.
The exit code is 1 if no level can meet the request, and 3 if none was found.

With --one-way or --small-keys the level is a series of short chapters, each with
keys of its own. That is also the quick way to a large level with a long win.

With --game fungorium it prints a board on which every seat starts alike.`,
		Example: `  latch gen --seed 7 --rooms 12 --length 30 --capacity 3 > level.latch
  latch gen --rooms 300 --length 600 --one-way 30 --small-keys 40 --safe > world.latch
  latch gen --game fungorium --seed 7 --players 4 > board.latch`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.checkGame(cmd); err != nil {
				return usageError(cmd, err)
			}
			if f.isFungorium() {
				a.generateBoard(&f)
				return nil
			}
			r := gen.Request{
				Seed: uint64(f.seed), Rooms: int(f.rooms), Length: int(f.length), Capacity: adventure.Unlimited,
				Classic: f.classic, Safe: f.safe, OneWay: int(f.oneWay), SmallKeys: int(f.small),
			}
			if cmd.Flags().Changed("capacity") {
				if f.capacity > adventure.MaxNumber {
					return usageError(cmd, fmt.Errorf("--capacity must be at most %s", prose.Number(adventure.MaxNumber)))
				}
				r.Capacity = int(f.capacity)
			}
			if f.classic && !cmd.Flags().Changed("rooms") {
				r.Rooms = 10
			}
			return a.generate(r, &f)
		},
	}
	f.registerBudgets(cmd)
	f.registerGame(cmd)
	cmd.Flags().Var(&f.seed, "seed", "choose another level with another `N`")
	cmd.Flags().Var(&f.rooms, "rooms", "how many rooms; of a classic level's ten, how many may be entered")
	cmd.Flags().Var(&f.length, "length", "how many commands the shortest win takes")
	cmd.Flags().Var(&f.capacity, "capacity", "how many items the inventory holds")
	cmd.Flags().Var(&f.oneWay, "one-way", "how many doors lead one way only")
	cmd.Flags().Var(&f.small, "small-keys", "how many doors use up a small key, which fits other doors too")
	cmd.Flags().BoolVar(&f.classic, "classic", false, "make a classic level: ten rooms on a corridor, and letters")
	cmd.Flags().BoolVar(&f.safe, "safe", false, "make a level with no traps")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the script and its win as JSON")
	return cmd
}

// longWin is about the length past which a level is slow to make in one piece.
const longWin = 100

func (a *app) generate(r gen.Request, f *genFlags) error {
	a.guard.limitTime(f.config.Timeout)
	level, win, err := gen.Generate(a.guard.ctx, r)
	if errors.Is(err, gen.ErrImpossible) {
		a.report(err)
		return exit(exitNo)
	}
	if errors.Is(err, engine.ErrBudget) && r.Length > longWin && !r.Classic && !r.InChapters() {
		err = fmt.Errorf("%w; a win this long is quicker to make with --one-way or --small-keys", err)
	}
	if err != nil {
		return fmt.Errorf("could not make the level: %w", err)
	}
	script := generatedLevel(r, level) + generatedScenario(a.guard.ctx, r, level, win)
	if !f.json {
		a.printf("%s", script)
		return nil
	}
	a.printJSON(struct {
		Script   string   `json:"script"`
		Length   int      `json:"length"`
		Commands []string `json:"commands"`
	}{script, len(win), puzzle.Spell(level, win...)})
	return nil
}

// generatedLevel writes a level that has no more in it than the generator puts there.
func generatedLevel(r gen.Request, l *adventure.Level) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# Made by: latch gen --seed %d --rooms %d --length %d", r.Seed, r.Rooms, r.Length)
	if r.Classic {
		b.WriteString(" --classic")
	}
	if r.Safe {
		b.WriteString(" --safe")
	}
	if r.OneWay > 0 {
		fmt.Fprintf(&b, " --one-way %d", r.OneWay)
	}
	if r.SmallKeys > 0 {
		fmt.Fprintf(&b, " --small-keys %d", r.SmallKeys)
	}
	if r.Capacity != adventure.Unlimited {
		fmt.Fprintf(&b, " --capacity %d", r.Capacity)
	}
	if l.Capacity != adventure.Unlimited {
		fmt.Fprintf(&b, "\ncapacity %d", l.Capacity)
	}
	b.WriteString("\n")
	for item, n := range placed(l) {
		if n > 1 {
			fmt.Fprintf(&b, "stack %s\n", l.Items[item].Name)
		}
	}
	for _, room := range l.Rooms {
		if len(room.Items) > 0 {
			fmt.Fprintf(&b, "room %s: %s\n", room.Name, strings.Join(engine.Sorted(explain.Names(l, room.Items)...).List(), " "))
		} else if !r.Classic {
			fmt.Fprintf(&b, "room %s\n", room.Name)
		}
	}
	for _, door := range l.Doors {
		arrow := "->"
		if door.BothWays {
			arrow = "<->"
		}
		fmt.Fprintf(&b, "door %s %s %s", l.Rooms[door.From].Name, arrow, l.Rooms[door.To].Name)
		for _, check := range door.If {
			b.WriteString(" if " + l.Describe(check.Cond))
		}
		for _, key := range door.Toll {
			b.WriteString(" spends " + l.Items[key].Name)
		}
		b.WriteString("\n")
	}
	for _, recipe := range l.Recipes {
		fmt.Fprintf(&b, "recipe %s -> %s\n", l.Sum(recipe.Inputs), l.Sum(recipe.Outputs))
	}
	if !r.Classic {
		fmt.Fprintf(&b, "goal %s\n", l.Describe(l.Goal))
	}
	return b.String()
}

// recheckEffort is the most work that an expectation in a generated script may ask of the solver.
const recheckEffort = 300 * budget.Millisecond

// generatedScenario writes the win, with what has been proved as expectations.
// What was proved by chapters is only a comment if the solver cannot soon prove it of the whole.
func generatedScenario(ctx context.Context, r gen.Request, l *adventure.Level, win []*adventure.Command) string {
	length, safety := fmt.Sprint("expect shortest = ", len(win)), "expect safe"
	if r.InChapters() {
		x, b := solver.New(l.Start()), budget.New(ctx, budget.Limits{})
		if _, err := x.Shortest(b.Within(recheckEffort)); err != nil {
			length = fmt.Sprintf("# No win is shorter than these %d commands, as proved chapter by chapter.", len(win))
		}
		if r.Safe {
			if found, _ := x.Traps(b.Within(recheckEffort), solver.TrapOptions{Most: 1}); !found.Complete {
				safety = "# The level is safe, as proved chapter by chapter."
			}
		}
	}
	lines := []string{length}
	if r.Safe {
		lines = append(lines, safety)
	}
	return "\ncommands {\n  " + strings.Join(slices.Concat(lines, puzzle.Spell(l, win...), []string{"expect won"}), "\n  ") + "\n}\n"
}

// placed returns how many of each item lie in a level's rooms.
func placed(l *adventure.Level) []int {
	counts := make([]int, len(l.Items))
	for _, room := range l.Rooms {
		for _, item := range room.Items {
			counts[item]++
		}
	}
	return counts
}
