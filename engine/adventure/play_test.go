package adventure_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/interp"
)

// facts returns what the manual says that a state shows.
func (m *model) facts() map[string]engine.Value {
	facts := map[string]engine.Value{"at": engine.Word(m.at), "won": engine.Bool(m.won), "lost": engine.Bool(m.lost)}
	for place, items := range m.places {
		if slices.Contains(m.characters, place) || slices.Contains(m.containers, place) {
			place += " has"
		} else if place != bag {
			place = "room " + place
		}
		facts[place] = engine.Sorted(slices.Clone(items)...)
	}
	for _, who := range m.characters {
		facts["playing"], facts[who+" at"], facts[m.playing+" has"] = engine.Word(m.playing), engine.Word(m.roomOf(who)), facts[bag]
	}
	for flag, isSet := range m.flags {
		facts[flag] = engine.Bool(isSet)
	}
	for counter, n := range m.counters {
		facts["count "+counter] = engine.Number(n)
	}
	return facts
}

func TestEveryFormAgreesWithModel(t *testing.T) {
	const few = 600
	seen := map[string]bool{}
	played, size := 0, testkit.Size(few, 2000)
	for seed := range testkit.Seeds(few, size) {
		if playRandomLevel(t, seed, seen) {
			played++
		}
	}
	if size < few {
		return
	}
	if played < size*9/10 {
		t.Errorf("only %d of %d levels could be played", played, size)
	}
	for _, want := range []string{
		"take: ", "take: not-here", "take: guarded", "take: full", "drop: ", "drop: not-held", "drop: guarded",
		"combine: ", "combine: not-held", "combine: no-recipe", "combine: unmet", "combine: full",
		"go: ", "go: no-door", "go: locked", "go: full", "go: game-over", "dig: ", "dig: unmet", "dig: not-held", "dig: full",
		"every go: ", "every go: unmet", "every go: not-held", "every go: full", "every go: what there is",
		"switch: ", "switch: guarded", "give: ", "give: not-held", "give: not-here", "give: guarded", "give: full",
		"put: ", "put: not-held", "put: not-here", "put: locked", "put: full", "take: locked", "a take that means a container",
		"every turn", "every take", "every drop", "a move of what is nowhere", "a cut to a cap",
		"once", "a later rule", "a toll that was paid", "a gain past the max", "no corridor", "a win that stands", "a loss in the step of a win",
	} {
		if !seen[want] {
			t.Errorf("no level came to %q", want)
		}
	}
}

// playRandomLevel compares each step with the model's. It reports false for a level with an "every go" that can never pay.
func playRandomLevel(t *testing.T, seed uint64, seen map[string]bool) bool {
	a := newAuthor(seed, seen)
	states, refusals := []map[string]engine.Value{a.facts()}, []string{}
	for range 40 {
		verb, object := a.command()
		a.say("%s %s", verb, strings.Join(object, map[bool]string{true: " + ", false: " "}[verb == "combine"]))
		refusal := a.play(verb, object...)
		seen[verb+": "+refusal] = true
		states, refusals = append(states, a.facts()), append(refusals, refusal)
	}
	fail := func(format string, args ...any) {
		t.Fatalf("seed %d: %s\n%s", seed, fmt.Sprintf(format, args...), a.script.String())
	}
	program, err := interp.Load(&grammar.Source{Text: a.script.String()}, interp.Config{})
	if err != nil && strings.Contains(err.Error(), "can never pay") {
		return false
	} else if err != nil {
		fail("%v", err)
	}
	session, err := program.Start(t.Context(), "", interp.Options{Detail: engine.Words})
	if err != nil {
		fail("%v", err)
	}
	compareFacts := func(steps int) {
		got := map[string]engine.Value{}
		for _, fact := range session.State().Facts() {
			got[fact.Name] = fact.Value
		}
		if fmt.Sprint(got) != fmt.Sprint(states[steps]) {
			fail("after %d steps:\n got %v\nwant %v", steps, got, states[steps])
		}
	}
	compareFacts(0)
	for i, refusal := range refusals {
		step, err := session.Next(t.Context())
		if err != nil || string(step.Reason) != refusal || (refusal == "") != (step.Message == "") {
			fail("step %d is %+v, %v; want the refusal %q", i+1, step, err, refusal)
		}
		compareFacts(i + 1)
		var want engine.Step
		for _, fact := range slices.Sorted(maps.Keys(states[i])) {
			if !strings.HasPrefix(fact, states[i+1]["playing"].Word()+" ") { // those repeat at and inventory
				want.Compare(fact, states[i][fact], states[i+1][fact])
			}
		}
		got := slices.SortedFunc(slices.Values(step.Changes), func(a, b engine.Change) int { return strings.Compare(a.Fact, b.Fact) })
		if fmt.Sprint(got) != fmt.Sprint(want.Changes) {
			fail("step %d reports the changes %v, want %v", i+1, got, want.Changes)
		}
	}
	return true
}
