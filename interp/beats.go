package interp

import (
	"context"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/prose"
)

// A run is measured in two ways. A step is one game command, however long: it is
// what the steps fact counts, and what a transcript and the JSON list. A beat is
// the least that can be played: one turn of a chase's "play", one round of
// "wait 10", or the whole of a short command. Whatever looks closely at a run
// goes by beats: the debugger, diff and the replay page.
//
// To stop between two beats a session pauses the command, and keeps what is left
// of it. Playing that rest is the same step going on, at no further cost, so a
// script cannot tell whether it has been paused. Only if another command has come
// between them does the rest count as a step of its own.

// Beats says which beats of its command a [Step] has played. A short command has one.
type Beats struct {
	Of          string // the whole command
	First, Last int    // counted from 1
	More        bool   // the command has paused, and has more beats to play

	noun string
}

// IsWhole reports whether these are all of the command's beats.
func (b Beats) IsWhole() bool { return b.First <= 1 && !b.More }

func (b Beats) count() int { return b.Last - b.First + 1 }

// String returns "play" for a whole command, and "play (3rd turn)" or "play (3rd to 9th turn)" for a part.
func (b Beats) String() string {
	if b.IsWhole() {
		return b.Of
	}
	which := prose.Ordinal(b.First)
	if b.Last > b.First {
		which += " to " + prose.Ordinal(b.Last)
	}
	return b.Of + " (" + which + " " + b.noun + ")"
}

// Title returns the step's Text, or for a part of a long command which part that is.
func (s *Step) Title() string {
	if s.Beats.IsWhole() {
		return s.Text
	}
	return s.Beats.String()
}

// A pause is a long command that has stopped between two beats. It never changes, so copies of a session share it.
type pause struct {
	rest   engine.Command
	played Beats
	step   int // the number of the step that played them
}

// NextBeat is like [Session.Next], but plays a long command one beat at a time.
func (s *Session) NextBeat(ctx context.Context) (*Step, error) {
	s.pauses = func() bool { return true }
	defer func() { s.pauses = nil }()
	return s.Next(ctx)
}

// betweenBeats is called by a long command after each of its beats but the last, and says whether to pause.
func (s *Session) betweenBeats() bool {
	s.beats++
	return s.pauses != nil && s.pauses()
}

// resumes reports whether a frame's next statement is the rest of the latest step.
func (s *Session) resumes(f *frame) bool { return f.paused != nil && f.paused.step == s.tally.steps }

// upcoming returns the first beat of what is to be played of a frame's next command.
func (s *Session) upcoming(f *frame) Beats {
	beats := Beats{Of: f.next().op.text, First: 1, noun: s.run.beat}
	if s.resumes(f) {
		beats.Of, beats.First = f.paused.played.Of, f.paused.played.Last+1
	} else if f.paused != nil {
		beats.Of = f.paused.rest.String()
	}
	return beats
}

// notePart fills in a step that has played a part of a long command, and keeps what is left of that.
func (s *Session) notePart(f *frame, step *Step) {
	f.paused = nil
	if step.Beats.More {
		f.paused = &pause{rest: s.work.Rest, played: step.Beats, step: s.tally.steps}
		step.Command = s.work.Done
	}
	step.Text = step.Command.String()
}
