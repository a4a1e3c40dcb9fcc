package interp_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/interp"
)

func debug(t fataler, text string) *interp.Debugger {
	d, err := load(t, text).Debug(context.Background(), "", 0)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func factsOf(d *interp.Debugger) string {
	session, _ := d.Session()
	return fmt.Sprint(session.Facts())
}

// The model of a debugger is the list of commands that it has shown, and a place in that list.
func TestDebuggerEqualsAFreshReplay(t *testing.T) {
	testkit.Check(t, testkit.Size(20, 100), func(t *rapid.T) {
		d := debug(t, level+statements(t, 0)+statements(t, 0))
		var played []string
		at, capacity := 0, "capacity 3"
		count := rapid.IntRange(1, 6)
		observer := &interp.Observer{Step: func(step *interp.Step) bool {
			if step.Command != nil {
				played, at = append(played[:at], step.Text), at+1
			}
			return rapid.IntRange(0, 9).Draw(t, "stop") == 9
		}}
		check := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"step": func(t *rapid.T) { check(d.Step(t.Context(), count.Draw(t, "n"), observer)) },
			"type": func(t *rapid.T) { check(d.Exec(t.Context(), statements(t, 1), observer, nil)) },
			"mistake": func(t *rapid.T) {
				if d.Exec(t.Context(), oneOf(t, "take A; go 11", "room 2: A", "capacity 1; tak"), observer, nil) == nil {
					t.Fatal("the mistake was accepted")
				}
			},
			"back": func(t *rapid.T) {
				n, err := d.Back(count.Draw(t, "n"))
				check(err)
				at -= n
			},
			"redo": func(t *rapid.T) {
				n, err := d.Redo(t.Context(), count.Draw(t, "n"), &interp.Observer{})
				check(err)
				at += n
			},
			"declare": func(t *rapid.T) {
				capacity = "capacity " + oneOf(t, "1", "2", "3")
				check(d.Exec(t.Context(), capacity, observer, func(a interp.Amendment) {
					if a.Step > 0 { // the script may have taken another branch
						played = played[:0]
						check(d.History(math.MaxInt, func(_ int, step *interp.Step) { played = append(played, step.Text) }))
						at = len(played)
					}
				}))
			},
			"": func(t *rapid.T) {
				want := finalFacts(t, strings.Replace(level, "capacity 3", capacity, 1)+strings.Join(played[:at], "\n"))
				saved, err := d.Script(".")
				check(err)
				if got := factsOf(d); got != want || finalFacts(t, saved) != want {
					t.Fatalf("got  %s\nwant %s\nsaved as\n%s", got, want, saved)
				}
			},
		})
	})
}

func TestBackAndRedoAcrossManyCopies(t *testing.T) {
	script := func(rounds int) string { return fmt.Sprintf("action mint gives coin\nrepeat %d { mint }", rounds) }
	d := debug(t, script(300_000))
	if err := d.Step(t.Context(), math.MaxInt, &interp.Observer{}); err != nil {
		t.Fatal(err)
	}
	coins, err := d.Probe("count coin")
	if err != nil {
		t.Fatal(err)
	}
	for _, to := range []int{299_999, 250_001, 7, 200_000, 1024, 0, 300_000} {
		if to < d.Steps() {
			_, err = d.Back(d.Steps() - to)
		} else {
			_, err = d.Redo(t.Context(), to-d.Steps(), &interp.Observer{})
		}
		if got, _ := coins.Read(t.Context()); err != nil || got.Number() != to || d.Steps() != to {
			t.Fatalf("at step %d there are %v coins, want %d: %v", d.Steps(), got, to, err)
		}
	}
}
