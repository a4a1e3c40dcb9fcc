package adventure

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// futureFacts are those that the solver works out.
func (b *binding) futureFacts() []game.FactForm {
	form := func(title, help string, kind engine.Kind, q question) game.FactForm {
		fact := b.about(subject{about: aboutFuture}, b.futureFact(title, kind, q))
		fact.Word = b.itemWord
		row := game.FactForm{Name: title, Help: help, Bind: game.Always(fact)}
		if kind == engine.KindList {
			row.Values = "item"
		}
		return row
	}
	return []game.FactForm{
		form("winnable", "Whether a win is left.", engine.KindBool, askWinnable),
		form("shortest", "How many commands the nearest win takes, or none.", engine.KindNumber, askShortest),
		form("needs", "The items that every win holds at some time from now on.", engine.KindList, b.askNeeds),
		form("safe", "Whether a win is left, and no commands can change that.", engine.KindBool, askSafe),
		// The grammar reads "can (…)" as a factor of its own, so this row serves only for help and for errors.
		{Name: "can", Args: []string{"(cond)"}, Later: true, Help: "Whether some commands make a condition hold.", Bind: bareCan},
	}
}

func bareCan(site *game.Site, args []grammar.Token) *game.Fact {
	site.Errorf(args[0], "the condition after can goes in round brackets")
	return nil
}

// A question is about a solver's start.
type question func(*budget.Budget, *solver.Solver) (finding, error)

// A finding is a fact's value, and what shows it to an author who has expected another.
type finding struct {
	value engine.Value
	// show may be nil. It is given a new solver for the same state, since a memo must not keep one.
	show func(b *budget.Budget, x *solver.Solver, want engine.Value) string
}

func (b *binding) futureFact(title string, kind engine.Kind, q question) *game.Fact {
	read := func(s engine.State, step *engine.Step) (engine.Value, error) {
		found, err := b.memo.ask(title, q, s.(*rules.State), step)
		return found.value, err
	}
	evidence := func(s engine.State, step *engine.Step, want engine.Value) string {
		found, _ := b.memo.ask(title, q, s.(*rules.State), step) // it has just been read
		if found.show == nil {
			return ""
		}
		return found.show(newBudget(step, b.options), solver.New(s.(*rules.State)), want)
	}
	return &game.Fact{Kind: kind, Read: read, Evidence: evidence}
}

// canFact is the fact that some commands make a condition hold.
func (b *binding) canFact(title string, cond rules.Cond) *game.Fact {
	return b.futureFact(title, engine.KindBool, func(b *budget.Budget, x *solver.Solver) (finding, error) {
		target := x.Task().FormulaOf(cond)
		can, _, err := x.Can(b, target)
		if !can {
			return finding{value: engine.Bool(false)}, err
		}
		return finding{engine.Bool(true), func(b *budget.Budget, x *solver.Solver, _ engine.Value) string {
			if x.Start().Meets(&cond) {
				return "it holds now"
			}
			return showWin("a way: ", b, x.WhatIf(x.Task().Ending(target, x.Task().Lose)))
		}}, err
	})
}

// evidenceEffort is how long a shortest win is looked for, when any win would do as evidence.
const evidenceEffort = 700 * budget.Millisecond

func newBudget(step *engine.Step, options game.Options) *budget.Budget {
	return budget.New(contextOf(step), budget.Limits{Timeout: options.Timeout, MaxMemory: options.MaxMemory})
}

func contextOf(step *engine.Step) context.Context { return cmp.Or(step.Context, context.Background()) }

func askWinnable(b *budget.Budget, x *solver.Solver) (finding, error) {
	if winnable, err := x.Winnable(b); !winnable {
		return finding{engine.Bool(false), showReason}, err
	}
	return finding{engine.Bool(true), func(b *budget.Budget, x *solver.Solver, _ engine.Value) string { return showWin("a win: ", b, x) }}, nil
}

func askShortest(b *budget.Budget, x *solver.Solver) (finding, error) {
	result, err := x.Shortest(b)
	if !result.Winnable {
		return finding{show: showReason}, err
	}
	return shownBy(engine.Number(len(result.Commands)), "", result.Commands), err
}

func askSafe(b *budget.Budget, x *solver.Solver) (finding, error) {
	switch safety, err := x.Traps(b, solver.TrapOptions{Most: 1}); {
	case !safety.Winnable:
		return finding{engine.Bool(false), showReason}, err
	case len(safety.Traps) > 0:
		return shownBy(engine.Bool(false), "a trap: ", safety.Traps[0].Commands), err
	default:
		return finding{value: engine.Bool(safety.Safe())}, err
	}
}

// askNeeds has for its evidence a win without an item that was thought to be needed.
func (b *binding) askNeeds(spare *budget.Budget, x *solver.Solver) (finding, error) {
	needs, err := explain.Needs(spare, x)
	names := explain.Names(b.level, needs.Items)
	if !needs.Winnable {
		return finding{engine.List(), showReason}, err
	}
	return finding{engine.List(names...), func(spare *budget.Budget, x *solver.Solver, want engine.Value) string {
		for _, item := range want.List() {
			if !slices.Contains(names, item) {
				return showWin("a win without "+item+": ", spare, x, rules.Item(b.items.Find(item).Index))
			}
		}
		return ""
	}}, err
}

func showReason(b *budget.Budget, x *solver.Solver, _ engine.Value) string {
	return "no win is left: " + reason.Find(b, x, nil).Text
}

func showWin(label string, b *budget.Budget, x *solver.Solver, without ...rules.Item) string {
	result, _ := x.Good(b, evidenceEffort, without...) // out of budget, there is less to show
	return showCommands(label, x, result.Commands)
}

func showCommands(label string, x *solver.Solver, commands []*rules.Command) string {
	if len(commands) == 0 {
		return ""
	}
	return label + source.Line(x.Task().Level, commands)
}

func shownBy(value engine.Value, label string, commands []*rules.Command) finding {
	return finding{value, func(_ *budget.Budget, x *solver.Solver, _ engine.Value) string {
		return showCommands(label, x, commands)
	}}
}

// A memo keeps recent findings, since loops, watches and replays ask the same again.
type memo struct {
	options game.Options
	mutex   sync.Mutex
	found   map[string]finding
}

func (m *memo) ask(title string, q question, s *rules.State, step *engine.Step) (finding, error) {
	if game.IsUnaided(contextOf(step)) {
		return finding{}, step.Work(500)
	}
	if game.IsDeferring(contextOf(step)) {
		return finding{}, game.ErrDeferred
	}
	key := title + " " + task.StateOf(s).Key()
	// A question costs the same whether or not it has been asked before, so that a run's budget does not depend on others.
	if err := step.Work(500 + len(key) + len(s.Level().Rooms)); err != nil {
		return finding{}, err
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if found, ok := m.found[key]; ok {
		return found, nil
	}
	found, err := q(newBudget(step, m.options), solver.New(s))
	if err != nil {
		return finding{}, fmt.Errorf("%s is unknown: %w", title, err)
	}
	if m.found == nil || len(m.found)*len(key) > 16<<20 {
		m.found = map[string]finding{}
	}
	m.found[key] = found
	return found, nil
}
