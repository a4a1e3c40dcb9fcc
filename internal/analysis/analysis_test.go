package analysis_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

// level has one trap: going down to the vault without the lamp.
const level = `room hall: key lamp
room vault
door hall -> vault if has key
goal at vault and has lamp
`

func open(text string) *analysis.Script {
	read := func(path string) (*grammar.Source, error) {
		if path != "part.latch" {
			return nil, os.ErrNotExist
		}
		return &grammar.Source{Name: path, Text: "room cellar\ndoor cellar -> valut\n"}, nil
	}
	return analysis.Open(&grammar.Source{Name: "a.latch", Text: text}, interp.Config{Read: read})
}

func advisorOf(t *testing.T, script *analysis.Script, options game.Options) *analysis.Advisor {
	t.Helper()
	advisor, err := analysis.NewAdvisor(script.Program, options)
	if err != nil {
		t.Fatal(err)
	}
	return advisor
}

func TestAFixMendsAMisspelling(t *testing.T) {
	const action = "action \"pull lever\" if at hall\n"
	for typed, meant := range map[string]string{"go valut": "go vault", "tkae key": "take key", "pull levr": "pull lever"} {
		script := open(level + action + typed)
		findings := script.Mistakes()
		if len(findings) != 1 || findings[0].Severity != analysis.Error || len(findings[0].Fixes) != 1 {
			t.Fatalf("%s has the findings %+v", typed, findings)
		}
		if got := game.Apply(script.Source, findings[0].Fixes[0].Edits); got != level+action+meant {
			t.Errorf("%s is fixed as %q", typed, got)
		}
	}
}

func TestAMistakeInAnIncludeIsShownOnTheWayThere(t *testing.T) {
	findings := open(level + `include "part.latch"`).Mistakes()
	if len(findings) != 1 {
		t.Fatalf("got %+v", findings)
	}
	f := findings[0]
	if f.Span.String() != "a.latch:5:1" || f.Code != game.CodeUnknownName || f.Related[0].Span.String() != "part.latch:2:16" {
		t.Errorf("got %+v", f)
	}
	if edited := f.Fixes[0].Edits[0].Span; edited != f.Related[0].Span {
		t.Errorf("the fix edits %v", edited)
	}
}

func TestFindingsOfPlayingAndSolving(t *testing.T) {
	for _, c := range []struct{ text, code, at string }{
		{"take key; expect has lamp", analysis.CodeFailure, "expect has lamp"},
		{"take key\n  go vault\ndrop key", analysis.CodeFatalStep, "go vault"},
		{"capacity 1", analysis.CodeUnwinnable, "goal at vault and has lamp"},
	} {
		script := open(level + c.text)
		playback := script.Play(t.Context())
		findings := slices.Concat(playback.Failures, script.Review(t.Context(), playback))
		findings = slices.DeleteFunc(findings, func(f analysis.Finding) bool { return f.Code == analysis.CodeTrap })
		if len(findings) != 1 || findings[0].Code != c.code || findings[0].Span.Text() != c.at {
			t.Errorf("%q has the findings %+v", c.text, findings)
		}
	}
}

func TestDiagnose(t *testing.T) {
	for _, c := range []struct {
		text   string
		ending analysis.Verdict
		fatal  int
	}{
		{"take key; take lamp; go vault", analysis.Won, 0},
		{"take key", analysis.Winnable, 0},
		{"go vault; take key; go vault; drop key", analysis.Unwinnable, 3}, // the refused command counts
		{"capacity 1\ntake key", analysis.Unwinnable, 0},
	} {
		script := open(level + c.text)
		diagnosis, err := advisorOf(t, script, game.Options{}).Diagnose(t.Context(), script.Play(t.Context()).Walkthroughs[0])
		fatal := diagnosis.Fatal
		if err != nil || diagnosis.Ending != c.ending || (fatal != nil) != (c.fatal > 0) {
			t.Fatalf("%q: %+v, %v", c.text, diagnosis, err)
		}
		if fatal != nil && (fatal.Number != c.fatal || fatal.Line != 5 || fatal.Why.Text == "" || !slices.Contains(fatal.OutOfReach, "lamp")) {
			t.Errorf("%q: %+v", c.text, fatal)
		}
	}
}

func TestHintsLeadToAWin(t *testing.T) {
	advisor := advisorOf(t, open(level), game.Options{})
	state := advisor.Start().Clone()
	for left := 3; left > 0; left-- {
		hint, err := advisor.Hint(t.Context(), state)
		if err != nil || hint.Bound != left || len(hint.Commands) != left {
			t.Fatalf("with %d commands to go: %+v, %v", left, hint, err)
		}
		state.Do(hint.Commands[0], &engine.Step{})
	}
	if verdict, _ := advisor.Verdict(t.Context(), state); verdict != analysis.Won {
		t.Errorf("at the end: %+v", verdict)
	}
}

func TestTraps(t *testing.T) {
	advisor := advisorOf(t, open(level), game.Options{})
	safety, err := advisor.Causes(t.Context(), advisor.Start(), analysis.TrapOptions{Most: 5})
	if err != nil || len(safety.Traps) != 1 || analysis.VerdictOfTraps(safety.Safety, err) != analysis.HasTraps {
		t.Fatalf("got %+v, %v", safety, err)
	}
	trap := safety.Traps[0]
	why, room := safety.Causes[0].Why(), advisor.Start().Level().Rooms[trap.Room].Name
	if !slices.Equal(advisor.Spell(trap.Commands...), []string{"take key", "go vault"}) || room != "hall" || why.Text == "" {
		t.Errorf("got %+v", trap)
	}
}

func TestOnlyTheAdventureHasASolver(t *testing.T) {
	if _, err := analysis.NewAdvisor(open("game pursuit").Program, game.Options{}); !errors.Is(err, analysis.ErrNoSolver) {
		t.Errorf("got %v", err)
	}
}

func TestQuestionsAtTheCursor(t *testing.T) {
	const text = level + "take lamp; go vault"
	script, inLamp := open(text), strings.LastIndex(text, "lamp")+2
	hover := script.Hover(inLamp, script.Play(t.Context()))
	if !strings.Contains(hover, "inventory +lamp") || !strings.HasSuffix(hover, "item lamp") {
		t.Errorf("the hover is %q", hover)
	}
	if references := script.References(inLamp); len(references) != 3 {
		t.Errorf("the references are %v", references)
	}
	if candidates := script.Complete(inLamp); len(candidates) != 1 || candidates[0].Text != "lamp" || candidates[0].Start != inLamp-2 {
		t.Errorf("the candidates are %+v", candidates)
	}
}
