package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/fungorium/board"
)

// generatedGames are the games for which gen can make a level, the default first.
var generatedGames = []string{"adventure", "fungorium"}

func (f *genFlags) registerGame(cmd *cobra.Command) {
	f.players = board.DefaultPlayers
	cmd.Flags().StringVar(&f.game, "game", generatedGames[0], "the `GAME` to make a level of: "+prose.Or(generatedGames))
	cmd.RegisterFlagCompletionFunc("game", cobra.FixedCompletions(generatedGames, cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().Var(&f.players, "players",
		fmt.Sprintf("how many play on a fungorium board, from %d to %d", board.MinPlayers, board.MaxPlayers))
}

func (f *genFlags) isFungorium() bool { return strings.EqualFold(f.game, "fungorium") }

// checkGame reports a game that gen does not know, and flags that belong to the other one.
func (f *genFlags) checkGame(cmd *cobra.Command) (err error) {
	switch {
	case !slices.Contains(generatedGames, strings.ToLower(f.game)):
		return errors.New("--game must be " + prose.Or(generatedGames))
	case !f.isFungorium() && cmd.Flags().Changed("players"):
		return errors.New("--players needs --game fungorium")
	case !f.isFungorium():
		return nil
	case f.players < board.MinPlayers || f.players > board.MaxPlayers:
		return fmt.Errorf("--players must be from %d to %d", board.MinPlayers, board.MaxPlayers)
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"game", "seed", "players", "json", "timeout", "max-memory"}, flag.Name) {
			err = fmt.Errorf("--%s is for the adventure; a fungorium board takes --seed and --players", flag.Name)
		}
	})
	return err
}

func (a *app) generateBoard(f *genFlags) {
	script := board.Script(uint64(f.seed), int(f.players))
	if !f.json {
		a.printf("%s", script)
		return
	}
	a.printJSON(struct {
		Script string `json:"script"`
	}{script})
}
