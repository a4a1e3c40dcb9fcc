package stonecutter

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/testkit"
)

// A machine is an entry whose programs are numbers. It says which number
// follows each in each language; one that has no successor is refused.
type machine struct {
	period int
	next   map[source]string
	runs   map[source]int
}

func (m *machine) start() *State {
	entry := Entry{Program: "0", limits: timeLimits{Rewrite: 1 << 40}}
	m.runs = map[source]int{}
	var runners []runner
	for i := range m.period {
		entry.Cycle = append(entry.Cycle, Language{Name: fmt.Sprint("l", i)})
		runners = append(runners, func(_ context.Context, program string) (string, *Refusal, error) {
			m.runs[source{program, i}]++
			if next, ok := m.next[source{program, i}]; ok {
				return ".+;" + next + "\n", nil, nil
			}
			return "", refuse(Failed, "no"), nil
		})
	}
	return entry.start(runners)
}

// counter returns a machine that counts up to n, and then goes back to 0.
func counter(n int) *machine {
	m := &machine{period: 2, next: map[source]string{}}
	for i := range n {
		m.next[source{strconv.Itoa(i), i % 2}] = strconv.Itoa((i + 1) % n)
	}
	return m
}

func TestAgreesWithAModel(t *testing.T) {
	testkit.Check(t, 500, func(t *rapid.T) {
		m := &machine{period: rapid.IntRange(2, 3).Draw(t, "period"), next: map[source]string{}}
		for i := range 6 * m.period {
			if next := rapid.IntRange(0, 30).Draw(t, "next"); next < 30 {
				m.next[source{strconv.Itoa(i % 6), i / 6}] = strconv.Itoa(next % 6)
			}
		}
		history, broken := []source{{"0", 0}}, false
		proved := func() bool { return slices.Index(history, history[len(history)-1]) < len(history)-1 }
		endsBadly := func() bool {
			_, runs := m.next[history[len(history)-1]]
			return len(history) > 1 && (len(history)-1)%m.period == 0 && !runs
		}
		wish := func() {
			now := history[len(history)-1]
			next, ok := m.next[now]
			broken = !ok || next == now.text
			if !broken {
				history = append(history, source{next, len(history) % m.period})
			}
		}

		s := m.start()
		for range rapid.IntRange(1, 5).Draw(t, "commands") {
			n := rapid.IntRange(1, 4).Draw(t, "n")
			var cmd engine.Command = Wish(n)
			if rapid.Bool().Draw(t, "verify") {
				for cmd = Verify(n); !broken && (endsBadly() || !proved() && (len(history)-1)/m.period < n); {
					wish()
				}
			} else {
				for range n {
					wish()
				}
			}
			before, step := s.Clone().(*State), engine.Step{Detail: engine.Words}
			facts := before.Facts()
			if err := s.Do(cmd, &step); err != nil {
				t.Fatal(err)
			}
			if s.version.source != history[len(history)-1] || s.Wishes() != len(history)-1 || s.Proved() != proved() ||
				(step.Reason != "") != broken || (s.Outcome().Name == "broken") != (broken || endsBadly()) {
				t.Fatalf("after %v: %v, %v; the model has %v, broken %v", cmd, s.Facts(), s.Outcome(), history, broken)
			}
			var changes engine.Step
			for i, fact := range s.Facts() {
				if fact.Name != "wishes" {
					changes.Compare(fact.Name, facts[i].Value, fact.Value)
				}
			}
			if !reflect.DeepEqual(step.Changes, changes.Changes) || !reflect.DeepEqual(before.Facts(), facts) {
				t.Fatalf("%v reports the changes %v, want %v; or it changed a clone", cmd, step.Changes, changes.Changes)
			}

			// The same command, a beat at a time, ends in the same state; and so do the commands that it says it did.
			replayed := before.Clone().(*State)
			for cmd != nil {
				beat := engine.Step{Pause: func() bool { return true }}
				wishes := before.Wishes()
				if err := before.Do(cmd, &beat); err != nil || before.Wishes() > wishes+1 {
					t.Fatalf("%v did not pause: %v", cmd, err)
				}
				if beat.Rest != nil {
					cmd = beat.Done
				}
				replayed.Do(cmd, &engine.Step{})
				cmd = beat.Rest
			}
			if *before != *s || *replayed != *s {
				t.Fatalf("in beats %v, replayed %v, at once %v", before.Facts(), replayed.Facts(), s.Facts())
			}
		}
		for g, runs := range m.runs {
			if runs != 1 {
				t.Fatalf("%v was run %d times", g, runs)
			}
		}
	})
}

