package analysis

import (
	"context"
	"errors"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/diagnose/missable"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/diagnose/repair"
	"github.com/latch/latch/internal/games"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/pddl"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/interp"
)

// ErrNoSolver is the error of [NewAdvisor] for a script of any game but the adventure.
var ErrNoSolver = errors.New("only adventure levels have a solver")

// What the fronts get of the solver and the diagnoses.
type (
	Progress    = budget.Progress
	Result      = solver.Result
	Safety      = solver.Safety
	Trap        = solver.Trap
	TrapOptions = solver.TrapOptions
	Survey      = explain.Survey
	Cause       = explain.Cause
	Reason      = reason.Reason
	Missed      = missable.Result
	Thing       = missable.Thing
	Repair      = repair.Repair
	Repairs     = repair.Result
	RepairRules = repair.Rules
	EditKind    = repair.Kind
)

// An Advisor puts questions about one program's level to the solver. The states that it is given must come from
// playing that program. It remembers what it has proved, so keep one for as long as the program stays the same.
// It is for one goroutine at a time.
//
// Each question has the whole time budget to itself, and also ends with its context.
type Advisor struct {
	// Progress, if set, is called many times a second while the solver works.
	Progress func(Progress)
	// Notice, if set, takes a sentence for the user about a fault in Latch that has not changed the answer.
	Notice func(string)

	program    *interp.Program
	options    game.Options
	scenario   string // at whose end the questions start, or ""
	solver     *solver.Solver
	whole      *solver.Solver       // for the level's own start, wherever the questions do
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
	x := solver.New(start.(*adventure.State))
	return &Advisor{program: program, options: options, solver: x, whole: x}, nil
}

// StartAfter has the level start where a scenario ends. It must come before any question.
func (a *Advisor) StartAfter(ctx context.Context, scenario string) error {
	a.scenario = scenario
	start, err := a.startOf(ctx, a.program)
	if err == nil {
		a.solver = solver.New(start)
	}
	return err
}

// startOf returns the state in which the questions would start in some version of the program.
func (a *Advisor) startOf(ctx context.Context, program *interp.Program) (*adventure.State, error) {
	state, err := program.State()
	if err == nil && a.scenario != "" {
		var session *interp.Session
		ctx = game.Unaided(ctx)
		if session, err = program.Run(interp.Options{}).Start(ctx, a.scenario); err == nil {
			err = session.Finish(ctx)
			state = session.State()
		}
	}
	if err != nil {
		return nil, err
	}
	return state.(*adventure.State), nil
}

// Start returns the state in which the level starts. The caller must not change it.
func (a *Advisor) Start() *adventure.State { return a.solver.Start() }

// budget starts the clock for one question.
func (a *Advisor) budget(ctx context.Context) *budget.Budget {
	b := budget.New(ctx, budget.Limits{Timeout: a.options.Timeout, MaxMemory: a.options.MaxMemory, Progress: a.Progress, Notice: a.Notice})
	if !a.hasLearned {
		a.learn(ctx)
		a.hasLearned = ctx.Err() == nil
	}
	return b
}

// ask starts the clock for one question about a state.
func (a *Advisor) ask(ctx context.Context, state engine.State) (*budget.Budget, *solver.Solver) {
	if state != a.Start() {
		state = state.Clone() // the caller may play on
	}
	return a.budget(ctx), a.solver.From(state.(*adventure.State))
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
		if a.whole.Learn(w.Start.(*adventure.State), w.commands()); a.solver != a.whole {
			a.solver.Learn(w.Start.(*adventure.State), w.commands())
		}
	}
}

// Why says why a state that has been proved unwinnable is so.
func (a *Advisor) Why(ctx context.Context, state engine.State) *Reason {
	return a.why(a.ask(ctx, state))
}

func (a *Advisor) why(b *budget.Budget, x *solver.Solver) *Reason {
	return reason.Find(b, x, source.Of(a.program))
}

// Needs returns the names of the items that every win from the start holds at some time.
func (a *Advisor) Needs(ctx context.Context) ([]string, error) {
	needs, err := explain.Needs(a.budget(ctx), a.solver)
	return explain.Names(a.Start().Level(), needs.Items), err
}

// Spell writes each command so that a script on this level reads it back as the same command.
func (a *Advisor) Spell(commands ...*adventure.Command) []string {
	return source.Spell(a.Start().Level(), commands...)
}

// PDDL writes the level as a task for a classical planner.
func (a *Advisor) PDDL(ctx context.Context) (domain, problem string, err error) {
	return pddl.Export(ctx, a.solver.Task(), a.options.MaxMemory)
}

// Compare says how two adventure levels differ as puzzles, given the states in which they start.
func Compare(ctx context.Context, a, b engine.State, options game.Options) []string {
	limits := budget.Limits{Timeout: options.Timeout, MaxMemory: options.MaxMemory}
	return explain.Compare(ctx, solver.New(a.(*adventure.State)), solver.New(b.(*adventure.State)), limits)
}
