package analysis

import (
	"context"
	"sort"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/budget"
)

// A Diagnosis says how a walkthrough ends, and where it went wrong if it did.
type Diagnosis struct {
	// Ending is the verdict after the last command.
	Ending Verdict
	// Fatal is set if a win was left at the start and none is at the end.
	// So an Unwinnable ending without it means that there never was one.
	Fatal *FatalStep
}

// A FatalStep is the first command of a walkthrough after which no win is left.
type FatalStep struct {
	Number int // among the walkthrough's moves, from 1
	Move
	// Why says why no win is left.
	Why *Reason
	// OutOfReach names the rooms and items that the command has cut the player off from.
	OutOfReach []string
}

// Diagnose finds the fatal step of a walkthrough, and its reason. With an error the ending is Unknown.
func (a *Advisor) Diagnose(ctx context.Context, w *Walkthrough) (Diagnosis, error) {
	return a.diagnose(a.budget(ctx), w)
}

func (a *Advisor) diagnose(b *budget.Budget, w *Walkthrough) (Diagnosis, error) {
	start, commands := w.Start.(*adventure.State), w.commands()
	number, err := a.whole.From(start).Fatal(b, commands)
	switch {
	case err != nil:
		return Diagnosis{Ending: Unknown}, err
	case number < 0:
		return Diagnosis{Ending: Winnable.In(after(start, commands))}, nil
	case number == 0:
		return Diagnosis{Ending: Unwinnable}, nil
	}
	return Diagnosis{Ending: Unwinnable, Fatal: a.fatalStep(b, w, number, true)}, nil
}

// latestFatal is for a walkthrough that was too hard to diagnose. It returns a step after which no win is left, if a short
// search proves that of any. It is the first that can be proved so, but the win may have gone earlier.
func (a *Advisor) latestFatal(b *budget.Budget, w *Walkthrough) *FatalStep {
	const effort = 100 * budget.Millisecond
	start, commands := w.Start.(*adventure.State), w.commands()
	isStuckAfter := func(number int) bool {
		winnable, err := a.whole.From(after(start, commands[:number])).Winnable(b.Within(effort))
		return err == nil && !winnable
	}
	if len(commands) == 0 || !isStuckAfter(len(commands)) {
		return nil
	}
	number := 1 + sort.Search(len(commands)-1, func(i int) bool { return isStuckAfter(i + 1) })
	return a.fatalStep(b, w, number, false)
}

// fatalStep describes a step after which no win is left. The step is blamed only if it is proved that one was left before it.
func (a *Advisor) fatalStep(b *budget.Budget, w *Walkthrough, number int, isProved bool) *FatalStep {
	start, commands := w.Start.(*adventure.State), w.commands()
	before, stuck := a.whole.From(after(start, commands[:number-1])), a.whole.From(after(start, commands[:number]))
	fatal := &FatalStep{Number: number, Move: w.Moves[number-1]}
	if isProved {
		fatal.Why = reason.NewFinder(before, source.Of(a.program)).Step(b, before.Start(), commands[number-1])
	} else {
		fatal.Why = a.why(b, stuck)
	}
	fatal.OutOfReach = explain.Lost(b, before, stuck)
	return fatal
}

// after returns the state that commands lead to. Refused ones change nothing.
func after(start *adventure.State, commands []*adventure.Command) *adventure.State {
	s := start.Clone().(*adventure.State)
	for _, cmd := range commands {
		s.Do(cmd, &engine.Step{}) // only a spent budget is an error, and this step has no budget
	}
	return s
}

// commands returns the commands of a walkthrough of an adventure level.
func (w *Walkthrough) commands() []*adventure.Command {
	commands := make([]*adventure.Command, len(w.Moves))
	for i, move := range w.Moves {
		commands[i] = move.Command.(*adventure.Command)
	}
	return commands
}
