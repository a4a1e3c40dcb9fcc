package render

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/interp"
)

// Step writes one row of a transcript: a command with what it did, or an
// expectation with its result. The number is that of the session's latest command.
func (s Style) Step(w io.Writer, number int, step *interp.Step) {
	const column = 22
	var row strings.Builder
	lead := func(number, text string) {
		row.WriteString(s.Faint(strings.Repeat(" ", max(0, 4-len(number))) + number))
		row.WriteString("  " + prose.Pad(Printable(prose.Clip(text, 200)), column) + "  ")
	}
	switch {
	case step.Command == nil && step.Failure != nil:
		lead("", step.Text)
		fmt.Fprintf(&row, "%s %s", s.Bad("FAILED"), s.Faint("line "+strconv.Itoa(step.Line)))
	case step.Command == nil:
		lead("", step.Text)
		row.WriteString(s.Good("ok"))
	case step.Reason != "":
		lead(strconv.Itoa(number), step.Title())
		row.WriteString(s.Warn("refused ("+string(step.Reason)+"): ") + Printable(step.Message))
	default:
		lead(strconv.Itoa(number), step.Title())
		if len(step.Events) == 0 || step.Remarks && len(step.Changes) > 0 {
			row.WriteString(s.Changes(step.Changes))
		}
	}
	io.WriteString(w, strings.TrimRight(row.String(), " ")+"\n")
	for _, event := range step.Events {
		io.WriteString(w, Indent(Printable(event)+"\n", "        "))
	}
}

// Changes writes what a step changed, on one line.
func (s Style) Changes(changes []engine.Change) string {
	if len(changes) == 0 {
		return s.Faint("no change")
	}
	var parts []string
	for _, c := range changes[:min(len(changes), 40)] {
		text := strings.ReplaceAll(prose.Clip(c.String(), 200), "\n", "⏎")
		parts = append(parts, Printable(strings.TrimSuffix(text, " = true")))
	}
	if more := len(changes) - len(parts); more > 0 {
		parts = append(parts, prose.Number(more)+" more")
	}
	return strings.Join(parts, s.Faint(" · "))
}

// Verdict says how a session has ended: "won after 9 steps: passed".
func (s Style) Verdict(session *interp.Session) string {
	verdict := session.Verdict()
	colour := [...]func(string) string{interp.Passed: s.Good, interp.Unknown: s.Warn, interp.Failed: s.Bad}[verdict]
	text := fmt.Sprintf("%s after %s: %s", session.State().Outcome().Name, prose.Count(session.Steps(), "step"), colour(verdict.String()))
	if session.PassedIdly() {
		text += s.Warn(", but every command was refused")
	}
	return text
}

// Indent puts a margin before each line that is not empty.
func Indent(text, margin string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			b.WriteString(margin)
		}
		b.WriteString(line)
	}
	return b.String()
}
