package analysis

import (
	"context"
	"errors"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/games"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/interp"
)

// ErrNoSolver is the error of [NewAdvisor] for a script of any game but the adventure.
var ErrNoSolver = errors.New("only adventure levels have a solver")

// An Advisor puts questions about one program's level to the solver. The states that it is given must come from
// playing that program. It remembers what it has proved, so keep one for as long as the program stays the same.
// It is for one goroutine at a time.
//
// Each question has the whole time budget to itself, and also ends with its context.
type Advisor struct {
	// Progress, if set, is called many times a second while the solver works.
	Progress func(budget.Progress)

	program    *interp.Program
	options    game.Options
	solver     *solver.Solver
	hasLearned bool                 // the solver has seen the program's scenarios
	hinted     []*adventure.Command // the win that the last hint came from
}

// HasSolver reports whether a program's game is one that an [Advisor] can reason about.
func HasSolver(program *interp.Program) bool { return program.Game() == games.Default().Name }

// NewAdvisor returns an advisor for a program's level. It fails if the level cannot be played.
func NewAdvisor(program *interp.Program, options game.Options) (*Advisor, error) {
	if !HasSolver(program) {
		return nil, ErrNoSolver
	}
	start, err := program.State()
	if err != nil {
		return nil, err
	}
	return &Advisor{program: program, options: options, solver: solver.New(start.(*adventure.State))}, nil
}

// Start returns the state in which the level starts. The caller must not change it.
func (a *Advisor) Start() *adventure.State { return a.solver.Start() }

// Asker starts the clock for one question, or for several that share a budget.
func (a *Advisor) Asker(ctx context.Context) *explain.Asker {
	limits := budget.Limits{Timeout: a.options.Timeout, MaxMemory: a.options.MaxMemory, Progress: a.Progress}
	asker := &explain.Asker{Solver: a.solver, Budget: budget.New(ctx, limits), Sources: source.Of(a.program)}
	if !a.hasLearned {
		a.learn(ctx)
		a.hasLearned = ctx.Err() == nil
	}
	return asker
}

// askerAt is like [Advisor.Asker], but its solver starts in a given state. A solver hunts only from its own start.
func (a *Advisor) askerAt(ctx context.Context, s *adventure.State) *explain.Asker {
	asker := a.Asker(ctx)
	if !puzzle.Same(s, a.Start()) {
		asker.Solver = solver.New(s.Clone().(*adventure.State))
	}
	return asker
}

// learn shows the solver what the script's scenarios play, so that it need not search for what they prove.
func (a *Advisor) learn(ctx context.Context) {
	ctx = game.Unaided(ctx)
	run := a.program.Run(interp.Options{MaxSteps: backgroundSteps})
	for _, title := range a.program.Scenarios() {
		session, err := run.Start(ctx, title)
		if err != nil {
			return // the steps are spent, and the solver does without the rest
		}
		w, _ := Record(ctx, session) // a part of a scenario is worth learning too
		a.solver.Learn(w.Start.(*adventure.State), w.commands())
	}
}

// Why says why a state that has been proved unwinnable is so.
func (a *Advisor) Why(ctx context.Context, state engine.State) *reason.Reason {
	return a.Asker(ctx).Why(state.(*adventure.State))
}

// Needs returns the names of the items that every win from a state holds at some time.
func (a *Advisor) Needs(ctx context.Context, state engine.State) ([]string, error) {
	s, asker := state.(*adventure.State), a.Asker(ctx)
	needs, err := asker.Needs(s)
	return explain.Names(s.Level(), needs.Items), err
}

// Spell writes each command so that a script on this level reads it back as the same command.
func (a *Advisor) Spell(commands []engine.Command) []string {
	own := make([]*adventure.Command, len(commands))
	for i, cmd := range commands {
		own[i] = cmd.(*adventure.Command)
	}
	return puzzle.Spell(a.Start().Level(), own...)
}

// anyGame returns the adventure's commands as those of any game.
func anyGame(own []*adventure.Command) []engine.Command {
	commands := make([]engine.Command, len(own))
	for i, cmd := range own {
		commands[i] = cmd
	}
	return commands
}

// Compare says how two adventure levels differ as puzzles, given the states in which they start.
func Compare(ctx context.Context, a, b engine.State, options game.Options) []string {
	limits := budget.Limits{Timeout: options.Timeout, MaxMemory: options.MaxMemory}
	return explain.Compare(ctx, a.(*adventure.State), b.(*adventure.State), limits)
}
