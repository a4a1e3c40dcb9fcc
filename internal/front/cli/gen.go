package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/pursuit/compare"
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
	chase          compare.Check
	out            string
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

With --game fungorium it prints a board on which every seat starts alike.
With --game pursuit it fills a folder with tests whose traces try every rule.`,
		Example: `  latch gen --seed 7 --rooms 12 --length 30 --capacity 3 > level.latch
  latch gen --rooms 300 --length 600 --one-way 30 --small-keys 40 --safe > world.latch
  latch gen --game fungorium --seed 7 --players 4 > board.latch
  latch gen --game pursuit --out tests`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.checkGame(cmd); err != nil {
				return usageError(cmd, err)
			}
			switch f.game {
			case "fungorium":
				a.generateBoard(&f)
				return nil
			case "pursuit":
				return a.generateTests(&f)
			}
			r := analysis.LevelRequest{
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

func (a *app) generate(r analysis.LevelRequest, f *genFlags) error {
	a.guard.limitTime(f.config.Timeout)
	script, win, err := analysis.Generate(a.guard.ctx, r)
	if errors.Is(err, analysis.ErrImpossible) {
		a.report(err)
		return exit(exitNo)
	}
	if err != nil {
		return fmt.Errorf("could not make the level: %w", err)
	}
	if !f.json {
		a.printf("%s", script)
		return nil
	}
	a.printJSON(struct {
		Script   string   `json:"script"`
		Length   int      `json:"length"`
		Commands []string `json:"commands"`
	}{script, len(win), win})
	return nil
}
