// Package compare finds where a student's program leaves the pursuit's rules, from what it printed.
//
// Start with [Check.Against], which plays the chase one turn at a time and stops at the
// first line that differs. field.go finds the part of that line which differs, rules.go
// the rules that decide it, and report.go puts it all in words. folder.go does the same
// for a whole test suite, and groups the failures by their cause.
//
// Some rules are disputed. To tell whether one of those is the cause, the chase is played
// again under each other reading of the rules, to see if that matches more of the output.
package compare

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/dispute"
	"github.com/latch/latch/internal/games/pursuit/assignment"
)

// A Check says what an output is meant to be.
type Check struct {
	Format   assignment.Format
	Stop     pursuit.StopRule
	MaxTurns int // a longer chase is an error that wraps engine.ErrBudget
}

// A Difference is the first place at which their output is not ours.
type Difference struct {
	mismatch
	format assignment.Format
	// before and after are the chase on either side of the turn that printed our
	// line. They are the same state if no turn was played, and nil for a configuration string.
	before, after *pursuit.State
	field         field
	lookalike     string    // the flag whose output theirs looks like, if that is not the one that was checked
	better        []reading // other readings of the rules that match more of their output
}

// Against compares their output for a configuration with ours. The difference is nil if
// there is none. Line ends, spaces at the end of a line and blank lines at the very end do not count.
func (c Check) Against(config *assignment.Config, theirs string) (*Difference, error) {
	top := cursor{rest: normalize(theirs), line: 1}
	if c.Format == assignment.Settings {
		m := top.matchLast([]byte(config.String()), 0)
		if m == nil {
			return nil, nil
		}
		return c.newDifference(*m), nil
	}
	start, err := config.Level(c.Stop).Start()
	if err != nil {
		return nil, err
	}
	m, err := c.follow(clone(start), top)
	if m == nil {
		return nil, err
	}
	d := c.newDifference(*m)
	d.before = played(start, m.turns-1)
	d.after = played(d.before, 1)
	d.better = c.betterReadings(start, top, m)
	return d, nil
}

// newDifference keeps only one line of their output, as a folder may have thousands of long ones.
func (c Check) newDifference(m mismatch) *Difference {
	m.theirs = strings.Clone(m.theirs)
	d := &Difference{mismatch: m, format: c.Format, field: findField(&m, c.Format)}
	if m.from.line == 1 {
		d.lookalike = lookalike(m.from.rest, c.Format)
	}
	d.from.rest = ""
	return d
}

// normalize leaves one kind of line end, and nothing after the last character.
func normalize(output string) string {
	if strings.Contains(output, "\r") {
		output = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(output)
	}
	return strings.TrimRightFunc(output, unicode.IsSpace)
}

// A cursor is a place in their output, between the texts of two turns.
type cursor struct {
	rest  string // what has not been compared yet
	line  int    // the number of its first line
	turns int    // how many had been played when the text before it was printed
}

// A mismatch is a line of their output that is not the same as ours.
type mismatch struct {
	from         cursor // where the turn's text begins
	turns        int    // how many have been played, with the one that printed our line
	line, row    int    // its number in their output, and its index in the turn's text
	ours, theirs string
	// oursEnded and theirsEnded say that one output has no line here at all.
	oursEnded, theirsEnded bool
}

// follow plays on from a state, and compares what is printed with their output from a cursor.
func (c Check) follow(s *pursuit.State, at cursor) (*mismatch, error) {
	var text []byte
	turns := at.turns
	for !s.Over() {
		if turns == c.MaxTurns {
			return nil, assignment.OutOfTurns(s, turns)
		}
		text = c.Format.PlayTurn(text[:0], s)
		turns++
		if m := at.match(text, turns); m != nil {
			return m, nil
		}
	}
	return at.matchLast(c.Format.AppendResult(text[:0], s), turns), nil
}

