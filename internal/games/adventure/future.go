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
	form := func(title, help string, kind engine.Kind, q question, evidence evidence) game.FactForm {
		fact := b.about(subject{about: aboutFuture}, &game.Fact{Kind: kind, Word: b.itemWord})
		fact.Read = func(s engine.State, step *engine.Step) (engine.Value, error) {
			found, err := b.memo.ask(title, q, s.(*rules.State), step)
			return found.value, err
		}
		fact.Evidence = func(s engine.State, step *engine.Step, want engine.Value) string {
			found, _ := b.memo.ask(title, q, s.(*rules.State), step) // it has just been read
			if game.IsUnaided(contextOf(step)) {
				return ""
			}
			spare, x := newBudget(step, b.options), solver.New(s.(*rules.State))
			if found.stuck {
				return "no win is left: " + reason.Find(spare, x, nil).Text
			}
			return evidence(spare, x, found, want)
		}
		row := game.FactForm{Name: title, Help: help, Bind: game.Always(fact)}
		if kind == engine.KindList {
			row.Values = "item"
		}
		return row
	}
	return []game.FactForm{
		form("winnable", "Whether a win is left.", engine.KindBool, askWinnable, showWin),
		form("shortest", "How many commands the nearest win takes, or none.", engine.KindNumber, askShortest, showing("")),
		form("needs", "The items that every win holds at some time from now on.", engine.KindList, askNeeds, b.showShortcut),
		form("safe", "Whether a win is left, and no commands can change that.", engine.KindBool, askSafe, showing("a trap: ")),
		// The grammar reads "can (…)" as a factor of its own, so this row serves only for help and for errors.
		{Name: "can", Args: []string{"(cond)"}, Later: true, Help: "Whether some commands make a condition hold.", Bind: bareCan},
	}
}

func bareCan(site *game.Site, args []grammar.Token) *game.Fact {
	site.Errorf(args[0], "the condition after can goes in round brackets")
	return nil
}

// canFact is the fact that some commands make a condition hold.
func (b *binding) canFact(title string, target rules.Cond) *game.Fact {
	ask := func(b *budget.Budget, x *solver.Solver) (finding, error) {
		can, _, err := x.Can(b, x.Task().FormulaOf(target))
		return finding{value: engine.Bool(can)}, err
	}
	read := func(s engine.State, step *engine.Step) (engine.Value, error) {
		found, err := b.memo.ask(title, ask, s.(*rules.State), step)
		return found.value, err
	}
	showWay := func(state engine.State, step *engine.Step, _ engine.Value) string {
		s := state.(*rules.State)
		if can, _ := read(s, step); !can.Bool() {
			return ""
		}
		if s.Meets(&target) {
			return "it holds now"
		}
		x := solver.New(s)
		return showGood("a way: ", newBudget(step, b.options), x.WhatIf(x.Task().Ending(x.Task().FormulaOf(target), x.Task().Lose)))
	}
	return &game.Fact{Kind: engine.KindBool, Read: read, Evidence: showWay}
}

// evidenceEffort is how long a shortest win is looked for, when any win would do as evidence.
const evidenceEffort = 700 * budget.Millisecond

func newBudget(step *engine.Step, options game.Options) *budget.Budget {
	return budget.New(contextOf(step), budget.Limits{Timeout: options.Timeout, MaxMemory: options.MaxMemory})
}

func contextOf(step *engine.Step) context.Context { return cmp.Or(step.Context, context.Background()) }

// A finding is a fact's value, and the commands that show it.
type finding struct {
	value    engine.Value
	commands []*rules.Command
	stuck    bool
}

// A question and its evidence are about the solver's start.
type (
	question func(*budget.Budget, *solver.Solver) (finding, error)
	evidence func(b *budget.Budget, x *solver.Solver, found finding, want engine.Value) string
)

func askWinnable(b *budget.Budget, x *solver.Solver) (finding, error) {
	winnable, err := x.Winnable(b)
	return finding{value: engine.Bool(winnable), stuck: !winnable}, err
}

func askShortest(b *budget.Budget, x *solver.Solver) (finding, error) {
	result, err := x.Shortest(b)
	if !result.Winnable {
		return finding{stuck: true}, err
	}
	return finding{value: engine.Number(len(result.Commands)), commands: result.Commands}, err
}

func askNeeds(b *budget.Budget, x *solver.Solver) (finding, error) {
	needs, err := explain.Needs(b, x)
	return finding{value: engine.List(explain.Names(x.Task().Level, needs.Items)...), stuck: !needs.Winnable}, err
}

func askSafe(b *budget.Budget, x *solver.Solver) (finding, error) {
	safety, err := x.Traps(b, solver.TrapOptions{Most: 1})
	found := finding{value: engine.Bool(safety.Safe()), stuck: !safety.Winnable}
	if len(safety.Traps) > 0 {
		found.commands = safety.Traps[0].Commands
	}
	return found, err
}

func show(label string, x *solver.Solver, commands []*rules.Command) string {
	if len(commands) == 0 {
		return ""
	}
	return label + source.Line(x.Task().Level, commands)
}

func showing(label string) evidence {
	return func(_ *budget.Budget, x *solver.Solver, found finding, _ engine.Value) string {
		return show(label, x, found.commands)
	}
}

func showGood(label string, b *budget.Budget, x *solver.Solver, without ...rules.Item) string {
	result, _ := x.Good(b, evidenceEffort, without...) // out of budget, there is less to show
	return show(label, x, result.Commands)
}

func showWin(b *budget.Budget, x *solver.Solver, _ finding, _ engine.Value) string {
	return showGood("a win: ", b, x)
}

// showShortcut shows a win without an item that was thought to be needed.
func (b *binding) showShortcut(spare *budget.Budget, x *solver.Solver, found finding, want engine.Value) string {
	i := slices.IndexFunc(want.List(), func(item string) bool { return !slices.Contains(found.value.List(), item) })
	if i < 0 {
		return ""
	}
	return showGood("a win without "+want.List()[i]+": ", spare, x, rules.Item(b.items.Find(want.List()[i]).Index))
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
