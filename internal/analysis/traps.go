package analysis

import (
	"context"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/solver"
)

// Safety is what is known about getting stuck from a state.
type Safety struct {
	// Outlook is that of the state itself. Only a Winnable one can have traps.
	Outlook Outlook
	// Traps are sorted by length.
	Traps []Trap
	// Complete says that there are no other traps.
	Complete bool
	// Coverage says what has been ruled out, if the search gave up before it found a trap.
	Coverage string
}

// IsSafe reports whether it is proved that a win is left whatever the player does.
func (s Safety) IsSafe() bool { return s.Outlook == Winnable && s.Complete && len(s.Traps) == 0 }

// A Trap is a way to get stuck: a win is left before its last command, and none after it.
type Trap struct {
	Commands []engine.Command
	// Room is the name of the room in which the last command is given.
	Room string
	// Headline names the last command and its room, and Why says why no win is left.
	Headline string
	Why      *reason.Reason
	// Span is the statement that allows the last command, or else the one that the reason points at. It may have no source.
	Span grammar.Span
	// Shortest says that no fewer commands lead to the same fatal command in that room.
	Shortest bool
}

// Traps looks for ways to get stuck from a state. There is an error only if it has neither found one, nor proved that there is none.
func (a *Advisor) Traps(ctx context.Context, state engine.State, hunt solver.TrapOptions) (Safety, error) {
	s := state.(*adventure.State)
	asker := a.askerAt(ctx, s)
	found, err := asker.Solver.Traps(asker.Budget, hunt)
	safety := Safety{Outlook: outlookOf(s, found.Winnable, err), Complete: found.Complete}
	if err != nil {
		safety.Coverage = explain.Coverage(found)
	}
	for _, trap := range found.Traps {
		before := after(s, trap.Commands[:len(trap.Commands)-1])
		why := asker.WhyStuck(s, trap)
		span := asker.Sources.Span(source.CommandPart(before, trap.Last(), source.RuleParts(s.Level())))
		if span.Source == nil {
			span = why.Span
		}
		safety.Traps = append(safety.Traps, Trap{
			Commands: anyGame(trap.Commands),
			Room:     s.Level().Rooms[trap.Room].Name,
			Headline: explain.Headline(s.Level(), trap),
			Why:      why,
			Span:     span,
			Shortest: trap.Shortest,
		})
	}
	return safety, err
}
