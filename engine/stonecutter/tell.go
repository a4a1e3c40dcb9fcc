package stonecutter

import (
	"fmt"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/prose"
)

// Score says how the entry ranks: "period 2, size 35".
func (s *State) Score() string {
	return fmt.Sprintf("period %d, size %s", len(s.Cycle()), prose.Number(s.Size()))
}

// Verdict says in a sentence what has been shown of the entry so far.
func (s *State) Verdict() string {
	score := s.Score()
	switch {
	case s.isBroken():
		when, refusal := "at wish "+prose.Number(s.wishes+1), s.Last().Refusal
		if !s.refused {
			when = "at the end of lap " + prose.Number(s.Laps())
		}
		return strings.TrimSuffix(fmt.Sprintf("broken %s: %s: %s", when, refusal.Message, visible(refusal.summary)), ": ")
	case s.Proved() && s.back.born == 0:
		return "proved endless: the first program is back; " + score
	case s.Proved():
		return fmt.Sprintf("proved endless: the program that wish %s made is back; %s", prose.Number(s.back.born), score)
	case s.Laps() > 0:
		return fmt.Sprintf("held for %s, but not proved: no program has come back; %s", prose.Count(s.Laps(), "lap"), score)
	}
	return "unfinished: it has not yet gone a whole lap"
}

// Summary says in a line what the program printed, if it ran to its end.
func (a *Attempt) Summary() string {
	switch {
	case a.output != "":
		return a.language + " prints " + quote(a.output)
	case a.Refusal.Reason == BadSegments:
		return a.language + " prints nothing"
	case a.Refusal.Reason == Failed:
		return a.language + " fails"
	}
	return a.language + " is stopped"
}

// Summary says in a line what the pair is, and how often it matched.
func (s Stage) Summary() string {
	matches := prose.Number(s.Matches) + " matches"
	switch s.Matches {
	case 0:
		matches = "no match"
	case 1:
		matches = "1 match"
	}
	if s.Matches > 0 && s.Rows == nil {
		matches += ", no change"
	}
	return fmt.Sprintf("%s → %s  (%s)", quote(s.Pattern), quote(s.Replacement), matches)
}

// tell writes a wish for a transcript: the output, then each pair and the text after it.
func (a *Attempt) tell(number int, flavour Flavour) string {
	var b strings.Builder
	fmt.Fprintf(&b, "wish %s: %s", prose.Number(number), a.Summary())
	if a.length > 0 {
		fmt.Fprintf(&b, "  (%s of %d characters)", prose.Number(a.length), maxOutput)
	}
	for _, stage := range a.Stages {
		b.WriteString("\n  " + stage.Summary())
		writeRows(&b, stage.Rows)
		if hint := flavour.referenceHint(stage); hint != "" {
			b.WriteString("\n      hint: " + hint)
		}
	}
	if a.Refusal != nil {
		writeRows(&b, a.Refusal.Complaint)
	}
	return b.String()
}

// An account tells the wishes of one command: the first lap of them, and the last.
type account struct {
	step   *engine.Step
	period int
	began  int             // how many wishes came before the command
	count  int             // of its own
	last   []func() string // those after the first lap, up to a lap of them
}

func (a *account) add(wish func() string) {
	if a.count++; a.count <= a.period {
		a.step.Tell(wish)
	} else if a.step.Detail >= engine.Words {
		a.last = append(a.last[max(0, len(a.last)+1-a.period):], wish)
	}
}

// finish tells the last lap.
func (a *account) finish() {
	if left := a.count - 2*a.period; left > 0 {
		a.step.Tell(func() string { return "… " + prose.Count(left, "more wish") })
	}
	for _, wish := range a.last {
		a.step.Tell(wish)
	}
}

// recall stands for a wish that has been told before.
func (a *Attempt) recall(number, first int) string {
	return fmt.Sprintf("wish %s: %s does as in wish %s", prose.Number(number), a.language, prose.Number(first))
}

// writeRows writes each row, and under it carets at what changed.
func writeRows(b *strings.Builder, rows []Row) {
	const margin = "\n      "
	for _, row := range rows {
		b.WriteString(margin + row.Text)
		carets := ""
		for _, mark := range row.Marks {
			carets = prose.Pad(carets, mark.Start)
			carets += strings.Repeat("^", max(0, max(mark.End, mark.Start+1)-len(carets)))
		}
		if carets != "" {
			b.WriteString(margin + carets)
		}
	}
}
