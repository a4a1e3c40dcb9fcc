package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/engine/adventure/gen"
	"github.com/latch/latch/internal/games/adventure/explain"
	"github.com/latch/latch/internal/solver/puzzle"
)

type genFlags struct {
	playFlags
	seed, capacity decimal
	rooms, length  count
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

With --game fungorium it prints a board on which every seat starts alike.`,
		Example: `  latch gen --seed 7 --rooms 12 --length 30 --capacity 3 > level.latch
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
			r := gen.Request{Seed: uint64(f.seed), Rooms: int(f.rooms), Length: int(f.length), Capacity: adventure.Unlimited, Classic: f.classic, Safe: f.safe}
			if cmd.Flags().Changed("capacity") {
				r.Capacity = min(int(f.capacity), adventure.Unlimited)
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
	cmd.Flags().BoolVar(&f.classic, "classic", false, "make a classic level: ten rooms on a corridor, and letters")
	cmd.Flags().BoolVar(&f.safe, "safe", false, "make a level with no traps")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the script and its win as JSON")
	return cmd
}

func (a *app) generate(r gen.Request, f *genFlags) error {
	a.guard.limitTime(f.config.Timeout)
	level, win, err := gen.Generate(a.guard.ctx, r)
	if errors.Is(err, gen.ErrImpossible) {
		a.report(err)
		return exit(exitNo)
	} else if err != nil {
		return fmt.Errorf("could not make the level: %w", err)
	}
	script := generatedScript(r, level, win)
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

// generatedScript writes a level that has no more in it than the generator puts there.
func generatedScript(r gen.Request, l *adventure.Level, win []*adventure.Command) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# Made by: latch gen --seed %d --rooms %d --length %d", r.Seed, r.Rooms, r.Length)
	if r.Classic {
		b.WriteString(" --classic")
	}
	if r.Safe {
		b.WriteString(" --safe")
	}
	if r.Capacity != adventure.Unlimited {
		fmt.Fprintf(&b, " --capacity %d", r.Capacity)
	}
	if l.Capacity != adventure.Unlimited {
		fmt.Fprintf(&b, "\ncapacity %d", l.Capacity)
	}
	b.WriteString("\n")
	for _, room := range l.Rooms {
		if len(room.Items) > 0 {
			fmt.Fprintf(&b, "room %s: %s\n", room.Name, strings.Join(engine.Sorted(explain.Names(l, room.Items)...).List(), " "))
		} else if !r.Classic {
			fmt.Fprintf(&b, "room %s\n", room.Name)
		}
	}
	for _, door := range l.Doors {
		fmt.Fprintf(&b, "door %s <-> %s", l.Rooms[door.From].Name, l.Rooms[door.To].Name)
		for _, check := range door.If {
			b.WriteString(" if " + l.Describe(check.Cond))
		}
		b.WriteString("\n")
	}
	for _, recipe := range l.Recipes {
		fmt.Fprintf(&b, "recipe %s -> %s\n", l.Sum(recipe.Inputs), l.Sum(recipe.Outputs))
	}
	if !r.Classic {
		fmt.Fprintf(&b, "goal %s\n", l.Describe(l.Goal))
	}
	fmt.Fprintf(&b, "\ncommands {\n  expect shortest = %d\n", len(win))
	if r.Safe {
		b.WriteString("  expect safe\n")
	}
	return b.String() + "  " + strings.Join(puzzle.Spell(l, win...), "\n  ") + "\n  expect won\n}\n"
}
