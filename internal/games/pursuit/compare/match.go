package compare

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/latch/latch/internal/games/pursuit/assignment"
)

// A cursor is a place in their output, between the texts of two turns.
type cursor struct {
	rest  string    // what has not been compared yet
	line  int       // the number of its first line
	turns int       // how many had been played when the text before it was printed
	slip  *mismatch // the first slip of layout before it

	fromOne []part // the numbers, of rounds or turns, that they count from 1

	format assignment.Format
	kinds  func() map[string]bool // of the lines in the whole output
}

func newCursor(output string, format assignment.Format) cursor {
	at := cursor{rest: normalize(output), line: 1, format: format}
	top := at
	at.kinds = sync.OnceValue(func() map[string]bool {
		kinds := map[string]bool{}
		for line := range strings.Lines(top.rest) {
			kinds[top.kindOf(line)] = true
		}
		return kinds
	})
	return at
}

// normalize leaves one kind of line end, and nothing after the last character.
func normalize(output string) string {
	if strings.Contains(output, "\r") {
		output = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(output)
	}
	return strings.TrimRightFunc(output, unicode.IsSpace)
}

// A mismatch is a line of their output that is not the same as ours.
type mismatch struct {
	from         cursor // where the turn's text begins
	turns        int    // how many have been played, with the one that printed our line
	line, row    int    // its number in their output, and its index in the turn's text
	ours, theirs string
	turnLines    []string // all of ours for the turn
	// oursEnded and theirsEnded say that one output has no line here at all.
	oursEnded, theirsEnded bool
}

// match moves the cursor past the text that we print after so many turns, unless theirs differs in more than layout.
func (at *cursor) match(text []byte, turns int) *mismatch {
	if len(text) == 0 {
		return nil
	}
	if len(at.rest) >= len(text) && at.rest[:len(text)] == string(text) {
		at.rest, at.line, at.turns = at.rest[len(text):], at.line+bytes.Count(text, []byte("\n")), turns
		return nil
	}
	from, lines := *at, strings.Split(string(text[:len(text)-1]), "\n")
	for row := 0; row < len(lines); {
		ours := lines[row]
		theirs, next := cutLine(at.rest)
		if theirs == ours {
			at.rest, at.line, row = next, at.line+1, row+1
			continue
		}
		m := &mismatch{from: from, turns: turns, line: at.line, row: row, ours: ours, theirs: theirs, turnLines: lines}
		joined, runsOn := strings.CutPrefix(strings.TrimSpace(theirs), strings.TrimSpace(ours))
		switch {
		case at.rest == "":
			m.theirsEnded, m.line = true, from.line+lineCount(from.rest)
			return m
		case runsOn && ours != "" && at.beginsLine(joined): // they leave out a line break
			at.rest, row = at.rest[len(theirs)-len(joined):], row+1
		case slices.Equal(values(ours), values(theirs)): // they write the line another way
			at.rest, at.line, row = next, at.line+1, row+1
		case at.kindOf(ours) == "": // they leave out a blank line or a banner
			row++
		case at.kindOf(theirs) == "": // they add a line
			at.rest, at.line = next, at.line+1
		case at.format == assignment.Trace && !at.kinds()[at.kindOf(ours)]: // they never print this line
			row++
		case at.onlyLabels(m):
			at.rest, at.line, row = next, at.line+1, row+1
		default:
			return m
		}
		at.slip = cmp.Or(at.slip, m)
	}
	at.turns = turns
	return nil
}

// onlyLabels reports whether a line differs just in values that tell nothing of the chase: an index, a dist where
// there should be none, or the number of a round or a turn, if those have been counted from 1 since the first turn.
func (at *cursor) onlyLabels(m *mismatch) bool {
	fields := differingFields(m.ours, m.theirs, m.row)
	for _, f := range fields {
		oneMore := (f.part == round || f.part == turn) && f.excess() == 1
		if oneMore && m.turns == 1 {
			at.fromOne = append(slices.Clip(at.fromOne), f.part)
		}
		if !(f.part == index || f.part == distance && f.ours == "" || oneMore && slices.Contains(at.fromOne, f.part)) {
			return false
		}
	}
	return fields != nil
}

