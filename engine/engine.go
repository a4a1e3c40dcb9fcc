// Package engine says what every Latch game is: a [State] that takes a
// [Command] and shows [Fact] values. It knows no syntax and no game; the
// games' rules are in the packages below it.
package engine

import (
	"context"
	"errors"
)

// A State is a game at one moment. It is deterministic: the same commands on
// equal states give equal states.
type State interface {
	// Do tries a command of its own game and reports on it in step. A refusal
	// is no error, and changes nothing. After an error the state is unfit for use.
	Do(cmd Command, step *Step) error
	// Facts returns all the facts, in the game's fixed order.
	Facts() []Fact
	// Outcome says how the game stands.
	Outcome() Outcome
	// Clone returns a copy that shares nothing that changes.
	Clone() State
}

// A Command is something that a player tries.
type Command interface {
	// String returns the command in its first form, as a script spells it.
	String() string
}

// An Outcome is how a game stands, such as "won" or "unfinished".
type Outcome struct {
	Name    string
	Success bool // a walkthrough that ends so has passed
	Unknown bool // a walkthrough that ends so has neither passed nor failed
}

// A Reason is the stable word for why a command was refused, such as "locked".
type Reason string

// ErrBudget is wrapped by every error that means "the answer is unknown,
// because steps, time or memory ran out".
var ErrBudget = errors.New("budget exhausted")

// OverBudget returns an error that has the given text and wraps [ErrBudget].
func OverBudget(message string) error { return budgetError(message) }

type budgetError string

func (e budgetError) Error() string { return string(e) }
func (e budgetError) Unwrap() error { return ErrBudget }

// Detail is how much a [Step] records. Less is faster.
type Detail int8

// The levels of detail. Each includes those before it.
const (
	Reasons Detail = iota // only whether, and why, the command was refused
	Changes               // the facts that changed
	Words                 // sentences for people
)

// A Step carries one command through a [State]: what the caller wants in, what
// happened out. The zero Step has no budget and records only the reason.
type Step struct {
	Context context.Context // stops a long command; nil never does
	Detail  Detail
	// Exact leaves nothing out of Changes. Without it a game may pass over
	// counters that merely tick, and the new order of a list.
	Exact bool
	// Spend, if set, is told of work as it is done, and ends it with an error.
	Spend func(work int) error
	// Pause, if set, is asked between the beats of a long command, such as the
	// turns of a chase, whether to stop there.
	Pause func() bool

	Reason  Reason   // why the command was refused, or ""
	Message string   // what was missing
	Changes []Change // one for each fact that differs afterwards
	Events  []string // what happened, where the changes do not tell it well
	// Done and Rest are set if the command paused: the command that would do
	// just as much, and the one that does the remainder.
	Done, Rest Command
}

// Reset clears what the last command recorded, and keeps the storage.
func (s *Step) Reset() {
	s.Reason, s.Message, s.Done, s.Rest = "", "", nil, nil
	s.Changes, s.Events = s.Changes[:0], s.Events[:0]
}

// Work spends some of the budget.
func (s *Step) Work(n int) error {
	if s.Spend == nil {
		return nil
	}
	return s.Spend(n)
}

// Paused reports whether a long command should stop after the present beat.
func (s *Step) Paused() bool { return s.Pause != nil && s.Pause() }

// Refuse records a refusal. It calls message only if words are wanted.
func (s *Step) Refuse(reason Reason, message func() string) {
	s.Reason = reason
	if s.Detail >= Words {
		s.Message = message()
	}
}

// Tell records an event. It calls event only if words are wanted.
func (s *Step) Tell(event func() string) {
	const most = 100_000
	switch {
	case s.Detail < Words || len(s.Events) > most:
	case len(s.Events) == most:
		s.Events = append(s.Events, "… and more, which is not shown")
	default:
		s.Events = append(s.Events, event())
	}
}

// Compare records a change to a fact, if its two values differ.
func (s *Step) Compare(fact string, before, after Value) {
	if change, differs := Diff(fact, before, after); differs {
		s.Changes = append(s.Changes, change)
	}
}
