package interp

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/latch/latch/engine"
)

// Games are deterministic, so a debugger keeps no list of what happened. It
// keeps the few events that the script alone would not repeat, and copies of
// the session at some moments. Any other moment is a replay from the last copy
// before it. The copies thin out with their age, so that a step back is cheap
// and memory stays bounded however long the run.

// An event is something that came from outside, after so many ticks. It ends
// any typed statement that is under way, and starts this one if it is set.
type event struct {
	tick  int
	typed *routine
}

// A moment is a session at one point of a timeline.
type moment struct {
	*Session
	others int // instructions carried out, other than game commands
	events int // events applied
	spent  int // budget spent, which is what a replay costs
}

// tick is the time on a timeline. It passes with each beat, and with each instruction that is no game command.
func (m *moment) tick() int { return m.beats + m.others }

func (m moment) clone() moment {
	m.Session = m.Session.clone()
	return m
}

// typing returns the index of the frame of a typed statement that is under way, or -1.
func (m *moment) typing() int {
	m.fetch()
	return slices.IndexFunc(m.frames, func(f frame) bool { return f.typed })
}

func (m *moment) inject(typed *routine) {
	if i := m.typing(); i >= 0 {
		m.frames, m.rounds = m.frames[:i], m.rounds[:m.frames[i].rounds]
	}
	if typed != nil {
		m.frames = append(m.frames, frame{routine: typed, typed: true, rounds: len(m.rounds)})
	}
}

// advance performs the statement that was fetched.
func (m *moment) advance(f *frame) (*Step, error) {
	if f.next().op.kind != opCommand {
		m.others++
	}
	left := m.run.left
	step, err := m.perform(f)
	m.spent += left - m.run.left
	return step, err
}

// skip passes the expectation that was fetched, which cannot have changed anything.
func (m *moment) skip(f *frame) {
	f.pc++
	m.others++
}

// replay repeats the next game command, of which there must be one. It pauses
// the command where an event did, and wherever stop says.
func (m *moment) replay(events []event, detail engine.Detail, stop func() bool) (*Step, error) {
	isDue := func() bool { return m.events < len(events) && events[m.events].tick == m.tick() }
	m.run.left, m.work.Context, m.work.Detail = math.MaxInt, context.Background(), detail
	m.pauses = func() bool { return isDue() || stop() }
	for {
		for ; isDue(); m.events++ {
			m.inject(events[m.events].typed)
		}
		if f := m.fetch(); f.next().op.kind == opExpect {
			m.skip(f)
		} else if step, err := m.advance(f); step != nil || err != nil {
			return step, err
		}
	}
}

// until returns a function that reports whether so many beats have been played.
func (m *moment) until(beats int) func() bool { return func() bool { return m.beats >= beats } }

type timeline struct {
	now    moment
	events []event
	copies []moment // each just after a beat, oldest first; the first is the start
	gap    int      // the budget spent between copies
	last   int      // the beats at the far end, to which redo can go
	// wasReset is the beats at which a reset was made, until anything else moves the present.
	wasReset int
}

func newTimeline(s *Session) *timeline {
	// A copy costs about as much as a step for each fact.
	t := &timeline{now: moment{Session: s}, gap: max(2048, len(s.Facts()))}
	t.copies = []moment{t.now.clone()}
	return t
}

// record adds an event at the present, which must be the far end.
func (t *timeline) record(e event) {
	t.events = append(t.events, e)
	t.now.events = len(t.events)
}

// forget makes the present the far end.
func (t *timeline) forget() {
	if t.now.events < len(t.events) {
		t.events = slices.Clip(t.events[:t.now.events])
	}
	t.last, t.wasReset = t.now.beats, 0
}

// keep copies the present if that is due. It is called just after a beat.
func (t *timeline) keep() {
	const most = 64
	if t.now.spent-t.copies[len(t.copies)-1].spent < t.gap {
		return
	}
	t.copies = append(t.copies, t.now.clone())
	if len(t.copies) <= most {
		return
	}
	// The copy to go is the one that leaves the smallest hole for its age.
	drop, least := 1, math.Inf(1)
	for i := 1; i < most; i++ {
		if hole := float64(t.copies[i+1].spent-t.copies[i-1].spent) / float64(t.now.spent-t.copies[i].spent); hole < least {
			drop, least = i, hole
		}
	}
	t.copies = slices.Delete(t.copies, drop, drop+1)
}

// copiesUpTo returns how many copies were made at up to so many beats.
func (t *timeline) copiesUpTo(beats int) int {
	return sort.Search(len(t.copies), func(i int) bool { return t.copies[i].beats > beats })
}

// seek makes the present the moment just after so many beats, which must have been played.
func (t *timeline) seek(beats int) error {
	t.copies = slices.Delete(t.copies, t.copiesUpTo(beats), len(t.copies))
	t.now = t.copies[len(t.copies)-1].clone()
	for t.now.beats < beats {
		// A long command is replayed in stretches, so that copies are made within it too.
		if _, err := t.now.replay(t.events, engine.Reasons, t.now.until(min(beats, t.now.beats+t.gap))); err != nil {
			return err
		}
		t.keep()
	}
	return nil
}

// history calls visit for each game command after the first skip, up to the present.
func (t *timeline) history(skip int, detail engine.Detail, visit func(*moment, *Step) error) error {
	after := sort.Search(len(t.copies), func(i int) bool { return t.copies[i].Steps() > skip })
	m := t.copies[after-1].clone()
	for m.beats < t.now.beats {
		step, err := m.replay(t.events, detail, m.until(t.now.beats))
		if err == nil && m.Steps() > skip {
			err = visit(&m, step)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// begin starts a typed statement at the present, which must be the far end. With nil it only ends the last one.
func (t *timeline) begin(typed *routine) {
	t.record(event{tick: t.now.tick(), typed: typed})
	t.now.inject(typed)
}
