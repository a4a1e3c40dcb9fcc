package explain

import (
	"slices"

	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// A Survey is a level's traps by cause.
type Survey struct {
	solver.Safety
	// Causes has dead ends before deaths, and otherwise the one with the shortest trap first.
	Causes []Cause
	// HasMore says that there are further causes than were asked for.
	HasMore bool
}

// A Cause is one mistake that a player can make.
type Cause struct {
	// Title names the mistake: "leaving nest without locket".
	Title string
	// IsDeath says that its commands lose the level at once, by one lose statement.
	IsDeath bool
	// Fatal has each command and room by which it is made, the one with the shortest trap first.
	Fatal []FatalCommand
}

// A FatalCommand is a trap, with the operator of the solver's task that carries out its last command.
type FatalCommand struct {
	solver.Trap
	Operator *task.Operator
	Why      *reason.Reason
}

// Causes finds the traps from a solver's start, and groups them. The options' Most counts causes. The map may be nil.
func Causes(b *budget.Budget, x *solver.Solver, options solver.TrapOptions, sources *source.Map) (Survey, error) {
	most, t := options.Most, x.Task()
	options.Most = max(most, mostTraps)
	safety, err := x.Traps(b, options)
	s := Survey{Safety: safety}
	var deaths []Cause
	for _, trap := range safety.Traps {
		before, _ := t.Play(t.Start, trap.Commands[:len(trap.Commands)-1])
		stuck, _ := solver.Play(x.Start(), trap.Commands)
		fatal, list := FatalCommand{Trap: trap, Operator: t.OperatorFor(before, trap.Last())}, &s.Causes
		if stuck.Lost() {
			list = &deaths
		}
		if i := slices.IndexFunc(*list, func(c Cause) bool { return c.Fatal[0].Operator == fatal.Operator }); i >= 0 {
			fatal.Why = (*list)[i].Fatal[0].Why
			(*list)[i].Fatal = append((*list)[i].Fatal, fatal)
			continue
		}
		fatal.Why = reason.Find(b.Within(reason.Effort/100), x.From(stuck), sources)
		*list = append(*list, Cause{trapTitle(t.Level, trap), stuck.Lost(), []FatalCommand{fatal}})
	}
	s.Causes = append(s.Causes, deaths...)
	s.Causes, s.HasMore = s.Causes[:min(most, len(s.Causes))], len(s.Causes) > most
	return s, err
}
