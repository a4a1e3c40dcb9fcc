// Package levels makes adventure levels for tests, and finds the truth about small ones by brute force.
package levels

import (
	"testing"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/interp"
)

// Any returns a small level: two times in three one that is built towards its goal, and else a random one.
// Half of each sort are plain, and the others draw on every form of the language.
func Any(seed uint64) string {
	isRich := seed/6%2 == 1
	if seed%3 == 0 {
		return random(seed/3, isRich)
	}
	return directed(seed, isRich)
}

// Start loads a level and returns its first state.
func Start(t testing.TB, text string) *adventure.State {
	t.Helper()
	program, err := interp.Load(&grammar.Source{Name: "test.latch", Text: text}, interp.Config{})
	if err != nil {
		t.Fatal(err, "\n", text)
	}
	state, err := program.State()
	if err != nil {
		t.Fatal(err, "\n", text)
	}
	return state.(*adventure.State)
}
