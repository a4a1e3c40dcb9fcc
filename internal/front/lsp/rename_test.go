package lsp_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/internal/testkit/clitest"
)

const crossroads = `room hall: lamp; room vault; room yard
door hall <-> vault as north
door hall <-> yard as hatch
action "ring bell" if at hall sets rung
macro fetch { take lamp }
goal at vault and has lamp and rung
hatch
go hall
ring bell
fetch
go north
s
go n
expect won and steps = 7
`

func TestRenameRefusesToCaptureAWord(t *testing.T) {
	e := newEditor(t)
	e.edit(crossroads)
	yard, bell := e.at(0, 35), e.at(3, 9)
	e.want("textDocument/rename", yard+`, "newName": "north"`, "north would no longer mean the direction, at a.latch:11")
	e.want("textDocument/rename", yard+`, "newName": "N"`, "n would no longer mean the direction")
	e.want("textDocument/rename", bell+`, "newName": "take lamp"`, "lamp would no longer mean the item")
	e.want("textDocument/rename", bell+`, "newName": "fetch"`, "cannot be renamed")
	// A word that the script does not use is free.
	e.want("textDocument/rename", yard+`, "newName": "west"`, `"newText":"west"`)
}

// A played is what a run did, apart from its names.
type played struct {
	Scenarios []struct {
		Outcome string
		Passed  bool
		Steps   []struct{ Reason string }
	}
}

func play(script string) (p played) {
	json.Unmarshal([]byte(clitest.Run(script, "run", "--json", "-").Stdout), &p)
	return p
}

func TestARenamedScriptPlaysTheSame(t *testing.T) {
	words := []string{
		"fresh", "north", "n", "s", "south", "hatch", "hall", "lamp", "fetch", "ring", "ring bell", "go", "go hall", "take", "take lamp",
		"to hall", "won", "steps", "at", "not", "none", "expect", "room", "0", "9", "J", "PJ", "G9",
	}
	for _, script := range []string{
		crossroads,
		"room 0: J key\nmacro leave { G9 }\nPJ\ntake key\nleave\n",
		"room hall; room yard: key; room vault\nlock vault: has key\ngoal at vault\ngo vault\ngo yard\ntake key\ngo vault\n",
	} {
		e, want, accepted := newEditor(t), play(script), 0
		if len(want.Scenarios) == 0 || !want.Scenarios[0].Passed {
			t.Fatalf("this does not pass:\n%s%s", script, clitest.Run(script, "run", "-").Stderr)
		}
		e.edit(script)
		var symbols []struct{ Location struct{ Range span } }
		json.Unmarshal([]byte(e.want("textDocument/documentSymbol", e.document()+"}")), &symbols)
		for _, sym := range symbols {
			at := sym.Location.Range.Start
			for _, word := range words {
				answer := e.want("textDocument/rename", e.at(at.Line, at.Character)+fmt.Sprintf(`, "newName": %q`, word))
				if renamed, ok := applyEdits(script, answer); ok {
					accepted++
					if got := play(renamed); !reflect.DeepEqual(got, want) {
						t.Errorf("renamed to %s, this plays as %v, not %v:\n%s", word, got, want, renamed)
					}
				}
			}
		}
		if accepted < len(words) {
			t.Errorf("only %d renamings were accepted in:\n%s", accepted, script)
		}
	}
}

// applyEdits returns a script in ASCII after a renaming, unless that was refused.
func applyEdits(script, answer string) (renamed string, ok bool) {
	var result struct {
		Changes map[string][]struct {
			Range   span
			NewText string
		}
	}
	if json.Unmarshal([]byte(answer), &result) != nil {
		return "", false
	}
	lines := strings.Split(script, "\n")
	for _, edits := range result.Changes {
		for _, edit := range slices.Backward(edits) {
			line := &lines[edit.Range.Start.Line]
			*line = (*line)[:edit.Range.Start.Character] + edit.NewText + (*line)[edit.Range.End.Character:]
		}
	}
	return strings.Join(lines, "\n"), true
}
