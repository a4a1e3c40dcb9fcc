package compare

import (
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/games/pursuit/assignment"
)

// A field is the part of a line that differs, and its two values.
type field struct {
	part         part
	who          pursuit.Who // whose it is, for the parts from position to movingRule
	key          string      // of a setting
	ours, theirs string
}

// A part is a kind of thing that can differ.
type part string

// The parts that are values in a line. Their texts are their names in a report, and in the layouts below.
const (
	position   part = "position"
	hp         part = "HP"
	exp        part = "EXP"
	bag        part = "bag"
	kind       part = "type"
	distance   part = "dist"
	index      part = "index"
	movingRule part = "moving rule"
	round      part = "round number"
	turn       part = "turn number"
	count      part = "count of movers"
	capacity   part = "capacity"
	result     part = "result"
	setting    part = "setting"
)

// The differences that are not in one value.
const (
	layout     part = "layout"      // the line is written another way, or is another line altogether
	endsEarly  part = "early end"   // their chase stops, and ours goes on
	endsLate   part = "late end"    // our chase stops, and theirs goes on
	empty      part = "empty"       // their output has nothing in it
	cutShort   part = "cut short"   // their output breaks off where no chase can stop
	extraLines part = "extra lines" // their output has more after its proper end
)

// name returns "Sherlock's HP" or "the round number".
func (f field) name() string {
	switch f.part {
	case position, hp, exp, bag, kind, distance, index, movingRule:
		return f.who.Title() + "'s " + string(f.part)
	case setting:
		return f.key
	}
	return "the " + string(f.part)
}

// excess returns by how much their number is more than ours, or 0 if either is no number.
func (f field) excess() int {
	ours, ourErr := strconv.Atoi(f.ours)
	theirs, theirErr := strconv.Atoi(f.theirs)
	if ourErr != nil || theirErr != nil {
		return 0
	}
	return theirs - ours
}

func (f field) offByOne() bool { return f.excess() == 1 || f.excess() == -1 }

// A form is how one mover's line, or another line, is laid out. Each part stands in braces.
type form struct {
	layout string
	who    pursuit.Who
}

var (
	criminalForm = form{"Criminal[index={index};pos={position}]", pursuit.Criminal}
	sherlockForm = form{"Sherlock[index={index};pos={position};moving_rule={moving rule}]", pursuit.Sherlock}
	watsonForm   = form{"Watson[index={index};pos={position};moving_rule={moving rule}]", pursuit.Watson}

	// lineForms has, for each kind of line, the forms that follow each other in it.
	lineForms = [][]form{
		{{layout: "ROUND : {round number} - TURN : {turn number}"}},
		{{layout: "ArrayMovingObject[count={count of movers};capacity={capacity};]"}},
		{{layout: "\t"}, criminalForm},
		{{layout: "\t"}, sherlockForm},
		{{layout: "\t"}, watsonForm},
		{{"\tRobot[pos={position};type={type};dist={dist}]", pursuit.FirstRobot}},
		{{"Sherlock HP_{HP} EXP_{EXP}", pursuit.Sherlock}},
		{{"Watson HP_{HP} EXP_{EXP}", pursuit.Watson}},
		{{"SherlockBag : Bag[{bag}]", pursuit.Sherlock}},
		{{"WatsonBag : Bag[{bag}]", pursuit.Watson}},
		{{layout: "Step: {round number}--"}, sherlockForm, {layout: "--|--"}, watsonForm, {layout: "--|--"}, criminalForm},
	}
)

// firstMoverRow is how many lines of a trace's turn come before the movers.
const firstMoverRow = 4

