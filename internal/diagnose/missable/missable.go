// Package missable finds the rooms and items of an adventure that a player can lose for good, and still win.
//
// Start with [Find]. A thing is missable if it can be had from the start, and some commands that neither have it
// nor win lead to a state from which a win is left, but the thing can no longer be had, not even after the win.
//
// Two methods take turns. That of graph.go lists every state, which decides everything and gives shortest ways,
// but only on a small level. That of hunt.go asks the solver, and works at any size, but may leave things undecided.
package missable

import (
	"cmp"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
)

// A Thing is a room to be in, or an item to hold.
type Thing struct{ relax.Test }

// IsRoom reports whether the thing is a room.
func (t Thing) IsRoom() bool { return t.Op == adventure.At }

// Name returns the name of the room or the item.
func (t Thing) Name(l *adventure.Level) string {
	if t.IsRoom() {
		return l.Rooms[t.Place].Name
	}
	return l.Items[t.Item].Name
}

// Names returns the names of the rooms among some things, and those of the items.
func Names(l *adventure.Level, things []Thing) (rooms, items []string) {
	for _, thing := range things {
		if thing.IsRoom() {
			rooms = append(rooms, thing.Name(l))
		} else {
			items = append(items, thing.Name(l))
		}
	}
	return rooms, items
}

func (t Thing) isHadIn(s *adventure.State) bool { return s.Meets(new(t.Cond())) }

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
	start  *adventure.State
	open   []Thing
	losses []Loss

	canHave    map[Thing]bool // from the start, as far as that is known
	isOptional map[Thing]bool // some win does without it
	isHunted   map[Thing]bool // a hunt has run to its end, so another would show no more
}

// Find looks for what can be missed from a solver's start. There is an error if it is unknown whether
// that can be won, or if things are left undecided. The losses that have been found are proved even then.
func Find(b *budget.Budget, x *solver.Solver) (Result, error) { return find(b, x, true) }

func find(b *budget.Budget, x *solver.Solver, listsStates bool) (Result, error) {
	win, err := x.Any(b)
	if !win.Winnable || x.Start().Won() {
		return Result{Winnable: win.Winnable}, err
	}
	s := &search{
		budget: b.Share(0.9), solver: x, start: x.Start(), open: candidates(x.Start()),
		canHave: map[Thing]bool{}, isOptional: map[Thing]bool{}, isHunted: map[Thing]bool{},
	}
	for _, effort := range []int{60 * budget.Millisecond, 600 * budget.Millisecond} {
		if len(s.open) > 0 && listsStates {
			s.byGraph(8 * effort)
		}
		s.byHunting(effort)
	}
	slices.SortStableFunc(s.losses, func(a, b Loss) int { return cmp.Compare(len(a.Commands), len(b.Commands)) })
	result := Result{Winnable: true, Losses: s.losses, Unknown: s.open}
	if len(s.open) > 0 {
		return result, cmp.Or(s.budget.Err(), budget.ErrEffort)
	}
	return result, nil
}

// candidates returns the things that are not had at the start, and seem to be within reach.
func candidates(start *adventure.State) (things []Thing) {
	l, reach := start.Level(), relax.New(start).Reach(relax.Assumptions{})
	for room := range adventure.Room(len(l.Rooms)) {
		things = append(things, Thing{relax.At(room)})
	}
	for item := range adventure.Item(len(l.Items)) {
		if l.Items[item].Counter == nil {
			things = append(things, Thing{relax.Held(item, 1)})
		}
	}
	return slices.DeleteFunc(things, func(t Thing) bool { return t.isHadIn(start) || !reach.Can(t.Test) })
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

// after returns the state that a command leads to.
func after(s *adventure.State, cmd *adventure.Command) *adventure.State {
	next := s.Clone().(*adventure.State)
	next.Do(cmd, &engine.Step{}) // only a spent budget is an error, and this step has no budget
	return next
}

// thingsIn returns the things that are had in a state.
func thingsIn(s *adventure.State) []Thing {
	things := []Thing{{relax.At(s.At())}}
	for item := range s.Items(adventure.Inventory) {
		things = append(things, Thing{relax.Held(item, 1)})
	}
	return things
}
