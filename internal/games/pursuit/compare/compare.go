// Package compare finds where a student's program leaves the pursuit's rules, from what it printed.
//
// Start with [Check.Against], which plays the chase one turn at a time and stops at the first line whose
// values differ. match.go pairs the lines, and gets past slips of layout. field.go finds the part of the
// line which differs, evidence.go the rules of rules.go that decide it, and report.go puts it all in words.
//
// To find the cause, the chase is played again under each other reading of the rules in readings.go, to see
// if that matches more of the output. This is mutation testing, and so it also tells what a test suite leaves
// untried (coverage.go), and how to make one that leaves nothing (generate.go).
//
// files.go pairs a student's files with the tests, folder.go compares them, causes.go groups the failures, and
// class.go does all that for many students.
package compare

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/rulebook"
	"github.com/latch/latch/internal/games/pursuit/assignment"
)

// A Check says what an output is meant to be.
type Check struct {
	Format   assignment.Format
	Stop     pursuit.StopRule
	Book     *rulebook.Book // or nil for the standard one
	MaxTurns int            // a longer chase is an error that wraps engine.ErrBudget
}

// Print writes the output that is right for a configuration.
func (c Check) Print(w io.Writer, config *assignment.Config) error {
	return assignment.Run(w, config, c.Stop, c.Book, c.Format, c.MaxTurns)
}

// A Finding is what is wrong with an output. At least one of its two parts is set.
type Finding struct {
	Layout *Difference // the first slip that the comparison got past
	Logic  *Difference // where it stopped
}

// A Difference is a place at which their output is not ours.
type Difference struct {
	mismatch
	format assignment.Format
	// before and after are the chase on either side of the turn that printed our
	// line. They are the same state if no turn was played, and nil for a configuration string.
	before, after *pursuit.State
	field         field
	fields        []field       // all that differ in the turn
	agreed        int           // the turns that their output has right
	lookalike     string        // the flag whose output theirs looks like, if that is not the one that was checked
	better        []explanation // other readings of the rules that match more of their output
	remote        []explanation // those that do, but count only if another test points to them
}

// Against compares their output for a configuration with ours. The finding is nil if they
// are the same. Line ends, spaces at the end of a line and blank lines at the very end do not count.
func (c Check) Against(config *assignment.Config, theirs string) (*Finding, error) {
	top := newCursor(theirs, c.Format)
	at := top
	m, err := c.compare(config, &at)
	first := cmp.Or(at.slip, m)
	if err != nil || first == nil {
		return nil, err
	}
	if flag := lookalike(top.rest, c.Format); flag != "" && first.from.line == 1 && !first.oursEnded {
		d := c.newDifference(config, *first)
		d.lookalike = flag
		return &Finding{Logic: d}, nil
	}
	f := &Finding{}
	if at.slip != nil {
		f.Layout = c.newDifference(config, *at.slip)
		if !slices.Contains([]part{extraLines, round, turn, index, distance}, f.Layout.field.part) {
			f.Layout.field = field{part: layout}
		}
	}
	if m != nil {
		f.Logic = c.newDifference(config, *m)
		for _, e := range c.betterReadings(config, m) {
			if top.rest == "" && e.flag == "" { // a crash is likelier than a mistake that leaves nothing to print
				f.Logic.remote = append(f.Logic.remote, e)
			} else {
				f.Logic.better = append(f.Logic.better, e)
			}
		}
	}
	return f, nil
}

// newDifference keeps only one line of their output, as a folder may have thousands of long ones.
func (c Check) newDifference(config *assignment.Config, m mismatch) *Difference {
	m.theirs = strings.Clone(m.theirs)
	d := &Difference{mismatch: m, format: c.Format, field: findField(&m, c.Format), fields: m.turnFields(), agreed: m.from.turns}
	d.from, d.turnLines = cursor{}, nil
	if c.Format != assignment.Settings {
		d.before = played(c.start(config), m.turns-1)
		d.after = played(d.before, 1)
	}
	return d
}

// start begins a chase that is known to be valid.
func (c Check) start(config *assignment.Config) *pursuit.State {
	s, _ := config.Start(c.Stop, c.Book)
	return s
}

// compare moves a cursor through their whole output, or to the mismatch.
func (c Check) compare(config *assignment.Config, at *cursor) (*mismatch, error) {
	if c.Format == assignment.Settings {
		return at.matchLast([]byte(config.String()), 0), nil
	}
	s, err := config.Start(c.Stop, c.Book)
	if err != nil {
		return nil, err
	}
	return c.follow(s, at)
}

// follow plays on from a state, and compares what is printed with their output from a cursor.
func (c Check) follow(s *pursuit.State, at *cursor) (*mismatch, error) {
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

// An explanation is a reading that matches more of their output than the check's own.
type explanation struct {
	reading
	until int // the first line that it does not match, or wholly
}

const wholly = math.MaxInt

// betterReadings returns the other readings that get past the turn at which ours has failed, those that get furthest first.
func (c Check) betterReadings(config *assignment.Config, first *mismatch) (better []explanation) {
	if c.Format == assignment.Settings {
		return nil
	}
	getsPast := func(m *mismatch, err error) bool {
		return err == nil && (m == nil || m.line > first.line && m.turns > first.turns)
	}
	// Printing costs far more than playing, so digests first tell if a reading parts from ours at just that turn.
	before, after := c.digestUpTo(config, first.from.turns), c.digestUpTo(config, first.turns+1)
	for _, r := range c.otherReadings() {
		other := c.with(r)
		if other.digestUpTo(config, first.turns+1) == after || other.digestUpTo(config, first.from.turns) != before {
			continue
		}
		if m, err := c.follow(played(other.start(config), first.from.turns), new(first.from)); getsPast(m, err) {
			better = append(better, explanation{r, cmp.Or(m, &mismatch{line: wholly}).line})
		}
	}
	slices.SortStableFunc(better, func(a, b explanation) int { return cmp.Compare(b.until, a.until) })
	return better
}

func clone(s *pursuit.State) *pursuit.State { return s.Clone().(*pursuit.State) }

// played returns a copy of a chase after so many more turns, or at its end if that comes first.
func played(s *pursuit.State, turns int) *pursuit.State {
	s = clone(s)
	assignment.Advance(s, turns)
	return s
}
