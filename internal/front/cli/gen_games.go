package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/games/fungorium/board"
	"github.com/latch/latch/internal/games/pursuit/assignment"
)

// generatedGames are the games for which gen can make a level, the default first.
var generatedGames = []string{"adventure", "fungorium", "pursuit"}

// gameOfFlag has the flags that are not the adventure's alone. "" stands for every game.
var gameOfFlag = map[string]string{
	"game": "", "seed": "", "json": "", "timeout": "", "max-memory": "",
	"players": "fungorium", "out": "pursuit", "stop": "pursuit", "reading": "pursuit",
}

func (f *genFlags) registerGame(cmd *cobra.Command) {
	f.players = board.DefaultPlayers
	cmd.Flags().StringVar(&f.game, "game", generatedGames[0], "the `GAME` to make a level of: "+prose.Or(generatedGames))
	cmd.RegisterFlagCompletionFunc("game", cobra.FixedCompletions(generatedGames, cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().Var(&f.players, "players",
		fmt.Sprintf("how many play on a fungorium board, from %d to %d", board.MinPlayers, board.MaxPlayers))
	cmd.Flags().StringVar(&f.out, "out", "", "the new `FOLDER` for the pursuit's tests")
	registerReadings(cmd, &f.chase)
}

// checkGame reports a game that gen does not know, and flags that belong to another one.
func (f *genFlags) checkGame(cmd *cobra.Command) (err error) {
	switch f.game = strings.ToLower(f.game); {
	case !slices.Contains(generatedGames, f.game):
		return errors.New("--game must be " + prose.Or(generatedGames))
	case f.game == "fungorium" && (f.players < board.MinPlayers || f.players > board.MaxPlayers):
		return fmt.Errorf("--players must be from %d to %d", board.MinPlayers, board.MaxPlayers)
	case f.game == "pursuit" && f.out == "":
		return errors.New("--game pursuit makes several files, so name a new folder for them, as in --out tests")
	}
	takes := map[string]string{
		"fungorium": "a fungorium board takes --seed and --players",
		"pursuit":   "the pursuit's tests take --out, --seed, --stop and --reading",
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch game, listed := gameOfFlag[flag.Name]; {
		case !listed && f.game != "adventure":
			err = fmt.Errorf("--%s is for the adventure; %s", flag.Name, takes[f.game])
		case game != "" && game != f.game:
			err = fmt.Errorf("--%s needs --game %s", flag.Name, game)
		}
	})
	return err
}

// generateTests fills a new folder with configurations for the pursuit, and says what they try.
func (a *app) generateTests(f *genFlags) error {
	if entries, _ := os.ReadDir(f.out); len(entries) > 0 {
		return fmt.Errorf("%s has files in it already; name a new folder", f.out)
	}
	a.guard.limitTime(f.config.Timeout)
	f.chase.Format = assignment.Trace
	configs, err := f.chase.Generate(a.guard.ctx, uint64(f.seed))
	if err != nil {
		return fmt.Errorf("could not make the tests: %w", err)
	}
	if err := os.MkdirAll(f.out, 0o777); err != nil {
		return err
	}
	for i, config := range configs {
		if err := safefile.WriteString(a.guard.ctx, safefile.Join(f.out, fmt.Sprintf("input%d.txt", i+1)), config.File()); err != nil {
			return err
		}
	}
	return a.pursuitFolder(&pursuitFlags{check: f.chase, json: f.json}, f.out)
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
