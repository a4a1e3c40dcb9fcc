package compare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/pursuit/assignment"
)

// Report tells the finding in full. The name is that of their output.
func (f *Finding) Report(name string) string {
	if f.Layout == nil {
		return f.Logic.report(name)
	}
	slip := f.Layout.headline(name) + "\n" + f.Layout.bothLines()
	if f.Logic == nil {
		return slip + "\nApart from its layout, their output is the same.\n"
	}
	return slip + "\nApart from its layout, their output first differs here:\n" + f.Logic.report(name)
}

func (d *Difference) report(name string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s", d.headline(name), d.bothLines())
	if d.lookalike != "" {
		return b.String()
	}
	if d.field.part != empty {
		writeList(&b, "What happens in this turn", d.events())
	}
	var mistakes, disputes, rules []string
	best := d.bestReadings()
	for _, e := range best {
		if e.flag == "" {
			mistakes = append(mistakes, fmt.Sprintf("%s. Played that way, %s.", capitalize(e.text), e.matches()))
		} else {
			disputes = append(disputes, fmt.Sprintf("%s. With %s, %s.", capitalize(e.text), e.flag, e.matches()))
		}
	}
	for _, r := range d.rulesToCheck(best) {
		rules = append(rules, capitalize(r.name)+": "+r.text)
	}
	writeList(&b, "The likely mistake", mistakes)
	writeList(&b, "The rules to check", rules)
	writeList(&b, "Disputed rules", disputes)
	if d.turns > 1 {
		fmt.Fprintf(&b, "\nTo stop before this turn in the REPL: break round = %d and turn = %d\n", d.before.Round(), int(d.before.Due()))
	}
	return b.String()
}

// hasTurn reports whether our line comes after a turn. A chase can be over before the first.
func (d *Difference) hasTurn() bool { return d.turns > 0 }

// headline says in one line where the outputs differ, and in what.
func (d *Difference) headline(name string) string {
	place := fmt.Sprintf("%s:%d: ", name, d.line)
	if d.lookalike != "" {
		return place + "this is another kind of output; compare it with " + d.lookalike
	}
	if d.hasTurn() {
		place += fmt.Sprintf("round %d, turn %d (%s): ", d.before.Round(), int(d.before.Due()), d.before.Due().Title())
	} else if d.before != nil {
		place += "before the first turn: "
	}
	switch f := d.field; f.part {
	case endsEarly:
		if d.format == assignment.Plain {
			return place + "the chase stops here, but theirs has no Step line"
		}
		return place + "their chase has stopped, but this turn is still to be played"
	case endsLate:
		if d.format == assignment.Plain {
			return place + "no turn stops the chase, but theirs has a Step line"
		}
		return place + "the chase stops here, but theirs goes on"
	case empty:
		return name + ": their output is empty"
	case cutShort:
		return place + "their output breaks off"
	case extraLines:
		return place + "their output has lines after its end"
	case layout:
		return place + "the line is not written as it should be"
	case result:
		return place + "the result differs"
	default:
		return fmt.Sprintf("%s%s should be %s, but is %s", place, f.name(), showValue(f.ours), showValue(f.theirs))
	}
}

func showValue(text string) string {
	if text == "" {
		return "empty"
	}
	return prose.Clip(visible(prose.Clip(text, 200)), 200)
}

// bothLines shows our line above theirs, and points at the first character that differs.
func (d *Difference) bothLines() string {
	const width, context = 160, 40 // characters of a line; of a longer one, those shown before the difference
	ours, theirs := d.ours, d.theirs
	if strings.HasPrefix(ours, "\t") && strings.HasPrefix(theirs, "\t") {
		ours, theirs = ours[1:], theirs[1:]
	}
	same := 0 // our lines are ASCII, so this counts characters too
	for same < min(len(ours), len(theirs)) && ours[same] == theirs[same] {
		same++
	}
	if skip := same - context; same > width-context {
		ours, theirs, same = "…"+ours[skip:], "…"+theirs[skip:], len("…")+context
	}
	show := func(line string, ended bool) string {
		switch {
		case ended:
			return "(the end of the output)"
		case line == "":
			return "(an empty line)"
		}
		return visible(prose.Clip(line, width))
	}
	text := fmt.Sprintf("  latch:  %s\n  theirs: %s\n", show(ours, d.oursEnded), show(theirs, d.theirsEnded))
	if ours != "" && theirs != "" {
		text += strings.Repeat(" ", len("  theirs: ")+prose.Width(visible(ours[:same]))) + "^\n"
	}
	return text
}

// visible writes a tab, and anything else that a terminal would hide or obey, as an escape such as \t.
func visible(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// events tells what happens in the turn, in the words of latch run.
func (d *Difference) events() []string {
	const most = 12
	if d.before == nil {
		return nil
	}
	if !d.hasTurn() {
		return []string{"No turn is played: " + d.before.Ending() + "."}
	}
	var events []string
	if who := d.field.who; d.field.part == hp || d.field.part == exp || d.field.part == bag {
		events = append(events, fmt.Sprintf("%s starts it with HP %d, EXP %d and %s.",
			who.Title(), d.before.HP(who), d.before.EXP(who), describeBag(d.before.Bag(who))))
	}
	step := engine.Step{Detail: engine.Words}
	clone(d.before).Do(pursuit.Turn(1), &step) // a turn fails only on a budget, and the step has none
	for _, event := range step.Events[:min(len(step.Events), most)] {
		event = strings.TrimPrefix(event, fmt.Sprintf("round %d: ", d.before.Round()))
		if !strings.HasPrefix(event, "robot") { // a robot's name stays as it is typed
			event = capitalize(event)
		}
		events = append(events, event+".")
	}
	if more := len(step.Events) - most; more > 0 {
		events = append(events, "… and "+prose.Count(more, "more event")+".")
	}
	return events
}

func describeBag(items []string) string {
	if len(items) == 0 {
		return "an empty bag"
	}
	return "the bag " + strings.Join(items, ", ")
}

// bestReadings returns the readings that match the most of their output.
func (d *Difference) bestReadings() []explanation {
	return slices.DeleteFunc(slices.Clone(d.better), func(e explanation) bool { return e.until < d.better[0].until })
}

func (e explanation) matches() string {
	if e.until == wholly {
		return "their whole output matches"
	}
	return fmt.Sprintf("their output matches until line %d", e.until)
}

// rulesToCheck returns the rules that some readings get wrong and, unless those explain everything, all that decide the line.
func (d *Difference) rulesToCheck(best []explanation) (rules []rule) {
	add := func(r rule) {
		if !slices.Contains(rules, r) {
			rules = append(rules, r)
		}
	}
	for _, e := range best {
		if e.flag == "" {
			add(e.rule)
		}
	}
	if len(best) == 0 || best[0].until != wholly || d.field.part == empty {
		for _, r := range d.rules() {
			add(r)
		}
	}
	return rules
}

// writeList writes a title and its sentences, wrapped to 80 columns, unless there are none.
func writeList(b *strings.Builder, title string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(b, "\n%s:\n", title)
	}
	for _, item := range items {
		fmt.Fprintf(b, "  %s\n", strings.Join(prose.Wrap(strings.Fields(item), 76), "\n    "))
	}
}

// capitalize is for texts that start with an ASCII letter.
func capitalize(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
