package diff

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/report/outcome"
	"github.com/latch/latch/internal/report/render"
)

// Write describes a difference for people: the scores, the outcome, the first step that
// differs, the aligned runs and the final facts.
func (p *Pair) Write(w io.Writer, style render.Style) {
	t := text{w, style, p}
	switch {
	case p.A == nil:
		t.printf("Only B has this scenario: %s.\n", verdict(p.B))
		return
	case p.B == nil:
		t.printf("Only A has this scenario: %s.\n", verdict(p.A))
		return
	}
	t.scores()
	if p.Outcome {
		t.printf("Outcome: %s → %s\n", verdict(p.A), verdict(p.B))
	} else {
		t.printf("Outcome: %s in both\n", p.A.Outcome)
	}
	if len(p.Start) > 0 {
		t.printf("Facts at the start:\n%s", Table(p.Start))
	}
	first, parts := p.First()
	if parts {
		t.parting(first)
		t.printf("Steps (- only A, + only B, ~ another result):\n")
		t.stretches()
	}
	facts := slices.DeleteFunc(slices.Clone(p.Facts), func(f Fact) bool { return t.ticks(f.Name) })
	if len(facts) == 0 && !parts {
		facts = p.Facts
	}
	if facts = slices.DeleteFunc(slices.Clone(facts), func(f Fact) bool { return keyword(f.Name) == p.game.Score }); len(facts) > 0 {
		t.printf("Final facts:\n%s", Table(facts))
	}
}

// scores shows each player's, whether or not it differs.
func (t text) scores() {
	var names []string
	values := map[string]string{}
	for _, f := range slices.Concat(t.A.Facts, t.B.Facts) {
		if keyword(f.Name) == t.game.Score && values[name.Key(f.Name)] == "" {
			names, values[name.Key(f.Name)] = append(names, f.Name), f.Value.String()
		}
	}
	for _, f := range t.Facts {
		values[name.Key(f.Name)] = f.A.String() + " → " + f.B.String()
	}
	for i, fact := range names {
		names[i] = strings.TrimPrefix(fact, t.game.Score+" ") + " " + values[name.Key(fact)]
	}
	if len(names) > 0 {
		t.printf("Scores: %s\n", strings.Join(names, ", "))
	}
}

func (t text) ticks(fact string) bool { return slices.Contains(t.game.Counters, keyword(fact)) }

// withoutCounters leaves the counters out of what two sides did, unless they differ in nothing else.
func (t text) withoutCounters(a, b outcome.Act) (outcome.Act, outcome.Act) {
	strip := func(act outcome.Act) outcome.Act {
		act.Changes = slices.DeleteFunc(slices.Clone(act.Changes), func(c engine.Change) bool { return t.ticks(c.Fact) })
		return act
	}
	same := func(a, b engine.Change) bool { return a.String() == b.String() }
	if x, y := strip(a), strip(b); x.Command != y.Command || x.Reason != y.Reason || !slices.EqualFunc(x.Changes, y.Changes, same) {
		return x, y
	}
	return a, b
}

// parting shows the first step that differs, or the beat within it.
func (t text) parting(step int) {
	if t.Beat == nil {
		t.printf("The runs part at step %s:\n", prose.Number(step+1))
		t.printf("%s", prose.Table([][]string{t.firstRow("  A", t.A, t.B, step), t.firstRow("  B", t.B, t.A, step)}))
		return
	}
	within := ""
	if t.Beat.Noun != "" {
		within = ", in its " + prose.Ordinal(t.Beat.Number) + " " + t.Beat.Noun
	}
	t.printf("The runs part at step %s%s:\n", prose.Number(step+1), within)
	t.beat("A", t.A, step, t.Beat.A, t.Beat.B)
	t.beat("B", t.B, step, t.Beat.B, t.Beat.A)
}

func (t text) beat(side string, s *outcome.Scenario, step int, beat, other *outcome.Beat) {
	const mostEvents = 10
	at := s.Steps[step]
	said, events := "(it has ended)", []string(nil)
	if beat != nil {
		theirs := cmp.Or(other, &outcome.Beat{}).Changes
		said, events = contrast(t.withoutCounters(outcome.Act{Changes: beat.Changes}, outcome.Act{Changes: theirs})), beat.Events
	}
	t.printf("  %s  %s:%d  %s  %s\n", side, s.Files[at.File], at.Line, s.Acts[at.Act].Command, said)
	for _, event := range events[:min(len(events), mostEvents)] {
		headline, _, _ := strings.Cut(event, "\n")
		t.printf("       %s\n", headline)
	}
}

func verdict(s *outcome.Scenario) string {
	switch {
	case s.Passed:
		return s.Outcome + " (passed)"
	case s.Unknown:
		return s.Outcome + " (unknown)"
	}
	return s.Outcome + " (failed)"
}

// Table lists facts with both their values.
func Table(facts []Fact) string {
	const most = 200
	var rows [][]string
	show := func(v engine.Value) string { return strings.ReplaceAll(prose.Clip(v.String(), 120), "\n", "⏎") }
	for _, f := range facts[:min(len(facts), most)] {
		rows = append(rows, []string{"  " + f.Name, show(f.A) + " → " + show(f.B)})
	}
	if len(facts) > most {
		rows = append(rows, []string{"  …", prose.Number(len(facts)-most) + " more"})
	}
	return prose.Table(rows)
}

