package fungorium_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/latch/latch/engine"
	. "github.com/latch/latch/engine/fungorium"
)

// maxThings is the limit on tectons, threads and insects, each.
const maxThings = 100_000

func must(t testing.TB, errs ...error) {
	if err := errors.Join(errs...); err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func nth(n int) string { return fmt.Sprint("T", n) }

// row sets up tectons in a row, with a body on the first, and threads between the first few.
func row(t testing.TB, tectons, threads int, adjust func(*Rules)) *Setup {
	rules := DefaultRules()
	rules.Rounds, rules.Points, rules.SplitEvery = MaxNumber, MaxNumber, 0
	if adjust != nil {
		adjust(&rules)
	}
	setup, err := NewSetup(rules)
	must(t, err, setup.Grower("F", Fungus{}), setup.Keeper("K"), setup.Tecton(nth(0), Open), setup.Body("F", nth(0), 0, 9))
	for n := 1; n < tectons; n++ {
		must(t, setup.Tecton(nth(n), Open), setup.Link(nth(n-1), nth(n)))
		if n <= threads {
			must(t, setup.Thread("F", nth(n-1), nth(n)))
		}
	}
	return setup
}

func start(t testing.TB, setup *Setup) *State {
	s, err := setup.Start()
	must(t, err)
	return s
}

func TestTectonsAndThreadsHaveLimits(t *testing.T) {
	setup := row(t, maxThings, maxThings, nil)
	must(t, setup.Link("T0", "T2"), setup.Link("T0", "T3"), setup.Link("T0", "T4"))
	s := start(t, setup)
	must(t, s.Do(Grow{"T0", "T2"}, &engine.Step{}))
	for what, cmd := range map[string]engine.Command{"100,000 tectons": Split{"T0"}, "100,000 threads": Grow{"T0", "T3"}} {
		if err := s.Clone().Do(cmd, &engine.Step{}); !errors.Is(err, engine.ErrBudget) || !strings.Contains(err.Error(), what) {
			t.Errorf("%s: got %v, want the limit of %s", cmd, err, what)
		}
	}
	must(t, setup.Thread("F", "T0", "T2"))
	if setup.Tecton("X", Open) == nil || setup.Thread("F", "T0", "T3") == nil {
		t.Error("a set-up went past a limit")
	}
}

func TestGrowingFarFromTheBodyIsNoMoreWork(t *testing.T) {
	s, work := start(t, row(t, 2000, 1998, nil)), 0
	step := &engine.Step{Spend: func(n int) error { work += n; return nil }}
	must(t, s.Do(Grow{nth(1998), nth(1999)}, step))
	if step.Reason != "" || work > 0 {
		t.Errorf("reason %q after %d units of work", step.Reason, work)
	}
}

// BenchmarkRound ends one round, on a map with a thread on every gap and an
// insect on every tenth tecton. In a busy round the insects eat, and a tecton
// splits, so that what is fed must be worked out for the whole network.
func BenchmarkRound(b *testing.B) {
	for _, mood := range []string{"quiet", "busy"} {
		for _, size := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(mood, "/", size), func(b *testing.B) {
				busy := mood == "busy"
				setup := row(b, size, size, func(r *Rules) {
					if busy {
						r.SplitEvery = 1
					}
				})
				setup.Rolls(uint64(size / 2))
				for n := 0; n < size; n += 10 {
					must(b, setup.Insect(fmt.Sprint("i", n), "K", nth(n), Plain))
					if busy {
						must(b, setup.Spores(nth(n), Spore(n/10%6)))
					}
				}
				s, step := start(b, setup), &engine.Step{Detail: engine.Changes}
				for b.Loop() {
					step.Reset()
					if busy || s.Current() == nil {
						b.StopTimer()
						s = start(b, setup)
						b.StartTimer()
					}
					must(b, s.Do(Wait{1}, step))
				}
			})
		}
	}
}
