package analysis

import (
	"context"
	"slices"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

// Review returns what the solver finds: that the level cannot be won, or else the fatal step of each scenario that
// has not passed, and a few traps. It leaves out whatever is not proved before ctx ends.
func (s *Script) Review(ctx context.Context, playback *Playback) []Finding {
	advisor, err := NewAdvisor(s.Program, s.options)
	namesAnything := slices.ContainsFunc(s.Mentions, func(m interp.Mention) bool { return m.Span.Source == s.Source })
	if err != nil || !namesAnything {
		return nil
	}
	start := advisor.Start()
	if verdict, _ := advisor.Verdict(ctx, start); verdict == Unwinnable {
		return []Finding{warning(CodeUnwinnable, s.goal(), "The level is unwinnable", advisor.Why(ctx, start))}
	}
	var findings []Finding
	for _, w := range playback.Walkthroughs {
		if w.Passed {
			continue
		}
		diagnosis, _ := advisor.Diagnose(ctx, w) // with an error there is no fatal step
		if fatal := diagnosis.Fatal; fatal != nil && fatal.File == s.Source.Name {
			findings = append(findings, warning(CodeFatalStep, lineSpan(s.Source, fatal.Line), fatal.Command.String()+" is fatal", fatal.Why))
		}
	}
	survey, _ := advisor.Causes(ctx, start, TrapOptions{Most: mostTrapWarnings}) // with an error there are none
	for _, cause := range survey.Causes {
		// The warning is on the statement that allows the first fatal command, or else on the one that the reason points at.
		why, span := cause.Why(), source.Of(s.Program).Span(cause.Fatal[0].Operator.Origin)
		if span.Source == nil {
			span = why.Span
		}
		if span.Source != s.Source {
			span = s.goal()
		}
		findings = append(findings, warning(CodeTrap, span, "A player can get stuck. "+cause.Commands(start.Level()), why))
	}
	return findings
}

const mostTrapWarnings = 5

// warning makes a finding of a reason. Its message has the cause, and its notes have the clauses that are about a statement.
func warning(code string, span grammar.Span, what string, why *Reason) Finding {
	const mostNotes = 12
	f := Finding{Span: span, Severity: Warning, Code: code, Message: what + ": " + why.Text + "."}
	for r := range why.All() {
		if r.Span.Source != nil && len(f.Related) < mostNotes && (r != why || len(why.Because) == 0 || why.Cause != "") {
			f.Related = append(f.Related, grammar.Note{Span: r.Span, Message: r.Text})
		}
	}
	return f
}

// Mend returns findings with the repairs that it can prove before ctx ends. Each repair is of the whole level,
// and is a fix of each finding that says that the level is unwinnable or has a trap.
func (s *Script) Mend(ctx context.Context, findings []Finding) []Finding {
	isMendable := func(f Finding) bool { return f.Code == CodeUnwinnable || f.Code == CodeTrap }
	advisor, err := NewAdvisor(s.Program, s.options)
	if err != nil || !slices.ContainsFunc(findings, isMendable) {
		return findings
	}
	result, _ := advisor.Repairs(ctx, RepairOptions{}) // with an error there are none
	var fixes []game.Fix
	for _, r := range result.Repairs {
		fixes = append(fixes, r.Fix)
	}
	findings = slices.Clone(findings)
	for i, f := range findings {
		if isMendable(f) {
			findings[i].Fixes = fixes
		}
	}
	return findings
}

// goal returns the statement that says what the level is for, or else the script's first.
func (s *Script) goal() grammar.Span {
	file := s.Program.Syntax()
	for _, stmt := range file.Block {
		if _, ok := file.Node(stmt).(*grammar.GoalDecl); ok {
			return file.Span(stmt)
		}
	}
	return file.Span(file.Block[0])
}
