package cli_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/clitest"
	"github.com/latch/latch/internal/testkit/levels"
)

func TestPrintedScenariosPassWhenPasted(t *testing.T) {
	path, pasted := filepath.Join(t.TempDir(), "level.latch"), 0
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for seed := testkit.First(); seed < testkit.First()+uint64(testkit.Size(40, 120)); seed++ {
		text := levels.Any(seed)
		if seed%2 == 0 {
			text = levels.Perilous(seed)
		}
		g, random := levels.ExploreUpTo(levels.Start(t, text), 200), rand.New(rand.NewPCG(seed, 3))
		if g == nil || len(g.Edges[0]) == 0 {
			continue
		}
		rooms := g.States[0].Level().Rooms
		goal := "--goal=at " + name.Quote(rooms[random.IntN(len(rooms))].Name)
		text += "\nscenario opening { " + g.Edges[0][0].Command.String() + "; expect true }\n"
		for _, command := range [][]string{{"solve"}, {"traps"}, {"traps", "--missable"}} {
			for _, flags := range [][]string{{}, {goal}, {"--scenario=opening"}, {goal, "--scenario=opening"}} {
				write(text)
				printed := clitest.Run("", slices.Concat(command, flags, []string{path})...).Stdout
				if !strings.Contains(printed, "\nscenario ") {
					continue
				}
				write(text + printed)
				if pasted++; clitest.Run("", "run", path).Code != 0 {
					t.Fatalf("seed %d: what %v %v prints fails:\n%s%s", seed, command, flags, text, printed)
				}
			}
		}
	}
	if pasted < 40 {
		t.Errorf("only %d answers had a scenario", pasted)
	}
}
