package task_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
)

// TestSuccessorsAreTheEngines compares, in every state of random levels, what the task and the engine allow and what comes of it.
func TestSuccessorsAreTheEngines(t *testing.T) {
	var features task.Features
	states := 0
	for seed := range testkit.Seeds(600, 6000) {
		text := []func(uint64) string{levels.Mixed, levels.Cast}[seed%2](seed / 2)
		g := levels.ExploreUpTo(levels.Start(t, text), 600)
		if g == nil {
			continue
		}
		compiled := task.Compile(g.States[0])
		features, states = features|compiled.Features, states+len(g.States)
		for i, real := range g.States {
			s := task.StateOf(real)
			s.Flags.Remove(compiled.Won) // as it was when the engine judged it
			if compiled.IsWon(s) != real.Won() || compiled.IsLost(s) != real.Lost() || compiled.IsFairlyLost(s) != levels.IsFairlyLost(real) {
				t.Fatalf("seed %d: the ending differs in %v\n%s", seed, real.Facts(), text)
			}
			if real.Won() || real.Lost() {
				continue
			}
			want := map[string]string{}
			for _, e := range g.Edges[i] {
				next := task.StateOf(g.States[e.To])
				next.Flags.Remove(compiled.Won)
				want[levels.TrapKey(e.Command, 0)] = next.Key()
			}
			if got := successors(t, compiled, s); !maps.Equal(got, want) {
				t.Fatalf("seed %d: in %v the engine has\n%q\nand the task\n%q\n%s", seed, real.Facts(), want, got, text)
			}
		}
	}
	if all := task.AllFeatures; features != all || states < 5000 {
		t.Errorf("the levels have %d states, and the features %b of %b", states, features, all)
	}
}

// successors also checks that the three ways to ask whether an operator applies agree.
func successors(t *testing.T, compiled *task.Task, s *task.State) map[string]string {
	applicable, found := slices.Collect(compiled.Applicable(s)), map[string]string{}
	for _, o := range compiled.Operators {
		applies := slices.Contains(applicable, o)
		if compiled.Holds(s, o.Precondition(task.NoRoom)) != applies || compiled.Holds(s, o.Precondition(s.At)) != applies {
			t.Errorf("the precondition of %v is not %t", o.Command, applies)
		}
	}
	for _, o := range applicable {
		next := s.Clone()
		compiled.Apply(next, o)
		key := levels.TrapKey(o.Command, 0)
		if _, isTaken := found[key]; isTaken || compiled.OperatorFor(s, o.Command) != o {
			t.Errorf("%v has two operators that apply", o.Command)
		}
		found[key] = next.Key()
	}
	return found
}

func TestDescribeKeepsTheAuthorsNames(t *testing.T) {
	start := levels.Start(t, `room a: p q r
define lit: has p and f
action x sets f
goal not (lit or at a) and has 2 of p, q, r`)
	compiled := task.Compile(start)
	if got, want := compiled.Describe(compiled.Goal), "not lit and not at a and has 2 of p, q, r"; got != want {
		t.Errorf("the goal is %q, and should be %q", got, want)
	}
}

func TestTransformLeavesItsSourceAlone(t *testing.T) {
	compiled := task.Compile(levels.Start(t, "room a: p\naction x gives q\naction x sets f\ngoal f"))
	chosen := func(t *task.Task) int { return t.OperatorFor(t.Start, t.Level.Act("x")).Origin.Index }
	cramped := compiled.WithCapacity(0)
	if chosen(compiled) != 0 || chosen(cramped) != 1 {
		t.Errorf("x is action %d with room for its gift, and action %d without", chosen(compiled), chosen(cramped))
	}
	barred := compiled.Barring(func(o *task.Operator) bool { return o.Command.Verb == adventure.Act })
	if barred.OperatorFor(barred.Start, barred.Level.Act("x")) != nil || chosen(compiled) != 0 {
		t.Error("x should be barred in the new task, and only there")
	}
}
