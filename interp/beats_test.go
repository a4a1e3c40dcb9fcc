package interp_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/interp"
)

const chase = `game pursuit
row "S....#......"
row ".##..#..##.."
row "......C....."
row "W........#.."
sherlock rule RL
watson rule URDL
set movers 5
set rounds 12
`

// moments returns the facts at the start of a script, and after each of its beats.
func moments(t *rapid.T, text string) []string {
	session, err := load(t, text).Start(t.Context(), "", interp.Options{})
	for all := []string{fmt.Sprint(session.Facts())}; err == nil; {
		var step *interp.Step
		if step, err = session.NextBeat(t.Context()); step == nil && err == nil {
			return all
		} else if step != nil && step.Command != nil {
			all = append(all, fmt.Sprint(session.Facts()))
		}
	}
	t.Fatal(err)
	return nil
}

// However a debugger is moved, it is at one of the moments of the plain run, and steps is the same there.
func TestEveryMoveIsByBeats(t *testing.T) {
	const script = chase + "round 3\nexpect steps = 1\nsteer watson R\nrepeat 2 { turn 4 }\nexpect steps = 4\nplay\nexpect steps = 5\n"
	testkit.Check(t, testkit.Size(10, 40), func(t *rapid.T) {
		d, want := debug(t, script), moments(t, script)
		at, far := 0, 0
		count := rapid.IntRange(1, 9)
		watcher := &interp.Observer{Step: func(step *interp.Step) bool {
			if step.Failure != nil {
				t.Fatal(step.Failure)
			}
			return false
		}}
		check := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		played := func(beats int) {
			if at < len(want)-1 {
				at = min(at+beats, len(want)-1)
				far = at
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"step": func(t *rapid.T) {
				n := count.Draw(t, "n")
				check(d.Step(t.Context(), n, watcher))
				played(n)
			},
			"break": func(t *rapid.T) {
				n := count.Draw(t, "n")
				there := func() bool { return factsOf(d) == want[min(at+n, len(want)-1)] }
				stop := &interp.Observer{Beat: there, Step: func(s *interp.Step) bool { return watcher.Step(s) || there() }}
				check(d.Step(t.Context(), math.MaxInt, stop))
				played(n)
			},
			"back": func(t *rapid.T) {
				n := count.Draw(t, "n")
				_, err := d.Back(n)
				check(err)
				at = max(0, at-n)
			},
			"redo": func(t *rapid.T) {
				n := count.Draw(t, "n")
				_, err := d.Redo(t.Context(), n, nil)
				check(err)
				at = min(far, at+n)
			},
			"reset and undo": func(t *rapid.T) {
				check(d.Reset())
				_, err := d.UndoReset()
				check(err)
			},
			"declare": func(t *rapid.T) {
				check(d.Exec(t.Context(), "set rounds 12", nil, func(a interp.Amendment) {
					if a.Step > 0 {
						t.Fatalf("step %d goes differently", a.Step)
					}
				}))
				far = at
			},
			"": func(t *rapid.T) {
				if got := factsOf(d); got != want[at] {
					t.Fatalf("after %d beats:\ngot  %s\nwant %s", at, got, want[at])
				}
				if saved, err := d.Script("."); err != nil || finalFacts(t, saved) != want[at] {
					t.Fatalf("after %d beats it is saved as\n%s\n%v", at, saved, err)
				}
			},
		})
	})
}

func TestACommandInBetweenMakesTheRestAStep(t *testing.T) {
	d := debug(t, chase+"round 3")
	var history []string
	for _, err := range []error{
		d.Step(t.Context(), 2, nil),
		d.Exec(t.Context(), "expect steps = 1", nil, nil),
		d.Step(t.Context(), 2, nil),
		d.Exec(t.Context(), "steer watson R", nil, nil),
		d.Step(t.Context(), math.MaxInt, nil),
		d.History(9, func(n int, step *interp.Step) { history = append(history, fmt.Sprint(n, " ", step.Text)) }),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if want := []string{"1 turn 4", "2 steer watson R", "3 round 2"}; !slices.Equal(history, want) {
		t.Errorf("got %q, want %q", history, want)
	}
}

func TestPausingCostsNothing(t *testing.T) {
	const turns = 6
	session, err := load(t, chase+"round 2").Start(t.Context(), "", interp.Options{MaxSteps: 1 + turns})
	beats := -1
	for step := new(interp.Step); step != nil && err == nil; beats++ {
		step, err = session.NextBeat(t.Context())
	}
	if err != nil || beats != turns {
		t.Errorf("%d beats, %v", beats, err)
	}
}

func TestBackWithinALongCommand(t *testing.T) {
	d := debug(t, "game pursuit\nrow \"S#W#C\"\nset movers 3\nset rounds 100000")
	round, err := d.Probe("round")
	if err != nil || d.Step(t.Context(), math.MaxInt, nil) != nil {
		t.Fatal("the chase does not play")
	}
	for _, c := range []struct{ back, round int }{{1, 99_999}, {3, 99_998}, {150_000, 49_998}} {
		d.Back(c.back)
		if got, _ := round.Read(t.Context()); got.Number() != c.round || d.Steps() != 1 {
			t.Errorf("round %v at step %d, want round %d", got, d.Steps(), c.round)
		}
	}
}

func TestObserversAndCallbacksMayBeNil(t *testing.T) {
	d := debug(t, "room 0: A B\ntake A")
	errStep := d.Step(t.Context(), 1, nil)
	errExec := d.Exec(t.Context(), "capacity 5; take B", nil, nil)
	d.Back(1)
	_, errRedo := d.Redo(t.Context(), 1, nil)
	if err := errors.Join(errStep, errExec, errRedo, d.History(2, nil)); err != nil || d.Steps() != 2 {
		t.Errorf("%d steps, %v", d.Steps(), err)
	}
}
