package adventure_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/interp"
)

// awkwardNames are keywords, parts of each other, and whole commands.
var awkwardNames = []string{
	"key", "brass", "brass key", "key ring", "to", "to key", "room", "room key", "up", "up key", "with", "on", "and", "3", "3 key",
	"north", "n", "in", "go north", "go key", "take key", "drop 3", "combine key", "combine 3 key", "walk to key", "walk", "once", "of",
	"start key", "stack key", "goal key", "capacity 3", "lose north", "every go says key", "room brass", "expect won", "if", "else",
	"for", "get key", "goto key", "use key", "commands", "lock", "it's", "PY", "combine brass + key", `take "brass key"`,
}

// awkwardLevel returns a level that may have mistakes, such as an action that is named like a verb.
func awkwardLevel(random *rand.Rand) string {
	pick := func(n int) (names []string) {
		for _, i := range random.Perm(len(awkwardNames))[:n] {
			names = append(names, name.String(awkwardNames[i]))
		}
		return names
	}
	rooms, items, directions := pick(3), pick(6), pick(2)
	var text strings.Builder
	fmt.Fprintf(&text, "room %s: %s\nroom %s\nroom %s\n", rooms[0], strings.Join(items, ", "), rooms[1], rooms[2])
	fmt.Fprintf(&text, "stack %s\nrecipe 3 %[1]s -> %s\n", items[0], items[1])
	fmt.Fprintf(&text, "recipe %s + %s -> %s\nrecipe %[3]s -> %[1]s\n", items[0], items[1], items[2])
	fmt.Fprintf(&text, "door %s <-> %s as %s\ndoor %[1]s -> %[2]s as %[4]s\n", rooms[0], rooms[1], directions[0], directions[1])
	for _, action := range pick(8) {
		fmt.Fprintf(&text, "action %s\n", action)
	}
	return text.String() + "goal false\n"
}

func everyCommand(l *adventure.Level) (commands []*adventure.Command) {
	for item := range adventure.Item(len(l.Items)) {
		commands = append(commands, l.Take(item), l.Drop(item))
	}
	for room := range adventure.Room(len(l.Rooms)) {
		commands = append(commands, l.Go(room))
	}
	for _, rule := range l.Rules {
		commands = append(commands, rule.Command)
	}
	return commands
}

func TestPrintedCommandsReadBack(t *testing.T) {
	random, checked := rand.New(rand.NewPCG(1, 2)), 0
	for range 300 {
		text := awkwardLevel(random)
		program, err := interp.Load(&grammar.Source{Text: text}, interp.Config{})
		if err != nil {
			continue
		}
		start, _ := program.State()
		l := start.(*adventure.State).Level()
		commands := everyCommand(l)
		spelt := source.Spell(l, commands...)
		text += "scenario all {\n" + strings.Join(spelt, "\n") + "\n}\n"
		program, err = interp.Load(&grammar.Source{Text: text}, interp.Config{})
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		session, _ := program.Start(t.Context(), "all", interp.Options{})
		for i, want := range commands {
			step, err := session.Next(t.Context())
			if err != nil || step == nil {
				t.Fatalf("%s is not played: %v\n%s", spelt[i], err, text)
			}
			got := step.Command.(*adventure.Command)
			if got.Verb != want.Verb || got.String() != want.String() || !slices.Equal(got.Items, want.Items) || got.Direction != want.Direction {
				t.Fatalf("%s reads back as %+v, want %+v\n%s", spelt[i], got, want, text)
			}
		}
		checked++
	}
	if checked < 100 {
		t.Errorf("only %d levels were valid", checked)
	}
}
