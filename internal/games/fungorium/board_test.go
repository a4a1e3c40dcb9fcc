package fungorium_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/fungorium"
	"github.com/latch/latch/internal/games/fungorium/board"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/interp"
)

func drawBoard(t *rapid.T) string {
	return board.Script(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(board.MinPlayers, board.MaxPlayers).Draw(t, "players"))
}

func firstState(t *rapid.T, script string) *rules.State {
	program, err := interp.Load(&grammar.Source{Name: "board.latch", Text: script}, interp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	state, err := program.State()
	if err != nil {
		t.Fatal(err)
	}
	return state.(*rules.State)
}

// Turning a board by one sector must give each player what the one before it in that role had.
func TestEverySeatOfABoardStartsAlike(t *testing.T) {
	testkit.Check(t, testkit.Size(15, 60), func(t *rapid.T) {
		s := firstState(t, drawBoard(t))
		sectors := (len(s.Tectons()) - 1) / 8
		turned := func(id rules.TectonID) *rules.Tecton {
			if id == 0 { // the hub
				return s.Tectons()[0]
			}
			return s.Tectons()[1+(int(id)+7)%(8*sectors)]
		}
		growers := slices.IndexFunc(s.Players(), func(p *rules.Player) bool { return p.Role == rules.Keeper })
		next := func(id rules.PlayerID) *rules.Player { return s.Players()[(int(id)+1)%growers] }
		for _, from := range s.Tectons() {
			to := turned(from.ID)
			alike := from.Kind == to.Kind && slices.Equal(from.Spores, to.Spores) && len(from.Neighbours) >= 2 &&
				(from.Body == nil || to.Body != nil && to.Body.Owner == next(from.Body.Owner).ID)
			for _, id := range from.Neighbours {
				alike = alike && slices.Contains(to.Neighbours, turned(id).ID)
			}
			if !alike {
				t.Fatalf("%s and %s differ", from, to)
			}
		}
		for thread := range s.Threads() {
			if s.Thread(next(thread.Owner).Name, turned(thread.Gap[0]).Name, turned(thread.Gap[1]).Name) == nil {
				t.Fatalf("the thread %s has no twin", s.GapName(thread.Gap))
			}
		}
		nests := make([][]rules.TectonID, len(s.Players()))
		for insect := range s.Insects() {
			nests[insect.Keeper] = append(nests[insect.Keeper], insect.At)
		}
		for _, own := range nests[growers:] {
			if len(own) != sectors || !slices.Equal(own, nests[growers]) {
				t.Fatalf("the keepers start on %v", nests[growers:])
			}
		}
	})
}

func TestMapFits80Columns(t *testing.T) {
	g := fungorium.Game()
	testkit.Check(t, testkit.Size(4, 12), func(t *rapid.T) {
		long := strings.Repeat(rapid.SampledFrom([]string{"x", "菌"}).Draw(t, "letter"), rapid.IntRange(0, 50).Draw(t, "length"))
		s := firstState(t, strings.NewReplacer("Hub", "Hub"+long, "Morel", "Morel"+long).Replace(drawBoard(t)))
		for s.Current() != nil && s.Round() < 10 {
			move, _ := g.Seats.Suggest(s)
			s.Do(move, &engine.Step{})
		}
		text := g.View.Map(s)
		for line := range strings.SplitSeq(text, "\n") {
			if prose.Width(line) > 80 {
				t.Fatalf("a line is too wide:\n%s", text)
			}
		}
		for insect := range s.Insects() {
			if !strings.Contains(text, insect.Name+" (") {
				t.Fatalf("%s is missing:\n%s", insect, text)
			}
		}
	})
}
