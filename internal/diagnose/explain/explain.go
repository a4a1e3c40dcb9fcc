// Package explain puts the solver's findings about an adventure into words.
package explain

import (
	"context"
	"slices"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
)

// An Asker puts many questions about one state, and those that follow from it, to the solver on one budget.
type Asker struct {
	Solver *solver.Solver
	Budget *budget.Budget
	// Sources, if set, lets reasons point at the script.
	Sources *source.Map
}

// NewAsker starts the clock.
func NewAsker(ctx context.Context, limits budget.Limits, start *adventure.State) *Asker {
	return &Asker{Solver: solver.New(start), Budget: budget.New(ctx, limits)}
}

// Sharing returns an asker with the same solver, and a fraction of the time that is left.
func (a *Asker) Sharing(fraction float64) *Asker {
	return &Asker{a.Solver, a.Budget.Share(fraction), a.Sources}
}

// Within returns an asker with the same solver, which gives up after so much work.
func (a *Asker) Within(effort int) *Asker {
	return &Asker{a.Solver, a.Budget.Within(effort), a.Sources}
}

// reasonEffort bounds the search for one reason.
const reasonEffort = 1500 * budget.Millisecond

// Why says why a state that has been proved unwinnable is so.
func (a *Asker) Why(s *adventure.State) *reason.Reason {
	return reason.Find(a.Budget.Within(reasonEffort), a.Solver, s, a.Sources)
}

// Needs finds what every win holds. What the relaxed game shows to be needed takes no search.
func (a *Asker) Needs(s *adventure.State) (solver.Needs, error) {
	if s.Won() {
		return a.Solver.From(s).Needs(a.Budget)
	}
	m := relax.New(s)
	proved := m.Reach(relax.Assumptions{}).MustHold(a.Budget, new(m.Need(s.Level().Goal)))
	return a.Solver.From(s).Needs(a.Budget, proved...)
}

// Items sorts a level's items by what they are to a win. Each list is sorted by name. A counter is never held, so it is in none.
type Items struct {
	Needed, Optional, Unreachable []adventure.Item
	// InPlace has those that a win need not hold, but that must be there: a rule looks for them in a room.
	InPlace []adventure.Item
	// Winnable is false if there is no win, for which nothing is needed or optional.
	Winnable bool
	// HasNeeds says that Needed is right, even if there is an error and the other lists are missing.
	HasNeeds bool
}

// Items finds what every win holds, what else a player can hold, and what no player can.
func (a *Asker) Items(s *adventure.State) (Items, error) {
	needs, err := a.Needs(s)
	if err != nil {
		return Items{}, err
	}
	items := Items{Needed: needs.Items, Winnable: needs.Winnable, HasNeeds: true}
	holder, exists := a.newHolder(s, needs.Held), puzzle.Exists(s)
	isNeeded := make([]bool, len(exists))
	for _, item := range needs.Items {
		isNeeded[item] = true
	}
	for _, item := range byName(s.Level()) {
		if !exists[item] || isNeeded[item] || s.Level().Items[item].Counter != nil {
			continue
		}
		var isInPlace, can bool
		if items.Winnable {
			isInPlace, err = a.isNeededInPlace(holder.reach.Model, item)
		}
		if err == nil {
			can, err = holder.canHold(item)
		}
		if err != nil {
			items.Optional, items.Unreachable, items.InPlace = nil, nil, nil
			return items, err
		}
		if isInPlace {
			items.InPlace = append(items.InPlace, item)
		}
		if !can {
			items.Unreachable = append(items.Unreachable, item)
		} else if items.Winnable && !isInPlace {
			items.Optional = append(items.Optional, item)
		}
	}
	return items, nil
}

func byName(l *adventure.Level) (items []adventure.Item) {
	for item := range adventure.Item(len(l.Items)) {
		items = append(items, item)
	}
	slices.SortFunc(items, func(a, b adventure.Item) int { return name.Compare(l.Items[a].Name, l.Items[b].Name) })
	return items
}

// A holder finds out which items can come to be held from a state.
type holder struct {
	*Asker
	reach *relax.Reach
	held  []bool // on the way to others
}

func (a *Asker) newHolder(s *adventure.State, held []bool) *holder {
	h := &holder{a, relax.New(s).Reach(relax.Assumptions{}), make([]bool, len(s.Level().Items))}
	copy(h.held, held)
	return h
}

func (h *holder) canHold(item adventure.Item) (bool, error) {
	if h.held[item] || !h.reach.Can(relax.Held(item, 1)) {
		return h.held[item], nil
	}
	can, held, err := h.Solver.From(h.reach.State).Can(h.Budget, h.Solver.Task().FormulaOf(relax.Held(item, 1).Cond()))
	for other := range held {
		h.held[other] = h.held[other] || held[other]
	}
	return can, err
}

// Names returns the names of items.
func Names(l *adventure.Level, items []adventure.Item) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = l.Items[item].Name
	}
	return names
}

// Lost names what one command has put out of reach, or is empty if no one thing is.
func (a *Asker) Lost(before, after *adventure.State) (lost []string) {
	if after.Lost() {
		return nil
	}
	holder := a.newHolder(after, nil)
	l, was := before.Level(), relax.New(before).Reach(relax.Assumptions{})
	isGone := func(t relax.Test) bool { return was.Can(t) && !holder.reach.Can(t) }
	for room := range adventure.Room(len(l.Rooms)) {
		// The room that has just been left counts only if it was more than the place to start from.
		if isGone(relax.At(room)) && (room != before.At() || len(after.List(room).List()) > 0) {
			lost = append(lost, l.RoomTitle(room))
		}
	}
	needs, _ := a.Within(reasonEffort / 3).Needs(before) // out of budget, there is less to say
	for _, item := range byName(l) {
		gone := isGone(relax.Held(item, 1))
		if !gone && slices.Contains(needs.Items, item) {
			can, err := holder.canHold(item)
			gone = !can && err == nil
		}
		if gone {
			lost = append(lost, l.Items[item].Name)
		}
	}
	return lost
}

// Stages describes how the level opens up.
func Stages(s *adventure.State, unreachable []adventure.Item) []Stage {
	l, reach := s.Level(), relax.StagesFrom(s)
	stages := make([]Stage, reach.Count)
	for i := range stages {
		stages[i] = Stage{[]string{}, []string{}, []string{}}
	}
	for r, stage := range reach.Rooms {
		if stage != relax.Never {
			stages[stage].Rooms = append(stages[stage].Rooms, l.Rooms[r].Name)
		}
	}
	for _, item := range byName(l) {
		if stage := reach.Items[item]; stage != relax.Never && !slices.Contains(unreachable, item) {
			stages[stage].Items = append(stages[stage].Items, l.Items[item].Name)
		}
	}
	for flag, title := range l.Flags {
		if stage := reach.Flags[flag]; stage != relax.Never {
			stages[stage].Flags = append(stages[stage].Flags, title)
		}
	}
	return stages
}

// A Stage is what comes within reach once the locks that could be opened before it have been.
type Stage struct {
	Rooms []string `json:"rooms"`
	Items []string `json:"items"`
	Flags []string `json:"flags"`
}

// Line writes commands as one line of a script.
func Line(l *adventure.Level, commands []*adventure.Command) string {
	return prose.Clip(strings.Join(puzzle.Spell(l, commands...), "; "), 2000)
}