// match moves the cursor past the text that we print after so many turns, unless theirs differs.
func (at *cursor) match(text []byte, turns int) *mismatch {
	if len(text) == 0 {
		return nil
	}
	if len(at.rest) >= len(text) && at.rest[:len(text)] == string(text) {
		*at = cursor{at.rest[len(text):], at.line + bytes.Count(text, []byte("\n")), turns}
		return nil
	}
	rest, row := at.rest, 0
	for ours := range bytes.Lines(text) {
		ours = ours[:len(ours)-1]
		theirs, next := cutLine(rest)
		if theirs != string(ours) {
			m := &mismatch{from: *at, turns: turns, line: at.line + row, row: row, ours: string(ours), theirs: theirs}
			m.theirsEnded = rest == ""
			if m.theirsEnded {
				m.line = at.line + lineCount(at.rest)
			}
			return m
		}
		rest = next
		row++
	}
	*at = cursor{rest, at.line + row, turns}
	return nil
}

// matchLast is like match for the last text that we print. Their output must end with it.
func (at *cursor) matchLast(text []byte, turns int) *mismatch {
	if m := at.match(text, turns); m != nil || at.rest == "" {
		return m
	}
	extra := strings.TrimLeftFunc(at.rest, unicode.IsSpace)
	blank := at.rest[:len(at.rest)-len(extra)]
	theirs, _ := cutLine(at.rest[strings.LastIndexByte(blank, '\n')+1:])
	return &mismatch{from: *at, turns: turns, line: at.line + strings.Count(blank, "\n"), theirs: theirs, oursEnded: true}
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

// A reading is the rules with one change: another stop rule, or a dispute that is played the other way.
type reading struct {
	isStop  bool
	stop    pursuit.StopRule
	dispute dispute.Rule
	until   int // the first line of their output that it does not match, or 0 if it matches all
}

// otherReadings returns every reading that differs from the check's own in one point.
func (c Check) otherReadings() (all []reading) {
	for i := range pursuit.StopRules() {
		if stop := pursuit.StopRule(i); stop != c.Stop {
			all = append(all, reading{isStop: true, stop: stop})
		}
	}
	for _, rule := range dispute.All() {
		all = append(all, reading{dispute: rule})
	}
	return all
}

// restart returns a chase that starts like another, but is played by this reading.
func (r reading) restart(start *pursuit.State) *pursuit.State {
	if r.isStop {
		level := *start.Level()
		level.Stop = r.stop
		s, _ := level.Start() // it has started before, and the stop rule is a valid one
		return s
	}
	return overruled(start, r.dispute)
}

// overruled returns a copy of a chase that plays one disputed rule the other way.
func overruled(s *pursuit.State, rule dispute.Rule) *pursuit.State {
	s = clone(s)
	s.Do(dispute.Overrule{Rule: rule}, &engine.Step{}) // this command has no error
	return s
}

// betterReadings returns the other readings that match all of their output. If there are
// none, it returns those that at least get past the turn at which ours has failed.
func (c Check) betterReadings(start *pursuit.State, top cursor, first *mismatch) (better []reading) {
	// Printing costs far more than playing, so a reading is first tried on the failing turn alone.
	getsPast := func(m *mismatch, err error) bool {
		return err == nil && (m == nil || m.line > first.line && m.turns > first.turns)
	}
	for _, r := range c.otherReadings() {
		s := r.restart(start)
		if !getsPast(c.follow(played(s, first.from.turns), first.from)) {
			continue
		}
		m, err := c.follow(s, top)
		if !getsPast(m, err) {
			continue
		}
		if m != nil {
			r.until = m.line
		}
		better = append(better, r)
	}
	if slices.ContainsFunc(better, func(r reading) bool { return r.until == 0 }) {
		return slices.DeleteFunc(better, func(r reading) bool { return r.until != 0 })
	}
	return better
}

func clone(s *pursuit.State) *pursuit.State { return s.Clone().(*pursuit.State) }

// played returns a copy of a chase after so many more turns, or at its end if that comes first.
func played(s *pursuit.State, turns int) *pursuit.State {
	s = clone(s)
	assignment.Advance(s, turns)
	return s
}
