package web

import (
	"context"
	"errors"

	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/interp"
)

// ResultOf returns how a session stands, given the error that stopped it, if one did. It leaves Verdict to the caller.
func ResultOf(session *interp.Session, stopped error) Result {
	outcome := session.State().Outcome()
	result := Result{Outcome: outcome.Name, IsSuccess: outcome.Success}
	if stopped != nil {
		result.Note = "The run stopped early: " + Message(stopped) + "."
	}
	return result
}

// VerdictOf judges a scenario that has ended.
func VerdictOf(session *interp.Session) ScenarioVerdict {
	return ScenarioVerdict(session.Verdict().String())
}

// Message returns the text of an error without its position, which would name the author's folders.
func Message(err error) string {
	if stopped, ok := errors.AsType[*interp.RunError](err); ok {
		return stopped.At.Message
	}
	return err.Error()
}

// A Trail is the commands of a run, with the row of each.
type Trail struct {
	walkthrough *analysis.Walkthrough
	rows        []int
}

// NewTrail returns an empty trail that starts where a session stands.
func NewTrail(session *interp.Session) *Trail { return &Trail{walkthrough: analysis.Begin(session)} }

// Add notes the step of a row.
func (t *Trail) Add(row int, step *interp.Step) {
	if step.Command != nil {
		t.walkthrough.Add(step)
		t.rows = append(t.rows, row)
	}
}

// Diagnose says where and why the last win went. It returns nil if one is left.
func (t *Trail) Diagnose(ctx context.Context, advisor analysis.Diagnoser) *Diagnosis {
	diagnosis, err := advisor.Diagnose(ctx, t.walkthrough)
	switch fatal := diagnosis.Fatal; {
	case err != nil:
		return &Diagnosis{IsUnknown: true, Headline: "It is unknown whether a step here was fatal: " + Message(err) + "."}
	case fatal != nil:
		d := &Diagnosis{Row: t.rows[fatal.Number-1], Headline: "No win is left after " + fatal.Command.String() + ".", Reasons: fatal.Why.Indented()}
		if len(fatal.OutOfReach) > 0 {
			d.Reasons = append(d.Reasons, "Out of reach from here on: "+prose.And(prose.Few(fatal.OutOfReach, 12)))
		}
		return d
	case diagnosis.Ending == analysis.Unwinnable:
		return &Diagnosis{Headline: "No win was left at the start.", Reasons: advisor.Why(ctx, t.walkthrough.Start).Indented()}
	}
	return nil
}