// turnFields returns all the values that differ in a turn, not only those in the line that differs first.
func (m *mismatch) turnFields() (fields []field) {
	theirs := map[string][]string{} // by kind
	for rest := m.from.rest; rest != ""; {
		var line string
		line, rest = cutLine(rest)
		kind := m.from.kindOf(line)
		if theirs[kind] != nil && kind != "" && kind != "robotpos" {
			break // their next turn has begun
		}
		theirs[kind] = append(theirs[kind], line)
	}
	for row, ours := range m.turnLines {
		if kind := m.from.kindOf(ours); len(theirs[kind]) > 0 {
			fields, theirs[kind] = append(fields, differingFields(ours, theirs[kind][0], row)...), theirs[kind][1:]
		}
	}
	return fields
}

// matchLast is like match for the last text that we print. Their output must end with it.
func (at *cursor) matchLast(text []byte, turns int) *mismatch {
	if m := at.match(text, turns); m != nil || at.rest == "" {
		return m
	}
	var first *mismatch
	line := at.line
	for extra := range strings.Lines(at.rest) {
		theirs, _ := cutLine(extra)
		m := &mismatch{from: *at, turns: turns, line: line, theirs: theirs, oursEnded: true}
		if at.kindOf(theirs) != "" {
			return m
		}
		if theirs != "" {
			first = cmp.Or(first, m)
		}
		line++
	}
	at.slip = cmp.Or(at.slip, first)
	return nil
}

// The letters with which the lines that tell of a chase begin.
var (
	traceLines = []string{"round", "arraymovingobject", "criminalindex", "sherlockindex", "watsonindex", "robotpos",
		"sherlockhp", "watsonhp", "sherlockbag", "watsonbag"}
	stepLines = []string{"step", "thecriminal", "sherlockcaught", "watsoncaught"}
)

// kindOf returns the letters that mark a line as one of the format's, or "" if it tells nothing of the chase.
func (at cursor) kindOf(line string) string {
	kinds := stepLines
	switch at.format {
	case assignment.Trace:
		kinds = traceLines
	case assignment.Settings:
		if key, _, found := strings.Cut(line, "="); found {
			return key
		}
		return ""
	}
	line = letters(line)
	if i := slices.IndexFunc(kinds, func(kind string) bool { return strings.HasPrefix(line, kind) }); i >= 0 {
		return kinds[i]
	}
	return ""
}

// beginsLine reports whether what follows a right line is the next one, and no more of its last value.
func (at cursor) beginsLine(text string) bool {
	return text != "" && !unicode.IsDigit(rune(text[0])) && (at.kindOf(text) != "" || isBanner(text))
}

// letters returns a line's letters, in lower case.
func letters(line string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, line)
}

// valuePattern matches what a line says however it is written: numbers, names, items, results, robots' types and moving rules.
var valuePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)-?\d+|sherlock|watson|magic|energy|first|exc?e[mp]|passing|caught|escaped|\b(?:[cs]|s?w|[udlr]+)\b`)
})

// values returns what a line says, spelt in one way.
func values(line string) []string {
	all := valuePattern().FindAllString(strings.ToLower(line), -1)
	for i, value := range all {
		if all[i] = strings.TrimLeft(value, "0"); strings.HasPrefix(value, "ex") {
			all[i] = "excem" // as the assignment misspells it
		}
	}
	return all
}

// respell writes the values of their line in the layout of ours, if they have as many.
func respell(theirs, ours string) string {
	left := valuePattern().FindAllString(theirs, -1)
	if len(left) != len(values(ours)) {
		return theirs
	}
	return valuePattern().ReplaceAllStringFunc(ours, func(value string) string {
		if !slices.Equal(values(value), values(left[0])) {
			value = left[0]
		}
		left = left[1:]
		return value
	})
}

// cutLine returns a text's first line, without the spaces at its end, and the other lines.
func cutLine(text string) (line, rest string) {
	line, rest, _ = strings.Cut(text, "\n")
	return strings.TrimRightFunc(line, unicode.IsSpace), rest
}

func lineCount(text string) int {
	if text == "" {
		return 0
	}
	return 1 + strings.Count(text, "\n")
}
