// Package missable finds the rooms and items of an adventure that a player can lose for good, and still win.
//
// Start with [Find]. A thing is missable if it can be had from the start, and some commands that neither have it
// nor win lead to a state from which a win is left, but the thing can no longer be had, not even after the win.
//
// Three methods take turns. That of graph.go lists every state, which gives shortest ways, but only on a small level. That of
// diagrams.go works on sets of states. That of hunt.go asks the solver, and works at any size, but may leave things undecided.
package missable

import (
	"cmp"
	"math"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// A Thing is a room to be in, or an item to hold.
type Thing struct {
	Kind string `json:"kind"` // "room" or "item"
	Name string `json:"name"`
	// Cond is having it, as a script would write that.
	Cond string `json:"-"`
	test *task.Formula
}

// A Loss is a way to miss some things. None of them is had on the way, and at its end none can be, though a win is left.
type Loss struct {
	Commands []*adventure.Command
	Things   []Thing
}

// A Result is what is known about the things that can be missed. Those that it does not list cannot be.
type Result struct {
	Winnable bool
	// Losses is sorted by length, and has each missable thing once.
	Losses []Loss
	// Unknown has the things that are left undecided.
	Unknown []Thing
}

// A search holds the things that are undecided, and the losses so far.
type search struct {
	budget *budget.Budget
	solver *solver.Solver
	task   *task.Task
	open   []Thing
	losses []Loss

	canHave    map[Thing]bool // from the start, as far as that is known
	isOptional map[Thing]bool // some win does without it
	isHunted   map[Thing]bool // a hunt has run to its end, so another would show no more
}

// Find looks for what can be missed from a solver's start. There is an error if it is unknown whether
// that can be won, or if things are left undecided. The losses that have been found are proved even then.
func Find(b *budget.Budget, x *solver.Solver) (Result, error) {
	return find(b, x, []turn{
		{(*search).byGraph, 30 * budget.Millisecond},
		{(*search).byDiagrams, 300 * budget.Millisecond},
		{(*search).byHunting, 60 * budget.Millisecond},
		{(*search).byDiagrams, 5000 * budget.Millisecond},
		{(*search).byHunting, 600 * budget.Millisecond},
		{(*search).byDiagrams, math.MaxInt},
	})
}

// A turn is a method, and its effort.
type turn struct {
	method func(*search, int)
	effort int
}

func find(b *budget.Budget, x *solver.Solver, turns []turn) (Result, error) {
	win, err := x.Any(b)
	if !win.Winnable || x.Start().Won() {
		return Result{Winnable: win.Winnable}, err
	}
	s := &search{
		budget: b.Share(0.9), solver: x, task: x.Task(), open: candidates(x.Task()),
		canHave: map[Thing]bool{}, isOptional: map[Thing]bool{}, isHunted: map[Thing]bool{},
	}
	for _, t := range turns {
		if len(s.open) > 0 {
			t.method(s, t.effort)
		}
	}
	slices.SortStableFunc(s.losses, func(a, b Loss) int { return cmp.Compare(len(a.Commands), len(b.Commands)) })
	result := Result{Winnable: true, Losses: s.losses, Unknown: s.open}
	if len(s.open) > 0 {
		return result, cmp.Or(s.budget.Err(), budget.ErrEffort)
	}
	return result, nil
}

// candidates returns the things that are not had at the start, and seem to be within reach.
func candidates(t *task.Task) (things []Thing) {
	reach := relax.PlayingOn(t).Reach(relax.Assumptions{})
	add := func(kind, name string, test *task.Formula) {
		if !t.Passes(t.Start, test) && reach.Meets(test) {
			things = append(things, Thing{kind, name, t.Describe(test), test})
		}
	}
	for room := range task.Room(t.Rooms) {
		add("room", t.Level.Rooms[room].Name, task.IsAt(room))
	}
	for item, kind := range t.Items {
		if !kind.IsCounter {
			add("item", t.Level.Items[item].Name, task.Holding(task.Item(item), 1))
		}
	}
	return things
}

// decide takes a thing off the list of those that are undecided.
func (s *search) decide(thing Thing) {
	s.open = slices.DeleteFunc(s.open, func(t Thing) bool { return t == thing })
}

// lose notes a way to miss a thing.
func (s *search) lose(thing Thing, commands []*adventure.Command) {
	s.decide(thing)
	i := slices.IndexFunc(s.losses, func(loss Loss) bool { return slices.Equal(loss.Commands, commands) })
	if i < 0 {
		i, s.losses = len(s.losses), append(s.losses, Loss{Commands: commands})
	}
	s.losses[i].Things = append(s.losses[i].Things, thing)
}