func (t text) firstRow(side string, s, other *outcome.Scenario, i int) []string {
	if i >= len(s.Steps) {
		return []string{side, "", "(it has ended)"}
	}
	step := s.Steps[i]
	act := s.Acts[step.Act]
	said := t.resultAlone(act)
	if i < len(other.Steps) {
		said = contrast(t.withoutCounters(act, other.Acts[other.Steps[i].Act]))
	}
	if act.Message != "" {
		said += ": " + act.Message
	}
	return []string{side, fmt.Sprintf("%s:%d", s.Files[step.File], step.Line), act.Command, said}
}

func result(act outcome.Act) string {
	if act.Reason != "" {
		return "refused (" + string(act.Reason) + ")"
	}
	return render.Style{}.Changes(act.Changes)
}

// resultAlone is like result, but without the counters.
func (t text) resultAlone(act outcome.Act) string {
	act, _ = t.withoutCounters(act, outcome.Act{})
	return result(act)
}

// contrast is like result, but of many changes it leaves out those that the other side's command made too.
func contrast(act, other outcome.Act) string {
	const few = 6
	if act.Command != other.Command || other.Reason != "" || len(act.Changes) <= few {
		return result(act)
	}
	theirs := map[string]bool{}
	for _, c := range other.Changes {
		theirs[c.String()] = true
	}
	own := slices.DeleteFunc(slices.Clone(act.Changes), func(c engine.Change) bool { return theirs[c.String()] })
	shared := prose.Count(len(act.Changes)-len(own), "change") + " in common"
	if len(own) == 0 {
		return shared
	}
	return render.Style{}.Changes(own) + " (" + shared + ")"
}

type text struct {
	w     io.Writer
	style render.Style
	*Pair
}

func (t text) printf(format string, args ...any) {
	io.WriteString(t.w, render.Printable(fmt.Sprintf(format, args...)))
}

func (t text) stretches() {
	const around, mostRows = 2, maxEdits
	left := mostRows
	for i, s := range t.Stretches {
		n := max(s.A1-s.A0, s.B1-s.B0)
		head, tail := min(n, left), 0
		switch {
		case s.Op == Block:
			t.printf("  ! %s of A from step %s, against %s of B: too different to align\n",
				prose.Count(s.A1-s.A0, "step"), prose.Number(s.A0+1), prose.Count(s.B1-s.B0, "step"))
			continue
		case s.Op == Same:
			head, tail = min(i, 1)*around, min(len(t.Stretches)-1-i, 1)*around
			if head+tail+1 >= n {
				head, tail = n, 0
			}
		default:
			left -= head
		}
		for k := range head {
			t.row(s, k)
		}
		if folded := n - head - tail; folded > 0 {
			fmt.Fprintln(t.w, t.style.Faint(fmt.Sprintf("    … %s %s", prose.Count(folded, "step"), s.Op)))
		}
		for k := n - tail; k < n; k++ {
			t.row(s, k)
		}
		if left == 0 && i < len(t.Stretches)-1 {
			t.printf("    … and more; --json has all of it\n")
			return
		}
	}
}

func (t text) row(s Stretch, k int) {
	var a, b string
	var act outcome.Act
	if s.Op != Removed {
		b, act = strconv.Itoa(s.B0+k+1), t.B.Acts[t.B.Steps[s.B0+k].Act]
	}
	said, actB := t.resultAlone(act), act
	if s.Op != Added {
		a, act = strconv.Itoa(s.A0+k+1), t.A.Acts[t.A.Steps[s.A0+k].Act]
	}
	sign, paint := " ", t.style.Faint
	switch {
	case s.Detour:
		sign, paint, said = "~", t.style.Warn, "the same changes in the end, but other facts on the way"
	case s.Op == Changed:
		act, actB = t.withoutCounters(act, actB)
		sign, paint, said = "~", t.style.Warn, contrast(act, actB)+"  →  "+contrast(actB, act)
	case s.Op == Removed:
		sign, paint, said = "-", t.style.Bad, t.resultAlone(act)
	case s.Op == Added:
		sign, paint = "+", t.style.Good
	}
	fmt.Fprintln(t.w, paint(render.Printable(fmt.Sprintf("  %s %4s %4s  %s  %s", sign, a, b, prose.Pad(act.Command, 22), said))))
}

// Caveat returns a line that says what was not compared, or "" if nothing was left out.
func Caveat(pairs ...*Pair) string {
	var gaps []string
	seen := map[string]bool{}
	for _, p := range pairs {
		for _, gap := range p.Gaps {
			if !seen[gap] {
				gaps, seen[gap] = append(gaps, gap), true
			}
		}
	}
	if len(gaps) == 0 {
		return ""
	}
	return render.Printable("Not compared, as the saved outcome has no record of it: " + prose.Clip(strings.Join(gaps, "; "), 1000) + ".\n")
}
