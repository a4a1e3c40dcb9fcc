package solver_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/testkit/levels"
)

func trapsOf(t *testing.T, text string, options solver.TrapOptions) solver.Safety {
	t.Helper()
	safety, err := solver.New(levels.Start(t, text)).Traps(budget.New(t.Context(), budget.Limits{}).Within(20_000*budget.Millisecond), options)
	if err != nil {
		t.Fatal(err)
	}
	return safety
}

func TestThreeCharactersHaveOneSoftLock(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("../../../examples/adventure/relay.latch")
	if err != nil {
		t.Fatal(err)
	}
	if got := trapsOf(t, string(text), solver.TrapOptions{Most: 5}); !got.Complete || len(got.Traps) != 1 || got.Traps[0].Last().String() != "go abbey-light" {
		t.Errorf("got %+v", got)
	}
	if got := trapsOf(t, strings.Replace(string(text), "observatory -> ", "observatory <-> ", 1), solver.TrapOptions{Most: 5}); !got.Safe() {
		t.Errorf("once mended, got %+v", got)
	}
}

// Only the diagrams can list these traps, as the container makes the others decline the level, and it is too large for the plain search.
func TestTheDiagramsJudgeASweepForShortestTraps(t *testing.T) {
	text := star(12) + "container chest at hall; room pit; door cave1 -> pit"
	got := trapsOf(t, text, solver.TrapOptions{Most: 5, Thorough: true})
	if !got.Complete || len(got.Traps) != 1 || len(got.Traps[0].Commands) != 3 || !got.Traps[0].Shortest {
		t.Errorf("got %+v", got)
	}
}

// No search can work out all of this level, since one count that has no bound is held against another.
func TestATrapBesideAWinIsFoundWithoutAllStates(t *testing.T) {
	text := `counter hope: 0; counter fear: 0; room hall: key; room cellar; room yard
		action pray gives hope; action fret gives fear; action jump sets fallen; lose fallen fair
		door hall -> cellar; door cellar -> yard if has key and count hope > count fear; goal at yard`
	if got := trapsOf(t, text, solver.TrapOptions{Most: 1}); len(got.Traps) != 1 || got.Traps[0].Last().String() != "go cellar" {
		t.Errorf("got %+v", got)
	}
}

// Too small a bag cannot take the key, and too large a one is given the curse.
func TestTheLeastCapacityMayLieFarBetweenTwoThatLose(t *testing.T) {
	text := `capacity 1; weight key: 100; weight curse: 200; room hall: key; room yard; room crypt: curse
		door hall -> yard; every go moves curse to inventory; lose has curse; goal at yard and has key`
	least, ok, err := solver.New(levels.Start(t, text)).LeastCapacity(budget.New(t.Context(), budget.Limits{}))
	if least != 100 || !ok || err != nil {
		t.Errorf("got %d, %t, %v", least, ok, err)
	}
}

func TestALeastCapacityBeyondThoseTriedIsUnknown(t *testing.T) {
	text := `capacity 1; weight key: 100; weight curse: 200; stack sand; weight sand: 300; room hall: key; room yard; room crypt: curse; action dig gives sand
		door hall -> yard; every go moves curse to inventory; lose has curse; goal at yard and has key and not has sand`
	least, ok, err := solver.New(levels.Start(t, text)).LeastCapacity(budget.New(t.Context(), budget.Limits{}))
	if ok || !errors.Is(err, budget.ErrEffort) {
		t.Errorf("got %d, %t, %v", least, ok, err)
	}
}
