package cli_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/internal/front/cli"
	"github.com/latch/latch/internal/testkit"
)

// A proof is a question about a level in ../shared/data, with its known answer.
type proof struct {
	question, level, verdict string
	// traps is the number of fatal commands.
	traps int
}

const everyTrap = "traps --most 1000"

var proofs = []proof{
	{everyTrap, "real/ports/kq5", "traps", 81},
	{everyTrap, "real/ports/kq5-mended", "safe", 0},
	{everyTrap, "real/ports/mansion", "traps", 1},
	{everyTrap, "real/ports/pirate-few-drops", "traps", 31},
	{everyTrap, "real/ports/tiny", "safe", 0},
	{"solve", "faults/unknown/amount", "winnable", 0},
	{"solve", "faults/unknown/even-gold", "unwinnable", 0},
	{"solve", "faults/unknown/raft-too-small", "unwinnable", 0},
	{"solve", "faults/unknown/timer-too-short", "unwinnable", 0},
	{everyTrap, "faults/unknown/discard", "safe", 0},
	{everyTrap, "faults/unknown/either-gift", "safe", 0},
	{everyTrap, "faults/unknown/endless-stones", "safe", 0},
	{everyTrap, "faults/unknown/keys-none-to-spare", "safe", 0},
	{everyTrap, "faults/unknown/lamp-and-bells", "safe", 0},
	{everyTrap, "faults/unknown/levers-only", "safe", 0},
}

func (p proof) name() string { return path.Base(p.level) }

func (p proof) args(t testing.TB) []string {
	return append(strings.Fields(p.question), "--json", testkit.Shared(t, p.level+".latch"))
}

// An answer is what solve and traps print under --json.
type answer struct {
	Verdict  string
	Complete bool
	Traps    []struct {
		Commands []string
		Room     string
	}
}

func (p proof) ask(t testing.TB) (got answer) {
	var out, errs bytes.Buffer
	cli.Main(p.args(t), strings.NewReader(""), &out, &errs)
	if err := json.Unmarshal(out.Bytes(), &got); err != nil || errs.Len() > 0 {
		t.Fatalf("%v\n%s", err, &errs)
	}
	return got
}

func TestWholeGamesAreDecided(t *testing.T) {
	for _, p := range proofs {
		t.Run(p.name(), func(t *testing.T) {
			got := p.ask(t)
			if got.Verdict != p.verdict || len(got.Traps) != p.traps || p.traps > 0 && !got.Complete {
				t.Errorf("got %s with %d traps, complete: %t", got.Verdict, len(got.Traps), got.Complete)
			}
		})
	}
}

// The list was made by another program.
func TestEveryFatalCommandOfAWholeGameIsListed(t *testing.T) {
	list, err := os.ReadFile(testkit.Shared(t, "real/ports/kq5-fatal.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(list), `"`, "")), "\n")
	var got []string
	for _, trap := range proofs[0].ask(t).Traps {
		got = append(got, strings.ReplaceAll(trap.Commands[len(trap.Commands)-1], `"`, "")+"\t"+trap.Room)
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("got\n%q\nwant\n%q", got, want)
	}
}
