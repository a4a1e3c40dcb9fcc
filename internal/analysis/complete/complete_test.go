package complete_test

import (
	"strings"
	"testing"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/analysis/complete"
	"github.com/latch/latch/interp"
)

func TestStatement(t *testing.T) {
	program, err := interp.Load(&grammar.Source{Text: `
		room hall: "brass key" bell
		room vault: gold
		goal at vault
		action "ring bell" sets rung
		door hall <-> vault as down
		define rich: has gold
		macro loot(x) { take $x }`}, interp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		line  string
		moves []string
		want  string
	}{
		{line: "r", want: "ring bell|repeat|room|recipe"},
		{line: "ring b", want: "ring bell"},
		{line: "go hall; lo", want: "loot|lock|lose"},
		{line: "go v", want: "vault"},
		{line: "go ", moves: []string{"go vault"}, want: "vault|down"},
		{line: "go no", want: "north|northeast|northwest"},
		{line: "dow", moves: []string{}, want: "down"},
		{line: "nort", moves: []string{}, want: ""},
		{line: "walk to ", moves: []string{}, want: "hall|vault"},
		{line: "expect ri", want: "rich"},
		{line: "expect 2 of rung, ", want: "rung|rich"},
		{line: "expect has 2 of gold, be", want: "bell"},
		{line: "expect at hall, ", want: "hall|vault"},
		{line: "expect can (at v", want: "vault"},
		{line: "door hall <-> vault as u", want: "up"},
		{line: "every go puts gold in ", want: "hall|vault"},
		{line: "action x sets rung tog", want: "toggles"},
		{line: "scenario late from ", want: "hall|vault"},
		{line: "take ", want: `"brass key"|bell|gold`},
		{line: "take ", moves: []string{`take "brass key"`, "go vault"}, want: "brass key"},
		{line: "Pick Up BRASS ", moves: []string{`take "brass key"`}, want: "brass key"},
		{line: `take "b`, moves: []string{`take "brass key"`}, want: `"brass key"`},
		{line: "take ", moves: []string{"go vault"}, want: ""},
		{line: "combine gold + ", moves: []string{"combine bell + gold"}, want: "bell"},
		{line: "expect at ", want: "hall|vault"},
		{line: "if not has g", want: "gold"},
		{line: "expect room vault has b", want: "bell"},
		{line: "expect won and ru", want: "rung"},
		{line: "expect reason = no-", want: "no-recipe|no-door|no-way"},
		{line: "door hall <-> ", want: "hall|vault"},
		{line: "door hall <-> vault ", want: "as|if|gives|sets|clears|toggles|puts|removes|moves|says|spends|costs"},
		{line: "door hall <-> vault spends g", want: "gold"},
		{line: "lock vault: has be", want: "bell"},
		{line: "room hall: g", want: "gold"},
		{line: "take bell # g", want: ""},
	} {
		v := complete.Of(program)
		v.Moves = c.moves
		if c.moves != nil {
			v.Directions = []string{"down"}
		}
		var got []string
		for _, candidate := range v.Statement(c.line) {
			got = append(got, candidate.Text)
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q completes to %q, want %s", c.line, got, c.want)
		}
	}
}

func TestHolders(t *testing.T) {
	program, err := interp.Load(&grammar.Source{Text: "room hall: key; character ann; character bob; container chest at hall; goal bob has key"}, interp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"give key ": "to", "give key to ": "ann|bob", "put key in c": "chest", "take key from ": "chest", "switch to b": "bob",
		"expect bob ": "at|has", "expect bob at ": "hall", "expect chest has ": "key", "expect playing ": "ann|bob", "expect near ": "key",
		"every t": "turn|take", "action x moves key to c": "chest",
	} {
		var got []string
		for _, candidate := range complete.Of(program).Statement(line) {
			got = append(got, candidate.Text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q completes to %q, want %s", line, got, want)
		}
	}
}
