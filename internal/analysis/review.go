package analysis

import (
	"context"
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/interp"
)

// Review returns what the solver finds: that the level cannot be won, or else the fatal step of each
// scenario that has not passed. It leaves out whatever is not proved before ctx ends.
func (s *Script) Review(ctx context.Context, playback *Playback) []Finding {
	advisor, err := NewAdvisor(s.Program, s.options)
	namesAnything := slices.ContainsFunc(s.Mentions, func(m interp.Mention) bool { return m.Span.Source == s.Source })
	if err != nil || !namesAnything {
		return nil
	}
	if start := advisor.Start(); advisor.Verdict(ctx, start).Outlook == Unwinnable {
		message := "The level is unwinnable. " + NoWinLeft(advisor.Why(ctx, start))
		return []Finding{{Span: s.goal(), Severity: Warning, Code: CodeUnwinnable, Message: message}}
	}
	var findings []Finding
	for _, w := range playback.Walkthroughs {
		if w.Passed {
			continue
		}
		diagnosis, _ := advisor.Diagnose(ctx, w) // with an error there is no fatal step
		if fatal := diagnosis.Fatal; fatal != nil && fatal.File == s.Source.Name {
			message := fatal.Command.String() + " is fatal. " + NoWinLeft(fatal.Why)
			findings = append(findings, Finding{Span: lineSpan(s.Source, fatal.Line), Severity: Warning, Code: CodeFatalStep, Message: message})
		}
	}
	return findings
}

// NoWinLeft makes a sentence of the clauses that say why a level cannot be won.
func NoWinLeft(why []string) string { return "No win is left: " + strings.Join(why, "; ") + "." }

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
