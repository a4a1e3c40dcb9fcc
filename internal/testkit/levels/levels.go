// Package levels makes adventure levels for tests, and finds the truth about small ones by brute force.
package levels

import (
	"math/rand/v2"
	"os"
	"regexp"
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/interp"
)

// Any returns a small level: two times in three one that is built towards its goal, and else a random one.
// Half of each sort are plain, and the others draw on every form of the language. Two in five are then twisted,
// and one in eleven has rules that remove items.
// Every seventh is a [Reversible] one instead.
func Any(seed uint64) string {
	text := untwisted(seed)
	if seed%5 < 2 {
		text = twist(text, seed)
	}
	if text = payable(text); seed%11 == 4 {
		return withRemovals(text, seed)
	}
	return text
}

var ruleLine = regexp.MustCompile(`(?m)^(action|door|every go) .*`)

// withRemovals has some of a level's rules remove an item, which they may also give or put.
func withRemovals(text string, seed uint64) string {
	state, err := load(source(text))
	if err != nil || len(state.Level().Items) == 0 {
		return text
	}
	l, random := state.Level(), rand.New(rand.NewPCG(seed, 11))
	removal := func() string {
		item := l.Items[random.IntN(len(l.Items))]
		if item.Counter != nil || item.Counted {
			return ""
		}
		title, room := name.Quote(item.Name), name.Quote(l.Rooms[random.IntN(len(l.Rooms))].Name)
		return " removes " + title + []string{"", "", " gives " + title, " puts " + title + " in " + room}[random.IntN(4)]
	}
	changed := ruleLine.ReplaceAllStringFunc(text+"\naction banish once\n", func(line string) string {
		if random.IntN(4) > 0 && line != "action banish once" {
			return line
		}
		return line + removal() + []string{"", "", removal()}[random.IntN(3)]
	})
	if _, err := load(source(changed)); err != nil {
		return text
	}
	return changed
}

// Mixed returns a small level of one of the families: half are [Any], and the others [Crowded] or [Placed].
func Mixed(seed uint64) string {
	switch seed % 4 {
	case 1:
		return Crowded(seed / 4)
	case 3:
		return Placed(seed / 4)
	}
	return Any(seed / 2)
}

func untwisted(seed uint64) string {
	if seed%7 == 6 {
		return Reversible(seed)
	}
	isRich := seed/6%2 == 1
	if seed%3 == 0 {
		return random(seed/3, isRich)
	}
	return directed(seed, isRich)
}

// Start loads a level and returns its first state.
func Start(t testing.TB, text string) *adventure.State {
	t.Helper()
	state, err := load(source(text))
	if err != nil {
		t.Fatal(err, "\n", text)
	}
	return state
}

// Open is like [Start], for a level in a file.
func Open(t testing.TB, path string) *adventure.State {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	state, err := load(&grammar.Source{Name: path, Text: string(text)})
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func load(source *grammar.Source) (*adventure.State, error) {
	program, err := interp.Load(source, interp.Config{})
	if err != nil {
		return nil, err
	}
	state, err := program.State()
	if err != nil {
		return nil, err
	}
	return state.(*adventure.State), nil
}

func source(text string) *grammar.Source { return &grammar.Source{Name: "test.latch", Text: text} }

// AnyOrCast returns a [Cast] level for every third seed, and else [Any].
func AnyOrCast(seed uint64) string {
	if seed%3 == 2 {
		return Cast(seed)
	}
	return Any(seed)
}
