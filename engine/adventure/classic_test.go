package adventure_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/adventure/classic"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/interp"
)

// A classicModel is the classic level's rules, written as plainly as they can be.
type classicModel struct {
	rooms    [10]string
	recipes  []string
	capacity int
	bag      string
	at       int
	won      bool
}

func move(item string, from, to *string) {
	*from, *to = strings.Replace(*from, item, "", 1), *to+item
}

// do plays a short form, and reports whether it was possible.
func (m *classicModel) do(command string) bool {
	switch x := command[1:2]; command[0] {
	case 'P':
		if !strings.Contains(m.rooms[m.at], x) || len(m.bag) >= m.capacity {
			return false
		}
		move(x, &m.rooms[m.at], &m.bag)
	case 'D':
		if !strings.Contains(m.bag, x) {
			return false
		}
		move(x, &m.bag, &m.rooms[m.at])
	case 'G':
		room := int(x[0] - '0')
		if !strings.ContainsRune(m.bag, rune('A'+room)) {
			return false
		}
		m.at, m.won = room, m.won || room == 9
	case 'C':
		y := command[2:]
		rest := strings.Replace(strings.Replace(m.bag, x, "", 1), y, "", 1)
		i := slices.IndexFunc(m.recipes, func(r string) bool { return r[:2] == x+y || r[:2] == y+x })
		if len(rest) != len(m.bag)-2 || i < 0 {
			return false
		}
		m.bag = rest + m.recipes[i][2:]
	}
	return true
}

func (m *classicModel) facts() []engine.Fact {
	list := func(items string) engine.Value { return engine.Sorted(strings.Split(items, "")...) }
	facts := []engine.Fact{{Name: "at", Value: engine.Word(strconv.Itoa(m.at))}, {Name: "inventory", Value: list(m.bag)}}
	for r, items := range m.rooms {
		facts = append(facts, engine.Fact{Name: "room " + strconv.Itoa(r), Value: list(items)})
	}
	return append(facts, engine.Fact{Name: "won", Value: engine.Bool(m.won)}, engine.Fact{Name: "lost", Value: engine.Bool(false)})
}

func TestClassicAgreesWithModel(t *testing.T) {
	const letters = "ABCDJX"
	testkit.Check(t, testkit.Size(200, 1000), func(t *rapid.T) {
		m := classicModel{capacity: rapid.IntRange(0, 5).Draw(t, "capacity")}
		for _, item := range letters {
			m.rooms[rapid.SampledFrom([]int{0, 0, 0, 1, 2, 9}).Draw(t, "room")] += string(item)
		}
		m.recipes = rapid.SliceOfN(rapid.StringMatching("["+letters+"]{3}"), 0, 12).Draw(t, "recipes")
		commands := rapid.SliceOfN(rapid.StringMatching("[PPD]["+letters+"Q]|C["+letters+"]{2}|G[012359]"), 10, 80).Draw(t, "commands")
		script, err := classic.Script(slices.Concat(m.rooms[:], []string{strconv.Itoa(len(m.recipes))}, m.recipes, []string{strconv.Itoa(m.capacity)}, commands))
		if err != nil {
			t.Fatal(err)
		}
		program, err := interp.Load(&grammar.Source{Text: script}, interp.Config{})
		if err != nil {
			t.Fatal(err)
		}
		session, err := program.Start(t.Context(), "", interp.Options{Detail: engine.Words})
		if err != nil {
			t.Fatal(err)
		}
		for _, command := range commands {
			before, possible := m.facts(), m.do(command)
			step, err := session.Next(t.Context())
			if err != nil || possible != (step.Reason == "") || possible != (step.Message == "") {
				t.Fatalf("%s: possible is %t, but the step is %+v, %v", command, possible, step, err)
			}
			if got, want := fmt.Sprint(session.State().Facts()), fmt.Sprint(m.facts()); got != want {
				t.Fatalf("after %s:\n got %s\nwant %s", command, got, want)
			}
			var want engine.Step // a refusal leaves the model as it was, so this has no changes
			for i, fact := range m.facts() {
				want.Compare(fact.Name, before[i].Value, fact.Value)
			}
			if fmt.Sprint(step.Changes) != fmt.Sprint(want.Changes) {
				t.Fatalf("%s reports the changes %v, want %v", command, step.Changes, want.Changes)
			}
		}
	})
}