func TestClonesShareWhatWasRun(t *testing.T) {
	m := counter(40)
	first := m.start()
	var wg sync.WaitGroup
	for range 8 {
		s := first.Clone()
		wg.Go(func() {
			if err := s.Do(Verify(100), &engine.Step{Detail: engine.Words}); err != nil || s.Outcome().Name != "proved" {
				t.Errorf("%v, %v", s.Outcome(), err)
			}
		})
	}
	wg.Wait()
	for g := range m.next {
		if m.runs[g] != 1 {
			t.Errorf("%v was run %d times", g, m.runs[g])
		}
	}
}

func TestTheSameTextInAnotherLanguageProvesNothing(t *testing.T) {
	s := (&machine{period: 3, next: map[source]string{{"0", 0}: "1", {"1", 1}: "0"}}).start()
	s.Do(Wish(2), &engine.Step{})
	if s.Program() != "0" || s.Proved() || s.Outcome().Name != "unfinished" {
		t.Errorf("%v, %v", s.Facts(), s.Outcome())
	}
}

func TestALateRepeatIsAProof(t *testing.T) {
	s := (&machine{period: 2, next: map[source]string{{"0", 0}: "1", {"1", 1}: "2", {"2", 0}: "1"}}).start()
	step := engine.Step{Detail: engine.Words}
	s.Do(Wish(6), &step)
	want := []string{"… 2 more wishes", "wish 6: l1 does as in wish 2", "proved endless: the program that wish 1 made is back; period 2, size 1"}
	if got := slices.Delete(step.Events[2:], 1, 2); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABudgetEndsARunAtTheSamePlaceEachTime(t *testing.T) {
	first := counter(40).start()
	for range 2 {
		s, left := first.Clone().(*State), 5500
		err := s.Do(Verify(100), &engine.Step{Spend: func(work int) error {
			left -= work
			if left < 0 {
				return engine.ErrBudget
			}
			return nil
		}})
		if !errors.Is(err, engine.ErrBudget) || s.Wishes() != 5 {
			t.Errorf("%d wishes, %v", s.Wishes(), err)
		}
	}
}

func TestChomp(t *testing.T) {
	for output, want := range map[string]string{"a": "a", "a\n": "a", "a\r\n": "a", "a\n\n": "a\n", "a\r": "a\r", " a \n": " a "} {
		if got := chomp(output); got != want {
			t.Errorf("%q gives %q, want %q", output, got, want)
		}
	}
}

func TestStartChecksTheEntry(t *testing.T) {
	for want, entry := range map[string]Entry{
		"at least two languages (rule 6)": {Cycle: builtins("perl")},
		"both of the family c":            {Cycle: builtins("c", "perl", "cpp")},
		"limit of 1 MiB":                  {Program: strings.Repeat("a", maxProgram+1), Cycle: builtins("perl", "sh")},
		"must start with an interpreter":  {Cycle: []Language{{Name: "a", Family: "a"}, {Name: "b", Family: "b"}}},
	} {
		if _, err := entry.Start(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOneInterpreterIsOneLanguage(t *testing.T) {
	for commands, same := range map[[2]string]bool{
		{"python3 {}", "/usr/bin/python3.11 -u {}"}:       true,
		{"perl {}", "/usr/bin/env LC_ALL=C perl -w {} x"}: true,
		{"node {}", "nodejs {}"}:                          true,
		{"sh {}", "bash {}"}:                              true,
		{"go run {}", "go {}"}:                            true,
		{"myvm {}", "env myvm {}"}:                        true,
		{"python3 {}", "python3 /opt/bf.py {}"}:           false,
		{"python3 {}", "python3 -m hy {}"}:                false,
		{"myvm --lang=a {}", "myvm --lang=b {}"}:          false,
		{"a/run {}", "b/run {}"}:                          false,
		{"perl {}", "ruby {}"}:                            false,
	} {
		cycle := []Language{
			{Name: "a", Family: "a", Command: strings.Fields(commands[0])},
			{Name: "b", Family: "b", Command: strings.Fields(commands[1])},
		}
		if faults := CheckCycle(cycle); (faults != nil) != same {
			t.Errorf("%q gives %v", commands, faults)
		}
	}
}

func builtins(names ...string) (cycle []Language) {
	all := Builtins()
	for _, name := range names {
		cycle = append(cycle, all[slices.IndexFunc(all, func(l Language) bool { return l.Name == name })])
	}
	return cycle
}