// findField says what differs in a line.
func findField(m *mismatch, format assignment.Format) field {
	switch {
	case m.theirsEnded && m.line == 1:
		return field{part: empty}
	case m.theirsEnded && format == assignment.Trace && m.from.rest == "", isStep(m.ours) && isResult(m.theirs):
		return field{part: endsEarly}
	case m.theirsEnded:
		return field{part: cutShort}
	case m.oursEnded && format == assignment.Trace && (isBanner(m.theirs) || m.from.kindOf(m.theirs) == "round"), isResult(m.ours) && isStep(m.theirs):
		return field{part: endsLate}
	case m.oursEnded:
		return field{part: extraLines}
	case isResult(m.ours) && isResult(m.theirs):
		return field{part: result, ours: m.ours, theirs: m.theirs}
	}
	if key, ours, found := strings.Cut(m.ours, "="); found && format == assignment.Settings {
		if theirs, sameKey := strings.CutPrefix(m.theirs, key+"="); sameKey {
			return field{part: setting, key: key, ours: ours, theirs: theirs}
		}
	}
	if fields := differingFields(m.ours, m.theirs, m.row); fields != nil {
		return fields[0]
	}
	return field{part: layout}
}

// differingFields returns the values that differ between two lines, which are at a row of a turn's text.
func differingFields(ourLine, theirLine string, row int) (fields []field) {
	if ourLine == theirLine {
		return nil
	}
	for _, forms := range lineForms {
		ours := scan(ourLine, forms)
		if ours == nil {
			continue
		}
		theirs := scan(theirLine, forms)
		if theirs == nil {
			theirs = scan(respell(theirLine, ourLine), forms)
		}
		for i := range min(len(ours), len(theirs)) {
			if f := ours[i]; !sameValue(f.text, theirs[i].text) {
				if f.who == pursuit.FirstRobot {
					f.who = pursuit.Who(row - firstMoverRow)
				}
				fields = append(fields, field{part: f.part, who: f.who, ours: f.text, theirs: strings.Clone(theirs[i].text)})
			}
		}
	}
	return fields
}

// sameValue reports whether two texts say the same thing, as 0007 and 7 do.
func sameValue(a, b string) bool { return a == b || slices.Equal(values(a), values(b)) }

// A value is the text of one part in a line.
type value struct {
	part part
	who  pursuit.Who
	text string
}

// scan returns the values in a line, or nil if the line is not laid out as the forms say. Spaces do not count.
func scan(line string, forms []form) (values []value) {
	line = squeeze(line)
	for _, f := range forms {
		lead, pattern, _ := strings.Cut(f.layout, "{")
		var found bool
		if line, found = strings.CutPrefix(line, squeeze(lead)); !found {
			return nil
		}
		for pattern != "" {
			var name, separator, text string
			name, pattern, _ = strings.Cut(pattern, "}")
			separator, pattern, _ = strings.Cut(pattern, "{")
			if separator == "" { // the value runs to the end of the line
				text, line = line, ""
			} else if text, line, found = strings.Cut(line, squeeze(separator)); !found {
				return nil
			}
			values = append(values, value{part(name), f.who, text})
		}
	}
	if line != "" {
		return nil
	}
	return values
}

func isStep(line string) bool   { return strings.HasPrefix(letters(line), "step") }
func isBanner(line string) bool { return strings.Contains(line, "AFTER MOVE") }

func isResult(line string) bool {
	return strings.HasSuffix(letters(line), "criminalescaped") || strings.HasSuffix(letters(line), "caughtthecriminal")
}

// squeeze leaves out of a line its spaces.
func squeeze(line string) string { return strings.Join(strings.Fields(line), "") }

// lookalike returns the flag that prints an output like this one, or "" if it may well be of the format that was checked.
func lookalike(output string, checked assignment.Format) string {
	first, _ := cutLine(strings.TrimSpace(output))
	switch {
	case isBanner(first) && checked != assignment.Trace:
		return "--trace"
	case first == "Configuration[" && checked != assignment.Settings:
		return "--config"
	case isStep(first) && checked != assignment.Verbose && strings.Contains(output, "\nStep: "):
		return "--verbose"
	case (isStep(first) || isResult(first)) && checked != assignment.Plain && checked != assignment.Verbose:
		return "no output flag"
	}
	return ""
}
